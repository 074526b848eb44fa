//! A layer: its content, its appearance, and hints for drawing it.

mod appearance;
mod autotile;
pub(crate) mod edit;
pub(crate) mod free_tiles;
pub(crate) mod hints;
pub(crate) mod image;
mod objects;
mod stacks;
mod tints;
mod wang_brush;
mod wang_solver;

use std::sync::Arc;

use glam::DVec2;

use self::appearance::Appearance;
use self::hints::DrawHints;
use self::image::LayerImage;
use crate::basics::area::Area;
use crate::basics::geometry::Geometry;
use crate::basics::stamp::Stamp;
use crate::model::cells::{CHUNK_SHIFT, CellPlanes};
use crate::model::objects::ObjectTable;
use crate::model::rules::Derivation;
use crate::model::stream::generated::Generated;
use crate::model::validator::{check_kind, check_length};
use crate::{
    Cell, CellRect, CellValue, DrawOrder, Error, Group, Image, ImageOptions, LayerId, LayerKind, MapPoint,
    Material, Metadata, Value,
};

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
    metadata: Arc<Metadata>,
    groups: Arc<[Group]>,
    saved: bool,
    /// Shared with its clones and with no other layer, so that caches can tell layers apart.
    pub(crate) identity: Stamp,
    pub(crate) geometry: Geometry,
    /// The cells that exist in it.
    pub(crate) cells: Area,
    pub(crate) common: Common,
    pub(crate) content: Content,
    pub(crate) appearance: Appearance,
    pub(crate) materials: Option<Arc<Vec<Material>>>,
    pub(crate) hints: DrawHints,
}

/// What a layer holds. Its kind decides which parts are in use.
#[derive(Clone, Default)]
pub(crate) struct Content {
    pub planes: CellPlanes,
    pub generated: Option<Generated>,
    pub objects: ObjectTable,
    pub image: Option<Arc<LayerImage>>,
    autotiled: bool,
    pub derivation: Option<Arc<Derivation>>,
    /// Whether a derived layer must follow its changes.
    pub is_read_by_rules: bool,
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
            metadata: Arc::default(),
            groups: Arc::default(),
            saved: true,
            identity: Stamp::fresh(),
            geometry,
            cells,
            common,
            content: Content::default(),
            appearance: Appearance::default(),
            materials: None,
            hints: DrawHints::default(),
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

    /// Whether saves and [differences](crate::Difference) keep it. They do unless it is [marked](crate::LayerMut::set_saved).
    pub fn is_saved(&self) -> bool {
        self.saved
    }

    /// Whether a difference keeps the values and stacks of its cells.
    pub(crate) fn has_saved_cells(&self) -> bool {
        self.saved && !self.is_derived()
    }

    /// What its cells hold.
    pub fn kind(&self) -> LayerKind {
        self.kind
    }

    /// Whether writing a tile of an edge or mixed [Wang set](crate::WangSet) paints that tile's colour: the cell and
    /// its neighbours get the tiles that join them. Other tiles are written as they are.
    pub fn autotiled(&self) -> bool {
        self.content.autotiled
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

    /// The middle of one of its cells, in map pixels. Its offset counts, and its parallax does not.
    pub fn cell_center(&self, cell: Cell) -> MapPoint {
        MapPoint::of(self.shift() + self.geometry.center(cell.x.into(), cell.y.into()))
    }

    /// Its cell under a point in layer pixels, if it has one there.
    pub(crate) fn cell_under(&self, point: DVec2) -> Option<Cell> {
        self.geometry.cell_within(point, self.cells)
    }

    /// The translation from layer pixels to map pixels.
    pub(crate) fn shift(&self) -> DVec2 {
        self.common.origin + self.appearance.offset
    }

    /// Whether it has anything of its own to draw while it is visible. A number layer has not, nor has an object layer
    /// that shows no tile.
    pub fn is_drawable(&self) -> bool {
        match self.kind {
            LayerKind::Tiles | LayerKind::Terrain | LayerKind::Colors => true,
            LayerKind::Objects => self.content.objects.has_drawn(),
            LayerKind::Image => self.content.image.is_some(),
            LayerKind::Numbers => false,
        }
    }

    /// An image layer's image, and how it is placed.
    pub fn image(&self) -> Option<(&Image, &ImageOptions)> {
        self.content.image.as_ref().map(|it| (&it.image, &it.options))
    }

    /// The content of a cell, or the top tile of its [stack](Self::stack). Cells outside the map are empty.
    #[inline]
    pub fn get(&self, cell: Cell) -> Value {
        let (x, y) = (cell.x.into(), cell.y.into());
        match (self.content.planes.words.get(x, y), &self.content.generated) {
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
        check_length(rect, out.len()).map_err(Error::into_invalid)?;
        self.content.planes.words.read(rect.into(), out, rect.width() as usize);
        Ok(())
    }

    /// Rectangles that cover every cell whose value, stack or tint differs in `earlier`, such as this layer in a snapshot.
    ///
    /// The cost follows the amount of change, not the size of the layer.
    pub fn changes_since(&self, earlier: &Layer) -> Vec<CellRect> {
        let [now, then] = [self, earlier].map(|layer| &layer.content.planes);
        let mut boxes = [
            now.words.changes(&then.words),
            now.stacks.changes(&then.stacks),
            now.tints.changes(&then.tints),
        ]
        .concat();
        let chunk = |area: &Area| (area.y0 >> CHUNK_SHIFT, area.x0 >> CHUNK_SHIFT);
        boxes.sort_by_key(chunk);
        let merged = boxes
            .chunk_by(|a, b| chunk(a) == chunk(b))
            .filter_map(|it| it.iter().copied().reduce(Area::union));
        merged.map(CellRect::from_area).collect()
    }

    /// The heap that its cells hold, index included. Clones share most of it.
    pub fn cell_bytes(&self) -> usize {
        self.content.planes.heap_bytes() + self.content.generated.as_ref().map_or(0, Generated::heap_bytes)
    }
}

/// The part of a layer's [`cell_bytes`](Layer::cell_bytes) that is edits waiting to be merged.
pub fn pending_edit_bytes(layer: &Layer) -> usize {
    let words = &layer.content.planes.words;
    words.chunks_in(Area::ALL_CELLS).into_iter().map(|(x, y)| words.chunk(x, y).edit_bytes()).sum()
}

impl std::fmt::Debug for Layer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Layer").field("name", &self.name).field("kind", &self.kind).finish_non_exhaustive()
    }
}
