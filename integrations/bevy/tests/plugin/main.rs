//! The plugin inside a real Bevy app, drawn off screen. Without an adapter, these fail.

mod cameras;
mod classes;
mod conversions;
mod dungeon;
mod edits;
mod files;
mod levels;
mod live_objects;
mod loading;
mod log;
mod objects;
mod offscreen;
#[cfg(feature = "avian2d")]
mod physics;
#[cfg(feature = "avian2d")]
mod platformer;
mod play;
mod projects;
#[cfg(not(bevy_0_20))]
mod released;
mod released_for_games;
mod settings;
mod sorting;
mod streaming;
mod support;
