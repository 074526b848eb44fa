//! The fast path: screen pixels step through the texels of one mip level, so tiles are copied row by row.

use fearless_simd::Level;
use glam::{I64Vec2, UVec2};
use tilewright_core::Flip;
use tilewright_core::area::Area;
use tilewright_core::plan::{
    AtlasLevel, BakedTile, Coverage, DisplayTile, Placement, Sampling, TIE_BREAK, TileAtlasData,
};

use crate::Pixel;
use crate::band::{Surface, Tiles};
use crate::blend::Rows;
use crate::sample::{flipped, texel_index};

pub struct Blitter<'a> {
    mip: &'a AtlasLevel,
    origin: I64Vec2,
    /// The screen pixel of the origin tile's corner.
    corner: I64Vec2,
    /// The screen pixels within the map.
    clip: Area,
}

impl<'a> Blitter<'a> {
    /// Gives nothing if the layer is scaled or turned.
    pub fn new(placement: &Placement, atlas_data: &'a TileAtlasData) -> Option<Self> {
        let Sampling::Texel { level } = placement.sampling else { return None };
        let first_texel = placement.one_to_one(atlas_data.mips()[level].size)?;
        let screen_from_tile = placement.tile_from_screen.inverse();
        let [least, end] =
            placement.clip.map(|at| (screen_from_tile.transform_point2(at) - 0.5).ceil().as_i64vec2());
        let clip = Area { x0: least.x, y0: least.y, x1: end.x, y1: end.y };
        Some(Self { mip: &atlas_data.mips()[level], origin: placement.origin, corner: -first_texel, clip })
    }

    /// Draws over the band, or over `clear` in place of it.
    pub fn draw(&self, simd: Level, tiles: Tiles, band: &mut Surface, clear: Option<Pixel>) {
        let shown = band.clip.pixels.intersection(self.clip);
        let hides_band = || shown == band.area && tiles.resolved.iter().all(|&tile| is_opaque(&tiles, tile));
        band.clear(clear.filter(|_| !hides_band()));

        let size = self.mip.size.as_i64vec2();
        let stride = band.area.width();
        let mut turned = Vec::new();
        for (row, y) in tiles.resolved.chunks(tiles.area.width().max(1)).zip(tiles.area.y0..) {
            for (&tile, x) in row.iter().zip(tiles.area.x0..).filter(|(tile, _)| !tile.is_empty()) {
                let corner = self.corner + (I64Vec2::new(x, y) - self.origin) * size;
                let part = Area::new(corner.x, corner.y, size.x, size.y).intersection(shown);
                if part.is_empty() {
                    continue;
                }
                let out = &mut band.pixels[band.area.index(part.x0, part.y0)..];
                let first = ((part.y0 - corner.y) * size.x + part.x0 - corner.x) as usize;
                let rows =
                    Rows { width: part.width(), count: part.height(), from: size.x as usize, to: stride };
                if tiles.terrain {
                    for part in tiles_bottom_up(tile).map(|slot| tiles.atlas_data.tile(slot)) {
                        rows.composite(
                            simd,
                            &self.mip.texels(part)[first..],
                            out,
                            part.coverage == Coverage::Opaque,
                        );
                    }
                } else {
                    let baked = tiles.atlas_data.tile(tile.slot(tiles.frames));
                    let texels = self.oriented(baked, tile.flip(), &mut turned);
                    rows.composite(simd, &texels[first..], out, baked.coverage == Coverage::Opaque);
                }
            }
        }
    }

    fn oriented<'t>(&self, tile: &'t BakedTile, flip: Flip, turned: &'t mut Vec<Pixel>) -> &'t [Pixel] {
        let texels = self.mip.texels(tile);
        if flip == Flip::NONE {
            return texels;
        }
        turn(texels, self.mip.size, flip, turned);
        turned
    }
}

fn turn(texels: &[Pixel], size: UVec2, flip: Flip, turned: &mut Vec<Pixel>) {
    turned.clear();
    let columns = size.x as usize;
    if !flip.contains(Flip::DIAGONAL) {
        turned.extend_from_slice(texels);
        // Reversing the whole tile flips it both ways.
        if flip.contains(Flip::VERTICAL) {
            turned.reverse();
        }
        if flip.contains(Flip::VERTICAL) != flip.contains(Flip::HORIZONTAL) {
            turned.chunks_exact_mut(columns).for_each(<[Pixel]>::reverse);
        }
        return;
    }
    let source = |x: u32, y: u32| {
        let within = (UVec2::new(x, y).as_vec2() + 0.5 + TIE_BREAK as f32) / size.as_vec2();
        texel_index(flipped(within, flip), size)
    };
    // A column of the result comes from one row of the tile, and a row from one column.
    turned.resize(texels.len(), [0; 4]);
    let source_rows: Vec<usize> = (0..size.x).map(|x| source(x, 0) / columns * columns).collect();
    for (row, y) in turned.chunks_exact_mut(columns).zip(0..) {
        let column = source(0, y) % columns;
        row.iter_mut().zip(&source_rows).for_each(|(out, start)| *out = texels[start + column]);
    }
}

fn tiles_bottom_up(tile: DisplayTile) -> impl Iterator<Item = u32> {
    let parts = tile.parts();
    (0..tile.part_count()).rev().map(move |depth| parts[depth])
}

fn is_opaque(tiles: &Tiles, tile: DisplayTile) -> bool {
    let bottom =
        if tiles.terrain { tiles_bottom_up(tile).next().unwrap_or(0) } else { tile.slot(tiles.frames) };
    tiles.atlas_data.coverage(bottom) == Coverage::Opaque
}
