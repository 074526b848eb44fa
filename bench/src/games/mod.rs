//! The `games` suite: what real maps cost against a full-screen copy, and files that could cost out of proportion.

mod copy;
mod heavy_files;
mod pan;
mod scenes;
mod track;
mod warm_up;

use anyhow::{Result, ensure};
use tilewright::{Camera, Filter, Map};

use self::copy::FullScreenCopy;
pub use self::pan::{Pan, race};
pub use self::scenes::lakes;
pub use self::track::Track;
use crate::host::{Host, Ours, SCREEN};
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::ratio;
use crate::world_files::WorldFiles;

/// The zoom and the filter.
type Lens = (f64, Filter);

const ONE_TO_ONE: Lens = (1.0, Filter::Nearest);
const WHOLE: [Lens; 2] = [ONE_TO_ONE, (3.0, Filter::Nearest)];
const FRACTIONAL: [Lens; 2] = [(0.6, Filter::Nearest), (1.37, Filter::Smooth)];

/// One pan over one map.
struct Outcome {
    name: String,
    copies: f64,
    peak_upload_kb: f64,
}

pub fn run(files: &WorldFiles, report: &mut Report) -> Result<()> {
    let host = Host::new()?;
    let (mut whole, mut fractional) = (None, None);
    let pan_maps = |lenses: [Lens; 2]| {
        let mut outcomes = Vec::new();
        for (name, map) in scenes::maps(files)? {
            for lens in lenses {
                let track = Track::within(&map, camera(lens))?;
                outcomes.push(over_copy(
                    &host,
                    &format!("{name} at {}", lens.0),
                    Pan::new(&host, &map, track),
                ));
            }
        }
        Ok(outcomes)
    };
    report.figure("worst_over_copy", AtMost(1.5), || {
        Ok(worst(once(&mut whole, || pan_maps(WHOLE))?, |it| it.copies))
    })?;
    report.figure("fractional_over_copy", AtMost(2.5), || {
        Ok(worst(once(&mut fractional, || pan_maps(FRACTIONAL))?, |it| it.copies))
    })?;
    report.figure("demo_over_copy", AtMost(3.0), || {
        let map = tilewright_demo::map();
        let track = Track::endless(*camera(ONE_TO_ONE).set_center(map.start()));
        let outcome = over_copy(&host, "the demo", Pan::new(&host, &map, track));
        Ok((outcome.copies, "with streaming and the creatures' moves".into()))
    })?;
    report.figure("water_cost", AtMost(1.3), || water_cost(&host, files))?;
    report.figure("sorted_draws", AtMost(4.0), || sorted_draws(&host))?;
    report.figure("pan_upload_kb", AtMost(256.0), || {
        let whole = once(&mut whole, || pan_maps(WHOLE))?;
        let fractional = once(&mut fractional, || pan_maps(FRACTIONAL))?;
        Ok(worst(whole.iter().chain(fractional), |it| it.peak_upload_kb))
    })?;
    report.figure("late_pipelines", AtMost(0.0), || {
        let (mut total, mut notes) = (0, Vec::new());
        for (name, map) in scenes::maps(files)?.into_iter().chain([("the demo", tilewright_demo::map())]) {
            let late = warm_up::late_pipelines(&host, map)?;
            total += late;
            notes.push(format!("{name}: {late}"));
        }
        Ok((total as f64, notes.join(", ")))
    })?;
    report.figure("shared_art_cost", AtMost(1.5), heavy_files::shared_art_cost)?;
    report.figure("heavy_files_cost", AtMost(5.0), heavy_files::heavy_files_cost)
}

fn camera((zoom, filter): Lens) -> Camera {
    *Camera::new(SCREEN).set_zoom(zoom).set_filter(filter)
}

/// Lets several figures share the runs that the first of them makes.
fn once<T>(kept: &mut Option<T>, measure: impl FnOnce() -> Result<T>) -> Result<&T> {
    match kept {
        Some(value) => Ok(value),
        None => Ok(kept.insert(measure()?)),
    }
}

/// The highest value, with a note that lists them all.
fn worst<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>, value: fn(&Outcome) -> f64) -> (f64, String) {
    let (values, notes): (Vec<_>, Vec<_>) =
        outcomes.into_iter().map(|it| (value(it), format!("{}: {:.2}", it.name, value(it)))).unzip();
    (values.into_iter().fold(0.0, f64::max), notes.join(", "))
}

fn over_copy(host: &Host, name: &str, mut pan: Pan) -> Outcome {
    let copy = FullScreenCopy::new(host);
    let mut copy = || _ = host.frame(0.0, |pass| copy.draw(pass));
    // The driver uploads the copy's texture and compiles its shader in the first frame.
    copy();
    let [ours, copy] = race([&mut || pan.frame(), &mut copy]);
    eprintln!("{name}: ours {ours:.2} ms, copy {copy:.2} ms; {}", pan.tally);
    Outcome { name: name.into(), copies: ours / copy, peak_upload_kb: pan.tally.peak_upload_kb }
}

fn water_cost(host: &Host, files: &WorldFiles) -> Result<(f64, String)> {
    let pan = |map: Map| anyhow::Ok(Pan::new(host, &map, Track::within(&map, camera(ONE_TO_ONE))?));
    let (mut animated, mut still) = (pan(scenes::lakes(files, true)?)?, pan(scenes::lakes(files, false)?)?);
    let [animated, still] = race([&mut || animated.frame(), &mut || still.frame()]);
    Ok(ratio(("animated", animated), ("still", still)))
}

/// The most in any frame, as the sprites take new places in each.
fn sorted_draws(host: &Host) -> Result<(f64, String)> {
    const SPRITES: usize = 5000;
    const TREES: u32 = 2000;
    let (mut forest, mut ours, mut most) = (scenes::Forest::new(TREES)?, Ours::new(host), 0);
    for _ in 0..10 {
        ours.sprites.clone_from(forest.scatter(SPRITES));
        ours.frame(&forest.map, &Camera::new(SCREEN));
        let stats = ours.renderer.stats();
        ensure!(stats.sprites_drawn == SPRITES, "{} sprites were drawn", stats.sprites_drawn);
        most = most.max(stats.draw_calls);
    }
    Ok((most as f64, format!("{SPRITES} sprites among {TREES} tile objects, all in view")))
}
