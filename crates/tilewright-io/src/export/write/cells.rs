//! A tile layer's cells as text.

use std::io::{self, Write};

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use tilewright_core::LayerId;

use crate::export::document::Document;

/// Numbers with commas between them, and a line for each row.
pub(super) fn csv(out: &mut impl Write, document: &Document, layer: LayerId) -> io::Result<()> {
    let mut separator = "";
    (document.rows)(layer, &mut |row| {
        for (x, gid) in row.iter().enumerate() {
            write!(out, "{separator}{}{gid}", if x == 0 { "\n" } else { "" })?;
            separator = ",";
        }
        Ok(())
    })?;
    writeln!(out)
}

pub(super) fn base64_zlib(out: &mut impl Write, document: &Document, layer: LayerId) -> io::Result<()> {
    // The quickest level has no Huffman tables of its own, and makes files twice as large.
    let mut zlib = ZlibEncoder::new(EncoderWriter::new(out, &STANDARD), Compression::new(2));
    (document.rows)(layer, &mut |row| {
        row.iter_mut().for_each(|gid| *gid = gid.to_le());
        zlib.write_all(bytemuck::cast_slice(row))
    })?;
    zlib.finish()?.finish().map(drop)
}
