//! Tiled maps, whose text is checked byte for byte.

use std::fs;

use tilewright_core::{Blend, Color, Flip, LayerKind, Map, Value};
use tilewright_io::Project;
use tilewright_io::world::SourceFiles;

use super::{NAME, as_saved, assert_same, open, paint, tile};
use crate::folder::Folder;

const SHEETS: &str = r#"<tileset firstgid="1" name="a" tilewidth="4" tileheight="4"><image source="a.png"/></tileset>
 <tileset firstgid="101" name="b" tilewidth="4" tileheight="4"><image source="b.png"/></tileset>"#;

pub fn tmx(attributes: &str, layers: &str) -> String {
    let grid = r#"orientation="orthogonal" width="3" height="2" tilewidth="4" tileheight="4""#;
    format!("<?xml version=\"1.0\"?>\n<map {grid}{attributes}>\n {SHEETS}\n {layers}\n</map>\n")
}

fn tmj(members: &str, layers: &str) -> String {
    let grid = r#""orientation":"orthogonal", "width":3, "height":2, "tilewidth":4, "tileheight":4"#;
    let sheet = |first, name| {
        format!(
            r#"{{"firstgid":{first}, "name":"{name}", "tilewidth":4, "tileheight":4, "image":"{name}.png"}}"#
        )
    };
    format!(
        "{{ {grid},{members}\n \"layers\":[{layers}],\n \"tilesets\":[{}, {}]\n}}",
        sheet(1, "a"),
        sheet(101, "b")
    )
}

fn name_for(text: &str) -> &'static str {
    if text.starts_with('{') { "map.tmj" } else { "map.tmx" }
}

#[track_caller]
fn assert_patches(before: &str, after: &str, edit: impl Fn(&mut Map)) {
    let (folder, name) = (Folder::new(), name_for(before));
    for (before, after) in as_saved(before).into_iter().zip(as_saved(after)) {
        assert_eq!(folder.write(name, before).edit(name, &edit), [name]);
        let found = fs::read(folder.path(name)).unwrap();
        assert!(found == after, "{}", String::from_utf8_lossy(&found));
    }
}

fn two_cells(map: &mut Map) {
    paint(map, 0, [1, 0], Value::Empty);
    paint(map, 0, [2, 1], tile(map, 1, 2).with_flip(Flip::HORIZONTAL));
}

#[test]
fn only_the_edited_numbers_change() {
    let xml = |data: &str| tmx(" odd='1'", &format!("<!-- é --><layer name='l'><new a='1'/>{data}</layer>"));
    let json =
        |data: &str| tmj(r#""odd":{"data":[1]},"#, &format!(r#"{{"name":"l", "data":{data}, "new":1.50}}"#));
    for (before, after) in [
        ("\n1,2,999,\n04, 5 ,6\n", "\n1,0,999,\n04, 5 ,2147483751\n"),
        ("1,2,,4,5,,", "1,0,,4,5,2147483751,"),
        ("<![CDATA[1,2,3,]]><!-- 7,8 -->&#10;4,5,6", "<![CDATA[1,0,3,]]><!-- 7,8 -->&#10;4,5,2147483751"),
    ] {
        let [before, after] =
            [before, after].map(|cells| xml(&format!("<data encoding='csv'>{cells}</data>")));
        assert_patches(&before, &after, two_cells);
    }
    assert_patches(&json("[1, 2, 3.0,\n  4,5,6]"), &json("[1, 0, 3.0,\n  4,5,2147483751]"), two_cells);
    assert_patches(
        &xml("<data>\n  <tile/>\n  <tile gid='2'></tile>\n  <tile/>\n  <tile gid='4'/>\n </data>"),
        &xml(
            "<data>\n  <tile/>\n  <tile gid=\"0\"></tile>\n  <tile/>\n  <tile gid='4'/>\n  <tile/>\n  <tile gid=\"2147483751\"/>\n </data>",
        ),
        two_cells,
    );
    assert_patches(
        &xml("<data encoding='base64'>\n  AQAAAAIAAAADAAAA\n  BAAAAAUAAAAGAAAA\n </data>"),
        &xml("<data encoding='base64'>\n  AQAAAAAAAAADAAAA\n  BAAAAAUAAABnAACA\n </data>"),
        two_cells,
    );
}

#[test]
fn a_new_layer_is_written_as_tiled_would_and_undone_without_a_trace() {
    let old = "<layer id=\"1\" name=\"l\">\n  <data encoding=\"csv\">1,2,3,4,5,6</data>\n </layer>";
    let new = "\n <layer id=\"2\" name=\"top\" width=\"3\" height=\"2\">\n  <data encoding=\"csv\">\n0,0,0,\n0,1,0\n  </data>\n </layer>";
    let add = |map: &mut Map| {
        map.add_layer("top", LayerKind::Tiles);
        paint(map, 1, [1, 1], tile(map, 0, 0));
    };
    assert_patches(&tmx(" nextlayerid=\"2\"", old), &tmx(" nextlayerid=\"3\"", &format!("{old}{new}")), add);

    for text in [tmx("", old), tmj("", "\n  {\n   \"name\":\"l\",\n   \"data\":[1,2,3,4,5,6]\n  }")] {
        let (folder, name) = (Folder::new(), name_for(&text));
        let (before, mut source) = open(&folder.write(name, &text).path(name));
        let mut map = before.clone();
        add(&mut map);
        map.insert_layer(0, NAME, LayerKind::Tiles).unwrap();
        for snapshot in [&map, &before, &map, &before] {
            source.save(snapshot).unwrap();
            assert_same(snapshot, &folder.open(name).unwrap(), name);
        }
        assert_eq!(folder.text(name), text);
    }
}

#[test]
fn every_encoding_of_finite_and_infinite_maps_is_kept() {
    let formats =
        [("", ""), ("csv", ""), ("base64", ""), ("base64", "zlib"), ("base64", "gzip"), ("base64", "zstd")];
    let starts = ["<tile", "", "", "eJ", "H4s", "KLUv"];
    let mut rng = fastrand::Rng::with_seed(1);
    for (((encoding, compression), start), infinite) in
        formats.into_iter().zip(starts).flat_map(|it| [(it, 0), (it, 1)])
    {
        // The second layer gives an infinite map its bounds.
        let (xml_chunks, json_chunks) = (
            "<chunk x='-20' y='-3' width='1' height='1'>1</chunk><chunk x='17' y='16' width='1' height='1'>1</chunk>",
            r#"{"x":-20,"y":-3,"width":1,"height":1,"data":[1]}, {"x":17,"y":16,"width":1,"height":1,"data":[1]}"#,
        );
        let xml = format!(
            "<layer name='l'><data encoding='{encoding}' compression='{compression}'/></layer><layer name='m'><data encoding='csv'>{}</data></layer>",
            ["", xml_chunks][infinite]
        );
        let json = format!(
            r#"{{"name":"l","encoding":"{encoding}","compression":"{compression}"}}, {{"name":"m","chunks":[{}]}}"#,
            ["", json_chunks][infinite]
        );
        let texts = [
            tmx(&format!(" infinite='{infinite}'"), &xml),
            tmj(&format!("\"infinite\":{},", infinite == 1), &json),
        ];
        for text in &texts[..if encoding.is_empty() { 1 } else { 2 }] {
            let (folder, name) = (Folder::new(), name_for(text));
            folder.write(name, text);
            for round in 0..3 {
                folder.edit(name, |map| {
                    if round == 1 {
                        map.insert_layer(1, "new", LayerKind::Tiles).unwrap();
                    }
                    let cells = Vec::from_iter(map.bounds().unwrap().cells());
                    for _ in 0..6 {
                        let (cell, flip) =
                            (rng.choice(&cells).unwrap(), rng.choice([Flip::NONE, Flip::ROTATE_90]));
                        let tile = tile(map, rng.usize(..2), rng.u32(..16)).with_flip(flip.unwrap());
                        paint(map, rng.usize(..map.layers().len()), [cell.x, cell.y], tile);
                        paint(map, 0, [cell.x, cell.y], tile);
                    }
                });
            }
            let text = folder.text(name);
            let count = |word: &str| text.matches(word).count();
            assert!(count(start) >= 2 && (compression.is_empty() || count(compression) == 2), "{text}");
        }
    }
}

#[test]
fn a_new_chunk_goes_in_reading_order_and_grows_the_layers_rectangle() {
    let chunk = |x, data| format!(r#"{{"data":[{data}],"height":1,"width":2,"x":{x},"y":0}}"#);
    let map = |chunks: &[String], start, width| {
        let (chunks, rest) =
            (chunks.join(","), format!(r#""startx":{start},"starty":0,"width":{width},"height":1"#));
        tmj("\"infinite\":true,", &format!(r#"{{"name":"l","chunks":[{chunks}],{rest}}}"#))
    };
    let (before, after) = (map(&[chunk(4, "1,2")], 4, 2), map(&[chunk(0, "0, 3"), chunk(4, "1,2")], 0, 6));
    assert_patches(&before, &after, |map| paint(map, 0, [1, 0], tile(map, 0, 2)));
}

#[test]
fn a_layers_look_and_name_are_saved_and_it_stays_out_of_groups_where_it_can() {
    let layer = |name| format!("<layer name='{name}'><data encoding='csv'>1,1,1,1,1,1</data></layer>");
    let xml =
        tmx("", &format!("<group name='g'>{}{}</group><objectgroup name='o'/>", layer("a"), layer("b")));
    let layer = |name| format!(r#"{{"name":"{name}","data":[1,1,1,1,1,1]}}"#);
    let group = format!(r#"{{"type":"group","name":"g","layers":[{},{}]}}"#, layer("a"), layer("b"));
    for text in [xml, tmj("", &format!(r#"{group},{{"type":"objectgroup","name":"o"}}"#))] {
        let (folder, name) = (Folder::new(), name_for(&text));
        folder.write(name, text).edit(name, |map| {
            for position in [2, 1, 0] {
                let id = map.insert_layer(position, "new", LayerKind::Tiles).unwrap();
                map.layer_mut(id).set_visible(false).set_opacity(0.3).set_blend(Blend::Add);
                paint(map, position, [1, 1], tile(map, 1, 0));
            }
            let id = map.find_layer("o").unwrap();
            map.layer_mut(id).set_name(NAME).set_tint(Color::rgba(1, 2, 3, 4)).set_offset([0.5, -2.0]);
        });
        let map = folder.open(name).unwrap();
        assert_eq!(Vec::from_iter(map.layers().iter().map(|it| it.groups().len())), [0, 1, 1, 1, 0, 0]);
        let (new, objects) = (&map.layers()[2], &map.layers()[5]);
        assert_eq!((new.visible(), new.opacity(), new.blend()), (false, 0.3, Blend::Add));
        assert_eq!(
            (objects.name(), objects.tint(), objects.offset()),
            (NAME, Color::rgba(1, 2, 3, 4), [0.5, -2.0])
        );
    }
}

#[test]
fn hexagons_keep_their_turns() {
    let text = tmx("", "<layer name='l'><data encoding='csv'>0,0,0,0,0,0</data></layer>")
        .replace("orthogonal", "hexagonal");
    assert_patches(&text, &text.replace(">0,0,", ">536870913,268435457,"), |map| {
        paint(map, 0, [0, 0], tile(map, 0, 0).with_flip(Flip::ROTATE_60));
        paint(map, 0, [1, 0], tile(map, 0, 0).with_flip(Flip::ROTATE_120));
    });
}

#[test]
fn each_map_of_a_world_is_saved_to_its_own_file() {
    let (folder, text) =
        (Folder::new(), tmx("", "<layer name='l'><data encoding='csv'>1,2,3,4,5,6</data></layer>"));
    let sheet = |first| format!("<tileset firstgid='{first}' source='a.tsx'/>");
    folder.write("a.tsx", "<tileset name='a' tilewidth='4' tileheight='4'><image source='a.png'/></tileset>");
    let texts = [1, 2].map(|first| text.replace(SHEETS, &sheet(first)).replace(">1,", ">9,"));
    folder.write("1.tmx", &texts[0]).write("2.tmx", &texts[1]);
    folder.write("a.world", r#"{"maps":[{"fileName":"1.tmx"}, {"fileName":"2.tmx", "x":12}]}"#);
    let mut project = Project::open_blocking(folder.path("a.world")).unwrap();
    let mut maps = [0, 1].map(|level| project.load_blocking(level).unwrap());
    let mut source = SourceFiles::new(&project, 1, &maps[1]).unwrap();
    let last = tile(&maps[1], 0, 15);
    paint(&mut maps[1], 0, [0, 0], last);
    assert_eq!(source.save(&maps[1]).unwrap(), [folder.path("2.tmx")]);
    assert_eq!(
        [folder.text("1.tmx"), folder.text("2.tmx")],
        [texts[0].clone(), texts[1].replace(">9,", ">17,")]
    );
}
