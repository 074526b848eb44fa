//! From a view's lights to its light map: a texture that scrolls with the view, in which a block is drawn again only
//! when a light that reaches it has changed.

use std::hash::BuildHasher;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{I64Vec2, UVec2, Vec2};
use rustc_hash::FxBuildHasher;
use tilewright_core::area::Area;
use tilewright_core::light::{BLOCK_SHIFT, Falloff, LightCache, LightPlan};
use tilewright_core::plan::BlockSet;
use tilewright_core::{Blend, Lighting};
use wgpu::util::DeviceExt;

use super::compositor::begin_pass;
use super::frame::Frame;
use super::texture::bind;
use super::variant::blend_states;
use super::{texture_2d, vertex_slot, wgpu};
use crate::scroll::unwrapped;
use crate::shaders::LIGHT_MAP_SHADER;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// `Wedge` in `light_map.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct WedgeRecord {
    vectors: [[f32; 2]; 6],
    falloff: Falloff,
}

/// The pipelines that draw light maps.
pub(super) struct LightPass {
    clear: wgpu::RenderPipeline,
    add: wgpu::RenderPipeline,
}

/// What one view keeps for its light.
#[derive(Default)]
pub(super) struct ViewLight {
    cache: LightCache,
    map: Option<LightMap>,
}

struct LightMap {
    size: UVec2,
    texture: wgpu::TextureView,
    record: wgpu::Buffer,
    /// A hash of what each block holds.
    versions: Vec<u64>,
}

/// What a lit draw reads.
#[derive(Clone)]
pub(super) struct LightBinding {
    pub bind_group: wgpu::BindGroup,
    parts: (wgpu::Buffer, wgpu::TextureView, wgpu::Sampler),
}

fn resources(
    (record, texture, sampler): &(wgpu::Buffer, wgpu::TextureView, wgpu::Sampler),
) -> [wgpu::BindingResource<'_>; 3] {
    [
        record.as_entire_binding(),
        wgpu::BindingResource::TextureView(texture),
        wgpu::BindingResource::Sampler(sampler),
    ]
}

impl LightBinding {
    pub fn resources(&self) -> [wgpu::BindingResource<'_>; 3] {
        resources(&self.parts)
    }
}

impl ViewLight {
    pub fn bytes(&self) -> u64 {
        self.map.as_ref().map_or(0, |map| 4 * map.size.as_u64vec2().element_product() + map.record.size())
    }
}

impl LightPass {
    pub const PIPELINES: usize = 2;

    pub fn new(device: &wgpu::Device) -> Self {
        let (label, source) = (Some("tilewright light"), wgpu::ShaderSource::Wgsl(LIGHT_MAP_SHADER.into()));
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let attributes = wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x3, 4 => Float32x2, 5 => Float32x3
        ];
        let wedges = [vertex_slot(wgpu::VertexBufferLayout {
            array_stride: size_of::<WedgeRecord>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &attributes,
        })];
        let pipeline = |[vertex, fragment]: [&str; 2], buffers, blend| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers,
                },
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: wgpu::MultisampleState::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let sum = blend_states(Blend::Add).pop();
        Self {
            clear: pipeline(["clear_vertex", "clear_fragment"], &[], None),
            add: pipeline(["vertex", "fragment"], &wedges, sum),
        }
    }

    /// Brings a view's light map up to date, and submits what that takes.
    pub fn update(&self, frame: &mut Frame, view: &mut ViewLight, lighting: &Lighting) -> LightBinding {
        let ([width, height], longest) =
            (frame.camera.viewport(), frame.device.limits().max_texture_dimension_2d);
        let plan = view.cache.plan(
            lighting,
            frame.map,
            frame.camera,
            Area::new(0, 0, width.into(), height.into()),
            longest,
        );
        let needed = UVec2::new(plan.texels.width() as u32, plan.texels.height() as u32);
        view.map.take_if(|map| {
            map.size.cmplt(needed).any() || map.size.element_product() / 4 > needed.element_product()
        });
        let roomy = (needed + (1 << BLOCK_SHIFT)).min(UVec2::splat(longest >> BLOCK_SHIFT << BLOCK_SHIFT));
        let map = view.map.get_or_insert_with(|| LightMap::new(frame.device, roomy));
        let stale = map.move_on(&plan);
        if stale.count() > 0 {
            self.draw(frame, map, &plan, &stale);
        }

        let (size, corner) = (map.size.as_dvec2(), I64Vec2::new(plan.texels.x0, plan.texels.y0));
        let [across, down, at_corner] = [
            plan.texel_from_screen.x_axis,
            plan.texel_from_screen.y_axis,
            plan.texel_from_screen.translation + corner.rem_euclid(map.size.as_i64vec2()).as_dvec2(),
        ]
        .map(|texels| (texels / size).as_vec2());
        let record: [[f32; 4]; 3] = [
            [across.x, across.y, down.x, down.y],
            [at_corner.x, at_corner.y, 0.0, 0.0],
            plan.ambient.extend(0.0).into(),
        ];
        frame.queue.write_buffer(&map.record, 0, bytemuck::bytes_of(&record));
        frame.budget.stats.parameter_bytes += map.record.size();
        let sampler = if plan.filtered { &frame.pipelines.repeating } else { &frame.pipelines.nearest };
        let parts = (map.record.clone(), map.texture.clone(), sampler.clone());
        LightBinding {
            bind_group: bind(frame.device, &frame.pipelines.light_layout, resources(&parts)),
            parts,
        }
    }

    fn draw(&self, frame: &mut Frame, map: &LightMap, plan: &LightPlan, stale: &BlockSet) {
        let (mut wedges, mut parts) = (Vec::new(), Vec::<(Area, Range<u32>)>::new());
        for (texels, corner) in unwrapped(plan.texels, map.size) {
            for area in stale.areas(texels) {
                let first = wedges.len() as u32;
                for light in plan.lights.iter().filter(|light| !light.texels.intersection(area).is_empty()) {
                    let (center, texel) =
                        ((light.center - corner.as_dvec2()).as_vec2(), map.size.as_vec2().recip());
                    let reaching = light.wedges().filter(|&(wedge, depths)| {
                        !light.texels_of(wedge, depths).intersection(area).is_empty()
                    });
                    wedges.extend(reaching.map(|(wedge, depths)| WedgeRecord {
                        vectors:
                            [center, wedge.axis, wedge.slopes, wedge.far_edge, depths, texel].map(Vec2::into),
                        falloff: light.falloff,
                    }));
                }
                parts.push((area.moved(-corner.x, -corner.y), first..wedges.len() as u32));
            }
        }
        let stats = &mut frame.budget.stats;
        stats.lights_drawn += plan.lights.iter().filter(|light| stale.touches(light.texels)).count();
        stats.parameter_bytes += size_of_val(&wedges[..]) as u64;

        let mut encoder = frame.device.create_command_encoder(&Default::default());
        let mut pass = begin_pass(&mut encoder, &map.texture, wgpu::LoadOp::Load);
        let draw = |pass: &mut wgpu::RenderPass, area: &Area, instances| {
            pass.set_scissor_rect(area.x0 as u32, area.y0 as u32, area.width() as u32, area.height() as u32);
            pass.draw(0..4, instances);
        };
        pass.set_pipeline(&self.clear);
        parts.iter().for_each(|(area, _)| draw(&mut pass, area, 0..1));
        if !wedges.is_empty() {
            let buffer = frame.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("tilewright light"),
                contents: bytemuck::cast_slice(&wedges),
                usage: wgpu::BufferUsages::VERTEX,
            });
            pass.set_pipeline(&self.add);
            pass.set_vertex_buffer(0, buffer.slice(..));
            parts
                .into_iter()
                .filter(|(_, wedges)| !wedges.is_empty())
                .for_each(|(area, wedges)| draw(&mut pass, &area, wedges));
        }
        drop(pass);
        frame.queue.submit([encoder.finish()]);
    }
}

impl LightMap {
    fn new(device: &wgpu::Device, size: UVec2) -> Self {
        let extent = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        Self {
            size,
            texture: texture_2d(device, "tilewright light", extent, FORMAT, usage, 1)
                .create_view(&Default::default()),
            record: device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("tilewright light"),
                size: size_of::<[[f32; 4]; 3]>() as u64,
                usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            }),
            versions: vec![0; (size >> BLOCK_SHIFT).element_product() as usize],
        }
    }

    /// Gives the blocks that differ in `plan`, which the caller must draw. A dark block has version 0 wherever it is.
    fn move_on(&mut self, plan: &LightPlan) -> BlockSet {
        let (blocks, grid) = (plan.texels.blocks(BLOCK_SHIFT), (self.size >> BLOCK_SHIFT).as_i64vec2());
        let mut sums = vec![0u64; blocks.count() as usize];
        for light in &plan.lights {
            for (x, y) in light.texels.blocks(BLOCK_SHIFT).intersection(blocks).points() {
                let sum = &mut sums[blocks.index(x, y)];
                *sum = sum.wrapping_add(light.version);
            }
        }
        BlockSet::from_fn(blocks, |x, y| {
            let (sum, at) = (sums[blocks.index(x, y)], I64Vec2::new(x, y).rem_euclid(grid));
            let version = if sum == 0 { 0 } else { FxBuildHasher.hash_one((sum, x, y, plan.level)) };
            std::mem::replace(&mut self.versions[(at.y * grid.x + at.x) as usize], version) != version
        })
    }
}
