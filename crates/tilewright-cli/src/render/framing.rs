//! From the options to the picture's size and the camera that draws it.
//!
//! A picture smaller than the map is drawn at the next power of two up, where each pixel is an exact mean
//! that the renderer already holds, and then averaged down the rest of the way.

use anyhow::{Result, bail};
use tilewright::{Camera, Filter, Map, MapPoint, ScreenPoint};

use super::shrink::Window;
use crate::args::{self, RenderArgs};
use crate::canvas::{self, Region};

const MOST_PIXELS: f64 = (1u64 << 30) as f64;
const LONGEST_SIDE: f64 = (1 << 17) as f64;

pub struct Framing {
    /// Of the picture in the file.
    pub size: [u32; 2],
    pub camera: Camera,
    /// The part of the camera's picture that is averaged down to `size`, if they are not the same.
    pub shrink: Option<Window>,
}

impl Framing {
    pub fn new(map: &Map, args: &RenderArgs) -> Result<Self> {
        let Region { x, y, width, height } = args.region.unwrap_or_else(|| canvas::of(map));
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

        // Terrain lies half a cell off the grid, so a cell needs two pixels.
        let least_zoom = 2.0 / f64::from(map.cell_size()[0].min(map.cell_size()[1]));
        let zoom = scale.max(least_zoom).log2().ceil().exp2().min(1.0);
        let first = corner.map(|at| (at * zoom).floor());
        let window = Window {
            start: [0, 1].map(|axis| corner[axis] * zoom - first[axis]),
            size: extent.map(|side| side * zoom),
        };
        let drawn = [0, 1].map(|axis| (window.start[axis] + window.size[axis]).ceil());
        if is_too_large(drawn.map(|side| side / 2.0)) {
            bail!(
                "{width}x{height} map pixels are too many to average into one picture: draw a part with --region X,Y,W,H"
            );
        }
        let camera = camera(drawn, first.map(|at| at / zoom), [zoom; 2]);
        let exact = window.start == [0.0; 2] && window.size == size;
        Ok(Self { size: size.map(|side| side as u32), camera, shrink: (!exact).then_some(window) })
    }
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
