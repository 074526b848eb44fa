//! Flood fill: the cells that are like one cell, and joined to it across edges.
//!
//! The region is found a block at a time, so that a frame can stop in between. Nothing is painted until all of it is
//! known, so a region that never ends is refused with the map as it was.

use std::collections::{BTreeMap, HashMap};

use tilewright::{Cell, Error, LayerId, Map, Value, WangColor, WangPart};

use super::footprint::unbounded_grid;
use super::ink::cells_of;
use crate::shared::internals::Area;

pub const BLOCK_SHIFT: u32 = 6;
const SIDE: usize = 1 << BLOCK_SHIFT;
/// The most cells that a fill or a rectangle paints.
pub const MAX_CELLS: u64 = 1 << 28;
/// In a layer without bounds, a region that is larger than this is taken to have no end.
const MAX_CELLS_ENCLOSED: u64 = 1 << 20;

/// A bit for each cell of a block, by row.
type Bits = [u64; SIDE];
type BlockNumber = (i64, i64);

pub struct Flood {
    layer: LayerId,
    grid: Map,
    start: Value,
    /// Whether tiles count as alike if they have the same Wang colours, as a set's variants do.
    by_wang_colors: bool,
    alike: HashMap<Value, bool>,
    /// For each block that was reached: the cells that are like the start, and those of them that are in the region.
    blocks: HashMap<BlockNumber, Box<[Bits; 2]>>,
    /// The cells from which the search goes on.
    seeds: BTreeMap<BlockNumber, Vec<Cell>>,
    count: u64,
}

impl Flood {
    pub fn new(map: &Map, layer: LayerId, start: Cell, by_wang_colors: bool) -> Result<Self, Error> {
        Ok(Self {
            layer,
            grid: unbounded_grid(map, map.layer(layer).cell_size())?,
            start: map.layer(layer).get(start),
            by_wang_colors,
            alike: HashMap::new(),
            blocks: HashMap::new(),
            seeds: [(block_of(start), vec![start])].into(),
            count: 0,
        })
    }

    /// Searches one more block, and tells whether there was one.
    pub fn search(&mut self, map: &Map) -> Result<bool, Error> {
        let Some((number, mut stack)) = self.seeds.pop_first() else { return Ok(false) };
        let mut block = match self.blocks.remove(&number) {
            Some(block) => block,
            None => Box::new([self.read(map, number)?, [0; SIDE]]),
        };
        let [alike, reached] = &mut *block;
        while let Some(cell) = stack.pop() {
            let (row, bit) = (cell.y as usize % SIDE, 1 << (cell.x as usize % SIDE));
            if alike[row] & !reached[row] & bit == 0 {
                continue;
            }
            reached[row] |= bit;
            self.count += 1;
            for next in self.grid.neighbors(cell) {
                match block_of(next) {
                    same if same == number => stack.push(next),
                    other => self.seeds.entry(other).or_default().push(next),
                }
            }
        }
        self.blocks.insert(number, block);
        match map.layer(self.layer).bounds() {
            None if self.count > MAX_CELLS_ENCLOSED => Err(Error::TooLarge(
                "on an endless map, a fill must be enclosed within as many cells as 1024x1024".into(),
            )),
            _ => check_size(self.count).map(|()| true),
        }
    }

    /// The region that has been found, as rectangles.
    pub fn take_areas(&mut self) -> impl Iterator<Item = Area> + use<> {
        let blocks = BTreeMap::from_iter(std::mem::take(&mut self.blocks));
        blocks.into_iter().flat_map(|((x, y), block)| rectangles(Area::block(x, y, BLOCK_SHIFT), &block[1]))
    }

    /// The cells of a block that are like the start.
    fn read(&mut self, map: &Map, (x, y): BlockNumber) -> Result<Bits, Error> {
        let (layer, mut bits) = (map.layer(self.layer), [0; SIDE]);
        for (x, y) in Area::block(x, y, BLOCK_SHIFT).intersection(cells_of(map, self.layer)).points() {
            let value = layer.get(Cell::new(x as i32, y as i32));
            if value == Value::NotLoaded {
                return Err(Error::TooLarge("the fill reaches generated land that is not loaded".into()));
            }
            let has_same_colors =
                || wang_colors(map, value).is_some_and(|it| Some(it) == wang_colors(map, self.start));
            if value == self.start
                || (self.by_wang_colors && *self.alike.entry(value).or_insert_with(has_same_colors))
            {
                bits[y as usize % SIDE] |= 1 << (x as usize % SIDE);
            }
        }
        Ok(bits)
    }
}

pub fn check_size(cells: u64) -> Result<(), Error> {
    match cells {
        ..=MAX_CELLS => Ok(()),
        _ => Err(Error::TooLarge("a fill or a rectangle covers at most as many cells as 16384x16384".into())),
    }
}

fn block_of(cell: Cell) -> BlockNumber {
    ((cell.x >> BLOCK_SHIFT).into(), (cell.y >> BLOCK_SHIFT).into())
}

/// The colours at each edge and corner of a tile, if it has any.
fn wang_colors(map: &Map, value: Value) -> Option<[Vec<WangColor>; 8]> {
    let Value::Tile(tile) = value else { return None };
    let colors = WangPart::ALL.map(|part| Vec::from_iter(map.wang_colors(tile, part)));
    colors.iter().any(|at| !at.is_empty()).then_some(colors)
}

/// The set bits as rectangles. Equal rows are joined, so that a full block is written at once.
fn rectangles(block: Area, bits: &Bits) -> Vec<Area> {
    let (mut areas, mut y) = (Vec::new(), block.y0);
    for rows in bits.chunk_by(|a, b| a == b) {
        let (mut left, height) = (rows[0], rows.len() as i64);
        while left != 0 {
            let start = left.trailing_zeros();
            let width = (left >> start).trailing_ones();
            areas.push(Area::new(block.x0 + i64::from(start), y, width.into(), height));
            left &= u64::MAX.unbounded_shl(start + width);
        }
        y += height;
    }
    areas
}
