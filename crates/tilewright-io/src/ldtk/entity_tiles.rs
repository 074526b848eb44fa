//! An entity's tile, as an image that fits the entity's box in the way that its definition says.

use std::collections::HashMap;

use serde::Deserialize;
use tilewright_core::{Color, Image, Map, Object, Property, TilesetOptions};

use super::lists::limited;
use crate::images::Images;

/// A tile that repeats or has nine slices fills at most this many pixels a side, and is stretched over the rest.
const LONGEST_SIDE: f64 = 4096.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EntityDefinition {
    identifier: Option<String>,
    tile_render_mode: Option<String>,
    tile_opacity: Option<f32>,
    /// The top, right, bottom and left borders.
    #[serde(default, deserialize_with = "limited")]
    nine_slice_borders: Vec<f64>,
}

/// How one axis of a tile becomes that of the image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Axis {
    length: u32,
    /// The image's pixel on which the tile starts.
    start: i64,
    /// If the tile repeats, its borders, which do not.
    borders: Option<[u32; 2]>,
}

impl Axis {
    /// The pixel of a tile of this `side` that shows `at`.
    fn source(self, at: u32, side: u32) -> Option<u32> {
        let Some([first, last]) = self.borders else {
            return u32::try_from(i64::from(at) - self.start).ok().filter(|&at| at < side);
        };
        Some(match self.length - at {
            _ if at < first => at,
            left if left <= last => side - left,
            _ => first + (at - first) % (side - first - last),
        })
    }
}

fn axes(definition: Option<&EntityDefinition>, object: &Object, tile: [u32; 2]) -> [Axis; 2] {
    let (room, tile) = (object.size(), tile.map(f64::from));
    let scales = [room[0] / tile[0], room[1] / tile[1]];
    [0, 1].map(|axis| {
        let (room, side) = (room[axis], tile[axis]);
        let border =
            |at: usize| definition.and_then(|it| it.nine_slice_borders.get(at)).map_or(0, |&it| it as u32);
        let (length, borders) = match mode(definition) {
            "Stretch" | "FullSizeUncropped" => (side, None),
            "Cover" => (room / scales[0].max(scales[1]), None),
            "FullSizeCropped" => (room, None),
            "Repeat" => (room, Some([0; 2])),
            "NineSlice" => (room, Some([[3, 1], [0, 2]][axis].map(border))),
            _ => (room / scales[0].min(scales[1]), None),
        };
        let length = length.round().clamp(1.0, LONGEST_SIDE.max(side));
        let borders = borders.filter(|[first, last]| f64::from(*first) + f64::from(*last) < side);
        let start = ((length - side) * object.anchor()[axis].clamp(0.0, 1.0)).round() as i64;
        Axis { length: length as u32, start, borders }
    })
}

fn mode(definition: Option<&EntityDefinition>) -> &str {
    definition.and_then(|it| it.tile_render_mode.as_deref()).unwrap_or("FitInside")
}

/// Gives `objects` the tiles of their property `__tile`, in a new collection of the map with this `name`.
pub(super) fn add(
    (map, budget): (&mut Map, &mut Images),
    name: &str,
    definitions: &[EntityDefinition],
    objects: &mut [Object],
) -> Result<(), String> {
    let definitions: HashMap<_, _> = definitions.iter().map(|it| (it.identifier.as_deref(), it)).collect();
    let (mut indices, mut images, mut shown) = (HashMap::new(), Vec::new(), Vec::new());
    for (at, object) in objects.iter().enumerate().filter(|(_, it)| it.size().iter().all(|&side| side > 0.0))
    {
        let Some(Property::Tile { tileset, origin, size }) = object.properties().get("__tile") else {
            continue;
        };
        let sheet = map.tilesets().iter().find(|it| it.name() == tileset).and_then(|it| it.image());
        let Some(sheet) = sheet.filter(|sheet| is_within(sheet, *origin, *size)) else { continue };
        let definition = definitions.get(&Some(object.class())).copied();
        let axes = axes(definition, object, *size);
        let index = *indices.entry((tileset, origin, size, axes)).or_insert(images.len() as u32);
        if index as usize == images.len() {
            budget.make_room(axes[0].length, axes[1].length)?;
            images.push((index, fitted(sheet, *origin, *size, axes)));
        }
        let size = if mode(definition) == "FullSizeUncropped" { size.map(f64::from) } else { object.size() };
        shown.push((at, index, size, definition.and_then(|it| it.tile_opacity).unwrap_or(1.0)));
    }
    if images.is_empty() {
        return Ok(());
    }
    let tiles = map.add_collection(name, images, &TilesetOptions::default()).map_err(|it| it.to_string())?;
    for (at, index, size, opacity) in shown {
        objects[at] = objects[at].clone().with_tile(tiles.tile(index)).with_size(size).with_opacity(opacity);
    }
    Ok(())
}

fn is_within(sheet: &Image, origin: [u32; 2], size: [u32; 2]) -> bool {
    (0..2).all(|axis| (1..=sheet.size()[axis].saturating_sub(origin[axis])).contains(&size[axis]))
}

fn fitted(sheet: &Image, origin: [u32; 2], size: [u32; 2], [across, down]: [Axis; 2]) -> Image {
    let (pixels, width) = (sheet.rgba().as_chunks().0, sheet.size()[0] as usize);
    Image::from_fn(across.length, down.length, |x, y| {
        let Some((x, y)) = across.source(x, size[0]).zip(down.source(y, size[1])) else {
            return Color::TRANSPARENT;
        };
        let [r, g, b, a] = pixels[(origin[1] + y) as usize * width + (origin[0] + x) as usize];
        Color { r, g, b, a }
    })
}
