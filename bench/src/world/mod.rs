//! The `world` suite: zooming, flying, editing, reading and saving.

mod access;
mod edits;
mod files;
mod views;

use anyhow::Result;

pub use self::views::worst_zoom_cost;
use crate::host::Host;
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost, Unset};
use crate::world_files::WorldFiles;

pub fn run(files: &WorldFiles, report: &mut Report) -> Result<()> {
    let (world, host) = (files.map()?, Host::new()?);
    report.figure("worst_zoom_cost", AtMost(2.0), || Ok(worst_zoom_cost(&host, &world)))?;
    report.figure("whole_map_settle_s", Unset, || Ok(views::whole_map_settle_s(&host, &world)))?;
    let flight = std::cell::LazyCell::new(|| views::fly(&host));
    report.figure("flight_p99_over_median", AtMost(2.0), || Ok(flight.p99_over_median()))?;
    report.figure("gpu_mb", AtMost(128.0), || {
        Ok((flight.peak_gpu_bytes as f64 / 1e6, "pages, overview and atlas".into()))
    })?;
    report.figure("edit_over_array", AtMost(200.0), || {
        access::edit_over_array(&host, &world, files.cells("ground")?)
    })?;
    report.figure("object_edit_at_100k", AtMost(1.5), || edits::object_edit_at_100k(&host))?;
    report.figure("stack_edit_over_cell", AtMost(3.0), || edits::stack_edit_over_cell(&host))?;
    report.figure("read_over_array", AtMost(10.0), || {
        access::read_over_array(&world, &files.cells("ground")?)
    })?;
    report.figure("save_speedup", AtLeast(20.0), || files::save_speedup(&world))?;
    report.figure("cost_at_10x", AtMost(1.3), || files::cost_at_10x(&world))
}
