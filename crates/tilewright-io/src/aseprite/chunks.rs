//! An Aseprite file's frames and chunks.
//!
//! `aseprite-loader` parses the chunks that hold pixels. It is not given the whole file, since it refuses one for a
//! long palette, or for a chunk that is not needed here.

use aseprite_loader::binary::chunks::cel::{CelChunk, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerChunk, parse_layer_chunk};
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, parse_tileset_chunk};
use aseprite_loader::binary::header::{Header, parse_header};

const FRAME_MAGIC: u16 = 0xf1fa;
const OLD_PALETTE: u16 = 0x0004;
const SIX_BIT_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const PALETTE: u16 = 0x2019;
const TILESET: u16 = 0x2023;

/// A pixel names one of the first 256 colours, however long the palette is.
pub(super) type Palette = [[u8; 4]; 256];

pub(super) struct Sprite<'a> {
    pub header: Header,
    pub layers: Vec<LayerChunk<'a>>,
    pub tilesets: Vec<TilesetChunk<'a>>,
    pub frames: Vec<Frame<'a>>,
}

pub(super) struct Frame<'a> {
    /// In the order of their layers.
    pub cels: Vec<CelChunk<'a>>,
    pub palette: Palette,
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    fn word(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    fn dword(&mut self) -> Option<usize> {
        self.array().map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    /// A frame or a chunk, whose length comes first and counts itself.
    fn sized(&mut self) -> Option<Self> {
        let length = self.dword()?.checked_sub(4)?;
        self.take(length).map(Self)
    }
}

/// Reads no more than `most_frames`, and at least one. It gives nothing if the file is damaged.
pub(super) fn parse(bytes: &[u8], most_frames: u16) -> Option<Sprite<'_>> {
    let (rest, header) = parse_header(bytes).ok()?;
    let (mut rest, mut palette) = (Bytes(rest), [[0; 4]; 256]);
    let mut sprite = Sprite { header, layers: Vec::new(), tilesets: Vec::new(), frames: Vec::new() };
    let mut has_new_palette = false;
    for _ in 0..sprite.header.frames.clamp(1, most_frames) {
        let (mut frame, mut cels) = (rest.sized()?, Vec::new());
        frame.word().filter(|&magic| magic == FRAME_MAGIC)?;
        let (old_count, _, count) = (frame.word()?, frame.take(4)?, frame.dword()?);
        for _ in 0..if count == 0 { old_count.into() } else { count } {
            let mut chunk = frame.sized()?;
            match chunk.word()? {
                LAYER => sprite.layers.push(parse_layer_chunk(chunk.0).ok()?.1),
                CEL => cels.push(parse_cel_chunk(chunk.0).ok()?.1),
                TILESET => sprite.tilesets.push(parse_tileset_chunk(chunk.0).ok()?.1),
                PALETTE => {
                    read_palette(chunk, &mut palette)?;
                    has_new_palette = true;
                }
                OLD_PALETTE if !has_new_palette => read_old_palette(chunk, 255, &mut palette)?,
                SIX_BIT_PALETTE if !has_new_palette => read_old_palette(chunk, 63, &mut palette)?,
                _ => {}
            }
        }
        cels.sort_by_key(|cel| cel.layer_index);
        sprite.frames.push(Frame { cels, palette });
    }
    sprite.tilesets.sort_by_key(|tileset| tileset.id);
    Some(sprite)
}

fn read_palette(mut chunk: Bytes<'_>, palette: &mut Palette) -> Option<()> {
    let (_, first, last, _) = (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.take(8)?);
    for color in palette.iter_mut().take(last.saturating_add(1)).skip(first) {
        let has_name = chunk.word()? & 1 != 0;
        *color = chunk.array()?;
        if has_name {
            let length = chunk.word()?;
            chunk.take(length.into())?;
        }
    }
    Some(())
}

/// `full` is the value of a channel at its brightest.
fn read_old_palette(mut chunk: Bytes<'_>, full: u16, palette: &mut Palette) -> Option<()> {
    let mut index = 0;
    for _ in 0..chunk.word()? {
        let [skipped, count] = chunk.array()?.map(usize::from);
        index += skipped;
        for _ in 0..if count == 0 { 256 } else { count } {
            let [r, g, b] = chunk.array()?.map(|channel: u8| (u16::from(channel) * 255 / full) as u8);
            if let Some(color) = palette.get_mut(index) {
                *color = [r, g, b, u8::MAX];
            }
            index += 1;
        }
    }
    Some(())
}
