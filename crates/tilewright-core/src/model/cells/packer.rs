//! Compressing a chunk into the smallest of the forms that [`packed`](super::packed) reads.

use super::packed::{BAND_CELLS, BAND_TABLE_BYTES, BANDS, Form, Header, PADDING, Packed};
use super::{CHUNK_CELLS, Words};

/// Compresses cells that are not all the same.
pub(super) fn pack(words: &Words) -> Packed {
    let runs = indices_where(|at| at % BAND_CELLS == 0 || words[at] != words[at.saturating_sub(1)]);
    let background = majority(words, &runs);
    let spot_count = words.iter().filter(|&&word| word != background).count();
    let (form, entries) = if spot_count < runs.len() {
        (Form::Spots, indices_where(|at| words[at] != background))
    } else {
        (Form::Runs, runs)
    };
    let values: Vec<u32> = entries.iter().map(|&at| words[usize::from(at)]).collect();
    let coding = Coding::shortest(&values);
    // No dense chunk is smaller than one bit to a cell, so most chunks need not try it.
    let sparse_bytes = BAND_TABLE_BYTES + entries.len() + coding.bytes(values.len());
    if sparse_bytes > CHUNK_CELLS / 8 {
        let dense = Coding::shortest_among(&[&values[..], &[background]].concat(), CHUNK_CELLS);
        if dense.bytes(CHUNK_CELLS) <= sparse_bytes {
            return assemble(Form::Dense, &[], words, &dense, background);
        }
    }
    assemble(form, &entries, &values, &coding, background)
}

fn indices_where(keep: impl Fn(usize) -> bool) -> Vec<u16> {
    let mut indices = Vec::with_capacity(CHUNK_CELLS / 8);
    for start in (0..CHUNK_CELLS).step_by(32) {
        // Gathering bits first lets the comparisons run as vectors, without a branch to a cell.
        let mut bits = (0..32).fold(0u32, |bits, bit| bits | u32::from(keep(start + bit)) << bit);
        while bits != 0 {
            indices.push(start as u16 + bits.trailing_zeros() as u16);
            bits &= bits - 1;
        }
    }
    indices
}

/// The value of more than half of the cells if there is one, and else any of them (Boyer and Moore's vote).
fn majority(words: &Words, runs: &[u16]) -> u32 {
    let ends = runs[1..].iter().copied().chain([CHUNK_CELLS as u16]);
    let (mut leader, mut lead) = (words[0], 0);
    for (&start, end) in runs.iter().zip(ends) {
        let (value, votes) = (words[usize::from(start)], i32::from(end - start));
        lead += if value == leader { votes } else { -votes };
        if lead < 0 {
            (leader, lead) = (value, -lead);
        }
    }
    leader
}

/// A chunk has few different values, so a small direct-mapped cache spares most sorting and searching.
const RECENT: usize = 256;

fn recent_index(value: u32) -> usize {
    (value.wrapping_mul(0x9e37_79b9) >> 24) as usize
}

/// How values become codes: by their offset from the least, or by their index in a palette.
struct Coding {
    least: u32,
    palette: Vec<u32>,
    bits: u32,
}

impl Coding {
    fn shortest(values: &[u32]) -> Self {
        Self::shortest_among(values, values.len())
    }

    /// The coding for `count` entries whose values all appear in `values`.
    fn shortest_among(values: &[u32], count: usize) -> Self {
        let bits_for = |greatest: u32| (u32::BITS - greatest.leading_zeros()).max(1);
        let (least, greatest) =
            values.iter().fold((u32::MAX, 0), |(low, high), &v| (low.min(v), high.max(v)));
        let by_offset = Self { least, palette: Vec::new(), bits: bits_for(greatest - least) };
        // A palette could save a bit or two here, which is not worth the sorting.
        if by_offset.bits <= 5 {
            return by_offset;
        }
        let mut recent = [values[0]; RECENT];
        let is_new = |&&value: &&u32| std::mem::replace(&mut recent[recent_index(value)], value) != value;
        let mut palette: Vec<u32> = values[..1].iter().chain(values.iter().filter(is_new)).copied().collect();
        palette.sort_unstable();
        palette.dedup();
        let by_index = Self { least: 0, bits: bits_for(palette.len() as u32 - 1), palette };
        if by_index.bytes(count) < by_offset.bytes(count) { by_index } else { by_offset }
    }

    fn bytes(&self, count: usize) -> usize {
        4 * self.palette.len() + (count * self.bits as usize).div_ceil(8)
    }
}

fn assemble(form: Form, entries: &[u16], values: &[u32], coding: &Coding, background: u32) -> Packed {
    let size = size_of::<Header>() + BAND_TABLE_BYTES + entries.len() + coding.bytes(values.len()) + PADDING;
    let mut bytes = Vec::with_capacity(size);
    bytes.resize(size_of::<Header>(), 0);
    if form != Form::Dense {
        for band in 0..=BANDS {
            let first = entries.partition_point(|&at| usize::from(at) < band * BAND_CELLS);
            bytes.extend((first as u16).to_ne_bytes());
        }
        bytes.extend(entries.iter().map(|&at| at as u8));
    }
    let palette_at = bytes.len() as u16;
    bytes.extend_from_slice(bytemuck::cast_slice(&coding.palette));
    let codes_at = bytes.len() as u16;
    let code_bits = coding.bits as u16;
    let header =
        Header { least: coding.least, background, palette_at, codes_at, code_bits, form: form as u16 };
    bytes[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));

    let mut recent = [(0, None); RECENT];
    (0..).zip(&coding.palette).for_each(|(code, &value)| recent[recent_index(value)] = (value, Some(code)));
    let (mut window, mut filled) = (0u64, 0);
    for &value in values {
        let code = match recent[recent_index(value)] {
            _ if coding.palette.is_empty() => value - coding.least,
            (known, Some(code)) if known == value => code,
            _ => coding.palette.partition_point(|&entry| entry < value) as u32,
        };
        window |= u64::from(code) << filled;
        filled += coding.bits;
        if filled >= 32 {
            bytes.extend((window as u32).to_le_bytes());
            window >>= 32;
            filled -= 32;
        }
    }
    bytes.extend_from_slice(&window.to_le_bytes()[..filled.div_ceil(8) as usize]);
    bytes.extend([0; PADDING]);
    Packed(bytes.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::basics::area::Area;

    /// Checks every way of reading `words` back, and returns how they were packed.
    fn round_trip(words: &Words, rng: &mut fastrand::Rng) -> Packed {
        let packed = pack(words);
        assert!((0..CHUNK_CELLS).all(|at| packed.get(at) == words[at]));
        let (x, y) = (rng.i64(0..64), rng.i64(0..64));
        for part in [Area::new(0, 0, 64, 64), Area::new(x, y, rng.i64(1..=64 - x), rng.i64(1..=64 - y))] {
            let mut out = vec![7u32; part.count() as usize];
            packed.read(part, &mut out, part.width());
            assert!(part.points().map(|(x, y)| words[(y * 64 + x) as usize]).eq(out));
        }
        packed
    }

    #[test]
    fn every_form_and_code_width_reads_back() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut forms = Vec::new();
        for round in 0..600 {
            let spread = u32::MAX >> (round % 32);
            let least = rng.u32(..=u32::MAX - spread);
            let kinds = [2, 5, 300, 9000][rng.usize(..4)];
            let palette: Vec<u32> = (0..kinds).map(|_| least + rng.u32(..=spread)).collect();
            let (change, holds) = ([0.002, 0.05, 0.4, 1.0][rng.usize(..4)], rng.bool());
            let mut held = palette[0];
            let mut words: Words = std::array::from_fn(|_| {
                let value = if rng.f32() < change { palette[rng.usize(..kinds)] } else { held };
                held = if holds { value } else { held };
                value
            });
            words[rng.usize(1..CHUNK_CELLS)] = words[0] ^ 1;
            forms.push(round_trip(&words, &mut rng).form());
        }
        assert!([Form::Runs, Form::Spots, Form::Dense].iter().all(|form| forms.contains(form)));
    }

    #[test]
    fn each_kind_of_content_gets_its_small_form() {
        let mut rng = fastrand::Rng::with_seed(2);
        let coast: Words = std::array::from_fn(|at| 1 + u32::from(at % 64 > at / 64));
        let flowers: Words = std::array::from_fn(|at| if at % 40 == 0 { 9 + at as u32 % 7 } else { 0 });
        let flipped: Words = std::array::from_fn(|_| 5 | rng.u32(..8) << 29);
        for (words, form, most) in
            [(coast, Form::Runs, 230), (flowers, Form::Spots, 230), (flipped, Form::Dense, 1620)]
        {
            let packed = round_trip(&words, &mut rng);
            assert_eq!(packed.form(), form);
            assert!(packed.heap_bytes() <= most, "{form:?} takes {}", packed.heap_bytes());
        }
    }
}
