//! Edits as bytes: a signature, the format's number, a checksum and a deflated note.

use std::io::{BufReader, Read};

use flate2::read::DeflateDecoder;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Edits;
use crate::limits::{EDITS_BYTES, MIB};
use crate::world::WorldErrorKind;
use crate::world::error::{Fault, Result};
use crate::world::notes::{self, EditsNote};
use crate::world::record::{FORMAT_VERSION, check_version};

const SIGNATURE: &[u8; 8] = b"TlWrEdit";

pub(super) fn encode(edits: &Edits) -> Result<Vec<u8>> {
    let mut plain = Vec::new();
    ciborium::into_writer(&EditsNote::of(edits)?, &mut plain).map_err(Fault::invalid)?;
    if plain.len() as u64 > EDITS_BYTES {
        let cause = format!("the edits and the game's data take more than {} MiB", EDITS_BYTES / MIB);
        return Err(Fault::invalid(cause).hint("save the whole map as a world file"));
    }
    let body = notes::deflated(&plain)?;
    let checksum = xxh3_64_with_seed(&body, FORMAT_VERSION.into());
    Ok([&SIGNATURE[..], &FORMAT_VERSION.to_le_bytes(), &checksum.to_le_bytes(), &body].concat())
}

pub(super) fn decode(bytes: impl Read) -> Result<Edits> {
    let body = checked_body(bytes)?;
    let plain = BufReader::new(DeflateDecoder::new(&body[..]).take(EDITS_BYTES));
    let edits = ciborium::from_reader(plain).ok().and_then(EditsNote::edits);
    edits.ok_or_else(|| damaged("the saved edits cannot be decoded"))
}

/// The deflated note, once all that comes before it has been found right.
pub(super) fn checked_body(mut bytes: impl Read) -> Result<Vec<u8>> {
    let mut next = |most: u64| {
        let mut part = Vec::new();
        bytes.by_ref().take(most).read_to_end(&mut part).map(|_| part)
    };
    let cut_short = |_| damaged("the saved edits are cut short");
    if next(SIGNATURE.len() as u64)? != SIGNATURE {
        return Err(damaged("these are not saved edits, or their start is damaged"));
    }
    let version = u32::from_le_bytes(next(4)?.try_into().map_err(cut_short)?);
    check_version(version.into())?;
    let checksum = u64::from_le_bytes(next(8)?.try_into().map_err(cut_short)?);
    // What cannot be compressed grows a little.
    let body = next(EDITS_BYTES + EDITS_BYTES / 4)?;
    if xxh3_64_with_seed(&body, version.into()) != checksum {
        return Err(damaged("the saved edits are damaged or cut short"));
    }
    Ok(body)
}

fn damaged(cause: &str) -> Fault {
    Fault::new(WorldErrorKind::Damaged, cause)
}
