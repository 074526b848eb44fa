//! Reading a file's cells into the layers that match theirs.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use tilewright_core::area::Area;
use tilewright_core::store::{BLOCK_SHIFT, Block, Cells, PackedBlock};
use tilewright_core::{Color, GeneratorId, LayerId, LayerKind, Map, MapPoint};

use super::block::BlockReader;
use super::codes::{Decoder, lacking};
use super::contents::Contents;
use super::database::Database;
use super::description::{ByName, Description, Id, LAYER_KINDS};
use super::error::{Fault, Result};
use super::record::Key;
use super::save::Baseline;
use crate::error::excerpt;

/// The blocks that are decoded at a time, which bounds a load's memory.
const BATCH: usize = 2048;

/// Where the cells of a saved layer go.
#[derive(Clone, Copy)]
struct Target {
    id: Id,
    layer: LayerId,
    kind: LayerKind,
    generated: bool,
}

/// By the name of a layer's records: its target, or what the map lacks for it.
type Targets = HashMap<String, std::result::Result<Target, String>>;

/// Gives `map` the saved cells and looks, and completes `contents`. After an error `map` is of no use.
pub(super) fn cells(database: &Database, contents: &mut Contents, map: &mut Map) -> Result<Baseline> {
    check_generator(contents.generator.as_ref(), map.generator_id())?;
    let targets = match_layers(&contents.description, map)?;
    restore_looks(&contents.description, &targets, map);
    let mut reader = Reader {
        decoder: Decoder::new(map, &contents.description),
        bounds: map.bounds().map_or(Area::ALL_CELLS, Area::from),
        waiting: Vec::new(),
        layers: BTreeMap::new(),
    };
    contents.scan(database, |key, bytes| {
        let target = targets.get(key.name).ok_or_else(|| key.damaged("belongs to no layer"))?;
        reader.add(*target.as_ref().map_err(|what| lacking(what))?, key, bytes)
    })?;
    reader.flush()?;
    let matched = || targets.values().flatten();
    Cells::install(map, matched().map(|it| (it.layer, reader.layers.remove(&it.id).unwrap_or_default())));
    let layers = matched().map(|it| (it.id, Cells::of(map.layer(it.layer)))).collect();
    Ok(Baseline { layers, ..Baseline::default() })
}

fn check_generator(saved: Option<&GeneratorId>, given: Option<&GeneratorId>) -> Result<()> {
    if saved == given {
        return Ok(());
    }
    let [saved, given] = [saved, given].map(|id| match id {
        Some(id) => {
            format!("generator \"{}\" (version {}, seed {})", excerpt(id.name()), id.version(), id.seed())
        }
        None => "no generator".into(),
    });
    Err(Fault::mismatch(format!("the world was saved with {saved}, but the map has {given}")))
}

fn match_layers(description: &Description, map: &Map) -> Result<Targets> {
    let mut layers = ByName::new(map.layers().iter().map(|layer| ((layer.name(), layer.kind()), layer)));
    let targets = description.layers.iter().map(|entry| {
        let (kind, generated) = (LAYER_KINDS.value(&entry.kind)?, entry.generated);
        let layer = layers.take((&entry.name, kind)).filter(|it| Cells::of(it).is_generated() == generated);
        let target = layer.map(|layer| Target { id: entry.id, layer: layer.id(), kind, generated });
        let origin = if generated { "generated" } else { "plain" };
        let wanted = || format!("a {origin} layer of {kind} named \"{}\"", excerpt(&entry.name));
        Ok((entry.id.to_string(), target.ok_or_else(wanted)))
    });
    targets.collect()
}

fn restore_looks(description: &Description, targets: &Targets, map: &mut Map) {
    let color = |[r, g, b, a]: [u8; 4]| Color::rgba(r, g, b, a);
    // New art may have larger cells, and what is measured in pixels must stay over the same ones.
    let scale = [0, 1].map(|axis| f64::from(map.cell_size()[axis]) / f64::from(description.cell_size[axis]));
    let scaled = |[x, y]: [f64; 2]| [x * scale[0], y * scale[1]];
    let [x, y] = scaled(description.start);
    map.set_start(MapPoint::new(x, y));
    map.set_background(color(description.background));
    for entry in &description.layers {
        if let Ok(target) = &targets[&entry.id.to_string()] {
            map.layer_mut(target.layer)
                .set_visible(entry.visible)
                .set_opacity(entry.opacity as f32)
                .set_tint(color(entry.tint))
                .set_offset(scaled(entry.offset))
                .set_parallax(entry.parallax);
        }
    }
}

struct Reader {
    decoder: Decoder,
    bounds: Area,
    waiting: Vec<(Target, (i64, i64), Vec<u8>)>,
    layers: BTreeMap<Id, Cells>,
}

impl Reader {
    fn add(&mut self, target: Target, key: Key, record: &[u8]) -> Result<()> {
        if !Area::ALL_CELLS.blocks(BLOCK_SHIFT).contains(key.x, key.y) {
            return Err(key.damaged("lies outside every map"));
        }
        self.waiting.push((target, (key.x, key.y), record.into()));
        if self.waiting.len() == BATCH { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let blocks =
            self.waiting.par_iter().map_init(BlockReader::new, |reader, &(target, (x, y), ref record)| {
                let block =
                    reader.decode(record, target.generated, |code| self.decoder.word(target.kind, code))?;
                self.check_inside(&block, Area::block(x, y, BLOCK_SHIFT))?;
                Ok((target.id, block.pack(x, y)))
            });
        for (id, block) in blocks.collect::<Result<Vec<(Id, PackedBlock)>>>()? {
            self.layers.entry(id).or_default().put(block);
        }
        self.waiting.clear();
        Ok(())
    }

    fn check_inside(&self, block: &Block, area: Area) -> Result<()> {
        if self.bounds.covers(area) {
            return Ok(());
        }
        let mut cells = area.points().zip(block.edited.as_ref().unwrap_or(&block.words));
        match cells.find(|&((x, y), &kept)| kept != 0 && !self.bounds.contains(x, y)) {
            Some(((x, y), _)) => Err(lacking(&format!("cell {x},{y}"))),
            None => Ok(()),
        }
    }
}
