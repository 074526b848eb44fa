//! Land whose cells all hold the same, so that its picture repeats.

use crate::basics::area::Area;
use crate::model::art::Art;
use crate::model::cells::CellPlanes;
use crate::model::value::TILE_NUMBER;
use crate::{Layer, LayerKind};

/// What every cell of an area holds. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct UniformCells {
    pub word: u32,
    pub tint: u32,
}

impl UniformCells {
    /// Gives nothing if the `cells` differ, have stacks or reach the layer's edge, or are too many to compare at once.
    pub fn of(layer: &Layer, planes: &CellPlanes, cells: Area) -> Option<Self> {
        let word = planes.words.uniform_word(cells)?;
        if word == 0 {
            return Some(Self::default());
        }
        let is_plain = layer.cells.covers(cells.grown(1, 1)) && planes.stacks.signature(cells) == 0;
        is_plain.then(|| Some(Self { word, tint: planes.tints.uniform_word(cells)? }))?
    }

    pub fn is_empty(self) -> bool {
        self.word == 0
    }

    /// After how many pixels their picture repeats. It never does for a terrain with random variants, or a tile with a
    /// random phase.
    pub fn period(self, layer: &Layer, art: &Art) -> Option<Period> {
        let cells = match layer.kind() {
            _ if self.is_empty() => return Some(Period::ONE),
            LayerKind::Terrain => art.atlas_data().pickers.period_inside(self.word)?.as_i64vec2(),
            LayerKind::Tiles if !art.image_table().phases.copies_of(self.word & TILE_NUMBER).is_empty() => {
                return None;
            }
            _ => glam::I64Vec2::ONE,
        };
        let (grid, cells) = (&layer.geometry, cells << i64::from(layer.geometry.staggered().is_some()));
        // Two steps that leave the picture as it is, in half pixels.
        let [u, v] = [(cells.x, 0), (0, cells.y)]
            .map(|(x, y)| ((grid.foot(x, y) - grid.foot(0, 0)) * 2.0).as_i64vec2());
        let along = |a: i64, b: i64| u.perp_dot(v).unsigned_abs() / gcd(a.unsigned_abs(), b.unsigned_abs());
        Period([along(u.y, v.y), along(u.x, v.x)]).in_steps_of([2; 2]).and(Period::ONE)
    }
}

/// The distances along x and y after which a picture repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Period(pub [u64; 2]);

impl Period {
    /// The period of a picture of one colour.
    pub const ONE: Self = Self([1; 2]);
    const LONGEST: u64 = 1 << 24;

    /// The period of two pictures together, unless it is too long to be of use.
    pub fn and(self, other: Self) -> Option<Self> {
        let steps = self.in_steps_of(other.0).0;
        let both = [0, 1].map(|axis| steps[axis].saturating_mul(other.0[axis]));
        both.iter().all(|&side| side <= Self::LONGEST).then_some(Self(both))
    }

    /// After how many steps of these lengths the picture repeats.
    pub fn in_steps_of(self, steps: [u64; 2]) -> Self {
        Self([0, 1].map(|axis| self.0[axis] / gcd(self.0[axis], steps[axis])))
    }

    /// One repeat, at the origin.
    pub fn area(self) -> Area {
        Area::new(0, 0, self.0[0] as i64, self.0[1] as i64)
    }

    /// The point of [that repeat](Self::area) which looks like `x`, `y`.
    #[inline]
    pub fn wrap(self, x: i64, y: i64) -> (i64, i64) {
        (x.rem_euclid(self.0[0] as i64), y.rem_euclid(self.0[1] as i64))
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
