//! LDtk projects. See `docs/ldtk.md`.

mod background;
mod entity_tiles;
mod fields;
mod layers;
mod lists;
mod numbers;
mod rule_schema;
mod rules;
mod schema;
mod tiles;
mod tilesets;
mod worlds;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use tilewright_core::{CellRect, Map, MapPoint, store};

use self::fields::Fields;
use self::layers::Layers;
use self::rules::RuleCache;
use self::schema::{Definitions, LayerDefinition, Version};
use self::tilesets::Tilesets;
use crate::aseprite::Frames;
use crate::error::excerpt;
use crate::files::{self, File};
use crate::project::{Level, Listing, Source};
use crate::reader::{Reader, Session};
use crate::{Files, LoadError, limits};

const OLDEST: [u32; 2] = [0, 8];
const NEWEST: [u32; 2] = [1, 5];

/// What is kept of a project's file in order to load its levels.
pub(crate) struct Levels {
    path: PathBuf,
    definitions: Definitions,
    grid_size: u32,
    levels: Vec<schema::Level>,
    /// Read with the first level, and shared by all.
    tilesets: Option<Tilesets>,
    rules: RuleCache,
}

/// Where warnings and errors about one file go.
struct Reporter<'a> {
    path: &'a Path,
    session: &'a mut Session,
}

impl Reporter<'_> {
    fn warn(&mut self, message: impl std::fmt::Display) {
        self.session.warn(self.path, message);
    }

    fn error(&self, cause: impl std::fmt::Display) -> LoadError {
        LoadError::new(self.path, cause)
    }

    fn check_count(&self, count: usize, most: usize, things: &str) -> Result<(), LoadError> {
        if count <= most { Ok(()) } else { Err(self.error(format!("too many {things}: {most} is the most"))) }
    }
}

/// Whether a file named `.json` is LDtk's and not Tiled's.
pub(crate) fn is_project(file: &File) -> bool {
    let text = file.text(limits::LDTK_BYTES).unwrap_or_default();
    text.contains("\"jsonVersion\"") && schema::parse::<Version>(file, &text).is_ok()
}

pub(crate) fn list(session: &mut Session, file: &File) -> Result<Listing, LoadError> {
    session.images.frames = Frames::All;
    let mut reporter = Reporter { path: &file.path, session };
    let (version, mut project): (_, schema::Project) = {
        let text = file.text(limits::LDTK_BYTES)?;
        (check_version(&schema::parse(file, &text)?, &mut reporter)?, schema::parse(file, &text)?)
    };
    reporter.check_count(project.defs.layers.len(), limits::LAYERS, "layers")?;
    reporter.check_count(project.defs.tilesets.len(), limits::TILESETS, "tilesets")?;
    let (worlds, levels, stored) = worlds::list(&mut project, &mut reporter)?;
    let source = Levels {
        path: file.path.clone(),
        grid_size: commonest_grid_size(&project.defs.layers, project.default_grid_size.unwrap_or(16)),
        definitions: project.defs,
        levels: stored,
        tilesets: None,
        rules: RuleCache::new(version),
    };
    Ok(Listing { worlds, levels, source: Source::Ldtk(Box::new(source)) })
}

/// Gives the version as which the project is read.
fn check_version(version: &Version, reporter: &mut Reporter<'_>) -> Result<[u32; 2], LoadError> {
    let name = excerpt(&version.json_version);
    let mut numbers = name.split(['.', '-']).map(|number| number.parse::<u32>().ok());
    match [numbers.next().flatten(), numbers.next().flatten()] {
        [Some(major), Some(minor)] if [major, minor] < OLDEST => Err(reporter
            .error(format!("the project is from LDtk {name}, and 0.8 is the oldest that can be read"))
            .hint("open it in a newer LDtk and save it")),
        [Some(major), Some(minor)] if [major, minor] <= NEWEST => Ok([major, minor]),
        _ => {
            reporter.warn(format!("the project is from LDtk {name}: what is newer than 1.5 is left out"));
            Ok(NEWEST)
        }
    }
}

/// A map has one grid of its own, and layers that differ from it carry theirs.
fn commonest_grid_size(layers: &[LayerDefinition], default: u32) -> u32 {
    let mut counts = HashMap::from([(default, 0)]);
    layers.iter().for_each(|layer| *counts.entry(layer.grid_size).or_default() += 1);
    counts
        .into_iter()
        .max_by_key(|&(size, count)| (count, size == default, size))
        .map_or(default, |(size, _)| size)
}

impl Levels {
    pub fn forget_art(&mut self) {
        self.tilesets = None;
        self.rules.clear();
    }

    /// Adds every file that a level could ask for to those of `reader`.
    pub async fn note_files(&self, reader: &mut Reader<'_, impl Files>) {
        let path_of = |name: &Option<String>| {
            name.as_deref().filter(|name| !name.is_empty()).map(|name| files::beside(&self.path, name))
        };
        reader.session.paths.extend(self.definitions.tilesets.iter().filter_map(|it| path_of(&it.rel_path)));
        for level in &self.levels {
            reader.session.paths.extend(path_of(&level.bg_rel_path));
            if let Some(path) = path_of(&level.external_rel_path)
                && let Ok(schema::Background { bg_rel_path }) = read_level(reader, &path).await
            {
                reader.session.paths.extend(path_of(&bg_rel_path));
            }
        }
    }

    pub async fn load(
        &mut self,
        reader: &mut Reader<'_, impl Files>,
        index: usize,
        listed: &Level,
    ) -> Result<Map, LoadError> {
        let tilesets = match &mut self.tilesets {
            Some(tilesets) => tilesets,
            none => none.insert(Tilesets::read(reader, &self.path, &self.definitions, self.grid_size).await?),
        };
        let (mut path, mut separate) = (self.path.clone(), None);
        let stub = &self.levels[index];
        let external = stub
            .external_rel_path
            .as_ref()
            .filter(|_| stub.layer_instances.as_ref().is_none_or(Vec::is_empty));
        if let Some(name) = external {
            let own = files::beside(&self.path, name);
            match read_level::<schema::Level>(reader, &own).await.map_err(|error| error.named_by(&self.path))
            {
                Ok(level) => (path, separate) = (own, Some(level)),
                Err(error) if error.is_lost() && !reader.session.options.whole_levels => {
                    reader.session.warn_of_loss(&error, "so its level is left empty");
                    reader.session.lost_level = Some(error);
                }
                Err(error) => return Err(error),
            }
        }
        let level = separate.as_ref().unwrap_or(stub);
        let in_level = |cause: &dyn std::fmt::Display| {
            LoadError::new(&path, format!("level \"{}\": {cause}", excerpt(&level.identifier)))
        };

        let cells = [level.px_wid, level.px_hei].map(|pixels| pixels.div_ceil(self.grid_size));
        let bounds = layers::bounds(cells).map_err(|cause| in_level(&cause))?;
        let origin = listed.bounds.map_or(MapPoint::default(), |[corner, _]| corner);
        let mut map = empty_level(&tilesets.map, bounds, origin, level).map_err(|error| in_level(&error))?;
        if let Some(name) = level.bg_rel_path.as_deref().filter(|name| !name.is_empty()) {
            match reader.image(&files::beside(&self.path, name)).await.map_err(|error| error.named_by(&path))
            {
                Ok(image) => background::add(&mut map, level, &image).map_err(|error| in_level(&error))?,
                Err(error) if error.is_lost() || reader.session.is_checking() => {
                    reader.session.warn_of_loss(&error, "so the background is left out");
                }
                Err(error) => return Err(error),
            }
        }

        let reporter = &mut Reporter { path: &path, session: reader.session };
        let mut fields = Fields::new(&self.definitions);
        map.set_metadata(worlds::metadata(level, &mut fields, reporter)?);
        if level.layer_instances.is_none() && external.is_none() {
            return Err(in_level(&"it has no layers and names no file"));
        }
        let mut stored: Vec<_> = level.layer_instances.iter().flatten().collect();
        reporter.check_count(stored.len(), limits::LAYERS, "layers")?;
        let definitions = &self.definitions.layers;
        // A level's own file can be older than the project's order of layers, which is the one that LDtk follows.
        let rank = |layer: &&schema::Layer| definitions.iter().position(|it| it.uid == layer.layer_def_uid);
        if stored.iter().all(|layer| rank(layer).is_some()) {
            stored.sort_by_cached_key(rank);
        }
        let mut layers = Layers {
            map,
            level,
            definitions,
            entity_definitions: &self.definitions.entities,
            tilesets,
            fields,
            reporter,
            entities: 0,
            added: Vec::new(),
        };
        for layer in stored.iter().rev() {
            let added = layers.add(layer);
            layers.reporter.session.tolerate(added)?;
        }
        layers.attach_rules(&mut self.rules)?;
        Ok(layers.map)
    }
}

async fn read_level<T: DeserializeOwned>(
    reader: &mut Reader<'_, impl Files>,
    path: &Path,
) -> Result<T, LoadError> {
    let file = reader.file(path).await?;
    schema::parse(&file, &file.text(limits::LDTK_BYTES)?)
}

fn empty_level(
    art: &Map,
    bounds: CellRect,
    origin: MapPoint,
    level: &schema::Level,
) -> Result<Map, tilewright_core::Error> {
    let mut map = store::cropped(art, bounds, drop)?;
    map.set_origin(origin);
    let far_corner = MapPoint::new(origin.x + f64::from(level.px_wid), origin.y + f64::from(level.px_hei));
    map.set_clip(Some([origin, far_corner]));
    map.set_background(level.bg_color.0);
    map.set_start(MapPoint::new(
        origin.x + f64::from(level.px_wid) / 2.0,
        origin.y + f64::from(level.px_hei) / 2.0,
    ));
    // Else a layer with parallax would slide out of a level that lies far from the world's origin.
    map.set_parallax_origin(map.start());
    Ok(map)
}
