//! A project's list of worlds and levels in a note.

use serde::{Deserialize, Serialize};
use tilewright_core::{Map, MapPoint};

use super::MetadataNote;
use crate::project::{Listing, Source};
use crate::words::SIDES;
use crate::world::description::{channels, color, not_valid};
use crate::world::error::Result;
use crate::{Level, Neighbor, Project, World};

/// The top left and bottom right corners.
type Corners = [[f64; 2]; 2];

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::world) struct ProjectNote {
    worlds: Vec<WorldNote>,
    levels: Vec<LevelNote>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WorldNote {
    name: String,
    metadata: MetadataNote,
    background: [u8; 4],
    levels: [usize; 2],
    one_map: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LevelNote {
    name: String,
    metadata: MetadataNote,
    bounds: Option<Corners>,
    margins: Corners,
    /// That of its map when `bounds` was noted. If a later save changes it, `bounds` is out of date.
    extent: Option<Corners>,
    clipped: bool,
    depth: i32,
    neighbors: Vec<(usize, String)>,
}

fn corners(points: Option<[MapPoint; 2]>) -> Option<Corners> {
    points.map(|points| points.map(|point| [point.x, point.y]))
}

impl ProjectNote {
    pub fn of(project: &Project, maps: &[Map]) -> Result<Self> {
        let world = |world: &World| {
            Ok(WorldNote {
                name: world.name.clone(),
                metadata: MetadataNote::of(&world.metadata, None)?,
                background: channels(world.background),
                levels: [world.levels.start, world.levels.end],
                one_map: world.one_map,
            })
        };
        let level = |(level, map): (&Level, &Map)| {
            let neighbors = level.neighbors.iter().map(|it| Ok((it.level, SIDES.write(it.side)?)));
            Ok(LevelNote {
                name: level.name.clone(),
                metadata: MetadataNote::of(&level.metadata, None)?,
                bounds: corners(level.bounds),
                margins: level.margins,
                extent: corners(map.extent()),
                clipped: level.clipped,
                depth: level.depth,
                neighbors: neighbors.collect::<Result<_>>()?,
            })
        };
        Ok(Self {
            worlds: project.worlds().iter().map(world).collect::<Result<_>>()?,
            levels: project.levels().iter().zip(maps).map(level).collect::<Result<_>>()?,
        })
    }

    pub fn level_count(&self) -> usize {
        self.levels.len()
    }

    /// `maps` has one for each level.
    pub fn listing(self, maps: Vec<Map>) -> Result<Listing> {
        let count = self.levels.len();
        let world = |WorldNote { name, metadata, background, levels: [start, end], one_map }| {
            let (metadata, background) = (metadata.metadata(None)?, color(background));
            let levels = Some(start..end).filter(|_| start <= end && end <= count).ok_or_else(not_valid)?;
            Ok(World { name, metadata, background, levels, one_map })
        };
        let neighbor = |(level, side): (usize, String)| {
            Ok(Neighbor {
                level: Some(level).filter(|&it| it < count).ok_or_else(not_valid)?,
                side: SIDES.read(&side)?,
            })
        };
        let level = |(note, map): (LevelNote, &Map)| {
            let mut level = Level {
                name: note.name,
                metadata: note.metadata.metadata(None)?,
                bounds: note.bounds.map(|corners| corners.map(|[x, y]| MapPoint::new(x, y))),
                margins: note.margins,
                grown_margins: None,
                clipped: note.clipped,
                depth: note.depth,
                neighbors: note.neighbors.into_iter().map(neighbor).collect::<Result<_>>()?,
            };
            if note.extent != corners(map.extent()) {
                level.measure(map, map.extent());
            }
            level.measure_images(map);
            Ok(level)
        };
        if self.worlds.is_empty() || count == 0 {
            return Err(not_valid());
        }
        Ok(Listing {
            worlds: self.worlds.into_iter().map(world).collect::<Result<_>>()?,
            levels: self.levels.into_iter().zip(&maps).map(level).collect::<Result<_>>()?,
            source: Source::Loaded(maps),
        })
    }
}
