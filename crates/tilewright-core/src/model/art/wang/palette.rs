//! The tiles of one Wang set, as its brush chooses among them.

use rustc_hash::FxHashMap;

use super::{WangColor, flipped};
use crate::model::art::random::Weighted;
use crate::model::value::TILE_NUMBER;
use crate::{Flip, WangKind};

/// Stands for the distance between two colours that no chain of tiles joins. It is more than eight of any other.
const UNREACHABLE: u32 = 1 << 12;

/// A tile's colours, clockwise from its top edge. Those that the set's kind does not use are 0.
pub(crate) type Colors = [u8; 8];

pub(crate) struct Palette {
    /// A bit for each of the edges and corners that the set colours.
    pub used: u8,
    /// The stored tiles that have each combination of colours. The one with no colours is the empty cell.
    pub choices: Vec<(Colors, Weighted<u32>)>,
    /// By tile number, before any flip.
    colors: FxHashMap<u32, Colors>,
    /// The number of transitions that lead from one colour to another.
    distances: Vec<Vec<u32>>,
}

impl Palette {
    pub fn new(color: &WangColor) -> Self {
        let (set, used) = (color.set(), color.kind().used_parts());
        let (mut colors, mut groups) = (FxHashMap::default(), indexmap::IndexMap::<Colors, Vec<_>>::new());
        groups.insert([0; 8], vec![(0, 1.0)]);
        for tile in &set.tiles {
            let (own, stored) = (only(tile.colors, used), color.stored(tile));
            if tile.flip == Flip::NONE {
                colors.entry(stored.number()).or_insert(own);
            }
            if own != [0; 8] {
                groups.entry(own).or_default().push((stored.0.get(), tile.weight));
            }
        }
        let distances = distances(set.colors.len() + 1, groups.keys(), used);
        let choices = groups.into_iter().filter_map(|(colors, tiles)| Some((colors, Weighted::new(tiles)?)));
        Self { used, choices: choices.collect(), colors, distances }
    }

    /// The colours of a stored tile, if it is of the set.
    pub fn colors_of(&self, word: u32) -> Option<Colors> {
        Some(flipped(*self.colors.get(&(word & TILE_NUMBER))?, Flip::of_word(word)))
    }

    /// The number of transitions between the colours of two tiles, in all.
    pub fn distance(&self, from: Colors, to: Colors) -> u32 {
        from.into_iter().zip(to).map(|(from, to)| self.distances[usize::from(from)][usize::from(to)]).sum()
    }

    /// The most transitions that any two colours need.
    pub fn longest_distance(&self) -> u32 {
        self.distances.iter().flatten().copied().filter(|&it| it != UNREACHABLE).max().unwrap_or(0)
    }
}

impl WangKind {
    /// A bit for each edge and corner that it colours, clockwise from the top.
    pub(crate) fn used_parts(self) -> u8 {
        match self {
            Self::Corner => 0b1010_1010,
            Self::Edge => 0b0101_0101,
            Self::Mixed => u8::MAX,
        }
    }
}

/// `colors` with 0 wherever `parts` has no bit.
pub(crate) fn only(colors: Colors, parts: u8) -> Colors {
    std::array::from_fn(|at| colors[at] * (parts >> at & 1))
}

/// Searches breadth first from each colour. Two colours are one transition apart if a tile has both.
fn distances<'a>(count: usize, tiles: impl Iterator<Item = &'a Colors>, used: u8) -> Vec<Vec<u32>> {
    let mut neighbors = vec![Vec::new(); count];
    for tile in tiles {
        let colors = (0..8).filter(|at| used >> at & 1 == 1).map(|at| usize::from(tile[at]));
        colors.clone().for_each(|color| neighbors[color].extend(colors.clone().filter(|&it| it != color)));
    }
    for list in &mut neighbors {
        list.sort_unstable();
        list.dedup();
    }
    let from = |start: usize| {
        let (mut distances, mut queue) =
            (vec![UNREACHABLE; count], std::collections::VecDeque::from([start]));
        distances[start] = 0;
        while let Some(color) = queue.pop_front() {
            for &next in &neighbors[color] {
                if distances[next] == UNREACHABLE {
                    distances[next] = distances[color] + 1;
                    queue.push_back(next);
                }
            }
        }
        distances
    };
    (0..count).map(from).collect()
}
