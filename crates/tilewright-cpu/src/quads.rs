//! Drawing quads: copied row by row where they are at one texel to a pixel, and else sampled.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::{DAffine2, I64Vec2, Vec4};
use rustc_hash::FxHashMap;
use tilewright_core::area::Area;
use tilewright_core::plan::{
    ADDITIVE, Clock, ImageTable, MippedImage, Quad, QuadFrame, QuadPlan, QuadSampler, SpriteBatch,
    SpritePlan, premultiplied, texel,
};
use tilewright_core::{Blend, Color, ColorSpace};

use crate::band::Surface;
use crate::{Pixel, blend};

/// A layer's tiles or its sprites, ready for any thread to draw.
pub struct Quads {
    quads: Vec<Quad>,
    /// Each quad's base. It is empty unless they are sorted.
    pub bases: Vec<f64>,
    /// The first and the end of each quad's rows on the screen, so that a band finds its own quickly.
    rows: Vec<[i32; 2]>,
    images: FxHashMap<u32, Option<Arc<MippedImage>>>,
    frame: QuadFrame,
    to_screen: DAffine2,
    tint: Vec4,
    pub blend: Blend,
    pub are_sprites: bool,
}

impl Quads {
    pub fn tiles(plan: &QuadPlan, clock: &Clock) -> Self {
        let list = plan.list();
        Self {
            tint: plan.tint,
            blend: plan.blend,
            are_sprites: false,
            ..Self::new(list.quads, list.bases, plan.image_table, plan.frame, clock)
        }
    }

    pub fn sprites(plan: &SpritePlan, batch: &mut SpriteBatch, clock: &Clock) -> Self {
        batch.fill(plan, clock.time());
        Self::new(batch.quads().to_vec(), batch.bases.clone(), plan.image_table(), plan.frame, clock)
    }

    fn new(
        quads: Vec<Quad>,
        bases: Vec<f64>,
        image_table: &ImageTable,
        frame: QuadFrame,
        clock: &Clock,
    ) -> Self {
        let (mut images, to_screen) = (FxHashMap::default(), frame.from_screen.inverse());
        for number in quads.iter().map(|quad| quad.image & !ADDITIVE) {
            images.entry(number).or_insert_with(|| image_table.image_at(number, clock, ColorSpace::Gamma));
        }
        let rows = quads.iter().map(|quad| quad.pixels(&to_screen));
        let rows =
            rows.map(|area| [area.y0, area.y1].map(|row| row.clamp(-1, i32::MAX.into()) as i32)).collect();
        Self {
            quads,
            bases,
            rows,
            images,
            frame,
            to_screen,
            tint: Vec4::ONE,
            blend: Blend::Normal,
            are_sprites: true,
        }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.quads.len()
    }

    /// Draws a range of the quads over the band. `row` is working space.
    pub fn draw(&self, simd: Level, range: Range<usize>, band: &mut Surface, row: &mut Vec<Pixel>) {
        let Area { y0: top, y1: bottom, .. } = band.area;
        let in_band = |&(_, &[y0, y1]): &(_, &[i32; 2])| i64::from(y0) < bottom && i64::from(y1) > top;
        for (quad, _) in self.quads[range.clone()].iter().zip(&self.rows[range]).filter(in_band) {
            if let Some(Some(image)) = self.images.get(&(quad.image & !ADDITIVE)) {
                self.draw_quad(simd, quad, image, band, row);
            }
        }
    }

    fn draw_quad(
        &self,
        simd: Level,
        quad: &Quad,
        image: &MippedImage,
        band: &mut Surface,
        row: &mut Vec<Pixel>,
    ) {
        let (sampler, [r, g, b, a]) = (QuadSampler::new(quad, image, &self.frame), quad.tint);
        let tint = self.tint * premultiplied(Color::rgba(r, g, b, a), ColorSpace::Gamma);
        let (additive, stride) = (quad.image & ADDITIVE != 0, band.area.width());
        let composite = |out: &mut [Pixel], row: &[Pixel]| match additive {
            true => blend::add_light(out, row),
            false => blend::composite(simd, self.blend, out, row),
        };
        let Some((first, step)) = sampler.one_to_one().filter(|_| band.clip.turned.is_none()) else {
            let pixels = quad.pixels(&self.to_screen).intersection(band.clip.pixels);
            row.resize(pixels.width(), [0; 4]);
            for y in (pixels.y0..pixels.y1).filter(|_| !pixels.is_empty()) {
                // Dispatch also brings the rounding instructions that the baseline x86-64 lacks.
                dispatch!(simd, _ => for (out, x) in row.iter_mut().zip(pixels.x0..) {
                    *out = texel(sampler.color(x, y) * tint, ColorSpace::Gamma);
                });
                let (out, row) = band.under(pixels.x0, y, row);
                composite(out, row);
            }
            return;
        };

        let size = image.full.size.as_i64vec2();
        let corner = (-first * step).min((size - 1 - first) * step);
        let pixels = Area::new(corner.x, corner.y, size.x, size.y).intersection(band.clip.pixels);
        if pixels.is_empty() {
            return;
        }
        let leftmost = (first.x + pixels.x0 * step.x).min(first.x + (pixels.x1 - 1) * step.x);
        let texels_from =
            |y: i64| &image.full.texels[((first.y + y * step.y) * size.x + leftmost) as usize..];
        let out = &mut band.pixels[band.area.index(pixels.x0, pixels.y0)..];
        if step == I64Vec2::ONE && tint == Vec4::ONE && !additive && self.blend == Blend::Normal {
            let rows = blend::Rows {
                width: pixels.width(),
                count: pixels.height(),
                from: size.x as usize,
                to: stride,
            };
            return rows.composite(simd, texels_from(pixels.y0), out, image.opaque);
        }
        for (y, out) in (pixels.y0..pixels.y1).zip(out.chunks_mut(stride)) {
            row.clear();
            row.extend_from_slice(&texels_from(y)[..pixels.width()]);
            if step.x < 0 {
                row.reverse();
            }
            if tint != Vec4::ONE {
                blend::tint(row, texel(tint, ColorSpace::Gamma));
            }
            composite(out, row);
        }
    }
}
