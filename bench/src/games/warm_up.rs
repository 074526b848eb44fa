//! Pipelines that a frame has to compile although the view was warmed up.

use anyhow::Result;
use tilewright::{Camera, Interest, Map, MapPoint, Streamer};
use tilewright_demo::Creatures;

use crate::host::{Host, Ours, SCREEN};

const NEAREST_ZOOM: f64 = 4.0;
const ZOOMS_TO_AN_OCTAVE: f64 = 3.0;
/// An endless map has no whole to zoom out to.
const ENDLESS_ZOOM: f64 = 1.0 / 64.0;

/// Warms a new renderer up at 4:1, and zooms out until the whole map is in view. Each zoom is drawn until it settles.
pub fn late_pipelines(host: &Host, mut map: Map) -> Result<usize> {
    let (center, farthest) = map.extent().map_or((map.start(), ENDLESS_ZOOM), |[low, high]| {
        let fit = f64::min(f64::from(SCREEN[0]) / (high.x - low.x), f64::from(SCREEN[1]) / (high.y - low.y));
        (MapPoint::new(low.x.midpoint(high.x), low.y.midpoint(high.y)), fit)
    });
    let mut camera = *Camera::new(SCREEN).set_center(center).set_zoom(NEAREST_ZOOM);
    let (mut ours, mut streamer, mut creatures) = (Ours::new(host), Streamer::default(), Creatures::of(&map));
    // What the driver shades is no part of this figure.
    ours.scissor = [1, 1];
    ours.warm_up(&map, &camera)?;

    let zooms = (0..).map(|step| NEAREST_ZOOM * (-f64::from(step) / ZOOMS_TO_AN_OCTAVE).exp2());
    let mut late = 0;
    for zoom in zooms.take_while(|&zoom| zoom > farthest).chain([farthest]) {
        let interests = Interest::view(&map, camera.set_zoom(zoom));
        streamer.wait(&mut map, &interests);
        if let Some(creatures) = &mut creatures {
            ours.sprites.clone_from(creatures.sprites(&camera, ours.time));
        }
        loop {
            ours.frame(&map, &camera);
            let stats = ours.renderer.stats();
            late += stats.pipelines_compiled;
            if stats.pages_pending == 0 {
                break;
            }
            // Unshaded frames are so quick that they would keep a core from the overview's threads.
            std::thread::sleep(std::time::Duration::from_millis(4));
        }
    }
    Ok(late)
}
