//! What a handle knows of its file without reading it again.

use std::collections::BTreeMap;
use std::sync::Arc;

use tilewright_core::{CellRect, GeneratorId};

use super::WorldErrorKind;
use super::database::Database;
use super::description::Description;
use super::error::{Fault, Result};
use super::notes::{self, ProjectNote};
use super::options::Data;
use super::record::{Key, Kind};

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
    pub fn head(database: &Database) -> Result<Self> {
        let record = database.get(Key::HEAD)?;
        let (total, text) = record.bytes.split_first_chunk().ok_or_else(|| Key::HEAD.damaged("is empty"))?;
        let description = Description::parse(text)?;
        let generator = description.generator_id()?;
        let total = u64::from_le_bytes(*total);
        Ok(Self { revision: record.checksum, total, description, generator, data: Arc::default() })
    }

    /// The descriptions of the levels after the first.
    pub fn later_levels(&self, database: &Database) -> Result<Vec<Description>> {
        let project: ProjectNote = notes::read(database, self.description.project.as_ref())?;
        let read = |level: usize| {
            Description::parse(&database.get(Key::named(Kind::Level, &level.to_string()))?.bytes)
        };
        (1..project.level_count()).map(read).collect()
    }

    /// Checks the whole file.
    pub fn check(database: &Database) -> Result<Self> {
        database.check_structure()?;
        let mut contents = Self::head(database)?;
        contents.scan(database, |_, _| Ok(()))?;
        Ok(contents)
    }

    /// Checks every record, and hands over those of cells.
    pub fn scan(
        &mut self,
        database: &Database,
        mut cells: impl FnMut(Key, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let (mut sum, mut data) = (0u64, BTreeMap::new());
        database.for_each(|key, bytes, checksum| {
            sum = sum.wrapping_add(checksum);
            match key.kind {
                Kind::Cells => cells(key, bytes)?,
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

    /// Refuses a file that is no longer as this handle left it.
    pub fn check_current(&self, database: &Database) -> Result<()> {
        if database.get(Key::HEAD)?.checksum == self.revision {
            return Ok(());
        }
        let cause = "something else has saved to this file since it was loaded";
        Err(Fault::new(WorldErrorKind::Conflict, cause))
    }
}
