//! Quads as the overview's samples see them.
//!
//! The same tile falls on the samples in only a few ways, so each way is sampled once and then copied.

use std::time::Duration;

use glam::{DMat2, DVec2, I64Vec2, Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::run::{Member, Run};
use crate::area::Area;
use crate::plan::TIE_BREAK;
use crate::plan::quads::{Brush, Laid, Quad, QuadFrame};

/// A larger quad is sampled afresh, and only where it is wanted.
const LARGEST_KEPT: u64 = 1 << 16;
/// All are dropped once a member's stencils have this many samples.
const MOST_KEPT: usize = 1 << 20;

struct Stencil {
    /// Counted from the sample under the quad's centre.
    area: Area,
    samples: Vec<Vec4>,
}

/// Those of one member.
pub(super) struct Stencils {
    /// From one sample to the next, in map pixels.
    spacing: DVec2,
    /// From the member's pixels to the run's.
    offset: DVec2,
    cell_size: Vec2,
    tint: Vec4,
    kept: FxHashMap<[u64; 4], Stencil>,
    kept_samples: usize,
}

impl Stencils {
    pub fn new(run: &Run, member: &Member, spacing: DVec2) -> Self {
        let (offset, cell_size) = (member.shift * run.texel, member.layer.geometry.size.as_vec2());
        Self { spacing, offset, cell_size, tint: member.tint, kept: FxHashMap::default(), kept_samples: 0 }
    }

    /// Lays a quad over the `samples` of `piece`.
    #[inline]
    pub fn lay(&mut self, run: &Run, laid: &Laid, piece: Area, samples: &mut [Vec4]) {
        let under_center = ((laid.center + self.offset) / self.spacing).floor();
        let quad = laid.quad(under_center * self.spacing - self.offset);
        let (I64Vec2 { x, y }, key) = (under_center.as_i64vec2(), bytemuck::cast(quad));
        let piece = piece.moved(-x, -y);
        if let Some(stencil) = self.kept.get(&key) {
            return stencil.lay(piece, samples);
        }
        let area = quad.pixels(&glam::DAffine2::from_scale(self.spacing.recip()));
        let is_kept = area.count() <= LARGEST_KEPT;
        let stencil = self.sample(run, &quad, if is_kept { area } else { area.intersection(piece) });
        stencil.lay(piece, samples);
        if is_kept {
            if self.kept_samples > MOST_KEPT {
                (self.kept, self.kept_samples) = Default::default();
            }
            self.kept_samples += stencil.samples.len();
            self.kept.insert(key, stencil);
        }
    }

    fn sample(&self, run: &Run, quad: &Quad, area: Area) -> Stencil {
        let gallery = run.art.gallery();
        let Some(picture) = gallery.picture(gallery.frame(quad.picture, Duration::ZERO), run.space) else {
            return Stencil { area: Area::default(), samples: Vec::new() };
        };
        // Soft edges would let the background through between tiles that fit together. Hard ones would make
        // any other quad a little too large or too small, in the same way every time.
        let size = Vec2::from(quad.half) * 2.0;
        let fits = |unit: Vec2| quad.turn.contains(&0.0) && size % unit == Vec2::ZERO;
        let soft_edges = !(picture.solid || fits(self.spacing.as_vec2()) || fits(self.cell_size));
        let frame = QuadFrame::new(DMat2::from_diagonal(self.spacing), self.spacing * TIE_BREAK);
        let frame = QuadFrame { soft_edges, ..frame };
        let (brush, tint) = (Brush::new(quad, &picture, &frame), self.tint * f32::from(quad.tint[3]) / 255.0);
        Stencil { area, samples: area.points().map(|(x, y)| brush.color(x, y) * tint).collect() }
    }
}

impl Stencil {
    #[inline]
    fn lay(&self, piece: Area, samples: &mut [Vec4]) {
        let shown = self.area.intersection(piece);
        for y in (shown.y0..shown.y1).filter(|_| !shown.is_empty()) {
            let above = &self.samples[self.area.index(shown.x0, y)..][..shown.width()];
            for (below, &above) in samples[piece.index(shown.x0, y)..].iter_mut().zip(above) {
                *below = above + *below * (1.0 - above.w);
            }
        }
    }
}
