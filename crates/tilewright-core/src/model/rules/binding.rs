//! Giving layers rules, and turning them on and off.

use std::sync::Arc;

use super::update::{Deriver, MAX_CHUNKS, too_many_cells};
use super::{Binding, Derivation, Program, Rules};
use crate::basics::area::Area;
use crate::basics::stamp::Stamp;
use crate::model::cells::{CHUNK_SHIFT, CellPlanes, Grid};
use crate::model::layer::hints::DrawHints;
use crate::model::stream::generated::Generated;
use crate::model::validator::check_kind;
use crate::{Error, Layer, LayerId, LayerKind, Map};

impl Layer {
    /// Whether rules make its cells, which then follow every change to their [source](Self::rules_source). Only its
    /// tints can be written, and a save keeps its rules in place of its cells.
    pub fn is_derived(&self) -> bool {
        self.content.derivation.as_ref().is_some_and(|it| it.program.is_some())
    }

    /// Its rules, whether they are [on](Self::is_derived) or not. They can dress a layer of any map.
    pub fn rules(&self) -> Option<&Rules> {
        self.content.derivation.as_ref()?.rules.as_ref().ok()
    }

    /// The number layer that its [rules](Self::rules) read.
    pub fn rules_source(&self) -> Option<LayerId> {
        self.content.derivation.as_ref().map(|it| it.binding.source)
    }
}

impl Map {
    /// Turns on the [rules](Layer::rules) that came with the map's file. Each such layer drops its stored tiles and is
    /// [derived](Layer::is_derived) from then on.
    ///
    /// # Errors
    /// If the file's rules are not valid, and as [`set_rules`](Self::set_rules).
    pub fn run_rules(&mut self) -> Result<(), Error> {
        run_rules_of(self, |_| true)
    }

    /// [Derives](Layer::is_derived) `layer` from the numbers of `source`, in place of its cells and of any other rules.
    /// The rules' tileset is added to the map if it comes from another.
    ///
    /// # Errors
    /// [`Error::NoSuchLayer`], and [`Error::WrongKind`] unless `source` holds numbers and `layer` what the rules make.
    /// Also if the grid is staggered or hexagonal, `layer` is one of the generator's, a tile would lie more than 64
    /// cells from its match, or more than 32768x32768 cells need deriving.
    pub fn set_rules(&mut self, layer: LayerId, source: LayerId, rules: &Rules) -> Result<(), Error> {
        let old = self.get_layer(layer).and_then(rules_binding).filter(|old| old.source == source);
        let mut map = self.clone();
        map.start_rules(layer, old.unwrap_or(Binding { source, mask: None }), rules.clone())?;
        *self = map;
        Ok(())
    }

    /// Takes a layer's rules away. It keeps its cells, which can then be written, unless its source is generated: then
    /// it is left empty.
    ///
    /// # Errors
    /// [`Error::NoSuchLayer`].
    pub fn remove_rules(&mut self, layer: LayerId) -> Result<(), Error> {
        let position = self.layer_position(layer).ok_or(Error::NoSuchLayer(layer))?;
        let layer = &mut self.layers[position];
        if layer.is_derived()
            && let Some(generated) = layer.content.generated.take()
        {
            layer.content.planes = CellPlanes { tints: generated.edits.tints, ..CellPlanes::default() };
            layer.identity = Stamp::fresh();
        }
        layer.content.derivation = None;
        self.relink_rules();
        Ok(())
    }

    /// After an error the map is of no use.
    fn start_rules(&mut self, id: LayerId, binding: Binding, mut rules: Rules) -> Result<(), Error> {
        self.check_binding(id, binding, &rules)?;
        rules.0.tileset = rules.0.tileset.map(|tileset| self.adopt_tileset(&tileset)).transpose()?;
        let (layer, source) = (self.layer(id), self.layer(binding.source));
        let program = Program::new(&rules.0, &self.art, layer, source)
            .map_err(|why| Error::OutOfRange(format!("layer \"{}\": {why}", layer.name())))?;
        let chunks = match &source.content.generated {
            Some(generated) => generated.edited.chunks_in(Area::ALL_CELLS).len() as u64,
            None if program.dresses_empty_cells() => layer.cells.blocks(CHUNK_SHIFT).count(),
            None => source.content.planes.words.chunks_in(Area::ALL_CELLS).len() as u64,
        };
        if chunks > MAX_CHUNKS {
            return Err(too_many_cells(layer));
        }
        let derivation = Derivation { binding, rules: Ok(rules), program: Some(Arc::new(program)) };
        self.layer_mut(id).layer.content.derivation = Some(Arc::new(derivation));
        self.derive_anew(id);
        self.relink_rules();
        Ok(())
    }

    fn check_binding(&self, id: LayerId, binding: Binding, rules: &Rules) -> Result<(), Error> {
        let find = |id: LayerId| self.get_layer(id).ok_or(Error::NoSuchLayer(id));
        let (layer, source, mask) = (find(id)?, find(binding.source)?, binding.mask.map(find).transpose()?);
        let makes = if rules.0.tileset.is_some() { LayerKind::Tiles } else { LayerKind::Colors };
        check_kind(source.name(), source.kind(), LayerKind::Numbers)?;
        check_kind(layer.name(), layer.kind(), makes)?;
        let is_plain = |layer: &Layer| layer.content.generated.is_none() && !layer.is_derived();
        let why = if makes == LayerKind::Tiles && layer.geometry.staggered().is_some() {
            "patterns need a grid that is neither staggered nor hexagonal"
        } else if layer.content.generated.is_some() && !layer.is_derived() {
            "it is one of the generator's layers"
        } else if source.content.generated.is_some()
            && (layer.cell_size(), layer.cells) != (source.cell_size(), source.cells)
        {
            "it does not have the cells of the generated numbers"
        } else if layer.content.is_read_by_rules || binding.mask == Some(id) || !mask.is_none_or(is_plain) {
            "a layer that removes auto tiles must be neither derived nor generated"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(format!("layer \"{}\" cannot have rules: {why}", layer.name())))
    }

    /// Replaces a derived layer's cells with those that its rules give. It keeps its tints.
    pub(crate) fn derive_anew(&mut self, id: LayerId) {
        let mut layer = self.layer(id).clone();
        let derivation = layer.content.derivation.clone();
        let Some(deriver) = derivation
            .as_deref()
            .and_then(|it| Deriver::new(it, self.layers.iter(), &self.art, self.generation.as_ref()))
        else {
            return;
        };
        let (Deriver { program, source, mask, art, .. }, content) = (deriver, &mut layer.content);
        let tints = CellPlanes { tints: content.planes.tints.clone(), ..CellPlanes::default() };
        let tinted = content.generated.take().map_or_else(|| tints.tints.marks(), |old| old.tinted);
        content.generated = source.content.generated.as_ref().map(|numbers| Generated {
            tinted,
            edits: tints.clone(),
            loaded: numbers.loaded.clone(),
            ..Generated::default()
        });
        (content.planes, layer.hints, layer.identity) = (tints, DrawHints::default(), Stamp::fresh());
        layer.note_tiles(art, program.tiles.iter().map(|stacked| stacked.tile().0.get()));

        let blocks = |grid: &Grid| {
            grid.chunks_in(Area::ALL_CELLS).into_iter().map(|(x, y)| Area::block(x, y, CHUNK_SHIFT))
        };
        match &source.content.generated {
            Some(numbers) => {
                // Far views ask the generator for tiles that have never been loaded.
                layer.note_stacked(art, &Vec::from_iter(program.extremes()), 1);
                for &(x, y) in numbers.loaded.iter() {
                    let area = Area::block(x, y, CHUNK_SHIFT).intersection(layer.cells);
                    let mut cells = deriver.derive(area).into_buffer();
                    cells.tints = layer.content.planes.read(area).tints;
                    let planes = CellPlanes::new(&cells);
                    layer.content.planes.copy_chunk(&planes, x, y);
                    layer.note_stacks(art, &planes.stacks, area);
                }
                let masked = mask.into_iter().flat_map(|mask| blocks(&mask.content.planes.words));
                deriver
                    .update(&mut layer, numbers.edited.changes(&Grid::default()).into_iter().chain(masked));
            }
            None if program.dresses_empty_cells() => deriver.update(&mut layer, [program.cells]),
            None => deriver.update(&mut layer, blocks(&source.content.planes.words)),
        }
        *self.layer_mut(id).layer = layer;
    }

    /// Brings up to date what follows from the layers' rules: which layers they read, and what the generator derives.
    pub(crate) fn relink_rules(&mut self) {
        let running = self.layers.iter().filter(|layer| layer.is_derived());
        let running: Vec<_> =
            running.filter_map(|it| Some((it.id(), it.content.derivation.clone()?))).collect();
        for layer in &mut self.layers {
            layer.content.is_read_by_rules = running.iter().any(|(_, it)| it.reads(layer.id()));
        }
        let derived =
            running.iter().filter_map(|(id, it)| Some((*id, it.binding.source, it.program.clone()?)));
        let Some(generation) = self.generation.as_ref().and_then(|it| it.with_derived(derived)) else {
            return;
        };
        self.generation = Some(Arc::new(generation));
        // A streamer takes a new set as a sign to drop the chunks that it has asked the old generation for.
        let loaded = Arc::new(self.loaded().map(|set| (**set).clone()).unwrap_or_default());
        for generated in self.layers.iter_mut().filter_map(|layer| layer.content.generated.as_mut()) {
            generated.loaded.clone_from(&loaded);
        }
    }

    /// Drops the rules that read the numbers of a layer that has been removed, and its place as a mask.
    pub(crate) fn forget_in_rules(&mut self, removed: LayerId) -> Result<(), Error> {
        for id in Vec::from_iter(self.layers.iter().map(Layer::id)) {
            let Some(old) =
                self.layer_mut(id).layer.content.derivation.as_mut().filter(|it| it.reads(removed))
            else {
                continue;
            };
            if old.binding.source == removed {
                self.remove_rules(id)?;
            } else {
                Arc::make_mut(old).binding.mask = None;
                self.derive_anew(id);
            }
        }
        self.relink_rules();
        Ok(())
    }
}

/// The layers that a layer's rules read.
pub fn rules_binding(layer: &Layer) -> Option<Binding> {
    layer.content.derivation.as_ref().map(|it| it.binding)
}

/// Gives a layer the rules of its file, turned off, or else the reason why they cannot be run.
///
/// # Errors
/// [`Error::NoSuchLayer`].
pub fn attach_rules(
    map: &mut Map,
    layer: LayerId,
    binding: Binding,
    rules: Result<Rules, Arc<str>>,
) -> Result<(), Error> {
    map.remove_rules(layer)?;
    map.layer_mut(layer).layer.content.derivation =
        Some(Arc::new(Derivation { binding, rules, program: None }));
    Ok(())
}

/// Turns on the rules of the layers that are wanted.
///
/// # Errors
/// As [`Map::run_rules`].
pub fn run_rules_of(map: &mut Map, is_wanted: impl Fn(&Layer) -> bool) -> Result<(), Error> {
    let mut changed = None;
    for layer in map.layers.iter().filter(|layer| !layer.is_derived() && is_wanted(layer)) {
        let Some(Derivation { binding, rules, .. }) = layer.content.derivation.as_deref() else { continue };
        let rules = rules.clone().map_err(|why| {
            Error::Invalid(format!("the rules of layer \"{}\" cannot be run: {why}", layer.name()))
        })?;
        changed.get_or_insert_with(|| map.clone()).start_rules(layer.id(), *binding, rules)?;
    }
    changed.into_iter().for_each(|changed| *map = changed);
    Ok(())
}
