//! New pixels into a PNG of cells, which keeps its format if that can hold them, and its other chunks.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use png::{BitDepth, ColorType, Encoder};
use tilewright_core::area::Area;

use super::legend::Rgb;
use super::picture::is_painted_in_color;
use super::png_format::{Pixel, PngFormat};
use super::png_rows::PngRows;
use crate::files::File;
use crate::patch::CellEdits;
use crate::{LoadError, limits};

const SIGNATURE_BYTES: usize = 8;
/// A chunk's length, type and checksum.
const CHUNK_FRAME_BYTES: usize = 12;
/// The standard's chunks that are marked as unsafe to copy, and yet do not depend on how the pixels are compressed.
const KNOWN_CHUNKS: [&[u8]; 20] = [
    b"PLTE", b"IEND", b"tRNS", b"cHRM", b"gAMA", b"iCCP", b"sBIT", b"sRGB", b"cICP", b"mDCV", b"cLLI",
    b"bKGD", b"hIST", b"sPLT", b"tIME", b"acTL", b"fcTL", b"fdAT", b"pCAL", b"sCAL",
];

/// Whether terrain is to be written as its keys, and not as greys. A clear canvas takes keys if there are any.
pub(crate) fn takes_keys<T>(file: &File, keys: &BTreeMap<Rgb, T>) -> Result<bool, LoadError> {
    let mut rows = PngRows::open(file)?;
    let format = PngFormat::of(rows.info(), true);
    if keys.is_empty() || !format.has_color() {
        return Ok(false);
    }
    for _ in 0..rows.size()[1] {
        if rows.next_row()?.chunks_exact(format.pixel_bytes()).any(|bytes| format.decode(bytes)[3] != 0) {
            return is_painted_in_color(file, keys);
        }
    }
    Ok(true)
}

/// A file of empty cells, which are zeros or else clear.
pub(crate) fn blank(path: &Path, size: [u32; 2], holds_numbers: bool) -> Result<Vec<u8>, LoadError> {
    let color_type = if holds_numbers { ColorType::Grayscale } else { ColorType::Rgba };
    let format = PngFormat::plain(color_type, 8, holds_numbers);
    encode(path, size, &format, |_, row| {
        row.resize(size[0] as usize * format.pixel_bytes(), 0);
        Ok(())
    })
}

pub(crate) fn patch(
    file: &File,
    holds_numbers: bool,
    edits: &CellEdits<Pixel>,
) -> Result<Vec<u8>, LoadError> {
    let mut rows = PngRows::open(file)?;
    let (size, old) = (rows.size(), PngFormat::of(rows.info(), holds_numbers));
    let new = old.holding(&edits.values().copied().collect());
    let keeps_samples = new == old || new.color_type == ColorType::Indexed;
    // Its other frames are copied as they are, and must suit the new header.
    let is_animated = rows.info().animation_control.is_some();
    if is_animated && rows.info().interlaced {
        return Err(LoadError::new(&file.path, "an animated PNG that is interlaced cannot be written"));
    }
    if is_animated && (new.color_type, new.bits) != (old.color_type, old.bits) {
        return Err(LoadError::new(&file.path, "this animated PNG cannot hold the new cells"));
    }
    let edits = edits.try_map(|&pixel| {
        let mut bytes = Vec::new();
        new.encode(pixel, &mut bytes).map(|()| bytes).ok_or_else(|| "the PNG cannot hold it".into())
    });
    let edits = edits.map_err(|cause| LoadError::new(&file.path, cause))?;
    let pixels = encode(&file.path, size, &new, |y, row| {
        let stored = rows.next_row()?;
        if keeps_samples {
            row.extend(stored);
        } else {
            let widened =
                stored.chunks_exact(old.pixel_bytes()).try_for_each(|it| new.encode(old.decode(it), row));
            widened.ok_or_else(|| LoadError::new(&file.path, "the PNG cannot hold the new cells"))?;
        }
        for (x, bytes) in edits.within(Area::new(0, y.into(), size[0].into(), 1)) {
            row[x * bytes.len()..][..bytes.len()].copy_from_slice(bytes);
        }
        Ok(())
    })?;
    Ok(with_old_chunks([&file.bytes(limits::FILE_BYTES)?, &pixels], [&old, &new]))
}

/// `fill` gives each row with a byte to each sample of fewer bits.
fn encode(
    path: &Path,
    [width, height]: [u32; 2],
    format: &PngFormat,
    mut fill: impl FnMut(u32, &mut Vec<u8>) -> Result<(), LoadError>,
) -> Result<Vec<u8>, LoadError> {
    let failed =
        |error: png::EncodingError| LoadError::new(path, format!("the PNG cannot be encoded: {error}"));
    let (mut bytes, mut row) = (Vec::new(), Vec::new());
    let mut encoder = Encoder::new(&mut bytes, width, height);
    encoder.set_color(format.color_type);
    encoder.set_depth(BitDepth::from_u8(format.bits).unwrap_or(BitDepth::Eight));
    if format.color_type == ColorType::Indexed {
        encoder.set_palette(Vec::from_iter(format.palette.iter().flat_map(|&[r, g, b, _]| [r, g, b])));
        if let Some(last) = format.palette.iter().rposition(|entry| entry[3] != u8::MAX) {
            encoder.set_trns(Vec::from_iter(format.palette[..=last].iter().map(|entry| entry[3])));
        }
    }
    let mut writer = encoder.write_header().map_err(failed)?;
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(failed)?;
    for y in 0..height {
        row.clear();
        fill(y, &mut row)?;
        if format.bits < 8 {
            row = packed(&row, format.bits);
        }
        stream.write_all(&row).map_err(|error| failed(error.into()))?;
    }
    stream.finish().and_then(|()| writer.finish()).map_err(failed)?;
    Ok(bytes)
}

fn packed(samples: &[u8], bits: u8) -> Vec<u8> {
    let byte =
        |samples: &[u8]| samples.iter().zip(1..).fold(0, |byte, (it, nth)| byte | it << (8 - nth * bits));
    samples.chunks(usize::from(8 / bits)).map(byte).collect()
}

/// The old file with the new one's header and pixels, and without the chunks that suit only the old format.
fn with_old_chunks([old, new]: [&[u8]; 2], [old_format, new_format]: [&PngFormat; 2]) -> Vec<u8> {
    let of_new = |kinds: &[&[u8]]| {
        chunks(new)
            .filter(|(kind, _)| kinds.contains(kind))
            .map(|(_, chunk)| chunk)
            .collect::<Vec<_>>()
            .concat()
    };
    let layout = |format: &PngFormat| (format.color_type, format.bits);
    let (mut bytes, mut pixels) = (old[..SIGNATURE_BYTES].to_vec(), of_new(&[b"IDAT"]));
    for (kind, chunk) in chunks(old) {
        match kind {
            b"IHDR" => bytes.extend(of_new(&[b"IHDR"])),
            b"IDAT" => bytes.append(&mut pixels),
            // A capital last letter marks a chunk that may depend on the old pixels, as Apple's iDOT does.
            [.., b'A'..=b'Z'] if !KNOWN_CHUNKS.contains(&kind) => {}
            _ if old_format == new_format => bytes.extend(chunk),
            b"PLTE" => bytes.extend(of_new(&[b"PLTE", b"tRNS"])),
            b"tRNS" | b"hIST" => {}
            b"bKGD" | b"sBIT" if layout(old_format) != layout(new_format) => {}
            b"iCCP" if old_format.has_color() != new_format.has_color() => {}
            _ => bytes.extend(chunk),
        }
    }
    bytes
}

/// Each chunk's type, and all of it. Bytes at the end that are no chunk come last, with an empty type.
fn chunks(file: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut rest = &file[SIGNATURE_BYTES..];
    std::iter::from_fn(move || {
        let length =
            rest.first_chunk().map(|&it| CHUNK_FRAME_BYTES.saturating_add(u32::from_be_bytes(it) as usize));
        let Some(chunk) = length.and_then(|length| rest.split_off(..length)) else {
            return (!rest.is_empty()).then(|| (&file[..0], std::mem::take(&mut rest)));
        };
        Some((&chunk[4..8], chunk))
    })
}
