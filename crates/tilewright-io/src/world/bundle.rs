//! Records in memory, and one after another as bytes.

use std::collections::BTreeMap;

use super::WorldErrorKind;
use super::error::{Fault, Result};
use super::record::{FORMAT_VERSION, Key, Kind, Record, Store, StoreMut, Visit, check_version};

const SIGNATURE: &[u8; 8] = b"TlWrByte";

/// By kind, name, y and x, so that the same world always gives the same bytes.
#[derive(Default)]
pub(super) struct Bundle(BTreeMap<(Kind, String, i64, i64), Record>);

fn place(key: Key) -> (Kind, String, i64, i64) {
    (key.kind, key.name.into(), key.y, key.x)
}

impl Bundle {
    pub fn encode(&self) -> Result<Vec<u8>> {
        let mut out = [&SIGNATURE[..], &FORMAT_VERSION.to_le_bytes()].concat();
        for ((kind, name, y, x), record) in &self.0 {
            out.push(*kind as u8);
            out.extend([x.to_le_bytes(), y.to_le_bytes(), record.checksum.to_le_bytes()].as_flattened());
            for part in [name.as_bytes(), &record.bytes] {
                let too_long = |_| Fault::invalid("an image or an entry of data is larger than 4 GB");
                out.extend(u32::try_from(part.len()).map_err(too_long)?.to_le_bytes());
                out.extend(part);
            }
        }
        Ok(out)
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let foreign =
            || Fault::new(WorldErrorKind::Damaged, "these are not a saved world, or their start is damaged");
        let mut rest = Rest(bytes.strip_prefix(SIGNATURE).ok_or_else(foreign)?);
        match u32::from_le_bytes(rest.fixed()?) {
            0 => return Err(foreign()),
            version => check_version(version.into())?,
        }
        let mut bundle = Self::default();
        while !rest.0.is_empty() {
            let kind = Kind::from_number(u8::from_le_bytes(rest.fixed()?).into())?;
            let (x, y) = (i64::from_le_bytes(rest.fixed()?), i64::from_le_bytes(rest.fixed()?));
            let checksum = u64::from_le_bytes(rest.fixed()?);
            let key = Key { kind, name: str::from_utf8(rest.counted()?).map_err(Fault::damaged)?, x, y };
            let bytes = rest.counted()?;
            key.verify(bytes, checksum)?;
            if bundle.0.insert(place(key), Record { bytes: bytes.into(), checksum }).is_some() {
                return Err(key.damaged("is there twice"));
            }
        }
        Ok(bundle)
    }
}

/// What is yet to be decoded.
struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    fn fixed<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk().ok_or_else(cut_short)?;
        self.0 = rest;
        Ok(*first)
    }

    /// Bytes after their length.
    fn counted(&mut self) -> Result<&'a [u8]> {
        let length = u32::from_le_bytes(self.fixed()?) as usize;
        self.0.split_off(..length).ok_or_else(cut_short)
    }
}

fn cut_short() -> Fault {
    Fault::damaged("it is cut short")
}

impl Store for Bundle {
    fn get(&self, key: Key) -> Result<Record> {
        self.0.get(&place(key)).cloned().ok_or_else(|| key.damaged("is missing"))
    }

    fn for_each(&self, visit: Visit) -> Result<()> {
        self.0.iter().try_for_each(|(&(kind, ref name, y, x), record)| {
            visit(Key { kind, name, x, y }, &record.bytes, record.checksum)
        })
    }
}

impl StoreMut for Bundle {
    fn insert(&mut self, key: Key, bytes: &[u8]) -> Result<u64> {
        self.set(key, Some(bytes))
    }

    fn set(&mut self, key: Key, bytes: Option<&[u8]>) -> Result<u64> {
        let checksum = bytes.map_or(0, |bytes| key.checksum(bytes));
        let old = match bytes {
            Some(bytes) => self.0.insert(place(key), Record { bytes: bytes.into(), checksum }),
            None => self.0.remove(&place(key)),
        };
        Ok(checksum.wrapping_sub(old.map_or(0, |old| old.checksum)))
    }
}
