//! The plugin inside a real Bevy app, drawn off screen. Without an adapter, these fail.

mod cameras;
mod conversions;
mod loading;
mod objects;
mod offscreen;
mod sorting;
mod streaming;
mod support;
