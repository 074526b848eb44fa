//! A layer's quads for one view.
//!
//! They are [listed](TileList) for a little more than the view, and a back end keeps the list for as long as its
//! [key](ListKey) stays the same. So a frame in which nothing changed does no work for any cell.

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec4};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ImageTable, LayerView, MippedImage, Quad, QuadFrame, Splice, Stamp};
use crate::basics::area::Area;
use crate::display::layout::lay_out;
use crate::display::quad::{Owner, PlacedQuad};
use crate::model::art::Art;
use crate::model::objects::ObjectKey;
use crate::model::value::TILE_NUMBER;
use crate::{Blend, ColorSpace, DrawOrder, Layer, LayerId, LayerKind};

/// A list's edges lie on a grid with about this many steps across the view.
const STEPS_ACROSS: i64 = 12;
/// Every cell is within this many layer pixels of the origin.
const FAR: f64 = (1u64 << 46) as f64;
/// [`QuadPlan::images_nearby`] looks this many cells past the view, and stops at this many texels.
const NEARBY_CELLS: i64 = 256;
const NEARBY_TEXELS: u64 = 1 << 22;

/// Everything that a [`TileList`] depends on. It keeps no cells alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListKey {
    layer: Stamp,
    /// The stamps of the map's art and of the image table, which an image layer has of its own.
    art: [Stamp; 2],
    pixels: Area,
    span: u64,
    contents: [u64; 2],
    /// The part of the objects' signature that is the dynamic ones'.
    dynamic: u64,
    order: (DrawOrder, bool, bool),
}

impl ListKey {
    /// Whether at most the dynamic objects differ under `other`.
    pub fn is_same_but_for_dynamic(&self, other: &Self) -> bool {
        let without = |key: &Self| Self {
            contents: [key.contents[0], key.contents[1].wrapping_sub(key.dynamic)],
            dynamic: 0,
            ..*key
        };
        without(self) == without(other)
    }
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
    pub(super) pixels: Area,
    /// A power of two of map pixels that the view fits into.
    span: f64,
}

/// A layer's quads in and around a view, from back to front.
#[derive(Default)]
pub struct TileList {
    /// The layer pixel that is the origin of the plan's frame.
    pub origin: DVec2,
    /// The quads, measured from the origin.
    pub quads: Vec<Quad>,
    /// Each quad's centre in layer pixels, modulo the period. It stays the same when the origin moves.
    pub wrapped_centers: Vec<[f32; 2]>,
    /// A power of two. Every centre is less than half of it from the origin.
    pub period: f64,
    /// In a sorted layer each quad's base, in layer pixels.
    pub bases: Vec<f64>,
    /// The images that the quads name.
    pub images: FxHashSet<u32>,
    /// The most texels that any quad has to a map pixel.
    pub density: f32,
    /// Whether any of the images is [solid](MippedImage::solid).
    pub has_solids: bool,
    /// Whether any quad is turned by other than a right angle.
    pub has_turned: bool,
    /// In an object layer, each quad's key.
    keys: Vec<ObjectKey>,
    /// The indices of the dynamic objects' quads.
    dynamic: Vec<usize>,
}

impl TileList {
    fn wrapped(&self, center: DVec2) -> [f32; 2] {
        (center - (center / self.period).floor() * self.period).as_vec2().into()
    }
}

impl<'a> QuadPlan<'a> {
    /// Gives nothing if the layer is out of sight.
    pub(super) fn new(view: LayerView<'a>) -> Option<Self> {
        let LayerView { map, layer, tint, camera, center, window, space, .. } = view;
        if !center.abs().cmplt(DVec2::splat(FAR)).all() {
            return None;
        }
        // The margin has the texels that a fused run filters at the window's edge.
        let margin = (2.0 * camera.pixel_size().max_element()).min(FAR).ceil() as i64;
        let seen = camera.seen_pixels(center, window).grown(margin, margin);
        // Both edges move in the same frame, so that each step makes one new list. Each layer has a phase of its own, so
        // that a pan does not list them all in one frame.
        let phase = map.layer_position(layer.id()).unwrap_or(0) as i64 * 3 % 8;
        let snapped = |from: i64, to: i64| {
            let step = 1 << ((to - from) / STEPS_ACROSS).max(1).ilog2();
            let shift = step * phase / 8;
            (((from - shift) & -step) + shift, ((to - from) / step + 2) * step)
        };
        let ((x, width), (y, height)) = (snapped(seen.x0, seen.x1), snapped(seen.y0, seen.y1));
        let pixels = Area::new(x, y, width, height);
        Some(Self {
            id: layer.id(),
            image_table: layer
                .content
                .image
                .as_ref()
                .map_or(map.art.image_table(), |image| &image.image_table),
            tint,
            blend: layer.blend(),
            frame: QuadFrame::tiles(&camera, center, middle(pixels)),
            base_shift: layer.shift().y,
            layer,
            art: &map.art,
            space,
            pixels,
            span: camera.span(f64::INFINITY),
        })
    }

    /// The layer pixel that is the origin of its frame.
    pub fn origin(&self) -> DVec2 {
        middle(self.pixels)
    }

    /// Whether its list is sorted by y.
    pub fn is_sorted(&self) -> bool {
        self.layer.y_sorted()
    }

    /// Where the quads lie on the screen if they are measured from another `origin`.
    pub fn frame_from(&self, origin: DVec2) -> QuadFrame {
        let mut frame = self.frame;
        frame.from_screen.translation += middle(self.pixels) - origin;
        frame
    }

    /// Whether its images are the map's tiles, and not an image layer's own.
    pub fn has_tiles(&self) -> bool {
        self.layer.kind() != LayerKind::Image
    }

    /// Identifies the layer and its images, whatever it holds.
    pub fn identity(&self) -> [Stamp; 2] {
        [self.layer.identity, self.image_table.stamp()]
    }

    /// The tiles of the cells and objects well around the view, for a back end to upload before they scroll in.
    pub fn images_nearby(&self) -> Vec<u32> {
        if !self.has_tiles() {
            return Vec::new();
        }
        let (Self { layer, art, .. }, mut words) = (self, FxHashSet::default());
        let cells = layer.geometry.cells_under(self.pixels).grown(NEARBY_CELLS, NEARBY_CELLS);
        let (planes, mut recent) = (&layer.content.planes, [0; 256]);
        for (x, y) in planes.words.chunks_in(cells).into_iter().filter(|_| layer.kind() == LayerKind::Tiles) {
            let is_new = |&word: &u32| std::mem::replace(&mut recent[word as usize % 256], word) != word;
            words.extend(planes.words.chunk(x, y).to_words().into_iter().filter(is_new));
        }
        let stacked =
            planes.stacks.chunks_in(cells).flat_map(|(_, chunk)| chunk.palette()).map(|it| it.tile());
        let objects =
            layer.content.objects.drawn_in(layer.geometry.feet(cells)).filter_map(|(_, it)| it.tile());
        words.extend(stacked.chain(objects).map(|tile| tile.0.get()));

        let mut numbers: Vec<u32> = words.into_iter().map(|word| word & TILE_NUMBER).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let mut texels = 0;
        numbers.retain(|&number| {
            let Some(tileset) = art.tileset_of(number) else { return false };
            texels += u64::from(tileset.pixels(number).2.element_product());
            texels <= NEARBY_TEXELS
        });
        numbers
    }

    /// The key under which its list can be cached. The cost follows the number of chunks in view.
    pub fn key(&self) -> ListKey {
        let Self { layer, pixels, .. } = *self;
        ListKey {
            layer: layer.identity,
            art: [self.art.stamp, self.image_table.stamp()],
            pixels,
            span: self.span as u64,
            contents: layer.signature_in(pixels),
            dynamic: layer.content.objects.dynamic_signature(pixels),
            order: (layer.common.order, layer.y_sorted(), layer.column_sorted()),
        }
    }

    /// Lists its quads. The cost follows the number of cells in view.
    pub fn list(&self) -> TileList {
        let placed = lay_out(self.layer, &self.layer.content.planes, self.art, self.pixels);
        let origin = middle(self.pixels);
        let mut list = TileList {
            origin,
            quads: placed.iter().map(|placed| placed.quad(origin)).collect(),
            period: 2.0 * self.span.max(reach(&placed, origin).log2().ceil().exp2()),
            bases: placed.iter().filter(|_| self.is_sorted()).map(|placed| placed.base).collect(),
            keys: placed.iter().filter_map(object_key).collect(),
            ..TileList::default()
        };
        list.wrapped_centers = placed.iter().map(|placed| list.wrapped(placed.center)).collect();
        let dynamic: FxHashSet<_> =
            self.layer.content.objects.dynamic_in(self.pixels).map(|it| it.0).collect();
        list.dynamic = (0..list.keys.len()).filter(|&at| dynamic.contains(&list.keys[at])).collect();
        self.note_images(&mut list, &placed);
        list
    }

    /// Brings a list up to date in which [only dynamic objects](ListKey::is_same_but_for_dynamic) have changed, if it
    /// can. Gives the change and the quads that have entered, with wrapped centres. `wrapped_centers` is left as it was.
    pub fn update_dynamic(&self, list: &mut TileList) -> Option<(Splice, Vec<Quad>)> {
        let (objects, corners) = (self.layer.content.objects.dynamic_in(self.pixels), self.pixels.corners());
        let quads = objects.filter_map(|(key, object)| PlacedQuad::of_object(key, object, self.art));
        let mut placed: Vec<_> = quads.filter(|quad| quad.touches(corners)).collect();
        if 2.0 * reach(&placed, list.origin) > list.period {
            return None;
        }
        if self.is_sorted() {
            placed.sort_by(|a, b| a.base.total_cmp(&b.base));
        }
        let keys: Vec<_> = placed.iter().filter_map(object_key).collect();
        let place = |(placed, key): (&PlacedQuad, &ObjectKey)| {
            let first = list.bases.partition_point(|base| base.total_cmp(&placed.base).is_lt());
            let end = match self.is_sorted() {
                true => {
                    first + list.bases[first..].partition_point(|base| base.total_cmp(&placed.base).is_eq())
                }
                false => list.keys.len(),
            };
            first + list.keys[first..end].partition_point(|other| other < key)
        };
        let splice = Splice {
            inserted: placed.iter().zip(&keys).map(place).collect(),
            removed: std::mem::take(&mut list.dynamic),
        };

        let mut quads: Vec<_> = placed.iter().map(|placed| placed.quad(list.origin)).collect();
        splice.apply(&mut list.quads, &quads);
        splice.apply(&mut list.keys, &keys);
        if self.is_sorted() {
            splice.apply(&mut list.bases, &placed.iter().map(|placed| placed.base).collect::<Vec<_>>());
        }
        list.dynamic = splice.entered().collect();
        self.note_images(list, &placed);
        quads.iter_mut().zip(&placed).for_each(|(quad, placed)| quad.center = list.wrapped(placed.center));
        Some((splice, quads))
    }

    /// Widens what a list says of its images and how they lie.
    fn note_images(&self, list: &mut TileList, placed: &[PlacedQuad]) {
        let mut least_sizes = FxHashMap::<u32, Vec2>::default();
        for placed in placed {
            let least = least_sizes.entry(placed.image).or_insert(Vec2::INFINITY);
            *least = least.min(placed.half.abs() * 2.0);
            list.has_turned |= placed.turn.element_product() != 0.0;
        }
        list.images.extend(least_sizes.keys());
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
    }
}

fn object_key(placed: &PlacedQuad) -> Option<ObjectKey> {
    if let Owner::Object(key) = placed.owner { Some(key) } else { None }
}

/// More than the distance of any centre from `origin`, along either axis.
fn reach(placed: &[PlacedQuad], origin: DVec2) -> f64 {
    placed.iter().map(|it| (it.center - origin).abs().max_element()).fold(0.0, f64::max) + 1.0
}

fn middle(pixels: Area) -> DVec2 {
    DVec2::new(((pixels.x0 + pixels.x1) >> 1) as f64, ((pixels.y0 + pixels.y1) >> 1) as f64)
}
