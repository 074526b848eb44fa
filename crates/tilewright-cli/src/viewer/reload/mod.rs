//! Hot reload: decides when what the `watcher` has loaded may replace what is shown.

mod watcher;

use std::path::PathBuf;
use std::time::SystemTime;

use eframe::egui::Context;

use self::watcher::{Loaded, Watcher};
use super::args::ViewArgs;
use super::levels::Levels;
use super::save::Saver;

pub struct Reloader {
    args: ViewArgs,
    watcher: Watcher,
    /// The result of the latest reload, until it is shown.
    latest: Option<Loaded>,
    may_discard: bool,
}

impl Reloader {
    /// Watches `files`, whose reading began at `since`.
    pub fn new(args: ViewArgs, files: Vec<PathBuf>, since: SystemTime, context: &Context) -> Self {
        let watcher = Watcher::start(args.clone(), files, since, context.clone());
        Self { args, watcher, latest: None, may_discard: false }
    }

    /// Loads the files again, changed or not.
    pub fn reload(&self) {
        self.watcher.reload();
    }

    /// Gives the levels to show in place of `shown`, if there are any and no edit would be lost unasked.
    pub fn advance(
        &mut self,
        shown: &Levels,
        saver: &mut Saver,
        context: &Context,
    ) -> Option<(Levels, Saver)> {
        if let Some(path) = saver.take_saved() {
            let args = ViewArgs { map: path.clone(), ..self.args.clone() };
            *self = Self::new(args, vec![path], SystemTime::now(), context);
        }
        self.watcher.pause(saver.is_saving());
        self.latest = self.watcher.take().or(self.latest.take());
        let keeps_edits = !std::mem::take(&mut self.may_discard) && shown.is_unsaved();
        let is_free = !(keeps_edits || saver.is_saving() || saver.is_asking());
        self.latest.take_if(|latest| latest.is_ok() && is_free)?.ok()
    }

    /// Why the files as they are now cannot be shown.
    pub fn failure(&self) -> Option<&str> {
        self.latest.as_ref()?.as_ref().err().map(String::as_str)
    }

    /// Whether newer levels wait for the edits to be saved, undone or discarded.
    pub fn is_waiting(&self) -> bool {
        matches!(self.latest, Some(Ok(_)))
    }

    pub fn discard_edits(&mut self) {
        self.may_discard = self.is_waiting();
    }
}
