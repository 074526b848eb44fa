//! What lists of tiles and sprites upload, and how many draw calls they take.

use std::time::Duration;

use fastrand::Rng;
use tilewright::wgpu30::Options;
use tilewright::{Cell, Color, Filter, GridKind, LayerKind, Map, MapPoint, Sprite, Sprites};

use crate::support::scene::Scene;
use crate::support::town::{CELLS, Town, blotches};
use crate::support::{Gpu, camera_at, drawn};

/// A town whose tall tiles are sorted among 300 sprites.
fn crowded() -> (Town, Sprites) {
    let (mut town, mut sprites, mut rng) =
        (Town::new(GridKind::Orthogonal, 1), Sprites::new(), Rng::with_seed(1));
    town.map.layer_mut(town.layers[2]).set_y_sorted(true).set_tint(Color::rgb(255, 200, 120));
    let image = sprites.add_image(&blotches(&mut rng, [12, 20], &[0, 255, 255])).unwrap();
    let place = |_| Sprite::new(image, MapPoint::new(rng.i32(0..600).into(), rng.i32(0..200).into()));
    sprites.layer_mut(town.layers[2]).extend((0..300).map(place));
    (town, sprites)
}

#[test]
fn sorted_sprites_and_tiles_are_one_draw_call() {
    let (Town { mut map, layers, .. }, mut sprites) = crowded();
    [0, 1, 3, 4].into_iter().for_each(|at| _ = map.layer_mut(layers[at]).set_visible(false));
    let first = sprites.layer(layers[2])[0];
    sprites.layer_mut(layers[2]).extend([first.with_scale([0.5; 2]), first.with_rotation(0.5)]);
    map.set_clip(Some([MapPoint::new(40.0, 0.0), MapPoint::new(250.0, 150.0)]));
    for mut gpu in Gpu::all() {
        for (zoom, filter) in
            [(1.0, Filter::Nearest), (2.0, Filter::Nearest), (0.7, Filter::Nearest), (1.37, Filter::Smooth)]
        {
            let camera = *camera_at(0.0, 0.0, [300, 200]).set_zoom(zoom).set_filter(filter);
            let picture = gpu.draw_with(&map, &sprites, &camera, Duration::ZERO);
            picture.assert_matches_but(
                12,
                &Scene::with(&map, &sprites).drawn(&camera),
                4,
                &format!("at {zoom}"),
            );
            assert_eq!(gpu.renderer.stats().draw_calls, 1);
        }
    }
}

#[test]
fn still_sprites_upload_nothing_and_one_that_moves_only_itself() {
    let (Town { layers, .. }, sprites) = crowded();
    let mut map = Map::new([16, 16]).unwrap();
    (0..3).for_each(|_| _ = map.add_layer("", LayerKind::Tiles));
    for mut gpu in Gpu::all() {
        let mut sprites = sprites.clone();
        let mut uploaded = |sprites: &Sprites, x: f64| {
            let camera = camera_at(x, -30.0, [700, 260]);
            let picture = gpu.draw_with(&map, sprites, &camera, Duration::ZERO);
            picture.assert_matches(&Scene::with(&map, sprites).drawn(&camera), 0, "a crowd");
            gpu.renderer.stats().bytes_uploaded
        };
        assert!(uploaded(&sprites, -50.0) > 300 * 32);
        assert_eq!([-50.0, -44.0, -20.0].map(|x| uploaded(&sprites, x)), [0; 3]);
        let moves = [1.0, 2.0].map(|x| {
            sprites.layer_mut(layers[2])[7].set_position(MapPoint::new(x, 50.0));
            uploaded(&sprites, -20.0)
        });
        assert_eq!(moves, [32 + 300 * 4, 32 + 4]);
    }
}

#[test]
fn a_pan_or_an_edit_uploads_the_new_tiles_and_their_order() {
    let Town { mut map, layers, tall, .. } = Town::new(GridKind::Isometric, 2);
    [0, 1, 3, 4].into_iter().for_each(|at| _ = map.layer_mut(layers[at]).set_visible(false));
    map.layer_mut(layers[2]).fill(CELLS, tall[3]).unwrap();
    map.layer_mut(layers[2]).set(Cell::new(60, -20), tall[2]).unwrap();
    let MapPoint { x, y } = map.cell_center(Cell::new(15, 10));
    for mut gpu in Gpu::all() {
        let mut map = map.clone();
        let mut uploaded = |map: &Map, right: u32| {
            let camera = *camera_at(0.0, 0.0, [480, 320]).set_center(MapPoint::new(x + f64::from(right), y));
            gpu.draw(map, &camera).assert_matches(&drawn(map, &camera), 2, "a wood");
            gpu.renderer.stats().bytes_uploaded
        };
        // The view and its margin have about 1,700 tiles.
        assert!(uploaded(&map, 0) > 1500 * 32);
        let most = (1..60).map(|frame| uploaded(&map, 6 * frame)).max().unwrap();
        assert!((1..1700 * 32 / 4).contains(&most), "{most}");
        map.layer_mut(layers[2]).set(Cell::new(37, -12), tall[2]).unwrap();
        assert_eq!(uploaded(&map, 6 * 59), 32 + 4);
    }
}

#[test]
fn lists_never_wait_and_never_starve_the_pages() {
    let Town { mut map, layers, tall, .. } = Town::new(GridKind::Orthogonal, 3);
    let camera = camera_at(-100.0, -100.0, [200, 150]);
    for mut gpu in Gpu::all() {
        gpu.restart(Options::default().upload_budget(0).threads(0));
        let mut frame = |number: usize| {
            map.layer_mut(layers[2]).set(Cell::new(0, 0), tall[1 + number % 3]).unwrap();
            let picture = gpu.draw(&map, &camera);
            let is_settled = gpu.renderer.stats().pages_pending == 0;
            is_settled.then(|| (number, picture, drawn(&map, &camera)))
        };
        let (frames, picture, expected) = (0..2000).find_map(&mut frame).expect("it settles");
        assert!(frames > 4);
        picture.assert_matches(&expected, 2, "settled");
    }
}
