//! From global tile ids to the map's tiles.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use tilewright_core::{Flip, GridKind, Properties, Tile, Tileset};

use crate::{LoadError, limits};

/// The four bits above these are flips.
pub(crate) const FLIP_SHIFT: u32 = 28;
pub(super) const ID_BITS: u32 = (1 << FLIP_SHIFT) - 1;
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
    /// What objects take from their tiles, with or without an image: the class, and the tile's own properties.
    pub inherited: HashMap<u32, (String, Properties)>,
    /// Whether any of its properties is a path, which leads from one map's folder.
    pub has_paths: bool,
}

/// The first ids that no tileset has, without their flips, and the first cell of each once that is known.
pub(super) type UnknownTiles = IndexMap<u32, Option<[i64; 2]>>;

/// What became of the ids that were looked up.
#[derive(Default)]
pub(super) struct Outcome<'a> {
    pub any_found: bool,
    pub unknown: UnknownTiles,
    /// The errors of the files that tiles needed, each once, by address.
    pub lost: IndexMap<usize, &'a LoadError>,
}

/// A tile, and the size that an object takes from it.
pub(super) struct Found {
    pub tile: Tile,
    pub size: [u32; 2],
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
        palette.table = ids.map(|id| palette.found(id).map(|found| found.tile)).collect();
        palette
    }

    /// For a few look-ups.
    pub fn without_table(mut uses: Vec<(u32, Arc<Art>)>, grid: GridKind) -> Self {
        uses.sort_by_key(|&(first, _)| first);
        let from_lowest_bit = flips_from_lowest_bit(grid);
        let flips = std::array::from_fn(|bits| {
            (0..4)
                .filter(|bit| bits >> bit & 1 == 1)
                .fold(Flip::NONE, |flip, bit| flip | from_lowest_bit[bit])
        });
        Self { uses, flips, table: Vec::new() }
    }

    /// The tileset that an id falls in, and its index there.
    pub fn source(&self, gid: u32) -> Option<(&Art, u32)> {
        let id = gid & ID_BITS;
        let below = &self.uses[..self.uses.partition_point(|&(first, _)| first <= id)];
        below.last().filter(|_| id != 0).map(|(first, art)| (&**art, id - first))
    }

    fn found(&self, gid: u32) -> Option<Found> {
        let (art, index) = self.source(gid)?;
        let tile = art.tileset.as_ref()?.tile(index)?.with_flip(self.flips[(gid >> FLIP_SHIFT) as usize]);
        Some(Found { tile, size: art.sizes.get(&index).copied().unwrap_or(art.tile_size) })
    }

    /// The tile of an id that is not empty, if it has an image.
    pub fn find<'a>(&'a self, gid: u32, outcome: &mut Outcome<'a>) -> Option<Found> {
        let found = self.found(gid);
        let lost = |(art, index): (&'a Art, u32)| art.missing.get(&None).or(art.missing.get(&Some(index)));
        if found.is_some() {
            outcome.any_found = true;
        } else if let Some(error) = self.source(gid).and_then(lost) {
            outcome.lost.insert(std::ptr::from_ref(error).addr(), error);
        } else if outcome.unknown.len() < limits::UNKNOWN_TILES {
            outcome.unknown.entry(gid & ID_BITS).or_default();
        }
        found
    }

    /// Fills `tiles`.
    pub fn look_up<'a>(&'a self, gids: &[u32], tiles: &mut [Option<Tile>], outcome: &mut Outcome<'a>) {
        let mut all_tabled = true;
        for (tile, &gid) in tiles.iter_mut().zip(gids) {
            *tile = self.table.get(gid as usize).copied().flatten();
            all_tabled &= tile.is_some() | (gid == 0);
        }
        if !all_tabled {
            let left = tiles.iter_mut().zip(gids).filter(|(tile, gid)| tile.is_none() && !is_empty(**gid));
            for (tile, &gid) in left {
                *tile = match self.table.get((gid & ID_BITS) as usize) {
                    Some(Some(tile)) => Some(tile.with_flip(self.flips[(gid >> FLIP_SHIFT) as usize])),
                    _ => self.find(gid, outcome).map(|found| found.tile),
                };
            }
        }
        outcome.any_found = outcome.any_found || tiles.iter().any(Option::is_some);
    }
}

/// What each of the four bits from [`FLIP_SHIFT`] up means.
pub(crate) fn flips_from_lowest_bit(grid: GridKind) -> [Flip; 4] {
    match grid {
        GridKind::Hexagonal(..) => [Flip::ROTATE_120, Flip::ROTATE_60, Flip::VERTICAL, Flip::HORIZONTAL],
        _ => [Flip::NONE, Flip::DIAGONAL, Flip::VERTICAL, Flip::HORIZONTAL],
    }
}

pub(super) fn is_empty(gid: u32) -> bool {
    gid & ID_BITS == 0
}
