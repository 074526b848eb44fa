//! The pixels of a cel, whether it holds them or is a tilemap.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use aseprite_loader::binary::chunks::cel::CelContent;
use aseprite_loader::binary::chunks::layer::LayerChunk;
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, TilesetFlags};
use aseprite_loader::loader::decompress;

use super::damaged;
use crate::images::Fault;
use crate::limits;

pub(super) struct Unpacker<'a> {
    /// In the order of their ids.
    tilesets: &'a [TilesetChunk<'a>],
    pixel_bytes: usize,
    /// The pixels of each tileset that has been used: its tiles, one below another.
    tiles: HashMap<u32, Vec<u8>>,
    pixels: u64,
}

impl<'a> Unpacker<'a> {
    pub fn new(tilesets: &'a [TilesetChunk<'a>], pixel_bytes: usize) -> Self {
        Self { tilesets, pixel_bytes, tiles: HashMap::new(), pixels: 0 }
    }

    /// Gives `put` the place and the bytes of each pixel. Tells whether the file holds them.
    pub fn unpack(
        &mut self,
        content: &CelContent<'_>,
        layer: &LayerChunk<'_>,
        mut put: impl FnMut([usize; 2], &[u8]),
    ) -> Result<bool, Fault> {
        let pixel_bytes = self.pixel_bytes;
        match *content {
            CelContent::Image(ref image) => {
                let (width, height) = (usize::from(image.width), image.height);
                let length = spend(&mut self.pixels, [width as u64, height.into()])? * pixel_bytes;
                let data = if image.compressed {
                    Cow::Owned(inflate(image.data, length)?)
                } else {
                    image.data.get(..length).ok_or_else(damaged)?.into()
                };
                data.chunks_exact(pixel_bytes)
                    .enumerate()
                    .for_each(|(at, it)| put([at % width, at / width], it));
            }
            // The crate gives each of the first two masks the other's name.
            CelContent::CompressedTilemap {
                bitmask_y_flip: flip_x,
                bitmask_x_flip: flip_y,
                bitmask_diagonal_flip: flip_diagonal,
                bitmask_tile_id: id_mask,
                bits_per_tile: bits @ (8 | 16 | 32),
                width: columns,
                height: rows,
                data,
            } => {
                let found = self.tilesets.binary_search_by_key(&layer.tileset_index, |it| Some(it.id));
                let tileset = &self.tilesets[found.map_err(|_| damaged())?];
                let Some(stored) = &tileset.tiles else { return Ok(false) };
                let [width, height, columns, rows] =
                    [tileset.width, tileset.height, columns, rows].map(usize::from);
                let area = Some((width * height) as u64).filter(|&area| area > 0).ok_or_else(damaged)?;
                let tiles = match self.tiles.entry(tileset.id) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        let pixels = spend(&mut self.pixels, [area, tileset.number_of_tiles.into()])?;
                        new.insert(inflate(stored.data, pixels * pixel_bytes)?)
                    }
                };
                spend(&mut self.pixels, [area, (columns * rows) as u64])?;
                let empty = if tileset.flags.contains(TilesetFlags::TILE_0_EMPTY) { 0 } else { id_mask };
                let cell_bytes = usize::from(bits / 8);
                for (at, cell) in
                    inflate(data, columns * rows * cell_bytes)?.chunks_exact(cell_bytes).enumerate()
                {
                    let cell = cell.iter().rev().fold(0, |cell, &byte| cell << 8 | u32::from(byte));
                    let tile =
                        tiles.chunks_exact(width * height * pixel_bytes).nth((cell & id_mask) as usize);
                    let Some(tile) = tile.filter(|_| cell & id_mask != empty) else { continue };
                    for (pixel, bytes) in tile.chunks_exact(pixel_bytes).enumerate() {
                        let [x, y] = [pixel % width, pixel / width];
                        let [x, y] = if cell & flip_diagonal == 0 { [x, y] } else { [y, x] };
                        if x < width && y < height {
                            let x = if cell & flip_x == 0 { x } else { width - 1 - x };
                            let y = if cell & flip_y == 0 { y } else { height - 1 - y };
                            put([at % columns * width + x, at / columns * height + y], bytes);
                        }
                    }
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// Adds the product of `sides` to the pixels that have been unpacked, and gives it.
fn spend(pixels: &mut u64, sides: [u64; 2]) -> Result<usize, String> {
    let more = sides[0].saturating_mul(sides[1]);
    *pixels = pixels.saturating_add(more);
    if *pixels > limits::IMAGE_PIXELS {
        return Err(format!("its layers are too large: {} pixels in all is the most", limits::IMAGE_PIXELS));
    }
    Ok(more as usize)
}

fn inflate(packed: &[u8], length: usize) -> Result<Vec<u8>, Fault> {
    let mut data = vec![0; length];
    decompress(packed, &mut data).map_err(|_| damaged())?;
    Ok(data)
}
