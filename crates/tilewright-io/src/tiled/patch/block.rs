//! New global tile ids into the text of a layer or a chunk, in the encoding that it has.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression as Level;
use flate2::read::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use tilewright_core::CellRect;
use tilewright_core::area::Area;

use crate::patch::Splicer;
use crate::tiled::gids::Gids;
use crate::tiled::model::{Block, Encoding};

/// How gzip's first bytes are spelled in base64.
const GZIP_START: &str = "H4s";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    /// A `<tile>` for each cell.
    Elements,
    Csv,
    Base64(Option<Compression>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Compression {
    Zlib,
    Gzip,
    Zstd,
}

const COMPRESSIONS: [(&str, Compression); 3] =
    [("zlib", Compression::Zlib), ("gzip", Compression::Gzip), ("zstd", Compression::Zstd)];

impl Format {
    pub fn named(encoding: Option<&str>, compression: Option<&str>) -> Self {
        match encoding {
            None => Self::Elements,
            Some("base64") => {
                Self::Base64(COMPRESSIONS.iter().find(|it| Some(it.0) == compression).map(|it| it.1))
            }
            Some(_) => Self::Csv,
        }
    }

    /// The attributes that name it.
    pub fn names(self) -> Vec<(&'static str, &'static str)> {
        match self {
            Self::Elements => Vec::new(),
            Self::Csv => vec![("encoding", "csv")],
            Self::Base64(own) => {
                let compression =
                    COMPRESSIONS.iter().filter(|it| Some(it.1) == own).map(|it| ("compression", it.0));
                [("encoding", "base64")].into_iter().chain(compression).collect()
            }
        }
    }
}

/// A line to each row.
pub(super) fn csv(gids: &[u32], width: usize, separator: &str) -> String {
    let row = |row: &[u32]| Vec::from_iter(row.iter().map(u32::to_string)).join(separator);
    Vec::from_iter(gids.chunks(width).map(row)).join(",\n")
}

pub(super) fn base64(gids: &[u32], compression: Option<Compression>) -> String {
    let plain: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let all = |mut encoder: Box<dyn Read + '_>| {
        let mut bytes = Vec::new();
        encoder.read_to_end(&mut bytes).expect("reading from memory cannot fail");
        bytes
    };
    match compression {
        None => STANDARD.encode(&plain),
        Some(Compression::Zlib) => {
            STANDARD.encode(all(Box::new(ZlibEncoder::new(&plain[..], Level::default()))))
        }
        Some(Compression::Gzip) => {
            STANDARD.encode(all(Box::new(GzEncoder::new(&plain[..], Level::default()))))
        }
        Some(Compression::Zstd) => STANDARD.encode(compress_to_vec(&plain[..], CompressionLevel::Fastest)),
    }
}

/// `text` with new numbers. They are found in `bare`, which is `text` with spaces in place of any markup.
pub(super) fn patch_csv(text: &str, bare: &[u8], edits: impl Iterator<Item = (usize, u32)>) -> String {
    let past_space = |at: usize| bare.len() - bare[at..].trim_ascii_start().len();
    let mut at = 0;
    let mut numbers = std::iter::from_fn(|| {
        let start = Some(past_space(at)).filter(|&start| start < bare.len())?;
        let length = bare[start..].iter().position(|&byte| byte == b',' || byte.is_ascii_whitespace());
        let end = length.map_or(bare.len(), |length| start + length);
        at = past_space(end);
        at += usize::from(bare.get(at) == Some(&b','));
        Some(start..end)
    });
    let (mut splicer, mut next) = (Splicer::new(text), 0);
    for (index, gid) in edits {
        let Some(number) = numbers.nth(index - next) else { break };
        splicer.replace(number, &gid.to_string());
        next = index + 1;
    }
    splicer.finish()
}

/// `text` has no white space around it. If it is wrapped, so is the result.
pub(super) fn patch_base64(
    text: &str,
    compression: Option<Compression>,
    area: Area,
    edits: impl Iterator<Item = (usize, u32)>,
) -> Result<String, String> {
    // Tiled takes either header under either name.
    let (encoding, compression) = match compression {
        None => (Encoding::Base64, None),
        Some(Compression::Zstd) => (Encoding::Zstd, compression),
        Some(_) if text.starts_with(GZIP_START) => (Encoding::Deflate, Some(Compression::Gzip)),
        Some(_) => (Encoding::Deflate, Some(Compression::Zlib)),
    };
    let rect = CellRect::new(0, 0, area.width() as u32, area.height() as u32);
    let block = Block { line: 0, rect, layer_corner: [0; 2], encoding, text: text.into() };
    let mut gids = vec![0; area.count() as usize];
    Gids::new(&block)?.read(&mut gids)?;
    edits.for_each(|(index, gid)| gids[index] = gid);

    let new = base64(&gids, compression);
    let Some(width @ 1..) = text.find(|it: char| it.is_ascii_whitespace()) else { return Ok(new) };
    let gap = &text[width..text.len() - text[width..].trim_ascii_start().len()];
    let lines = (0..new.len()).step_by(width).map(|start| &new[start..new.len().min(start + width)]);
    Ok(Vec::from_iter(lines).join(gap))
}
