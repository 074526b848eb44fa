//! What more than one subcommand uses. Nothing here uses a subcommand, and no subcommand uses another.

pub mod args;
pub mod barriers;
pub mod console;
pub mod draw;
pub mod files;
pub mod internals;
pub mod interrupt;
pub mod names;
pub mod night;
pub mod output;
pub mod overlay;
pub mod pathfinding;
pub mod png_encoder;
pub mod png_file;
pub mod progress;
pub mod project;
pub mod region;
pub mod scene;
pub mod selection;
pub mod streaming;
pub mod voxels;
