//! A difference, sorted into what a source file can take. Anything else is refused here.

use tilewright_core::store::{self, Changes, LayerChanges, LayerSource, Setting, StackEntry, TileName};
use tilewright_core::{Difference, Layer, LayerKind, Map, Value};

use super::{CellEdits, in_layer};

pub(crate) struct Edits<'a> {
    pub map: &'a Map,
    /// After these, the file's layers pair up with the map's.
    pub steps: Vec<Step<'a>>,
    /// One for each of the map's layers, unless nothing was edited.
    pub layers: Vec<LayerEdits<'a>>,
}

/// Positions count from the bottom, among the layers that the steps before have left.
pub(crate) enum Step<'a> {
    Insert(usize, &'a Layer),
    Remove(usize),
}

pub(crate) struct LayerEdits<'a> {
    pub layer: &'a Layer,
    pub is_new: bool,
    pub settings: Vec<Setting>,
    pub cells: CellEdits<Value>,
}

impl<'a> Edits<'a> {
    /// Both maps have only their saved layers.
    pub fn between(base: &Map, map: &'a Map) -> Result<Self, String> {
        let difference = Difference::between(base, map).map_err(|error| error.to_string())?;
        let changes = Changes::of(&difference);
        if let Some(setting) = changes.settings.first() {
            return Err(format!("the map: {}", unwritable(setting)));
        }
        // A difference leaves out a new layer that has no cells of its own.
        let listed = if difference.is_empty() { base.layers().len() } else { changes.layers.len() };
        if listed != map.layers().len() {
            return Err("a new layer that rules derive cannot be saved to the source".into());
        }
        let layers = changes.layers.iter().zip(map.layers()).map(|(own, layer)| {
            LayerEdits::new(map, layer, changes, own).map_err(|cause| in_layer(layer, cause))
        });
        Ok(Self { map, layers: layers.collect::<Result<_, _>>()?, steps: steps(changes, map) })
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.layers.is_empty()
    }
}

impl<'a> LayerEdits<'a> {
    fn new(map: &Map, layer: &'a Layer, all: &Changes, own: &LayerChanges) -> Result<Self, String> {
        let is_new = matches!(own.source, LayerSource::Added(..));
        let refused = [
            (own.is_moved && !is_new, "a new place among the layers"),
            (matches!(own.source, LayerSource::Added(_, Some(_))), "a cell size or bounds of its own"),
            (!own.objects.is_empty(), "changes to objects"),
            (!own.tints.is_empty(), "the tints of cells"),
        ];
        if let Some((_, what)) = refused.iter().find(|(is_there, _)| *is_there) {
            return Err(format!("{what} cannot be saved to the source"));
        }
        let cells = CellEdits::of(&own.cells).try_map(|&value| match (layer.kind(), value) {
            (LayerKind::Tiles, 1..) => match all.art.stacks[value as usize - 1][..] {
                [StackEntry { tile, order: 0, offset: [0.0, 0.0], opacity: 1.0 }] => {
                    let TileName { tileset, index, flip } = tile;
                    Ok(map.tilesets()[tileset].tile(index).map(|tile| tile.with_flip(flip)).into())
                }
                _ => Err("a stack of tiles cannot be saved to the source".into()),
            },
            (kind, word) => Ok(store::value_of(kind, word)),
        })?;
        // A new layer's id is the file's to give.
        let settings = own.settings.iter().filter(|it| !(is_new && matches!(it, Setting::Id(_))));
        Ok(Self { layer, is_new, settings: settings.cloned().collect(), cells })
    }
}

/// Layers are inserted first, so that a file always has one to take its form from.
fn steps<'a>(changes: &Changes, map: &'a Map) -> Vec<Step<'a>> {
    let mut in_file: Vec<Option<usize>> = (0..changes.base_layers.len()).map(Some).collect();
    let position = |in_file: &[Option<usize>], index| in_file.iter().position(|&it| it == Some(index));
    let (mut steps, mut next) = (Vec::new(), 0);
    for (own, layer) in changes.layers.iter().zip(map.layers()) {
        if let LayerSource::Base(index) = own.source {
            next = position(&in_file, index).unwrap_or(next);
        } else {
            in_file.insert(next, None);
            steps.push(Step::Insert(next, layer));
        }
        next += 1;
    }
    let removed = changes.removed_layers.iter().rev().filter_map(|&index| position(&in_file, index));
    steps.extend(removed.map(Step::Remove));
    steps
}

/// The refusal of a setting that a format has no place for.
pub(crate) fn unwritable(setting: &Setting) -> String {
    let what = match setting {
        Setting::Id(_) => "id",
        Setting::Class(_) => "class",
        Setting::Property(..) => "properties",
        Setting::Collision(_) => "collision shapes",
        Setting::Background(_) => "background",
        Setting::Start(_) => "start",
        Setting::Origin(_) | Setting::ParallaxOrigin(_) => "origin",
        Setting::DrawOrder(_) => "draw order",
        Setting::Clip(_) => "clip",
        Setting::YSorted(_) | Setting::ColumnSorted(_) => "sorting",
        Setting::Smooth(_) => "smoothing",
        Setting::Autotiled(_) => "autotiling",
        Setting::Derived(_) => "rules",
        Setting::Groups(_) => "groups",
        Setting::Image(..) => "image",
        _ => "settings",
    };
    format!("a change to its {what} cannot be saved to the source")
}
