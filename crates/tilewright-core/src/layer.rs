//! A layer: its cells and its look.

use glam::DVec2;

use crate::area::Area;
use crate::art::Art;
use crate::cells::{CHUNK_SHIFT, Grid};
use crate::rules::{Rules, check_kind, check_length};
use crate::stamp::Stamp;
use crate::stream::generated::Generated;
use crate::{Cell, CellRect, CellValue, Color, Error, Value};

/// One fill may touch this many chunks: a square of 131,072 cells a side.
const MOST_CHUNKS_FILLED: u64 = 1 << 22;

/// Names a layer in its map and in that map's clones. Lower layers compare less.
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
}

impl std::fmt::Display for LayerKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Tiles => "tiles",
            Self::Terrain => "terrain",
            Self::Numbers => "numbers",
        })
    }
}

/// One layer of a [`Map`](crate::Map).
#[derive(Clone)]
pub struct Layer {
    id: LayerId,
    name: std::sync::Arc<str>,
    kind: LayerKind,
    /// Shared with its clones, and with no other layer.
    pub(crate) lineage: Stamp,
    pub(crate) grid: Grid,
    pub(crate) generated: Option<Generated>,
    visible: bool,
    opacity: f32,
    tint: Color,
    pub(crate) offset: DVec2,
    pub(crate) parallax: DVec2,
}

impl Layer {
    pub(crate) fn new(id: LayerId, name: &str, kind: LayerKind) -> Self {
        Self {
            id,
            name: name.into(),
            kind,
            lineage: Stamp::fresh(),
            grid: Grid::default(),
            generated: None,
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

/// A layer that can be changed, from [`Map::layer_mut`](crate::Map::layer_mut).
///
/// Every write fails if it reaches outside the map, if the value is not of the layer's kind, or if it is a
/// tile or terrain that the map does not have.
///
/// In a generated layer every write, an erasure too, is an edit that lies over the generated cell, loaded or not.
pub struct LayerMut<'a> {
    pub(crate) layer: &'a mut Layer,
    pub(crate) art: &'a Art,
    pub(crate) bounds: Area,
}

impl LayerMut<'_> {
    /// Writes one cell. [`Value::Empty`] erases it.
    #[inline]
    pub fn set(&mut self, cell: Cell, value: impl Into<Value>) -> Result<(), Error> {
        let word = self.rules().word(value.into())?;
        self.check_inside(CellRect::new(cell.x, cell.y, 1, 1))?;
        let (x, y) = (cell.x.into(), cell.y.into());
        self.layer.grid.set(x, y, word);
        if let Some(Generated { edited, edits, .. }) = &mut self.layer.generated {
            edited.set(x, y, 1);
            edits.set(x, y, word);
        }
        Ok(())
    }

    /// Writes one value to every cell of `rect`. One call can fill about 17 billion cells, a square of
    /// 131,072 a side, and erase any area of a layer that is not generated.
    pub fn fill(&mut self, rect: CellRect, value: impl Into<Value>) -> Result<(), Error> {
        let word = self.rules().word(value.into())?;
        self.check_inside(rect)?;
        let takes_memory = word != 0 || self.generated.is_some();
        if takes_memory && Area::from(rect).blocks(CHUNK_SHIFT).count() > MOST_CHUNKS_FILLED {
            return Err(Error::TooLarge(format!(
                "{rect:?} are too many for one fill: 131072x131072 is the most"
            )));
        }
        self.layer.grid.fill(rect.into(), word);
        if let Some(Generated { edited, edits, .. }) = &mut self.layer.generated {
            edited.fill(rect.into(), 1);
            edits.fill(rect.into(), word);
        }
        Ok(())
    }

    /// Writes `cells`, in reading order, to `rect`. Large rectangles use all cores.
    pub fn write<T: CellValue>(&mut self, rect: CellRect, cells: &[T]) -> Result<(), Error> {
        self.rules().check_slice(rect, cells)?;
        self.check_inside(rect)?;
        self.layer.grid.write(rect.into(), cells);
        if let Some(Generated { edited, edits, .. }) = &mut self.layer.generated {
            edited.fill(rect.into(), 1);
            edits.write(rect.into(), cells);
        }
        Ok(())
    }

    /// Shows or hides it.
    pub fn set_visible(&mut self, visible: bool) -> &mut Self {
        self.layer.visible = visible;
        self
    }

    /// Sets its [opacity](Layer::opacity), which is kept between 0 and 1.
    pub fn set_opacity(&mut self, opacity: f32) -> &mut Self {
        self.layer.opacity = if opacity.is_nan() { 0.0 } else { opacity.clamp(0.0, 1.0) };
        self
    }

    /// Sets its [tint](Layer::tint).
    pub fn set_tint(&mut self, tint: Color) -> &mut Self {
        self.layer.tint = tint;
        self
    }

    /// Sets its [offset](Layer::offset). A layer whose place is not finite is not drawn.
    pub fn set_offset(&mut self, offset: [f64; 2]) -> &mut Self {
        self.layer.offset = offset.into();
        self
    }

    /// Sets its [parallax](Layer::parallax). Layers line up when the camera's centre is at the map's origin.
    pub fn set_parallax(&mut self, parallax: [f64; 2]) -> &mut Self {
        self.layer.parallax = parallax.into();
        self
    }

    #[inline]
    fn rules(&self) -> Rules<'_> {
        Rules { name: &self.name, kind: self.kind, art: self.art }
    }

    #[inline]
    fn check_inside(&self, written: CellRect) -> Result<(), Error> {
        if self.bounds.covers(written.into()) {
            return Ok(());
        }
        Err(Error::OutOfBounds { written, bounds: CellRect::from_area(self.bounds) })
    }
}

impl std::ops::Deref for LayerMut<'_> {
    type Target = Layer;

    fn deref(&self) -> &Layer {
        self.layer
    }
}
