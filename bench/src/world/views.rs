//! Frames at every zoom, at rest and in flight.

use std::f64::consts::TAU;
use std::time::Instant;

use tilewright::{Camera, Interest, Map, MapPoint, StreamOptions, Streamer};

use crate::host::{Host, Ours, SCREEN};
use crate::timing::{medians, quantile, ratio, time};

/// Three zooms to an octave meet each way of drawing: a whole level, a blend of two, and one level scaled.
const ZOOMS_TO_AN_OCTAVE: f64 = 3.0;
const FLIGHT_SECONDS: f64 = 24.0;
/// From 1:1 out to 1/64 and back.
const FLIGHT_OCTAVES: f64 = 6.0;
const SECONDS_OUT_AND_BACK: f64 = 8.0;

/// The zoom at which the map's height fills the screen. A map with bounds starts at its middle.
fn whole_map_zoom(map: &Map) -> f64 {
    f64::from(SCREEN[1]) / (2.0 * map.start().y)
}

/// From no renderer to the exact picture, with frames drawn all the while.
pub fn whole_map_settle_s(host: &Host, world: &Map) -> (f64, String) {
    let camera = *Camera::new(SCREEN).set_center(world.start()).set_zoom(whole_map_zoom(world));
    let mut seconds = [(); 3].map(|()| time(|| Ours::new(host).settle(world, &camera)) / 1000.0);
    let note = format!("the median of {seconds:.2?} s");
    (quantile(&mut seconds, 0.5), note)
}

pub fn worst_zoom_cost(host: &Host, world: &Map) -> (f64, String) {
    let camera = |zoom: f64| *Camera::new(SCREEN).set_center(world.start()).set_zoom(zoom);
    let whole = whole_map_zoom(world);
    let (mut near, mut far) = (Ours::new(host), Ours::new(host));
    let mut cost = |zoom: f64, rounds: usize| {
        far.settle(world, &camera(zoom));
        let [far, near] = medians(
            rounds,
            [&mut || far.frame(world, &camera(zoom)).whole, &mut || near.frame(world, &camera(1.0)).whole],
        );
        ratio((&format!("at zoom {zoom:.3}"), far), ("at 1:1", near))
    };
    let zooms =
        (1..).map(|step| (-f64::from(step) / ZOOMS_TO_AN_OCTAVE).exp2()).take_while(|&zoom| zoom > whole);
    let mut survey: Vec<_> = zooms.chain([whole]).map(|zoom| (cost(zoom, 5).0, zoom)).collect();
    // The worst of many short runs would be the unluckiest, so the slowest few are run again at length.
    survey.sort_by(|a, b| b.0.total_cmp(&a.0));
    survey[..3]
        .iter()
        .map(|&(_, zoom)| cost(zoom, 31))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .expect("there are zooms")
}

pub struct Flight {
    frame_times: Vec<f64>,
    pub peak_gpu_bytes: u64,
}

/// Over the demo in real time, a screen's width a second, with streaming counted.
pub fn fly(host: &Host) -> Flight {
    let (mut map, mut ours) = (tilewright_demo::map(), Ours::new(host));
    let mut streamer = Streamer::new(StreamOptions::default());
    let mut camera = *Camera::new(SCREEN).set_center(map.start());
    let mut flight = Flight { frame_times: Vec::new(), peak_gpu_bytes: 0 };
    let (start, mut before) = (Instant::now(), 0.0);
    // The first swing is not timed, because the driver compiles its shaders in it.
    while before < SECONDS_OUT_AND_BACK + FLIGHT_SECONDS {
        let now = start.elapsed().as_secs_f64();
        let zoom = (FLIGHT_OCTAVES * ((TAU * now / SECONDS_OUT_AND_BACK).cos() - 1.0) / 2.0).exp2();
        let (MapPoint { x, y }, way) = (camera.center(), (now - before) * f64::from(SCREEN[0]) / zoom);
        camera.set_zoom(zoom).set_center(MapPoint::new(x + 0.8 * way, y + 0.6 * way));
        before = now;

        let interests = Interest::view(&map, &camera);
        let frame_time =
            time(|| drop(streamer.update(&mut map, &interests))) + ours.frame(&map, &camera).whole;
        flight.peak_gpu_bytes = flight.peak_gpu_bytes.max(ours.renderer.stats().gpu_bytes);
        if now > SECONDS_OUT_AND_BACK {
            flight.frame_times.push(frame_time);
        }
    }
    flight
}

impl Flight {
    pub fn p99_over_median(&self) -> (f64, String) {
        let [p99, median] = [0.99, 0.5].map(|share| quantile(&mut self.frame_times.clone(), share));
        ratio((&format!("{} frames, p99", self.frame_times.len()), p99), ("median", median))
    }
}
