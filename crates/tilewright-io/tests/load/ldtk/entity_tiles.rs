//! The tiles of entities.

use serde_json::{Value, json};
use tilewright_core::{Map, Object, Property};
use tilewright_io::{LoadOptions, Project};

use super::*;

/// An entity of this size, with its pivot at the bottom right, that shows the first two tiles of the second row.
fn with_entity(mode: &str, [width, height]: [u32; 2], tileset: u32) -> Value {
    let tile = json!({"tilesetUid": tileset, "x": 0, "y": 4, "w": 8, "h": 4});
    let entity = json!({
        "__identifier": "E", "px": [9, 9], "width": width, "height": height, "__pivot": [1, 1], "__tile": tile,
        "fieldInstances": [{"__identifier": "icon", "__type": "Tile", "__value": tile}],
    });
    let mut project = one_level(vec![layer("Entities", json!({"entityInstances": [entity]}))]);
    project["defs"]["entities"] = json!([{"identifier": "E", "tileRenderMode": mode, "tileOpacity": 0.5, "nineSliceBorders": [1, 5, 1, 1]}]);
    project
}

fn only_object(map: &Map) -> &Object {
    &map.layers()[0].objects()[0]
}

#[test]
fn a_tile_fits_its_entity_as_the_definition_says() {
    let folder = Folder::new();
    // The bottom row of each image, with `.` for a clear pixel, and its number of rows.
    for (mode, size, row, rows) in [
        ("Stretch", [3, 9], "44445555", 4),
        ("FitInside", [20, 8], "..44445555", 4),
        ("Cover", [12, 8], "445555", 4),
        ("Repeat", [10, 5], "4444555544", 5),
        ("FullSizeCropped", [5, 6], "45555", 6),
        ("FullSizeUncropped", [2, 2], "44445555", 4),
        ("NineSlice", [11, 7], "44444445555", 7),
    ] {
        let project = with_entity(mode, size, 9);
        assert_eq!(only_object(&load(&folder, &project)).tile(), None);

        let options = LoadOptions::default().entity_tiles(true);
        let map =
            Project::open_blocking_with(folder.path("p.ldtk"), &options).unwrap().load_blocking(0).unwrap();
        let object = only_object(&map);
        let (tileset, index) = map.tile_source(object.tile().unwrap()).unwrap();
        let image = tileset.tile_image(index).unwrap();
        let pixels = image.rgba().as_chunks::<4>().0.rchunks(image.size()[0] as usize).next().unwrap();
        let shown: String =
            pixels.iter().map(|it| if it[3] == 0 { '.' } else { char::from(b'0' + it[0]) }).collect();
        assert_eq!((&shown[..], image.size()[1], object.opacity()), (row, rows, 0.5), "{mode}");
        assert_eq!(object.size(), if mode == "FullSizeUncropped" { [8, 4] } else { size }.map(f64::from));
    }
}

#[test]
fn a_built_in_icon_is_a_warning_and_names_no_tileset() {
    let mut project = with_entity("FitInside", [4, 4], 2);
    let icons = tileset(json!({"uid": 2, "identifier": "Icons", "relPath": null, "embedAtlas": "LdtkIcons"}));
    project["defs"]["tilesets"].as_array_mut().unwrap().push(icons);
    let (map, warnings) = load_warned(&Folder::new(), &project);
    assert!(only_object(&map).properties().iter().eq([("icon", &Property::Null)]));
    assert!(
        matches!(&warnings[..], [only] if only.starts_with("tileset \"Icons\" has no image")),
        "{warnings:?}"
    );
}
