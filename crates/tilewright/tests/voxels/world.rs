//! Small worlds of blocks, and a host that draws them.

use std::time::Duration;

use fastrand::Rng;
use tilewright::voxel::wgpu30::Renderer;
use tilewright::voxel::{Block, Blocks, Camera, Opacity, Options, Point};
use tilewright::wgpu30::{Target, wgpu};
use tilewright::{Cell, CellRect, Color, Image, LayerKind, Map, Tile, TilesetOptions, Value};

use crate::support::gpu::FORMAT;
use crate::support::{BLUE, GREEN, Gpu, Picture, RED};

pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth24Plus;
pub const SKY: Color = Color::rgb(255, 0, 255);
/// In reading order.
pub const QUARTERS: [Color; 4] = [RED, GREEN, BLUE, Color::WHITE];

/// Each is the tile at its own index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Green,
    Blue,
    /// [`QUARTERS`].
    Quartered,
    /// Black and green pixels by turns.
    Checked,
    /// Blue on the left, and clear on the right. It is cut out without being defined.
    Holed,
    /// Translucent blue, 40% opaque.
    Water,
    /// The same in green.
    Slime,
    /// Green on top, quartered on the sides and blue underneath.
    Turf,
    /// Green for a second, and then blue.
    Blinking,
}

impl Kind {
    pub const STILL: [Self; 8] = [
        Self::Green,
        Self::Blue,
        Self::Quartered,
        Self::Checked,
        Self::Holed,
        Self::Water,
        Self::Slime,
        Self::Turf,
    ];

    pub fn opacity(self) -> Opacity {
        match self {
            Self::Holed | Self::Blinking => Opacity::CutOut,
            Self::Water | Self::Slime => Opacity::Translucent,
            _ => Opacity::Opaque,
        }
    }

    /// Those whose tiles are on its top, sides and bottom.
    pub fn faces(self) -> [Self; 3] {
        if self == Self::Turf { [Self::Green, Self::Quartered, Self::Blue] } else { [self; 3] }
    }
}

#[derive(Clone)]
pub struct World {
    pub map: Map,
    pub blocks: Blocks,
}

impl World {
    pub fn new(height: usize) -> Self {
        Self::with_cells([16, 16], height)
    }

    pub fn with_cells(cell: [u32; 2], height: usize) -> Self {
        let mut map = Map::new(cell).unwrap();
        let sheet = Image::from_fn(9 * cell[0], cell[1], |x, y| {
            let [right, down] = [2 * (x % cell[0]) / cell[0], 2 * y / cell[1]];
            match Kind::STILL.get((x / cell[0]) as usize) {
                Some(Kind::Green) => GREEN,
                Some(Kind::Blue) => BLUE,
                Some(Kind::Quartered) => QUARTERS[(2 * down + right) as usize],
                Some(Kind::Checked) => Color::rgb(0, 254 * ((x + y) % 2) as u8, 0),
                Some(Kind::Holed) => [BLUE, Color::TRANSPARENT][right as usize],
                Some(Kind::Water) => Color { a: 102, ..BLUE },
                Some(Kind::Slime) => Color { a: 102, ..GREEN },
                _ => RED,
            }
        });
        let frames = [Kind::Green, Kind::Blue].map(|kind| (kind as u32, Duration::from_secs(1)));
        map.add_tileset("kinds", &sheet, &TilesetOptions::default().animation(Kind::Blinking as u32, frames))
            .unwrap();
        let layers: Vec<_> = (0..height).map(|_| map.add_layer("blocks", LayerKind::Tiles)).collect();
        let mut world = Self { blocks: Blocks::new(&map, &layers).unwrap(), map };
        for kind in [Kind::Water, Kind::Slime, Kind::Turf] {
            let ([top, side, bottom], tile) = (kind.faces().map(|face| world.tile(face)), world.tile(kind));
            let block = Block::new(tile).top(top).sides(side).bottom(bottom).opacity(kind.opacity());
            world.blocks.define(&world.map, tile, block).unwrap();
        }
        world
    }

    pub fn tile(&self, kind: Kind) -> Tile {
        self.map.tilesets()[0].tile(kind as u32).unwrap()
    }

    pub fn get(&self, [x, y, z]: [i32; 3]) -> Option<Kind> {
        let value = self.map.layer(*self.blocks.layers().get(z as usize)?).get(Cell::new(x, y));
        Kind::STILL.into_iter().find(|&kind| value == Value::Tile(self.tile(kind)))
    }

    pub fn set(&mut self, [x, y, z]: [i32; 3], kind: Option<Kind>) {
        self.fill(CellRect::new(x, y, 1, 1), z as usize, kind);
    }

    pub fn fill(&mut self, rect: CellRect, z: usize, kind: Option<Kind>) {
        let tile = kind.map(|kind| self.tile(kind));
        self.map.layer_mut(self.blocks.layers()[z]).fill(rect, tile).unwrap();
    }

    /// Gives each block of `rect` the kind for its place within it.
    pub fn build(&mut self, rect: CellRect, mut kind_at: impl FnMut([u32; 3]) -> Option<Kind>) {
        for (z, layer) in (0..).zip(self.blocks.layers().to_vec()) {
            let places = (0..rect.height()).flat_map(|y| (0..rect.width()).map(move |x| [x, y, z]));
            let tiles: Vec<_> = places.map(|place| kind_at(place).map(|kind| self.tile(kind))).collect();
            self.map.layer_mut(layer).write(rect, &tiles).unwrap();
        }
    }

    /// Rough ground of `kinds`, 12 layers high, with caves. Its lowest two layers have no holes.
    pub fn rough(rect: CellRect, kinds: &[Kind]) -> Self {
        let mut world = Self::new(12);
        world.build(rect, |[x, y, z]| {
            let roll = |salt: u64, x: u32, y: u32| {
                Rng::with_seed(salt << 40 | u64::from(x) << 20 | u64::from(y)).usize(..840)
            };
            let is_cave = z >= 2 && roll(3 + u64::from(z), x / 2, y / 2) % 7 == 0;
            let is_ground = (z as usize) < 2 + roll(1, x / 5, y / 3) % 10 && !is_cave;
            is_ground.then(|| kinds[roll(2, x / 7, y / 4 + z) % kinds.len()])
        });
        world
    }
}

/// Angles are in degrees.
pub fn camera(size: [u32; 2], [x, y, z]: [f64; 3], yaw: f64, pitch: f64) -> Camera {
    let mut camera = Camera::new(size);
    *camera.set_position(Point::new(x, y, z)).set_direction(yaw.to_radians(), pitch.to_radians()).set_sky(SKY)
}

pub fn exact() -> Options {
    Options::default().wait(true)
}

pub struct Host<'a> {
    gpu: &'a Gpu,
    format: wgpu::TextureFormat,
    samples: u32,
    pub renderer: Renderer,
    pub time: Duration,
}

impl<'a> Host<'a> {
    pub fn new(gpu: &'a Gpu, options: Options) -> Self {
        Self::with_target(gpu, FORMAT, 1, options)
    }

    pub fn with_target(gpu: &'a Gpu, format: wgpu::TextureFormat, samples: u32, options: Options) -> Self {
        let renderer =
            Renderer::new(&gpu.device, Target::new(format).depth(DEPTH).samples(samples), options).unwrap();
        Self { gpu, format, samples, renderer, time: Duration::ZERO }
    }

    pub fn draw(&mut self, world: &World, camera: &Camera) -> Picture {
        let Self { gpu, format, samples, .. } = *self;
        self.renderer.prepare(&gpu.device, &gpu.queue, &world.map, &world.blocks, camera, self.time).unwrap();
        let attachment = |format, samples| {
            gpu.texture(format, camera.viewport(), samples).create_view(&Default::default())
        };
        let (color, depth) = (attachment(format, samples), attachment(DEPTH, samples));
        let resolved = (samples > 1).then(|| attachment(format, 1));
        let load = wgpu::LoadOp::Clear(wgpu::Color { r: 1.0, g: 0.0, b: 1.0, a: 1.0 });
        let mut encoder = gpu.encoder();
        self.renderer.render(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: resolved.as_ref(),
                ops: wgpu::Operations { load, ..Default::default() },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), ..Default::default() }),
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        gpu.queue.submit([encoder.finish()]);
        gpu.read(resolved.unwrap_or(color).texture())
    }
}

/// Only the sky is red, in worlds that are green and blue.
pub fn sky_pixels(picture: &Picture) -> usize {
    picture.pixels.iter().filter(|pixel| pixel[0] > 128).count()
}
