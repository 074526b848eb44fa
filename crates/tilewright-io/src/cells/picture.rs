//! Cells from a PNG: greys as numbers, or colours matched against the terrains' keys.

use std::collections::BTreeMap;
use std::path::Path;

use png::{BitDepth, ColorType, Info};

use super::NoteFault;
use super::legend::{Legend, Rgb};
use super::png_rows::PngRows;
use crate::LoadError;
use crate::error::{Place, ProblemKind};
use crate::files::File;

/// What a pixel shows, whichever way the file stores it.
#[derive(Clone, Copy)]
enum Pixel {
    Clear,
    /// Red, green and blue at the file's own depth.
    Shown([u16; 3]),
    PastPalette,
}

/// How a file's bytes make pixels.
struct Encoding {
    color_type: ColorType,
    sixteen_bits: bool,
    palette: Vec<u8>,
    /// The `tRNS` chunk: an alpha for each colour of the palette, or else the one pixel that is clear.
    transparency: Vec<u8>,
}

impl Encoding {
    fn of(info: &Info<'_>) -> Self {
        Self {
            color_type: info.color_type,
            sixteen_bits: info.bit_depth == BitDepth::Sixteen,
            palette: info.palette.as_deref().unwrap_or_default().into(),
            transparency: info.trns.as_deref().unwrap_or_default().into(),
        }
    }

    fn pixel_bytes(&self) -> usize {
        self.color_type.samples() << usize::from(self.sixteen_bits)
    }

    #[inline]
    fn pixel(&self, bytes: &[u8]) -> Pixel {
        let sample = |at: usize| {
            if self.sixteen_bits {
                u16::from_be_bytes([bytes[2 * at], bytes[2 * at + 1]])
            } else {
                bytes[at].into()
            }
        };
        let is_clear_pixel = || !self.transparency.is_empty() && self.transparency == bytes;
        let (color, clear) = match self.color_type {
            ColorType::Grayscale => ([sample(0); 3], is_clear_pixel()),
            ColorType::GrayscaleAlpha => ([sample(0); 3], sample(1) == 0),
            ColorType::Rgb => ([sample(0), sample(1), sample(2)], is_clear_pixel()),
            ColorType::Rgba => ([sample(0), sample(1), sample(2)], sample(3) == 0),
            ColorType::Indexed => {
                let index = usize::from(bytes[0]);
                let Some(color) = self.palette.as_chunks::<3>().0.get(index) else {
                    return Pixel::PastPalette;
                };
                (color.map(u16::from), self.transparency.get(index) == Some(&0))
            }
        };
        if clear { Pixel::Clear } else { Pixel::Shown(color) }
    }

    fn rgb(&self, color: [u16; 3]) -> Rgb {
        color.map(
            |sample| if self.sixteen_bits { (u32::from(sample) + 128) / 257 } else { sample.into() } as u8,
        )
    }
}

fn grey([red, green, blue]: [u16; 3]) -> Option<i64> {
    (red == green && green == blue).then_some(red.into())
}

/// How a file's bytes make cells.
struct Reading<'a, L: Legend> {
    encoding: Encoding,
    legend: &'a L,
    /// Without them, greys are numbers.
    keys: Option<&'a BTreeMap<Rgb, L::Cell>>,
}

impl<L: Legend> Reading<'_, L> {
    #[inline]
    fn cell(&self, bytes: &[u8]) -> Option<L::Cell> {
        match (self.encoding.pixel(bytes), self.keys) {
            (Pixel::Clear, _) => Some(L::Cell::default()),
            (Pixel::Shown(color), Some(keys)) => keys.get(&self.encoding.rgb(color)).copied(),
            (Pixel::Shown(color), None) => self.legend.cell_for(grey(color)?),
            (Pixel::PastPalette, _) => None,
        }
    }

    fn refusal_at(&self, path: &Path, bytes: &[u8], x: usize, y: u32) -> LoadError {
        self.refusal(path, bytes).at(Place::Cell { x, y }).of_kind(ProblemKind::UnknownTile)
    }

    fn refusal(&self, path: &Path, bytes: &[u8]) -> LoadError {
        let Pixel::Shown(color) = self.encoding.pixel(bytes) else {
            return LoadError::new(path, "this pixel names a colour that the PNG's palette does not have");
        };
        let [red, green, blue] = self.encoding.rgb(color);
        let hex = format!("#{red:02x}{green:02x}{blue:02x}");
        match (self.keys, grey(color)) {
            (Some(_), _) => LoadError::new(path, format!("the colour {hex} is the key of no terrain"))
                .hint(format!("give a [[terrain]] `key = \"{hex}\"`, or paint without soft edges")),
            (None, None) => LoadError::new(path, format!("the colour {hex} is not a grey, so not a number"))
                .hint("only terrain can be painted in colour"),
            (None, Some(number)) => {
                let error = LoadError::new(path, self.legend.refusal(number));
                if self.legend.keys().is_none_or(BTreeMap::is_empty) {
                    return error;
                }
                error.hint(
                    "greys are numbers here: keys apply to an RGB or palette PNG that shows one of them",
                )
            }
        }
    }
}

pub(super) struct Picture<'a, L: Legend> {
    rows: PngRows<'a>,
    reading: Reading<'a, L>,
    /// The cell for each byte, where a pixel is one: the usual case, and so the fast one.
    table: Option<[Option<L::Cell>; 256]>,
}

impl<'a, L: Legend> Picture<'a, L> {
    pub fn open(file: &'a File, legend: &'a L) -> Result<Self, LoadError> {
        let keys = match legend.keys() {
            Some(keys) if is_painted_in_color(file, keys)? => Some(keys),
            _ => None,
        };
        let rows = PngRows::open(file)?;
        let reading = Reading { encoding: Encoding::of(rows.info()), legend, keys };
        let table = (reading.encoding.pixel_bytes() == 1)
            .then(|| std::array::from_fn(|byte| reading.cell(&[byte as u8])));
        Ok(Self { rows, reading, table })
    }

    pub fn read_row(&mut self, y: u32, cells: &mut [L::Cell]) -> Result<(), LoadError> {
        let (path, reading) = (self.rows.path, &self.reading);
        let row = self.rows.next_row()?;
        let size = reading.encoding.pixel_bytes();
        let filled = match &self.table {
            Some(table) => fill(cells, row.iter().map(|&byte| table[usize::from(byte)])),
            None => fill(cells, row.chunks_exact(size).map(|bytes| reading.cell(bytes))),
        };
        filled.map_err(|x| reading.refusal_at(path, &row[x * size..][..size], x, y))
    }

    /// Reads the next row, and notes each pixel that has no cell.
    pub fn check_row(&mut self, y: u32, note: NoteFault<'_>) -> Result<(), LoadError> {
        let (path, reading) = (self.rows.path, &self.reading);
        let pixels = self.rows.next_row()?.chunks_exact(reading.encoding.pixel_bytes()).enumerate();
        for (x, bytes) in pixels.filter(|(_, bytes)| reading.cell(bytes).is_none()) {
            note(bytes, &|| reading.refusal_at(path, bytes, x, y));
        }
        Ok(())
    }
}

/// Fails with the column of the first value that is missing.
#[inline]
fn fill<T>(cells: &mut [T], values: impl Iterator<Item = Option<T>>) -> Result<(), usize> {
    for (x, (cell, value)) in cells.iter_mut().zip(values).enumerate() {
        *cell = value.ok_or(x)?;
    }
    Ok(())
}

/// Editors often save a grey picture as RGB or with a palette, so the pixels decide, not the header. A
/// picture in colour usually shows it in its first pixel.
pub(super) fn is_painted_in_color<T>(file: &File, keys: &BTreeMap<Rgb, T>) -> Result<bool, LoadError> {
    let mut rows = PngRows::open(file)?;
    let encoding = Encoding::of(rows.info());
    if matches!(encoding.color_type, ColorType::Grayscale | ColorType::GrayscaleAlpha) {
        return Ok(false);
    }
    let is_color = |bytes: &[u8]| match encoding.pixel(bytes) {
        Pixel::Shown(color) => grey(color).is_none() || keys.contains_key(&encoding.rgb(color)),
        Pixel::Clear | Pixel::PastPalette => false,
    };
    for _ in 0..rows.info().height {
        if rows.next_row()?.chunks_exact(encoding.pixel_bytes()).any(is_color) {
            return Ok(true);
        }
    }
    Ok(false)
}
