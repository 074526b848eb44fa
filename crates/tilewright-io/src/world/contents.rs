//! What a handle knows of its file without reading it again.

use std::collections::BTreeMap;
use std::sync::Arc;

use tilewright_core::area::Area;
use tilewright_core::{CellRect, GeneratorId};

use super::description::Description;
use super::error::{Fault, Result};
use super::notes::{self, ProjectNote};
use super::options::Data;
use super::record::{Key, Kind, Store};

#[derive(Default)]
pub(super) struct Contents {
    /// The head's checksum. The head has the total, so this tells any two saves apart.
    pub revision: u64,
    /// The sum of all other records' checksums, which shows a record that is missing or out of date.
    pub total: u64,
    /// Of the first level.
    pub description: Description,
    pub generator: Option<GeneratorId>,
    /// The area of each entry of the game's data.
    pub data: Arc<BTreeMap<String, Option<CellRect>>>,
}

impl Contents {
    /// All but the list of data, which [`scan`](Self::scan) adds.
    pub fn head(records: &dyn Store) -> Result<Self> {
        let record = records.get(Key::HEAD)?;
        let (total, text) = record.bytes.split_first_chunk().ok_or_else(|| Key::HEAD.damaged("is empty"))?;
        let description = Description::parse(text)?;
        let generator = description.generator_id()?;
        let total = u64::from_le_bytes(*total);
        Ok(Self { revision: record.checksum, total, description, generator, data: Arc::default() })
    }

    /// The descriptions of the levels after the first.
    pub fn later_levels(&self, records: &dyn Store) -> Result<Vec<Description>> {
        let project: ProjectNote = notes::read(records, self.description.project.as_ref())?;
        let read = |level: usize| {
            Description::parse(&records.get(Key::named(Kind::Level, &level.to_string()))?.bytes)
        };
        (1..project.level_count()).map(read).collect()
    }

    /// Checks every record.
    pub fn check(records: &dyn Store) -> Result<Self> {
        let mut contents = Self::head(records)?;
        contents.scan(records, |_, _| Ok(()))?;
        Ok(contents)
    }

    /// Checks every record, and hands over those of cells.
    pub fn scan(
        &mut self,
        records: &dyn Store,
        mut cells: impl FnMut(Key, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let (mut sum, mut data) = (0u64, BTreeMap::new());
        records.for_each(&mut |key, bytes, checksum| {
            sum = sum.wrapping_add(checksum);
            match key.kind {
                Kind::Cells | Kind::Stacks | Kind::Tints => cells(key, bytes)?,
                Kind::Data => drop(data.insert(key.name.into(), Data::split(bytes)?.0)),
                Kind::Head | Kind::Image | Kind::Note | Kind::Level => {}
            }
            Ok(())
        })?;
        if sum != self.total.wrapping_add(self.revision) {
            return Err(Fault::damaged("records are missing, or come from another save"));
        }
        self.data = Arc::new(data);
        Ok(())
    }

    /// The keys of the game's data whose area overlaps `area`.
    pub fn keys_in(&self, area: CellRect) -> impl Iterator<Item = &String> {
        let overlaps = move |other: CellRect| !Area::from(area).intersection(other.into()).is_empty();
        self.data.iter().filter(move |(_, at)| at.is_some_and(overlaps)).map(|(key, _)| key)
    }
}
