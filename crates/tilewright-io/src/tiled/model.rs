//! What Tiled's files say, in types. XML and JSON of every version settle into these.
//!
//! Lengths are Tiled's own: on isometric and oblique maps, objects are not yet projected.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tilewright_core::{Blend, CellRect, Color, DrawOrder, GridKind, Metadata, Properties, Shape};

use crate::error::Place;
use crate::{LoadError, files};

#[derive(Debug)]
pub(super) struct MapFile<'a> {
    pub line: usize,
    pub grid: GridKind,
    pub draw_order: DrawOrder,
    /// In cells. An infinite map's tiles can lie outside.
    pub size: [u32; 2],
    pub infinite: bool,
    pub cell_size: [u32; 2],
    pub background: Color,
    pub parallax_origin: [f64; 2],
    pub metadata: Metadata,
    pub tilesets: Vec<TilesetUse>,
    pub layers: Vec<Layer<'a>>,
    pub next_layer_id: u32,
    pub next_object_id: u32,
    /// Whether anything in the file has a class, so that the project file matters.
    pub has_classes: bool,
}

/// Another file, as it is written, and the line that names it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Link {
    pub name: String,
    pub line: usize,
}

/// A tileset, and the global id that a map or a template gives its tile 0.
#[derive(Debug)]
pub(super) struct TilesetUse {
    pub first_gid: u32,
    pub source: TilesetSource,
}

#[derive(Debug)]
pub(super) enum TilesetSource {
    File(Link),
    Embedded(Box<Tileset>),
}

#[derive(Debug, PartialEq)]
pub(super) struct Tileset {
    pub line: usize,
    pub name: String,
    pub metadata: Metadata,
    /// Without one it is a collection, whose tiles have their own.
    pub image: Option<Image>,
    pub tile_size: [u32; 2],
    pub margin: u32,
    pub spacing: u32,
    pub offset: [i32; 2],
    /// Where a tile object's position lies in its box, from 0 to 1. The default depends on the grid.
    pub anchor: Option<[f64; 2]>,
    /// Whether tiles are drawn at the size of the map's cells.
    pub grid_sized: bool,
    /// Whether a tile that is drawn at another size keeps its proportions.
    pub keeps_aspect: bool,
    /// The size of a cell, if collision shapes are drawn on an isometric grid.
    pub isometric_cell: Option<[u32; 2]>,
    pub tiles: BTreeMap<u32, Tile>,
    pub wang_sets: Vec<WangSet>,
    pub transformations: Transformations,
    pub has_classes: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct Image {
    pub source: ImageSource,
    /// Pixels of this colour are clear.
    pub transparent: Option<Color>,
}

#[derive(Debug, PartialEq)]
pub(super) enum ImageSource {
    File(Link),
    Embedded { bytes: Vec<u8>, line: usize },
}

/// The top left corner and the size of a rectangle in an image.
pub(super) type Part = [[u32; 2]; 2];

#[derive(Debug, Default, PartialEq)]
pub(super) struct Tile {
    pub class: String,
    pub properties: Properties,
    pub image: Option<Image>,
    pub part: Option<Part>,
    /// Tiles of the same tileset, and the milliseconds that each shows.
    pub frames: Vec<(u32, u32)>,
    pub collision: Vec<Object>,
    /// Its weight among the tiles that fit a place. The default is 1.
    pub probability: Option<f64>,
}

/// Tiles whose corners and edges are marked with colours, so that those that match can be chosen.
#[derive(Debug, PartialEq)]
pub(super) struct WangSet {
    pub name: String,
    pub kind: WangKind,
    pub metadata: Metadata,
    pub colors: Vec<WangColor>,
    /// Each tile's colours, clockwise from its top edge. They count from 1, and 0 is none.
    pub tiles: BTreeMap<u32, [u8; 8]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WangKind {
    Corner,
    Edge,
    Mixed,
}

#[derive(Debug, PartialEq)]
pub(super) struct WangColor {
    pub name: String,
    pub color: Option<Color>,
    pub probability: f64,
    pub metadata: Metadata,
}

/// How tiles may be laid to stand in for those that a Wang set lacks.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Transformations {
    pub flip_horizontally: bool,
    pub flip_vertically: bool,
    pub rotate: bool,
    pub prefer_untransformed: bool,
}

#[derive(Debug)]
pub(super) struct Layer<'a> {
    pub line: usize,
    pub name: String,
    pub metadata: Metadata,
    pub look: Look,
    pub content: Content<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    pub visible: bool,
    pub opacity: f64,
    pub tint: Color,
    pub offset: [f64; 2],
    pub parallax: [f64; 2],
    pub blend: Blend,
}

#[derive(Debug)]
pub(super) enum Content<'a> {
    /// One block, or the chunks of an infinite map.
    Tiles(Vec<Block<'a>>),
    Objects {
        objects: Vec<Object>,
        top_down: bool,
    },
    Image {
        image: Option<Image>,
        repeat: [bool; 2],
    },
    Group(Vec<Layer<'a>>),
}

/// A rectangle of cells, still as the file has them.
#[derive(Debug)]
pub(super) struct Block<'a> {
    pub line: usize,
    pub rect: CellRect,
    /// How far its layer is moved, in cells. `rect` is moved already.
    pub layer_corner: [i32; 2],
    pub encoding: Encoding,
    pub text: Cow<'a, str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    /// Numbers between commas, which came from `<tile>` elements and may stop early.
    Elements,
    Csv,
    Base64,
    /// Base64 of zlib or gzip.
    Deflate,
    Zstd,
}

/// What is absent comes from the template, if there is one.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Object {
    pub line: usize,
    pub template: Option<Link>,
    pub id: u32,
    pub position: [f64; 2],
    pub name: Option<String>,
    pub class: Option<String>,
    pub size: Option<[f64; 2]>,
    /// In degrees, clockwise.
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub visible: Option<bool>,
    pub opacity: Option<f64>,
    pub shape: Option<Shape>,
    pub properties: Properties,
}

#[derive(Debug)]
pub(super) struct Template {
    pub tileset: Option<TilesetUse>,
    pub object: Object,
    pub has_classes: bool,
}

impl Link {
    /// The file that it means when it is written in the one at `from`.
    pub fn path(&self, from: &Path) -> PathBuf {
        files::beside(from, &self.name)
    }

    /// Adds to an error in the linked file that the one at `from` asked for it.
    pub fn blame<T>(&self, from: &Path, result: Result<T, LoadError>) -> Result<T, LoadError> {
        result.map_err(|error| error.named_in(from, Place::Line(self.line)))
    }
}
