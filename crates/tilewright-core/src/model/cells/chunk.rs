//! A square of cells: its compressed body, and recent edits kept beside it.

use std::sync::Arc;

use super::packed::Packed;
use super::packer::pack;
use super::{ARC_HEADER_BYTES, CHUNK_CELLS, CHUNK_SHIFT, CHUNK_SIDE, Stamped, Words};
use crate::basics::area::Area;
use crate::basics::stamp::Stamp;
use crate::model::value::Stored;

/// Edits are merged into the body when there are this many, so that each pays a small part of one packing.
const MAX_EDITS: usize = 64;
/// Up to this many cells of a chunk are written as edits instead of packing it.
pub(crate) const FEW_CELLS: usize = 16;

#[derive(Clone)]
enum Body {
    Uniform(u32),
    Packed(Packed),
}

/// A cell's index, and its word.
type Edit = (u16, u32);

#[derive(Clone)]
pub(crate) struct Chunk {
    pub stamp: Stamp,
    body: Body,
    /// The cells that differ from the body, in reading order. Each change reallocates the list: a snapshot would force
    /// that anyway, and one allocation is one cache miss.
    edits: Option<Arc<[Edit]>>,
}

impl Default for Chunk {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Stamped for Chunk {
    #[inline]
    fn stamp(&self) -> Stamp {
        self.stamp
    }
}

impl Chunk {
    pub const EMPTY: Self = Self::uniform(0, Stamp::EMPTY);

    pub const fn uniform(word: u32, stamp: Stamp) -> Self {
        Self { stamp: if word == 0 { Stamp::EMPTY } else { stamp }, body: Body::Uniform(word), edits: None }
    }

    pub fn from_words(words: &Words, stamp: Stamp) -> Self {
        if words[1..] == words[..CHUNK_CELLS - 1] {
            Self::uniform(words[0], stamp)
        } else {
            Self { stamp, body: Body::Packed(pack(words)), edits: None }
        }
    }

    /// A chunk that is empty but for `cells`, which are in reading order.
    pub fn from_cells(cells: Vec<Edit>, stamp: Stamp) -> Self {
        if (1..=FEW_CELLS).contains(&cells.len()) {
            return Self { stamp, body: Body::Uniform(0), edits: Some(cells.into()) };
        }
        let mut words = [0; CHUNK_CELLS];
        cells.into_iter().for_each(|(index, word)| words[usize::from(index)] = word);
        Self::from_words(&words, stamp)
    }

    pub fn to_words(&self) -> Words {
        let mut words = [0; CHUNK_CELLS];
        self.read(Area::block(0, 0, CHUNK_SHIFT), &mut words, CHUNK_SIDE);
        words
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.stamp == Stamp::EMPTY
    }

    /// The word that all its cells hold, if it is stored as one.
    #[inline]
    pub fn uniform_word(&self) -> Option<u32> {
        if let (&Body::Uniform(word), None) = (&self.body, &self.edits) { Some(word) } else { None }
    }

    pub fn heap_bytes(&self) -> usize {
        let body = match &self.body {
            Body::Packed(packed) if !packed.is_plain() => packed.heap_bytes(),
            _ => 0,
        };
        body + self.edit_bytes()
    }

    /// The heap that it holds only until it is next packed.
    pub fn edit_bytes(&self) -> usize {
        if let Body::Packed(packed) = &self.body
            && packed.is_plain()
        {
            return packed.heap_bytes();
        }
        self.edits.as_ref().map_or(0, |edits| ARC_HEADER_BYTES + size_of_val::<[Edit]>(edits))
    }

    #[inline]
    fn edits(&self) -> &[Edit] {
        self.edits.as_deref().unwrap_or_default()
    }

    #[inline]
    fn find_edit(&self, index: usize) -> Result<usize, usize> {
        self.edits().binary_search_by_key(&(index as u16), |&(at, _)| at)
    }

    #[inline]
    fn body_word(&self, index: usize) -> u32 {
        match &self.body {
            Body::Uniform(word) => *word,
            Body::Packed(packed) => packed.get(index),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> u32 {
        self.find_edit(index).map_or_else(|_| self.body_word(index), |found| self.edits()[found].1)
    }

    /// Writes the cells of `part`, counted from the chunk's corner, to rows of `out` that are `stride` apart.
    #[inline]
    pub fn read<T: Stored>(&self, part: Area, out: &mut [T], stride: usize) {
        match &self.body {
            Body::Uniform(word) => {
                (0..part.height())
                    .for_each(|row| out[row * stride..][..part.width()].fill(T::from_word(*word)));
            }
            Body::Packed(packed) => packed.read(part, out, stride),
        }
        for &(at, word) in self.edits() {
            let (x, y) = (i64::from(at) % CHUNK_SIDE as i64, i64::from(at) / CHUNK_SIDE as i64);
            if part.contains(x, y) {
                out[(y - part.y0) as usize * stride + (x - part.x0) as usize] = T::from_word(word);
            }
        }
    }

    /// Leaves it uncompressed if there is no room for another edit, and says whether it did.
    pub fn unpack_if_full(&mut self) -> bool {
        let is_full = self.edits().len() == MAX_EDITS;
        if is_full {
            (self.body, self.edits) = (Body::Packed(Packed::plain(&self.to_words())), None);
        }
        is_full
    }

    /// The same cells compressed, if they are not now.
    pub fn repacked(&self) -> Option<Self> {
        matches!(&self.body, Body::Packed(it) if it.is_plain())
            .then(|| Self::from_words(&self.to_words(), self.stamp))
    }

    /// Changes a cell to a word that it does not hold yet.
    pub fn set(&mut self, index: usize, word: u32, stamp: Stamp) {
        if let Body::Packed(packed) = &mut self.body
            && packed.is_plain()
        {
            packed.set_plain(index, word);
            self.stamp = stamp;
            return;
        }
        let found = self.find_edit(index);
        if found.is_err() && self.edits().len() == MAX_EDITS {
            let mut words = self.to_words();
            words[index] = word;
            *self = Self::from_words(&words, stamp);
            return;
        }
        let undone = found.is_ok() && word == self.body_word(index);
        let (before, rest) = self.edits().split_at(found.unwrap_or_else(|at| at));
        let (edit, after) = ((!undone).then_some((index as u16, word)), &rest[usize::from(found.is_ok())..]);
        let edits: Arc<[Edit]> = before.iter().copied().chain(edit).chain(after.iter().copied()).collect();
        (self.stamp, self.edits) = (stamp, Some(edits).filter(|edits| !edits.is_empty()));
        if let (None, &Body::Uniform(word)) = (&self.edits, &self.body) {
            *self = Self::uniform(word, stamp);
        }
    }
}
