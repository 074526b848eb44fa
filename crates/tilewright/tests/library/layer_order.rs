//! Inserting, moving, removing and renaming layers.

use std::time::Duration;

use tilewright::wgpu30::Target;
use tilewright::{
    Camera, Cell, CellRect, Error, GeneratorId, Interest, Layer, LayerId, LayerKind, Map, Samples, Sprites,
    Streamer, Value,
};

use crate::support::gpu::{FORMAT, pass};
use crate::support::{BLUE, Backend, GREEN, Gpu, RED, bytes, swatches};

/// A red, a green and a blue layer, from the bottom up.
fn three() -> (Map, [LayerId; 3]) {
    let mut map = Map::new([8, 8]).unwrap();
    let set = swatches(&mut map, &[RED, GREEN, BLUE]);
    let layers = [0, 1, 2].map(|index| {
        let id = map.add_layer(&index.to_string(), LayerKind::Tiles);
        map.layer_mut(id).fill(CellRect::new(-200, -200, 400, 400), set.tile(index)).unwrap();
        id
    });
    (map, layers)
}

#[test]
fn ids_stay_with_their_layers_and_are_never_given_twice() {
    let (mut map, [red, green, blue]) = three();
    map.remove_layer(blue).unwrap();
    let under = map.insert_layer(0, "1", LayerKind::Numbers).unwrap();
    map.move_layer(red, 2).unwrap();
    map.layer_mut(red).set_name("top");
    assert!(map.layers().iter().map(Layer::id).eq([under, green, red]) && under > blue);
    assert_eq!([under, green, red, blue].map(|id| map.layer_position(id)), [Some(0), Some(1), Some(2), None]);
    assert_eq!(
        [map.find_layer("top"), map.find_layer("0"), map.find_layer("1")],
        [Some(red), None, Some(under)]
    );
    assert_eq!(map.find_layer_of_kind("1", LayerKind::Tiles), Some(green));
    assert!(map.get_layer(blue).is_none() && map.get_layer_mut(blue).is_none());

    assert_eq!(map.remove_layer(blue), Err(Error::NoSuchLayer(blue)));
    assert_eq!(map.move_layer(blue, 0), Err(Error::NoSuchLayer(blue)));
    assert!(matches!(map.move_layer(red, 3), Err(Error::OutOfRange(_))));
    assert!(matches!(map.insert_layer(4, "", LayerKind::Tiles), Err(Error::OutOfRange(_))));
    assert_eq!(map.layers().len(), 3);
}

#[test]
fn the_picture_follows_the_order_from_near_and_far() {
    for mut backend in Backend::all() {
        for zoom in [1.0, 0.05] {
            let ((mut map, [red, green, blue]), camera) = (three(), *Camera::new([16, 16]).set_zoom(zoom));
            let mut top = |map: &Map| backend.draw(map, &camera).at(8, 8);
            assert_eq!(top(&map), bytes(BLUE));
            map.move_layer(green, 2).unwrap();
            assert_eq!(top(&map), bytes(GREEN));
            [green, blue].into_iter().try_for_each(|id| map.remove_layer(id)).unwrap();
            assert_eq!((top(&map), map.layers()[0].id()), (bytes(RED), red));
        }
    }
}

#[test]
fn ranges_and_splits_go_by_position() {
    let (mut map, [red, green, blue]) = three();
    map.move_layer(blue, 0).unwrap();
    for mut gpu in Gpu::all() {
        for zoom in [1.0, 0.05] {
            let (mut view, camera) =
                (gpu.renderer.view(Target::new(FORMAT)), *Camera::new([16, 16]).set_zoom(zoom));
            view.split_below(&[red, green]);
            gpu.renderer.begin_frame(Duration::ZERO);
            gpu.renderer.prepare(&gpu.device, &gpu.queue, &mut view, &map, &Sprites::new(), &camera).unwrap();
            for (layers, expected) in
                [(blue..red, bytes(BLUE)), (blue..green, bytes(RED)), (red..blue, [0; 4])]
            {
                let (texture, mut encoder) = (gpu.texture(FORMAT, [16, 16], 1), gpu.encoder());
                gpu.renderer.render(&view, layers, &mut pass(&mut encoder, &texture));
                gpu.queue.submit([encoder.finish()]);
                assert_eq!(gpu.read(&texture).at(8, 8), expected, "zoom {zoom}");
            }
        }
    }
}

#[test]
fn a_generator_fills_its_layers_wherever_they_go() {
    let mut map = Map::new([8, 8]).unwrap();
    let layers = ["a", "b", "c"].map(|name| map.add_layer(name, LayerKind::Numbers));
    let generator = move |samples: &mut Samples| {
        layers.into_iter().zip(1..).try_for_each(|(layer, number)| samples.fill_with(layer, |_| number))
    };
    map.set_generator(GeneratorId::new("numbers", 1, 0), &layers, generator).unwrap();
    map.move_layer(layers[2], 0).unwrap();
    map.remove_layer(layers[0]).unwrap();
    Streamer::default().wait(&mut map, &[Interest::around(Cell::default(), 1)]);
    assert!(map.layers().iter().map(|layer| layer.get(Cell::default())).eq([3, 2].map(Value::Number)));
    layers[1..].iter().try_for_each(|&id| map.remove_layer(id)).unwrap();
    assert_eq!(map.generator_id(), None);
}
