//! A layer's list of tiles, into plain cells wherever that gives the same picture and free tiles elsewhere.

use std::collections::HashSet;

use tilewright_core::{Cell, CellRect, Error, Flip, FreeTile, LayerMut, Tile};

use super::schema;
use super::tilesets::Atlas;

/// Plain cells are written in squares of this side, so that a vast layer with few tiles costs little.
const BLOCK: i32 = 64;

/// How one layer lays its tiles down.
pub(super) struct Placing<'a> {
    pub atlas: &'a Atlas,
    pub grid_size: u32,
    pub bounds: CellRect,
    /// Where in its cell a tile of another size stands, from 0 to 1.
    pub pivot: [f64; 2],
}

impl Placing<'_> {
    /// Says whether the atlas had all the tiles.
    pub fn place(&self, layer: &mut LayerMut<'_>, stored: &[schema::Tile]) -> Result<bool, Error> {
        let (grid, side) = (f64::from(self.grid_size), f64::from(self.atlas.cut.side));
        let last = [self.bounds.width(), self.bounds.height()].map(|cells| f64::from(cells - 1));
        let (mut plain, mut free, mut covered, mut complete) = (Vec::new(), Vec::new(), HashSet::new(), true);
        for stored in stored {
            let Some(tile) = self.atlas.tile_at(stored.src) else {
                complete = false;
                continue;
            };
            let flipped = [stored.flips & 1 != 0, stored.flips & 2 != 0];
            let flip = |axis: usize, flip| if flipped[axis] { flip } else { Flip::NONE };
            let tile = tile.with_flip(flip(0, Flip::HORIZONTAL) | flip(1, Flip::VERTICAL));
            let at = stored.px.map(|pixels| f64::from(pixels) / grid);
            let [x, y] = [0, 1].map(|axis| at[axis].round().clamp(0.0, last[axis]));
            let cell = Cell::new(x as i32, y as i32);

            // Free tiles are drawn after all plain ones, so a plain one must have nothing beneath it.
            if side == grid && at == [x, y] && stored.alpha == 1.0 && covered.insert(cell) {
                plain.push((cell, tile));
                continue;
            }
            for (x, y) in [at[0].floor(), at[0].ceil()]
                .into_iter()
                .flat_map(|x| [(x, at[1].floor()), (x, at[1].ceil())])
            {
                covered.insert(Cell::new(x as i32, y as i32));
            }
            let [left, top] = [0, 1].map(|axis| {
                let pivot = if flipped[axis] { 1.0 - self.pivot[axis] } else { self.pivot[axis] };
                f64::from(stored.px[axis]) + pivot * (grid - side)
            });
            // Without an offset, a tile stands on the bottom left corner of its cell.
            let offset = [left - x * grid, top + side - (y + 1.0) * grid].map(|pixels| pixels as f32);
            free.push(FreeTile::new(cell, tile).with_offset(offset).with_opacity(stored.alpha));
        }
        // A cell's free tiles take the place of its plain one, which must therefore join them, at the bottom.
        let stacked: HashSet<Cell> = free.iter().map(FreeTile::cell).collect();
        let bottoms = plain.extract_if(.., |(cell, _)| stacked.contains(cell));
        let free: Vec<_> = bottoms.map(|(cell, tile)| FreeTile::new(cell, tile)).chain(free).collect();
        self.write_plain(layer, plain)?;
        if !free.is_empty() {
            layer.set_free_tiles(free)?;
        }
        Ok(complete)
    }

    fn write_plain(&self, layer: &mut LayerMut<'_>, mut tiles: Vec<(Cell, Tile)>) -> Result<(), Error> {
        let corner = |&(cell, _): &(Cell, Tile)| [cell.x, cell.y].map(|at| at / BLOCK * BLOCK);
        tiles.sort_unstable_by_key(corner);
        for block in tiles.chunk_by(|a, b| corner(a) == corner(b)) {
            let [x, y] = corner(&block[0]);
            let width = BLOCK.min(self.bounds.width() as i32 - x);
            let height = BLOCK.min(self.bounds.height() as i32 - y);
            let mut cells = vec![None; (width * height) as usize];
            for &(cell, tile) in block {
                cells[((cell.y - y) * width + cell.x - x) as usize] = Some(tile);
            }
            layer.write(CellRect::new(x, y, width as u32, height as u32), &cells)?;
        }
        Ok(())
    }
}
