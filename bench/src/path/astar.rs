//! A* as a game would tune it: flat arrays that are never cleared, a binary heap, and ties broken towards the goal.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::hint::black_box;

use tilewright::Cell;
use tilewright::path::BLOCKED;

use super::flat::{DIAGONAL, Flat, STRAIGHT, octile};

/// The straight moves, and then the diagonal between each of them and the next.
const MOVES: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// All that a search reads of a cell, in eight bytes.
#[derive(Clone, Copy)]
struct Node {
    distance: u32,
    /// The search that `distance` and `parent` belong to.
    generation: u16,
    /// The move that reached it.
    parent: u8,
    cost: u8,
}

struct Open {
    /// The estimate of the whole path, and in the low half that of the rest of it.
    key: u64,
    cell: [u16; 2],
}

impl Ord for Open {
    fn cmp(&self, other: &Self) -> Ordering {
        other.key.cmp(&self.key)
    }
}

impl PartialOrd for Open {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Open {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Open {}

pub struct FlatAStar {
    stride: i32,
    nodes: Vec<Node>,
    generation: u16,
    open: BinaryHeap<Open>,
    path: Vec<usize>,
}

impl FlatAStar {
    pub fn new(flat: &Flat) -> Self {
        let nodes =
            flat.costs.iter().map(|&cost| Node { distance: 0, generation: 0, parent: 0, cost }).collect();
        Self { stride: flat.stride as i32, nodes, generation: 0, open: BinaryHeap::new(), path: Vec::new() }
    }

    /// Lists the cheapest path, and gives its cost.
    pub fn find(&mut self, from: Cell, to: Cell) -> Option<f64> {
        self.generation = self.generation.checked_add(1).unwrap_or_else(|| {
            self.nodes.iter_mut().for_each(|node| node.generation = 0);
            1
        });
        let (stride, generation, nodes) = (self.stride, self.generation, &mut self.nodes[..]);
        let offsets = MOVES.map(|[dx, dy]| (dy * stride + dx) as isize);
        let index = |x: i32, y: i32| ((y + 1) * stride + x + 1) as usize;
        let entry = |distance: u32, x: i32, y: i32| {
            let rest = octile(x.abs_diff(to.x), y.abs_diff(to.y));
            Open { key: u64::from(distance + rest) << 32 | u64::from(rest), cell: [x as u16, y as u16] }
        };
        let (start, goal) = (index(from.x, from.y), index(to.x, to.y));
        nodes[start] = Node { distance: 0, generation, ..nodes[start] };
        self.open.clear();
        self.open.push(entry(0, from.x, from.y));

        while let Some(Open { key, cell }) = self.open.pop() {
            let [x, y] = cell.map(i32::from);
            let (at, distance) = (index(x, y), (key >> 32) as u32 - key as u32);
            // A cell is pushed again when a shorter way to it is found, which leaves the older entry stale.
            if distance > nodes[at].distance {
                continue;
            }
            if at == goal {
                let back = |&at: &usize| {
                    (at != start).then(|| at.wrapping_add_signed(-offsets[usize::from(nodes[at].parent)]))
                };
                self.path.clear();
                self.path.extend(std::iter::successors(Some(goal), back));
                black_box(&self.path);
                return Some(f64::from(distance) / f64::from(STRAIGHT));
            }
            let mut relax = |way: usize, length: u32| {
                let node = &mut nodes[at.wrapping_add_signed(offsets[way])];
                let (cost, distance) = (u32::from(node.cost), distance + u32::from(node.cost) * length);
                if cost != BLOCKED && (node.generation != generation || distance < node.distance) {
                    *node = Node { distance, generation, parent: way as u8, ..*node };
                    self.open.push(entry(distance, x + MOVES[way][0], y + MOVES[way][1]));
                }
                cost != BLOCKED
            };
            let is_free = [0, 1, 2, 3].map(|way| relax(way, STRAIGHT));
            for way in 0..4 {
                if is_free[way] && is_free[(way + 1) % 4] {
                    relax(4 + way, DIAGONAL);
                }
            }
        }
        None
    }
}
