//! What part of a map a viewport shows.

use glam::{DMat2, DVec2};

use crate::basics::area::Area;
use crate::basics::axes::PixelSteps;
use crate::{Cell, Error, Layer, LayerId, Map, MapPoint, ScreenPoint};

/// How the art's pixels become the screen's. Zooming out averages under either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Hard edges, which snap to the screen's pixels. The fastest.
    #[default]
    Nearest,
    /// Pixels stay flat, and only an edge that falls inside a screen pixel is blended. Pixel art stays sharp
    /// and does not crawl at any zoom, angle or offset.
    Smooth,
}

/// A viewport's size and its position over a map. To be drawn with, its numbers must be finite and its zoom not 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    viewport: [u32; 2],
    center: DVec2,
    zoom: f64,
    rotation: f64,
    stretch: DMat2,
    filter: Filter,
}

impl Camera {
    /// A viewport of this many physical pixels, at 1:1, with map pixel 0,0 in its top left corner.
    pub fn new(viewport: [u32; 2]) -> Self {
        let center = DVec2::from(viewport.map(f64::from)) / 2.0;
        Self { viewport, center, zoom: 1.0, rotation: 0.0, stretch: DMat2::IDENTITY, filter: Filter::Nearest }
    }

    /// The width and height in physical pixels.
    pub fn viewport(&self) -> [u32; 2] {
        self.viewport
    }

    /// Resizes the viewport about its centre.
    pub fn set_viewport(&mut self, viewport: [u32; 2]) -> &mut Self {
        self.viewport = viewport;
        self
    }

    /// The point in the middle of the viewport.
    pub fn center(&self) -> MapPoint {
        MapPoint::new(self.center.x, self.center.y)
    }

    /// Looks at `center`.
    pub fn set_center(&mut self, center: MapPoint) -> &mut Self {
        self.center = DVec2::new(center.x, center.y);
        self
    }

    /// Screen pixels to a map pixel.
    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    /// Zooms about the centre.
    pub fn set_zoom(&mut self, zoom: f64) -> &mut Self {
        self.zoom = zoom;
        self
    }

    /// How far the picture is turned clockwise, in radians.
    pub fn rotation(&self) -> f64 {
        self.rotation
    }

    /// Turns the picture about the centre.
    pub fn set_rotation(&mut self, radians: f64) -> &mut Self {
        self.rotation = radians;
        self
    }

    /// Stretches, shears or mirrors the map before it is zoomed and turned, so that a camera can be any affine
    /// transform. The arguments are where the map's x and y axes go.
    pub fn set_axes(&mut self, x_axis: [f64; 2], y_axis: [f64; 2]) -> &mut Self {
        self.stretch = DMat2::from_cols(x_axis.into(), y_axis.into());
        self
    }

    /// How pixels are sampled.
    pub fn filter(&self) -> Filter {
        self.filter
    }

    /// Sets the [filter](Self::filter).
    pub fn set_filter(&mut self, filter: Filter) -> &mut Self {
        self.filter = filter;
        self
    }

    /// Moves the camera so that `point` shows at `screen`. To drag, or to zoom or turn about the pointer,
    /// note the point under it, make the change, and pin the point back.
    pub fn pin(&mut self, point: MapPoint, screen: ScreenPoint) -> &mut Self {
        self.center = DVec2::new(point.x, point.y) - self.map_from_screen() * self.off_center(screen);
        self
    }

    /// The map point that shows at `screen`.
    pub fn screen_to_map(&self, screen: ScreenPoint) -> MapPoint {
        let point = self.center + self.map_from_screen() * self.off_center(screen);
        MapPoint::new(point.x, point.y)
    }

    /// Where `point` shows.
    pub fn map_to_screen(&self, point: MapPoint) -> ScreenPoint {
        let screen =
            self.screen_from_map() * (DVec2::new(point.x, point.y) - self.center) + self.half_viewport();
        ScreenPoint::new(screen.x, screen.y)
    }

    /// The cell of a layer that shows at `screen`, with the layer's offset and parallax taken into account.
    ///
    /// # Panics
    /// If the map has no such layer.
    pub fn screen_to_cell(&self, screen: ScreenPoint, map: &Map, layer: LayerId) -> Option<Cell> {
        map.layer(layer).cell_under(self.screen_to_layer(screen, map.layer(layer)))
    }

    pub(crate) fn screen_to_layer(&self, screen: ScreenPoint, layer: &Layer) -> DVec2 {
        self.center_over(layer) + self.map_from_screen() * self.off_center(screen)
    }

    /// The point of `layer`, before it is moved, that shows in the middle of the viewport.
    pub(crate) fn center_over(&self, layer: &Layer) -> DVec2 {
        self.center_with_parallax(layer) - layer.shift()
    }

    /// The map pixel in the middle of the viewport, for what scrolls as `layer` does.
    pub(crate) fn center_with_parallax(&self, layer: &Layer) -> DVec2 {
        self.center * layer.appearance.parallax
            + layer.common.parallax_origin * (1.0 - layer.appearance.parallax)
    }

    /// Refuses a camera that cannot be drawn with.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let (step, center) = (self.map_from_screen(), self.center());
        if step.is_finite() && step.determinant().is_normal() && center.x.is_finite() && center.y.is_finite()
        {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "the camera needs a finite place and angle and a zoom that is not 0, but has place {},{}, angle {} and \
         zoom {:e}",
            center.x,
            center.y,
            self.rotation(),
            self.zoom()
        )))
    }

    /// All pixels of the viewport.
    pub(crate) fn window(&self) -> Area {
        Area::new(0, 0, self.viewport[0].into(), self.viewport[1].into())
    }

    /// The box around what the screen pixels of `window` show, when `center` is in the middle of the viewport.
    pub(crate) fn seen_pixels(&self, center: DVec2, window: Area) -> Area {
        let seen = |corner: DVec2| center + self.map_from_screen() * (corner - self.half_viewport());
        Area::around(window.grown(1, 1).corners().map(seen))
    }

    /// `window`, with room on each side for this many map pixels in any direction.
    pub(crate) fn widened(&self, window: Area, map_pixels: u32) -> Area {
        let reach = self.screen_from_map().abs() * DVec2::splat(map_pixels.into());
        let margin = reach.max_element().min(u32::MAX.into()).ceil() as i64;
        window.grown(margin, margin)
    }

    /// The width and height of a screen pixel in map pixels.
    pub(crate) fn pixel_size(&self) -> DVec2 {
        self.map_from_screen().pixel_size()
    }

    /// A power of two of map pixels that is no less than the viewport's diagonal, or than `most` screen pixels.
    pub(crate) fn span(&self, most: f64) -> f64 {
        let diagonal = (2.0 * self.half_viewport().length()).min(most);
        (diagonal * self.pixel_size().max_element()).log2().ceil().clamp(0.0, 60.0).exp2()
    }

    pub(crate) fn half_viewport(&self) -> DVec2 {
        DVec2::from(self.viewport.map(f64::from)) / 2.0
    }

    fn off_center(&self, screen: ScreenPoint) -> DVec2 {
        DVec2::new(screen.x, screen.y) - self.half_viewport()
    }

    fn screen_from_map(&self) -> DMat2 {
        DMat2::from_scale_angle(DVec2::splat(self.zoom), self.rotation) * self.stretch
    }

    pub(crate) fn map_from_screen(&self) -> DMat2 {
        self.screen_from_map().inverse()
    }
}
