//! Writing an animated PNG, in which each frame holds only the pixels that change.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use png::BlendOp;

use crate::shared::internals::Area;
use crate::shared::output;

/// Two whole frames are held at a time.
pub const MAX_PIXELS: u64 = 1 << 26;

/// `frames` has each frame's time and duration in milliseconds. `draw` leaves the straight RGBA of a time in its argument.
pub fn write(
    path: &Path,
    [width, height]: [u32; 2],
    frames: &[(u64, u64)],
    mut draw: impl FnMut(u64, &mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    output::write(path, |file| {
        let mut header = png::Encoder::new(BufWriter::new(file), width, height);
        header.set_color(png::ColorType::Rgba);
        // Tiles repeat exactly, which DEFLATE finds best in plain pixels.
        header.set_deflate_compression(png::DeflateCompression::Level(2));
        header.set_filter(png::Filter::NoFilter);
        header.set_animated(frames.len() as u32, 0)?;
        let mut writer = header.write_header().with_context(cannot_write)?;
        let (mut shown, mut next) = (Vec::new(), Vec::new());
        for &(time, duration) in frames {
            draw(time, &mut next)?;
            write_frame(&mut writer, width as usize, &shown, &next, duration).with_context(cannot_write)?;
            std::mem::swap(&mut shown, &mut next);
        }
        writer.finish().with_context(cannot_write)
    })
}

/// `shown` is empty before the first frame.
fn write_frame(
    writer: &mut png::Writer<impl Write>,
    width: usize,
    shown: &[u8],
    next: &[u8],
    milliseconds: u64,
) -> Result<(), png::EncodingError> {
    match u16::try_from(milliseconds) {
        Ok(milliseconds) => writer.set_frame_delay(milliseconds, 1000)?,
        Err(_) => writer.set_frame_delay(u16::try_from(milliseconds / 1000).unwrap_or(u16::MAX), 1)?,
    }
    if shown.is_empty() {
        return writer.write_image_data(next);
    }
    let (shown, next) = (shown.as_chunks::<4>().0, next.as_chunks::<4>().0);
    let (mut changed, mut is_opaque) = (Area::default(), true);
    let rows = shown.chunks(width).zip(next.chunks(width)).enumerate();
    for (y, (old, new)) in rows.filter(|(_, (old, new))| old != new) {
        for x in (0..width).filter(|&x| old[x] != new[x]) {
            changed = changed.union(Area::new(x as i64, y as i64, 1, 1));
            is_opaque &= new[x][3] == u8::MAX;
        }
    }
    // The number of frames is written already, and a frame cannot be empty.
    let changed = if changed.is_empty() { Area::new(0, 0, 1, 1) } else { changed };
    // Clear pixels compress best, but only opaque ones can replace what they are blended over.
    let pixel = |(x, y): (i64, i64)| {
        let index = y as usize * width + x as usize;
        if is_opaque && shown[index] == next[index] { [0; 4] } else { next[index] }
    };
    writer.set_blend_op(if is_opaque { BlendOp::Over } else { BlendOp::Source })?;
    writer.reset_frame_position()?;
    writer.set_frame_dimension(changed.width() as u32, changed.height() as u32)?;
    writer.set_frame_position(changed.x0 as u32, changed.y0 as u32)?;
    writer.write_image_data(Vec::from_iter(changed.points().map(pixel)).as_flattened())
}
