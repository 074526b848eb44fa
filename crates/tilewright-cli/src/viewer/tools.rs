//! What the user has in hand. All of it refers to the current level, and follows when that changes.

use super::edit::brush::Brush;
use super::inspector::Inspector;
use super::levels::Levels;
use super::pictures::Pictures;
use super::route::Route;
use crate::shared::pathfinding::Walking;

pub struct Tools {
    pub brush: Brush,
    pub route: Route,
    pub inspector: Inspector,
    pub pictures: Pictures,
}

impl Tools {
    pub fn new(levels: &Levels, walking: &Walking) -> Self {
        Self {
            brush: Brush::new(levels.map()),
            route: Route::new(walking),
            inspector: Inspector::default(),
            pictures: Pictures::default(),
        }
    }

    pub fn choose_level(&mut self, levels: &mut Levels, index: usize) {
        let before = levels.current_index();
        if index != before {
            levels.choose(index);
            self.forget_places();
            self.carry(levels.all()[before].map(), levels.map());
        }
    }

    /// Shows `newer` in place of `levels`.
    pub fn replace_levels(&mut self, levels: &mut Levels, mut newer: Levels) {
        newer.succeed(levels);
        if newer.current().name != levels.current().name {
            self.forget_places();
        }
        self.carry(levels.map(), newer.map());
        *levels = newer;
    }

    fn forget_places(&mut self) {
        self.route.clear();
        self.inspector.clear();
    }

    fn carry(&mut self, from: &tilewright::Map, to: &tilewright::Map) {
        self.brush.carry(from, to);
        self.route.carry(from, to);
        self.inspector.carry(from, to);
        self.pictures = Pictures::default();
    }
}
