//! Neighbouring layers, which the GPU renderer keeps composited and draws as one picture.

use std::time::Duration;

use fastrand::Rng;
use tilewright::wgpu30::{Options, Target};
use tilewright::{
    Camera, Cell, CellRect, Color, Filter, GridKind, LayerKind, Map, MapPoint, Object, ScreenPoint, Sprites,
};

use crate::support::gpu::FORMAT;
use crate::support::town::{CELLS, Town};
use crate::support::{Backend, Gpu, Picture, camera_at, drawn, swatches};

const GRIDS: [GridKind; 2] = [GridKind::Orthogonal, GridKind::Isometric];

fn uncached() -> Options {
    Options::default().wait(true).cache_budget(0)
}

/// Makes one change to the camera, the time or the map.
fn play(rng: &mut Rng, town: &mut Town, camera: &mut Camera, time: &mut Duration) {
    let (MapPoint { x, y }, layer) = (camera.center(), town.layers[rng.usize(..5)]);
    let mut step = |most: f64| (rng.f64() * 2.0 - 1.0) * most;
    let [near, far] = [30.0, 250.0].map(|most| {
        MapPoint::new((x + step(most)).clamp(-700.0, 900.0), (y + step(most)).clamp(-700.0, 900.0))
    });
    match rng.u8(..24) {
        0..=6 => _ = camera.set_center(near),
        7 => _ = camera.set_center(far),
        8 | 9 => _ = camera.set_zoom([1.0, 1.0, 1.0, 3.0, 1.37, 0.6, 0.52, 0.4][rng.usize(..8)]),
        10 => {
            _ = camera
                .set_filter([Filter::Nearest, Filter::Smooth][rng.usize(..2)])
                .set_rotation([0.0, 0.0, 0.0, 0.4][rng.usize(..4)])
        }
        11..=13 => *time += Duration::from_millis(70),
        14..=19 => {
            let at = camera.screen_to_cell(
                ScreenPoint::new(rng.f64() * 200.0, rng.f64() * 150.0),
                &town.map,
                town.layers[0],
            );
            let cell = at.map_or(Cell::new(0, 0), |at| Cell::new(at.x.min(60), at.y.min(50)));
            town.edit(rng, cell);
        }
        20 => _ = town.map.layer_mut(layer).set_opacity([1.0, 1.0, 0.5][rng.usize(..3)]),
        21 => _ = town.map.layer_mut(layer).set_visible(rng.u8(..4) > 0).set_y_sorted(rng.u8(..4) == 0),
        22 => {
            _ = town
                .map
                .layer_mut(layer)
                .set_offset([[0.0; 2], [0.0; 2], [5.0, -3.0], [0.5, 0.0]][rng.usize(..4)])
        }
        _ => town.map.move_layer(layer, rng.usize(..5)).unwrap(),
    }
}

#[test]
fn after_any_run_of_changes_the_picture_is_that_of_a_new_renderer() {
    for mut gpu in Gpu::all() {
        for (grid, seed) in GRIDS.into_iter().cycle().zip(0..4) {
            let (mut town, mut rng) = (Town::new(grid, seed), Rng::with_seed(seed));
            let (mut camera, mut time, mut picture) = (camera_at(0.0, 0.0, [200, 150]), Duration::ZERO, None);
            for step in 0..120 {
                play(&mut rng, &mut town, &mut camera, &mut time);
                let kept = picture.insert(gpu.draw_at(&town.map, &camera, time));
                let new_view = gpu.prepare(Target::new(FORMAT), &town.map, &camera);
                let afresh = gpu.picture(&camera, |pass| gpu.renderer.render(&new_view, .., pass));
                // Texels lie elsewhere in a texture of another size, where a GPU's filter can round the other way.
                let tolerance = u8::from(camera.zoom().fract() != 0.0 || camera.filter() == Filter::Smooth);
                kept.assert_matches(&afresh, tolerance, &format!("seed {seed}, step {step}, {camera:?}"));
            }
            gpu.restart(Options::default().wait(true));
            gpu.draw_at(&town.map, &camera, time).assert_matches(&picture.unwrap(), 1, "a new renderer");
        }
    }
}

#[test]
fn at_whole_zooms_it_is_the_picture_of_the_layers_one_by_one_in_two_draw_calls() {
    for mut gpu in Gpu::all() {
        for Town { map, .. } in GRIDS.map(|grid| Town::new(grid, 1)) {
            let cameras = [3.0, 2.0, 1.0].map(|zoom| *camera_at(-77.0, 31.0, [301, 200]).set_zoom(zoom));
            gpu.restart(uncached());
            let one_by_one = cameras.map(|camera| gpu.draw(&map, &camera));
            assert!(gpu.renderer.stats().draw_calls > 2 && gpu.renderer.stats().texels_redrawn == 0);
            gpu.restart(Options::default());
            for (camera, expected) in cameras.iter().zip(&one_by_one) {
                gpu.draw(&map, camera).assert_matches(expected, 0, "fused");
                assert!(gpu.renderer.stats().draw_calls <= 2);
            }
        }
    }
}

#[test]
fn a_range_through_the_middle_draws_only_its_own_layers() {
    let Town { map, layers, .. } = Town::new(GridKind::Orthogonal, 2);
    for mut gpu in Gpu::all() {
        for zoom in [1.0, 0.6] {
            let camera = *camera_at(0.0, 0.0, [200, 150]).set_zoom(zoom);
            let [cached, plain] = [Options::default(), uncached()].map(|options| {
                gpu.restart(options);
                gpu.draw(&map, &camera);
                [layers[0]..=layers[1], layers[2]..=layers[4]]
                    .map(|range| gpu.picture(&camera, |pass| gpu.renderer.render(&gpu.view, range, pass)))
            });
            assert!(plain[0].mean_difference(&plain[1]) > 50.0);
            cached.iter().zip(&plain).for_each(|(cached, plain)| cached.assert_matches(plain, 0, "a range"));
        }
    }
}

#[test]
fn at_other_zooms_it_is_the_picture_at_one_to_one_resampled() {
    for Town { map, .. } in [3, 4].map(|seed| Town::new(GridKind::Orthogonal, seed)) {
        let full = drawn(&map, &camera_at(0.0, 0.0, [300, 300]));
        for (fifths, filter) in [(3, Filter::Nearest), (4, Filter::Smooth), (7, Filter::Smooth)] {
            let enlarged = Picture::from_fn("1:1", [300 * fifths; 2], |x, y| full.at(x / fifths, y / fifths));
            let mut camera = Camera::new([60 * fifths; 2]);
            camera
                .set_center(MapPoint::new(150.0, 150.0))
                .set_zoom(f64::from(fifths) / 5.0)
                .set_filter(filter);
            for mut backend in Backend::all() {
                let difference = backend.draw(&map, &camera).mean_difference(&enlarged.shrunk(5));
                assert!(difference < 2.0, "{difference} at {fifths} fifths");
            }
        }
    }
}

#[test]
fn only_what_is_new_changed_and_uncovered_is_drawn_again() {
    let Town { mut map, layers: [_, details, .., roofs], small, .. } = Town::new(GridKind::Orthogonal, 4);
    map.layer_mut(roofs).fill(CELLS, small[1]).unwrap();
    map.layer_mut(roofs).write_tints(CELLS, &vec![Color::WHITE; 110 * 100]).unwrap();
    for mut gpu in Gpu::all() {
        let mut map = map.clone();
        let mut redrawn = |map: &Map, x: u32, milliseconds| {
            gpu.draw_at(map, &camera_at(x.into(), 0.0, [320, 192]), Duration::from_millis(milliseconds));
            gpu.renderer.stats().texels_redrawn
        };
        assert_eq!([redrawn(&map, 0, 0), redrawn(&map.clone(), 0, 0)], [320 * 192, 0]);
        map.layer_mut(details).set(Cell::new(4, 4), small[0]).unwrap();
        assert_eq!(redrawn(&map, 0, 100), 0, "the roof hides edits and animations");
        map.layer_mut(roofs).set(Cell::new(4, 4), small[4]).unwrap();
        assert_eq!([100, 150, 200].map(|time| redrawn(&map, 0, time)), [32 * 32, 0, 32 * 32]);

        let pan: Vec<u64> = (1..=100).map(|frame| redrawn(&map, 6 * frame, 200)).collect();
        assert!(
            pan.iter().sum::<u64>() < 2 * 600 * 192 && pan.iter().filter(|&&texels| texels > 0).count() < 40,
            "{pan:?}"
        );
    }
}

#[test]
fn a_layer_that_changes_in_every_frame_stops_being_cached() {
    let Town { mut map, layers, small, .. } = Town::new(GridKind::Orthogonal, 5);
    let camera = camera_at(0.0, 0.0, [96, 96]);
    map.layer_mut(layers[4]).fill(CELLS, small[1]).unwrap();
    for mut gpu in Gpu::all() {
        let fade = (1..20).map(|frame| {
            map.layer_mut(layers[4]).set_opacity(frame as f32 / 20.0);
            gpu.draw(&map, &camera).assert_matches(&drawn(&map, &camera), 3, "fading");
            gpu.renderer.stats().texels_redrawn
        });
        assert_eq!(fade.filter(|&texels| texels > 0).count(), 3);
    }
}

#[test]
fn all_views_together_keep_to_the_budget() {
    let (Town { map, .. }, camera) = (Town::new(GridKind::Orthogonal, 6), camera_at(0.0, 0.0, [256, 256]));
    for mut gpu in Gpu::all() {
        let [none, some, all] = [0, 1_300_000, u64::MAX].map(|budget| {
            gpu.restart(Options::default().cache_budget(budget));
            let views = [(); 4].map(|()| gpu.prepare(Target::new(FORMAT), &map, &camera));
            let last = gpu.picture(&camera, |pass| gpu.renderer.render(&views[3], .., pass));
            last.assert_matches(&drawn(&map, &camera), 2, "the last view");
            gpu.renderer.stats().gpu_bytes
        });
        assert!(
            (1_000_000..1_400_000).contains(&(some - none)) && all - none > 2_000_000,
            "{none}, {some}, {all}"
        );
    }
}

#[test]
fn art_that_is_finer_than_a_map_pixel_keeps_its_detail() {
    let Town { mut map, layers, tall, .. } = Town::new(GridKind::Orthogonal, 7);
    let shrunk = Object::new(99, MapPoint::new(20.0, 30.0)).with_tile(tall[2]).with_size([12.0; 2]);
    let between = Object::new(98, MapPoint::new(0.5, 50.25)).with_tile(tall[2]).with_size([48.0; 2]);
    let camera = *camera_at(0.0, 0.0, [200, 200]).set_center(MapPoint::new(25.0, 25.0)).set_zoom(4.0);
    map.layer_mut(layers[4]).set_visible(false);
    for mut gpu in Gpu::all() {
        for object in [&shrunk, &between] {
            let mut map = map.clone();
            map.layer_mut(layers[3]).add_object(object.clone()).unwrap();
            gpu.draw(&map, &camera).assert_matches(&drawn(&map, &camera), 2, "an object");
        }
    }
}

#[test]
fn no_seam_opens_between_two_maps_that_lie_side_by_side() {
    let maps = [0, 7].map(|x| {
        let mut map = Map::bounded([10, 10], CellRect::new(x, -50, 7, 100)).unwrap();
        let (tile, layer) =
            (swatches(&mut map, &[Color::WHITE]).tile(0), map.add_layer("", LayerKind::Tiles));
        map.layer_mut(layer).fill(CellRect::new(x, -50, 7, 100), tile).unwrap();
        map
    });
    for mut backend in Backend::all() {
        for (zoom, rotation) in [(0.9, 0.0), (0.61, 0.0), (0.7, 0.3), (0.43, 0.0)] {
            let mut camera = Camera::new([30, 30]);
            camera.set_center(MapPoint::new(70.3, 0.0)).set_zoom(zoom).set_rotation(rotation);
            let [left, right] =
                maps.each_ref().map(|map| backend.draw_with(map, &Sprites::new(), &camera, Duration::ZERO));
            let alphas = left.pixels.iter().zip(&right.pixels).map(|(left, right)| [left[3], right[3]]);
            assert!(
                alphas.into_iter().all(|both| both == [255, 0] || both == [0, 255]),
                "{} at {zoom}",
                left.by
            );
        }
    }
}
