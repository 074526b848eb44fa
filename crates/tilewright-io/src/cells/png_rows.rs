//! The rows of a PNG, with its samples as they are stored.
//!
//! The decoder's own expansion is not used: it rescales shallow greys, and here a sample is a number.

use std::path::Path;

use png::{BitDepth, DecodingError, Info};

use super::check_size;
use crate::files::{self, File};
use crate::{LoadError, limits};

pub(super) struct PngRows<'a> {
    pub path: &'a Path,
    reader: png::Reader<files::Bytes>,
    /// All rows of an interlaced file, once the first is asked for.
    frame: Vec<u8>,
    unpacked: Vec<u8>,
    rows_read: usize,
}

impl<'a> PngRows<'a> {
    pub fn open(file: &'a File) -> Result<Self, LoadError> {
        let path = &file.path;
        let mut decoder = png::Decoder::new(file.stream(limits::FILE_BYTES)?);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let header = decoder.read_header_info().map_err(|error| undecodable(path, &error))?;
        check_size(path, header.size().into())?;
        let bytes = header.raw_row_length() as u64 * u64::from(header.height);
        if header.interlaced && bytes > limits::INTERLACED_BYTES {
            let most = limits::INTERLACED_BYTES / limits::MIB;
            let cause = format!("this interlaced PNG unpacks to {bytes} bytes, and {most} MiB is the most");
            return Err(LoadError::new(path, cause).hint("save it without interlacing"));
        }
        let reader = decoder.read_info().map_err(|error| undecodable(path, &error))?;
        Ok(Self { path, reader, frame: Vec::new(), unpacked: Vec::new(), rows_read: 0 })
    }

    pub fn info(&self) -> &Info<'static> {
        self.reader.info()
    }

    pub fn size(&self) -> [u32; 2] {
        self.info().size().into()
    }

    /// A byte to each sample, or two, the high one first, at 16 bits.
    pub fn next_row(&mut self) -> Result<&[u8], LoadError> {
        let (path, info) = (self.path, self.info());
        let (width, height, depth) = (info.width as usize, info.height as usize, info.bit_depth);
        // A raw row starts with a byte that names its filter.
        let row_bytes = info.raw_row_length() - 1;
        let row = if info.interlaced {
            if self.frame.is_empty() {
                self.frame = vec![0; row_bytes * height];
                self.reader.next_frame(&mut self.frame).map_err(|error| undecodable(path, &error))?;
            }
            self.frame.chunks_exact(row_bytes).nth(self.rows_read)
        } else {
            self.reader.next_row().map_err(|error| undecodable(path, &error))?.map(|row| row.data())
        };
        self.rows_read += 1;
        let row = row.filter(|row| row.len() == row_bytes);
        let row = row.ok_or_else(|| LoadError::new(path, "the PNG has fewer pixels than it declares"))?;
        if matches!(depth, BitDepth::Eight | BitDepth::Sixteen) {
            return Ok(row);
        }
        let bits = depth as usize;
        let sample = |x: usize| row[x * bits / 8] << (x * bits % 8) >> (8 - bits);
        self.unpacked.clear();
        self.unpacked.extend((0..width).map(sample));
        Ok(&self.unpacked)
    }
}

fn undecodable(path: &Path, error: &DecodingError) -> LoadError {
    LoadError::new(path, format!("the PNG cannot be decoded: {error}"))
}
