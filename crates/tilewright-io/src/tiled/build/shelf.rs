//! What the maps of a world share, so that its memory follows its art and not its number of maps.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tilewright_core::{CellRect, Color, Error, GridKind, Image, Map, store};

use super::palette::Art;
use crate::tiled::model::{MapFile, Part, TilesetSource};

/// The tilesets in a map that came from files of their own.
pub(super) type Tilesets = HashMap<PathBuf, Arc<Art>>;

/// Maps have the same art if they have the same grid, cell size and tilesets' files.
pub(super) type Kit = (GridKind, [u32; 2], Vec<PathBuf>);

#[derive(Default)]
pub(crate) struct Shelf {
    /// Parts of files, and files without their transparent colour.
    pub(super) images: HashMap<(PathBuf, Option<Part>, Option<Color>), Image>,
    /// Maps with tilesets and no layers.
    art: HashMap<Kit, (Map, Tilesets)>,
}

/// That of the map at `path`, unless a tileset is embedded in it.
pub(super) fn kit(path: &Path, file: &MapFile<'_>) -> Option<Kit> {
    let paths = file.tilesets.iter().map(|tileset| match &tileset.source {
        TilesetSource::File(link) => Some(link.path(path)),
        TilesetSource::Embedded(_) => None,
    });
    Some((file.grid, file.cell_size, paths.collect::<Option<_>>()?))
}

impl Shelf {
    /// A map with no layers, and the tilesets that it has already.
    pub(super) fn empty_map(
        &self,
        kit: Option<&Kit>,
        file: &MapFile<'_>,
        bounds: CellRect,
    ) -> Result<(Map, Tilesets), Error> {
        if let Some((art, tilesets)) = kit.and_then(|kit| self.art.get(kit)) {
            return Ok((store::cropped(art, bounds, drop)?, tilesets.clone()));
        }
        let mut map = Map::bounded(file.cell_size, bounds)?;
        map.set_grid(file.grid)?;
        Ok((map, Tilesets::new()))
    }

    /// `map` has no layers yet.
    pub(super) fn keep(&mut self, kit: Kit, map: &Map, tilesets: &Tilesets) {
        self.art.entry(kit).or_insert_with(|| (map.clone(), tilesets.clone()));
    }
}
