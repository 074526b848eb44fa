//! Isometric, staggered, hexagonal and oblique grids.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tilewright::GridKind::{Hexagonal, Isometric, Oblique, Orthogonal, Staggered};
use tilewright::Stagger::{EvenColumns, EvenRows, OddColumns, OddRows};
use tilewright::{
    Camera, Cell, CellRect, Color, DrawOrder, Filter, Flip, GridKind, Image, LayerId, LayerKind, Layout, Map,
    MapPoint, ScreenPoint, TerrainOptions, Tileset, TilesetOptions,
};

use crate::support::scene::{Scene, flat, in_diamond};
use crate::support::{BLUE, Backend, GREEN, Picture, RED, all_flips, bytes, camera_at, drawn, noise};

/// A grid, its cell's size, and the top left corners of the tiles of [`CELLS`], worked out from its geometry.
type Worked = (GridKind, [u32; 2], [[i32; 2]; 4]);

const CELLS: [Cell; 4] = [Cell::new(0, 0), Cell::new(1, 2), Cell::new(2, -1), Cell::new(-3, 1)];
pub const GRIDS: [Worked; 11] = [
    (Orthogonal, [16, 8], [[0, 0], [16, 16], [32, -8], [-48, 8]]),
    (Isometric, [16, 8], [[0, 0], [-8, 12], [24, 4], [-32, -8]]),
    (Staggered(OddRows), [16, 8], [[0, 0], [16, 8], [40, -4], [-40, 4]]),
    (Staggered(EvenRows), [16, 8], [[8, 0], [24, 8], [32, -4], [-48, 4]]),
    (Staggered(OddColumns), [16, 8], [[0, 0], [8, 20], [16, -8], [-24, 12]]),
    (Staggered(EvenColumns), [16, 8], [[0, 4], [8, 16], [16, -4], [-24, 8]]),
    (Hexagonal(OddRows, 8), [14, 16], [[0, 0], [14, 24], [35, -12], [-35, 12]]),
    (Hexagonal(EvenRows, 8), [14, 16], [[7, 0], [21, 24], [28, -12], [-42, 12]]),
    (Hexagonal(OddColumns, 8), [16, 14], [[0, 0], [12, 35], [24, -14], [-36, 21]]),
    (Hexagonal(EvenColumns, 8), [16, 14], [[0, 7], [12, 28], [24, -7], [-36, 14]]),
    (Oblique([4, 2]), [16, 8], [[4, 0], [28, 18], [32, -4], [-40, 2]]),
];

pub fn map_of(grid: GridKind, size: [u32; 2]) -> Map {
    let mut map = Map::new(size).unwrap();
    map.set_grid(grid).unwrap();
    map
}

pub fn collection(map: &mut Map, images: &[Image]) -> Tileset {
    map.add_collection("images", (0..).zip(images.to_vec()), &TilesetOptions::default()).unwrap()
}

/// From the top left corner of a cell's tile to the cell's centre.
fn to_center(grid: GridKind, size: [u32; 2]) -> [f64; 2] {
    if grid == Oblique([4, 2]) { [6.0, 5.0] } else { size.map(|side| f64::from(side) / 2.0) }
}

#[test]
fn tiles_lie_where_the_geometry_puts_them() {
    for mut backend in Backend::all() {
        for (grid, size, corners) in GRIDS {
            let (mut map, image) = (map_of(grid, size), noise(&mut Rng::with_seed(1), size, &[0, 255]));
            let tile = collection(&mut map, std::slice::from_ref(&image)).tile(0);
            let layer = map.add_layer("tiles", LayerKind::Tiles);
            let mut expected = Picture::clear([120, 80]);
            for (cell, [x, y]) in CELLS.into_iter().zip(corners) {
                map.layer_mut(layer).set(cell, tile).unwrap();
                expected.lay(&image, [x + 50, y + 20]);
                let [right, down] = to_center(grid, size);
                let center = MapPoint::new(f64::from(x) + right, f64::from(y) + down);
                assert_eq!((map.cell_center(cell), map.cell_at(center)), (center, Some(cell)), "{grid:?}");
            }
            let camera = camera_at(-50.0, -20.0, expected.size);
            Scene::of(&map).assert_is(&mut backend, &camera, &expected, &format!("{grid:?}"));
        }
    }
}

fn any_grid() -> impl Strategy<Value = Map> {
    (0..5, 0..4usize, [2..200u32, 2..200u32], 0.0..1.0, [-40..40, -40..40]).prop_filter_map(
        "cells can have that shape",
        |(kind, stagger, size, side, skew)| {
            let side = (side * f64::from(size[usize::from(stagger < 2)])) as u32;
            let stagger = [OddRows, EvenRows, OddColumns, EvenColumns][stagger];
            let grids = [Orthogonal, Isometric, Staggered(stagger), Hexagonal(stagger, side), Oblique(skew)];
            let mut map = Map::new(size).unwrap();
            map.set_origin(MapPoint::new(-37.0, 11.5));
            map.set_grid(grids[kind as usize]).ok().map(|()| map)
        },
    )
}

fn any_cell() -> impl Strategy<Value = Cell> {
    let along = || prop_oneof![-70..70, any::<i32>(), Just(i32::MIN), Just(i32::MAX)];
    (along(), along()).prop_map(|(x, y)| Cell::new(x, y))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_point_inside_a_cells_outline_is_in_that_cell(
        map in any_grid(), cell in any_cell(), side in 0..12usize, along in 0.0..1.0, out in 0.0..0.98,
    ) {
        let (center, outline) = (map.cell_center(cell), map.cell_outline(cell));
        let between = |a: MapPoint, b: MapPoint, share: f64| {
            MapPoint::new(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share)
        };
        let rim = between(outline[side % outline.len()], outline[(side + 1) % outline.len()], along);
        prop_assert_eq!(map.cell_at(center), Some(cell), "{:?}", map.grid());
        prop_assert_eq!(map.cell_at(between(center, rim, out)), Some(cell), "{:?}", map.grid());
    }

    #[test]
    fn neighbours_are_the_cells_that_share_an_edge(map in any_grid(), x in -9..9, y in -9..9) {
        let cell = Cell::new(x, y);
        let outline = map.cell_outline(cell);
        let shares_edge = |&other: &Cell| {
            other != cell && map.cell_outline(other).iter().filter(|corner| outline.contains(corner)).count() >= 2
        };
        let expected: Vec<Cell> = CellRect::new(x - 2, y - 2, 5, 5).cells().filter(shares_edge).collect();
        let mut neighbors: Vec<Cell> = map.neighbors(cell).collect();
        neighbors.sort_by_key(|cell| (cell.y, cell.x));
        // Hexagons whose slopes are level share half a side with four of their neighbours, and so two corners too.
        prop_assert_eq!(neighbors, expected, "{:?} of {:?}", map.grid(), map.cell_size());
    }
}

/// Translucent tiles twice the cell's size in `rect`, and the image in each cell.
fn crowd(grid: GridKind, size: [u32; 2], rect: CellRect) -> (Map, LayerId, Vec<(Cell, Image)>) {
    let (mut map, mut rng) = (map_of(grid, size), Rng::with_seed(2));
    let images: Vec<_> = (0..5).map(|_| noise(&mut rng, size.map(|side| 2 * side), &[0, 200, 255])).collect();
    let (set, layer) = (collection(&mut map, &images), map.add_layer("crowd", LayerKind::Tiles));
    let place = |cell| {
        let index = rng.u32(..5);
        map.layer_mut(layer).set(cell, set.tile(index)).unwrap();
        (cell, images[index as usize].clone())
    };
    let cells = rect.cells().map(place).collect();
    (map, layer, cells)
}

#[test]
fn each_draw_order_holds_across_the_edges_of_chunks() {
    use DrawOrder::{LeftDown, LeftUp, RightDown, RightUp};
    for mut backend in Backend::all() {
        for (grid, size, _) in GRIDS {
            let (mut map, _, mut cells) = crowd(grid, size, CellRect::new(60, -68, 8, 8));
            let middle = map.cell_center(Cell::new(64, -64));
            let camera = camera_at(middle.x - 50.0, middle.y - 40.0, [100, 80]);
            for (order, right, down) in
                [(RightDown, 1, 1), (RightUp, 1, -1), (LeftDown, -1, 1), (LeftUp, -1, -1)]
            {
                map.set_draw_order(order);
                cells.sort_by_key(|&(cell, _)| {
                    let row =
                        if matches!(grid, Oblique(_)) { cell.y } else { map.cell_center(cell).y as i32 };
                    (down * row, right * map.cell_center(cell).x as i32)
                });
                let mut expected = Picture::clear(camera.viewport());
                for (cell, image) in &cells {
                    let (ScreenPoint { x, y }, [right, down]) =
                        (camera.map_to_screen(map.cell_center(*cell)), to_center(grid, size));
                    expected.lay(image, [(x - right) as i32, (y - down) as i32 - size[1] as i32]);
                }
                Scene::of(&map).assert_is(&mut backend, &camera, &expected, &format!("{grid:?} {order:?}"));
            }
        }
    }
}

#[test]
fn the_back_ends_agree_on_every_grid_at_the_end_of_the_world() {
    let rect = CellRect::new(i32::MAX - 40, i32::MIN, 40, 40);
    for mut backend in Backend::all().skip(1) {
        for (grid, size, _) in GRIDS {
            let (mut map, layer, _) = crowd(grid, size, rect);
            let (set, mut rng) = (map.tilesets()[0].clone(), Rng::with_seed(3));
            for cell in rect.cells() {
                let tile = set.tile(rng.u32(..12)).map(|tile| tile.with_flip(all_flips()[rng.usize(..8)]));
                map.layer_mut(layer).set(cell, tile).unwrap();
            }
            let center = map.cell_center(Cell::new(i32::MAX - 20, i32::MIN + 20));
            Scene::of(&map).assert_agrees(&mut backend, center, &format!("{grid:?}"));
        }
    }
}

#[test]
fn hexagons_turn_clockwise_by_sixths() {
    let mut map = map_of(Hexagonal(OddRows, 16), [28, 32]);
    // A spot 10 pixels to the right of the centre.
    let spot = |x, y| (22..26).contains(&x) && (14..18).contains(&y);
    let image = Image::from_fn(28, 32, |x, y| if spot(x, y) { RED } else { BLUE });
    let (tile, layer) =
        (collection(&mut map, &[image]).tile(0).unwrap(), map.add_layer("", LayerKind::Tiles));
    let turns = [
        (Flip::NONE, (24, 16)),
        (Flip::ROTATE_60, (19, 24)),
        (Flip::ROTATE_120, (9, 24)),
        (Flip::ROTATE_60 | Flip::ROTATE_120, (4, 16)),
        (Flip::ROTATE_60 | Flip::HORIZONTAL, (9, 7)),
    ];
    for mut backend in Backend::all() {
        for (flip, _) in turns {
            map.layer_mut(layer).set(Cell::new(0, 0), tile.with_flip(flip)).unwrap();
            let picture = backend.draw(&map, &Camera::new([28, 32]));
            for (other, (x, y)) in turns {
                assert_eq!(picture.at(x, y), bytes(if other == flip { RED } else { BLUE }), "{flip:?}");
            }
        }
    }
}

#[test]
fn an_isometric_terrain_takes_its_part_from_the_cells_above_right_left_and_below() {
    let mut map = map_of(Isometric, [16, 8]);
    let of_mask = |mask: u32| Color::rgb(16 * mask as u8, 200, 0);
    let sheet = Image::from_fn(64, 32, |x, y| match in_diamond([16, 8], x % 16, y % 8) {
        true => of_mask(y / 8 * 4 + x / 16),
        false => Color::TRANSPARENT,
    });
    let terrain = map.add_terrain("", &sheet, &TerrainOptions::default().layout(Layout::Binary)).unwrap();
    let layer = map.add_layer("", LayerKind::Terrain);
    for mut backend in Backend::all() {
        for mask in 1..16 {
            for (cell, bit) in CellRect::new(0, 0, 2, 2).cells().zip([1, 2, 4, 8]) {
                map.layer_mut(layer).set(cell, (mask & bit > 0).then_some(terrain)).unwrap();
            }
            // The four cells meet at 8,8.
            assert_eq!(backend.draw(&map, &Camera::new([16, 16])).at(8, 8), bytes(of_mask(mask)));
        }
    }
}

/// Water, sand and grass as terrain or as diamond tiles, under trees four cells tall.
fn island(side: u32, as_terrain: bool) -> Map {
    let (rect, mut rng) = (CellRect::new(0, 0, side, side), Rng::with_seed(5));
    let mut map = Map::bounded([32, 16], rect).unwrap();
    map.set_grid(Isometric).unwrap();
    let grounds = [[30, 70, 160], [220, 200, 140], [70, 150, 60]].map(|rgb| {
        Image::from_fn(32, 16, |x, y| {
            let [r, g, b] = rgb.map(|channel: u8| channel + rng.u8(..20));
            Color::rgba(r, g, b, if as_terrain || in_diamond([32, 16], x, y) { 255 } else { 0 })
        })
    });
    let tree = Image::from_fn(32, 64, |x, y| match (x, y) {
        (_, ..44) if in_diamond([32, 44], x, y) => Color::rgb(20, 90 + y as u8, 40),
        (14..18, 40..58) => Color::rgb(110, 70, 40),
        _ => Color::TRANSPARENT,
    });
    let (plain, set) = (TerrainOptions::default().layout(Layout::Plain), collection(&mut map, &grounds));
    let terrains = [0, 1, 2].map(|at| map.add_terrain(&at.to_string(), &grounds[at], &plain).unwrap());
    let tree = collection(&mut map, &[tree]).tile(0);
    let ground = map.add_layer("ground", if as_terrain { LayerKind::Terrain } else { LayerKind::Tiles });
    let trees = map.add_layer("trees", LayerKind::Tiles);
    for cell in rect.cells() {
        let height = (cell.x as f32 / 7.0).sin() + (cell.y as f32 / 9.0 + (cell.x as f32 / 17.0).cos()).sin();
        let kind = (height * 2.0 + 1.5).clamp(0.0, 2.0) as usize;
        match as_terrain {
            true => map.layer_mut(ground).set(cell, terrains[kind]).unwrap(),
            false => map.layer_mut(ground).set(cell, set.tile(kind as u32)).unwrap(),
        }
        map.layer_mut(trees).set(cell, tree.filter(|_| kind == 2 && rng.u8(..6) == 0)).unwrap();
    }
    map
}

#[test]
fn isometric_terrain_fills_the_maps_cells_and_nothing_else() {
    let mut map = island(20, true);
    map.layer_mut(map.find_layer("trees").unwrap()).set_visible(false);
    let camera = camera_at(-310.0, -4.0, [660, 330]);
    let in_map = |x, y| map.cell_at(camera.screen_to_map(ScreenPoint::new(x, y))).is_some();
    for mut backend in Backend::all() {
        let picture = backend.draw(&map, &camera);
        for (pixel, at) in picture.pixels.iter().zip(0..) {
            let inside = in_map(f64::from(at % 660) + 0.5, f64::from(at / 660) + 0.5);
            assert_eq!(pixel[3], if inside { 255 } else { 0 }, "{} at {},{}", picture.by, at % 660, at / 660);
        }
    }
}

#[test]
fn isometric_ground_has_no_seams_at_any_zoom_and_the_back_ends_agree() {
    for map in [island(100, true), island(100, false)] {
        for mut backend in Backend::all() {
            for (step, filter) in (0..14).flat_map(|step| [(step, Filter::Nearest), (step, Filter::Smooth)]) {
                let mut camera = Camera::new([60, 40]);
                camera.set_center(map.start()).set_zoom(3.1 * 0.75f64.powi(step)).set_filter(filter);
                let picture = backend.draw(&map, camera.set_rotation(f64::from(step % 3)));
                assert!(picture.is_opaque(), "{} with {camera:?}", picture.by);
            }
            Scene::of(&map).assert_agrees(&mut backend, map.start(), "an island");
        }
    }
}

#[test]
fn an_isometric_overview_is_the_near_view_averaged_down() {
    for as_terrain in [false, true] {
        let map = island(96, as_terrain);
        let near = drawn(&map, &camera_at(-1024.0, 256.0, [2048, 1024]));
        for mut backend in Backend::all() {
            for side in [4, 8, 16, 64] {
                let (expected, corner) = (near.shrunk(side), MapPoint::new(-1024.0, 256.0));
                let mut camera = Camera::new(expected.size);
                camera.set_zoom(1.0 / f64::from(side)).pin(corner, ScreenPoint::new(0.0, 0.0));
                let picture = backend.draw(&map, &camera);
                let error = picture.mean_difference(&expected);
                assert!(error <= 3.0, "{} at 1/{side}, terrain {as_terrain}: {error}", picture.by);
            }
        }
    }
}

#[test]
fn grids_that_cannot_be_are_refused() {
    for grid in [Hexagonal(OddRows, 17), Oblique([16, 16]), Oblique([i32::MIN, 0])] {
        assert!(Map::new([16, 16]).unwrap().set_grid(grid).is_err(), "{grid:?}");
    }
    let mut map = map_of(Staggered(OddRows), [16, 8]);
    let plain = TerrainOptions::default().layout(Layout::Plain);
    assert!(map.add_terrain("grass", &flat([16, 8], GREEN), &plain).is_err());
    map.add_layer("first", LayerKind::Tiles);
    assert!(map.set_grid(Isometric).is_err());
    assert_eq!(map.cell_at(MapPoint::new(f64::NAN, 0.0)), None);
}
