//! The `voxels` suite: the demo's blocks against a quad for every face.

mod faces;

use std::time::Duration;

use anyhow::{Result, ensure};
use tilewright::voxel::wgpu30::Renderer;
use tilewright::voxel::{Blocks, Camera, Options};
use tilewright::wgpu30::{Target, wgpu};
use tilewright::{Map, Streamer};

use self::faces::Faces;
use crate::host::{FORMAT, Host, SCREEN, descriptor};
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost};
use crate::timing::{medians, ratio, time};

/// 15 chunks of 32 blocks.
const RADIUS: u32 = 15 * 32;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// A time is the mean over this many headings, evenly round the compass, so that no one view decides.
const HEADINGS: u32 = 4;
const ROUNDS: usize = 5;

pub fn run(report: &mut Report) -> Result<()> {
    let stage = Stage::new()?;
    let mut ours = Ours::new(&stage, RADIUS)?;
    let (first, faces) =
        (ours.renderer.stats(), Faces::new(&stage.host, &ours.map, &ours.blocks, &ours.camera)?);

    report.figure("bytes_per_quad", AtMost(8.0), || {
        let quads = first.quads_resident as f64;
        let padded = first.mesh_bytes as f64 / quads;
        Ok((
            first.bytes_uploaded as f64 / quads,
            format!("{quads} quads; {padded:.2} with their textures' padding"),
        ))
    })?;
    report.figure("frame_speedup", AtLeast(5.0), || {
        let camera = ours.camera;
        let baseline = |camera: &Camera| stage.frame(camera, |pass| faces.draw(&stage.host, camera, pass));
        ours.frame(&camera);
        let picture = stage.host.picture()?;
        baseline(&camera);
        // Far blocks are coarser in ours, so the two can only be alike.
        let difference = picture.iter().zip(stage.host.picture()?).map(|(a, b)| f64::from(a.abs_diff(b)));
        let mean = difference.sum::<f64>() / picture.len() as f64;
        ensure!(mean < 4.0, "the baseline draws another picture: bytes differ by {mean:.1} on average");
        let [ours, baseline] = medians(
            ROUNDS,
            [&mut || all_round(camera, |it| ours.frame(it)), &mut || all_round(camera, baseline)],
        );
        let (speedup, note) = ratio(("every face", baseline), ("ours", ours));
        Ok((speedup, format!("{note}; the pictures differ by {mean:.2} of 255")))
    })?;
    report.figure("mesh_memory_saving", AtLeast(30.0), || {
        let [baseline, ours] = [faces.vertex_bytes(), first.mesh_bytes].map(|bytes| bytes as f64 / 1e6);
        Ok((baseline / ours, format!("every face {baseline:.1} MB, ours {ours:.2} MB")))
    })?;
    drop(faces);
    report.figure("double_radius_cost", AtMost(2.0), || {
        let mut wide = Ours::new(&stage, 2 * RADIUS)?;
        let (near, far) = (ours.camera, wide.camera);
        let [wide, ours] = medians(
            ROUNDS,
            [&mut || all_round(far, |it| wide.frame(it)), &mut || all_round(near, |it| ours.frame(it))],
        );
        Ok(ratio(("twice", wide), ("once", ours)))
    })
}

/// The mean time of a `frame` at each heading.
fn all_round(mut camera: Camera, mut frame: impl FnMut(&Camera) -> f64) -> f64 {
    let turn = std::f64::consts::TAU / f64::from(HEADINGS);
    let turned = |_| frame(camera.set_direction(camera.yaw() + turn, camera.pitch()));
    (0..HEADINGS).map(turned).sum::<f64>() / f64::from(HEADINGS)
}

/// The host, with a depth buffer.
struct Stage {
    host: Host,
    depth: wgpu::TextureView,
}

impl Stage {
    fn new() -> Result<Self> {
        let host = Host::new()?;
        let depth =
            host.device.create_texture(&descriptor(DEPTH, SCREEN, 1, wgpu::TextureUsages::RENDER_ATTACHMENT));
        Ok(Self { host, depth: depth.create_view(&Default::default()) })
    }

    /// The milliseconds until the GPU has finished what `draw` records over the sky.
    fn frame(&self, camera: &Camera, draw: impl FnOnce(&mut wgpu::RenderPass)) -> f64 {
        let [r, g, b] = sky(camera).map(f64::from);
        time(|| {
            let mut encoder = self.host.device.create_command_encoder(&Default::default());
            let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 });
            draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &self.host.target,
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations { load, ..Default::default() },
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &self.depth,
                    depth_ops: Some(wgpu::Operations {
                        load: wgpu::LoadOp::Clear(1.0),
                        ..Default::default()
                    }),
                    stencil_ops: None,
                }),
                ..Default::default()
            }));
            self.host.queue.submit([encoder.finish()]);
            self.host.wait();
        })
    }
}

fn sky(camera: &Camera) -> [f32; 3] {
    [camera.sky().r, camera.sky().g, camera.sky().b].map(|channel| f32::from(channel) / 255.0)
}

/// The demo at its start with the default options, loaded and meshed.
struct Ours<'a> {
    stage: &'a Stage,
    map: Map,
    blocks: Blocks,
    camera: Camera,
    renderer: Renderer,
}

impl<'a> Ours<'a> {
    fn new(stage: &'a Stage, radius: u32) -> Result<Self> {
        let (mut map, blocks) = tilewright_demo::blocks::world();
        let camera = *tilewright_demo::blocks::camera(SCREEN).set_radius(radius);
        Streamer::default().wait(&mut map, &[camera.interest()]);
        let target = Target::new(FORMAT).depth(DEPTH);
        let renderer = Renderer::new(&stage.host.device, target, Options::default().wait(true))?;
        let mut ours = Self { stage, map, blocks, camera, renderer };
        ours.frame(&camera);
        Ok(ours)
    }

    fn frame(&mut self, camera: &Camera) -> f64 {
        let Host { device, queue, .. } = &self.stage.host;
        let prepare = time(|| {
            let prepared =
                self.renderer.prepare(device, queue, &self.map, &self.blocks, camera, Duration::ZERO);
            prepared.expect("the camera is valid");
        });
        prepare + self.stage.frame(camera, |pass| self.renderer.render(pass))
    }
}
