//! A layer's quads for one view.
//!
//! They are [listed](TileList) for a little more than the view, and a back end keeps the list for as long as its
//! [key](ListKey) stays the same. So a frame in which nothing changed does no work for any cell.

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::{ImageTable, MippedImage, Quad, QuadFrame, Stamp, ViewParams};
use crate::basics::area::Area;
use crate::display::layout::lay_out;
use crate::model::art::Art;
use crate::{Blend, ColorSpace, DrawOrder, Layer, LayerId};

/// A list's edges lie on a grid with about this many steps across the view.
const STEPS_ACROSS: u64 = 12;
/// Every cell is within this many layer pixels of the origin.
const FAR: f64 = (1u64 << 46) as f64;

/// Everything that a [`TileList`] depends on. It keeps no cells alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListKey {
    layer: Stamp,
    /// The stamps of the map's art and of the image table, which an image layer has of its own.
    art: [Stamp; 2],
    pixels: Area,
    contents: [u64; 2],
    order: (DrawOrder, bool, bool),
}

/// One layer of quads in a view.
pub struct QuadPlan<'a> {
    /// Which layer it is.
    pub id: LayerId,
    /// The images that its quads name.
    pub image_table: &'a Arc<ImageTable>,
    /// Its tint and opacity, premultiplied.
    pub tint: Vec4,
    /// How each quad combines with what is under it.
    pub blend: Blend,
    /// Where its list's quads lie on the screen.
    pub frame: QuadFrame,
    /// Added to its list's bases to give map pixels.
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
    /// The quads, measured from the origin of the plan's frame.
    pub quads: Vec<Quad>,
    /// In a sorted layer each quad's base, in layer pixels.
    pub bases: Vec<f64>,
    /// The images that the quads name.
    pub images: Vec<u32>,
    /// The most texels that any quad has to a map pixel.
    pub density: f32,
    /// Whether any of the images is [solid](MippedImage::solid).
    pub has_solids: bool,
    /// Whether any quad is turned by other than a right angle.
    pub has_turned: bool,
}

impl<'a> QuadPlan<'a> {
    /// Gives nothing if the layer is out of sight.
    pub(super) fn new(params: ViewParams<'a>, layer: &'a Layer, tint: Vec4) -> Option<Self> {
        let ViewParams { map, camera, window, space, .. } = params;
        let center = camera.center_over(layer);
        if !center.abs().cmplt(DVec2::splat(FAR)).all() {
            return None;
        }
        let seen = camera.seen_pixels(center, window);
        let step = |side: usize| (side as u64 / STEPS_ACROSS).max(1).ilog2();
        let (across, down) = (step(seen.width()), step(seen.height()));
        let (columns, rows) = (seen.blocks(across).scaled(across), seen.blocks(down).scaled(down));
        let pixels = Area { y0: rows.y0, y1: rows.y1, ..columns };
        Some(Self {
            id: layer.id(),
            image_table: layer
                .content
                .image
                .as_ref()
                .map_or(map.art.image_table(), |image| &image.image_table),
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

    /// The key under which its list can be cached. The cost follows the number of chunks in view.
    pub fn key(&self) -> ListKey {
        let Self { layer, pixels, .. } = *self;
        let cells =
            layer.with_columns_below(layer.stacks_showing_in(pixels)).intersection(layer.cells).grown(0, 1);
        ListKey {
            layer: layer.identity,
            art: [self.art.stamp, self.image_table.stamp()],
            pixels,
            contents: [layer.content.planes.signature(cells), layer.content.objects.signature(pixels)],
            order: (layer.common.order, layer.y_sorted(), layer.column_sorted()),
        }
    }

    /// Lists its quads. The cost follows the number of cells in view.
    pub fn list(&self) -> TileList {
        let placed = lay_out(self.layer, &self.layer.content.planes, self.art, self.pixels);
        let mut least_sizes = FxHashMap::<u32, Vec2>::default();
        for placed in &placed {
            let least = least_sizes.entry(placed.image).or_insert(Vec2::INFINITY);
            *least = least.min(placed.half.abs() * 2.0);
        }
        let mut list = TileList {
            quads: placed.iter().map(|placed| placed.quad(middle(self.pixels))).collect(),
            bases: placed.iter().filter(|_| self.is_sorted()).map(|placed| placed.base).collect(),
            images: least_sizes.keys().copied().collect(),
            has_turned: placed.iter().any(|placed| placed.turn.element_product() != 0.0),
            ..TileList::default()
        };
        for (number, size) in least_sizes {
            let frames = self
                .image_table
                .animations
                .frames(number)
                .filter_map(|frame| self.image_table.image(frame, self.space));
            for MippedImage { full, solid, .. } in frames.collect::<Vec<_>>().iter().map(Arc::as_ref) {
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
