//! Saving and quitting: which `dialog` to show, and when the `writer` may start or the window close.

mod dialog;
mod writer;

use std::path::{Path, PathBuf};

use eframe::egui::Context;
use tilewright::world::WorldFile;

use self::dialog::{Answer, Dialog};
use self::writer::{Destination, Outcome, Writer};
use super::edit::Document;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Save,
    SaveAs,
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
    /// Waits for the save that is under way.
    request: Option<Request>,
    dialog: Option<Dialog>,
    quit: Quit,
}

impl Saver {
    pub fn new(name: &str, file: Option<WorldFile>) -> Self {
        Self { name: name.into(), writer: Writer::new(file), request: None, dialog: None, quit: Quit::No }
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

    pub fn request(&mut self, request: Request, document: &mut Document) {
        self.request = Some(request);
        self.serve(document);
    }

    pub fn ask_to_quit(&mut self, document: &mut Document) {
        document.finish_stroke();
        if self.quit == Quit::No {
            self.quit = Quit::OnceSaved;
        }
    }

    pub fn may_close(&self, document: &Document) -> bool {
        let settled =
            self.quit == Quit::Discarding || (self.quit == Quit::OnceSaved && !document.is_unsaved());
        settled && !self.is_saving()
    }

    /// Takes the next step of whatever is under way, and gives a finished save's warning.
    pub fn advance(&mut self, document: &mut Document) -> Option<String> {
        let warning = self.writer.poll().and_then(|outcome| self.conclude(outcome, document));
        self.serve(document);
        if self.quit != Quit::No && matches!(self.dialog, None | Some(Dialog::Waiting)) {
            let unsaved = (!self.may_close(document)).then_some(Dialog::Unsaved);
            self.dialog = if self.is_saving() { Some(Dialog::Waiting) } else { unsaved };
        }
        warning
    }

    pub fn show_dialog(&mut self, context: &Context, document: &mut Document) {
        if let Some(answer) = self.dialog.as_mut().and_then(|dialog| dialog.show(context, &self.name)) {
            self.answer(answer, document);
            context.request_repaint();
        }
    }

    fn answer(&mut self, answer: Answer, document: &mut Document) {
        match (answer, self.dialog.take()) {
            (Answer::Save, _) => self.request(Request::Save, document),
            (Answer::SaveTo(destination), _) => self.start(destination, document),
            (Answer::Discard, _) => self.quit = Quit::Discarding,
            (Answer::Cancel, Some(Dialog::Replace(path))) => self.ask_for_path(&path, None),
            (Answer::Cancel, _) => self.quit = Quit::No,
        }
    }

    fn serve(&mut self, document: &mut Document) {
        let Some(request) = self.request.take_if(|_| !self.writer.is_busy()) else { return };
        match self.writer.path().filter(|_| request == Request::Save) {
            Some(own) => self.start(Destination::Own(own.into()), document),
            None => self.ask_for_path(&PathBuf::from(&self.name).with_extension("tilewright"), None),
        }
    }

    fn start(&mut self, destination: Destination, document: &mut Document) {
        let (map, revision) = document.snapshot();
        self.writer.start(destination, map, revision);
    }

    fn conclude(&mut self, outcome: Outcome, document: &mut Document) -> Option<String> {
        match outcome {
            Outcome::Saved { revision, warning } => {
                document.mark_saved(revision);
                self.name = self.writer.path()?.display().to_string();
                return warning;
            }
            Outcome::Exists(path) => self.dialog = Some(Dialog::Replace(path)),
            Outcome::Failed { path, problem } => self.ask_for_path(&path, Some(problem)),
        }
        // It would take the place of the question.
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

    use super::super::edit::tests::{dab, dabbed, numbers};
    use super::*;

    /// A world file with game data, opened and with one unsaved edit.
    fn edited() -> (TempDir, Saver, Document) {
        let (folder, map) = (TempDir::new().unwrap(), numbers().0);
        let options = SaveOptions::default().data("hero", "Ada");
        let file = WorldFile::create(folder.path().join("a.tilewright"), &map, &options).unwrap();
        let mut document = Document::new(map);
        dab(&mut document, 1);
        (folder, Saver::new("a.tilewright", Some(file)), document)
    }

    fn settle(saver: &mut Saver, document: &mut Document) -> Option<String> {
        let mut warning = saver.advance(document);
        while saver.is_saving() {
            std::thread::yield_now();
            warning = warning.or(saver.advance(document));
        }
        warning
    }

    fn saved(folder: &TempDir, name: &str) -> Value {
        dabbed(&WorldFile::open(folder.path().join(name)).unwrap().load().unwrap())
    }

    #[test]
    fn quitting_waits_for_a_save_and_then_asks_about_edits_made_during_it() {
        let (folder, mut saver, mut document) = edited();
        saver.request(Request::Save, &mut document);
        dab(&mut document, 2);
        saver.ask_to_quit(&mut document);
        assert!(!saver.may_close(&document));
        settle(&mut saver, &mut document);
        assert_eq!((&saver.dialog, saved(&folder, "a.tilewright")), (&Some(Dialog::Unsaved), 1.into()));
        saver.answer(Answer::Save, &mut document);
        assert!(!saver.may_close(&document));
        settle(&mut saver, &mut document);
        assert!(saver.may_close(&document));
        assert_eq!(saved(&folder, "a.tilewright"), 2.into());
    }

    #[test]
    fn a_save_asked_for_during_another_follows_it() {
        let (folder, mut saver, mut document) = edited();
        saver.request(Request::Save, &mut document);
        dab(&mut document, 2);
        saver.request(Request::Save, &mut document);
        settle(&mut saver, &mut document);
        assert_eq!((document.is_unsaved(), saved(&folder, "a.tilewright")), (false, 2.into()));
    }

    #[test]
    fn edits_outlive_a_failed_save_and_can_go_elsewhere() {
        let (folder, mut saver, mut document) = edited();
        std::fs::remove_file(folder.path().join("a.tilewright")).unwrap();
        saver.ask_to_quit(&mut document);
        saver.answer(Answer::Save, &mut document);
        settle(&mut saver, &mut document);
        assert!(matches!(saver.dialog, Some(Dialog::SaveAs { problem: Some(_), .. })));
        assert!(document.is_unsaved() && !saver.may_close(&document));
        saver.answer(Answer::SaveTo(Destination::New(folder.path().join("b.tilewright"))), &mut document);
        assert!(settle(&mut saver, &mut document).unwrap().contains("without the game's own data"));
        assert_eq!(saved(&folder, "b.tilewright"), 1.into());
    }
}
