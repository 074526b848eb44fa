//! What lights a view: its lights, each cut into the wedges that no shadow falls on.
//!
//! A back end adds the wedges up in a *light map*, whose texels are map pixels or from afar squares of them, and
//! multiplies the lit layers by that.

mod occluders;
mod shine;
mod sources;
mod visibility;
mod walls;

use std::hash::BuildHasher;
use std::sync::Arc;

use glam::{DAffine2, DVec2, I64Vec2, Vec3};
use rustc_hash::{FxBuildHasher, FxHashMap};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::occluders::Occluders;
pub use self::shine::{Falloff, PlacedLight};
use self::sources::Sources;
use self::visibility::Visibility;
pub use self::visibility::Wedge;
use crate::basics::area::Area;
use crate::basics::color::premultiplied;
use crate::basics::stamp::Stamp;
use crate::model::barriers::{BarrierMap, is_in_range};
use crate::{Camera, ColorSpace, Filter, Light, Lighting, Map};

/// Light maps are kept and drawn in squares of `1 << BLOCK_SHIFT` texels.
pub const BLOCK_SHIFT: u32 = 5;
const MAX_RADIUS: f64 = (1 << 20) as f64;
/// A light of fewer texels than this is too small to show a shadow.
const LEAST_SHADOWED_RADIUS: f64 = 4.0;
/// A nudge in screen pixels, which keeps their centres off the edges of texels.
const TIE_BREAK: f64 = 1.0 / 64.0;

/// The light of one view.
pub struct LightPlan {
    /// The light that falls everywhere.
    pub ambient: Vec3,
    /// Each texel is `1 << level` map pixels across.
    pub level: u32,
    /// The whole blocks of texels that the view can read.
    pub texels: Area,
    /// From screen pixels to texels, counted from the corner of `texels`.
    pub texel_from_screen: DAffine2,
    /// Whether a pixel blends the texels around it.
    pub filtered: bool,
    /// The lights that reach `texels`.
    pub lights: Vec<PlacedLight>,
}

/// What one view keeps from frame to frame, so that a still light's shadows are found once.
#[derive(Default)]
pub struct LightCache {
    sources: Sources,
    /// The map as it was when the shadows were cast.
    barriers: Option<BarrierMap>,
    /// By the bits of a light's position and radius, and whether it has shadows.
    shapes: FxHashMap<([u64; 3], bool), Shape>,
}

#[derive(Clone)]
struct Shape {
    stamp: Stamp,
    /// Where it shines from, and a box around all that it reaches or depends on.
    center: DVec2,
    pixels: Area,
    wedges: Arc<[Wedge]>,
}

impl LightCache {
    /// Plans the light for the screen pixels of `window`, in a light map with at most `longest` texels to a side.
    pub fn plan(
        &mut self,
        lighting: &Lighting,
        map: &Map,
        camera: &Camera,
        window: Area,
        longest: u32,
    ) -> LightPlan {
        let mut plan = LightPlan::without_lights(lighting, camera, window, longest);
        let (pixels, scale) = (plan.texels.scaled(plan.level), (-f64::from(plan.level)).exp2());
        let mut known = std::mem::take(&mut self.shapes);
        self.follow(lighting, map, &mut known);
        let from_map = self.sources.lights_near(map, camera, pixels);
        let mut visibility = Visibility::default();
        for light in lighting.lights().iter().chain(&from_map) {
            let Some((center, radius)) = placed(light) else { continue };
            let reached = |center: DVec2| Area::around([center - radius, center + radius]);
            if reached(center).intersection(pixels).is_empty() {
                continue;
            }
            let Some(falloff) = Falloff::of(light, radius * scale) else { continue };
            let barriers =
                self.barriers.as_ref().filter(|_| light.shadows && radius * scale >= LEAST_SHADOWED_RADIUS);
            let key = ([center.x, center.y, radius].map(f64::to_bits), barriers.is_some());
            let shape = self.shapes.entry(key).or_insert_with(|| {
                known.remove(&key).unwrap_or_else(|| {
                    visibility.reset(radius);
                    let occluders = barriers.map(|barriers| Occluders::around(barriers, center, radius));
                    occluders.iter().for_each(|it| it.visit(|edge| visibility.block(edge)));
                    let from = occluders.map_or(center, |it| it.center);
                    let (pixels, wedges) =
                        (reached(center).union(reached(from)), visibility.wedges().collect());
                    Shape { stamp: Stamp::fresh(), center: from, pixels, wedges }
                })
            });
            plan.lights.push(PlacedLight {
                version: xxh3_64_with_seed(bytemuck::bytes_of(&falloff), FxBuildHasher.hash_one(shape.stamp)),
                center: shape.center * scale,
                texels: shape.pixels.blocks(plan.level),
                texel_size: scale.recip() as f32,
                falloff,
                wedges: shape.wedges.clone(),
            });
        }
        plan
    }

    /// Moves on to this version of the map, and forgets the `shapes` that it may have changed.
    fn follow<K>(&mut self, lighting: &Lighting, map: &Map, shapes: &mut FxHashMap<K, Shape>) {
        let now = lighting.barriers.as_ref().map(|barriers| BarrierMap::new(map, barriers));
        let changes = match (&now, &self.barriers) {
            (Some(now), Some(then)) => now.changes_since(then),
            (now, _) => now.is_none().then(Vec::new),
        };
        // Whether a wall's cell is a face depends on its neighbours.
        let margin = 2 * i64::from(map.art.geometry.size.max_element());
        let is_kept = |shape: &Shape| {
            let near = shape.pixels.grown(margin, margin);
            changes.as_ref().is_some_and(|all| all.iter().all(|area| area.intersection(near).is_empty()))
        };
        shapes.retain(|_, shape| is_kept(shape));
        self.barriers = now;
    }
}

/// Moves a light a little off every pixel's centre and cell's edge.
fn off_the_grid(position: DVec2) -> DVec2 {
    (position * 32.0).round() / 32.0 + DVec2::new(2.0, 1.0) / 256.0
}

/// A light's position and radius, if they make sense.
fn placed(light: &Light) -> Option<(DVec2, f64)> {
    let center = off_the_grid(light.position.vector());
    (is_in_range(center) && light.radius > 0.0 && light.radius.is_finite())
        .then_some((center, light.radius.min(MAX_RADIUS)))
}

impl LightPlan {
    fn without_lights(lighting: &Lighting, camera: &Camera, window: Area, longest: u32) -> Self {
        const MAX_LEVEL: u32 = 44;
        let texels_of = |level: u32, window: Area| {
            let seen = camera.seen_pixels(camera.center().vector(), window);
            seen.blocks(level).grown(1, 1).blocks(BLOCK_SHIFT).scaled(BLOCK_SHIFT)
        };
        // The level goes by the viewport's size alone, so that neither a pan nor drawing in strips changes it.
        let extent = camera.map_from_screen().abs() * (2.0 * camera.half_viewport() + 2.0);
        let fitting = (extent.max_element() / f64::from(longest - (4 << BLOCK_SHIFT))).log2().ceil();
        let level = (camera.pixel_size().max_element().log2().round().max(fitting) as u32).min(MAX_LEVEL);
        let (mut texels, scale) = (texels_of(level, window), (-f64::from(level)).exp2());
        if level == MAX_LEVEL || texels.is_empty() {
            texels = Area::block(0, 0, BLOCK_SHIFT);
        }
        let filtered =
            level > 0 || camera.filter() == Filter::Smooth || camera.pixel_size().max_element() > 1.0 + 1e-6;
        let step = camera.map_from_screen() * scale;
        let center = camera.center().vector() * scale - I64Vec2::new(texels.x0, texels.y0).as_dvec2();
        let nudge = if filtered { DVec2::ZERO } else { camera.pixel_size() * TIE_BREAK };
        Self {
            ambient: premultiplied(lighting.ambient, ColorSpace::Gamma).truncate(),
            level,
            texels,
            texel_from_screen: DAffine2::from_mat2_translation(
                step,
                center + nudge - step * camera.half_viewport(),
            ),
            filtered,
            lights: Vec::new(),
        }
    }
}
