use png::ColorType::Grayscale;
use tilewright_core::{Flip, Map, Tileset, Value};

use crate::folder::{Folder, assert_starts, header, layer, numbers, top_reds, values};

fn load(csv: &str, keys: &str) -> Result<Map, String> {
    Folder::new().write("c.csv", csv).try_load(&layer(&format!("tiles = 'c.csv'\n{keys}")))
}

fn animated(animations: &str) -> Result<Map, String> {
    load(
        "3,2",
        &format!("tileset = 't'\n[[tileset]]\nname = 't'\nimage = 'a.png'\nanimations = [\n{animations}]"),
    )
}

#[test]
fn first_says_where_counting_starts() {
    assert_eq!(numbers(&load("0,1,16", "tileset = 'a.png'").unwrap()), [0, 1, 16]);
    assert_eq!(numbers(&load("-1,0,15", "tileset = 'a.png'\nfirst = 0").unwrap()), [0, 1, 16]);
    assert_eq!(numbers(&load("0,50,65", "tileset = 'a.png'\nfirst = 50").unwrap()), [0, 1, 16]);
}

#[test]
fn a_number_outside_the_tileset_is_refused() {
    let cases = [
        ("17", 1, "there is no tile 17: the tileset (a.png) has tiles 1 to 16, and 0 is empty"),
        ("16", 0, "there is no tile 16: the tileset (a.png) has tiles 0 to 15, and -1 is empty"),
        ("4", 5, "there is no tile 4: the tileset (a.png) has tiles 5 to 20"),
        ("-2", 0, "there is no tile -2:"),
        ("4294967297", 1, "there is no tile 4294967297:"),
        ("2147483665", 1, "there is no tile 17 (2147483665 without its flips)"),
        ("-1", 1, "there is no tile -1: if this file counts from 0"),
    ];
    for (number, first, cause) in cases {
        let result = load(&format!("5,{number}"), &format!("tileset = 'a.png'\nfirst = {first}"));
        assert_starts(result, &format!("c.csv: line 1, column 2 (cell 1,0): {cause}"));
    }
}

#[test]
fn flip_bits_are_read_signed_or_unsigned() {
    let csv = "2147483650,-2147483646,1073741826,536870914,-1610612734";
    let flips = [Flip::HORIZONTAL, Flip::HORIZONTAL, Flip::VERTICAL, Flip::DIAGONAL, Flip::ROTATE_90];
    for first in [0, 1] {
        let map = load(csv, &format!("tileset = 'a.png'\nfirst = {first}")).unwrap();
        let tile = map.tilesets()[0].tile(2 - first).unwrap();
        let found: Vec<Value> = values(&map, &map.layers()[0]).collect();
        assert_eq!(found, flips.map(|flip| Value::Tile(tile.with_flip(flip))));
    }
}

#[test]
fn a_list_is_numbered_straight_through_in_the_layers_order() {
    let map =
        load("1,16,17,32", "tileset = ['b.png', 't']\n[[tileset]]\nname = 't'\nimage = 'a.png'").unwrap();
    assert_eq!(top_reds(&map, 0).into_iter().step_by(4).collect::<Vec<_>>(), [100, 115, 0, 15]);
}

#[test]
fn an_image_is_decoded_once_and_each_cut_added_once() {
    let more = layer("tiles = 'c.csv'\ntileset = 'a.png'\nmargin = 1\nspacing = 2");
    let map = load("1", &format!("tileset = ['a.png', './a.png']\n{more}{more}")).unwrap();
    assert_eq!(map.tilesets().iter().map(Tileset::tile_count).collect::<Vec<_>>(), [16, 4]);
    assert!(std::ptr::eq(
        map.tilesets()[0].image().unwrap().rgba(),
        map.tilesets()[1].image().unwrap().rgba()
    ));
}

#[test]
fn animations_count_tiles_from_one() {
    let map =
        animated("{ tile = 3, frames = [3, 16], ms = 100 }, { tile = 2, frames = [1, 5], ms = [10, 200] }");
    let map = map.unwrap();
    let shown = [0, 50, 150, 205].map(|ms| top_reds(&map, ms)).map(|row| [row[0], row[4]]);
    assert_eq!(shown, [[2, 0], [2, 4], [15, 4], [2, 4]]);
}

#[test]
fn mistakes_in_an_animation_are_pointed_at() {
    let cases = [
        ("{ tile = 0, frames = [1], ms = 1 }", "10: there is no tile 0: the tileset has tiles 1 to 16"),
        ("{ tile = 1, frames = [1, 17], ms = 1 }", "26: there is no tile 17"),
        ("{ tile = 1, frames = [], ms = 1 }", "22: an animation needs at least one frame"),
        ("{ tile = 1, frames = [1], ms = [1, 2] }", "32: `frames` lists 1, but `ms` lists 2"),
        ("{ tile = 1, frames = [1], ms = 0 }", "32: a frame lasts at least 1 ms"),
        ("{tile=1, frames=[1], ms=1}, {tile=1, frames=[2], ms=1}", "35: tile 1 already has"),
    ];
    for (animations, rest) in cases {
        assert_starts(animated(animations), &format!("map.toml: line 10, column {rest}"));
    }
}

#[test]
fn mistakes_in_naming_a_tileset_are_explained() {
    let table = "[[tileset]]\nname = 't'\nimage = 'a.png'\n";
    assert_starts(
        load("1", &format!("tileset = 't'\n{table}{table}")),
        "map.toml: line 10, column 8: there is already",
    );
    assert_starts(
        load("1", &format!("tileset = 't'\nmargin = 1\n{table}")),
        "map.toml: line 6, column 10: a layer's",
    );
    assert!(load("1", "tileset = 'town'").unwrap_err().ends_with("no [[tileset]] is named \"town\""));
    let folder = Folder::new();
    folder.write("c.csv", "1").png("small.png", header(2, 2, Grayscale, 8), &[0; 4]).refuses(
        &layer("tiles = 'c.csv'\ntileset = 'small.png'"),
        "small.png: a tile of 4x4 pixels is larger than its 2x2 image\n  named in map.toml: line 5, column 11",
    );
}
