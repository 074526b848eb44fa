//! `render` and `info` on a project of several levels.

use serde_json::{Value, json};

use crate::render::{CLEAR, COLORS, Project, assert_pixels};

const WORLD: [u8; 4] = [16, 32, 48, 255];
const LEVEL: [u8; 4] = [64, 80, 96, 255];

/// 12x8 pixels, so that the second of its two tiles is cut in half. A tile is its x and its index in `COLORS`.
fn level(name: &str, [x, y, depth]: [i32; 3], tiles: &[[i32; 2]]) -> Value {
    let tiles: Vec<_> = tiles.iter().map(|[x, index]| json!({"px": [x, 0], "src": [8 * index, 0]})).collect();
    json!({
        "identifier": name, "uid": 0, "worldX": x, "worldY": y, "worldDepth": depth, "pxWid": 12, "pxHei": 8,
        "__bgColor": "#405060",
        "layerInstances": [{
            "__identifier": "Walls", "__type": "Tiles", "__cWid": 2, "__cHei": 1, "__gridSize": 8,
            "__tilesetDefUid": 1, "layerDefUid": 0, "gridTiles": tiles,
        }],
    })
}

pub fn project(version: &str) -> Project {
    let town = [
        level("Attic", [-2, 0, 1], &[[0, 2]]),
        level("Hall", [-10, -4, 0], &[[0, 0], [8, 1]]),
        level("Yard", [20, 0, 0], &[[8, 0]]),
    ];
    let caves = [level("Pit", [-1, -1, 0], &[[0, 1], [3, 2]]), level("Lake", [-1, -1, 0], &[[0, 0], [8, 0]])];
    let tileset =
        json!({"uid": 1, "identifier": "T", "relPath": "tiles.png", "pxWid": 32, "tileGridSize": 8});
    let file = json!({
        "jsonVersion": version, "bgColor": "#102030", "defaultGridSize": 8, "defs": {"tilesets": [tileset]},
        "worlds": [
            {"identifier": "Town", "worldLayout": "Free", "levels": town},
            {"identifier": "Caves", "worldLayout": "LinearHorizontal", "levels": caves},
        ],
    });
    let project = Project::new();
    project.write("p.ldtk", &file.to_string());
    project
}

#[test]
fn levels_are_drawn_at_their_places_by_depth_and_clipped() {
    let (project, [red, green, blue, _]) = (project("1.5.3"), COLORS);
    for backend in ["cpu", "gpu"] {
        let render = |options: &str| project.render(&format!("p.ldtk --backend {backend} {options}"));
        let town =
            [(0, 0, red), (11, 3, green), (12, 3, WORLD), (11, 4, blue), (16, 4, LEVEL), (41, 11, red)];
        assert_pixels(&render(""), (42, 12), &town);
        assert_pixels(&render("--background none"), (42, 12), &[(12, 3, CLEAR), (16, 4, CLEAR), (0, 0, red)]);
        assert_pixels(&render("--scale 3"), (126, 36), &[(35, 11, green), (36, 11, WORLD), (35, 12, blue)]);
        assert_pixels(
            &render("--world caves"),
            (24, 8),
            &[(2, 0, green), (3, 0, blue), (11, 0, LEVEL), (12, 0, red)],
        );
        assert_pixels(&render("--level hall"), (12, 8), &[(0, 0, red), (11, 7, green)]);
        assert_pixels(&render("--level Lake --region 10,0,4,1"), (4, 1), &[(1, 0, red), (2, 0, LEVEL)]);
        assert_pixels(&render("--level Yard --hide-layer walls"), (12, 8), &[(11, 0, LEVEL)]);
    }
}

#[test]
fn a_shrunken_world_is_the_mean_of_its_whole_picture() {
    let project = project("1.5.3");
    let whole = project.render("p.ldtk --world Caves --background none");
    for backend in ["cpu", "gpu"] {
        let small = project
            .render(&format!("p.ldtk --world Caves --background none --scale 0.125 --backend {backend}"));
        let mean = |x: u32| {
            let block: Vec<[u8; 4]> = (8 * x..8 * x + 8).map(|x| whole.get_pixel(x, 0).0).collect();
            let sum = |at: usize| block.iter().map(|pixel| u32::from(pixel[at])).sum::<u32>();
            [0, 1, 2].map(|at| sum(at) * 255 / sum(3)).into_iter().chain([sum(3) / 8]).map(|it| it as u8)
        };
        let pixels = [0, 1, 2].map(|x| (x, 0, mean(x).collect::<Vec<_>>().try_into().unwrap()));
        assert_pixels(&small, (3, 1), &pixels);
    }
}

#[test]
fn info_sums_the_levels_that_would_be_drawn() {
    let project = project("1.5.3");
    let info = |options| -> Value {
        serde_json::from_slice(&project.run(&format!("info p.ldtk --json {options}")).stdout).unwrap()
    };
    let town = info("");
    assert_eq!(town["canvas"], json!({"x": -10, "y": -4, "width": 42, "height": 12}));
    assert_eq!((&town["width"], town["layers"].as_array().unwrap().len()), (&json!(6), 1));
    assert_eq!((&town["levels"][4]["name"], &town["levels"][4]["world"]), (&json!("Lake"), &json!("Caves")));
    assert_eq!(info("--level Lake")["canvas"], json!({"x": 0, "y": 0, "width": 12, "height": 8}));
}

#[test]
fn unknown_names_list_the_known_and_warnings_are_printed() {
    let project = project("9.0.0");
    let refusal =
        |options| project.refusal(project.command(&format!("render p.ldtk -o out.png {options}")), 1);
    assert!(refusal("--world Town --level Pit").contains("the levels are: Attic, Hall, Yard"));
    assert!(refusal("--world Sky").contains("no world is named \"Sky\"; the worlds are: Town, Caves"));
    assert!(refusal("--strict").contains("--strict makes a warning an error"));
    for command in ["info p.ldtk", "render p.ldtk -o out.png"] {
        let output = project.run(command);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.success() && message.starts_with("warning: p.ldtk: the project is from LDtk 9")
        );
        assert_eq!(message.lines().count(), 1);
    }
}
