//! What `path` and the viewer's path tool share.

mod args;
mod rules;

use tilewright::path::Path;
use tilewright::{Cell, CellRect, Interest, Map, MapPoint};

pub use self::args::MovementArgs;

pub const LINE_COLOR: [u8; 3] = [255, 96, 32];
/// How many cells are generated around the box that holds a path's ends.
pub const SEARCH_MARGIN: u32 = 256;
/// The most cells that are generated for one search.
pub const MAX_SEARCH_CELLS: u64 = 4096 * 4096;

/// The cells to generate for a path between two cells, unless they are too many.
pub fn search_area([from, to]: [Cell; 2]) -> Option<Interest> {
    let span = |a: i32, b: i32| {
        (a.min(b).saturating_sub_unsigned(SEARCH_MARGIN), a.abs_diff(b).saturating_add(2 * SEARCH_MARGIN + 1))
    };
    let ((x, width), (y, height)) = (span(from.x, to.x), span(from.y, to.y));
    (u64::from(width) * u64::from(height) <= MAX_SEARCH_CELLS)
        .then(|| Interest::rect(CellRect::new(x, y, width, height)))
}

/// The centres of a path's end cells, and of the cells at which it turns.
pub fn corners(map: &Map, path: &Path) -> Vec<MapPoint> {
    let points: Vec<_> = path.cells().iter().map(|&cell| map.cell_center(cell)).collect();
    let turns = points.array_windows().filter(|[a, b, c]| (b.x - a.x, b.y - a.y) != (c.x - b.x, c.y - b.y));
    points.first().into_iter().chain(turns.map(|[_, turn, _]| turn)).chain(points.last()).copied().collect()
}
