//! What a new map's manifest and its picture of cells hold.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use tilewright::Image;

use crate::shared::internals::{key_color, load_image, toml_string};

pub const MANIFEST: &str = "map.toml";
pub const CELLS: &str = "map-ground.png";

/// A larger texture spans several cells, which hides the grid.
const MAX_DEFAULT_TILE: u32 = 64;
/// A smaller cell has no room for an outline, and is no good guess for a larger texture.
const SMALL_TILE: u32 = 8;

pub struct Texture {
    /// Its terrain's.
    pub name: String,
    /// Its path from the map's folder.
    pub file: String,
    pub bytes: Vec<u8>,
    image: Image,
}

impl Texture {
    /// One that is in `folder` or below keeps its place.
    pub fn read(path: &Path, folder: &Path) -> Result<Self> {
        let image = load_image(path).map_err(anyhow::Error::msg)?;
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let inside =
            || Some(path.canonicalize().ok()?.strip_prefix(folder.canonicalize().ok()?).ok()?.to_owned());
        let place = inside().unwrap_or_else(|| path.file_name().unwrap_or_default().into());
        let file = Vec::from_iter(place.iter().map(|part| part.to_string_lossy())).join("/");
        Ok(Self { name: path.file_stem().unwrap_or_default().to_string_lossy().into(), file, bytes, image })
    }
}

/// Sides that are multiples of it line up with the grid, which keeps a terrain's parts few.
pub fn tile_size(textures: &[Texture]) -> Result<u32> {
    let sides = || textures.iter().flat_map(|texture| texture.image.size());
    let least = sides().fold(SMALL_TILE, u32::min).max(2);
    let mut even = (least..=MAX_DEFAULT_TILE).rev().filter(|size| size.is_multiple_of(2));
    even.find(|&size| sides().all(|side| side.is_multiple_of(size)))
        .context("no cell size divides the sides of all the textures, so give one with --tile-size")
}

pub fn keys(textures: &[Texture]) -> Vec<[u8; 3]> {
    textures.iter().fold(Vec::new(), |mut keys, texture| {
        keys.push(key_color(&texture.image, |color| keys.contains(&color)));
        keys
    })
}

pub fn manifest(tile_size: u32, textures: &[Texture], keys: &[[u8; 3]]) -> String {
    let terrains = textures.iter().zip(keys).enumerate().map(|(position, (texture, [r, g, b]))| {
        let [name, file] = [&texture.name, &texture.file].map(|text| toml_string(text));
        let edge = match position {
            0 => "layout = \"plain\"",
            _ if tile_size < SMALL_TILE => "edge = { style = \"noise\" }",
            _ => "edge = { style = \"noise\", outline = 1 }",
        };
        format!("[[terrain]]\nname = {name}\nimage = {file}\n{edge}\nkey = \"#{r:02x}{g:02x}{b:02x}\"\n\n")
    });
    format!(
        "tile_size = {tile_size}\n\n\
         # Where terrains meet, the later one lies on top. A key is its colour in {CELLS}.\n\n\
         {}[[layer]]\nname = \"ground\"\nterrain = \"{CELLS}\"\n",
        terrains.collect::<String>()
    )
}

/// A picture of one colour. It has a palette, so that it stays at a byte to a cell as it is painted.
pub fn cells([width, height]: [u32; 2], key: [u8; 3]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(key.to_vec());
    let mut writer = encoder.write_header()?;
    let (mut stream, row) = (writer.stream_writer()?, vec![0; width as usize]);
    (0..height).try_for_each(|_| stream.write_all(&row))?;
    stream.finish()?;
    writer.finish()?;
    Ok(bytes)
}
