//! Every version of wgpu, in one program, draws the same picture. The other tests go deep with one.

use std::sync::mpsc;
use std::time::Duration;

use fastrand::Rng;
use tilewright::{
    Blend, Camera, CellRect, Color, Image, LayerKind, Layout, Map, MapPoint, Sprite, Sprites, TerrainOptions,
    cpu, voxel,
};

const SIDE: u32 = 64;

/// It takes every pass: terrain, quads, sprites, colours, and a blend mode that reads the picture.
fn scene() -> (Map, Sprites) {
    let (mut map, mut sprites, mut rng) = (Map::new([8, 8]).unwrap(), Sprites::new(), Rng::with_seed(1));
    let mut noise = || Image::from_fn(8, 8, |_, _| Color::rgb(rng.u8(..), rng.u8(..), rng.u8(..)));
    let grass = map.add_terrain("grass", &noise(), &TerrainOptions::default().layout(Layout::Plain)).unwrap();
    let tile = map.add_tileset("rock", &noise(), &Default::default()).unwrap().tile(0);
    let [ground, rocks, light] =
        [LayerKind::Terrain, LayerKind::Tiles, LayerKind::Colors].map(|kind| map.add_layer("layer", kind));
    let land = CellRect::new(-200, -200, 400, 400);
    map.layer_mut(ground).fill(land, grass).unwrap();
    map.layer_mut(rocks).set_y_sorted(true).fill(CellRect::new(1, 1, 3, 2), tile).unwrap();
    map.layer_mut(light).set_blend(Blend::Overlay).fill(land, Color::rgba(200, 90, 0, 128)).unwrap();
    let image = sprites.add_image(&noise()).unwrap();
    sprites.layer_mut(rocks).push(Sprite::new(image, MapPoint::new(20.0, 19.0)));
    (map, sprites)
}

fn on_the_cpu(map: &Map, sprites: &Sprites, camera: &Camera) -> Vec<u8> {
    let mut pixels = vec![0; (SIDE * SIDE * 4) as usize];
    cpu::Renderer::new().draw(map, sprites, camera, &Default::default(), &mut pixels).unwrap();
    pixels
}

/// `$more` is the fields that the version adds to a texture's descriptor.
macro_rules! host {
    ($version:ident $(, $($more:tt)*)?) => {
        mod $version {
            use tilewright::$version::{Options, Renderer, Target, wgpu};

            use super::*;

            const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
            const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

            #[test]
            fn draws_what_the_cpu_does() {
                let ((device, queue), (map, sprites)) = (open(), scene());
                let mut renderer = Renderer::new(&device, Options::default().wait(true)).unwrap();
                let mut view = renderer.view(Target::new(FORMAT));
                for zoom in [1.0, 0.125] {
                    let camera = *Camera::new([SIDE; 2]).set_zoom(zoom);
                    renderer.begin_frame(Duration::ZERO);
                    renderer.prepare(&device, &queue, &mut view, &map, &sprites, &camera).unwrap();
                    let target = texture(&device, FORMAT);
                    let mut encoder = device.create_command_encoder(&Default::default());
                    renderer.render_to_texture(&device, &mut encoder, &view, &target).unwrap();
                    let (drawn, expected) =
                        (read(&device, &queue, encoder, &target), on_the_cpu(&map, &sprites, &camera));
                    let worst = drawn.iter().zip(&expected).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
                    assert!(worst <= 4, "a channel is off by {worst} at zoom {zoom}");
                }
            }

            pub fn blocks() -> Vec<u8> {
                let ((device, queue), (map, _)) = (open(), scene());
                let blocks = voxel::Blocks::new(&map, &[map.layers()[1].id()]).unwrap();
                let mut camera = voxel::Camera::new([SIDE; 2]);
                camera.set_position(voxel::Point::new(2.5, 4.0, 2.5)).set_direction(0.0, -0.7);
                let (target, options) = (Target::new(FORMAT).depth(DEPTH), voxel::Options::default().wait(true));
                let mut renderer = voxel::$version::Renderer::new(&device, target, options).unwrap();
                renderer.prepare(&device, &queue, &map, &blocks, &camera, Duration::ZERO).unwrap();
                let [color, depth] =
                    [FORMAT, DEPTH].map(|format| texture(&device, format).create_view(&Default::default()));
                let mut encoder = device.create_command_encoder(&Default::default());
                renderer.render(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                        view: &color,
                        depth_slice: None,
                        resolve_target: None,
                        ops: Default::default(),
                    })],
                    depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                        view: &depth,
                        depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), ..Default::default() }),
                        stencil_ops: None,
                    }),
                    ..Default::default()
                }));
                read(&device, &queue, encoder, color.texture())
            }

            fn open() -> (wgpu::Device, wgpu::Queue) {
                let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
                    backends: wgpu::Backends::PRIMARY,
                    ..wgpu::InstanceDescriptor::new_without_display_handle()
                });
                let adapter = pollster::block_on(instance.request_adapter(&Default::default()))
                    .expect("no adapter; scripts/test.sh installs a software one");
                pollster::block_on(adapter.request_device(&Default::default())).unwrap()
            }

            fn texture(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::Texture {
                device.create_texture(&wgpu::TextureDescriptor {
                    label: None,
                    size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
                    mip_level_count: 1,
                    sample_count: 1,
                    dimension: wgpu::TextureDimension::D2,
                    format,
                    usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
                    view_formats: &[],
                    $($($more)*)?
                })
            }

            fn read(
                device: &wgpu::Device,
                queue: &wgpu::Queue,
                mut encoder: wgpu::CommandEncoder,
                texture: &wgpu::Texture,
            ) -> Vec<u8> {
                let buffer = device.create_buffer(&wgpu::BufferDescriptor {
                    label: None,
                    size: (SIDE * SIDE * 4).into(),
                    usage: wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
                    mapped_at_creation: false,
                });
                let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIDE * 4), ..Default::default() };
                let copy = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
                encoder.copy_texture_to_buffer(texture.as_image_copy(), copy, texture.size());
                queue.submit([encoder.finish()]);
                let (sender, receiver) = mpsc::channel();
                wgpu::util::DownloadBuffer::read_buffer(device, queue, &buffer.slice(..), move |bytes| {
                    sender.send(bytes.unwrap().to_vec()).unwrap();
                });
                device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
                receiver.recv().unwrap()
            }
        }
    };
}

host!(wgpu29);
host!(wgpu30);
host!(wgpu31, texture_binding_view_dimension: None);

#[test]
fn every_version_draws_the_same_blocks() {
    let middle = wgpu30::blocks();
    assert!(middle.as_chunks::<4>().0.iter().filter(|pixel| pixel[3] == 255).count() > 500);
    assert!(wgpu29::blocks() == middle && wgpu31::blocks() == middle);
}
