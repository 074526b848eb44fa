//! The cells that are exported, and where they lie in the export's pixels.

use tilewright_core::area::Area;
use tilewright_core::plan::foot;
use tilewright_core::{Cell, CellRect, GridKind, Layer, Map, MapPoint, Stagger, store};

use super::Result;
use crate::limits;
use crate::world::Fault;

pub(super) struct Window {
    /// In the source's numbers. The first is the export's cell 0,0.
    pub cells: Area,
    /// The export's grid, on which other rows may be staggered than in the source.
    pub grid: GridKind,
    /// Whether the source has more cells.
    pub is_region: bool,
    /// The pixels of the source's world that the export covers.
    pub rectangle: Area,
    /// The box around a cell, from its foot.
    pub cell_box: Area,
    /// Whether each pixel of that box lies in the cell.
    pub cell_mask: Vec<bool>,
    /// If the picture ends at a clip or at a region's edge, the box of what shows, from the source's origin. Only an
    /// orthogonal map's does.
    pub cut: Option<Area>,
    /// The point of the source's world that is the export's pixel 0,0.
    corner: MapPoint,
    /// How far right of pixel 0,0 Tiled puts the box of cell 0,0.
    pub indent: f64,
}

impl Window {
    pub fn new(map: &Map, region: Option<CellRect>) -> Result<Self> {
        let all = map.bounds().map_or(Area::ALL_CELLS, Area::from);
        let wanted = region.or(map.bounds());
        let wanted =
            wanted.ok_or_else(|| Fault::invalid("the map is endless, so only a region can be exported"))?;
        let cells = Area::from(wanted).intersection(all);
        check_size(map, cells)?;

        let (grid, [width, height]) = (restaggered(map.grid(), cells), [cells.width(), cells.height()]);
        let bounds = CellRect::new(0, 0, width as u32, height as u32);
        let mut export = Map::bounded(map.cell_size(), bounds).map_err(Fault::invalid)?;
        export.set_grid(grid).map_err(Fault::invalid)?;
        let half = f64::from(map.cell_size()[0]) / 2.0;
        let indent =
            if grid == GridKind::Isometric { (height as f64 * half).floor() - half.floor() } else { 0.0 };
        let (own, theirs) = (
            export.cell_center(Cell::new(0, 0)),
            map.cell_center(Cell::new(cells.x0 as i32, cells.y0 as i32)),
        );
        let corner = MapPoint::new(theirs.x - own.x - indent, theirs.y - own.y);

        let [x, y] = foot(&export, 0, 0);
        let cell_box = around(export.cell_outline(Cell::new(0, 0)), [-x, -y]);
        let center = |(right, down): (i64, i64)| MapPoint::new(x + right as f64 + 0.5, y + down as f64 + 0.5);
        let cell_mask =
            cell_box.points().map(|at| export.cell_at(center(at)) == Some(Cell::new(0, 0))).collect();
        let extent = export.extent().unwrap_or_default();
        let rectangle = around(extent, [corner.x + indent, corner.y]);

        let is_region = cells != all;
        let cut = (grid == GridKind::Orthogonal && (is_region || map.clip().is_some())).then(|| {
            let [x, y] = map.cell_size().map(i64::from);
            let grid_box = Area { x0: cells.x0 * x, y0: cells.y0 * y, x1: cells.x1 * x, y1: cells.y1 * y };
            let clip = map.clip().map(|clip| around(clip, [-map.origin().x, -map.origin().y]));
            grid_box.intersection(clip.unwrap_or(grid_box))
        });
        Ok(Self { cells, grid, is_region, rectangle, cell_box, cell_mask, cut, corner, indent })
    }

    /// The export's pixel for a point of the source's world.
    pub fn pixel(&self, point: MapPoint) -> [f64; 2] {
        [point.x - self.corner.x, point.y - self.corner.y]
    }

    /// Whether the cut goes through cells.
    pub fn cuts_cells(&self) -> bool {
        self.cut.is_some_and(|cut| cut.count() != self.cells.count() * self.cell_box.count())
    }

    /// What moves into a layer's content in place of its offset, which would shift the cut along with it.
    pub fn folded_offset(&self, layer: &Layer) -> [f64; 2] {
        layer.offset().map(|offset| if self.cut.is_some() && offset.is_finite() { offset } else { 0.0 })
    }

    /// `map`, with every generated cell that shows in the window made into a plain one.
    pub fn generated(&self, map: Map) -> Result<Map> {
        if map.generator_id().is_none() {
            return Ok(map);
        }
        // Terrain at the window's edge joins the cells outside it.
        let needed = store::cells_under(&map, self.rectangle).union(self.cells).grown(2, 2);
        let needed = needed.intersection(map.bounds().map_or(Area::ALL_CELLS, Area::from));
        if self.cells.count() > limits::GENERATED_CELLS || needed.count() > 4 * limits::GENERATED_CELLS {
            let (width, height, most) = (self.cells.width(), self.cells.height(), limits::GENERATED_CELLS);
            return Err(Fault::invalid(format!(
                "the region has {width}x{height} cells, and {most} generated ones (16384x16384) is the most"
            )));
        }
        let (width, height) = (needed.width() as u32, needed.height() as u32);
        let bounds = CellRect::new(needed.x0 as i32, needed.y0 as i32, width, height);
        store::cropped(&map, bounds, |_| {}).map_err(Fault::invalid)
    }
}

fn check_size(map: &Map, cells: Area) -> Result<()> {
    if cells.is_empty() {
        return Err(Fault::invalid("the region lies outside the map"));
    }
    let (width, height) = (cells.width(), cells.height());
    let count = cells.count().saturating_mul(map.layers().len() as u64);
    if width.max(height) > limits::MAP_SIDE as usize || count > limits::CELLS {
        return Err(Fault::invalid(format!(
            "{width}x{height} cells are too many, so export a region: the most is {} to a side, and {} in all layers",
            limits::MAP_SIDE,
            limits::CELLS
        )));
    }
    Ok(())
}

/// The grid on which the first of `cells` is cell 0,0.
fn restaggered(grid: GridKind, cells: Area) -> GridKind {
    let from_first = |stagger| match (stagger, cells.x0 & 1, cells.y0 & 1) {
        (Stagger::OddRows, _, 1) => Stagger::EvenRows,
        (Stagger::EvenRows, _, 1) => Stagger::OddRows,
        (Stagger::OddColumns, 1, _) => Stagger::EvenColumns,
        (Stagger::EvenColumns, 1, _) => Stagger::OddColumns,
        _ => stagger,
    };
    match grid {
        GridKind::Staggered(stagger) => GridKind::Staggered(from_first(stagger)),
        GridKind::Hexagonal(stagger, side) => GridKind::Hexagonal(from_first(stagger), side),
        _ => grid,
    }
}

/// The box around `points`, once they have been moved.
fn around(points: impl IntoIterator<Item = MapPoint>, [x, y]: [f64; 2]) -> Area {
    Area::around(points.into_iter().map(|point| [point.x + x, point.y + y].into()))
}
