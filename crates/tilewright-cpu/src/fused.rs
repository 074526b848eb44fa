//! Drawing a fused run: its layers at the art's resolution, and then those texels as `fused.wgsl` samples them.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use glam::{DVec2, I64Vec2, UVec2, Vec4};
use tilewright_core::area::Area;
use tilewright_core::plan::{FusedRun, Placement, Plan, Sampling, Zone};

use crate::band::Surface;
use crate::{Pixel, blend};

/// A fused run, with the plan that draws its visible texels from screen pixel 0,0.
pub struct FusedPlan<'a> {
    pub steps: Range<usize>,
    pub plan: Plan<'a>,
    placement: Placement,
    zones: Vec<Zone>,
}

impl<'a> FusedPlan<'a> {
    pub fn new(run: &FusedRun<'a>) -> Self {
        let FusedRun { placement, ref steps, .. } = *run;
        let plan = run.plan(placement.visible, I64Vec2::new(placement.visible.x0, placement.visible.y0));
        Self { steps: steps.clone(), plan, placement, zones: run.zones() }
    }

    pub fn is_upright(&self) -> bool {
        self.placement.is_upright()
    }

    /// Draws the screen pixels of `piece`. `draw_texels` fills an area of the plan's screen.
    pub fn draw(
        &self,
        simd: Level,
        piece: Area,
        draw_texels: impl FnOnce(Area, &mut [Pixel]),
        band: &mut Surface,
        (texels, row): (&mut Vec<Pixel>, &mut Vec<Pixel>),
    ) {
        let Placement { origin, visible, .. } = self.placement;
        let under = self.placement.tiles_under(piece);
        if under.is_empty() {
            return;
        }
        let area = under.grown(1, 1).intersection(visible);
        texels.resize(area.count() as usize, [0; 4]);
        draw_texels(area.moved(-visible.x0, -visible.y0), texels);

        if let Some(first) = self.placement.one_to_one(UVec2::ONE).map(|first| first + origin) {
            let pixels = area.moved(-first.x, -first.y).intersection(piece);
            for y in (pixels.y0..pixels.y1).filter(|_| !pixels.is_empty()) {
                let row = &texels[area.index(pixels.x0 + first.x, y + first.y)..][..pixels.width()];
                let (out, row) = band.under(pixels.x0, y, row);
                blend::over(simd, out, row);
            }
            return;
        }
        for zone in &self.zones {
            let readable = zone.texels.intersection(area);
            let pixels = self.placement.pixels_over(readable.grown(1, 1)).intersection(piece);
            row.resize(pixels.width(), [0; 4]);
            for y in (pixels.y0..pixels.y1).filter(|_| !pixels.is_empty() && !readable.is_empty()) {
                dispatch!(simd, _ => self.sample_row(zone.bounds, readable, (area, texels), [pixels.x0, y], row));
                let (out, row) = band.under(pixels.x0, y, row);
                blend::over(simd, out, row);
            }
        }
    }

    /// Samples the pixels within `bounds` from those of the `texels` of `area` that are `readable`.
    #[inline(always)]
    fn sample_row(
        &self,
        [least, end]: [DVec2; 2],
        readable: Area,
        (area, texels): (Area, &[Pixel]),
        [x0, y]: [i64; 2],
        row: &mut [Pixel],
    ) {
        let Placement { origin, tile_from_screen, sampling, .. } = self.placement;
        let [first, .., last] = readable.grown(0, -1).moved(-origin.x, -origin.y).corners();
        let corner = (I64Vec2::new(area.x0, area.y0) - origin).as_dvec2();
        let (is_filtered, footprint) =
            (matches!(sampling, Sampling::Filtered { .. }), self.placement.pixel_size());
        let place = |texel: DVec2| (texel.clamp(first, last) - corner).as_ivec2();
        let texel = |x: i32, y: i32| texels[y as usize * area.width() + x as usize];
        for (out, x) in row.iter_mut().zip(x0..) {
            let at = tile_from_screen.transform_point2(DVec2::new(x as f64, y as f64) + 0.5);
            if !(at.cmpge(least) & at.cmplt(end)).all() {
                *out = [0; 4];
                continue;
            }
            if !is_filtered {
                *out = texel(place(at).x, place(at).y);
                continue;
            }
            let (start, inverse) = (at - footprint / 2.0, footprint.recip());
            let middle = start.floor() + 1.5;
            let before = ((middle - 0.5 - start) * inverse).min(DVec2::ONE);
            let after = 1.0 - before - inverse;
            let has_three = after.cmpgt(DVec2::ZERO);
            let bilinear = |at: DVec2| {
                let first = (at - 0.5).floor();
                let (share, first, last) = ((at - 0.5 - first).as_vec2(), place(first), place(first + 1.0));
                let load = |x, y| Vec4::from_array(texel(x, y).map(f32::from));
                let row = |y| load(first.x, y).lerp(load(last.x, y), share.x);
                row(first.y).lerp(row(last.y), share.y)
            };
            let mut color = bilinear(middle - DVec2::select(has_three, 2.0 * before, before));
            if has_three.any() {
                color = color.midpoint(bilinear(middle + DVec2::select(has_three, 2.0 * after, -before)));
            }
            *out = (color + 0.5).to_array().map(|channel| channel as u8);
        }
    }
}
