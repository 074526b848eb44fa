//! The levels in the window, of which one is current: the one that the tools and the panel work on.

use std::path::PathBuf;

use anyhow::Result;
use tilewright::path::Costs;
use tilewright::world::WorldFile;
use tilewright::{Color, Map, MapPoint};

use super::args::ViewArgs;
use super::edit::{Document, Revision};
use super::navigator::Scope;
use crate::shared::console::Message;
use crate::shared::project::OpenProject;
use crate::shared::region::Region;
use crate::shared::stage::{Placed, Stage};

pub struct Level {
    pub name: String,
    /// Its index in the project.
    index: usize,
    pub document: Document,
    /// As in [`Placed`].
    pub bounds: Option<Region>,
    pub clipped: bool,
    pub depth: i32,
    /// The rules for paths, unless the options name something that the map does not have.
    pub costs: Result<Costs, Message>,
}

pub struct Levels {
    /// In the order of the file. There is at least one.
    all: Vec<Level>,
    current: usize,
    canvas: Option<Region>,
    /// As in [`Stage`].
    pub world_background: Option<Color>,
    pub warnings: Vec<String>,
    /// What they were read from.
    pub files: Vec<PathBuf>,
}

impl Level {
    pub fn map(&self) -> &Map {
        &self.document.map
    }

    fn holds(&self, point: MapPoint) -> bool {
        self.bounds.is_none_or(|bounds| bounds.holds(point))
    }
}

impl Levels {
    pub fn load(opened: &mut OpenProject, args: &ViewArgs) -> Result<Self> {
        let mut stage = Stage::load(opened, &args.levels)?;
        stage.levels.sort_by_key(|placed| placed.index);
        let costs = args.walking.costs(&Vec::from_iter(stage.maps()), &args.map);
        let listed = opened.project.levels();
        let canvas = stage.levels.iter().any(|placed| placed.bounds.is_some()).then_some(stage.canvas);
        let level = |(place, Placed { index, map, bounds, clipped }): (usize, Placed)| Level {
            name: listed[index].name().into(),
            document: Document::new(map),
            index,
            bounds,
            clipped,
            depth: listed[index].depth(),
            costs: costs.as_ref().map(|all| all[place].clone()).map_err(Message::of_error),
        };
        Ok(Self {
            all: stage.levels.into_iter().enumerate().map(level).collect(),
            current: 0,
            canvas,
            world_background: stage.world_background,
            files: opened
                .project
                .files()
                .chain(opened.file.as_ref().map(WorldFile::path))
                .map(Into::into)
                .collect(),
            warnings: opened.warnings.clone(),
        })
    }

    /// Takes over the choice of level, and what the panel changed, from the same files as they were before.
    pub fn succeed(&mut self, earlier: &Self) {
        for level in &mut self.all {
            if let Some(before) = earlier.all.iter().find(|before| before.name == level.name) {
                level.document.take_looks_from(&before.document);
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

    /// By rising depth, but with the current level's storey on top, so that every level can be seen.
    pub fn drawing_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.all.len()).collect();
        order.sort_by_key(|&index| (self.all[index].depth == self.current().depth, self.all[index].depth));
        order
    }

    /// The current level, unless `point` lies only in others, and then the topmost of those.
    pub fn index_at(&self, point: MapPoint) -> usize {
        let mut candidates = self.drawing_order().into_iter().chain([self.current]);
        candidates.rfind(|&index| self.all[index].holds(point)).unwrap_or(self.current)
    }

    pub fn scope(&self) -> Scope {
        let map = self.map();
        let start = match (self.all.len(), self.canvas) {
            (1, Some(canvas)) if !canvas.holds(map.start()) => Some(canvas.middle()),
            (1, _) => Some(map.start()),
            _ => None,
        };
        Scope { canvas: self.canvas, start, cell_size: map.cell_size() }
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
