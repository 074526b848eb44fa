//! All that saved edits hold.

use ciborium::Value;
use serde::{Deserialize, Serialize};

use super::data::IdNote;
use super::difference::DifferenceNote;
use crate::images::Images;
use crate::world::edits::{Edits, LevelName};
use crate::world::error::Result;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::world) struct EditsNote {
    maps: Vec<(String, DifferenceNote)>,
    /// Each one's name, the number of earlier levels with that name, its id and its difference.
    levels: Vec<(String, usize, Option<IdNote>, DifferenceNote)>,
    /// The values are byte strings.
    data: Vec<(String, Value)>,
}

impl EditsNote {
    pub fn of(Edits { maps, levels, data }: &Edits) -> Result<Self> {
        let images = &mut Images::default();
        let maps = maps.iter().map(|(name, it)| Ok((name.clone(), DifferenceNote::of(it, images)?)));
        let maps = maps.collect::<Result<_>>()?;
        let levels = levels.iter().map(|(LevelName { name, nth, id }, it)| {
            Ok((
                name.clone(),
                *nth,
                id.as_ref().map(IdNote::of).transpose()?,
                DifferenceNote::of(it, images)?,
            ))
        });
        let data = data.iter().map(|(key, bytes)| (key.clone(), Value::Bytes(bytes.clone())));
        Ok(Self { maps, levels: levels.collect::<Result<_>>()?, data: data.collect() })
    }

    /// Gives nothing if it is not valid.
    pub fn edits(self) -> Option<Edits> {
        let images = &mut Images::default();
        let maps = self.maps.into_iter().map(|(name, note)| Some((name, note.difference(images)?)));
        let maps = maps.collect::<Option<_>>()?;
        let levels = self.levels.into_iter().map(|(name, nth, id, note)| {
            Some((LevelName { name, nth, id: id.map(Into::into) }, note.difference(images)?))
        });
        let data = self.data.into_iter().map(|(key, bytes)| Some((key, bytes.into_bytes().ok()?)));
        Some(Edits { maps, levels: levels.collect::<Option<_>>()?, data: data.collect::<Option<_>>()? })
    }
}
