//! A tile layer's cells and stacks as quads.

use glam::{I64Vec2, Vec2};
use rustc_hash::FxHashMap;

use super::layout::parts_showing;
use super::quad::{Owner, PlacedQuad};
use crate::basics::area::Area;
use crate::model::art::Art;
use crate::model::art::pose::Pose;
use crate::model::cells::CellPlanes;
use crate::model::layer::hints::TALLEST_COLUMN;
use crate::model::value::{TILE_NUMBER, tint_of_word};
use crate::{Cell, Layer};

/// The quads that touch `pixels`, in drawing order.
pub(super) fn lay_out(layer: &Layer, planes: &CellPlanes, art: &Art, pixels: Area) -> Vec<PlacedQuad> {
    let (cells, corners) = (layer.cells_showing_in(pixels).intersection(layer.cells), pixels.corners());
    let mut builder =
        QuadBuilder { layer, planes, art, known: [CachedTile::default(); 64], columns: FxHashMap::default() };
    let (_, first) = layer.draw_order_key(Cell::new(cells.x0 as i32, cells.y0 as i32), 0);
    let (mut quads, mut keys) = (Vec::new(), Vec::new());
    let mut push = |quad: PlacedQuad, cell: Cell, order: u32| {
        if quad.touches(corners) {
            let (order, (row, along)) = layer.draw_order_key(cell, order);
            keys.push(((order, ((row - first.0) << 32) + along - first.1), quads.len() as u32));
            quads.push(quad);
        }
    };

    let (mut words, mut stacked) = (Vec::<u32>::new(), Vec::new());
    for part in parts_showing(layer, cells, pixels).filter(|&part| planes.words.signature(part) != 0) {
        words.resize(part.count() as usize, 0);
        planes.words.read(part, &mut words, part.width());
        if planes.stacks.signature(part) != 0 {
            stacked.resize(words.len(), 0);
            planes.stacks.read_depth(0, part, &mut stacked);
            words
                .iter_mut()
                .zip(&stacked)
                .filter(|(_, bottom)| **bottom != 0)
                .for_each(|(word, _)| *word = 0);
        }
        let has_tints = planes.tints.signature(part) != 0;
        for (row, y) in words.chunks_exact(part.width()).zip(part.y0..) {
            for (&word, x) in row.iter().zip(part.x0..).filter(|&(&word, _)| word != 0) {
                let cell = Cell::new(x as i32, y as i32);
                push(builder.quad(cell, word, Vec2::ZERO, has_tints), cell, 0);
            }
        }
    }
    for (cell, tile) in planes.stacks.list(layer.stacks_showing_in(pixels)) {
        push(
            builder.quad(cell, tile.tile().0.get(), tile.offset().into(), true).faded(tile.opacity()),
            cell,
            tile.order(),
        );
    }
    // The stable sort keeps a stack's tiles in order, and is quick on the long runs that are in order already.
    keys.sort_by_key(|&(key, _)| key);
    keys.into_iter().map(|(_, index)| quads[index as usize]).collect()
}

/// The properties of a stored tile that do not depend on its cell.
#[derive(Clone, Copy, Default)]
struct CachedTile {
    word: u32,
    pose: Pose,
    sort_offset: Option<f64>,
}

struct QuadBuilder<'a> {
    layer: &'a Layer,
    planes: &'a CellPlanes,
    art: &'a Art,
    /// A direct-mapped cache of recent tiles, indexed by the low bits of their words.
    known: [CachedTile; 64],
    /// For each cell met so far, how many cells with tiles follow it straight down the screen.
    columns: FxHashMap<I64Vec2, i64>,
}

impl QuadBuilder<'_> {
    #[inline]
    fn quad(&mut self, cell: Cell, word: u32, offset: Vec2, may_have_tint: bool) -> PlacedQuad {
        let (Self { layer, art, .. }, number) = (&*self, word & TILE_NUMBER);
        let (layer, art, known) = (*layer, *art, &mut self.known[word as usize % 64]);
        if known.word != word {
            let sort_offset =
                art.tileset_of(number).filter(|_| layer.y_sorted()).and_then(|it| it.sort_offset(number));
            *known = CachedTile { word, pose: art.pose(word, layer.geometry.size), sort_offset };
        }
        let (CachedTile { pose, sort_offset, .. }, at) = (*known, I64Vec2::new(cell.x.into(), cell.y.into()));
        let foot = layer.geometry.foot(at.x, at.y);
        let image = art.image_table().phases.number_at(number, at.x, at.y);
        let mut quad = PlacedQuad::new(foot + offset.as_dvec2(), pose, image, Owner::Cell(cell));
        if let Some(pixels) = sort_offset {
            quad.base += pixels;
        } else if layer.y_sorted() && layer.column_sorted() {
            let lowest = at + layer.geometry.step_down() * self.cells_below(at);
            quad.base += layer.geometry.foot(lowest.x, lowest.y).y - foot.y;
        }
        if may_have_tint {
            quad.tint = tint_of_word(self.planes.tints.get(at.x, at.y));
        }
        quad
    }

    /// How many cells with tiles follow `cell` straight down the screen, up to the tallest column.
    fn cells_below(&mut self, cell: I64Vec2) -> i64 {
        let step = self.layer.geometry.step_down();
        // Rows are met from the top, so the cell above has usually looked through all but one of them.
        let known = self.columns.get(&(cell - step)).map_or(0, |above| (above - 1).max(0));
        let has_tile = |nth: &i64| {
            let at = cell + step * *nth;
            self.planes.words.get(at.x, at.y) != 0
        };
        let count = known + (known + 1..=TALLEST_COLUMN).take_while(has_tile).count() as i64;
        self.columns.insert(cell, count);
        count
    }
}
