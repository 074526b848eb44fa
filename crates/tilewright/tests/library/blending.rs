//! Blend modes.

use std::time::Duration;

use fastrand::Rng;
use tilewright::wgpu30::{Target, wgpu};
use tilewright::{Blend, Camera, Cell, CellRect, Color, LayerKind, Map, MapPoint, Sprite, Sprites};

use crate::grids::collection;
use crate::support::gpu::FORMAT;
use crate::support::scene::Scene;
use crate::support::{Gpu, Picture, drawn, noise, swatches};

/// Each mode's blend of 51, 153, 255 with 204, 51, 102 over it, by the formulas of CSS.
const MODES: [(Blend, [u8; 3]); 13] = [
    (Blend::Normal, [204, 51, 102]),
    (Blend::Add, [255, 204, 255]),
    (Blend::Multiply, [41, 31, 102]),
    (Blend::Screen, [214, 173, 255]),
    (Blend::Overlay, [82, 92, 255]),
    (Blend::Darken, [51, 51, 102]),
    (Blend::Lighten, [204, 153, 255]),
    (Blend::ColorDodge, [255, 191, 255]),
    (Blend::ColorBurn, [0, 0, 255]),
    (Blend::HardLight, [173, 61, 204]),
    (Blend::SoftLight, [89, 116, 255]),
    (Blend::Difference, [153, 102, 153]),
    (Blend::Exclusion, [173, 143, 153]),
];

/// On a texture that is larger than the viewport.
fn to_texture(gpu: &mut Gpu, map: &Map, sprites: &Sprites, camera: &Camera) -> Picture {
    let mut view = gpu.renderer.view(Target::new(FORMAT));
    gpu.renderer.begin_frame(Duration::ZERO);
    gpu.renderer.prepare(&gpu.device, &gpu.queue, &mut view, map, sprites, camera).unwrap();
    let (texture, mut encoder) =
        (gpu.texture(FORMAT, camera.viewport().map(|side| side + 9), 1), gpu.encoder());
    gpu.renderer.render_to_texture(&gpu.device, &mut encoder, &view, &texture).unwrap();
    gpu.queue.submit([encoder.finish()]);
    let whole = gpu.read(&texture);
    Picture::from_fn(whole.by, camera.viewport(), |x, y| whole.at(x, y))
}

#[test]
fn every_mode_is_exact_on_a_texture_and_a_hosts_pass_says_which_it_cannot_do() {
    let mut map = Map::new([1, 1]).unwrap();
    let set = swatches(&mut map, &[Color::rgb(51, 153, 255), Color::rgb(204, 51, 102)]);
    let layers = [0, 1].map(|_| map.add_layer("layer", LayerKind::Tiles));
    (0..2).for_each(|at| map.layer_mut(layers[at]).set(Cell::new(0, 0), set.tile(at as u32)).unwrap());
    let (camera, pixel) =
        (Camera::new([1, 1]), |[r, g, b]: [u8; 3]| Picture::from_fn("CSS", [1, 1], |_, _| [r, g, b, 255]));
    for mut gpu in Gpu::all() {
        for (index, (blend, expected)) in MODES.into_iter().enumerate() {
            map.layer_mut(layers[1]).set_blend(blend);
            let (what, ignored) = (format!("{blend:?}"), index >= 4);
            drawn(&map, &camera).assert_matches(&pixel(expected), 1, &what);
            to_texture(&mut gpu, &map, &Sprites::new(), &camera).assert_matches(&pixel(expected), 1, &what);
            gpu.draw(&map, &camera).assert_matches(
                &pixel(if ignored { MODES[0].1 } else { expected }),
                1,
                &what,
            );
            assert_eq!(gpu.renderer.stats().blend_ignored, ignored, "{what}");
        }
    }
}

#[test]
fn overlapping_tiles_blend_one_by_one_over_a_translucent_picture_as_on_the_cpu() {
    let (mut map, mut sprites, mut rng) = (Map::new([8, 8]).unwrap(), Sprites::new(), Rng::with_seed(1));
    let images = [[8, 8], [8, 8], [12, 19]].map(|size| noise(&mut rng, size, &[0, 160, 255]));
    let (fitting, tall) = (collection(&mut map, &images[..2]), collection(&mut map, &images[2..]));
    let layers = [fitting.tile(0), tall.tile(0), fitting.tile(1)].map(|tile| {
        let layer = map.add_layer("layer", LayerKind::Tiles);
        for cell in CellRect::new(0, 0, 12, 9).cells().filter(|_| rng.u8(..3) > 0) {
            map.layer_mut(layer).set(cell, tile).unwrap();
        }
        layer
    });
    map.layer_mut(layers[1]).set_y_sorted(true);
    let walker = sprites.add_image(&images[2]).unwrap();
    sprites.layer_mut(layers[1]).push(Sprite::new(walker, MapPoint::new(30.0, 30.0)));
    for mut gpu in Gpu::all() {
        for (blend, _) in MODES {
            layers[1..].iter().for_each(|&layer| _ = map.layer_mut(layer).set_blend(blend));
            for zoom in [1.0, 0.125] {
                let camera = *Camera::new([80, 64]).set_zoom(zoom);
                // These two magnify a difference in rounding without limit.
                let allowed = if matches!(blend, Blend::ColorDodge | Blend::ColorBurn) { 50 } else { 0 };
                // Near black this one magnifies it fourfold, for each tile.
                let tolerance = if blend == Blend::SoftLight { 8 } else { 4 };
                let (expected, what) =
                    (Scene::with(&map, &sprites).drawn(&camera), format!("{blend:?} at {zoom}"));
                to_texture(&mut gpu, &map, &sprites, &camera)
                    .assert_matches_but(allowed, &expected, tolerance, &what);
            }
        }
    }
}

#[test]
fn a_texture_that_does_not_suit_the_view_is_refused() {
    let mut map = Map::new([8, 8]).unwrap();
    let fog = map.add_layer("fog", LayerKind::Colors);
    map.layer_mut(fog).set(Cell::new(0, 0), Color::WHITE).unwrap();
    for mut gpu in Gpu::all() {
        let view = gpu.prepare(Target::new(FORMAT), &map, &Camera::new([8, 8]));
        let cases = [
            (gpu.texture(FORMAT, [8, 7], 1), "it is 8x7"),
            (gpu.texture(FORMAT, [8, 8], 4), "one sample"),
            (gpu.texture(wgpu::TextureFormat::Rgba8UnormSrgb, [8, 8], 1), "it is Rgba8UnormSrgb"),
        ];
        for (texture, fault) in cases {
            let mut encoder = gpu.encoder();
            let error =
                gpu.renderer.render_to_texture(&gpu.device, &mut encoder, &view, &texture).unwrap_err();
            assert!(error.to_string().contains(fault), "{error}");
        }
    }
}

#[test]
fn a_field_of_overlapping_tiles_blends_as_a_wave() {
    let (mut map, mut rng) = (Map::new([8, 8]).unwrap(), Rng::with_seed(2));
    let images = [[8, 8], [12, 12]].map(|size| noise(&mut rng, size, &[200, 255]));
    for (image, blend) in images.iter().zip([Blend::Normal, Blend::Overlay]) {
        let tile = collection(&mut map, std::slice::from_ref(image)).tile(0);
        let layer = map.add_layer("field", LayerKind::Tiles);
        map.layer_mut(layer).set_blend(blend).fill(CellRect::new(0, 0, 64, 32), tile).unwrap();
    }
    // A tile that joined the wrong group would blend with the wrong picture.
    let (camera, sprites) = (Camera::new([512, 256]), Sprites::new());
    for mut gpu in Gpu::all() {
        to_texture(&mut gpu, &map, &sprites, &camera).assert_matches(
            &Scene::of(&map).drawn(&camera),
            6,
            "a field",
        );
    }
}
