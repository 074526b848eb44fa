//! Writing a PNG strip by strip, so that a failure leaves an existing file as it was.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Context, Result};

use super::encoder::Encoder;

/// Each call of `draw` leaves the next whole rows of straight RGBA in its argument, or gives false at the end.
pub fn write_png(path: &Path, size: [u32; 2], draw: impl FnMut(&mut Vec<u8>) -> Result<bool>) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    // Renaming would replace a pipe or a device instead of writing to it.
    if path.exists() && !path.is_file() {
        let file = File::create(path).with_context(cannot_write)?;
        return encode(&file, size, draw, cannot_write);
    }
    // Likewise a link.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = path.parent().unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new().prefix(".tilewright").make_in(folder, |name| File::create_new(name));
    let draft = draft.with_context(cannot_write)?;
    encode(draft.as_file(), size, draw, cannot_write)?;
    draft.persist(&path).map_err(|failed| failed.error).with_context(cannot_write)?;
    Ok(())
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
