//! Rules as plain data, which importers and saves read and write.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Checker;
use crate::{Color, Error, LayerId, Tileset};

/// How far a pattern may look from its centre, in cells.
pub(super) const MAX_RADIUS: i32 = 7;
const MAX_RULES: usize = 1 << 12;
/// The tiles of all rules' choices together.
const MAX_TILES: usize = 1 << 16;
const MAX_RANDOM_OFFSET: u32 = 1 << 16;
const MAX_OCTAVES: u32 = 16;
const MAX_NOISE_SCALE: f64 = 1024.0;

/// All that [`Rules`](super::Rules) hold.
#[derive(Clone, Debug, Default)]
pub struct RulesRecipe {
    /// Where the tiles come from. Rules without a tileset give colours.
    pub tileset: Option<Tileset>,
    /// The first is tried first, and drawn on top.
    pub rules: Arc<[RuleRecipe]>,
    /// Each group's name, and whether it is on.
    pub groups: Vec<(Arc<str>, bool)>,
    /// Added to every rule's own seeds.
    pub seed: i32,
    /// Each number's colour.
    pub colors: Arc<BTreeMap<u32, Color>>,
}

/// The layers that a layer's rules read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    /// The number layer.
    pub source: LayerId,
    /// A tile layer. No rule matches where it has a tile.
    pub mask: Option<LayerId>,
}

/// All that a [`Rule`](super::Rule) holds.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the rest are the options of those names")]
pub struct RuleRecipe {
    pub tests: Vec<Test>,
    pub choices: Vec<Choice>,
    /// An index into the groups.
    pub group: Option<usize>,
    pub seed: i32,
    pub chance: f64,
    pub noise: Option<Noise>,
    pub flips: [bool; 2],
    pub modulo: [u32; 2],
    pub phase: [i32; 2],
    pub checker: Checker,
    pub outside: Option<u32>,
    pub break_on_match: bool,
    pub opacity: f32,
    pub pivot: [f64; 2],
    pub offset: [i32; 2],
    /// The least and the greatest, for x and for y.
    pub random_offset: [[i32; 2]; 2],
    /// Moves every tile by this share of a cell, as an LDtk layer's pivot moves stamps.
    pub shift: [f64; 2],
    /// Whether a tile of another size than the cell hangs from the cell's top left corner, as in LDtk.
    pub hangs: bool,
    /// LDtk 1.5 skips a rule unless each value that it asks for lies in one of the blocks of 10x10 cells under the
    /// pattern's corners. That shows where only `outside` supplies the value. This is the radius of those corners.
    pub shortcut_radius: Option<u32>,
}

/// One cell of a pattern.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Test {
    /// The step from the pattern's centre.
    pub at: [i32; 2],
    /// In rising order.
    pub numbers: Arc<[u32]>,
    /// Whether the cell must be one of the numbers, or else none of them.
    pub is_among: bool,
}

/// A tile or a stamp, of which a rule picks one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    /// Each tile's index in the tileset, and its column and row in the stamp.
    pub tiles: Vec<(u32, [u32; 2])>,
    /// The stamp's last column and row.
    pub last: [u32; 2],
    /// Whether any of its tiles has only opaque pixels.
    pub is_opaque: bool,
}

/// Perlin noise, which must not be negative where a rule matches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is the argument of that name")]
pub struct Noise {
    pub scale: f64,
    pub octaves: u32,
    pub seed: i32,
}

/// Whether the tile at `index` has only opaque pixels.
pub fn is_opaque(tileset: &Tileset, index: u32) -> bool {
    tileset.tile(index).is_some_and(|tile| {
        let (image, corner, size) = tileset.pixels(tile.number());
        let rows = image.rgba().as_chunks::<4>().0.chunks_exact(image.size()[0] as usize);
        (rows.skip(corner.y as usize).take(size.y as usize))
            .all(|row| row[corner.x as usize..][..size.x as usize].iter().all(|pixel| pixel[3] == u8::MAX))
    })
}

impl Default for RuleRecipe {
    fn default() -> Self {
        Self {
            tests: Vec::new(),
            choices: Vec::new(),
            group: None,
            seed: 0,
            chance: 1.0,
            noise: None,
            flips: [false; 2],
            modulo: [1; 2],
            phase: [0; 2],
            checker: Checker::None,
            outside: None,
            break_on_match: true,
            opacity: 1.0,
            pivot: [0.0; 2],
            offset: [0; 2],
            random_offset: [[0; 2]; 2],
            shift: [0.0; 2],
            hangs: false,
            shortcut_radius: None,
        }
    }
}

impl RulesRecipe {
    pub(super) fn check(&self) -> Result<(), Error> {
        let tiles: usize = self.rules.iter().flat_map(|it| &it.choices).map(|it| it.tiles.len().max(1)).sum();
        if self.rules.len() > MAX_RULES || tiles > MAX_TILES {
            return Err(Error::TooLarge(format!(
                "{} rules with {tiles} tiles are too many: {MAX_RULES} rules and {MAX_TILES} tiles are the most",
                self.rules.len()
            )));
        }
        for (rule, nth) in self.rules.iter().zip(1..) {
            self.check_rule(rule).map_err(|why| Error::Invalid(format!("rule {nth}: {why}")))?;
        }
        Ok(())
    }

    fn check_rule(&self, rule: &RuleRecipe) -> Result<(), String> {
        let require = |holds: bool, why: &dyn Fn() -> String| if holds { Ok(()) } else { Err(why()) };
        let [[left, right], [top, bottom]] = rule.random_offset;
        let shares = [
            ("chance", rule.chance),
            ("opacity", rule.opacity.into()),
            ("pivot", rule.pivot[0]),
            ("pivot", rule.pivot[1]),
            ("layer's pivot", rule.shift[0]),
            ("layer's pivot", rule.shift[1]),
        ];
        for (name, share) in shares {
            require((0.0..=1.0).contains(&share), &|| format!("the {name} is from 0 to 1, not {share}"))?;
        }
        require(!rule.modulo.contains(&0), &|| "a modulo is at least 1".into())?;
        require(left <= right && top <= bottom, &|| "a random offset's range must not be empty".into())?;
        require([left, right, top, bottom].iter().all(|it| it.unsigned_abs() <= MAX_RANDOM_OFFSET), &|| {
            format!("a random offset is at most {MAX_RANDOM_OFFSET} pixels")
        })?;
        require(rule.group.is_none_or(|it| it < self.groups.len()), &|| "its group is missing".into())?;
        let steps = rule.tests.iter().flat_map(|test| test.at).map(i32::unsigned_abs);
        let radius = steps.chain(rule.shortcut_radius).max().unwrap_or(0);
        let side = 2 * MAX_RADIUS + 1;
        require(radius <= MAX_RADIUS as u32 && rule.tests.len() <= (side * side) as usize, &|| {
            format!("a pattern has at most {side}x{side} cells")
        })?;
        if let Some(Noise { scale, octaves, .. }) = rule.noise {
            require(
                (0.0..=MAX_NOISE_SCALE).contains(&scale) && (1..=MAX_OCTAVES).contains(&octaves),
                &|| {
                    format!(
                        "noise has a scale from 0 to {MAX_NOISE_SCALE} and 1 to {MAX_OCTAVES} octaves, not {scale} \
                     and {octaves}"
                    )
                },
            )?;
        }
        rule.choices.iter().flat_map(|choice| &choice.tiles).try_for_each(|&(index, _)| {
            let exists = self.tileset.as_ref().is_some_and(|tileset| tileset.tile(index).is_some());
            require(exists, &|| format!("the tileset has no tile at index {index}"))
        })
    }
}
