//! What saving and loading need of a map, beyond what a game may see.

mod art;
mod cells;
mod crop;

pub use super::cells::StackList;
pub use art::{
    EdgeRecipe, TerrainRecipe, TilesetRecipe, WangRecipe, WangTile, image_recipe, terrain_recipes,
    tile_place, tileset_recipes,
};
pub use cells::{BLOCK_CELLS, BLOCK_SHIFT, Block, Cells, PackedBlock, Plane, value_of, word_of};
pub use crop::{art_alone, cells_under, cropped};
