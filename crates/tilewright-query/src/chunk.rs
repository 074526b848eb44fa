//! The colliders of one rectangle of the map.

use std::sync::Arc;

use glam::DVec2;
use i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::int::triangulatable::IntTriangulatable;
use tilewright_core::MapPoint;
use tilewright_core::barriers::polygon_contains;

use crate::region::{Frame, Ring, in_pixels, in_steps, overlay};
use crate::solids::Solids;
use crate::{platforms, point};

/// The colliders of a rectangle of 32x32 cells' size. All points are in map pixels. Clones are cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    pub(crate) key: (i64, i64),
    pub(crate) corner: DVec2,
    pub(crate) shapes: Arc<Shapes>,
}

/// All is measured from the chunk's corner.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Shapes {
    rings: Vec<Vec<DVec2>>,
    pub walls: Vec<[DVec2; 2]>,
    pub platforms: Vec<[DVec2; 2]>,
    /// The points before and after each wall, and then each platform.
    neighbors: Vec<[Option<DVec2>; 2]>,
}

/// An edge of something solid, which lies on its right as seen on the screen: a floor runs from left to right.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Segment {
    /// Its start.
    pub from: MapPoint,
    /// Its end.
    pub to: MapPoint,
    /// The point one pixel back along the edge that ends at its start, in whichever chunk. Physics engines call it a
    /// ghost vertex. Only a platform's end has none.
    pub before: Option<MapPoint>,
    /// The same along the edge that starts at its end.
    pub after: Option<MapPoint>,
}

/// An edge with the far ends of its neighbours, before it is cut to a chunk.
pub(crate) struct Line {
    pub from: DVec2,
    pub to: DVec2,
    pub before: Option<DVec2>,
    pub after: Option<DVec2>,
}

impl Chunk {
    /// Its column and row among the chunks.
    pub fn id(&self) -> [i64; 2] {
        self.key.into()
    }

    /// Its top left corner. Measure from here before you convert points to `f32`.
    pub fn corner(&self) -> MapPoint {
        point(self.corner)
    }

    /// Whether it has neither walls nor platforms.
    pub fn is_empty(&self) -> bool {
        self.shapes.rings.is_empty() && self.shapes.neighbors.is_empty()
    }

    /// Closed rings around what is solid, cut at the chunk's border. They run clockwise on the screen, and holes the
    /// other way. The first point is not repeated.
    pub fn outlines(&self) -> Vec<Vec<MapPoint>> {
        self.shapes.rings.iter().map(|ring| ring.iter().map(|at| point(self.corner + at)).collect()).collect()
    }

    /// The same area as convex polygons, which run clockwise. They are worked out on each call.
    pub fn convex_pieces(&self) -> Vec<Vec<MapPoint>> {
        let rings: Vec<Ring> =
            self.shapes.rings.iter().map(|ring| ring.iter().copied().map(in_steps).collect()).collect();
        let pieces = rings.triangulate().into_delaunay().to_convex_polygons();
        pieces.into_iter().map(|piece| placed(self.corner, piece)).collect()
    }

    /// The edges of what is solid, without the cuts along the chunk's border.
    pub fn walls(&self) -> impl ExactSizeIterator<Item = Segment> {
        self.segments(&self.shapes.walls, 0)
    }

    /// The tops of one-way platforms.
    pub fn platforms(&self) -> impl ExactSizeIterator<Item = Segment> {
        self.segments(&self.shapes.platforms, self.shapes.walls.len())
    }

    fn segments(&self, ends: &[[DVec2; 2]], first: usize) -> impl ExactSizeIterator<Item = Segment> {
        ends.iter().zip(&self.shapes.neighbors[first..]).map(|(ends, neighbors)| {
            let [from, to] = ends.map(|at| point(self.corner + at));
            let [before, after] = neighbors.map(|at| Some(point(self.corner + at?)));
            Segment { from, to, before, after }
        })
    }
}

pub(crate) fn placed(corner: DVec2, ring: Ring) -> Vec<MapPoint> {
    ring.into_iter().map(|at| point(corner + in_pixels(at))).collect()
}

/// The rings of `walls` within the frame.
pub(crate) fn cut_to(frame: Frame, walls: &[Ring]) -> Vec<Ring> {
    overlay(walls, &[frame.rectangle([frame.corner, frame.corner + frame.size])], OverlayRule::Intersect)
}

impl Shapes {
    pub fn new(Solids { walls, platforms }: &Solids, frame: Frame) -> Self {
        let rings = cut_to(frame, walls).into_iter().map(|ring| ring.into_iter().map(in_pixels).collect());
        let lines = walls.iter().flat_map(|ring| {
            (0..ring.len()).map(|at| {
                let [before, from, to, after] =
                    [0, 1, 2, 3].map(|nth| in_pixels(ring[(at + nth) % ring.len()]));
                Line { from, to, before: Some(before), after: Some(after) }
            })
        });
        let (walls, mut neighbors): (Vec<_>, Vec<_>) = lines.filter_map(|line| line.cut(frame.size)).unzip();
        let (platforms, more): (_, Vec<_>) =
            platforms::tops(platforms).iter().filter_map(|it| it.cut(frame.size)).unzip();
        neighbors.extend(more);
        Self { rings: rings.collect(), walls, platforms, neighbors }
    }

    /// The point is measured from the chunk's corner.
    #[inline]
    pub fn contains(&self, point: DVec2) -> bool {
        self.rings.iter().fold(false, |is_inside, ring| is_inside != polygon_contains(ring, point))
    }
}

impl Line {
    /// Its part in a box of this size, and the points before and after that. One that runs along the border belongs to
    /// the chunk on its solid side.
    fn cut(&self, size: DVec2) -> Option<([DVec2; 2], [Option<DVec2>; 2])> {
        let (along, mut ends) = (self.to - self.from, [self.from, self.to]);
        for axis in 0..2 {
            let [least, most] = [f64::min, f64::max].map(|it| it(ends[0][axis], ends[1][axis]));
            let inwards = if along[axis] == 0.0 { along.perp()[axis].signum() / 1024.0 } else { 0.0 };
            if most + inwards <= 0.0 || least + inwards >= size[axis] {
                return None;
            }
            for end in ends.iter_mut().filter(|end| !(0.0..=size[axis]).contains(&end[axis])) {
                let border = end[axis].clamp(0.0, size[axis]);
                end[1 - axis] =
                    self.from[1 - axis] + (border - self.from[axis]) * along[1 - axis] / along[axis];
                end[axis] = border;
            }
        }
        let beyond = |end: DVec2, own: DVec2, next: Option<DVec2>| {
            Some(end + (if end == own { next? } else { own } - end).normalize_or_zero())
        };
        (ends[0] != ends[1])
            .then(|| (ends, [beyond(ends[0], self.from, self.before), beyond(ends[1], self.to, self.after)]))
    }
}
