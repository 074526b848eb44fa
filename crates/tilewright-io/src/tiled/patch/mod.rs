//! Edits into a Tiled map's text. Only the ranges that hold them are replaced, so whatever else it has stays.

mod block;
mod cells;
mod json;
mod outline;
mod xml;

use std::path::Path;

use tilewright_core::store::{self, Setting};
use tilewright_core::{Color, Flip, GridKind, Id, Layer, LayerKind, Map, Tile, Value};

use self::block::Format;
use self::json::Json;
use self::outline::{Attributes, Node, Scalar, Syntax};
use self::xml::Xml;
use super::build::{FLIP_SHIFT, flips_from_lowest_bit};
use crate::error::excerpt;
use crate::files::File;
use crate::patch::{Document, Edits, LayerEdits, Patched, Splice, Step, in_layer, unwritable};
use crate::words::BLENDS;
use crate::{LoadError, limits};

/// Each first global id, and the place of its tileset among the map's.
type FirstGids = [(u32, Option<usize>)];

pub(crate) fn patch(path: &Path, first_gids: &FirstGids, edits: &Edits) -> Result<Patched, LoadError> {
    let mut document = Document::read(&File::on_disk(path)?, limits::TILED_BYTES)?;
    let patched = match document.text.trim_start().starts_with('<') {
        true => patch_as::<Xml>(&mut document, first_gids, edits),
        false => patch_as::<Json>(&mut document, first_gids, edits),
    };
    patched.map_err(|cause| LoadError::new(path, cause))?;
    Ok(Patched { path: path.into(), bytes: document.into_bytes() })
}

fn patch_as<S: Syntax>(document: &mut Document, first_gids: &FirstGids, edits: &Edits) -> Result<(), String> {
    let mut map = S::outline(document)?;
    for step in &edits.steps {
        let splices = match *step {
            Step::Insert(below, layer) => insert::<S>(document, &map, below, layer, edits.map)
                .map_err(|cause| in_layer(layer, cause))?,
            Step::Remove(position) => Vec::from_iter(
                map.layers().get(position).map(|&(parent, at)| S::remove(document, parent, at)),
            ),
        };
        document.splice(splices);
        map = S::outline(document)?;
    }
    let mut splices = Vec::new();
    for ((parent, position), own) in map.layers().into_iter().zip(&edits.layers) {
        let gid = |tile| gid(edits.map, first_gids, tile);
        let patched = patch_layer::<S>(document, &map, &parent.children[position], own, gid);
        splices.extend(patched.map_err(|cause| in_layer(own.layer, cause))?);
    }
    document.splice(splices);
    Ok(())
}

/// A tile layer with no cells yet, in the encoding of the map's first.
fn insert<S: Syntax>(
    document: &Document,
    map: &Node,
    below: usize,
    layer: &Layer,
    edited: &Map,
) -> Result<Vec<Splice>, String> {
    if layer.kind() != LayerKind::Tiles {
        return Err("only a layer of tiles can be added to a Tiled map".into());
    }
    let (mut attributes, mut splices): (Attributes, _) = Default::default();
    // Maps from before Tiled 1.2 have no ids.
    if let Some(next) = map.int("nextlayerid") {
        let used = edited.layers().iter().filter_map(|layer| match layer.metadata().id() {
            Some(&Id::Number(id)) => Some(i64::from(id) + 1),
            _ => None,
        });
        let id = used.fold(next.max(1), i64::max);
        attributes.push(("id", Scalar::number(id)));
        splices = vec![S::set(document, map, "nextlayerid", &Scalar::number(id + 1))?];
    }
    attributes.push(("name", Scalar::Text(layer.name().into())));
    attributes.extend(["width", "height"].map(|name| (name, Scalar::number(map.int(name).unwrap_or(0)))));
    let layers = map.layers().into_iter().map(|(parent, position)| &parent.children[position]);
    let format = layers.filter(|it| it.name == "layer").find_map(S::data).map_or(Format::Csv, S::format);
    let (parent, position) = map.place_over(below);
    splices.push(S::insert(document, parent, position, &[S::layer(document, attributes, format)?]));
    Ok(splices)
}

fn patch_layer<S: Syntax>(
    document: &Document,
    map: &Node,
    layer: &Node,
    edits: &LayerEdits,
    gid: impl Fn(Tile) -> Result<u32, String>,
) -> Result<Vec<Splice>, String> {
    let mut splices = Vec::new();
    for setting in &edits.settings {
        for (name, value) in attributes_of(setting)? {
            splices.push(S::set(document, layer, name, &value)?);
        }
    }
    if edits.is_new || !edits.cells.is_empty() {
        let gids =
            edits.cells.try_map(|value| if let &Value::Tile(tile) = value { gid(tile) } else { Ok(0) })?;
        splices.extend(cells::patch::<S>(document, map, layer, &gids)?);
    }
    Ok(splices)
}

fn attributes_of(setting: &Setting) -> Result<Attributes, String> {
    Ok(match *setting {
        Setting::Name(ref name) => vec![("name", Scalar::Text(name.clone()))],
        Setting::Visible(visible) => vec![("visible", Scalar::Flag(visible))],
        Setting::Opacity(opacity) => vec![("opacity", Scalar::number(opacity))],
        Setting::Tint(Color { r, g, b, a }) => {
            vec![("tintcolor", Scalar::Text(format!("#{a:02x}{r:02x}{g:02x}{b:02x}")))]
        }
        Setting::Offset([x, y]) => vec![("offsetx", Scalar::number(x)), ("offsety", Scalar::number(y))],
        Setting::Parallax([x, y]) => vec![("parallaxx", Scalar::number(x)), ("parallaxy", Scalar::number(y))],
        Setting::Blend(blend) => vec![("mode", Scalar::Text(BLENDS.word(blend).unwrap_or_default().into()))],
        _ => return Err(unwritable(setting)),
    })
}

fn gid(map: &Map, first_gids: &FirstGids, tile: Tile) -> Result<u32, String> {
    let (tileset, index) = store::tile_place(map, tile).ok_or("the tile is of another map")?;
    let name = || excerpt(map.tilesets()[tileset].name());
    let &(first, _) = (first_gids.iter().find(|&&(_, place)| place == Some(tileset)))
        .ok_or_else(|| format!("the map's file does not list the tileset \"{}\"", name()))?;
    // A sheet that has grown since Tiled saved the map reaches into the ids of the next.
    let end = first_gids.iter().map(|&(other, _)| other).filter(|&other| other > first).min();
    let id = first.checked_add(index).filter(|&id| id < end.unwrap_or(u32::MAX).min(1 << FLIP_SHIFT));
    let id = id.ok_or_else(|| {
        format!("tile {index} of \"{}\" has no id in this map until Tiled saves it again", name())
    })?;

    let flips = flips_from_lowest_bit(map.grid()).into_iter().zip(FLIP_SHIFT..);
    let held = flips.filter(|&(flip, _)| flip != Flip::NONE && tile.flip().contains(flip));
    match held.fold((Flip::NONE, id), |(all, gid), (flip, bit)| (all | flip, gid | 1 << bit)) {
        (all, gid) if all == tile.flip() => Ok(gid),
        _ if matches!(map.grid(), GridKind::Hexagonal(..)) => {
            Err("Tiled turns a hexagon's tile by 60 degrees, and cannot flip it diagonally".into())
        }
        _ => Err("Tiled turns a tile by 60 degrees only on a hexagonal grid".into()),
    }
}
