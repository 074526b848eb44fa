//! Drawing a fused run: its layers at the art's resolution, and then those texels as `fused.wgsl` samples them.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use glam::{DVec2, I64Vec2, UVec2, Vec4};
use tilewright_core::area::Area;
use tilewright_core::plan::{FusedRun, Placement, Plan, Sampling, Zone};

use crate::band::Surface;
use crate::{Pixel, blend};

/// A fused run, ready to draw.
pub struct FusedPlan<'a> {
    pub steps: Range<usize>,
    /// Its own level, and the next one while that fades in. Each plan draws the visible texels from screen pixel 0,0.
    pub levels: Vec<(Placement, Plan<'a>)>,
    /// The weight of the next level.
    coarser: f32,
    zones: Vec<Zone>,
}

/// Texels of one level, with positions counted from its placement's origin.
#[derive(Clone, Copy)]
struct Texels<'a> {
    area: Area,
    pixels: &'a [Pixel],
    /// The centres of the first and the last that may be read.
    readable: [DVec2; 2],
}

impl<'a> FusedPlan<'a> {
    pub fn new(run: &FusedRun<'a>) -> Self {
        let level = |run: &FusedRun<'a>| {
            let visible = run.placement.visible;
            (run.placement, run.plan(visible, I64Vec2::new(visible.x0, visible.y0)))
        };
        Self {
            steps: run.steps.clone(),
            levels: [level(run)].into_iter().chain(run.coarser.iter().map(|(run, _)| level(run))).collect(),
            coarser: run.coarser.as_ref().map_or(0.0, |&(_, weight)| weight),
            zones: run.zones(),
        }
    }

    pub fn is_upright(&self) -> bool {
        self.levels[0].0.is_upright()
    }

    /// Draws the screen pixels of `piece`. `draw_texels` fills an area of the screen of one level's plan.
    pub fn draw(
        &self,
        simd: Level,
        piece: Area,
        mut draw_texels: impl FnMut(usize, Area, &mut [Pixel]),
        band: &mut Surface,
        buffers: &mut [Vec<Pixel>; 2],
    ) {
        let mut levels = Vec::new();
        for (at, ((placement, _), pixels)) in self.levels.iter().zip(buffers).enumerate() {
            let (Placement { origin, visible, .. }, under) = (*placement, placement.tiles_under(piece));
            if under.is_empty() {
                break;
            }
            let area = under.grown(1, 1).intersection(visible);
            pixels.resize(area.count() as usize, [0; 4]);
            draw_texels(at, area.moved(-visible.x0, -visible.y0), pixels);
            let area = area.moved(-origin.x, -origin.y);
            let [least, .., most] = area.corners();
            levels.push(Texels { area, pixels, readable: [least + 0.5, most - 0.5] });
        }
        let (Some(&fine), placement) = (levels.first(), &self.levels[0].0) else { return };

        if let Some(first) = placement.one_to_one(UVec2::ONE) {
            let pixels = fine.area.moved(-first.x, -first.y).intersection(piece);
            for y in (pixels.y0..pixels.y1).filter(|_| !pixels.is_empty()) {
                let row = &fine.pixels[fine.area.index(pixels.x0 + first.x, y + first.y)..][..pixels.width()];
                let (out, row) = band.under(pixels.x0, y, row);
                blend::over(simd, out, row);
            }
            return;
        }
        let mut row = Vec::new();
        for zone in &self.zones {
            let corners = zone.texels.moved(-placement.origin.x, -placement.origin.y).corners();
            let coarse = levels.get(1).map(|coarse| {
                let shift = (placement.origin - 2 * self.levels[1].0.origin).as_dvec2() / 2.0;
                (coarse.within(corners.map(|at| (at / 2.0 + shift - 0.5).ceil())), shift)
            });
            let (fine, pixels) =
                (fine.within(corners), placement.pixels_over(zone.texels.grown(1, 1)).intersection(piece));
            row.resize(pixels.width(), [0; 4]);
            for y in (pixels.y0..pixels.y1).filter(|_| !pixels.is_empty()) {
                dispatch!(simd, _ => self.sample_row(zone.bounds, fine, coarse, [pixels.x0, y], &mut row));
                let (out, row) = band.under(pixels.x0, y, &row);
                blend::over(simd, out, row);
            }
        }
    }

    /// Samples the pixels between two corners. The coarse level comes with what to add to half a position in the fine.
    #[inline(always)]
    fn sample_row(
        &self,
        [least, end]: [DVec2; 2],
        fine: Texels,
        coarse: Option<(Texels, DVec2)>,
        [x0, y]: [i64; 2],
        row: &mut [Pixel],
    ) {
        let placement = &self.levels[0].0;
        let (is_filtered, footprint) =
            (matches!(placement.sampling, Sampling::Filtered { .. }), placement.pixel_size());
        for (out, x) in row.iter_mut().zip(x0..) {
            let at = placement.tile_from_screen.transform_point2(DVec2::new(x as f64, y as f64) + 0.5);
            if !(at.cmpge(least) & at.cmplt(end)).all() {
                *out = [0; 4];
            } else if is_filtered {
                let mut color = fine.mean(at, footprint);
                if let Some((coarse, shift)) = coarse {
                    color = color.lerp(coarse.mean(at / 2.0 + shift, footprint / 2.0), self.coarser);
                }
                *out = (color + 0.5).to_array().map(|channel| channel as u8);
            } else {
                *out = fine.nearest(at);
            }
        }
    }
}

impl Texels<'_> {
    /// The same texels, of which only those inside a box may be read.
    fn within(self, [least, .., most]: [DVec2; 4]) -> Self {
        let [first, last] = self.readable;
        Self { readable: [least + 0.5, most - 0.5].map(|at| at.clamp(first, last)), ..self }
    }

    #[inline(always)]
    fn nearest(&self, at: DVec2) -> Pixel {
        let at = at.max(self.readable[0]).min(self.readable[1]).floor().as_i64vec2();
        self.pixels[self.area.index(at.x, at.y)]
    }

    #[inline(always)]
    fn bilinear(&self, at: DVec2) -> Vec4 {
        let first = (at - 0.5).floor() + 0.5;
        let share = (at - first).as_vec2();
        let load = |x, y| Vec4::from_array(self.nearest(first + DVec2::new(x, y)).map(f32::from));
        let row = |y| load(0.0, y).lerp(load(1.0, y), share.x);
        row(0.0).lerp(row(1.0), share.y)
    }

    /// The mean of a box around `at`, of up to two texels a side.
    #[inline(always)]
    fn mean(&self, at: DVec2, footprint: DVec2) -> Vec4 {
        let (start, inverse) = (at - footprint / 2.0, footprint.recip());
        let middle = start.floor() + 1.5;
        let before = ((middle - 0.5 - start) * inverse).min(DVec2::ONE);
        let after = (1.0 - before - inverse).max(DVec2::ZERO);
        let (center, apart) = (middle - before + after, (before + after).min(3.0 * before.min(after)));
        match apart == DVec2::ZERO {
            true => self.bilinear(center),
            false => self.bilinear(center - apart).midpoint(self.bilinear(center + apart)),
        }
    }
}
