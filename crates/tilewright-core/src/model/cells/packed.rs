//! Reading a compressed chunk in place.
//!
//! A chunk is a list of entries in one of three compressed [`Form`]s, whichever is smallest. An entry has a code of a
//! few bits and, unless the form is dense, a one-byte position within its band of four rows. A table says
//! where each band's entries start, so one cell costs a search of a dozen bytes.
//!
//! DEFLATE over packed bits is about a sixth smaller, but must be unpacked whole, and so needs a cache of
//! decoded chunks with locks around it. Reading in place needs neither.
//!
//! Bytes: [`Header`], band starts, positions, palette, codes, padding.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::{ARC_HEADER_BYTES, CHUNK_CELLS, CHUNK_SIDE, Words};
use crate::basics::area::Area;
use crate::model::value::Stored;

pub(super) const BAND_CELLS: usize = 256;
pub(super) const BANDS: usize = CHUNK_CELLS / BAND_CELLS;
const BAND_ROWS: usize = BAND_CELLS / CHUNK_SIDE;
/// From this many columns on, unpacking whole bands is quicker than searching each row.
const WIDE: usize = 16;
/// Trailing bytes that let any code be read with one eight-byte load.
pub(super) const PADDING: usize = 7;
pub(super) const BAND_TABLE_BYTES: usize = 2 * (BANDS + 1);
const POSITIONS_AT: usize = size_of::<Header>() + BAND_TABLE_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// An entry holds until the next one. Each band starts with one. Suits terrain.
    Runs,
    /// An entry is one cell, and the rest are the background. Suits scattered details.
    Spots,
    /// An entry for every cell.
    Dense,
    /// Whole words follow the header, and can be written. It is for a chunk that is being edited a lot.
    Plain,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    /// Added to a code to give the value, when there is no palette.
    pub least: u32,
    pub background: u32,
    pub palette_at: u16,
    /// Equal to `palette_at` when there is no palette.
    pub codes_at: u16,
    pub code_bits: u16,
    pub form: u16,
}

/// A chunk with at least two different values, unless it is plain.
#[derive(Clone)]
pub(super) struct Packed(pub(super) Arc<[u8]>);

impl Packed {
    pub fn plain(words: &Words) -> Self {
        let header = Header { form: Form::Plain as u16, ..Header::zeroed() };
        Self([bytemuck::bytes_of(&header), bytemuck::cast_slice(words)].concat().into())
    }

    #[inline]
    pub fn is_plain(&self) -> bool {
        self.reader().form() == Form::Plain
    }

    /// It must be [plain](Self::is_plain).
    #[inline]
    pub fn set_plain(&mut self, index: usize, word: u32) {
        Arc::make_mut(&mut self.0)[size_of::<Header>()..].as_chunks_mut().0[index] = word.to_ne_bytes();
    }

    pub fn heap_bytes(&self) -> usize {
        (ARC_HEADER_BYTES + self.0.len()).next_multiple_of(size_of::<usize>())
    }

    #[inline]
    fn reader(&self) -> Reader<'_> {
        Reader { header: bytemuck::pod_read_unaligned(&self.0[..size_of::<Header>()]), bytes: &self.0 }
    }

    #[inline]
    pub fn get(&self, index: usize) -> u32 {
        let reader = self.reader();
        match reader.form() {
            Form::Plain => return reader.load(size_of::<Header>() + 4 * index),
            Form::Dense => return reader.value(index),
            Form::Runs | Form::Spots => {}
        }
        let (first, positions) = reader.band(index / BAND_CELLS);
        let reached = positions.partition_point(|&position| position <= index as u8);
        if reader.form() == Form::Runs || positions[..reached].last() == Some(&(index as u8)) {
            reader.value(first + reached - 1)
        } else {
            reader.header.background
        }
    }

    /// Writes the cells of `part`, counted from the chunk's corner, to rows of `out` that are `stride` apart.
    #[inline]
    pub fn read<T: Stored>(&self, part: Area, out: &mut [T], stride: usize) {
        let reader = self.reader();
        let first = |row: usize| (part.y0 as usize + row) * CHUNK_SIDE + part.x0 as usize;
        match reader.form() {
            Form::Spots => reader.read_spots(part, out, stride),
            Form::Runs if part.width() >= WIDE => reader.read_bands(part, out, stride),
            Form::Runs => {
                (0..part.height())
                    .for_each(|row| reader.read_runs(first(row), &mut out[row * stride..][..part.width()]));
            }
            Form::Plain => {
                let words = self.0[size_of::<Header>()..].as_chunks().0;
                for row in 0..part.height() {
                    let cells = out[row * stride..][..part.width()].iter_mut().zip(&words[first(row)..]);
                    cells.for_each(|(cell, &word)| *cell = T::from_word(u32::from_ne_bytes(word)));
                }
            }
            Form::Dense => {
                for row in 0..part.height() {
                    let cells = out[row * stride..][..part.width()].iter_mut().zip(first(row)..);
                    cells.for_each(|(cell, at)| *cell = T::from_word(reader.value(at)));
                }
            }
        }
    }

    #[cfg(test)]
    pub fn form(&self) -> Form {
        self.reader().form()
    }
}

struct Reader<'a> {
    header: Header,
    bytes: &'a [u8],
}

impl Reader<'_> {
    #[inline]
    fn form(&self) -> Form {
        match self.header.form {
            0 => Form::Runs,
            1 => Form::Spots,
            2 => Form::Dense,
            _ => Form::Plain,
        }
    }

    #[inline]
    fn load<T: Pod>(&self, at: usize) -> T {
        bytemuck::pod_read_unaligned(&self.bytes[at..at + size_of::<T>()])
    }

    /// The number of a band's first entry, and the positions of all its entries.
    #[inline]
    fn band(&self, band: usize) -> (usize, &[u8]) {
        let [first, end] = self.load::<[u16; 2]>(size_of::<Header>() + 2 * band).map(usize::from);
        (first, &self.bytes[POSITIONS_AT + first..POSITIONS_AT + end])
    }

    #[inline]
    fn value(&self, entry: usize) -> u32 {
        let Header { least, palette_at, codes_at, code_bits, .. } = self.header;
        let bit = entry * usize::from(code_bits);
        let window = u64::from_le(self.load(usize::from(codes_at) + bit / 8));
        let code = (window >> (bit % 8) & ((1 << code_bits) - 1)) as u32;
        if palette_at == codes_at {
            least + code
        } else {
            self.load(usize::from(palette_at) + 4 * code as usize)
        }
    }

    #[inline]
    fn read_runs<T: Stored>(&self, start: usize, out: &mut [T]) {
        let (first, positions) = self.band(start / BAND_CELLS);
        let start = start % BAND_CELLS;
        let mut next = positions.partition_point(|&position| usize::from(position) <= start);
        let mut done = 0;
        while done < out.len() {
            let end = positions.get(next).map_or(BAND_CELLS, |&position| position.into());
            let end = (end - start).min(out.len());
            out[done..end].fill(T::from_word(self.value(first + next - 1)));
            done = end;
            next += 1;
        }
    }

    /// Unpacks whole bands. Each run writes a fixed number of cells at a time and the next overwrites the
    /// excess, which spares most runs a mispredicted branch.
    fn read_bands<T: Stored>(&self, part: Area, out: &mut [T], stride: usize) {
        const AT_A_TIME: usize = 32;
        let mut cells = [T::from_word(0); BAND_CELLS + AT_A_TIME];
        for band in bands_of(part) {
            let (first, positions) = self.band(band);
            for (entry, &start) in positions.iter().enumerate() {
                let end = positions.get(entry + 1).map_or(BAND_CELLS, |&next| next.into());
                let run = [T::from_word(self.value(first + entry)); AT_A_TIME];
                for at in (start.into()..end).step_by(AT_A_TIME) {
                    cells[at..at + AT_A_TIME].copy_from_slice(&run);
                }
            }
            for y in (part.y0 as usize).max(band * BAND_ROWS)..(part.y1 as usize).min((band + 1) * BAND_ROWS)
            {
                let row = &cells[y % BAND_ROWS * CHUNK_SIDE + part.x0 as usize..][..part.width()];
                out[(y - part.y0 as usize) * stride..][..row.len()].copy_from_slice(row);
            }
        }
    }

    #[inline]
    fn read_spots<T: Stored>(&self, part: Area, out: &mut [T], stride: usize) {
        let (width, height) = (part.width(), part.height());
        (0..height).for_each(|row| out[row * stride..][..width].fill(T::from_word(self.header.background)));
        for band in bands_of(part) {
            let (first, positions) = self.band(band);
            for (entry, &position) in (first..).zip(positions) {
                let x = (usize::from(position) % CHUNK_SIDE).wrapping_sub(part.x0 as usize);
                let y =
                    (band * BAND_ROWS + usize::from(position) / CHUNK_SIDE).wrapping_sub(part.y0 as usize);
                if x < width && y < height {
                    out[y * stride + x] = T::from_word(self.value(entry));
                }
            }
        }
    }
}

#[inline]
fn bands_of(part: Area) -> std::ops::Range<usize> {
    part.y0 as usize / BAND_ROWS..(part.y1 as usize).div_ceil(BAND_ROWS)
}
