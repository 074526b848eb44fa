//! The camera, and the moves that a user can make with it.

use std::f64::consts::TAU;

use tilewright::{Camera, Filter, MapPoint, ScreenPoint};

use crate::shared::region::Region;

/// The farthest zoom over an endless map.
const MAX_CELLS_PER_PIXEL: f64 = 4096.0;
/// The zoom that fitting gives on an endless map, which leaves room to zoom out further.
const ENDLESS_FIT_CELLS_PER_PIXEL: f64 = 1024.0;
/// The farthest zoom leaves a bounded map this long, in screen pixels. It fits the smallest window.
const MIN_MAP_LENGTH: f64 = 128.0;
/// The nearest zoom makes a cell at least this long, in screen pixels, and is at least [`NEAREST_ZOOM`].
const NEAREST_CELL_LENGTH: f64 = 1024.0;
const NEAREST_ZOOM: f64 = 64.0;
/// A small map opens no nearer than this.
const NEAREST_START_ZOOM: f64 = 8.0;
/// The rounding error within which a zoom snaps to a whole number, and a rotation to upright.
const SNAP_TOLERANCE: f64 = 1e-9;
const TOP_LEFT: ScreenPoint = ScreenPoint::new(0.0, 0.0);

/// The part of the picture that stays put when the viewport is resized.
#[derive(Clone, Copy)]
pub enum Anchor {
    Middle,
    TopLeft,
}

/// The extent of the scene, which sets the first view and the limits of the zoom.
#[derive(Clone, Copy)]
pub struct SceneExtent {
    /// The scene's rectangle, unless it is endless.
    pub canvas: Option<Region>,
    /// The centre of the first view. Without one, that view shows the whole canvas.
    pub start: Option<MapPoint>,
    pub cell_size: [u32; 2],
}

impl SceneExtent {
    fn farthest_zoom(&self) -> f64 {
        self.canvas.map_or(self.zoom_for(MAX_CELLS_PER_PIXEL), |canvas| {
            // A power of two, so that steps back in from it land on 1:1.
            (MIN_MAP_LENGTH / canvas.width.max(canvas.height) as f64).min(1.0).log2().floor().exp2()
        })
    }

    fn nearest_zoom(&self) -> f64 {
        (NEAREST_CELL_LENGTH / f64::from(self.cell_size[0].max(self.cell_size[1]))).floor().max(NEAREST_ZOOM)
    }

    fn zoom_for(&self, cells_per_pixel: f64) -> f64 {
        (cells_per_pixel * f64::from(self.cell_size[0].min(self.cell_size[1]))).recip()
    }
}

pub struct CameraController {
    camera: Camera,
    /// The extent can be replaced without moving the camera.
    pub extent: SceneExtent,
}

impl CameraController {
    /// The camera goes to the start at the first [`resize`](Self::resize).
    pub fn new(extent: SceneExtent) -> Self {
        Self { camera: Camera::new([0; 2]), extent }
    }

    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    pub fn middle(&self) -> ScreenPoint {
        middle_of(self.camera.viewport())
    }

    pub fn resize(&mut self, viewport: [u32; 2], anchor: Anchor) {
        let before = self.camera;
        if viewport == before.viewport() {
            return;
        }
        self.camera.set_viewport(viewport);
        if before.viewport() == [0; 2] {
            return self.go_to_start();
        }
        let (from, to) = match anchor {
            Anchor::Middle => (middle_of(before.viewport()), self.middle()),
            Anchor::TopLeft => (TOP_LEFT, TOP_LEFT),
        };
        self.camera.pin(before.screen_to_map(from), to);
    }

    /// Moves the picture by screen pixels.
    pub fn drag(&mut self, [x, y]: [f64; 2]) {
        self.camera.pin(self.camera.screen_to_map(TOP_LEFT), ScreenPoint::new(x, y));
    }

    pub fn zoom_about(&mut self, pivot: ScreenPoint, factor: f64) {
        if factor.is_finite() {
            let held = self.camera.screen_to_map(pivot);
            self.set_zoom(self.camera.zoom() * factor);
            self.camera.pin(held, pivot);
        }
    }

    /// Zooms in or out along the [steps](next_zoom).
    pub fn step_zoom(&mut self, pivot: ScreenPoint, steps: i32) {
        let held = self.camera.screen_to_map(pivot);
        (0..steps.abs()).for_each(|_| self.set_zoom(next_zoom(self.camera.zoom(), steps > 0)));
        self.camera.pin(held, pivot);
        if self.camera.rotation() == 0.0 {
            self.align_pixels();
        }
    }

    pub fn turn(&mut self, radians: f64) {
        let angle = (self.camera.rotation() + radians).rem_euclid(TAU);
        // Only an exactly upright view takes the renderer's fastest path.
        self.camera.set_rotation(if angle.min(TAU - angle) < SNAP_TOLERANCE { 0.0 } else { angle });
    }

    pub fn actual_size(&mut self) {
        self.look_at(self.camera.center(), 1.0);
    }

    /// Shows the whole map, or a wide stretch of an endless one.
    pub fn fit(&mut self) {
        match self.extent.canvas {
            Some(canvas) => self.look_at(canvas.center(), self.fitting_zoom(canvas)),
            None => self.look_at(self.camera.center(), self.extent.zoom_for(ENDLESS_FIT_CELLS_PER_PIXEL)),
        }
    }

    pub fn go_to_start(&mut self) {
        let SceneExtent { canvas, start, .. } = self.extent;
        let Some(start) = start else { return canvas.into_iter().for_each(|canvas| self.show(canvas)) };
        let zoom = canvas.map_or(1.0, |canvas| self.fitting_zoom(canvas).floor());
        self.look_at(start, zoom.clamp(1.0, NEAREST_START_ZOOM));
    }

    /// Shows all of `region`, magnified by a whole number if it is small.
    pub fn show(&mut self, region: Region) {
        let zoom = self.fitting_zoom(region);
        self.look_at(region.center(), zoom.min(zoom.floor().clamp(1.0, NEAREST_START_ZOOM)));
    }

    pub fn set_filter(&mut self, filter: Filter) {
        self.camera.set_filter(filter);
    }

    pub fn toggle_filter(&mut self) {
        let nearest = self.camera.filter() == Filter::Nearest;
        self.set_filter(if nearest { Filter::Smooth } else { Filter::Nearest });
    }

    fn fitting_zoom(&self, region: Region) -> f64 {
        let [across, down] = self.camera.viewport().map(f64::from);
        (across / region.width as f64).min(down / region.height as f64)
    }

    /// Centres the view, upright and with the art's pixels lined up with the screen's, so that no filter blurs them.
    fn look_at(&mut self, center: MapPoint, zoom: f64) {
        self.set_zoom(zoom);
        self.camera.set_rotation(0.0).set_center(center);
        self.align_pixels();
    }

    fn align_pixels(&mut self) {
        let origin = self.camera.map_to_screen(MapPoint::default());
        self.drag([origin.x.round() - origin.x, origin.y.round() - origin.y]);
    }

    fn set_zoom(&mut self, zoom: f64) {
        let zoom = if (zoom - zoom.round()).abs() < SNAP_TOLERANCE * zoom { zoom.round() } else { zoom };
        self.camera.set_zoom(zoom.clamp(self.extent.farthest_zoom(), self.extent.nearest_zoom()));
    }
}

/// The step after `zoom`. The steps are the ratios 1, 2, 3, 4, 6, 8, 12 and so on, and their reciprocals.
fn next_zoom(zoom: f64, nearer: bool) -> f64 {
    let ratios = || {
        (0..40).flat_map(|power| [1.0, 1.5].map(|it| it * f64::from(power).exp2())).filter(|&it| it != 1.5)
    };
    let mut steps = ratios().rev().map(f64::recip).chain(ratios());
    let next = match nearer {
        true => steps.find(|&step| step > zoom * (1.0 + SNAP_TOLERANCE)),
        false => steps.rfind(|&step| step < zoom * (1.0 - SNAP_TOLERANCE)),
    };
    next.unwrap_or(zoom)
}

/// The viewport's centre, rounded to a whole pixel so that a resize never moves the picture by half of one.
fn middle_of([width, height]: [u32; 2]) -> ScreenPoint {
    ScreenPoint::new((width / 2).into(), (height / 2).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opened(side: i64) -> CameraController {
        let canvas = Region { x: -48, y: 160, width: 16 * side, height: 32 * side };
        let extent = SceneExtent { canvas: Some(canvas), start: Some(canvas.center()), cell_size: [16, 32] };
        let mut camera_controller = CameraController::new(extent);
        camera_controller.resize([1001, 701], Anchor::Middle);
        camera_controller
    }

    #[test]
    fn only_a_small_map_opens_magnified() {
        assert_eq!([1, 6, 5000].map(|side| opened(side).camera.zoom()), [8.0, 3.0, 1.0]);
    }

    #[test]
    fn zoom_stops_at_its_limits() {
        let mut camera_controller = opened(5000);
        camera_controller.fit();
        assert_eq!(camera_controller.camera.zoom(), 701.0 / (5000.0 * 32.0));
        camera_controller.zoom_about(TOP_LEFT, 1e-9);
        assert_eq!(camera_controller.camera.zoom(), 1.0 / 2048.0);
        camera_controller.zoom_about(TOP_LEFT, 1e9);
        assert_eq!(camera_controller.camera.zoom(), 64.0);
    }

    #[test]
    fn zoom_steps_land_on_whole_ratios_and_whole_pixels_from_anywhere() {
        let mut camera_controller = opened(5000);
        camera_controller.zoom_about(ScreenPoint::new(7.3, 9.1), 0.3);
        let zooms = [1, 1, 1, 1, 1, 2, -1, -5, -2].map(|steps| {
            camera_controller.step_zoom(ScreenPoint::new(101.0, 33.0), steps);
            let origin = camera_controller.camera.map_to_screen(MapPoint::default());
            assert!([origin.x, origin.y].iter().all(|at| (at - at.round()).abs() < 1e-6));
            camera_controller.camera.zoom()
        });
        assert_eq!(zooms, [1.0 / 3.0, 0.5, 1.0, 2.0, 3.0, 6.0, 4.0, 1.0 / 3.0, 1.0 / 6.0]);
    }

    #[test]
    fn a_whole_turn_is_exactly_upright() {
        let mut camera_controller = opened(6);
        (0..24).for_each(|_| camera_controller.turn(TAU / 24.0));
        assert_eq!(camera_controller.camera.rotation(), 0.0);
    }

    #[test]
    fn the_art_stays_on_whole_pixels_in_a_window_of_any_size() {
        let mut camera_controller = opened(5000);
        for viewport in [[1001, 701], [640, 480], [333, 777]] {
            camera_controller.resize(viewport, Anchor::Middle);
            let corner = camera_controller.camera.screen_to_map(TOP_LEFT);
            assert_eq!([corner.x.fract(), corner.y.fract()], [0.0; 2]);
        }
    }
}
