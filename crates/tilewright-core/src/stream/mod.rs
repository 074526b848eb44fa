//! Endless worlds: cells that a generator makes as they are needed, under the edits that the game keeps.

pub(crate) mod generated;
mod generator;
mod loading;

pub(crate) use generator::Generation;
pub use generator::{Generator, GeneratorId, Samples};
