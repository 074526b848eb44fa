//! Lights, and what a view is lit by.

use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use crate::{Barriers, Color, LayerId, MapPoint, Properties, Property};

/// The greatest radius that a property may give. Views look this far past their edges for such lights.
pub(crate) const MAX_PROPERTY_RADIUS: f64 = 1024.0;
const TORCH: Color = Color::rgb(255, 200, 130);

/// A point or cone of light. One with any number that is not finite gives none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub(crate) position: MapPoint,
    pub(crate) color: Color,
    pub(crate) radius: f64,
    pub(crate) intensity: f32,
    pub(crate) softness: f32,
    /// The direction and the width, in radians.
    pub(crate) cone: Option<[f32; 2]>,
    pub(crate) shadows: bool,
}

impl Light {
    /// A light that fades from `position` to nothing at `radius` map pixels. The colour's alpha dims it.
    pub fn new(position: MapPoint, color: Color, radius: f64) -> Self {
        Self { position, color, radius, intensity: 1.0, softness: 1.0, cone: None, shadows: true }
    }

    /// Where it is.
    pub fn position(&self) -> MapPoint {
        self.position
    }

    /// Moves it.
    pub fn set_position(&mut self, position: MapPoint) -> &mut Self {
        self.position = position;
        self
    }

    /// Multiplies its colour. No light makes the art brighter than it is.
    #[must_use]
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// The share of its radius and of its cone over which it fades, from 0 for a hard edge to the default of 1.
    #[must_use]
    pub fn with_softness(self, softness: f32) -> Self {
        Self { softness, ..self }
    }

    /// Keeps it to a cone that is `width` radians wide, and points `direction` radians clockwise from the right.
    #[must_use]
    pub fn with_cone(self, direction: f32, width: f32) -> Self {
        Self { cone: Some([direction, width]), ..self }
    }

    /// Whether [opaque](Lighting::shadows) things stop it, as they do by default.
    #[must_use]
    pub fn with_shadows(self, shadows: bool) -> Self {
        Self { shadows, ..self }
    }

    /// The light that `properties` give to something whose middle is at 0,0, on a map with cells of this side.
    pub(crate) fn of_properties(properties: &Properties, cell_side: f64) -> Option<Self> {
        let color = match properties.get("light")? {
            Property::Color(color) => *color,
            Property::Bool(true) => TORCH,
            other => other.as_str()?.parse().ok()?,
        };
        let number = |name| properties.get(name).and_then(Property::as_float);
        let or = |name, default: f32| number(name).map_or(default, |number| number as f32);
        Some(Self {
            position: MapPoint::new(number("light_x").unwrap_or(0.0), number("light_y").unwrap_or(0.0)),
            color,
            radius: number("light_radius").unwrap_or(4.0 * cell_side).min(MAX_PROPERTY_RADIUS),
            intensity: or("light_intensity", 1.0),
            softness: or("light_softness", 1.0),
            cone: number("light_cone")
                .map(|width| [or("light_direction", 0.0), width as f32].map(f32::to_radians)),
            shadows: properties.get("light_shadows") != Some(&Property::Bool(false)),
        })
    }
}

/// What a view is lit by. The lit layers are multiplied by the sum of the ambient colour and the lights.
///
/// Tiles and objects with the property `light` add theirs. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Lighting {
    pub(crate) ambient: Color,
    lights: Arc<Vec<Light>>,
    pub(crate) barriers: Option<Barriers>,
    pub(crate) layers: (Bound<LayerId>, Bound<LayerId>),
}

impl Lighting {
    /// All layers in `ambient` light, with no lights of the game's and no shadows.
    pub fn new(ambient: Color) -> Self {
        Self { ambient, lights: Arc::default(), barriers: None, layers: (Bound::Unbounded, Bound::Unbounded) }
    }

    /// Casts shadows from whatever is [opaque](crate::Barrier::OPAQUE) under these rules.
    #[must_use]
    pub fn shadows(self, barriers: &Barriers) -> Self {
        Self { barriers: Some(barriers.clone()), ..self }
    }

    /// Lights only this range of layers, with their sprites. The others keep their own colours.
    #[must_use]
    pub fn layers(self, layers: impl RangeBounds<LayerId>) -> Self {
        Self { layers: (layers.start_bound().cloned(), layers.end_bound().cloned()), ..self }
    }

    /// Sets the light that falls everywhere. White leaves the picture as it is.
    pub fn set_ambient(&mut self, ambient: Color) -> &mut Self {
        self.ambient = ambient;
        self
    }

    /// The game's own lights.
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }

    /// The game's own lights, to change. Keep the list, or clear it and fill it again: it costs the same.
    pub fn lights_mut(&mut self) -> &mut Vec<Light> {
        Arc::make_mut(&mut self.lights)
    }
}
