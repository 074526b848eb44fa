//! Pictures without a seam, at any offset, zoom, angle and place.

use fastrand::Rng;
use tilewright::{
    Camera, CellRect, Color, Filter, Flip, Image, LayerKind, Layout, Map, MapPoint, TerrainOptions,
    TilesetOptions,
};

use crate::support::{Backend, Meadow, Picture, all_flips, bytes, camera_at, drawn};

/// Cameras on the corner of four pages, around the map's origin.
fn sweep(viewport: [u32; 2]) -> Vec<Camera> {
    let mut rng = Rng::with_seed(6);
    let mut cameras = Vec::new();
    for zoom in [0.13, 0.25, 0.37, 0.5, 0.71, 0.999, 1.0, 1.5, 2.0, 3.3, 41.0] {
        for rotation in [0.0, 0.01, std::f64::consts::FRAC_PI_4, std::f64::consts::FRAC_PI_2, 3.7] {
            for filter in [Filter::Nearest, Filter::Smooth] {
                let center = match rng.u8(..3) {
                    0 => MapPoint::new(0.5, 0.25),
                    _ => MapPoint::new(rng.f64() * 2.0 - 1.0, rng.f64() * 2.0 - 1.0),
                };
                cameras.push(
                    *Camera::new(viewport)
                        .set_center(center)
                        .set_zoom(zoom)
                        .set_rotation(rotation)
                        .set_filter(filter),
                );
            }
        }
    }
    cameras
}

#[test]
fn no_magenta_gap_grid_line_or_missing_corner() {
    const MAGENTA: Color = Color::rgb(255, 0, 255);
    // Translucent, so that a pixel drawn twice shows as plainly as one not drawn.
    const FILL: Color = Color::rgba(0, 255, 0, 128);
    let rect = CellRect::new(-150, -150, 300, 300);
    let mut maps = Vec::new();
    for [width, height] in [[16, 16], [24, 24], [16, 32]] {
        let sheet = |tile: (u32, u32)| {
            Image::from_fn(4 * width, 4 * height, |x, y| {
                if (x / width, y / height) == tile { FILL } else { MAGENTA }
            })
        };
        let mut map = Map::new([width, height]).unwrap();
        let tile =
            map.add_tileset("tiles", &sheet((1, 1)), &TilesetOptions::default()).unwrap().tile(5).unwrap();
        // A tile that is not square no longer fills its cell once x and y are swapped.
        let cells: Vec<_> = all_flips()
            .into_iter()
            .filter(|flip| width == height || !flip.contains(Flip::DIAGONAL))
            .cycle()
            .zip(rect.cells())
            .map(|(flip, _)| Some(tile.with_flip(flip)))
            .collect();
        let id = map.add_layer("tiles", LayerKind::Tiles);
        map.layer_mut(id).write(rect, &cells).unwrap();
        if width == 24 {
            maps.push(map.clone());
            // The same as quads.
            map.layer_mut(id).set_y_sorted(true);
        }
        maps.push(map);

        let mut map = Map::new([width, height]).unwrap();
        let terrain = map
            .add_terrain("green", &sheet((2, 1)), &TerrainOptions::default().layout(Layout::Standard))
            .unwrap();
        let id = map.add_layer("ground", LayerKind::Terrain);
        map.layer_mut(id).fill(rect, terrain).unwrap();
        maps.push(map);
    }
    let expected = Picture::from_fn("the fill", [300, 61], |_, _| [0, 128, 0, 128]);
    for mut backend in Backend::all() {
        for map in &maps {
            for camera in sweep(expected.size) {
                backend.draw(map, &camera).assert_matches(&expected, 1, &format!("{map:?} {camera:?}"));
            }
        }
    }
}

#[test]
fn the_back_ends_agree_under_every_camera() {
    let rect = CellRect::new(-20, -9, 90, 70);
    for size in [[16, 16], [12, 20]] {
        let Meadow { map, .. } = Meadow::new(Map::bounded(size, rect).unwrap(), rect, 7);
        for mut backend in Backend::all().skip(1) {
            for camera in sweep([131, 90]) {
                // A pixel's centre can fall within rounding of a texel's edge, and then on either side.
                backend.draw(&map, &camera).assert_matches_but(
                    3,
                    &drawn(&map, &camera),
                    4,
                    &format!("{size:?} {camera:?}"),
                );
            }
        }
    }
}

#[test]
fn a_billion_cells_away_the_picture_is_the_same() {
    let at = |cell: i32| {
        Meadow::new(Map::new([16, 16]).unwrap(), CellRect::new(cell - 40, -cell - 40, 80, 80), 8).map
    };
    let (near, far) = (at(0), at(1_000_000_007));
    for mut backend in Backend::all() {
        for camera in sweep([96, 64]).into_iter().step_by(3) {
            let MapPoint { x, y } = camera.center();
            let moved = *{ camera }.set_center(MapPoint::new(x + 16_000_000_112.0, y - 16_000_000_112.0));
            // Pages and slots lie elsewhere in their textures, where a GPU's filter can round the other way.
            let tolerance = u8::from(matches!(backend, Backend::Gpu(_)));
            backend.draw(&far, &moved).assert_matches(
                &backend.draw(&near, &camera),
                tolerance,
                &format!("{camera:?}"),
            );
        }
    }
}

#[test]
fn smooth_pixels_are_the_mean_of_what_they_cover() {
    let rect = CellRect::new(-6, -6, 12, 12);
    let Meadow { mut map, ground, .. } = Meadow::new(Map::bounded([8, 8], rect).unwrap(), rect, 9);
    map.layer_mut(ground).set_visible(false);
    // At 2.25x and this offset, every texel's edge lies on a quarter of a pixel.
    let camera = *camera_at(0.0, 0.0, [240, 240]).set_center(MapPoint::new(1.0 / 9.0, -3.0 / 9.0));
    let expected = drawn(&map, { camera }.set_viewport([960, 960]).set_zoom(9.0)).shrunk(4);
    for mut backend in Backend::all() {
        backend
            .draw(&map, { camera }.set_zoom(2.25).set_filter(Filter::Smooth))
            .assert_matches(&expected, 2, "smooth");
    }
}

#[test]
fn shrinking_averages() {
    let mut map = Map::new([16, 16]).unwrap();
    let chequer =
        Image::from_fn(
            16,
            16,
            |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::rgba(255, 0, 0, 0) },
        );
    let tile = map.add_tileset("chequer", &chequer, &TilesetOptions::default()).unwrap().tile(0);
    let id = map.add_layer("tiles", LayerKind::Tiles);
    map.layer_mut(id).fill(CellRect::new(-200, -200, 400, 400), tile).unwrap();
    // The red of the clear pixels must not bleed in.
    let expected = Picture::from_fn("the mean", [64, 64], |_, _| bytes(Color::rgba(128, 128, 128, 128)));
    for mut backend in Backend::all() {
        for zoom in [0.5, 0.3, 0.125, 0.04] {
            backend.draw(&map, Camera::new([64, 64]).set_zoom(zoom)).assert_matches(&expected, 1, "shrunk");
        }
    }
}

#[test]
fn mipmaps_of_terrain_and_odd_sizes_stay_near_the_mean() {
    let rect = CellRect::new(0, 0, 20, 20);
    let Meadow { map, .. } = Meadow::new(Map::bounded([24, 24], rect).unwrap(), rect, 10);
    let expected = drawn(&map, &Camera::new([480, 480])).shrunk(4);
    for mut backend in Backend::all() {
        let picture = backend.draw(&map, Camera::new([480, 480]).set_viewport([120, 120]).set_zoom(0.25));
        // Noise is the worst case for averaging layers apart. Single texels would be 70 away.
        assert!(
            picture.mean_difference(&expected) < 10.0,
            "{}: {}",
            picture.by,
            picture.mean_difference(&expected)
        );
    }
}
