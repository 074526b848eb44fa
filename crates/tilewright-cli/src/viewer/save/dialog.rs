//! The questions that saving, discarding and quitting ask.

use std::path::PathBuf;

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{
    Align, Button, Context, Event, Frame, Id, Key, KeyboardShortcut, Layout, Modal, Modifiers, RichText,
    TextEdit, Ui, vec2,
};

use super::files::has_extension;
use crate::viewer::theme;

const WIDTH: f32 = 400.0;
const CONFIRM: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::Enter);
const CANCEL: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::Escape);
const WORLD_FILE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::W);
// Actions that lose work take two keys, so that a key meant for the map cannot trigger them.
const DISCARD: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::D);
const REPLACE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::R);

#[derive(Debug, PartialEq, Eq)]
pub enum Dialog {
    /// `problem` is why the last save failed.
    SaveAs {
        typed: String,
        problem: Option<String>,
    },
    /// Saving to `path` would replace a file, which may be the sheet of an export.
    Replace {
        path: PathBuf,
        existing: PathBuf,
    },
    /// It has the list of the source files to write.
    Source(String),
    Unsaved,
    Discard,
    /// It has the list of the edits that a reload would lose.
    Reload(String),
    /// The window closes when the save ends.
    Waiting,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Save,
    SaveAs,
    SaveTo { path: PathBuf, replace: bool },
    Discard,
    Cancel,
}

impl Dialog {
    pub fn show(&mut self, context: &Context, name: &str) -> Option<Answer> {
        let frame =
            Frame::popup(&context.global_style()).fill(theme::PANEL).inner_margin(18).corner_radius(8);
        let modal = Modal::new(Id::unique("dialog")).frame(frame).show(context, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing = vec2(8.0, 10.0);
            let choices = self.ask(ui, name);
            buttons(ui, choices)
        });
        modal.inner
    }

    /// Shows the question, and returns the choices other than cancelling, the likeliest first.
    fn ask(&mut self, ui: &mut Ui, name: &str) -> Vec<Choice> {
        let mut say = |title: &str, text: &str| {
            ui.label(RichText::new(title).heading().color(theme::BRIGHT));
            ui.colored_label(theme::DIM, text);
        };
        match self {
            Self::SaveAs { typed, problem } => {
                let title = if problem.is_some() { "The map was not saved" } else { "Save as" };
                say(
                    title,
                    "A .tilewright world file keeps every level with its art. A .tmx or .tmj is exported as a copy, for Tiled and other engines.",
                );
                path_field(ui, typed);
                if let Some(problem) = problem {
                    ui.colored_label(theme::WARNING, problem.as_str());
                }
                vec![("Save", CONFIRM, meant_path(typed).map(|path| Answer::SaveTo { path, replace: false }))]
            }
            Self::Replace { path, existing } => {
                say("Replace the file?", &format!("{} exists already.", existing.display()));
                vec![("Replace", REPLACE, Some(Answer::SaveTo { path: path.clone(), replace: true }))]
            }
            Self::Source(files) => {
                say(
                    "Save to the map's own files?",
                    &format!(
                        "What you did not edit stays as it is. This writes:\n{files}\nLater saves will not ask."
                    ),
                );
                vec![("Save", CONFIRM, Some(Answer::Save)), ("World file…", WORLD_FILE, Some(Answer::SaveAs))]
            }
            Self::Unsaved => {
                say("Save before quitting?", &format!("{name} has edits that are not saved."));
                vec![("Save", CONFIRM, Some(Answer::Save)), ("Discard", DISCARD, Some(Answer::Discard))]
            }
            Self::Discard => {
                say(
                    "Discard the edits?",
                    &format!("{name} goes back to how it was saved. Undo brings them back."),
                );
                vec![("Discard", DISCARD, Some(Answer::Discard))]
            }
            Self::Reload(losses) => {
                say(
                    "Reload without these edits?",
                    &format!("{losses}\n\nUndo does not bring them back. All other edits stay."),
                );
                vec![("Reload", DISCARD, Some(Answer::Discard))]
            }
            Self::Waiting => {
                say("Saving…", "The window closes when the save is done.");
                Vec::new()
            }
        }
    }
}

/// A button's label, its keys, and its answer unless it is disabled.
type Choice = (&'static str, KeyboardShortcut, Option<Answer>);

fn buttons(ui: &mut Ui, mut choices: Vec<Choice>) -> Option<Answer> {
    choices.push(("Cancel", CANCEL, Some(Answer::Cancel)));
    let mut given = None;
    ui.spacing_mut().button_padding = vec2(10.0, 5.0);
    ui.allocate_ui_with_layout(vec2(WIDTH, 28.0), Layout::right_to_left(Align::Center), |ui| {
        for (label, keys, answer) in choices {
            let hint = RichText::new(ui.ctx().format_shortcut(&keys)).small().color(theme::DIM);
            let button = Button::new(label).right_text(hint).selected(keys == CONFIRM);
            if ui.add_enabled(answer.is_some(), button).clicked() || pressed(ui, keys) {
                given = answer;
            }
        }
    });
    given
}

/// A key that is held from before the dialog opened does not count.
fn pressed(ui: &Ui, keys: KeyboardShortcut) -> bool {
    let is_it = |event: &Event| {
        matches!(*event, Event::Key { key, pressed: true, repeat: false, modifiers, .. }
            if key == keys.logical_key && modifiers.matches_logically(keys.modifiers))
    };
    ui.input(|input| input.events.iter().any(is_it))
}

/// A text field that keeps the focus, and starts out selected so that typing replaces the suggestion.
fn path_field(ui: &mut Ui, typed: &mut String) {
    let id = Id::unique("path");
    if !ui.memory(|memory| memory.has_focus(id)) {
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        let all = CCursorRange::two(CCursor::new(0), CCursor::new(typed.chars().count()));
        state.cursor.set_char_range(Some(all));
        state.store(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    ui.add(TextEdit::singleline(typed).id(id).desired_width(f32::INFINITY).margin(vec2(6.0, 5.0)));
}

/// The file that the user means, unless the text names none. A name that gives no format is a world file's.
fn meant_path(typed: &str) -> Option<PathBuf> {
    const FORMATS: [&str; 10] =
        ["tilewright", "tmx", "tmj", "json", "xml", "world", "ldtk", "toml", "csv", "png"];
    let typed =
        Some(typed.trim()).filter(|typed| !typed.is_empty() && !typed.ends_with(std::path::is_separator))?;
    let at_home = typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let path = at_home.unwrap_or_else(|| typed.into());
    Some(if has_extension(&path, &FORMATS) { path } else { path.with_added_extension("tilewright") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_path_names_a_world_file_unless_it_names_another_format() {
        let meant = [" a/b ", "b.tilewright", "map.v2", "desert.TMX"].map(|typed| meant_path(typed).unwrap());
        assert_eq!(
            meant,
            ["a/b.tilewright", "b.tilewright", "map.v2.tilewright", "desert.TMX"].map(PathBuf::from)
        );
        assert_eq!([" ", "folder/"].map(meant_path), [None, None]);
    }
}
