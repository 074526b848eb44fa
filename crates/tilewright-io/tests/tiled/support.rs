//! Files in memory, pieces of TMX, and pictures as letters.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::Engine;
use tilewright_core::{Camera, Map, MapPoint, ScreenPoint, Sprites};
use tilewright_cpu::{Frame, Renderer};
use tilewright_io::{Contents, Files, Project};

const COLORS: [(char, [u8; 4]); 7] = [
    ('.', [0, 0, 0, 0]),
    ('r', [255, 0, 0, 255]),
    ('g', [0, 255, 0, 255]),
    ('b', [0, 0, 255, 255]),
    ('w', [255, 255, 255, 255]),
    ('o', [204, 102, 51, 255]),
    ('s', [51, 153, 102, 255]),
];

/// Tiles 1 to 7, of 2x2 pixels: red, green, blue, white, those four in reading order, orange and sea green.
pub const SHEET: &str = r#"<tileset firstgid="1" name="sheet" tilewidth="2" tileheight="2"><image source="sheet.png"/></tileset>"#;
pub const JSON_SHEET: &str =
    r#"{"firstgid": 1, "name": "sheet", "tilewidth": 2, "tileheight": 2, "image": "sheet.png"}"#;

#[derive(Clone)]
pub struct Memory(pub HashMap<PathBuf, Vec<u8>>);

impl Files for Memory {
    async fn read(&mut self, path: &Path) -> io::Result<Contents> {
        Ok(self.0.get(path).ok_or(io::ErrorKind::NotFound)?.clone().into())
    }

    async fn list(&mut self, folder: &Path) -> io::Result<Vec<String>> {
        let inside = self.0.keys().filter(|path| path.parent() == Some(folder));
        Ok(inside.map(|path| path.file_name().unwrap().to_str().unwrap().into()).collect())
    }
}

pub struct Loaded {
    pub map: Map,
    pub canvas: [MapPoint; 2],
    pub warnings: Vec<String>,
}

impl Memory {
    /// Starts with `sheet.png`.
    pub fn new() -> Self {
        Self(HashMap::new()).with("sheet.png", png(&["rrggbbwwrgooss", "rrggbbwwbwooss"]))
    }

    pub fn with(mut self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.0.insert(name.into(), bytes.as_ref().into());
        self
    }

    pub fn open(&mut self, name: &str) -> Result<Loaded, String> {
        let mut project = pollster::block_on(Project::open(self, name)).map_err(|error| error.to_string())?;
        let map = pollster::block_on(project.load(self, 0)).map_err(|error| error.to_string())?;
        let warnings = project.warnings().map(ToString::to_string).collect();
        Ok(Loaded { map, canvas: tilewright_io::canvas(&project.levels()[0]).unwrap(), warnings })
    }

    /// Loads `text` as `map.tmx` or `map.tmj`.
    pub fn try_load(&self, text: &str) -> Result<Loaded, String> {
        let name = if text.starts_with('{') { "map.tmj" } else { "map.tmx" };
        self.clone().with(name, text).open(name)
    }

    /// Loads a map that gives no warning.
    #[track_caller]
    pub fn load(&self, text: &str) -> Loaded {
        let loaded = self.try_load(text).unwrap();
        assert_eq!(loaded.warnings, [""; 0]);
        loaded
    }

    #[track_caller]
    pub fn refuses(&self, text: &str, start: &str) {
        let Err(message) = self.try_load(text) else { panic!("it loaded, but should give: {start}") };
        assert!(message.starts_with(start), "expected: {start}\n   found: {message}");
    }
}

#[track_caller]
pub fn load(text: &str) -> Loaded {
    Memory::new().load(text)
}

impl Loaded {
    /// The premultiplied pixels of the canvas.
    pub fn pixels_at(&self, ms: u64) -> Vec<Vec<[u8; 4]>> {
        let [least, most] = self.canvas;
        let mut camera = Camera::new([(most.x - least.x) as u32, (most.y - least.y) as u32]);
        camera.pin(least, ScreenPoint::new(0.0, 0.0));
        draw(&self.map, &camera, ms)
    }

    pub fn picture(&self) -> Vec<String> {
        letters(&self.pixels_at(0))
    }
}

pub fn draw(map: &Map, camera: &Camera, ms: u64) -> Vec<Vec<[u8; 4]>> {
    let [width, height] = camera.viewport().map(|side| side as usize);
    let (mut pixels, frame) = (vec![0; 4 * width * height], Frame::default().time(Duration::from_millis(ms)));
    Renderer::new().draw(map, &Sprites::default(), camera, &frame, &mut pixels).unwrap();
    pixels.as_chunks().0.chunks(width).map(Vec::from).collect()
}

pub fn letters(pixels: &[Vec<[u8; 4]>]) -> Vec<String> {
    let letter = |pixel: &[u8; 4]| COLORS.iter().find(|it| it.1 == *pixel).map_or('?', |it| it.0);
    pixels.iter().map(|row| row.iter().map(letter).collect()).collect()
}

pub fn png(rows: &[&str]) -> Vec<u8> {
    let color = |letter| COLORS.iter().find(|it| it.0 == letter).unwrap().1;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, rows[0].len() as u32, rows.len() as u32);
    encoder.set_color(png::ColorType::Rgba);
    let rgba: Vec<u8> = rows.concat().chars().flat_map(color).collect();
    encoder.write_header().unwrap().write_image_data(&rgba).unwrap();
    bytes
}

/// A map whose `attributes` win over these: orthogonal, with cells of 2x2 pixels. `content` starts on line 2.
pub fn tmx([width, height]: [u32; 2], attributes: &str, content: &str) -> String {
    let usual = [("orientation", "orthogonal"), ("tilewidth", "2"), ("tileheight", "2")];
    let usual = usual.iter().filter(|(name, _)| !attributes.contains(name));
    let usual: String = usual.map(|(name, value)| format!(" {name}='{value}'")).collect();
    format!("<map width='{width}' height='{height}'{usual} {attributes}>\n{content}</map>")
}

/// An orthogonal map with cells of 2x2 pixels.
pub fn tmj([width, height]: [u32; 2], fields: &str) -> String {
    let grid = r#""type": "map", "orientation": "orthogonal", "tilewidth": 2, "tileheight": 2"#;
    format!("{{{grid}, \"width\": {width}, \"height\": {height},\n{fields}}}")
}

/// A tile layer of the map's size.
pub fn layer(attributes: &str, csv: &str) -> String {
    format!("<layer name='l' {attributes}><data encoding='csv'>{csv}</data></layer>")
}

pub fn base64(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// The base64 of `gids` under `compression`, which may be empty.
pub fn packed(gids: &[u32], compression: &str) -> String {
    let (bytes, level) =
        (gids.iter().flat_map(|gid| gid.to_le_bytes()).collect::<Vec<u8>>(), Default::default());
    let mut packed = Vec::new();
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut packed, level).write_all(&bytes).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut packed, level).write_all(&bytes).unwrap(),
        "zstd" => {
            ruzstd::encoding::compress(&bytes[..], &mut packed, ruzstd::encoding::CompressionLevel::Fastest)
        }
        _ => packed = bytes,
    }
    base64(&packed)
}
