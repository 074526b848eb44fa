//! From the options to the picture's size and the camera that draws it.
//!
//! A picture smaller than the map is drawn at the nearest zoom above at which each pixel is an exact mean,
//! and then averaged down the rest of the way.

use anyhow::{Result, bail};
use tilewright::{Camera, Filter, Map, MapPoint, ScreenPoint};

use super::shrink::Window;
use crate::args::{self, RenderArgs};
use crate::canvas::{self, Region};

const MOST_PIXELS: f64 = (1u64 << 30) as f64;
const LONGEST_SIDE: f64 = (1 << 17) as f64;

/// Absorbs the rounding in a zoom such as 1/24.
const NEARLY: f64 = 1e-6;

pub struct Framing {
    /// Of the picture in the file.
    pub size: [u32; 2],
    pub camera: Camera,
    /// The part of the camera's picture that is averaged down to `size`, if they are not the same.
    pub shrink: Option<[Window; 2]>,
}

impl Framing {
    pub fn new(map: &Map, args: &RenderArgs) -> Result<Self> {
        let region @ Region { x, y, width, height } = args.region.unwrap_or_else(|| canvas::of(map));
        let (corner, extent) = ([x as f64, y as f64], [width as f64, height as f64]);
        let scale =
            args.fit.map_or(args.scale, |[w, h]| (f64::from(w) / extent[0]).min(f64::from(h) / extent[1]));
        let size = extent.map(|side| (side * scale).round().max(1.0));
        if is_too_large(size) {
            bail!(
                "the picture would be {}x{} pixels, and the most is {MOST_PIXELS} in all and {LONGEST_SIDE} on a \
                 side: scale it with --fit 1920x1080, or draw a part with --region X,Y,W,H",
                size[0],
                size[1]
            );
        }
        if scale >= 1.0 {
            let mut camera = camera(size, corner, [size[0] / extent[0], size[1] / extent[1]]);
            camera.set_filter(if args.filter == args::Filter::Smooth {
                Filter::Smooth
            } else {
                Filter::Nearest
            });
            return Ok(Self { size: camera.viewport(), camera, shrink: None });
        }

        let zoom = exact_zoom(map, scale);
        let first = [0, 1].map(|axis| (corner[axis] * zoom[axis] + NEARLY).floor());
        let canvas = map.bounds().map(|_| canvas::of(map));
        let window = [0, 1].map(|axis| {
            let span = |region: Region| {
                let (start, length) = [(region.x, region.width), (region.y, region.height)][axis];
                let edge = |at: i64| whole_if_nearly(at as f64 * zoom[axis] - first[axis]);
                edge(start)..edge(start + length)
            };
            Window { shown: span(region), content: canvas.map_or(f64::NEG_INFINITY..f64::INFINITY, span) }
        });
        let drawn = window.each_ref().map(|window| window.shown.end.ceil().max(1.0));
        if is_too_large(drawn.map(|side| side / 8.0)) {
            bail!(
                "{width}x{height} map pixels are too many to average into one picture: draw a part with --region X,Y,W,H"
            );
        }
        let camera = camera(drawn, [0, 1].map(|axis| first[axis] / zoom[axis]), zoom);
        let exact = [0, 1].iter().all(|&axis| window[axis].shown == (0.0..size[axis]));
        Ok(Self { size: size.map(|side| side as u32), camera, shrink: (!exact).then_some(window) })
    }
}

/// The least zoom, from `scale` up, at which every pixel is a mean that the renderer holds.
fn exact_zoom(map: &Map, scale: f64) -> [f64; 2] {
    let cell = map.cell_size();
    let longest = f64::from(cell[0].max(cell[1]));
    // The overview has 2, 1, 1/2... pixels to a cell.
    let cell_pixels = (scale * longest * (1.0 - NEARLY)).log2().ceil().exp2();
    if cell_pixels <= 2.0f64.min(longest / 2.0) {
        return cell.map(|side| cell_pixels / f64::from(side));
    }
    // Mipmaps are exact as long as they halve evenly. Terrain lies half a cell off, so it needs one more halving.
    let halvings = (cell[0] | cell[1]).trailing_zeros() - u32::from(map.terrains().len() > 0);
    let zooms = (1..=halvings).map(|level| 0.5f64.powi(level as i32));
    [zooms.filter(|&zoom| zoom >= scale && zoom * longest >= 4.0).fold(1.0, f64::min); 2]
}

fn whole_if_nearly(number: f64) -> f64 {
    if (number - number.round()).abs() < NEARLY { number.round() } else { number }
}

fn is_too_large([width, height]: [f64; 2]) -> bool {
    width * height > MOST_PIXELS || width.max(height) > LONGEST_SIDE
}

fn camera(size: [f64; 2], corner: [f64; 2], zoom: [f64; 2]) -> Camera {
    let mut camera = Camera::new(size.map(|side| side as u32));
    camera.set_axes([zoom[0], 0.0], [0.0, zoom[1]]);
    camera.pin(MapPoint::new(corner[0], corner[1]), ScreenPoint::new(0.0, 0.0));
    camera
}
