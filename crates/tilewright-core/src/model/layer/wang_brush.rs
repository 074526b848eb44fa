//! Painting the colours of a Wang set into a tile layer.

use super::edit::LayerMut;
use super::wang_solver::Solver;
use crate::basics::area::Area;
use crate::model::art::random::hash;
use crate::model::art::wang::palette::{Palette, only};
use crate::model::cells::CHUNK_SHIFT;
use crate::model::validator::check_kind;
use crate::model::value::Stored;
use crate::{Cell, CellRect, Error, LayerKind, StackedTile, Tile, WangColor, WangPart};

/// One call takes time for every cell.
const MAX_CELLS_PAINTED: u64 = 1 << 22;

impl LayerMut<'_> {
    /// Paints every edge and corner of the cells of `rect` with a colour, as Tiled's terrain brush does in its full tile
    /// mode. The cells around get the set's tiles that join it to those already there, through other colours if need be.
    ///
    /// It gives the cells for which the set has no tile, which are left as they were.
    ///
    /// # Errors
    /// [`Error::WrongKind`] unless the layer holds tiles, [`Error::OutOfBounds`], [`Error::ForeignArt`],
    /// [`Error::TooLarge`] past 2048x2048 cells, and [`Error::Invalid`] if no tile is wholly of that colour.
    pub fn paint_wang(&mut self, rect: CellRect, color: &WangColor) -> Result<Vec<Cell>, Error> {
        self.fill_wang(rect, color, color.number())
    }

    /// Empties the cells of `rect` that hold tiles of the set that `color` is of, and ends the tiles around them as
    /// [`paint_wang`](Self::paint_wang) joins them.
    ///
    /// # Errors
    /// As [`paint_wang`](Self::paint_wang).
    pub fn erase_wang(&mut self, rect: CellRect, color: &WangColor) -> Result<Vec<Cell>, Error> {
        self.fill_wang(rect, color, 0)
    }

    /// As [`paint_wang`](Self::paint_wang), for one edge or corner of a cell and of the cells that share it. This is
    /// the brush for a road, and the finest one for a corner set.
    ///
    /// # Errors
    /// As [`paint_wang`](Self::paint_wang), but [`Error::Invalid`] if the set's kind has no colour at such a part.
    pub fn paint_wang_part(
        &mut self,
        cell: Cell,
        part: WangPart,
        color: &WangColor,
    ) -> Result<Vec<Cell>, Error> {
        let palette = self.palette_for(CellRect::new(cell.x, cell.y, 1, 1), color)?;
        if palette.used >> part as u8 & 1 == 0 {
            let parts = if (part as u8).is_multiple_of(2) { "edges" } else { "corners" };
            return Err(Error::Invalid(format!(
                "Wang set \"{}\" does not colour {parts}",
                color.wang_set_name()
            )));
        }
        let mut solver = Solver::new(self, &palette, Area::default());
        solver.paint((cell.x.into(), cell.y.into()), 1 << part as u8, color.number());
        let (changes, unjoined) = solver.solve();
        changes.into_iter().for_each(|(cell, word)| self.store_wang(cell, word, &palette));
        Ok(unjoined)
    }

    fn palette_for(&self, rect: CellRect, color: &WangColor) -> Result<Palette, Error> {
        check_kind(&self.name, self.kind, LayerKind::Tiles)?;
        if !self.art.tilesets.iter().any(|own| own.is_same(&color.tileset)) {
            return Err(Error::ForeignArt(format!("the Wang colour \"{}\" is of another map", color.name())));
        }
        self.check_writable(rect, false)?;
        if Area::from(rect).count() > MAX_CELLS_PAINTED {
            return Err(Error::TooLarge(format!(
                "{rect:?} are too many to paint at once: 2048x2048 is the most"
            )));
        }
        Ok(Palette::new(color))
    }

    /// Paints the colour with this `number` in the set of `color`, where 0 erases.
    fn fill_wang(&mut self, rect: CellRect, color: &WangColor, number: u8) -> Result<Vec<Cell>, Error> {
        let (palette, area) = (self.palette_for(rect, color)?, Area::from(rect));
        let whole = only([number; 8], palette.used);
        let Some((_, tiles)) = palette.choices.iter().find(|(colors, _)| *colors == whole) else {
            let (color, set) = (color.name(), color.wang_set_name());
            return Err(Error::Invalid(format!("Wang set \"{set}\" has no tile that is all \"{color}\"")));
        };
        if area.is_empty() {
            return Ok(Vec::new());
        }
        let mut solver = Solver::new(self, &palette, area);
        // On a staggered grid, a corner is shared with a cell two rows or columns away.
        let inner = area.grown(-2, -2);
        let rim = area.points().filter(|&(x, y)| !inner.contains(x, y));
        rim.for_each(|cell| solver.paint(cell, palette.used, number));
        let mut inside = Vec::new();
        // Going chunk by chunk packs each only once.
        let chunks = area.blocks(CHUNK_SHIFT).points().map(|(x, y)| Area::block(x, y, CHUNK_SHIFT));
        for (x, y) in chunks.flat_map(|chunk| chunk.intersection(area).points()) {
            let word = solver.word_at((x, y));
            // A tile that already fits stays, since the designer may have picked it by hand.
            let is_kept = match palette.colors_of(word) {
                Some(colors) => colors == whole && number != 0,
                None => number == 0,
            };
            if !is_kept {
                inside.push((Cell::new(x as i32, y as i32), tiles.pick(hash(x, y))));
            }
        }
        let (around, unjoined) = solver.solve();
        inside.into_iter().chain(around).for_each(|(cell, word)| self.store_wang(cell, word, &palette));
        Ok(unjoined)
    }

    /// Writes one cell. A tile of the set on top of a stack is replaced alone.
    fn store_wang(&mut self, cell: Cell, word: u32, palette: &Palette) {
        let (x, y) = (cell.x.into(), cell.y.into());
        let mut stack = self.content.planes.stacks.get(x, y);
        let Some(top) = stack.pop().filter(|top| palette.colors_of(top.tile().0.get()).is_some()) else {
            return self.store(x, y, word);
        };
        let placed = |tile| {
            StackedTile::new(tile)
                .with_order(top.order())
                .with_offset(top.offset())
                .with_opacity(top.opacity())
        };
        stack.extend(Option::<Tile>::from_word(word).map(placed));
        self.set_stack(cell, &stack).expect("the cell held such a stack");
    }
}
