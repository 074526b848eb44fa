//! Drawing the overview, step for step as `overview.wgsl` does.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::{DVec2, I64Vec2, UVec2, Vec4};
use tilewright_core::Blend;
use tilewright_core::area::Area;
use tilewright_core::overview::{self, FAR_PAGE_SIDE, Page, PageRef, Patch};

use crate::band::Surface;
use crate::{Pixel, blend};

pub type FarDraw = overview::FarDraw<Arc<Page>>;

pub fn draw(simd: Level, far_draw: &FarDraw, band: &mut Surface) {
    let placement = &far_draw.placement;
    let first_texel = placement
        .one_to_one(UVec2::ONE)
        .filter(|_| far_draw.coarser == 0.0 && far_draw.weight == 1.0 && far_draw.blend == Blend::Normal);
    let mut row = Vec::new();
    for patch in &far_draw.patches {
        let (texels, origin) = (Area::around(patch.bounds), placement.origin);
        let [least, .., most] = texels.corners();
        let is_plain = patch.fine.scale == DVec2::ONE && patch.bounds == [least, most];
        match first_texel {
            Some(first) if is_plain && band.clip.turned.is_none() => {
                copy(simd, &patch.fine, texels, first, band)
            }
            _ => {
                let pixels =
                    placement.pixels_over(texels.moved(origin.x, origin.y)).intersection(band.clip.pixels);
                row.resize(pixels.width(), [0; 4]);
                for y in (pixels.y0..pixels.y1).filter(|_| !pixels.is_empty()) {
                    dispatch!(simd, _ => sample_row(far_draw, patch, pixels.x0, y, &mut row));
                    let (out, row) = band.under(pixels.x0, y, &row);
                    blend::composite(simd, far_draw.blend, out, row);
                }
            }
        }
    }
}

/// Copies `texels` at one to a pixel. `first` is the one under the screen's top left pixel.
fn copy(simd: Level, page: &PageRef<Arc<Page>>, texels: Area, first: I64Vec2, band: &mut Surface) {
    let pixels = texels.moved(-first.x, -first.y).intersection(band.clip.pixels);
    if pixels.is_empty() {
        return;
    }
    let corner = I64Vec2::new(pixels.x0, pixels.y0) + first + page.offset.as_i64vec2();
    let texels = &page.handle.texels()[corner.y as usize * FAR_PAGE_SIDE + corner.x as usize..];
    let rows = blend::Rows {
        width: pixels.width(),
        count: pixels.height(),
        from: FAR_PAGE_SIDE,
        to: band.area.width(),
    };
    rows.composite(simd, texels, &mut band.pixels[band.area.index(pixels.x0, pixels.y0)..], false);
}

#[inline(always)]
fn sample_row(far_draw: &FarDraw, patch: &Patch<Arc<Page>>, x0: i64, y: i64, row: &mut [Pixel]) {
    let (placement, [least, end]) = (&far_draw.placement, patch.bounds);
    for (out, x) in row.iter_mut().zip(x0..) {
        *out = [0; 4];
        let at = placement.tile_from_screen.transform_point2(DVec2::new(x as f64, y as f64) + 0.5);
        if !(at.cmpge(least) & at.cmplt(end)).all() {
            continue;
        }
        let mut color = bilinear(&patch.fine, at);
        if far_draw.coarser > 0.0 {
            color = color.lerp(bilinear(&patch.coarse, at), far_draw.coarser);
        }
        if far_draw.weight < 1.0 {
            color *= far_draw.weight * (color.w / 255.0 * 16.0 - 15.0).max(0.0);
        }
        *out = (color + 0.5).to_array().map(|channel| channel as u8);
    }
}

#[inline(always)]
fn bilinear(page: &PageRef<Arc<Page>>, at: DVec2) -> Vec4 {
    let at = at * page.scale + page.offset - 0.5;
    let (first, share) =
        (at.floor().as_uvec2().min(UVec2::splat(FAR_PAGE_SIDE as u32 - 2)), (at - at.floor()).as_vec2());
    let texels = &page.handle.texels()[first.y as usize * FAR_PAGE_SIDE + first.x as usize..];
    let load = |index: usize| Vec4::from_array(texels[index].map(f32::from));
    load(0).lerp(load(1), share.x).lerp(load(FAR_PAGE_SIDE).lerp(load(FAR_PAGE_SIDE + 1), share.x), share.y)
}
