//! A snapshot of the layers that share one pyramid.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use glam::{I64Vec2, Vec4};
use rustc_hash::FxBuildHasher;

use crate::area::Area;
use crate::plan::{Bank, Source, tint};
use crate::stamp::Stamp;
use crate::stream::Generation;
use crate::{ColorSpace, Layer, LayerKind, Map};

/// A layer that is further from the rest than this many half cells is left out.
const FARTHEST_SHIFT: f64 = (1u64 << 34) as f64;

/// Names a run, whatever its cells and its look. Forks of a map share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RunId {
    first: Stamp,
    last: Stamp,
    space: ColorSpace,
}

pub(super) struct Member {
    pub layer: Layer,
    pub tint: Vec4,
    /// Its offset from the run's first layer, in half cells.
    pub shift: I64Vec2,
}

/// Adjacent layers with the same parallax. Areas here count texels of level 0 unless they come with a level.
pub(crate) struct Run {
    pub(super) id: RunId,
    /// The layers that show.
    pub(super) members: Vec<Member>,
    pub(super) bank: Arc<Bank>,
    pub(super) space: ColorSpace,
    /// The cells that the map has.
    pub(super) cells: Area,
    /// If any member is generated.
    pub(super) generation: Option<Arc<Generation>>,
    look: u64,
    /// Changes whenever any page might.
    pub(super) version: u64,
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Run {
    /// `layers` is not empty, and its positions are counted from its first.
    pub fn new(map: &Map, layers: &[Layer], space: ColorSpace) -> Self {
        let (first, last) = (&layers[0], &layers[layers.len() - 1]);
        let member = |layer: &Layer| {
            let shift = (2.0 * (layer.offset - first.offset) / map.art.cell_size.as_dvec2()).round();
            let tint = tint(layer, space).filter(|_| shift.length() < FARTHEST_SHIFT)?;
            Some(Member { layer: layer.clone(), tint, shift: shift.as_i64vec2() })
        };
        let members: Vec<Member> = layers.iter().filter_map(member).collect();
        let bank = map.art.bank().clone();
        let look = members.iter().fold(hash(bank.stamp()), |look, Member { layer, tint, shift }| {
            hash((look, layer.lineage, tint.to_array().map(f32::to_bits), shift))
        });
        let version =
            members.iter().flat_map(Member::own_grids).fold(look, |sum, grid| hash((sum, grid.stamp())));
        let generated = members.iter().any(|member| member.layer.generated.is_some());
        Self {
            id: RunId { first: first.lineage, last: last.lineage, space },
            generation: map.generation.clone().filter(|_| generated),
            cells: map.area(),
            members,
            bank,
            space,
            look,
            version,
        }
    }

    /// Where it can show anything.
    pub(super) fn extent(&self) -> Area {
        self.members.iter().map(|member| member.texels_of(self.cells)).fold(Area::default(), Area::union)
    }

    /// A number that changes when the picture of `area` may have, or nothing if that is clear. Loading and
    /// unloading change no picture, since the generator is asked for what is not loaded.
    pub(super) fn signature(&self, area: Area) -> Option<u64> {
        let (mut signature, mut shows) = (self.look, false);
        for member in &self.members {
            let cells = member.cells_under(area).intersection(self.cells);
            for grid in member.own_grids() {
                let own = grid.signature(cells);
                signature = hash((signature, own));
                shows |= own != 0 || (member.layer.generated.is_some() && !cells.is_empty());
            }
        }
        shows.then_some(signature)
    }

    /// Each member's words for an area, which counts steps, from the generator and without edits. Those that
    /// are not generated have none. Members that ask for the same area share one call.
    pub(super) fn generate(
        &self,
        step: u32,
        area_of: impl Fn(&Member) -> Option<Area>,
    ) -> Vec<Option<Vec<u32>>> {
        let mut answers: Vec<(Area, Vec<Vec<u32>>)> = Vec::new();
        let words_of = |member: &Member| {
            let generation = self.generation.as_ref()?;
            let index = generation.layers().position(|id| id == member.layer.id())?;
            let area = area_of(member).filter(|area| !area.is_empty())?;
            if !answers.iter().any(|(asked, _)| *asked == area) {
                // The streamer reports a failing generator. Here its land is just clear.
                answers.push((area, generation.run(area, step).unwrap_or_default()));
            }
            let (_, layers) = answers.iter_mut().find(|(asked, _)| *asked == area)?;
            layers.get_mut(index).map(std::mem::take)
        };
        self.members.iter().map(words_of).collect()
    }

    pub(super) fn source<'a>(&'a self, member: &Member, grid: &'a crate::cells::Grid) -> Source<'a> {
        Source::new(grid, member.layer.kind() == LayerKind::Terrain, self.cells, &self.bank)
    }
}

impl Member {
    /// The grids that hold what no generator can tell.
    fn own_grids(&self) -> impl Iterator<Item = &crate::cells::Grid> {
        let grids = match &self.layer.generated {
            Some(generated) => [Some(&generated.edited), Some(&generated.edits)],
            None => [Some(&self.layer.grid), None],
        };
        grids.into_iter().flatten()
    }

    /// The cells that the picture of `area` depends on. Terrain needs its neighbours, and tiles get them too so
    /// that all layers ask a generator for the same.
    pub fn cells_under(&self, area: Area) -> Area {
        area.moved(-self.shift.x, -self.shift.y).blocks(1).grown(1, 1)
    }

    pub fn texels_of(&self, cells: Area) -> Area {
        cells.scaled(1).moved(self.shift.x, self.shift.y)
    }
}
