//! `path`, run as users run it.

use std::process::{Command, Output};

use serde_json::json;
use tempfile::TempDir;

use crate::render::Project;

const MAP: &str = "type octile\nheight 4\nwidth 6\nmap\n..@..T\n.S@.T.\n.G...W\nOOOOOO\n";
const SCENARIOS: &str = "version 1\n0\tmaps/my map.map\t6\t4\t0\t0\t3\t0\t6.41421356\n\
                         0\tm.map\t6\t4\t0\t0\t5\t1\t0\n0 m.map 6 4 1 1 1 1 0\n";
const MANIFEST: &str = r#"
tile_size = 8
layer = [{ name = "Floor", tiles = "floor.csv", tileset = "tiles.png" }, { name = "toll", numbers = "toll.csv" }]
"#;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("a.map", MAP);
        folder.write("a.scen", SCENARIOS);
        folder.write("map.toml", MANIFEST);
        folder.write("floor.csv", "1,2,1\n1,0,1\n1,1,1\n");
        folder.write("toll.csv", "0,9,0\n0,2,0\n0,0,0\n");
        image::RgbImage::new(16, 8).save(folder.0.path().join("tiles.png")).unwrap();
        folder
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn run(&self, args: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tilewright"));
        command.current_dir(self.0.path()).arg("path").args(args.split_whitespace()).output().unwrap()
    }

    #[track_caller]
    fn answer(&self, args: &str) -> String {
        let output = self.run(args);
        assert!(output.status.success(), "{args}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn cost(&self, args: &str) -> String {
        self.answer(args).lines().next().unwrap().into()
    }

    #[track_caller]
    fn refuses(&self, args: &str, status: i32, words: &str) {
        let output = self.run(args);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && output.stdout.is_empty(), "{args}: {output:?}");
        assert!(message.contains(words), "{args}: {message}");
    }
}

#[test]
fn a_path_is_its_cost_and_then_its_cells() {
    let folder = Folder::new();
    assert_eq!(folder.answer("a.map --from 1,0 --to 3,1"), "5\n1,0\n1,1\n1,2\n2,2\n3,2\n3,1\n");
    let json: serde_json::Value =
        serde_json::from_str(&folder.answer("a.map --from 3,2 --to 5,2 --nearest --json")).unwrap();
    assert_eq!(json, json!({ "cost": 1.0, "reached": false, "cells": [[3, 2], [4, 2]] }));
    let moves = ["edges", "diagonals", "cut-corners"];
    let costs = moves.map(|moves| folder.cost(&format!("a.map --from 0,0 --to 3,0 --moves {moves}")));
    assert_eq!(costs, ["7", "6.414214", "5.242641"]);
    assert_eq!(folder.cost("a.map --from 4,0 --to 5,1 --moves squeeze"), "1.414214");
}

#[test]
fn names_stand_for_terrains_layers_numbers_and_tiles() {
    let folder = Folder::new();
    assert_eq!(folder.cost("a.map --from 1,0 --to 3,0 --cost Wall=2"), "3");
    assert_eq!(folder.cost("a.map --from 1,0 --to 1,2 --blocked swamp"), "4");
    for (options, cost) in [
        ("", "2"),
        ("--blocked toll", "6"),
        ("--blocked toll:9", "4"),
        ("--cost toll", "5"),
        ("--cost toll=2 --cost floor=3", "5"),
        ("--blocked tiles.png:1,empty", "6"),
    ] {
        assert_eq!(
            folder.cost(&format!("map.toml --from 0,0 --to 2,0 --moves 4 {options}")),
            cost,
            "{options}"
        );
    }
}

#[test]
fn an_ldtk_level_is_chosen_and_its_values_are_named() {
    let folder = Folder::new();
    let level = |name: &str, x: i32| {
        json!({
            "identifier": name, "uid": x, "worldX": x, "worldY": 0, "pxWid": 24, "pxHei": 24, "__bgColor": "#405060",
            "layerInstances": [{
                "__identifier": "Walls", "__type": "IntGrid", "__cWid": 3, "__cHei": 3, "__gridSize": 8,
                "layerDefUid": 2, "intGridCsv": [0, 1, 0, 0, 2, 0, 0, 0, 0], "__tilesetDefUid": 1,
                "autoLayerTiles": [{"px": [8, 16], "src": [0, 0]}],
            }],
        })
    };
    let values = json!([
        {"value": 1, "identifier": "stone", "color": "#ffffff"}, {"value": 2, "color": "#ffffff"},
    ]);
    let project = json!({
        "jsonVersion": "1.5.3", "bgColor": "#102030", "defaultGridSize": 8, "worldLayout": "Free",
        "levels": [level("Hall", 0), level("Yard", 100)],
        "defs": {
            "tilesets": [{"uid": 1, "identifier": "T", "relPath": "tiles.png", "pxWid": 16, "tileGridSize": 8}],
            "layers": [{"uid": 2, "gridSize": 8, "intGridValues": values}],
        },
    });
    folder.write("p.ldtk", &project.to_string());
    let walk = "p.ldtk --from 0,0 --to 2,0 --moves 4";
    folder.refuses(walk, 1, "choose one of these 2 with --level");
    assert_eq!(folder.cost(&format!("{walk} --level yard --blocked walls:Stone")), "4");
    assert_eq!(folder.cost(&format!("{walk} --level yard --blocked walls -o out.png")), "6");
    let picture = image::open(folder.0.path().join("out.png")).unwrap().into_rgb8();
    assert_eq!((picture.dimensions(), picture[(12, 20)].0), ((24, 24), [255, 96, 32]));
}

#[test]
fn scenarios_give_a_line_each_however_the_files_were_saved() {
    let folder = Folder::new();
    let windows = |text: &str| format!("\u{feff}{}\r\n", text.replace('\n', " \r\n"));
    folder.write("B.MAP", &windows(MAP));
    folder.write("b.scen", &windows(SCENARIOS));
    for args in ["a.map --scenarios a.scen", "B.MAP --scenarios b.scen"] {
        assert_eq!(folder.answer(args), "6.414214\nnone\n0\n");
    }
}

#[test]
fn the_picture_shows_the_path_over_the_map() {
    let folder = Folder::new();
    folder.answer("a.map --from 1,0 --to 3,1 -o out.png");
    let picture = image::open(folder.0.path().join("out.png")).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (48, 32));
    let [line, ground, wall] = [[255, 96, 32], [232, 226, 208], [44, 46, 56]];
    let middles = [[1, 0], [2, 2], [3, 1], [0, 2], [2, 0]].map(|[x, y]| picture[(8 * x + 4, 8 * y + 4)].0);
    assert_eq!(middles, [line, line, line, ground, wall]);
}

#[test]
fn an_endless_map_has_its_land_made_around_the_path() {
    let folder = Folder::new();
    let map = tilewright_demo::map();
    let start = map.cell_at(map.start()).unwrap();
    let from = format!("demo --from {},{}", start.x, start.y);
    assert!(
        folder.answer(&format!("{from} --to {},{} --nearest", start.x + 20, start.y)).lines().count() > 10
    );
    folder.refuses(&format!("{from} --to 0,0"), 1, "too far apart");
}

#[test]
fn a_refusal_says_why() {
    let folder = Folder::new();
    for (args, status, words) in [
        ("--from 0,0 --to 5,1 -o none.png", 1, "a.map: no path from 0,0 to 5,1: blocked cells part"),
        ("--from 2,0 --to 0,0", 1, "the start is blocked"),
        ("--from 0,0 --to -1,0", 1, "the goal is outside the map, which has 6x4 cells"),
        ("--from 0,0 --to 1,0 --blocked lava", 1, "nothing is named \"lava\"\n  terrains: ground, swamp"),
        ("--from 0,0 --to 1,0 --cost swamp", 1, "--cost swamp=2"),
        ("--from 0,0 --to 1,1 --cost swamp=700000", 1, "more than 650,000"),
        ("--from 0,0 --to 1,0 --cost swamp=0", 2, "from 1"),
        ("--from 0,0", 2, "--to"),
        ("--from 0 --to 1,0", 2, "column and row"),
        ("--scenarios a.map", 1, "a.map: line 1: \"type octile\" is not a scenario"),
        ("--scenarios missing.scen", 1, "missing.scen: file not found"),
    ] {
        folder.refuses(&format!("a.map {args}"), status, words);
    }
    assert!(!folder.0.path().join("none.png").exists());
    for (good, bad, words) in [
        (".S@", ".x@", "line 6, column 2 (cell 1,1): 'x' is not a kind of cell"),
        ("width 6", "width 7", "line 5: the width is 7, but this row has 6"),
        ("height 4", "height 5", "the rows end after 4"),
        ("height 4", "height 3", "line 8: the height is 3, but the rows go on"),
        ("height 4", "height 999999999999", "line 2: the height is from 1 to 131072"),
        ("height 4\n", "", "the width or the height is missing"),
        (MAP, "", "the file ends before its cells begin"),
    ] {
        folder.write("bad.map", &MAP.replace(good, bad));
        folder.refuses("bad.map --from 0,0 --to 1,0", 1, words);
    }
}

#[test]
fn walls_still_block_after_import() {
    let project = Project::new();
    project.write("a.map", "type octile\rheight 2\rwidth 3\rmap\r.@.\r...\r");
    project.write("a.scen", "version 1\r0 a.map 3 2 0 0 2 0 4\r");
    assert!(project.run("import a.map -o a.tilewright").status.success());
    for map in ["a.map", "a.tilewright"] {
        let lengths =
            String::from_utf8(project.run(&format!("path {map} --scenarios a.scen")).stdout).unwrap();
        assert_eq!(lengths.trim().parse(), Ok(4.0), "{map}");
    }
}
