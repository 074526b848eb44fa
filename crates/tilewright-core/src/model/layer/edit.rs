//! Changing a layer.

use std::sync::Arc;

use super::image::LayerImage;
use crate::basics::area::Area;
use crate::model::art::Art;
use crate::model::cells::{CHUNK_SHIFT, Grid, StackGrid};
use crate::model::stream::Generation;
use crate::model::validator::{Validator, check_kind};
use crate::{
    Cell, CellRect, CellValue, Error, Group, Image, ImageOptions, Layer, LayerKind, Metadata, Value,
};

/// One fill may touch this many chunks: a square of 131,072 cells a side.
const MAX_CHUNKS_FILLED: u64 = 1 << 22;
/// An autotiled fill has a lower limit, since it takes time for every cell.
const MAX_CELLS_AUTOTILED: u64 = 1 << 28;

/// A layer that can be changed, from [`Map::layer_mut`](crate::Map::layer_mut).
///
/// Every write fails if it reaches outside the map, if the value is not of the layer's kind, or if it is a
/// tile or terrain that the map does not have.
///
/// In a generated layer every write, an erasure too, is an edit that lies over the generated cell, loaded or not.
///
/// Layers that are [derived](Layer::is_derived) from it follow each write at once, and cannot be written themselves.
pub struct LayerMut<'a> {
    pub(crate) layer: &'a mut Layer,
    /// The layers below it and those above, of which some may be derived from it.
    pub(crate) others: [&'a mut [Layer]; 2],
    pub(crate) art: &'a Art,
    pub(crate) generation: Option<&'a Arc<Generation>>,
}

impl LayerMut<'_> {
    /// Writes one cell, in place of its whole [stack](Layer::stack). [`Value::Empty`] erases it. Its tint stays.
    #[inline]
    pub fn set(&mut self, cell: Cell, value: impl Into<Value>) -> Result<(), Error> {
        let word = self.validator().word(value.into())?;
        self.check_writable(CellRect::new(cell.x, cell.y, 1, 1), word == 0)?;
        let (x, y) = (cell.x.into(), cell.y.into());
        self.store(x, y, word);
        if self.autotiled() {
            self.retile(Area::new(x, y, 1, 1));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn store(&mut self, x: i64, y: i64, word: u32) {
        self.note_written([word].into_iter());
        self.write_words(Area::new(x, y, 1, 1), |grid| grid.set(x, y, word));
    }

    /// Writes one value to every cell of `rect`. One call can fill about 17 billion cells, a square of
    /// 131,072 a side, and erase any area of a layer that is not generated.
    pub fn fill(&mut self, rect: CellRect, value: impl Into<Value>) -> Result<(), Error> {
        let word = self.validator().word(value.into())?;
        self.check_writable(rect, word == 0)?;
        self.check_fill(rect, word)?;
        let is_autotile = self.autotiled() && self.art.autotiles().owner(word) != 0;
        if is_autotile && Area::from(rect).count() > MAX_CELLS_AUTOTILED {
            return Err(Error::TooLarge(format!(
                "{rect:?} are too many to autotile at once: 16384x16384 is the most"
            )));
        }
        self.note_written([word].into_iter());
        self.write_words(rect.into(), |grid| grid.fill(rect.into(), word));
        if is_autotile {
            self.retile(rect.into());
        } else if self.autotiled() {
            self.retile_around(rect.into());
        }
        Ok(())
    }

    /// Writes `cells`, in reading order, to `rect`. Large rectangles use all cores.
    pub fn write<T: CellValue>(&mut self, rect: CellRect, cells: &[T]) -> Result<(), Error> {
        self.validator().check_slice(rect, cells)?;
        self.check_writable(rect, false)?;
        self.note_written(cells.iter().map(|cell| cell.to_word()));
        self.write_words(rect.into(), |grid| grid.write(rect.into(), cells));
        if self.autotiled() {
            self.retile(rect.into());
        }
        Ok(())
    }

    /// Gives an image layer its image.
    ///
    /// # Errors
    /// If the layer is of another kind, a side of the image is not from 1 to 16,384 pixels, or an option is not
    /// a sensible number.
    pub fn set_image(&mut self, image: &Image, options: &ImageOptions) -> Result<(), Error> {
        check_kind(&self.name, self.kind, LayerKind::Image)?;
        self.layer.content.image = Some(Arc::new(LayerImage::new(image, options)?));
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
        self.layer.content.autotiled = autotiled;
        Ok(self)
    }

    /// Renames it.
    pub fn set_name(&mut self, name: &str) -> &mut Self {
        self.layer.name = name.into();
        self
    }

    /// Sets whether it is [saved](Layer::is_saved). Turn that off for a layer that the game works out anew, such as light
    /// or fog.
    pub fn set_saved(&mut self, saved: bool) -> &mut Self {
        self.layer.saved = saved;
        self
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

    /// Has `write` replace the cells of `area` with plain ones.
    #[inline]
    pub(super) fn write_words(&mut self, area: Area, write: impl Fn(&mut Grid)) {
        self.write_cells(area, |words, stacks| {
            write(words);
            if !stacks.is_empty() {
                stacks.replace(area, &[]);
            }
        });
    }

    /// Has `write` replace the cells of `area`, and in a generated layer the edits there too.
    #[inline]
    pub(super) fn write_cells(&mut self, area: Area, write: impl Fn(&mut Grid, &mut StackGrid)) {
        let write = |Layer { content, .. }: &mut Layer| {
            write(&mut content.planes.words, &mut content.planes.stacks);
            if let Some(generated) = &mut content.generated {
                generated.edited.fill(area, 1);
                write(&mut generated.edits.words, &mut generated.edits.stacks);
            }
        };
        if self.content.is_read_by_rules { self.write_and_derive(area, write) } else { write(self.layer) }
    }

    #[inline]
    pub(super) fn note_written(&mut self, words: impl Iterator<Item = u32> + Clone) {
        if self.kind == LayerKind::Tiles {
            self.layer.note_tiles(self.art, words);
        }
    }

    #[inline]
    pub(super) fn validator(&self) -> Validator<'_> {
        Validator { name: &self.name, kind: self.kind, art: self.art }
    }

    pub(super) fn check_fill(&self, rect: CellRect, word: u32) -> Result<(), Error> {
        let takes_memory = word != 0 || self.content.generated.is_some();
        if takes_memory && Area::from(rect).blocks(CHUNK_SHIFT).count() > MAX_CHUNKS_FILLED {
            return Err(Error::TooLarge(format!(
                "{rect:?} are too many for one fill: 131072x131072 is the most"
            )));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn check_writable(&self, written: CellRect, erases: bool) -> Result<(), Error> {
        self.check_inside(written)?;
        self.check_rules(written.into(), erases)
    }

    #[inline]
    pub(super) fn check_inside(&self, written: CellRect) -> Result<(), Error> {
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
