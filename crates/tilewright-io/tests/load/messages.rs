//! What errors and warnings say of odd names and paths.

use serde_json::json;
use tilewright_io::Project;

use crate::folder::{Folder, layer};

#[test]
fn no_control_character_of_a_file_reaches_a_message() {
    let odd = "x\u{1b}[2J\u{9b}\u{202e}\u{2066}\u{2028}\r\nforged";
    let map = |visible: bool| {
        let layer = json!({"type": "imagelayer", "name": odd, "image": odd, "visible": visible, odd: 1});
        json!({"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 4, "tileheight": 4, "layers": [layer]})
    };
    let folder = Folder::new();
    folder.write("hidden.tmj", map(false).to_string());
    let project = Project::open_blocking(folder.path("hidden.tmj")).unwrap();
    let mut messages: Vec<String> = project.warnings().map(ToString::to_string).collect();
    assert_eq!(messages.len(), 2);
    messages.push(folder.open(&format!("{odd}.tmj")).unwrap_err());
    messages.push(folder.try_load(&format!("{} = 1", json!(odd))).unwrap_err());
    for message in messages {
        assert!(message.contains(r"\u{202e}"), "{message:?}");
        assert!(message.lines().skip(1).all(|line| line.starts_with("  ")), "{message:?}");
        assert!(
            message.chars().all(|char| char == '\n' || char == ' ' || char.is_ascii_graphic()),
            "{message:?}"
        );
    }
}

#[test]
fn a_missing_file_gets_a_hint_if_only_its_letter_case_differs() {
    let folder = Folder::new();
    folder.sheet("Art/Été/Sheet.png", 0).write("Cells.csv", "1");
    // Windows and macOS find the file as it is written.
    if folder.path("cells.csv").exists() {
        return;
    }
    let hint = |cells: &str, sheet: &str| {
        let message =
            folder.try_load(&layer(&format!("tiles = '{cells}'\ntileset = '{sheet}'"))).unwrap_err();
        assert!(message.contains("file not found"), "{message}");
        message
            .split_once("hint: ")
            .map(|(_, hint)| hint.replace(" is there, but its letter case differs", ""))
    };
    assert_eq!(hint("cells.CSV", "a.png").unwrap(), "Cells.csv");
    assert_eq!(hint("Cells.csv", "Art/Été/sheet.png").unwrap(), "Sheet.png");
    assert_eq!(hint("Cells.csv", "art/été/Sheet.png").unwrap(), "Art/Été/Sheet.png");
    assert_eq!(hint("Cells.csv", "art/été/other.png"), None);
    assert!(folder.open("MAP.toml").unwrap_err().contains("hint: map.toml is there"));
}
