//! What the tests share: art, maps and back ends.

pub mod gpu;
pub mod picture;
pub mod scene;
pub mod town;

use std::time::Duration;

use fastrand::Rng;
use tilewright::{
    Camera, CellRect, Color, Flip, Image, LayerId, LayerKind, Layout, Lighting, Map, MapPoint, ScreenPoint,
    Sprites, Terrain, TerrainOptions, Tile, Tileset, TilesetOptions, cpu,
};

pub use self::gpu::Gpu;
pub use self::picture::Picture;

pub const RED: Color = Color::rgb(255, 0, 0);
pub const GREEN: Color = Color::rgb(0, 255, 0);
pub const BLUE: Color = Color::rgb(0, 0, 255);

pub enum Backend {
    Cpu(cpu::Renderer),
    Gpu(Box<Gpu>),
}

impl Backend {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Cpu(cpu::Renderer::new())].into_iter().chain(Gpu::all().map(|gpu| Self::Gpu(Box::new(gpu))))
    }

    pub fn set_lighting(&mut self, lighting: impl Into<Option<Lighting>>) {
        match self {
            Self::Cpu(renderer) => renderer.set_lighting(lighting),
            Self::Gpu(gpu) => gpu.view.set_lighting(lighting),
        }
    }

    pub fn draw(&mut self, map: &Map, camera: &Camera) -> Picture {
        self.draw_at(map, camera, Duration::ZERO)
    }

    pub fn draw_at(&mut self, map: &Map, camera: &Camera, time: Duration) -> Picture {
        self.draw_with(map, &Sprites::new(), camera, time)
    }

    pub fn draw_with(&mut self, map: &Map, sprites: &Sprites, camera: &Camera, time: Duration) -> Picture {
        match self {
            Self::Gpu(gpu) => gpu.draw_with(map, sprites, camera, time),
            Self::Cpu(renderer) => {
                // Not clear, so that a pixel which the renderer skips shows up.
                let mut picture = Picture::from_fn("cpu", camera.viewport(), |_, _| [255, 0, 255, 255]);
                renderer
                    .draw(
                        map,
                        sprites,
                        camera,
                        &cpu::Frame::default().time(time),
                        picture.pixels.as_flattened_mut(),
                    )
                    .unwrap();
                picture
            }
        }
    }
}

/// The CPU's picture.
pub fn drawn(map: &Map, camera: &Camera) -> Picture {
    Backend::Cpu(cpu::Renderer::new()).draw(map, camera)
}

/// At 1:1, with this map pixel in its top left corner.
pub fn camera_at(x: f64, y: f64, viewport: [u32; 2]) -> Camera {
    *Camera::new(viewport).pin(MapPoint::new(x, y), ScreenPoint::new(0.0, 0.0))
}

pub fn bytes(Color { r, g, b, a }: Color) -> [u8; 4] {
    [r, g, b, a]
}

pub fn color_at(image: &Image, x: u32, y: u32) -> Color {
    let [r, g, b, a] = image.rgba().as_chunks().0[(y * image.size()[0] + x) as usize];
    Color::rgba(r, g, b, a)
}

/// Random colours, each with one of `alphas`.
pub fn noise(rng: &mut Rng, [width, height]: [u32; 2], alphas: &[u8]) -> Image {
    Image::from_fn(width, height, |_, _| {
        Color::rgba(rng.u8(..), rng.u8(..), rng.u8(..), alphas[rng.usize(..alphas.len())])
    })
}

/// A tileset with a tile of each colour.
pub fn swatches(map: &mut Map, colors: &[Color]) -> Tileset {
    let [width, height] = map.cell_size();
    let image = Image::from_fn(width * colors.len() as u32, height, |x, _| colors[(x / width) as usize]);
    map.add_tileset("swatches", &image, &TilesetOptions::default()).unwrap()
}

pub fn all_flips() -> [Flip; 8] {
    let each = |on: bool, flip: Flip| if on { flip } else { Flip::NONE };
    std::array::from_fn(|n| {
        each(n & 1 > 0, Flip::DIAGONAL) | each(n & 2 > 0, Flip::VERTICAL) | each(n & 4 > 0, Flip::HORIZONTAL)
    })
}

/// A terrain layer with shadows and holes under a sparse layer of flipped, translucent tiles.
pub struct Meadow {
    pub map: Map,
    pub ground: LayerId,
    pub details: LayerId,
    pub terrains: Vec<Terrain>,
    pub tiles: Vec<Tile>,
}

impl Meadow {
    /// The same seed gives the same cells wherever `rect` is.
    pub fn new(mut map: Map, rect: CellRect, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let sheet_size = map.cell_size().map(|side| 4 * side);
        let options = TerrainOptions::default().layout(Layout::Binary).shadow([1, 2], 0.4);
        let terrains: Vec<Terrain> = [&[255][..], &[0, 255], &[0, 128, 255], &[0, 255, 255]]
            .iter()
            .enumerate()
            .map(|(n, alphas)| {
                map.add_terrain(&n.to_string(), &noise(&mut rng, sheet_size, alphas), &options).unwrap()
            })
            .collect();
        let set = map
            .add_tileset("details", &noise(&mut rng, sheet_size, &[0, 90, 255]), &TilesetOptions::default())
            .unwrap();
        let tiles: Vec<Tile> =
            (0..16).map(|n| set.tile(n).unwrap().with_flip(all_flips()[n as usize % 8])).collect();

        let (ground, details) =
            (map.add_layer("ground", LayerKind::Terrain), map.add_layer("details", LayerKind::Tiles));
        let cells: Vec<_> = rect.cells().map(|_| terrains.get(rng.usize(..5)).copied()).collect();
        map.layer_mut(ground).write(rect, &cells).unwrap();
        let cells: Vec<_> = rect.cells().map(|_| tiles.get(rng.usize(..64)).copied()).collect();
        map.layer_mut(details).write(rect, &cells).unwrap();
        Self { map, ground, details, terrains, tiles }
    }
}
