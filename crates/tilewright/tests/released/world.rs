//! The module `world`.

use std::fmt::Debug;
use std::hash::Hash;
use std::path::Path;

use tilewright::world::{SaveOptions, WorldBytes, WorldError, WorldErrorKind, WorldFile};
use tilewright::{CellRect, GeneratorId, Map, Project};

use crate::AutoTraits;

fn world_file() {
    implements!(WorldFile: Debug + AutoTraits);
    let _: fn(&WorldFile) -> &Path = WorldFile::path;
    let _: fn(&WorldFile) -> Option<&GeneratorId> = WorldFile::generator_id;
    let _: fn(&mut WorldFile) -> Result<Map, WorldError> = WorldFile::load;
    let _: fn(&mut WorldFile) -> Result<Project, WorldError> = WorldFile::load_project;
    let _: fn(&mut WorldFile, &mut Map) -> Result<(), WorldError> = WorldFile::load_into;
    let _: fn(&mut WorldFile, &Map, &SaveOptions) -> Result<(), WorldError> = WorldFile::save;
    let _: fn(&WorldFile, &str) -> Result<Option<Vec<u8>>, WorldError> = WorldFile::data;
    let _: fn(&WorldFile, CellRect) -> Result<Vec<(String, Vec<u8>)>, WorldError> = WorldFile::data_in;

    fn create(path: impl AsRef<Path>, map: &Map, options: &SaveOptions) -> Result<WorldFile, WorldError> {
        WorldFile::create(path, map, options)
    }
    fn create_project(
        path: impl AsRef<Path>,
        project: &Project,
        maps: &[Map],
        options: &SaveOptions,
    ) -> Result<WorldFile, WorldError> {
        WorldFile::create_project(path, project, maps, options)
    }
    fn open(path: impl AsRef<Path>) -> Result<WorldFile, WorldError> {
        WorldFile::open(path)
    }
    fn save_as(
        it: &mut WorldFile,
        path: impl AsRef<Path>,
        map: &Map,
        options: &SaveOptions,
    ) -> Result<(), WorldError> {
        WorldFile::save_as(it, path, map, options)
    }
    fn save_project_as(
        it: &mut WorldFile,
        path: impl AsRef<Path>,
        project: &Project,
        maps: &[Map],
        options: &SaveOptions,
    ) -> Result<(), WorldError> {
        WorldFile::save_project_as(it, path, project, maps, options)
    }
}

fn world_bytes() {
    implements!(WorldBytes: Debug + AutoTraits);
    let _: fn(&Map, &SaveOptions) -> Result<Vec<u8>, WorldError> = WorldBytes::save;
    let _: fn(&[u8]) -> Result<WorldBytes, WorldError> = WorldBytes::open;
    let _: fn(&WorldBytes) -> Option<&GeneratorId> = WorldBytes::generator_id;
    let _: fn(&WorldBytes) -> Result<Map, WorldError> = WorldBytes::load;
    let _: fn(&WorldBytes, &mut Map) -> Result<(), WorldError> = WorldBytes::load_into;
    let _: fn(&WorldBytes, &str) -> Option<Vec<u8>> = WorldBytes::data;
    let _: fn(&WorldBytes, CellRect) -> Vec<(String, Vec<u8>)> = WorldBytes::data_in;
}

fn save_options() {
    implements!(SaveOptions: Clone + Debug + Default + AutoTraits);
    let _: fn(SaveOptions, bool) -> SaveOptions = SaveOptions::replace;
    let _: fn(SaveOptions, &str, &str) -> SaveOptions = SaveOptions::link_tileset;
    let _: fn(SaveOptions, &str, &str) -> SaveOptions = SaveOptions::link_terrain;
    let _: fn(SaveOptions, &str) -> SaveOptions = SaveOptions::remove_data;

    fn data(it: SaveOptions, key: &str, bytes: impl Into<Vec<u8>>) -> SaveOptions {
        SaveOptions::data(it, key, bytes)
    }
    fn data_at(it: SaveOptions, key: &str, area: CellRect, bytes: impl Into<Vec<u8>>) -> SaveOptions {
        SaveOptions::data_at(it, key, area, bytes)
    }
}

fn world_error() {
    implements!(WorldError: std::error::Error + AutoTraits);
    let _: fn(&WorldError) -> WorldErrorKind = WorldError::kind;
    let _: fn(&WorldError) -> &Path = WorldError::path;
}

fn world_error_kind() {
    implements!(WorldErrorKind: Copy + Debug + Eq + Hash + AutoTraits);
    let _ = [
        WorldErrorKind::NotFound,
        WorldErrorKind::AlreadyExists,
        WorldErrorKind::Damaged,
        WorldErrorKind::Newer,
        WorldErrorKind::Mismatch,
        WorldErrorKind::Conflict,
        WorldErrorKind::Invalid,
        WorldErrorKind::Io,
    ];
}
