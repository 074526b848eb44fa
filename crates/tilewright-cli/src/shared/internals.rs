//! All that the command uses of the library's internal crates. No other module names them.
//!
//! None of this is public API, so a change inside the library has to be followed only here.

use std::collections::HashSet;

use tilewright::{Barriers, Layer, LayerKind, Map, MapPoint, Value};
pub use tilewright_core::area::Area;
use tilewright_core::barriers::BarrierMap;
pub use tilewright_core::barriers::PlacedGrid;
pub use tilewright_core::plan::{Period, Repeat, is_aligned, least_zoom_of_tiles};
use tilewright_core::raw;
use tilewright_core::store::{self, BLOCK_CELLS, Cells, Plane};
pub use tilewright_core::store::{
    art_alone, cells_under, cropped, run_rules_of, terrain_recipes, tile_place, tileset_recipes,
};
pub use tilewright_core::{misfit, standard_sheet};
pub use tilewright_io::Typesetter;
pub use tilewright_io::check::{Problem, ProblemKind, check, is_map};
pub use tilewright_io::export::write_guarded;
pub use tilewright_io::level_path;
pub use tilewright_io::movingai::scenarios;
pub use tilewright_io::world::{art_files, keep_access, link_images, linked_images, rename_when_free};
pub use tilewright_io::{all_files, canvas_with, is_one_map, key_color, load_image, toml_string};

/// A number that changes whenever one of the layer's cells does.
pub fn cell_signature(layer: &Layer) -> u64 {
    raw::signature(layer, Area::ALL_CELLS)
}

pub fn is_generated(layer: &Layer) -> bool {
    Cells::of(layer).is_generated()
}

/// The uncompressed size of the chunks in which two snapshots of a layer differ.
pub fn changed_bytes(before: &Layer, after: &Layer) -> usize {
    Cells::of(after).changed_blocks(&Cells::of(before)).len() * BLOCK_CELLS * size_of::<u32>()
}

/// Whether a tile layer holds a tile of exactly the cell's size. Generated cells are not looked at.
pub fn has_cell_sized_tile(map: &Map, layer: &Layer) -> bool {
    let fits = |&word: &u32| match store::value_of(LayerKind::Tiles, word) {
        Value::Tile(tile) => raw::fills_cell(map, tile),
        _ => false,
    };
    let cells = Cells::of(layer);
    cells
        .changed_blocks(&Cells::default())
        .into_iter()
        .any(|(x, y)| cells.block(Plane::Values, x, y).words.iter().any(fits))
}

/// Where the map's cells lie, unless its origin is out of range.
pub fn grid_of(map: &Map) -> Option<PlacedGrid> {
    BarrierMap::new(map, &Barriers::default()).grid()
}

/// The same for a layer, which has an offset and may have cells of its own size.
pub fn layer_grid(map: &Map, layer: &Layer) -> Option<PlacedGrid> {
    let (mut alone, shift) = (Map::new(layer.cell_size()).ok()?, raw::layer_shift(layer));
    alone.set_grid(map.grid()).ok()?;
    grid_of(alone.set_origin(MapPoint::new(shift.x, shift.y)))
}

/// What a layer of tiles or terrain holds within `cells`, under stacks too. Of generated cells only the edits count.
pub fn values_in(layer: &Layer, cells: Area) -> HashSet<Value> {
    let (stored, mut values) = (Cells::of(layer), HashSet::new());
    for (x, y) in stored.changed_blocks(&Cells::default()) {
        let part = Area::block(x, y, store::BLOCK_SHIFT).intersection(cells);
        if !part.is_empty() {
            let mut words = vec![0; part.count() as usize];
            raw::read_words(layer, part, &mut words);
            words.dedup();
            values.extend(words.into_iter().map(|word| store::value_of(layer.kind(), word)));
            let stacked = stored.stacks(x, y).into_iter();
            let stacked = stacked.filter(|(cell, _)| part.contains(cell.x.into(), cell.y.into()));
            values.extend(stacked.map(|(_, it)| Value::Tile(it.tile())));
        }
    }
    values
}
