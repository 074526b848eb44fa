//! The perspective camera.

use std::f64::consts::{FRAC_PI_3, PI};

use glam::{DMat4, DVec2, DVec3, DVec4};
use tilewright_core::{Cell, Color, Error, Interest, ScreenPoint};

/// The near plane's distance in blocks. If it were nearer, 24 bits of depth could not tell far blocks apart.
const NEAR: f64 = 0.2;
/// The radius and the loading margin together must fit the widest interest.
const MAX_RADIUS: u32 = 4000;
/// Cells load this far past the fog, so that they have a mesh by the time they show.
const LOADING_MARGIN: u32 = 32;
/// The limit on the eye's coordinates, which is twice that on a cell's.
const FARTHEST: f64 = (1u64 << 32) as f64;

/// A position in blocks. Cell `x`, `y` of the lowest layer is the cube from `x`, `y`, 0 to `x + 1`, `y + 1`, 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// East: rightwards on the map.
    pub x: f64,
    /// South: downwards on the map.
    pub y: f64,
    /// Up.
    pub z: f64,
}

impl Point {
    /// The point at `x`, `y`, `z`.
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    pub(crate) const fn vector(self) -> DVec3 {
        DVec3::new(self.x, self.y, self.z)
    }
}

/// From where blocks are seen, and how far. Angles are in radians.
///
/// To be drawn with, it needs a viewport that is not empty, a position within 2^32 blocks of the origin, a finite
/// direction, and a field of view between 0 and half a turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    viewport: [u32; 2],
    position: Point,
    yaw: f64,
    pitch: f64,
    field_of_view: f64,
    radius: u32,
    cutoff: Option<u32>,
    sky: Color,
}

impl Camera {
    /// A camera at the origin that looks north, for a viewport of this many physical pixels.
    pub fn new(viewport: [u32; 2]) -> Self {
        Self {
            viewport,
            position: Point::default(),
            yaw: 0.0,
            pitch: 0.0,
            field_of_view: FRAC_PI_3,
            radius: 480,
            cutoff: None,
            sky: Color::rgb(176, 208, 238),
        }
    }

    /// The width and height of the picture.
    pub fn viewport(&self) -> [u32; 2] {
        self.viewport
    }

    /// Sets the [viewport](Self::viewport).
    pub fn set_viewport(&mut self, viewport: [u32; 2]) -> &mut Self {
        self.viewport = viewport;
        self
    }

    /// Where the eye is.
    pub fn position(&self) -> Point {
        self.position
    }

    /// Sets the [position](Self::position).
    pub fn set_position(&mut self, position: Point) -> &mut Self {
        self.position = position;
        self
    }

    /// Its heading, clockwise from north.
    pub fn yaw(&self) -> f64 {
        self.yaw
    }

    /// How far above the horizon it looks.
    pub fn pitch(&self) -> f64 {
        self.pitch
    }

    /// Sets the [yaw](Self::yaw) and the [pitch](Self::pitch).
    pub fn set_direction(&mut self, yaw: f64, pitch: f64) -> &mut Self {
        (self.yaw, self.pitch) = (yaw, pitch);
        self
    }

    /// The angle from the top of the picture to its bottom. The default is 60 degrees.
    pub fn field_of_view(&self) -> f64 {
        self.field_of_view
    }

    /// Sets the [field of view](Self::field_of_view).
    pub fn set_field_of_view(&mut self, angle: f64) -> &mut Self {
        self.field_of_view = angle;
        self
    }

    /// The distance over the ground, in blocks, at which fog hides everything. The default is 480.
    pub fn radius(&self) -> u32 {
        self.radius
    }

    /// Sets the [radius](Self::radius), which is kept from 1 to 4000.
    pub fn set_radius(&mut self, blocks: u32) -> &mut Self {
        self.radius = blocks.clamp(1, MAX_RADIUS);
        self
    }

    /// The height above which blocks are left out, to look inside.
    pub fn cutoff(&self) -> Option<u32> {
        self.cutoff
    }

    /// Sets the [cut-off](Self::cutoff).
    pub fn set_cutoff(&mut self, height: Option<u32>) -> &mut Self {
        self.cutoff = height;
        self
    }

    /// The colour of the fog. Clear the target to it.
    pub fn sky(&self) -> Color {
        self.sky
    }

    /// Sets the colour of the [sky](Self::sky).
    pub fn set_sky(&mut self, sky: Color) -> &mut Self {
        self.sky = sky;
        self
    }

    /// The cells that a [`Streamer`](tilewright_core::Streamer) should load for it.
    pub fn interest(&self) -> Interest {
        let under = Cell::new(self.position.x.floor() as i32, self.position.y.floor() as i32);
        Interest::around(under, self.radius + LOADING_MARGIN)
    }

    /// Where `point` is in the picture, unless it is behind the eye.
    pub fn to_screen(&self, point: Point) -> Option<ScreenPoint> {
        let clip = self.matrix() * (point.vector() - self.position.vector()).extend(1.0);
        let at = (DVec2::new(clip.x, -clip.y) / clip.w + 1.0) * self.size() / 2.0;
        (clip.w > 0.0).then_some(ScreenPoint::new(at.x, at.y))
    }

    /// The columns of the matrix from a point, less the camera's position, to clip space. With it, your own
    /// things share the depth buffer with the blocks.
    pub fn clip_from_offset(&self) -> [[f32; 4]; 4] {
        self.matrix().as_mat4().to_cols_array_2d()
    }

    /// There is no far plane, because the fog ends the view.
    pub(crate) fn matrix(&self) -> DMat4 {
        let ([right, up, ahead], scale) = (self.axes(), 2.0 * self.focal_length() / self.size());
        let rows: [DVec4; 4] = [
            (right * scale.x).extend(0.0),
            (up * scale.y).extend(0.0),
            ahead.extend(-NEAR),
            ahead.extend(0.0),
        ];
        DMat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose()
    }

    /// The direction in which `at` lies.
    pub(crate) fn ray(&self, at: ScreenPoint) -> DVec3 {
        let ([right, up, ahead], off_middle) = (self.axes(), DVec2::new(at.x, at.y) - self.size() / 2.0);
        (right * off_middle.x - up * off_middle.y + ahead * self.focal_length()).normalize()
    }

    /// The focal length in pixels.
    pub(crate) fn focal_length(&self) -> f64 {
        self.size().y / 2.0 / (self.field_of_view / 2.0).tan()
    }

    /// How many of `layers` are under the cut-off.
    pub(crate) fn height_shown(&self, layers: usize) -> usize {
        self.cutoff.map_or(layers, |cutoff| layers.min(cutoff as usize))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let fault = if self.viewport.contains(&0) {
            "its viewport is empty"
        } else if !self.position.vector().abs().cmple(DVec3::splat(FARTHEST)).all() {
            "its position must be within 2^32 blocks of the origin"
        } else if !(self.yaw.is_finite() && self.pitch.is_finite()) {
            "its direction is not finite"
        } else if !(0.001..PI - 0.001).contains(&self.field_of_view) {
            "its field of view must be between 0 and half a turn"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(format!("the camera is not valid: {fault}")))
    }

    fn size(&self) -> DVec2 {
        self.viewport.map(f64::from).into()
    }

    /// The unit vectors to the right, up and ahead.
    fn axes(&self) -> [DVec3; 3] {
        let ((east, north), (rise, level)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        [
            DVec3::new(north, east, 0.0),
            DVec3::new(-east * rise, north * rise, level),
            DVec3::new(east * level, -north * level, rise),
        ]
    }
}
