//! The map's art as textures for the palette, made when first shown.

use std::collections::HashMap;

use eframe::egui::{Color32, ColorImage, Context, TextureFilter, TextureHandle, TextureId, TextureOptions};
use tilewright::cpu::{Frame, Renderer};
use tilewright::{
    Camera, Cell, CellRect, Error, Flip, Image, LayerKind, Map, MapPoint, Sprites, Tile, Value,
};

use crate::shared::internals;

/// In UI points: the side of a terrain's swatch, and of a cell in it.
pub const TERRAIN_SWATCH: f32 = 44.0;
const ISLAND_CELL: f64 = 16.0;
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
    /// A patch of a terrain as the map would draw it, or a whole tile.
    pub fn swatch(&mut self, context: &Context, map: &Map, value: Value) -> TextureId {
        if self.swatches.len() > MAX_SWATCHES {
            self.swatches.retain(|value, _| matches!(value, Value::Terrain(_)));
        }
        let load = || {
            let image = if let Value::Tile(tile) = value {
                draw_tile(map, tile)
            } else {
                draw_island(map, value).ok()
            };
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

/// Draws an island of 2x2 cells, which has the terrain's edges and corners as well as its inside.
fn draw_island(map: &Map, terrain: Value) -> Result<ColorImage, Error> {
    let mut scratch = internals::art_alone(map, CellRect::new(0, 0, 8, 8))?;
    let (layer, first) = (scratch.add_layer("swatch", LayerKind::Terrain), Cell::new(4, 4));
    // On every grid, four cells that have a corner or an edge in common.
    let beside = Vec::from_iter(scratch.neighbors(first).take(2));
    let is_opposite = |&cell: &Cell| cell != first && scratch.neighbors(beside[1]).any(|it| it == cell);
    let island =
        [first, beside[0], beside[1], scratch.neighbors(beside[0]).find(is_opposite).unwrap_or(first)];
    island.iter().try_for_each(|&cell| scratch.layer_mut(layer).set(cell, terrain))?;

    let centers = island.map(|cell| scratch.cell_center(cell));
    let mean = |along: fn(&MapPoint) -> f64| centers.iter().map(along).sum::<f64>() / 4.0;
    let ([width, height], side) = (map.cell_size(), 2 * TERRAIN_SWATCH as usize);
    let mut camera = Camera::new([side as u32; 2]);
    camera.set_zoom(2.0 * ISLAND_CELL / f64::from(width.max(height)));
    camera.set_center(MapPoint::new(mean(|it| it.x), mean(|it| it.y)));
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
