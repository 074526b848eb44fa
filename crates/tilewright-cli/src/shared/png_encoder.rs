//! A PNG encoder that compresses on all cores.
//!
//! Rows are cut into blocks that are compressed apart. Each ends on a whole byte, so that together they are one
//! DEFLATE stream. Rows are not filtered: tiles repeat exactly, which DEFLATE finds best in plain pixels.

use std::io::Write;

use anyhow::{Result, ensure};
use flate2::{Compress, Compression, FlushCompress};
use rayon::prelude::*;
use zlib_rs::adler32::{adler32, adler32_combine};

/// Many times DEFLATE's window, so that starting afresh costs little, and still within a core's cache.
const BLOCK_BYTES: usize = 512 << 10;
const LEVEL: Compression = Compression::new(2);
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
/// An empty DEFLATE block that is marked as the last.
const LAST_BLOCK: [u8; 2] = [0x03, 0x00];
const NO_FILTER: u8 = 0;
const ADLER_OF_NOTHING: u32 = 1;

pub struct Encoder<W: Write> {
    writer: png::Writer<W>,
    row_bytes: usize,
    has_alpha: bool,
    rows_left: usize,
    adler: u32,
}

/// Some rows, compressed.
struct Block {
    packed: Vec<u8>,
    /// The length of the rows before compression.
    length: u64,
    adler: u32,
}

impl<W: Write> Encoder<W> {
    pub fn new(out: W, size: [u32; 2]) -> Result<Self> {
        Self::with_alpha(out, size, true)
    }

    /// Without alpha, the file leaves out the last byte of each pixel.
    pub fn with_alpha(out: W, [width, height]: [u32; 2], has_alpha: bool) -> Result<Self> {
        let mut header = png::Encoder::new(out, width, height);
        header.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
        let mut writer = header.write_header()?;
        writer.write_chunk(png::chunk::IDAT, &ZLIB_HEADER)?;
        Ok(Self {
            writer,
            row_bytes: 4 * width as usize,
            has_alpha,
            rows_left: height as usize,
            adler: ADLER_OF_NOTHING,
        })
    }

    /// Takes whole rows of straight RGBA.
    pub fn write(&mut self, rows: &[u8]) -> Result<()> {
        let Self { row_bytes, has_alpha, .. } = *self;
        ensure!(rows.len() / row_bytes <= self.rows_left, "the picture has too many rows");
        self.rows_left -= rows.len() / row_bytes;
        let blocks = rows.par_chunks(BLOCK_BYTES.next_multiple_of(row_bytes));
        for block in blocks.map(|rows| Block::new(rows, row_bytes, has_alpha)).collect::<Result<Vec<_>>>()? {
            self.adler = adler32_combine(self.adler, block.adler, block.length);
            self.writer.write_chunk(png::chunk::IDAT, &block.packed)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        ensure!(self.rows_left == 0, "the picture lacks {} rows", self.rows_left);
        self.writer.write_chunk(png::chunk::IDAT, &[&LAST_BLOCK[..], &self.adler.to_be_bytes()].concat())?;
        Ok(self.writer.finish()?)
    }
}

impl Block {
    fn new(rows: &[u8], row_bytes: usize, has_alpha: bool) -> Result<Self> {
        let mut plain = Vec::with_capacity(rows.len() + rows.len() / row_bytes);
        for row in rows.chunks(row_bytes) {
            plain.push(NO_FILTER);
            if has_alpha {
                plain.extend_from_slice(row);
            } else {
                push_without_alpha(&mut plain, row);
            }
        }
        // With room to spare after the worst case, one call takes everything and flushes it.
        let mut packed = Vec::with_capacity(zlib_rs::compress_bound(plain.len()) + 64);
        Compress::new(LEVEL, false).compress_vec(&plain, &mut packed, FlushCompress::Sync)?;
        ensure!(packed.len() < packed.capacity(), "rows grew too much as they were compressed");
        Ok(Self { packed, length: plain.len() as u64, adler: adler32(ADLER_OF_NOTHING, &plain) })
    }
}

/// Appends RGB. Copying four bytes a pixel is faster than three, and the next pixel overwrites the alpha.
fn push_without_alpha(plain: &mut Vec<u8>, rgba: &[u8]) {
    let (start, pixels) = (plain.len(), rgba.as_chunks::<4>().0);
    plain.resize(start + 3 * pixels.len() + 1, 0);
    let out = &mut plain[start..];
    for (index, pixel) in pixels.iter().enumerate() {
        out[3 * index..][..4].copy_from_slice(pixel);
    }
    plain.pop();
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    #[test]
    fn noise_and_repeats_come_back_whatever_the_strips() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (width, height, strip_rows) in [(1, 1, 1), (3, 50_000, 50_000), (700, 500, 190), (140_000, 3, 2)]
        {
            let mut rgba: Vec<u8> = (0..4 * width * height).map(|at| (at % 24) as u8).collect();
            rng.fill(&mut rgba[..2 * width * height]);
            let mut file = Vec::new();
            let mut encoder = Encoder::new(&mut file, [width as u32, height as u32]).unwrap();
            encoder.write(&[]).unwrap();
            rgba.chunks(4 * width * strip_rows).for_each(|strip| encoder.write(strip).unwrap());
            encoder.finish().unwrap();

            let mut decoder = png::Decoder::new(Cursor::new(file));
            decoder.ignore_checksums(false);
            let (mut reader, mut decoded) = (decoder.read_info().unwrap(), vec![0; rgba.len()]);
            reader.next_frame(&mut decoded).unwrap();
            reader.finish().unwrap();
            assert!(decoded == rgba, "{width}x{height}");
        }
    }
}
