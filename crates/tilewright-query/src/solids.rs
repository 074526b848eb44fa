//! Unites all that is solid near a frame.

use glam::DVec2;
use i_overlay::core::overlay_rule::OverlayRule;
use tilewright_core::Barrier;
use tilewright_core::area::Area;
use tilewright_core::barriers::{BarrierMap, CellPart, Part, PlacedGrid};

use crate::drawn_edges::JunctionShapes;
use crate::levels::Levels;
use crate::region::{Frame, Ring, in_steps, overlay};
use crate::vector;

/// What blocks near a frame. Further out it may be wrong.
#[derive(Default)]
pub(crate) struct Solids {
    pub walls: Vec<Ring>,
    /// They are not united, since a platform that lies under another still has a top.
    pub platforms: Vec<Ring>,
}

impl Solids {
    pub fn new(levels: &Levels, junctions: &[JunctionShapes], frame: Frame) -> Self {
        let mut all = Self::default();
        for (level, junctions) in levels.0.iter().zip(junctions) {
            let mut own = Self::default();
            level.parts(frame.near, &mut |part| own.add(part, (level, junctions), frame));
            if let Some(clip) = level.map().clip().filter(|_| !own.walls.is_empty()) {
                own.walls = overlay(&own.walls, &[frame.rectangle(clip.map(vector))], OverlayRule::Intersect);
            }
            all.walls.append(&mut own.walls);
            all.platforms.append(&mut own.platforms);
        }
        if levels.is_outside(Barrier::SOLID) {
            let [least, .., most] = frame.near.corners();
            let inside = Vec::from_iter(levels.0.iter().flat_map(|level| rings_of_level(level, frame)));
            all.walls.extend(overlay(&[frame.rectangle([least, most])], &inside, OverlayRule::Difference));
        }
        all.walls = overlay(&all.walls, &[], OverlayRule::Subject);
        all
    }

    fn add(&mut self, part: Part, (level, junctions): (&BarrierMap, &JunctionShapes), frame: Frame) {
        let rings = |wanted: Barrier| match &part {
            Part::Shape(shape) if shape.barrier.contains(wanted) => {
                frame.polygon(shape.anchor, shape.corners)
            }
            Part::Shape(_) => Vec::new(),
            Part::Cells(cells)
                if !cells.barriers.iter().any(|it| it.contains(wanted)) && !cells.has_drawn_edges =>
            {
                Vec::new()
            }
            Part::Cells(CellPart { layer: Some(layer), grid, has_drawn_edges: true, .. })
                if wanted != Barrier::ONE_WAY =>
            {
                junctions.rings(level, layer, grid.dual(), wanted, frame)
            }
            &Part::Cells(CellPart { grid, area, barriers, .. }) => {
                let merges_rows = wanted != Barrier::ONE_WAY;
                rings_of_cells(grid, area, frame, merges_rows, |at| barriers[at].contains(wanted))
            }
        };
        if !self.walls.is_empty() {
            let bridges = rings(Barrier::BRIDGE);
            if !bridges.is_empty() {
                self.walls = overlay(&self.walls, &bridges, OverlayRule::Difference);
            }
        }
        self.walls.extend(rings(Barrier::SOLID));
        self.platforms.extend(rings(Barrier::ONE_WAY));
    }
}

fn rings_of_level(level: &BarrierMap, frame: Frame) -> Vec<Ring> {
    match (level.map().clip(), level.grid()) {
        (Some(clip), _) => vec![frame.rectangle(clip.map(vector))],
        (None, Some(grid)) => {
            let cells = level.map().bounds().map_or(Area::ALL_CELLS, Area::from);
            rings_of_cells(grid, grid.cells_under(frame.near).intersection(cells), frame, true, |_| true)
        }
        (None, None) => Vec::new(),
    }
}

/// The cells of `area` that are near and that `is_wanted` picks by their index, in as few rings as is quick.
pub(crate) fn rings_of_cells(
    grid: PlacedGrid,
    area: Area,
    frame: Frame,
    merges_rows: bool,
    is_wanted: impl Fn(usize) -> bool,
) -> Vec<Ring> {
    let corners = grid.corners();
    let half = corners.iter().fold(DVec2::ZERO, |half, corner| half.max(corner.abs()));
    let is_taken = |x, y| {
        is_wanted(area.index(x, y)) && frame.touches(grid.center(x, y) - half, grid.center(x, y) + half)
    };
    let corner = |(x, y), corner: &DVec2| in_steps(grid.center(x, y) - frame.corner + corner);
    if !grid.is_sheared() {
        let cells = area.points().filter(|&(x, y)| is_taken(x, y));
        return cells.map(|cell| corners.iter().map(|it| corner(cell, it)).collect()).collect();
    }
    // `above` has the boxes that end on the row before, from left to right.
    let (mut boxes, mut above, mut row) = (Vec::<Area>::new(), Vec::<usize>::new(), Vec::new());
    for y in area.y0..area.y1 {
        let mut x = area.x0;
        while let Some(x0) = (x..area.x1).find(|&x| is_taken(x, y)) {
            x = (x0 + 1..area.x1).find(|&x| !is_taken(x, y)).unwrap_or(area.x1);
            match above.binary_search_by_key(&(x0, x), |&at| (boxes[at].x0, boxes[at].x1)) {
                Ok(found) if merges_rows => {
                    boxes[above[found]].y1 += 1;
                    row.push(above[found]);
                }
                _ => {
                    row.push(boxes.len());
                    boxes.push(Area { x0, y0: y, x1: x, y1: y + 1 });
                }
            }
        }
        std::mem::swap(&mut above, &mut row);
        row.clear();
    }
    let ring = |cells: Area| {
        let [first, right, below, last] = cells.corner_points();
        [first, right, last, below].into_iter().zip(&corners).map(|(cell, it)| corner(cell, it)).collect()
    };
    boxes.into_iter().map(ring).collect()
}
