//! The map's side of streaming: its generator, and taking chunks in and out.

use std::sync::Arc;

use super::generated::{Generated, Loaded};
use super::{Generation, Generator, GeneratorId};
use crate::basics::area::Area;
use crate::basics::stamp::Stamp;
use crate::model::cells::{CHUNK_SHIFT, CellPlanes};
use crate::{CellRect, Error, Layer, LayerId, LayerKind, Map};

/// One chunk of each of a generator's layers.
pub(crate) struct GeneratedChunk(Vec<(LayerId, CellPlanes)>);

impl Generation {
    /// Generates and compresses the chunk numbered `x`, `y`, leaving cells outside `bounds` empty.
    pub fn chunk(self: &Arc<Self>, x: i64, y: i64, bounds: Area) -> Result<GeneratedChunk, String> {
        let layers = self.run(Area::block(x, y, CHUNK_SHIFT).intersection(bounds), 1)?;
        Ok(GeneratedChunk(self.layers().zip(layers.iter().map(CellPlanes::new)).collect()))
    }
}

impl GeneratedChunk {
    pub fn planes(&self, layer: LayerId) -> Option<&CellPlanes> {
        self.0.iter().find(|(id, _)| *id == layer).map(|(_, planes)| planes)
    }
}

impl Map {
    /// Has `generator` make the cells of `layers`, as a streamer loads them and for far views. Add the art
    /// that it uses first.
    ///
    /// # Errors
    /// If the map has a generator already, or `layers` is empty or has a layer with cells in it, or
    /// one that is not made of the map's cells, or a [derived](Layer::is_derived) one: name only its source.
    ///
    /// # Panics
    /// If the map does not have one of the layers.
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
        let is_own = |layer: &Layer| layers.contains(&layer.id());
        let is_in_rules =
            |it: &&Layer| it.is_derived() || (it.content.is_read_by_rules && it.kind() == LayerKind::Tiles);
        if let Some(layer) = self.layers.iter().filter(|layer| is_own(layer)).find(is_in_rules) {
            return Err(Error::Invalid(format!(
                "layer \"{}\" cannot be generated: of the layers that rules use, only numbers can",
                layer.name()
            )));
        }
        let mut map = self.clone();
        let own = self.layers.iter().filter(|layer| is_own(layer));
        map.generation = Some(Arc::new(Generation::new(id, generator, own, &self.art, self.area())));
        let generated = Generated::default();
        for layer in map.layers.iter_mut().filter(|layer| is_own(layer)) {
            // Caches must not take it for the empty layer in a snapshot.
            layer.identity = Stamp::fresh();
            layer.content.generated = Some(generated.clone());
            layer.note_any_tile(&self.art);
        }
        for layer in self.layers.iter().filter(|layer| layer.is_derived()) {
            if let Some((source, rules)) =
                layer.rules_source().filter(|it| layers.contains(it)).zip(layer.rules())
            {
                map.set_rules(layer.id(), source, rules)?;
            }
        }
        *self = map;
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
        self.layers.iter().find_map(|layer| Some(&layer.content.generated.as_ref()?.loaded))
    }

    /// Loads the chunks that come with cells, and unloads the rest.
    pub(crate) fn load_and_unload(&mut self, chunks: &[((i64, i64), Option<GeneratedChunk>)]) {
        let Some(mut loaded) = self.loaded().filter(|_| !chunks.is_empty()).cloned() else { return };
        let set = Arc::make_mut(&mut loaded);
        for (number, chunk) in chunks {
            if chunk.is_some() {
                set.insert(*number)
            } else {
                set.remove(number)
            };
        }
        for layer in &mut self.layers {
            for &((x, y), ref chunk) in chunks {
                let planes = chunk.as_ref().and_then(|chunk| chunk.planes(layer.id()));
                let Some(generated) = &mut layer.content.generated else { break };
                generated.loaded.clone_from(&loaded);
                generated.show(&mut layer.content.planes, x, y, planes);
                planes.into_iter().for_each(|planes| layer.note_loaded(&self.art, planes, x, y));
            }
        }
    }
}
