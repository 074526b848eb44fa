//! The outlines that turn one seamless texture into all of a terrain's parts.
//!
//! Each quarter of a part lies in one cell. An outline is a distance field that runs along the cells' edges. It
//! bends and wanders only away from the part's own border, so any two parts that can meet agree along it.

use std::f32::consts::SQRT_2;

use glam::{UVec2, Vec2};

use super::FULL;
use super::rough::{Noise, Voronoi};
use crate::basics::color::premultiplied;
use crate::model::art::float_image::FloatImage;
use crate::model::art::part_shape::PartShape;
use crate::{Color, ColorSpace, Error};

/// Tiles up to this size are taken for pixel art, whose edges are hard.
const LARGEST_PIXEL_ART: u32 = 32;
/// How far the roughest outline strays from the cell's edge, as a share of the tile's shorter side.
const MAX_STRAY: f32 = 0.2;
/// The most stretching of distances by noise that is undone.
const MAX_SLOPE: f32 = 2.0;
/// The outlines that an organic style has for each mask, so that a long shore does not repeat.
const ORGANIC_SHAPES: u32 = 4;

/// The character of a generated outline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EdgeStyle {
    /// The cells as they are, with a dark border.
    Square,
    /// Straight sides and round corners.
    #[default]
    Rounded,
    /// A wandering line, for shores and grass.
    Noise,
    /// The facets of Voronoi cells, for rock and ice.
    Voronoi,
}

/// How the transitions of a [plain](crate::Layout::Plain) terrain are generated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub(crate) style: EdgeStyle,
    pub(crate) roundness: f32,
    pub(crate) roughness: f32,
    pub(crate) outline: f32,
    pub(crate) outline_color: Color,
    pub(crate) softness: f32,
    pub(crate) seed: u32,
    pub(crate) join_diagonals: bool,
}

impl Default for Edge {
    fn default() -> Self {
        Self::new(EdgeStyle::default())
    }
}

impl Edge {
    /// A style with its usual settings.
    pub fn new(style: EdgeStyle) -> Self {
        let (roundness, outline) = if style == EdgeStyle::Square { (0.0, 1.0) } else { (0.875, 0.0) };
        let outline_color = Color::rgba(0, 0, 0, 96);
        Self {
            style,
            roundness,
            roughness: 0.7,
            outline,
            outline_color,
            softness: 0.0,
            seed: 0,
            join_diagonals: false,
        }
    }

    /// From 0 for sharp corners to 1, at which a lone cell is a disc.
    #[must_use]
    pub fn roundness(self, roundness: f32) -> Self {
        Self { roundness, ..self }
    }

    /// How far a noise or Voronoi outline strays from the cell's edge: from 0 to 1, which is a fifth of a cell.
    #[must_use]
    pub fn roughness(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    /// The width in pixels of a line inside the edge. It is kept within a quarter of a cell.
    #[must_use]
    pub fn outline(self, pixels: f32) -> Self {
        Self { outline: pixels, ..self }
    }

    /// The colour that the [outline](Self::outline) lays over the texture. By default it darkens it.
    #[must_use]
    pub fn outline_color(self, color: Color) -> Self {
        Self { outline_color: color, ..self }
    }

    /// The width in pixels over which the edge fades. It is kept within a quarter of a cell.
    #[must_use]
    pub fn softness(self, pixels: f32) -> Self {
        Self { softness: pixels, ..self }
    }

    /// Chooses the bumps of a noise or Voronoi outline.
    #[must_use]
    pub fn seed(self, seed: u32) -> Self {
        Self { seed, ..self }
    }

    /// Whether corners are cut straight across, in place of their [roundness](Self::roundness). A diagonal line of cells
    /// is then a band of one width, and a lone cell a diamond.
    #[must_use]
    pub fn join_diagonals(self, join: bool) -> Self {
        Self { join_diagonals: join, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let ranges = [
            ("roundness", self.roundness, 1.0),
            ("roughness", self.roughness, 1.0),
            ("outline", self.outline, 1024.0),
            ("softness", self.softness, 1024.0),
        ];
        match ranges.into_iter().find(|(_, value, most)| !(0.0..=*most).contains(value)) {
            Some((name, value, most)) => {
                Err(Error::Invalid(format!("an edge's {name} is from 0 to {most}, not {value}")))
            }
            None => Ok(()),
        }
    }

    /// How many different outlines it wants for each mask.
    pub(super) fn shape_count(&self) -> u32 {
        let organic = matches!(self.style, EdgeStyle::Noise | EdgeStyle::Voronoi) && self.roughness > 0.0;
        if organic { ORGANIC_SHAPES } else { 1 }
    }

    /// `texture`, cut to the corners in `mask` by the outline numbered `nth`.
    pub(super) fn cut(
        &self,
        texture: &FloatImage,
        shape: PartShape,
        mask: u32,
        nth: u32,
        space: ColorSpace,
    ) -> FloatImage {
        let side = shape.sides().min_element();
        let fade = self.softness.min(side / 4.0).max(1.0);
        let outline = self.outline.min(side / 4.0).min((side - 1.0 - fade) / 2.0);
        let line = premultiplied(self.outline_color, space);
        // Diamonds that meet must not both be soft.
        let hard = fade == 1.0 && (shape.diamond || shape.size.max_element() <= LARGEST_PIXEL_ART);
        let ramp = |distance: f32| {
            let share = (0.5 + distance / fade).clamp(0.0, 1.0);
            if hard { share.round() } else { share }
        };
        // Farther than this from the outline, both ramps are flat.
        let distance = self.distance_field(shape, mask, nth, outline.max(0.0) + fade / 2.0 + 0.01);
        FloatImage::from_fn(shape.size, |at| {
            let (pixel, inside) = (texture.at(at), distance(at));
            let line = line * if outline > 0.0 { ramp(outline - inside) } else { 0.0 };
            (line * pixel.w + pixel * (1.0 - line.w)) * if shape.contains(at) { ramp(inside) } else { 0.0 }
        })
    }

    /// Gives a pixel's signed distance from the outline, in pixels. It is positive inside. Beyond `exact` pixels the
    /// answer is only some distance beyond that, which spares most pixels the noise.
    fn distance_field(
        &self,
        shape: PartShape,
        mask: u32,
        nth: u32,
        exact: f32,
    ) -> impl Fn(UVec2) -> f32 + Sync {
        let (sides, side, roughness) = (shape.sides(), shape.sides().min_element(), self.roughness);
        let radius = (self.roundness * side / 2.0).min((side - 1.0) / 2.0).max(0.0);
        let join_diagonals = self.join_diagonals;
        let smooth = move |point: Vec2| match join_diagonals {
            // Pixels lie right on a bevel, and the margin puts them all on one side of it.
            true => {
                smooth_distance(mask, point, |towards| beveled_corner(point / sides, towards, shape)) + 0.01
            }
            false => smooth_distance(mask, point, |towards| rounded_corner(point * towards, radius)),
        };
        // How much a pixel's step can change that distance.
        let steepness = if join_diagonals { SQRT_2 } else { 1.0 };
        let stray = move |point: Vec2| {
            // The outline may not stray in the outermost pixels. The limit rises quickly, so the straight stretch is
            // short.
            let freedom =
                ((((sides - 1.0) / 2.0 - point.abs()).min_element() - 1e-3) / (side / 4.0)).clamp(0.0, 1.0);
            MAX_STRAY * side * roughness * freedom * (2.0 - freedom)
        };
        let (seed, extent) = (u64::from(self.seed) << 32 | u64::from(nth), sides / side / 2.0);
        let has_style = |style| self.style == style && mask != FULL;
        let noise = has_style(EdgeStyle::Noise).then(|| Noise::new(seed, extent));
        let voronoi = has_style(EdgeStyle::Voronoi)
            .then(|| Voronoi::new(seed, extent, move |center| smooth(center * side) > 0.0));
        move |at| {
            let point = (shape.within(at) - 0.5) * sides;
            let (plain, most) = (smooth(point), stray(point));
            if most == 0.0 || plain.abs() > side {
                return plain;
            }
            if let Some(noise) =
                noise.as_ref().filter(|_| plain.abs() - most * steepness <= exact * MAX_SLOPE)
            {
                let bent = |point: Vec2| smooth(point + noise.offset(point / side) * stray(point));
                let distance = bent(point);
                if distance.abs() > exact * MAX_SLOPE {
                    return distance;
                }
                // Bending stretches distances, which would make an outline thick here and broken there.
                let slope = Vec2::from(
                    [Vec2::X, Vec2::Y].map(|axis| bent(point + axis / 2.0) - bent(point - axis / 2.0)),
                );
                return distance / slope.length().clamp(0.6, MAX_SLOPE);
            }
            let voronoi = voronoi.as_ref().filter(|_| plain.abs() - most <= exact);
            voronoi.map_or(plain, |it| (it.distance(point / side) * side).clamp(plain - most, plain + most))
        }
    }
}

/// The signed distance into the bottom right quarter of a part, whose corner has this radius.
fn rounded_corner(point: Vec2, radius: f32) -> f32 {
    let short = radius - point;
    radius - short.max(Vec2::ZERO).length() - short.max_element().min(0.0)
}

/// The signed distance into the corner that lies `towards`, cut off between the middles of its sides. `point` is in parts.
fn beveled_corner(point: Vec2, towards: Vec2, shape: PartShape) -> f32 {
    // It is measured along a row or a column of pixels, so that an outline joins those of the straight parts.
    let pixels = match shape.diamond {
        true => (if towards.x == towards.y { shape.size.y } else { shape.size.x }) as f32 / 2.0,
        false => shape.size.min_element() as f32,
    };
    (point.dot(towards) - 0.5) * pixels
}

/// The signed distance from the smooth outline of `mask`. `point` is measured from the middle of the part, and
/// `into_corner` gives its distance into the quarter that lies in a direction.
fn smooth_distance(mask: u32, point: Vec2, into_corner: impl Fn(Vec2) -> f32) -> f32 {
    let into_quarter =
        |corner: u32| into_corner(Vec2::new((corner & 1) as f32, (corner >> 1) as f32) * 2.0 - 1.0);
    match mask {
        0b0011 => -point.y,
        0b1100 => point.y,
        0b0101 => -point.x,
        0b1010 => point.x,
        _ if mask.is_power_of_two() => into_quarter(mask.ilog2()),
        // Cutting away the empty corners joins cells that touch only at a corner, so a diagonal line is unbroken.
        _ => (0..4)
            .filter(|corner| mask >> corner & 1 == 0)
            .map(|it| -into_quarter(it))
            .fold(f32::MAX, f32::min),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_that_skip_the_noise_are_far_from_the_outline_and_on_the_right_side() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..240 {
            let style = [EdgeStyle::Noise, EdgeStyle::Voronoi][round % 2];
            let edge = Edge::new(style).roughness(rng.f32()).roundness(rng.f32()).seed(rng.u32(..));
            let edge = edge.join_diagonals(round % 3 == 0);
            let shape =
                PartShape { size: UVec2::new(rng.u32(1..32), rng.u32(1..32)) * 2, diamond: rng.bool() };
            let (mask, exact) = (rng.u32(1..=FULL), 0.5 + 3.0 * rng.f32());
            let [quick, full] =
                [exact, f32::INFINITY].map(|exact| edge.distance_field(shape, mask, 0, exact));
            for at in
                (0..shape.size.element_product()).map(|it| UVec2::new(it % shape.size.x, it / shape.size.x))
            {
                assert_eq!(quick(at).clamp(-exact, exact), full(at).clamp(-exact, exact), "{edge:?} at {at}");
            }
        }
    }
}
