//! What a game supplies to make a world endless.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::basics::area::Area;
use crate::model::art::Art;
use crate::model::cells::{CHUNK_SHIFT, CellBuffer};
use crate::model::rules::{Program, in_steps};
use crate::model::validator::{Validator, check_length, check_tintable};
use crate::model::value::word_of_tint;
use crate::{Cell, CellRect, CellValue, Color, Error, Layer, LayerId, LayerKind, StackedTile, Value};

/// Makes the cells of an endless world. Closures of the same shape are generators too.
///
/// It runs on worker threads, and must give a cell the same value every time, whatever rectangle it is asked for: cells
/// are generated again after they unload, and for far views.
pub trait Generator: Send + Sync + 'static {
    /// Fills `samples` for each of its layers. What it leaves alone is empty.
    ///
    /// # Errors
    /// An error, like a panic, is reported by the streamer, and the rest of the world goes on.
    fn generate(&self, samples: &mut Samples) -> Result<(), Error>;
}

impl<F: Fn(&mut Samples) -> Result<(), Error> + Send + Sync + 'static> Generator for F {
    fn generate(&self, samples: &mut Samples) -> Result<(), Error> {
        self(samples)
    }
}

/// What a world file records of a generator, so that saved edits are laid over the cells they were made on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GeneratorId {
    name: Arc<str>,
    version: u32,
    seed: u64,
}

impl GeneratorId {
    /// Raise `version` whenever the same seed starts to give other cells.
    pub fn new(name: &str, version: u32, seed: u64) -> Self {
        Self { name: name.into(), version, seed }
    }

    /// Which generator it is.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its version.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Its seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }
}

/// A rectangle of cells for a [`Generator`] to fill, or for a far view, every so many cells of one.
pub struct Samples {
    /// The rectangle of samples, in units of `step` cells.
    area: Area,
    step: u32,
    generation: Arc<Generation>,
    /// The samples of each of the generator's layers.
    layers: Vec<CellBuffer>,
}

impl Samples {
    /// The cell of the top left sample.
    pub fn origin(&self) -> Cell {
        self.cell(0, 0)
    }

    /// The number of samples across and down.
    pub fn size(&self) -> [u32; 2] {
        [self.area.width() as u32, self.area.height() as u32]
    }

    /// Cells from one sample to the next: 1 when loading, and a higher power of two for a far view. There an answer
    /// that only looks alike will do, if it is quicker.
    pub fn step(&self) -> u32 {
        self.step
    }

    /// The cell of the sample in column `x` and row `y`.
    #[inline]
    pub fn cell(&self, x: u32, y: u32) -> Cell {
        let along = |first: i64, at: u32| (first + i64::from(at)).wrapping_mul(self.step.into()) as i32;
        Cell::new(along(self.area.x0, x), along(self.area.y0, y))
    }

    /// Gives each sample of `layer` the value that `value_at` has for its cell.
    ///
    /// # Errors
    /// If the layer is not one of the generator's, or a value does not suit it.
    pub fn fill_with<V: Into<Value>>(
        &mut self,
        layer: LayerId,
        mut value_at: impl FnMut(Cell) -> V,
    ) -> Result<(), Error> {
        let (index, validator) = self.generation.validator(layer).map_err(|_| not_generated())?;
        let [width, height] = self.size();
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        self.layers[index].words =
            cells.map(|(x, y)| validator.word(value_at(self.cell(x, y)).into())).collect::<Result<_, _>>()?;
        self.layers[index].stacks.clear();
        Ok(())
    }

    /// Gives the samples of `layer` these values, in reading order.
    ///
    /// # Errors
    /// As [`fill_with`](Self::fill_with), and if there is not one value for each sample.
    pub fn write<T: CellValue>(&mut self, layer: LayerId, values: &[T]) -> Result<(), Error> {
        let (index, validator) = self.generation.validator(layer).map_err(|_| not_generated())?;
        validator.check_slice(self.rect(), values)?;
        let cells = &mut self.layers[index];
        cells.words.iter_mut().zip(values).for_each(|(word, value)| *word = value.to_word());
        cells.stacks.clear();
        Ok(())
    }

    /// Gives each sample of a tile layer a [stack](crate::LayerMut::set_stack), in reading order.
    ///
    /// # Errors
    /// [`Error::NoSuchLayer`] if the layer is not one of the generator's, and as
    /// [`LayerMut::write_stacks`](crate::LayerMut::write_stacks).
    pub fn write_stacks(
        &mut self,
        layer: LayerId,
        stacks: &[impl AsRef<[StackedTile]>],
    ) -> Result<(), Error> {
        let (index, validator) = self.generation.validator(layer)?;
        validator.check_stacks(self.rect(), stacks)?;
        self.layers[index].set_stacks(stacks);
        Ok(())
    }

    /// Gives each sample of a tile or terrain layer a [tint](crate::Layer::cell_tint), in reading order.
    ///
    /// # Errors
    /// [`Error::NoSuchLayer`] if the layer is not one of the generator's, and as
    /// [`LayerMut::write_tints`](crate::LayerMut::write_tints).
    pub fn write_tints(&mut self, layer: LayerId, tints: &[Color]) -> Result<(), Error> {
        let (index, Validator { name, kind, .. }) = self.generation.validator(layer)?;
        check_tintable(name, kind)?;
        check_length(self.rect(), tints.len())?;
        self.layers[index].tints = tints.iter().copied().map(word_of_tint).collect();
        Ok(())
    }

    /// A rectangle with one cell for each sample.
    fn rect(&self) -> CellRect {
        let ([width, height], origin) = (self.size(), self.origin());
        CellRect::new(origin.x, origin.y, width, height)
    }
}

fn not_generated() -> Error {
    Error::Invalid("a generator wrote to a layer that is not one of its own".into())
}

impl std::fmt::Debug for Samples {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Samples");
        fields.field("origin", &self.origin()).field("size", &self.size()).field("step", &self.step).finish()
    }
}

/// A map's generator, and what it fills.
#[derive(Clone)]
pub(crate) struct Generation {
    pub id: GeneratorId,
    /// Its panics are caught here. Without the wrapper, `LayerMut` would not be `RefUnwindSafe`.
    generator: Arc<AssertUnwindSafe<Box<dyn Generator>>>,
    /// Whether it makes empty land in place of a generator that this program does not have.
    pub is_placeholder: bool,
    layers: Vec<(LayerId, Arc<str>, LayerKind)>,
    /// The layers that rules derive from those, each with its source's index among them.
    derived: Vec<(LayerId, usize, Arc<Program>)>,
    /// The cells that the map has.
    cells: Area,
    /// The art that there was when it was set, which is all that it can know of.
    art: Arc<Art>,
}

impl Generation {
    pub fn new<'a>(
        id: GeneratorId,
        generator: impl Generator,
        layers: impl Iterator<Item = &'a Layer>,
        art: &Art,
        cells: Area,
    ) -> Self {
        let layers = layers.map(|layer| (layer.id(), layer.name().into(), layer.kind())).collect();
        Self {
            id,
            generator: Arc::new(AssertUnwindSafe(Box::new(generator))),
            is_placeholder: false,
            layers,
            derived: Vec::new(),
            cells,
            art: Arc::new(art.unbaked()),
        }
    }

    /// The same generator with these layers derived from their sources, unless that changes nothing. Those whose source
    /// is not generated are left out.
    pub fn with_derived(&self, all: impl Iterator<Item = (LayerId, LayerId, Arc<Program>)>) -> Option<Self> {
        let derived =
            Vec::from_iter(all.filter_map(|(id, source, it)| Some((id, self.own_index(source)?, it))));
        let key = |(id, _, program): &(LayerId, usize, Arc<Program>)| (*id, Arc::as_ptr(program));
        let is_same = derived.iter().map(key).eq(self.derived.iter().map(key));
        (!is_same).then(|| Self { derived, ..self.clone() })
    }

    /// The generator's layers and then those derived from them, in the order of its results.
    pub fn layers(&self) -> impl Iterator<Item = LayerId> {
        self.layers.iter().map(|&(id, ..)| id).chain(self.derived.iter().map(|&(id, ..)| id))
    }

    fn own_index(&self, layer: LayerId) -> Option<usize> {
        self.layers.iter().position(|&(id, ..)| id == layer)
    }

    /// A layer's index among the generator's layers, and its validator.
    fn validator(&self, layer: LayerId) -> Result<(usize, Validator<'_>), Error> {
        let index = self.own_index(layer).ok_or(Error::NoSuchLayer(layer))?;
        let (_, name, kind) = &self.layers[index];
        Ok((index, Validator { name, kind: *kind, art: &self.art }))
    }

    /// Each layer's cells for `area`, which counts steps, or why the generator failed. Every sample must be a
    /// cell that exists.
    pub fn run(self: &Arc<Self>, area: Area, step: u32) -> Result<Vec<CellBuffer>, String> {
        if self.derived.is_empty() {
            return self.run_generator(area, step);
        }
        let windows = self.derived.iter().map(|(.., program)| program.window(area));
        let own = self
            .run_generator(windows.fold(area, Area::union).intersection(in_steps(self.cells, step)), step)?;
        let derived =
            self.derived.iter().map(|(_, source, program)| program.derive_from(area, &own[*source], step));
        let derived: Vec<_> = derived.collect();
        Ok(own.into_iter().map(|cells| cells.cropped(area)).chain(derived).collect())
    }

    /// The cells of `area` as they will be once it has loaded, if `layer` is one of the generator's own, some of the
    /// area has not loaded and the generator works.
    pub fn unloaded_cells(self: &Arc<Self>, layer: &Layer, area: Area) -> Option<CellBuffer> {
        let generated = layer.content.generated.as_ref()?;
        area.blocks(CHUNK_SHIFT).points().find(|chunk| !generated.loaded.contains(chunk))?;
        let mut cells = self.run_generator(area, 1).ok()?.swap_remove(self.own_index(layer.id())?);
        generated.overlay(&mut cells);
        Some(cells)
    }

    fn run_generator(self: &Arc<Self>, area: Area, step: u32) -> Result<Vec<CellBuffer>, String> {
        let layers = vec![CellBuffer::empty(area); self.layers.len()];
        let mut samples = Samples { area, step, generation: self.clone(), layers };
        match catch_unwind(AssertUnwindSafe(|| self.generator.generate(&mut samples))) {
            Ok(result) => result.map(|()| samples.layers).map_err(|error| error.to_string()),
            Err(panic) => {
                let text = panic
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or(panic.downcast_ref::<&str>().copied());
                Err(format!("the generator panicked: {}", text.unwrap_or("no message")))
            }
        }
    }
}
