//! Which cells a game wants loaded, and how urgently.

use crate::basics::area::Area;
use crate::model::cells::CHUNK_SHIFT;
use crate::{Cell, CellRect};

/// An interest is cut to about the cells of a square of this side.
const LARGEST_SQUARE: i64 = 8192;
/// A sliver loads more than its own cells, so it counts as this wide.
const NARROWEST: i64 = 128;
/// A view's margin is its longer side over this: some frames' worth at a screen a second.
const VIEW_OVER_MARGIN: usize = 8;
const MIN_VIEW_MARGIN: usize = 32;

/// A part of the world that a [`Streamer`](crate::Streamer) should have loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interest {
    core: Area,
    /// Cells within this distance of the core are wanted too.
    radius: u32,
}

impl Interest {
    /// The cells within `radius` cells of `center`. A radius over 4096 counts as 4096.
    pub fn around(center: Cell, radius: u32) -> Self {
        let core = CellRect::new(center.x, center.y, 1, 1).into();
        Self { core, radius: radius.min(LARGEST_SQUARE as u32 / 2) }
    }

    /// The map's cells within `rect`. If they are more than 8192x8192, counting each side as at least 128,
    /// only that many around the middle are wanted.
    pub fn rect(rect: CellRect) -> Self {
        Self { core: rect.into(), radius: 0 }
    }

    /// The cells of a view, and after them a margin.
    pub(crate) fn with_margin(core: Area) -> Self {
        let margin = core.width().max(core.height()) / VIEW_OVER_MARGIN;
        Self {
            core,
            radius: margin.clamp(MIN_VIEW_MARGIN, LARGEST_SQUARE as usize / VIEW_OVER_MARGIN) as u32,
        }
    }

    /// The same without its radius or margin, as for a picture that will not scroll.
    #[must_use]
    pub fn without_margin(self) -> Self {
        Self { radius: 0, ..self }
    }

    /// The interest cut to the size limit, or nothing if it misses a map with these `bounds`.
    pub(super) fn within(self, bounds: Area) -> Option<Self> {
        let core = if self.radius == 0 { self.core.intersection(bounds) } else { self.core };
        (!core.is_empty()).then(|| Self { core: limited(core), ..self })
    }

    /// The chunks that it wants, each with its urgency. The least is the most urgent.
    pub(super) fn chunks(self, bounds: Area) -> impl Iterator<Item = ((i64, i64), [u64; 2])> {
        let (core, radius) = (self.core, i64::from(self.radius));
        let middle = Area::new((core.x0 + core.x1) >> 1, (core.y0 + core.y1) >> 1, 1, 1);
        let chunks = core.grown(radius, radius).intersection(bounds).blocks(CHUNK_SHIFT).points();
        chunks
            .filter(move |&chunk| self.reaches(chunk, 0))
            .map(move |chunk| (chunk, [core, middle].map(|area| squared_distance(area, chunk))))
    }

    /// Whether the chunk has a cell within `margin` cells of what is wanted.
    pub(super) fn reaches(self, chunk: (i64, i64), margin: u32) -> bool {
        squared_distance(self.core, chunk) <= (u64::from(self.radius) + u64::from(margin)).saturating_pow(2)
    }
}

/// Shrinks `area` about its middle, the longer side first.
fn limited(area: Area) -> Area {
    let (width, height) = (area.x1 - area.x0, area.y1 - area.y0);
    let longest = LARGEST_SQUARE.pow(2) / width.min(height).clamp(NARROWEST, LARGEST_SQUARE);
    let (new_width, new_height) = (width.min(longest), height.min(longest));
    Area::new(area.x0 + (width - new_width) / 2, area.y0 + (height - new_height) / 2, new_width, new_height)
}

/// The squared distance between the nearest cells of an area and a chunk.
fn squared_distance(area: Area, (x, y): (i64, i64)) -> u64 {
    let block = Area::block(x, y, CHUNK_SHIFT);
    let across = (block.x0 - area.x1).max(area.x0 - block.x1) + 1;
    let down = (block.y0 - area.y1).max(area.y0 - block.y1) + 1;
    let squared = |gap: i64| (gap.max(0) as u64).saturating_pow(2);
    squared(across).saturating_add(squared(down))
}
