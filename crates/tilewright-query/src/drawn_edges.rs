//! The outlines of a terrain's display tiles, traced from their pixels by marching squares.

use std::sync::{Arc, Mutex, PoisonError};

use glam::{DMat2, DVec2};
use i_overlay::core::overlay_rule::OverlayRule;
use rustc_hash::FxHashMap;
use tilewright_core::barriers::{BarrierMap, Junction, PlacedGrid, edges};
use tilewright_core::{Barrier, Layer};

use crate::region::{Frame, Ring, in_pixels, in_steps, overlay};
use crate::solids::rings_of_cells;

/// How far an outline may stray from the pixels' own, in pixels.
const TOLERANCE: f64 = 0.6;

/// Rings in which a display tile runs from -0.5 to 0.5 along the grid's axes.
type Shape = Arc<[Vec<DVec2>]>;

/// The shapes that have been traced from one level's art.
#[derive(Clone, Default)]
pub(crate) struct JunctionShapes(Arc<Mutex<FxHashMap<Junction, Shape>>>);

impl JunctionShapes {
    /// Where the terrain of `layer` has the barrier `wanted`. `grid` is that of its display tiles.
    pub fn rings(
        &self,
        level: &BarrierMap,
        layer: &Layer,
        grid: PlacedGrid,
        wanted: Barrier,
        frame: Frame,
    ) -> Vec<Ring> {
        let tiles = grid.cells_under(frame.near);
        let junctions = level.junctions(layer, tiles, wanted);
        let mut rings = rings_of_cells(grid, tiles, frame, true, |at| junctions[at].uniform() == Some(true));
        let axes =
            DMat2::from_cols(grid.center(1, 0) - grid.center(0, 0), grid.center(0, 1) - grid.center(0, 0));
        let half = axes.abs() * DVec2::splat(0.5);
        for ((x, y), junction) in tiles.points().zip(&junctions).filter(|(_, it)| it.uniform().is_none()) {
            let center = grid.center(x, y);
            if frame.touches(center - half, center + half) {
                let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
                let shape = known.entry(*junction).or_insert_with(|| trace(level, junction));
                let place = |&at: &DVec2| in_steps(center - frame.corner + axes * at);
                rings.extend(shape.iter().map(|ring| ring.iter().map(place).collect()));
            }
        }
        rings
    }
}

fn trace(level: &BarrierMap, junction: &Junction) -> Shape {
    let (samples, side, samples_per_pixel) = level.sample(junction);
    let (side, end) = (side as i32, f64::from(side));
    // The outermost samples repeat on the tile's border, so that the outline runs into its neighbours'.
    let node = |(x, y): (i32, i32)| {
        let blocks = samples[(y.clamp(0, side - 1) * side + x.clamp(0, side - 1)) as usize];
        ((DVec2::new(x.into(), y.into()) + 0.5).clamp(DVec2::ZERO, DVec2::splat(end)), blocks)
    };
    let square = |(x, y): (i32, i32)| -> Ring {
        let nodes = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)].map(node);
        let kept = |[(from, a), (to, b)]: [(DVec2, bool); 2]| {
            [a.then_some(from), (a != b).then(|| from.midpoint(to))]
        };
        edges(&nodes).flat_map(kept).flatten().map(in_steps).collect()
    };
    let squares =
        (-1..side).flat_map(|y| (-1..side).map(move |x| (x, y))).map(square).filter(|it| !it.is_empty());
    let simplify = |ring: Ring| {
        let mut ring = Vec::from_iter(ring.into_iter().map(in_pixels));
        let is_on_border = |at: &DVec2| at.min_element() == 0.0 || at.max_element() == end;
        let first = ring.iter().position(is_on_border).unwrap_or(0);
        ring.rotate_left(first);
        ring.push(ring[0]);
        let fixed = Vec::from_iter(
            (0..ring.len()).filter(|&at| at % (ring.len() - 1) == 0 || is_on_border(&ring[at])),
        );
        let mut kept = Vec::new();
        fixed
            .array_windows()
            .for_each(|&[from, to]| thin(&ring[from..=to], TOLERANCE * samples_per_pixel, &mut kept));
        kept.into_iter().map(|at| at / end - 0.5).collect()
    };
    overlay(&Vec::from_iter(squares), &[], OverlayRule::Subject).into_iter().map(simplify).collect()
}

/// Douglas and Peucker's simplification. The line's last point is left out.
fn thin(line: &[DVec2], tolerance: f64, kept: &mut Vec<DVec2>) {
    let (from, along) = (line[0], (line[line.len() - 1] - line[0]).try_normalize());
    let distance = |at: usize| along.map_or(line[at].distance(from), |it| it.perp_dot(line[at] - from).abs());
    match (1..line.len() - 1)
        .max_by(|&a, &b| distance(a).total_cmp(&distance(b)))
        .filter(|&at| distance(at) > tolerance)
    {
        Some(at) => [&line[..=at], &line[at..]].into_iter().for_each(|part| thin(part, tolerance, kept)),
        None => kept.push(from),
    }
}
