//! Manifests and their CSV files, whose text is checked byte for byte.

use std::fs;

use tilewright_core::{Blend, Color, Flip, LayerKind, Map, Value};

use super::{NAME, as_saved, assert_same, open, paint, tile};
use crate::folder::{Folder, layer};

#[test]
fn a_csv_changes_only_in_the_edited_fields() {
    let folder = Folder::new();
    folder.write("map.toml", format!("tile_size = 4\n{}", layer("numbers = 'c.csv'")));
    for (before, after) in [
        ("1,2,3\n4,5,6\n", "1,70,3\n4,5,0\n"),
        ("sep=;\n\n1;2;3;\n \n4;5;6;", "sep=;\n\n1;70;3;\n \n4;5;0;"),
        ("\"1\",\"2\",\" 3\"\n\"4\",\"\",\"6 \"\n", "\"1\",\"70\",\" 3\"\n\"4\",\"\",\"0 \"\n"),
        ("  1   2  3 \n 4  5   6\n", "  1   70  3 \n 4  5   0\n"),
        ("1.0\t\t3.0e+00\n\t\t6\n\t\t\n", "1.0\t70\t3.0e+00\n\t\t0\n\t\t\n"),
        ("1 | 2 | 3\r4 | 5 | 6\r", "1 | 70 | 3\r4 | 5 | 0\r"),
        (",\"\",\n,,6\n", ",\"70\",0\n,,0\n"),
        (",,,\n,,,6\n", ",70,,0\n,,,6\n"),
        (",\n1,,6\n", ",70,0\n1,,0\n"),
    ] {
        for (before, after) in as_saved(before).into_iter().zip(as_saved(after)) {
            let written = folder.write("c.csv", before).edit("map.toml", |map| {
                paint(map, 0, [1, 0], 70);
                paint(map, 0, [2, 1], 0);
            });
            let found = fs::read(folder.path("c.csv")).unwrap();
            assert!(written == ["c.csv"] && found == after, "{:?}", String::from_utf8_lossy(&found));
        }
    }
}

#[test]
fn a_tile_of_another_tileset_lengthens_the_layers_list() {
    let manifest = |list: &str| {
        let layers = layer(&format!("tiles = 'c.csv'\nfirst = 0\ntileset = {list} # art"));
        format!("tile_size = 4\n[[tileset]]\nname = 'b'\nimage = 'b.png'\n{layers}")
    };
    let folder = Folder::new();
    folder.write("map.toml", manifest("'a.png'")).write("c.csv", "0,1,2\n");
    let written = folder.edit("map.toml", |map| {
        paint(map, 0, [0, 0], Value::Empty);
        paint(map, 0, [1, 0], tile(map, 0, 1).with_flip(Flip::HORIZONTAL));
    });
    assert_eq!(written, ["map.toml", "c.csv"]);
    assert_eq!(
        [folder.text("map.toml"), folder.text("c.csv")],
        [&*manifest("[\"a.png\", \"b\"]"), "-1,-2147483631,2\n"]
    );
}

const ART: &str = "tile_size = 4\nterrain = [{ name = 'sand', image = 'a.png' }]\n";

#[test]
fn a_new_layer_gets_a_table_and_a_file_and_is_undone_without_a_trace() {
    let new = ["name = \"Far Roads\"", "terrain = \"cells/map-far-roads-2.csv\""];
    let old = "name = 'l', numbers = 'cells/c.csv'";
    let table = "# About l.\n[[layer]]\nname = 'l'\nnumbers = 'cells/c.csv' # last\n";
    let (header, inline) = (format!("[[layer]]\n{}\n", new.join("\n")), format!("{{ {} }}", new.join(", ")));
    for (position, before, after) in [
        (1, format!("\n{table}"), format!("\n{table}\n{header}")),
        (0, format!("\n{table}"), format!("\n{header}\n{table}")),
        (1, format!("layer = [{{{old}}}]"), format!("layer = [{{{old}}}, {inline}]")),
        (0, format!("layer = [\n  {{{old}}},\n]"), format!("layer = [\n  {inline},\n  {{{old}}},\n]")),
    ] {
        for (before, after) in
            as_saved(&[ART, &before].concat()).into_iter().zip(as_saved(&[ART, &after].concat()))
        {
            let folder = Folder::new();
            folder
                .write("map.toml", &before)
                .write("cells/c.csv", "1,2\n")
                .write("cells/map-far-roads.csv", "taken");
            let (loaded, mut source) = open(&folder.path("map.toml"));
            let (mut map, sand) = (loaded.clone(), loaded.terrains().next().unwrap().0);
            map.insert_layer(position, "Far Roads", LayerKind::Terrain).unwrap();
            paint(&mut map, position, [1, 0], sand);
            let files = ["cells/map-far-roads-2.csv", "map.toml"].map(|name| folder.path(name));
            assert_eq!(source.save(&map).unwrap(), files);
            let found = fs::read(&files[1]).unwrap();
            assert!(found == after, "{}", String::from_utf8_lossy(&found));
            assert_eq!(folder.text("cells/map-far-roads-2.csv").trim_end(), "0,1");
            source.save(&loaded).unwrap();
            assert!(fs::read(&files[1]).unwrap() == before);
        }
    }
}

#[test]
fn layers_of_every_kind_and_name_can_be_added_painted_again_and_removed() {
    let folder = Folder::new();
    folder
        .write("c.csv", "1,2\n")
        .write("map.toml", ART.to_owned() + &layer("tiles = 'c.csv'\ntileset = 'a.png'\nmargin = 1"));
    let (mut map, mut source) = open(&folder.path("map.toml"));
    let values: [(LayerKind, Value); 4] = [
        (LayerKind::Tiles, tile(&map, 0, 3).with_flip(Flip::ROTATE_90).into()),
        (LayerKind::Terrain, map.terrains().next().unwrap().0.into()),
        (LayerKind::Numbers, u32::MAX.into()),
        (LayerKind::Colors, Color::rgba(1, 2, 3, 4).into()),
    ];
    let mut save = |map: &Map| {
        source.save(map).unwrap();
        assert_same(map, &folder.open("map.toml").unwrap(), "map.toml");
    };
    for (kind, _) in values {
        let id = map.add_layer(&format!("{NAME}\u{0}\u{7f}"), kind);
        map.layer_mut(id)
            .set_opacity(0.25)
            .set_blend(Blend::Screen)
            .set_offset([1.0, 2.5])
            .set_y_sorted(true);
    }
    save(&map);
    for (layer, (_, value)) in (1..).zip(values) {
        paint(&mut map, layer, [1, 0], value);
    }
    save(&map);
    map.remove_layer(map.layers()[0].id()).unwrap();
    save(&map);
    let top = folder.open("map.toml").unwrap().layers()[3].clone();
    assert_eq!(
        (top.opacity(), top.blend(), top.offset(), top.y_sorted()),
        (0.25, Blend::Screen, [1.0, 2.5], true)
    );
    assert!(folder.path("map-a-b-c-d-amp-e-f-é世-3.csv").is_file());
}

#[test]
fn a_derived_layer_follows_the_numbers_that_are_saved() {
    let folder = Folder::new();
    let derived = "[[layer]]\nname = 'walls'\nsource = 'l'\ntileset = 'a.png'\n[[layer.rule]]\npattern = '1'\ntiles = [2]\n";
    folder
        .write("c.csv", "1,0\n")
        .write("map.toml", format!("tile_size = 4\n{}{derived}", layer("numbers = 'c.csv'")));
    assert_eq!(folder.edit("map.toml", |map| paint(map, 0, [1, 0], 1)), ["c.csv"]);
    folder.edit("map.toml", |map| map.remove_layer(map.layers()[1].id()).unwrap());
    assert_eq!(folder.text("map.toml"), format!("tile_size = 4\n{}", layer("numbers = 'c.csv'")));
}

#[test]
fn tiles_that_join_up_are_saved_as_they_were_joined() {
    let folder = Folder::new();
    let tileset = "[[tileset]]\nname = 'roads'\nimage = 'a.png'\nautotile = 'edges'\n";
    let roads = layer("tiles = 'c.csv'\ntileset = 'roads'\nautotile = true");
    folder.write("c.csv", "1,0,1\n0,0,0\n").write("map.toml", format!("tile_size = 4\n{tileset}{roads}"));
    folder.edit("map.toml", |map| paint(map, 0, [1, 0], tile(map, 0, 0)));
    assert!(!folder.text("c.csv").starts_with("1,"));
    folder.edit("map.toml", |map| paint(map, 0, [2, 0], Value::Empty));
}

#[test]
fn removing_an_inline_layer_keeps_the_comments_around_it() {
    let manifest = |list: &str| {
        let list = list.replace('A', "{ name = 'a', numbers = 'c.csv' }");
        format!("tile_size = 4\nlayer = [{}]", list.replace('B', "{ name = 'b', numbers = 'c.csv' }"))
    };
    for (position, before, after) in [
        (0, "\n  A,\n  # b\n  B,\n", "\n  # b\n  B,\n"),
        (1, "\n  A, # a\n  B,\n", "\n  A, # a\n"),
        (1, "\n  A, # a, x\n  B", "\n  A, # a, x\n  "),
        (0, "A # a, x\n, B", " # a, x\n B"),
    ] {
        let folder = Folder::new();
        folder.write("c.csv", "1\n").write("map.toml", manifest(before));
        folder.edit("map.toml", |map| map.remove_layer(map.layers()[position].id()).unwrap());
        assert_eq!(folder.text("map.toml"), manifest(after));
    }
}
