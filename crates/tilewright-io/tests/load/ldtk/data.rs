use serde_json::json;
use tilewright_core::{Cell, Color, Id, LayerKind, MapPoint, Property, Reference};
use tilewright_io::Side;

use super::*;
use crate::folder::numbers;

fn corners(project: &Project) -> Vec<[f64; 4]> {
    let bounds = project.levels().iter().map(|level| level.bounds().unwrap());
    bounds.map(|[min, max]| [min.x, min.y, max.x, max.y]).collect()
}

#[test]
fn levels_lie_where_their_layout_puts_them() {
    let placed = |name, x, y| with(level(name, vec![]), json!({"worldX": x, "worldY": y}));
    let (folder, base) = (Folder::new(), project(vec![placed("A", -1, -1), placed("B", 40, -8)]));
    for (layout, expected) in [
        ("Free", [[-1.0, -1.0, 11.0, 7.0], [40.0, -8.0, 52.0, 0.0]]),
        ("GridVania", [[-1.0, -1.0, 11.0, 7.0], [40.0, -8.0, 52.0, 0.0]]),
        ("LinearHorizontal", [[0.0, 0.0, 12.0, 8.0], [12.0, 0.0, 24.0, 8.0]]),
        ("LinearVertical", [[0.0, 0.0, 12.0, 8.0], [0.0, 8.0, 12.0, 16.0]]),
    ] {
        let mut project = open(&folder, &with(base.clone(), json!({"worldLayout": layout})));
        assert_eq!(corners(&project), expected, "{layout}");
        assert_eq!(project.load_blocking(1).unwrap().origin(), MapPoint::new(expected[1][0], expected[1][1]));
    }
}

#[test]
fn each_world_has_its_own_levels_and_neighbours() {
    let neighbours = json!([{"levelIid": "iid-C", "dir": ">"}, {"levelUid": 5, "dir": "sw"}]);
    let b = with(level("B", vec![]), json!({"__neighbours": neighbours, "worldDepth": -1}));
    let c = with(level("C", vec![]), json!({"uid": 5}));
    let worlds = json!([
        {"identifier": "Over", "iid": "w1", "worldLayout": "LinearVertical", "levels": [level("A", vec![])]},
        {"identifier": "Under", "iid": "w2", "worldLayout": "LinearVertical", "levels": [b, c]},
    ]);
    let project =
        open(&Folder::new(), &with(project(vec![]), json!({"worlds": worlds, "worldLayout": null})));
    let under = &project.worlds()[1];
    assert_eq!((under.name(), under.levels(), under.background()), ("Under", 1..3, Color::rgb(16, 32, 48)));
    assert_eq!(corners(&project)[1..], [[0.0, 0.0, 12.0, 8.0], [0.0, 8.0, 12.0, 16.0]]);
    let b = &project.levels()[project.find_level("B").unwrap()];
    let neighbors: Vec<_> = b.neighbors().iter().map(|it| (it.level(), it.side())).collect();
    assert_eq!((b.depth(), neighbors), (-1, vec![(2, Side::Above), (2, Side::SouthWest)]));
}

#[test]
fn a_separate_level_is_read_only_when_it_is_loaded() {
    let folder = Folder::new();
    let stub = |name: &str| {
        with(
            level(name, vec![]),
            json!({"layerInstances": null, "externalRelPath": format!("p\\{name}.ldtkl")}),
        )
    };
    let whole = level("é", vec![tile_layer(json!([tile(4, 0, 2)]))]);
    folder.write("p/é.ldtkl", format!("\u{feff}{whole:#}").replace('\n', "\r\n"));
    let mut project = open(&folder, &project(vec![stub("gone"), stub("é")]));
    assert_eq!(project.files().len(), 1);
    assert_eq!(numbers(&project.load_blocking(1).unwrap()), [0, 3, 0, 0, 0, 0]);
    assert!(project.files().eq(["p.ldtk", "a.png", "p/é.ldtkl"].map(|name| folder.path(name))));
    let message = folder.open("p.ldtk").unwrap_err().replace('\\', "/");
    assert_eq!(message, "p/gone.ldtkl: file not found\n  named in p.ldtk");
}

#[test]
fn a_project_named_json_is_known_by_its_contents() {
    let folder = Folder::new();
    folder.write("P.JSON", one_level(vec![tile_layer(json!([tile(0, 4, 5)]))]).to_string());
    assert_eq!(numbers(&folder.open("P.JSON").unwrap()), [0, 0, 0, 6, 0, 0]);
}

#[test]
fn an_int_grid_gives_its_numbers_under_the_name_of_its_tiles() {
    let keys =
        json!({"intGridCsv": [1, 0, 7, 0, 0, 1], "__tilesetDefUid": 9, "autoLayerTiles": [tile(0, 0, 1)]});
    let map = load(&Folder::new(), &one_level(vec![layer("IntGrid", keys)]));
    let layers: Vec<_> = map.layers().iter().map(|layer| (layer.name(), layer.kind())).collect();
    assert_eq!(layers, [("L", LayerKind::Numbers), ("L", LayerKind::Tiles)]);
    assert_eq!(numbers(&map), [1, 0, 7, 0, 0, 1]);
    assert!(map.layers()[0].metadata().properties().iter().eq([("water", &Property::Int(7))]));
}

#[test]
fn fields_keep_their_types() {
    let class = |value: &str| Property::Enum { name: "Class".into(), value: value.into() };
    let cases = [
        ("Int", json!(-3), Property::Int(-3)),
        ("Float", json!(2), Property::Float(2.0)),
        ("Bool", json!(true), Property::Bool(true)),
        ("Multilines", json!("a\nb"), Property::Text("a\nb".into())),
        ("String", json!(null), Property::Null),
        ("FilePath", json!("../x.ogg"), Property::File("../x.ogg".into())),
        ("Color", json!("#FFB808"), Property::Color(Color::rgb(255, 184, 8))),
        ("Point", json!({"cx": 4, "cy": 17}), Property::Point(Cell::new(4, 17))),
        ("ExternEnum.Class", json!("Mage"), class("Mage")),
        (
            "Array<LocalEnum.Class>",
            json!(["Monk", null]),
            Property::List(vec![class("Monk"), Property::Null]),
        ),
        (
            "Tile",
            json!({"tilesetUid": 9, "x": 4, "y": 8, "w": 8, "h": 4}),
            Property::Tile { tileset: "Reds".into(), origin: [4, 8], size: [8, 4] },
        ),
    ];
    let fields =
        cases.iter().map(|(kind, value, _)| json!({"__identifier": kind, "__type": kind, "__value": value}));
    let level = with(level("A", vec![]), json!({"fieldInstances": fields.collect::<Vec<_>>()}));
    let mut project = open(&Folder::new(), &project(vec![level]));
    let listed = project.levels()[0].metadata().clone();
    assert!(listed.properties().iter().eq(cases.iter().map(|(kind, _, expected)| (*kind, expected))));
    assert_eq!(project.load_blocking(0).unwrap().metadata(), &listed);
}

#[test]
fn a_reference_leads_to_an_entity_of_another_level() {
    let entities = |name: &str, changes| {
        let base = json!({"__identifier": "Door", "iid": name, "px": [6, 8], "width": 4, "height": 6});
        vec![layer("Entities", json!({"entityInstances": [with(base, changes)]}))]
    };
    let to = json!({"__identifier": "to", "__type": "EntityRef", "__value": {"entityIid": "d2", "levelIid": "iid-B"}});
    let a = level("A", entities("d1", json!({"fieldInstances": [to]})));
    let b = level("B", entities("d2", json!({"__pivot": [0.5, 1], "__tags": ["exit"]})));
    let folder = Folder::new();
    let mut project = open(&folder, &project(vec![a, b]));
    let first = project.load_blocking(0).unwrap();
    let reference = Reference::new("d2").with_level("iid-B");
    let door = first.find_object(&Id::from("d1")).unwrap().1;
    assert_eq!(door.properties().get("to"), Some(&Property::Object(reference.clone())));

    let second =
        project.load_blocking(project.find_level_by_id(reference.level().unwrap()).unwrap()).unwrap();
    let door = second.find_object(reference.object()).unwrap().1;
    assert_eq!((door.class(), door.tile(), door.outline()[0]), ("Door", None, MapPoint::new(4.0, 2.0)));
    assert_eq!(door.properties().get("__tags").unwrap().to_string(), "[exit]");
}

#[test]
fn a_tiles_data_stays_with_it_when_the_image_has_grown() {
    let mut project = one_level(vec![]);
    project["defs"]["enums"] = json!([{"uid": 3, "identifier": "Ground"}]);
    project["defs"]["tilesets"][0] = tileset(json!({
        "pxWid": 8, "tagsSourceEnumUid": 3,
        "enumTags": [{"enumValueId": "Ice", "tileIds": [3]}], "customData": [{"tileId": 3, "data": "slips"}],
    }));
    let map = load(&Folder::new(), &project);
    let properties = map.tilesets()[0].tile_metadata(5).unwrap().properties();
    let ice = Property::Enum { name: "Ground".into(), value: "Ice".into() };
    assert_eq!(properties.get("enumTags"), Some(&Property::List(vec![ice])));
    assert_eq!(properties.get("customData"), Some(&Property::Text("slips".into())));
}
