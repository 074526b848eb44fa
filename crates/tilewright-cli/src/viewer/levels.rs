//! The levels in the window, of which one is current: the one that the tools and the panel work on.

use std::path::PathBuf;

use anyhow::Result;
use tilewright::path::Costs;
use tilewright::world::WorldFile;
use tilewright::{Color, Map, MapPoint};

use super::args::ViewArgs;
use super::camera_controller::SceneExtent;
use super::edit::{Document, Revision};
use crate::shared::console::Message;
use crate::shared::project::OpenProject;
use crate::shared::region::Region;
use crate::shared::scene::{LoadedLevel, Scene};

pub struct Level {
    pub name: String,
    /// The level's index in the project.
    index: usize,
    pub document: Document,
    /// The level's rectangle in the world, unless it is endless.
    pub bounds: Option<Region>,
    pub clipped: bool,
    pub depth: i32,
    /// The rules for paths, unless the options name something that the map does not have.
    pub costs: Result<Costs, Message>,
}

pub struct Levels {
    /// The levels in the order of the file. There is at least one.
    all: Vec<Level>,
    current: usize,
    canvas: Option<Region>,
    /// The colour between the levels, unless one level is shown alone.
    pub world_background: Option<Color>,
    pub warnings: Vec<String>,
    /// The files that the levels were read from.
    pub files: Vec<PathBuf>,
}

impl Level {
    pub fn map(&self) -> &Map {
        &self.document.map
    }

    fn contains(&self, point: MapPoint) -> bool {
        self.bounds.is_none_or(|bounds| bounds.contains(point))
    }
}

impl Levels {
    pub fn load(opened: &mut OpenProject, args: &ViewArgs) -> Result<Self> {
        let mut scene = Scene::load(opened, &args.levels)?;
        scene.levels.sort_by_key(|placed| placed.index);
        let costs = args.movement.costs(&Vec::from_iter(scene.maps()), &args.map);
        let listed = opened.project.levels();
        let canvas = scene.levels.iter().any(|placed| placed.bounds.is_some()).then_some(scene.canvas);
        let level = |(place, LoadedLevel { index, map, bounds, clipped, .. }): (usize, LoadedLevel)| Level {
            name: listed[index].name().into(),
            document: Document::new(map),
            index,
            bounds,
            clipped,
            depth: listed[index].depth(),
            costs: costs.as_ref().map(|all| all[place].clone()).map_err(Message::of_error),
        };
        Ok(Self {
            all: scene.levels.into_iter().enumerate().map(level).collect(),
            current: 0,
            canvas,
            world_background: scene.world_background,
            files: opened
                .project
                .files()
                .chain(opened.file.as_ref().map(WorldFile::path))
                .map(Into::into)
                .collect(),
            warnings: opened.warnings.clone(),
        })
    }

    /// After a reload, takes the current level and the layers' appearance over from the `earlier` levels.
    pub fn inherit_view_state(&mut self, earlier: &Self) {
        for level in &mut self.all {
            if let Some(before) = earlier.all.iter().find(|before| before.name == level.name) {
                level.document.copy_appearance_from(&before.document);
            }
        }
        self.current = self.all.iter().position(|level| level.name == earlier.current().name).unwrap_or(0);
    }

    pub fn all(&self) -> &[Level] {
        &self.all
    }

    pub fn current_index(&self) -> usize {
        self.current
    }

    pub fn current(&self) -> &Level {
        &self.all[self.current]
    }

    pub fn map(&self) -> &Map {
        self.current().map()
    }

    pub fn document(&mut self) -> &mut Document {
        &mut self.all[self.current].document
    }

    pub fn choose(&mut self, index: usize) {
        self.document().finish_stroke();
        self.current = index;
    }

    /// The levels' indices by rising depth, but with the current depth on top, so that any level can be seen.
    pub fn drawing_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.all.len()).collect();
        order.sort_by_key(|&index| (self.all[index].depth == self.current().depth, self.all[index].depth));
        order
    }

    /// The current level, unless `point` lies only in others, and then the topmost of those.
    pub fn index_at(&self, point: MapPoint) -> usize {
        let mut candidates = self.drawing_order().into_iter().chain([self.current]);
        candidates.rfind(|&index| self.all[index].contains(point)).unwrap_or(self.current)
    }

    pub fn extent(&self) -> SceneExtent {
        let map = self.map();
        let start = match (self.all.len(), self.canvas) {
            (1, Some(canvas)) if !canvas.contains(map.start()) => Some(canvas.center()),
            (1, _) => Some(map.start()),
            _ => None,
        };
        SceneExtent { canvas: self.canvas, start, cell_size: map.cell_size() }
    }

    pub fn is_unsaved(&self) -> bool {
        self.all.iter().any(|level| level.document.is_unsaved())
    }

    /// What to save: each level with its index in the project, and the states to [mark](Self::mark_saved) after.
    pub fn snapshot(&mut self) -> (Vec<(usize, Map)>, Vec<Revision>) {
        let of = |level: &mut Level| {
            let (map, revision) = level.document.snapshot();
            ((level.index, map), revision)
        };
        self.all.iter_mut().map(of).unzip()
    }

    pub fn mark_saved(&mut self, revisions: &[Revision]) {
        self.all.iter_mut().zip(revisions).for_each(|(level, &revision)| level.document.mark_saved(revision));
    }
}
