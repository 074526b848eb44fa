//! Where quads lie on the screen.

use glam::{DAffine2, DMat2, DVec2};

use super::placement::{STEPS_PER_PIXEL, TIE_BREAK};
use crate::basics::axes::PixelSteps;
use crate::{Camera, Filter};

/// The nudge for sprites, in screen pixels. They are left to the GPU's rasteriser, which rounds more coarsely than a
/// shader does.
const SPRITE_TIE_BREAK: f64 = 1.0 / 64.0;

/// The space of a list of quads: map pixels, counted from an origin near the view so that `f32` is enough.
#[derive(Clone, Copy, Debug)]
pub struct QuadFrame {
    /// From screen pixels to that space.
    pub from_screen: DAffine2,
    /// How magnified images are sampled.
    pub filter: Filter,
    /// Whether even an image that is drawn smaller than its size shows single texels, as it does in the editors.
    pub(crate) never_averages: bool,
    /// Whether the pixels along a quad's outline count by how much of them it covers.
    pub soft_edges: bool,
    /// A pixel's centre is moved to the middle of a square of this side, a power of two, before it is tested
    /// against a quad. Then it is never on an edge, and no rounding can open a seam between two tiles. It is
    /// moved a quarter of that first, so that a centre exactly on an edge falls to the same side on any back end.
    pub quantum: f32,
}

impl QuadFrame {
    /// `center` is in the middle of the viewport, and `origin` is whole.
    pub(crate) fn tiles(camera: &Camera, center: DVec2, origin: DVec2) -> Self {
        let frame = Self::seen_by(camera, center - origin, TIE_BREAK);
        Self { never_averages: frame.is_unfiltered(1.0), ..frame }
    }

    pub(crate) fn sprites(camera: &Camera, center: DVec2, origin: DVec2) -> Self {
        let soft_edges = camera.filter() == Filter::Smooth;
        Self { soft_edges, ..Self::seen_by(camera, center - origin, SPRITE_TIE_BREAK) }
    }

    fn seen_by(camera: &Camera, center: DVec2, tie_break: f64) -> Self {
        let (step, center) = (camera.map_from_screen(), (center * STEPS_PER_PIXEL).round() / STEPS_PER_PIXEL);
        let nudge =
            if camera.filter() == Filter::Nearest { step.pixel_size() * tie_break } else { DVec2::ZERO };
        Self { filter: camera.filter(), ..Self::new(step, center + nudge - step * camera.half_viewport()) }
    }

    /// Pixels are `step` apart, and the top left corner of the first is at `corner`.
    pub(crate) fn new(step: DMat2, corner: DVec2) -> Self {
        let quantum =
            (step.pixel_size().min_element() / 128.0).log2().floor().clamp(-60.0, -1.0).exp2() as f32;
        let from_screen = DAffine2::from_mat2_translation(step, corner);
        Self { from_screen, filter: Filter::Nearest, never_averages: false, soft_edges: false, quantum }
    }

    /// Whether one texel to a pixel is right for every quad with at most `density` texels to a map pixel.
    pub fn is_unfiltered(&self, density: f32) -> bool {
        self.never_averages || (self.filter == Filter::Nearest && !self.shrinks(density))
    }

    /// Whether a quad with `density` texels to a map pixel can have more than one to a screen pixel.
    pub fn shrinks(&self, density: f32) -> bool {
        // The matrix's larger singular value: no direction is stretched by more.
        let DMat2 { x_axis, y_axis } = self.from_screen.matrix2;
        let longest = ((x_axis + y_axis.perp()).length() + (x_axis - y_axis.perp()).length()) / 2.0;
        longest as f32 * density > super::quad_sampler::ONE_TO_ONE
    }
}
