//! Matches into stacks of tiles.

use glam::{I64Vec2, Vec2};
use rustc_hash::FxHashMap;

use super::compile::signs;
use super::matching::{Input, Matches, in_steps};
use super::planes::{Window, set_bits};
use super::program::{Program, Variant};
use super::random::roll;
use crate::basics::area::Area;
use crate::model::cells::{CellBuffer, StackList};
use crate::model::value::Stored;
use crate::{Cell, StackedTile};

/// The cells that rules give for an area, in reading order and nearly as chunks hold them.
pub(super) struct Derived {
    pub area: Area,
    /// Each cell's colour or top tile.
    pub words: Vec<u32>,
    /// The tiles of stacks.
    pub palette: Vec<StackedTile>,
    /// For each depth, each cell's index into the palette, from 1. It is 0 above a stack, and in a plain cell.
    pub depths: Vec<Vec<u32>>,
}

impl Derived {
    /// The stack of the cell at this index, which is empty if the cell is plain.
    pub fn stack(&self, at: usize) -> impl Iterator<Item = StackedTile> {
        let entries = self.depths.iter().map_while(move |depth| depth[at].checked_sub(1));
        entries.map(|entry| self.palette[entry as usize])
    }

    pub fn stacks(&self) -> StackList {
        let cells = self.area.points().enumerate().take_while(|_| !self.depths.is_empty());
        cells
            .flat_map(|(at, (x, y))| self.stack(at).map(move |tile| (Cell::new(x as i32, y as i32), tile)))
            .collect()
    }

    pub fn into_buffer(self) -> CellBuffer {
        CellBuffer { area: self.area, stacks: self.stacks(), words: self.words, tints: Vec::new() }
    }
}

impl Program {
    /// The cells of `area`, from numbers that cover all that exists of its [window](Self::window). Both count steps.
    pub fn derive_from(&self, area: Area, numbers: &CellBuffer, step: u32) -> CellBuffer {
        let window = self.window(area);
        let input =
            Input { window: Window::new(window), numbers: &numbers.words_in(window), mask: None, step };
        self.derive(area, input).into_buffer()
    }

    /// The cells of `area`, from the input of its [window](Self::window).
    pub(super) fn derive(&self, area: Area, input: Input) -> Derived {
        let (count, cells) = (area.count() as usize, in_steps(self.cells, input.step));
        let mut out = Derived { area, words: vec![0; count], palette: Vec::new(), depths: Vec::new() };
        if self.recipe.tileset.is_none() {
            for (word, (x, y)) in out.words.iter_mut().zip(area.points()) {
                let number = Some(input.numbers[input.window.area.index(x, y)]).filter(|&number| number != 0);
                *word = number.and_then(|it| self.recipe.colors.get(&it)).map_or(0, |color| color.to_word());
            }
            return out;
        }
        let all = self.matches(self.origins(area).intersection(cells), input);
        if all.is_empty() {
            return out;
        }
        let (states, known) = (vec![0; count], vec![0; self.tiles.len()]);
        let mut stacker = Stacker { program: self, cells, out, states, known, moved: FxHashMap::default() };
        all.iter().rev().for_each(|matches| stacker.lay_rule(matches, input.window));
        stacker.out
    }
}

/// Tiles past this many in one cell are left out.
const MAX_HEIGHT: u32 = 255;

struct Stacker<'a> {
    program: &'a Program,
    /// The cells that the layer has.
    cells: Area,
    out: Derived,
    /// For each cell, the height of its stack. Past `MAX_HEIGHT` it is a plain tile, by its index in the program.
    states: Vec<u32>,
    /// For each of the program's tiles, its entry in the palette, or 0.
    known: Vec<u32>,
    /// The entries of tiles that have a further offset.
    moved: FxHashMap<[u32; 5], u32>,
}

impl Stacker<'_> {
    /// Goes by cell and then by flip, which is the order in which LDtk draws a rule's tiles.
    fn lay_rule(&mut self, Matches { rule, any, variants }: &Matches, window: Window) {
        let ranges = self.program.recipe.rules[rule.index].random_offset;
        let is_random = ranges != [[0; 2]; 2];
        for (word, &cells) in any.iter().enumerate() {
            for bit in set_bits(cells) {
                let (x, y) = window.cell(word, bit);
                for (nth, variant) in rule.variants.iter().enumerate() {
                    if variants[nth * any.len() + word] >> bit & 1 == 0 {
                        continue;
                    }
                    let Variant { flips, choices, .. } = variant;
                    let seed = rule.seed.wrapping_add(*flips);
                    let choice = if choices.len() == 1 { 0 } else { roll(seed, x, y, choices.len() as u32) };
                    let pick = |seed: i32, [least, most]: [i32; 2]| {
                        (least + roll(seed, x, y, most.abs_diff(least) + 1) as i32) as f32
                    };
                    let offset = is_random.then(|| {
                        let picked =
                            Vec2::new(pick(seed, ranges[0]), pick(rule.seed.wrapping_add(1), ranges[1]));
                        picked * signs(*flips).as_vec2()
                    });
                    for &(step, tile) in &choices[choice as usize] {
                        self.lay(x + step.x, y + step.y, tile, offset);
                    }
                }
            }
        }
    }

    #[inline]
    fn lay(&mut self, x: i64, y: i64, tile: usize, offset: Option<Vec2>) {
        if offset.is_some() || !self.out.area.contains(x, y) {
            return self.lay_moved(x, y, tile, offset.unwrap_or_default());
        }
        let (at, stacked) = (self.out.area.index(x, y), &self.program.tiles[tile]);
        if self.states[at] == 0 && stacked.order() == 0 && stacked.is_in_place() {
            (self.states[at], self.out.words[at]) = (MAX_HEIGHT + 1 + tile as u32, stacked.tile().0.get());
        } else {
            let entry = self.entry_of(tile);
            self.push(at, entry);
        }
    }

    /// A tile that falls past the layer's edge is kept in the nearest cell, with an offset.
    fn lay_moved(&mut self, x: i64, y: i64, tile: usize, offset: Vec2) {
        let (cells, wanted) = (self.cells, I64Vec2::new(x, y));
        let cell = wanted.clamp(I64Vec2::new(cells.x0, cells.y0), I64Vec2::new(cells.x1 - 1, cells.y1 - 1));
        if !self.out.area.contains(cell.x, cell.y) || (cell != wanted && self.program.square.is_none()) {
            return;
        }
        let (stacked, past) =
            (self.program.tiles[tile], (wanted - cell) * self.program.square.unwrap_or_default());
        let stacked = stacked.with_offset((Vec2::from(stacked.offset()) + offset + past.as_vec2()).into());
        let (at, palette) = (self.out.area.index(cell.x, cell.y), &mut self.out.palette);
        let entry = *self.moved.entry(stacked.bits()).or_insert_with(|| {
            palette.push(stacked);
            palette.len() as u32
        });
        self.push(at, entry);
    }

    #[inline]
    fn entry_of(&mut self, tile: usize) -> u32 {
        if self.known[tile] == 0 {
            self.out.palette.push(self.program.tiles[tile]);
            self.known[tile] = self.out.palette.len() as u32;
        }
        self.known[tile]
    }

    #[inline]
    fn push(&mut self, at: usize, entry: u32) {
        if let Some(plain) = self.states[at].checked_sub(MAX_HEIGHT + 1) {
            let bottom = self.entry_of(plain as usize);
            self.states[at] = 0;
            self.put(at, bottom);
        }
        if self.states[at] < MAX_HEIGHT {
            self.put(at, entry);
            self.out.words[at] = self.out.palette[entry as usize - 1].tile().0.get();
        }
    }

    #[inline]
    fn put(&mut self, at: usize, entry: u32) {
        let depth = self.states[at] as usize;
        if depth == self.out.depths.len() {
            self.out.depths.push(vec![0; self.states.len()]);
        }
        self.out.depths[depth][at] = entry;
        self.states[at] += 1;
    }
}
