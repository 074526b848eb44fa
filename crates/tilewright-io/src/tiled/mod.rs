//! Tiled's maps and worlds. See `docs/tiled.md`.
//!
//! A file's text becomes a tree of elements ([`markup`]), which [`read`] settles into the [`model`], from which
//! [`build`] makes a map. Only the first step knows whether the file was XML or JSON.

mod build;
mod classes;
mod gids;
mod markup;
mod model;
#[cfg(feature = "save")]
mod patch;
mod read;
mod relocate;
mod world;

use std::path::Path;

use tilewright_core::{Map, MapPoint, Tileset};

pub(crate) use self::build::Shelf;
use self::markup::{Budget, Element, Fault};
#[cfg(feature = "save")]
pub(crate) use self::patch::patch;
#[cfg(any(feature = "export", feature = "world"))]
pub(crate) use self::relocate::relocated;
pub(crate) use self::world::{Maps, list_world};
#[cfg(feature = "export")]
pub(crate) use self::{
    build::{FLIP_SHIFT, flips_from_lowest_bit, projection::Projection},
    read::layers::BLENDS,
};
use crate::error::Place;
use crate::files::File;
use crate::reader::Reader;
use crate::{Files, LoadError, limits};

/// Loads a map, with its pixel 0,0 at `corner`. With it comes its own rectangle, which cells may lie outside.
pub(crate) async fn load_map(
    reader: &mut Reader<'_, impl Files>,
    file: &File,
    shelf: &mut Shelf,
    corner: MapPoint,
) -> Result<(Map, Option<[MapPoint; 2]>), LoadError> {
    let (text, mut budget) = (file.text(limits::TILED_BYTES)?, Budget::default());
    let map = parse(reader, &file.path, &text, "map", &mut budget, |reader, root| reader.map(root))?;
    build::map(reader, &file.path, map, budget, shelf, corner).await
}

/// Adds to `map`, as `name`, the tileset `file` that a `line` of the file at `from` names, unless it has no tiles.
pub(crate) async fn load_tileset(
    reader: &mut Reader<'_, impl Files>,
    from: &Path,
    (file, line): (&str, usize),
    name: &str,
    map: &mut Map,
) -> Result<Option<Tileset>, LoadError> {
    build::tileset(reader, from, model::Link { name: file.into(), line }, name, map).await
}

/// What `read` makes of the `text` of the file at `path`, which should hold a `kind`.
fn parse<'a, T>(
    reader: &mut Reader<'_, impl Files>,
    path: &Path,
    text: &'a str,
    kind: &'static str,
    budget: &mut Budget,
    read: impl FnOnce(&mut read::Reader<'_>, &Element<'a>) -> Result<T, Fault>,
) -> Result<T, LoadError> {
    let (content, warnings) = match read::file(text, kind, budget, read) {
        Err(fault) if budget.is_spent() => return Err(fault.in_file(path)),
        found => found.map_err(|fault| fault.in_file(path).damaged())?,
    };
    for Fault { line, cause } in warnings {
        warn(reader, path, line, cause);
    }
    Ok(content)
}

fn warn(reader: &mut Reader<'_, impl Files>, path: &Path, line: usize, cause: impl std::fmt::Display) {
    reader.warn(path, format_args!("{}: {cause}", Place::Line(line)));
}

fn error(path: &Path, line: usize, cause: impl std::fmt::Display) -> LoadError {
    LoadError::new(path, cause).at(Place::Line(line))
}

impl Fault {
    fn in_file(self, path: &Path) -> LoadError {
        error(path, self.line, self.cause)
    }
}
