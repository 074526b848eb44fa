//! Materials as a component.

use bevy::prelude::*;
use tilewright::Material;

use super::{Setting, layer_named};
use crate::Tilemap;

/// Gives layers their [materials](Material), in place of any that their file has. Changes show in the same frame.
#[derive(Component, Clone, Debug, Default)]
pub struct TilemapMaterials(Vec<(String, Material)>);

impl TilemapMaterials {
    /// Adds a material to the layer of this name. A layer takes three.
    #[must_use]
    pub fn with(mut self, layer: impl Into<String>, material: Material) -> Self {
        self.0.push((layer.into(), material));
        self
    }

    /// The first material of a layer, to [set](Material::set) its parameters.
    pub fn get_mut(&mut self, layer: &str) -> Option<&mut Material> {
        self.0.iter_mut().find(|(name, _)| name == layer).map(|(_, material)| material)
    }
}

impl Setting for TilemapMaterials {
    fn apply(&self, tilemap: &mut Tilemap) -> Vec<String> {
        let mut set = |name: &String| {
            let (layer, own) = (layer_named(tilemap, name)?, self.0.iter().filter(|it| it.0 == *name));
            let materials = own.map(|(_, material)| material.clone());
            tilemap.layer_mut(layer).set_materials(materials).map(drop).map_err(|fault| fault.to_string())
        };
        self.0.iter().filter_map(|(name, _)| set(name).err()).collect()
    }

    fn remove(&self, tilemap: &mut Tilemap, _: Option<&Self>) {
        for (name, _) in &self.0 {
            _ = layer_named(tilemap, name).map(|layer| tilemap.layer_mut(layer).set_materials([]).map(drop));
        }
    }
}
