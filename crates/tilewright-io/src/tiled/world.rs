//! `.world` files: maps at positions, listed or found by the pattern of their names.

use std::path::{Path, PathBuf};

use regex_lite::{Regex, RegexBuilder};
use tilewright_core::{Map, MapPoint, Metadata};

use super::markup::{Budget, Element, Fault};
use super::model::Link;
use super::{Shelf, load_map, parse, read, warn};
use crate::files::{self, File};
use crate::project::{Listing, Source};
use crate::reader::Reader;
use crate::{Files, Level, LoadError, World, limits};

/// The memory of one compiled pattern. Real ones take a hundredth of it.
const PATTERN_BYTES: usize = 1 << 16;

/// Where a world finds a map, and where it puts it.
pub(crate) struct Placement {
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
    let (mut placements, patterns, properties) =
        parse(reader, path, &text, "world", &mut Budget::default(), |reader, world| {
            world.ignore(&["onlyShowAdjacentMaps"]);
            Ok((listed(world, path)?, patterns(world)?, reader.properties(world)))
        })?;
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
    check_count(&placements, path)?;
    if placements.is_empty() {
        return Err(LoadError::new(path, "the world has no maps: none is listed, and none fits a pattern"));
    }
    let levels: Vec<Level> = placements.iter().map(Placement::level).collect();
    let metadata = Metadata::default().with_properties(properties);
    let world = World { name: stem(path), metadata, levels: 0..levels.len(), ..World::default() };
    Ok(Listing { worlds: vec![world], levels, source: Source::Tiled(placements, Box::default()) })
}

impl Placement {
    pub async fn load(
        &self,
        reader: &mut Reader<'_, impl Files>,
        shelf: &mut Shelf,
        level: &mut Level,
    ) -> Result<Map, LoadError> {
        let file = self.link.blame(&self.world, reader.file(&self.link.path(&self.world)).await)?;
        let map = load_map(reader, &file, shelf, MapPoint::new(self.corner[0], self.corner[1])).await;
        let map = map.map_err(|error| error.named_by(&self.world))?;
        level.measure(&map, map.extent());
        Ok(map)
    }

    fn level(&self) -> Level {
        let ([x, y], [width, height]) = (self.corner, self.size);
        let bounds = [MapPoint::new(x, y), MapPoint::new(x + width.max(0.0), y + height.max(0.0))];
        Level { name: stem(&self.link.path(&self.world)), bounds: Some(bounds), ..Level::default() }
    }
}

impl Pattern {
    fn read(pattern: &Element<'_>) -> Result<Self, Fault> {
        let names = RegexBuilder::new(&pattern.string("regexp")).size_limit(PATTERN_BYTES).build();
        let names = names.map_err(|error| pattern.fault(format!("the `regexp` cannot be used: {error}")))?;
        if names.captures_len() != 3 {
            return Err(
                pattern.fault("the `regexp` needs two groups in brackets: a map's column and its row")
            );
        }
        let pixels = |name, default| Ok::<_, Fault>(pattern.int::<i32>(name)?.map_or(default, f64::from));
        let step = [pixels("multiplierX", 1.0)?, pixels("multiplierY", 1.0)?];
        let offset = [pixels("offsetX", 0.0)?, pixels("offsetY", 0.0)?];
        let size = [pixels("mapWidth", step[0].abs())?, pixels("mapHeight", step[1].abs())?];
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

fn listed(world: &Element<'_>, path: &Path) -> Result<Vec<Placement>, Fault> {
    let placement = |map: &Element<'_>| {
        Ok(Placement {
            world: path.into(),
            link: read::link(map, "fileName").ok_or_else(|| map.fault("the map has no `fileName`"))?,
            corner: map.ints::<i32>(["x", "y"])?.map(f64::from),
            size: map.ints::<i32>(["width", "height"])?.map(f64::from),
        })
    };
    world.all(&["map"]).map(placement).collect()
}

fn patterns(world: &Element<'_>) -> Result<Vec<Pattern>, Fault> {
    if let Some(pattern) = world.all(&["pattern"]).nth(limits::PATTERNS) {
        return Err(pattern.fault(format!("too many patterns: {} is the most", limits::PATTERNS)));
    }
    world.all(&["pattern"]).map(Pattern::read).collect()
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
