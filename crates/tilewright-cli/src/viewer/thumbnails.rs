//! The map's art as textures for the palette, made when first shown.

use std::collections::HashMap;

use eframe::egui::{Color32, ColorImage, Context, TextureFilter, TextureHandle, TextureId, TextureOptions};
use tilewright::cpu::{Frame, Renderer};
use tilewright::{Camera, Cell, CellRect, Error, Flip, Image, Layer, LayerKind, Map, Sprites, Tile, Value};

use super::edit::stroke::fill_clipped;
use crate::shared::internals::Area;

const SWATCH_PIXELS: u32 = 64;
const MAX_SWATCHES: usize = 4096;
const PIXEL_ART: TextureOptions =
    TextureOptions { minification: TextureFilter::Linear, ..TextureOptions::NEAREST };

#[derive(Default)]
pub struct Thumbnails {
    swatches: HashMap<Value, TextureHandle>,
    /// The image of the tileset that is shown, with that tileset's index in the map.
    sheet: Option<(usize, TextureHandle)>,
}

impl Thumbnails {
    /// A cell of a terrain as the map would draw it, or a whole tile.
    pub fn swatch(&mut self, context: &Context, map: &Map, value: Value) -> TextureId {
        if self.swatches.len() > MAX_SWATCHES {
            self.swatches.retain(|value, _| matches!(value, Value::Terrain(_)));
        }
        let load = || {
            let image =
                if let Value::Tile(tile) = value { draw_tile(map, tile) } else { draw_cell(map, value).ok() };
            let blank = || ColorImage::filled([1, 1], Color32::TRANSPARENT);
            context.load_texture("swatch", image.unwrap_or_else(blank), PIXEL_ART)
        };
        self.swatches.entry(value).or_insert_with(load).id()
    }

    pub fn sheet(&mut self, context: &Context, image: &Image, tileset: usize) -> TextureId {
        self.sheet.take_if(|(shown, _)| *shown != tileset);
        let load = || {
            let image = decimated(image, context.input(|input| input.max_texture_side));
            (tileset, context.load_texture("sheet", image, PIXEL_ART))
        };
        self.sheet.get_or_insert_with(load).1.id()
    }
}

/// Draws a tile with its flips, and in its own proportions.
fn draw_tile(map: &Map, tile: Tile) -> Option<ColorImage> {
    let (tileset, index) = map.tile_source(tile)?;
    let (image, side) = (tileset.tile_image(index)?, SWATCH_PIXELS as usize);
    let [width, height] = image.size().map(|side| side as f32);
    let pixel = |at: usize| {
        let along = |at: usize, flip| {
            ((at as f32 + 0.5) / side as f32 - 0.5) * if tile.flip().contains(flip) { -1.0 } else { 1.0 }
        };
        let (x, y) = (along(at % side, Flip::HORIZONTAL), along(at / side, Flip::VERTICAL));
        let (x, y) = if tile.flip().contains(Flip::DIAGONAL) { (y, x) } else { (x, y) };
        let (x, y) = (x * width.max(height) + width / 2.0, y * width.max(height) + height / 2.0);
        if !((0.0..width).contains(&x) && (0.0..height).contains(&y)) {
            return Color32::TRANSPARENT;
        }
        let [r, g, b, a] = image.rgba().as_chunks().0[y as usize * width as usize + x as usize];
        Color32::from_rgba_unmultiplied(r, g, b, a)
    };
    Some(ColorImage::new([side; 2], (0..side * side).map(pixel).collect()))
}

/// Draws one cell of a terrain, by painting it on a new layer of a snapshot that shares the map's art.
fn draw_cell(map: &Map, value: Value) -> Result<ColorImage, Error> {
    let mut scratch = map.clone();
    for id in map.layers().iter().map(Layer::id) {
        scratch.layer_mut(id).set_visible(false);
    }

    let layer = scratch.add_layer("swatch", LayerKind::Terrain);
    let cell = map.bounds().map_or(Cell::default(), CellRect::origin);
    // The cell's neighbours are filled too, so that no edge of the terrain shows.
    let around = Area::new(cell.x.into(), cell.y.into(), 1, 1).grown(1, 1);
    fill_clipped(&mut scratch, layer, around, value)?;

    let [across, down] = map.cell_size().map(|side| f64::from(SWATCH_PIXELS) / f64::from(side));
    let mut camera = Camera::new([SWATCH_PIXELS; 2]);
    camera.set_center(map.cell_center(cell)).set_axes([across, 0.0], [0.0, down]);
    let side = SWATCH_PIXELS as usize;
    let mut pixels = vec![0; 4 * side * side];
    Renderer::new().draw(&scratch, &Sprites::new(), &camera, &Frame::default(), &mut pixels)?;
    Ok(ColorImage::from_rgba_premultiplied([side; 2], &pixels))
}

/// Every nth pixel, so that neither side is longer than `longest`.
fn decimated(image: &Image, longest: usize) -> ColorImage {
    let [width, height] = image.size().map(|side| side as usize);
    let step = width.max(height).div_ceil(longest);
    let rows = image.rgba().as_chunks().0.chunks(width).step_by(step);
    let color = |&[r, g, b, a]: &[u8; 4]| Color32::from_rgba_unmultiplied(r, g, b, a);
    let pixels = rows.flat_map(|row| row.iter().step_by(step)).map(color).collect();
    ColorImage::new([width, height].map(|side| side.div_ceil(step)), pixels)
}
