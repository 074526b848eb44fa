//! What objects take from their tiles and templates, and everything from the classes in the project file.

use pollster::block_on;
use tilewright_core::{Color, Map, Properties, Property, Reference};
use tilewright_io::Project;

use crate::support::{Memory, SHEET, tmj, tmx};

/// Each is a name, a type and a value.
fn properties(all: &[(&str, &str, &str)]) -> String {
    let property = |(name, kind, value): &(&str, &str, &str)| {
        format!("<property name='{name}' type='{kind}' value='{value}'/>")
    };
    format!("<properties>{}</properties>", all.iter().map(property).collect::<String>())
}

fn shown(properties: &Properties) -> String {
    Property::Class { name: String::new(), members: properties.clone() }.to_string()
}

fn objects(map: &Map) -> Vec<String> {
    let objects = map.layers().iter().flat_map(|layer| layer.objects());
    objects.map(|object| format!("{} {}", object.class(), shown(object.properties()))).collect()
}

fn project(types: &str) -> String {
    format!(r#"{{"folders": ["."], "extensionsPath": "extensions", "propertyTypes": [{types}]}}"#)
}

#[track_caller]
fn open(files: &mut Memory, name: &str) -> Map {
    let loaded = files.open(name).unwrap();
    assert_eq!(loaded.warnings, [""; 0]);
    loaded.map
}

#[test]
fn an_object_takes_from_its_class_then_its_tile_then_its_template() {
    let from = |source: &str, names: &[&str]| {
        properties(&names.iter().map(|&name| (name, "string", source)).collect::<Vec<_>>())
    };
    let tile = format!("<tile id='0' type='Chest'>{}</tile></t", from("tile", &["b", "c", "d"]));
    let template = format!(
        "<template><tileset firstgid='1' source='s.tsx'/><object gid='1'>{}</object></template>",
        from("template", &["c", "d"])
    );
    let content = format!(
        "<tileset firstgid='3' source='s.tsx'/><objectgroup><object gid='2147483651'/><object gid='3' type='Mimic'/>
        <object template='t.tx'>{}</object><object template='t.tx' gid='4'/></objectgroup>",
        from("own", &["d"])
    );
    let files = &mut Memory::new()
        .with("s.tsx", SHEET.replace("</t", &tile))
        .with("t.tx", template)
        .with("m.tmx", tmx([1, 1], "", &content));
    assert_eq!(objects(&open(files, "m.tmx"))[0], "Chest {b: tile, c: tile, d: tile}");

    let chest =
        r#"{"name": "Chest", "members": [{"name": "a", "value": "class"}, {"name": "b", "value": "class"}]}"#;
    let expected = [
        "Chest {a: class, b: tile, c: tile, d: tile}",
        "Mimic {b: tile, c: tile, d: tile}",
        "Chest {a: class, b: tile, c: template, d: own}",
        " {c: template, d: template}",
    ];
    assert_eq!(objects(&open(&mut files.clone().with("g.tiled-project", project(chest)), "m.tmx")), expected);
}

#[test]
fn everything_gets_the_defaults_of_a_class_that_is_meant_for_it() {
    let class =
        |usage| format!(r#"{{"name": "C", "useAs": ["{usage}"], "members": [{{"name": "{usage}"}}]}}"#);
    let types = ["map", "tileset", "tile", "layer", "object"].map(class).join(",");
    let tileset = SHEET.replace("name=", "class='C' name=").replace("</t", "<tile id='0' type='C'/></t");
    let content = tileset.replace("sheet.png", "../../sheet.png")
        + "<group class='C'><objectgroup class='C'><object gid='1'/></objectgroup></group>";
    let files = &mut Memory::new()
        .with("game.tiled-project", project(&types))
        .with("maps/cave/m.tmx", tmx([1, 1], "class='C'", &content));
    let map = open(files, "maps/cave/m.tmx");
    let (tileset, layer) = (&map.tilesets()[0], &map.layers()[0]);
    let all =
        [map.metadata(), tileset.metadata(), tileset.tile_metadata(0).unwrap(), layer.groups()[0].metadata()];
    let all = all.into_iter().chain([layer.metadata()]).map(|metadata| shown(metadata.properties()));
    assert!(all.eq(["{map: }", "{tileset: }", "{tile: }", "{layer: }", "{layer: }"]));
    assert_eq!(objects(&map), ["C {object: }"]);
}

#[test]
fn members_in_json_get_their_types_and_their_defaults_at_any_depth() {
    let types = r##"{"name": "Door", "type": "class", "members": [
            {"name": "lock", "type": "class", "propertyType": "Lock", "value": {"sound": "art/b.wav"}},
            {"name": "way", "type": "string", "propertyType": "Way", "value": "Up"}]},
        {"name": "Way", "type": "enum", "storageType": "string", "values": ["Up", "Down"]},
        {"name": "Lock", "type": "class", "members": [
            {"name": "key", "type": "object", "value": 0}, {"name": "sound", "type": "file", "value": "a.wav"},
            {"name": "time", "type": "float", "value": 1}, {"name": "tint", "type": "color", "value": ""}]}"##;
    let fields = r##""class": "Door", "properties": [{"name": "back", "type": "class", "propertytype": "Door",
        "value": {"way": "Down", "lock": {"key": 7, "time": 2, "tint": "#010203"}}}]"##;
    let files =
        &mut Memory::new().with("g.tiled-project", project(types)).with("maps/m.tmj", tmj([1, 1], fields));
    let lock = |key, sound: &str, time, tint| {
        let sound = Property::File(sound.into());
        let members = [("key", key), ("sound", sound), ("time", Property::Float(time)), ("tint", tint)];
        ("lock", Property::Class { name: "Lock".into(), members: members.into_iter().collect() })
    };
    let way = |value: &str| ("way", Property::Enum { name: "Way".into(), value: value.into() });
    let (key, tint) = (Property::Object(Reference::new(7)), Property::Color(Color::rgb(1, 2, 3)));
    let members = Properties::from_iter([lock(key, "../a.wav", 2.0, tint), way("Down")]);
    let back = ("back", Property::Class { name: "Door".into(), members });
    let expected = [lock(Property::Null, "../art/b.wav", 1.0, Property::Null), way("Up"), back];
    assert_eq!(open(files, "maps/m.tmj").metadata().properties(), &Properties::from_iter(expected));
}

#[test]
fn the_nearest_project_that_holds_the_map_counts_and_may_have_object_types() {
    let xml = "<objecttypes><objecttype name='C'><property name='f' type='file' default='a'/></objecttype></objecttypes>";
    let json = r#"[{"name": "C", "properties": [{"name": "f", "type": "file", "value": "a"}]}]"#;
    for types in [xml, json] {
        let files = &mut Memory::new()
            .with("far.tiled-project", "damaged")
            .with("g/a.tiled-project", r#"{"folders": ["other"]}"#)
            .with("g/b.tiled-project", r#"{"folders": ["maps"], "objectTypesFile": "t/types"}"#)
            .with("g/t/types", types)
            .with("g/maps/m.tmx", tmx([1, 1], "", "<objectgroup><object type='C'/></objectgroup>"));
        assert_eq!(objects(&open(files, "g/maps/m.tmx")), ["C {f: ../t/a}"]);
    }
}

#[test]
fn a_faulty_project_file_matters_only_to_a_map_with_classes() {
    let files = Memory::new().with("g.tiled-project", "{");
    files.load(&tmx([1, 1], "", ""));
    let warnings = files.try_load(&tmx([1, 1], "class='C'", "")).unwrap().warnings;
    assert!(
        warnings[0].starts_with("g.tiled-project: this cannot be read as Tiled's classes"),
        "{warnings:?}"
    );
}

#[test]
fn classes_cannot_grow_without_end() {
    let holding = |classes: u32, copies: usize, next: fn(u32) -> u32, name_length: usize| {
        let class = |at| {
            let (long, next) = ("n".repeat(name_length), next(at));
            let member =
                |copy| format!(r#"{{"name": "{long}{copy}", "propertyType": "{next}", "value": {{}}}}"#);
            format!(
                r#"{{"name": "{at}", "members": [{}]}}"#,
                (0..copies).map(member).collect::<Vec<_>>().join(",")
            )
        };
        Memory::new().with("g.tiled-project", project(&(0..classes).map(class).collect::<Vec<_>>().join(",")))
    };
    let text = tmx([1, 1], "class='0'", "");
    assert_eq!(shown(holding(1, 1, |at| at, 1).load(&text).map.metadata().properties()), "{n0: {}}");
    holding(200, 1, |at| at + 1, 1).refuses(&text, "map.tmx: line 1: nested too deeply");
    holding(40, 2, |at| at + 1, 1 << 14).refuses(&text, "map.tmx: line 1: too many objects, properties");
}

#[test]
fn file_properties_lead_from_each_map_that_shares_a_tileset_or_a_template() {
    let file = |name| properties(&[(name, "file", "a.wav")]);
    let tileset = SHEET.replace("</t", &format!("{}<tile id='0'>{}</tile></t", file("set"), file("tile")));
    let nested = "<property name='c' type='class'><properties><property name='l' type='list'>
        <item type='file' value='../b.wav'/></property></properties></property>";
    let map = |up: &str| {
        let object = format!("<object gid='1' template='{up}t/d.tx'>{}</object>", file("own"));
        tmx([1, 1], "", &format!("<tileset source='{up}art/s.tsx'/><objectgroup>{object}</objectgroup>"))
    };
    let files = &mut Memory::new()
        .with("w.world", r#"{"maps": [{"fileName": "a.tmx"}, {"fileName": "deep/b.tmx"}]}"#)
        .with("art/s.tsx", tileset.replace("sheet.png", "../sheet.png"))
        .with("t/d.tx", format!("<template><object><properties>{nested}</properties></object></template>"))
        .with("a.tmx", map(""))
        .with("deep/b.tmx", map("../"));
    let mut project = block_on(Project::open(files, "w.world")).unwrap();
    for (level, up) in ["", "../"].into_iter().enumerate() {
        let map = block_on(project.load(files, level)).unwrap();
        assert_eq!(objects(&map), [format!(" {{tile: {up}art/a.wav, c: {{l: [{up}b.wav]}}, own: a.wav}}")]);
        assert_eq!(shown(map.tilesets()[0].metadata().properties()), format!("{{set: {up}art/a.wav}}"));
    }
}
