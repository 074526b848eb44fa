//! One layer's picture at 1:1, taken apart so that an exporter can bake it into tiles.

use std::sync::Arc;
use std::time::Duration;

use glam::{DAffine2, DMat2, DVec2, UVec2, Vec2, Vec4};

use super::{DisplayLayer, ImageTable, MippedImage, Quad, QuadFrame, QuadSampler, TIE_BREAK};
use crate::basics::area::Area;
use crate::basics::color::{premultiplied, straight};
use crate::display::layout::lay_out;
use crate::display::quad::{Owner, PlacedQuad};
use crate::model::art::image_table::part_number;
use crate::model::art::pose::Pose;
use crate::{Cell, Color, ColorSpace, Image, Layer, LayerKind, Map, Value};

/// The [image](Quad::image) of a quad that is filled with its tint.
pub const SOLID: u32 = u32::MAX;

/// A layer's quads and their images, without the layer's own tint and opacity.
pub struct LayerPicture<'a> {
    map: &'a Map,
    layer: &'a Layer,
    images: &'a ImageTable,
    white: Arc<MippedImage>,
}

impl<'a> LayerPicture<'a> {
    /// `layer` is one of `map`.
    pub fn new(map: &'a Map, layer: &'a Layer) -> Self {
        let images = layer.content.image.as_ref().map_or_else(|| map.art.image_table(), |it| &it.image_table);
        let white = Image::from_fn(1, 1, |_, _| Color::WHITE);
        let white = Arc::new(MippedImage::cut(&white, UVec2::ZERO, UVec2::ONE, ColorSpace::Gamma));
        Self { map, layer, images, white }
    }

    /// From back to front, the quads in the box of this `size` whose top left `corner` is in layer pixels. They are
    /// measured from that corner, and each comes with the cell that holds it, if one does.
    pub fn quads(&self, corner: [f64; 2], size: [f64; 2]) -> Vec<(Quad, Option<Cell>)> {
        let (layer, corner) = (self.layer, DVec2::from(corner));
        let pixels = Area::around([corner, corner + DVec2::from(size)]);
        let placed = match layer.kind() {
            LayerKind::Colors => self.colored_boxes(pixels),
            _ => lay_out(layer, &layer.content.planes, &self.map.art, pixels),
        };
        let cell = |owner| if let Owner::Cell(cell) = owner { Some(cell) } else { None };
        placed.into_iter().map(|quad| (quad.quad(corner), cell(quad.owner))).collect()
    }

    fn colored_boxes(&self, pixels: Area) -> Vec<PlacedQuad> {
        let (layer, geometry) = (self.layer, &self.layer.geometry);
        let [least, most] = geometry.extent(Area::new(0, 0, 1, 1));
        let pose = Pose { center: Vec2::ZERO, half: (most - least).as_vec2() / 2.0, turn: Vec2::X };
        let colored_box = |(x, y): (i64, i64)| {
            let cell = Cell::new(x as i32, y as i32);
            let Value::Color(tint @ Color { a: 1.., .. }) = layer.get(cell) else { return None };
            Some(PlacedQuad {
                tint,
                ..PlacedQuad::new(geometry.center(x, y), pose, SOLID, Owner::Cell(cell))
            })
        };
        geometry.cells_under(pixels).intersection(layer.cells).points().filter_map(colored_box).collect()
    }

    /// Its display tiles.
    pub fn display(&self) -> DisplayLayer<'a> {
        DisplayLayer::new(self.layer, &self.layer.content.planes, self.map.art.atlas_data())
    }

    /// The image of the terrain part in a slot of the tile atlas.
    pub fn part_image(&self, slot: u32) -> u32 {
        part_number(&self.map.art, slot, UVec2::ZERO)
    }

    /// The image of the tile with this number in a cell, which for a tile with a random phase depends on the cell.
    #[inline]
    pub fn tile_image(&self, number: u32, x: i64, y: i64) -> u32 {
        self.images.phases.number_at(number, x, y)
    }

    /// The images that show in turn for `image` from time 0, each with its duration. A still one has none.
    pub fn frames(&self, image: u32) -> Vec<(u32, Duration)> {
        self.images.animations.timed_frames(image)
    }

    /// Whether a stack may lie in `cells`.
    pub fn has_stacks(&self, cells: Area) -> bool {
        self.layer.content.planes.stacks.signature(cells) != 0
    }

    /// Whether a cell with a tint may lie in `cells`.
    pub fn has_tints(&self, cells: Area) -> bool {
        self.layer.content.planes.tints.signature(cells) != 0
    }

    /// Whether its tiles may reach out of their cells.
    pub fn overhangs(&self) -> bool {
        self.layer.hints.reach.is_some() || self.layer.hints.has_off_grid_stacks
    }

    /// The straight RGBA pixels of a picture of this `size` with `quads` on it. No image is replaced by its frames.
    pub fn paint(&self, size: [u32; 2], quads: &[Quad]) -> Vec<[u8; 4]> {
        let frame =
            QuadFrame { never_averages: true, ..QuadFrame::new(DMat2::IDENTITY, DVec2::splat(TIE_BREAK)) };
        let image = |quad: &Quad| match quad.image {
            SOLID => Some(self.white.clone()),
            number => self.images.image(number, ColorSpace::Gamma),
        };
        let images: Vec<_> = quads.iter().filter_map(|quad| Some((quad, image(quad)?))).collect();
        let samplers = Vec::from_iter(images.iter().map(|(quad, image)| {
            let [r, g, b, a] = quad.tint;
            let tint = premultiplied(Color { r, g, b, a }, ColorSpace::Gamma);
            (quad.pixels(&DAffine2::IDENTITY), QuadSampler::new(quad, image, &frame), tint)
        }));
        let [width, height] = size.map(i64::from);
        let (mut pixels, mut row) = (Vec::with_capacity((width * height) as usize), Vec::new());
        for y in 0..height {
            row.resize(width as usize, Vec4::ZERO);
            for (area, sampler, tint) in &samplers {
                for (x, y) in area.intersection(Area::new(0, y, width, 1)).points() {
                    let above = sampler.color(x, y) * *tint;
                    row[x as usize] = above + row[x as usize] * (1.0 - above.w);
                }
            }
            pixels.extend(row.drain(..).map(straight).map(|Color { r, g, b, a }| [r, g, b, a]));
        }
        pixels
    }
}

/// Where the bottom left corner of a cell's tile stands, in layer pixels.
#[inline]
pub fn foot(map: &Map, x: i64, y: i64) -> [f64; 2] {
    map.art.geometry.foot(x, y).into()
}

/// A box around the map's cells that lie under a box of layer pixels, and those next to them.
pub fn cells_around(map: &Map, pixels: Area) -> Area {
    map.art.geometry.cells_under(pixels)
}
