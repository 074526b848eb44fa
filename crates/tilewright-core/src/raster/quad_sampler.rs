//! The colour that a quad gives each pixel, step for step as `quads.wgsl` finds it.

use glam::{DVec2, I64Vec2, Mat2, Vec2, Vec4};

use super::filtering::{MipBlend, sharp_bilinear};
use super::quad_frame::QuadFrame;
use crate::Filter;
use crate::basics::color::color_of_texel;
use crate::display::quad::Quad;
use crate::model::art::mipped_image::{MipLevel, MippedImage};

/// Up to this many texels to a pixel, an image does not count as shrunk.
pub(super) const ONE_TO_ONE: f32 = 1.0001;

/// One quad in one frame.
pub struct QuadSampler<'a> {
    image: &'a MippedImage,
    frame: &'a QuadFrame,
    center: Vec2,
    /// From the quad's centre to the image's texels, counted from its middle.
    to_texels: Mat2,
    /// The width and height of a screen pixel in texels.
    footprint: Vec2,
    /// Two levels and the weight of the second, unless one texel is enough.
    levels: Option<(&'a MipLevel, &'a MipLevel, f32)>,
}

impl<'a> QuadSampler<'a> {
    /// `image` is the one that `quad` shows now.
    #[inline]
    pub fn new(quad: &Quad, image: &'a MippedImage, frame: &'a QuadFrame) -> Self {
        let ([cos, sin], scale) = (quad.turn, image.full.size.as_vec2() / 2.0 / Vec2::from(quad.half));
        let to_texels = Mat2::from_cols(Vec2::new(cos, -sin) * scale, Vec2::new(sin, cos) * scale);
        let step = to_texels * frame.from_screen.matrix2.as_mat2();
        let footprint = Vec2::new(step.row(0).length(), step.row(1).length());
        let averages = !frame.never_averages && footprint.max_element() > ONE_TO_ONE;
        let levels = (frame.filter != Filter::Nearest || averages).then(|| {
            let last = image.last_level();
            let MipBlend { level, coarser } =
                MipBlend::at(footprint.max_element().log2().min(last as f32).into());
            (image.level(level), image.level(level + u32::from(coarser > 0.0)), coarser)
        });
        Self { image, frame, center: quad.center.into(), to_texels, footprint, levels }
    }

    /// If each pixel shows one texel and the next pixel the next: the texel of pixel 0,0, and the step from pixel
    /// to pixel along x and y, which is 1 or -1.
    #[inline]
    pub fn one_to_one(&self) -> Option<(I64Vec2, I64Vec2)> {
        let step = self.to_texels.as_dmat2() * self.frame.from_screen.matrix2;
        if self.levels.is_some() || !step.abs().abs_diff_eq(glam::DMat2::IDENTITY, 1e-7) {
            return None;
        }
        // This starts from a pixel of the quad, since far from it `f32` would lose the texel.
        let near =
            self.frame.from_screen.inverse().transform_point2(self.center.as_dvec2()).floor().as_i64vec2();
        let step = DVec2::new(step.x_axis.x, step.y_axis.y).round().as_i64vec2();
        let texel = self.texel_at(self.snapped(self.position(near.x, near.y))).floor().as_i64vec2();
        Some((texel - near * step, step))
    }

    #[inline(always)]
    fn position(&self, x: i64, y: i64) -> Vec2 {
        self.frame.from_screen.transform_point2(DVec2::new(x as f64, y as f64) + 0.5).as_vec2()
    }

    #[inline(always)]
    fn snapped(&self, position: Vec2) -> Vec2 {
        ((position / self.frame.quantum + 0.25).floor() + 0.5) * self.frame.quantum
    }

    #[inline(always)]
    fn texel_at(&self, position: Vec2) -> Vec2 {
        self.to_texels * (position - self.center) + self.image.full.size.as_vec2() / 2.0
    }

    /// The premultiplied colour of a screen pixel, before any tint.
    #[inline(always)]
    pub fn color(&self, x: i64, y: i64) -> Vec4 {
        let (position, full) = (self.position(x, y), &self.image.full);
        let (at, size) = (self.texel_at(self.snapped(position)), full.size.as_vec2());
        let nearest = || color_of_texel(full.at(at.as_uvec2().min(full.size - 1)), self.image.space);
        let inside = (at.cmpge(Vec2::ZERO) & at.cmplt(size)).all();
        let Some((fine, coarse, coarser)) = self.levels else {
            return if inside { nearest() } else { Vec4::ZERO };
        };

        let at = self.texel_at(position);
        let coverage = match self.frame.soft_edges {
            true => {
                let (least, most) = (at - self.footprint / 2.0, at + self.footprint / 2.0);
                ((most.min(size) - least.max(Vec2::ZERO)).max(Vec2::ZERO) / self.footprint).element_product()
            }
            false => inside.into(),
        };
        if coverage == 0.0 {
            return Vec4::ZERO;
        }
        let mut color = self.bilinear(fine, at / size);
        if coarser > 0.0 {
            color = color.lerp(self.bilinear(coarse, at / size), coarser);
        }
        if self.image.solid && !self.frame.soft_edges {
            let nearest = nearest();
            color = if color.w > 0.0 { color * (nearest.w / color.w) } else { nearest };
        }
        color * coverage
    }

    #[inline(always)]
    fn bilinear(&self, level: &MipLevel, within: Vec2) -> Vec4 {
        sharp_bilinear(level.size, within, self.footprint, |at| {
            color_of_texel(level.at(at), self.image.space)
        })
    }
}
