//! A square of cells: its compressed body, and recent edits kept beside it.

use std::sync::Arc;

use super::packed::Packed;
use super::packer::pack;
use super::{ARC_HEADER_BYTES, CHUNK_CELLS, CHUNK_SHIFT, CHUNK_SIDE, Words};
use crate::area::Area;
use crate::stamp::Stamp;
use crate::value::Stored;

/// Edits are merged into the body when there are this many, so that each pays a small part of one packing.
const MOST_EDITS: usize = 64;

#[derive(Clone)]
enum Body {
    Uniform(u32),
    Packed(Packed),
}

/// Cells that differ from the body, in reading order.
#[derive(Clone, Default)]
struct Edits(Vec<(u16, u32)>);

#[derive(Clone)]
pub(crate) struct Chunk {
    pub stamp: Stamp,
    body: Body,
    edits: Option<Arc<Edits>>,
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

    pub fn to_words(&self) -> Words {
        let mut words = [0; CHUNK_CELLS];
        self.read(Area::block(0, 0, CHUNK_SHIFT), &mut words, CHUNK_SIDE);
        words
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.stamp == Stamp::EMPTY
    }

    pub fn heap_bytes(&self) -> usize {
        let body = match &self.body {
            Body::Uniform(_) => 0,
            Body::Packed(packed) => packed.heap_bytes(),
        };
        body + self.edit_bytes()
    }

    pub fn edit_bytes(&self) -> usize {
        self.edits.as_ref().map_or(0, |edits| {
            ARC_HEADER_BYTES + size_of::<Edits>() + edits.0.capacity() * size_of::<(u16, u32)>()
        })
    }

    #[inline]
    fn edits(&self) -> &[(u16, u32)] {
        self.edits.as_ref().map_or(&[], |edits| &edits.0)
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

    /// Changes a cell to a word that it does not hold yet.
    pub fn set(&mut self, index: usize, word: u32, stamp: Stamp) {
        let found = self.find_edit(index);
        if found.is_err() && self.edits().len() == MOST_EDITS {
            let mut words = self.to_words();
            words[index] = word;
            *self = Self::from_words(&words, stamp);
            return;
        }
        let undone = found.is_ok() && word == self.body_word(index);
        let edits = &mut Arc::make_mut(self.edits.get_or_insert_default()).0;
        match found {
            Ok(at) if undone => drop(edits.remove(at)),
            Ok(at) => edits[at].1 = word,
            Err(at) => edits.insert(at, (index as u16, word)),
        }
        self.stamp = stamp;
        if edits.is_empty() {
            self.edits = None;
            if let Body::Uniform(word) = self.body {
                *self = Self::uniform(word, stamp);
            }
        }
    }
}
