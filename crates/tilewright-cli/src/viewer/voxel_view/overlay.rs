//! What is drawn over the blocks: the outline of the one under the pointer, and the help.

use eframe::egui::{Area, Color32, Frame, Id, Stroke, Ui, pos2};
use tilewright::voxel::{Hit, Point, Stats};

use super::controls::HELP;
use crate::shared::voxels::BlockWorld;
use crate::viewer::theme;

pub fn outline(ui: &Ui, BlockWorld { blocks, camera, .. }: &BlockWorld, hit: Hit) {
    let z = blocks.layers().iter().position(|&layer| layer == hit.layer).unwrap_or(0);
    // Each bit of a corner's number is its side along one axis.
    let corner = |number: u8| {
        let [dx, dy, dz] = [0, 1, 2].map(|bit| f64::from(number >> bit & 1));
        let at = camera.to_screen(Point::new(
            f64::from(hit.cell.x) + dx,
            f64::from(hit.cell.y) + dy,
            z as f64 + dz,
        ))?;
        Some(pos2(at.x as f32, at.y as f32) / ui.ctx().pixels_per_point())
    };
    for (from, bit) in (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, bit))) {
        if let (0, Some(start), Some(end)) = (from & bit, corner(from), corner(from | bit)) {
            ui.painter().line_segment([start, end], Stroke::new(1.5, Color32::from_white_alpha(200)));
        }
    }
}

pub fn help(ui: &Ui, BlockWorld { camera, .. }: &BlockWorld, stats: Stats) {
    let Point { x, y, z } = camera.position();
    let (yaw, pitch) = (camera.yaw().to_degrees().rem_euclid(360.0), camera.pitch().to_degrees());
    Area::new(Id::unique("help")).fixed_pos(pos2(12.0, 12.0)).interactable(false).show(ui.ctx(), |ui| {
        Frame::new().fill(theme::PANEL.gamma_multiply(0.85)).corner_radius(6).inner_margin(10).show(
            ui,
            |ui| {
                ui.set_width(220.0);
                theme::value_row(ui, "Eye", format!("{x:.0},{y:.0},{z:.0}"));
                theme::value_row(ui, "Look", format!("{yaw:.0},{pitch:.0}"));
                theme::value_row(
                    ui,
                    "Cut-off",
                    camera.cutoff().map_or("none".into(), |height| height.to_string()),
                );
                theme::value_row(ui, "Quads", format!("{} of {}", stats.quads_drawn, stats.quads_resident));
                ui.separator();
                HELP.into_iter().for_each(|(keys, meaning)| theme::value_row(ui, keys, meaning));
            },
        );
    });
}
