//! Art that several maps have is held once, and what the GPU renderer counts of it.

use std::time::Duration;

use fastrand::Rng;
use tilewright::wgpu30::{Options, Target};
use tilewright::{Camera, CellRect, Image, LayerKind, Map, TerrainOptions, TilesetOptions};

use crate::support::gpu::{FORMAT, pass};
use crate::support::{Backend, Gpu, Meadow, all_flips, drawn, noise};

const RECT: CellRect = CellRect::new(0, 0, 12, 12);
/// A tile of 8x8 pixels with its mipmaps.
const SLOT_BYTES: u64 = 12 * 8 * 4;
const PAGE_BYTES: u64 = 65 * 65 * 8;

fn camera() -> Camera {
    Camera::new([96, 96])
}

/// Each call makes the pixels anew, as loading a file again does.
fn sheet(seed: u64, side: u32) -> Image {
    noise(&mut Rng::with_seed(seed), [side, side], &[0, 128, 255, 255])
}

/// Random tiles from a sheet of each seed and side. The first tile of each is animated.
fn tiled(sheets: &[(u64, u32)]) -> Map {
    let (mut map, mut rng) = (Map::bounded([8, 8], RECT).unwrap(), Rng::with_seed(1));
    let options =
        TilesetOptions::default().animation(0, [1, 2].map(|tile| (tile, Duration::from_millis(100))));
    let sets: Vec<_> = sheets
        .iter()
        .map(|&(seed, side)| map.add_tileset("", &sheet(seed, side), &options).unwrap())
        .collect();
    let mut tile = || {
        let set = &sets[rng.usize(..sets.len())];
        let index = if rng.bool() { 0 } else { rng.u32(..set.tile_count()) };
        set.tile(index).unwrap().with_flip(all_flips()[rng.usize(..8)])
    };
    let (cells, layer) =
        (RECT.cells().map(|_| Some(tile())).collect::<Vec<_>>(), map.add_layer("", LayerKind::Tiles));
    map.layer_mut(layer).write(RECT, &cells).unwrap();
    map
}

/// Random cells of a terrain for each entry, which has that many frames of that many milliseconds.
fn shores(terrains: &[(u64, u64)]) -> Map {
    let (mut map, mut rng) = (Map::bounded([8, 8], RECT).unwrap(), Rng::with_seed(2));
    let add = |(&(count, ms), seed): (&(u64, u64), u64)| {
        let frames = (0..count).map(|frame| (sheet(100 * seed + frame, 32), Duration::from_millis(ms)));
        map.add_terrain(&seed.to_string(), &sheet(seed, 32), &TerrainOptions::default().animation(frames))
            .unwrap()
    };
    let terrains: Vec<_> = terrains.iter().zip(1..).map(add).collect();
    let cells: Vec<_> = RECT.cells().map(|_| terrains.get(rng.usize(..=terrains.len())).copied()).collect();
    let layer = map.add_layer("", LayerKind::Terrain);
    map.layer_mut(layer).write(RECT, &cells).unwrap();
    map
}

fn assert_agrees(gpu: &mut Gpu, map: &Map, ms: u64) {
    let time = Duration::from_millis(ms);
    let expected = Backend::Cpu(Default::default()).draw_at(map, &camera(), time);
    gpu.draw_at(map, &camera(), time).assert_matches(&expected, 2, &format!("shared art at {ms} ms"));
}

#[test]
fn a_sheet_is_uploaded_once_whatever_list_it_is_in() {
    let big = (1, 520);
    let maps: Vec<Map> = (0..10).map(|n| tiled(&[(2 + n % 3, 32), big, (5 + n % 4, 32)])).collect();
    for mut gpu in Gpu::all() {
        let mut uploads = maps.iter().map(|map| {
            assert_agrees(&mut gpu, map, 150);
            gpu.renderer.stats()
        });
        let first = uploads.next().unwrap();
        assert!(first.bytes_uploaded >= 65 * 65 * SLOT_BYTES);
        for stats in uploads {
            assert!(stats.bytes_uploaded <= 2 * 16 * SLOT_BYTES + 4 * PAGE_BYTES, "{stats:?}");
            assert!(stats.gpu_bytes < first.gpu_bytes + first.gpu_bytes / 10, "{stats:?}");
        }
    }
}

#[test]
fn views_outlast_the_growth_of_the_atlas_and_it_shrinks_when_maps_go() {
    for mut gpu in Gpu::all() {
        let mut maps = vec![tiled(&[(1, 32)]), shores(&[(0, 0), (2, 100)]), tiled(&[(2, 1024), (1, 32)])];
        gpu.renderer.begin_frame(Duration::ZERO);
        let views: Vec<_> = maps.iter().map(|map| gpu.prepare(Target::new(FORMAT), map, &camera())).collect();
        for (view, map) in views.iter().zip(&maps) {
            let (texture, mut encoder) = (gpu.texture(FORMAT, camera().viewport(), 1), gpu.encoder());
            gpu.renderer.render(view, .., &mut pass(&mut encoder, &texture));
            gpu.queue.submit([encoder.finish()]);
            gpu.read(&texture).assert_matches(&drawn(map, &camera()), 2, "an earlier view");
        }
        maps.iter().for_each(|map| assert_agrees(&mut gpu, map, 150));
        let with_all = gpu.renderer.stats().gpu_bytes;
        maps.truncate(1);
        assert_agrees(&mut gpu, &maps[0], 0);
        assert!(gpu.renderer.stats().gpu_bytes + 128 * 128 * SLOT_BYTES < with_all);
    }
}

#[test]
fn maps_that_come_and_go_reuse_slots_and_keep_their_pictures() {
    for mut gpu in Gpu::all() {
        let (mut rng, mut maps) = (Rng::with_seed(3), Vec::new());
        for round in 0..40 {
            maps.push(match rng.u8(..4) {
                0 => shores(&[(rng.u64(..3), 100), (rng.u64(..3), 70)][..rng.usize(1..3)]),
                _ => tiled(&[(rng.u64(..6), 32), (rng.u64(..6), 8 * rng.u32(2..20))]),
            });
            if maps.len() > 3 {
                maps.swap_remove(rng.usize(..4));
            }
            maps.iter().for_each(|map| assert_agrees(&mut gpu, map, 45 * round));
        }
    }
}

#[test]
fn animated_terrain_uploads_only_its_frame_table_after_the_first_frame() {
    // The last has too many frames to flatten.
    for terrains in [&[(0, 0), (4, 100), (0, 0)][..], &[(3, 130), (2, 70)], &[(9, 100), (9, 90)]] {
        let map = shores(terrains);
        for mut gpu in Gpu::all() {
            assert_agrees(&mut gpu, &map, 0);
            for step in 1..12 {
                assert_agrees(&mut gpu, &map, 131 * step);
                let stats = gpu.renderer.stats();
                assert!(stats.bytes_uploaded == 0 && stats.parameter_bytes > 0, "{stats:?}");
            }
        }
    }
}

#[test]
fn junctions_count_as_uploads_and_keep_to_the_budget() {
    let Meadow { map, .. } = Meadow::new(Map::bounded([8, 8], RECT).unwrap(), RECT, 5);
    let mut blank = map.clone();
    for layer in map.layers() {
        blank.layer_mut(layer.id()).set_visible(false);
    }
    for mut gpu in Gpu::all() {
        for budget in [0, 20 * SLOT_BYTES] {
            gpu.restart(Options::default().upload_budget(budget).overview_budget(0).threads(0));
            gpu.draw(&blank, &camera());
            assert_eq!(gpu.renderer.stats().bytes_uploaded, (4 * 15 + 16) * SLOT_BYTES, "sheets do not wait");
            let mut junction_bytes = 0;
            let settled = (0..2000).find_map(|_| {
                let (picture, stats) = (gpu.draw(&map, &camera()), gpu.renderer.stats());
                if stats.pages_uploaded == 0 {
                    assert!(stats.bytes_uploaded <= budget.max(SLOT_BYTES), "{stats:?}");
                    junction_bytes += stats.bytes_uploaded;
                }
                (stats.pages_pending == 0).then_some(picture)
            });
            settled.unwrap().assert_matches(&drawn(&map, &camera()), 2, "settled");
            assert!(junction_bytes > 40 * SLOT_BYTES);
        }
    }
}
