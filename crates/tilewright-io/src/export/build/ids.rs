//! Tiled's ids, which are numbers that only one layer or object of a map has.

use std::collections::HashSet;

use tilewright_core::Id;

/// Tiled's ids are signed, and it needs room for more.
const HIGHEST_KEPT: u32 = 1 << 30;

pub(super) struct Numbering {
    pub next: u32,
    given: HashSet<u32>,
}

impl Numbering {
    /// New numbers come after all of `ids`.
    pub fn new<'a>(ids: impl Iterator<Item = &'a Id>) -> Self {
        Self { next: ids.filter_map(as_number).max().unwrap_or(0) + 1, given: HashSet::new() }
    }

    /// The id's own number if it has one that is still free, and else a new one.
    pub fn take(&mut self, id: Option<&Id>) -> u32 {
        id.and_then(as_number).filter(|&number| self.given.insert(number)).unwrap_or_else(|| {
            self.next += 1;
            self.next - 1
        })
    }
}

fn as_number(id: &Id) -> Option<u32> {
    if let &Id::Number(number @ 1..=HIGHEST_KEPT) = id { Some(number) } else { None }
}
