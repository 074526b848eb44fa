//! Reading a file's cells into the layers that match theirs.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use tilewright_core::area::Area;
use tilewright_core::store::{self, BLOCK_SHIFT, Block, Cells, PackedBlock, Plane};
use tilewright_core::{GeneratorId, LayerId, LayerKind, Map, MapPoint};

use super::block::BlockReader;
use super::codes::{Decoder, lacking};
use super::contents::Contents;
use super::description::{ByName, Description, Id, color};
use super::error::{Fault, Result};
use super::notes::{self, LayerNote, MetadataNote};
use super::record::{Key, Kind, Store, cells_name};
use super::rules;
use super::save::Baseline;
use super::stacks;
use crate::error::excerpt;
use crate::words::{BLENDS, LAYER_KINDS, ORDERS};

/// The blocks that are decoded at a time, which bounds a load's memory.
const BATCH: usize = 2048;
/// The same for blocks of stacks, which are far larger unpacked.
const STACKS_BATCH: usize = 16;

/// Where the cells of a saved layer go.
#[derive(Clone, Copy)]
struct Target {
    level: usize,
    id: Id,
    layer: LayerId,
    kind: LayerKind,
    generated: bool,
    bounds: Area,
}

/// For each saved layer: its target, or what the map lacks for it.
type Targets = Vec<std::result::Result<Target, String>>;

/// Gives `maps` the saved cells, appearance and notes, and completes `contents`. They stand for the first level and the
/// `later` ones. After an error they are of no use.
pub(super) fn cells(
    records: &dyn Store,
    contents: &mut Contents,
    later: &[Description],
    maps: &mut [Map],
) -> Result<Baseline> {
    let (mut levels, mut decoders, mut by_name) = (Vec::new(), Vec::new(), HashMap::new());
    for (level, (description, map)) in
        [&contents.description].into_iter().chain(later).zip(&mut *maps).enumerate()
    {
        check_generator(description.generator_id()?.as_ref(), map)?;
        rules::restore(records, description, map)?;
        let targets = match_layers(level, description, map)?;
        by_name
            .extend(description.layers.iter().map(|entry| cells_name(level, entry.id)).zip(targets.clone()));
        decoders.push(Decoder::new(map, description));
        levels.push(targets);
    }

    let mut reader = Reader { decoders, waiting: Vec::new(), stacks: Vec::new(), layers: BTreeMap::new() };
    let skips_later = later.is_empty() && contents.description.project.is_some();
    contents.scan(records, |key, bytes| match by_name.get(key.name) {
        Some(target) => reader.add(*target.as_ref().map_err(|what| lacking(what))?, key, bytes),
        None if skips_later && key.name.contains('/') => Ok(()),
        None => Err(key.damaged("belongs to no layer")),
    })?;
    reader.flush()?;
    reader.add_stacks(maps)?;

    let mut baseline = Baseline::default();
    for (level, (description, map)) in
        [&contents.description].into_iter().chain(later).zip(&mut *maps).enumerate()
    {
        let matched = levels[level].iter().flatten();
        Cells::install(
            map,
            matched.map(|it| (it.layer, reader.layers.remove(&(level, it.id)).unwrap_or_default())),
        );
        if level == 0 {
            // Before the notes, because the stacks that format 1 keeps in those have no records yet.
            baseline.layers =
                levels[0].iter().flatten().map(|it| (it.id, Cells::saved_of(map.layer(it.layer)))).collect();
        }
        restore_appearance(description, &levels[level], map)?;
        restore_notes(records, description, &levels[level], &reader.decoders[level], map)?;
    }
    Ok(baseline)
}

fn check_generator(saved: Option<&GeneratorId>, map: &Map) -> Result<()> {
    let given = map.generator_id();
    if saved == given || saved == store::saved_part(map).generator_id() {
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

fn match_layers(level: usize, description: &Description, map: &Map) -> Result<Targets> {
    let mut layers = ByName::new(map.layers().iter().map(|layer| ((layer.name(), layer.kind()), layer)));
    let targets = description.layers.iter().map(|entry| {
        let (kind, generated) = (LAYER_KINDS.read(&entry.kind)?, entry.generated);
        let layer = layers.take((&entry.name, kind)).filter(|it| Cells::of(it).is_generated() == generated);
        let target = layer.map(|layer| {
            let bounds = layer.bounds().map_or(Area::ALL_CELLS, Area::from);
            Target { level, id: entry.id, layer: layer.id(), kind, generated, bounds }
        });
        let origin = if generated { "generated" } else { "plain" };
        Ok(target.ok_or_else(|| format!("a {origin} layer of {kind} named \"{}\"", excerpt(&entry.name))))
    });
    targets.collect()
}

fn restore_appearance(description: &Description, targets: &Targets, map: &mut Map) -> Result<()> {
    // New art may have larger cells, and what is measured in pixels must stay over the same ones.
    let scale = [0, 1].map(|axis| f64::from(map.cell_size()[axis]) / f64::from(description.cell_size[axis]));
    let scaled = |[x, y]: [f64; 2]| [x * scale[0], y * scale[1]];
    let point = |at: [f64; 2]| MapPoint::new(scaled(at)[0], scaled(at)[1]);
    map.set_start(point(description.start));
    map.set_origin(point(description.origin));
    map.set_parallax_origin(point(description.parallax_origin));
    map.set_background(color(description.background));
    map.set_draw_order(ORDERS.read_or_default(description.order.as_ref())?);
    for (entry, target) in description.layers.iter().zip(targets) {
        let Ok(target) = target else { continue };
        map.layer_mut(target.layer)
            .set_visible(entry.visible)
            .set_opacity(entry.opacity as f32)
            .set_tint(color(entry.tint))
            .set_offset(scaled(entry.offset))
            .set_parallax(entry.parallax)
            .set_blend(BLENDS.read_or_default(entry.blend.as_ref())?)
            .set_y_sorted(entry.y_sorted)
            .set_column_sorted(entry.column_sorted)
            .set_smooth(entry.smooth)
            .set_autotiled(entry.autotiled)
            .map_err(Fault::mismatch)?;
    }
    Ok(())
}

fn restore_notes(
    records: &dyn Store,
    description: &Description,
    targets: &Targets,
    decoder: &Decoder,
    map: &mut Map,
) -> Result<()> {
    map.set_metadata(
        notes::read::<MetadataNote>(records, description.note.as_ref())?.metadata(Some(decoder))?,
    );
    for (entry, target) in description.layers.iter().zip(targets) {
        let note: LayerNote = notes::read(records, entry.note.as_ref())?;
        match target {
            Ok(target) => note.restore(&mut map.layer_mut(target.layer), decoder)?,
            Err(what) if note.has_contents() => return Err(lacking(what)),
            Err(_) => {}
        }
    }
    Ok(())
}

/// A record that is yet to be decoded, and its block's number.
type Waiting = (Target, (i64, i64), Vec<u8>);

struct Reader {
    /// By level.
    decoders: Vec<Decoder>,
    waiting: Vec<(Plane, Waiting)>,
    /// They are checked against the values, which may come later.
    stacks: Vec<Waiting>,
    layers: BTreeMap<(usize, Id), Cells>,
}

impl Reader {
    fn add(&mut self, target: Target, key: Key, record: &[u8]) -> Result<()> {
        if !Area::ALL_CELLS.blocks(BLOCK_SHIFT).contains(key.x, key.y) {
            return Err(key.damaged("lies outside every map"));
        }
        let waiting = (target, (key.x, key.y), record.into());
        match (key.kind, target.kind) {
            (Kind::Cells, _) => self.waiting.push((Plane::Values, waiting)),
            (Kind::Tints, LayerKind::Tiles | LayerKind::Terrain) => {
                self.waiting.push((Plane::Tints, waiting))
            }
            (Kind::Stacks, LayerKind::Tiles) => self.stacks.push(waiting),
            _ => return Err(key.damaged("does not suit its layer")),
        }
        if self.waiting.len() == BATCH { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let decode = |reader: &mut BlockReader, &(plane, (target, (x, y), ref record)): &(Plane, Waiting)| {
            // A tint's code is its word, as a number's is.
            let kind = if plane == Plane::Tints { LayerKind::Numbers } else { target.kind };
            let block = reader
                .decode(record, target.generated, |code| self.decoders[target.level].word(kind, code))?;
            check_inside(&block, Area::block(x, y, BLOCK_SHIFT), target.bounds)?;
            Ok(((target.level, target.id), plane, block.pack(x, y)))
        };
        let blocks = self.waiting.par_iter().map_init(BlockReader::new, decode);
        for (id, plane, block) in blocks.collect::<Result<Vec<(_, _, PackedBlock)>>>()? {
            self.layers.entry(id).or_default().put(plane, block);
        }
        self.waiting.clear();
        Ok(())
    }

    fn add_stacks(&mut self, maps: &[Map]) -> Result<()> {
        for batch in self.stacks.chunks(STACKS_BATCH) {
            let decode =
                |(target, at, record): &Waiting| stacks::decode(record, *at, &self.decoders[target.level]);
            for (list, &(target, (x, y), _)) in
                batch.par_iter().map(decode).collect::<Vec<_>>().into_iter().zip(batch)
            {
                let cells = self.layers.entry((target.level, target.id)).or_default();
                cells.put_stacks(&maps[target.level], x, y, &list?).map_err(Fault::damaged)?;
            }
        }
        Ok(())
    }
}

fn check_inside(block: &Block, area: Area, bounds: Area) -> Result<()> {
    if bounds.covers(area) {
        return Ok(());
    }
    let mut cells = area.points().zip(block.edited.as_ref().unwrap_or(&block.words));
    match cells.find(|&((x, y), &kept)| kept != 0 && !bounds.contains(x, y)) {
        Some(((x, y), _)) => Err(lacking(&format!("cell {x},{y}"))),
        None => Ok(()),
    }
}
