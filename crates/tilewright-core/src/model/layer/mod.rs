//! A layer: its cells and its look.

mod autotile;
pub(crate) mod backdrop;
pub(crate) mod edit;
mod reach;
pub(crate) mod scatter;

use std::sync::Arc;

use glam::DVec2;

use self::backdrop::Backdrop;
use self::scatter::Scatter;
use crate::area::Area;
use crate::cells::Grid;
use crate::geometry::Geometry;
use crate::rules::{check_kind, check_length};
use crate::stamp::Stamp;
use crate::stream::generated::Generated;
use crate::{
    Blend, Cell, CellRect, CellValue, Color, DrawOrder, Error, FreeTile, Group, Image, ImageOptions,
    MapPoint, Metadata, Object, Value,
};

/// Names a layer in its map and in that map's clones. Of two layers as they were added, the lower compares less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LayerId(pub(crate) usize);

/// What a layer's cells hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LayerKind {
    /// A [`Tile`](crate::Tile) from any of the map's tilesets.
    Tiles,
    /// A [`Terrain`](crate::Terrain), which joins itself to its neighbours.
    Terrain,
    /// A `u32` for the game's own use, such as collision or cost. It is not drawn.
    Numbers,
    /// A [`Color`], for fog, light or a heat map.
    Colors,
    /// No cells, but a list of [`Object`]s.
    Objects,
    /// No cells, but one [`Image`].
    Image,
}

impl std::fmt::Display for LayerKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Tiles => "tiles",
            Self::Terrain => "terrain",
            Self::Numbers => "numbers",
            Self::Colors => "colours",
            Self::Objects => "objects",
            Self::Image => "an image",
        })
    }
}

/// What all of a map's layers share. Each has a copy, so that a layer can be drawn without its map.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Common {
    pub origin: DVec2,
    pub parallax_origin: DVec2,
    pub order: DrawOrder,
}

/// One layer of a [`Map`](crate::Map).
#[derive(Clone)]
pub struct Layer {
    id: LayerId,
    name: Arc<str>,
    kind: LayerKind,
    /// Shared with its clones, and with no other layer.
    pub(crate) lineage: Stamp,
    pub(crate) grid: Grid,
    pub(crate) generated: Option<Generated>,
    pub(crate) geometry: Geometry,
    /// The cells that it has.
    pub(crate) cells: Area,
    pub(crate) common: Common,
    /// The pixels, from a cell's foot, that any tile ever written may cover. None while the grid pass can draw
    /// them all.
    pub(crate) reach: Option<Area>,
    /// Whether it has held such a tile. The reach of a generated layer also counts those that may yet load.
    has_held_loose_tile: bool,
    /// Its free tiles, or its objects' tiles.
    pub(crate) scatter: Scatter,
    objects: Arc<[Object]>,
    metadata: Arc<Metadata>,
    groups: Arc<[Group]>,
    pub(crate) backdrop: Option<Arc<Backdrop>>,
    blend: Blend,
    y_sorted: bool,
    smooth: bool,
    autotiled: bool,
    visible: bool,
    opacity: f32,
    tint: Color,
    pub(crate) offset: DVec2,
    pub(crate) parallax: DVec2,
}

impl Layer {
    pub(crate) fn new(
        id: LayerId,
        name: &str,
        kind: LayerKind,
        geometry: Geometry,
        cells: Area,
        common: Common,
    ) -> Self {
        Self {
            id,
            name: name.into(),
            kind,
            lineage: Stamp::fresh(),
            grid: Grid::default(),
            generated: None,
            geometry,
            cells,
            common,
            reach: None,
            has_held_loose_tile: false,
            scatter: Scatter::default(),
            objects: Arc::default(),
            metadata: Arc::default(),
            groups: Arc::default(),
            backdrop: None,
            blend: Blend::Normal,
            y_sorted: false,
            smooth: false,
            autotiled: false,
            visible: true,
            opacity: 1.0,
            tint: Color::WHITE,
            offset: DVec2::ZERO,
            parallax: DVec2::ONE,
        }
    }

    /// Its id in the map.
    pub fn id(&self) -> LayerId {
        self.id
    }

    /// Its name, which other layers may share.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its id, class and properties.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The groups that it is in, from the outermost.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// What its cells hold.
    pub fn kind(&self) -> LayerKind {
        self.kind
    }

    /// Whether it is drawn.
    pub fn visible(&self) -> bool {
        self.visible
    }

    /// From 0 (clear) to 1.
    pub fn opacity(&self) -> f32 {
        self.opacity
    }

    /// The colour by which its pixels are multiplied.
    pub fn tint(&self) -> Color {
        self.tint
    }

    /// How far it is moved, in map pixels.
    pub fn offset(&self) -> [f64; 2] {
        self.offset.into()
    }

    /// How fast it scrolls along x and y: 1 is with the map, and 0 stays on the screen.
    pub fn parallax(&self) -> [f64; 2] {
        self.parallax.into()
    }

    /// How it combines with what is under it.
    pub fn blend(&self) -> Blend {
        self.blend
    }

    /// Whether its tiles and its [sprites](crate::Sprites) are drawn together, in rising order of their base's y
    /// in map pixels. A tile's base is the bottom of its cell, and a sprite's is its position. On a tie the
    /// sprite is in front.
    pub fn y_sorted(&self) -> bool {
        self.y_sorted
    }

    /// Whether a colour layer fades from the centre of each cell to the next, instead of filling the cell.
    pub fn smooth(&self) -> bool {
        self.smooth
    }

    /// Whether writing a tile of an edge or mixed [Wang set](crate::WangSet) paints that tile's colour: the cell and
    /// its neighbours get the tiles that join them. Other tiles are written as they are.
    pub fn autotiled(&self) -> bool {
        self.autotiled
    }

    /// The width and height of its cells: the map's, unless it has [its own](crate::Map::add_layer_with_cells).
    pub fn cell_size(&self) -> [u32; 2] {
        self.geometry.size.into()
    }

    /// The cells that it has, unless it is endless.
    pub fn bounds(&self) -> Option<CellRect> {
        (self.cells != Area::ALL_CELLS).then(|| CellRect::from_area(self.cells))
    }

    /// Its cell under `point`, if it has one there. Its offset counts, and its parallax does not.
    pub fn cell_at(&self, point: MapPoint) -> Option<Cell> {
        self.cell_under(DVec2::new(point.x, point.y) - self.shift())
    }

    /// `point` is in layer pixels.
    pub(crate) fn cell_under(&self, point: DVec2) -> Option<Cell> {
        self.geometry.cell_within(point, self.cells)
    }

    /// From layer pixels to map pixels.
    pub(crate) fn shift(&self) -> DVec2 {
        self.common.origin + self.offset
    }

    /// A tile layer's [free tiles](crate::LayerMut::set_free_tiles), in the order drawn.
    pub fn free_tiles(&self) -> Vec<FreeTile> {
        self.scatter.free_tiles()
    }

    /// An object layer's objects.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// An image layer's image, and how it is placed.
    pub fn image(&self) -> Option<(&Image, &ImageOptions)> {
        self.backdrop.as_ref().map(|backdrop| (&backdrop.image, &backdrop.options))
    }

    /// The content of a cell. Cells outside the map are empty.
    #[inline]
    pub fn get(&self, cell: Cell) -> Value {
        let (x, y) = (cell.x.into(), cell.y.into());
        match (self.grid.get(x, y), &self.generated) {
            (0, Some(generated)) if !generated.knows(x, y) => Value::NotLoaded,
            (word, _) => Value::from_word(self.kind, word),
        }
    }

    /// Copies the cells of `rect` to `out` in reading order, many times faster than one by one. Cells
    /// that are [not loaded](crate::Map::is_loaded) come as empty.
    ///
    /// # Errors
    /// If `T` is not what the layer holds, or `out` does not have one element for each cell.
    #[inline]
    pub fn read<T: CellValue>(&self, rect: CellRect, out: &mut [T]) -> Result<(), Error> {
        check_kind(&self.name, self.kind, T::KIND)?;
        check_length(rect, out.len())?;
        self.grid.read(rect.into(), out, rect.width() as usize);
        Ok(())
    }

    /// Rectangles that cover every cell that differs in `earlier`, such as this layer in a snapshot.
    ///
    /// The cost follows the amount of change, not the size of the layer.
    pub fn changes_since(&self, earlier: &Layer) -> Vec<CellRect> {
        self.grid.changes(&earlier.grid).into_iter().map(CellRect::from_area).collect()
    }

    /// The heap that its cells hold, index included. Clones share most of it.
    pub fn cell_bytes(&self) -> usize {
        let edits = self.generated.as_ref().map_or(0, |it| it.edited.heap_bytes() + it.edits.heap_bytes());
        self.grid.heap_bytes() + edits
    }
}

/// The part of a layer's [`cell_bytes`](Layer::cell_bytes) that is edits waiting to be merged.
pub fn pending_edit_bytes(layer: &Layer) -> usize {
    layer.grid.chunks_in(Area::ALL_CELLS).into_iter().map(|(x, y)| layer.grid.chunk(x, y).edit_bytes()).sum()
}

impl std::fmt::Debug for Layer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Layer").field("name", &self.name).field("kind", &self.kind).finish_non_exhaustive()
    }
}
