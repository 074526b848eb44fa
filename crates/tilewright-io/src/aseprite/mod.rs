//! An Aseprite file, flattened.
//!
//! The flattening in `aseprite-loader` is not used: that shows the layers of hidden groups, ignores a cel's opacity,
//! and panics on damaged data.

mod cels;
mod chunks;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags};
use aseprite_loader::binary::color_depth::ColorDepth;
use indexmap::IndexSet;
use tilewright_core::Image;

use self::cels::Unpacker;
use self::chunks::{Palette, Sprite};
use crate::error::excerpt;
use crate::images::{Fault, Images};

/// A layer to trace over, which is not part of the picture. The crate's own constant has the wrong value.
const REFERENCE_LAYER: u16 = 0x40;
/// The header's flag that says that layers have an opacity.
const LAYER_OPACITY: u32 = 1;

/// Which frames make the picture.
#[derive(Clone, Copy, Default)]
pub(crate) enum Frames {
    /// As in Tiled.
    #[default]
    First,
    /// As in LDtk: in reading order, on the smallest square grid that holds them.
    All,
}

/// The picture, and what of it is left out or drawn differently.
pub(crate) fn decode(
    bytes: &[u8],
    frames: Frames,
    images: &mut Images,
) -> Result<(Image, Vec<String>), Fault> {
    let sprite =
        chunks::parse(bytes, if matches!(frames, Frames::All) { u16::MAX } else { 1 }).ok_or_else(damaged)?;
    let pixel_bytes = match sprite.header.color_depth {
        ColorDepth::Rgba => 4,
        ColorDepth::Grayscale => 2,
        ColorDepth::Indexed => 1,
        ColorDepth::Unknown(_) => return Err(damaged()),
    };
    let columns = (sprite.frames.len() - 1).isqrt() + 1;
    let [width, height] = [sprite.header.width, sprite.header.height].map(usize::from);
    let sheet = [width, height].map(|side| (side * columns) as u32);
    images.make_room(sheet[0], sheet[1])?;

    let mut canvas = vec![0; 4 * sheet[0] as usize * sheet[1] as usize];
    let (layers, mut warnings) = (shown_layers(&sprite.layers), IndexSet::new());
    let mut unpacker = Unpacker::new(&sprite.tilesets, pixel_bytes);
    for (index, frame) in sprite.frames.iter().enumerate() {
        let [left, top] = [index % columns * width, index / columns * height];
        let mut cels: Vec<&CelChunk<'_>> = frame.cels.iter().collect();
        cels.sort_by_key(|cel| (i32::from(cel.layer_index) + i32::from(cel.z_index), cel.z_index));
        for cel in cels {
            let Some(layer) = *layers.get(usize::from(cel.layer_index)).ok_or_else(damaged)? else {
                continue;
            };
            let Some(cel) = original(&sprite, cel) else { continue };
            let name = excerpt(layer.name);
            if layer.blend_mode != BlendMode::Normal {
                warnings
                    .insert(format!("layer \"{name}\" is blended as normal, not as {:?}", layer.blend_mode));
            }
            let opacity = if sprite.header.flags & LAYER_OPACITY == 0 { u8::MAX } else { layer.opacity };
            let opacity = f32::from(opacity) * f32::from(cel.opacity) / (255.0 * 255.0);
            // In a background layer even the transparent index shows.
            let clear =
                (!layer.flags.contains(LayerFlags::BACKGROUND)).then_some(sprite.header.transparent_index);
            let drawn = unpacker.unpack(&cel.content, layer, |[x, y], bytes| {
                let [x, y] = [x.wrapping_add_signed(cel.x.into()), y.wrapping_add_signed(cel.y.into())];
                if x < width && y < height {
                    let below = &mut canvas.as_chunks_mut().0[(top + y) * sheet[0] as usize + left + x];
                    *below = over(color(bytes, &frame.palette, clear), opacity, *below);
                }
            })?;
            if !drawn {
                warnings.insert(format!("layer \"{name}\" is left out: convert it to a normal layer"));
            }
        }
    }
    let image = Image::from_rgba(sheet[0], sheet[1], canvas).map_err(|error| error.to_string())?;
    Ok((image, warnings.into_iter().collect()))
}

fn damaged() -> Fault {
    Fault::Damaged("the Aseprite file is damaged, or is not one".into())
}

/// Each layer in order, unless it or a group around it is hidden.
fn shown_layers<'a>(layers: &'a [LayerChunk<'a>]) -> Vec<Option<&'a LayerChunk<'a>>> {
    let mut hidden_level = None;
    let shown = |layer: &'a LayerChunk<'a>| {
        let hidden = !layer.flags.contains(LayerFlags::VISIBLE) || layer.flags.bits() & REFERENCE_LAYER != 0;
        hidden_level =
            hidden_level.filter(|&level| level < layer.child_level).or(hidden.then_some(layer.child_level));
        hidden_level.is_none().then_some(layer)
    };
    layers.iter().map(shown).collect()
}

/// The cel itself, or the one in another frame that it is linked to.
fn original<'a>(sprite: &'a Sprite<'a>, cel: &'a CelChunk<'a>) -> Option<&'a CelChunk<'a>> {
    let CelContent::LinkedCel { frame_position } = cel.content else { return Some(cel) };
    let cels = &sprite.frames.get(usize::from(frame_position))?.cels;
    cels.get(cels.binary_search_by_key(&cel.layer_index, |other| other.layer_index).ok()?)
}

fn color(bytes: &[u8], palette: &Palette, clear_index: Option<u8>) -> [u8; 4] {
    match *bytes {
        [red, green, blue, alpha] => [red, green, blue, alpha],
        [grey, alpha] => [grey, grey, grey, alpha],
        [index] if Some(index) != clear_index => palette[usize::from(index)],
        _ => [0; 4],
    }
}

/// One colour over another, both with straight alpha.
fn over(top: [u8; 4], opacity: f32, below: [u8; 4]) -> [u8; 4] {
    let top_share = f32::from(top[3]) * opacity;
    let below_share = f32::from(below[3]) * (1.0 - top_share / 255.0);
    let alpha = top_share + below_share;
    let mix = |at: usize| (f32::from(top[at]) * top_share + f32::from(below[at]) * below_share) / alpha;
    if alpha == 0.0 { [0; 4] } else { [mix(0), mix(1), mix(2), alpha].map(|channel| channel.round() as u8) }
}
