//! Sprites, alone and among tiles.

use std::f32::consts::FRAC_PI_2;
use std::ops::Bound;
use std::time::Duration;

use fastrand::Rng;
use tilewright::wgpu30::Target;
use tilewright::{
    Camera, Cell, CellRect, Color, Flip, Image, LayerId, LayerKind, Map, MapPoint, Sprite, SpriteImage,
    Sprites, TilesetOptions,
};

use crate::grids::collection;
use crate::support::gpu::{FORMAT, pass};
use crate::support::scene::{Scene, flat};
use crate::support::{
    BLUE, Backend, GREEN, Gpu, Picture, RED, all_flips, bytes, camera_at, color_at, noise, swatches,
};

fn stage() -> (Map, LayerId, Sprites) {
    let mut map = Map::new([8, 8]).unwrap();
    let layer = map.add_layer("stage", LayerKind::Tiles);
    (map, layer, Sprites::new())
}

/// With its top left corner at `x`, `y`.
fn placed(image: SpriteImage, x: i32, y: i32) -> Sprite {
    Sprite::new(image, MapPoint::new(x.into(), y.into())).with_anchor([0.0, 0.0])
}

#[test]
fn anchors_scales_turns_flips_and_tints_do_what_they_say() {
    let ((map, layer, mut sprites), art) = (stage(), noise(&mut Rng::with_seed(1), [6, 10], &[0, 128, 255]));
    let image = sprites.add_image(&art).unwrap();
    let at = |x: f64| Sprite::new(image, MapPoint::new(x, 24.0));
    *sprites.layer_mut(layer) = vec![
        at(5.0),
        at(15.0).with_anchor([0.5, 0.5]),
        at(30.0).with_scale([2.0, 2.0]),
        at(45.0).with_anchor([0.0, 1.0]).with_scale([-1.0, 1.0]),
        at(50.0).with_rotation(FRAC_PI_2),
        at(70.0).with_flip(Flip::VERTICAL),
        at(85.0).with_flip(Flip::ROTATE_90).with_scale([2.0, 1.0]),
        at(105.0).with_tint(Color::rgba(255, 0, 255, 51)),
    ];
    let made = |[width, height]: [u32; 2], source: fn(u32, u32) -> (u32, u32)| {
        Image::from_fn(width, height, |x, y| color_at(&art, source(x, y).0, source(x, y).1))
    };
    let tinted =
        Image::from_fn(6, 10, |x, y| Color { g: 0, a: color_at(&art, x, y).a / 5, ..color_at(&art, x, y) });
    let mut expected = Picture::clear([110, 32]);
    expected
        .lay(&art, [2, 14])
        .lay(&art, [12, 19])
        .lay(&made([12, 20], |x, y| (x / 2, y / 2)), [24, 4])
        .lay(&made([6, 10], |x, y| (5 - x, y)), [39, 14])
        .lay(&made([10, 6], |x, y| (y, 9 - x)), [50, 21])
        .lay(&made([6, 10], |x, y| (x, 9 - y)), [67, 14])
        .lay(&made([20, 6], |x, y| (y, 9 - x / 2)), [75, 18])
        .lay(&tinted, [102, 14]);
    for mut backend in Backend::all() {
        Scene::with(&map, &sprites).assert_is(&mut backend, &Camera::new(expected.size), &expected, "poses");
    }
}

#[test]
fn the_back_ends_agree_on_a_crowd_far_from_the_origin() {
    let ((map, layer, mut sprites), mut rng) = (stage(), Rng::with_seed(2));
    let center = MapPoint::new(3e10, -2e10);
    for index in 0..40 {
        let size = [rng.u32(1..30), rng.u32(1..30)];
        let image = sprites.add_image(&noise(&mut rng, size, &[0, 128, 255])).unwrap();
        let [x, y] = [center.x, center.y].map(|at| at + f64::from(rng.i32(-400..400)) / 8.0);
        let sprite = Sprite::new(image, MapPoint::new(x, y))
            .with_flip(all_flips()[index % 8])
            .with_additive(index % 7 == 0);
        sprites.layer_mut(layer).push(match index % 3 {
            0 => sprite.with_scale([0.5, 2.0]),
            1 => sprite.with_tint(Color::rgba(rng.u8(..), rng.u8(..), rng.u8(..), 200)),
            _ => sprite,
        });
    }
    let mut unscaled = sprites.clone();
    unscaled.layer_mut(layer).iter_mut().for_each(|sprite| *sprite = sprite.with_scale([1.0, 1.0]));
    for mut backend in Backend::all().skip(1) {
        Scene::with(&map, &sprites).assert_agrees(&mut backend, center, "a crowd");
        Scene::with(&map, &unscaled).assert_agrees(&mut backend, center, "an unscaled crowd");
    }
}

#[test]
fn sprites_lie_between_layers_and_may_add_their_light() {
    let (mut map, lower, mut sprites) = stage();
    let (set, upper) = (swatches(&mut map, &[BLUE, GREEN]), map.add_layer("upper", LayerKind::Tiles));
    map.layer_mut(lower).fill(CellRect::new(-64, -64, 128, 128), set.tile(0)).unwrap();
    map.layer_mut(upper).fill(CellRect::new(0, 0, 64, 64), set.tile(1)).unwrap();
    let red = sprites.add_image(&flat([1, 1], RED)).unwrap();
    let bar = |y| placed(red, -256, y).with_scale([512.0, 128.0]);
    sprites.layer_mut(lower).extend([bar(0), bar(-128).with_additive(true)]);
    for mut backend in Backend::all() {
        for zoom in [1.0, 1.0 / 16.0] {
            let camera = *Camera::new([8, 8]).set_center(MapPoint::default()).set_zoom(zoom);
            let picture = Scene::with(&map, &sprites).drawn_by(&mut backend, &camera);
            let corners = [picture.at(0, 7), picture.at(7, 7), picture.at(0, 0)];
            assert_eq!(corners, [bytes(RED), bytes(GREEN), [255, 0, 255, 255]], "{} at {zoom}", picture.by);
        }
    }
}

#[test]
fn animations_run_from_their_start_and_tiles_bring_theirs() {
    let (mut map, layer, mut sprites) = stage();
    let frames =
        [(RED, 100), (GREEN, 50)].map(|(color, time)| (flat([1, 1], color), Duration::from_millis(time)));
    let blinking = sprites.add_animation(frames).unwrap();
    let options =
        TilesetOptions::default().animation(0, [0, 1].map(|index| (index, Duration::from_millis(120))));
    let set =
        map.add_collection("", (0..).zip([BLUE, RED].map(|color| flat([1, 1], color))), &options).unwrap();
    let tile = sprites.add_tile(&map, set.tile(0).unwrap()).unwrap();
    let late = placed(blinking, 1, 0).with_started(Duration::from_millis(110));
    sprites.layer_mut(layer).extend([placed(blinking, 0, 0), late, placed(tile, 2, 0)]);
    for mut backend in Backend::all() {
        for (time, colors) in [(0, [RED, RED, BLUE]), (100, [GREEN, RED, BLUE]), (210, [RED, GREEN, RED])] {
            let picture = Scene::with(&map, &sprites).at(time).drawn_by(&mut backend, &Camera::new([3, 1]));
            assert_eq!(picture.pixels, colors.map(bytes), "{} at {time} ms", picture.by);
        }
    }
}

#[test]
fn images_come_and_go_without_growing_the_atlas() {
    for mut gpu in Gpu::all() {
        let ((map, layer, mut sprites), mut rng) = (stage(), Rng::with_seed(3));
        let (kept, camera) = (noise(&mut rng, [9, 9], &[255]), Camera::new([120, 100]));
        let image = sprites.add_image(&kept).unwrap();
        sprites.layer_mut(layer).push(placed(image, 110, 0));
        let mut sizes = Vec::new();
        for round in 0..30 {
            let art = noise(&mut rng, [100 - round, 100], &[0, 255]);
            let image = sprites.add_image(&art).unwrap();
            // The sprites of removed images stay in the list, and must not show the image that took their place.
            sprites.layer_mut(layer).push(placed(image, round as i32 % 7, 0));
            let mut expected = Picture::clear(camera.viewport());
            expected.lay(&kept, [110, 0]).lay(&art, [round as i32 % 7, 0]);
            gpu.draw_with(&map, &sprites, &camera, Duration::ZERO).assert_matches(
                &expected,
                0,
                "a new image",
            );
            sizes.push(gpu.renderer.stats().gpu_bytes);
            sprites.remove_image(image);
        }
        assert!(sizes.iter().all(|&size| size == sizes[0]), "{sizes:?}");
    }
}

#[test]
fn what_is_not_finite_is_skipped() {
    let (mut map, layer, mut sprites) = stage();
    let [red, blue] = [RED, BLUE].map(|color| sprites.add_image(&flat([4, 4], color)).unwrap());
    sprites.layer_mut(layer).push(placed(blue, 0, 0));
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for good in [placed(red, 0, 0), placed(red, 0, 0).with_rotation(0.3)] {
            let moved = |x: f32, y: f32| {
                let mut sprite = good;
                sprite.set_position(MapPoint::new(x.into(), y.into()));
                sprite
            };
            let all =
                [moved(bad, 0.0), moved(0.0, bad), good.with_scale([1.0, bad]), good.with_anchor([bad, 0.0])];
            sprites
                .layer_mut(layer)
                .extend(all.into_iter().chain([good.with_rotation(bad), good.with_scale([0.0, 1.0])]));
        }
    }
    for mut backend in Backend::all() {
        for sorted in [false, true] {
            map.layer_mut(layer).set_y_sorted(sorted);
            let picture = Scene::with(&map, &sprites).drawn_by(&mut backend, &Camera::new([4, 4]));
            assert_eq!(picture.pixels, [bytes(BLUE); 16], "{}", picture.by);
        }
    }
    assert!(sprites.add_image(&flat([0, 4], RED)).is_err() && sprites.add_animation([]).is_err());
}

#[test]
fn sprites_of_many_images_are_one_draw_call_of_32_bytes_each() {
    let ((map, layer, mut sprites), mut rng) = (stage(), Rng::with_seed(4));
    let images: Vec<_> =
        (0..500).map(|_| sprites.add_image(&noise(&mut rng, [3, 3], &[255])).unwrap()).collect();
    let seen = (0..25_000).map(|index| placed(images[index % 500], rng.i32(0..200), rng.i32(0..200)));
    sprites.layer_mut(layer).extend(seen.chain([placed(images[0], -4, 0), placed(images[0], 0, 900)]));
    let mut earlier = sprites.clone();
    earlier.layer_mut(layer).iter_mut().for_each(|sprite| *sprite = sprite.with_tint(RED));
    let camera = Camera::new([200, 200]);
    for mut gpu in Gpu::all() {
        for sprites in [&earlier, &sprites] {
            let picture = gpu.draw_with(&map, sprites, &camera, Duration::ZERO);
            picture.assert_matches(&Scene::with(&map, sprites).drawn(&camera), 0, "a crowd");
        }
        let stats = gpu.renderer.stats();
        assert_eq!((stats.draw_calls, stats.sprites_drawn, stats.bytes_uploaded), (1, 25_000, 32 * 25_000));
    }
}

#[test]
fn a_batch_that_takes_several_threads_and_buffers_keeps_its_order() {
    let ((mut map, layer, mut sprites), mut rng) = (stage(), Rng::with_seed(5));
    let dot = sprites.add_image(&flat([1, 2], Color::WHITE)).unwrap();
    let mut dots: Vec<_> = (0..150_000)
        .map(|_| (rng.i32(-9..300), rng.i32(0..200), Color::rgb(rng.u8(..), rng.u8(..), 0)))
        .collect();
    sprites.layer_mut(layer).extend(dots.iter().map(|&(x, y, color)| placed(dot, x, y).with_tint(color)));
    for sorted in [false, true] {
        map.layer_mut(layer).set_y_sorted(sorted);
        dots.sort_by_key(|&(_, y, _)| if sorted { y } else { 0 });
        let mut expected = Picture::clear([300, 200]);
        dots.iter().for_each(|&(x, y, color)| _ = expected.lay(&flat([1, 2], color), [x, y]));
        for mut backend in Backend::all() {
            Scene::with(&map, &sprites).assert_is(
                &mut backend,
                &Camera::new(expected.size),
                &expected,
                "dots",
            );
        }
    }
}

/// Translucent trees and walkers around the corner of four chunks, on a layer that is moved.
struct Wood {
    map: Map,
    layer: LayerId,
    sprites: Sprites,
    camera: Camera,
    /// Each thing's base, image and place on the screen, from back to front.
    things: Vec<(f64, Image, [i32; 2])>,
}

impl Wood {
    fn new() -> Self {
        let ((mut map, layer, mut sprites), mut rng) = (stage(), Rng::with_seed(6));
        let [tree, walker] = [[14, 24], [8, 14]].map(|size| noise(&mut rng, size, &[0, 128, 255]));
        let tile = collection(&mut map, std::slice::from_ref(&tree)).tile(0);
        let (image, mut things) = (sprites.add_image(&walker).unwrap(), Vec::new());
        map.layer_mut(layer).set_y_sorted(true).set_offset([0.0, 3.0]);
        for cell in CellRect::new(58, 58, 12, 12).cells().filter(|_| rng.u8(..3) == 0) {
            map.layer_mut(layer).set(cell, tile).unwrap();
            let base = 8 * cell.y + 8 + 3;
            things.push((f64::from(base), tree.clone(), [8 * cell.x - 460, base - 24 - 460]));
        }
        for index in 0..80 {
            // Every other one ties with a row of trees.
            let (x, y) =
                (rng.i32(460..560), if index % 2 == 0 { 8 * rng.i32(59..70) + 3 } else { rng.i32(460..570) });
            sprites.layer_mut(layer).push(Sprite::new(image, MapPoint::new(x.into(), y.into())));
            things.push((y.into(), walker.clone(), [x - 4 - 460, y - 14 - 460]));
        }
        things.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { map, layer, sprites, camera: camera_at(460.0, 460.0, [100, 100]), things }
    }

    fn expected(&self, shows: impl Fn(f64) -> bool) -> Picture {
        let mut picture = Picture::clear(self.camera.viewport());
        self.things
            .iter()
            .filter(|thing| shows(thing.0))
            .for_each(|(_, image, at)| _ = picture.lay(image, *at));
        picture
    }
}

#[test]
fn sprites_sort_among_tiles_by_their_base_and_are_in_front_on_a_tie() {
    let wood = Wood::new();
    let scene = Scene::with(&wood.map, &wood.sprites);
    for mut backend in Backend::all() {
        scene.assert_is(&mut backend, &wood.camera, &wood.expected(|_| true), "a wood");
        scene.assert_agrees(&mut backend, wood.camera.center(), "a wood");
    }
}

#[test]
fn a_host_can_draw_a_sorted_layer_band_by_band() {
    let wood = Wood::new();
    let (tie, below) = (515.0, |y| (Bound::Excluded(y), Bound::Unbounded));
    for mut gpu in Gpu::all() {
        let mut view = gpu.renderer.view(Target::new(FORMAT));
        gpu.renderer
            .prepare(&gpu.device, &gpu.queue, &mut view, &wood.map, &wood.sprites, &wood.camera)
            .unwrap();
        let draw = |bands: &[(Bound<f64>, Bound<f64>)]| {
            let (texture, mut encoder) = (gpu.texture(FORMAT, wood.camera.viewport(), 1), gpu.encoder());
            let mut pass = pass(&mut encoder, &texture);
            bands.iter().for_each(|&band| gpu.renderer.render_band(&view, wood.layer, band, &mut pass));
            drop(pass);
            gpu.queue.submit([encoder.finish()]);
            gpu.read(&texture)
        };
        let above = (Bound::Unbounded, Bound::Included(tie));
        draw(&[above]).assert_matches(&wood.expected(|base| base <= tie), 2, "behind");
        draw(&[below(tie)]).assert_matches(&wood.expected(|base| base > tie), 2, "in front");
        draw(&[above, below(tie)]).assert_matches(&wood.expected(|_| true), 2, "both");
    }
}

#[test]
fn no_band_between_a_base_and_the_next_has_anything_in_it() {
    let wood = Wood::new();
    for mut gpu in Gpu::all() {
        let mut view = gpu.renderer.view(Target::new(FORMAT));
        // Wide enough to cull nothing.
        let camera = camera_at(400.0, 400.0, [220, 220]);
        gpu.renderer.prepare(&gpu.device, &gpu.queue, &mut view, &wood.map, &wood.sprites, &camera).unwrap();
        let next = |&y: &f64| view.next_base(wood.layer, y);
        let found: Vec<f64> = std::iter::successors(next(&f64::NEG_INFINITY), next).collect();
        let mut bases: Vec<f64> = wood.things.iter().map(|thing| thing.0).collect();
        bases.dedup();
        assert_eq!(found, bases);
    }
}

#[test]
fn a_prepared_view_keeps_its_sprites_when_a_later_one_outgrows_the_atlas() {
    let ((map, layer, mut first), mut rng) = (stage(), Rng::with_seed(7));
    let (small, mut second) = (noise(&mut rng, [8, 8], &[255]), Sprites::new());
    let large = noise(&mut rng, [600, 600], &[255]);
    for (sprites, art) in [(&mut first, &small), (&mut second, &large)] {
        let image = sprites.add_image(art).unwrap();
        sprites.layer_mut(layer).push(placed(image, 0, 0));
    }
    for mut gpu in Gpu::all() {
        let views = [&first, &second].map(|sprites| {
            let mut view = gpu.renderer.view(Target::new(FORMAT));
            gpu.renderer
                .prepare(&gpu.device, &gpu.queue, &mut view, &map, sprites, &Camera::new([8, 8]))
                .unwrap();
            view
        });
        for (view, art) in views.iter().zip([&small, &large]) {
            let (texture, mut encoder) = (gpu.texture(FORMAT, [8, 8], 1), gpu.encoder());
            gpu.renderer.render(view, .., &mut pass(&mut encoder, &texture));
            gpu.queue.submit([encoder.finish()]);
            gpu.read(&texture).assert_matches(Picture::clear([8, 8]).lay(art, [0, 0]), 0, "its own image");
        }
    }
}

#[test]
fn sprites_scroll_and_hide_with_their_layer() {
    let (mut map, layer, mut sprites) = stage();
    let (red, tile) = (sprites.add_image(&flat([1, 1], RED)).unwrap(), swatches(&mut map, &[BLUE]).tile(0));
    sprites.layer_mut(layer).push(placed(red, 50, 0));
    map.layer_mut(layer).set_parallax([0.5, 1.0]).set_opacity(0.0).set(Cell::new(6, 0), tile).unwrap();
    let camera = *Camera::new([2, 1]).set_center(MapPoint::new(100.0, 0.5));
    assert_eq!(Scene::with(&map, &sprites).drawn(&camera).pixels, [[0; 4], bytes(RED)]);
    map.layer_mut(layer).set_visible(false);
    assert_eq!(Scene::with(&map, &sprites).drawn(&camera).pixels, [[0; 4]; 2]);
}

#[test]
fn a_sprite_shows_nothing_of_its_neighbours_in_the_atlas_and_has_no_crack() {
    let ((map, layer, mut sprites), mut rng) = (stage(), Rng::with_seed(8));
    let images = [RED, RED, GREEN, RED].map(|color| sprites.add_image(&flat([50, 40], color)).unwrap());
    sprites.layer_mut(layer).push(placed(images[2], 0, 0));
    for mut gpu in Gpu::all() {
        for round in 0..120 {
            // Around a corner of the sprite, and often with an edge on the centres of pixels.
            let (zoom, mut camera) = ([1.0, 2.0, 3.7, 300.0][round % 4], Camera::new([64, 48]));
            let [x, y] =
                [50, 40].map(|side| f64::from(side * rng.u8(..2)) + f64::from(rng.i32(-2..3)) / 64.0 / zoom);
            camera.set_zoom(zoom).set_center(MapPoint::new(x + 0.5 / zoom, y + 0.5 / zoom));
            camera.set_rotation(if round % 3 == 0 { rng.f64() } else { 0.0 });
            let picture = gpu.draw_with(&map, &sprites, &camera, Duration::ZERO);
            assert!(picture.pixels.iter().all(|pixel| [bytes(GREEN), [0; 4]].contains(pixel)), "{camera:?}");
            camera.set_rotation(0.0).set_zoom(zoom + 2.0).set_center(MapPoint::new(20.0 + rng.f64(), 20.0));
            assert_eq!(
                gpu.draw_with(&map, &sprites, &camera, Duration::ZERO).pixels,
                [bytes(GREEN); 64 * 48]
            );
        }
    }
}

#[test]
fn shared_lists_are_copied_only_when_both_sides_need_them() {
    let layer = Map::new([16, 16]).unwrap().add_layer("crowd", LayerKind::Tiles);
    let mut sprites = Sprites::new();
    let image = sprites.add_image(&Image::from_fn(2, 2, |_, _| Color::WHITE)).unwrap();
    let [first, second] = [1.0, 2.0].map(|x| Sprite::new(image, MapPoint::new(x, 0.0)));
    sprites.layer_mut(layer).push(first);
    let place = sprites.layer(layer).as_ptr();

    sprites.share();
    assert_eq!(sprites.clone().layer(layer).as_ptr(), place);
    assert_eq!(sprites.layer_mut(layer).as_ptr(), place, "the clone is gone");

    sprites.share();
    let before_push = sprites.clone();
    sprites.layer_mut(layer).push(second);
    sprites.share();
    let before_clear = sprites.clone();
    sprites.clear();
    assert_eq!(before_push.layer(layer), [first]);
    assert_eq!(before_clear.layer(layer), [first, second]);
    assert_eq!(sprites.layer(layer), []);
}

#[test]
fn a_removed_image_leaves_its_room_to_the_next() {
    let mut map = Map::new([8, 8]).unwrap();
    let (layer, camera) = (map.add_layer("actors", LayerKind::Tiles), Camera::new([8, 8]));
    for mut gpu in crate::support::Gpu::all() {
        let mut sprites = Sprites::new();
        sprites.add_image(&Image::from_fn(90, 90, |_, _| Color::WHITE)).unwrap();
        let uploads = (0..40).map(|shade| {
            let image = sprites.add_image(&Image::from_fn(64, 64, |_, _| Color::rgb(shade, 0, 0))).unwrap();
            *sprites.layer_mut(layer) = vec![Sprite::new(image, MapPoint::new(4.0, 8.0))];
            assert_eq!(gpu.draw_with(&map, &sprites, &camera, Duration::ZERO).at(4, 4), [shade, 0, 0, 255]);
            sprites.remove_image(image);
            gpu.renderer.stats().bytes_uploaded
        });
        // An atlas that had filled up would upload the first image again.
        assert!(uploads.skip(1).all(|bytes| bytes == 96 * 64 * 4));
    }
}
