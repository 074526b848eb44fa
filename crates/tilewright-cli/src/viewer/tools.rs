//! The state of the tools. It refers to the current level, and is remapped when that changes.

use tilewright::Unplaced;

use super::args::ViewArgs;
use super::edit::brush::Brush;
use super::inspector::Inspector;
use super::levels::Levels;
use super::overlays::Overlays;
use super::path_tool::PathTool;
use super::thumbnails::Thumbnails;

pub struct Tools {
    pub brush: Brush,
    pub path_tool: PathTool,
    pub inspector: Inspector,
    pub overlays: Overlays,
    pub thumbnails: Thumbnails,
}

impl Tools {
    pub fn new(levels: &Levels, args: &ViewArgs) -> Self {
        Self {
            brush: Brush::new(levels.map()),
            path_tool: PathTool::new(&args.movement),
            inspector: Inspector::default(),
            overlays: Overlays::new(&args.overlay),
            thumbnails: Thumbnails::default(),
        }
    }

    pub fn choose_level(&mut self, levels: &mut Levels, index: usize) {
        let before = levels.current_index();
        if index != before {
            levels.choose(index);
            self.clear_selections();
            self.remap(levels.all()[before].map(), levels.map());
        }
    }

    /// Shows `newer` in place of `levels`, with their edits. Gives the warning if those may have shifted.
    pub fn replace_levels(&mut self, levels: &mut Levels, mut newer: Levels) -> Option<Unplaced> {
        let shifted = newer.inherit(levels);
        if newer.current().name != levels.current().name {
            self.clear_selections();
        }
        self.remap(levels.map(), newer.map());
        *levels = newer;
        shifted
    }

    fn clear_selections(&mut self) {
        self.path_tool.clear();
        self.inspector.clear();
    }

    fn remap(&mut self, from: &tilewright::Map, to: &tilewright::Map) {
        self.brush.remap(from, to);
        self.path_tool.remap(from, to);
        self.inspector.remap(from, to);
        self.thumbnails = Thumbnails::default();
    }
}
