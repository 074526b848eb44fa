//! A Bevy app with no window, whose frames are drawn one at a time. The suite `peers` uses it too.

use bevy::app::PluginGroupBuilder;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{PipelineCache, TextureFormat, TextureUsages};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::settings::WgpuSettings;
use bevy::render::texture::GpuImage;
use bevy::render::{RenderApp, RenderPlugin};
use bevy::window::ExitCondition;
use bevy_tilewright::TilemapStats;
use bevy_tilewright::gpu::wgpu;

pub fn plugins() -> PluginGroupBuilder {
    let mut settings = WgpuSettings::default();
    // Vulkan's loader can crash if one thread labels an object while another makes or drops a device.
    settings.instance_flags.remove(wgpu::InstanceFlags::DEBUG);
    DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin {
            render_creation: settings.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<PipelinedRenderingPlugin>()
        .disable::<bevy::log::LogPlugin>()
}

pub struct Offscreen {
    pub app: App,
    image: Handle<Image>,
}

impl Offscreen {
    pub fn new(mut app: App, [width, height]: [u32; 2]) -> Self {
        app.insert_resource(ClearColor(Color::BLACK));
        app.finish();
        app.cleanup();
        let mut image = Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        Self { image: app.world_mut().add_asset(image), app }
    }

    pub fn camera(&self) -> impl Bundle + use<> {
        (Camera2d, RenderTarget::from(self.image.clone()))
    }

    pub fn wait_for_gpu(&self) {
        self.app.world().resource::<RenderDevice>().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    /// Whether the latest frame lacked nothing that a later one will bring.
    pub fn is_settled(&self) -> bool {
        let pipelines = self.app.sub_app(RenderApp).world().resource::<PipelineCache>();
        let stats = self.app.world().get_resource::<TilemapStats>();
        pipelines.waiting_pipelines().next().is_none()
            && stats.is_none_or(|stats| stats.get().pages_pending == 0)
    }

    /// Draws until several frames in a row are settled, as a new asset takes Bevy more than one.
    pub fn settle(&mut self) {
        let mut settled = 0;
        for _ in 0..20_000 {
            self.app.update();
            self.wait_for_gpu();
            settled = if self.is_settled() { settled + 1 } else { 0 };
            if settled == 3 {
                return;
            }
        }
        panic!("the picture never settles");
    }

    /// The latest frame.
    pub fn picture(&self) -> image::RgbaImage {
        let world = self.app.sub_app(RenderApp).world();
        let texture = &world.resource::<RenderAssets<GpuImage>>().get(&self.image).unwrap().texture;
        let (device, row_bytes) = (world.resource::<RenderDevice>().wgpu_device(), 4 * texture.width());
        assert!(row_bytes % wgpu::COPY_BYTES_PER_ROW_ALIGNMENT == 0, "rows would need padding");
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (row_bytes * texture.height()).into(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..default() };
        let mut encoder = device.create_command_encoder(&default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
        world.resource::<RenderQueue>().submit([encoder.finish()]);
        self.wait_for_gpu();
        let bytes = buffer.get_mapped_range(..);
        #[cfg(bevy_0_20)]
        let bytes = bytes.unwrap();
        image::RgbaImage::from_raw(texture.width(), texture.height(), bytes.to_vec()).unwrap()
    }
}
