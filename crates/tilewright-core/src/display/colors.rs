//! Colour layers as display tiles.
//!
//! Colours belong to *nodes*: the cells' centres, and on a staggered grid also the points halfway between the
//! cells of a row. Nodes form a regular lattice on every grid, and display tile x,y lies between nodes x,y and
//! x+1,y+1. So one shader draws them all, from the four nodes around a pixel.

use glam::{DVec2, I64Vec2, Vec2, Vec4};

use super::tiles::DisplayTile;
use crate::basics::area::Area;
use crate::basics::color::{premultiplied, straight};
use crate::basics::geometry::Geometry;
use crate::model::cells::Grid;
use crate::model::value::Stored;
use crate::{Color, ColorSpace, Layer};

/// How a pixel gets its colour from the four nodes around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shading {
    /// The pixel blends the four nodes.
    Smooth,
    /// The pixel takes the nearest node.
    Nearest,
    /// Two opposite nodes are cells, and the pixel takes the one on its side of the edge between them.
    Diagonal {
        /// The normal of the edge between the two cells, if the cells are the top left and the bottom right node.
        normal: Vec2,
        /// Whether the top left node of display tile 0,0 is a cell. The tiles alternate like a chessboard.
        first_is_cell: bool,
    },
}

impl Shading {
    pub(crate) fn of(layer: &Layer) -> Self {
        match layer.geometry.staggered() {
            _ if layer.smooth() => Self::Smooth,
            None => Self::Nearest,
            Some(grid) => {
                Self::Diagonal { normal: grid.edge_normal(), first_is_cell: grid.is_center(I64Vec2::ZERO) }
            }
        }
    }

    /// The premultiplied colour at `within` a display tile, as `colors.wgsl` finds it. `node` gives those at the
    /// corners from 0,0 to 1,1.
    #[inline(always)]
    pub fn color(self, tile: I64Vec2, within: Vec2, node: impl Fn(i64, i64) -> Node) -> Vec4 {
        match self {
            Self::Smooth => {
                let row = |y| node(0, y).color.lerp(node(1, y).color, within.x);
                row(0).lerp(row(1), within.y)
            }
            Self::Nearest => node((within.x >= 0.5).into(), (within.y >= 0.5).into()).inside(),
            Self::Diagonal { normal, first_is_cell } => {
                let falling = ((tile.x + tile.y) & 1 == 0) == first_is_cell;
                let off = (within - 0.5) * Vec2::new(if falling { 1.0 } else { -1.0 }, 1.0);
                let lower = off.dot(normal) >= 0.0;
                node((lower == falling).into(), lower.into()).inside()
            }
        }
    }
}

/// A node's colour, ready to blend.
#[derive(Clone, Copy, Default)]
pub struct Node {
    color: Vec4,
    /// Whether it is past the layer's edge, where the nearest cell's colour repeats. An orthogonal grid needs only the clip.
    outside: bool,
}

impl Node {
    /// Unpacks the node at the top left corner of a display tile.
    #[inline]
    pub fn new(tile: DisplayTile, space: ColorSpace) -> Self {
        let [word, outside] = bytemuck::cast(tile);
        Self { color: premultiplied(Color::from_word(word), space), outside: outside != 0u32 }
    }

    #[inline(always)]
    fn inside(self) -> Vec4 {
        if self.outside { Vec4::ZERO } else { self.color }
    }
}

/// A colour layer's nodes.
#[derive(Clone, Copy)]
pub(crate) struct Nodes<'a> {
    pub geometry: &'a Geometry,
    pub cells: Area,
}

impl Nodes<'_> {
    /// The corners, in nodes, of what is drawn.
    pub fn clip(&self) -> [DVec2; 2] {
        let Area { x0, y0, x1, y1 } = self.cells;
        if self.geometry.staggered().is_none() {
            return [I64Vec2::new(x0, y0), I64Vec2::new(x1, y1)].map(|corner| corner.as_dvec2() - 0.5);
        }
        let node_from_pixel = self.geometry.pixel_from_node().inverse();
        self.geometry.extent(self.cells).map(|corner| node_from_pixel.transform_point2(corner))
    }

    /// A box around the cells that `nodes` read.
    pub fn cells_of(&self, nodes: Area) -> Area {
        let Some(grid) = self.geometry.staggered() else { return nodes };
        let ends = nodes.corner_points().into_iter().flat_map(|node| grid.cells_of_node(node.into()));
        let cells = ends.map(|cell| Area::new(cell.x, cell.y, 1, 1)).fold(Area::default(), Area::union);
        // The rows between the corners may be staggered the other way.
        grid.widened(cells)
    }

    /// Writes `nodes` to `out` in reading order. `words` is working space.
    pub fn resolve(&self, grid: &Grid, nodes: Area, out: &mut [DisplayTile], words: &mut Vec<u32>) {
        let Area { x0, y0, x1, y1 } = self.cells;
        let clamped = |cell: I64Vec2| cell.clamp(I64Vec2::new(x0, y0), I64Vec2::new(x1 - 1, y1 - 1));
        let [least, .., most] = self.cells_of(nodes).corner_points().map(|cell| clamped(cell.into()));
        let read = Area { x0: least.x, y0: least.y, x1: most.x + 1, y1: most.y + 1 };
        words.resize(read.count() as usize, 0);
        grid.read(read, words, read.width());
        let word_of = |cell: I64Vec2| words[read.index(clamped(cell).x, clamped(cell).y)];
        for (out, node) in out.iter_mut().zip(nodes.points().map(I64Vec2::from)) {
            let [cell, other] = self.geometry.staggered().map_or([node; 2], |grid| grid.cells_of_node(node));
            let word = halfway(word_of(cell), word_of(other));
            let is_outside = word != 0 && !self.geometry.is_orthogonal() && clamped(cell) != cell;
            *out = bytemuck::cast([word, u32::from(is_outside)]);
        }
    }
}

#[inline]
fn halfway(word: u32, other: u32) -> u32 {
    if word == other {
        return word;
    }
    let [color, other] = [word, other].map(|word| premultiplied(Color::from_word(word), ColorSpace::Gamma));
    straight(color.midpoint(other)).to_word()
}
