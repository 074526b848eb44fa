//! A table whose entries are made on first use, and whose memory follows the entries that have been.

use std::sync::OnceLock;

const BLOCK_LENGTH: usize = 64;

type Block<T> = Box<[OnceLock<T>]>;

pub(super) struct LazyTable<T> {
    length: usize,
    blocks: Box<[OnceLock<Block<T>>]>,
}

impl<T> LazyTable<T> {
    pub fn new(length: u32) -> Self {
        let length = length as usize;
        Self { length, blocks: (0..length.div_ceil(BLOCK_LENGTH)).map(|_| OnceLock::new()).collect() }
    }

    /// The entry, if it has been made.
    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.blocks[index as usize / BLOCK_LENGTH].get()?[index as usize % BLOCK_LENGTH].get()
    }

    #[inline(always)]
    pub fn get_or_make(&self, index: u32, make: impl FnOnce() -> T) -> &T {
        match self.get(index) {
            Some(entry) => entry,
            None => self.make(index as usize, make),
        }
    }

    #[cold]
    #[inline(never)]
    fn make(&self, index: usize, make: impl FnOnce() -> T) -> &T {
        // This runs outside `get_or_init` because it may use the thread pool, whose threads may be the ones waiting here.
        let entry = make();
        let block = index / BLOCK_LENGTH;
        let blank =
            || (block * BLOCK_LENGTH..self.length).take(BLOCK_LENGTH).map(|_| OnceLock::new()).collect();
        self.blocks[block].get_or_init(blank)[index % BLOCK_LENGTH].get_or_init(|| entry)
    }
}
