//! What is known of a project's worlds and levels without loading them.

use std::ops::Range;

use tilewright_core::{Color, GridKind, Map, MapPoint, Metadata};

/// Levels that share one space of map pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    pub(crate) name: String,
    pub(crate) metadata: Metadata,
    pub(crate) background: Color,
    pub(crate) levels: Range<usize>,
    pub(crate) one_map: bool,
}

impl World {
    /// Its name in LDtk, or else that of the file without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its id and properties.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The colour between its levels.
    pub fn background(&self) -> Color {
        self.background
    }

    /// The indices of its levels in the project.
    pub fn levels(&self) -> Range<usize> {
        self.levels.clone()
    }
}

/// One map of a [`Project`](crate::Project).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    pub(crate) name: String,
    pub(crate) metadata: Metadata,
    pub(crate) bounds: Option<[MapPoint; 2]>,
    /// How far the canvas reaches past the bounds, to the top left and to the bottom right.
    pub(crate) margins: [[f64; 2]; 2],
    pub(crate) clipped: bool,
    pub(crate) depth: i32,
    pub(crate) neighbors: Vec<Neighbor>,
}

impl Level {
    /// Its name in LDtk, or else that of its file without the extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its id and properties.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The top left and bottom right corners of its rectangle in its world, unless it is endless.
    ///
    /// A Tiled world need not record its maps' sizes, so there it is sure only once the level has been loaded.
    pub fn bounds(&self) -> Option<[MapPoint; 2]> {
        self.bounds
    }

    /// Whether what reaches past its bounds should be cut off, as in LDtk. In a Tiled world it shows.
    pub fn is_clipped(&self) -> bool {
        self.clipped
    }

    /// Its storey. Where levels overlap, the one with the greater depth is drawn on top.
    pub fn depth(&self) -> i32 {
        self.depth
    }

    /// The levels that it touches, as LDtk records them.
    pub fn neighbors(&self) -> &[Neighbor] {
        &self.neighbors
    }

    /// Takes what only the loaded map can tell. `bounds` is its grid's rectangle in the world.
    pub(crate) fn measure(&mut self, map: &Map, bounds: Option<[MapPoint; 2]>) {
        let reach = |axis: usize, sign: f64| {
            let farthest = map.layers().iter().map(|layer| sign * layer.offset()[axis]).fold(0.0, f64::max);
            farthest.ceil().min(i32::MAX.into())
        };
        self.margins = [-1.0, 1.0].map(|sign| [reach(0, sign), reach(1, sign)]);
        self.bounds = bounds.map(|[min, max]| match map.grid() {
            // Diamonds with an odd side can end on half a pixel, which Tiled drops.
            GridKind::Isometric => {
                let (x, y) = (min.x.floor(), min.y.floor());
                [MapPoint::new(x, y), MapPoint::new(x + (max.x - min.x).floor(), y + (max.y - min.y).floor())]
            }
            _ => [min, max],
        });
    }
}

/// A level that touches another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Neighbor {
    pub(crate) level: usize,
    pub(crate) side: Side,
}

impl Neighbor {
    /// Its index in the project.
    pub fn level(self) -> usize {
        self.level
    }

    /// Where it lies.
    pub fn side(self) -> Side {
        self.side
    }
}

/// Where a [`Neighbor`] lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Side {
    /// Along the top edge.
    North,
    /// At the top right corner.
    NorthEast,
    /// Along the right edge.
    East,
    /// At the bottom right corner.
    SouthEast,
    /// Along the bottom edge.
    South,
    /// At the bottom left corner.
    SouthWest,
    /// Along the left edge.
    West,
    /// At the top left corner.
    NorthWest,
    /// At a greater depth.
    Above,
    /// At a lesser depth.
    Below,
    /// Overlapping it at the same depth.
    Overlapping,
}

/// Whether a world only stands for a file that is a single map.
pub fn is_one_map(world: &World) -> bool {
    world.one_map
}

/// The rectangle that a level's picture shows when it is drawn alone. Unless it is [clipped](Level::is_clipped), that
/// is its [bounds](Level::bounds) with each side grown by the largest layer offset that way.
pub fn canvas(level: &Level) -> Option<[MapPoint; 2]> {
    let ([min, max], [[left, top], [right, bottom]]) = (level.bounds?, level.margins);
    Some([MapPoint::new(min.x - left, min.y - top), MapPoint::new(max.x + right, max.y + bottom)])
}
