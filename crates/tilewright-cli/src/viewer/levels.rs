//! The levels in the window, of which one is current: the one that the tools and the panel work on.

use std::path::PathBuf;

use anyhow::Result;
use tilewright::path::Costs;
use tilewright::{Barriers, Color, Map, MapPoint, Unplaced};

use super::args::ViewArgs;
use super::camera_controller::SceneExtent;
use super::edit::{Document, Revision};
use crate::shared::console::Message;
use crate::shared::overlay::Collision;
use crate::shared::project::OpenProject;
use crate::shared::region::Region;
use crate::shared::scene::{LoadedLevel, Scene};

pub struct Level {
    pub name: String,
    /// The level's index in the project.
    pub index: usize,
    pub document: Document,
    /// The level's rectangle in the world, unless it is endless.
    pub bounds: Option<Region>,
    pub clipped: bool,
    pub depth: i32,
    /// The rules for paths, unless the options name something that the map does not have.
    pub costs: Result<Costs, Message>,
    /// The same for the overlay of collision.
    pub barriers: Result<Barriers, Message>,
}

pub struct Levels {
    /// The levels in the order of the file. There is at least one.
    all: Vec<Level>,
    current: usize,
    canvas: Option<Region>,
    /// The colour between the levels, unless one level is shown alone.
    pub world_background: Option<Color>,
    pub warnings: Vec<String>,
    /// The files that the levels were read from, and those that were missed.
    pub files: Vec<PathBuf>,
}

/// A level as it is to be saved.
#[derive(Clone)]
pub struct Snapshot {
    /// The level's index in the project.
    pub index: usize,
    pub map: Map,
    revision: Revision,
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
        let barriers = Collision::barriers(scene.maps(), &args.movement.blocked, &args.map);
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
            barriers: barriers.as_ref().map(|all| all[place].clone()).map_err(Message::of_error),
        };
        Ok(Self {
            all: scene.levels.into_iter().enumerate().map(level).collect(),
            current: 0,
            canvas,
            world_background: scene.world_background,
            files: opened.project.files().map(Into::into).chain(opened.files_read()).collect(),
            warnings: opened.warnings.clone(),
        })
    }

    /// The index in `newer` of the level at `index`. Levels that share a name are paired in order.
    fn partner(&self, index: usize, newer: &Self) -> Option<usize> {
        let (level, places) = (&self.all[index], || 0..newer.all.len());
        let id = |level: &Level| level.map().metadata().id().cloned();
        let same_id = places().find(|&it| id(level).is_some() && id(level) == id(&newer.all[it]));
        let nth = self.all[..index].iter().filter(|other| other.name == level.name).count();
        let same_name = places().filter(|&it| newer.all[it].name == level.name).nth(nth);
        same_id.or(same_name).or((self.all.len() == 1 && newer.all.len() == 1).then_some(0))
    }

    /// Describes the unsaved edits that have no place in `newer`.
    pub fn losses_in(&self, newer: &Self) -> Vec<String> {
        let mut losses = Vec::new();
        for (index, level) in self.all.iter().enumerate().filter(|(_, level)| level.document.is_unsaved()) {
            let Some(partner) = self.partner(index, newer) else {
                losses.push(format!("the edits to level {:?} are lost: there is no such level", level.name));
                continue;
            };
            let prefix =
                if self.all.len() > 1 { format!("in level {:?}, ", level.name) } else { String::new() };
            let unplaced = level.document.unplaced_in(newer.all[partner].map());
            losses.extend(unplaced.iter().filter(|it| !is_shifted(it)).map(|it| format!("{prefix}{it}")));
        }
        losses
    }

    /// After a reload, takes over the current level and each level's edits, history and appearance. Gives the warning
    /// if edits may have been [shifted](Unplaced::Shifted).
    pub fn inherit(&mut self, earlier: &mut Self) -> Option<Unplaced> {
        self.current = earlier.partner(earlier.current, self).unwrap_or(0);
        let partners = Vec::from_iter((0..earlier.all.len()).map(|index| earlier.partner(index, self)));
        let mut shifted = None;
        for (Level { document, .. }, partner) in earlier.all.iter_mut().zip(partners) {
            if let Some(newer) = partner.map(|index| &mut self.all[index].document) {
                shifted = shifted.or_else(|| document.unplaced_in(&newer.map).into_iter().find(is_shifted));
                newer.inherit(document);
            }
        }
        shifted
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
        self.document().preview(None);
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

    pub fn revisions(&self) -> Vec<Revision> {
        self.all.iter().map(|level| level.document.revision()).collect()
    }

    pub fn discard_edits(&mut self) {
        self.all.iter_mut().for_each(|level| level.document.discard_edits());
    }

    /// What to save of each level, and to [mark](Self::mark_saved) after.
    pub fn snapshots(&mut self) -> Vec<Snapshot> {
        self.document().finish_stroke();
        let of = |level: &Level| {
            let (map, revision) = level.document.snapshot();
            Snapshot { index: level.index, map, revision }
        };
        self.all.iter().map(of).collect()
    }

    pub fn mark_saved(&mut self, snapshots: Vec<Snapshot>) {
        for Snapshot { index, map, revision } in snapshots {
            let level = self.all.iter_mut().find(|level| level.index == index);
            level.into_iter().for_each(|level| level.document.mark_saved((map.clone(), revision)));
        }
    }
}

fn is_shifted(unplaced: &Unplaced) -> bool {
    matches!(unplaced, Unplaced::Shifted { .. })
}
