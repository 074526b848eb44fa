//! The pipelines: one for each target and way of drawing, made on first use.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use tilewright_core::plan::{MaterialSet, Program};
use tilewright_core::{Blend, ColorSpace};

use super::variant::{Pass, Variant, blend_states};
use super::{Target, vertex_slot, wgpu};
use crate::records::{LayerRecord, PatchRecord};
use crate::shaders::Shader;

/// What a shader does besides drawing the art. It reads both from its fourth bind group.
#[derive(Clone, Copy)]
pub(super) struct Effects<'a> {
    pub is_lit: bool,
    pub materials: Option<MaterialSet<'a>>,
}

impl Effects<'_> {
    /// Whether light falls on a layer in this mode. In the others it glows, or tints what has been lit already.
    pub fn takes_light(blend: Blend) -> bool {
        blend == Blend::Normal
    }
}

/// A shader with its effects, and the pipelines that have been made from it.
struct Module {
    shader: wgpu::ShaderModule,
    /// The materials that are compiled into it.
    programs: Vec<Weak<Program>>,
    made: FxHashMap<(Target, Variant, Blend), Arc<[wgpu::RenderPipeline]>>,
}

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
    /// A sampler that takes the nearest texel, and wraps around.
    pub nearest: wgpu::Sampler,
    /// The light's record, its map and a sampler.
    pub light_layout: wgpu::BindGroupLayout,
    /// The same, and then what `material.wgsl` binds and each slot's texture.
    pub material_layout: wgpu::BindGroupLayout,
    /// By shader, whether it is lit, and the key of its materials.
    modules: FxHashMap<(Shader, bool, Option<u64>), Module>,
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
        let record = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let picture = colors(wgpu::TextureViewDimension::D2);
        let (light, materials) = ([record, picture, sampler], [record, words, words, words, sampler]);
        let sampling = |filter, address_mode| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("tilewright"),
                address_mode_u: address_mode,
                address_mode_v: address_mode,
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            })
        };
        Self {
            light_layout: group(wgpu::ShaderStages::VERTEX_FRAGMENT, &light),
            material_layout: group(
                wgpu::ShaderStages::VERTEX_FRAGMENT,
                &[&light[..], &materials, &[picture; 4]].concat(),
            ),
            picture_layout,
            layer_layout,
            atlas_layout,
            records_layout,
            pages_layout,
            bilinear: sampling(wgpu::FilterMode::Linear, wgpu::AddressMode::ClampToEdge),
            repeating: sampling(wgpu::FilterMode::Linear, wgpu::AddressMode::Repeat),
            nearest: sampling(wgpu::FilterMode::Nearest, wgpu::AddressMode::Repeat),
            compiled: 0,
            modules: FxHashMap::default(),
        }
    }

    /// Frees what was made for materials that nobody has any more, and says whether there was any.
    pub fn free_unused(&mut self) -> bool {
        let is_unused = |module: &Module| module.programs.iter().any(|program| program.strong_count() == 0);
        self.modules.extract_if(|_, module| is_unused(module)).count() > 0
    }

    /// A pipeline for each of the [blend states](blend_states).
    pub fn get(
        &mut self,
        device: &wgpu::Device,
        target: Target,
        variant: Variant,
        blend: Blend,
        effects: Effects,
    ) -> Arc<[wgpu::RenderPipeline]> {
        let (shader, Effects { is_lit, materials }) = (variant.pass.shader(), effects);
        let key = (shader, is_lit, materials.map(|set| set.shader_key()));
        let module = self.modules.entry(key).or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(shader.source(is_lit, materials.as_ref()).into());
            let slots = materials.iter().flat_map(MaterialSet::slots);
            Module {
                shader: device
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("tilewright"), source }),
                programs: slots.map(|(_, slot)| Arc::downgrade(slot.program)).collect(),
                made: FxHashMap::default(),
            }
        });
        if let Some(made) = module.made.get(&(target, variant, blend)) {
            return made.clone();
        }
        let module = module.shader.clone();
        let make = |state| self.make(device, (&module, effects), target, variant, state);
        let made: Arc<[_]> = blend_states(blend).into_iter().map(make).collect();
        self.compiled += made.len();
        self.modules.entry(key).and_modify(|it| drop(it.made.insert((target, variant, blend), made.clone())));
        made
    }

    fn layout(&self, device: &wgpu::Device, pass: Pass, effects: Effects) -> wgpu::PipelineLayout {
        let own: &[_] = match pass.shader() {
            _ if pass == Pass::Clear => &[],
            Shader::Grid | Shader::Colors => &[&self.atlas_layout, &self.pages_layout],
            Shader::Quads => &[&self.atlas_layout, &self.records_layout],
            Shader::Overview | Shader::Fused => &[&self.picture_layout; 2],
        };
        let last =
            effects.materials.map(|_| &self.material_layout).or(effects.is_lit.then_some(&self.light_layout));
        let groups = [&self.layer_layout].into_iter().chain(own.iter().copied()).chain(last);
        device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("tilewright"),
            bind_group_layouts: &groups.map(Some).collect::<Vec<_>>(),
            immediate_size: 0,
        })
    }

    fn make(
        &self,
        device: &wgpu::Device,
        (module, effects): (&wgpu::ShaderModule, Effects),
        target: Target,
        variant: Variant,
        blend: wgpu::BlendState,
    ) -> wgpu::RenderPipeline {
        let (vertex, fragment) = match variant.pass {
            Pass::Quads { .. } if effects.materials.is_some() => ("material_vertex", "material_fragment"),
            _ if effects.materials.is_some() => ("vertex", "material_fragment"),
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
            layout: Some(&self.layout(device, variant.pass, effects)),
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
