//! Drawing into a host's passes.

use std::time::Duration;

use tilewright::wgpu30::Target;
use tilewright::wgpu30::wgpu::{self, TextureFormat};
use tilewright::{
    Camera, CellRect, Color, ColorSpace, Error, Filter, Image, LayerKind, Map, MapPoint, Sprite, Sprites,
    TilesetOptions, Value, cpu,
};

use crate::support::gpu::{FORMAT, pass};
use crate::support::{Gpu, Meadow, Picture, camera_at, drawn, noise};

fn meadow() -> Meadow {
    Meadow::new(Map::new([8, 8]).unwrap(), CellRect::new(-70, -70, 140, 140), 12)
}

#[test]
fn distant_views_forks_and_other_maps_share_one_submission() {
    let Meadow { mut map, ground, terrains, .. } = meadow();
    map.layer_mut(ground).fill(CellRect::new(5_000_002, 3, 5, 5), terrains[2]).unwrap();
    let mut fork = map.clone();
    fork.layer_mut(ground).fill(CellRect::new(2, 2, 5, 5), Value::Empty).unwrap();
    // Opaque, so that it looks the same in linear light.
    let mut other = Map::new([24, 24]).unwrap();
    let image = noise(&mut fastrand::Rng::with_seed(13), [24, 24], &[255]);
    let tile = other.add_tileset("one", &image, &TilesetOptions::default()).unwrap().tile(0);
    let id = other.add_layer("tiles", LayerKind::Tiles);
    other.layer_mut(id).fill(CellRect::new(0, 0, 3, 3), tile).unwrap();

    let (here, there) = (Camera::new([90, 70]), camera_at(40_000_000.0, 0.0, [90, 70]));
    let scenes = [
        (&map, here, FORMAT),
        (&map, there, TextureFormat::Bgra8Unorm),
        (&fork, here, FORMAT),
        (&other, here, TextureFormat::Rgba8UnormSrgb),
    ];
    for mut gpu in Gpu::all() {
        gpu.renderer.begin_frame(Duration::ZERO);
        let views = scenes.map(|(map, camera, format)| gpu.prepare(Target::new(format), map, &camera));
        let textures = scenes.map(|(_, camera, format)| gpu.texture(format, camera.viewport(), 1));
        let mut encoder = gpu.encoder();
        for (view, texture) in views.iter().zip(&textures) {
            gpu.renderer.render(view, .., &mut pass(&mut encoder, texture));
        }
        gpu.queue.submit([encoder.finish()]);
        for ((map, camera, format), texture) in scenes.iter().zip(&textures) {
            let mut picture = gpu.read(texture);
            if *format == TextureFormat::Bgra8Unorm {
                picture.pixels.iter_mut().for_each(|pixel| pixel.swap(0, 2));
            }
            assert!(picture.pixels.iter().any(|pixel| pixel[3] > 0));
            picture.assert_matches(&drawn(map, camera), 2, &format!("{format:?}"));
        }
    }
}

#[test]
fn ranges_of_layers_go_into_viewports() {
    let Meadow { map, ground, details, .. } = meadow();
    let camera = camera_at(-30.0, -30.0, [64, 48]);
    let [below, above] = [details, ground].map(|hidden| {
        let mut map = map.clone();
        map.layer_mut(hidden).set_visible(false);
        drawn(&map, &camera)
    });
    let expected = Picture::from_fn("the cpu", [128, 96], |x, y| match (x / 64, y / 48) {
        (0, 1) => below.at(x, y - 48),
        (1, 0) => above.at(x - 64, y),
        _ => [0; 4],
    });
    for mut gpu in Gpu::all() {
        let view = gpu.prepare(Target::new(FORMAT), &map, &camera);
        let (texture, mut encoder) = (gpu.texture(FORMAT, expected.size, 1), gpu.encoder());
        let mut pass = pass(&mut encoder, &texture);
        pass.set_viewport(0.0, 48.0, 64.0, 48.0, 0.0, 1.0);
        gpu.renderer.render(&view, ..details, &mut pass);
        pass.set_viewport(64.0, 0.0, 64.0, 48.0, 0.0, 1.0);
        gpu.renderer.render(&view, details.., &mut pass);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        gpu.read(&texture).assert_matches(&expected, 2, "split screen");
    }
}

#[test]
fn multisampling_and_depth_change_nothing() {
    let Meadow { mut map, details, .. } = meadow();
    // With quads and colours as well as the grid pass.
    let fog = map.add_layer("fog", LayerKind::Colors);
    map.layer_mut(details).set_y_sorted(true);
    map.layer_mut(fog).fill(CellRect::new(-2, -2, 4, 4), Color::rgba(0, 0, 99, 99)).unwrap();
    let camera =
        *camera_at(-50.0, -50.0, [100, 100]).set_rotation(0.5).set_zoom(1.4).set_filter(Filter::Smooth);
    let depth = TextureFormat::Depth32Float;
    for mut gpu in Gpu::all() {
        let expected = gpu.draw(&map, &camera);
        let view = gpu.prepare(Target::new(FORMAT).samples(4).depth(depth), &map, &camera);
        let textures = [(FORMAT, 4), (FORMAT, 1), (depth, 4)]
            .map(|(format, samples)| gpu.texture(format, [100, 100], samples));
        let [color, resolved, depth] =
            textures.each_ref().map(|texture| texture.create_view(&Default::default()));
        let mut encoder = gpu.encoder();
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: Some(&resolved),
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        gpu.renderer.render(&view, .., &mut pass);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        gpu.read(&textures[1]).assert_matches(&expected, 1, "multisampled");
    }
}

#[test]
fn a_depth_test_hides_the_layers_that_a_viewport_puts_behind() {
    let Meadow { mut map, ground, details, .. } = meadow();
    let (camera, format) = (camera_at(-30.0, -30.0, [64, 48]), TextureFormat::Depth32Float);
    let whole = map.clone();
    map.layer_mut(details).set_visible(false);
    for mut gpu in Gpu::all() {
        let target = Target::new(FORMAT).depth(format).depth_test(wgpu::CompareFunction::Less);
        let view = gpu.prepare(target, &whole, &camera);
        let [color, depth] =
            [FORMAT, format].map(|format| gpu.texture(format, [64, 48], 1).create_view(&Default::default()));
        let mut encoder = gpu.encoder();
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.5), ..Default::default() }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        for (layer, depth) in [(ground, 0.25), (details, 0.75)] {
            pass.set_viewport(0.0, 0.0, 64.0, 48.0, depth, 1.0);
            gpu.renderer.render(&view, layer..=layer, &mut pass);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        gpu.read(color.texture()).assert_matches(&drawn(&map, &camera), 2, "the ground alone");
    }
}

#[test]
fn linear_targets_blend_and_average_light() {
    let mut map = Map::new([2, 2]).unwrap();
    let image = Image::from_fn(2, 2, |x, _| if x == 0 { Color::WHITE } else { Color::rgb(0, 0, 0) });
    let tile = map.add_tileset("stripes", &image, &TilesetOptions::default()).unwrap().tile(0);
    let id = map.add_layer("tiles", LayerKind::Tiles);
    map.layer_mut(id).set_tint(Color::rgb(255, 188, 255)).fill(CellRect::new(-8, -8, 16, 16), tile).unwrap();
    for mut gpu in Gpu::all() {
        // Half of the light is 188 on the sRGB curve, and a quarter 137.
        for (format, space, expected) in [
            (FORMAT, ColorSpace::Gamma, [128, 94, 128, 255]),
            (FORMAT, ColorSpace::Linear, [128, 64, 128, 255]),
            (TextureFormat::Rgba8UnormSrgb, ColorSpace::Linear, [188, 137, 188, 255]),
        ] {
            let view =
                gpu.prepare(Target::new(format).color_space(space), &map, Camera::new([4, 4]).set_zoom(0.5));
            let (texture, mut encoder) = (gpu.texture(format, [4, 4], 1), gpu.encoder());
            gpu.renderer.render(&view, .., &mut pass(&mut encoder, &texture));
            gpu.queue.submit([encoder.finish()]);
            gpu.read(&texture).assert_matches(
                &Picture::from_fn("arithmetic", [4, 4], |_, _| expected),
                1,
                "light",
            );
        }
    }
}

#[test]
fn a_target_that_cannot_work_is_an_error() {
    let Meadow { map, .. } = meadow();
    for mut gpu in Gpu::all() {
        for target in [
            Target::new(TextureFormat::R32Uint),
            Target::new(TextureFormat::Rgba8UnormSrgb).color_space(ColorSpace::Gamma),
            Target::new(FORMAT).samples(3),
            Target::new(FORMAT).depth(FORMAT),
            Target::new(FORMAT).depth_test(wgpu::CompareFunction::Less),
        ] {
            let mut view = gpu.renderer.view(target);
            let prepared = gpu.renderer.prepare(
                &gpu.device,
                &gpu.queue,
                &mut view,
                &map,
                &Sprites::new(),
                &Camera::new([8, 8]),
            );
            assert!(matches!(prepared, Err(Error::Invalid(_))), "{target:?}");
        }
    }
}

#[test]
fn a_sample_count_or_viewport_past_the_device_is_an_error() {
    let Meadow { map, .. } = meadow();
    for mut gpu in Gpu::all() {
        let mut prepare = |target, viewport| {
            let (mut view, camera) = (gpu.renderer.view(target), Camera::new(viewport));
            gpu.renderer.prepare(&gpu.device, &gpu.queue, &mut view, &map, &Sprites::new(), &camera)
        };
        // Which counts work is up to the driver, and none may panic.
        for samples in [2, 8, 16] {
            let refusal = prepare(Target::new(FORMAT).samples(samples), [8, 8]).err();
            assert!(refusal.is_none_or(|it| it.to_string().contains(&format!("{samples} samples"))));
        }
        for viewport in [[u32::MAX; 2], [1, u32::MAX], [1 << 20, 8]] {
            assert!(matches!(prepare(Target::new(FORMAT), viewport), Err(Error::TooLarge(_))));
        }
    }
    let camera = *Camera::new([u32::MAX; 2]).set_rotation(0.8);
    let no_rows = cpu::Renderer::new().draw(&map, &Sprites::new(), &camera, &cpu::Frame::default(), &mut []);
    assert_eq!(no_rows, Ok(()));
}

#[test]
fn after_the_device_is_lost_a_new_renderer_draws_the_same_map() {
    let Meadow { map, .. } = meadow();
    // Not on GL, where the devices of a process share one context that the other tests need.
    for mut gpu in Gpu::all().take(1) {
        let cameras = [1.0, 0.1].map(|zoom| *camera_at(-50.0, -50.0, [100, 100]).set_zoom(zoom));
        gpu.take_new_device();
        let before = cameras.map(|camera| gpu.draw(&map, &camera));
        gpu.device.destroy();
        gpu.take_new_device();
        for (camera, before) in cameras.iter().zip(&before) {
            before.assert_matches(&drawn(&map, camera), 4, "on the first device");
            gpu.draw(&map, camera).assert_matches(before, 0, "on the second device");
        }
    }
}

#[test]
fn quads_sprites_and_colours_are_in_linear_light_on_an_srgb_target() {
    let (mut map, mut sprites) = (Map::new([2, 2]).unwrap(), Sprites::new());
    let stripes = Image::from_fn(2, 2, |x, _| if x == 0 { Color::WHITE } else { Color::rgb(0, 0, 0) });
    let tile = map.add_tileset("stripes", &stripes, &TilesetOptions::default()).unwrap().tile(0);
    let [tiles, colors] = [LayerKind::Tiles, LayerKind::Colors].map(|kind| map.add_layer("layer", kind));
    let tint = Color::rgb(255, 188, 255);
    map.layer_mut(tiles).set_y_sorted(true).set_tint(tint).fill(CellRect::new(0, 0, 1, 1), tile).unwrap();
    map.layer_mut(colors).fill(CellRect::new(4, -4, 8, 8), Color::rgb(188, 137, 188)).unwrap();
    let sprite = Sprite::new(sprites.add_image(&stripes).unwrap(), MapPoint::new(3.0, 2.0));
    sprites.layer_mut(tiles).push(sprite.with_tint(tint));
    let format = TextureFormat::Rgba8UnormSrgb;
    for mut gpu in Gpu::all() {
        for (x, what) in [(1.0, "a tile"), (3.0, "a sprite"), (17.0, "a colour")] {
            // The pixel lies half on each stripe.
            let camera = *Camera::new([1, 1]).set_center(MapPoint::new(x, 1.0)).set_filter(Filter::Smooth);
            let mut view = gpu.renderer.view(Target::new(format));
            gpu.renderer.prepare(&gpu.device, &gpu.queue, &mut view, &map, &sprites, &camera).unwrap();
            let (texture, mut encoder) = (gpu.texture(format, [1, 1], 1), gpu.encoder());
            gpu.renderer.render(&view, .., &mut pass(&mut encoder, &texture));
            gpu.queue.submit([encoder.finish()]);
            let half_the_light = Picture::from_fn("arithmetic", [1, 1], |_, _| [188, 137, 188, 255]);
            gpu.read(&texture).assert_matches(&half_the_light, 2, what);
        }
    }
}
