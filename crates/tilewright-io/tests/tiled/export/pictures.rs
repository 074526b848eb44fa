//! An export draws as its source does.

use std::time::Duration;

use fastrand::Rng;
use tilewright_core::{
    Camera, Cell, CellRect, Color, Flip, GeneratorId, GridKind, ImageOptions, LayerId, LayerKind, Layout,
    Map, MapPoint, Object, Samples, ScreenPoint, StackedTile, Stagger, TerrainOptions, Tileset,
    TilesetOptions,
};
use tilewright_io::export::ExportOptions;

use super::{noise, round_trip};
use crate::support::draw;

const BOUNDS: CellRect = CellRect::new(-3, 59, 9, 8);
const REGION: CellRect = CellRect::new(-1, 61, 5, 4);
const FLIPS: [Flip; 5] = [Flip::NONE, Flip::HORIZONTAL, Flip::VERTICAL, Flip::ROTATE_90, Flip::ROTATE_270];

fn empty(grid: GridKind, cell: [u32; 2]) -> Map {
    let mut map = Map::bounded(cell, BOUNDS).unwrap();
    map.set_grid(grid).unwrap();
    map.set_origin(MapPoint::new(100.0, -40.0));
    map
}

/// Six tiles, of which the first is animated and has a random phase.
fn tileset(map: &mut Map, [width, height]: [u32; 2]) -> Tileset {
    let frames = [(0, 70), (4, 100), (5, 30)].map(|(index, ms)| (index, Duration::from_millis(ms)));
    let options = TilesetOptions::default().tile_size([width, height]).animation(0, frames);
    let tileset = map.add_tileset("art", &noise(3 * width, 2 * height, 1), &options).unwrap();
    map.set_random_phase(tileset.tile(0).unwrap(), true).unwrap();
    tileset
}

fn tiles(map: &mut Map, tileset: &Tileset, flips: &[Flip]) -> LayerId {
    let (layer, mut random) = (map.add_layer("tiles", LayerKind::Tiles), Rng::with_seed(2));
    for cell in BOUNDS.cells() {
        let tile = tileset.tile(random.u32(..8)).map(|it| it.with_flip(flips[random.usize(..flips.len())]));
        map.layer_mut(layer).set(cell, tile).unwrap();
    }
    map.layer_mut(layer).fill_tint(CellRect::new(0, 62, 2, 2), Color::rgba(255, 128, 40, 200)).unwrap();
    layer
}

fn terrain(map: &mut Map) -> LayerId {
    let [width, height] = map.cell_size().map(|side| 2 * side);
    let terrains = [(1, 100), (2, 150), (3, 0)].map(|(seed, ms)| {
        let frames = [seed, seed + 10].map(|seed| (noise(width, height, seed), Duration::from_millis(ms)));
        let options = TerrainOptions::default().layout(Layout::Plain);
        let options = if ms > 0 { options.animation(frames) } else { options.shadow([0, 1], 0.4) };
        map.add_terrain(&format!("t{seed}"), &noise(width, height, seed), &options).unwrap()
    });
    let (layer, mut random) = (map.add_layer("ground", LayerKind::Terrain), Rng::with_seed(3));
    for cell in BOUNDS.cells() {
        map.layer_mut(layer).set(cell, terrains.get(random.usize(..4)).copied()).unwrap();
    }
    map.layer_mut(layer)
        .set_opacity(0.8)
        .fill_tint(CellRect::new(1, 60, 2, 3), Color::rgba(90, 255, 200, 150))
        .unwrap();
    layer
}

/// Compares the box of the export's cells at several times, and gives the warnings.
#[track_caller]
fn assert_alike(map: &Map, region: Option<CellRect>) -> Vec<String> {
    let options = region.into_iter().fold(ExportOptions::default(), ExportOptions::region);
    let [(xml, warnings), (json, _)] = round_trip(map, &options);
    let ([least, most], first) = (xml.extent().unwrap(), region.unwrap_or(BOUNDS).origin());
    let (own, theirs) = (xml.cell_center(Cell::new(0, 0)), map.cell_center(first));
    let picture = |map: &Map, corner: MapPoint, ms: u64| {
        let mut camera = Camera::new([(most.x - least.x) as u32, (most.y - least.y) as u32]);
        camera.pin(corner, ScreenPoint::new(0.0, 0.0));
        draw(map, &camera, ms).concat().concat()
    };
    for ms in [0, 120, 185, 470] {
        let expected =
            picture(map, MapPoint::new(least.x + theirs.x - own.x, least.y + theirs.y - own.y), ms);
        assert!(expected.iter().any(|&channel| channel > 0));
        for export in [&xml, &json] {
            let worst =
                picture(export, least, ms).iter().zip(&expected).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
            assert!(worst <= 3, "{:?}, {region:?} at {ms} ms: a channel is off by {worst}", map.grid());
        }
    }
    warnings
}

#[test]
fn terrain_with_frames_tints_and_offsets() {
    for (grid, cell) in [(GridKind::Orthogonal, [6, 4]), (GridKind::Isometric, [16, 8])] {
        let mut map = empty(grid, cell);
        let layer = terrain(&mut map);
        for offset in [[0.0; 2], [3.0, -2.0]] {
            map.layer_mut(layer).set_offset(offset);
            assert_eq!(assert_alike(&map, None), [""; 0]);
            if grid == GridKind::Orthogonal {
                assert_eq!(assert_alike(&map, Some(REGION)), [""; 0]);
            }
        }
    }
}

#[test]
fn tall_tiles_colours_objects_and_images_on_every_grid() {
    let hexagonal = GridKind::Hexagonal(Stagger::OddColumns, 4);
    let staggered = GridKind::Staggered(Stagger::OddRows);
    for grid in [GridKind::Orthogonal, GridKind::Isometric, staggered, hexagonal, GridKind::Oblique([4, 0])] {
        let mut map = empty(grid, [12, 8]);
        let [image, colors] = [LayerKind::Image, LayerKind::Colors].map(|kind| map.add_layer("under", kind));
        let MapPoint { x, y } = map.cell_center(Cell::new(0, 62));
        let (x, y) = (x - map.origin().x, y - map.origin().y);
        let placed = ImageOptions::default().position([x, y]).size([14.0, 15.0]).repeat([true, false]);
        map.layer_mut(image).set_image(&noise(7, 5, 4), &placed).unwrap();

        REGION.cells().for_each(|at| {
            map.layer_mut(colors).set(at, Color::rgba((40 * at.x) as u8, 200, 9, 99)).unwrap()
        });
        let tileset = tileset(&mut map, [12, 13]);
        let turns = [Flip::NONE, Flip::HORIZONTAL, Flip::ROTATE_60 | Flip::ROTATE_120];
        tiles(&mut map, &tileset, if grid == hexagonal { &turns } else { &FLIPS });
        let things = map.add_layer("things", LayerKind::Objects);
        let thing = |id: u32, down: f64, anchor| {
            let tile = tileset.tile(id).unwrap().with_flip(Flip::HORIZONTAL);
            Object::new(id, MapPoint::new(x, y + down))
                .with_tile(tile)
                .with_size([24.0, 26.0])
                .with_anchor(anchor)
        };
        let turned = thing(3, -5.0, [0.5, 0.5]).with_rotation(std::f64::consts::FRAC_PI_2);
        let objects = [thing(1, 2.0, [0.0, 1.0]), thing(2, 0.0, [1.0, 0.0]), turned];
        map.layer_mut(things).set_y_sorted(true).set_objects(objects).unwrap();
        assert_eq!(assert_alike(&map, None), [""; 0]);
    }
}

#[test]
fn a_region_of_a_staggered_grid_keeps_its_rows_apart() {
    for stagger in [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns] {
        let mut map = empty(GridKind::Staggered(stagger), [8, 4]);
        let (tileset, layer) = (tileset(&mut map, [8, 4]), map.add_layer("tiles", LayerKind::Tiles));
        map.layer_mut(layer).fill(REGION, tileset.tile(1)).unwrap();
        assert_alike(&map, Some(REGION));
    }
}

#[test]
fn tall_tiles_are_cut_up_only_if_the_picture_needs_it() {
    let mut map = empty(GridKind::Orthogonal, [4, 4]);
    let tileset = tileset(&mut map, [6, 9]);
    let layer = tiles(&mut map, &tileset, &FLIPS);
    map.layer_mut(layer).set_y_sorted(true).set_opacity(0.7);
    assert_eq!(assert_alike(&map, None), [""; 0]);
    assert!(assert_alike(&map, Some(REGION))[0].contains("cross the edge"));
    map.set_sort_offset(tileset.tile(1).unwrap(), 9.0).unwrap();
    assert!(assert_alike(&map, None)[0].contains("in another order"));
}

#[test]
fn stacks_finer_cells_and_a_clip() {
    let mut map = empty(GridKind::Orthogonal, [6, 6]);
    let background = map.add_layer("background", LayerKind::Image);
    map.layer_mut(background).set_image(&noise(7, 5, 4), &ImageOptions::default().repeat([true; 2])).unwrap();
    let tileset = tileset(&mut map, [6, 6]);
    let layer = tiles(&mut map, &tileset, &FLIPS);
    let stacked = |index| StackedTile::new(tileset.tile(index).unwrap());
    map.layer_mut(layer).set_stack(Cell::new(2, 62), &[stacked(1), stacked(0)]).unwrap();
    let loose = [stacked(2).with_offset([4.0, -3.0]).with_opacity(0.5), stacked(3).with_order(1)];
    map.layer_mut(layer).set_stack(Cell::new(-2, 63), &loose).unwrap();
    let fine = CellRect::new(-4, 90, 12, 9);
    let colors = map.add_layer_with_cells("fine", LayerKind::Colors, [4, 4], fine).unwrap();
    map.layer_mut(colors).fill(CellRect::new(1, 91, 4, 4), Color::rgba(9, 99, 200, 120)).unwrap();
    let [least, most] = map.extent().unwrap();
    for (clip, opacity) in [(None, 1.0), (Some([least, MapPoint::new(most.x - 2.0, most.y - 5.0)]), 0.6)] {
        map.set_clip(clip).layer_mut(layer).set_opacity(opacity);
        for region in [None, Some(REGION)] {
            assert_eq!(assert_alike(&map, region), [""; 0]);
        }
    }
}

#[test]
fn a_region_takes_only_its_part_of_an_image() {
    let mut map = empty(GridKind::Orthogonal, [4, 4]);
    let (layer, placed) =
        (map.add_layer("sky", LayerKind::Image), ImageOptions::default().position([-12.0, 236.0]));
    map.layer_mut(layer).set_offset([1.0, 2.0]).set_image(&noise(20, 40, 4), &placed).unwrap();
    assert_alike(&map, Some(REGION));
    let [(export, _), _] = round_trip(&map, &ExportOptions::default().region(REGION));
    assert_eq!(
        (export.layers()[0].image().unwrap().0.size(), export.layers()[0].offset()),
        ([13, 16], [0.0; 2])
    );
}

#[test]
fn generated_terrain_joins_the_cells_outside_the_region() {
    let mut map = empty(GridKind::Orthogonal, [4, 4]);
    let layer = terrain(&mut map);
    let (mut generated, cells) = (empty(GridKind::Orthogonal, [4, 4]), map.layer(layer).clone());
    let filled = terrain(&mut generated);
    generated.remove_layer(filled).unwrap();
    let ground = generated.add_layer("ground", LayerKind::Terrain);
    let generate = move |samples: &mut Samples| samples.fill_with(ground, |cell| cells.get(cell));
    generated.set_generator(GeneratorId::new("copy", 1, 0), &[ground], generate).unwrap();
    map.layer_mut(layer).set_opacity(1.0).fill_tint(BOUNDS, Color::WHITE).unwrap();

    let [expected, found] = [map, generated].map(|map| {
        let [(export, _), _] = round_trip(&map, &ExportOptions::default().region(REGION));
        let mut camera = Camera::new([20, 16]);
        camera.pin(MapPoint::default(), ScreenPoint::new(0.0, 0.0));
        draw(&export, &camera, 0)
    });
    assert!(found == expected && expected[0][0] != expected[9][9]);
}
