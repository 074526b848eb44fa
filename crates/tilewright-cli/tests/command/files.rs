//! The files that a map reads, and those of them that lie outside its folder.

use std::fs;

use serde_json::{Value, json};
use tilewright::world::{SaveOptions, WorldFile};

use crate::render::Project;

pub fn tmx(image: &str, layers: &str) -> String {
    format!(
        "<map orientation='orthogonal' width='2' height='1' tilewidth='8' tileheight='8'>\
         <tileset firstgid='1' name='t' tilewidth='8' tileheight='8'><image source='{image}'/></tileset>\
         <layer name='floor'><data encoding='csv'>1,2</data></layer>{layers}</map>"
    )
}

/// Has `w.world`, whose levels `town` and `cave` each have an image of that name.
pub fn world() -> Project {
    let project = Project::new();
    for name in ["town", "cave"] {
        fs::copy(project.path("tiles.png"), project.path(&format!("{name}.png"))).unwrap();
        project.write(&format!("{name}.tmx"), &tmx(&format!("{name}.png"), ""));
    }
    let maps = [("town.tmx", 0), ("cave.tmx", 16)].map(|(name, x)| json!({"fileName": name, "x": x, "y": 0}));
    project.write("w.world", &json!({"type": "world", "maps": maps}).to_string());
    project
}

/// Saves `town.tmx` as a world file that reads its art from `link`.
pub fn save_linked(project: &Project, name: &str, link: &str) {
    let map = tilewright::load(project.path("town.tmx")).unwrap();
    WorldFile::create(project.path(name), &map, &SaveOptions::default().link_tileset("t", link)).unwrap();
}

/// The file names in a list that `info --json` gives, sorted.
fn listed(project: &Project, args: &str, key: &str) -> Vec<String> {
    let info: Value = serde_json::from_slice(&project.run(&format!("info --json {args}")).stdout).unwrap();
    let name = |path: &Value| path.as_str().unwrap().rsplit(['/', '\\']).next().unwrap().to_owned();
    let mut names: Vec<_> = info[key].as_array().unwrap().iter().map(name).collect();
    names.sort();
    names
}

#[test]
fn info_lists_every_file() {
    let project = world();
    save_linked(&project, "linked.tilewright", "cave.png");
    for (args, files) in [
        ("map.toml", &["floor.csv", "map.toml", "secret.csv", "tiles.png"][..]),
        ("w.world", &["cave.png", "cave.tmx", "town.png", "town.tmx", "w.world"]),
        ("w.world --level cave", &["cave.png", "cave.tmx", "w.world"]),
        ("linked.tilewright", &["cave.png", "linked.tilewright"]),
        ("demo", &[]),
    ] {
        assert_eq!(listed(&project, args, "files"), files);
        assert!(listed(&project, args, "outside_files").is_empty(), "{args}");
        let text = String::from_utf8(project.run(&format!("info {args}")).stdout).unwrap();
        assert!(files.iter().all(|file| text.contains(&format!("{file}\n"))), "{text}");
    }
}

#[test]
fn outside_files_are_named_and_can_be_refused() {
    let project = world();
    fs::create_dir(project.path("in")).unwrap();
    fs::copy(project.path("tiles.png"), project.path("in/own.png")).unwrap();
    let unused =
        "<tileset firstgid='9' name='u' tilewidth='8' tileheight='8'><image source='../cave.png'/></tileset>";
    project.write("in/unused.tmx", &tmx("own.png", "").replace("<layer", &format!("{unused}<layer")));
    project.write(
        "in/hidden.tmx",
        &tmx("own.png", "<imagelayer visible='0'><image source='../cave.png'/></imagelayer>"),
    );
    save_linked(&project, "in/linked.tilewright", "../cave.png");
    let mut maps = vec!["in/unused.tmx", "in/hidden.tmx", "in/linked.tilewright"];
    if cfg!(unix) {
        #[cfg(unix)]
        std::os::unix::fs::symlink("../cave.png", project.path("in/link.png")).unwrap();
        project.write("in/link.tmx", &tmx("link.png", ""));
        maps.push("in/link.tmx");
    }
    for map in maps {
        assert_eq!(listed(&project, map, "outside_files").len(), 1, "{map}");
        for command in ["import -o out.tilewright --force", "tiles -o site --strict"] {
            let output = project.run(&format!("{command} {map}"));
            let note = String::from_utf8(output.stderr).unwrap();
            assert!(output.status.success() && note.starts_with("note: "), "{command} {map}: {note}");
            assert!(note.contains("cave.png") && !note.contains("own.png"), "{command} {map}: {note}");
        }
        for command in [
            "import -o new.tilewright",
            "tiles -o new",
            "render -o out.png",
            "render -o out.png --voxels",
            "path --from 0,0 --to 1,0",
            "terrain -o out.png",
            "info",
            "view",
        ] {
            let message = project.refusal(project.command(&format!("{command} {map} --no-outside-files")), 1);
            assert!(message.contains(".png") && message.contains("outside"), "{command} {map}: {message}");
        }
    }
    let inside = project.run("import w.world -o w.tilewright --no-outside-files");
    assert!(inside.status.success() && inside.stderr.is_empty(), "{inside:?}");
}

#[test]
fn the_canvas_grows_for_an_image_layer_on_request() {
    let project = Project::new();
    project.write("m.tmx", &tmx("tiles.png", "<imagelayer><image source='tiles.png'/></imagelayer>"));
    assert_eq!(
        ["m.tmx", "m.tmx --grow-canvas"].map(|args| project.render(args).dimensions()),
        [(16, 8), (32, 8)]
    );
}

#[test]
fn text_is_drawn_and_imported_on_request() {
    let project = Project::new();
    let text = "<object id='1' width='16' height='8'><text pixelsize='8' color='#ffffff'>WW</text></object>";
    project.write("m.tmx", &tmx("tiles.png", &format!("<objectgroup>{text}</objectgroup>")));
    assert!(project.refusal(project.command("render m.tmx -o out.png --strict"), 1).contains("--text"));
    let drawn = project.render("m.tmx --text --strict");
    assert!(drawn != project.render("m.tmx"));
    assert!(project.run("import m.tmx --text -o m.tilewright").status.success());
    assert!(drawn == project.render("m.tilewright"));
}
