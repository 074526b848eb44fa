//! The ways in which a layer's colours combine with those under it.

use glam::{Vec3, Vec4, Vec4Swizzles};

/// How a layer combines with what is under it. But for `Add`, these are the blend modes of CSS and of Tiled.
///
/// A GPU can do the first four inside any render pass. The rest must read the picture so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it.
    #[default]
    Normal,
    /// Adds to it, as a glow does.
    Add,
    /// Darkens it, as night does. White changes nothing.
    Multiply,
    /// Lightens it. Black changes nothing.
    Screen,
    /// Multiplies its dark colours and screens its light ones.
    Overlay,
    /// The darker of the two.
    Darken,
    /// The lighter of the two.
    Lighten,
    /// Divides it by the layer's inverse.
    ColorDodge,
    /// Divides its inverse by the layer.
    ColorBurn,
    /// Multiplies by the layer's dark colours and screens with its light ones.
    HardLight,
    /// A gentler hard light.
    SoftLight,
    /// The distance between the two.
    Difference,
    /// A difference with less contrast.
    Exclusion,
}

/// `above` laid on `below`. All three are premultiplied.
#[inline]
pub fn blended(blend: Blend, below: Vec4, above: Vec4) -> Vec4 {
    let apart = above * (1.0 - below.w) + below * (1.0 - above.w);
    let both = below.w * above.w;
    match blend {
        Blend::Normal => above + below * (1.0 - above.w),
        Blend::Add => (above + below).min(Vec4::ONE),
        Blend::Multiply => apart + above * below,
        Blend::Screen => above + below - above * below,
        _ if both == 0.0 => apart,
        _ => {
            let [below, above] = [below, above].map(|color| (color.xyz() / color.w).min(Vec3::ONE));
            let mixed = Vec3::from_array([0, 1, 2].map(|at| mixed(blend, below[at], above[at])));
            apart + mixed.extend(1.0) * both
        }
    }
}

/// Blends one channel of two opaque colours.
fn mixed(blend: Blend, below: f32, above: f32) -> f32 {
    match blend {
        Blend::Normal => above,
        Blend::Add => (below + above).min(1.0),
        Blend::Multiply => below * above,
        Blend::Screen => below + above - below * above,
        Blend::Overlay => mixed(Blend::HardLight, above, below),
        Blend::Darken => below.min(above),
        Blend::Lighten => below.max(above),
        Blend::ColorDodge if below == 0.0 => 0.0,
        Blend::ColorDodge => (below / (1.0 - above)).min(1.0),
        Blend::ColorBurn => 1.0 - mixed(Blend::ColorDodge, 1.0 - below, 1.0 - above),
        Blend::HardLight if above <= 0.5 => below * 2.0 * above,
        Blend::HardLight => mixed(Blend::Screen, below, 2.0 * above - 1.0),
        Blend::SoftLight if above <= 0.5 => below - (1.0 - 2.0 * above) * below * (1.0 - below),
        Blend::SoftLight => {
            let lit =
                if below <= 0.25 { ((16.0 * below - 12.0) * below + 4.0) * below } else { below.sqrt() };
            below + (2.0 * above - 1.0) * (lit - below)
        }
        Blend::Difference => (below - above).abs(),
        Blend::Exclusion => below + above - 2.0 * below * above,
    }
}
