//! What saving and loading need of a map, beyond what a game may see.

mod art;
mod cells;
mod crop;
mod material;

pub use super::cells::StackList;
pub use super::difference::{
    ArtName, ArtNames, Changes, Footprint, LayerChanges, LayerName, LayerSource, ObjectAction, ObjectChange,
    Run, Setting, StackEntry, TileName,
};
pub use super::rules::{
    Binding, Choice, Noise, NoiseField, RuleRecipe, RulesRecipe, Test, attach_rules, is_opaque, roll,
    rules_binding, rules_from, rules_recipe, run_rules_of,
};
pub use crate::basics::image::EncodedImage;
pub use art::{
    EdgeRecipe, TerrainRecipe, TilesetRecipe, WangRecipe, WangTile, image_recipe, terrain_recipes,
    tile_place, tileset_place, tileset_recipes,
};
pub use cells::{BLOCK_CELLS, BLOCK_SHIFT, Block, Cells, PackedBlock, Plane, value_of, word_of};
pub use crop::{art_alone, cells_under, cropped};
pub use material::{MaterialRecipe, material_recipe};

use std::sync::Arc;

use crate::{Error, GeneratorId, Layer, LayerId, Map, Samples};

/// A snapshot of `map` with only its [saved](crate::Layer::is_saved) layers, and no generator unless it fills one.
/// A layer that is derived from one that is not saved is left out too.
pub fn saved_part(map: &Map) -> Map {
    let mut part = map.clone();
    let origin =
        |layer| Layer::rules_source(layer).filter(|_| layer.is_derived()).map_or(layer, |id| map.layer(id));
    for layer in map.layers().iter().filter(|layer| !(layer.is_saved() && origin(layer).is_saved())) {
        part.remove_layer(layer.id()).expect("a clone has the same layers");
    }
    part
}

/// Gives `map` a generator of empty land in place of the real one, so that edits stay edits and the id is saved again.
pub fn set_placeholder_generator(map: &mut Map, id: GeneratorId, layers: &[LayerId]) -> Result<(), Error> {
    map.set_generator(id, layers, |_: &mut Samples| Ok(()))?;
    map.generation.iter_mut().filter_map(Arc::get_mut).for_each(|new| new.is_placeholder = true);
    Ok(())
}
