//! Generating a map's cells for a command that can wait for them.

use anyhow::{Result, bail, ensure};
use tilewright::{Interest, Map, StreamEvent, Streamer};

use super::internals::{self, Area};
use super::region::cell_rect;

/// The most cells that are generated at once.
pub const MAX_CELLS: u64 = 1 << 26;

/// Loads a generated map's cells under `pixels`, and their neighbours.
pub fn load_under(streamer: &mut Streamer, map: &mut Map, pixels: Area) -> Result<()> {
    if map.generator_id().is_none() {
        return Ok(());
    }
    let cells = internals::cells_under(map, pixels);
    if cells.is_empty() {
        return Ok(());
    }
    let cells = cells.grown(1, 1).intersection(Area::ALL_CELLS);
    let count = cells.count();
    ensure!(count <= MAX_CELLS, "the region has {count} cells, and at most {MAX_CELLS} are generated");
    load(streamer, map, &[Interest::rect(cell_rect(cells)?)])
}

/// Returns once the cells of `interests` are loaded, and the others unloaded.
pub fn load(streamer: &mut Streamer, map: &mut Map, interests: &[Interest]) -> Result<()> {
    for event in streamer.wait(map, interests) {
        if let StreamEvent::Failed { rect, message, .. } = event {
            bail!("cannot generate {rect:?}: {message}");
        }
    }
    Ok(())
}
