//! How much light a texel gets. `light_map.wgsl` in the GPU back end follows the same steps.

use std::f32::consts::PI;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2, Vec3};

use super::Wedge;
use crate::basics::area::Area;
use crate::basics::color::premultiplied;
use crate::{ColorSpace, Light};

/// How a light fades, as the GPU gets it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Falloff {
    color: [f32; 3],
    /// The radial share is the first less the distance in texels times the second.
    radial: [f32; 2],
    /// The cone's share is the dot product of the first two with the direction, plus the third.
    cone: [f32; 3],
}

impl Falloff {
    /// Gives nothing for a light that is dark or not finite. The radius is in texels.
    pub(super) fn of(light: &Light, radius: f64) -> Option<Self> {
        let softness = light.softness.clamp(1e-4, 1.0);
        let cone =
            light.cone.filter(|&[_, width]| width.is_nan() || width < 2.0 * PI).map(|[direction, width]| {
                let half = if width < 0.0 { 0.0 } else { width / 2.0 };
                let steepness = ((half * (1.0 - softness)).cos() - half.cos()).max(1e-4).recip();
                Vec2::from_angle(direction).extend(-half.cos()) * steepness
            });
        let color = premultiplied(light.color, ColorSpace::Gamma).truncate() * light.intensity;
        let radial = Vec2::new(1.0, radius.recip() as f32) / softness;
        let cone = cone.unwrap_or(Vec3::Z);
        let is_valid =
            color.is_finite() && radial.is_finite() && cone.is_finite() && color.max_element() > 0.0;
        is_valid.then(|| Self { color: color.into(), radial: radial.into(), cone: cone.into() })
    }

    #[inline]
    fn at(&self, offset: Vec2) -> Vec3 {
        let (distance, cone) = (offset.length(), Vec3::from(self.cone));
        let radial = (self.radial[0] - distance * self.radial[1]).clamp(0.0, 1.0);
        let share = radial * (cone.truncate().dot(offset) / distance + cone.z).clamp(0.0, 1.0);
        Vec3::from(self.color) * (share * share * (3.0 - 2.0 * share))
    }
}

/// A light in the texels of a light map.
pub struct PlacedLight {
    /// Changes whenever its picture may.
    pub version: u64,
    /// Where it is.
    pub center: DVec2,
    /// A box around the texels that it reaches.
    pub texels: Area,
    /// How it fades.
    pub falloff: Falloff,
    pub(super) texel_size: f32,
    pub(super) wedges: Arc<[Wedge]>,
}

impl PlacedLight {
    /// Its wedges, measured in texels, each with its depth at both of its slopes.
    pub fn wedges(&self) -> impl Iterator<Item = (Wedge, Vec2)> {
        self.wedges.iter().map(|&wedge| {
            let far_edge = wedge.far_edge * self.texel_size;
            // An edge that points at the light can have any depth, after rounding.
            let least = (self.texels.width() as f32).recip();
            (
                Wedge { far_edge, ..wedge },
                (far_edge.x + far_edge.y * wedge.slopes).max(Vec2::splat(least)).recip(),
            )
        })
    }

    /// A box around the texels of one of its [wedges](Self::wedges).
    pub fn texels_of(&self, wedge: Wedge, depths: Vec2) -> Area {
        let far =
            [0, 1].map(|end| wedge.axis.rotate(Vec2::new(1.0, wedge.slopes[end]) * depths[end]).as_dvec2());
        Area::around([DVec2::ZERO, far[0], far[1]].map(|corner| self.center + corner))
    }

    /// Adds it to the `texels` of `area`.
    pub fn add_to(&self, area: Area, texels: &mut [[u8; 4]]) {
        for (wedge @ Wedge { axis, slopes, far_edge }, depths) in self.wedges() {
            for (x, y) in self.texels_of(wedge, depths).intersection(area).points() {
                let offset = (DVec2::new(x as f64, y as f64) + 0.5 - self.center).as_vec2();
                let at = Vec2::new(axis.dot(offset), axis.perp_dot(offset));
                if at.y >= slopes.x * at.x && at.y < slopes.y * at.x && far_edge.dot(at) < 1.0 {
                    let (texel, light) =
                        (&mut texels[area.index(x, y)], self.falloff.at(offset) * 255.0 + 0.5);
                    (0..3).for_each(|channel| {
                        texel[channel] = texel[channel].saturating_add(light[channel] as u8)
                    });
                }
            }
        }
    }
}
