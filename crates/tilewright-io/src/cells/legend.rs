//! What the numbers and colours in a file of cells stand for, in each kind of layer.

use std::collections::BTreeMap;

use tilewright_core::{CellValue, Flip, Terrain, Tile, Tileset};

pub(crate) type Rgb = [u8; 3];

/// Looking up and explaining a failure are apart, so that the loop over cells builds no strings.
pub(crate) trait Legend: Sync {
    /// The default is the empty cell.
    type Cell: CellValue + Default;

    fn cell_for(&self, number: i64) -> Option<Self::Cell>;

    /// Why `number` has no cell.
    fn refusal(&self, number: i64) -> String;

    /// The cells that colours stand for, in a kind of layer that can be painted in colour.
    fn keys(&self) -> Option<&BTreeMap<Rgb, Self::Cell>> {
        None
    }
}

pub(crate) struct NumberLegend;

impl Legend for NumberLegend {
    type Cell = u32;

    #[inline]
    fn cell_for(&self, number: i64) -> Option<u32> {
        number.try_into().ok()
    }

    fn refusal(&self, number: i64) -> String {
        format!("a number layer holds 0 to {}, not {number}", u32::MAX)
    }
}

#[derive(Default)]
pub(crate) struct TerrainLegend {
    pub listed: Vec<Terrain>,
    pub keys: BTreeMap<Rgb, Option<Terrain>>,
}

impl Legend for TerrainLegend {
    type Cell = Option<Terrain>;

    #[inline]
    fn cell_for(&self, number: i64) -> Option<Self::Cell> {
        match usize::try_from(number).ok()? {
            0 => Some(None),
            nth => self.listed.get(nth - 1).copied().map(Some),
        }
    }

    fn refusal(&self, number: i64) -> String {
        let count = self.listed.len();
        format!("there is no terrain {number}: the manifest lists {count}, counted from 1, and 0 is empty")
    }

    fn keys(&self) -> Option<&BTreeMap<Rgb, Self::Cell>> {
        Some(&self.keys)
    }
}

/// Tiled keeps a tile's flips in the top three of its 32 bits.
const FLIP_BITS: [(u32, Flip); 3] =
    [(1 << 31, Flip::HORIZONTAL), (1 << 30, Flip::VERTICAL), (1 << 29, Flip::DIAGONAL)];
const NUMBER_BITS: u32 = (1 << 29) - 1;

pub(crate) struct TileLegend {
    /// Their tiles are numbered straight through.
    pub tilesets: Vec<Tileset>,
    /// The number of the first tile.
    pub first: u32,
}

impl TileLegend {
    pub fn empty_number(&self) -> i64 {
        if self.first == 0 { -1 } else { 0 }
    }

    /// The number of the tile at `index` in the tileset at `position`.
    #[cfg(feature = "save")]
    pub fn number_for(&self, position: usize, index: u32, flip: Flip) -> Result<i64, String> {
        let before: u64 = self.tilesets[..position].iter().map(|it| u64::from(it.tile_count())).sum();
        let number = u32::try_from(before + u64::from(self.first) + u64::from(index)).ok();
        let number = number.filter(|&it| it <= NUMBER_BITS && index < self.tilesets[position].tile_count());
        let number =
            number.ok_or_else(|| format!("the layer has no number for tile {index} of its tileset"))?;
        let held = FLIP_BITS.iter().filter(|&&(_, own)| flip.contains(own));
        match held.fold((number, Flip::NONE), |(bits, all), &(bit, own)| (bits | bit, all | own)) {
            (_, all) if all != flip => Err("a manifest's cells cannot turn a tile by 60 degrees".into()),
            // A file that counts from 0 is likely Tiled's export, which is signed.
            (bits, _) if self.first == 0 => Ok(bits.cast_signed().into()),
            (bits, _) => Ok(bits.into()),
        }
    }

    #[inline]
    fn tile(&self, mut index: u32) -> Option<Tile> {
        for tileset in &self.tilesets {
            match index.checked_sub(tileset.tile_count()) {
                Some(rest) => index = rest,
                None => return tileset.tile(index),
            }
        }
        None
    }
}

/// Tiled writes the same 32 bits unsigned in its maps and signed in its CSV export.
#[inline]
fn tiled_bits(number: i64) -> Option<u32> {
    u32::try_from(number).or(i32::try_from(number).map(i32::cast_unsigned)).ok()
}

impl Legend for TileLegend {
    type Cell = Option<Tile>;

    #[inline]
    fn cell_for(&self, number: i64) -> Option<Self::Cell> {
        let bits = tiled_bits(number)?;
        let unflipped = bits & NUMBER_BITS;
        if number == self.empty_number() || i64::from(unflipped) == self.empty_number() {
            return Some(None);
        }
        let flips = FLIP_BITS.iter().filter(|(bit, _)| bits & bit != 0);
        let flip = flips.fold(Flip::NONE, |all, &(_, flip)| all | flip);
        Some(Some(self.tile(unflipped.checked_sub(self.first)?)?.with_flip(flip)))
    }

    fn refusal(&self, number: i64) -> String {
        if number == -1 {
            return "there is no tile -1: if this file counts from 0, as Tiled's CSV export does, give its \
                    layer `first = 0`"
                .into();
        }
        // A small negative number is a mistake, not a huge tile with every flip.
        let tile = match tiled_bits(number).filter(|&bits| bits > NUMBER_BITS && number.abs() > 1 << 24) {
            Some(bits) => format!("{} ({number} without its flips)", bits & NUMBER_BITS),
            None => number.to_string(),
        };
        let names: Vec<&str> = self.tilesets.iter().map(Tileset::name).collect();
        let count: u64 = self.tilesets.iter().map(|tileset| u64::from(tileset.tile_count())).sum();
        let (first, last, empty) = (self.first, u64::from(self.first) + count - 1, self.empty_number());
        format!(
            "there is no tile {tile}: the tileset ({}) has tiles {first} to {last}, and {empty} is empty",
            names.join(", ")
        )
    }
}
