//! A module `wgpu29`, `wgpu30` or `wgpu31`, and its namesake in `voxel`. It is compiled once for each.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::RangeBounds;
use std::time::Duration;

use tilewright::{Camera, ColorSpace, Error, LayerId, Map, Sprites, voxel};

use super::module::{Options, Renderer, Stats, Target, View};
use super::{VoxelRenderer, wgpu};
use crate::AutoTraits;

fn options() {
    implements!(Options: Clone + Debug + Default + Eq + AutoTraits);
    let _: fn(Options, u64) -> Options = Options::page_budget;
    let _: fn(Options, u64) -> Options = Options::overview_budget;
    let _: fn(Options, u64) -> Options = Options::upload_budget;
    let _: fn(Options, usize) -> Options = Options::threads;
    let _: fn(Options, bool) -> Options = Options::wait;
}

fn renderer() {
    implements!(Renderer: Debug + Send + Sync + Unpin);
    let _: fn(&wgpu::Device, Options) -> Result<Renderer, Error> = Renderer::new;
    let _: fn(&Renderer, Target) -> View = Renderer::view;
    let _: fn(&mut Renderer, Duration) = Renderer::begin_frame;
    let _: fn(
        &mut Renderer,
        &wgpu::Device,
        &wgpu::Queue,
        &mut View,
        &Map,
        &Sprites,
        &Camera,
    ) -> Result<(), Error> = Renderer::prepare;
    let _: fn(
        &mut Renderer,
        &wgpu::Device,
        &mut wgpu::CommandEncoder,
        &View,
        &wgpu::Texture,
    ) -> Result<(), Error> = Renderer::render_to_texture;
    let _: fn(&Renderer) -> Stats = Renderer::stats;

    fn render(
        it: &Renderer,
        view: &View,
        layers: impl RangeBounds<LayerId>,
        pass: &mut wgpu::RenderPass<'_>,
    ) {
        Renderer::render(it, view, layers, pass)
    }
    fn render_band(
        it: &Renderer,
        view: &View,
        layer: LayerId,
        band: impl RangeBounds<f64>,
        pass: &mut wgpu::RenderPass<'_>,
    ) {
        Renderer::render_band(it, view, layer, band, pass)
    }
}

fn stats() {
    implements!(Stats: Copy + Debug + Default + Eq + AutoTraits);
    let _: fn(Stats) -> usize = |it| it.pages_drawn;
    let _: fn(Stats) -> usize = |it| it.pages_uploaded;
    let _: fn(Stats) -> usize = |it| it.pages_pending;
    let _: fn(Stats) -> usize = |it| it.pages_missing;
    let _: fn(Stats) -> usize = |it| it.pages_resident;
    let _: fn(Stats) -> usize = |it| it.sprites_drawn;
    let _: fn(Stats) -> u64 = |it| it.bytes_uploaded;
    let _: fn(Stats) -> bool = |it| it.generator_failed;
    let _: fn(Stats) -> bool = |it| it.blend_ignored;
    let _: fn(Stats) -> usize = |it| it.draw_calls;
    let _: fn(Stats) -> u64 = |it| it.gpu_bytes;
}

fn target() {
    implements!(Target: Copy + Debug + Eq + Hash + AutoTraits);
    let _: fn(wgpu::TextureFormat) -> Target = Target::new;
    let _: fn(Target, u32) -> Target = Target::samples;
    let _: fn(Target, wgpu::TextureFormat) -> Target = Target::depth;
    let _: fn(Target, wgpu::CompareFunction) -> Target = Target::depth_test;
    let _: fn(Target, ColorSpace) -> Target = Target::color_space;
}

fn view() {
    implements!(View: Debug + Send + Sync + Unpin);
    let _: fn(&mut View, &[LayerId]) = View::split_below;
    let _: fn(&View, LayerId, f64) -> Option<f64> = View::next_base;
}

fn voxel_renderer() {
    implements!(VoxelRenderer: Debug + Send + Sync + Unpin);
    let _: fn(&wgpu::Device, Target, voxel::Options) -> Result<VoxelRenderer, Error> = VoxelRenderer::new;
    let _: fn(
        &mut VoxelRenderer,
        &wgpu::Device,
        &wgpu::Queue,
        &Map,
        &voxel::Blocks,
        &voxel::Camera,
        Duration,
    ) -> Result<(), Error> = VoxelRenderer::prepare;
    let _: fn(&VoxelRenderer, &mut wgpu::RenderPass<'_>) = VoxelRenderer::render;
    let _: fn(&VoxelRenderer) -> voxel::Stats = VoxelRenderer::stats;
}

fn reexport() {
    let _: fn(super::module::wgpu::Device) -> wgpu::Device = |device| device;
}

fn caching_and_warming_up() {
    let _: fn(Options, u64) -> Options = Options::cache_budget;
    let _: fn(&mut Renderer, &wgpu::Device, &View, &Map, &Sprites, &Camera) -> Result<(), Error> =
        Renderer::warm_up;
    let _: fn(Stats) -> u64 = |it| it.parameter_bytes;
    let _: fn(Stats) -> u64 = |it| it.texels_redrawn;
    let _: fn(Stats) -> usize = |it| it.pipelines_compiled;
}

fn lighting() {
    use tilewright::Lighting;

    let _: fn(&mut View) -> Option<&mut Lighting> = View::lighting_mut;
    let _: fn(Stats) -> usize = |it| it.lights_drawn;

    fn set_lighting(it: &mut View, lighting: impl Into<Option<Lighting>>) {
        View::set_lighting(it, lighting)
    }
}
