//! From global tile ids to the map's tiles.

use std::collections::HashMap;
use std::sync::Arc;

use tilewright_core::{Flip, GridKind, Tile, Tileset};

use crate::LoadError;

/// The four bits above these are flips.
const FLIP_SHIFT: u32 = 28;
const ID_BITS: u32 = (1 << FLIP_SHIFT) - 1;
/// Ids below this are looked up in a table.
const MOST_TABLED: u32 = 1 << 18;

/// A tileset as it was added to the map.
#[derive(Default)]
pub(super) struct Art {
    /// None if it has no tiles.
    pub tileset: Option<Tileset>,
    pub anchor: Option<[f64; 2]>,
    /// Of a sheet's tiles.
    pub tile_size: [u32; 2],
    /// Of a collection's tiles.
    pub sizes: HashMap<u32, [u32; 2]>,
    /// Why a tile has no image, or under `None` why none has.
    pub missing: HashMap<Option<u32>, LoadError>,
}

/// A tile, and what an object takes from it.
pub(super) struct Found {
    pub tile: Tile,
    pub size: [u32; 2],
    pub anchor: Option<[f64; 2]>,
}

/// The tilesets of a map or a template.
pub(super) struct Palette {
    /// By rising first id.
    uses: Vec<(u32, Arc<Art>)>,
    flips: [Flip; 16],
    table: Vec<Option<Tile>>,
}

impl Palette {
    pub fn new(uses: Vec<(u32, Arc<Art>)>, grid: GridKind) -> Self {
        let mut palette = Self::without_table(uses, grid);
        let ends = palette.uses.iter().filter_map(|(first, art)| {
            Some(first.saturating_add(art.tileset.as_ref()?.tiles().last()?.0).saturating_add(1))
        });
        let ids = 0..ends.max().unwrap_or(1).min(MOST_TABLED);
        palette.table = ids.map(|id| palette.find(id).ok().flatten().map(|found| found.tile)).collect();
        palette
    }

    /// For a few look-ups.
    pub fn without_table(mut uses: Vec<(u32, Arc<Art>)>, grid: GridKind) -> Self {
        uses.sort_by_key(|&(first, _)| first);
        let from_lowest_bit = match grid {
            GridKind::Hexagonal(..) => [Flip::ROTATE_120, Flip::ROTATE_60, Flip::VERTICAL, Flip::HORIZONTAL],
            _ => [Flip::NONE, Flip::DIAGONAL, Flip::VERTICAL, Flip::HORIZONTAL],
        };
        let flips = std::array::from_fn(|bits| {
            (0..4)
                .filter(|bit| bits >> bit & 1 == 1)
                .fold(Flip::NONE, |flip, bit| flip | from_lowest_bit[bit])
        });
        Self { uses, flips, table: Vec::new() }
    }

    /// None for an empty cell, and for an id that no tileset has.
    pub fn find(&self, gid: u32) -> Result<Option<Found>, &LoadError> {
        let id = gid & ID_BITS;
        let below = &self.uses[..self.uses.partition_point(|&(first, _)| first <= id)];
        let Some((first, art)) = below.last().filter(|_| id != 0) else { return Ok(None) };
        let index = id - first;
        let Some(tile) = art.tileset.as_ref().and_then(|tileset| tileset.tile(index)) else {
            return art.missing.get(&None).or(art.missing.get(&Some(index))).map_or(Ok(None), Err);
        };
        let size = art.sizes.get(&index).copied().unwrap_or(art.tile_size);
        Ok(Some(Found {
            tile: tile.with_flip(self.flips[(gid >> FLIP_SHIFT) as usize]),
            size,
            anchor: art.anchor,
        }))
    }

    /// Fills `tiles`, and notes in `unknown` the first id that no tileset has.
    pub fn look_up(
        &self,
        gids: &[u32],
        tiles: &mut [Option<Tile>],
        unknown: &mut Option<u32>,
    ) -> Result<(), LoadError> {
        let mut all_tabled = true;
        for (tile, &gid) in tiles.iter_mut().zip(gids) {
            *tile = self.table.get(gid as usize).copied().flatten();
            all_tabled &= tile.is_some() | (gid == 0);
        }
        if all_tabled {
            return Ok(());
        }
        for (tile, &gid) in
            tiles.iter_mut().zip(gids).filter(|(tile, gid)| tile.is_none() && !is_empty(**gid))
        {
            *tile = match self.table.get((gid & ID_BITS) as usize) {
                Some(Some(tile)) => Some(tile.with_flip(self.flips[(gid >> FLIP_SHIFT) as usize])),
                _ => self.find(gid).map_err(LoadError::clone)?.map(|found| found.tile),
            };
            if tile.is_none() {
                unknown.get_or_insert(gid);
            }
        }
        Ok(())
    }
}

pub(super) fn is_empty(gid: u32) -> bool {
    gid & ID_BITS == 0
}

/// The words for a warning about `gid` and any others like it.
pub(super) fn unknown_tiles(gid: u32) -> String {
    format!("tiles that no tileset has, such as {}, are left out", gid & ID_BITS)
}
