//! A world as one run of bytes, for where there is no file system.

use std::path::Path;

use tilewright_core::{CellRect, GeneratorId, Map};

use super::bundle::Bundle;
use super::contents::Contents;
use super::error::{Fault, Result as Outcome, blame};
use super::options::Data;
use super::record::{Key, Kind, Store};
use super::save::{Baseline, Subject, save};
use super::{SaveOptions, WorldError, load, rebuild};

/// What messages have in place of a file's name.
pub(super) const NAME: &str = "saved bytes";

/// A map and the game's data that were saved to bytes, as for a browser's storage.
///
/// They hold what a world file of one map does, and bytes that one release saved open in every later one.
pub struct WorldBytes {
    records: Bundle,
    contents: Contents,
}

impl WorldBytes {
    /// All of `map`, and the data in `options`. Nothing is kept from an earlier save.
    ///
    /// # Errors
    /// If `options` links an image, or the map is past a limit.
    pub fn save(map: &Map, options: &SaveOptions) -> Result<Vec<u8>, WorldError> {
        let name = Path::new(NAME);
        blame(name, || {
            if !(options.tileset_links.is_empty() && options.terrain_links.is_empty()) {
                return Err(Fault::invalid("images cannot be linked, because bytes lie in no folder"));
            }
            let mut records = Bundle::default();
            let subject = Subject { maps: std::slice::from_ref(map), project: None, options };
            save(&mut records, &Contents::default(), &Baseline::default(), subject, name)?;
            records.encode()
        })
    }

    /// Takes what [`save`](Self::save) gave, and checks all of it.
    ///
    /// # Errors
    /// If the bytes are damaged, cut short, not a saved world or from a later release.
    pub fn open(bytes: &[u8]) -> Result<Self, WorldError> {
        blame(Path::new(NAME), || {
            let records = Bundle::decode(bytes)?;
            Ok(Self { contents: Contents::check(&records)?, records })
        })
    }

    /// The generator that the saved edits were made on, if any.
    pub fn generator_id(&self) -> Option<&GeneratorId> {
        self.contents.generator.as_ref()
    }

    /// The saved map, with the saved art. A generated map comes with its edits, but on empty land.
    ///
    /// # Errors
    /// If a record cannot be decoded.
    pub fn load(&self) -> Result<Map, WorldError> {
        blame(Path::new(NAME), || {
            self.fill(rebuild::empty_maps(&self.records, &[&self.contents.description], None)?.0.remove(0))
        })
    }

    /// Loads the saved cells into a map that the game has built with today's art, layers and generator, which
    /// are matched by name. Generated land is unloaded.
    ///
    /// # Errors
    /// As [`load`](Self::load), if the generators differ, and if a saved cell has no place in `map`.
    pub fn load_into(&self, map: &mut Map) -> Result<(), WorldError> {
        *map = blame(Path::new(NAME), || self.fill(map.clone()))?;
        Ok(())
    }

    fn fill(&self, mut map: Map) -> Outcome<Map> {
        load::cells(&self.records, &mut Contents::head(&self.records)?, &[], std::slice::from_mut(&mut map))?;
        Ok(map)
    }

    /// The game's bytes under `key`.
    pub fn data(&self, key: &str) -> Option<Vec<u8>> {
        // Every entry was decoded when the bytes were opened, so only a missing one fails.
        let record = self.records.get(Key::named(Kind::Data, key)).ok()?;
        Some(Data::decode(&record.bytes).ok()?.bytes)
    }

    /// The keys and bytes of the game's data whose area overlaps `area`, in the order of the keys.
    pub fn data_in(&self, area: CellRect) -> Vec<(String, Vec<u8>)> {
        self.contents.keys_in(area).filter_map(|key| Some((key.clone(), self.data(key)?))).collect()
    }
}

impl std::fmt::Debug for WorldBytes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WorldBytes").finish_non_exhaustive()
    }
}
