//! The pipelines: one for each target and way of drawing, made on first use.

use rustc_hash::FxHashMap;
use tilewright_core::{Blend, ColorSpace};

use super::draws::PipelineSet;
use super::variant::{Pass, Variant, blend_states};
use super::{Target, vertex_slot, wgpu};
use crate::records::{
    COLORS_SHADER, FUSED_SHADER, GRID_SHADER, LayerRecord, OVERVIEW_SHADER, PatchRecord, QUADS_SHADER,
};

pub(super) struct Pipelines {
    pub layer_layout: wgpu::BindGroupLayout,
    pub atlas_layout: wgpu::BindGroupLayout,
    pub records_layout: wgpu::BindGroupLayout,
    /// A texture of pages of cells, and one of pages of their tints.
    pub pages_layout: wgpu::BindGroupLayout,
    pub bilinear: wgpu::Sampler,
    /// A bilinear sampler that wraps around.
    pub repeating: wgpu::Sampler,
    /// A texture of colours, and its sampler.
    pub picture_layout: wgpu::BindGroupLayout,
    /// How many pipelines this frame has compiled.
    pub compiled: usize,
    grid: (wgpu::PipelineLayout, wgpu::ShaderModule),
    overview: (wgpu::PipelineLayout, wgpu::ShaderModule),
    colors: (wgpu::PipelineLayout, wgpu::ShaderModule),
    quads: (wgpu::PipelineLayout, wgpu::ShaderModule),
    fused: (wgpu::PipelineLayout, wgpu::ShaderModule),
    clear_layout: wgpu::PipelineLayout,
    made: FxHashMap<(Target, Variant, Blend), PipelineSet>,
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
            wgpu::ShaderStages::VERTEX_FRAGMENT,
            &[colors(wgpu::TextureViewDimension::D2Array), sampler, words],
        );
        let records_layout = group(wgpu::ShaderStages::VERTEX, &[words; 4]);
        let pages_layout = group(wgpu::ShaderStages::FRAGMENT, &[words, words]);
        let picture_layout =
            group(wgpu::ShaderStages::FRAGMENT, &[colors(wgpu::TextureViewDimension::D2), sampler]);
        let layout = |label, groups: &[&wgpu::BindGroupLayout]| {
            let bind_group_layouts = &groups.iter().copied().map(Some).collect::<Vec<_>>();
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts,
                immediate_size: 0,
            })
        };
        let program = |label, source: &str, groups: &[&wgpu::BindGroupLayout]| {
            let shader =
                wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(source.into()) };
            (layout(label, groups), device.create_shader_module(shader))
        };
        let bilinear = |address_mode| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("tilewright"),
                address_mode_u: address_mode,
                address_mode_v: address_mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            })
        };
        Self {
            grid: program(
                Some("tilewright grid"),
                GRID_SHADER,
                &[&layer_layout, &atlas_layout, &pages_layout],
            ),
            colors: program(
                Some("tilewright colours"),
                COLORS_SHADER,
                &[&layer_layout, &atlas_layout, &pages_layout],
            ),
            quads: program(
                Some("tilewright quads"),
                QUADS_SHADER,
                &[&layer_layout, &atlas_layout, &records_layout],
            ),
            overview: program(
                Some("tilewright overview"),
                OVERVIEW_SHADER,
                &[&layer_layout, &picture_layout, &picture_layout],
            ),
            fused: program(
                Some("tilewright fused run"),
                FUSED_SHADER,
                &[&layer_layout, &picture_layout, &picture_layout],
            ),
            clear_layout: layout(Some("tilewright clearing"), &[&layer_layout]),
            picture_layout,
            layer_layout,
            atlas_layout,
            records_layout,
            pages_layout,
            bilinear: bilinear(wgpu::AddressMode::ClampToEdge),
            repeating: bilinear(wgpu::AddressMode::Repeat),
            compiled: 0,
            made: FxHashMap::default(),
        }
    }

    pub fn get(
        &mut self,
        device: &wgpu::Device,
        target: Target,
        variant: Variant,
        blend: Blend,
    ) -> PipelineSet {
        if let Some(made) = self.made.get(&(target, variant, blend)) {
            return made.clone();
        }
        let set: PipelineSet =
            blend_states(blend).into_iter().map(|state| self.make(device, target, variant, state)).collect();
        self.compiled += set.len();
        self.made.insert((target, variant, blend), set.clone());
        set
    }

    fn make(
        &self,
        device: &wgpu::Device,
        target: Target,
        variant: Variant,
        blend: wgpu::BlendState,
    ) -> wgpu::RenderPipeline {
        let (layout, module) = match variant.pass {
            Pass::Grid { .. } => &self.grid,
            Pass::Colors { .. } => &self.colors,
            Pass::Overview { .. } | Pass::UprightOverview { .. } => &self.overview,
            Pass::Quads { .. } | Pass::PlainQuads { .. } => &self.quads,
            Pass::Fused { .. } | Pass::WholeFused { .. } | Pass::Clear => &self.fused,
        };
        let layout = if variant.pass == Pass::Clear { &self.clear_layout } else { layout };
        let (vertex, fragment) = match variant.pass {
            Pass::Quads { cut: true, .. } => ("cut_vertex", "fragment"),
            Pass::PlainQuads { cut: false } => ("plain_vertex", "plain_fragment"),
            Pass::PlainQuads { cut: true } => ("plain_cut_vertex", "plain_fragment"),
            Pass::UprightOverview { .. } => ("upright_vertex", "upright_fragment"),
            Pass::WholeFused { .. } => ("whole_vertex", "whole_fragment"),
            Pass::Clear => ("clear_vertex", "clear_fragment"),
            _ => ("vertex", "fragment"),
        };
        let replaces = matches!(
            variant.pass,
            Pass::Fused { opaque: true, .. }
                | Pass::WholeFused { opaque: true }
                | Pass::UprightOverview { opaque: true, .. }
                | Pass::Clear
        );
        let attributes = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Float32x3];
        let patches = [vertex_slot(wgpu::VertexBufferLayout {
            array_stride: size_of::<PatchRecord>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &attributes,
        })];
        let (buffers, topology) = match variant.pass {
            Pass::Quads { cut: false, .. } | Pass::PlainQuads { cut: false } => {
                (&[][..], wgpu::PrimitiveTopology::TriangleList)
            }
            _ => (&patches[..], wgpu::PrimitiveTopology::TriangleStrip),
        };
        let constants = variant.constants(target.color_space == ColorSpace::Linear);
        let compilation_options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("tilewright"),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: compilation_options.clone(),
                buffers,
            },
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: target.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(false),
                depth_compare: Some(target.depth_test),
                stencil: wgpu::StencilState::default(),
                bias: wgpu::DepthBiasState::default(),
            }),
            multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options,
                targets: &[Some(wgpu::ColorTargetState {
                    format: target.format,
                    blend: (!replaces).then_some(blend),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
