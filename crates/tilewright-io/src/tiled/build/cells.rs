//! Tile layers' cells, from the file's text to the map in bands, so that a layer is never whole in memory.

use std::path::Path;

use tilewright_core::area::Area;
use tilewright_core::{CellRect, LayerId, Tile};

use super::groups::FlatLayer;
use super::palette::{self, Outcome, Palette};
use super::{Builder, in_layer};
use crate::tiled::error;
use crate::tiled::gids::Gids;
use crate::tiled::model::{Block, Content, MapFile};
use crate::{Files, LoadError, limits};

/// The map packs cells in squares with sides of `1 << SQUARE_SHIFT`. Writing each only once is much faster.
const SQUARE_SHIFT: u32 = 6;
/// Tiled measures an infinite map in squares with sides of `1 << CHUNK_SHIFT` cells.
const CHUNK_SHIFT: u32 = 4;

pub(super) struct Bounds {
    /// The rectangle that Tiled gives the map.
    pub own: CellRect,
    /// That, and the tiles of moved or larger layers that lie outside it.
    pub cells: CellRect,
}

/// It refuses too many cells before it decodes any.
pub(super) fn bounds(path: &Path, file: &MapFile<'_>, layers: &[FlatLayer<'_>]) -> Result<Bounds, LoadError> {
    let blocks = layers.iter().flat_map(|FlatLayer { layer, .. }| {
        let blocks = if let Content::Tiles(blocks) = &layer.content { &blocks[..] } else { &[] };
        blocks.iter().map(|block| (&layer.name, block))
    });
    let cells: u64 = blocks.clone().map(|(_, block)| Area::from(block.rect).count()).sum();
    if cells > limits::TILED_CELLS {
        let cause = format!("the layers have {cells} cells in all, and {} is the most", limits::TILED_CELLS);
        return Err(error(path, file.line, cause));
    }
    let [width, height] = file.size.map(|side| side.clamp(1, limits::MAP_SIDE));
    let declared = CellRect::new(0, 0, width, height);
    let mut used = if file.infinite { Area::default() } else { declared.into() };
    for (name, block) in blocks {
        let [left, top] = block.layer_corner.map(i64::from);
        // The squares of an infinite map move with their layer.
        let shift = if file.infinite { CHUNK_SHIFT } else { 0 };
        let around = |area: Area| area.moved(-left, -top).blocks(shift).scaled(shift).moved(left, top);
        let undecodable = |cause| error(path, block.line, in_layer(name, cause)).damaged();
        // There is nothing to learn from a block inside what is known.
        if !used.covers(around(block.rect.into())) {
            for_each_band(block, undecodable, |band, gids| {
                for (y, row) in (band.y0..).zip(gids.chunks(band.width())) {
                    let holds = |gid: &u32| !palette::is_empty(*gid);
                    for x in row.iter().position(holds).into_iter().chain(row.iter().rposition(holds)) {
                        used = used.union(around(Area::new(band.x0 + x as i64, y, 1, 1)));
                    }
                }
                Ok(())
            })?;
        }
    }
    let is_too_wide = !file.infinite && used.width().max(used.height()) > limits::MAP_SIDE as usize;
    let cells =
        if used.is_empty() || is_too_wide { declared } else { rect(used.intersection(Area::ALL_CELLS)) };
    Ok(Bounds { own: if file.infinite { cells } else { declared }, cells })
}

impl<F: Files> Builder<'_, '_, F> {
    pub(super) fn write_cells(
        &mut self,
        id: LayerId,
        line: usize,
        mut blocks: Vec<Block<'_>>,
        palette: &Palette,
    ) -> Result<(), LoadError> {
        let bounds = self.map.bounds().map_or(Area::ALL_CELLS, Area::from);
        let (tiles, outcome) = Default::default();
        let mut window = Window { palette, bounds, area: bounds, tiles, outcome, spilled: false };
        let (path, name) = (self.path, self.map.layer(id).name().to_owned());
        let error = |line, cause: &dyn std::fmt::Display| error(path, line, in_layer(&name, cause));
        let mut layer = self.map.layer_mut(id);

        blocks.sort_by_key(square_around);
        for neighbors in
            blocks.chunk_by(|a, b| square_around(a).is_some_and(|it| Some(it) == square_around(b)))
        {
            let square = square_around(&neighbors[0]).map(|(y, x)| Area::block(x, y, SQUARE_SHIFT));
            if let Some(square) = square.filter(|&square| window.move_to(square)) {
                layer
                    .read(rect(square.intersection(bounds)), &mut window.tiles)
                    .map_err(|it| error(line, &it))?;
            }
            let mut write = |window: &Window<'_>| match window.area.is_empty() {
                true => Ok(()),
                false => layer.write(rect(window.area), &window.tiles).map_err(|it| error(line, &it)),
            };
            for block in neighbors {
                for_each_band(
                    block,
                    |cause| error(block.line, &cause).damaged(),
                    |band, gids| {
                        if square.is_none() {
                            window.move_to(band);
                        }
                        window.paste(band, gids);
                        if square.is_none() { write(&window) } else { Ok(()) }
                    },
                )?;
            }
            if square.is_some() {
                write(&window)?;
            }
        }

        let unknown =
            self.settle(window.outcome)?.into_iter().map(|(tile, cell)| (tile, cell.unwrap_or_default()));
        self.report_unknown(id, unknown.map(|(tile, [x, y])| (tile, line, format!("cell {x},{y}"))));
        if window.spilled {
            self.warn_of_layer(id, line, "tiles that lie far outside the map are left out");
        }
        Ok(())
    }
}

/// Tiles on their way to a layer.
struct Window<'a> {
    palette: &'a Palette,
    bounds: Area,
    /// Inside the bounds.
    area: Area,
    tiles: Vec<Option<Tile>>,
    outcome: Outcome<'a>,
    /// Whether any tile lay outside the bounds.
    spilled: bool,
}

impl Window<'_> {
    /// Tells whether any of `area` is on the map.
    fn move_to(&mut self, area: Area) -> bool {
        self.area = area.intersection(self.bounds);
        self.tiles.resize(self.area.count() as usize, None);
        !self.area.is_empty()
    }

    fn paste(&mut self, band: Area, gids: &[u32]) {
        let part = band.intersection(self.area);
        if part != band {
            let mut cells = band.points().zip(gids);
            self.spilled |= cells.any(|((x, y), &gid)| !palette::is_empty(gid) && !part.contains(x, y));
        }
        for y in (part.y0..part.y1).filter(|_| !part.is_empty()) {
            let tiles = &mut self.tiles[self.area.index(part.x0, y)..][..part.width()];
            let (row, known) = (&gids[band.index(part.x0, y)..], self.outcome.unknown.len());
            self.palette.look_up(row, tiles, &mut self.outcome);
            for (&id, cell) in &mut self.outcome.unknown[known..] {
                *cell =
                    row.iter().position(|gid| gid & palette::ID_BITS == id).map(|x| [part.x0 + x as i64, y]);
            }
        }
    }
}

/// The row and column of the one square that holds `block`, if one does.
fn square_around(block: &Block<'_>) -> Option<(i64, i64)> {
    let squares = Area::from(block.rect).blocks(SQUARE_SHIFT);
    (squares.count() == 1).then_some((squares.y0, squares.x0))
}

/// Gives `visit` the block's ids, one row of squares at a time.
fn for_each_band<E>(
    block: &Block<'_>,
    undecodable: impl Fn(String) -> E,
    mut visit: impl FnMut(Area, &[u32]) -> Result<(), E>,
) -> Result<(), E> {
    let (area, mut source) = (Area::from(block.rect), Gids::new(block).map_err(&undecodable)?);
    let (squares, mut gids) = (area.blocks(SQUARE_SHIFT), Vec::new());
    for y in squares.y0..squares.y1 {
        let band = Area { y0: y, y1: y + 1, ..squares }.scaled(SQUARE_SHIFT).intersection(area);
        gids.resize(band.count() as usize, 0);
        source.read(&mut gids).map_err(&undecodable)?;
        visit(band, &gids)?;
    }
    source.finish().map_err(undecodable)
}

fn rect(area: Area) -> CellRect {
    let side = |cells: usize| u32::try_from(cells).unwrap_or(u32::MAX);
    CellRect::new(area.x0 as i32, area.y0 as i32, side(area.width()), side(area.height()))
}
