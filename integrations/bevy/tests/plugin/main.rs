//! The plugin inside a real Bevy app, drawn off screen. Without an adapter, these fail.

mod cameras;
mod classes;
mod conversions;
mod files;
mod levels;
mod live_objects;
mod loading;
mod log;
mod objects;
mod offscreen;
#[cfg(not(bevy_0_20))]
mod released;
mod sorting;
mod streaming;
mod support;
