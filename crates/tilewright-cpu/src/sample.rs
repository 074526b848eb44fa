//! The general path: each pixel looks up its tiles and texels, step for step as `grid.wgsl` does.

use fearless_simd::{Level, dispatch};
use glam::{DVec2, I64Vec2, UVec2, Vec2, Vec2Swizzles, Vec4};
use tilewright_core::area::Area;
use tilewright_core::plan::{
    AtlasLevel, BakedTile, DisplayTile, GridPlan, Placement, Sampling, TileAtlasData, premultiplied,
    sharp_bilinear,
};
use tilewright_core::{ColorSpace, Flip};

use crate::band::{Surface, Tiles};
use crate::{Pixel, blend};

pub struct Sampler<'a> {
    placement: &'a Placement,
    mips: &'a [AtlasLevel],
    clip: [Vec2; 2],
    cell_shift: f32,
}

impl<'a> Sampler<'a> {
    pub fn new(layer: &'a GridPlan, atlas_data: &'a TileAtlasData) -> Self {
        let (placement, cell_shift) = (&layer.placement, layer.cell_shift());
        Self {
            placement,
            mips: atlas_data.mips(),
            clip: placement.clip.map(|corner| corner.as_vec2()),
            cell_shift,
        }
    }

    /// Draws the pixels of `piece` over the band.
    pub fn draw(&self, simd: Level, tiles: Tiles, piece: Area, band: &mut Surface) {
        if tiles.resolved.iter().all(|tile| tile.is_empty()) {
            return;
        }
        let mut row = vec![[0; 4]; piece.width()];
        for y in piece.y0..piece.y1 {
            // Dispatch also brings the rounding instructions that the baseline x86-64 lacks.
            dispatch!(simd, _ => self.sample_row(&tiles, piece.x0, y, &mut row));
            let (out, row) = band.under(piece.x0, y, &row);
            blend::over(simd, out, row);
        }
    }

    #[inline(always)]
    fn sample_row(&self, tiles: &Tiles, x0: i64, y: i64, row: &mut [Pixel]) {
        let transform = self.placement.tile_from_screen;
        for (out, x) in row.iter_mut().zip(x0..) {
            let at = transform.transform_point2(DVec2::new(x as f64, y as f64) + 0.5).as_vec2();
            *out = match self.placement.sampling {
                Sampling::Texel { level } if tiles.tints.is_empty() => {
                    self.texel(tiles, at, &self.mips[level])
                }
                Sampling::Texel { level } => {
                    let color = Vec4::from_array(self.texel(tiles, at, &self.mips[level]).map(f32::from));
                    (color * self.cell_tint(tiles, at.floor(), at) + 0.5)
                        .to_array()
                        .map(|channel| channel as u8)
                }
                Sampling::Filtered { level, coarser, sharp, across_tiles } => {
                    let filter = Filter {
                        mips: &self.mips[level..],
                        coarser,
                        sharp,
                        footprint: self.placement.footprint,
                    };
                    let color = match across_tiles {
                        true => self.across_tiles(tiles, at, &filter),
                        false if self.is_inside(at) => self.in_tile(tiles, at.floor(), at, &filter),
                        false => Vec4::ZERO,
                    };
                    (color + 0.5).to_array().map(|channel| channel as u8)
                }
            };
        }
    }

    #[inline(always)]
    fn is_inside(&self, at: Vec2) -> bool {
        (at.cmpge(self.clip[0]) & at.cmplt(self.clip[1])).all()
    }

    #[inline(always)]
    fn tile(&self, tiles: &Tiles, corner: Vec2) -> DisplayTile {
        let I64Vec2 { x, y } = corner.as_i64vec2() + self.placement.origin;
        if tiles.area.contains(x, y) {
            tiles.resolved[tiles.area.index(x, y)]
        } else {
            DisplayTile::default()
        }
    }

    #[inline(always)]
    fn texel(&self, tiles: &Tiles, at: Vec2, mip: &AtlasLevel) -> Pixel {
        let corner = at.floor();
        let tile = self.tile(tiles, corner);
        if tile.is_empty() || !self.is_inside(at) {
            return [0; 4];
        }
        if !tiles.terrain {
            let baked = tiles.atlas_data.tile(tile.slot(tiles.frames));
            return mip.texel(baked, texel_index(flipped(at - corner, tile.flip()), mip.size));
        }
        stacked_texel(
            mip,
            &baked_parts(tiles.atlas_data, tile)[..tile.part_count()],
            texel_index(at - corner, mip.size),
        )
    }

    #[inline(always)]
    fn across_tiles(&self, tiles: &Tiles, at: Vec2, filter: &Filter) -> Vec4 {
        let least = (at - filter.footprint / 2.0).max(self.clip[0]);
        let most = (at + filter.footprint / 2.0).min(self.clip[1]);
        let first = least.floor();
        let near = (most.min(first + 1.0) - least).max(Vec2::ZERO) / filter.footprint;
        let far = (most - first - 1.0).max(Vec2::ZERO) / filter.footprint;
        let mut color = Vec4::ZERO;
        for (step, share) in [
            (Vec2::ZERO, near.x * near.y),
            (Vec2::X, far.x * near.y),
            (Vec2::Y, near.x * far.y),
            (Vec2::ONE, far.x * far.y),
        ] {
            if share > 0.0 {
                color += self.in_tile(tiles, first + step, at, filter) * share;
            }
        }
        color
    }

    /// The colour, from 0 to 255, of the tile at `corner`, as near to `at` as the tile reaches.
    #[inline(always)]
    fn in_tile(&self, tiles: &Tiles, corner: Vec2, at: Vec2, filter: &Filter) -> Vec4 {
        let (tile, within) = (self.tile(tiles, corner), at - corner);
        if tile.is_empty() {
            return Vec4::ZERO;
        }
        let color = if tiles.terrain {
            filter.mean(&baked_parts(tiles.atlas_data, tile)[..tile.part_count()], within, filter.footprint)
        } else {
            let swapped = tile.flip().contains(Flip::DIAGONAL);
            let footprint = if swapped { filter.footprint.yx() } else { filter.footprint };
            filter.mean(
                &[tiles.atlas_data.tile(tile.slot(tiles.frames))],
                flipped(within, tile.flip()),
                footprint,
            )
        };
        if tiles.tints.is_empty() { color } else { color * self.cell_tint(tiles, corner, at) }
    }

    /// The premultiplied tint of the cell under the point of the tile at `corner` that is nearest to `at`.
    #[inline(always)]
    fn cell_tint(&self, tiles: &Tiles, corner: Vec2, at: Vec2) -> Vec4 {
        let nearest = at.min((corner + 1.0).min(self.clip[1]) - 0.25).max(corner.max(self.clip[0]));
        // As in the shader, a point on the edge between two cells takes the later one's tint.
        let nearest = nearest + 1.0 / 4096.0;
        let I64Vec2 { x, y } = (nearest + self.cell_shift).floor().as_i64vec2() + self.placement.origin;
        let cells = tiles.area.grown(0, 1);
        let tint = if cells.contains(x, y) { tiles.tints[cells.index(x, y)] } else { DisplayTile::default() };
        premultiplied(tint.tint(), ColorSpace::Gamma)
    }
}

/// The point of a tile's image that shows at `within`. Both run from 0 to 1.
#[inline(always)]
pub fn flipped(mut within: Vec2, flip: Flip) -> Vec2 {
    if flip.contains(Flip::HORIZONTAL) {
        within.x = 1.0 - within.x;
    }
    if flip.contains(Flip::VERTICAL) {
        within.y = 1.0 - within.y;
    }
    if flip.contains(Flip::DIAGONAL) { within.yx() } else { within }
}

#[inline(always)]
pub fn texel_index(within: Vec2, size: UVec2) -> usize {
    let texel = (within * size.as_vec2()).as_uvec2().min(size - 1);
    (texel.y * size.x + texel.x) as usize
}

/// The parts of a terrain's display tile from the top down. Past the last, the top one repeats.
#[inline(always)]
fn baked_parts(atlas_data: &TileAtlasData, tile: DisplayTile) -> [&BakedTile; 4] {
    let slots = tile.parts();
    let mut parts = [atlas_data.tile(slots[0]); 4];
    for depth in 1..tile.part_count() {
        parts[depth] = atlas_data.tile(slots[depth]);
    }
    parts
}

/// One texel of `parts`, the topmost first, laid over each other.
#[inline(always)]
fn stacked_texel(mip: &AtlasLevel, parts: &[&BakedTile], index: usize) -> Pixel {
    parts[1..]
        .iter()
        .fold(mip.texel(parts[0], index), |above, part| blend::pixel_over(mip.texel(part, index), above))
}

struct Filter<'a> {
    /// The mip levels, starting at the finer of the two that are blended.
    mips: &'a [AtlasLevel],
    coarser: f32,
    sharp: bool,
    footprint: Vec2,
}

impl Filter<'_> {
    #[inline(always)]
    fn mean(&self, parts: &[&BakedTile], within: Vec2, footprint: Vec2) -> Vec4 {
        let footprint = if self.sharp { footprint } else { Vec2::ONE };
        let fine = mean_on_level(&self.mips[0], parts, within, footprint);
        if self.coarser == 0.0 {
            return fine;
        }
        fine.lerp(mean_on_level(&self.mips[1], parts, within, footprint), self.coarser)
    }
}

#[inline(always)]
fn mean_on_level(mip: &AtlasLevel, parts: &[&BakedTile], within: Vec2, footprint: Vec2) -> Vec4 {
    sharp_bilinear(mip.size, within, footprint * mip.size.as_vec2(), |at| {
        Vec4::from_array(stacked_texel(mip, parts, (at.y * mip.size.x + at.x) as usize).map(f32::from))
    })
}
