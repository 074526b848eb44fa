//! Drawing a colour layer.

use fearless_simd::{Level, dispatch};
use glam::DVec2;
use tilewright_core::ColorSpace;
use tilewright_core::area::Area;
use tilewright_core::plan::{DisplayTile, GridPlan, Node, Shading, texel};

use crate::band::Surface;
use crate::blend;

/// Draws the pixels of `piece` over the band. `tiles` and `words` are working space.
pub fn draw(
    simd: Level,
    (layer, shading): (&GridPlan, Shading),
    piece: Area,
    band: &mut Surface,
    (tiles, words): (&mut Vec<DisplayTile>, &mut Vec<u32>),
) {
    let placement = &layer.placement;
    let shown = placement.tiles_under(piece);
    if shown.is_empty() {
        return;
    }
    let area = shown.grown(0, 1);
    layer.source.resolve(area, tiles, words);
    if tiles.iter().all(|tile| tile.is_empty()) {
        return;
    }
    let nodes: Vec<Node> = tiles.iter().map(|&tile| Node::new(tile, ColorSpace::Gamma)).collect();
    let mut row = vec![[0; 4]; piece.width()];
    for y in piece.y0..piece.y1 {
        dispatch!(simd, _ => for (out, x) in row.iter_mut().zip(piece.x0..) {
            let at = placement.tile_from_screen.transform_point2(DVec2::new(x as f64, y as f64) + 0.5);
            let (tile, within) = (at.floor().as_i64vec2() + placement.origin, (at - at.floor()).as_vec2());
            let is_drawn = shown.contains(tile.x, tile.y) && (at.cmpge(placement.clip[0]) & at.cmplt(placement.clip[1])).all();
            let node = |right, down| nodes[area.index(tile.x + right, tile.y + down)];
            *out = if is_drawn { texel(shading.color(tile, within, node) * layer.tint, ColorSpace::Gamma) } else { [0; 4] };
        });
        let (out, row) = band.under(piece.x0, y, &row);
        blend::composite(simd, layer.blend, out, row);
    }
}
