//! Generating a map's cells for a command that can wait for them.

use anyhow::{Result, bail};
use tilewright::{Interest, Map, StreamEvent, Streamer};

/// Returns once the cells of `interests` are loaded, and the others unloaded.
pub fn load(streamer: &mut Streamer, map: &mut Map, interests: &[Interest]) -> Result<()> {
    for event in streamer.wait(map, interests) {
        if let StreamEvent::Failed { rect, message, .. } = event {
            bail!("cannot generate {rect:?}: {message}");
        }
    }
    Ok(())
}
