//! What a stroke lays down: one value in each cell, or a Wang colour whose tiles join those around.

use tilewright::{Cell, CellRect, Error, LayerId, Map, Value, WangColor, WangKind, WangPart};

use super::lattice::Lattice;
use crate::shared::internals::Area;

#[derive(Clone, Debug, PartialEq)]
pub enum Ink {
    Value(Value),
    Wang(WangColor),
    /// Erases the tiles of this colour's set, and ends those around.
    NoWang(WangColor),
}

impl Ink {
    /// Fills the part of a small `area` that is in the layer.
    pub fn fill(&self, map: &mut Map, layer: LayerId, area: Area) -> Result<(), Error> {
        let area = area.intersection(cells_of(map, layer));
        if area.is_empty() {
            return Ok(());
        }
        let rect = CellRect::new(area.x0 as i32, area.y0 as i32, area.width() as u32, area.height() as u32);
        let mut layer = map.layer_mut(layer);
        match self {
            Self::Value(value) => layer.fill(rect, *value),
            Self::Wang(color) => layer.paint_wang(rect, color).map(drop),
            Self::NoWang(color) => layer.erase_wang(rect, color).map(drop),
        }
    }

    /// The colour, if it is of an edge set such as roads or fences.
    pub fn edge_color(&self) -> Option<&WangColor> {
        match self {
            Self::Wang(color) if color.kind() == WangKind::Edge => Some(color),
            _ => None,
        }
    }
}

pub fn cells_of(map: &Map, layer: LayerId) -> Area {
    map.layer(layer).bounds().map_or(Area::ALL_CELLS, Area::from)
}

/// Paints the edge between two cells of `grid`, or two edges if the cells share only a corner.
pub fn paint_edges(
    map: &mut Map,
    layer: LayerId,
    grid: &Map,
    [from, to]: [Cell; 2],
    color: &WangColor,
) -> Result<(), Error> {
    let is_between = |&cell: &Cell| edge(grid, from, cell).and(edge(grid, cell, to)).is_some();
    let between = grid.neighbors(from).find(is_between).unwrap_or(from);
    for (from, to) in [(from, between), (between, to)] {
        let is_inside = cells_of(map, layer).contains(from.x.into(), from.y.into());
        if let Some(part) = edge(grid, from, to).filter(|_| is_inside) {
            map.layer_mut(layer).paint_wang_part(from, part, color)?;
        }
    }
    Ok(())
}

/// The edge of `from` that `to` lies beyond. A Wang set knows only the four slanted sides of a hexagon.
fn edge(grid: &Map, from: Cell, to: Cell) -> Option<WangPart> {
    use std::cmp::Ordering::{Equal, Greater, Less};
    grid.neighbors(from).find(|&cell| cell == to)?;
    let [a, b] = [from, to].map(|cell| grid.cell_center(cell));
    let is_square = Lattice::of(grid.grid()) == Lattice::Squares;
    let way = match is_square {
        true => (to.x.cmp(&from.x), to.y.cmp(&from.y)),
        false => (b.x.total_cmp(&a.x), b.y.total_cmp(&a.y)),
    };
    match (is_square, way) {
        (true, (Equal, Less)) | (false, (Greater, Less)) => Some(WangPart::Top),
        (true, (Greater, Equal)) | (false, (Greater, Greater)) => Some(WangPart::Right),
        (true, (Equal, Greater)) | (false, (Less, Greater)) => Some(WangPart::Bottom),
        (true, (Less, Equal)) | (false, (Less, Less)) => Some(WangPart::Left),
        _ => None,
    }
}
