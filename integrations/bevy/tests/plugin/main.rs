//! The plugin inside a real Bevy app, drawn off screen. Without an adapter, these fail.

mod cameras;
mod conversions;
mod files;
mod loading;
mod objects;
mod offscreen;
mod released;
mod sorting;
mod streaming;
mod support;
