//! From a layer to its quads in drawing order.

use glam::{BVec2, DVec2, Vec2};

use super::quad::{Owner, PlacedQuad};
use super::{terrain_quads, tile_quads};
use crate::basics::area::Area;
use crate::model::art::Art;
use crate::model::art::pose::Pose;
use crate::model::cells::{CHUNK_SHIFT, CellPlanes};
use crate::model::layer::image::LayerImage;
use crate::{Layer, LayerKind};

/// Past this many copies of a repeating image in view, its mean colour is drawn instead.
const MAX_COPIES: u64 = 1 << 16;

/// The quads of a layer that touch `pixels`, from back to front. `planes` has the layer's cells.
pub(crate) fn lay_out(layer: &Layer, planes: &CellPlanes, art: &Art, pixels: Area) -> Vec<PlacedQuad> {
    let mut quads = match layer.kind() {
        LayerKind::Tiles => tile_quads::lay_out(layer, planes, art, pixels),
        LayerKind::Terrain => terrain_quads::lay_out(layer, planes, art, pixels),
        LayerKind::Image => layer.content.image.iter().flat_map(|image| copies(image, pixels)).collect(),
        LayerKind::Objects => {
            let (objects, corners) = (layer.content.objects.drawn_in(pixels), pixels.corners());
            let quads = objects.filter_map(|(key, object)| PlacedQuad::of_object(key, object, art));
            quads.filter(|quad| quad.touches(corners)).collect()
        }
        LayerKind::Numbers | LayerKind::Colors => Vec::new(),
    };
    if layer.y_sorted() {
        quads.sort_by(|a, b| a.base.total_cmp(&b.base));
    }
    quads
}

/// The parts of `cells` in each chunk that can show in `pixels`. On a sheared grid, half of them cannot.
pub(super) fn parts_showing(layer: &Layer, cells: Area, pixels: Area) -> impl Iterator<Item = Area> {
    let (geometry, reach) = (layer.geometry, layer.cell_reach());
    let parts = cells
        .blocks(CHUNK_SHIFT)
        .points()
        .map(move |(x, y)| Area::block(x, y, CHUNK_SHIFT).intersection(cells));
    parts.filter(move |&part| !geometry.feet(part).spread(reach).intersection(pixels).is_empty())
}

/// The copies of an image layer's image that show in `pixels`.
fn copies(image: &LayerImage, pixels: Area) -> Vec<PlacedQuad> {
    let (position, repeat) = (DVec2::from(image.options.position), BVec2::from(image.options.repeat));
    let [least, .., most] = pixels.corners().map(|corner| (corner - position) / image.size);
    let wanted =
        Area::around([DVec2::select(repeat, least, DVec2::ZERO), DVec2::select(repeat, most, DVec2::ONE)]);
    let copies = wanted.intersection(Area::around([least, most]));
    let quad = |copies: Area, number: u32| {
        let [least, .., most] = copies.corners().map(|corner| corner * image.size + position);
        let pose = Pose { center: Vec2::ZERO, half: ((most - least) / 2.0).as_vec2(), turn: Vec2::X };
        PlacedQuad::new(least.midpoint(most), pose, number, Owner::Image)
    };
    match copies.count() {
        ..=MAX_COPIES => copies.points().map(|(x, y)| quad(Area::new(x, y, 1, 1), 0)).collect(),
        _ => vec![quad(copies, 1)],
    }
}
