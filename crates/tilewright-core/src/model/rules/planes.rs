//! A window of numbers as bit planes.
//!
//! A plane has one bit for each cell of the window in reading order, with no gap between rows. Looking at a neighbour
//! is then one shift of the whole plane, whatever the window's shape.

use std::cell::OnceCell;

use super::program::{Class, Program};
use crate::basics::area::Area;

/// Converts between the cells of a window and their bits.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub area: Area,
    width: usize,
    /// `2^40 / width`, rounded up, which spares a division for each cell.
    reciprocal: u64,
}

impl Window {
    pub fn new(area: Area) -> Self {
        Self { area, width: area.width(), reciprocal: (1u64 << 40).div_ceil(area.width() as u64) }
    }

    /// The length of a plane.
    pub fn words(self) -> usize {
        (self.area.count() as usize).div_ceil(64)
    }

    #[inline]
    pub fn cell(self, word: usize, bit: u32) -> (i64, i64) {
        let index = word * 64 + bit as usize;
        let row = ((index as u64 * self.reciprocal) >> 40) as usize;
        (self.area.x0 + (index - row * self.width) as i64, self.area.y0 + row as i64)
    }

    #[inline]
    pub fn set(self, plane: &mut [u64], x: i64, y: i64) {
        let index = self.area.index(x, y);
        plane[index / 64] |= 1 << (index % 64);
    }

    /// The plane of the cells of `part`.
    pub fn plane_of(self, part: Area) -> Vec<u64> {
        let (mut plane, part) = (vec![0; self.words()], part.intersection(self.area));
        for y in (part.y0..part.y1).filter(|_| !part.is_empty()) {
            let (mut at, mut left) = (self.area.index(part.x0, y), part.width());
            while left > 0 {
                let count = left.min(64 - at % 64);
                plane[at / 64] |= u64::MAX >> (64 - count) << (at % 64);
                (at, left) = (at + count, left - count);
            }
        }
        plane
    }

    /// Clears the bits of the cells that `keep` refuses.
    #[inline]
    pub fn retain(self, plane: &mut [u64], mut keep: impl FnMut(i64, i64) -> bool) {
        for (at, word) in plane.iter_mut().enumerate() {
            *word = set_bits(*word).fold(0, |kept, bit| {
                let (x, y) = self.cell(at, bit);
                kept | u64::from(keep(x, y)) << bit
            });
        }
    }
}

#[inline]
pub(super) fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        bit
    })
}

#[inline]
pub(super) fn is_clear(plane: &[u64]) -> bool {
    plane.iter().fold(0, |all, word| all | word) == 0
}

/// The plane of the numbers that pass `test`.
#[inline]
pub(super) fn plane_where(numbers: &[u32], test: impl Fn(u32) -> bool) -> Vec<u64> {
    let word = |numbers: &[u32]| {
        // The comparisons run as vectors, and one multiplication gathers the low bits of eight bytes.
        let mut bytes = [0; 64];
        bytes.iter_mut().zip(numbers).for_each(|(byte, &number)| *byte = u8::from(test(number)));
        let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        bytes.as_chunks().0.iter().rfold(0, |word, eight| word << 8 | gather(eight))
    };
    numbers.chunks(64).map(word).collect()
}

/// The cells of one class. Most windows lack most numbers, which rules out most rules at no cost.
enum Members {
    None,
    All,
    /// A plane with padding at both ends.
    Some(Vec<u64>),
}

/// The planes of a program's classes, each made when a rule first needs it.
pub(super) struct Planes<'a> {
    program: &'a Program,
    window: Window,
    numbers: &'a [u32],
    whole: Vec<u64>,
    /// The cells that the number layer has.
    inside: Vec<u64>,
    padding: usize,
    sets: Vec<OnceCell<Vec<u64>>>,
    classes: Vec<OnceCell<Members>>,
}

impl<'a> Planes<'a> {
    pub fn new(program: &'a Program, window: Window, numbers: &'a [u32], inside: Area) -> Self {
        Self {
            program,
            window,
            numbers,
            whole: window.plane_of(window.area),
            inside: window.plane_of(inside),
            padding: program.radius as usize * (window.width + 1) / 64 + 2,
            sets: vec![OnceCell::new(); program.sets.len()],
            classes: program.classes.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    fn padded(&self, plane: impl Iterator<Item = u64>) -> Vec<u64> {
        let padding = std::iter::repeat_n(0, self.padding);
        padding.clone().chain(plane).chain(padding).collect()
    }

    fn members(&self, class: usize) -> &Members {
        self.classes[class].get_or_init(|| {
            let Class { set, is_among, has_outside } = self.program.classes[class];
            let among = self.sets[set].get_or_init(|| match *self.program.sets[set] {
                [only] => plane_where(self.numbers, |number| number == only),
                ref several => plane_where(self.numbers, |number| several.binary_search(&number).is_ok()),
            });
            let [invert, outside] = [!is_among, has_outside].map(|on| if on { u64::MAX } else { 0 });
            let words = among.iter().zip(&self.inside).zip(&self.whole);
            let plane = self.padded(
                words.map(|((among, inside), whole)| (among ^ invert) & inside | outside & whole & !inside),
            );
            match &plane[self.padding..][..self.whole.len()] {
                own if is_clear(own) => Members::None,
                own if own == self.whole => Members::All,
                _ => Members::Some(plane),
            }
        })
    }

    /// The words of a padded plane, with each cell's bit taken from the cell that lies `step` from it.
    #[inline]
    fn shifted<'p>(&self, plane: &'p [u64], step: [i32; 2]) -> impl Iterator<Item = u64> + use<'p> {
        let bits = (self.padding * 64)
            .wrapping_add_signed(step[1] as isize * self.window.width as isize + step[0] as isize);
        let (words, shift) = (&plane[bits / 64..], bits % 64);
        words.iter().zip(&words[1..]).map(move |(low, high)| low >> shift | high << 1 << (63 - shift))
    }

    /// Writes the cells of `open` that pass all `tests` to `out`, and says whether there are any. Cells that are `blind`
    /// take each neighbour to be like themselves.
    pub fn test(
        &self,
        tests: &[([i32; 2], usize)],
        open: &[u64],
        blind: Option<&[u64]>,
        out: &mut [u64],
    ) -> bool {
        if tests.iter().any(|&(_, class)| matches!(self.members(class), Members::None)) {
            return false;
        }
        out.copy_from_slice(open);
        tests.iter().all(|&(step, class)| {
            let Members::Some(plane) = self.members(class) else { return true };
            let (mut left, words) = (0, out.iter_mut().zip(self.shifted(plane, step)));
            let mut keep = |word: &mut u64, passed: u64| {
                *word &= passed;
                left |= *word;
            };
            match blind {
                None => words.for_each(|(word, passed)| keep(word, passed)),
                Some(blind) => (words.zip(blind).zip(&plane[self.padding..]))
                    .for_each(|(((word, passed), blind), own)| keep(word, passed & !blind | own & blind)),
            }
            left != 0
        })
    }

    /// The cells that have a number other than 0 within the program's radius.
    pub fn near_numbers(&self) -> Vec<u64> {
        let radius = self.program.radius as i32;
        [[1, 0], [0, 1]].into_iter().fold(
            plane_where(self.numbers, |number| number != 0),
            |mut near, [x, y]| {
                let plane = self.padded(near.iter().copied());
                for far in -radius..=radius {
                    near.iter_mut()
                        .zip(self.shifted(&plane, [x * far, y * far]))
                        .for_each(|(word, more)| *word |= more);
                }
                near
            },
        )
    }
}
