//! Writing a PNG row by row, so that a failure leaves an existing file as it was.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Takes whole rows of straight RGBA.
pub type RowWriter<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// Writes the rows that `draw` hands over.
pub fn write_png(path: &Path, size: [u32; 2], draw: impl FnOnce(RowWriter) -> Result<()>) -> Result<()> {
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

fn encode(
    file: &File,
    [width, height]: [u32; 2],
    draw: impl FnOnce(RowWriter) -> Result<()>,
    cannot_write: impl Fn() -> String + Copy,
) -> Result<()> {
    let mut buffered = BufWriter::new(file);
    let mut encoder = png::Encoder::new(&mut buffered, width, height);
    encoder.set_color(png::ColorType::Rgba);
    // Tiles repeat exactly, which DEFLATE finds best in rows that are not filtered.
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header().with_context(cannot_write)?;
    let mut rows = writer.stream_writer_with_size(1 << 18).with_context(cannot_write)?;
    draw(&mut |strip| rows.write_all(strip).with_context(cannot_write))?;
    rows.finish().with_context(cannot_write)?;
    writer.finish().with_context(cannot_write)?;
    buffered.flush().with_context(cannot_write)
}
