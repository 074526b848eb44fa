//! Every flag, key and feature that a release has offered. A release adds to these tests, and nothing takes from
//! them. Each name is used for real and must have its effect; the other tests hold the details.

mod authoring;
mod features;
mod flags;
mod json;
mod loading;
mod manifest;
mod pictures;
mod properties;
mod rules;

use serde_json::json;

use crate::render::Project;

/// Beside `map.toml`, it has two terrains in `land.toml`, and in `p.ldtk` the worlds Town (with the levels Hall and
/// Yard) and Caves (with Pit).
fn project() -> Project {
    let project = Project::new();
    let terrain = |name, x| {
        format!(
            "[[terrain]]\nname = '{name}'\nimage = 'tiles.png'\nregion = [{x}, 0, 8, 8]\nlayout = 'plain'\n"
        )
    };
    let waves = "frames = [{ ms = 100 }, { region = [0, 0, 8, 8], ms = 100 }]\n";
    let layer = "[[layer]]\nname = 'land'\nterrain = 'land.csv'";
    project.write(
        "land.toml",
        &format!("tile_size = 8\n{}{waves}{}{layer}", terrain("sea", 16), terrain("grass", 8)),
    );
    project.write("land.csv", "1,2");

    let level = |name, x, width| {
        let layer = json!({
            "__identifier": "Walls", "__type": "Tiles", "__cWid": width / 8, "__cHei": 1, "__gridSize": 8,
            "__tilesetDefUid": 1, "layerDefUid": 0, "gridTiles": [{"px": [0, 0], "src": [0, 0]}],
        });
        json!({
            "identifier": name, "uid": width, "worldX": x, "worldY": 0, "worldDepth": x / 16, "pxWid": width,
            "pxHei": 8, "layerInstances": [layer],
        })
    };
    let tileset =
        json!({"uid": 1, "identifier": "T", "relPath": "tiles.png", "pxWid": 32, "tileGridSize": 8});
    let file = json!({
        "jsonVersion": "1.5.3", "defaultGridSize": 8, "defs": {"tilesets": [tileset]},
        "worlds": [
            {"identifier": "Town", "worldLayout": "Free", "levels": [level("Hall", 0, 16), level("Yard", 16, 24)]},
            {"identifier": "Caves", "worldLayout": "Free", "levels": [level("Pit", 0, 32)]},
        ],
    });
    project.write("p.ldtk", &file.to_string());
    project
}

/// The standard output of a run that must succeed.
#[track_caller]
fn output(project: &Project, args: &str) -> String {
    let output = project.run(args);
    assert!(output.status.success(), "{args}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
