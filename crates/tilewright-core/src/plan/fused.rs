//! Fused runs: neighbouring layers that are composited at the art's resolution, and then sampled as one picture.
//!
//! The picture's *texels* are map pixels, or from afar squares of `1 << level` of them, counted from the corner of the
//! lowest layer. It does not depend on where the camera is, so a back end can keep it from frame to frame.
//!
//! A filtered pixel is the mean of the texels under it, which are up to three along each axis. Two bilinear samples on
//! a diagonal give every row and every column its weight. They draw together as an outer texel's weight runs out, since
//! one sample is exact for two texels, and a jump from one to two would shimmer.

use std::ops::Range;

use glam::{DVec2, I64Vec2, UVec2};

use super::{Clip, LayerView, Placement, Plan, QuadPlan, Sampling};
use crate::basics::area::Area;
use crate::{Camera, Filter, LayerId};

/// The next level fades in over this much of an octave, so that the picture does not pop as the camera zooms out.
const FADING_OCTAVES: f64 = 0.15;
const MAX_LEVEL: u32 = 10;

/// Layers that can be drawn as one picture.
pub struct FusedRun<'a> {
    /// The steps of the plan that it replaces.
    pub steps: Range<usize>,
    /// Where its texels lie on the screen. They are the placement's "display tiles".
    pub placement: Placement,
    /// A box around the texels that may show anything.
    pub extent: Area,
    /// Each texel is `1 << level` map pixels across.
    pub level: u32,
    /// The next level and its weight, while that fades in.
    pub coarser: Option<(Box<Self>, f32)>,
    pub(super) layers: Vec<LayerView<'a>>,
}

/// A part of the picture whose filtering stops at its edge, as if its last texels repeated.
#[derive(Clone, Copy, Debug)]
pub struct Zone {
    /// It has the pixels whose centres lie between these corners, counted from the placement's origin.
    pub bounds: [DVec2; 2],
    /// The texels that those pixels may read.
    pub texels: Area,
}

impl<'a> FusedRun<'a> {
    /// Fuses pixel-aligned layers that lie whole pixels apart. Gives nothing if they are out of sight.
    pub(super) fn new(layers: Vec<LayerView<'a>>, steps: Range<usize>) -> Option<Self> {
        let detail = layers[0].camera.pixel_size().max_element().log2();
        let level = Some((detail + 1e-6) as u32).filter(|&level| level <= MAX_LEVEL)?;
        let weight = (1.0 - (f64::from(level + 1) - detail) / FADING_OCTAVES) as f32;
        let coarser =
            (weight > 0.0).then(|| Self::at_level(layers.clone(), steps.clone(), level + 1)).flatten();
        Some(Self {
            coarser: coarser.map(|run| (Box::new(run), weight)),
            ..Self::at_level(layers, steps, level)?
        })
    }

    fn at_level(layers: Vec<LayerView<'a>>, steps: Range<usize>, level: u32) -> Option<Self> {
        let LayerView { camera, center, window, .. } = layers[0];
        let extent_of = |view: &LayerView| {
            let offset = offset_between(&layers[0], view);
            view.layer
                .pixel_extent()
                .moved(offset.x, offset.y)
                .grown(view.reach().into(), view.reach().into())
        };
        // Filtering spreads the last texel over half of the next.
        let extent =
            layers.iter().map(extent_of).fold(Area::default(), Area::union).blocks(level).grown(1, 1);
        let placement = Placement::fused(&camera, window, center, level, extent)?;
        Some(Self { steps, placement, extent, level, coarser: None, layers })
    }

    /// Its layers from the bottom up.
    pub fn layers(&self) -> impl ExactSizeIterator<Item = LayerId> {
        self.layers.iter().map(|view| view.layer.id())
    }

    /// Its lowest layer.
    pub fn bottom(&self) -> LayerId {
        self.layers[0].layer.id()
    }

    /// Its highest layer.
    pub fn top(&self) -> LayerId {
        self.layers[self.layers.len() - 1].layer.id()
    }

    /// Whether it is one layer with materials, whose picture holds for one frame.
    pub fn has_materials(&self) -> bool {
        self.layers[0].has_materials
    }

    /// Whether each screen pixel is one map pixel, so that its steps give the very same picture.
    pub fn is_one_to_one(&self) -> bool {
        self.level == 0 && self.placement.one_to_one(UVec2::ONE).is_some()
    }

    /// Whether a pixel is wider than a texel, and so takes two samples.
    pub fn is_shrunk(&self) -> bool {
        self.placement.pixel_size().max_element() > 1.0 + 1e-6
    }

    /// The most texels that the window can show along x and y, wherever the camera moves.
    pub fn most_visible(&self) -> [usize; 2] {
        let Area { x0, y0, x1, y1 } = self.layers[0].window;
        let seen = self.placement.tile_from_screen.matrix2.abs() * I64Vec2::new(x1 - x0, y1 - y0).as_dvec2();
        [
            (seen.x.ceil() as usize + 3).min(self.extent.width()),
            (seen.y.ceil() as usize + 3).min(self.extent.height()),
        ]
    }

    /// The texels, in and around the view, for which the lists of the plan's own steps have every quad.
    pub fn listed(&self) -> Area {
        if self.has_materials() {
            return self.placement.visible;
        }
        let lists = self.layers.iter().filter(|view| view.layer.needs_quads());
        let texels = lists.filter_map(|view| {
            let (offset, pixels) = (offset_between(&self.layers[0], view), QuadPlan::new(*view)?.pixels);
            let within = (1 << self.level) - 1;
            Some(pixels.moved(offset.x, offset.y).grown(-within, -within).blocks(self.level))
        });
        texels.fold(self.extent, Area::intersection).union(self.placement.visible)
    }

    /// The plan that draws its `texels`, with the texel `corner` on screen pixel 0,0.
    pub fn plan(&self, texels: Area, corner: I64Vec2) -> Plan<'a> {
        let window = texels.moved(-corner.x, -corner.y);
        let camera = *Camera::new([0, 0]).set_zoom((-f64::from(self.level)).exp2());
        let mut plan = Plan::empty(self.layers[0].map, Clip::none(window));
        for view in &self.layers {
            let center = ((corner << self.level) - offset_between(&self.layers[0], view)).as_dvec2();
            LayerView { camera, center, window, ..*view }.push_steps(false, &mut plan.steps);
        }
        plan
    }

    /// The layer pixels of one of its layers that these texels show.
    pub(super) fn pixels_under(&self, view: &LayerView, texels: Area) -> Area {
        let offset = offset_between(&self.layers[0], view);
        // A tile that lies between texels is moved onto them, by up to half of one.
        texels.scaled(self.level).moved(-offset.x, -offset.y).grown(0, (self.level > 0).into())
    }

    /// The visible picture as zones that do not overlap. Under [`Filter::Nearest`] a map has a hard edge, or the
    /// background would show between two that lie side by side.
    pub fn zones(&self) -> Vec<Zone> {
        let (Placement { origin, visible, sampling, .. }, view) = (self.placement, &self.layers[0]);
        let local = |area: Area| {
            let [least, .., most] = area.moved(-origin.x, -origin.y).corners();
            [least, most]
        };
        let has_edge = view.camera.filter() == Filter::Nearest
            && matches!(sampling, Sampling::Filtered { .. })
            && view.layer.geometry.is_orthogonal()
            && view.layer.bounds().is_some();
        if !has_edge {
            return vec![Zone { bounds: local(visible), texels: visible }];
        }
        let scale = (-f64::from(self.level)).exp2();
        let [least, most] = local(visible);
        let edges = view.layer.geometry.extent(view.layer.cells).map(|at| at * scale - origin.as_dvec2());
        let lines = [least, edges[0].clamp(least, most), edges[1].clamp(least, most), most];
        let zone = |(column, row): (i64, i64)| {
            let bounds =
                [0, 1].map(|end| DVec2::new(lines[column as usize + end].x, lines[row as usize + end].y));
            // A texel is on the side of an edge that its centre is on.
            let texels = Area::around(bounds.map(|at| (at - 0.5).ceil())).moved(origin.x, origin.y);
            (!texels.is_empty()).then_some(Zone { bounds, texels })
        };
        Area::new(0, 0, 3, 3).points().filter_map(zone).collect()
    }
}

/// What leads from the pixels of one layer to those of the `lowest`.
pub(super) fn offset_between(lowest: &LayerView, view: &LayerView) -> I64Vec2 {
    const FAR: DVec2 = DVec2::splat((1u64 << 50) as f64);
    (view.layer.shift() - lowest.layer.shift()).round().clamp(-FAR, FAR).as_i64vec2()
}
