//! Colour layers.

use fastrand::Rng;
use tilewright::{Blend, Camera, Cell, CellRect, Color, LayerKind, Map, MapPoint, ScreenPoint};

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
