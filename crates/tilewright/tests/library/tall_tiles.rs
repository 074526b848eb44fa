//! Tiles that do not just fill their cell: larger and smaller ones, free tiles, objects and images.

use std::f64::consts::FRAC_PI_2;
use std::time::Duration;

use fastrand::Rng;
use tilewright::{
    Camera, Cell, CellRect, Color, Flip, FreeTile, GeneratorId, Image, ImageOptions, Interest, LayerKind,
    Map, MapPoint, Object, Samples, Streamer, TilesetOptions, Value,
};

use crate::grids::collection;
use crate::support::scene::{Scene, flat};
use crate::support::{BLUE, Backend, GREEN, Gpu, Picture, RED, bytes, camera_at, color_at, drawn, noise};

fn art(seed: u64, size: [u32; 2]) -> Image {
    noise(&mut Rng::with_seed(seed), size, &[0, 128, 255])
}

#[test]
fn tiles_of_any_size_stand_on_the_bottom_left_corner_of_their_cell() {
    let mut map = Map::new([8, 8]).unwrap();
    let (tall, small, fitting, moved) = (art(1, [11, 30]), art(2, [3, 5]), art(3, [8, 8]), art(4, [10, 6]));
    let set = collection(&mut map, &[tall.clone(), small.clone(), fitting.clone()]);
    let options = TilesetOptions::default().tile_size([10, 6]).offset([-3, 4]);
    let offset = map.add_tileset("moved", &moved, &options).unwrap().tile(0);
    let fit = TilesetOptions::default().tile_size([2, 4]).fit_to_cell(true);
    let stretched = map.add_tileset("fit", &flat([2, 4], RED), &fit).unwrap().tile(0);
    let narrow = map.add_tileset("aspect", &flat([2, 4], BLUE), &fit.keep_aspect(true)).unwrap().tile(0);
    let turned = set.tile(0).map(|tile| tile.with_flip(Flip::ROTATE_90));
    let layer = map.add_layer("mixed", LayerKind::Tiles);
    for (tile, x) in
        [set.tile(0), set.tile(1), set.tile(2), offset, stretched, narrow, turned].into_iter().zip(0..)
    {
        map.layer_mut(layer).set(Cell::new(2 * x, 3), tile).unwrap();
    }

    let mut expected = Picture::clear([130, 40]);
    expected.lay(&tall, [0, 2]).lay(&small, [16, 27]).lay(&fitting, [32, 24]).lay(&moved, [45, 30]);
    expected.lay(&flat([8, 8], RED), [64, 24]).lay(&flat([4, 8], BLUE), [82, 24]);
    expected.lay(&Image::from_fn(30, 11, |x, y| color_at(&tall, y, 29 - x)), [96, 21]);
    for mut backend in Backend::all() {
        Scene::of(&map).assert_is(&mut backend, &Camera::new(expected.size), &expected, "mixed sizes");
        Scene::of(&map).assert_agrees(&mut backend, MapPoint::new(44.0, 24.0), "mixed sizes");
    }
}

#[test]
fn a_tile_whose_cell_is_out_of_view_shows_its_overhang_from_near_and_far() {
    let mut map = Map::new([8, 8]).unwrap();
    let options = TilesetOptions::default().tile_size([2400, 1600]).offset([-1200, 400]);
    let giant = map.add_tileset("giant", &flat([2400, 1600], GREEN), &options).unwrap().tile(0);
    let layer = map.add_layer("giant", LayerKind::Tiles);
    map.layer_mut(layer).set(Cell::new(0, -1), giant).unwrap();
    let green = Picture::from_fn("the tile", [16, 16], |_, _| bytes(GREEN));
    for mut backend in Backend::all() {
        for (x, y) in [(-1000.0, -1000.0), (1000.0, -1000.0), (-1000.0, 200.0), (1000.0, 200.0)] {
            for zoom in [1.0, 0.125] {
                let camera = *Camera::new(green.size).set_center(MapPoint::new(x, y)).set_zoom(zoom);
                Scene::of(&map).assert_is(&mut backend, &camera, &green, &format!("{x},{y} at {zoom}"));
            }
        }
    }
}

#[test]
fn a_view_of_generated_land_loads_the_cells_that_reach_into_it() {
    let mut map = Map::new([8, 8]).unwrap();
    let tower = collection(&mut map, &[flat([8, 1600], RED)]).tile(0);
    let layer = map.add_layer("towers", LayerKind::Tiles);
    let land = move |samples: &mut Samples| samples.fill_with(layer, |cell| tower.filter(|_| cell.y == 190));
    map.set_generator(GeneratorId::new("towers", 1, 0), &[layer], land).unwrap();
    let camera = Camera::new([20, 20]);
    let interests: Vec<_> = Interest::view(&map, &camera).into_iter().map(Interest::without_margin).collect();
    Streamer::default().wait(&mut map, &interests);
    assert_eq!(drawn(&map, &camera).pixels, [bytes(RED); 400]);
}

#[test]
fn an_image_wider_than_the_atlas_is_drawn_whole() {
    let (mut map, image) = (Map::new([8, 8]).unwrap(), art(5, [4200, 70]));
    let layer = map.add_layer("wide", LayerKind::Image);
    map.layer_mut(layer).set_image(&image, &ImageOptions::default()).unwrap();
    for mut backend in Backend::all() {
        for x in [2000, 4080] {
            let camera = camera_at(x.into(), 0.0, [130, 72]);
            Scene::of(&map).assert_is(
                &mut backend,
                &camera,
                Picture::clear([130, 72]).lay(&image, [-x, 0]),
                "wide",
            );
        }
        Scene::of(&map).assert_agrees(&mut backend, MapPoint::new(2047.0, 30.0), "wide");
    }
}

#[test]
fn an_image_repeats_along_the_axes_asked_for() {
    let (mut map, image) = (Map::new([8, 8]).unwrap(), art(6, [23, 10]));
    let layer = map.add_layer("sky", LayerKind::Image);
    for mut backend in Backend::all() {
        for repeat in [[false, false], [true, false], [false, true], [true, true]] {
            let options = ImageOptions::default().position([5.0, 7.0]).repeat(repeat);
            map.layer_mut(layer).set_image(&image, &options).unwrap();
            let mut expected = Picture::clear([200, 60]);
            let copies = CellRect::new(-20, -20, 40, 40).cells();
            for Cell { x, y } in
                copies.filter(|copy| (repeat[0] || copy.x == 0) && (repeat[1] || copy.y == 0))
            {
                expected.lay(&image, [105 + 23 * x, 37 + 10 * y]);
            }
            let camera = camera_at(-100.0, -30.0, expected.size);
            Scene::of(&map).assert_is(&mut backend, &camera, &expected, &format!("{repeat:?}"));
        }
        Scene::of(&map).assert_agrees(&mut backend, MapPoint::new(-1e6, 1e5), "repeated");
        let from_afar = backend.draw(&map, Camera::new([40, 40]).set_zoom(1e-5));
        assert!(from_afar.pixels.iter().all(|pixel| (100..156).contains(&pixel[3])), "{}", from_afar.by);
    }
}

#[test]
fn free_tiles_stack_in_the_order_given_until_their_cell_is_written() {
    let (mut map, images) = (Map::new([8, 8]).unwrap(), [art(7, [8, 8]), art(8, [8, 8]), flat([8, 8], RED)]);
    let set = collection(&mut map, &images);
    let [first, second, red] = [0, 1, 2].map(|index| set.tile(index).unwrap());
    let (layer, cell) = (map.add_layer("free", LayerKind::Tiles), Cell::new(1, 1));
    map.layer_mut(layer).set(Cell::new(2, 1), red).unwrap();
    let free = [
        FreeTile::new(cell, first),
        FreeTile::new(Cell::new(300, 0), red).with_offset([-2395.0, 3.0]).with_opacity(0.4),
        FreeTile::new(cell, second).with_offset([3.0, 2.0]),
    ];
    map.layer_mut(layer).set_free_tiles(free).unwrap();
    assert_eq!((map.layer(layer).get(cell), map.layer(layer).free_tiles()), (second.into(), free.to_vec()));
    let mut erased = map.clone();
    erased.layer_mut(layer).set(cell, Value::Empty).unwrap();

    let (faded, camera) = (flat([8, 8], Color::rgba(255, 0, 0, 102)), Camera::new([30, 20]));
    let [mut before, mut after] = [0, 1].map(|_| Picture::clear(camera.viewport()));
    before.lay(&images[2], [16, 8]).lay(&images[0], [8, 8]).lay(&faded, [5, 3]).lay(&images[1], [11, 10]);
    after.lay(&images[2], [16, 8]).lay(&faded, [5, 3]);
    for mut backend in Backend::all() {
        Scene::of(&map).assert_is(&mut backend, &camera, &before, "stacked");
        Scene::of(&erased).assert_is(&mut backend, &camera, &after, "erased");
        Scene::of(&map).assert_agrees(&mut backend, MapPoint::new(12.0, 12.0), "free tiles");
    }
}

#[test]
fn tile_objects_are_stretched_turned_and_sorted() {
    let (mut map, image) = (Map::new([8, 8]).unwrap(), art(9, [6, 10]));
    let set = collection(&mut map, &[image.clone(), flat([2, 2], BLUE)]);
    let layer = map.add_layer("objects", LayerKind::Objects);
    let object = |x, y, size| {
        Object::new(1, MapPoint::new(x, y)).with_size(size).with_anchor([0.0, 1.0]).with_tile(set.tile(0))
    };
    let objects = vec![
        object(2.0, 25.0, [12.0, 20.0]),
        object(6.0, 15.0, [30.0, 4.0]).with_tile(set.tile(1)),
        object(40.0, 10.0, [6.0, 10.0]).with_rotation(FRAC_PI_2),
        object(20.0, 30.0, [6.0, 10.0]).with_visible(false),
        object(f64::NAN, 30.0, [6.0, 10.0]),
        object(20.0, 30.0, [f64::INFINITY, 10.0]),
    ];
    map.layer_mut(layer).set_objects(objects).unwrap();
    let mut sorted = map.clone();
    sorted.layer_mut(layer).set_y_sorted(true);

    let (doubled, bar) = (Image::from_fn(12, 20, |x, y| color_at(&image, x / 2, y / 2)), flat([30, 4], BLUE));
    let mut given = Picture::clear([60, 32]);
    given.lay(&Image::from_fn(10, 6, |x, y| color_at(&image, y, 9 - x)), [40, 10]);
    let mut by_y = given.clone();
    given.lay(&doubled, [2, 5]).lay(&bar, [6, 11]);
    by_y.lay(&bar, [6, 11]).lay(&doubled, [2, 5]);
    for mut backend in Backend::all() {
        Scene::of(&map).assert_is(&mut backend, &Camera::new(given.size), &given, "as given");
        Scene::of(&sorted).assert_is(&mut backend, &Camera::new(given.size), &by_y, "sorted");
        Scene::of(&map).assert_agrees(&mut backend, MapPoint::new(26.0, 16.0), "objects");
    }
}

#[test]
fn tall_tiles_animate_and_take_their_layers_look_without_any_upload() {
    let (mut map, images) = (Map::new([8, 8]).unwrap(), [art(10, [8, 20]), art(11, [8, 20])]);
    let frames = [0, 1].map(|index| (index, Duration::from_millis(100)));
    let options = TilesetOptions::default().animation(0, frames);
    let set = map.add_collection("flames", (0..).zip(images.clone()), &options).unwrap();
    let layer = map.add_layer("flames", LayerKind::Tiles);
    map.layer_mut(layer).fill(CellRect::new(-500, 2, 1000, 1), set.tile(0)).unwrap();
    for mut gpu in Gpu::all() {
        let (mut map, camera) = (map.clone(), camera_at(800.0, 4.0, [8, 20]));
        for (time, frame) in [(0, 0), (99, 0), (100, 1), (250, 0)] {
            let picture = gpu.draw_at(&map, &camera, Duration::from_millis(time));
            picture.assert_matches(Picture::clear([8, 20]).lay(&images[frame], [0, 0]), 1, "a frame");
            assert_eq!(gpu.renderer.stats().bytes_uploaded > 0, time == 0);
        }
        map.layer_mut(layer).set_opacity(0.6).set_tint(Color::rgb(255, 128, 0));
        gpu.draw(&map, &camera).assert_matches(&drawn(&map, &camera), 2, "tinted");
        assert_eq!(gpu.renderer.stats().bytes_uploaded, 0);
    }
}

/// A list is uploaded whenever it is laid out, so no upload also means no work for any cell.
#[test]
fn quads_are_laid_out_again_only_after_an_edit_in_view_or_a_long_move() {
    let mut map = Map::new([8, 8]).unwrap();
    let set = collection(&mut map, &[art(12, [8, 20]), art(13, [12, 12])]);
    let layer = map.add_layer("wood", LayerKind::Tiles);
    map.layer_mut(layer).fill(CellRect::new(0, 0, 1000, 1000), set.tile(0)).unwrap();
    for mut gpu in Gpu::all() {
        let mut map = map.clone();
        let mut uploads = |map: &Map, x: f64| {
            let camera = camera_at(x, 100.0, [400, 200]);
            gpu.draw(map, &camera).assert_matches(&drawn(map, &camera), 2, "a wood");
            gpu.renderer.stats().bytes_uploaded > 0
        };
        assert!(uploads(&map, 100.0) && !uploads(&map.clone(), 100.0));
        assert!((1..32).filter(|&step| uploads(&map, 100.0 + f64::from(step))).count() <= 2);
        map.layer_mut(layer)
            .set(Cell::new(900, 900), set.tile(0).map(|tile| tile.with_flip(Flip::VERTICAL)))
            .unwrap();
        assert!(!uploads(&map, 131.0));
        map.layer_mut(layer).set(Cell::new(30, 20), set.tile(1)).unwrap();
        assert!(uploads(&map, 131.0) && !uploads(&map, 131.0));
    }
}

#[test]
fn a_generated_layer_whose_own_tiles_fit_keeps_to_pages() {
    let mut map = Map::new([8, 8]).unwrap();
    collection(&mut map, &[flat([8, 30], RED)]);
    let (grass, layer) =
        (collection(&mut map, &[flat([8, 8], GREEN)]).tile(0), map.add_layer("", LayerKind::Tiles));
    let land = move |samples: &mut Samples| samples.fill_with(layer, |_| grass);
    map.set_generator(GeneratorId::new("lawn", 1, 0), &[layer], land).unwrap();
    let camera = camera_at(100.0, 100.0, [20, 20]);
    let interests = Interest::view(&map, &camera);
    Streamer::default().wait(&mut map, &interests);
    for mut gpu in Gpu::all() {
        assert_eq!(gpu.draw(&map, &camera).pixels, [bytes(GREEN); 400]);
        assert_eq!(gpu.renderer.stats().pages_drawn, 1);
    }
}
