//! The files that a project names: listing them, and refusing those outside a folder.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use serde_json::json;
use tilewright_io::{Contents, Files, LoadError, LoadOptions, Project, all_files};

use crate::folder::{Folder, layer};

fn tmx(inside: &str) -> String {
    format!("<map orientation='orthogonal' width='1' height='1' tilewidth='4' tileheight='4'>{inside}</map>")
}

fn tileset(image: &str) -> String {
    format!("<tileset firstgid='1' tilewidth='4' tileheight='4'><image source='{image}'/></tileset>")
}

fn world(maps: &[&str]) -> String {
    json!({"maps": maps.iter().map(|name| json!({"fileName": name})).collect::<Vec<_>>()}).to_string()
}

fn ldtk(image: &str, levels: serde_json::Value) -> String {
    let tileset = json!({"uid": 1, "identifier": "T", "relPath": image, "pxWid": 16, "tileGridSize": 4});
    json!({"jsonVersion": "1.5.3", "defs": {"tilesets": [tileset]}, "levels": levels}).to_string()
}

fn level(key: &str, value: serde_json::Value) -> serde_json::Value {
    json!({"identifier": "L", "uid": 0, "pxWid": 4, "pxHei": 4, key: value})
}

#[track_caller]
fn assert_names(folder: &Folder, project: &str, names: &[&str]) {
    let mut project = Project::open_blocking(folder.path(project)).unwrap();
    let before = (project.files().len(), project.warnings().len());
    let expected: BTreeSet<_> = names.iter().map(|name| folder.path(name)).collect();
    assert_eq!(BTreeSet::from_iter(all_files(&mut project)), expected);
    assert_eq!((project.files().len(), project.warnings().len()), before);
}

#[test]
fn all_files_of_a_tiled_world_are_listed_even_if_levels_are_broken() {
    let folder = Folder::new();
    let objects =
        json!([{"template": "t/chest.tx", "properties": {"image": "no file"}, "x": -1.5, "gid": null}]);
    let layers = json!([{"layers": [{"image": "sky.png", "visible": false}, {"objects": objects}]}]);
    folder
        .write("w.world", world(&["a.tmx", "b.tmj", "gone.tmx", "cut.tmx"]))
        .write("a.tmx", tmx("<tileset source='t/s.tsx'/><tileset source=':/automap-tiles.tsx'/>"))
        .write("t/s.tsx", tileset("../a&amp;b.png"))
        .write(
            "b.tmj",
            json!({"layers": layers, "tilesets": [{"tiles": {"0": {"image": "b.png"}}}]}).to_string(),
        )
        .write("t/chest.tx", "<template><tileset source='loop.tsj'/></template>")
        .write("t/loop.tsj", r#"{"source": "loop.tsj", "image": "c.png", "#)
        .write("cut.tmx", format!("<map>{}<layer na", tileset("d.png")));
    let maps = ["w.world", "a.tmx", "b.tmj", "gone.tmx", "cut.tmx", "t/s.tsx", "t/chest.tx", "t/loop.tsj"];
    assert_names(
        &folder,
        "w.world",
        &[&maps[..], &["a&b.png", "sky.png", "b.png", "t/c.png", "d.png"]].concat(),
    );
}

#[test]
fn all_files_of_an_ldtk_project_are_listed() {
    let external = |name: &str| level("externalRelPath", name.into());
    let levels = json!([level("bgRelPath", "b.png".into()), external("p/1.ldtkl"), external("p/gone.ldtkl")]);
    let folder = Folder::new();
    folder.write("p.ldtk", ldtk("a.png", levels)).write("p/1.ldtkl", r#"{"bgRelPath": "sky.png"}"#);
    assert_names(&folder, "p.ldtk", &["p.ldtk", "a.png", "b.png", "p/1.ldtkl", "sky.png", "p/gone.ldtkl"]);
}

fn open_within(folder: &Folder, name: &str) -> Result<Project, LoadError> {
    Project::open_blocking_with(folder.path(name), &LoadOptions::default().within(folder.path("in")))
}

#[track_caller]
fn assert_outside<T: std::fmt::Debug>(result: Result<T, LoadError>) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains("outside the allowed folder") && message.contains("named in"), "{message}");
}

#[test]
fn a_file_outside_the_folder_is_refused_even_if_it_is_unused_hidden_or_missing() {
    let folder = Folder::new();
    folder.sheet("in/a.png", 0).sheet("in2/a.png", 0).write("in/c.csv", "1");
    let absolute = folder.path("a.png").to_str().unwrap().to_owned();
    let mut outside = vec!["../a.png", r"x\..\..\a.png", "../in2/a.png", "../gone.png", &absolute];
    #[cfg(unix)]
    for (target, link, name) in [("../a.png", "in/link.png", "link.png"), ("..", "in/up", "up/a.png")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
        outside.push(name);
    }
    let load_each = |image: &str| {
        let hidden = format!("<imagelayer visible='0'><image source='{image}'/></imagelayer>");
        [
            ("in/unused.tmx", tmx(&tileset(image))),
            ("in/hidden.tmx", tmx(&hidden)),
            ("in/p.ldtk", ldtk(image, json!([level("layerInstances", json!([]))]))),
            (
                "in/m.toml",
                format!("tile_size = 4\n{}", layer(&format!("tiles = 'c.csv'\ntileset = '{image}'"))),
            ),
        ]
        .map(|(name, text)| open_within(folder.write(name, text), name)?.load_blocking(0))
    };
    outside.into_iter().flat_map(load_each).for_each(assert_outside);
    assert!(["a.png", "../in/a.png"].into_iter().flat_map(load_each).all(|map| map.is_ok()));
}

#[test]
fn a_refused_level_stays_refused_and_the_others_load() {
    let folder = Folder::new();
    folder.write("in/w.world", world(&["bad.tmx", "../far.tmx", "good.tmx"])).write("far.tmx", tmx(""));
    folder.write("in/bad.tmx", tmx("<tileset source='s.tsx'/>")).write("in/s.tsx", tileset("../a.png"));
    let mut project = open_within(folder.write("in/good.tmx", tmx("")), "in/w.world").unwrap();
    [0, 0, 1].map(|level| project.load_blocking(level)).into_iter().for_each(assert_outside);
    project.load_blocking(2).unwrap();

    folder.write("in/p.ldtk", ldtk("../a.png", json!([level("layerInstances", json!([]))])));
    let mut project = open_within(&folder, "in/p.ldtk").unwrap();
    [0, 0].map(|level| project.load_blocking(level)).into_iter().for_each(assert_outside);
    assert_eq!(project.warnings().len(), 0);
}

#[test]
fn another_source_of_files_is_never_asked_for_one_outside() {
    struct OneMap(String);
    impl Files for OneMap {
        async fn read(&mut self, path: &Path) -> io::Result<Contents> {
            assert!(path.starts_with("maps"), "{path:?}");
            if path.ends_with("m.tmx") {
                Ok(self.0.clone().into_bytes().into())
            } else {
                Err(io::ErrorKind::NotFound.into())
            }
        }
    }
    let open = |image| {
        let options = LoadOptions::default().within("maps");
        pollster::block_on(Project::open_with(&mut OneMap(tmx(&tileset(image))), "maps/m.tmx", &options))
    };
    open("art/a.png").unwrap();
    ["../a.png", "../../maps/a.png", "/maps/a.png"].map(open).into_iter().for_each(assert_outside);
}

#[cfg(feature = "world")]
#[test]
fn the_images_that_a_world_file_links_to_are_listed_and_refused() {
    use tilewright_io::world::{SaveOptions, WorldFile};

    let folder = Folder::new();
    let map = folder.write("in/c.csv", "1").load("[[tileset]]\nname = 't'\nimage = 'a.png'");
    let options = SaveOptions::default().link_tileset("t", "../a.png");
    WorldFile::create(folder.path("in/w.tilewright"), &map, &options).unwrap();
    let files = all_files(&mut Project::open_blocking(folder.path("in/w.tilewright")).unwrap());
    assert_eq!(files[1..], [folder.path("a.png").canonicalize().unwrap()]);
    assert_outside(open_within(&folder, "in/w.tilewright"));
}
