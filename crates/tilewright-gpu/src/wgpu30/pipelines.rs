//! The grid pass's pipelines: one for each target and way of drawing, made on first use.

use rustc_hash::FxHashMap;
use tilewright_core::plan::Sampling;
use tilewright_core::{ColorSpace, Error};

use super::{Target, wgpu};
use crate::records::{LayerRecord, QuadRecord};

/// The shader's switches. They are constants of a pipeline, so that a plain layer pays for none of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    terrain: bool,
    animated: bool,
    filtered: bool,
    two_levels: bool,
    across_tiles: bool,
}

impl Variant {
    pub fn new(terrain: bool, animated: bool, sampling: Sampling) -> Self {
        let (filtered, two_levels, across_tiles) = match sampling {
            Sampling::Texel { .. } => (false, false, false),
            Sampling::Filtered { coarser, across_tiles, .. } => (true, coarser > 0.0, across_tiles),
        };
        Self { terrain, animated, filtered, two_levels, across_tiles }
    }

    fn constants(self) -> [(&'static str, f64); 5] {
        [
            ("TERRAIN", self.terrain),
            ("ANIMATED", self.animated),
            ("FILTERED", self.filtered),
            ("TWO_LEVELS", self.two_levels),
            ("ACROSS_TILES", self.across_tiles),
        ]
        .map(|(name, on)| (name, f64::from(on)))
    }
}

pub(super) struct Pipelines {
    pub layer_layout: wgpu::BindGroupLayout,
    pub atlas_layout: wgpu::BindGroupLayout,
    pub shelf_layout: wgpu::BindGroupLayout,
    pub bilinear: wgpu::Sampler,
    layout: wgpu::PipelineLayout,
    shader: wgpu::ShaderModule,
    made: FxHashMap<(Target, Variant), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let group = |visibility, types: &[wgpu::BindingType]| {
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some("tilewright"),
                entries: &entries,
            })
        };
        let texture = |sample_type, view_dimension| wgpu::BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let words = texture(wgpu::TextureSampleType::Uint, wgpu::TextureViewDimension::D2);
        let colors =
            texture(wgpu::TextureSampleType::Float { filterable: true }, wgpu::TextureViewDimension::D2Array);
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(size_of::<LayerRecord>() as u64),
        };
        let layer_layout = group(wgpu::ShaderStages::VERTEX_FRAGMENT, &[uniform]);
        let atlas_layout = group(wgpu::ShaderStages::FRAGMENT, &[colors, sampler, words]);
        let shelf_layout = group(wgpu::ShaderStages::FRAGMENT, &[words]);
        Self {
            layout: device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some("tilewright grid"),
                bind_group_layouts: &[Some(&layer_layout), Some(&atlas_layout), Some(&shelf_layout)],
                immediate_size: 0,
            }),
            layer_layout,
            atlas_layout,
            shelf_layout,
            bilinear: device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("tilewright atlas"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            shader: device.create_shader_module(wgpu::include_wgsl!("../grid.wgsl")),
            made: FxHashMap::default(),
        }
    }

    pub fn get(&mut self, device: &wgpu::Device, target: Target, variant: Variant) -> &wgpu::RenderPipeline {
        self.made.entry((target, variant)).or_insert_with(|| {
            let constants = variant.constants();
            let compilation_options =
                wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("tilewright grid"),
                layout: Some(&self.layout),
                vertex: wgpu::VertexState {
                    module: &self.shader,
                    entry_point: Some("vertex"),
                    compilation_options: compilation_options.clone(),
                    buffers: &[Some(wgpu::VertexBufferLayout {
                        array_stride: size_of::<QuadRecord>() as u64,
                        step_mode: wgpu::VertexStepMode::Instance,
                        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Sint32x2],
                    })],
                },
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: target.depth.map(|format| wgpu::DepthStencilState {
                    format,
                    depth_write_enabled: Some(false),
                    depth_compare: Some(wgpu::CompareFunction::Always),
                    stencil: wgpu::StencilState::default(),
                    bias: wgpu::DepthBiasState::default(),
                }),
                multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module: &self.shader,
                    entry_point: Some("fragment"),
                    compilation_options,
                    targets: &[Some(wgpu::ColorTargetState {
                        format: target.format,
                        blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                        write_mask: wgpu::ColorWrites::ALL,
                    })],
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }
}

/// Refuses what wgpu would otherwise report by panicking.
pub(super) fn check_target(device: &wgpu::Device, target: Target) -> Result<(), Error> {
    let Target { format, samples, depth, color_space } = target;
    let features = format.guaranteed_format_features(device.features());
    let can_blend = features.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
        && features.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE);
    let fault = if !can_blend {
        format!("{format:?} cannot be blended into")
    } else if format.is_srgb() && color_space != ColorSpace::Linear {
        format!("{format:?} always blends in linear light, so use a format that is not sRGB for gamma")
    } else if !samples.is_power_of_two() || samples > 16 {
        format!("a pixel has 1, 2, 4, 8 or 16 samples, not {samples}")
    } else if let Some(depth) = depth.filter(|depth| !depth.is_depth_stencil_format()) {
        format!("{depth:?} is not a depth format")
    } else {
        return Ok(());
    };
    Err(Error::Invalid(format!("the view's target is not valid: {fault}")))
}
