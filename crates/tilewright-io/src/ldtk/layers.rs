//! A level's layers. An IntGrid layer becomes two of one name: its numbers, and above them its picture.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use tilewright_core::store::{self, Binding};
use tilewright_core::{
    CellRect, CellValue, Color, Id, LayerId, LayerKind, Map, MapPoint, Metadata, Object, Property, Rules,
};

use super::Reporter;
use super::entity_tiles::{self, EntityDefinition};
use super::fields::{self, Fields};
use super::rules::{AutoLayer, RuleCache};
use super::schema::{self, Entity, IntGridValue, Layer, LayerDefinition};
use super::tiles::Placing;
use super::tilesets::Tilesets;
use crate::error::{ProblemKind, excerpt};
use crate::{LoadError, limits};

const NO_IMAGE: &str =
    "its tiles are left out, as its tileset was deleted or has no image file (LDtk's own icons have none)";

pub(super) struct Layers<'a, 'r> {
    pub map: Map,
    pub level: &'a schema::Level,
    pub definitions: &'a [LayerDefinition],
    pub entity_definitions: &'a [EntityDefinition],
    pub tilesets: &'a Tilesets,
    pub fields: Fields<'a>,
    pub reporter: &'a mut Reporter<'r>,
    /// Before 1.0 entities had no ids, so they are numbered.
    pub entities: u32,
    /// The layers of the map, each with the one of the file that it comes from.
    pub added: Vec<(LayerId, &'a Layer)>,
}

pub(super) fn bounds([columns, rows]: [u32; 2]) -> Result<CellRect, String> {
    if [columns, rows].iter().all(|side| (1..=limits::MAP_SIDE).contains(side)) {
        return Ok(CellRect::new(0, 0, columns, rows));
    }
    Err(format!("it cannot have {columns}x{rows} cells: each side is from 1 to {}", limits::MAP_SIDE))
}

/// The values of an IntGrid layer, each with its number.
pub(super) fn int_grid_values(definition: &LayerDefinition) -> impl Iterator<Item = (u32, &IntGridValue)> {
    definition
        .int_grid_values
        .iter()
        .zip(1..)
        .map(|(value, position)| (value.value.unwrap_or(position), value))
}

impl<'a> Layers<'a, '_> {
    pub fn add(&mut self, layer: &'a Layer) -> Result<(), LoadError> {
        let before = self.map.layers().len();
        self.add_parts(layer)?;
        self.added.extend(self.map.layers()[before..].iter().map(|part| (part.id(), layer)));
        Ok(())
    }

    /// Gives each auto layer, and the picture of each IntGrid layer, its rules. They are off.
    pub fn attach_rules(&mut self, cache: &mut RuleCache) -> Result<(), LoadError> {
        for &(id, layer) in &self.added {
            if let Some((binding, rules)) = self.rules_of(id, layer, cache) {
                store::attach_rules(&mut self.map, id, binding, rules)
                    .map_err(|error| self.error(layer, error))?;
            }
        }
        Ok(())
    }

    fn rules_of(
        &self,
        id: LayerId,
        layer: &Layer,
        cache: &mut RuleCache,
    ) -> Option<(Binding, Result<Rules, Arc<str>>)> {
        let defined = |uid: i64| self.definitions.iter().find(|it| it.uid == uid);
        let part = |uid: i64, kind: LayerKind| {
            let mut parts = self.added.iter().filter(|(_, it)| it.layer_def_uid == uid).map(|&(id, _)| id);
            parts.find(|&id| self.map.layer(id).kind() == kind)
        };
        let definition = defined(layer.layer_def_uid)?;
        let source = match layer.kind.as_str() {
            "IntGrid" => definition,
            "AutoLayer" => defined(definition.source_uid?)?,
            _ => return None,
        };
        let mut binding = Binding { source: part(source.uid, LayerKind::Numbers)?, mask: None };
        let rules = match (self.map.layer(id).kind(), self.tilesets.get(layer.tileset_uid)) {
            (LayerKind::Colors, _) => {
                Ok(Rules::colors(int_grid_values(source).map(|(number, it)| (number, it.color.0))))
            }
            (LayerKind::Tiles, Ok(Some(atlas))) => {
                let is_painted = |uid: &i64| {
                    self.added.iter().any(|(_, it)| it.layer_def_uid == *uid && it.kind == "Tiles")
                };
                binding.mask =
                    definition.mask_uid.filter(is_painted).and_then(|uid| part(uid, LayerKind::Tiles));
                cache.rules_of(AutoLayer { level: self.level, layer, definition, source, atlas })
            }
            (LayerKind::Tiles, Err(error)) if layer.visible => Err(error.to_string().into()),
            _ => return None,
        };
        Some((binding, rules))
    }

    fn add_parts(&mut self, layer: &Layer) -> Result<(), LoadError> {
        let unknown = LayerDefinition::default();
        let definition = self.definitions.iter().find(|it| it.uid == layer.layer_def_uid).unwrap_or(&unknown);
        if definition.int_grid_values.len() > limits::INT_GRID_VALUES {
            let cause = format!("too many IntGrid values: {} is the most", limits::INT_GRID_VALUES);
            return Err(self.error(layer, cause));
        }
        if definition.parallax_scaling && definition.parallax_factor_x != 0.0 {
            self.warn(layer, "it is drawn at full size, though LDtk scales it with its parallax");
        }
        match layer.kind.as_str() {
            "Entities" => self.add_entities(layer, definition),
            "Tiles" => {
                let pivot = [definition.tile_pivot_x, definition.tile_pivot_y];
                self.add_tiles(layer, definition, &layer.grid_tiles, pivot)
            }
            "AutoLayer" => self.add_tiles(layer, definition, &layer.auto_layer_tiles, [0.0; 2]),
            "IntGrid" => {
                let cells = self.add_numbers(layer, definition)?;
                if !matches!(self.tilesets.get(layer.tileset_uid), Ok(None)) {
                    return self.add_tiles(layer, definition, &layer.auto_layer_tiles, [0.0; 2]);
                }
                if !layer.auto_layer_tiles.is_empty() {
                    self.warn_of_unknown(layer, NO_IMAGE);
                }
                self.add_colors(layer, definition, &cells)
            }
            other => {
                self.warn(layer, format!("it is left out, as its type \"{}\" is unknown", excerpt(other)));
                Ok(())
            }
        }
    }

    fn add_empty(
        &mut self,
        layer: &Layer,
        definition: &LayerDefinition,
        kind: LayerKind,
    ) -> Result<(LayerId, CellRect), LoadError> {
        let bounds = bounds([layer.columns, layer.rows]).map_err(|cause| self.error(layer, cause))?;
        let id = self.map.add_layer_with_cells(&layer.identifier, kind, [layer.grid_size; 2], bounds);
        let id = id.map_err(|error| self.error(layer, error))?;
        let named = int_grid_values(definition).filter(|_| kind == LayerKind::Numbers).filter_map(
            |(number, value)| Some((fields::name(value.identifier.as_ref()?), Property::Int(number.into()))),
        );
        let mut metadata = Metadata::default().with_class(&layer.kind).with_properties(named.collect());
        self.fields.count(metadata.properties().len(), self.reporter)?;
        if let Some(iid) = &layer.iid {
            metadata = metadata.with_id(iid.as_str());
        }
        self.map
            .layer_mut(id)
            .set_visible(layer.visible)
            .set_opacity(layer.opacity)
            .set_offset([layer.offset_x, layer.offset_y])
            .set_parallax([1.0 - definition.parallax_factor_x, 1.0 - definition.parallax_factor_y])
            .set_metadata(metadata);
        Ok((id, bounds))
    }

    /// Gives the numbers of as many whole rows as the file begins.
    fn add_numbers(&mut self, layer: &Layer, definition: &LayerDefinition) -> Result<Vec<u32>, LoadError> {
        let (id, _) = self.add_empty(layer, definition, LayerKind::Numbers)?;
        let (stored, columns) = (layer.int_grid_csv.as_deref().unwrap_or_default(), layer.columns as usize);
        let (given, cells) = (stored.len() as u64, u64::from(layer.columns) * u64::from(layer.rows));
        if given != cells {
            let cause = format!("it has {cells} cells, but {given} IntGrid values");
            if layer.int_grid_csv.is_none() {
                return Err(self.error(layer, cause));
            }
            self.warn(layer, cause);
        }
        let mut numbers: Vec<u32> = stored.iter().map(|cell| cell.0).collect();
        numbers.resize(stored.len().div_ceil(columns).min(layer.rows as usize) * columns, 0);
        self.write_rows(id, layer, &numbers)?;
        Ok(numbers)
    }

    fn write_rows(&mut self, id: LayerId, layer: &Layer, cells: &[impl CellValue]) -> Result<(), LoadError> {
        let rows = CellRect::new(0, 0, layer.columns, (cells.len() / layer.columns as usize) as u32);
        self.map.layer_mut(id).write(rows, cells).map_err(|error| self.error(layer, error))
    }

    fn add_colors(
        &mut self,
        layer: &Layer,
        definition: &LayerDefinition,
        numbers: &[u32],
    ) -> Result<(), LoadError> {
        let (id, _) = self.add_empty(layer, definition, LayerKind::Colors)?;
        let mut colors: HashMap<u32, Color> =
            int_grid_values(definition).map(|(number, value)| (number, value.color.0)).collect();
        colors.insert(0, Color::TRANSPARENT);
        if let Some(number) = numbers.iter().find(|number| !colors.contains_key(number)) {
            self.warn_of_unknown(
                layer,
                format!("the IntGrid value {number} has no colour, so it is not drawn"),
            );
        }
        let cells: Vec<Color> =
            numbers.iter().map(|number| colors.get(number).copied().unwrap_or_default()).collect();
        self.write_rows(id, layer, &cells)
    }

    fn add_tiles(
        &mut self,
        layer: &Layer,
        definition: &LayerDefinition,
        tiles: &[schema::Tile],
        pivot: [f64; 2],
    ) -> Result<(), LoadError> {
        let (id, bounds) = self.add_empty(layer, definition, LayerKind::Tiles)?;
        if tiles.is_empty() {
            return Ok(());
        }
        let atlas = match self.tilesets.get(layer.tileset_uid) {
            Ok(Some(atlas)) => atlas,
            Ok(None) => {
                self.warn_of_unknown(layer, NO_IMAGE);
                return Ok(());
            }
            // The tileset has had its own warning.
            Err(error) if error.is_lost() && !layer.visible => return Ok(()),
            Err(error) => return Err(error),
        };
        let placing = Placing { atlas, grid_size: layer.grid_size, bounds, pivot };
        if !placing.place(&mut self.map.layer_mut(id), tiles).map_err(|error| self.error(layer, error))? {
            self.warn_of_unknown(layer, "tiles that are not in its tileset's image are left out");
        }
        Ok(())
    }

    fn add_entities(&mut self, layer: &Layer, definition: &LayerDefinition) -> Result<(), LoadError> {
        let (id, _) = self.add_empty(layer, definition, LayerKind::Objects)?;
        let mut objects =
            layer.entity_instances.iter().map(|entity| self.object(entity)).collect::<Result<Vec<_>, _>>()?;
        if self.reporter.session.options.entity_tiles {
            let name = format!("{} (entities)", fields::name(&layer.identifier));
            let target = (&mut self.map, &mut self.reporter.session.images);
            let added = entity_tiles::add(target, &name, self.entity_definitions, &mut objects);
            added.map_err(|cause| self.error(layer, cause))?;
        }
        self.map.layer_mut(id).set_objects(objects).map_err(|error| self.error(layer, error))
    }

    fn object(&mut self, entity: &Entity) -> Result<Object, LoadError> {
        self.entities += 1;
        self.fields.count(1 + entity.tags.len(), self.reporter)?;
        let mut properties = self.fields.properties(&entity.field_instances, self.reporter)?;
        if !entity.tags.is_empty() {
            properties.insert("__tags", fields::texts(&entity.tags));
        }
        let tile = entity.tile.as_ref().and_then(|rect| self.fields.tile(rect.get(), self.reporter));
        if let Some(tile) = tile.filter(|tile| *tile != Property::Null) {
            properties.insert("__tile", tile);
        }
        let id = entity.iid.clone().map_or(Id::Number(self.entities), Id::Text);
        Ok(Object::new(id, MapPoint::new(entity.px[0], entity.px[1]))
            .with_name(&entity.identifier)
            .with_class(&entity.identifier)
            .with_size([entity.width, entity.height])
            .with_anchor(entity.pivot)
            .with_properties(properties))
    }

    /// Without the level's name: a layer's trouble is usually the same in every level, and is told once.
    fn warn(&mut self, layer: &Layer, message: impl Display) {
        self.reporter.warn(format!("layer \"{}\": {message}", excerpt(&layer.identifier)));
    }

    /// A check takes it for a fault, and names the level.
    fn warn_of_unknown(&mut self, layer: &Layer, message: impl Display) {
        if !self.reporter.session.is_checking() {
            return self.warn(layer, message);
        }
        let error = self.error(layer, message).of_kind(ProblemKind::UnknownTile);
        self.reporter.session.note(error);
    }

    fn error(&self, layer: &Layer, cause: impl Display) -> LoadError {
        let (level, layer) = (excerpt(&self.level.identifier), excerpt(&layer.identifier));
        self.reporter.error(format!("level \"{level}\", layer \"{layer}\": {cause}"))
    }
}
