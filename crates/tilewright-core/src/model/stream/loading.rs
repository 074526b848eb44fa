//! The map's side of streaming: its generator, and taking chunks in and out.

use std::sync::Arc;

use super::generated::{Generated, Loaded};
use super::{Generation, Generator, GeneratorId};
use crate::area::Area;
use crate::cells::{CHUNK_CELLS, CHUNK_SHIFT, Chunk};
use crate::stamp::Stamp;
use crate::{CellRect, Error, Layer, LayerId, LayerKind, Map};

/// One chunk of each of a generator's layers.
pub(crate) struct Land(Vec<Chunk>);

impl Generation {
    /// Generates and compresses the chunk numbered `x`, `y`, leaving cells outside `bounds` empty.
    pub fn land(self: &Arc<Self>, x: i64, y: i64, bounds: Area) -> Result<Land, String> {
        let block = Area::block(x, y, CHUNK_SHIFT);
        let inside = block.intersection(bounds);
        let chunk = |generated: Vec<u32>| {
            let mut words = [0; CHUNK_CELLS];
            for (row, y) in generated.chunks(inside.width().max(1)).zip(inside.y0..) {
                words[block.index(inside.x0, y)..][..row.len()].copy_from_slice(row);
            }
            Chunk::from_words(&words, Stamp::fresh())
        };
        Ok(Land(self.run(inside, 1)?.into_iter().map(chunk).collect()))
    }
}

impl Map {
    /// Has `generator` make the cells of `layers`, as a streamer loads them and for far views. Add the art
    /// that it uses first.
    ///
    /// # Errors
    /// If the map has a generator already, or `layers` is empty or has a layer with cells in it, or
    /// one that is not made of the map's cells.
    ///
    /// # Panics
    /// If a layer comes from a map with more layers.
    pub fn set_generator(
        &mut self,
        id: GeneratorId,
        layers: &[LayerId],
        generator: impl Generator,
    ) -> Result<(), Error> {
        if let Some(other) = self.generator_id() {
            return Err(Error::Invalid(format!("the map has a generator already: \"{}\"", other.name())));
        }
        if layers.is_empty() {
            return Err(Error::Invalid("a generator needs at least one layer to fill".into()));
        }
        if let Some(layer) = layers.iter().map(|&id| self.layer(id)).find(|layer| layer.cell_bytes() > 0) {
            let name = layer.name();
            return Err(Error::Invalid(format!(
                "layer \"{name}\" has cells: set the generator before editing"
            )));
        }
        let is_unfit = |layer: &&Layer| {
            matches!(layer.kind(), LayerKind::Objects | LayerKind::Image)
                || (layer.cell_size(), layer.bounds()) != (self.cell_size(), self.bounds())
        };
        if let Some(layer) = layers.iter().map(|&id| self.layer(id)).find(is_unfit) {
            return Err(Error::Invalid(format!(
                "layer \"{}\" does not have the map's cells to generate",
                layer.name()
            )));
        }
        let own = self.layers.iter().filter(|layer| layers.contains(&layer.id()));
        self.generation = Some(Arc::new(Generation::new(id, generator, own, &self.art)));
        let generated = Generated::default();
        for &id in layers {
            // Its picture is no longer that of the empty layer in a snapshot.
            self.layers[id.0].lineage = Stamp::fresh();
            self.layers[id.0].generated = Some(generated.clone());
            self.layers[id.0].make_room_for_any_tile(&self.art);
        }
        Ok(())
    }

    /// Which generator the map has, if any.
    pub fn generator_id(&self) -> Option<&GeneratorId> {
        self.generation.as_ref().map(|generation| &generation.id)
    }

    /// Whether all of the map's cells within `rect` are loaded. Without a generator they always are.
    pub fn is_loaded(&self, rect: CellRect) -> bool {
        let chunks = Area::from(rect).intersection(self.area()).blocks(CHUNK_SHIFT);
        self.loaded().is_none_or(|loaded| chunks.points().all(|chunk| loaded.contains(&chunk)))
    }

    pub(crate) fn loaded(&self) -> Option<&Loaded> {
        self.layers.iter().find_map(|layer| Some(&layer.generated.as_ref()?.loaded))
    }

    /// Loads the chunks that come with land, and unloads the rest.
    pub(crate) fn exchange(&mut self, chunks: &[((i64, i64), Option<Land>)]) {
        let Some(mut loaded) = self.loaded().filter(|_| !chunks.is_empty()).cloned() else { return };
        let set = Arc::make_mut(&mut loaded);
        for (chunk, land) in chunks {
            if land.is_some() {
                set.insert(*chunk)
            } else {
                set.remove(chunk)
            };
        }
        let layers =
            self.layers.iter_mut().filter_map(|layer| Some((&mut layer.grid, layer.generated.as_mut()?)));
        for (index, (grid, generated)) in layers.enumerate() {
            generated.loaded = loaded.clone();
            for &((x, y), ref land) in chunks {
                grid.put_chunk(x, y, generated.shown(x, y, land.as_ref().map(|land| &land.0[index])));
            }
        }
        for layer in self.layers.iter_mut().filter(|layer| layer.generated.is_some()) {
            for &((x, y), _) in chunks.iter().filter(|(_, land)| land.is_some()) {
                layer.note_loaded(&self.art, x, y);
            }
        }
    }
}
