//! From a map's or a layer's pixels to egui's points.

use eframe::egui::{Color32, Painter, Pos2, Rect, Stroke, Ui, vec2};
use tilewright::{Camera, Layer, Map, MapPoint, ScreenPoint};

use crate::shared::region::Region;

/// The camera, and the part of the window that it fills.
#[derive(Clone, Copy)]
pub struct Projection {
    pub camera: Camera,
    pub area: Rect,
    pixels_per_point: f32,
}

impl Projection {
    pub fn new(ui: &Ui, area: Rect, camera: &Camera) -> Self {
        Self { camera: *camera, area, pixels_per_point: ui.pixels_per_point() }
    }

    /// The projection of `layer`'s own pixels, with its offset and parallax.
    pub fn for_layer(&self, map: &Map, layer: &Layer) -> Self {
        Self { camera: layer_camera(map, layer, &self.camera), ..*self }
    }

    /// The projection of map pixels as the parallax of `layer` moves them.
    pub fn with_parallax(&self, map: &Map, layer: &Layer) -> Self {
        Self { camera: parallax_camera(map, layer, &self.camera), ..*self }
    }

    pub fn points_per_map_pixel(&self) -> f64 {
        self.camera.zoom() / f64::from(self.pixels_per_point)
    }

    pub fn screen_to_ui(&self, at: ScreenPoint) -> Pos2 {
        self.area.min + vec2(at.x as f32, at.y as f32) / self.pixels_per_point
    }

    pub fn map_to_ui(&self, point: MapPoint) -> Pos2 {
        self.screen_to_ui(self.camera.map_to_screen(point))
    }

    /// The corners of `region`, clockwise from the top left.
    pub fn corners(&self, region: Region) -> [Pos2; 4] {
        let ([left, right], [top, bottom]) = (region.edges(0), region.edges(1));
        [(left, top), (right, top), (right, bottom), (left, bottom)]
            .map(|(x, y)| self.map_to_ui(MapPoint::new(x as f64, y as f64)))
    }
}

/// The camera that sees `layer`'s own pixels where the map's origin, its offset and its parallax put them.
pub fn layer_camera(map: &Map, layer: &Layer, camera: &Camera) -> Camera {
    let mut camera = parallax_camera(map, layer, camera);
    let (center, origin, [right, down]) = (camera.center(), map.origin(), layer.offset());
    *camera.set_center(MapPoint::new(center.x - origin.x - right, center.y - origin.y - down))
}

fn parallax_camera(map: &Map, layer: &Layer, camera: &Camera) -> Camera {
    let [center, anchor] = [camera.center(), map.parallax_origin()].map(|it| [it.x, it.y]);
    let [x, y] = [0, 1].map(|axis| {
        let parallax = layer.parallax()[axis];
        center[axis] * parallax + anchor[axis] * (1.0 - parallax)
    });
    *camera.clone().set_center(MapPoint::new(x, y))
}

/// The sides of a closed shape.
pub fn sides<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> + Clone {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Draws lines with a dark border, to show over any art. They are separate segments, as a path's joins spike where its
/// steps are shorter than its width.
pub fn outlined_lines(painter: &Painter, lines: impl Iterator<Item = [Pos2; 2]> + Clone, stroke: Stroke) {
    let shadow = Stroke::new(stroke.width + 2.0, Color32::from_black_alpha(stroke.color.a() / 2));
    for stroke in [shadow, stroke] {
        for ends in lines.clone() {
            painter.line_segment(ends, stroke);
        }
    }
}
