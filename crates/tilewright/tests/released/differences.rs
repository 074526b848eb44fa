//! Differences, saved edits and source files.

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};

use tilewright::world::{Edits, SourceFiles, WorldError};
use tilewright::{CellRect, Difference, Error, GeneratorId, Id, Map, Project, Unplaced};

use crate::AutoTraits;

fn difference() {
    implements!(Difference: Clone + Debug + Default + PartialEq + AutoTraits);
    let _: fn(&Map, &Map) -> Result<Difference, Error> = Difference::between;
    let _: fn(&Difference, &mut Map) -> Vec<Unplaced> = Difference::apply;
    let _: fn(&Difference) -> bool = Difference::is_empty;
    let _: fn(&Difference) -> Option<&GeneratorId> = Difference::generator_id;
}

fn unplaced() {
    implements!(Unplaced: Clone + Debug + Display + PartialEq + AutoTraits);
    let _: fn(Unplaced) -> Option<String> = |it| match it {
        Unplaced::Layer { layer, .. } => Some(layer),
        _ => None,
    };
    let _: fn(Unplaced) -> Option<String> = |it| match it {
        Unplaced::NotSaved { layer, .. } => Some(layer),
        _ => None,
    };
    let _: fn(Unplaced) -> Option<(String, Error)> = |it| match it {
        Unplaced::Refused { layer, error, .. } => Some((layer, error)),
        _ => None,
    };
    let _: fn(Unplaced) -> Option<(String, u64, CellRect)> = |it| match it {
        Unplaced::OutOfBounds { layer, count, area, .. } => Some((layer, count, area)),
        _ => None,
    };
    let _: fn(Unplaced) -> Option<(String, String, u64, CellRect)> = |it| match it {
        Unplaced::Art { layer, art, count, area, .. } => Some((layer, art, count, area)),
        _ => None,
    };
    let _: fn(Unplaced) -> Option<(String, Id)> = |it| match it {
        Unplaced::Object { layer, id, .. } => Some((layer, id)),
        _ => None,
    };
    let _: fn(Unplaced) -> Option<(String, Id, String)> = |it| match it {
        Unplaced::ObjectTile { layer, id, art, .. } => Some((layer, id, art)),
        _ => None,
    };
    let _: fn(Unplaced) -> Option<(String, Id, Id)> = |it| match it {
        Unplaced::IdTaken { layer, id, new_id, .. } => Some((layer, id, new_id)),
        _ => None,
    };
    let _: fn(Unplaced) -> bool = |it| matches!(it, Unplaced::Shifted { .. });
}

fn edits() {
    implements!(Edits: Clone + Debug + Default + PartialEq + AutoTraits);
    let _: for<'a> fn(&'a Edits, &str) -> Option<&'a Difference> = Edits::map;
    let _: for<'a> fn(&'a mut Edits, &str, Difference) -> &'a mut Edits = Edits::set_map;
    let _: for<'a> fn(&'a Edits, &Project, usize) -> Option<&'a Difference> = Edits::level;
    let _: for<'a> fn(&'a mut Edits, &Project, usize, Difference) -> &'a mut Edits = Edits::set_level;
    let _: for<'a> fn(&'a Edits, &Project) -> Vec<&'a str> = Edits::missing_levels;
    let _: for<'a> fn(&'a Edits, &str) -> Option<&'a [u8]> = Edits::data;
    let _: for<'a> fn(&'a mut Edits, &str) -> &'a mut Edits = Edits::remove_data;
    let _: fn(&Edits) -> Result<Vec<u8>, WorldError> = Edits::to_bytes;
    let _: fn(&[u8]) -> Result<Edits, WorldError> = Edits::from_bytes;

    fn set_data<'a>(it: &'a mut Edits, key: &str, bytes: impl Into<Vec<u8>>) -> &'a mut Edits {
        Edits::set_data(it, key, bytes)
    }
    fn save(it: &Edits, path: impl AsRef<Path>) -> Result<(), WorldError> {
        Edits::save(it, path)
    }
    fn open(path: impl AsRef<Path>) -> Result<Edits, WorldError> {
        Edits::open(path)
    }
}

fn source_files() {
    implements!(SourceFiles: Clone + Debug + Send + Sync + Unpin);
    let _: fn(&Project, usize, &Map) -> Result<SourceFiles, WorldError> = SourceFiles::new;
    let _: fn(&SourceFiles, &Map) -> Result<Vec<PathBuf>, WorldError> = SourceFiles::files_to_write;
    let _: fn(&mut SourceFiles, &Map) -> Result<Vec<PathBuf>, WorldError> = SourceFiles::save;
}
