//! What is known of a project's worlds and levels without loading them.

use std::ops::Range;

use tilewright_core::{Color, GridKind, Layer, LayerKind, Map, MapPoint, Metadata, store};

type Margins = [[f64; 2]; 2];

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
    pub(crate) margins: Margins,
    /// The same for a canvas that holds the image layers, if that differs.
    pub(crate) grown_margins: Option<Margins>,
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
        self.margins = offset_margins(map.layers().iter());
        self.bounds = bounds.map(|[min, max]| match map.grid() {
            // Diamonds with an odd side can end on half a pixel, which Tiled drops.
            GridKind::Isometric => {
                let (x, y) = (min.x.floor(), min.y.floor());
                [MapPoint::new(x, y), MapPoint::new(x + (max.x - min.x).floor(), y + (max.y - min.y).floor())]
            }
            _ => [min, max],
        });
        self.measure_images(map);
    }

    /// As in Tiled since 1.9: the bounds and the images, hidden ones too, with the offsets of tile layers around.
    pub(crate) fn measure_images(&mut self, map: &Map) {
        let Some([min, max]) = self.bounds.filter(|_| !self.clipped) else { return };
        let [min, max, origin] = [min, max, map.origin()].map(|point| [point.x, point.y]);
        let mut past: Margins = [[0.0; 2]; 2];
        for layer in map.layers() {
            let Some((image, options)) = layer.image() else { continue };
            let (position, size, repeats) = store::image_recipe(options);
            let size = size.unwrap_or(image.size().map(f64::from));
            for axis in (0..2).filter(|&axis| !repeats[axis]) {
                let start = origin[axis] + layer.offset()[axis] + position[axis];
                past[0][axis] = past[0][axis].max(min[axis] - start);
                past[1][axis] = past[1][axis].max(start + size[axis] - max[axis]);
            }
        }
        let around = offset_margins(map.layers().iter().filter(|layer| layer.kind() == LayerKind::Tiles));
        let grown = [0, 1].map(|end| [0, 1].map(|axis| whole_pixels(past[end][axis]) + around[end][axis]));
        self.grown_margins = Some(grown).filter(|&grown| grown != self.margins);
    }
}

/// The largest offset towards each side.
fn offset_margins<'a>(layers: impl Iterator<Item = &'a Layer> + Clone) -> Margins {
    let farthest = |axis: usize, sign: f64| {
        whole_pixels(layers.clone().map(|layer| sign * layer.offset()[axis]).fold(0.0, f64::max))
    };
    [-1.0, 1.0].map(|sign| [farthest(0, sign), farthest(1, sign)])
}

fn whole_pixels(margin: f64) -> f64 {
    margin.ceil().min(i32::MAX.into())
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
    canvas_with(level, false)
}

/// The [`canvas`], or with `grow` one that holds the level's image layers whole, as in Tiled since 1.9.
pub fn canvas_with(level: &Level, grow: bool) -> Option<[MapPoint; 2]> {
    let margins = level.grown_margins.filter(|_| grow).unwrap_or(level.margins);
    let ([min, max], [[left, top], [right, bottom]]) = (level.bounds?, margins);
    Some([MapPoint::new(min.x - left, min.y - top), MapPoint::new(max.x + right, max.y + bottom)])
}
