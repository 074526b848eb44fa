//! Hard edges for the overview of a bounded map.
//!
//! A texel on the map's edge is partly clear, and filtering spreads it further. The background would then show between
//! two levels, and the ground would show through opaque fog. So near an edge, a pixel reads only the texels that lie
//! wholly on its own side.

use glam::DVec2;

use super::{PageRef, Patch};

/// Where a map's edges lie among the texels of the level that a view wants.
#[derive(Clone, Copy)]
pub(super) struct Edges {
    /// The top left and the bottom right corner, counted from `origin`.
    pub corners: [DVec2; 2],
    pub origin: DVec2,
    /// Whether anything may be drawn past them.
    pub overhangs: bool,
}

impl Edges {
    /// Cuts `patch` into parts that each lie on one side of every edge.
    pub fn cut<T: Clone>(&self, patch: &Patch<T>, parts: &mut Vec<Patch<T>>) {
        let [columns, rows] = [0, 1].map(|axis| self.spans(patch, axis));
        for (row, column) in rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column))) {
            let pinned = |page: &PageRef<T>, nth: usize| {
                let mut page = page.clone();
                for (axis, pin) in [column, row].map(|span| span.pins[nth]).into_iter().enumerate() {
                    let Some(at) = pin else { continue };
                    (page.offset[axis], page.scale[axis]) = (page.offset[axis] + at * page.scale[axis], 0.0);
                }
                page
            };
            let bounds = [0, 1].map(|end| DVec2::new(column.ends[end], row.ends[end]));
            parts.push(Patch { bounds, fine: pinned(&patch.fine, 0), coarse: pinned(&patch.coarse, 1) });
        }
    }

    fn spans<T>(&self, patch: &Patch<T>, axis: usize) -> Vec<Span> {
        let (edges, whole) = (self.corners.map(|at| at[axis]), patch.bounds.map(|at| at[axis]));
        // For each page: the centres of the texels that are nearest to the two edges and do not touch them, in order.
        let centers = [&patch.fine, &patch.coarse].map(|page| {
            let (scale, origin) = (page.scale[axis], self.origin[axis]);
            let [first, last] = edges.map(|edge| (edge + origin) * scale);
            [first.floor() - 0.5, first.ceil() + 0.5, last.floor() - 0.5, last.ceil() + 0.5]
                .map(|center| center / scale - origin)
        });
        if !centers.iter().all(|it| it.is_sorted()) {
            // The map has no whole texel.
            return vec![Span { ends: whole, pins: [None; 2] }];
        }
        let [start, end] =
            if self.overhangs { whole } else { [whole[0].max(edges[0]), whole[1].min(edges[1])] };
        let within =
            centers.as_flattened().iter().chain(&edges).copied().filter(|&at| start < at && at < end);
        let mut lines = Vec::from_iter(within.chain([start, end]).filter(|_| start < end));
        lines.sort_by(f64::total_cmp);
        lines.dedup();
        let span = |&ends: &[f64; 2]| {
            let at = ends[0].midpoint(ends[1]);
            let pin = |[before, first, last, after]: [f64; 4]| {
                let nearest = match at {
                    _ if at < edges[0] => at.min(before),
                    _ if at < edges[1] => at.clamp(first, last),
                    _ => at.max(after),
                };
                (nearest != at).then_some(nearest)
            };
            Span { ends, pins: centers.map(pin) }
        };
        lines.array_windows().map(span).collect()
    }
}

/// A stretch along one axis.
struct Span {
    ends: [f64; 2],
    /// For the fine and the coarse page: the one position that all of it reads, if it does not read its own.
    pins: [Option<f64>; 2],
}
