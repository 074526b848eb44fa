//! The usual way to draw blocks: four 36-byte vertices for every face that shows, in a buffer for each chunk.
//!
//! Everything is prebuilt and sorted, back faces are culled by the GPU, and tiles are layers of an array with hardware
//! mipmaps. It has only the chunks within the radius, and no faces under the world or at the edge of those chunks.

use anyhow::Result;
use tilewright::voxel::{Blocks, Camera, Opacity};
use tilewright::wgpu30::wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};
use tilewright::wgpu30::wgpu::{self, BufferUsages};
use tilewright::{CellRect, Map, Tile};
use tilewright_core::raw::{atlas_data, tile_number};
use tilewright_voxel::mesh::Face;
use tilewright_voxel::stack::{BlockStyle, Stack};

use super::{DEPTH, sky};
use crate::host::{FORMAT, Host, descriptor};

const CHUNK: usize = 32;
const PADDED: usize = CHUNK + 2;
const PASSES: [(Opacity, &str); 3] =
    [(Opacity::Opaque, "opaque"), (Opacity::CutOut, "cut_out"), (Opacity::Translucent, "translucent")];

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Vertex {
    /// From the camera, which only turns.
    position: [f32; 3],
    normal: [f32; 3],
    uv: [f32; 2],
    layer: u32,
}

struct Pass {
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
    chunks: Vec<wgpu::Buffer>,
}

pub struct Faces {
    passes: Vec<Pass>,
    indices: wgpu::Buffer,
    eye: wgpu::Buffer,
}

impl Faces {
    pub fn new(host: &Host, map: &Map, blocks: &Blocks, camera: &Camera) -> Result<Self> {
        let buffer = |contents: &[u8], usage| {
            host.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let (mut chunks, mut most): ([Vec<wgpu::Buffer>; 3], u32) = (Default::default(), 0);
        for corner in chunks_in_reach(camera) {
            for (buffers, vertices) in chunks.iter_mut().zip(mesh(map, blocks, camera, corner)?) {
                most = most.max(vertices.len() as u32 / 4);
                buffers.extend(
                    (!vertices.is_empty())
                        .then(|| buffer(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX)),
                );
            }
        }
        chunks[Opacity::Translucent as usize].reverse();
        let indices: Vec<u32> =
            (0..most).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|at| 4 * quad + at)).collect();
        let (eye, tiles) =
            (buffer(&[0; 80], BufferUsages::UNIFORM | BufferUsages::COPY_DST), tile_array(host, map));
        let sampler = host.device.create_sampler(&wgpu::SamplerDescriptor {
            min_filter: wgpu::FilterMode::Linear,
            // One level, as in ours.
            mipmap_filter: wgpu::MipmapFilterMode::Nearest,
            ..Default::default()
        });
        let pass = |((opacity, name), chunks)| {
            let pipeline = pipeline(host, opacity, name);
            let resources = [
                eye.as_entire_binding(),
                wgpu::BindingResource::TextureView(&tiles),
                wgpu::BindingResource::Sampler(&sampler),
            ];
            let entries: Vec<_> = (0..)
                .zip(resources)
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
                .collect();
            let layout = &pipeline.get_bind_group_layout(0);
            let bind_group = host.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries: &entries,
            });
            Pass { pipeline, bind_group, chunks }
        };
        let passes = PASSES.into_iter().zip(chunks).map(pass).collect();
        Ok(Self { passes, indices: buffer(bytemuck::cast_slice(&indices), BufferUsages::INDEX), eye })
    }

    pub fn vertex_bytes(&self) -> u64 {
        self.passes.iter().flat_map(|pass| &pass.chunks).map(wgpu::Buffer::size).sum()
    }

    pub fn draw(&self, host: &Host, camera: &Camera, pass: &mut wgpu::RenderPass) {
        let eye =
            [camera.clip_from_offset().as_flattened(), &sky(camera), &[camera.radius() as f32]].concat();
        host.queue.write_buffer(&self.eye, 0, bytemuck::cast_slice(&eye));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for Pass { pipeline, bind_group, chunks } in &self.passes {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bind_group, &[]);
            for chunk in chunks {
                pass.set_vertex_buffer(0, chunk.slice(..));
                pass.draw_indexed(0..6 * (chunk.size() / size_of::<[Vertex; 4]>() as u64) as u32, 0, 0..1);
            }
        }
    }
}

/// Their top left cells, the nearest first.
fn chunks_in_reach(camera: &Camera) -> Vec<[i32; 2]> {
    let (eye, side, reach) = (camera.position(), CHUNK as i32, camera.radius() as i32 / CHUNK as i32);
    let starts =
        |at: f64| (-reach..=reach).map(move |chunk| ((at.floor() as i32).div_euclid(side) + chunk) * side);
    let gap = |at: f64, start: i32| at - at.clamp(start.into(), (start + side).into());
    let distance = |&[x, y]: &[i32; 2]| gap(eye.x, x).hypot(gap(eye.y, y));
    let mut corners: Vec<_> = starts(eye.y).flat_map(|y| starts(eye.x).map(move |x| [x, y])).collect();
    corners.retain(|corner| distance(corner) < f64::from(camera.radius()));
    corners.sort_by(|one, other| distance(one).total_cmp(&distance(other)));
    corners
}

/// A chunk's vertices, by opacity.
fn mesh(map: &Map, blocks: &Blocks, camera: &Camera, [left, top]: [i32; 2]) -> Result<[Vec<Vertex>; 3]> {
    let (height, eye) = (blocks.layers().len(), camera.position());
    let (stack, mut tiles) =
        (Stack::new(map, blocks, height), vec![None::<Tile>; PADDED * PADDED * (height + 1)]);
    for (&layer, slab) in blocks.layers().iter().zip(tiles.chunks_mut(PADDED * PADDED)) {
        map.layer(layer).read(CellRect::new(left - 1, top - 1, PADDED as u32, PADDED as u32), slab)?;
    }
    let styles: Vec<Option<BlockStyle>> =
        tiles.iter().map(|tile| stack.style(tile_number((*tile)?))).collect();
    let mut vertices: [Vec<Vertex>; 3] = Default::default();
    for (x, y, z) in
        (0..CHUNK * CHUNK * height).map(|at| (at % CHUNK, at / CHUNK % CHUNK, at / (CHUNK * CHUNK)))
    {
        let at = (z * PADDED + y + 1) * PADDED + x + 1;
        let Some(style) = styles[at] else { continue };
        let block = [f64::from(left) + x as f64 - eye.x, f64::from(top) + y as f64 - eye.y, z as f64 - eye.z];
        for face in Face::ALL {
            let [dx, dy, dz] = face.normal().map(|step| step as isize);
            let beside = at.checked_add_signed((dz * PADDED as isize + dy) * PADDED as isize + dx);
            let is_hidden = beside.is_none_or(|beside| {
                tiles[beside] == tiles[at] || styles[beside].is_some_and(|it| it.opacity == Opacity::Opaque)
            });
            if !is_hidden {
                vertices[style.opacity as usize].extend(corners(block, face, style.slots[face.slot_index()]));
            }
        }
    }
    Ok(vertices)
}

fn corners(block: [f64; 3], face: Face, layer: u32) -> [Vertex; 4] {
    let (normal, [across, up]) = (face.normal().map(|step| step as f32), face.plane());
    [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|uv: [f32; 2]| {
        let mut within = normal.map(|step| step.max(0.0));
        within[across] = if matches!(face, Face::East | Face::North) { 1.0 - uv[0] } else { uv[0] };
        within[up] = if face == Face::Top { uv[1] } else { 1.0 - uv[1] };
        let position = std::array::from_fn(|axis| (block[axis] + f64::from(within[axis])) as f32);
        Vertex { position, normal, uv, layer }
    })
}

fn tile_array(host: &Host, map: &Map) -> wgpu::TextureView {
    let (mips, slots) = (atlas_data(map).mips(), atlas_data(map).slot_count());
    let texels: Vec<[u8; 4]> = (0..slots)
        .flat_map(|slot| mips.iter().flat_map(move |mip| mip.texels(atlas_data(map).tile(slot))))
        .copied()
        .collect();
    let mut array =
        descriptor(FORMAT, map.cell_size(), mips.len() as u32, wgpu::TextureUsages::TEXTURE_BINDING);
    array.size.depth_or_array_layers = slots;
    let order = TextureDataOrder::LayerMajor;
    host.device
        .create_texture_with_data(&host.queue, &array, order, texels.as_flattened())
        .create_view(&Default::default())
}

fn pipeline(host: &Host, opacity: Opacity, fragment: &str) -> wgpu::RenderPipeline {
    let module = &host.device.create_shader_module(wgpu::include_wgsl!("faces.wgsl"));
    let is_blended = opacity == Opacity::Translucent;
    host.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Uint32],
            })],
        },
        primitive: wgpu::PrimitiveState {
            front_face: wgpu::FrontFace::Cw,
            cull_mode: Some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(!is_blended),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format: FORMAT,
                blend: is_blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
