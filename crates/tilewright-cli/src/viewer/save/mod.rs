//! Saving and quitting: which `dialog` to show, and when the `writer` may start or the window close.

mod dialog;
mod writer;

use std::path::{Path, PathBuf};

use eframe::egui::Context;
use tilewright::Project;
use tilewright::world::WorldFile;

use self::dialog::{Answer, Dialog};
use self::writer::{Destination, Outcome, Writer};
use super::labels;
use super::levels::Levels;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Save,
    SaveAs,
    DiscardEdits,
}

/// What a save has done to the files.
pub struct Saved {
    /// The world file that the levels belong to from now on, if that has changed.
    pub moved_to: Option<PathBuf>,
    pub written: Vec<PathBuf>,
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
    writer: Writer,
    /// A request that waits for the running save to end.
    request: Option<Request>,
    dialog: Option<Dialog>,
    quit: Quit,
    saved: Option<Saved>,
    may_reload: bool,
}

impl Saver {
    pub fn new(name: &str, project: Project, file: Option<WorldFile>) -> Self {
        Self {
            name: name.into(),
            writer: Writer::new(project, file),
            request: None,
            dialog: None,
            quit: Quit::No,
            saved: None,
            may_reload: false,
        }
    }

    /// Moves on to the files as a reload has read them.
    pub fn follow(&mut self, newer: Self) {
        self.writer = newer.writer;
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
        self.dialog = Some(Dialog::Reload(labels::losses(losses)));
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

    /// Takes the next step of whatever is under way, and gives a finished save's warning.
    pub fn advance(&mut self, levels: &mut Levels) -> Option<String> {
        let warning = self.writer.poll().and_then(|outcome| self.conclude(outcome, levels));
        self.serve(levels);
        if self.quit != Quit::No && matches!(self.dialog, None | Some(Dialog::Waiting)) {
            let unsaved = (!self.may_close(levels)).then_some(Dialog::Unsaved);
            self.dialog = if self.is_saving() { Some(Dialog::Waiting) } else { unsaved };
        }
        warning
    }

    pub fn show_dialog(&mut self, context: &Context, levels: &mut Levels) {
        if let Some(answer) = self.dialog.as_mut().and_then(|dialog| dialog.show(context, &self.name)) {
            self.answer(answer, levels);
            context.request_repaint();
        }
    }

    fn answer(&mut self, answer: Answer, levels: &mut Levels) {
        match (answer, self.dialog.take()) {
            (Answer::Save, _) => self.request(Request::Save, levels),
            (Answer::SaveTo(destination), _) => self.start(destination, levels),
            (Answer::Discard, Some(Dialog::Discard)) => levels.discard_edits(),
            (Answer::Discard, Some(Dialog::Reload(_))) => self.may_reload = true,
            (Answer::Discard, _) => self.quit = Quit::Discarding,
            (Answer::Cancel, Some(Dialog::Replace(path))) => self.ask_for_path(&path, None),
            (Answer::Cancel, _) => self.quit = Quit::No,
        }
    }

    fn serve(&mut self, levels: &mut Levels) {
        let Some(request) = self.request.take_if(|_| !self.writer.is_busy()) else { return };
        if request == Request::DiscardEdits {
            self.dialog = levels.is_unsaved().then_some(Dialog::Discard);
            return;
        }
        match self.writer.path().filter(|_| request == Request::Save) {
            Some(own) => self.start(Destination::Own(own.into()), levels),
            None => self.ask_for_path(&PathBuf::from(&self.name).with_extension("tilewright"), None),
        }
    }

    fn start(&mut self, destination: Destination, levels: &mut Levels) {
        self.writer.start(destination, levels.snapshots());
    }

    fn conclude(&mut self, outcome: Outcome, levels: &mut Levels) -> Option<String> {
        match outcome {
            Outcome::Saved { snapshots, warning } => {
                levels.mark_saved(snapshots);
                let path = self.writer.path()?;
                let moved_to = (path != Path::new(&self.name)).then(|| path.into());
                (self.saved, self.name) =
                    (Some(Saved { moved_to, written: vec![path.into()] }), path.display().to_string());
                return warning;
            }
            Outcome::Exists(path) => self.dialog = Some(Dialog::Replace(path)),
            Outcome::Failed { path, problem } => self.ask_for_path(&path, Some(problem)),
        }
        // A waiting request is dropped, because it would replace the dialog that was just opened.
        self.request = None;
        None
    }

    fn ask_for_path(&mut self, suggestion: &Path, problem: Option<String>) {
        self.dialog = Some(Dialog::SaveAs { typed: suggestion.display().to_string(), problem });
    }
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;
    use tilewright::Value;
    use tilewright::world::SaveOptions;

    use super::super::args::ViewArgs;
    use super::super::edit::tests::{dab, dabbed, numbers};
    use super::super::load::load;
    use super::*;

    /// A world file with game data, opened and with one unsaved edit.
    fn edited() -> (TempDir, Saver, Levels) {
        let (folder, map) = (TempDir::new().unwrap(), numbers().0);
        let options = SaveOptions::default().data("hero", "Ada");
        let path = folder.path().join("a.tilewright");
        WorldFile::create(&path, &map, &options).unwrap();
        let (mut levels, saver) = load(&ViewArgs { map: path, ..ViewArgs::default() }).unwrap();
        dab(levels.document(), 1);
        (folder, saver, levels)
    }

    fn settle(saver: &mut Saver, levels: &mut Levels) -> Option<String> {
        let mut warning = saver.advance(levels);
        while saver.is_saving() {
            std::thread::yield_now();
            warning = warning.or(saver.advance(levels));
        }
        warning
    }

    fn saved(folder: &TempDir, name: &str) -> Value {
        dabbed(&WorldFile::open(folder.path().join(name)).unwrap().load().unwrap())
    }

    #[test]
    fn quitting_waits_for_a_save_and_then_asks_about_edits_made_during_it() {
        let (folder, mut saver, mut levels) = edited();
        saver.request(Request::Save, &mut levels);
        dab(levels.document(), 2);
        saver.ask_to_quit(&mut levels);
        assert!(!saver.may_close(&levels));
        settle(&mut saver, &mut levels);
        assert_eq!((&saver.dialog, saved(&folder, "a.tilewright")), (&Some(Dialog::Unsaved), 1.into()));
        saver.answer(Answer::Save, &mut levels);
        assert!(!saver.may_close(&levels));
        settle(&mut saver, &mut levels);
        assert!(saver.may_close(&levels));
        assert_eq!(saved(&folder, "a.tilewright"), 2.into());
    }

    #[test]
    fn a_save_asked_for_during_another_follows_it() {
        let (folder, mut saver, mut levels) = edited();
        saver.request(Request::Save, &mut levels);
        dab(levels.document(), 2);
        saver.request(Request::Save, &mut levels);
        settle(&mut saver, &mut levels);
        assert_eq!((levels.is_unsaved(), saved(&folder, "a.tilewright")), (false, 2.into()));
    }

    #[test]
    fn a_save_never_replaces_a_file_of_the_map() {
        let folder = TempDir::new().unwrap();
        let [path, cells, link] = ["m.toml", "c.csv", "m.tilewright"].map(|name| folder.path().join(name));
        std::fs::write(&path, "tile_size = 1\nlayer = [{ name = 'a', numbers = 'c.csv' }]").unwrap();
        std::fs::write(&cells, "1").unwrap();
        std::fs::hard_link(&cells, &link).unwrap();
        let (mut levels, mut saver) = load(&ViewArgs { map: path, ..ViewArgs::default() }).unwrap();
        saver.answer(Answer::SaveTo(Destination::Replacing(link)), &mut levels);
        settle(&mut saver, &mut levels);
        let Some(Dialog::SaveAs { problem: Some(problem), .. }) = saver.dialog else {
            panic!("it was saved")
        };
        assert!(problem.contains("the map uses this file"), "{problem}");
    }

    #[test]
    fn edits_outlive_a_failed_save_and_can_go_elsewhere() {
        let (folder, mut saver, mut levels) = edited();
        std::fs::remove_file(folder.path().join("a.tilewright")).unwrap();
        saver.ask_to_quit(&mut levels);
        saver.answer(Answer::Save, &mut levels);
        settle(&mut saver, &mut levels);
        assert!(matches!(saver.dialog, Some(Dialog::SaveAs { problem: Some(_), .. })));
        assert!(levels.is_unsaved() && !saver.may_close(&levels));
        saver.answer(Answer::SaveTo(Destination::New(folder.path().join("b.tilewright"))), &mut levels);
        assert!(settle(&mut saver, &mut levels).unwrap().contains("without the game's own data"));
        assert_eq!(saved(&folder, "b.tilewright"), 1.into());
    }
}
