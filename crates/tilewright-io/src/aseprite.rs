//! The first frame of an Aseprite file, flattened.
//!
//! `aseprite-loader` parses the file. Its own flattening is not used: that shows the layers of hidden groups,
//! ignores a cel's opacity, and panics on damaged data.

use std::borrow::Cow;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags};
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::image::Image as CelImage;
use aseprite_loader::binary::palette::{Palette, create_palette};
use aseprite_loader::binary::raw_file::{RawFile, parse_raw_file};
use aseprite_loader::loader::decompress;
use tilewright_core::Image;

use crate::error::excerpt;
use crate::images::Images;
use crate::limits;

const DAMAGED: &str = "the Aseprite file is damaged, or is not one";
/// A layer to trace over, which is not part of the picture. The crate's own constant has the wrong value.
const REFERENCE_LAYER: u16 = 0x40;
/// The header's flag that says that layers have an opacity.
const LAYER_OPACITY: u32 = 1;

/// The picture, and what of it is left out or drawn differently.
pub(crate) fn decode(bytes: &[u8], images: &mut Images) -> Result<(Image, Vec<String>), String> {
    let file = parse_raw_file(bytes).map_err(|_| DAMAGED)?;
    let frame = file.frames.first().ok_or(DAMAGED)?;
    let (width, height) = (file.header.width.into(), file.header.height.into());
    images.make_room(width, height)?;
    let format = Format::of(&file)?;
    let layers = shown_layers(&frame.chunks);
    let mut cels: Vec<&CelChunk<'_>> = frame.cels().collect();
    cels.sort_by_key(|cel| (i32::from(cel.layer_index) + i32::from(cel.z_index), cel.z_index));

    let mut canvas = vec![0; 4 * width as usize * height as usize];
    let (mut warnings, mut cel_pixels) = (Vec::new(), 0);
    for cel in cels {
        let Some(layer) = *layers.get(usize::from(cel.layer_index)).ok_or(DAMAGED)? else { continue };
        let name = excerpt(layer.name);
        let CelContent::Image(image) = &cel.content else {
            warnings
                .push(format!("layer \"{name}\" is left out: convert it from a tilemap to a normal layer"));
            continue;
        };
        if layer.blend_mode != BlendMode::Normal {
            warnings.push(format!("layer \"{name}\" is blended as normal, not as {:?}", layer.blend_mode));
        }
        cel_pixels += u64::from(image.width) * u64::from(image.height);
        if cel_pixels > limits::IMAGE_PIXELS {
            return Err(format!(
                "its layers are too large: {} pixels in all is the most",
                limits::IMAGE_PIXELS
            ));
        }
        let opacity = if file.header.flags & LAYER_OPACITY == 0 { u8::MAX } else { layer.opacity };
        let opacity = f32::from(opacity) * f32::from(cel.opacity) / (255.0 * 255.0);
        let data = unpack(image, format.pixel_bytes())?;
        for (at, bytes) in data.chunks_exact(format.pixel_bytes()).enumerate() {
            let x = i64::from(cel.x) + (at % usize::from(image.width)) as i64;
            let y = i64::from(cel.y) + (at / usize::from(image.width)) as i64;
            if (0..width.into()).contains(&x) && (0..height.into()).contains(&y) {
                let below = &mut canvas.as_chunks_mut().0[y as usize * width as usize + x as usize];
                *below = over(format.color(bytes, layer), opacity, *below);
            }
        }
    }
    Ok((Image::from_rgba(width, height, canvas).map_err(|error| error.to_string())?, warnings))
}

/// Each layer in order, unless it or a group around it is hidden.
fn shown_layers<'a>(chunks: &'a [Chunk<'a>]) -> Vec<Option<&'a LayerChunk<'a>>> {
    let mut hidden_level = None;
    let layers =
        chunks.iter().filter_map(|chunk| if let Chunk::Layer(layer) = chunk { Some(layer) } else { None });
    let shown = |layer: &'a LayerChunk<'a>| {
        let hidden = !layer.flags.contains(LayerFlags::VISIBLE) || layer.flags.bits() & REFERENCE_LAYER != 0;
        hidden_level =
            hidden_level.filter(|&level| level < layer.child_level).or(hidden.then_some(layer.child_level));
        hidden_level.is_none().then_some(layer)
    };
    layers.map(shown).collect()
}

enum Format {
    Rgba,
    Grey,
    Indexed(Box<Palette>),
}

impl Format {
    fn of(file: &RawFile<'_>) -> Result<Self, &'static str> {
        Ok(match file.header.color_depth {
            ColorDepth::Rgba => Self::Rgba,
            ColorDepth::Grayscale => Self::Grey,
            ColorDepth::Indexed => {
                Self::Indexed(create_palette(&file.header, &file.frames[..1]).map_err(|_| DAMAGED)?.into())
            }
            ColorDepth::Unknown(_) => return Err(DAMAGED),
        })
    }

    fn pixel_bytes(&self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Grey => 2,
            Self::Indexed(_) => 1,
        }
    }

    fn color(&self, bytes: &[u8], layer: &LayerChunk<'_>) -> [u8; 4] {
        match self {
            Self::Rgba => [bytes[0], bytes[1], bytes[2], bytes[3]],
            Self::Grey => [bytes[0], bytes[0], bytes[0], bytes[1]],
            Self::Indexed(palette) => {
                let color = palette.colors[usize::from(bytes[0])];
                // In a background layer even the transparent index shows.
                let alpha = if layer.flags.contains(LayerFlags::BACKGROUND) { u8::MAX } else { color.alpha };
                [color.red, color.green, color.blue, alpha]
            }
        }
    }
}

fn unpack<'a>(image: &CelImage<'a>, pixel_bytes: usize) -> Result<Cow<'a, [u8]>, &'static str> {
    let length = usize::from(image.width) * usize::from(image.height) * pixel_bytes;
    if !image.compressed {
        return image.data.get(..length).map(Cow::Borrowed).ok_or(DAMAGED);
    }
    let mut data = vec![0; length];
    decompress(image.data, &mut data).map_err(|_| DAMAGED)?;
    Ok(data.into())
}

/// One colour over another, both with straight alpha.
fn over(top: [u8; 4], opacity: f32, below: [u8; 4]) -> [u8; 4] {
    let top_share = f32::from(top[3]) * opacity;
    let below_share = f32::from(below[3]) * (1.0 - top_share / 255.0);
    let alpha = top_share + below_share;
    let mix = |at: usize| (f32::from(top[at]) * top_share + f32::from(below[at]) * below_share) / alpha;
    if alpha == 0.0 { [0; 4] } else { [mix(0), mix(1), mix(2), alpha].map(|channel| channel.round() as u8) }
}
