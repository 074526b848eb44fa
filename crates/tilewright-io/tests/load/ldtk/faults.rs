use serde_json::json;

use super::*;

#[test]
fn what_cannot_be_drawn_is_a_warning() {
    let mut project = one_level(vec![
        layer("Sounds", json!({})),
        with(tile_layer(json!([tile(0, 0, 0)])), json!({"__identifier": "Icons", "__tilesetDefUid": 2})),
        tile_layer(json!([tile(0, 0, 16)])),
        layer("IntGrid", json!({"intGridCsv": [0, 0, 0, 0, 0, 4], "layerDefUid": 8})),
    ]);
    project["jsonVersion"] = "1.6.0".into();
    project["defs"]["layers"] = json!([{"uid": 8, "gridSize": 4, "parallaxFactorX": 0.25}]);
    let icons = tileset(json!({"uid": 2, "relPath": null, "embedAtlas": "LdtkIcons"}));
    let unused = tileset(json!({"uid": 3, "identifier": "Unused", "relPath": "gone.png"}));
    project["defs"]["tilesets"].as_array_mut().unwrap().extend([icons, unused]);
    project["levels"][0]["fieldInstances"] =
        json!([{"__identifier": "f", "__type": "Curve", "__value": [1]}]);
    let (map, warnings) = load_warned(&Folder::new(), &project);
    let starts = [
        "the project is from LDtk 1.6.0",
        "field \"f\" cannot be read as Curve",
        "tileset \"Unused\" is left out",
        "layer \"L\": it is drawn at full size",
        "layer \"L\": the IntGrid value 4 has no colour",
        "layer \"L\": tiles that are not in its tileset's image",
        "layer \"Icons\": its tiles are left out",
        "layer \"L\": it is left out, as its type \"Sounds\"",
    ];
    assert_eq!(warnings.len(), starts.len(), "{warnings:#?}");
    assert!(warnings.iter().zip(starts).all(|(warning, start)| warning.starts_with(start)), "{warnings:#?}");
    assert_eq!(map.layers()[1].parallax(), [0.75, 1.0]);
    assert_eq!(map.parallax_origin(), map.start());
}

#[test]
fn faults_name_their_file_and_cause() {
    let (folder, good) = (Folder::new(), one_level(vec![tile_layer(json!([tile(0, 0, 0)]))]));
    for (pointer, value, part) in [
        ("/defs/tilesets/0/relPath", json!("gone.png"), "gone.png: file not found\n  named in p.ldtk"),
        ("/defs/tilesets/0/relPath", json!("."), "this is a folder"),
        ("/defs/tilesets/0/tileGridSize", json!(0), "p.ldtk: tileset \"Reds\": its tiles are 0 pixels wide"),
        ("/defs/tilesets/0/tileGridSize", json!(4_000_000_000u32), "pixels is the most"),
        ("/defs/layers/0/gridSize", json!(0), "p.ldtk: a cell cannot be 0x0"),
        ("/jsonVersion", json!("0.7.2"), "p.ldtk: the project is from LDtk 0.7.2"),
        ("/bgColor", json!("blue"), "this is not what LDtk writes: \"blue\" is not a colour"),
        ("/levels", json!([]), "p.ldtk: the project has no levels"),
        ("/levels", json!(vec![level("A", vec![]); 16_385]), "too many levels: 16384 is the most"),
        ("/levels/0/pxWid", json!(4_000_000_000u32), "level \"A\": it cannot have 1000000000x2 cells"),
        ("/levels/0/layerInstances", json!(null), "level \"A\": it has no layers and names no file"),
        ("/levels/0/layerInstances", json!(vec![tile_layer(json!([])); 1025]), "too many layers"),
        ("/levels/0/layerInstances/0/__gridSize", json!(0), "level \"A\", layer \"L\": a cell cannot be 0x0"),
        ("/levels/0/layerInstances/0/__type", json!("IntGrid"), "it has 6 cells, but 0 IntGrid values"),
    ] {
        let mut project = good.clone();
        *project.pointer_mut(pointer).unwrap() = value;
        assert_refused(&folder, &project, part);
    }
    let half = folder.write("half.ldtk", &good.to_string()[..200]).open("half.ldtk").unwrap_err();
    assert_eq!(half, "half.ldtk: line 1, column 200: the file ends too early: it may be only half saved");
}

#[test]
fn a_field_cannot_take_far_more_memory_than_its_file() {
    let field = json!({"__identifier": "f", "__type": "Array<Int>", "__value": vec![0; 1 << 20]});
    let level = with(level("A", vec![]), json!({"fieldInstances": [field]}));
    assert_refused(&Folder::new(), &project(vec![level]), "too many entities and values of fields");
    let mut tagged = one_level(vec![]);
    tagged["defs"]["tilesets"][0]["tags"] = json!(vec![""; (1 << 20) + 1]);
    assert_refused(&Folder::new(), &tagged, "a list of more than 1048576 members");
}

fn pointers(value: &Value, prefix: &str) -> Vec<String> {
    let inside = |key: &dyn std::fmt::Display, value| pointers(value, &format!("{prefix}/{key}"));
    let below: Vec<String> = match value {
        Value::Object(map) => map.iter().flat_map(|(key, value)| inside(key, value)).collect(),
        Value::Array(list) => list.iter().enumerate().flat_map(|(at, value)| inside(&at, value)).collect(),
        _ => Vec::new(),
    };
    below.into_iter().chain([prefix.into()]).collect()
}

#[test]
fn any_values_anywhere_give_a_map_that_draws_or_an_error() {
    let field = json!({"__identifier": "f", "__type": "Array<Point>", "__value": [{"cx": 1, "cy": 2}]});
    let entity =
        json!({"__identifier": "E", "px": [1, 2], "width": 3, "height": 4, "fieldInstances": [field]});
    let tiles = json!([tile(0, 0, 1), with(tile(1, 0, 2), json!({"a": 0.5, "f": 3}))]);
    let mut good = one_level(vec![
        layer("Entities", json!({"entityInstances": [entity]})),
        with(tile_layer(tiles), json!({"__pxTotalOffsetX": 1, "__opacity": 1})),
        layer("IntGrid", json!({"intGridCsv": [1, 0, 7, 0, 0, 1]})),
    ]);
    good["defs"]["tilesets"][0] =
        tileset(json!({"padding": 0, "spacing": 0, "customData": [{"tileId": 1, "data": ""}]}));
    let background = json!({"bgRelPath": "b.png", "bgPos": "Cover", "bgPivotX": 0.5, "worldX": 0});
    good["levels"][0] = with(good["levels"][0].take(), background);
    let odd =
        json!([0, -1, 1, 3, 17, 1024, 131_072, i32::MAX, i32::MIN, u32::MAX, 0.5, 1e300, "", null, [], {}]);
    let (folder, places, mut random) = (Folder::new(), pointers(&good, ""), fastrand::Rng::with_seed(5));
    let mut loaded = 0;
    for _ in 0..1500 {
        let mut project = good.clone();
        for _ in 0..random.usize(1..3) {
            if let Some(place) = project.pointer_mut(random.choice(&places).unwrap()) {
                *place = random.choice(odd.as_array().unwrap()).unwrap().clone();
            }
        }
        if let Ok(map) = folder.write("p.ldtk", project.to_string()).open("p.ldtk") {
            super::drawing::picture(&map);
            loaded += 1;
        }
    }
    assert!((100..1400).contains(&loaded), "{loaded}");
}
