//! Draws the overlays' shapes with egui.

use eframe::egui::{Align2, Color32, FontId, Mesh, Painter, Stroke, Vec2, vec2};
use tilewright::{MapPoint, ScreenPoint};

use crate::shared::overlay::{Anchor, LABEL_SIZE, POINT_RADIUS, Shapes, View};
use crate::shared::region::Region;
use crate::viewer::projection::{Projection, outlined_lines};
use crate::viewer::theme;

/// Smaller cells of numbers than this, in points, are sampled.
const GRAIN: f64 = 4.0;

/// The box around what a projection shows.
pub fn view(projection: &Projection) -> View {
    let [width, height] = projection.camera.viewport().map(f64::from);
    let corners = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)]
        .map(|(x, y)| projection.camera.screen_to_map(ScreenPoint::new(x, y)));
    let area = corners.map(|at: MapPoint| Region::enclosing([at; 2])).into_iter().reduce(Region::union);
    View {
        area: area.expect("there are four corners"),
        zoom: projection.points_per_map_pixel(),
        grain: GRAIN,
    }
}

/// `width` is that of the lines.
pub fn paint(painter: &Painter, projection: &Projection, shapes: &Shapes, width: f32) {
    // A mesh has no antialiased edges, so no seam shows between cells.
    let mut mesh = Mesh::default();
    for fill in &shapes.fills {
        let first = mesh.vertices.len() as u32;
        fill.corners
            .iter()
            .for_each(|&at| mesh.colored_vertex(projection.map_to_ui(at), theme::color(fill.color)));
        (2..fill.corners.len() as u32).for_each(|nth| mesh.add_triangle(first, first + nth - 1, first + nth));
    }
    painter.add(mesh);

    for lines in shapes.lines.chunk_by(|a, b| a.color == b.color) {
        let ends = lines.iter().map(|line| line.ends.map(|end| projection.map_to_ui(end)));
        outlined_lines(painter, ends, Stroke::new(width, theme::color(lines[0].color)));
    }
    for point in &shapes.points {
        let at = projection.map_to_ui(point.at);
        let cross = [vec2(POINT_RADIUS, 0.0), vec2(0.0, POINT_RADIUS)].map(|arm| [at - arm, at + arm]);
        outlined_lines(painter, cross.into_iter(), Stroke::new(width, theme::color(point.color)));
    }
    for label in &shapes.labels {
        let (at, color) = (projection.map_to_ui(label.at), theme::color(label.color));
        let words = painter.layout_no_wrap(
            label.text.clone(),
            FontId::proportional(LABEL_SIZE),
            Color32::PLACEHOLDER,
        );
        let rect = match label.anchor {
            Anchor::Center => Align2::CENTER_CENTER.anchor_size(at, words.size()),
            Anchor::Above => Align2::CENTER_BOTTOM.anchor_size(at - vec2(0.0, POINT_RADIUS), words.size()),
        };
        let shadow = Color32::from_black_alpha(170);
        match label.anchor {
            Anchor::Center => painter.galley(rect.min + Vec2::ONE, words.clone(), shadow),
            Anchor::Above => drop(painter.rect_filled(rect.expand2(vec2(3.0, 1.0)), 3.0, shadow)),
        }
        painter.galley(rect.min, words, color);
    }
}
