//! Saving and quitting: which `dialog` to show, and when the `writer` may write the `files` or the window close.

mod dialog;
mod files;
mod writer;

use std::path::{Path, PathBuf};

use eframe::egui::Context;
use tilewright::world::{SourceFiles, WorldError, WorldErrorKind};

use self::dialog::{Answer, Dialog};
use self::files::{Destination, MapFiles, Written, has_extension};
use self::writer::{Outcome, Writer};
use super::labels;
use super::levels::{Level, Levels};
use super::notice::Notice;
use crate::shared::project::OpenProject;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Save,
    SaveAs,
    DiscardEdits,
}

/// What a save has done to the files.
pub enum Saved {
    /// It has written these.
    InPlace(Vec<PathBuf>),
    /// The levels now belong to another world file, which links to these images.
    Moved(PathBuf, Vec<PathBuf>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quit {
    No,
    OnceSaved,
    Discarding,
}

pub struct Saver {
    /// The map's path as it was opened or last saved.
    name: String,
    /// Where a plain save goes, or why it has to ask.
    home: Result<Destination, Option<String>>,
    writer: Writer,
    /// A request that waits for the running save to end.
    request: Option<Request>,
    dialog: Option<Dialog>,
    quit: Quit,
    saved: Option<Saved>,
    may_write_source: bool,
    may_reload: bool,
}

impl Saver {
    /// `levels` are as they were loaded.
    pub fn new(OpenProject { path, project, file, .. }: OpenProject, levels: &Levels) -> Self {
        let source = |level: &Level| SourceFiles::new(&project, level.index, level.map());
        let sources: Result<Vec<_>, _> = levels.all().iter().map(source).collect();
        let home = match (&file, &sources) {
            (Some(_), _) => Ok(Destination::Own),
            (_, Ok(_)) => Ok(Destination::Source { is_allowed: false }),
            // The demo has no file, which needs no telling.
            (_, Err(error)) => Err(project.files().next().map(|_| error.to_string())),
        };
        Self {
            name: path.to_string_lossy().into(),
            home,
            writer: Writer::new(MapFiles {
                path,
                project,
                world: file,
                sources: sources.unwrap_or_default(),
            }),
            request: None,
            dialog: None,
            quit: Quit::No,
            saved: None,
            may_write_source: false,
            may_reload: false,
        }
    }

    /// Moves on to the files as a reload has read them.
    pub fn follow(&mut self, newer: Self) {
        (self.home, self.writer) = (newer.home, newer.writer);
    }

    /// Whether a save goes to Tiled's files, which have no layers of cells but tiles.
    pub fn saves_to_tiled(&self) -> bool {
        self.has_source() && !has_extension(Path::new(&self.name), &["toml"])
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_saving(&self) -> bool {
        self.writer.is_busy()
    }

    /// Whether a dialog has the keyboard and the pointer.
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn request(&mut self, request: Request, levels: &mut Levels) {
        self.request = Some(request);
        self.serve(levels);
    }

    pub fn ask_to_quit(&mut self, levels: &mut Levels) {
        levels.document().finish_stroke();
        if self.quit == Quit::No {
            self.quit = Quit::OnceSaved;
        }
    }

    pub fn ask_to_reload(&mut self, losses: &[String]) {
        self.dialog = Some(Dialog::Reload(labels::list(losses)));
    }

    pub fn take_consent_to_reload(&mut self) -> bool {
        std::mem::take(&mut self.may_reload)
    }

    /// Gives something once after each save.
    pub fn take_saved(&mut self) -> Option<Saved> {
        self.saved.take()
    }

    pub fn may_close(&self, levels: &Levels) -> bool {
        let settled = self.quit == Quit::Discarding || (self.quit == Quit::OnceSaved && !levels.is_unsaved());
        settled && !self.is_saving()
    }

    /// Takes the next step of whatever is under way, and gives what a finished save has to tell.
    pub fn advance(&mut self, levels: &mut Levels) -> Option<Notice> {
        let notice = self.writer.poll().and_then(|outcome| self.conclude(outcome, levels));
        self.serve(levels);
        if self.quit != Quit::No && matches!(self.dialog, None | Some(Dialog::Waiting)) {
            let unsaved = (!self.may_close(levels)).then_some(Dialog::Unsaved);
            self.dialog = if self.is_saving() { Some(Dialog::Waiting) } else { unsaved };
        }
        notice
    }

    pub fn show_dialog(&mut self, context: &Context, levels: &mut Levels) {
        if let Some(answer) = self.dialog.as_mut().and_then(|dialog| dialog.show(context, &self.name)) {
            self.answer(answer, levels);
            context.request_repaint();
        }
    }

    fn has_source(&self) -> bool {
        matches!(self.home, Ok(Destination::Source { .. }))
    }

    fn answer(&mut self, answer: Answer, levels: &mut Levels) {
        match (answer, self.dialog.take()) {
            (Answer::Save, asked) => {
                self.may_write_source |= matches!(asked, Some(Dialog::Source(_)));
                self.request(Request::Save, levels);
            }
            (Answer::SaveAs, _) => self.request(Request::SaveAs, levels),
            (Answer::SaveTo { path, .. }, _)
                if self.has_source() && same_file::is_same_file(&path, &self.name).unwrap_or(false) =>
            {
                self.request(Request::Save, levels)
            }
            (Answer::SaveTo { path, replace }, _) => self.start(Destination::Path { path, replace }, levels),
            (Answer::Discard, Some(Dialog::Discard)) => levels.discard_edits(),
            (Answer::Discard, Some(Dialog::Reload(_))) => self.may_reload = true,
            (Answer::Discard, _) => self.quit = Quit::Discarding,
            (Answer::Cancel, Some(Dialog::Replace { path, .. })) => self.ask_for_path(Some(&path), None),
            (Answer::Cancel, _) => self.quit = Quit::No,
        }
    }

    fn serve(&mut self, levels: &mut Levels) {
        let Some(request) = self.request.take_if(|_| !self.writer.is_busy()) else { return };
        match (request, self.home.clone()) {
            (Request::DiscardEdits, _) => self.dialog = levels.is_unsaved().then_some(Dialog::Discard),
            (Request::Save, Ok(Destination::Source { .. })) => {
                self.start(Destination::Source { is_allowed: self.may_write_source }, levels)
            }
            (Request::Save, Ok(home)) => self.start(home, levels),
            (Request::Save, Err(reason)) => self.ask_for_path(None, reason),
            (Request::SaveAs, _) => self.ask_for_path(None, None),
        }
    }

    fn start(&mut self, destination: Destination, levels: &mut Levels) {
        self.writer.start(destination, levels.snapshots(), levels.current_index());
    }

    fn conclude(&mut self, outcome: Outcome, levels: &mut Levels) -> Option<Notice> {
        let Outcome { destination, snapshots, result } = outcome;
        let path = if let Destination::Path { path, .. } = destination { Some(path) } else { None };
        match result {
            Ok(Written::InPlace(files)) => {
                levels.mark_saved(snapshots);
                self.saved = Some(Saved::InPlace(files));
                return None;
            }
            Ok(Written::Moved { path, images, warning }) => {
                levels.mark_saved(snapshots);
                (self.name, self.home) = (path.display().to_string(), Ok(Destination::Own));
                self.saved = Some(Saved::Moved(path, images));
                return warning.map(Notice::error);
            }
            Ok(Written::Exported { path, warnings }) => {
                return Some(self.report_export(&path, &warnings, levels));
            }
            Ok(Written::NeedsConsent(files)) => {
                let files = Vec::from_iter(files.iter().map(|file| file.display().to_string()));
                self.dialog = Some(Dialog::Source(labels::list(&files)));
            }
            Err(error) => match (error.downcast_ref::<WorldError>(), path) {
                (Some(error), Some(path)) if error.kind() == WorldErrorKind::AlreadyExists => {
                    self.dialog = Some(Dialog::Replace { path, existing: error.path().into() });
                }
                // No path is offered, or a habit of Ctrl+S and Enter would leave the source behind.
                (Some(error), None) if error.kind() == WorldErrorKind::Conflict && self.has_source() => {
                    let problem = format!(
                        "{error}\nCancel, and save again once the files have reloaded. Or type another path."
                    );
                    self.ask_for_path(Some(Path::new("")), Some(problem));
                }
                (_, path) => self.ask_for_path(path.as_deref(), Some(error.to_string())),
            },
        }
        // A waiting request is dropped, because it would replace the dialog that was just opened.
        self.request = None;
        None
    }

    fn report_export(&self, path: &Path, warnings: &[String], levels: &Levels) -> Notice {
        let what = if levels.all().len() > 1 { "The current level" } else { "A copy" };
        let mut text = format!("{what} was exported to {}.", path.display());
        if levels.is_unsaved() {
            text += &format!(" The edits to {} are still unsaved.", self.name);
        }
        Notice::news([text, labels::list(warnings)].join("\n").trim_end().into())
    }

    /// Without a `suggestion`, it offers a world file beside the map.
    fn ask_for_path(&mut self, suggestion: Option<&Path>, problem: Option<String>) {
        let suggestion =
            suggestion.map_or_else(|| Path::new(&self.name).with_extension("tilewright"), Into::into);
        self.dialog = Some(Dialog::SaveAs { typed: suggestion.display().to_string(), problem });
    }
}

#[cfg(test)]
mod tests;
