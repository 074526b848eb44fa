//! What the GPU renderer uploads and keeps.

use std::time::Duration;

use tilewright::wgpu30::{Options, Target};
use tilewright::{Camera, Cell, CellRect, Map, Value};

use crate::support::gpu::{FORMAT, pass};
use crate::support::{Gpu, Meadow, camera_at, drawn};

fn meadow() -> Meadow {
    Meadow::new(Map::new([2, 2]).unwrap(), CellRect::new(0, 0, 640, 640), 11)
}

#[test]
fn a_still_frame_uploads_nothing_and_an_edit_only_its_pages() {
    for mut gpu in Gpu::all() {
        let Meadow { mut map, ground, details, terrains, tiles } = meadow();
        let camera = camera_at(20.0, 20.0, [340, 340]);
        let mut uploads = |map: &Map| {
            gpu.draw(map, &camera).assert_matches(&drawn(map, &camera), 2, "after an edit");
            gpu.renderer.stats().pages_uploaded
        };
        assert_eq!(uploads(&map), 2 * 9);
        assert_eq!(uploads(&map.clone()), 0);

        let edits: [(_, Value, _, _); 5] = [
            (details, tiles[0].into(), Cell::new(100, 100), 1),
            (details, tiles[0].into(), Cell::new(128, 100), 2),
            (details, tiles[0].into(), Cell::new(500, 500), 0),
            (ground, terrains[3].into(), Cell::new(100, 100), 1),
            (ground, terrains[3].into(), Cell::new(64, 64), 4),
        ];
        for (layer, value, cell, pages) in edits {
            assert_ne!(map.layer(layer).get(cell), value);
            map.layer_mut(layer).set(cell, value).unwrap();
            assert_eq!(uploads(&map), pages, "{cell:?}");
        }
        map.layer_mut(ground).set_opacity(0.5).set_offset([3.0, 3.0]);
        assert_eq!(uploads(&map), 0);
    }
}

#[test]
fn a_small_budget_is_kept_and_pages_come_back_after_eviction() {
    let Meadow { map, .. } = meadow();
    for mut gpu in Gpu::all() {
        gpu.restart(Options::default().page_budget(0).overview_budget(0));
        gpu.draw(&map, &Camera::new([1, 1]));
        let atlas_bytes = gpu.renderer.stats().gpu_bytes;
        gpu.restart(Options::default().page_budget(300_000));
        for step in (0..10).chain(0..10) {
            let camera = camera_at(f64::from(step) * 117.0, f64::from(step) * 71.0, [100, 100]);
            gpu.draw(&map, &camera).assert_matches(&drawn(&map, &camera), 2, "while evicting");
            assert!(gpu.renderer.stats().gpu_bytes - atlas_bytes <= 300_000);
        }
    }
}

#[test]
fn a_budget_too_small_for_the_view_says_so_and_spares_earlier_views() {
    let Meadow { map, .. } = meadow();
    let (small, large) = (camera_at(1000.0, 1000.0, [20, 20]), Camera::new([600, 600]));
    for mut gpu in Gpu::all() {
        for budget in [0, 1, 40_000, 300_000] {
            gpu.restart(Options::default().page_budget(budget));
            for _ in 0..2 {
                gpu.draw(&map, &large);
                assert!(gpu.renderer.stats().pages_missing > 0);
            }
        }
        gpu.renderer.begin_frame(Duration::ZERO);
        let first = gpu.prepare(Target::new(FORMAT), &map, &small);
        gpu.prepare(Target::new(FORMAT), &map, &large);
        let (texture, mut encoder) = (gpu.texture(FORMAT, small.viewport(), 1), gpu.encoder());
        gpu.renderer.render(&first, .., &mut pass(&mut encoder, &texture));
        gpu.queue.submit([encoder.finish()]);
        gpu.read(&texture).assert_matches(&drawn(&map, &small), 2, "the first view");
    }
}

#[test]
fn the_atlas_of_a_dropped_map_is_freed() {
    for mut gpu in Gpu::all() {
        gpu.draw(&meadow().map, &Camera::new([8, 8]));
        let with_atlas = gpu.renderer.stats().gpu_bytes;
        gpu.renderer.begin_frame(Duration::ZERO);
        assert!(gpu.renderer.stats().gpu_bytes < with_atlas);
    }
}
