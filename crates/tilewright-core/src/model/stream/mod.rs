//! Endless worlds: cells that a generator makes as they are needed, under the edits that the game keeps.

pub(crate) mod generated;
mod generator;
mod interest;
mod loading;
mod options;
mod queue;
mod streamer;

pub(crate) use generator::Generation;
pub use generator::{Generator, GeneratorId, Samples};
pub use interest::Interest;
pub use options::StreamOptions;
pub use streamer::{StreamEvent, Streamer};
