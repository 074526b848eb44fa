//! `.world` files: maps at positions, listed or found by the pattern of their names.

use std::collections::{HashMap, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use regex_lite::{Regex, RegexBuilder};
use tilewright_core::{CellRect, Map, MapPoint, Metadata, Property};

use super::classes::Usage;
use super::markup::{Budget, Element, Fault};
use super::model::Link;
use super::{Shelf, load_map, parse, read, warn};
use crate::error::excerpt;
use crate::files::{self, File};
use crate::project::{Listing, Source};
use crate::reader::Reader;
use crate::{Files, Level, LoadError, World, limits};

/// The memory of one compiled pattern. Real ones take a hundredth of it.
const PATTERN_BYTES: usize = 1 << 16;

/// The maps of a world, and the art that they share.
pub(crate) struct Maps {
    placements: Vec<Placement>,
    shelf: Shelf,
    /// The indices of those that could not be loaded.
    lost: HashSet<usize>,
}

/// Where a world finds a map, and where it puts it.
struct Placement {
    world: PathBuf,
    link: Link,
    corner: [f64; 2],
    /// As the world records it, which may be out of date or zero.
    size: [f64; 2],
}

struct Pattern {
    line: usize,
    /// It captures a map's column and row.
    names: Regex,
    step: [f64; 2],
    offset: [f64; 2],
    size: [f64; 2],
}

pub(crate) async fn list_world(
    reader: &mut Reader<'_, impl Files>,
    file: &File,
) -> Result<Listing, LoadError> {
    let (path, text) = (&file.path, file.text(limits::TILED_BYTES)?);
    let ((listed, mut faults), (patterns, bad_patterns), properties) =
        parse(reader, path, &text, "world", &mut Budget::default(), |reader, world| {
            world.ignore(&["onlyShowAdjacentMaps", "gridWidth", "gridHeight"]);
            Ok((listed(world, path), patterns(world)?, reader.properties(world)))
        })?;
    check_count(&listed, path)?;
    faults.extend(bad_patterns);
    let (mut placements, missing) = present(reader, listed).await;
    if !patterns.is_empty() {
        let names = reader.list(path.parent().unwrap_or(path)).await.map_err(|error| error.named_by(path))?;
        for pattern in patterns {
            let before = placements.len();
            placements.extend(names.iter().filter_map(|name| pattern.place(name, path)));
            if placements.len() == before {
                warn(reader, path, pattern.line, "no map in the folder fits this pattern");
            }
            check_count(&placements, path)?;
        }
    }
    if placements.is_empty() {
        missing.iter().for_each(|error| reader.session.note(error.clone()));
        let first = missing.into_iter().chain(faults.into_iter().map(|fault| fault.in_file(path))).next();
        let no_maps =
            || LoadError::new(path, "the world has no maps: none is listed, and none fits a pattern");
        return Err(first.unwrap_or_else(no_maps));
    }
    for fault in faults {
        match reader.session.is_checking() {
            true => reader.session.note(fault.in_file(path)),
            false => warn(reader, path, fault.line, format_args!("{}, so it is left out", fault.cause)),
        }
    }
    missing.iter().for_each(|error| warn_of_lost(reader, error, error.path()));
    let levels: Vec<Level> = placements.iter().map(Placement::level).collect();
    let mut shelf = Shelf::default();
    let is_class =
        |(_, value): (&str, &Property)| matches!(value, Property::Class { .. } | Property::List(_));
    let classes = shelf.classes(reader, path, properties.iter().any(is_class)).await;
    let own = classes.adopt(&properties, path, path);
    let properties = classes.complete("", Usage::Map, own, &mut Budget::default(), 1);
    let metadata = Metadata::default().with_properties(properties.map_err(|fault| fault.in_file(path))?);
    let world = World { name: stem(path), metadata, levels: 0..levels.len(), ..World::default() };
    let maps = Box::new(Maps { placements, shelf, lost: HashSet::new() });
    Ok(Listing { worlds: vec![world], levels, source: Source::Tiled(maps) })
}

/// The maps that are not known to be missing, and the errors of the others. A map is read only if its folder's
/// list lacks it, so that levels stay unread until they are loaded.
async fn present(
    reader: &mut Reader<'_, impl Files>,
    listed: Vec<Placement>,
) -> (Vec<Placement>, Vec<LoadError>) {
    let (mut present, mut missing) = (Vec::new(), Vec::new());
    let mut folders = HashMap::<PathBuf, Option<HashSet<String>>>::new();
    for placement in listed {
        let path = placement.path();
        let folder = path.parent().unwrap_or(&path);
        if !folders.contains_key(folder) {
            let names = match reader.files.list(folder).await {
                Err(error) if error.kind() == ErrorKind::Unsupported => None,
                names => Some(names.into_iter().flatten().collect()),
            };
            folders.insert(folder.into(), names);
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if folders[folder].as_ref().is_some_and(|names| !names.contains(&*name))
            && let Err(error) = placement.link.blame(&placement.world, reader.file(&path).await)
            && error.is_not_found()
        {
            missing.push(error);
        } else {
            present.push(placement);
        }
    }
    (present, missing)
}

/// `error` is that of the map at `path`, or of a file that it needs.
fn warn_of_lost(reader: &mut Reader<'_, impl Files>, error: &LoadError, path: &Path) {
    reader.session.warn_of_loss(error, format_args!("so the map \"{}\" is left out", excerpt(&stem(path))));
}

impl Maps {
    pub fn paths(&self) -> impl DoubleEndedIterator<Item = PathBuf> {
        self.placements.iter().map(Placement::path)
    }

    pub fn forget_art(&mut self) {
        self.shelf = Shelf::default();
    }

    /// Like Tiled, this goes on without a map that is missing or damaged. Its level is empty and has no bounds.
    pub async fn load(
        &mut self,
        reader: &mut Reader<'_, impl Files>,
        index: usize,
        level: &mut Level,
    ) -> Result<Map, LoadError> {
        let placement = &self.placements[index];
        let error = match placement.load(reader, &mut self.shelf, level).await {
            Err(error) if error.is_lost() && !reader.session.options.whole_levels => error,
            loaded => {
                self.lost.remove(&index);
                return loaded;
            }
        };
        self.lost.insert(index);
        if self.lost.len() == self.placements.len() {
            return Err(error);
        }
        warn_of_lost(reader, &error, &placement.path());
        level.bounds = None;
        let mut map = Map::bounded([1, 1], CellRect::new(0, 0, 1, 1)).map_err(|_| error)?;
        let corner = MapPoint::new(placement.corner[0], placement.corner[1]);
        map.set_origin(corner);
        map.set_start(corner);
        Ok(map)
    }
}

impl Placement {
    fn path(&self) -> PathBuf {
        self.link.path(&self.world)
    }

    async fn load(
        &self,
        reader: &mut Reader<'_, impl Files>,
        shelf: &mut Shelf,
        level: &mut Level,
    ) -> Result<Map, LoadError> {
        let file = self.link.blame(&self.world, reader.file(&self.path()).await)?;
        let map = load_map(reader, &file, shelf, MapPoint::new(self.corner[0], self.corner[1])).await;
        let (map, bounds) = map.map_err(|error| error.named_by(&self.world))?;
        level.measure(&map, bounds);
        Ok(map)
    }

    fn level(&self) -> Level {
        let ([x, y], [width, height]) = (self.corner, self.size);
        let bounds = [MapPoint::new(x, y), MapPoint::new(x + width.max(0.0), y + height.max(0.0))];
        Level { name: stem(&self.path()), bounds: Some(bounds), ..Level::default() }
    }
}

impl Pattern {
    fn read(pattern: &Element<'_>) -> Result<Self, Fault> {
        let pixels = |name, default| pattern.int::<i32>(name).map_or(default, f64::from);
        let step = [pixels("multiplierX", 1.0), pixels("multiplierY", 1.0)];
        let offset = [pixels("offsetX", 0.0), pixels("offsetY", 0.0)];
        let size = [pixels("mapWidth", step[0].abs()), pixels("mapHeight", step[1].abs())];
        let names = RegexBuilder::new(&pattern.string("regexp")).size_limit(PATTERN_BYTES).build();
        let names = names.map_err(|error| pattern.fault(format!("the `regexp` cannot be used: {error}")))?;
        if names.captures_len() != 3 {
            return Err(
                pattern.fault("the `regexp` needs two groups in brackets: a map's column and its row")
            );
        }
        Ok(Self { line: pattern.line, names, step, offset, size })
    }

    fn place(&self, name: &str, world: &Path) -> Option<Placement> {
        // A pattern may match anywhere in a name, and so also in that of a backup or a picture.
        let is_map = matches!(files::extension(Path::new(name)).as_str(), "tmx" | "tmj" | "json" | "xml");
        let groups = self.names.captures(name).filter(|_| is_map)?;
        let corner = [0, 1].map(|axis| {
            let index: Option<i32> = groups.get(axis + 1).and_then(|group| group.as_str().parse().ok());
            f64::from(index.unwrap_or(0)) * self.step[axis] + self.offset[axis]
        });
        let link = Link { name: name.into(), line: self.line };
        Some(Placement { world: world.into(), link, corner, size: self.size })
    }
}

fn listed(world: &Element<'_>, path: &Path) -> (Vec<Placement>, Vec<Fault>) {
    let placement = |map: &Element<'_>| {
        let [corner, size] =
            [["x", "y"], ["width", "height"]].map(|names| map.ints::<i32>(names).map(f64::from));
        let link = read::link(map, "fileName").ok_or_else(|| map.fault("the map has no `fileName`"))?;
        Ok(Placement { world: path.into(), link, corner, size })
    };
    sorted_out(world.all(&["map"]).map(placement))
}

fn patterns(world: &Element<'_>) -> Result<(Vec<Pattern>, Vec<Fault>), Fault> {
    if let Some(pattern) = world.all(&["pattern"]).nth(limits::PATTERNS) {
        return Err(pattern.fault(format!("too many patterns: {} is the most", limits::PATTERNS)));
    }
    Ok(sorted_out(world.all(&["pattern"]).map(Pattern::read)))
}

/// The entries that can be used, and the faults of the others.
fn sorted_out<T>(entries: impl Iterator<Item = Result<T, Fault>>) -> (Vec<T>, Vec<Fault>) {
    let mut faults = Vec::new();
    (entries.filter_map(|entry| entry.map_err(|fault| faults.push(fault)).ok()).collect(), faults)
}

fn check_count(placements: &[Placement], path: &Path) -> Result<(), LoadError> {
    if placements.len() > limits::LEVELS {
        return Err(LoadError::new(path, format!("too many maps: {} is the most", limits::LEVELS)));
    }
    Ok(())
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
