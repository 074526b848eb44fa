//! The path tool: two clicks give a path, which follows the map as it changes.

use eframe::egui::{Align2, Area, Color32, Frame, Id, Pos2, Rect, Stroke, Ui, vec2};
use tilewright::path::{BLOCKED, Outcome, Searcher};
use tilewright::{Camera, Cell, Interest, Map, MapPoint, ScreenPoint, Value};

use super::edit::brush::topmost;
use super::lens::Lens;
use super::levels::Level;
use super::{counterpart, readout, theme};
use crate::shared::internals;
use crate::shared::pathfinding::{self, LINE_COLOR, Walking};

/// Some milliseconds of work.
const STEPS_TO_A_FRAME: u64 = 100_000;
/// A map without bounds has no other end to a search.
const MOST_STEPS_WITHOUT_BOUNDS: u64 = 1 << 24;

pub struct Route {
    /// What has been blocked in the window.
    blocked: Vec<Value>,
    searcher: Searcher,
    start: Option<Cell>,
    goal: Option<Cell>,
    /// The signatures of the layers that were last searched.
    searched: Option<Vec<u64>>,
    searching: bool,
    corners: Vec<MapPoint>,
    verdict: String,
}

impl Route {
    pub fn new(walking: &Walking) -> Self {
        Self {
            blocked: Vec::new(),
            searcher: Searcher::new(walking.options().nearest(true)),
            start: None,
            goal: None,
            searched: None,
            searching: false,
            corners: Vec::new(),
            verdict: String::new(),
        }
    }

    /// Sets the start, then the goal, and then begins again.
    pub fn click(&mut self, map: &Map, camera: &Camera, at: ScreenPoint) {
        let Some(cell) = map.cell_at(camera.screen_to_map(at)) else { return };
        let start = self.start.filter(|_| self.goal.is_none());
        self.clear();
        (self.start, self.goal) = (start.or(Some(cell)), start.map(|_| cell));
    }

    /// Blocks the topmost tile or terrain that shows at `at`, wherever it is, or opens it again.
    pub fn toggle(&mut self, map: &Map, camera: &Camera, at: ScreenPoint) {
        let found = topmost(map, camera, at).map(|(_, value)| match value {
            Value::Tile(tile) => tile.with_flip(tilewright::Flip::NONE).into(),
            _ => value,
        });
        match self.blocked.iter().position(|&blocked| Some(blocked) == found) {
            Some(at) => drop(self.blocked.remove(at)),
            None => self.blocked.extend(found),
        }
        (self.searched, self.searching) = (None, false);
    }

    /// Keeps its ends, and what is blocked, on going to another map.
    pub fn carry(&mut self, from: &Map, to: &Map) {
        self.blocked = self.blocked.iter().filter_map(|&value| counterpart::value(from, to, value)).collect();
        (self.searched, self.searching) = (None, false);
    }

    pub fn is_shown(&self) -> bool {
        self.start.is_some()
    }

    pub fn clear(&mut self) {
        self.searcher.cancel();
        (self.start, self.goal, self.searched, self.searching) = (None, None, None, false);
        self.corners.clear();
        self.verdict = "Searching…".into();
    }

    /// The land to keep loaded for it.
    pub fn interest(&self) -> Option<Interest> {
        pathfinding::land_around([self.start?, self.goal?])
    }

    /// Does a frame's share of the search, and tells whether a later frame has more to do.
    pub fn advance(&mut self, level: &Level) -> bool {
        let (Some(start), Some(goal)) = (self.start, self.goal) else { return false };
        let (map, costs) = match &level.costs {
            Ok(costs) => (level.map(), costs),
            Err(error) => {
                (self.corners, self.verdict) = (Vec::new(), format!("No path: {error}"));
                return false;
            }
        };
        let now = Some(map.layers().iter().map(internals::cell_signature).collect());
        // A search is let finish, or a long stroke or streaming would keep any from doing so.
        if !self.searching && self.searched != now {
            let costs = self.blocked.iter().fold(costs.clone(), |costs, &value| match value {
                Value::Tile(tile) => costs.tile(tile, BLOCKED),
                Value::Terrain(terrain) => costs.terrain(terrain, BLOCKED),
                _ => costs,
            });
            self.searcher.start(&costs.on(map), start, goal);
            (self.searching, self.searched) = (true, now.clone());
        }
        if self.searching {
            let may_go_on = map.bounds().is_some() || self.searcher.steps() < MOST_STEPS_WITHOUT_BOUNDS;
            let (path, verdict) = match self.searcher.resume(STEPS_TO_A_FRAME) {
                Ok(Outcome::Found(path)) => {
                    let verdict = format!("Cost {:.2} in {} moves", path.cost(), path.cells().len() - 1);
                    (Some(path), verdict)
                }
                Ok(Outcome::Unreachable { obstacle, nearest, .. }) => {
                    (nearest, format!("No path: {obstacle}"))
                }
                Ok(_) if may_go_on => return true,
                Ok(_) => (self.searcher.best_so_far(), "No path was found, and the map has no bounds".into()),
                Err(error) => (None, format!("No path: {error}")),
            };
            self.searcher.cancel();
            self.corners = path.map(|path| pathfinding::corners(map, &path)).unwrap_or_default();
            (self.searching, self.verdict) = (false, verdict);
        }
        self.searched != now
    }

    /// Draws the path and its ends, and says how things stand.
    pub fn show(&self, ui: &Ui, lens: &Lens, map: &Map, in_hand: bool) {
        let (area, on_screen) = (lens.area, |point| lens.of_map(point));
        let points: Vec<Pos2> = self.corners.iter().map(|&corner| on_screen(corner)).collect();
        let (painter, [r, g, b]) = (ui.painter_at(area), LINE_COLOR);
        for stroke in [Stroke::new(6.0, Color32::from_gray(20)), Stroke::new(3.0, Color32::from_rgb(r, g, b))]
        {
            for &ends in points.array_windows().filter(|&&[a, b]| area.intersects(Rect::from_two_pos(a, b))) {
                painter.line_segment(ends, stroke);
            }
            for end in self.start.into_iter().chain(self.goal) {
                painter.circle_filled(
                    on_screen(map.cell_center(end)),
                    4.0 + stroke.width / 2.0,
                    stroke.color,
                );
            }
        }

        let status = match (self.start, self.goal) {
            (None, _) if !in_hand => return,
            (None, _) => "Click where the path starts",
            (_, None) => "Click where it ends",
            _ => &self.verdict,
        };
        let blocked: Vec<_> = self.blocked.iter().map(|&value| readout::value(map, value)).collect();
        let note = Area::new(Id::unique("route")).pivot(Align2::LEFT_BOTTOM).interactable(false);
        note.fixed_pos(area.left_bottom() + vec2(12.0, -12.0)).show(ui.ctx(), |ui| {
            Frame::new().fill(theme::PANEL).corner_radius(6).inner_margin(8).show(ui, |ui| {
                ui.set_max_width((area.width() - 40.0).max(120.0));
                ui.colored_label(theme::BRIGHT, status);
                if !blocked.is_empty() {
                    ui.colored_label(theme::DIM, format!("Blocked by Shift+click: {}", blocked.join(", ")));
                } else if in_hand {
                    ui.colored_label(theme::DIM, "Shift+click blocks a tile or terrain");
                }
            });
        });
    }
}
