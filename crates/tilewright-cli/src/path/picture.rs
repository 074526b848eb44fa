//! Draws a path over its map.

use anyhow::Result;
use tilewright::path::Path;
use tilewright::{Camera, Interest, Map, MapPoint, ScreenPoint, Sprites, Streamer, cpu};

use crate::shared::pathfinding::{self, LINE_COLOR};
use crate::shared::png_file::write_whole_png;
use crate::shared::region::Region;
use crate::shared::streaming;

/// A larger map is cut to the path's surroundings, and then halved until it fits.
const MAX_SIDE: i64 = 4096;
const MARGIN_CELLS: i64 = 16;
const OUTLINE_COLOR: [u8; 3] = [24, 16, 16];

pub fn write(map: &mut Map, canvas: Option<Region>, path: &Path, file: &std::path::Path) -> Result<()> {
    for id in map.layers().iter().map(|layer| layer.id()).collect::<Vec<_>>() {
        map.layer_mut(id).set_parallax([1.0, 1.0]);
    }
    let corners = pathfinding::corners(map, path);
    let Region { x, y, width, height } = region(map, canvas, &corners);
    let shrink = (width.max(height) as u64).div_ceil(MAX_SIDE as u64).next_power_of_two();
    let size = [width, height].map(|side| (side as u64).div_ceil(shrink) as u32);
    let mut camera = Camera::new(size);
    camera.set_zoom(1.0 / shrink as f64).pin(MapPoint::new(x as f64, y as f64), ScreenPoint::new(0.0, 0.0));
    let interests = Interest::view(map, &camera);
    streaming::load(&mut Streamer::default(), map, &interests)?;

    let mut pixels = vec![0; 4 * size[0] as usize * size[1] as usize];
    cpu::Renderer::new().draw(
        map,
        &Sprites::new(),
        &camera,
        &cpu::Frame::default().background(map.background()),
        &mut pixels,
    )?;

    let points: Vec<_> = corners.iter().map(|&corner| camera.map_to_screen(corner)).collect();
    let cell = f64::from(map.cell_size()[0].min(map.cell_size()[1])) * camera.zoom();
    let radius = (cell / 6.0).max(f64::from(size[0].max(size[1])) / 1000.0).max(1.0);
    // A light line on a dark outline is visible over any art.
    for (color, extra) in [(OUTLINE_COLOR, (radius / 2.0).max(1.0)), (LINE_COLOR, 0.0)] {
        let lines = points.array_windows().map(|&ends| (ends, radius));
        let dots = [points[0], points[points.len() - 1]].map(|end| ([end; 2], 2.0 * radius));
        for (ends, radius) in lines.chain(dots) {
            stroke(pixels.as_chunks_mut().0, size, ends, radius + extra, color);
        }
    }
    cpu::unpremultiply(&mut pixels);
    write_whole_png(file, size, pixels)
}

fn region(map: &Map, canvas: Option<Region>, corners: &[MapPoint]) -> Region {
    // On an infinite Tiled map a path may leave the canvas.
    let canvas = canvas.filter(|canvas| corners.iter().all(|&corner| canvas.contains(corner)));
    if let Some(whole) = canvas.filter(|canvas| canvas.width.max(canvas.height) <= MAX_SIDE) {
        return whole;
    }
    let span = |axis: usize| {
        let along = corners.iter().map(|corner| [corner.x, corner.y][axis] as i64);
        let margin = MARGIN_CELLS * i64::from(map.cell_size()[axis]);
        let (first, end) = (along.clone().min().unwrap_or(0) - margin, along.max().unwrap_or(0) + margin);
        let limits = canvas.map(|it| [(it.x, it.x + it.width), (it.y, it.y + it.height)][axis]);
        let (first, end) = limits.map_or((first, end), |(least, most)| (first.max(least), end.min(most)));
        (first, (end - first).max(1))
    };
    let ((x, width), (y, height)) = (span(0), span(1));
    Region { x, y, width, height }
}

/// Lays an opaque line with round ends and soft edges over premultiplied pixels.
fn stroke(
    pixels: &mut [[u8; 4]],
    size: [u32; 2],
    [a, b]: [ScreenPoint; 2],
    radius: f64,
    [r, g, blue]: [u8; 3],
) {
    let (dx, dy) = (b.x - a.x, b.y - a.y);
    let near = |a: f64, b: f64, side: u32| {
        (a.min(b) - radius - 1.0) as usize..((a.max(b) + radius + 1.0) as usize).min(side as usize)
    };
    for y in near(a.y, b.y, size[1]) {
        for x in near(a.x, b.x, size[0]) {
            let (px, py) = (x as f64 + 0.5 - a.x, y as f64 + 0.5 - a.y);
            let along = ((px * dx + py * dy) / (dx * dx + dy * dy).max(f64::EPSILON)).clamp(0.0, 1.0);
            let cover = radius + 0.5 - (px - along * dx).hypot(py - along * dy);
            if cover > 0.0 {
                for (channel, ink) in pixels[y * size[0] as usize + x].iter_mut().zip([r, g, blue, u8::MAX]) {
                    let under = f64::from(*channel);
                    *channel = (under + (f64::from(ink) - under) * cover.min(1.0)).round() as u8;
                }
            }
        }
    }
}
