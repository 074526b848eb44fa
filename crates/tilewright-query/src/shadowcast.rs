//! Symmetric shadowcasting, after Albert Ford's description, in sectors that suit squares and hexagons alike.
//!
//! A sector's row at depth `d` has the columns 0 to `d`. A line from the eye passes the cell nearest to it in each row, so
//! it passes the same cells from either end.

use tilewright_core::topology::Topology;

/// A step along the grid's two axes.
pub(crate) type Step = (i64, i64);

/// Columns over depth.
#[derive(Clone, Copy)]
pub(crate) struct Slope(pub i64, pub i64);

#[derive(Clone, Copy)]
pub(crate) struct Sector {
    outwards: Step,
    across: Step,
    /// Whether two walls can meet at a corner, and so leave a gap of no width.
    has_corners: bool,
}

impl Sector {
    pub fn all(topology: Topology) -> impl Iterator<Item = Self> {
        const HEXAGON: [Step; 7] = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1), (1, 0)];
        const SQUARE: [Step; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
        let has_corners = !matches!(topology, Topology::Hexagons(_));
        (0..if has_corners { 8 } else { 6 }).map(move |nth| {
            let (outwards, across) = match has_corners {
                true => (SQUARE[nth / 2], SQUARE[(nth / 2 + 1 + nth % 2 * 2) % 4]),
                false => {
                    (HEXAGON[nth], (HEXAGON[nth + 1].0 - HEXAGON[nth].0, HEXAGON[nth + 1].1 - HEXAGON[nth].1))
                }
            };
            Self { outwards, across, has_corners }
        })
    }

    #[inline]
    pub fn step(self, depth: i64, column: i64) -> Step {
        (depth * self.outwards.0 + column * self.across.0, depth * self.outwards.1 + column * self.across.1)
    }

    /// The depth and column of a step, if it lies in the sector.
    pub fn place_of(self, step: Step) -> Option<(i64, i64)> {
        let cross = |a: Step, b: Step| a.0 * b.1 - a.1 * b.0;
        let sign = cross(self.outwards, self.across);
        let (depth, column) = (cross(step, self.across) * sign, cross(self.outwards, step) * sign);
        (0..=depth).contains(&column).then_some((depth, column))
    }

    /// Whether a cell at a depth of at most `radius` is within it.
    #[inline]
    pub fn is_within(self, depth: i64, column: i64, radius: i64) -> bool {
        !self.has_corners || depth * depth + column * column <= radius * (radius + 1)
    }

    /// Calls `see` with the depth and column of each cell that shows between two slopes, perhaps more than once.
    /// `rows` is scratch memory.
    #[inline]
    pub fn scan(
        self,
        (slopes, deepest): ([Slope; 2], i64),
        rows: &mut Vec<(i64, [Slope; 2])>,
        mut is_opaque: impl FnMut(Step) -> bool,
        mut see: impl FnMut(i64, i64),
    ) {
        rows.push((1, slopes));
        while let Some((depth, [start, end])) = rows.pop() {
            if depth > deepest {
                continue;
            }
            let first = (2 * depth * start.0 + start.1) / (2 * start.1);
            let last = (2 * depth * end.0 + end.1 - 1) / (2 * end.1);
            let mut open_from = None;
            for column in first..=last {
                let is_wall = is_opaque(self.step(depth, column));
                let is_shut_off = !is_wall
                    && self.has_corners
                    && column > 0
                    && open_from.is_none()
                    && is_opaque(self.step(depth, column - 1))
                    && is_opaque(self.step(depth - 1, column));
                let shows_middle = column * start.1 >= depth * start.0 && column * end.1 <= depth * end.0;
                if is_wall || (shows_middle && !is_shut_off) {
                    see(depth, column);
                }
                let edge = if column == first { start } else { Slope(2 * column - 1, 2 * depth) };
                if is_wall || is_shut_off {
                    rows.extend(open_from.take().map(|from| (depth + 1, [from, edge])));
                } else {
                    open_from.get_or_insert(edge);
                }
            }
            rows.extend(open_from.map(|from| (depth + 1, [from, end])));
        }
    }
}
