//! One rule, as a game writes it.

use std::ops::RangeInclusive;

use super::pattern;
use super::recipe::{Choice, Noise, RuleRecipe};
use crate::Error;

/// How every other line of a rule's [modulo](Rule::modulo) is moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Checker {
    /// No line is moved.
    #[default]
    None,
    /// Every other row is moved left by a cell, as bricks are laid. The phase's x is not used.
    Horizontal,
    /// Every other column is moved up by a cell. The phase's y is not used.
    Vertical,
}

/// A pattern of numbers, and the tiles that go where it matches. [`Rules::new`](crate::Rules::new) checks its options.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub(super) recipe: RuleRecipe,
    pub(super) group: Option<String>,
    pub(super) seed: Option<u32>,
}

impl Rule {
    /// A rule with a pattern such as `". 0 . / . 1 . / . . ."`, which is a 1 under an empty cell.
    ///
    /// Rows end at a `/` or a new line, and spaces part their cells. A cell is `.` for anything, a number, several as in
    /// `1|2`, or `!` and those that it must not be. An empty cell is 0, so `!0` is any number.
    ///
    /// # Errors
    /// If a cell is none of those, the rows differ in length, or a side is even or past 15.
    pub fn new(pattern: &str) -> Result<Self, Error> {
        let recipe = RuleRecipe { tests: pattern::parse(pattern)?, ..RuleRecipe::default() };
        Ok(Self { recipe, group: None, seed: None })
    }

    /// Adds tiles, by their indices in the tileset. Each match picks one of the rule's tiles and stamps.
    #[must_use]
    pub fn tiles(self, indices: impl IntoIterator<Item = u32>) -> Self {
        indices.into_iter().fold(self, |rule, index| rule.stamp([[index]]))
    }

    /// Adds rows of tiles that are laid down together. `None` leaves a gap.
    #[must_use]
    pub fn stamp(
        mut self,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Option<u32>>>>,
    ) -> Self {
        let mut choice = Choice::default();
        for (row, y) in rows.into_iter().zip(0..) {
            for (index, x) in row.into_iter().zip(0..) {
                choice.tiles.extend(index.into().map(|index| (index, [x, y])));
                choice.last = [choice.last[0].max(x), y];
            }
        }
        self.recipe.choices.push(choice);
        self
    }

    /// Which part of a stamp lies on the matched cell, from `[0, 0]` for its top left tile (the default) to `[1, 1]`.
    #[must_use]
    pub fn pivot(mut self, pivot: [f64; 2]) -> Self {
        self.recipe.pivot = pivot;
        self
    }

    /// Whether the pattern is also tried with left and right swapped, and with top and bottom swapped. Tiles and offsets
    /// are mirrored with it. A flip that leaves the pattern as it is has no effect.
    #[must_use]
    pub fn flips(mut self, horizontal: bool, vertical: bool) -> Self {
        self.recipe.flips = [horizontal, vertical];
        self
    }

    /// The share of cells at which it is tried, from 0 to 1 in hundredths.
    #[must_use]
    pub fn chance(mut self, chance: f64) -> Self {
        self.recipe.chance = chance;
        self
    }

    /// Tries it only in patches of Perlin noise, which cover half of the cells and are about `1 / scale` cells wide.
    /// Rules with the same arguments share their patches.
    #[must_use]
    pub fn noise(mut self, scale: f64, octaves: u32, seed: u32) -> Self {
        self.recipe.noise = Some(Noise { scale, octaves, seed: seed as i32 });
        self
    }

    /// Tries it only at every so many columns and rows, counted from the cell `phase`.
    #[must_use]
    pub fn modulo(mut self, every: [u32; 2], phase: [i32; 2]) -> Self {
        (self.recipe.modulo, self.recipe.phase) = (every, phase);
        self
    }

    /// Staggers the cells of its [modulo](Self::modulo).
    #[must_use]
    pub fn checker(mut self, checker: Checker) -> Self {
        self.recipe.checker = checker;
        self
    }

    /// The number that cells past the layer's edge count as. By default a pattern that tests one does not match.
    #[must_use]
    pub fn outside(mut self, number: u32) -> Self {
        self.recipe.outside = Some(number);
        self
    }

    /// Whether a match stops later rules and flips at its cell, as it does by default. If not, later rules are still
    /// stopped by a tile that has only opaque pixels, unless the rule has an offset or an opacity.
    #[must_use]
    pub fn break_on_match(mut self, breaks: bool) -> Self {
        self.recipe.break_on_match = breaks;
        self
    }

    /// Its tiles' opacity, from 0 to 1.
    #[must_use]
    pub fn opacity(mut self, opacity: f32) -> Self {
        self.recipe.opacity = opacity;
        self
    }

    /// Moves its tiles by this many pixels.
    #[must_use]
    pub fn offset(mut self, pixels: [i32; 2]) -> Self {
        self.recipe.offset = pixels;
        self
    }

    /// Moves each match's tiles further, by a number of pixels from each range.
    #[must_use]
    pub fn random_offset(mut self, x: RangeInclusive<i32>, y: RangeInclusive<i32>) -> Self {
        self.recipe.random_offset = [x, y].map(|range| range.into_inner().into());
        self
    }

    /// Puts it in a group, which can be [turned off](crate::Rules::with_group).
    #[must_use]
    pub fn group(mut self, name: &str) -> Self {
        self.group = Some(name.into());
        self
    }

    /// Decides its chance, picks and offsets, as a rule's `uid` does in LDtk. By default it follows from the rule's place
    /// in the list.
    #[must_use]
    pub fn seed(mut self, seed: u32) -> Self {
        self.seed = Some(seed);
        self
    }
}
