//! A scratch folder for a map's files, and ways to look at the result.

use std::path::PathBuf;
use std::time::Duration;

use png::{BitDepth, ColorType, Encoder, Info};
use tilewright_core::{Camera, Layer, Map, Sprites, Value};
use tilewright_cpu::{Frame, Renderer};

/// The side of a tile in every fixture.
const TILE: u32 = 4;

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// Starts with `a.png`, a sheet whose reds count from 0, and `b.png`, whose reds count from 100.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.sheet("a.png", 0).sheet("b.png", 100);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
        self
    }

    pub fn png(&self, name: &str, info: Info<'_>, data: &[u8]) -> &Self {
        let mut bytes = Vec::new();
        Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap().write_image_data(data).unwrap();
        self.write(name, bytes)
    }

    /// A PNG whose compressed data is taken as given, whatever its header says.
    pub fn raw_png(&self, name: &str, info: Info<'_>, zlib: &[u8]) -> &Self {
        let mut bytes = Vec::new();
        let encoder = Encoder::with_info(&mut bytes, info).unwrap();
        encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, zlib).unwrap();
        self.write(name, bytes)
    }

    /// 4x4 opaque tiles, each with a red one higher than the tile before.
    pub fn sheet(&self, name: &str, first_red: u8) -> &Self {
        let side = 4 * TILE;
        let tile_at = |pixel: u32| (pixel / side / TILE * 4 + pixel % side / TILE) as u8;
        let rgb: Vec<u8> = (0..side * side).flat_map(|pixel| [first_red + tile_at(pixel), 0, 0]).collect();
        self.png(name, header(side, side, ColorType::Rgb, 8), &rgb)
    }

    /// Loads `map.toml`, whose first line gives the tile size and whose other lines are `rest`.
    pub fn try_load(&self, rest: &str) -> Result<Map, String> {
        self.write("map.toml", format!("tile_size = {TILE}\n{rest}")).open("map.toml")
    }

    /// A message has paths from this folder.
    pub fn open(&self, name: &str) -> Result<Map, String> {
        let folder = format!("{}{}", self.0.path().display(), std::path::MAIN_SEPARATOR);
        tilewright_io::load(self.path(name)).map_err(|error| error.to_string().replace(&folder, ""))
    }

    #[track_caller]
    pub fn load(&self, rest: &str) -> Map {
        self.try_load(rest).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, rest: &str, start: &str) {
        assert_starts(self.try_load(rest), start);
    }
}

#[track_caller]
pub fn assert_starts(result: Result<Map, String>, start: &str) {
    let message = result.expect_err(start);
    assert!(message.starts_with(start), "expected: {start}\n   found: {message}");
}

pub fn header(width: u32, height: u32, color_type: ColorType, bits: u8) -> Info<'static> {
    let mut info = Info::with_size(width, height);
    (info.color_type, info.bit_depth) = (color_type, BitDepth::from_u8(bits).unwrap());
    info
}

pub fn layer(keys: &str) -> String {
    format!("[[layer]]\nname = 'l'\n{keys}\n")
}

pub fn values<'a>(map: &'a Map, layer: &'a Layer) -> impl Iterator<Item = Value> + 'a {
    map.bounds().unwrap().cells().map(|cell| layer.get(cell))
}

/// The first layer's cells: numbers, or terrains and tiles counted from 1 within their list or tileset.
pub fn numbers(map: &Map) -> Vec<u32> {
    let number = |value| match value {
        Value::Number(number) => number,
        Value::Terrain(terrain) => map.terrains().position(|(other, _)| other == terrain).unwrap() as u32 + 1,
        Value::Tile(tile) => map.tile_source(tile).unwrap().1 + 1,
        _ => 0,
    };
    values(map, &map.layers()[0]).map(number).collect()
}

/// The red of each pixel in the top row of the map's picture.
pub fn top_reds(map: &Map, ms: u64) -> Vec<u8> {
    let width = map.bounds().unwrap().width() * TILE;
    let mut pixels = vec![0; 4 * width as usize];
    let frame = Frame::default().time(Duration::from_millis(ms));
    Renderer::new().draw(map, &Sprites::new(), &Camera::new([width, 1]), &frame, &mut pixels).unwrap();
    pixels.into_iter().step_by(4).collect()
}
