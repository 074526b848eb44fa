//! The randomness in organic outlines. Positions are in tiles, from the middle of the part.

use glam::{IVec2, Vec2};

use crate::model::art::random::hash;

const VORONOI_CELLS_PER_TILE: f32 = 3.5;
/// A lattice keeps at most this many nodes to each side of the middle, which is all that any but a very long tile needs.
const MAX_KEPT: i32 = 16;

/// A random vector for a lattice node, from -1 to 1 along each axis.
fn random(seed: u64, node: IVec2) -> Vec2 {
    let bits = hash(hash(seed as i64, node.x.into()) as i64, node.y.into());
    Vec2::new(f32::from(bits as i16), f32::from((bits >> 16) as i16)) / 32768.0
}

/// The values of the lattice nodes around the middle, so that each is worked out once for all of a part's pixels.
struct Lattice<T> {
    reach: IVec2,
    values: Vec<T>,
}

impl<T: Copy> Lattice<T> {
    /// Keeps the nodes up to `reach` from the middle.
    fn new(reach: Vec2, value: impl Fn(IVec2) -> T) -> Self {
        let reach = reach.ceil().as_ivec2().min(IVec2::splat(MAX_KEPT));
        let nodes = (-reach.y..=reach.y).flat_map(|y| (-reach.x..=reach.x).map(move |x| IVec2::new(x, y)));
        Self { reach, values: nodes.map(value).collect() }
    }

    #[inline]
    fn get(&self, node: IVec2) -> Option<T> {
        let at = node + self.reach;
        let is_kept = node.x.abs() <= self.reach.x && node.y.abs() <= self.reach.y;
        is_kept.then(|| self.values[(at.y * (2 * self.reach.x + 1) + at.x) as usize])
    }
}

struct Octave {
    seed: u64,
    waves: f32,
    /// The lattice is shifted, since its lines would otherwise fall on the cells' edges.
    shift: Vec2,
    nodes: Lattice<Vec2>,
}

impl Octave {
    fn new(seed: u64, waves: f32, extent: Vec2) -> Self {
        let nodes = Lattice::new(extent * waves + 2.0, |node| random(seed, node));
        Self { seed, waves, shift: random(seed, IVec2::MAX), nodes }
    }

    #[inline]
    fn at(&self, point: Vec2) -> Vec2 {
        let at = point * self.waves + self.shift;
        let corner = at.floor();
        let (node, within) = (corner.as_ivec2(), at - corner);
        let ease = within * within * (3.0 - 2.0 * within);
        let value = |node| self.nodes.get(node).unwrap_or_else(|| random(self.seed, node));
        let row = |down: IVec2| value(node + down).lerp(value(node + down + IVec2::X), ease.x);
        row(IVec2::ZERO).lerp(row(IVec2::Y), ease.y)
    }
}

/// A smooth random field of vectors no longer than 1.
pub(super) struct Noise([Octave; 2]);

impl Noise {
    /// It is quickest within `extent` of the middle.
    pub fn new(seed: u64, extent: Vec2) -> Self {
        Self([Octave::new(seed, 2.4, extent), Octave::new(!seed, 5.5, extent)])
    }

    #[inline]
    pub fn offset(&self, point: Vec2) -> Vec2 {
        // With steeper noise, an outline would fold over itself and shed specks.
        (self.0[0].at(point) * 1.15 + self.0[1].at(point) * 0.3).clamp_length_max(1.0)
    }
}

/// Voronoi cells, each of which is inside an outline or not.
pub(super) struct Voronoi<F> {
    seed: u64,
    shift: Vec2,
    inside: F,
    sites: Lattice<(Vec2, bool)>,
}

impl<F: Fn(Vec2) -> bool> Voronoi<F> {
    /// `inside` is given a cell's centre. It is quickest within `extent` of the middle.
    pub fn new(seed: u64, extent: Vec2, inside: F) -> Self {
        let shift = random(seed, IVec2::MAX);
        let sites =
            Lattice::new(extent * VORONOI_CELLS_PER_TILE + 3.5, |node| site(seed, shift, node, &inside));
        Self { seed, shift, inside, sites }
    }

    /// The signed distance from the border of the cells that are inside. It is positive within them.
    pub fn distance(&self, point: Vec2) -> f32 {
        let first = (point * VORONOI_CELLS_PER_TILE - self.shift).round().as_ivec2();
        let mut nearest = [(f32::INFINITY, None); 2];
        for y in -2..3 {
            for x in -2..3 {
                let node = first + IVec2::new(x, y);
                let (center, is_inside) =
                    self.sites.get(node).unwrap_or_else(|| site(self.seed, self.shift, node, &self.inside));
                let (best, distance) = (&mut nearest[usize::from(is_inside)], center.distance_squared(point));
                if distance < best.0 {
                    *best = (distance, Some(center));
                }
            }
        }
        match nearest.map(|(_, center)| center) {
            [Some(without), Some(within)] => {
                (point - within.midpoint(without)).dot((within - without).normalize())
            }
            [None, _] => f32::MAX,
            [_, None] => f32::MIN,
        }
    }
}

/// The centre of a node's Voronoi cell, and whether that is `inside`.
fn site(seed: u64, shift: Vec2, node: IVec2, inside: impl Fn(Vec2) -> bool) -> (Vec2, bool) {
    let center = (node.as_vec2() + shift + random(seed, node) * 0.35) / VORONOI_CELLS_PER_TILE;
    (center, inside(center))
}
