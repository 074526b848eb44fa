//! The outline of a terrain's part within its box: all of it, or on an isometric grid a diamond.

use glam::{IVec2, UVec2, Vec2};

#[derive(Clone, Copy, Debug)]
pub(crate) struct PartShape {
    pub size: UVec2,
    pub diamond: bool,
}

impl PartShape {
    /// Where a pixel's centre lies along the grid's two axes, which run from 0 to 1 across the part.
    pub fn within(self, at: UVec2) -> Vec2 {
        if !self.diamond {
            return (at.as_vec2() + 0.5) / self.size.as_vec2();
        }
        // This is worked out in integers, so that a centre on an edge belongs to just one of two neighbours.
        let (IVec2 { x, y }, size) = (at.as_ivec2() * 2 + 1, self.size.as_ivec2());
        let (across, down) = ((x - size.x) * size.y, y * size.x);
        IVec2::new(down + across, down - across).as_vec2() / (2 * size.element_product()) as f32
    }

    /// The inverse of [`within`](Self::within): a pixel of the part.
    pub fn pixel(self, within: Vec2) -> UVec2 {
        let Vec2 { x: u, y: v } = within;
        let in_box = if self.diamond { Vec2::new(u - v + 1.0, u + v) / 2.0 } else { within };
        let at = (in_box * self.size.as_vec2()).as_uvec2().min(self.size - 1);
        if self.contains(at) { at } else { self.nearest(at.as_ivec2()) }
    }

    pub fn contains(self, at: UVec2) -> bool {
        self.within(at).floor() == Vec2::ZERO
    }

    /// The part's size along the grid's axes, in pixels of its sides.
    pub fn sides(self) -> Vec2 {
        if self.diamond { Vec2::splat(self.size.as_vec2().length() / 2.0) } else { self.size.as_vec2() }
    }

    /// The pixel of the part that is nearest to `at` along the grid's axes.
    pub fn nearest(self, at: IVec2) -> UVec2 {
        if !self.diamond {
            return at.clamp(IVec2::ZERO, self.size.as_ivec2() - 1).as_uvec2();
        }
        let size = self.size.as_vec2();
        let off = (at.as_vec2() + 0.5) / size - 0.5;
        let reach = (0.5 - 0.5 / size.x - 0.5 / size.y).max(0.0);
        let Vec2 { x: u, y: v } =
            Vec2::new(off.y + off.x, off.y - off.x).clamp(-Vec2::splat(reach), Vec2::splat(reach));
        ((Vec2::new(u - v, u + v) / 2.0 + 0.5) * size).as_uvec2().min(self.size - 1)
    }

    /// The top left corner of the box of the part in a column and row, from that of the first.
    pub fn corner(self, position: UVec2) -> IVec2 {
        let (IVec2 { x, y }, size) = (position.as_ivec2(), self.size.as_ivec2());
        if self.diamond { IVec2::new(x - y, x + y) * size / 2 } else { IVec2::new(x, y) * size }
    }

    /// After how many columns and rows parts lie alike on a repeating texture of this size.
    pub fn period(self, texture: UVec2) -> UVec2 {
        let step = if self.diamond { self.size / 2 } else { self.size };
        let period = UVec2::new(texture.x / gcd(texture.x, step.x), texture.y / gcd(texture.y, step.y));
        if self.diamond {
            UVec2::splat((period.x / gcd(period.x, period.y)).saturating_mul(period.y).min(1 << 16))
        } else {
            period
        }
    }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
