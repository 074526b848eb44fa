//! The commands `new`, `export`, `check` and `colliders`, and `import --link`.

use std::fs;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use tilewright::Property;

use super::{output, project};
use crate::files::tmx;
use crate::render::{COLORS, Project};

fn texture(project: &Project, name: &str, color: [u8; 4]) {
    RgbaImage::from_pixel(16, 16, Rgba(color)).save(project.path(name)).unwrap();
}

#[test]
fn new_and_import_with_links() {
    let project = project();
    texture(&project, "sea.png", COLORS[2]);
    texture(&project, "grass.png", COLORS[1]);
    output(&project, "new isle sea.png grass.png --size 3x2 --tile-size 8");
    let picture = project.render("isle/map.toml");
    assert_eq!((picture.dimensions(), picture[(12, 8)].0), ((24, 16), COLORS[2]));
    assert!(project.path("isle/map-ground.png").is_file());

    output(&project, "import isle/map.toml -o linked.tilewright --link");
    texture(&project, "isle/sea.png", COLORS[0]);
    assert_eq!(project.render("linked.tilewright")[(12, 8)].0, COLORS[0]);
}

#[test]
fn export() {
    let project = project();
    for (args, made, size) in [
        ("map.toml -o a.tmx", "a.tmx", (24, 16)),
        ("map.toml --output a.tmj --strict", "a.tmj", (24, 16)),
        ("map.toml -o a.tmx --force --region -8,0,24,8", "a.tmx", (16, 8)),
        ("map.toml -o b.tmx --region 1,0,1,2cells", "b.tmx", (8, 16)),
        ("p.ldtk -o c.tmx --level yard", "c.tmx", (24, 8)),
        ("p.ldtk -o d.tmx --world caves", "d.tmx", (32, 8)),
        ("p.ldtk -o e.tmx", "e.world", (40, 8)),
    ] {
        output(&project, &format!("export {args}"));
        assert_eq!(project.render(&format!("{made} --hide-layer secret")).dimensions(), size, "{args}");
    }
    assert!(project.path("e-Yard.tmx").is_file());
    assert!(project.refusal(project.command("export map.toml -o a.tmx"), 1).contains("--force"));
    project.write("fog.toml", "tile_size = 8\nlayer = [{ name = 'a', colors = 'tiles.png', smooth = true }]");
    assert!(project.refusal(project.command("export fog.toml -o f.tmx --strict"), 1).contains("--strict"));
}

#[test]
fn the_names_that_an_export_gives() {
    let project = project();
    project.write("cost.toml", "tile_size = 8\nlayer = [{ name = 'a', numbers = 'land.csv' }]");
    for (map, name, value) in
        [("land", "terrain", Property::Text("grass".into())), ("cost", "value", Property::Int(2))]
    {
        output(&project, &format!("export {map}.toml -o {map}.tmx"));
        let map = tilewright::load(project.path(&format!("{map}.tmx"))).unwrap();
        let (tileset, index) =
            map.tile_source(map.layers()[0].stack(tilewright::Cell::new(1, 0))[0].tile()).unwrap();
        assert_eq!(tileset.tile_metadata(index).unwrap().properties().get(name), Some(&value));
    }
    assert!(project.path("land.tmx.baked.png").is_file());
    assert_eq!(tilewright::load(project.path("land.tmx")).unwrap().tilesets()[0].name(), "baked");
}

#[test]
fn check() {
    let project = project();
    let door = "<properties><property name='door' type='object' value='9'/></properties>";
    for (kind, text, target) in [
        ("missing_file", tmx("gone.png", ""), Some("gone.png")),
        ("letter_case", tmx("Tiles.png", ""), Some("Tiles.png")),
        ("broken_reference", tmx("tiles.png", door), None),
        ("unknown_tile", tmx("tiles.png", "").replace("1,2", "1,99"), None),
        ("invalid", tmx("tiles.png", "").replace("1,2", "1"), None),
    ] {
        project.write("m.tmx", &text);
        let run = project.run("check m.tmx map.toml --json");
        let found: Value = serde_json::from_slice(&run.stdout).unwrap();
        assert_eq!((run.status.code(), &found["warnings"]), (Some(1), &json!([])));
        assert_eq!(found["maps"], json!(["m.tmx", "map.toml"]));
        let problem = &found["problems"][0];
        let line = if kind == "broken_reference" { Value::Null } else { json!(1) };
        let expected = [json!(kind), json!("m.tmx"), line, json!(target), json!(["m.tmx"])];
        assert_eq!(
            ["kind", "file", "line", "target", "maps"].map(|key| problem.get(key).cloned()),
            expected.map(Some)
        );
        assert!(problem["message"].is_string());
    }
    fs::create_dir(project.path("maps")).unwrap();
    project.write("maps/new.tmx", &tmx("../tiles.png", "").replace("<map ", "<map version='99.0' "));
    assert!(output(&project, "check maps --json").contains("99.0"));
    assert!(project.refusal(project.command("check maps --strict"), 1).contains("--strict"));
}

#[test]
fn colliders() {
    let project = project();
    let points = |args: &str| -> Vec<[f64; 2]> {
        let mut found: Value = serde_json::from_str(&output(&project, &format!("colliders {args}"))).unwrap();
        serde_json::from_value::<Vec<Vec<_>>>(found["outlines"].take()).unwrap().concat()
    };
    for (args, right) in [
        ("map.toml --blocked colors:1", 16.0),
        ("map.toml --blocked colors:1,secret", 24.0),
        ("map.toml --blocked floor --region -4,0,9,8", 5.0),
        ("map.toml --blocked floor --region 0,0,1,1cells", 8.0),
        ("p.ldtk --blocked walls", 24.0),
        ("p.ldtk --blocked walls --level hall", 8.0),
        ("p.ldtk --blocked walls --world caves", 8.0),
    ] {
        assert_eq!(points(args).iter().map(|it| it[0]).reduce(f64::max), Some(right), "{args}");
    }
    project.write("land.csv", "1,1,1\n1,2,1\n1,1,1");
    assert_eq!(points("land.toml --blocked grass").len(), 4);
    assert!(points("land.toml --blocked grass --drawn-edges").len() > 4);
}
