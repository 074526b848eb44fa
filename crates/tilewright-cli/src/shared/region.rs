//! Rectangles of map pixels, such as the part of a map that its picture shows.

use anyhow::{Context, Result, ensure};
use tilewright::{CellRect, Map, MapPoint};

use super::internals::{self, Area};

/// The size of the canvas of a map without bounds.
const ENDLESS_CANVAS: [i64; 2] = [1920, 1080];
/// The largest coordinate. It lies past every cell of every map, and `f64` still holds it exactly.
pub const MAX_COORDINATE: i64 = 1 << 44;

/// A rectangle of map pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

/// The value of `--region`.
#[derive(Clone, Copy, Debug)]
pub enum RegionArg {
    Pixels(Region),
    Cells(CellRect),
}

impl RegionArg {
    /// The map's cells in it, of which there must be one. Pixels count from `origin`, and are widened to all cells that
    /// show in them.
    pub fn cells(self, map: &Map, origin: [i64; 2]) -> Result<CellRect> {
        let area = match self {
            Self::Pixels(region) => internals::cells_under(map, region.translated(origin).into()),
            Self::Cells(rect) => Area::from(rect).intersection(map.bounds().unwrap_or(rect).into()),
        };
        ensure!(!area.is_empty(), "the region lies outside the map");
        cell_rect(area)
    }
}

/// Fails if no bounded map could have these cells.
pub fn cell_rect(area: Area) -> Result<CellRect> {
    ensure!(Area::ALL_CELLS.covers(area), "cells are numbered from {} to {}", i32::MIN, i32::MAX);
    let side =
        |cells: usize| u32::try_from(cells).context("a bounded map cannot span the whole range of cells");
    Ok(CellRect::new(area.x0 as i32, area.y0 as i32, side(area.width())?, side(area.height())?))
}

impl From<Region> for Area {
    fn from(Region { x, y, width, height }: Region) -> Self {
        Self::new(x, y, width, height)
    }
}

fn to_coordinate(pixels: f64) -> i64 {
    (pixels as i64).clamp(-MAX_COORDINATE, MAX_COORDINATE)
}

impl Region {
    /// The whole pixels that a rectangle touches, and at least one.
    pub fn enclosing([min, max]: [MapPoint; 2]) -> Self {
        let (x, y) = (to_coordinate(min.x.floor()), to_coordinate(min.y.floor()));
        Self {
            x,
            y,
            width: (to_coordinate(max.x.ceil()) - x).max(1),
            height: (to_coordinate(max.y.ceil()) - y).max(1),
        }
    }

    /// The canvas of an endless map.
    pub fn endless_canvas(center: MapPoint) -> Self {
        let [width, height] = ENDLESS_CANVAS;
        Self {
            x: to_coordinate(center.x.round()) - width / 2,
            y: to_coordinate(center.y.round()) - height / 2,
            width,
            height,
        }
    }

    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let [right, bottom] = [0, 1].map(|axis| self.edges(axis)[1].max(other.edges(axis)[1]));
        Self { x, y, width: right - x, height: bottom - y }
    }

    pub fn translated(self, [x, y]: [i64; 2]) -> Self {
        Self { x: self.x + x, y: self.y + y, ..self }
    }

    pub fn contains(self, point: MapPoint) -> bool {
        let within = |[start, end]: [i64; 2], at: f64| (start as f64..end as f64).contains(&at);
        within(self.edges(0), point.x) && within(self.edges(1), point.y)
    }

    pub fn center(self) -> MapPoint {
        MapPoint::new(self.x as f64 + self.width as f64 / 2.0, self.y as f64 + self.height as f64 / 2.0)
    }

    /// Where it starts and ends along x (0) or y (1).
    pub fn edges(self, axis: usize) -> [i64; 2] {
        [[self.x, self.x + self.width], [self.y, self.y + self.height]][axis]
    }
}
