//! The levels that a command shows together, and their canvas.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use tilewright::{Color, Level, Lighting, Map, MapPoint, Project, World};

use super::args::{LevelArgs, SceneArgs};
use super::internals;
use super::names::find;
use super::project::OpenProject;
use super::region::{Region, RegionArg};

/// A loaded level.
#[derive(Clone)]
pub struct LoadedLevel {
    /// The level's index in the project.
    pub index: usize,
    pub map: Map,
    /// The level's rectangle in the world, unless it is endless.
    pub bounds: Option<Region>,
    /// Whether the level is cut off at its bounds.
    pub clipped: bool,
    pub lighting: Option<Lighting>,
}

#[derive(Clone)]
pub struct Scene {
    /// The levels in drawing order. There is at least one.
    pub levels: Vec<LoadedLevel>,
    pub canvas: Region,
    /// The point of the world from which the command counts map pixels.
    pub origin: [i64; 2],
    /// The colour between the levels, unless one level is shown alone.
    pub world_background: Option<Color>,
}

impl Scene {
    pub fn load(opened: &mut OpenProject, args: &LevelArgs) -> Result<Self> {
        Self::load_with_canvas(opened, args, false)
    }

    /// With `grow`, the canvas of a level that is shown alone holds its image layers too.
    pub fn load_with_canvas(opened: &mut OpenProject, args: &LevelArgs, grow: bool) -> Result<Self> {
        let (indices, world) =
            choose(&opened.project, args).map_err(|error| anyhow!("{}: {error}", opened.path.display()))?;
        let world_background = world.map(World::background);
        let maps = opened.load(indices.clone())?;
        if maps.iter().all(|map| map.layers().is_empty()) {
            opened.warn(format!("{}: there are no layers to draw", opened.path.display()));
        }
        let listed = opened.project.levels();
        let mut levels: Vec<(usize, Map)> = indices.zip(maps).collect();
        levels.sort_by_key(|&(index, _)| listed[index].depth());

        let place = |(index, map): (usize, Map)| LoadedLevel {
            index,
            map,
            bounds: listed[index].bounds().map(Region::enclosing),
            clipped: listed[index].is_clipped(),
            lighting: None,
        };
        let mut levels: Vec<LoadedLevel> = levels.into_iter().map(place).collect();
        if world_background.is_none() {
            let scene = Self::of_level(levels.remove(0), &opened.project, grow);
            return Ok(if args.level.is_some() { scene } else { Self { origin: [0, 0], ..scene } });
        }
        let canvas = levels.iter().filter_map(|level| level.bounds).reduce(Region::union);
        let canvas = canvas.unwrap_or_else(|| Region::endless_canvas(levels[0].map.start()));
        Ok(Self { levels, canvas, origin: [0, 0], world_background })
    }

    /// One level alone, with map pixels counted from its top left corner.
    pub fn of_level(level: LoadedLevel, project: &Project, grow: bool) -> Self {
        let canvas = internals::canvas_with(&project.levels()[level.index], grow);
        let canvas = canvas.map_or_else(|| Region::endless_canvas(level.map.start()), Region::enclosing);
        let origin = level.bounds.map_or([0, 0], |it| [it.x, it.y]);
        Self { levels: vec![level], canvas, origin, world_background: None }
    }

    /// The pixels of the world that `--region` means. For cells that is the box around them.
    pub fn region(&self, region: RegionArg) -> Result<Region> {
        let cells = match region {
            RegionArg::Pixels(pixels) => return Ok(pixels.translated(self.origin)),
            RegionArg::Cells(cells) => cells,
        };
        ensure!(self.levels.len() == 1, "each level has its own cells, so a region in cells needs --level");
        let grid = internals::grid_of(&self.levels[0].map).context("the map lies too far from the origin")?;
        let [least, .., most] = grid.pixels_of(cells.into()).corners().map(|at| MapPoint::new(at.x, at.y));
        Ok(Region::enclosing([least, most]))
    }

    /// The colour behind all levels.
    pub fn background(&self, args: &SceneArgs) -> Color {
        args.background.or(self.world_background).unwrap_or(self.levels[0].map.background())
    }

    /// Whether each level's own colour fills its bounds.
    pub fn fills_levels(&self, args: &SceneArgs) -> bool {
        args.background.is_none() && self.world_background.is_some()
    }

    pub fn has_materials(&self) -> bool {
        self.maps().flat_map(Map::layers).any(|layer| layer.visible() && !layer.materials().is_empty())
    }

    pub fn maps(&self) -> impl Iterator<Item = &Map> + Clone {
        self.levels.iter().map(|level| &level.map)
    }
}

/// The indices of the levels, and their world unless one level is shown alone.
fn choose<'a>(project: &'a Project, args: &LevelArgs) -> Result<(Range<usize>, Option<&'a World>)> {
    let worlds = project.worlds();
    let named = args.world.as_ref().map(|name| find(worlds.iter().map(World::name), name, "world"));
    let named = named.transpose()?.map(|index| &worlds[index]);
    if let Some(name) = &args.level {
        let among = named.map_or(0..project.levels().len(), World::levels);
        let index = among.start + find(project.levels()[among].iter().map(Level::name), name, "level")?;
        return Ok((index..index + 1, None));
    }
    let world = named.unwrap_or(&worlds[0]);
    ensure!(
        !world.levels().is_empty(),
        "world \"{}\" has no levels: choose another with --world",
        world.name()
    );
    Ok((world.levels(), Some(world).filter(|world| !internals::is_one_map(world))))
}
