//! A layer's quads for one view.

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::{Quad, QuadFrame, lay_out};
use crate::area::Area;
use crate::art::Art;
use crate::plan::{Gallery, Picture, Shot, Stamp};
use crate::{Blend, Camera, ColorSpace, DrawOrder, Layer, LayerId};

/// A list's edges lie on a grid with about this many steps across the view.
const STEPS_ACROSS: u64 = 12;
/// In layer pixels. Every cell is nearer than this.
const FAR: f64 = (1u64 << 46) as f64;

/// Everything that a [`TileList`] depends on. It keeps no cells alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListKey {
    layer: Stamp,
    gallery: Stamp,
    pixels: Area,
    contents: [u64; 2],
    order: (DrawOrder, bool),
}

/// One layer of quads in a view.
pub struct QuadPlan<'a> {
    /// Which layer it is.
    pub id: LayerId,
    /// The pictures that its quads name.
    pub gallery: &'a Arc<Gallery>,
    /// Its tint and opacity, premultiplied.
    pub tint: Vec4,
    /// How each quad combines with what is under it.
    pub blend: Blend,
    /// Where its list's quads land.
    pub frame: QuadFrame,
    /// What turns its list's bases into map pixels.
    pub base_shift: f64,
    layer: &'a Layer,
    art: &'a Art,
    space: ColorSpace,
    /// The layer pixels to list.
    pixels: Area,
}

/// A layer's quads in and around a view, from back to front.
#[derive(Default)]
pub struct TileList {
    /// Counted from the origin of the plan's frame.
    pub quads: Vec<Quad>,
    /// In a sorted layer each quad's base, in layer pixels.
    pub bases: Vec<f64>,
    /// The pictures that the quads name.
    pub pictures: Vec<u32>,
    /// The most texels that any quad has to a map pixel.
    pub density: f32,
    /// Whether any of the pictures is [solid](Picture::solid).
    pub has_solids: bool,
    /// Whether any quad is turned by other than a right angle.
    pub has_turned: bool,
}

impl<'a> QuadPlan<'a> {
    /// Gives nothing if the layer is out of sight.
    pub(in crate::plan) fn new(shot: Shot<'a>, layer: &'a Layer, tint: Vec4) -> Option<Self> {
        let Shot { map, camera, window, space, .. } = shot;
        let center = camera.center_over(layer);
        if !center.abs().cmplt(DVec2::splat(FAR)).all() {
            return None;
        }
        let seen = seen_pixels(camera, center, window);
        let step = |side: usize| (side as u64 / STEPS_ACROSS).max(1).ilog2();
        let (across, down) = (step(seen.width()), step(seen.height()));
        let (columns, rows) = (seen.blocks(across).scaled(across), seen.blocks(down).scaled(down));
        let pixels = Area { y0: rows.y0, y1: rows.y1, ..columns };
        Some(Self {
            id: layer.id(),
            gallery: layer.backdrop.as_ref().map_or(map.art.gallery(), |backdrop| &backdrop.gallery),
            tint,
            blend: layer.blend(),
            frame: QuadFrame::tiles(camera, center, middle(pixels)),
            base_shift: layer.shift().y,
            layer,
            art: &map.art,
            space,
            pixels,
        })
    }

    /// Whether its list is sorted by y.
    pub fn is_sorted(&self) -> bool {
        self.layer.y_sorted()
    }

    /// Its cost follows the number of chunks in view.
    pub fn key(&self) -> ListKey {
        let Self { layer, pixels, .. } = *self;
        let cells = layer.cells_showing_in(pixels).intersection(layer.cells).grown(0, 1);
        ListKey {
            layer: layer.lineage,
            gallery: self.gallery.stamp(),
            pixels,
            contents: [layer.grid.signature(cells), layer.scatter.signature(pixels)],
            order: (layer.common.order, layer.y_sorted()),
        }
    }

    /// Its cost follows the number of cells in view.
    pub fn list(&self) -> TileList {
        let laid = lay_out(self.layer, &self.layer.grid, self.art, self.pixels);
        let mut least_sizes = FxHashMap::<u32, Vec2>::default();
        for laid in &laid {
            let least = least_sizes.entry(laid.picture).or_insert(Vec2::INFINITY);
            *least = least.min(laid.half.abs() * 2.0);
        }
        let mut list = TileList {
            quads: laid.iter().map(|laid| laid.quad(middle(self.pixels))).collect(),
            bases: laid.iter().filter(|_| self.is_sorted()).map(|laid| laid.base).collect(),
            pictures: least_sizes.keys().copied().collect(),
            has_turned: laid.iter().any(|laid| laid.turn.element_product() != 0.0),
            ..TileList::default()
        };
        for (number, size) in least_sizes {
            let frames =
                self.gallery.frames(number).filter_map(|frame| self.gallery.picture(frame, self.space));
            for Picture { full, solid, .. } in frames.collect::<Vec<_>>().iter().map(Arc::as_ref) {
                list.density = list.density.max((full.size.as_vec2() / size).max_element());
                list.has_solids |= solid;
            }
        }
        list
    }
}

fn middle(pixels: Area) -> DVec2 {
    DVec2::new(((pixels.x0 + pixels.x1) >> 1) as f64, ((pixels.y0 + pixels.y1) >> 1) as f64)
}

/// The box around what the screen pixels of `window` show, when `center` is in the middle of the viewport.
pub(crate) fn seen_pixels(camera: &Camera, center: DVec2, window: Area) -> Area {
    let seen = |corner: DVec2| center + camera.map_from_screen() * (corner - camera.half_viewport());
    Area::around(window.grown(1, 1).corners().map(seen))
}
