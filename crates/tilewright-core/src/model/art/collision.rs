//! Where tiles' collision shapes lie, after flips, turns, offsets and scale.

use std::num::NonZeroU32;

use glam::{DVec2, UVec2};

use super::Art;
use super::pose::Pose;
use crate::model::value::TILE_NUMBER;
use crate::{MapPoint, Object, Tile};

/// A shape that reaches more than this many times its tile's size past the tile is left out.
const MAX_OVERHANG: f64 = 16.0;

impl Art {
    /// The collision shapes of the tile with this number.
    pub fn collision(&self, number: u32) -> &[Object] {
        let metadata = self
            .tileset_of(number)
            .zip(NonZeroU32::new(number))
            .and_then(|(tileset, number)| tileset.tile_metadata(tileset.index_of(Tile(number))?));
        metadata.map_or(&[], |metadata| metadata.collision())
    }

    /// How many times its tile's size any shape reaches past that, unless there are no shapes.
    pub fn shape_overhang(&self) -> Option<f64> {
        *self.shape_overhang.get_or_init(|| {
            let tiles = self.tilesets.iter().flat_map(|tileset| {
                tileset.options().tile_metadata.keys().filter_map(|&index| tileset.tile(index))
            });
            let shapes = tiles.flat_map(|tile| self.unit_shapes(tile.number()));
            shapes.map(|(_, corners)| overhang(&corners)).reduce(f64::max)
        })
    }

    /// The shapes of a stored tile, each with its outline measured from the foot of a cell of this size.
    pub fn cell_shapes(&self, word: u32, cell_size: UVec2) -> impl Iterator<Item = (&Object, Vec<DVec2>)> {
        let pose = self.pose(word, cell_size);
        self.unit_shapes(word & TILE_NUMBER)
            .map(move |(shape, corners)| (shape, corners.into_iter().map(|at| posed(pose, at)).collect()))
    }

    /// The shapes of an object's tile, each with its outline measured from the object's position.
    pub fn object_shapes(&self, object: &Object) -> impl Iterator<Item = (&Object, Vec<DVec2>)> {
        let (size, number) = (DVec2::from(object.size), object.tile.map_or(0, Tile::number));
        let (tile, anchor, rotation) = (object.tile, DVec2::from(object.anchor), object.rotation);
        self.unit_shapes(number).filter_map(move |(shape, corners)| {
            let pose = self.tileset_of(number)?.pose(number, tile?.flip(), Some(size.as_vec2()));
            let (foot, turn) = ((DVec2::Y - anchor) * size, DVec2::from_angle(rotation));
            Some((shape, corners.into_iter().map(|at| turn.rotate(foot + posed(pose, at))).collect()))
        })
    }

    /// A tile's shapes, each with its outline on a scale in which the tile's image runs from -1 to 1.
    fn unit_shapes(&self, number: u32) -> impl Iterator<Item = (&Object, Vec<DVec2>)> {
        self.collision(number).iter().filter_map(move |shape| {
            let size = self.tileset_of(number)?.pixels(number).2.as_dvec2();
            let scaled = |corner: MapPoint| corner.vector() * 2.0 / size - 1.0;
            let corners: Vec<_> = shape.outline().into_iter().map(scaled).collect();
            (overhang(&corners) <= MAX_OVERHANG).then_some((shape, corners))
        })
    }
}

fn overhang(corners: &[DVec2]) -> f64 {
    corners.iter().map(|corner| (corner.abs().max_element() - 1.0) / 2.0).fold(0.0, f64::max)
}

fn posed(Pose { center, half, turn }: Pose, point: DVec2) -> DVec2 {
    center.as_dvec2() + turn.as_dvec2().rotate(point * half.as_dvec2())
}
