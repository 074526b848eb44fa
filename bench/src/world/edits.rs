//! Changing one object or one stack, with the snapshot and the frame that follow.

use anyhow::{Result, ensure};
use fastrand::Rng;
use tilewright::{
    Camera, Cell, CellRect, Color, Id, Image, LayerKind, Map, MapPoint, Object, StackedTile, Tile,
    TilesetOptions,
};

use crate::host::{Host, Ours, SCREEN};
use crate::timing::{medians, ratio, time};

const FRAMES: usize = 400;
const OBJECTS_IN_VIEW: u32 = 500;
const STACKS_SIDE: u32 = 1024;

/// An empty map with one layer, and 64 tiles of which some pixels are clear.
fn map_with(kind: LayerKind) -> Result<(Map, Vec<Tile>)> {
    let (mut map, mut rng) = (Map::new([16, 16])?, Rng::with_seed(1));
    let sheet =
        Image::from_fn(128, 128, |_, _| Color::rgba(rng.u8(..), rng.u8(..), rng.u8(..), 255 * rng.u8(..2)));
    let tiles =
        map.add_tileset("noise", &sheet, &TilesetOptions::default())?.tiles().map(|(_, tile)| tile).collect();
    map.add_layer("edited", kind);
    Ok((map, tiles))
}

/// Each call times `edit`, a snapshot that is held until the next call, and the CPU's part of a frame.
fn frames<'a>(host: &'a Host, mut map: Map, mut edit: impl FnMut(&mut Map) + 'a) -> impl FnMut() -> f64 + 'a {
    let (mut ours, mut snapshot, camera) = (Ours::new(host), map.clone(), Camera::new(SCREEN));
    // What the driver shades is no part of these figures.
    ours.scissor = [1, 1];
    ours.settle(&map, &camera);
    move || {
        let editing = time(|| {
            edit(&mut map);
            snapshot = map.clone();
        });
        editing + ours.frame(&snapshot, &camera).cpu
    }
}

pub fn object_edit_at_100k(host: &Host) -> Result<(f64, String)> {
    let among = |count: u32| -> Result<_> {
        let ((mut map, tiles), mut rng) = (map_with(LayerKind::Objects)?, Rng::with_seed(2));
        // Each screen to the right of the first has as many, so that both maps are equally crowded.
        let mut place = move |screen: u32| {
            let [width, height] = SCREEN.map(f64::from);
            MapPoint::new(
                (f64::from(screen % 16) + rng.f64()) * width,
                (f64::from(screen / 16) + rng.f64()) * height,
            )
        };
        let object = |id: u32| {
            Object::new(id, place(id / OBJECTS_IN_VIEW))
                .with_tile(tiles[id as usize % 64])
                .with_size([16.0; 2])
        };
        let (layer, mut moved) = (map.layers()[0].id(), (0..OBJECTS_IN_VIEW).cycle());
        map.layer_mut(layer).set_objects((0..count).map(object))?;
        Ok(frames(host, map, move |map| {
            let (id, position) = (Id::Number(moved.next().unwrap_or(0)), place(0));
            map.layer_mut(layer)
                .update_object(&id, |it| it.with_position(position))
                .expect("the object is there");
        }))
    };
    let [many, few] = medians(FRAMES, [&mut among(100_000)?, &mut among(1000)?]);
    Ok(ratio(("among 100,000", many), ("among 1,000", few)))
}

/// Stacks are two or three random tiles, and an edit replaces all of one in view.
pub fn stack_edit_over_cell(host: &Host) -> Result<(f64, String)> {
    let of_heights = |heights: std::ops::RangeInclusive<usize>| -> Result<_> {
        let ((mut map, tiles), mut rng) = (map_with(LayerKind::Tiles)?, Rng::with_seed(3));
        let (layer, rect, mut places) =
            (map.layers()[0].id(), CellRect::new(0, 0, STACKS_SIDE, STACKS_SIDE), rng.fork());
        let mut stack = move || -> Vec<StackedTile> {
            (0..rng.usize(heights.clone())).map(|_| tiles[rng.usize(..64)].into()).collect()
        };
        let stacks: Vec<_> = rect.cells().map(|_| stack()).collect();
        map.layer_mut(layer).write_stacks(rect, &stacks)?;
        ensure!(map.layer(layer).stack(Cell::new(0, 0)) == stacks[0], "the stacks differ");
        Ok(frames(host, map, move |map| {
            let cell = Cell::new(places.i32(0..SCREEN[0] as i32 / 16), places.i32(0..SCREEN[1] as i32 / 16));
            match stack()[..] {
                [plain] => map.layer_mut(layer).set(cell, plain.tile()),
                ref stack => map.layer_mut(layer).set_stack(cell, stack),
            }
            .expect("the cell is inside");
        }))
    };
    let [stacked, plain] = medians(FRAMES, [&mut of_heights(2..=3)?, &mut of_heights(1..=1)?]);
    Ok(ratio(("stacks", stacked), ("plain cells", plain)))
}
