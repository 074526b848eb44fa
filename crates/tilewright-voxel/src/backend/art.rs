//! A map's atlas, and the pipelines that have its layout compiled in.

use std::sync::Arc;

use tilewright_core::plan::{Stamp, TileAtlasData};
use tilewright_core::{ColorSpace, Error};

use super::records::RunRecord;
use super::shared::{Attachments, SAMPLING_WGSL, TileAtlas};
use super::wgpu;
use crate::Opacity;
use crate::draws::OPACITIES;

/// The layouts of the bind groups that the renderer makes itself.
pub(super) struct Layouts {
    pub eye: wgpu::BindGroupLayout,
    pub quads: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let of_one = |ty| {
            let entry = wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::VERTEX,
                ty,
                count: None,
            };
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: LABEL,
                entries: &[entry],
            })
        };
        Self {
            eye: of_one(wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            }),
            quads: of_one(wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Uint,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            }),
        }
    }
}

pub(super) const LABEL: Option<&str> = Some("tilewright blocks");

pub(super) struct Art {
    /// The stamp of the tile atlas.
    pub stamp: Stamp,
    pub atlas: TileAtlas,
    /// One pipeline for each opacity.
    pub pipelines: [wgpu::RenderPipeline; 3],
}

impl Art {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layouts: &Layouts,
        target: Attachments,
        atlas_data: &Arc<TileAtlasData>,
    ) -> Result<Self, Error> {
        let atlas = TileAtlas::new(device, queue, atlas_data, target.color_space)?;
        let source =
            wgpu::ShaderSource::Wgsl([SAMPLING_WGSL, include_str!("../blocks.wgsl")].concat().into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: LABEL, source });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: LABEL,
            bind_group_layouts: &[&layouts.eye, &atlas.layout, &layouts.quads].map(Some),
            immediate_size: 0,
        });
        let pipeline = |opacity: Opacity| {
            let constants = [
                ("OPACITY", opacity as u32),
                ("LINEAR", u32::from(target.color_space == ColorSpace::Linear)),
                ("TILE_WIDTH", atlas_data.mips()[0].size.x),
                ("TILE_HEIGHT", atlas_data.mips()[0].size.y),
                ("LAST_LEVEL", atlas_data.mips().len() as u32 - 1),
                ("SLOT_WIDTH", atlas.slot_size()[0]),
                ("SLOT_HEIGHT", atlas.slot_size()[1]),
                ("COLUMNS", atlas.grid()[0]),
                ("ROWS", atlas.grid()[1]),
            ]
            .map(|(name, value)| (name, f64::from(value)));
            let compilation_options =
                wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
            let is_blended = opacity == Opacity::Translucent;
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: LABEL,
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some("vertex"),
                    compilation_options: compilation_options.clone(),
                    buffers: &[super::gpu::vertex_slot(wgpu::VertexBufferLayout {
                        array_stride: size_of::<RunRecord>() as u64,
                        step_mode: wgpu::VertexStepMode::Instance,
                        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Uint32x2],
                    })],
                },
                primitive: wgpu::PrimitiveState {
                    front_face: wgpu::FrontFace::Cw,
                    cull_mode: Some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: target.depth.map(|format| wgpu::DepthStencilState {
                    format,
                    depth_write_enabled: Some(!is_blended),
                    depth_compare: Some(wgpu::CompareFunction::Less),
                    stencil: wgpu::StencilState::default(),
                    bias: wgpu::DepthBiasState::default(),
                }),
                multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some("fragment"),
                    compilation_options,
                    targets: &[Some(wgpu::ColorTargetState {
                        format: target.format,
                        blend: is_blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                        write_mask: wgpu::ColorWrites::ALL,
                    })],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        Ok(Self { stamp: atlas_data.stamp(), pipelines: OPACITIES.map(pipeline), atlas })
    }
}
