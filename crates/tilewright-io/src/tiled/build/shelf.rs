//! What the maps of a world share, so that its memory follows its art and not its number of maps.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tilewright_core::{CellRect, Color, Error, GridKind, Image, Map, store};

use super::palette::Art;
use crate::Files;
use crate::reader::Reader;
use crate::tiled::classes::{self, Classes};
use crate::tiled::model::{MapFile, Part, TilesetSource};

/// The tilesets in a map that came from files of their own.
pub(super) type Tilesets = HashMap<PathBuf, Arc<Art>>;

/// Maps have the same art if they have the same grid, cell size and tilesets' files.
pub(super) type Kit = (GridKind, [u32; 2], Vec<PathBuf>);

#[derive(Default)]
pub(crate) struct Shelf {
    /// Parts of files, and files without their transparent colour.
    pub(super) images: HashMap<(PathBuf, Option<Part>, Option<Color>), Image>,
    /// Maps with tilesets and no layers. If those have file properties, they suit only maps in one folder.
    art: HashMap<(Kit, Option<PathBuf>), (Map, Tilesets)>,
    /// By the folder of the maps that they are for.
    classes: HashMap<PathBuf, Arc<Classes>>,
}

/// That of the map at `path`, unless a tileset is embedded in it.
pub(super) fn kit(path: &Path, file: &MapFile<'_>) -> Option<Kit> {
    let paths = file.tilesets.iter().map(|tileset| match &tileset.source {
        TilesetSource::File(link) => Some(link.path(path)),
        TilesetSource::Embedded(_) => None,
    });
    Some((file.grid, file.cell_size, paths.collect::<Option<_>>()?))
}

fn folder(path: &Path) -> PathBuf {
    path.parent().unwrap_or(path).into()
}

impl Shelf {
    /// The classes for the map at `path`. No project file is looked for until some file `has_classes`.
    pub(in crate::tiled) async fn classes(
        &mut self,
        reader: &mut Reader<'_, impl Files>,
        path: &Path,
        has_classes: bool,
    ) -> Arc<Classes> {
        if let Some(known) = self.classes.get(&folder(path)) {
            return known.clone();
        }
        if !has_classes && self.classes.is_empty() {
            return Arc::default();
        }
        let found = Arc::new(classes::find(reader, path).await);
        self.classes.insert(folder(path), found.clone());
        found
    }

    /// A map with no layers, and the tilesets that it has already.
    pub(super) fn empty_map(
        &self,
        kit: Option<&Kit>,
        path: &Path,
        file: &MapFile<'_>,
        bounds: CellRect,
    ) -> Result<(Map, Tilesets), Error> {
        let known = |folder| self.art.get(&(kit?.clone(), folder));
        if let Some((art, tilesets)) = known(None).or_else(|| known(Some(folder(path)))) {
            return Ok((store::cropped(art, bounds, drop)?, tilesets.clone()));
        }
        let mut map = Map::bounded(file.cell_size, bounds)?;
        map.set_grid(file.grid)?;
        Ok((map, Tilesets::new()))
    }

    /// `map`, from the file at `path`, has no layers yet.
    pub(super) fn keep(&mut self, kit: Kit, path: &Path, map: &Map, tilesets: &Tilesets) {
        let only_for = tilesets.values().any(|art| art.has_paths).then(|| folder(path));
        self.art.entry((kit, only_for)).or_insert_with(|| (map.clone(), tilesets.clone()));
    }
}
