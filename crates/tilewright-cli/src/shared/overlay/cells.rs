//! The overlays that follow the cells: the grid, and numbers.

use tilewright::{Cell, Color, Layer, LayerKind, Map, MapPoint, Value};

use super::shapes::{Anchor, Fill, LABEL_SIZE, Label, Shapes, View, sides};
use crate::shared::internals::{self, Area, PlacedGrid};

/// With smaller cells than this many screen pixels, the grid would hide the map.
const LEAST_GRID_CELL: f64 = 6.0;
const GRID_COLOR: Color = Color::rgba(255, 255, 255, 110);
const NUMBER_ALPHA: u8 = 128;
/// A digit's width, as a share of the font size.
const DIGIT_WIDTH: f64 = 0.62;

/// Hues lie a golden angle apart, so that no two small numbers look alike.
pub fn number_color(number: u32) -> Color {
    let hue = ((f64::from(number) - 1.0) * 0.381_966_011).rem_euclid(1.0);
    let [r, g, b] = [0.0, 4.0, 2.0].map(|phase: f64| {
        let strength = (((6.0 * hue + phase) % 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0);
        (40.0 + 200.0 * strength) as u8
    });
    Color::rgb(r, g, b)
}

impl View {
    /// Whether the map's cells are large enough on the screen for a grid.
    pub fn shows_grid(&self, map: &Map) -> bool {
        self.shorter_side(map.cell_size()) >= LEAST_GRID_CELL
    }

    fn shorter_side(&self, [width, height]: [u32; 2]) -> f64 {
        f64::from(width.min(height)) * self.zoom
    }
}

impl Shapes {
    pub fn add_grid(&mut self, map: &Map) {
        let Some(grid) = internals::grid_of(map).filter(|_| self.view.shows_grid(map)) else { return };
        let all = map.bounds().map_or(Area::ALL_CELLS, Area::from);
        let cells = grid.cells_under(self.view.reach()).intersection(all);
        if cells.is_empty() {
            return;
        }
        let outline = outline_on(grid);
        if grid.is_sheared() {
            let Area { x0, y0, x1, y1 } = cells;
            let columns = (x0..=x1).map(|x| [(x, y0), (x, y1)]);
            for ends in columns.chain((y0..=y1).map(|y| [(x0, y), (x1, y)])) {
                self.add_line(ends.map(|(x, y)| outline(x, y)[0]), GRID_COLOR);
            }
            return;
        }
        for (x, y) in cells.points() {
            let center = grid.center(x, y);
            for ends @ [from, to] in sides(&outline(x, y)) {
                // Of the two cells that share an edge, the later one draws it.
                let (across, down) =
                    grid.cell_at([from.x + to.x - center.x, from.y + to.y - center.y].into());
                if (down, across) < (y, x) || !all.contains(across, down) {
                    self.add_line(ends, GRID_COLOR);
                }
            }
        }
    }

    /// Fills each cell that is not 0, and writes its number in it if that fits. Other kinds of layer add nothing.
    pub fn add_numbers(&mut self, map: &Map, layer: &Layer) {
        let grid = (layer.kind() == LayerKind::Numbers).then(|| internals::layer_grid(map, layer));
        let Some(grid) = grid.flatten() else { return };
        let all = layer.bounds().map_or(Area::ALL_CELLS, Area::from);
        let number_at = |(x, y): (i64, i64)| match layer.get(Cell::new(x as i32, y as i32)) {
            Value::Number(number) if all.contains(x, y) => number,
            _ => 0,
        };
        if self.view.shorter_side(layer.cell_size()) < self.view.grain {
            let pixels = self.view.reach().intersection(grid.pixels_of(all));
            return self.add_samples(pixels, |x, y| number_at(grid.cell_at([x, y].into())));
        }
        let [width, height] = layer.cell_size().map(|side| f64::from(side) * self.view.zoom);
        let (size, outline) = (f64::from(LABEL_SIZE), outline_on(grid));
        let margin = layer.cell_size().into_iter().max().unwrap_or(0).into();
        let near = self.view.reach().grown(margin, margin);
        for (x, y) in grid.cells_under(self.view.reach()).intersection(all).points() {
            let (number, center) = (number_at((x, y)), grid.center(x, y));
            if number == 0 || !near.contains(center.x as i64, center.y as i64) {
                continue;
            }
            self.add_number_fill(outline(x, y), number);
            if height > size && width > f64::from(number.ilog10() + 1) * DIGIT_WIDTH * size {
                let (at, text) = (MapPoint::new(center.x, center.y), number.to_string());
                self.labels.push(Label {
                    at,
                    text,
                    color: Color::rgb(255, 255, 255),
                    anchor: Anchor::Center,
                });
            }
        }
    }

    /// Fills squares of the view's grain by the number in their middle, joining those that are alike in a row.
    fn add_samples(&mut self, pixels: Area, number_at: impl Fn(f64, f64) -> u32) {
        if pixels.is_empty() {
            return;
        }
        let side = self.view.grain / self.view.zoom;
        let squares =
            |from: i64, to: i64| (from as f64 / side).floor() as i64..(to as f64 / side).ceil() as i64;
        let middle = |square: i64| (square as f64 + 0.5) * side;
        for row in squares(pixels.y0, pixels.y1) {
            let sample = |column| (column, number_at(middle(column), middle(row)));
            let samples = Vec::from_iter(squares(pixels.x0, pixels.x1).map(sample));
            for run in samples.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 != 0) {
                let (left, right) = (run[0].0, run[0].0 + run.len() as i64);
                let corners = [(left, row), (right, row), (right, row + 1), (left, row + 1)];
                let corners = corners.map(|(x, y)| MapPoint::new(x as f64 * side, y as f64 * side));
                self.add_number_fill(corners.into(), run[0].1);
            }
        }
    }

    fn add_number_fill(&mut self, corners: Vec<MapPoint>, number: u32) {
        self.fills.push(Fill { corners, color: Color { a: NUMBER_ALPHA, ..number_color(number) } });
    }
}

/// Gives any cell's corners, clockwise.
fn outline_on(grid: PlacedGrid) -> impl Fn(i64, i64) -> Vec<MapPoint> {
    let corners = grid.corners();
    move |x, y| {
        let center = grid.center(x, y);
        corners.iter().map(|corner| MapPoint::new(center.x + corner.x, center.y + corner.y)).collect()
    }
}
