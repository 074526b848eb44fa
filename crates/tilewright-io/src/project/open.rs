//! From a file's extension to the importer that lists and loads its levels.

use std::path::Path;

use tilewright_core::{Map, MapPoint};

use super::{Level, World};
use crate::files::{self, File};
use crate::reader::{Reader, Session};
use crate::{Files, LoadError, ldtk, manifest, tiled};

/// A project's worlds and levels, and how to load those.
pub(crate) struct Listing {
    pub worlds: Vec<World>,
    pub levels: Vec<Level>,
    pub source: Source,
}

pub(crate) enum Source {
    /// A map for each level.
    Loaded(Vec<Map>),
    Ldtk(Box<ldtk::Levels>),
    Tiled(Box<tiled::Maps>),
}

impl Listing {
    pub async fn read(reader: &mut Reader<'_, impl Files>, path: &Path) -> Result<Self, LoadError> {
        let file = reader.file(path).await?;
        match files::extension(path).as_str() {
            "toml" => Ok(Self::of_whole_map(path, manifest::load(reader, &file).await?)),
            "ldtk" => ldtk::list(reader.session, &file),
            "json" if ldtk::is_project(&file) => ldtk::list(reader.session, &file),
            "tmx" | "tmj" | "json" | "xml" => {
                let shelf = &mut tiled::Shelf::default();
                let (map, bounds) = tiled::load_map(reader, &file, shelf, MapPoint::default()).await?;
                Ok(Self::of_map(path, map, bounds))
            }
            "world" => tiled::list_world(reader, &file).await,
            "tsx" | "tsj" | "tx" | "tj" => Err(LoadError::new(path, "this is a Tiled tileset or template")
                .hint("open a map that uses it, whose name ends in .tmx or .tmj")),
            "ldtkl" => {
                Err(LoadError::new(path, "this is one level of an LDtk project, without its tilesets")
                    .hint("open the project, whose name ends in .ldtk"))
            }
            "map" => Ok(Self::of_whole_map(path, crate::movingai::load(&file)?)),
            "tilewright" => load_world_file(reader.session, &file),
            _ => Err(LoadError::new(path, "this is not a kind of map that can be read").hint(
                "a map's name ends in .toml (a manifest), .tmx, .tmj, .json or .world (Tiled), .ldtk (LDtk), \
                 .map (Moving AI) or .tilewright (a world file)",
            )),
        }
    }

    pub async fn load(
        &mut self,
        reader: &mut Reader<'_, impl Files>,
        level: usize,
    ) -> Result<Map, LoadError> {
        match &mut self.source {
            Source::Loaded(maps) => Ok(maps[level].clone()),
            Source::Ldtk(levels) => levels.load(reader, level, &self.levels[level]).await,
            Source::Tiled(maps) => maps.load(reader, level, &mut self.levels[level]).await,
        }
    }

    /// Drops the tilesets that levels share, so that the next load reads them again.
    pub fn forget_art(&mut self) {
        match &mut self.source {
            Source::Loaded(_) => {}
            Source::Ldtk(levels) => levels.forget_art(),
            Source::Tiled(maps) => maps.forget_art(),
        }
    }

    /// One level, named after the file at `path`. `bounds` is the rectangle of its grid.
    pub fn of_map(path: &Path, map: Map, bounds: Option<[MapPoint; 2]>) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut level = Level { name: name.clone(), ..Level::default() };
        level.measure(&map, bounds);
        let world =
            World { name, background: map.background(), levels: 0..1, one_map: true, ..World::default() };
        Self { worlds: vec![world], levels: vec![level], source: Source::Loaded(vec![map]) }
    }

    pub fn of_whole_map(path: &Path, map: Map) -> Self {
        let bounds = map.extent();
        Self::of_map(path, map, bounds)
    }
}

#[cfg(feature = "world")]
fn load_world_file(session: &mut Session, file: &File) -> Result<Listing, LoadError> {
    let path = file.disk_path().ok_or_else(|| {
        LoadError::new(&file.path, "a world file is a database, which can be read only from the disk")
    })?;
    let mut world = crate::world::WorldFile::open(path)?;
    for image in crate::world::linked_images(path)? {
        session.admit(&image).map_err(|error| error.named_by(path))?;
    }
    Ok(world.load_project()?.listing)
}

#[cfg(not(feature = "world"))]
fn load_world_file(_: &mut Session, file: &File) -> Result<Listing, LoadError> {
    Err(LoadError::new(&file.path, "this is not a kind of map that can be read")
        .hint("world files need the Cargo feature `world`"))
}
