//! What is at a point of the screen.

use std::time::Duration;

use fastrand::Rng;
use tilewright::{
    Camera, Cell, CellRect, Color, Flip, Image, LayerKind, Layout, Map, MapPoint, Object, Pick, ScreenPoint,
    Sprite, Sprites, TerrainOptions,
};

use crate::grids::{GRIDS, collection, map_of};
use crate::support::scene::{Scene, flat};
use crate::support::{BLUE, GREEN, RED, all_flips, bytes};

/// Each thing has a colour of its own, so the picture says what is on top.
#[test]
fn a_pick_is_the_thing_whose_pixel_shows() {
    for (grid, size, _) in GRIDS {
        let (mut map, mut sprites, mut rng) = (map_of(grid, size), Sprites::new(), Rng::with_seed(1));
        let color = |index: usize| Color::rgb(index as u8, 0, 0);
        let mut holed = |index| Image::from_fn(13, 27, |_, _| Color { a: 255 * rng.u8(..2), ..color(index) });
        let images: Vec<Image> = (0..40).map(&mut holed).collect();
        let (set, layer) = (collection(&mut map, &images), map.add_layer("sorted", LayerKind::Tiles));
        map.layer_mut(layer).set_y_sorted(true).set_offset([5.0, -3.0]).set_parallax([0.5, 1.0]);
        let mut things = Vec::new();
        for (cell, index) in CellRect::new(-2, -2, 5, 5).cells().zip(0..) {
            let tile = set.tile(index).map(|tile| tile.with_flip(all_flips()[index as usize % 8]));
            map.layer_mut(layer).set(cell, tile).unwrap();
            things.push(Pick::Cell(layer, cell));
        }
        for (index, image) in images[25..].iter().enumerate() {
            let position = MapPoint::new(rng.i32(-30..30).into(), rng.i32(-20..30).into());
            let sprite = Sprite::new(sprites.add_image(image).unwrap(), position);
            sprites.layer_mut(layer).push(sprite.with_flip(Flip::HORIZONTAL).with_scale([2.0, 1.0]));
            things.push(Pick::Sprite(layer, index));
        }
        let camera = *Camera::new([160, 120]).set_center(MapPoint::new(4.0, 0.0)).set_zoom(2.0);
        let picture = Scene::with(&map, &sprites).drawn(&camera);
        for (x, y) in (0..400).map(|_| (rng.u32(..160), rng.u32(..120))) {
            let expected =
                (0..40).find(|&index| picture.at(x, y) == bytes(color(index))).map(|index| things[index]);
            let point = ScreenPoint::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
            assert_eq!(map.pick(&sprites, &camera, point, Duration::ZERO), expected, "{grid:?} at {x},{y}");
        }
    }
}

#[test]
fn terrain_and_objects_are_picked_through_fog_and_hidden_layers() {
    let mut map = Map::new([8, 8]).unwrap();
    let plain = TerrainOptions::default().layout(Layout::Plain);
    let grass = map.add_terrain("grass", &flat([8, 8], GREEN), &plain).unwrap();
    let tile = collection(&mut map, &[flat([8, 8], RED)]).tile(0);
    let [ground, things, hidden, fog] =
        [LayerKind::Terrain, LayerKind::Objects, LayerKind::Tiles, LayerKind::Colors]
            .map(|kind| map.add_layer("layer", kind));
    let all = CellRect::new(0, 0, 9, 9);
    map.layer_mut(ground).fill(CellRect::new(0, 0, 4, 4), grass).unwrap();
    let object = Object::new(1, MapPoint::new(10.0, 10.0)).with_size([5.0, 5.0]);
    map.layer_mut(things).set_objects(vec![object.clone(), object.with_tile(tile)]).unwrap();
    map.layer_mut(hidden).set_visible(false).fill(all, tile).unwrap();
    map.layer_mut(fog).fill(all, BLUE).unwrap();

    let pick =
        |x, y| map.pick(&Sprites::new(), &Camera::new([72, 72]), ScreenPoint::new(x, y), Duration::ZERO);
    assert_eq!(pick(12.0, 12.0), Some(Pick::Object(things, 1)));
    assert_eq!(pick(17.0, 9.0), Some(Pick::Cell(ground, Cell::new(2, 1))));
    assert_eq!([pick(60.0, 60.0), pick(f64::NAN, 3.0), pick(1e300, -1e300)], [None; 3]);
}
