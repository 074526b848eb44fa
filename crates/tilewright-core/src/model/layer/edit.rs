//! Changing a layer.

use std::sync::Arc;

use super::backdrop::Backdrop;
use super::scatter::Scatter;
use crate::area::Area;
use crate::art::Art;
use crate::cells::CHUNK_SHIFT;
use crate::rules::{Rules, check_kind};
use crate::stream::Generation;
use crate::stream::generated::Generated;
use crate::{
    Blend, Cell, CellRect, CellValue, Color, Error, FreeTile, Group, Image, ImageOptions, Layer, LayerKind,
    Metadata, Object, Value,
};

/// One fill may touch this many chunks: a square of 131,072 cells a side.
const MOST_CHUNKS_FILLED: u64 = 1 << 22;
/// Unlike a plain fill, this takes time for every cell.
const MOST_CELLS_AUTOTILED: u64 = 1 << 28;

/// A layer that can be changed, from [`Map::layer_mut`](crate::Map::layer_mut).
///
/// Every write fails if it reaches outside the map, if the value is not of the layer's kind, or if it is a
/// tile or terrain that the map does not have.
///
/// In a generated layer every write, an erasure too, is an edit that lies over the generated cell, loaded or not.
pub struct LayerMut<'a> {
    pub(crate) layer: &'a mut Layer,
    pub(crate) art: &'a Art,
    pub(crate) generation: Option<&'a Arc<Generation>>,
}

impl LayerMut<'_> {
    /// Writes one cell. [`Value::Empty`] erases it.
    #[inline]
    pub fn set(&mut self, cell: Cell, value: impl Into<Value>) -> Result<(), Error> {
        let word = self.rules().word(value.into())?;
        self.check_inside(CellRect::new(cell.x, cell.y, 1, 1))?;
        let (x, y) = (cell.x.into(), cell.y.into());
        self.store(x, y, word);
        if self.autotiled {
            self.retile(Area::new(x, y, 1, 1));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn store(&mut self, x: i64, y: i64, word: u32) {
        self.note_written(Area::new(x, y, 1, 1), [word].into_iter());
        self.layer.grid.set(x, y, word);
        if let Some(Generated { edited, edits, .. }) = &mut self.layer.generated {
            edited.set(x, y, 1);
            edits.set(x, y, word);
        }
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
        let is_autotile = self.autotiled && self.art.autotiles().owner(word) != 0;
        if is_autotile && Area::from(rect).count() > MOST_CELLS_AUTOTILED {
            return Err(Error::TooLarge(format!(
                "{rect:?} are too many to autotile at once: 16384x16384 is the most"
            )));
        }
        self.note_written(rect.into(), [word].into_iter());
        self.layer.grid.fill(rect.into(), word);
        if let Some(Generated { edited, edits, .. }) = &mut self.layer.generated {
            edited.fill(rect.into(), 1);
            edits.fill(rect.into(), word);
        }
        if is_autotile {
            self.retile(rect.into());
        } else if self.autotiled {
            self.retile_around(rect.into());
        }
        Ok(())
    }

    /// Writes `cells`, in reading order, to `rect`. Large rectangles use all cores.
    pub fn write<T: CellValue>(&mut self, rect: CellRect, cells: &[T]) -> Result<(), Error> {
        self.rules().check_slice(rect, cells)?;
        self.check_inside(rect)?;
        self.note_written(rect.into(), cells.iter().map(|cell| cell.to_word()));
        self.layer.grid.write(rect.into(), cells);
        if let Some(Generated { edited, edits, .. }) = &mut self.layer.generated {
            edited.fill(rect.into(), 1);
            edits.write(rect.into(), cells);
        }
        if self.autotiled {
            self.retile(rect.into());
        }
        Ok(())
    }

    /// Replaces a tile layer's free tiles. They are drawn in the order given, after its plain cells. A cell that
    /// has any reads as its last, and writing to the cell removes them.
    ///
    /// # Errors
    /// As a write does, and if the layer is generated.
    pub fn set_free_tiles(&mut self, tiles: impl IntoIterator<Item = FreeTile>) -> Result<(), Error> {
        let tiles: Vec<FreeTile> = tiles.into_iter().collect();
        check_kind(&self.name, self.kind, LayerKind::Tiles)?;
        if self.generated.is_some() {
            return Err(Error::Invalid(format!(
                "layer \"{}\" is generated, so it cannot have free tiles",
                self.name
            )));
        }
        for free in &tiles {
            self.rules().word(free.tile().into())?;
            self.check_inside(CellRect::new(free.cell().x, free.cell().y, 1, 1))?;
            free.check()?;
        }
        let erased = self.free_tiles().into_iter().map(|free| (free.cell(), 0));
        for (cell, word) in erased.chain(tiles.iter().map(|free| (free.cell(), free.tile().0.get()))) {
            self.layer.grid.set(cell.x.into(), cell.y.into(), word);
        }
        self.layer.make_room_for(self.art, tiles.iter().map(|free| free.tile().0.get()));
        self.layer.scatter = Scatter::of_free_tiles(&tiles, &self.layer.geometry, self.art);
        Ok(())
    }

    /// Replaces an object layer's objects. Those with a tile are drawn in the order given, or if the layer is
    /// [sorted](Layer::y_sorted), by the y of their position.
    ///
    /// # Errors
    /// If the layer is of another kind, or a tile is not one of the map's.
    pub fn set_objects(&mut self, objects: impl IntoIterator<Item = Object>) -> Result<(), Error> {
        check_kind(&self.name, self.kind, LayerKind::Objects)?;
        let objects: Vec<_> = objects.into_iter().collect();
        let rules = Rules { kind: LayerKind::Tiles, ..self.rules() };
        objects.iter().try_for_each(|object| rules.word(object.tile().into()).map(drop))?;
        self.layer.scatter = Scatter::of_objects(&objects, self.art);
        self.layer.objects = objects.into();
        Ok(())
    }

    /// Gives an image layer its image.
    ///
    /// # Errors
    /// If the layer is of another kind, a side of the image is not from 1 to 16,384 pixels, or an option is not
    /// a sensible number.
    pub fn set_image(&mut self, image: &Image, options: &ImageOptions) -> Result<(), Error> {
        check_kind(&self.name, self.kind, LayerKind::Image)?;
        self.layer.backdrop = Some(Arc::new(Backdrop::new(image, options)?));
        Ok(())
    }

    /// Sets whether writes are [autotiled](Layer::autotiled) from now on. One fill may then paint 16384x16384 cells.
    ///
    /// # Errors
    /// If it is turned on in a layer that does not hold tiles, or on a staggered or hexagonal grid.
    pub fn set_autotiled(&mut self, autotiled: bool) -> Result<&mut Self, Error> {
        if autotiled {
            check_kind(&self.name, self.kind, LayerKind::Tiles)?;
            if self.geometry.staggered().is_some() {
                return Err(Error::Invalid(format!(
                    "layer \"{}\" cannot be autotiled on a staggered or hexagonal grid",
                    self.name
                )));
            }
        }
        self.layer.autotiled = autotiled;
        Ok(self)
    }

    /// Sets its [metadata](Layer::metadata).
    pub fn set_metadata(&mut self, metadata: Metadata) -> &mut Self {
        self.layer.metadata = Arc::new(metadata);
        self
    }

    /// Sets the [groups](Layer::groups) that it is in.
    pub fn set_groups(&mut self, groups: impl IntoIterator<Item = Group>) -> &mut Self {
        self.layer.groups = groups.into_iter().collect();
        self
    }

    /// Sets its [blend mode](Layer::blend).
    pub fn set_blend(&mut self, blend: Blend) -> &mut Self {
        self.layer.blend = blend;
        self
    }

    /// Sets whether it is [sorted by y](Layer::y_sorted).
    pub fn set_y_sorted(&mut self, y_sorted: bool) -> &mut Self {
        self.layer.y_sorted = y_sorted;
        self
    }

    /// Sets whether its colours are [smooth](Layer::smooth).
    pub fn set_smooth(&mut self, smooth: bool) -> &mut Self {
        self.layer.smooth = smooth;
        self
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

    /// Sets its [parallax](Layer::parallax). Layers line up when the camera's centre is at the map's
    /// [parallax origin](crate::Map::parallax_origin).
    pub fn set_parallax(&mut self, parallax: [f64; 2]) -> &mut Self {
        self.layer.parallax = parallax.into();
        self
    }

    #[inline]
    fn note_written(&mut self, cells: Area, words: impl Iterator<Item = u32> + Clone) {
        if self.kind == LayerKind::Tiles {
            self.layer.make_room_for(self.art, words);
            self.layer.scatter.remove_free_tiles(cells, &self.layer.geometry);
        }
    }

    #[inline]
    fn rules(&self) -> Rules<'_> {
        Rules { name: &self.name, kind: self.kind, art: self.art }
    }

    #[inline]
    fn check_inside(&self, written: CellRect) -> Result<(), Error> {
        if self.cells.covers(written.into()) {
            return Ok(());
        }
        Err(Error::OutOfBounds { written, bounds: CellRect::from_area(self.cells) })
    }
}

impl std::ops::Deref for LayerMut<'_> {
    type Target = Layer;

    fn deref(&self) -> &Layer {
        self.layer
    }
}
