//! What reaches the terminal, and what happens if nothing can.

use serde_json::{Value, json};

use crate::render::Project;

const NAME: &str = "A\u{1b}[31m\u{7}\nwarning: forged\r\u{9b}\u{7f}\u{202e}\n  hint: forged";

/// Has `n.tmj` and `n.toml`, in which things are called [`NAME`].
fn project() -> Project {
    let project = Project::new();
    let map = json!({
        "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8,
        "tilesets": [{"firstgid": 1, "name": NAME, "image": "tiles.png", "tilewidth": 8, "tileheight": 8}],
        "layers": [
            {"type": "tilelayer", "name": NAME, "width": 2, "height": 1, "data": [1, 999]},
            {"type": "objectgroup", "name": NAME, "objects": [{"id": 1, "name": NAME, "x": 0, "y": 0}]},
        ],
    });
    project.write("n.tmj", &map.to_string());
    let quoted: String = NAME.chars().map(|char| format!("\\u{:04x}", u32::from(char))).collect();
    let terrain =
        |name: &str| format!("[[terrain]]\nname = \"{name}\"\nimage = 'tiles.png'\nlayout = 'plain'\n");
    project.write("n.toml", &format!("tile_size = 8\n{}{}", terrain(&quoted), terrain("b")));
    project
}

#[test]
fn no_control_character_from_a_file_is_printed() {
    let project = project();
    for command in [
        "info n.tmj --objects",
        "info n.toml",
        "render n.tmj -o out.png --hide-layer roof",
        "path n.tmj --from 0,0 --to 1,0 --blocked lava",
        "view n.tmj --blocked lava",
        "terrain n.toml -o out.png",
    ] {
        let output = project.run(command);
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            text.contains(r"A\u{1b}[31m\u{7}\nwarning: forged\r\u{9b}\u{7f}\u{202e}\n  hint"),
            "{command}: {text}"
        );
        assert!(text.chars().all(|char| char == '\n' || (' '..='~').contains(&char)), "{command}: {text:?}");
        assert!(
            text.lines().all(|line| !line.contains("forged") || line.contains("[31m")),
            "{command}: {text}"
        );
    }
}

#[test]
fn json_escapes_control_characters_and_keeps_the_name() {
    let json = project().run("info n.tmj --json --objects").stdout;
    assert!(json.iter().all(|byte| *byte == b'\n' || (b' '..=b'~').contains(byte)));
    assert_eq!(serde_json::from_slice::<Value>(&json).unwrap()["layers"][0]["name"], NAME);
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let project = project();
    for (args, status) in [
        ("render n.tmj -o out.png --hide-layer roof", 0),
        ("render missing.tmj -o out.png", 1),
        ("render", 2),
        ("info n.tmj --objects", 0),
        ("path map.toml --from 0,0 --to 2,0 --blocked empty --nearest", 0),
        ("--help", 0),
    ] {
        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        let ended = project.command(args).stdout(closed.try_clone().unwrap()).stderr(closed).status();
        assert_eq!(ended.unwrap().code(), Some(status), "{args}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_device_fails_only_if_the_answer_is_lost() {
    let (project, full) = (project(), || std::fs::File::create("/dev/full").unwrap());
    let warned = project.command("render n.tmj -o out.png --hide-layer roof").stderr(full()).status();
    assert!(warned.unwrap().success() && project.path("out.png").exists());
    for args in ["info map.toml", "info map.toml --json", "path map.toml --from 0,0 --to 1,0"] {
        let output = project.command(args).stdout(full()).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{args}");
        assert!(output.stderr.starts_with(b"error: cannot write to standard output"), "{args}");
    }
}
