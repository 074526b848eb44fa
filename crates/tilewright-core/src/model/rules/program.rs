//! Rules compiled for one layer, and how far they look and reach.

use std::sync::Arc;

use glam::I64Vec2;
use indexmap::IndexSet;

use super::recipe::RulesRecipe;
use crate::StackedTile;
use crate::basics::area::Area;

/// The side of the blocks of a rule's `shortcut_radius`.
pub(super) const SHORTCUT_BLOCK: i64 = 10;

#[derive(Default)]
pub(crate) struct Program {
    pub(super) recipe: RulesRecipe,
    /// The rules that are on.
    pub(super) rules: Vec<Compiled>,
    /// The sets of numbers that tests ask about.
    pub(super) sets: IndexSet<Arc<[u32]>>,
    pub(super) classes: IndexSet<Class>,
    /// Every tile that a rule can lay down, before random offsets.
    pub(super) tiles: Vec<StackedTile>,
    /// How far a pattern looks, and at least 1.
    pub(super) radius: i64,
    /// The least and greatest steps from a cell that matches to one that gets its tile.
    pub(super) spread: Area,
    pub(super) source_cells: Area,
    pub(super) cells: Area,
    /// The cell size, on a grid where a step to the next cell is an offset of that size.
    pub(super) square: Option<I64Vec2>,
    /// Whether cells with only empty ones near are skipped, since there is no end to them.
    pub(super) is_sparse: bool,
}

/// The cells that pass a test.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Class {
    pub set: usize,
    pub is_among: bool,
    pub has_outside: bool,
}

pub(super) struct Compiled {
    /// Its index in the recipe.
    pub index: usize,
    pub seed: i32,
    pub variants: Vec<Variant>,
    /// The sets that must have a cell nearby, for a rule's `shortcut_radius`.
    pub needed_nearby: Vec<usize>,
}

/// A rule with one combination of flips.
pub(super) struct Variant {
    /// 1 if it is horizontal, and 2 more if it is vertical.
    pub flips: i32,
    /// Each test's step and class.
    pub tests: Vec<([i32; 2], usize)>,
    /// For each choice, each tile's step from the cell that matched, and its index among the program's tiles.
    pub choices: Vec<Vec<(I64Vec2, usize)>>,
}

impl Program {
    /// The cells whose rules can put a tile in `area`.
    pub(super) fn origins(&self, area: Area) -> Area {
        area.spread(self.spread.opposite())
    }

    /// How far from `cells` numbers count.
    fn sight(&self, cells: Area) -> i64 {
        let farthest = self.radius + SHORTCUT_BLOCK;
        let is_near_edge =
            !self.source_cells.covers(cells.grown(farthest + self.radius, farthest + self.radius));
        let takes_shortcut = is_near_edge && self.rules.iter().any(|rule| !rule.needed_nearby.is_empty());
        if takes_shortcut { farthest } else { self.radius }
    }

    /// The numbers on which the tiles of `area` depend.
    pub fn window(&self, area: Area) -> Area {
        let origins = self.origins(area);
        let sight = self.sight(origins);
        origins.grown(sight, sight)
    }

    /// The cells whose tiles depend on the numbers of `area`.
    pub(super) fn affected(&self, area: Area) -> Area {
        let sight = self.sight(area);
        area.grown(sight, sight).spread(self.spread).intersection(self.cells)
    }

    /// Whether a cell may get a tile though the numbers near it are all empty.
    pub(super) fn dresses_empty_cells(&self) -> bool {
        let passes = |&(_, class): &([i32; 2], usize)| {
            let Class { set, is_among, has_outside } = self.classes[class];
            has_outside || self.sets[set].contains(&0) == is_among
        };
        let needs_centre = |test: &([i32; 2], usize)| {
            let Class { set, is_among, .. } = self.classes[test.1];
            test.0 == [0, 0]
                && self.sets[set].contains(&0) != is_among
                && self.source_cells.covers(self.cells)
        };
        let mut tests = self.rules.iter().map(|rule| &rule.variants[0].tests);
        !self.is_sparse && tests.any(|tests| tests.iter().all(passes) && !tests.iter().any(needs_centre))
    }

    /// Every tile that it can lay down, at the ends of its random offsets.
    pub(super) fn extremes(&self) -> impl Iterator<Item = StackedTile> {
        self.rules.iter().flat_map(move |rule| {
            let ranges = self.recipe.rules[rule.index].random_offset;
            let far = ranges.map(|range| range[0].unsigned_abs().max(range[1].unsigned_abs()) as f32);
            let tiles = rule.variants.iter().flat_map(|it| it.choices.iter().flatten());
            tiles.flat_map(move |&(_, tile)| {
                let (tile, [x, y]) = (self.tiles[tile], self.tiles[tile].offset());
                [-1.0, 1.0].map(|sign| tile.with_offset([x + sign * far[0], y + sign * far[1]]))
            })
        })
    }
}
