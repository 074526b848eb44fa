//! What `path` and the viewer's path tool share.

mod args;
mod rules;

use tilewright::path::Path;
use tilewright::{Cell, CellRect, Interest, Map, MapPoint};

pub use self::args::Walking;

pub const LINE_COLOR: [u8; 3] = [255, 96, 32];
/// Generated land is loaded this far around the ends of a path, in cells.
pub const LAND_MARGIN: u32 = 256;
/// And only if that makes no more cells than this.
pub const MOST_LAND: u64 = 4096 * 4096;

/// The generated land that a path between two cells may use, unless it is too much.
pub fn land_around([from, to]: [Cell; 2]) -> Option<Interest> {
    let span = |a: i32, b: i32| {
        (a.min(b).saturating_sub_unsigned(LAND_MARGIN), a.abs_diff(b).saturating_add(2 * LAND_MARGIN + 1))
    };
    let ((x, width), (y, height)) = (span(from.x, to.x), span(from.y, to.y));
    (u64::from(width) * u64::from(height) <= MOST_LAND)
        .then(|| Interest::rect(CellRect::new(x, y, width, height)))
}

/// The middles of a path's ends, and of the cells at which it turns.
pub fn corners(map: &Map, path: &Path) -> Vec<MapPoint> {
    let points: Vec<_> = path.cells().iter().map(|&cell| map.cell_center(cell)).collect();
    let turns = points.array_windows().filter(|[a, b, c]| (b.x - a.x, b.y - a.y) != (c.x - b.x, c.y - b.y));
    points.first().into_iter().chain(turns.map(|[_, turn, _]| turn)).chain(points.last()).copied().collect()
}
