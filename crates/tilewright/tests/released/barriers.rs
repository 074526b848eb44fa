//! What is solid or opaque, and paths across levels.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::BitOr;

use tilewright::path::{Costs, Ground};
use tilewright::{
    Barrier, Barriers, Cell, Error, LayerId, LevelGrid, Map, MapPoint, Metadata, Object, Terrain, Tile,
};

use crate::AutoTraits;

fn barrier() {
    implements!(Barrier: Copy + Debug + Default + Eq + Hash + BitOr<Output = Barrier> + AutoTraits);
    const _: Barrier = Barrier::NONE;
    const _: Barrier = Barrier::SOLID;
    const _: Barrier = Barrier::ONE_WAY;
    const _: Barrier = Barrier::OPAQUE;
    const _: Barrier = Barrier::WALL;
    const _: Barrier = Barrier::BRIDGE;

    const fn contains(it: Barrier, other: Barrier) -> bool {
        Barrier::contains(it, other)
    }
}

fn barriers() {
    implements!(Barriers: Clone + Debug + Default + Send + Sync + Unpin);
    let _: fn(Barriers, Terrain, Barrier) -> Barriers = Barriers::terrain;
    let _: fn(Barriers, Tile, Barrier) -> Barriers = Barriers::tile;
    let _: fn(Barriers, LayerId, u32, Barrier) -> Barriers = Barriers::number;
    let _: fn(Barriers, LayerId, Barrier) -> Barriers = Barriers::layer;
    let _: fn(Barriers, bool) -> Barriers = Barriers::drawn_edges;
    let _: fn(Barriers, Barrier) -> Barriers = Barriers::empty;
    let _: fn(Barriers, Barrier) -> Barriers = Barriers::outside;
    let _: fn(Barriers, Barrier) -> Barriers = Barriers::not_loaded;

    fn tiles(it: Barriers, map: &Map, barrier: impl FnMut(&Metadata) -> Option<Barrier>) -> Barriers {
        Barriers::tiles(it, map, barrier)
    }
    fn objects(
        it: Barriers,
        barrier: impl Fn(&Object) -> Option<Barrier> + Send + Sync + 'static,
    ) -> Barriers {
        Barriers::objects(it, barrier)
    }
    fn shapes(it: Barriers, barrier: impl Fn(&Object) -> Barrier + Send + Sync + 'static) -> Barriers {
        Barriers::shapes(it, barrier)
    }
}

fn level_grid() {
    implements!(LevelGrid: Clone + Debug + Default + AutoTraits);
    let _: fn(&LevelGrid, MapPoint) -> Option<Cell> = LevelGrid::cell_at;
    let _: fn(&LevelGrid, Cell) -> MapPoint = LevelGrid::cell_center;
    let _: fn(&LevelGrid, Cell) -> Option<(usize, Cell)> = LevelGrid::level_cell;

    fn new<'a>(levels: impl IntoIterator<Item = &'a Map>) -> Result<LevelGrid, Error> {
        LevelGrid::new(levels)
    }
}

fn costs() {
    let _: fn(Costs, &Barriers) -> Costs = Costs::barriers;
}

fn ground() {
    fn across<'a>(levels: impl IntoIterator<Item = (&'a Map, &'a Costs)>) -> Result<Ground, Error> {
        Ground::across(levels)
    }
}
