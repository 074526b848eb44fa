//! Rules and materials in a manifest, and `--run-rules`.

use std::collections::HashSet;

use serde_json::json;
use tilewright::world::{SaveOptions, WorldBytes};

use super::output;
use crate::render::{COLORS, Project};

const KEYS: &str = include_str!("rule_and_material_keys.toml");
const GLOW: &str = "var<private> heat: f32; var<private> center: vec2i; var<private> tint: vec3f;
fn shade(surface: Surface) -> vec3f { return tint * heat; }";

/// Each level of `cave.ldtk` has a seed of its own, and one cell that stores a red tile. Its rule gives a blue one.
fn project() -> Project {
    let project = Project::new();
    project.write("glow.wgsl", GLOW);
    project.write("road.csv", "1,0,0\n0,1,0\n");
    let rule = json!({"uid": 5, "size": 1, "pattern": [1], "tileRectsIds": [[2]]});
    let definition = json!({
        "uid": 3, "identifier": "Walls", "gridSize": 8, "intGridValues": [{"value": 1, "color": "#000000"}],
        "autoRuleGroups": [{"uid": 4, "name": "all", "rules": [rule]}],
    });
    let level = |name, uid: u32| {
        let layer = json!({
            "__identifier": "Walls", "__type": "IntGrid", "__cWid": 1, "__cHei": 1, "__gridSize": 8, "seed": uid,
            "__tilesetDefUid": 1, "layerDefUid": 3, "intGridCsv": [1], "autoLayerTiles": [{"px": [0, 0], "src": [0, 0]}],
        });
        json!({
            "identifier": name, "iid": name, "uid": uid, "worldX": 8 * uid, "worldY": 0, "pxWid": 8, "pxHei": 8,
            "layerInstances": [layer],
        })
    };
    let tileset =
        json!({"uid": 1, "identifier": "T", "relPath": "tiles.png", "pxWid": 32, "tileGridSize": 8});
    let file = json!({
        "jsonVersion": "1.5.3", "worldLayout": "Free", "defs": {"tilesets": [tileset], "layers": [definition]},
        "levels": [level("Top", 10), level("Deep", 11)],
    });
    project.write("cave.ldtk", &file.to_string());
    project
}

/// All that a manifest's map has, in a form that can be compared, or why it does not load.
fn saved(project: &Project, manifest: &str) -> Result<Vec<u8>, String> {
    project.write("map.toml", manifest);
    let map = tilewright::load(project.path("map.toml")).map_err(|error| error.to_string())?;
    Ok(WorldBytes::save(&map, &SaveOptions::default()).unwrap())
}

#[test]
fn every_key_is_read_and_has_an_effect() {
    let project = project();
    let whole = Ok(saved(&project, KEYS).unwrap());
    assert!(saved(&project, KEYS) == whole);
    let lines: Vec<&str> = KEYS.lines().collect();
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| line.contains(" = ")) {
        let without = [&lines[..at], &lines[at + 1..]].concat().join("\n");
        assert!(saved(&project, &without) != whole, "line {}: {line}", at + 1);
    }
}

#[test]
fn each_checker_built_in_material_and_parameter_gives_another_map() {
    let (project, mut seen) = (project(), HashSet::new());
    for checker in ["none", "vertical"] {
        assert!(seen.insert(saved(&project, &KEYS.replace("horizontal", checker)).unwrap()), "{checker}");
    }
    for (material, parameters) in [
        ("water", &["", "strength = 3", "speed = 3", "glint = 3"][..]),
        ("wind", &["", "strength = 3", "speed = 3"]),
        ("palette_swap", &["", "row = 3"]),
        ("cut_out", &["", "center = [3, 3]", "radius = 3", "softness = 3", "opacity = 0.3"]),
    ] {
        for parameter in parameters {
            let keys = format!("'{material}'\nparameters = {{ {parameter} }}");
            assert!(seen.insert(saved(&project, &KEYS.replace("\"water\"", &keys)).unwrap()), "{keys}");
        }
    }
}

#[test]
fn a_material_has_every_field_and_function() {
    let wgsl = "const REACH = 2;
        fn displace(surface: Surface) -> vec2f { return repeat(surface, 4u); }
        fn shade(surface: Surface) -> vec4f {
            let places: array<vec2i, 2> = array(surface.pixel, surface.cell);
            let spans: array<vec2f, 3> = array(surface.position, surface.uv, surface.size);
            let whole: array<u32, 2> = array(surface.id, surface.number);
            let real: array<f32, 2> = array(surface.time, surface.footprint);
            return surface.color + texture_texel(vec2i(texture_size()) - 1) + texture_sample(surface.uv);
        }";
    tilewright::Material::new("all.wgsl", wgsl).unwrap();
    assert!(tilewright::Material::new("all.wgsl", &wgsl.replace("footprint", "shoe")).is_err());
}

#[test]
fn run_rules() {
    let project = project();
    for (flag, color) in [("", COLORS[0]), ("--run-rules", COLORS[2])] {
        assert_eq!(project.render(&format!("cave.ldtk {flag}"))[(0, 0)].0, color);
        for (command, made) in [("import", "out.tilewright"), ("export --level top", "out.tmx")] {
            output(&project, &format!("{command} cave.ldtk {flag} --force -o {made}"));
            assert_eq!(project.render(made)[(0, 0)].0, color, "{command} {flag}");
        }
    }
}
