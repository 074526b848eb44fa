//! Rules as a component.

use bevy::prelude::*;
use tilewright::{Map, Rules};

use super::{Setting, layer_named, number_layer_named};
use crate::Tilemap;

/// Makes tiles follow a map's numbers, so that digging redraws the walls around the hole.
///
/// By default it turns on the [rules](Map::run_rules) of the map's file, such as LDtk's auto layers.
#[derive(Component, Clone, Debug, Default)]
pub struct TilemapRules(Vec<Derived>);

#[derive(Clone, Debug)]
struct Derived {
    layer: String,
    source: String,
    rules: Rules,
}

impl TilemapRules {
    /// Also [derives](Map::set_rules) the layer named `layer` from the number layer named `source`.
    #[must_use]
    pub fn with(mut self, layer: impl Into<String>, source: impl Into<String>, rules: Rules) -> Self {
        self.0.push(Derived { layer: layer.into(), source: source.into(), rules });
        self
    }
}

impl Derived {
    fn apply(&self, map: &mut Map) -> Result<(), String> {
        let (layer, source) = (layer_named(map, &self.layer)?, number_layer_named(map, &self.source)?);
        map.set_rules(layer, source, &self.rules).map_err(|fault| fault.to_string())
    }
}

impl Setting for TilemapRules {
    const CHANGES_CONTENT: bool = true;

    fn apply(&self, tilemap: &mut Tilemap) -> Vec<String> {
        let own = tilemap.run_rules().err().map(|fault| fault.to_string());
        own.into_iter().chain(self.0.iter().filter_map(|it| it.apply(tilemap).err())).collect()
    }

    /// A layer that loses its rules keeps its tiles. The file's rules stay on.
    fn remove(&self, tilemap: &mut Tilemap, next: Option<&Self>) {
        let stays = |name: &str| next.is_some_and(|next| next.0.iter().any(|it| it.layer == name));
        for Derived { layer, .. } in self.0.iter().filter(|it| !stays(&it.layer)) {
            _ = tilemap.find_layer(layer).map(|layer| tilemap.remove_rules(layer));
        }
    }
}
