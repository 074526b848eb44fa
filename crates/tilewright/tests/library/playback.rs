//! Pausing, speeding up and scattering animations.

use std::time::Duration;

use tilewright::{
    Camera, CellRect, Color, Image, LayerKind, Map, MapPoint, Playback, Sprite, Sprites, Tile, TilesetOptions,
};

use crate::support::scene::flat;
use crate::support::{BLUE, Backend, GREEN, RED, bytes, drawn};

const FRAMES: [Color; 3] = [RED, GREEN, BLUE];

fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// Two tiles with the same frames of 100 ms, each in one row of a layer that is drawn as a grid or as quads.
fn field(as_quads: bool) -> (Map, [Tile; 2]) {
    let (mut map, frames) = (Map::new([4, 4]).unwrap(), [0, 1, 2].map(|index| (index, ms(100))));
    let sheet = Image::from_fn(12, 4, |x, _| FRAMES[x as usize / 4]);
    let set = map
        .add_tileset("", &sheet, &TilesetOptions::default().animation(0, frames).animation(1, frames))
        .unwrap();
    let (layer, tiles) = (map.add_layer("", LayerKind::Tiles), [0, 1].map(|index| set.tile(index).unwrap()));
    for (row, tile) in (0..).zip(tiles) {
        map.layer_mut(layer).set_y_sorted(as_quads).fill(CellRect::new(0, row, 30, 1), tile).unwrap();
    }
    (map, tiles)
}

#[test]
fn a_map_and_one_tile_are_paused_sped_up_and_played_once() {
    let camera = *Camera::new([8, 16]).set_zoom(2.0).set_center(MapPoint::new(2.0, 4.0));
    for mut backend in Backend::all() {
        for (mut map, tiles) in [false, true].map(field) {
            let mut shown = |map: &Map, time| {
                let picture = backend.draw_at(map, &camera, ms(time));
                [2, 12].map(|y| FRAMES.iter().position(|&it| bytes(it) == picture.at(2, y)).unwrap())
            };
            assert_eq!(shown(&map, 950), [0, 0]);
            map.set_playback(map.playback().with_speed(0.0, ms(150)));
            assert_eq!([950, 1000].map(|time| shown(&map, time)), [[1, 1]; 2]);
            map.set_playback(map.playback().with_speed(4.0, ms(1000)));
            let once = Playback::starting_at(ms(1100)).once();
            map.set_tile_playback(tiles[1], once);
            assert_eq!(
                [1000, 1020, 1225, 1960].map(|time| shown(&map, time)),
                [[1, 0], [2, 0], [1, 1], [0, 2]]
            );
            map.set_tile_playback(tiles[1], None);
            assert_eq!(shown(&map, 1960), [0, 0]);
        }
    }
}

#[test]
fn a_random_phase_scatters_a_field_in_the_same_way_everywhere() {
    let (camera, mut fields) = (Camera::new([120, 8]), [false, true].map(field));
    fields.iter_mut().for_each(|(map, tiles)| map.set_random_phase(tiles[0], true).unwrap());
    let first = drawn(&fields[0].0, &camera);
    let frame = |pixel| FRAMES.iter().position(|&it| bytes(it) == pixel).unwrap();
    assert!((0..3).all(|nth| (0..120).any(|x| frame(first.at(x, 0)) == nth)));
    assert!((0..120).all(|x| frame(first.at(x, 4)) == 0));
    for mut backend in Backend::all() {
        for (map, _) in &fields {
            backend.draw(map, &camera).assert_matches(&first, 0, "at first");
            let later = backend.draw_at(map, &camera, ms(100));
            assert!(
                first
                    .pixels
                    .iter()
                    .zip(later.pixels)
                    .all(|(&before, after)| (frame(before) + 1) % 3 == frame(after))
            );
        }
    }
}

#[test]
fn sprites_play_once_from_their_own_starts() {
    let (mut map, mut sprites) = (Map::new([4, 4]).unwrap(), Sprites::new());
    let (layer, image) = (
        map.add_layer("", LayerKind::Tiles),
        sprites.add_animation(FRAMES.map(|it| (flat([4, 4], it), ms(100)))).unwrap(),
    );
    sprites.set_playback(image, Playback::default().with_speed(2.0, Duration::ZERO).once());
    let sprite = |x, start| Sprite::new(image, MapPoint::new(x, 4.0)).with_started(ms(start));
    sprites.layer_mut(layer).extend([sprite(2.0, 0), sprite(6.0, 840)]);
    for mut backend in Backend::all() {
        let picture = backend.draw_with(&map, &sprites, &Camera::new([8, 4]), ms(900));
        assert_eq!([1, 5].map(|x| picture.at(x, 1)), [BLUE, GREEN].map(bytes));
    }
}
