//! The module `voxel`.

use std::fmt::Debug;
use std::hash::Hash;

use tilewright::voxel::{Block, Blocks, Camera, Hit, Opacity, Options, Point, Stats};
use tilewright::{Cell, Color, Error, Interest, LayerId, Map, ScreenPoint, Tile};

use crate::AutoTraits;

fn block() {
    implements!(Block: Copy + Debug + Eq + AutoTraits);
    let _: fn(Tile) -> Block = Block::new;
    let _: fn(Block, Tile) -> Block = Block::top;
    let _: fn(Block, Tile) -> Block = Block::sides;
    let _: fn(Block, Tile) -> Block = Block::bottom;
    let _: fn(Block, Opacity) -> Block = Block::opacity;
}

fn blocks() {
    implements!(Blocks: Clone + Debug + AutoTraits);
    let _: fn(&Map, &[LayerId]) -> Result<Blocks, Error> = Blocks::new;
    let _: for<'a> fn(&'a mut Blocks, &Map, Tile, Block) -> Result<&'a mut Blocks, Error> = Blocks::define;
    let _: fn(&Blocks) -> &[LayerId] = Blocks::layers;

    fn pick(
        it: &Blocks,
        map: &Map,
        camera: &Camera,
        at: ScreenPoint,
        stops: impl FnMut(Tile) -> bool,
    ) -> Option<Hit> {
        Blocks::pick(it, map, camera, at, stops)
    }
}

fn camera() {
    implements!(Camera: Copy + Debug + PartialEq + AutoTraits);
    let _: fn([u32; 2]) -> Camera = Camera::new;
    let _: fn(&Camera) -> [u32; 2] = Camera::viewport;
    let _: fn(&mut Camera, [u32; 2]) -> &mut Camera = Camera::set_viewport;
    let _: fn(&Camera) -> Point = Camera::position;
    let _: fn(&mut Camera, Point) -> &mut Camera = Camera::set_position;
    let _: fn(&Camera) -> f64 = Camera::yaw;
    let _: fn(&Camera) -> f64 = Camera::pitch;
    let _: fn(&mut Camera, f64, f64) -> &mut Camera = Camera::set_direction;
    let _: fn(&Camera) -> f64 = Camera::field_of_view;
    let _: fn(&mut Camera, f64) -> &mut Camera = Camera::set_field_of_view;
    let _: fn(&Camera) -> u32 = Camera::radius;
    let _: fn(&mut Camera, u32) -> &mut Camera = Camera::set_radius;
    let _: fn(&Camera) -> Option<u32> = Camera::cutoff;
    let _: fn(&mut Camera, Option<u32>) -> &mut Camera = Camera::set_cutoff;
    let _: fn(&Camera) -> Color = Camera::sky;
    let _: fn(&mut Camera, Color) -> &mut Camera = Camera::set_sky;
    let _: fn(&Camera) -> Interest = Camera::interest;
    let _: fn(&Camera, Point) -> Option<ScreenPoint> = Camera::to_screen;
    let _: fn(&Camera) -> [[f32; 4]; 4] = Camera::clip_from_offset;
}

fn hit() {
    implements!(Hit: Copy + Debug + Eq + AutoTraits);
    let _: fn(Hit) -> Cell = |it| it.cell;
    let _: fn(Hit) -> LayerId = |it| it.layer;
    let _: fn(Hit) -> Tile = |it| it.tile;
    let _: fn(Hit) -> Option<(Cell, LayerId)> = |it| it.before;
}

fn opacity() {
    implements!(Opacity: Copy + Debug + Default + Eq + Hash + AutoTraits);
    let _ = [Opacity::Opaque, Opacity::CutOut, Opacity::Translucent];
}

fn options() {
    implements!(Options: Clone + Debug + Default + Eq + AutoTraits);
    let _: fn(Options, u32) -> Options = Options::detail;
    let _: fn(Options, u64) -> Options = Options::upload_budget;
    let _: fn(Options, usize) -> Options = Options::threads;
    let _: fn(Options, bool) -> Options = Options::wait;
}

fn point() {
    implements!(Point: Copy + Debug + Default + PartialEq + AutoTraits);
    let _ = |x: f64, y: f64, z: f64| Point { x, y, z };

    const fn new(x: f64, y: f64, z: f64) -> Point {
        Point::new(x, y, z)
    }
}

fn stats() {
    implements!(Stats: Copy + Debug + Default + Eq + AutoTraits);
    let _: fn(Stats) -> usize = |it| it.meshes_pending;
    let _: fn(Stats) -> usize = |it| it.meshes_built;
    let _: fn(Stats) -> u64 = |it| it.bytes_uploaded;
    let _: fn(Stats) -> usize = |it| it.quads_drawn;
    let _: fn(Stats) -> usize = |it| it.draw_calls;
    let _: fn(Stats) -> usize = |it| it.quads_resident;
    let _: fn(Stats) -> u64 = |it| it.mesh_bytes;
}
