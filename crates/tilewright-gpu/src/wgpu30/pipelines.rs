//! The pipelines: one for each target and way of drawing, made on first use.

use rustc_hash::FxHashMap;
use tilewright_core::{ColorSpace, Error};

use super::{Target, wgpu};
use crate::records::{GRID_SHADER, LayerRecord, OVERVIEW_SHADER, QuadRecord};

/// A shader and its switches. They are constants of a pipeline, so that a plain layer pays for none of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub pass: Pass,
    pub filtered: bool,
    pub two_levels: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    Grid { stacked: bool, animated: bool, sharp: bool, across_tiles: bool },
    Overview { fading: bool },
}

impl Variant {
    fn constants(self) -> Vec<(&'static str, f64)> {
        let own = match self.pass {
            Pass::Grid { stacked, animated, sharp, across_tiles } => {
                vec![
                    ("STACKED", stacked),
                    ("ANIMATED", animated),
                    ("SHARP", sharp),
                    ("ACROSS_TILES", across_tiles),
                ]
            }
            Pass::Overview { fading } => vec![("FADING", fading)],
        };
        let all = own.into_iter().chain([("FILTERED", self.filtered), ("TWO_LEVELS", self.two_levels)]);
        all.map(|(name, on)| (name, f64::from(on))).collect()
    }
}

pub(super) struct Pipelines {
    pub layer_layout: wgpu::BindGroupLayout,
    pub atlas_layout: wgpu::BindGroupLayout,
    pub shelf_layout: wgpu::BindGroupLayout,
    pub bilinear: wgpu::Sampler,
    pub overview_layout: wgpu::BindGroupLayout,
    grid: (wgpu::PipelineLayout, wgpu::ShaderModule),
    overview: (wgpu::PipelineLayout, wgpu::ShaderModule),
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
        let colors = |dimension| texture(wgpu::TextureSampleType::Float { filterable: true }, dimension);
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(size_of::<LayerRecord>() as u64),
        };
        let layer_layout = group(wgpu::ShaderStages::VERTEX_FRAGMENT, &[uniform]);
        let atlas_layout = group(
            wgpu::ShaderStages::FRAGMENT,
            &[colors(wgpu::TextureViewDimension::D2Array), sampler, words],
        );
        let shelf_layout = group(wgpu::ShaderStages::FRAGMENT, &[words]);
        let overview_layout =
            group(wgpu::ShaderStages::FRAGMENT, &[colors(wgpu::TextureViewDimension::D2), sampler]);
        let program = |label, source: &str, groups: [&wgpu::BindGroupLayout; 3]| {
            let layout = wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &groups.map(Some),
                immediate_size: 0,
            };
            let shader =
                wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(source.into()) };
            (device.create_pipeline_layout(&layout), device.create_shader_module(shader))
        };
        Self {
            grid: program(
                Some("tilewright grid"),
                GRID_SHADER,
                [&layer_layout, &atlas_layout, &shelf_layout],
            ),
            overview: program(
                Some("tilewright overview"),
                OVERVIEW_SHADER,
                [&layer_layout, &overview_layout, &overview_layout],
            ),
            overview_layout,
            layer_layout,
            atlas_layout,
            shelf_layout,
            bilinear: device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("tilewright atlas"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            made: FxHashMap::default(),
        }
    }

    pub fn get(&mut self, device: &wgpu::Device, target: Target, variant: Variant) -> &wgpu::RenderPipeline {
        self.made.entry((target, variant)).or_insert_with(|| {
            let (layout, module) =
                if matches!(variant.pass, Pass::Grid { .. }) { &self.grid } else { &self.overview };
            let constants = variant.constants();
            let compilation_options =
                wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("tilewright"),
                layout: Some(layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some("vertex"),
                    compilation_options: compilation_options.clone(),
                    buffers: &[Some(wgpu::VertexBufferLayout {
                        array_stride: size_of::<QuadRecord>() as u64,
                        step_mode: wgpu::VertexStepMode::Instance,
                        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Float32x3],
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
                    module,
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
