//! What saving and loading need of a map, beyond what a game may see.

mod art;
mod cells;
mod crop;

pub use super::cells::StackList;
pub use crate::basics::image::EncodedImage;
pub use art::{
    EdgeRecipe, TerrainRecipe, TilesetRecipe, WangRecipe, WangTile, image_recipe, terrain_recipes,
    tile_place, tileset_recipes,
};
pub use cells::{BLOCK_CELLS, BLOCK_SHIFT, Block, Cells, PackedBlock, Plane, value_of, word_of};
pub use crop::{art_alone, cells_under, cropped};

use std::sync::Arc;

use crate::{Error, GeneratorId, LayerId, Map, Samples};

/// Gives `map` a generator of empty land in place of the real one, so that edits stay edits and the id is saved again.
pub fn set_placeholder_generator(map: &mut Map, id: GeneratorId, layers: &[LayerId]) -> Result<(), Error> {
    map.set_generator(id, layers, |_: &mut Samples| Ok(()))?;
    map.generation.iter_mut().filter_map(Arc::get_mut).for_each(|new| new.is_placeholder = true);
    Ok(())
}
