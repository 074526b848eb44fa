//! The tops of one-way barriers, as lines.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use i_overlay::i_float::int::point::IntPoint;
use tilewright_core::barriers::edges;

use crate::chunk::Line;
use crate::region::{Ring, in_pixels};

/// The edges of `rings` that face up. Those that continue each other in a straight line become one.
pub(crate) fn tops(rings: &[Ring]) -> Vec<Line> {
    let all = rings.iter().flat_map(|ring| edges(ring)).filter(|[from, to]| from.x < to.x);
    // An edge comes after those that end where it starts, since all run to the right.
    let all: BTreeSet<[IntPoint<i32>; 2]> = all.collect();
    let (mut lines, mut ending_at) = (Vec::<Line>::new(), BTreeMap::<_, usize>::new());
    for [start, end] in all {
        let [from, to] = [start, end].map(in_pixels);
        let is_straight = |at: &usize| (from - lines[*at].from).perp_dot(to - from) == 0.0;
        let at = match ending_at.remove(&start) {
            Some(before) if is_straight(&before) => before,
            before => {
                before.into_iter().for_each(|before| lines[before].after = Some(to));
                lines.push(Line {
                    from,
                    to: DVec2::ZERO,
                    before: before.map(|at| lines[at].from),
                    after: None,
                });
                lines.len() - 1
            }
        };
        lines[at].to = to;
        ending_at.insert(end, at);
    }
    lines
}
