//! Several tiles in one cell.

use std::collections::HashMap;

use fastrand::Rng;
use tilewright::{
    Camera, Cell, CellRect, Color, Error, Filter, FreeTile, GeneratorId, Interest, LayerId, LayerKind, Map,
    MapPoint, Samples, StackedTile, StreamOptions, Streamer, Tile, TilesetOptions, Value,
};

use crate::support::scene::{Scene, flat};
use crate::support::{BLUE, Backend, GREEN, Picture, RED, bytes, camera_at, drawn, noise, swatches};

/// Over the corners of four chunks.
const FIELD: CellRect = CellRect::new(-10, -10, 20, 20);

/// An empty layer, and sixteen tiles of 8x8 pixels that let some of what is under them through.
fn empty() -> (Map, LayerId, Vec<Tile>) {
    let mut map = Map::new([8, 8]).unwrap();
    let sheet = noise(&mut Rng::with_seed(1), [32, 32], &[0, 0, 120, 255]);
    let tiles = map
        .add_tileset("noise", &sheet, &TilesetOptions::default())
        .unwrap()
        .tiles()
        .map(|it| it.1)
        .collect();
    let layer = map.add_layer("stacks", LayerKind::Tiles);
    (map, layer, tiles)
}

fn random_stacks(rng: &mut Rng, tiles: &[Tile], rect: CellRect, tallest: usize) -> Vec<Vec<StackedTile>> {
    let mut stack = |_| (0..rng.usize(..=tallest)).map(|_| tiles[rng.usize(..16)].into()).collect();
    rect.cells().map(&mut stack).collect()
}

#[test]
fn any_run_of_writes_agrees_with_a_hash_map_and_spares_snapshots() {
    let ((mut map, layer, tiles), mut rng) = (empty(), Rng::with_seed(2));
    let (mut model, mut snapshots) = (HashMap::<Cell, Vec<StackedTile>>::new(), Vec::new());
    for step in 0..1500 {
        let side = if step % 50 == 0 { 10 } else { 1 };
        let rect =
            CellRect::new(rng.i32(-10..=10 - side), rng.i32(-10..=10 - side), side as u32, side as u32);
        let mut stacks = random_stacks(&mut rng, &tiles, rect, 4);
        // Endless new opacities, which a chunk's palette must shed again.
        stacks
            .iter_mut()
            .flatten()
            .for_each(|tile| *tile = tile.with_opacity(rng.f32().max(0.5) * 2.0 - 1.0));
        if rng.u8(..5) == 0 {
            stacks.fill(vec![tiles[0].into()]);
            map.layer_mut(layer).fill(rect, tiles[0]).unwrap();
        } else {
            map.layer_mut(layer).write_stacks(rect, &stacks).unwrap();
        }
        model.extend(rect.cells().zip(stacks));
        if step % 300 == 299 {
            snapshots.push((map.clone(), model.clone()));
        }
    }
    for (map, model) in snapshots {
        let (layer, mut read) = (map.layer(layer), vec![vec![tiles[1].into()]; 400]);
        layer.read_stacks(FIELD, &mut read).unwrap();
        for (cell, read) in FIELD.cells().zip(read) {
            let expected = model.get(&cell).cloned().unwrap_or_default();
            assert_eq!((&read, &layer.stack(cell)), (&expected, &expected), "{cell:?}");
            assert_eq!(layer.get(cell), expected.last().map(StackedTile::tile).into());
        }
    }
}

#[test]
fn a_stack_looks_as_its_tiles_do_on_layers_of_their_own() {
    let rect = CellRect::new(-80, -80, 160, 160);
    // The second is too tall for the grid pass.
    for tallest in [3, 9] {
        let (mut map, layer, tiles) = empty();
        let (mut apart, stacks) = (map.clone(), random_stacks(&mut Rng::with_seed(3), &tiles, rect, tallest));
        map.layer_mut(layer).write_stacks(rect, &stacks).unwrap();
        for depth in 0..tallest {
            let id = apart.add_layer("apart", LayerKind::Tiles);
            let cells: Vec<_> = stacks.iter().map(|stack| stack.get(depth).map(StackedTile::tile)).collect();
            apart.layer_mut(id).set_y_sorted(tallest > 8).write(rect, &cells).unwrap();
        }
        for mut backend in Backend::all() {
            for zoom in [1.0, 3.0, 0.125] {
                let camera = *Camera::new([72, 56]).set_center(MapPoint::default()).set_zoom(zoom);
                backend.draw(&map, &camera).assert_matches(
                    &drawn(&apart, &camera),
                    3,
                    &format!("{tallest} at {zoom}"),
                );
            }
        }
    }
}

#[test]
fn no_seam_opens_around_a_stack_on_plain_ground() {
    let mut map = Map::new([8, 8]).unwrap();
    let set = swatches(&mut map, &[GREEN, Color::rgba(200, 0, 0, 40)]);
    let (layer, [grass, flower]) =
        (map.add_layer("ground", LayerKind::Tiles), [0, 1].map(|it| set.tile(it).unwrap()));
    map.layer_mut(layer).fill(FIELD, grass).unwrap();
    map.layer_mut(layer).set_stack(Cell::new(0, 0), &[grass.into(), flower.into()]).unwrap();
    let camera =
        *Camera::new([40, 40]).set_center(MapPoint::new(0.3, 0.3)).set_zoom(1.5).set_filter(Filter::Smooth);
    for mut backend in Backend::all() {
        assert!(backend.draw(&map, &camera).is_opaque());
    }
}

#[test]
fn an_edit_under_the_top_of_a_stack_shows_and_is_a_change() {
    let (mut map, layer, tiles) = empty();
    map.layer_mut(layer).set_stack(Cell::new(1, 1), &[tiles[0].into(), tiles[1].into()]).unwrap();
    let mut edited = map.clone();
    edited.layer_mut(layer).set_stack(Cell::new(1, 1), &[tiles[2].into(), tiles[1].into()]).unwrap();
    assert_eq!(edited.layer(layer).changes_since(map.layer(layer)), [CellRect::new(1, 1, 1, 1)]);
    for mut backend in Backend::all() {
        for camera in [camera_at(0.0, 0.0, [24, 24]), *camera_at(0.0, 0.0, [24, 24]).set_zoom(0.25)] {
            let before = backend.draw(&map, &camera);
            backend.draw(&edited, &camera).assert_matches(&drawn(&edited, &camera), 2, "edited");
            assert!(before.pixels != drawn(&edited, &camera).pixels);
        }
    }
}

#[test]
fn an_order_lifts_a_tile_over_later_cells() {
    let mut map = Map::new([8, 8]).unwrap();
    let (set, layer) = (swatches(&mut map, &[RED, GREEN, BLUE]), map.add_layer("stacks", LayerKind::Tiles));
    let [red, green, blue] = [0, 1, 2].map(|index| StackedTile::new(set.tile(index).unwrap()));
    let (lifted, under) = (red.with_offset([4.0, 0.0]).with_order(1), blue.with_offset([4.0, 4.0]));
    map.layer_mut(layer)
        .write_stacks(CellRect::new(0, 0, 2, 1), &[vec![lifted, under], vec![green]])
        .unwrap();
    assert_eq!(map.layer(layer).stack(Cell::new(0, 0)), [under, lifted]);

    let mut expected = Picture::clear([16, 12]);
    expected
        .lay(&flat([8, 8], BLUE), [4, 4])
        .lay(&flat([8, 8], GREEN), [8, 0])
        .lay(&flat([8, 8], RED), [4, 0]);
    for mut backend in Backend::all() {
        Scene::of(&map).assert_is(&mut backend, &camera_at(0.0, 0.0, [16, 12]), &expected, "orders");
    }
}

#[test]
fn free_tiles_come_back_in_any_order_that_they_were_given_in() {
    let ((mut map, layer, tiles), mut rng) = (empty(), Rng::with_seed(4));
    let mut free = |_| FreeTile::new(Cell::new(rng.i32(-70..70), rng.i32(-2..2)), tiles[rng.usize(..16)]);
    let [first, second]: [Vec<_>; 2] = [600, 5].map(|count| (0..count).map(&mut free).collect());
    for list in [first, second] {
        map.layer_mut(layer).set_free_tiles(list.iter().copied()).unwrap();
        assert_eq!(map.layer(layer).free_tiles(), list);
        for cell in CellRect::new(-70, -2, 140, 4).cells() {
            let top = list.iter().rfind(|free| free.cell() == cell).map(FreeTile::tile);
            assert_eq!(map.layer(layer).get(cell), top.into());
        }
    }
}

#[test]
fn stacks_compress_and_cost_nothing_once_they_are_gone() {
    let ((mut map, layer, tiles), rect) = (empty(), CellRect::new(0, 0, 256, 256));
    let (mut plain, stacks) = (map.clone(), random_stacks(&mut Rng::with_seed(5), &tiles, rect, 3));
    map.layer_mut(layer).write_stacks(rect, &stacks).unwrap();
    assert!(map.layer(layer).cell_bytes() < 3 * 256 * 256, "{}", map.layer(layer).cell_bytes());
    for map in [&mut map, &mut plain] {
        map.layer_mut(layer).fill(rect, tiles[0]).unwrap();
    }
    assert_eq!(map.layer(layer).cell_bytes(), plain.layer(layer).cell_bytes());
}

#[test]
fn generated_stacks_stream_show_from_afar_and_lie_under_edits() {
    let mut map = Map::new([8, 8]).unwrap();
    let (set, layer) =
        (swatches(&mut map, &[RED, Color::rgba(0, 0, 255, 128)]), map.add_layer("land", LayerKind::Tiles));
    let stack = [0, 1].map(|index| StackedTile::new(set.tile(index).unwrap()));
    let generator = move |samples: &mut Samples| {
        samples.write_stacks(layer, &vec![stack; samples.size().iter().product::<u32>() as usize])
    };
    map.set_generator(GeneratorId::new("purple", 1, 0), &[layer], generator).unwrap();
    let purple = Picture::from_fn("the stack", [32, 32], |_, _| bytes(Color::rgb(127, 0, 128)));
    let mut streamer = Streamer::new(StreamOptions::default().threads(0).unload_margin(0));
    for is_loaded in [false, true] {
        for mut backend in Backend::all() {
            for zoom in [1.0, 0.25, 0.001] {
                let camera = *Camera::new([32, 32]).set_zoom(zoom);
                backend.draw(&map, &camera).assert_matches(
                    &purple,
                    2,
                    &format!("{zoom}, loaded: {is_loaded}"),
                );
            }
        }
        streamer.wait(&mut map, &[Interest::rect(FIELD)]);
    }

    let (flattened, restacked) = (Cell::new(0, 0), Cell::new(1, 0));
    map.layer_mut(layer).set(flattened, stack[1].tile()).unwrap();
    map.layer_mut(layer).set_stack(restacked, &[stack[0]; 3]).unwrap();
    streamer.wait(&mut map, &[]);
    assert_eq!(map.layer(layer).get(Cell::new(2, 0)), Value::NotLoaded);
    streamer.wait(&mut map, &[Interest::rect(FIELD)]);
    let read = [0, 1, 2].map(|x| map.layer(layer).stack(Cell::new(x, 0)));
    assert_eq!(read, [vec![stack[1]], vec![stack[0]; 3], stack.to_vec()]);
}

#[test]
fn misuse_has_a_kind_of_error_and_changes_nothing() {
    let (mut map, layer, tiles) = empty();
    let foreign = swatches(&mut map.clone(), &[RED]).tile(0).unwrap();
    let (numbers, cell, tile) =
        (map.add_layer("numbers", LayerKind::Numbers), Cell::default(), StackedTile::new(tiles[0]));
    assert!(matches!(map.layer_mut(numbers).set_stack(cell, &[tile]), Err(Error::WrongKind { .. })));
    let mut layer = map.layer_mut(layer);
    assert!(matches!(layer.set_stack(cell, &[tile, foreign.into()]), Err(Error::ForeignArt(_))));
    assert!(matches!(layer.set_stack(cell, &[tile.with_opacity(f32::NAN)]), Err(Error::OutOfRange(_))));
    assert!(matches!(layer.set_stack(cell, &[tile.with_offset([0.0, 2e6])]), Err(Error::OutOfRange(_))));
    assert!(matches!(layer.write_stacks(FIELD, &[[tile]]), Err(Error::WrongLength(_))));
    assert!(matches!(layer.read_stacks(FIELD, &mut []), Err(Error::WrongLength(_))));
    // Released calls keep their kind.
    assert!(matches!(layer.set(cell, foreign), Err(Error::Invalid(_))));
    assert!(matches!(layer.write(FIELD, &[Some(tiles[0])]), Err(Error::Invalid(_))));
    assert!(matches!(
        layer.set_free_tiles([FreeTile::new(cell, tiles[0]).with_opacity(2.0)]),
        Err(Error::Invalid(_))
    ));
    assert_eq!(layer.cell_bytes(), 0);
}
