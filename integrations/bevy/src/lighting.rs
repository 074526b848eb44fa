//! Light for the maps that a camera sees.

use bevy::prelude::*;
use tilewright::{Light, Lighting};

use crate::Tilemap;
use crate::image::to_map_color;

/// On a camera, lights the maps that it sees and their [sprites](crate::TilemapSprites). Other entities are not lit.
///
/// The light is its own, that of each [`TilemapLight`], and that of tiles and objects with the property `light`. Its own
/// lights are placed in map pixels. A map's [`TilemapBarriers`](crate::TilemapBarriers) say what casts shadows there.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
pub struct TilemapLighting(pub Lighting);

impl TilemapLighting {
    /// With this light everywhere. White leaves the picture as it is.
    pub fn new(ambient: Color) -> Self {
        Self(Lighting::new(to_map_color(ambient)))
    }
}

/// A light that goes with this entity while it is visible, for every camera with a [`TilemapLighting`].
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct TilemapLight {
    /// Its alpha dims it.
    pub color: Color,
    /// The map pixels at which it has faded to nothing.
    pub radius: f32,
    /// Multiplies the colour. No light makes the art brighter than it is.
    pub intensity: f32,
    /// The share of its radius and of its cone over which it fades.
    pub softness: f32,
    /// The width in radians of a cone along the entity's x axis, unless it shines all round.
    pub cone: Option<f32>,
    /// Whether opaque things stop it.
    pub shadows: bool,
}

/// White, with a radius of 64.
impl Default for TilemapLight {
    fn default() -> Self {
        Self::new(Color::WHITE, 64.0)
    }
}

impl TilemapLight {
    /// A soft light that shines all round, and casts shadows.
    pub fn new(color: Color, radius: f32) -> Self {
        Self { color, radius, intensity: 1.0, softness: 1.0, cone: None, shadows: true }
    }

    /// Keeps it to a [cone](Self::cone).
    #[must_use]
    pub fn with_cone(self, radians: f32) -> Self {
        Self { cone: Some(radians), ..self }
    }

    /// This light at `place`, in the pixels of a map.
    pub(crate) fn in_map(
        &self,
        place: &GlobalTransform,
        tilemap: &Tilemap,
        transform: &GlobalTransform,
    ) -> Light {
        let position = tilemap.world_to_map(transform, place.translation().xy());
        let light = Light::new(position, to_map_color(self.color), self.radius.into());
        let light =
            light.with_intensity(self.intensity).with_softness(self.softness).with_shadows(self.shadows);
        self.cone.map_or(light, |width| {
            let along = place.affine().x_axis.xy().as_dvec2();
            light.with_cone(
                tilemap.world_from_map(transform).inverse().transform_vector2(along).to_angle() as f32,
                width,
            )
        })
    }
}
