//! Colour layers.

use fastrand::Rng;
use tilewright::{
    Blend, Camera, Cell, CellRect, Color, Filter, Image, LayerKind, Map, MapPoint, ScreenPoint,
    TilesetOptions,
};

use crate::grids::GRIDS;
use crate::support::scene::Scene;
use crate::support::{Backend, Gpu, Picture, bytes, camera_at, drawn, swatches};

#[test]
fn hard_colours_fill_their_cells_on_every_grid() {
    let rect = CellRect::new(61, -67, 6, 6);
    let color = |cell: Cell| Color::rgb((cell.x * 37) as u8, (cell.y * 53) as u8, 99);
    for mut backend in Backend::all() {
        for (grid, size, _) in GRIDS {
            let mut map = Map::bounded(size, rect).unwrap();
            map.set_grid(grid).unwrap();
            let layer = map.add_layer("heat", LayerKind::Colors);
            map.layer_mut(layer).write(rect, &rect.cells().map(color).collect::<Vec<_>>()).unwrap();
            // Off the whole pixels, so that no pixel's centre is on an edge.
            let camera = camera_at(map.start().x - 69.87, map.start().y - 49.71, [140, 100]);
            let expected = Picture::from_fn("the grid", camera.viewport(), |x, y| {
                let point = camera.screen_to_map(ScreenPoint::new(f64::from(x) + 0.5, f64::from(y) + 0.5));
                map.cell_at(point).map_or([0; 4], |cell| bytes(color(cell)))
            });
            Scene::of(&map).assert_is(&mut backend, &camera, &expected, &format!("{grid:?}"));
        }
    }
}

#[test]
fn smooth_colours_fade_from_centre_to_centre_without_darkening() {
    let mut map = Map::bounded([16, 16], CellRect::new(63, 0, 2, 1)).unwrap();
    let layer = map.add_layer("fog", LayerKind::Colors);
    map.layer_mut(layer).set_smooth(true).set(Cell::new(63, 0), Color::WHITE).unwrap();
    let expected = Picture::from_fn("a ramp", [32, 16], |x, _| {
        [(255.0 * ((23.5 - x as f32) / 16.0).clamp(0.0, 1.0)).round() as u8; 4]
    });
    for mut backend in Backend::all() {
        Scene::of(&map).assert_is(&mut backend, &camera_at(1008.0, 0.0, [32, 16]), &expected, "fog");
    }
}

#[test]
fn the_back_ends_agree_on_colours_on_every_grid() {
    let (rect, mut rng) = (CellRect::new(-40, -40, 80, 80), Rng::with_seed(1));
    let colors: Vec<_> = rect.cells().map(|_| Color::rgba(rng.u8(..), rng.u8(..), 0, rng.u8(..))).collect();
    for mut backend in Backend::all().skip(1) {
        for (grid, size, _) in [0, 1, 3, 8, 10].map(|index| GRIDS[index]) {
            let mut map = Map::bounded(size, rect).unwrap();
            map.set_grid(grid).unwrap();
            let layer = map.add_layer("heat", LayerKind::Colors);
            map.layer_mut(layer).set_opacity(0.9).write(rect, &colors).unwrap();
            for smooth in [false, true] {
                map.layer_mut(layer).set_smooth(smooth);
                Scene::of(&map).assert_agrees(
                    &mut backend,
                    MapPoint::default(),
                    &format!("{grid:?} {smooth}"),
                );
            }
        }
    }
}

#[test]
fn night_and_lamps_are_as_bright_at_every_zoom() {
    let mut map = Map::bounded([8, 8], CellRect::new(-200, -200, 400, 400)).unwrap();
    let (rect, grey) = (map.bounds().unwrap(), swatches(&mut map, &[Color::rgb(100, 200, 50)]).tile(0));
    let (ground, light) =
        (map.add_layer("ground", LayerKind::Tiles), map.add_layer("light", LayerKind::Colors));
    map.layer_mut(ground).fill(rect, grey).unwrap();
    let cases = [
        (Blend::Multiply, Color::rgb(51, 102, 255), [20, 80, 50, 255]),
        (Blend::Add, Color::rgb(20, 90, 0), [120, 255, 50, 255]),
        (Blend::Normal, Color::rgba(0, 0, 0, 153), [40, 80, 20, 255]),
    ];
    for mut backend in Backend::all() {
        for (blend, color, expected) in cases {
            map.layer_mut(light).set_blend(blend).fill(rect, color).unwrap();
            let expected = Picture::from_fn("arithmetic", [8, 8], |_, _| expected);
            for zoom in (0..20).map(|step| 0.8f64.powi(step)) {
                let camera = *Camera::new(expected.size).set_zoom(zoom);
                Scene::of(&map).assert_is(&mut backend, &camera, &expected, &format!("{blend:?} at {zoom}"));
            }
        }
    }
}

#[test]
fn uncovering_fog_uploads_one_page_and_shows_from_afar() {
    for mut gpu in Gpu::all() {
        let mut map = Map::new([4, 4]).unwrap();
        let fog = map.add_layer("fog", LayerKind::Colors);
        map.layer_mut(fog)
            .set_smooth(true)
            .fill(CellRect::new(0, 0, 999, 999), Color::rgb(9, 9, 30))
            .unwrap();
        let (near, far) = (Camera::new([512, 512]), *Camera::new([64, 64]).set_zoom(1.0 / 32.0));
        gpu.draw(&map, &far);
        gpu.draw(&map, &near);
        map.layer_mut(fog).fill(CellRect::new(80, 80, 32, 32), Color::TRANSPARENT).unwrap();
        for pages in [1, 0] {
            assert_eq!(gpu.draw(&map, &near).at(380, 380), [0; 4]);
            assert_eq!(gpu.renderer.stats().pages_uploaded, pages);
        }
        let from_afar = gpu.draw(&map, &far);
        from_afar.assert_matches(&drawn(&map, &far), 2, "from afar");
        assert_eq!([from_afar.at(43, 43), from_afar.at(50, 50)], [[0; 4], [9, 9, 30, 255]]);
    }
}

/// 21x13 cells of white, with its corner at `x`. One tall tile gives it a finer overview than a colour layer has.
fn white_level(x: f64, has_tall_tile: bool) -> Map {
    let rect = CellRect::new(0, 0, 21, 13);
    let mut map = Map::bounded([16, 16], rect).unwrap();
    let (white, ground) = (swatches(&mut map, &[Color::WHITE]), map.add_layer("ground", LayerKind::Tiles));
    map.set_origin(MapPoint::new(x, 0.0)).layer_mut(ground).fill(rect, white.tile(0).unwrap()).unwrap();
    if has_tall_tile {
        let (image, options) =
            (Image::from_fn(16, 32, |_, _| Color::WHITE), TilesetOptions::default().tile_size([16, 32]));
        let tall = map.add_tileset("tall", &image, &options).unwrap().tile(0).unwrap();
        map.layer_mut(ground).set(Cell::new(5, 5), tall).unwrap();
    }
    map
}

#[test]
fn opaque_fog_hides_the_edge_of_its_map_at_every_zoom() {
    for mut backend in Backend::all() {
        for (has_tall_tile, filter) in
            [(false, Filter::Nearest), (true, Filter::Nearest), (true, Filter::Smooth)]
        {
            let mut map = white_level(0.0, has_tall_tile);
            let (fog, bounds) = (map.add_layer("fog", LayerKind::Colors), map.bounds().unwrap());
            map.layer_mut(fog).fill(bounds, Color::rgb(0, 0, 0)).unwrap();
            for scale in [0.77, 1.3, 2.6, 4.5, 6.0, 9.0, 23.0] {
                let mut camera = Camera::new([64, 48]);
                camera
                    .set_zoom(1.0 / scale)
                    .set_filter(filter)
                    .set_center(MapPoint::new(336.0 + 0.3 * scale, 208.0 + 0.7 * scale));
                let picture = backend.draw(&map, &camera);
                assert!(picture.pixels.contains(&[0, 0, 0, 255]));
                assert_eq!(picture.pixels.iter().map(|it| it[0]).max(), Some(0), "{filter:?} at {scale}");
            }
        }
    }
}

#[test]
fn two_clipped_levels_meet_without_a_seam_from_afar() {
    for mut backend in Backend::all() {
        for scale in [4.5, 8.0, 9.0, 11.3, 23.0] {
            let mut camera = Camera::new([8, 4]);
            camera.set_zoom(1.0 / scale).set_center(MapPoint::new(336.0 + 0.3 * scale, 104.0));
            let [left, right] = [0.0, 336.0].map(|x| {
                let mut level = white_level(x, x == 0.0);
                let extent = level.extent();
                backend.draw(level.set_clip(extent), &camera)
            });
            for (left, right) in left.pixels.iter().zip(&right.pixels) {
                assert!(
                    matches!([left[3], right[3]], [255, 0] | [0, 255]),
                    "{left:?} and {right:?} at {scale}"
                );
            }
        }
    }
}
