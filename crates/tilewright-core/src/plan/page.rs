//! Pages: the squares of display tiles that a back end keeps from frame to frame.
//!
//! A page also holds the first column and row of its neighbours to the right and below. A pixel belongs to
//! the page under the top left corner of its footprint, and so never needs a second page.

use super::{DisplayLayer, DisplayTile, GridPlan, Stamp};
use crate::basics::area::Area;
use crate::display::tiles::Slice;
use crate::model::cells::CHUNK_SHIFT;

/// Pages are `1 << PAGE_SHIFT` display tiles apart.
pub const PAGE_SHIFT: u32 = CHUNK_SHIFT;
/// The display tiles along a page's side, its neighbour's one included.
pub const PAGE_SIDE: usize = (1 << PAGE_SHIFT) + 1;
/// A page is cut into 8x8 blocks to find its empty parts.
const BLOCK_SHIFT: u32 = PAGE_SHIFT - 3;

/// Everything that a page's content depends on. It keeps no cells alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PageKey {
    coords: (i64, i64),
    slice: Slice,
    chunks: [Stamp; 4],
    atlas_data: Stamp,
}

impl PageKey {
    /// The page's number along x and y.
    pub fn coords(&self) -> (i64, i64) {
        self.coords
    }
}

impl GridPlan<'_> {
    /// The pages in view that are not plainly empty.
    pub fn pages(&self) -> impl Iterator<Item = PageKey> {
        let pages = self.placement.visible.blocks(PAGE_SHIFT).points();
        let shown = pages.filter(|&(x, y)| self.placement.shows(Area::block(x, y, PAGE_SHIFT)));
        shown.filter_map(|(x, y)| self.source.page_key(x, y))
    }
}

impl DisplayLayer<'_> {
    /// The key of the page numbered `x`, `y`, unless it is plainly empty.
    #[inline]
    pub fn page_key(&self, x: i64, y: i64) -> Option<PageKey> {
        // The bounds and the layer's kind are not in the key: neither changes in the life of a chunk.
        let tiles = Area::block(x, y, PAGE_SHIFT).grown(0, 1);
        let cells = self.nodes().map_or(tiles, |nodes| nodes.cells_of(tiles));
        let chunks = cells.corner_points().map(|(x, y)| self.chunk_stamp(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT));
        (chunks != [Stamp::EMPTY; 4]).then(|| PageKey {
            coords: (x, y),
            slice: self.slice,
            chunks,
            atlas_data: self.atlas_data.stamp(),
        })
    }

    /// Replaces `out` with the display tiles of a page, and says which parts of it need drawing.
    pub fn resolve_page(
        &self,
        key: &PageKey,
        out: &mut Vec<DisplayTile>,
        scratch: &mut Vec<u32>,
    ) -> PageShape {
        self.resolve(Area::block(key.coords.0, key.coords.1, PAGE_SHIFT).grown(0, 1), out, scratch);
        let moves =
            |tile: &DisplayTile| tile.parts().into_iter().any(|slot| self.atlas_data.is_animated_part(slot));
        let animated = match self.is_terrain() {
            true => self.atlas_data.has_animated_parts() && out.iter().any(moves),
            false => self.names_slots() && out.iter().any(|tile| tile.is_animated()),
        };
        PageShape { animated, stacked: self.is_terrain(), ..PageShape::new(out) }
    }
}

/// The parts of a page that need drawing.
#[derive(Clone, Debug, Default)]
pub struct PageShape {
    /// The box around the parts to draw, counted from the page's corner.
    pub bounds: Area,
    /// Smaller boxes that cover those parts, if they spare at least half of `bounds`.
    pub pieces: Vec<Area>,
    /// Whether any tile changes with time.
    pub animated: bool,
    /// Whether its tiles are stacks of terrain parts.
    pub stacked: bool,
}

impl PageShape {
    fn new(tiles: &[DisplayTile]) -> Self {
        let row_bits = |row: &[DisplayTile]| {
            let own = row[..64]
                .iter()
                .enumerate()
                .fold(0, |bits, (x, tile)| bits | u64::from(!tile.is_empty()) << x);
            own | own >> 1 | u64::from(!row[64].is_empty()) << 63
        };
        let rows: Vec<u64> = tiles.chunks_exact(PAGE_SIDE).map(row_bits).collect();
        // A bit for each tile that shows something, or whose neighbour to the right or below does.
        let rows: Vec<u64> = rows.windows(2).map(|pair| pair[0] | pair[1]).collect();
        let boxed = |rows: &[u64], y0: usize, columns: u64| {
            let used = rows.iter().fold(0, |used, row| used | row & columns);
            let first = rows.iter().position(|row| row & columns != 0)?;
            let last = rows.iter().rposition(|row| row & columns != 0)?;
            let (x0, x1) = (used.trailing_zeros().into(), (64 - used.leading_zeros()).into());
            Some(Area { x0, y0: (y0 + first) as i64, x1, y1: (y0 + last + 1) as i64 })
        };
        let bounds = boxed(&rows, 0, u64::MAX).unwrap_or_default();

        let mut pieces = Vec::new();
        for (band, rows) in rows.chunks(1 << BLOCK_SHIFT).enumerate() {
            let used = rows.iter().fold(0, |used, row| used | row).to_le_bytes();
            let mut blocks = u64::from_le_bytes(used.map(|block| if block == 0 { 0 } else { u8::MAX }));
            while blocks != 0 {
                let rest = blocks & blocks.wrapping_add(blocks & blocks.wrapping_neg());
                pieces.extend(boxed(rows, band << BLOCK_SHIFT, blocks ^ rest));
                blocks = rest;
            }
        }
        if 2 * pieces.iter().map(|piece| piece.count()).sum::<u64>() > bounds.count() {
            pieces = Vec::new();
        }
        Self { bounds, pieces, ..Self::default() }
    }
}
