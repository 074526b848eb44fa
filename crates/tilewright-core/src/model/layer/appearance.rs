//! How a layer is shown, whatever it holds.

use glam::{DVec2, Vec4};

use crate::basics::color::premultiplied;
use crate::{Blend, Color, ColorSpace, Layer, LayerMut};

#[derive(Clone, Copy)]
pub(crate) struct Appearance {
    visible: bool,
    opacity: f32,
    tint: Color,
    blend: Blend,
    smooth: bool,
    y_sorted: bool,
    column_sorted: bool,
    pub offset: DVec2,
    pub parallax: DVec2,
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            visible: true,
            opacity: 1.0,
            tint: Color::WHITE,
            blend: Blend::Normal,
            smooth: false,
            y_sorted: false,
            column_sorted: false,
            offset: DVec2::ZERO,
            parallax: DVec2::ONE,
        }
    }
}

impl Layer {
    /// Whether it is drawn.
    pub fn visible(&self) -> bool {
        self.appearance.visible
    }

    /// From 0 (clear) to 1.
    pub fn opacity(&self) -> f32 {
        self.appearance.opacity
    }

    /// The colour by which its pixels are multiplied.
    pub fn tint(&self) -> Color {
        self.appearance.tint
    }

    /// How far it is moved, in map pixels.
    pub fn offset(&self) -> [f64; 2] {
        self.appearance.offset.into()
    }

    /// How fast it scrolls along x and y: 1 is with the map, and 0 stays on the screen.
    pub fn parallax(&self) -> [f64; 2] {
        self.appearance.parallax.into()
    }

    /// How it combines with what is under it.
    pub fn blend(&self) -> Blend {
        self.appearance.blend
    }

    /// Whether its tiles and its [sprites](crate::Sprites) are drawn together, in rising order of their base's y
    /// in map pixels. A tile's base is the bottom of its cell plus its [sort offset](crate::Map::set_sort_offset), and a
    /// sprite's is its position. On a tie the sprite is in front.
    pub fn y_sorted(&self) -> bool {
        self.appearance.y_sorted
    }

    /// Whether, when it is [sorted](Self::y_sorted), tiles that touch straight down the screen all take the base of
    /// the lowest, up to 64 cells below. A tree of several cells then sorts as one thing.
    pub fn column_sorted(&self) -> bool {
        self.appearance.column_sorted
    }

    /// Whether a colour layer fades from the centre of each cell to the next, instead of filling the cell.
    pub fn smooth(&self) -> bool {
        self.appearance.smooth
    }

    /// Its tint and opacity, premultiplied, unless nothing of it shows.
    pub(crate) fn shown_tint(&self, space: ColorSpace) -> Option<Vec4> {
        let tint = premultiplied(self.tint(), space) * self.opacity();
        (self.visible() && self.is_drawable() && tint.w > 0.0 && self.shift().is_finite()).then_some(tint)
    }
}

impl LayerMut<'_> {
    /// Sets its [blend mode](Layer::blend).
    pub fn set_blend(&mut self, blend: Blend) -> &mut Self {
        self.layer.appearance.blend = blend;
        self
    }

    /// Sets whether it is [sorted by y](Layer::y_sorted).
    pub fn set_y_sorted(&mut self, y_sorted: bool) -> &mut Self {
        self.layer.appearance.y_sorted = y_sorted;
        self
    }

    /// Sets whether it is [sorted by columns](Layer::column_sorted) of tiles.
    pub fn set_column_sorted(&mut self, column_sorted: bool) -> &mut Self {
        self.layer.appearance.column_sorted = column_sorted;
        self
    }

    /// Sets whether its colours are [smooth](Layer::smooth).
    pub fn set_smooth(&mut self, smooth: bool) -> &mut Self {
        self.layer.appearance.smooth = smooth;
        self
    }

    /// Shows or hides it.
    pub fn set_visible(&mut self, visible: bool) -> &mut Self {
        self.layer.appearance.visible = visible;
        self
    }

    /// Sets its [opacity](Layer::opacity), which is kept between 0 and 1.
    pub fn set_opacity(&mut self, opacity: f32) -> &mut Self {
        self.layer.appearance.opacity = if opacity.is_nan() { 0.0 } else { opacity.clamp(0.0, 1.0) };
        self
    }

    /// Sets its [tint](Layer::tint).
    pub fn set_tint(&mut self, tint: Color) -> &mut Self {
        self.layer.appearance.tint = tint;
        self
    }

    /// Sets its [offset](Layer::offset). A layer whose position is not finite is not drawn.
    pub fn set_offset(&mut self, offset: [f64; 2]) -> &mut Self {
        self.layer.appearance.offset = offset.into();
        self
    }

    /// Sets its [parallax](Layer::parallax). Layers line up when the camera's centre is at the map's
    /// [parallax origin](crate::Map::parallax_origin).
    pub fn set_parallax(&mut self, parallax: [f64; 2]) -> &mut Self {
        self.layer.appearance.parallax = parallax.into();
        self
    }
}
