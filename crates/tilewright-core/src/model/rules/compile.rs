//! Rules into a program: each flip's tests and tiles are worked out once.

use glam::{DVec2, I64Vec2};
use indexmap::IndexSet;

use super::program::{Class, Compiled, Program, Variant};
use super::recipe::{Choice, RuleRecipe, RulesRecipe, Test};
use crate::basics::area::Area;
use crate::model::art::Art;
use crate::{Error, Flip, Layer, StackedTile, Tileset};

/// How far a tile may lie from the cell that matched, in cells.
const MAX_REACH: f64 = 64.0;

impl Program {
    /// The recipe's tileset must be one of `art`.
    pub fn new(recipe: &RulesRecipe, art: &Art, layer: &Layer, source: &Layer) -> Result<Self, Error> {
        let mut program = Self {
            recipe: recipe.clone(),
            radius: 1,
            source_cells: source.cells,
            cells: layer.cells,
            square: layer.geometry.is_orthogonal().then(|| layer.geometry.size.as_i64vec2()),
            is_sparse: layer.cells == Area::ALL_CELLS && source.content.generated.is_none(),
            ..Self::default()
        };
        let Some(tileset) = &recipe.tileset else { return Ok(program) };
        let is_on = |(_, rule): &(usize, &RuleRecipe)| {
            rule.group.is_none_or(|group| recipe.groups[group].1) && !rule.choices.is_empty()
        };
        let mut compiler =
            Compiler { program: &mut program, art, layer, tileset, order: 0, overhangs: false };
        // From the bottom up, since a tile's order depends on what lies beneath it.
        let rules = recipe.rules.iter().enumerate().filter(is_on).rev();
        let rules: Result<Vec<_>, _> = rules.map(|(index, rule)| compiler.rule(index, rule)).collect();
        program.rules = rules?;
        program.rules.reverse();
        Ok(program)
    }
}

struct Compiler<'a> {
    program: &'a mut Program,
    art: &'a Art,
    layer: &'a Layer,
    tileset: &'a Tileset,
    /// The order of the rule beneath, and whether its tiles reach out of their cells.
    order: u32,
    overhangs: bool,
}

impl Compiler<'_> {
    fn rule(&mut self, index: usize, rule: &RuleRecipe) -> Result<Compiled, Error> {
        let mirrored = |flips: i32| {
            let mut tests = rule.tests.clone();
            tests
                .iter_mut()
                .for_each(|test| test.at = (signs(flips).as_ivec2() * glam::IVec2::from(test.at)).into());
            // The centre rules out the most cells.
            tests.sort_by_key(|test| (test.at[0].abs() + test.at[1].abs(), test.at));
            tests
        };
        let allowed =
            [1, 2].into_iter().zip(rule.flips).filter(|&(flip, on)| on && mirrored(flip) != mirrored(0));
        let allowed: i32 = allowed.map(|(flip, _)| flip).sum();

        // Tiles that fill whole cells go into those cells, where their stacks order them. Any other tile stays with the
        // cell that matched, and has an order to itself, so that overlapping tiles are drawn by rule and then by row.
        let fills_cells = self.fills_cells(rule);
        if self.program.square.is_some() {
            self.order += u32::from(std::mem::replace(&mut self.overhangs, !fills_cells) || !fills_cells);
        }
        let mut variants = Vec::new();
        for flips in (0..4).filter(|flips| flips & !allowed == 0) {
            let tests = mirrored(flips).iter().map(|test| (test.at, self.class(rule, test))).collect();
            let choices = rule.choices.iter().map(|choice| self.choice(rule, choice, flips, fills_cells));
            let choices = choices.collect::<Option<_>>().ok_or_else(|| {
                Error::OutOfRange(format!(
                    "rule {}: its tiles may lie at most {MAX_REACH} cells from the one that matches",
                    index + 1
                ))
            })?;
            variants.push(Variant { flips, tests, choices });
        }

        let is_needed = |test: &&Test| {
            rule.shortcut_radius.is_some()
                && test.is_among
                && !test.numbers.contains(&0)
                && rule.outside.is_some_and(|number| test.numbers.contains(&number))
        };
        let needed =
            rule.tests.iter().filter(is_needed).map(|it| self.program.sets.insert_full(it.numbers.clone()).0);
        let needed_nearby: Vec<_> = needed.collect::<IndexSet<_>>().into_iter().collect();
        let corners = rule.shortcut_radius.filter(|_| !needed_nearby.is_empty());
        self.program.radius = self.program.radius.max(corners.unwrap_or(0).into());
        Ok(Compiled {
            index,
            seed: rule.seed.wrapping_add(self.program.recipe.seed),
            variants,
            needed_nearby,
        })
    }

    fn class(&mut self, rule: &RuleRecipe, Test { at, numbers, is_among }: &Test) -> usize {
        let program = &mut *self.program;
        program.radius = program.radius.max(at[0].abs().max(at[1].abs()).into());
        let has_outside = rule.outside.is_some_and(|number| numbers.contains(&number) == *is_among);
        let set = program.sets.insert_full(numbers.clone()).0;
        program.classes.insert_full(Class { set, is_among: *is_among, has_outside }).0
    }

    fn cell_size(&self) -> DVec2 {
        self.layer.geometry.size.as_dvec2()
    }

    /// How far a stamp's tile lies from the cell that matched, in cells.
    fn place(rule: &RuleRecipe, choice: &Choice, at: [u32; 2]) -> DVec2 {
        let [at, last] = [at, choice.last].map(|pair| DVec2::from(pair.map(f64::from)));
        at - DVec2::from(rule.pivot) * last + DVec2::from(rule.shift)
    }

    fn fills_cells(&self, rule: &RuleRecipe) -> bool {
        let (cell, offset) = (self.cell_size(), DVec2::from(rule.offset.map(f64::from)));
        let own_box = Area::new(0, -cell.y as i64, cell.x as i64, cell.y as i64);
        let fills = |choice: &Choice, &(index, at): &(u32, [u32; 2])| {
            let word = self.tileset.tile(index).map_or(0, |tile| tile.0.get());
            self.art.pose(word, self.layer.geometry.size).pixels() == own_box
                && ((Self::place(rule, choice, at) * cell).trunc() + offset) % cell == DVec2::ZERO
        };
        rule.random_offset == [[0; 2]; 2]
            && rule.choices.iter().all(|choice| choice.tiles.iter().all(|tile| fills(choice, tile)))
    }

    /// Gives nothing if a tile would lie too far away.
    fn choice(
        &mut self,
        rule: &RuleRecipe,
        choice: &Choice,
        flips: i32,
        fills_cells: bool,
    ) -> Option<Vec<(I64Vec2, usize)>> {
        let (cell, sign, offset) = (self.cell_size(), signs(flips), DVec2::from(rule.offset.map(f64::from)));
        let random =
            DVec2::from(rule.random_offset.map(|[least, most]| (-f64::from(least)).max(most.into())));
        let flip = [Flip::NONE, Flip::HORIZONTAL, Flip::VERTICAL, Flip::ROTATE_180][flips as usize];
        let lay = |&(index, at): &(u32, [u32; 2])| {
            let (tile, place) = (self.tileset.tile(index)?, Self::place(rule, choice, at));
            let pixels = (place * cell).trunc() + offset;
            if ((pixels.abs() + random) / cell).max_element() > MAX_REACH {
                return None;
            }
            let (step, pixels) = match self.program.square {
                None => (place.round() * sign, offset * sign),
                Some(_) if fills_cells => (pixels / cell * sign, DVec2::ZERO),
                Some(_) => {
                    // A tile stands on its cell's bottom left corner, and is mirrored about the cell's centre.
                    let size =
                        self.art.pose(tile.0.get(), self.layer.geometry.size).half.abs().as_dvec2() * 2.0;
                    let slack = DVec2::new(cell.x - size.x, size.y - cell.y);
                    let upright = pixels + DVec2::new(0.0, if rule.hangs { slack.y } else { 0.0 });
                    (DVec2::ZERO, DVec2::select(sign.cmplt(DVec2::ZERO), slack - upright, upright))
                }
            };
            let (program, step) = (&mut *self.program, step.as_i64vec2());
            let Area { x0, y0, x1, y1 } = program.spread;
            program.spread =
                Area { x0: x0.min(step.x), y0: y0.min(step.y), x1: x1.max(step.x), y1: y1.max(step.y) };
            let stacked =
                StackedTile::new(tile.with_flip(flip)).with_opacity(rule.opacity).with_order(self.order);
            // Adding zero turns -0 into 0, so that equal tiles have equal bits.
            program.tiles.push(stacked.with_offset((pixels + 0.0).as_vec2().into()));
            Some((step, program.tiles.len() - 1))
        };
        choice.tiles.iter().map(lay).collect()
    }
}

/// -1 along each axis that is flipped, and 1 along the other.
pub(super) fn signs(flips: i32) -> DVec2 {
    DVec2::new(if flips & 1 == 0 { 1.0 } else { -1.0 }, if flips & 2 == 0 { 1.0 } else { -1.0 })
}
