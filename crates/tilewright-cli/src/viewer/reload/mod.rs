//! Hot reload: decides when what the `watcher` has loaded may replace what is shown.

mod watcher;

use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use eframe::egui::Context;

use self::watcher::{Loaded, Watcher};
use super::args::ViewArgs;
use super::edit::Revision;
use super::levels::Levels;
use super::save::{Saved, Saver};

pub struct Reloader {
    args: ViewArgs,
    watcher: Watcher,
    /// The result of the latest reload, until it is shown.
    latest: Option<Loaded>,
    /// The edits that the latest reload would lose, and the revisions of which that is true.
    losses: (Vec<String>, Vec<Revision>),
    saved_at: Instant,
}

impl Reloader {
    /// Watches `files`, whose reading began at `since`.
    pub fn new(args: ViewArgs, files: Vec<PathBuf>, since: SystemTime, context: &Context) -> Self {
        let saved_at = Instant::now();
        let watcher = Watcher::start(args.clone(), files, since, context.clone());
        Self { args, watcher, latest: None, losses: Default::default(), saved_at }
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
        match saver.take_saved() {
            Some(Saved::Moved(map, mut files)) => {
                files.push(map.clone());
                *self = Self::new(ViewArgs { map, ..self.args.clone() }, files, SystemTime::now(), context);
            }
            Some(Saved::InPlace(written)) => {
                self.watcher.accept(written);
                self.saved_at = Instant::now();
            }
            None => {}
        }
        self.watcher.pause(saver.is_saving());
        if saver.is_saving() || saver.is_asking() || shown.current().document.is_painting() {
            return None;
        }
        // The user's answer is about the losses that were listed, and not those of a later load.
        let may_lose_edits = saver.take_consent_to_reload();
        if !may_lose_edits && let Some(loaded) = self.watcher.take() {
            (self.latest, self.losses) = (Some(loaded), Default::default());
        }
        // What was read before a save lacks the saved edits.
        if self.latest.take_if(|latest| latest.began < self.saved_at).is_some() {
            self.reload();
        }
        let (newer, _) = self.latest.as_ref()?.result.as_ref().ok()?;
        if self.losses.1 != shown.revisions() {
            self.losses = (shown.losses_in(newer), shown.revisions());
        }
        self.latest.take_if(|_| may_lose_edits || self.losses.0.is_empty())?.result.ok()
    }

    /// Why the files as they are now cannot be shown.
    pub fn failure(&self) -> Option<&str> {
        self.latest.as_ref()?.result.as_ref().err().map(String::as_str)
    }

    /// The edits that keep newer levels waiting, if any do.
    pub fn losses(&self) -> Option<&[String]> {
        Some(&self.losses.0[..]).filter(|losses| self.latest.is_some() && !losses.is_empty())
    }
}

#[cfg(test)]
mod tests;
