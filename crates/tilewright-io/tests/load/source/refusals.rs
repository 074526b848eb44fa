//! Saves that must write nothing.

use std::fs;

use png::ColorType;
use tilewright_core::{
    Cell, Color, Flip, Image, LayerKind, Map, MapPoint, Object, TerrainOptions, TilesetOptions,
};
use tilewright_io::Project;
use tilewright_io::world::{SourceFiles, WorldErrorKind};

use super::tiled::tmx;
use super::{open, paint, tile};
use crate::folder::{Folder, header, layer};

fn folder() -> Folder {
    let folder = Folder::new();
    let cells = "<layer name='l'><data encoding='csv'>1,2,3,4,5,6</data></layer>";
    folder
        .write("map.tmx", tmx("", &format!("{cells}<objectgroup name='o'/>")))
        .write("c.csv", "1,2,3\n4,5,6\n");
    let layers = layer("tiles = 'c.csv'\ntileset = 'a.png'") + &layer("numbers = 'n.png'");
    folder.png("n.png", header(3, 2, ColorType::Grayscale, 8), &[0; 6]);
    folder.write("map.toml", format!("tile_size = 4\n{layers}"));
    folder
}

fn art() -> Image {
    Image::from_fn(16, 16, |_, _| Color::WHITE)
}

type Edit = fn(&mut Map);

#[test]
fn an_edit_that_no_source_can_hold_is_refused_with_all_the_others() {
    let edits: [(&str, Edit); 8] = [
        ("the map: a change to its background", |map| _ = map.set_background(Color::WHITE)),
        ("a new place among the layers", |map| map.move_layer(map.layers()[0].id(), 1).unwrap()),
        ("marked as not saved", |map| _ = map.layer_mut(map.layers()[0].id()).set_saved(false)),
        ("a change to its sorting", |map| _ = map.layer_mut(map.layers()[0].id()).set_column_sorted(true)),
        ("layer \"l\": the tints of cells", |map| {
            map.layer_mut(map.layers()[0].id()).set_cell_tint(Cell::new(0, 0), Color::rgb(1, 2, 3)).unwrap();
        }),
        ("cell 1,0: a stack of tiles", |map| {
            let stack = [tile(map, 0, 0).into(); 2];
            map.layer_mut(map.layers()[0].id()).set_stack(Cell::new(1, 0), &stack).unwrap();
        }),
        ("the tileset \"extra\"", |map| {
            let extra = map.add_tileset("extra", &art(), &TilesetOptions::default()).unwrap();
            paint(map, 0, [0, 0], extra.tile(0));
        }),
        ("by 60 degrees", |map| paint(map, 0, [0, 0], tile(map, 0, 0).with_flip(Flip::ROTATE_60))),
    ];
    let folder = folder();
    for (name, (words, edit)) in
        ["map.tmx", "map.toml"].into_iter().flat_map(|name| edits.map(|it| (name, it)))
    {
        folder.refuses_edit(name, words, |map| {
            paint(map, 0, [2, 1], tile(map, 0, 9));
            edit(map);
        });
    }
}

#[test]
fn an_edit_that_this_source_cannot_hold_is_refused() {
    let folder = folder();
    folder.refuses_edit("map.tmx", "only a layer of tiles", |map| _ = map.add_layer("n", LayerKind::Numbers));
    folder.refuses_edit("map.tmx", "XML cannot hold", |map| _ = map.add_layer("\u{1b}", LayerKind::Tiles));
    folder.refuses_edit("map.tmx", "changes to objects", |map| {
        map.layer_mut(map.layers()[1].id()).add_object(Object::new(1, MapPoint::default())).unwrap();
    });
    folder.refuses_edit("map.toml", "has only layers of", |map| _ = map.add_layer("o", LayerKind::Objects));
    folder.refuses_edit("map.toml", "n.png: layer \"l\": cell 1,0: a PNG cannot", |map| {
        paint(map, 1, [1, 0], 65536)
    });
    folder.refuses_edit("map.toml", "does not have the terrain \"mud\"", |map| {
        let mud = map.add_terrain("mud", &art(), &TerrainOptions::default()).unwrap();
        map.add_layer("ground", LayerKind::Terrain);
        paint(map, 2, [0, 0], mud);
    });

    let last_tile: Edit = |map| paint(map, 0, [0, 0], tile(map, 0, 15));
    folder.write("grown.tmx", folder.text("map.tmx").replace("\"101\"", "\"9\""));
    folder.refuses_edit("grown.tmx", "tile 15 of \"a\" has no id", last_tile);
    folder.write("moved.tmx", folder.text("map.tmx").replace("<layer ", "<layer x='1' "));
    folder.refuses_edit("moved.tmx", "cell 0,0 lies outside the layer", last_tile);
    folder.write("shared.toml", folder.text("map.toml").replace("n.png", "./c.csv"));
    folder.refuses_edit("shared.toml", "has its cells in the same file", last_tile);
    let grouped = folder
        .text("map.tmx")
        .replace("<objectgroup name='o'/>", "<group opacity='0.5'><objectgroup/></group>");
    folder.write("group.tmx", grouped).refuses_edit("group.tmx", "inside its group", |map| {
        map.layer_mut(map.layers()[1].id()).set_opacity(0.75);
    });
}

#[test]
fn a_file_that_has_changed_is_left_as_it_is() {
    for (name, changed) in [("map.tmx", "map.tmx"), ("map.toml", "map.toml"), ("map.toml", "c.csv")] {
        let folder = folder();
        let (project, (mut map, mut source)) =
            (Project::open_blocking(folder.path(name)).unwrap(), open(&folder.path(name)));
        paint(&mut map, 0, [0, 0], None::<u32>);
        let (old, time) =
            (folder.text(changed), fs::metadata(folder.path(changed)).unwrap().modified().unwrap());

        // Neither its length nor its time tells.
        folder.write(changed, old.replacen('\n', " ", 1));
        fs::File::options().write(true).open(folder.path(changed)).unwrap().set_modified(time).unwrap();
        let (before, error) = (folder.contents(), source.save(&map).unwrap_err());
        assert_eq!((error.kind(), error.path()), (WorldErrorKind::Conflict, &*folder.path(changed)));
        assert!(folder.contents() == before);

        folder.write(changed, old.clone() + "\n");
        assert_eq!(SourceFiles::new(&project, 0, &map).unwrap_err().kind(), WorldErrorKind::Conflict);
        fs::remove_file(folder.path(changed)).unwrap();
        assert_eq!(source.save(&map).unwrap_err().kind(), WorldErrorKind::Conflict);
        folder.write(changed, old);
        assert_eq!(source.save(&map).unwrap().len(), 1);
    }
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = folder();
    let (mut map, mut source) = open(&folder.path("map.toml"));
    let mut permissions = fs::metadata(folder.path("c.csv")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("c.csv"), permissions).unwrap();
    paint(&mut map, 0, [0, 0], None::<u32>);
    assert!(source.save(&map).unwrap_err().to_string().ends_with("c.csv: the file is read-only"));
}

#[test]
fn only_manifests_and_tiled_maps_are_sources() {
    let map = Map::new([4, 4]).unwrap();
    assert_eq!(SourceFiles::new(&map.clone().into(), 0, &map).unwrap_err().kind(), WorldErrorKind::Invalid);
    let folder = Folder::new();
    let level = r#"{"identifier":"A", "iid":"a", "uid":0, "worldX":0, "worldY":0, "pxWid":4, "pxHei":4, "layerInstances":[]}"#;
    folder.write("a.ldtk", format!(r#"{{"jsonVersion":"1.5.3", "defs":{{}}, "levels":[{level}]}}"#));
    let error =
        SourceFiles::new(&Project::open_blocking(folder.path("a.ldtk")).unwrap(), 0, &map).unwrap_err();
    assert!(error.to_string().ends_with("a.ldtk: an LDtk project is exported, not written"), "{error}");
}

#[test]
fn a_map_that_was_not_given_as_it_was_loaded_is_refused() {
    let folder = folder();
    let early: [Edit; 2] =
        [|map| paint(map, 0, [1, 1], None::<u32>), |map| _ = map.insert_layer(0, "early", LayerKind::Tiles)];
    for (name, edit) in ["map.tmx", "map.toml"].into_iter().flat_map(|name| early.map(|it| (name, it))) {
        let mut project = Project::open_blocking(folder.path(name)).unwrap();
        let (mut map, before) = (project.load_blocking(0).unwrap(), folder.contents());
        edit(&mut map);
        let mut source = SourceFiles::new(&project, 0, &map).unwrap();
        map.layer_mut(map.layers().last().unwrap().id()).set_name("renamed");
        assert_eq!(source.save(&map).unwrap_err().kind(), WorldErrorKind::Invalid);
        assert!(folder.contents() == before);
    }
}
