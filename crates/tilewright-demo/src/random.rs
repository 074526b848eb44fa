//! Random numbers that depend only on a place, so that any cell or pixel can be made alone.

/// 64 well-mixed bits for a place. Each use takes its own `salt`.
#[inline]
pub fn hash(salt: u64, x: i64, y: i64) -> u64 {
    let mut bits = salt.wrapping_mul(0xd6e8_feb8_6659_fd93)
        ^ (x as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        ^ (y as u64).wrapping_mul(0xc2b2_ae3d_27d4_eb4f).rotate_left(31);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// The low 16 of `bits` as a number from 0 up to 1.
#[inline]
pub fn fraction(bits: u64) -> f32 {
    f32::from(bits as u16) / 65536.0
}

/// A number from 0 up to 1 for a pixel.
pub fn speckle(salt: u64, x: i32, y: i32) -> f32 {
    fraction(hash(salt, x.into(), y.into()))
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
#[inline]
pub fn ease(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// 1 where `value` is within `reach` of 0, fading out over `softness` to either side of that.
#[inline]
pub fn band(value: f32, reach: f32, softness: f32) -> f32 {
    ease(-softness, softness, reach - value) - ease(-softness, softness, -reach - value)
}

/// Two independent spreads together. Unlike `hypot` it is the same on every platform.
#[inline]
pub fn widened(one: f32, other: f32) -> f32 {
    (one * one + other * other).sqrt()
}

/// The point `share` of the way from `from` to `to`.
#[inline]
pub fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// Picks an index alike on every platform. `Rng::usize` gives other numbers where pointers have 32 bits, as in a
/// browser.
pub trait Indices {
    fn index(&mut self, count: usize) -> usize;
}

impl Indices for fastrand::Rng {
    fn index(&mut self, count: usize) -> usize {
        self.u64(..count as u64) as usize
    }
}
