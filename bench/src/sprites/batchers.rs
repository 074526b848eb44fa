//! Other ways to draw the crowd. Each places, turns, tints and culls its sprites as ours does, from an atlas that
//! is prebuilt, into memory that is reused, with one upload and one draw call.

use bytemuck::{Pod, Zeroable};
use tilewright::wgpu30::wgpu::util::DeviceExt;
use tilewright::wgpu30::wgpu::{self, BufferUsages, TextureFormat, TextureUsages, VertexStepMode};

use super::crowd::Crowd;
use crate::host::{FORMAT, FrameTime, Host, SCREEN, descriptor};
use crate::timing::time;

/// Each image has a square of 32 texels.
const ATLAS: [u32; 2] = [1024, 512];
const RECORDS_TO_A_ROW: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Of 20 bytes each, with a static index buffer.
    FourVertices,
    /// Of 24 bytes each, with a depth.
    SixVertices,
    /// A record of 32 bytes is an instance of four vertices.
    Instanced,
    /// The same record is read from a texture by four vertices, with a static index buffer.
    Pulled,
}

struct Piece {
    position: [f32; 2],
    anchor: [f32; 2],
    scale: [f32; 2],
    rotation: f32,
    tint: u32,
    image: u32,
}

struct Region {
    size: [f32; 2],
    /// The left, top, right and bottom edges in the atlas.
    edges: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 2],
    texel: [f32; 2],
    tint: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct DeepVertex {
    vertex: Vertex,
    depth: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record {
    center: [f32; 2],
    half: [f32; 2],
    edges: [u16; 4],
    rotation: f32,
    tint: u32,
}

pub struct Batcher<'a> {
    host: &'a Host,
    crowd: &'a Crowd,
    method: Method,
    /// The width and height of what is shaded.
    pub scissor: [u32; 2],
    frame: i32,
    pieces: Vec<Piece>,
    regions: Vec<Region>,
    /// Room for the longest of the formats.
    words: Vec<u32>,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    records: wgpu::Texture,
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
}

impl<'a> Batcher<'a> {
    pub fn new(host: &'a Host, crowd: &'a Crowd, method: Method) -> Self {
        let (device, count) = (&host.device, crowd.movers.len().next_multiple_of(RECORDS_TO_A_ROW));
        let words = vec![0; count * size_of::<[DeepVertex; 6]>() / 4];
        let buffer = |words: &[u32], usage| {
            let contents = bytemuck::cast_slice(words);
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let indices: Vec<u32> =
            (0..count as u32).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|at| 4 * quad + at)).collect();
        let size = [2 * RECORDS_TO_A_ROW, count / RECORDS_TO_A_ROW].map(|side| side as u32);
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let records = device.create_texture(&descriptor(TextureFormat::Rgba32Uint, size, 1, usage));

        let ((atlas, regions), pipeline) = (atlas(host, crowd), pipeline(device, method));
        let views = [&atlas, &records].map(|texture| texture.create_view(&Default::default()));
        let entry = |(binding, view)| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::TextureView(view),
        };
        let entries: Vec<_> = (0..=u32::from(method == Method::Pulled)).zip(&views).map(entry).collect();
        let layout = &pipeline.get_bind_group_layout(0);
        let piece = |image| Piece {
            position: [0.0; 2],
            anchor: [0.5, 1.0],
            scale: [1.0; 2],
            rotation: 0.0,
            tint: !0,
            image,
        };
        Self {
            host,
            crowd,
            method,
            scissor: SCREEN,
            frame: 0,
            pieces: crowd.movers.iter().map(|mover| piece(mover.image as u32)).collect(),
            regions,
            vertices: buffer(&words, BufferUsages::VERTEX | BufferUsages::COPY_DST),
            indices: buffer(&indices, BufferUsages::INDEX),
            words,
            records,
            bind_group: device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries: &entries,
            }),
            pipeline,
        }
    }

    /// Moving the sprites is the game's work, and is not timed.
    pub fn frame(&mut self) -> FrameTime {
        self.frame += 1;
        for (piece, mover) in self.pieces.iter_mut().zip(&self.crowd.movers) {
            piece.position = mover.position(self.frame);
        }
        let mut count = 0;
        let prepare = time(|| count = self.upload());
        self.host.frame(prepare, |pass| {
            pass.set_scissor_rect(0, 0, self.scissor[0], self.scissor[1]);
            self.record(count, pass);
        })
    }

    /// Gives the number of sprites in view.
    fn upload(&mut self) -> u32 {
        let (count, bytes) = match self.method {
            Method::FourVertices => self.fill(|placed| placed.vertices()),
            Method::SixVertices => self.fill(|placed| {
                let [a, b, c, d] = placed.vertices().map(|vertex| DeepVertex { vertex, depth: 0.0 });
                [a, b, c, c, b, d]
            }),
            Method::Instanced | Method::Pulled => self.fill(|placed| Record {
                center: placed.center,
                half: placed.half,
                edges: placed.region.edges.map(|edge| edge as u16),
                rotation: placed.piece.rotation,
                tint: placed.piece.tint,
            }),
        };
        let (queue, filled) = (&self.host.queue, bytemuck::cast_slice(&self.words));
        if self.method == Method::Pulled {
            let bytes_per_row = Some((RECORDS_TO_A_ROW * size_of::<Record>()) as u32);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
            queue.write_texture(self.records.as_image_copy(), filled, layout, self.records.size());
        } else {
            queue.write_buffer(&self.vertices, 0, &filled[..bytes]);
        }
        count as u32
    }

    /// Gives the number of sprites in view, and their bytes.
    fn fill<T: Pod>(&mut self, expand: impl Fn(Placed) -> T) -> (usize, usize) {
        let out: &mut [T] =
            bytemuck::cast_slice_mut(&mut self.words[..self.pieces.len() * size_of::<T>() / 4]);
        let mut count = 0;
        for piece in &self.pieces {
            if let Some(placed) = Placed::new(piece, &self.regions[piece.image as usize]) {
                out[count] = expand(placed);
                count += 1;
            }
        }
        (count, count * size_of::<T>())
    }

    fn record(&self, count: u32, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        match self.method {
            Method::FourVertices | Method::Pulled => pass.draw_indexed(0..6 * count, 0, 0..1),
            Method::SixVertices => pass.draw(0..6 * count, 0..1),
            Method::Instanced => pass.draw(0..4, 0..count),
        }
    }
}

/// A sprite that is in view.
struct Placed<'a> {
    piece: &'a Piece,
    region: &'a Region,
    center: [f32; 2],
    half: [f32; 2],
    /// From the centre to the middles of its right and bottom edges.
    axes: [[f32; 2]; 2],
}

impl<'a> Placed<'a> {
    #[inline(always)]
    fn new(piece: &'a Piece, region: &'a Region) -> Option<Self> {
        let half = [0, 1].map(|at| region.size[at] * piece.scale[at] * 0.5);
        let (sin, cos) = if piece.rotation == 0.0 { (0.0, 1.0) } else { piece.rotation.sin_cos() };
        let axes @ [right, down] = [[cos * half[0], sin * half[0]], [-sin * half[1], cos * half[1]]];
        let [across, along] = piece.anchor.map(|anchor| 1.0 - 2.0 * anchor);
        let center = [0, 1].map(|at| piece.position[at] + right[at] * across + down[at] * along);
        let shows = |at: usize| {
            let middle = SCREEN[at] as f32 / 2.0;
            (center[at] - middle).abs() < middle + right[at].abs() + down[at].abs()
        };
        (shows(0) & shows(1)).then_some(Self { piece, region, center, half, axes })
    }

    #[inline(always)]
    fn vertices(&self) -> [Vertex; 4] {
        let ([left, top, right, bottom], [x, y], [across, down]) =
            (self.region.edges, self.center, self.axes);
        let corner = |u: f32, v: f32, texel| Vertex {
            position: [x + across[0] * u + down[0] * v, y + across[1] * u + down[1] * v],
            texel,
            tint: self.piece.tint,
        };
        [
            corner(-1.0, -1.0, [left, top]),
            corner(1.0, -1.0, [right, top]),
            corner(-1.0, 1.0, [left, bottom]),
            corner(1.0, 1.0, [right, bottom]),
        ]
    }
}

/// The images' pixels are all opaque or all zero, and so premultiplied already.
fn atlas(host: &Host, crowd: &Crowd) -> (wgpu::Texture, Vec<Region>) {
    let mut texels = vec![[0u8; 4]; (ATLAS[0] * ATLAS[1]) as usize];
    let place = |(image, index): (&tilewright::Image, u32)| {
        let ([width, height], left, top) = (image.size(), index % 32 * 32, index / 32 * 32);
        for (&pixel, at) in image.rgba().as_chunks().0.iter().zip(0..) {
            texels[((top + at / width) * ATLAS[0] + left + at % width) as usize] = pixel;
        }
        let edges = [left, top, left + width, top + height].map(|edge| edge as f32);
        Region { size: [width as f32, height as f32], edges }
    };
    let regions = crowd.images.iter().zip(0..).map(place).collect();
    let descriptor = descriptor(FORMAT, ATLAS, 1, TextureUsages::TEXTURE_BINDING);
    (
        host.device.create_texture_with_data(
            &host.queue,
            &descriptor,
            Default::default(),
            texels.as_flattened(),
        ),
        regions,
    )
}

fn pipeline(device: &wgpu::Device, method: Method) -> wgpu::RenderPipeline {
    let vertex = &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4];
    let record = &wgpu::vertex_attr_array![0 => Uint32x4, 1 => Uint32x4];
    let layout = |stride: usize, step_mode, attributes| {
        vec![Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })]
    };
    let (entry_point, buffers) = match method {
        Method::FourVertices => {
            ("expanded", layout(size_of::<Vertex>(), VertexStepMode::Vertex, &vertex[..]))
        }
        Method::SixVertices => ("expanded", layout(size_of::<DeepVertex>(), VertexStepMode::Vertex, vertex)),
        Method::Instanced => ("instanced", layout(size_of::<Record>(), VertexStepMode::Instance, record)),
        Method::Pulled => ("pulled", Vec::new()),
    };
    let topology = match method {
        Method::Instanced => wgpu::PrimitiveTopology::TriangleStrip,
        _ => wgpu::PrimitiveTopology::TriangleList,
    };
    let module = &device.create_shader_module(wgpu::include_wgsl!("batchers.wgsl"));
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(entry_point),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            buffers: &buffers,
        },
        primitive: wgpu::PrimitiveState { topology, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
