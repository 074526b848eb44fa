//! The unit that a world is stored in: bytes under a key, with a checksum of both.

use tilewright_core::CellRect;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::WorldErrorKind;
use super::description::Id;
use super::error::{Fault, Result};
use super::options::Data;

/// Of the records, whatever holds them.
pub(super) const FORMAT_VERSION: u32 = 2;

/// Refuses the format of a later release.
pub(super) fn check_version(version: i64) -> Result<()> {
    if version <= i64::from(FORMAT_VERSION) {
        return Ok(());
    }
    let cause = format!(
        "a newer version of Tilewright saved this world: its format is {version}, and this version reads \
         up to {FORMAT_VERSION}"
    );
    Err(Fault::new(WorldErrorKind::Newer, cause))
}

/// Takes a record's key, bytes and checksum.
pub(super) type Visit<'a> = &'a mut dyn FnMut(Key, &[u8], u64) -> Result<()>;

/// What holds a world's records. It gives out none whose checksum is wrong.
pub(super) trait Store {
    /// A record that must exist.
    fn get(&self, key: Key) -> Result<Record>;

    fn for_each(&self, visit: Visit) -> Result<()>;
}

/// What a save writes to.
pub(super) trait StoreMut: Store {
    /// Adds a record whose key is new, and gives its checksum.
    fn insert(&mut self, key: Key, bytes: &[u8]) -> Result<u64>;

    /// Adds, replaces or removes a record, and gives what that adds to the sum of checksums.
    fn set(&mut self, key: Key, bytes: Option<&[u8]>) -> Result<u64>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    /// The one record that describes the map and vouches for the others.
    Head = 0,
    Image = 1,
    Cells = 2,
    Data = 3,
    Note = 4,
    /// The description of a level after the first.
    Level = 5,
    Stacks = 6,
    Tints = 7,
}

impl Kind {
    pub fn from_number(number: i64) -> Result<Self> {
        let kinds = [
            Self::Head,
            Self::Image,
            Self::Cells,
            Self::Data,
            Self::Note,
            Self::Level,
            Self::Stacks,
            Self::Tints,
        ];
        let kind = kinds.into_iter().find(|&kind| kind as i64 == number);
        kind.ok_or_else(|| Fault::damaged("a record is of no known kind"))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Key<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub x: i64,
    pub y: i64,
}

impl<'a> Key<'a> {
    pub const HEAD: Self = Self::named(Kind::Head, "");

    pub const fn named(kind: Kind, name: &'a str) -> Self {
        Self { kind, name, x: 0, y: 0 }
    }

    pub fn checksum(self, bytes: &[u8]) -> u64 {
        let numbers = [self.kind as i64, self.x, self.y].map(i64::to_le_bytes);
        xxh3_64_with_seed(bytes, xxh3_64(&[numbers.as_flattened(), self.name.as_bytes()].concat()))
    }

    pub fn verify(self, bytes: &[u8], checksum: u64) -> Result<()> {
        if self.checksum(bytes) == checksum { Ok(()) } else { Err(self.damaged("fails its checksum")) }
    }

    pub fn damaged(self, how: &str) -> Fault {
        let what = match self.kind {
            Kind::Head => "the map's description",
            Kind::Level => "a level's description",
            Kind::Image => "an image",
            Kind::Note => "a list of objects or properties",
            Kind::Cells | Kind::Stacks | Kind::Tints => "a block of cells",
            Kind::Data => "an entry of the game's data",
        };
        Fault::damaged(format!("{what} {how}"))
    }
}

/// The name of a layer's records of cells, stacks and tints.
pub(super) fn cells_name(level: usize, layer: Id) -> String {
    if level == 0 { layer.to_string() } else { format!("{level}/{layer}") }
}

/// A record whose checksum has been found right.
#[derive(Clone)]
pub(super) struct Record {
    pub bytes: Vec<u8>,
    pub checksum: u64,
}

impl Data {
    pub fn encode(&self) -> Vec<u8> {
        let Some(area) = self.area else { return [&[0], &self.bytes[..]].concat() };
        let numbers = [area.origin().x as u32, area.origin().y as u32, area.width(), area.height()];
        [&[1], numbers.map(u32::to_le_bytes).as_flattened(), &self.bytes].concat()
    }

    pub fn decode(record: &[u8]) -> Result<Self> {
        Self::split(record).map(|(area, bytes)| Self { area, bytes: bytes.into() })
    }

    /// The area and the game's bytes.
    pub fn split(record: &[u8]) -> Result<(Option<CellRect>, &[u8])> {
        match record {
            [0, bytes @ ..] => Ok((None, bytes)),
            [1, rest @ ..] if rest.len() >= 16 => {
                let number = |at: usize| u32::from_le_bytes(rest.as_chunks().0[at]);
                Ok((
                    Some(CellRect::new(number(0) as i32, number(1) as i32, number(2), number(3))),
                    &rest[16..],
                ))
            }
            _ => Err(Key::named(Kind::Data, "").damaged("cannot be decoded")),
        }
    }
}
