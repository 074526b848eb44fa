//! A map's clip rectangle.

use std::time::Duration;

use tilewright::{
    Camera, CellRect, ImageOptions, LayerKind, Map, MapPoint, Object, ScreenPoint, Sprite, Sprites,
};

use crate::support::scene::flat;
use crate::support::{BLUE, Backend, GREEN, Picture, RED, bytes, camera_at, swatches};

const CORNERS: [MapPoint; 2] = [MapPoint::new(-203.0, -150.0), MapPoint::new(190.0, 171.0)];

/// Red from -2000 to 2000, in each way that a layer can be drawn.
fn red_maps() -> Vec<Map> {
    let kinds = [LayerKind::Tiles, LayerKind::Tiles, LayerKind::Colors, LayerKind::Objects, LayerKind::Image];
    let red_map = |(nth, kind)| {
        let mut map = Map::new([16, 16]).unwrap();
        let (red, id) = (swatches(&mut map, &[RED]).tile(0), map.add_layer("red", kind));
        let (mut layer, cells) = (map.layer_mut(id), CellRect::new(-125, -125, 250, 250));
        let object = Object::new(1, MapPoint::default()).with_size([4000.0; 2]).with_anchor([0.5; 2]);
        match kind {
            LayerKind::Tiles => layer.set_y_sorted(nth == 1).fill(cells, red),
            LayerKind::Colors => layer.fill(cells, RED),
            LayerKind::Objects => layer.set_objects([object.with_tile(red).with_rotation(0.4)]),
            _ => layer.set_image(&flat([16, 16], RED), &ImageOptions::default().repeat([true; 2])),
        }
        .unwrap();
        map.set_clip(Some(CORNERS));
        map
    };
    kinds.into_iter().enumerate().map(red_map).collect()
}

#[test]
fn layers_draw_on_the_pixels_that_the_rectangle_touches() {
    let maps = red_maps();
    for mut backend in Backend::all() {
        for (zoom, rotation, center) in
            [(1.0, 0.0, 160.0), (0.7, 0.5, 160.0), (0.11, 0.0, 0.0), (0.11, 1.0, 0.0)]
        {
            let mut camera = Camera::new([96, 80]);
            camera.set_center(MapPoint::new(center, center)).set_zoom(zoom).set_rotation(rotation);
            let expected = Picture::from_fn("the rectangle", [96, 80], |x, y| {
                let corners =
                    [(0.01, 0.01), (0.99, 0.01), (0.01, 0.99), (0.99, 0.99)].map(|(right, down)| {
                        camera.screen_to_map(ScreenPoint::new(f64::from(x) + right, f64::from(y) + down))
                    });
                let [least, most] = CORNERS;
                let sides = corners.map(|at| [at.x > least.x, at.y > least.y, at.x < most.x, at.y < most.y]);
                if (0..4).all(|side| sides.iter().any(|it| it[side])) { bytes(RED) } else { [0; 4] }
            });
            for (nth, map) in maps.iter().enumerate() {
                // A turned rectangle's corners are cut off by its box.
                let (ties, what) = (if rotation == 0.0 { 0 } else { 6 }, format!("map {nth} at zoom {zoom}"));
                backend.draw(map, &camera).assert_matches_but(ties, &expected, 1, &what);
            }
        }
    }
}

#[test]
fn it_moves_with_the_origin_and_spares_sprites() {
    let (mut map, mut sprites) = (Map::new([4, 4]).unwrap(), Sprites::new());
    let (green, id) = (swatches(&mut map, &[GREEN]).tile(0), map.add_layer("ground", LayerKind::Tiles));
    map.layer_mut(id).set_y_sorted(true).fill(CellRect::new(-8, -8, 16, 16), green).unwrap();
    map.set_clip(Some([MapPoint::new(0.0, 0.0), MapPoint::new(5.0, 8.0)]))
        .set_origin(MapPoint::new(2.0, 0.0));
    assert_eq!(map.clip(), Some([MapPoint::new(2.0, 0.0), MapPoint::new(7.0, 8.0)]));
    let image = sprites.add_image(&flat([6, 2], BLUE)).unwrap();
    sprites.layer_mut(id).push(Sprite::new(image, MapPoint::new(9.0, 4.0)));

    let mut expected = Picture::clear([16, 8]);
    expected.lay(&flat([5, 8], GREEN), [2, 0]).lay(&flat([6, 2], BLUE), [6, 2]);
    let mut beside = Picture::clear([8, 8]);
    beside.lay(&flat([4, 2], BLUE), [0, 2]);
    for mut backend in Backend::all() {
        for (left, expected) in [(0.0, &expected), (8.0, &beside)] {
            let camera = camera_at(left, 0.0, expected.size);
            backend.draw_with(&map, &sprites, &camera, Duration::ZERO).assert_matches(expected, 0, "clipped");
        }
    }
    let pick =
        |x| map.pick(&sprites, &camera_at(0.0, 0.0, [16, 8]), ScreenPoint::new(x, 6.5), Duration::ZERO);
    assert_eq!([1.5, 2.5, 6.5, 7.5].map(|x| pick(x).is_some()), [false, true, true, false]);
}
