//! Quads as the overview's samples see them.
//!
//! The same tile falls on the samples in only a few ways, so each way is sampled once and then copied.

use glam::{DMat2, DVec2, I64Vec2, Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::run::{Run, RunLayer};
use crate::Color;
use crate::basics::area::Area;
use crate::basics::color::premultiplied;
use crate::display::quad::{PlacedQuad, Quad};
use crate::model::art::playback::Clock;
use crate::raster::placement::TIE_BREAK;
use crate::raster::quad_frame::QuadFrame;
use crate::raster::quad_sampler::QuadSampler;

/// A larger quad is sampled afresh, and only where it is wanted.
const LARGEST_KEPT: u64 = 1 << 16;
/// A layer's cache is emptied once its splats have this many samples.
const MAX_KEPT: usize = 1 << 20;

/// One quad's samples.
struct Splat {
    /// Where its samples lie, counted from the one under the quad's centre.
    area: Area,
    samples: Vec<Vec4>,
}

/// The splats of one of a run's layers.
pub(super) struct SplatCache {
    /// The distance from one sample to the next, in map pixels.
    spacing: DVec2,
    /// The translation from the layer's pixels to the run's.
    offset: DVec2,
    cell_size: Vec2,
    tint: Vec4,
    kept: FxHashMap<[u64; 4], Splat>,
    kept_samples: usize,
}

impl SplatCache {
    pub fn new(run: &Run, run_layer: &RunLayer, spacing: DVec2) -> Self {
        let (offset, cell_size) = (run_layer.shift * run.texel, run_layer.layer.geometry.size.as_vec2());
        Self { spacing, offset, cell_size, tint: run_layer.tint, kept: FxHashMap::default(), kept_samples: 0 }
    }

    /// Composites a quad over the `samples` of `piece`.
    #[inline]
    pub fn composite(&mut self, run: &Run, placed: &PlacedQuad, piece: Area, samples: &mut [Vec4]) {
        let under_center = ((placed.center + self.offset) / self.spacing).floor();
        // Splats are kept untinted, so that tiles which differ only in tint share one.
        let quad = Quad { tint: [u8::MAX; 4], ..placed.quad(under_center * self.spacing - self.offset) };
        let tint = if placed.tint == Color::WHITE {
            self.tint
        } else {
            self.tint * premultiplied(placed.tint, run.space)
        };
        let (I64Vec2 { x, y }, key) = (under_center.as_i64vec2(), bytemuck::cast(quad));
        let piece = piece.moved(-x, -y);
        if let Some(splat) = self.kept.get(&key) {
            return splat.composite(tint, piece, samples);
        }
        let area = quad.pixels(&glam::DAffine2::from_scale(self.spacing.recip()));
        let is_kept = area.count() <= LARGEST_KEPT;
        let splat = self.sample(run, &quad, if is_kept { area } else { area.intersection(piece) });
        splat.composite(tint, piece, samples);
        if is_kept {
            if self.kept_samples > MAX_KEPT {
                (self.kept, self.kept_samples) = Default::default();
            }
            self.kept_samples += splat.samples.len();
            self.kept.insert(key, splat);
        }
    }

    fn sample(&self, run: &Run, quad: &Quad, area: Area) -> Splat {
        let Some(image) = run.art.image_table().image_at(quad.image, &Clock::default(), run.space) else {
            return Splat { area: Area::default(), samples: Vec::new() };
        };
        // Soft edges would let the background through between tiles that fit together. Hard ones would make
        // any other quad a little too large or too small, in the same way every time.
        let size = Vec2::from(quad.half) * 2.0;
        let fits = |unit: Vec2| quad.turn.contains(&0.0) && size % unit == Vec2::ZERO;
        let soft_edges = !(image.solid || fits(self.spacing.as_vec2()) || fits(self.cell_size));
        let frame = QuadFrame::new(DMat2::from_diagonal(self.spacing), self.spacing * TIE_BREAK);
        let frame = QuadFrame { soft_edges, ..frame };
        let sampler = QuadSampler::new(quad, &image, &frame);
        Splat { area, samples: area.points().map(|(x, y)| sampler.color(x, y)).collect() }
    }
}

impl Splat {
    #[inline]
    fn composite(&self, tint: Vec4, piece: Area, samples: &mut [Vec4]) {
        let shown = self.area.intersection(piece);
        for y in (shown.y0..shown.y1).filter(|_| !shown.is_empty()) {
            let above = &self.samples[self.area.index(shown.x0, y)..][..shown.width()];
            for (below, &above) in samples[piece.index(shown.x0, y)..].iter_mut().zip(above) {
                let above = above * tint;
                *below = above + *below * (1.0 - above.w);
            }
        }
    }
}
