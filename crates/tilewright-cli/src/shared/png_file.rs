//! Writing a PNG strip by strip, so that a failure leaves an existing file as it was.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Context, Result};

use super::output;
use super::png_encoder::Encoder;

/// Each call of `draw` leaves the next whole rows of straight RGBA in its argument, or gives false at the end.
pub fn write_png(path: &Path, size: [u32; 2], draw: impl FnMut(&mut Vec<u8>) -> Result<bool>) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    output::write(path, |file| encode(file, size, draw, cannot_write))
}

/// Takes all rows at once, in straight RGBA.
pub fn write_whole_png(path: &Path, size: [u32; 2], pixels: Vec<u8>) -> Result<()> {
    let mut pixels = Some(pixels);
    write_png(path, size, |strip| Ok(pixels.take().map(|pixels| *strip = pixels).is_some()))
}

/// Each strip is compressed while the next is drawn.
fn encode(
    file: &File,
    size: [u32; 2],
    mut draw: impl FnMut(&mut Vec<u8>) -> Result<bool>,
    cannot_write: impl Fn() -> String + Copy,
) -> Result<()> {
    let mut encoder = Encoder::new(BufWriter::new(file), size).with_context(cannot_write)?;
    let (mut strip, mut next) = (Vec::new(), Vec::new());
    let mut more = draw(&mut strip)?;
    while more {
        let mut written = Ok(());
        more = rayon::in_place_scope(|scope| {
            scope.spawn(|_| written = encoder.write(&strip));
            draw(&mut next)
        })?;
        written.with_context(cannot_write)?;
        std::mem::swap(&mut strip, &mut next);
    }
    encoder.finish().with_context(cannot_write)
}
