//! The `sprites` suite: moving sprites against the usual batchers, a debug build, and an isometric map.

mod batchers;
mod crowd;
mod isometric;
pub mod walk;

use anyhow::Result;

use self::batchers::{Batcher, Method};
use self::crowd::{Crowd, OurCrowd};
use crate::host::{FrameTime, Host, SCREEN};
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost};
use crate::timing::{medians, ratio};
use crate::world::worst_zoom_cost;

const COUNT: usize = 25_000;
const ROUNDS: usize = 41;

pub fn run(report: &mut Report) -> Result<()> {
    let (host, crowd) = (Host::new()?, Crowd::new(COUNT));
    let ours = || OurCrowd::new(&host, &crowd);
    let batcher = |method| Batcher::new(&host, &crowd, method);

    report.figure("bytes_per_sprite", AtMost(32.0), || {
        let stats = ours()?.steady_stats();
        let note = format!("{} bytes for {} sprites", stats.bytes_uploaded, stats.sprites_drawn);
        Ok((stats.bytes_uploaded as f64 / stats.sprites_drawn as f64, note))
    })?;
    report.figure("draw_calls", AtMost(1.0), || {
        let stats = ours()?.steady_stats();
        Ok((
            stats.draw_calls as f64,
            format!("{} sprites of {} images", stats.sprites_drawn, crowd.images.len()),
        ))
    })?;

    let (cpu, whole): (Part, Part) = (|time| time.cpu, |time| time.whole);
    for (name, target, method, part) in [
        ("cpu_speedup_80b", 2.0, Method::FourVertices, cpu),
        ("cpu_speedup_144b", 3.0, Method::SixVertices, cpu),
        ("frame_speedup_80b", 0.9, Method::FourVertices, whole),
    ] {
        report.figure(name, AtLeast(target), || {
            let (mut ours, mut batcher) = (ours()?, batcher(method));
            speedup(&host, ("ours", &mut || part(ours.frame())), ("batcher", &mut || part(batcher.frame())))
        })?;
    }
    report.figure("pulling_speedup", AtLeast(1.0), || {
        let [mut pulled, mut instanced] = [Method::Pulled, Method::Instanced].map(batcher);
        let mut measure = |scissor| {
            (pulled.scissor, instanced.scissor) = (scissor, scissor);
            speedup(
                &host,
                ("pulling", &mut || pulled.frame().whole),
                ("instancing", &mut || instanced.frame().whole),
            )
        };
        // Both shade the same pixels, which on a software driver drown the difference.
        let ((_, shaded), (figure, unshaded)) = (measure(SCREEN)?, measure([1, 1])?);
        Ok((figure, format!("unshaded: {unshaded}; shaded: {shaded}")))
    })?;

    report.figure("sorted_cost", AtMost(3.0), || {
        let (mut sorted, mut unsorted) = (ours()?.sorted(), ours()?);
        let [sorted, unsorted] = medians(ROUNDS, [&mut || sorted.frame().cpu, &mut || unsorted.frame().cpu]);
        Ok(ratio(("sorted", sorted), ("unsorted", unsorted)))
    })?;
    report.figure("cost_at_1m", AtMost(1.5), || {
        let million = Crowd::new(1_000_000);
        let (mut large, mut small) = (OurCrowd::new(&host, &million)?.unshaded(), ours()?.unshaded());
        let [large, small] = medians(11, [&mut || large.frame().cpu, &mut || small.frame().cpu]);
        Ok(ratio(("25,000 of a million", large * COUNT as f64 / 1e6), ("25,000 alone", small)))
    })?;
    report.figure("debug_cost", AtMost(2.0), walk::debug_cost)?;
    report.figure("iso_worst_zoom_cost", AtMost(4.0), || Ok(worst_zoom_cost(&host, &isometric::map()?)))
}

type Part = fn(FrameTime) -> f64;
type Contender<'a> = (&'a str, &'a mut dyn FnMut() -> f64);

/// The second's time over the first's, once they have drawn the same picture.
fn speedup(host: &Host, first: Contender, second: Contender) -> Result<(f64, String)> {
    host.check_alike(first.1, second.1)?;
    let [first_ms, second_ms] = medians(ROUNDS, [&mut || first.1(), &mut || second.1()]);
    Ok(ratio((second.0, second_ms), (first.0, first_ms)))
}
