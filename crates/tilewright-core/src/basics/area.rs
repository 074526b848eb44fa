//! Rectangles on any integer grid, wide enough that no arithmetic on cells overflows.

use glam::DVec2;

/// The points with `x0 <= x < x1` and `y0 <= y < y1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the type's comment defines all four")]
pub struct Area {
    pub x0: i64,
    pub y0: i64,
    pub x1: i64,
    pub y1: i64,
}

impl Area {
    /// Every cell that exists.
    pub const ALL_CELLS: Self = Self::new(i32::MIN as i64, i32::MIN as i64, 1 << 32, 1 << 32);

    /// The area with this top left corner and size.
    #[inline]
    pub const fn new(x: i64, y: i64, width: i64, height: i64) -> Self {
        Self { x0: x, y0: y, x1: x + width, y1: y + height }
    }

    /// The square numbered `x`, `y` on a grid of squares with sides of `1 << shift`.
    #[inline]
    pub const fn block(x: i64, y: i64, shift: u32) -> Self {
        Self::new(x << shift, y << shift, 1 << shift, 1 << shift)
    }

    /// The smallest area whose outline has these points inside or on it. Coordinates stop at 2^50.
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        const FAR: DVec2 = DVec2::splat((1u64 << 50) as f64);
        let (least, most) =
            points.into_iter().fold((FAR, -FAR), |(least, most), at| (least.min(at), most.max(at)));
        let (least, most) = (least.floor().max(-FAR).as_i64vec2(), most.ceil().min(FAR).as_i64vec2());
        Self { x0: least.x, y0: least.y, x1: most.x, y1: most.y }
    }

    /// The corners of its outline.
    pub fn corners(self) -> [DVec2; 4] {
        let Self { x0, y0, x1, y1 } = self;
        [(x0, y0), (x1, y0), (x0, y1), (x1, y1)].map(|(x, y)| DVec2::new(x as f64, y as f64))
    }

    /// Its four outermost points.
    pub fn corner_points(self) -> [(i64, i64); 4] {
        let Self { x0, y0, x1, y1 } = self;
        [(x0, y0), (x1 - 1, y0), (x0, y1 - 1), (x1 - 1, y1 - 1)]
    }

    /// The Minkowski sum: every sum of one of its points and one of `other`.
    pub fn spread(self, other: Self) -> Self {
        Self {
            x0: self.x0 + other.x0,
            y0: self.y0 + other.y0,
            x1: self.x1 + other.x1,
            y1: self.y1 + other.y1,
        }
    }

    /// Mirrored in the origin.
    pub fn opposite(self) -> Self {
        Self { x0: -self.x1, y0: -self.y1, x1: -self.x0, y1: -self.y0 }
    }

    /// The number of columns, saturating.
    #[inline]
    pub fn width(self) -> usize {
        usize::try_from((self.x1 - self.x0).max(0)).unwrap_or(usize::MAX)
    }

    /// The number of rows, saturating.
    #[inline]
    pub fn height(self) -> usize {
        usize::try_from((self.y1 - self.y0).max(0)).unwrap_or(usize::MAX)
    }

    /// The number of points, saturating.
    #[inline]
    pub fn count(self) -> u64 {
        ((self.x1 - self.x0).max(0) as u64).saturating_mul((self.y1 - self.y0).max(0) as u64)
    }

    /// Whether it has no point.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.x0 >= self.x1 || self.y0 >= self.y1
    }

    /// Whether it has this point.
    #[inline]
    pub fn contains(self, x: i64, y: i64) -> bool {
        (self.x0..self.x1).contains(&x) && (self.y0..self.y1).contains(&y)
    }

    /// Whether it has every point of `other`.
    #[inline]
    pub fn covers(self, other: Self) -> bool {
        other.is_empty() || self.intersection(other) == other
    }

    /// The points in both.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            x0: self.x0.max(other.x0),
            y0: self.y0.max(other.y0),
            x1: self.x1.min(other.x1),
            y1: self.y1.min(other.y1),
        }
    }

    /// The smallest area that covers both.
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                x0: self.x0.min(other.x0),
                y0: self.y0.min(other.y0),
                x1: self.x1.max(other.x1),
                y1: self.y1.max(other.y1),
            },
        }
    }

    /// The same area, translated.
    #[inline]
    pub fn moved(self, dx: i64, dy: i64) -> Self {
        Self { x0: self.x0 + dx, y0: self.y0 + dy, x1: self.x1 + dx, y1: self.y1 + dy }
    }

    /// With `before` more points to the left and above, and `after` more to the right and below.
    #[inline]
    pub fn grown(self, before: i64, after: i64) -> Self {
        Self { x0: self.x0 - before, y0: self.y0 - before, x1: self.x1 + after, y1: self.y1 + after }
    }

    /// The numbers of the [blocks](Self::block) that it touches.
    #[inline]
    pub fn blocks(self, shift: u32) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        Self {
            x0: self.x0 >> shift,
            y0: self.y0 >> shift,
            x1: ((self.x1 - 1) >> shift) + 1,
            y1: ((self.y1 - 1) >> shift) + 1,
        }
    }

    /// The points of the [blocks](Self::block) that it numbers.
    #[inline]
    pub fn scaled(self, shift: u32) -> Self {
        Self { x0: self.x0 << shift, y0: self.y0 << shift, x1: self.x1 << shift, y1: self.y1 << shift }
    }

    /// Areas that do not overlap, with the same points as `areas`.
    pub fn disjoint(areas: &[Self]) -> Vec<Self> {
        let mut edges: Vec<i64> = areas.iter().flat_map(|area| [area.y0, area.y1]).collect();
        edges.sort_unstable();
        edges.dedup();
        let mut from_the_left = areas.to_vec();
        from_the_left.sort_unstable_by_key(|area| area.x0);
        let mut pieces: Vec<Self> = Vec::new();
        for (&y0, &y1) in edges.iter().zip(edges.iter().skip(1)) {
            for area in from_the_left.iter().filter(|area| (area.y0..area.y1).contains(&y0)) {
                match pieces.last_mut() {
                    Some(last) if last.y0 == y0 && area.x0 <= last.x1 => last.x1 = last.x1.max(area.x1),
                    _ => pieces.push(Self { y0, y1, ..*area }),
                }
            }
        }
        pieces
    }

    /// Its points in reading order.
    #[inline]
    pub fn points(self) -> impl Iterator<Item = (i64, i64)> {
        (self.y0..self.y1).flat_map(move |y| (self.x0..self.x1).map(move |x| (x, y)))
    }

    /// The row-major index of one of its points.
    #[inline]
    pub fn index(self, x: i64, y: i64) -> usize {
        (y - self.y0) as usize * self.width() + (x - self.x0) as usize
    }
}
