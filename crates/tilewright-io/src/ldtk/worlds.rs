//! A project's worlds, and where each level lies in its world.

use std::collections::HashMap;
use std::mem::take;

use tilewright_core::{Id, MapPoint, Metadata};

use super::Reporter;
use super::fields::Fields;
use super::schema::{self, Layout};
use crate::error::excerpt;
use crate::{Level, LoadError, Neighbor, Side, World, limits};

/// What LDtk calls the world of a project that has only one.
const ONLY_WORLD: &str = "World";

/// The worlds and levels, and beside each level what the file stores of it.
type Lists = (Vec<World>, Vec<Level>, Vec<schema::Level>);

pub(super) fn list(project: &mut schema::Project, reporter: &mut Reporter<'_>) -> Result<Lists, LoadError> {
    if project.worlds.is_empty() {
        project.worlds.push(schema::World {
            identifier: ONLY_WORLD.into(),
            iid: project.dummy_world_iid.take(),
            world_layout: project.world_layout,
            levels: take(&mut project.levels),
        });
    }
    let count = project.worlds.iter().map(|world| world.levels.len()).sum();
    reporter.check_count(count, limits::LEVELS, "levels")?;
    if count == 0 {
        return Err(reporter.error("the project has no levels"));
    }

    let (mut worlds, mut levels, mut stored) = Lists::default();
    let mut fields = Fields::new(&project.defs);
    for world in take(&mut project.worlds) {
        let first = levels.len();
        let mut end = MapPoint::default();
        for level in world.levels {
            let corner = match world.world_layout.unwrap_or(Layout::Free) {
                Layout::LinearHorizontal => MapPoint::new(end.x, 0.0),
                Layout::LinearVertical => MapPoint::new(0.0, end.y),
                Layout::Free | Layout::GridVania => MapPoint::new(level.world_x.into(), level.world_y.into()),
            };
            end = MapPoint::new(corner.x + f64::from(level.px_wid), corner.y + f64::from(level.px_hei));
            levels.push(Level {
                name: level.identifier.clone(),
                metadata: metadata(&level, &mut fields, reporter)?,
                bounds: Some([corner, end]),
                clipped: true,
                depth: level.world_depth,
                ..Level::default()
            });
            stored.push(level);
        }
        let metadata =
            world.iid.map_or_else(Metadata::default, |iid| Metadata::default().with_id(Id::Text(iid)));
        let background = project.bg_color.0;
        worlds.push(World {
            name: world.identifier,
            metadata,
            background,
            levels: first..levels.len(),
            one_map: false,
        });
    }
    link_neighbors(&mut levels, &stored, reporter);
    Ok((worlds, levels, stored))
}

pub(super) fn metadata(
    level: &schema::Level,
    fields: &mut Fields<'_>,
    reporter: &mut Reporter<'_>,
) -> Result<Metadata, LoadError> {
    let id = level.iid.clone().map_or(Id::Number(level.uid), Id::Text);
    Ok(Metadata::default().with_id(id).with_properties(fields.properties(&level.field_instances, reporter)?))
}

fn link_neighbors(levels: &mut [Level], stored: &[schema::Level], reporter: &mut Reporter<'_>) {
    let by_iid: HashMap<_, _> =
        stored.iter().zip(0..).filter_map(|(it, at)| Some((it.iid.as_ref()?, at))).collect();
    let by_uid: HashMap<_, _> = stored.iter().zip(0..).map(|(level, at)| (level.uid, at)).collect();
    for (level, stored) in levels.iter_mut().zip(stored) {
        for neighbour in &stored.neighbours {
            let named = neighbour.level_iid.as_ref().and_then(|iid| by_iid.get(iid));
            match (named.or_else(|| by_uid.get(&neighbour.level_uid?)), side(&neighbour.dir)) {
                (Some(&other), Some(side)) => level.neighbors.push(Neighbor { level: other, side }),
                _ => reporter.warn(format!(
                    "level \"{}\": a neighbour is left out, as its level or its side is unknown",
                    excerpt(&level.name)
                )),
            }
        }
    }
}

fn side(direction: &str) -> Option<Side> {
    Some(match direction {
        "n" => Side::North,
        "ne" => Side::NorthEast,
        "e" => Side::East,
        "se" => Side::SouthEast,
        "s" => Side::South,
        "sw" => Side::SouthWest,
        "w" => Side::West,
        "nw" => Side::NorthWest,
        ">" => Side::Above,
        "<" => Side::Below,
        "o" => Side::Overlapping,
        _ => return None,
    })
}
