//! The edges of one collider, in its own space, where y points up.

use avian2d::prelude::{Collider, ContactPoint, Position, Rotation};
use bevy::prelude::*;
use tilewright::MapPoint;
use tilewright::query::Segment;

/// A contact's normal counts as an edge's if the sine between them is less than this.
const NORMAL_TOLERANCE: f32 = 0.03;
/// Edges that are within this many pixels of being the nearest to a contact may all have made it.
const DISTANCE_TOLERANCE: f32 = 0.05;
/// The cosine of the steepest angle from which a body can land on the end of a platform.
const LEAST_LANDING: f32 = 0.7;

/// On the entity of a chunk's walls, or of its platforms.
#[derive(Component, PartialEq)]
pub(crate) struct Edges {
    /// The map pixel on which the entity lies.
    pub corner: MapPoint,
    pub is_one_way: bool,
    all: Vec<Edge>,
}

/// What is solid lies on its right.
#[derive(PartialEq)]
struct Edge {
    ends: [Vec2; 2],
    /// The directions of the edges before and after it, in whichever chunk. A platform's end has none.
    neighbors: [Option<Vec2>; 2],
}

/// Where a collider is, as Avian has it.
pub(super) type Pose<'a> = (&'a Position, &'a Rotation, &'a Collider);

/// A contact with an edge, in the collider's space.
pub(super) struct Touch {
    pub point: Vec2,
    /// It points out of the edge.
    pub normal: Vec2,
    /// How far the other collider has sunk in, in pixels.
    pub depth: f32,
    /// How far Avian has the contact from `point`.
    pub stray: f32,
}

impl Edges {
    pub fn new(corner: MapPoint, segments: impl Iterator<Item = Segment>, is_one_way: bool) -> Self {
        let between =
            |from: MapPoint, to: MapPoint| Vec2::new((to.x - from.x) as f32, (from.y - to.y) as f32);
        let edge = |Segment { from, to, before, after, .. }| Edge {
            ends: [from, to].map(|end| between(corner, end)),
            neighbors: [before.map(|it| between(it, from)), after.map(|it| between(to, it))],
        };
        Self { corner, is_one_way, all: segments.map(edge).filter(|it| it.ends[0] != it.ends[1]).collect() }
    }

    pub fn collider(&self) -> Option<Collider> {
        let vertices = self.all.iter().flat_map(|edge| edge.ends).collect();
        let indices = (0..self.all.len() as u32).map(|edge| [2 * edge, 2 * edge + 1]).collect();
        (!self.all.is_empty()).then(|| Collider::polyline(vertices, Some(indices)))
    }

    /// What a contact touches, unless that is the back of an edge or a corner that the whole outline does not have.
    /// `outwards` is its normal, pointing away from this collider.
    pub(super) fn touch(
        &self,
        (position, rotation, collider): Pose,
        contact: &ContactPoint,
        outwards: Vec2,
    ) -> Option<Touch> {
        let scale = collider.scale();
        // Avian's point lies halfway between the two surfaces.
        let point =
            rotation.inverse() * (contact.point + outwards * contact.penetration / 2.0 - position.0) / scale;
        let normal = (rotation.inverse() * outwards * scale).try_normalize()?;
        let distance = |edge: &Edge| edge.nearest(point).distance(point);
        let least = self.all.iter().map(distance).fold(f32::INFINITY, f32::min);
        self.all.iter().filter(|edge| distance(edge) <= least + DISTANCE_TOLERANCE).find_map(|edge| {
            let (point, depth) = (edge.nearest(point), contact.penetration / scale.abs().max_element());
            Some(Touch { point, normal: edge.admitted(point, normal)?, depth, stray: least })
        })
    }
}

impl Touch {
    pub fn world_normal(&self, (_, rotation, collider): Pose) -> Vec2 {
        rotation * (self.normal / collider.scale()).normalize_or_zero()
    }
}

impl Edge {
    fn nearest(&self, point: Vec2) -> Vec2 {
        Segment2d::new(self.ends[0], self.ends[1]).closest_point(point)
    }

    /// The normal of a contact at `point`, if the outline faces that way there.
    fn admitted(&self, point: Vec2, normal: Vec2) -> Option<Vec2> {
        let along = (self.ends[1] - self.ends[0]).normalize();
        let facing = normal.dot(along.perp());
        if facing > 0.0 && normal.dot(along).abs() < NORMAL_TOLERANCE {
            // Exactly the edge's, or a body that slides over a seam would hop.
            return Some(along.perp());
        }
        let is_at_corner = |end: usize| {
            let Some(neighbor) = self.neighbors[end] else { return facing > LEAST_LANDING };
            let [first, second] = if end == 0 { [neighbor, along] } else { [along, neighbor] };
            let is_convex = first.perp_dot(second) < -f32::EPSILON;
            is_convex
                && normal.dot(first) > -NORMAL_TOLERANCE
                && normal.dot(second) < NORMAL_TOLERANCE
                && normal.dot(first - second) > 0.0
        };
        (0..2)
            .any(|end| point.distance(self.ends[end]) <= DISTANCE_TOLERANCE && is_at_corner(end))
            .then_some(normal)
    }
}
