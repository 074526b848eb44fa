//! Broken files, and those past a limit.

use crate::support::{Memory, SHEET, layer, packed, tmj, tmx};

fn compressed(compression: &str, text: &str) -> String {
    format!("<layer name='l'><data encoding='base64' compression='{compression}'>{text}</data></layer>")
}

#[test]
fn a_file_that_is_not_a_map_says_what_it_is() {
    for (text, message) in [
        (" \n", "map.tmx: line 1: the file is empty"),
        ("PK\x03\x04", "map.tmx: line 1: this is not a Tiled map: it is not XML or JSON"),
        ("<tileset/>", "map.tmx: line 1: this is not a Tiled map, but a \"tileset\""),
        ("{\"name\": \"app\"}", "map.tmj: line 1: this is not a Tiled map: it has no `orientation`"),
        ("<map>\n<layer>\n1,2", "map.tmx: line 3: the file ends inside <layer>: it may be cut short"),
        ("<map>\n</layer>", "map.tmx: line 2: this is not valid XML"),
        ("{\"layers\":\n[", "map.tmj: line 2: this is not valid JSON"),
        ("{\"layers\":\n[3]}", "map.tmj: line 2: a JSON object should be here"),
    ] {
        Memory::new().refuses(text, message);
    }
}

#[test]
fn sizes_are_checked_before_any_cell_is_read() {
    let flat = "<tileset name='t' tilewidth='0' tileheight='2'><image source='sheet.png'/></tileset>";
    let far = layer("", "<chunk x='2147483647' y='0' width='2' height='1'>1,1</chunk>");
    for (text, message) in [
        (tmx([1, 1], "tilewidth='0'", ""), "line 1: a cell cannot be 0x2 pixels"),
        (
            tmx([1, 1], "tilewidth='-2'", ""),
            "line 1: the map's `tilewidth` is \"-2\", not a whole number in range",
        ),
        (tmx([1, 1], "", flat), "line 2: tileset \"t\": `tilewidth` and `tileheight` must be at least 1"),
        (tmx([2_000_000_000, 1], "", ""), "line 1: a map cannot be 2000000000x1 cells"),
        (tmx([1, 1], "", &layer("width='999999'", "1")), "line 2: a layer cannot be 999999x1 cells"),
        (tmx([100_000; 2], "", &layer("", "1")), "line 1: the layers have 10000000000 cells in all"),
        (tmx([1, 1], "infinite='1'", &far), "line 2: these cells lie too far out"),
        (tmx([1, 1], "", &"<layer/>".repeat(1025)), "line 2: too many layers: 1024 is the most"),
        (tmx([1, 1], "", "<layer offsetx='NaN'/>"), "line 2: the layer's `offsetx` is \"NaN\", not a number"),
    ] {
        Memory::new().refuses(&text, &format!("map.tmx: {message}"));
    }
}

#[test]
fn data_must_have_the_cells_that_it_declares() {
    let refuses = |layer: String, cause: &str| {
        let text = tmx([2, 2], "", &(SHEET.to_owned() + &layer));
        Memory::new().refuses(&text, &format!("map.tmx: line 2: layer \"l\": {cause}"));
    };
    refuses(layer("", "1,2,3"), "the data has fewer than the 2x2 cells declared");
    refuses(layer("", "1,2,3,4,5"), "the data has more than the 2x2 cells declared");
    refuses(layer("", "1,2;3,4"), "\"2;3\" is not the number of a tile");
    refuses(layer("", "1,2,3,4294967296"), "\"4294967296\" is not the number of a tile");
    refuses(compressed("zlib", "!"), "the data is not base64");
    for compression in ["zlib", "gzip", "zstd"] {
        refuses(compressed(compression, &packed(&[1; 3], compression)), "the data has fewer");
        // A bomb, of which little more than a fifth cell is unpacked.
        refuses(compressed(compression, &packed(&vec![0; 1 << 20], compression)), "the data has more");
        refuses(compressed(compression, &packed(&[1; 4], "")), "the data cannot be decompressed");
    }
}

#[test]
fn nesting_is_limited_in_both_syntaxes() {
    let (files, cause) = (Memory::new(), "line 2: nested too deeply: 100 levels is the most");
    files.load(&tmx([1, 1], "", &("<group>".repeat(100) + &"</group>".repeat(100))));
    files.refuses(&tmx([1, 1], "", &"<group>".repeat(10_000)), &format!("map.tmx: {cause}"));
    for (start, open, close) in [
        ("\"layers\": [", "{\"type\": \"group\", \"layers\": [", "]}"),
        ("\"layers\": [", "{\"chunks\": [{\"layers\": [", "]}]}"),
        ("\"properties\": [{\"value\": 1}, ", "{\"type\": \"list\", \"value\": [", "]}"),
    ] {
        for depth in [101, 10_000] {
            let fields = [start, &open.repeat(depth), &close.repeat(depth), "]"].concat();
            files.refuses(&tmj([1, 1], &fields), &format!("map.tmj: {cause}"));
        }
    }
    files.load(&tmj([1, 1], &format!(r#""class": "\\\"{}""#, "[".repeat(1000))));
}

#[test]
fn files_cannot_lead_back_to_themselves() {
    let shapes = "<tile id='0'><objectgroup><object template='own.tx'/></objectgroup></tile>";
    let files = Memory::new()
        .with("loop.tsx", "<tileset source='loop.tsx'/>")
        .with("loop.tx", "<template><object template='loop.tx'/></template>")
        .with("own.tsx", SHEET.replace("</t", &format!("{shapes}</t")))
        .with("own.tx", "<template><tileset firstgid='1' source='own.tsx'/><object gid='1'/></template>");
    let tileset = |name| tmx([1, 1], "", &format!("<tileset source='{name}'/>"));
    let object =
        |name| tmx([1, 1], "", &format!("<objectgroup><object y='2' template='{name}'/></objectgroup>"));
    files.refuses(&tileset("loop.tsx"), "loop.tsx: line 1: a tileset's file cannot name another");
    files.refuses(&tileset("map.tmx"), "map.tmx: line 1: this is not a Tiled tileset, but a \"map\"");
    files.refuses(&object("loop.tx"), "loop.tx: line 1: a template cannot use a template");
    assert_eq!(files.load(&object("own.tx")).picture(), ["rr", "rr"]);
}

#[test]
fn a_small_file_cannot_grow_through_entities_or_templates() {
    let laughs =
        "<!DOCTYPE map [<!ENTITY a 'ha'><!ENTITY b '&a;&a;'>]>".to_owned() + &tmx([1, 1], "class='&b;'", "");
    Memory::new().refuses(&laughs, "map.tmx: line 1: this is not valid XML");

    let large =
        format!("<template><object><polygon points='{}'/></object></template>", "0,0     ".repeat(1 << 17));
    let objects = format!("<objectgroup>{}</objectgroup>", "<object template='t.tx'/>".repeat(1000));
    Memory::new()
        .with("t.tx", large)
        .refuses(&tmx([1, 1], "", &objects), "map.tmx: line 2: too many objects");
}

#[cfg(unix)]
#[test]
fn a_path_that_is_not_a_regular_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert!(std::process::Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    for (content, cause) in [
        ("<tileset source='pipe'/>", "this is not a regular file"),
        ("<imagelayer><image source='pipe'/></imagelayer>", "this is not a regular file"),
        ("<objectgroup><object template='.'/></objectgroup>", "this is a folder, not a file"),
    ] {
        std::fs::write(folder.path().join("map.tmx"), tmx([1, 1], "", content)).unwrap();
        let message = tilewright_io::load(folder.path().join("map.tmx")).unwrap_err().to_string();
        assert!(message.contains(cause) && message.ends_with("map.tmx: line 2"), "{message}");
    }
}
