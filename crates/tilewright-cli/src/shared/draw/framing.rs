//! From the options to the picture's size and the camera that draws it.
//!
//! A picture smaller than the map is drawn at a [zoom](super::zoom) at which it comes out right, and then averaged
//! down the rest of the way.

use anyhow::{Result, bail, ensure};
use tilewright::{Camera, Filter, MapPoint, ScreenPoint};

use super::downsample::SourceWindow;
use super::zoom::{self, EPSILON};
use crate::shared::args;
use crate::shared::internals::is_aligned;
use crate::shared::region::Region;
use crate::shared::scene::Scene;

const MAX_PIXELS: f64 = (1u64 << 30) as f64;
const MAX_SIDE: f64 = (1 << 17) as f64;

pub struct Framing {
    /// The size of the finished picture.
    pub size: [u32; 2],
    pub camera: Camera,
    /// The part of the camera's picture that is averaged down to `size`, if they are not the same.
    pub downsample: Option<[SourceWindow; 2]>,
}

impl Framing {
    pub fn new(scene: &Scene, region: Region, scale: f64, filter: args::Filter) -> Result<Self> {
        Self::part_of(region, scene, region, scale, filter)
    }

    /// Frames `region` so that it comes out as it does in the picture of `whole`.
    pub fn part_of(
        whole: Region,
        scene: &Scene,
        region: Region,
        scale: f64,
        filter: args::Filter,
    ) -> Result<Self> {
        let Region { x, y, width, height } = region;
        let (corner, extent) = ([x as f64, y as f64], [width as f64, height as f64]);
        ensure!(
            extent.iter().any(|side| side * scale >= 0.5),
            "at --scale {scale:e} its {width}x{height} map pixels would be less than one pixel: use a larger scale, \
             or a size such as --fit 64x64"
        );
        let size = extent.map(|side| (side * scale).round().max(1.0));
        if is_too_large(size) {
            bail!(
                "the picture would be {}x{} pixels, and the most is {MAX_PIXELS} in all and {MAX_SIDE} on a \
                 side: scale it with --fit 1920x1080, or draw a part with --region X,Y,W,H",
                size[0],
                size[1]
            );
        }
        if scale >= 1.0 {
            let mut camera = camera(size, corner, [size[0] / extent[0], size[1] / extent[1]]);
            camera.set_filter(if filter == args::Filter::Smooth { Filter::Smooth } else { Filter::Nearest });
            return Ok(Self { size: camera.viewport(), camera, downsample: None });
        }

        let zoom = zoom::choose(scene, [whole.width as f64, whole.height as f64], scale);
        let first = [0, 1].map(|axis| (corner[axis] * zoom[axis] + EPSILON).floor());
        // Only a single bounded map whose tiles fit their cells is sure to draw nothing past its canvas.
        let is_plain = matches!(&scene.levels[..], [only] if only.bounds.is_some() && !only.clipped && is_aligned(&only.map));
        let canvas = (is_plain && scene.world_background.is_none()).then_some(scene.canvas);
        let window = [0, 1].map(|axis| {
            let span = |region: Region| {
                let [start, end] = region.edges(axis);
                let edge = |at: i64| snap_to_whole(at as f64 * zoom[axis] - first[axis]);
                edge(start)..edge(end)
            };
            SourceWindow {
                shown: span(region),
                content: canvas.map_or(f64::NEG_INFINITY..f64::INFINITY, span),
            }
        });
        let drawn = window.each_ref().map(|window| window.shown.end.ceil().max(1.0));
        if is_too_large(drawn.map(|side| side / 8.0)) {
            bail!(
                "{width}x{height} map pixels are too many to average into one picture: draw a part with --region X,Y,W,H"
            );
        }
        let camera = camera(drawn, [0, 1].map(|axis| first[axis] / zoom[axis]), zoom);
        let exact = [0, 1].iter().all(|&axis| window[axis].shown == (0.0..size[axis]));
        Ok(Self { size: size.map(|side| side as u32), camera, downsample: (!exact).then_some(window) })
    }
}

fn snap_to_whole(number: f64) -> f64 {
    if (number - number.round()).abs() < EPSILON { number.round() } else { number }
}

fn is_too_large([width, height]: [f64; 2]) -> bool {
    width * height > MAX_PIXELS || width.max(height) > MAX_SIDE
}

fn camera(size: [f64; 2], corner: [f64; 2], zoom: [f64; 2]) -> Camera {
    let mut camera = Camera::new(size.map(|side| side as u32));
    camera.set_axes([zoom[0], 0.0], [0.0, zoom[1]]);
    camera.pin(MapPoint::new(corner[0], corner[1]), ScreenPoint::new(0.0, 0.0));
    camera
}
