//! A block's stacks as a record: a palette and two columns of numbers, as deflated CBOR.
//!
//! The type is the format. A field may be added with a default, and none may change.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tilewright_core::store::{BLOCK_CELLS, BLOCK_SHIFT, StackList};
use tilewright_core::{Cell, StackedTile};

use super::codes::{Decoder, Encoder};
use super::error::{Fault, Result};
use super::notes;
use super::record::{Key, Kind};
use crate::limits::STACKED_TILES;

const SIDE: i32 = 1 << BLOCK_SHIFT;
/// No tile takes more CBOR than this, even with a palette entry of its own.
const TILE_BYTES: u64 = 40;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stacks {
    /// Each entry's code, order, offset and opacity.
    palette: Vec<(u64, u32, [f32; 2], f32)>,
    /// For each tile, how many cells on from the tile before it lies, in reading order.
    steps: Vec<u16>,
    /// For each tile, its place in the palette.
    tiles: Vec<u32>,
}

/// The record for one block's stacks, unless it has none.
pub(super) fn encode(mut list: StackList, encoder: &Encoder) -> Result<Option<Vec<u8>>> {
    if list.is_empty() {
        return Ok(None);
    }
    if list.len() > STACKED_TILES {
        return Err(Fault::invalid(format!("64x64 cells have more than {STACKED_TILES} stacked tiles")));
    }
    list.sort_by_key(|(cell, _)| (cell.y, cell.x));
    let (mut stacks, mut places, mut last) = (Stacks::default(), HashMap::new(), 0);
    for (cell, tile) in list {
        let key = (tile.tile(), tile.order(), tile.offset().map(f32::to_bits), tile.opacity().to_bits());
        let place = *places.entry(key).or_insert(stacks.palette.len());
        if place == stacks.palette.len() {
            stacks.palette.push((encoder.tile(tile.tile())?, tile.order(), tile.offset(), tile.opacity()));
        }
        let index = (cell.y.rem_euclid(SIDE) * SIDE + cell.x.rem_euclid(SIDE)) as u16;
        stacks.steps.push(index - std::mem::replace(&mut last, index));
        stacks.tiles.push(place as u32);
    }
    notes::deflated(&notes::encode(&stacks)?).map(Some)
}

/// The stacks of the block numbered `x`, `y`, which lies within the range of cells.
pub(super) fn decode(record: &[u8], (x, y): (i64, i64), decoder: &Decoder) -> Result<StackList> {
    let key = Key::named(Kind::Stacks, "");
    let Stacks { palette, steps, tiles } = notes::decode(key, record, STACKED_TILES as u64 * TILE_BYTES)?;
    if steps.len() != tiles.len() || tiles.len() > STACKED_TILES {
        return Err(key.damaged("cannot be decoded"));
    }
    let entry = |(code, order, offset, opacity)| {
        Ok(StackedTile::new(decoder.tile(code)?).with_order(order).with_offset(offset).with_opacity(opacity))
    };
    let (palette, mut index) = (palette.into_iter().map(entry).collect::<Result<Vec<_>>>()?, 0);
    let tile = |(&step, &place): (&u16, &u32)| {
        index += i32::from(step);
        let tile = palette.get(place as usize).filter(|_| index < BLOCK_CELLS as i32)?;
        Some((Cell::new(x as i32 * SIDE + index % SIDE, y as i32 * SIDE + index / SIDE), *tile))
    };
    let list = steps.iter().zip(&tiles).map(tile).collect::<Option<StackList>>();
    list.ok_or_else(|| key.damaged("cannot be decoded"))
}
