use std::sync::Arc;

use std::time::Duration;

use tilewright_core::plan::{Plan, ViewParams};
use tilewright_core::{
    Camera, CellRect, Color, ColorSpace, Edge, EdgeStyle, Image, LayerKind, Layout, Map, TerrainOptions, raw,
};

use super::*;

const SIDE: u32 = 8;

fn texture(side: u32, shade: u8) -> Image {
    Image::from_fn(side, side, |x, y| Color::rgb(shade, x as u8, y as u8))
}

fn plain() -> TerrainOptions {
    TerrainOptions::default().layout(Layout::Plain)
}

fn animated(frames: u8, ms: u64) -> TerrainOptions {
    plain().animation((0..frames).map(|frame| (texture(SIDE, frame), Duration::from_millis(ms))))
}

/// One page of mixed terrains in an atlas of its own.
struct Page {
    atlas: AtlasSlots,
    slots: MapSlots,
    map: Arc<TileAtlasData>,
    stacks: Vec<DisplayTile>,
}

impl Page {
    fn new(texture_side: u32, terrains: &[TerrainOptions]) -> Self {
        let rect = CellRect::new(0, 0, 12, 12);
        let mut map = Map::bounded([SIDE; 2], rect).unwrap();
        let add = |(options, n): (_, u8)| {
            map.add_terrain(&n.to_string(), &texture(texture_side, n), options).unwrap()
        };
        let terrains: Vec<_> = terrains.iter().zip(100..).map(add).collect();
        let layer = map.add_layer("", LayerKind::Terrain);
        let cells: Vec<_> = (0..144).map(|at| Some(terrains[at * at / 7 % terrains.len()])).collect();
        map.layer_mut(layer).write(rect, &cells).unwrap();

        let (camera, mut stacks) = (Camera::new([96, 96]), Vec::new());
        let plan = Plan::new(ViewParams::new(&map, &camera, ColorSpace::Gamma)).unwrap();
        let source = plan.grids().next().unwrap().source;
        source.resolve_page(&source.page_key(0, 0).unwrap(), &mut stacks, &mut Vec::new());
        let (map, mut atlas) =
            (raw::atlas_data(&map).clone(), AtlasSlots::new([SIDE; 2].into(), ColorSpace::Gamma));
        atlas.add(std::slice::from_ref(&map));
        Self { slots: MapSlots::new(&atlas, &map), atlas, map, stacks }
    }

    fn flatten(&mut self, bytes: u64) -> (Flattening, Vec<DisplayTile>) {
        let mut tiles = self.stacks.clone();
        (self.slots.flatten(&mut self.atlas, &self.map, &mut tiles, bytes), tiles)
    }
}

#[test]
fn animated_stacks_become_one_slot_that_follows_every_part() {
    let mut page = Page::new(SIDE, &[animated(3, 130), plain(), animated(4, 70)]);
    let (outcome, tiles) = page.flatten(u64::MAX);
    assert_eq!(outcome, Flattening::Flat);
    assert!(page.stacks.iter().any(|stack| stack.part_count() == 3));
    for time in (0..60).map(|step| Duration::from_millis(37 * step)) {
        let clock = &Clock::of(&Map::new([1, 1]).unwrap(), time);
        let (rows, frames) = (page.slots.frames_at(&page.map, clock), page.map.frames_at(clock));
        for (stack, tile) in page.stacks.iter().zip(&tiles).filter(|(stack, _)| !stack.is_empty()) {
            let expected = content(&page.map, &stack.with_frames(&frames).parts());
            assert_eq!(Some(tile.slot(&rows)), page.atlas.find(&expected));
        }
    }
}

#[test]
fn a_stack_with_too_many_frames_keeps_its_page_stacked() {
    let outcome = |ms| Page::new(SIDE, &[animated(9, 100), animated(9, ms)]).flatten(u64::MAX).0;
    assert_eq!([100, 90].map(outcome), [Flattening::Flat, Flattening::Stacked]);
}

#[test]
fn the_least_budget_adds_one_slot_at_a_time() {
    let mut page = Page::new(SIDE, &[plain(), animated(2, 100)]);
    page.atlas.unwritten.clear();
    assert_eq!((page.flatten(0).0, page.atlas.unwritten.len()), (Flattening::Waiting, 0));
    let tries = 1 + (0..1000).position(|_| page.flatten(1).0 == Flattening::Flat).unwrap();
    assert!(tries > 2 && tries == page.atlas.unwritten.len(), "{tries}");
}

#[test]
fn a_large_generated_terrain_gets_slots_for_only_the_parts_in_use() {
    let mut page = Page::new(24 * SIDE, &vec![plain().edge(Edge::new(EdgeStyle::Noise)); 2]);
    assert!(page.atlas.unwritten.is_empty());
    page.atlas.junctions.limit = 0;
    assert_eq!(page.flatten(u64::MAX).0, Flattening::Stacked);
    let parts = distinct(page.stacks.iter().flat_map(|stack| stack.parts()).filter(|&part| part != 0));
    assert_eq!(page.atlas.unwritten.len(), parts.len());
    let rows = page.slots.frames_at(&page.map, &Clock::default());
    assert!(
        parts.iter().all(|&part| Some(rows[part as usize]) == page.atlas.find(&content(&page.map, &[part])))
    );
}

#[test]
fn a_page_without_room_is_left_whole_and_gets_room_later() {
    let mut page = Page::new(SIDE, &[plain(), plain()]);
    let limit = page.atlas.junctions.limit as u32;
    for index in 0..limit {
        page.atlas.insert(Content::Junction([(Stamp::EMPTY, index); 2].into()));
    }
    assert_eq!(page.flatten(u64::MAX), (Flattening::Stacked, page.stacks.clone()));

    let epoch = page.atlas.junctions.epoch;
    (0..1000).for_each(|_| page.atlas.begin_frame());
    assert_eq!(page.atlas.junctions.epoch, epoch, "a view that never fitted gains nothing from a reset");
    assert_eq!(page.flatten(u64::MAX).0, Flattening::Stacked);
    page.atlas.begin_frame();
    assert_ne!(page.atlas.junctions.epoch, epoch);
    assert_eq!(page.flatten(u64::MAX).0, Flattening::Flat);
    let capacity = page.atlas.capacity_for(&[page.map]);
    assert!(page.atlas.unwritten.iter().all(|&(slot, _)| slot < capacity));
}
