//! `render --voxels`: one frame, drawn off screen and read back.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tilewright::voxel::Options;
use tilewright::voxel::wgpu30::Renderer;
use tilewright::wgpu30::{Target, wgpu};
use tilewright::{Streamer, cpu};

use super::args::RenderArgs;
use crate::shared::args::Backend;
use crate::shared::draw::gpu::open_device;
use crate::shared::png_file::write_whole_png;
use crate::shared::project::OpenProject;
use crate::shared::voxels::{BlockWorld, SAMPLES};
use crate::shared::{progress, streaming};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const DEFAULT_SIZE: [u32; 2] = [1920, 1080];
/// The picture is drawn whole, with 32 bytes of samples to a pixel.
const MAX_SIDE: u32 = 4096;
const NEEDS_ADAPTER: &str = "--voxels needs a GPU adapter (a software one such as Mesa's will do)";

pub fn render(args: &RenderArgs) -> Result<()> {
    ensure!(args.backend != Backend::Cpu, "{NEEDS_ADAPTER}, so it cannot use --backend cpu");
    let size = args.fit.unwrap_or(DEFAULT_SIZE);
    let check = |opened: &mut OpenProject| {
        if args.scene.strict {
            opened.refuse_warnings()?;
        }
        opened.check_output(&args.output)
    };
    let mut world =
        BlockWorld::open(&args.map, &args.scene.levels, args.scene.load, &args.voxels, size, check)?;
    world.camera.set_sky(args.scene.background.unwrap_or(world.camera.sky()));
    let (device, queue) = open_device().with_context(|| format!("{NEEDS_ADAPTER}, and there is none"))?;
    let longest = device.limits().max_texture_dimension_2d.min(MAX_SIDE);
    ensure!(
        size.iter().all(|&side| side <= longest),
        "a picture of blocks is at most {longest}x{longest} pixels"
    );

    let spinner = progress::spinner("Drawing".into());
    streaming::load(&mut Streamer::default(), &mut world.map, &[world.camera.interest()])
        .with_context(|| args.map.display().to_string())?;
    let picture = draw(&device, &queue, &world, Duration::from_millis(args.scene.time))?;
    let mut pixels = read(&device, &queue, &picture)?;
    cpu::unpremultiply(&mut pixels);
    drop(spinner);
    write_whole_png(&args.output, size, pixels)
}

fn draw(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    world: &BlockWorld,
    time: Duration,
) -> Result<wgpu::Texture> {
    let target = Target::new(FORMAT).depth(DEPTH).samples(SAMPLES);
    let mut renderer = Renderer::new(device, target, Options::default().wait(true))?;
    renderer.prepare(device, queue, &world.map, &world.blocks, &world.camera, time)?;

    let [width, height] = world.camera.viewport();
    let attachment = |format, sample_count, usage| {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("blocks"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | usage,
            view_formats: &[],
        });
        texture.create_view(&wgpu::TextureViewDescriptor::default())
    };
    let [samples, depth] =
        [FORMAT, DEPTH].map(|format| attachment(format, SAMPLES, wgpu::TextureUsages::empty()));
    let picture = attachment(FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
    let sky = world.camera.sky();
    let [r, g, b, a] = [sky.r, sky.g, sky.b, sky.a].map(|channel| f64::from(channel) / 255.0);
    let load = wgpu::LoadOp::Clear(wgpu::Color { r: r * a, g: g * a, b: b * a, a });
    let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
    renderer.render(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &samples,
            depth_slice: None,
            resolve_target: Some(&picture),
            ops: wgpu::Operations { load, ..Default::default() },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), ..Default::default() }),
            stencil_ops: None,
        }),
        ..Default::default()
    }));
    queue.submit([encoder.finish()]);
    Ok(picture.texture().clone())
}

fn read(device: &wgpu::Device, queue: &wgpu::Queue, picture: &wgpu::Texture) -> Result<Vec<u8>> {
    let row_bytes = 4 * picture.width();
    let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("readback"),
        size: u64::from(stride * picture.height()),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(picture.as_image_copy(), destination, picture.size());
    queue.submit([encoder.finish()]);
    // If mapping fails, so does reading the buffer.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let rows = buffer.get_mapped_range(..)?;
    Ok(rows.chunks(stride as usize).flat_map(|row| &row[..row_bytes as usize]).copied().collect())
}
