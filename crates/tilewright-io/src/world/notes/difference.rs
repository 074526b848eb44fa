//! One map's difference. Reading any part of it gives nothing if that part is not valid.

use serde::{Deserialize, Serialize};
use tilewright_core::store::{
    ArtName, ArtNames, Changes, Footprint, LayerChanges, LayerName, LayerSource, ObjectChange, Setting,
    StackEntry,
};
use tilewright_core::{Difference, GeneratorId, MapPoint};

use super::data::IdNote;
use super::runs::RunsNote;
use super::settings::{SettingNote, TileNote};
use crate::images::Images;
use crate::words::{LAYER_KINDS, OBJECT_ACTIONS};
use crate::world::describe::bounds;
use crate::world::description::{Bounds, is_default};
use crate::world::error::Result;
use crate::world::rebuild::rect;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct DifferenceNote {
    /// Its name, version and seed.
    generator: Option<(String, u32, u64)>,
    /// The base's cell size, origin and bounds.
    footprint: Option<([u32; 2], [f64; 2], Option<Bounds>)>,
    settings: Vec<SettingNote>,
    tilesets: Vec<ArtNote>,
    terrains: Vec<ArtNote>,
    stacks: Vec<Vec<StackEntryNote>>,
    base_layers: Vec<LayerNameNote>,
    removed_layers: Vec<usize>,
    layers: Vec<LayerChangesNote>,
}

/// The tile, its order, its offset and its opacity.
type StackEntryNote = (TileNote, u32, [f32; 2], f32);

/// The name, id, columns and hash.
#[derive(Serialize, Deserialize)]
struct ArtNote(String, Option<IdNote>, Option<u32>, Option<u64>);

/// The name, kind and id.
#[derive(Serialize, Deserialize)]
struct LayerNameNote(String, String, Option<IdNote>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SourceNote {
    Base(usize),
    Added(LayerNameNote, Option<([u32; 2], Bounds)>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LayerChangesNote {
    source: SourceNote,
    #[serde(default, skip_serializing_if = "is_default")]
    moved: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    settings: Vec<SettingNote>,
    #[serde(default, skip_serializing_if = "is_default")]
    cells: RunsNote,
    #[serde(default, skip_serializing_if = "is_default")]
    tints: RunsNote,
    #[serde(default, skip_serializing_if = "is_default")]
    objects: Vec<ObjectChangeNote>,
}

/// The action, the id, how many with that id come before, whether another layer has that id, and the settings.
#[derive(PartialEq, Serialize, Deserialize)]
struct ObjectChangeNote(String, IdNote, usize, bool, Vec<SettingNote>);

impl DifferenceNote {
    pub fn of(difference: &Difference, images: &mut Images) -> Result<Self> {
        let Changes { generator, footprint, settings, art, base_layers, removed_layers, layers } =
            Changes::of(difference);
        let entry = |&StackEntry { tile, order, offset, opacity }| (tile.into(), order, offset, opacity);
        Ok(Self {
            generator: generator.as_ref().map(|id| (id.name().into(), id.version(), id.seed())),
            footprint: footprint.map(|it| (it.cell_size, [it.origin.x, it.origin.y], it.bounds.map(bounds))),
            settings: setting_notes(settings, images)?,
            tilesets: art.tilesets.iter().map(ArtNote::of).collect::<Result<_>>()?,
            terrains: art.terrains.iter().map(ArtNote::of).collect::<Result<_>>()?,
            stacks: art.stacks.iter().map(|stack| stack.iter().map(entry).collect()).collect(),
            base_layers: base_layers.iter().map(LayerNameNote::of).collect::<Result<_>>()?,
            removed_layers: removed_layers.clone(),
            layers: layers.iter().map(|layer| LayerChangesNote::of(layer, images)).collect::<Result<_>>()?,
        })
    }

    pub fn difference(self, images: &mut Images) -> Option<Difference> {
        let entry = |(tile, order, offset, opacity)| StackEntry {
            tile: TileNote::into(tile),
            order,
            offset,
            opacity,
        };
        let art = ArtNames {
            tilesets: self.tilesets.into_iter().map(ArtNote::name).collect(),
            terrains: self.terrains.into_iter().map(ArtNote::name).collect(),
            stacks: self.stacks.into_iter().map(|stack| stack.into_iter().map(entry).collect()).collect(),
        };
        let changes = Changes {
            footprint: self.footprint.map(|(cell_size, [x, y], bounds)| Footprint {
                cell_size,
                origin: MapPoint::new(x, y),
                bounds: bounds.map(rect),
            }),
            generator: self.generator.map(|(name, version, seed)| GeneratorId::new(&name, version, seed)),
            settings: settings(self.settings, images)?,
            art,
            base_layers: self.base_layers.into_iter().map(LayerNameNote::name).collect::<Option<_>>()?,
            removed_layers: self.removed_layers,
            layers: self.layers.into_iter().map(|layer| layer.changes(images)).collect::<Option<_>>()?,
        };
        changes.into_difference()
    }
}

fn setting_notes(settings: &[Setting], images: &mut Images) -> Result<Vec<SettingNote>> {
    settings.iter().map(|setting| SettingNote::of(setting, images)).collect()
}

fn settings(notes: Vec<SettingNote>, images: &mut Images) -> Option<Vec<Setting>> {
    notes.into_iter().map(|note| note.setting(images)).collect()
}

impl ArtNote {
    fn of(ArtName { name, id, columns, hash }: &ArtName) -> Result<Self> {
        Ok(Self(name.clone(), id.as_ref().map(IdNote::of).transpose()?, *columns, *hash))
    }

    fn name(self) -> ArtName {
        let Self(name, id, columns, hash) = self;
        ArtName { name, id: id.map(Into::into), columns, hash }
    }
}

impl LayerNameNote {
    fn of(LayerName { name, kind, id }: &LayerName) -> Result<Self> {
        Ok(Self(name.clone(), LAYER_KINDS.write(*kind)?, id.as_ref().map(IdNote::of).transpose()?))
    }

    fn name(self) -> Option<LayerName> {
        let Self(name, kind, id) = self;
        Some(LayerName { name, kind: LAYER_KINDS.value(&kind)?, id: id.map(Into::into) })
    }
}

impl LayerChangesNote {
    fn of(layer: &LayerChanges, images: &mut Images) -> Result<Self> {
        let LayerChanges { source, is_moved, settings, cells, tints, objects } = layer;
        let source = match *source {
            LayerSource::Base(index) => SourceNote::Base(index),
            LayerSource::Added(ref name, cells) => {
                SourceNote::Added(LayerNameNote::of(name)?, cells.map(|(size, rect)| (size, bounds(rect))))
            }
        };
        let settings = setting_notes(settings, images)?;
        let object = |ObjectChange { id, nth, is_id_shared, action, settings }: &ObjectChange| {
            let (action, settings) = (OBJECT_ACTIONS.write(*action)?, setting_notes(settings, images)?);
            Ok(ObjectChangeNote(action, IdNote::of(id)?, *nth, *is_id_shared, settings))
        };
        let objects = objects.iter().map(object).collect::<Result<_>>()?;
        Ok(Self {
            source,
            moved: *is_moved,
            settings,
            cells: RunsNote::of(cells),
            tints: RunsNote::of(tints),
            objects,
        })
    }

    fn changes(self, images: &mut Images) -> Option<LayerChanges> {
        let source = match self.source {
            SourceNote::Base(index) => LayerSource::Base(index),
            SourceNote::Added(name, cells) => {
                LayerSource::Added(name.name()?, cells.map(|(size, bounds)| (size, rect(bounds))))
            }
        };
        let object = |ObjectChangeNote(action, id, nth, is_id_shared, notes)| {
            let (action, settings) = (OBJECT_ACTIONS.value(&action)?, settings(notes, images)?);
            Some(ObjectChange { id: id.into(), nth, is_id_shared, action, settings })
        };
        Some(LayerChanges {
            source,
            is_moved: self.moved,
            objects: self.objects.into_iter().map(object).collect::<Option<_>>()?,
            settings: settings(self.settings, images)?,
            cells: self.cells.runs()?,
            tints: self.tints.runs()?,
        })
    }
}
