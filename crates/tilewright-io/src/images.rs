//! The art that a map names, each file decoded once.

use std::collections::HashMap;
use std::io::SeekFrom;
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use tilewright_core::Image;
use tilewright_core::store::EncodedImage;

use crate::aseprite::{self, Frames};
use crate::files::{self, File, Stream};
use crate::{LoadError, limits};

/// Enough to convert 16 bits to 8, or to hold the image beside the premultiplied copy with mipmaps that is drawn.
const BYTES_TO_A_PIXEL: u64 = 12;

/// The formats of the Cargo feature `extra-images`.
const EXTRA: [(ImageFormat, &str); 5] = [
    (ImageFormat::Ico, "ICO"),
    (ImageFormat::Pnm, "PNM"),
    (ImageFormat::Qoi, "QOI"),
    (ImageFormat::Tga, "TGA"),
    (ImageFormat::Tiff, "TIFF"),
];

/// Why an Aseprite or SVG file gives no picture.
pub(crate) enum Fault {
    Damaged(String),
    /// The file may be sound, but is past a limit.
    Refused(String),
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self::Refused(cause)
    }
}

#[derive(Default)]
pub(crate) struct Images {
    pub frames: Frames,
    /// What was left out of which file, until the caller takes it.
    pub warnings: Vec<(PathBuf, String)>,
    decoded: HashMap<PathBuf, Image>,
    pixels: u64,
}

impl Images {
    pub fn known(&self, path: &Path) -> Option<Image> {
        self.decoded.get(path).cloned()
    }

    /// Those of the files that have been decoded.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.decoded.keys()
    }

    pub fn get(&mut self, file: &File) -> Result<Image, LoadError> {
        if let Some(image) = self.known(&file.path) {
            return Ok(image);
        }
        let path = &file.path;
        let decoded = match files::extension(path).as_str() {
            "ase" | "aseprite" => aseprite::decode(&file.bytes(limits::ASEPRITE_BYTES)?, self.frames, self),
            #[cfg(feature = "svg")]
            "svg" | "svgz" => crate::svg::decode(&file.bytes(limits::SVG_BYTES)?, self),
            #[cfg(not(feature = "svg"))]
            "svg" | "svgz" => Err(Fault::Refused("SVG images need the Cargo feature `svg`".into())),
            _ => Ok((self.decode(file.stream(limits::FILE_BYTES)?, path)?, Vec::new())),
        };
        let (image, warnings) = decoded.map_err(|fault| match fault {
            Fault::Damaged(cause) => LoadError::new(path, cause).damaged(),
            Fault::Refused(cause) => LoadError::new(path, cause),
        })?;
        self.warnings.extend(warnings.into_iter().map(|warning| (path.clone(), warning)));
        self.decoded.insert(path.clone(), image.clone());
        Ok(image)
    }

    /// Decodes `bytes`, which come from the file at `path`.
    pub fn decode(&mut self, mut bytes: impl Stream, path: &Path) -> Result<Image, LoadError> {
        let unreadable = |error| files::unreadable(path, &error);
        let start = SeekFrom::Start(bytes.stream_position().map_err(unreadable)?);
        let (width, height) = decoder(&mut bytes, path)?.dimensions();
        self.make_room(width, height).map_err(|cause| LoadError::new(path, cause))?;
        let encoded = bytes.seek(start).and_then(|_| EncodedImage::hash(&mut bytes)).map_err(unreadable)?;
        encoded.decode_once([width, height], || {
            bytes.seek(start).map_err(unreadable)?;
            let decoder = decoder(&mut bytes, path)?;
            if decoder.dimensions() != (width, height) {
                return Err(LoadError::new(path, "the file changed while it was read").damaged());
            }
            let rgba =
                DynamicImage::from_decoder(decoder).map_err(|error| undecodable(path, &error))?.into_rgba8();
            Image::from_rgba(width, height, rgba.into_raw()).map_err(|error| LoadError::new(path, error))
        })
    }

    pub fn make_room(&mut self, width: u32, height: u32) -> Result<(), String> {
        let pixels = u64::from(width) * u64::from(height);
        if pixels > limits::IMAGE_PIXELS {
            let most = limits::IMAGE_PIXELS;
            return Err(format!("the image is {width}x{height}, and {most} pixels is the most"));
        }
        self.pixels += pixels;
        if self.pixels > limits::ALL_IMAGE_PIXELS {
            let (all, most) = (self.pixels, limits::ALL_IMAGE_PIXELS);
            return Err(format!("with this one the map's images have {all} pixels, and {most} is the most"));
        }
        if !can_allocate(BYTES_TO_A_PIXEL * pixels) {
            return Err(format!("the image is {width}x{height}, and there is not enough memory for it"));
        }
        Ok(())
    }
}

/// The art in a file on the disk, of any kind that a map can name.
#[cfg(feature = "save")]
pub fn load_image(path: &Path) -> Result<Image, LoadError> {
    Images::default().get(&File::on_disk(path)?)
}

/// Reads an image's header. It takes one type of reader, or each would get its own copy of every decoder.
fn decoder<'a>(bytes: &'a mut dyn Stream, path: &Path) -> Result<impl ImageDecoder + use<'a>, LoadError> {
    let mut reader = ImageReader::new(bytes);
    // Only its name tells a TGA file. Any other is known by its first bytes, whatever its name.
    if files::extension(path) == "tga" {
        reader.set_format(ImageFormat::Tga);
    }
    let reader = reader.with_guessed_format().map_err(|error| files::unreadable(path, &error))?;
    if let Some((_, name)) =
        EXTRA.iter().find(|(it, _)| Some(*it) == reader.format() && !it.reading_enabled())
    {
        return Err(LoadError::new(path, format!("{name} images need the Cargo feature `extra-images`")));
    }
    reader.into_decoder().map_err(|error| undecodable(path, &error))
}

fn undecodable(path: &Path, error: &ImageError) -> LoadError {
    let error = LoadError::new(path, format!("the image cannot be decoded: {error}"));
    error.damaged().hint("PNG is the safest format for art")
}

/// A header of a few bytes can declare a gigabyte, and an allocation that fails would end the process.
fn can_allocate(bytes: u64) -> bool {
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(bytes.try_into().unwrap_or(usize::MAX));
    // An allocation that is never used would be optimised away.
    std::hint::black_box(&trial);
    reserved.is_ok()
}
