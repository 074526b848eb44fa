//! Loading maps from files that each test writes for itself.

mod csv_cells;
mod folder;
mod images;
mod ldtk;
mod limits;
mod manifest;
mod materials;
mod messages;
mod named_files;
mod png_cells;
mod project;
mod rules;
mod sorting_corpus;
#[cfg(feature = "save")]
mod source;
mod terrain_art;
mod terrains;
mod tilesets;
mod wang_corpus;
