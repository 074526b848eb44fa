//! A block's text into global tile ids, a few rows at a time.
//!
//! Nothing is decompressed beyond the cells that the block declares, and never all at once, so a compression
//! bomb costs no memory.

use std::borrow::Cow;
use std::io::{self, Cursor, ErrorKind, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::markup::gid;
use super::model::{Block, Encoding};
use crate::error::excerpt;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub(super) struct Gids<'a> {
    block: &'a Block<'a>,
    source: Source<'a>,
}

enum Source<'a> {
    /// The text that is left.
    Numbers(&'a [u8]),
    /// Four bytes to a cell, the lowest first.
    Bytes(Box<dyn Read + 'a>),
}

impl<'a> Gids<'a> {
    pub fn new(block: &'a Block<'a>) -> Result<Self, String> {
        if matches!(block.encoding, Encoding::Elements | Encoding::Csv) {
            return Ok(Self { block, source: Source::Numbers(block.text.as_bytes()) });
        }
        let bytes = Cursor::new(base64(&block.text)?);
        let reader: Box<dyn Read> = match block.encoding {
            // Tiled takes either header under either name.
            Encoding::Deflate if bytes.get_ref().starts_with(&GZIP_MAGIC) => Box::new(GzDecoder::new(bytes)),
            Encoding::Deflate => Box::new(ZlibDecoder::new(bytes)),
            Encoding::Zstd => Box::new(StreamingDecoder::new(bytes).map_err(damaged)?),
            _ => Box::new(bytes),
        };
        Ok(Self { block, source: Source::Bytes(reader) })
    }

    /// Fills `gids` with the next cells.
    pub fn read(&mut self, gids: &mut [u32]) -> Result<(), String> {
        let complete = match &mut self.source {
            Source::Numbers(text) => {
                let count = read_numbers(text, gids)?;
                gids[count..].fill(0);
                count == gids.len() || self.block.encoding == Encoding::Elements
            }
            Source::Bytes(reader) => {
                let complete = filled(reader.read_exact(bytemuck::cast_slice_mut(gids)))?;
                gids.iter_mut().for_each(|gid| *gid = u32::from_le(*gid));
                complete
            }
        };
        if complete { Ok(()) } else { Err(self.wrong_count("fewer")) }
    }

    /// Checks that no cell is left, and with that the checksum.
    pub fn finish(mut self) -> Result<(), String> {
        let more = match &mut self.source {
            Source::Numbers(text) => read_numbers(text, &mut [0])? > 0,
            Source::Bytes(reader) => reader.read(&mut [0]).map_err(damaged)? > 0,
        };
        if more { Err(self.wrong_count("more")) } else { Ok(()) }
    }

    fn wrong_count(&self, than: &str) -> String {
        let rect = self.block.rect;
        format!("the data has {than} than the {}x{} cells declared", rect.width(), rect.height())
    }
}

/// Takes numbers from the start of `text` until either runs out, and tells how many.
fn read_numbers(text: &mut &[u8], numbers: &mut [u32]) -> Result<usize, String> {
    let separates = |byte: &u8| *byte == b',' || byte.is_ascii_whitespace();
    for (count, number) in numbers.iter_mut().enumerate() {
        let rest = text.trim_ascii_start();
        if rest.is_empty() {
            return Ok(count);
        }
        // As in Tiled, nothing between two commas is an empty cell.
        let (digits, rest) = rest.split_at(rest.iter().position(separates).unwrap_or(rest.len()));
        let rest = rest.trim_ascii_start();
        *text = rest.strip_prefix(b",").unwrap_or(rest);
        let add = |sum: u32, &digit: &u8| sum.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?);
        // Scripts that write JSON may add a sign, or a fraction of zero.
        let spelled_otherwise = || gid(str::from_utf8(digits).ok()?);
        *number = digits.iter().try_fold(0, add).or_else(spelled_otherwise).ok_or_else(|| {
            format!("\"{}\" is not the number of a tile", excerpt(&String::from_utf8_lossy(digits)))
        })?;
    }
    Ok(numbers.len())
}

pub(super) fn base64(text: &str) -> Result<Vec<u8>, String> {
    let mut text = Cow::from(text.trim().as_bytes());
    if text.iter().any(u8::is_ascii_whitespace) {
        text.to_mut().retain(|byte| !byte.is_ascii_whitespace());
    }
    STANDARD_PAD_INDIFFERENT.decode(text).map_err(|error| format!("the data is not base64: {error}"))
}

fn filled(result: io::Result<()>) -> Result<bool, String> {
    match result {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(false),
        other => other.map(|()| true).map_err(damaged),
    }
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("the data cannot be decompressed: {error}")
}
