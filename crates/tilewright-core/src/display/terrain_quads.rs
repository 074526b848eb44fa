//! A terrain layer's display tiles as quads.

use glam::{DVec2, UVec2, Vec2};

use super::layout::parts_showing;
use super::quad::{Owner, PlacedQuad};
use super::tiles::{DisplayLayer, DisplayTile};
use crate::Layer;
use crate::basics::area::Area;
use crate::model::art::Art;
use crate::model::art::image_table::part_number;
use crate::model::art::pose::Pose;
use crate::model::cells::CellPlanes;
use crate::model::value::{TILE_NUMBER, tint_of_word};

/// The quads that touch `pixels`, in drawing order.
pub(super) fn lay_out(layer: &Layer, planes: &CellPlanes, art: &Art, pixels: Area) -> Vec<PlacedQuad> {
    let (source, corners) = (DisplayLayer::new(layer, planes, art.atlas_data()), pixels.corners());
    let tiles = layer.cells_showing_in(pixels).intersection(source.tiles());
    let pose = Pose { center: Vec2::ZERO, half: layer.geometry.size.as_vec2() / 2.0, turn: Vec2::X };
    let (pixel_from_node, whole_tiles) =
        (layer.geometry.pixel_from_node(), &art.atlas_data().pickers.whole_tiles);
    let (mut out, mut resolved, mut words) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts_showing(layer, tiles, pixels).filter(|&it| planes.words.signature(it.grown(0, 1)) != 0)
    {
        let (around, has_tints) = (part.grown(1, 1), planes.tints.signature(part.grown(0, 1)) != 0);
        source.resolve(around, &mut resolved, &mut words);
        // A whole Wang tile may rely on the overhang of its neighbours, which cut and generated parts lack.
        let is_whole = |(x, y): (i64, i64)| {
            let lowest = |tile: DisplayTile| tile.parts()[tile.part_count().max(1) - 1];
            layer.cells.grown(0, -1).contains(x, y)
                && whole_tiles.contains_key(&lowest(resolved[around.index(x, y)]))
        };
        for (x, y) in part.points() {
            let tile = resolved[around.index(x, y)];
            let center = pixel_from_node.transform_point2(DVec2::new(x as f64, y as f64) + 0.5);
            let placed = PlacedQuad::new(center, pose, 0, Owner::Junction);
            if tile.is_empty() || (!placed.touches(corners) && whole_tiles.is_empty()) {
                continue;
            }
            let neighbors = [(x - 1, y), (x, y - 1), (x - 1, y - 1), (x + 1, y), (x, y + 1), (x + 1, y + 1)];
            for (cut, tint) in pieces(layer.cells, Some(planes).filter(|_| has_tints), x, y) {
                let placed = PlacedQuad { tint: tint_of_word(tint), ..placed };
                for slot in tile.parts()[..tile.part_count()].iter().rev() {
                    let whole = whole_tiles.get(slot).filter(|_| cut == UVec2::ZERO).map(|&word| {
                        let foot = center + pose.half.as_dvec2() * DVec2::new(-1.0, 1.0);
                        let pose = art.pose(word, layer.geometry.size);
                        let quad = PlacedQuad::new(foot, pose, word & TILE_NUMBER, Owner::Junction);
                        PlacedQuad { base: placed.base, tint: placed.tint, ..quad }
                    });
                    let part = PlacedQuad { image: part_number(art, *slot, cut), ..placed };
                    let part = Some(part).filter(|_| whole.is_none() || !neighbors.into_iter().all(is_whole));
                    out.extend(part.into_iter().chain(whole).filter(|quad| quad.touches(corners)));
                }
            }
        }
    }
    out
}

/// The cuts, as [`part_number`] takes them, in which display tile `x`, `y` is drawn, each with its tint's word. It is
/// cut where it overhangs `cells`, and into quarters where the four cells under it differ in tint.
#[inline]
fn pieces(
    cells: Area,
    tinted: Option<&CellPlanes>,
    x: i64,
    y: i64,
) -> impl Iterator<Item = (UVec2, u32)> + use<> {
    let cut = |at: i64, from: i64, to: i64| if at < from { 2 } else { u32::from(at == to - 1) };
    let quarters = Area::new(x, y, 2, 2).corner_points().map(|(right, lower)| {
        let tint = tinted.map_or(0, |planes| planes.tints.get(right, lower));
        cells.contains(right, lower).then_some((UVec2::new((right - x) as u32, (lower - y) as u32) + 1, tint))
    });
    let mut tints = quarters.iter().flatten().map(|&(_, tint)| tint);
    let common = tints.next().filter(|&first| tints.all(|tint| tint == first));
    let whole = common.map(|tint| (UVec2::new(cut(x, cells.x0, cells.x1), cut(y, cells.y0, cells.y1)), tint));
    whole.into_iter().chain(quarters.into_iter().flatten().filter(move |_| whole.is_none()))
}
