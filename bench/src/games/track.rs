//! Where the camera goes: along a slanting line at a steady speed, and back at each end.

use anyhow::{Context, Result};
use tilewright::{Camera, Layer, LayerKind, Map, MapPoint, ScreenPoint, Value};

use super::pan::FRAMES;

/// Each is 6 pixels of the screen long.
const STEPS: [[f64; 2]; 2] = [[4.8, 3.6], [4.8, -3.6]];
/// Lines are tried through a lattice with this many points to each side of the map's middle.
const LATTICE_REACH: i32 = 8;
const FRAMES_TO_A_PROBE: usize = 5;
/// The points of a view that are probed, across and down, edges included.
const PROBES: [u32; 2] = [17, 10];
/// It is fewer than a row or a column of them, so that a view may hold a small hole but not hang over an edge.
const MOST_EMPTY_PROBES: usize = 4;

#[derive(Clone, Copy)]
pub struct Track {
    start: Camera,
    step: [f64; 2],
    /// The frames from one end to the other.
    length: u32,
}

impl Track {
    pub fn endless(start: Camera) -> Self {
        Self { start, step: STEPS[0], length: FRAMES }
    }

    pub fn still(start: Camera) -> Self {
        Self { start, step: [0.0; 2], length: FRAMES }
    }

    /// The longest line on which the map's cells fill the view, and of equals the nearest to the map's middle.
    pub fn within(map: &Map, mut camera: Camera) -> Result<Self> {
        let [low, high] = map.extent().context("the map has bounds")?;
        let reach = || -LATTICE_REACH..=LATTICE_REACH;
        let mut lattice: Vec<_> = reach().flat_map(|y| reach().map(move |x| [x, y])).collect();
        lattice.sort_by_key(|[x, y]| x * x + y * y);
        let tracks = lattice.into_iter().flat_map(|point| {
            let [x, y] = point.map(|at| 0.5 + f64::from(at) / f64::from(2 * LATTICE_REACH));
            let through =
                *camera.set_center(MapPoint::new(low.x + x * (high.x - low.x), low.y + y * (high.y - low.y)));
            STEPS.map(|step| Self::through(map, through, step))
        });
        let longest = tracks.flatten().min_by_key(|track| FRAMES - track.length);
        longest.filter(|track| track.length > 0).context("the map is too small to pan over")
    }

    fn through(map: &Map, camera: Camera, step: [f64; 2]) -> Option<Self> {
        let room = |sign: f64, limit: u32| {
            let frames = (0..=limit).step_by(FRAMES_TO_A_PROBE);
            frames.take_while(|&it| is_filled(map, &moved(camera, step, sign * f64::from(it)))).last()
        };
        let ahead = room(1.0, FRAMES)?;
        let behind = room(-1.0, FRAMES - ahead)?;
        Some(Self { start: moved(camera, step, -f64::from(behind)), step, length: behind + ahead })
    }

    pub fn camera(&self, frame: u32) -> Camera {
        let along = self.length - self.length.abs_diff(frame % (2 * self.length));
        moved(self.start, self.step, along.into())
    }
}

fn moved(mut camera: Camera, step: [f64; 2], frames: f64) -> Camera {
    let (center, [dx, dy]) = (camera.center(), step.map(|pixels| pixels * frames / camera.zoom()));
    *camera.set_center(MapPoint::new(center.x + dx, center.y + dy))
}

fn is_filled(map: &Map, camera: &Camera) -> bool {
    let is_drawn =
        |layer: &&Layer| layer.visible() && matches!(layer.kind(), LayerKind::Tiles | LayerKind::Terrain);
    let is_empty = |&probe: &u32| {
        let along =
            |at: u32, axis: usize| f64::from(at * camera.viewport()[axis]) / f64::from(PROBES[axis] - 1);
        let point =
            camera.screen_to_map(ScreenPoint::new(along(probe % PROBES[0], 0), along(probe / PROBES[0], 1)));
        let mut layers = map.layers().iter().filter(is_drawn);
        layers.all(|layer| layer.cell_at(point).is_none_or(|cell| layer.get(cell) == Value::Empty))
    };
    (0..PROBES[0] * PROBES[1]).filter(is_empty).nth(MOST_EMPTY_PROBES).is_none()
}
