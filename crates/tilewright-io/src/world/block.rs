//! A block of cells as a record: a palette and runs, deflated.

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};
use rustc_hash::FxHashMap;
use tilewright_core::store::{BLOCK_CELLS, Block};

use super::WorldErrorKind;
use super::error::{Fault, Result};
use super::record::{Key, Kind};

/// No block is longer before it is deflated: a cell adds at most a code of 10 bytes and a run of 3.
const MOST_BYTES: usize = 16 * BLOCK_CELLS;
/// The first level that fits its Huffman codes to the data, which is where the gain is.
const LEVEL: u32 = 2;

/// Holds what one thread reuses from block to block.
pub(super) struct BlockWriter {
    deflate: Compress,
    places: FxHashMap<Option<u32>, u64>,
}

impl BlockWriter {
    pub fn new() -> Self {
        Self { deflate: Compress::new(Compression::new(LEVEL), false), places: FxHashMap::default() }
    }

    /// The record, unless the block has nothing to save.
    pub fn encode(&mut self, block: &Block, code: impl Fn(u32) -> Result<u64>) -> Result<Option<Vec<u8>>> {
        let (mut palette, mut places, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
        let (mut start, mut runs) = (0, 0);
        self.places.clear();
        while start < BLOCK_CELLS {
            let mut length = run_length(&block.words[start..]);
            let mut kept = block.words[start] != 0;
            if let Some(edited) = &block.edited {
                (length, kept) = (run_length(&edited[start..][..length]), edited[start] != 0);
            }
            let (word, next) = (kept.then_some(block.words[start]), self.places.len() as u64);
            let place = *self.places.entry(word).or_insert(next);
            if place == next {
                put(&mut palette, word.map_or(Ok(0), |word| code(word).map(|code| code + 1))?);
            }
            put(&mut places, place);
            put(&mut lengths, length as u64);
            (start, runs) = (start + length, runs + 1);
        }
        if palette == [0] {
            return Ok(None);
        }
        let mut counts = Vec::new();
        put(&mut counts, self.places.len() as u64);
        put(&mut counts, runs);
        self.deflated(&[counts, palette, places, lengths].concat()).map(Some)
    }

    fn deflated(&mut self, plain: &[u8]) -> Result<Vec<u8>> {
        let mut record = Vec::with_capacity(plain.len() + plain.len() / 8 + 64);
        self.deflate.reset();
        match self.deflate.compress_vec(plain, &mut record, FlushCompress::Finish) {
            Ok(Status::StreamEnd) => Ok(record),
            _ => Err(Fault::new(WorldErrorKind::Io, "a block of cells cannot be compressed")),
        }
    }
}

/// Holds what one thread reuses from block to block.
pub(super) struct BlockReader {
    inflate: Decompress,
    plain: Vec<u8>,
}

impl BlockReader {
    pub fn new() -> Self {
        Self { inflate: Decompress::new(false), plain: vec![0; MOST_BYTES] }
    }

    pub fn decode(
        &mut self,
        record: &[u8],
        generated: bool,
        word: impl Fn(u64) -> Result<u32>,
    ) -> Result<Block> {
        self.inflate.reset(false);
        let status = self.inflate.decompress(record, &mut self.plain, FlushDecompress::Finish);
        if !matches!(status, Ok(Status::StreamEnd)) {
            return Err(undecodable());
        }
        let rest = &mut &self.plain[..self.inflate.total_out() as usize];
        let (entries, runs) = (take(rest)?, take(rest)?);
        let entry = |_| take(rest)?.checked_sub(1).map(&word).transpose();
        let palette: Vec<Option<u32>> = (0..entries).map(entry).collect::<Result<_>>()?;
        let value = |_| {
            let place = usize::try_from(take(rest)?).ok();
            place.and_then(|place| palette.get(place).copied()).ok_or_else(undecodable)
        };
        let values: Vec<Option<u32>> = (0..runs).map(value).collect::<Result<_>>()?;
        let empty = || Vec::with_capacity(BLOCK_CELLS);
        let mut block = Block { words: empty(), edited: generated.then(empty) };
        for value in values {
            let end = take(rest)?.saturating_add(block.words.len() as u64);
            if end > BLOCK_CELLS as u64 {
                return Err(undecodable());
            }
            block.words.resize(end as usize, value.unwrap_or(0));
            block.edited.iter_mut().for_each(|edited| edited.resize(end as usize, value.is_some().into()));
        }
        (block.words.len() == BLOCK_CELLS && rest.is_empty()).then_some(block).ok_or_else(undecodable)
    }
}

fn run_length(words: &[u32]) -> usize {
    words.iter().position(|&word| word != words[0]).unwrap_or(words.len())
}

/// Appends an unsigned LEB128 number.
fn put(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline]
fn take(bytes: &mut &[u8]) -> Result<u64> {
    let mut number = 0;
    for (at, &byte) in bytes.iter().take(10).enumerate() {
        number |= u64::from(byte & 0x7f) << (7 * at);
        if byte < 0x80 {
            *bytes = &bytes[at + 1..];
            return Ok(number);
        }
    }
    Err(undecodable())
}

#[cold]
fn undecodable() -> Fault {
    Key::named(Kind::Cells, "").damaged("cannot be decoded")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(plain: &[u8]) -> Result<Block> {
        BlockReader::new().decode(&BlockWriter::new().deflated(plain)?, true, |code| Ok(code as u32))
    }

    #[test]
    fn the_documented_example_decodes() {
        let block = decode(&[3, 3, 0, 8, 1, 0, 1, 2, 2, 1, 0xfd, 0x1f]).unwrap();
        assert_eq!(block.words[..4], [0, 0, 7, 0]);
        assert_eq!(block.edited.unwrap()[..4], [0, 0, 1, 1]);
    }

    #[test]
    fn a_wrong_block_is_refused_whatever_its_checksum() {
        let endless = [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1];
        let wrong: [&[u8]; 8] = [
            &[],
            &[1, 1, 5, 0, 0xff, 0x1f],
            &[1, 1, 5, 0, 0x81, 0x20],
            &[1, 1, 5, 1, 0x80, 0x20],
            &[1, 1, 5, 0, 0x80, 0x20, 0],
            &[&endless[..], &endless].concat(),
            &[&[1, 1, 5, 0][..], &endless].concat(),
            &vec![1; 100 * MOST_BYTES],
        ];
        assert!(decode(&[1, 1, 5, 0, 0x80, 0x20]).is_ok());
        assert!(wrong.iter().all(|plain| decode(plain).is_err()));
    }
}
