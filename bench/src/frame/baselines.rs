//! The usual ways to draw tiles and terrain. Each has everything prebuilt and is one draw call.

use anyhow::Result;
use tilewright::wgpu30::wgpu::BindingResource::{Sampler, TextureView};
use tilewright::wgpu30::wgpu::util::DeviceExt;
use tilewright::wgpu30::wgpu::{self, BufferUsages, TextureFormat};
use tilewright::{ColorSpace, Image, Map};
use tilewright_core::area::Area;
use tilewright_core::plan::{Plan, ViewParams};

use super::{CORNER, camera};
use crate::host::{FORMAT, Host, SCREEN, descriptor};
use crate::world_files::Cells;

pub struct Baseline {
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
    /// Vertices and indices, unless it is one triangle over the screen.
    mesh: Option<[wgpu::Buffer; 2]>,
}

impl Baseline {
    /// An indexed mesh of the visible cells over a mipmapped atlas. `sheet` is one row of opaque tiles.
    pub fn quad_per_cell(host: &Host, cells: &Cells, sheet: &Image, cell_pixels: u32) -> Self {
        let [columns, rows] = SCREEN.map(|side| side.div_ceil(cell_pixels) as usize);
        let tile_width = 16.0 / sheet.size()[0] as f32;
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
            let tile = cells.at(CORNER[0] + x, CORNER[1] + y) - 1;
            indices.extend([0, 1, 2, 2, 1, 3].map(|corner| vertices.len() as u32 + corner));
            vertices.extend([(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| {
                let along = |cell: usize, axis: usize| {
                    2.0 * (cell as u32 * cell_pixels) as f32 / SCREEN[axis] as f32 - 1.0
                };
                [along(x + dx, 0), -along(y + dy, 1), (tile + dx as u32) as f32 * tile_width, dy as f32]
            }));
        }
        let buffer = |contents, usage| {
            host.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let mesh = [
            buffer(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX),
            buffer(bytemuck::cast_slice(&indices), BufferUsages::INDEX),
        ];
        let atlas = mipmapped(host, sheet.size(), sheet.rgba().as_chunks().0.to_vec());
        // The default filter, nearest, is the cheapest that draws these zooms right.
        let sampler = host.device.create_sampler(&Default::default());
        Self::new(host, "quad", [(0, TextureView(&atlas)), (1, Sampler(&sampler))], Some(mesh))
    }

    /// One triangle, whose pixels read their four parts from a texture of the view and load a texel of each.
    pub fn four_loads(host: &Host, map: &Map) -> Result<Self> {
        let camera = camera(16);
        let plan = Plan::new(ViewParams::new(map, &camera, ColorSpace::Gamma))?;
        let area = Area::new(CORNER[0] as i64 - 1, CORNER[1] as i64 - 1, 128, 128);
        let mut tiles = Vec::new();
        let Some(ground) = plan.grids().next() else { anyhow::bail!("the ground is not a grid layer") };
        ground.source.resolve(area, &mut tiles, &mut Vec::new());
        let parts = texture(host, TextureFormat::Rgba16Uint, [128, 128], 1, bytemuck::cast_slice(&tiles));

        let texel = |at: u32| {
            let (x, y) = (at % 256, at / 256);
            let slot = y / 16 * 16 + x / 16;
            if slot < plan.atlas_data.slot_count() {
                plan.atlas_data.mips()[0].texels(plan.atlas_data.tile(slot))[(y % 16 * 16 + x % 16) as usize]
            } else {
                [0; 4]
            }
        };
        let atlas =
            texture(host, FORMAT, [256, 256], 1, Vec::from_iter((0..256 * 256).map(texel)).as_flattened());
        Ok(Self::new(host, "terrain", [(0, TextureView(&atlas)), (2, TextureView(&parts))], None))
    }

    fn new(
        host: &Host,
        name: &str,
        bindings: [(u32, wgpu::BindingResource); 2],
        mesh: Option<[wgpu::Buffer; 2]>,
    ) -> Self {
        let module = &host.device.create_shader_module(wgpu::include_wgsl!("baselines.wgsl"));
        let attributes = &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2];
        let buffers = [Some(wgpu::VertexBufferLayout {
            array_stride: 16,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes,
        })];
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let pipeline = host.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(name),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&format!("{name}_vertex")),
                compilation_options: Default::default(),
                buffers: if mesh.is_some() { &buffers } else { &[] },
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(&format!("{name}_fragment")),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })],
            }),
            multiview_mask: None,
            cache: None,
        });
        let entries = bindings.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let layout = &pipeline.get_bind_group_layout(0);
        let bind_group = host.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        });
        Self { pipeline, bind_group, mesh }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        let Some([vertices, indices]) = &self.mesh else { return pass.draw(0..3, 0..1) };
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..(indices.size() / 4) as u32, 0, 0..1);
    }
}

/// An atlas of 16 px tiles, with levels down to one texel to a tile.
fn mipmapped(host: &Host, size: [u32; 2], texels: Vec<[u8; 4]>) -> wgpu::TextureView {
    let mut levels = texels.clone();
    for side in [2, 4, 8, 16] {
        let [width, height] = size.map(|length| length / side);
        levels.extend((0..width * height).map(|at| {
            let corner = at / width * side * size[0] + at % width * side;
            let square = || {
                (0..side * side).map(|step| texels[(corner + step / side * size[0] + step % side) as usize])
            };
            [0, 1, 2, 3].map(|channel| {
                ((square().map(|texel| u32::from(texel[channel])).sum::<u32>() + side * side / 2)
                    / (side * side)) as u8
            })
        }));
    }
    texture(host, FORMAT, size, 5, levels.as_flattened())
}

fn texture(
    host: &Host,
    format: TextureFormat,
    size: [u32; 2],
    levels: u32,
    bytes: &[u8],
) -> wgpu::TextureView {
    let descriptor = descriptor(format, size, levels, wgpu::TextureUsages::TEXTURE_BINDING);
    host.device
        .create_texture_with_data(&host.queue, &descriptor, Default::default(), bytes)
        .create_view(&Default::default())
}
