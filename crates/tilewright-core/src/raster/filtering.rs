//! Choosing mip levels, and filtering within one.

use glam::{UVec2, Vec2, Vec4};

/// Two levels of a pyramid are blended over this share of the zooms between them. Outside it one level is
/// enough, which halves the samples and spares loading a level that is four times the screen.
const BLENDED_SHARE: f64 = 0.5;

/// Two neighbouring levels of a pyramid in which each level is half as fine as the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MipBlend {
    /// The finer level.
    pub level: u32,
    /// The weight of the next coarser level, which is below 1.
    pub coarser: f32,
}

impl MipBlend {
    /// The levels for pixels that are `2^detail` texels of level 0 across.
    #[inline]
    pub(crate) fn at(detail: f64) -> Self {
        let detail = detail.max(0.0);
        let weight = ((detail.fract() - 0.5) / BLENDED_SHARE + 0.5).clamp(0.0, 1.0) as f32;
        if weight < 1.0 {
            Self { level: detail as u32, coarser: weight }
        } else {
            Self { level: (detail as u32).saturating_add(1), coarser: 0.0 }
        }
    }
}

/// A bilinear sample at `within`, from 0 to 1, of an image of `size` whose edge texels repeat. A pixel that is `width`
/// texels across, if less than one, blends two texels only where it lies over their edge. `sharp_bilinear_uv` in the
/// GPU crate's `sampling.wgsl` gives the same.
#[inline(always)]
pub fn sharp_bilinear(size: UVec2, within: Vec2, width: Vec2, load: impl Fn(UVec2) -> Vec4) -> Vec4 {
    let (size, at) = (size.as_vec2(), within * size.as_vec2());
    let edge = (at + 0.5).floor();
    let past_edge = ((at - edge) / width.min(Vec2::ONE) + 0.5).clamp(Vec2::ZERO, Vec2::ONE);
    let [before, after] = [edge - 1.0, edge].map(|texel| texel.clamp(Vec2::ZERO, size - 1.0).as_uvec2());
    let upper = load(before).lerp(load(after.with_y(before.y)), past_edge.x);
    let lower = load(before.with_y(after.y)).lerp(load(after), past_edge.x);
    upper.lerp(lower, past_edge.y)
}
