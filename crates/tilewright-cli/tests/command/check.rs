//! `check`, run as users run it.

use std::fs;

use serde_json::{Value, json};

use crate::render::Project;

fn tiled_map(inside: &str) -> String {
    format!(
        "<map orientation='orthogonal' width='3' height='2' tilewidth='8' tileheight='8'>\n{inside}\n</map>"
    )
}

/// Each problem as `kind file:line: message`, sorted.
#[track_caller]
fn problems(project: &Project, paths: &str) -> Vec<String> {
    let output = project.run(&format!("check --json {paths}"));
    let json: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let describe = |it: &Value| {
        let [kind, file, message] = ["kind", "file", "message"].map(|key| it[key].as_str().unwrap());
        let line = it["line"].as_u64().map_or(String::new(), |line| format!(":{line}"));
        format!("{kind} {file}{line}: {message}").replace('\\', "/")
    };
    let mut found = Vec::from_iter(json["problems"].as_array().unwrap().iter().map(describe));
    assert_eq!(output.status.code(), Some((!found.is_empty()).into()), "{output:?}");
    found.sort();
    found
}

#[test]
fn every_problem_of_a_tiled_map_is_listed_even_behind_a_name_in_the_wrong_case() {
    let project = Project::new();
    fs::create_dir(project.path("Art")).unwrap();
    project.write("Art/open.wav", "");
    project.write(
        "Art/set.tsx",
        "<tileset name='set' tilewidth='8' tileheight='8'>\n<image source='../Tiles.PNG'/>
         <tile id='1'><properties><property name='step' type='file' value='step.wav'/></properties>
         <animation><frame tileid='9' duration='5'/></animation></tile></tileset>",
    );
    let map = "<tileset firstgid='1' source='art/set.tsx'/>
        <tileset firstgid='100' source='gone.tsx'/>
        <tileset firstgid='200' name='bad' tilewidth='0' tileheight='8'><image source='tiles.png'/></tileset>
        <layer name='short' width='3' height='2'><data encoding='csv'>1</data></layer>
        <layer name='ground' width='3' height='2'><data encoding='csv'>1,50,100,50,2147483708,200</data></layer>
        <imagelayer name='sky' visible='0'><image source='sky.png'/></imagelayer>
        <objectgroup name='things'><object id='1' template='door.tx'/>
        <object id='2' gid='70' name='chest'><properties>
            <property name='here' type='file' value='Art/open.wav'/><property name='folder' type='file' value='Art'/>
            <property name='none' type='file' value=''/><property name='web' type='file' value='https://a.example/b'/>
            <property name='case' type='file' value='Art/Open.wav'/>
            <property name='loot' type='class'><properties><property name='table' type='file' value='loot.txt'/></properties></property>
        </properties></object></objectgroup>";
    project.write("m.tmx", &tiled_map(map));
    let chest = "m.tmx: layer \"things\", object 2 \"chest\", property";
    let expected = [
        "invalid m.tmx:4: tileset \"bad\": `tilewidth` and `tileheight` must be at least 1",
        "invalid m.tmx:5: layer \"short\": ",
        "letter_case art/set.tsx:2: Tiles.PNG: the letter case differs from tiles.png",
        &format!("letter_case {chest} \"case\": Art/Open.wav: the letter case differs from Art/open.wav"),
        "letter_case m.tmx:2: art/set.tsx: the letter case differs from Art/set.tsx",
        "missing_file art/set.tsx: tileset \"set\", tile 1, property \"step\": art/step.wav: file not found",
        &format!("missing_file {chest} \"loot.table\": loot.txt: file not found"),
        "missing_file m.tmx:3: gone.tsx: file not found",
        "missing_file m.tmx:7: sky.png: file not found",
        "missing_file m.tmx:8: door.tx: file not found",
        "unknown_tile art/set.tsx:1: tileset \"set\": the animation of tile 1 shows tile 9, which it lacks",
        "unknown_tile m.tmx:6: layer \"ground\": cell 1,0: no tileset has tile 50",
        "unknown_tile m.tmx:6: layer \"ground\": cell 1,1: no tileset has tile 60",
        "unknown_tile m.tmx:9: layer \"things\": object 2: no tileset has tile 70",
    ];
    assert_start_with(&problems(&project, "m.tmx"), &expected);
}

#[track_caller]
fn assert_start_with(found: &[String], expected: &[&str]) {
    let agree =
        found.len() == expected.len() && found.iter().zip(expected).all(|(it, start)| it.starts_with(start));
    assert!(agree, "{found:#?}");
}

#[test]
fn every_problem_of_a_manifest_is_listed() {
    let project = Project::new();
    project.write("land.csv", "1,7,0\n7,2,9\n");
    project.write("broken.png", "no picture");
    image::GrayImage::from_raw(3, 2, vec![1, 5, 5, 6, 0, 0])
        .unwrap()
        .save(project.path("cells.png"))
        .unwrap();
    let manifest = "tile_size = 8
        [[tileset]]\nname = 'lost'\nimage = 'lost.png'
        [[terrain]]\nname = 'a'\nimage = 'a.png'\nvariants = [{ image = 'a-2.png' }]
        [[terrain]]\nname = 'b'\nimage = 'broken.png'
        [[layer]]\nname = 'one'\ntiles = 'floor.csv'\ntileset = 'lost'
        [[layer]]\nname = 'two'\nterrain = 'land.csv'
        [[layer]]\nname = 'three'\ntiles = 'cells.png'\ntileset = 'TILES.png'
        [[layer]]\nname = 'four'\nnumbers = 'gone.csv'";
    project.write("m.toml", manifest);
    let expected = [
        "invalid broken.png: the image cannot be decoded",
        "letter_case m.toml:22: TILES.png",
        "missing_file m.toml:25: gone.csv",
        "missing_file m.toml:4: lost.png",
        "missing_file m.toml:7: a.png",
        "missing_file m.toml:8: a-2.png",
        "unknown_tile cells.png: cell 0,1: there is no tile 6",
        "unknown_tile cells.png: cell 1,0: there is no tile 5",
        "unknown_tile land.csv:1: cell 1,0: there is no terrain 7",
        "unknown_tile land.csv:2: cell 2,1: there is no terrain 9",
    ];
    assert_start_with(&problems(&project, "m.toml"), &expected);
}

#[test]
fn references_are_followed_within_a_map_and_across_levels() {
    let project = Project::new();
    let refer = |id, to| {
        format!(
            "<object id='{id}'><properties><property name='to' type='object' value='{to}'/></properties></object>"
        )
    };
    project.write(
        "m.tmx",
        &tiled_map(&format!(
            "<objectgroup name='o'>{}{}{}</objectgroup>",
            refer(1, 2),
            refer(2, 9),
            refer(3, 0)
        )),
    );
    assert_eq!(
        problems(&project, "m.tmx"),
        ["broken_reference m.tmx: layer \"o\", object 2, property \"to\": there is no object 9"]
    );

    let to = |level: &str, entity: &str| json!({"levelIid": level, "entityIid": entity});
    let level = |name: &str, links: Value| {
        let fields = json!([{"__identifier": "to", "__type": "Array<EntityRef>", "__value": links}]);
        let entity = json!({"__identifier": "Door", "iid": format!("{name}1"), "px": [0, 0], "width": 8, "height": 8, "fieldInstances": fields});
        json!({
            "identifier": name, "iid": name, "uid": 0, "pxWid": 8, "pxHei": 8, "bgRelPath": format!("{name}.png"),
            "layerInstances": [{
                "__identifier": "Things", "__type": "Entities", "__cWid": 1, "__cHei": 1, "__gridSize": 8,
                "layerDefUid": 0, "entityInstances": [entity],
            }],
        })
    };
    let lost = json!({"identifier": "c", "iid": "c", "uid": 0, "pxWid": 8, "pxHei": 8, "externalRelPath": "c.ldtkl"});
    let levels = [
        level("a", json!([to("b", "b1"), to("b", "a1"), to("z", "b1"), to("c", "c1")])),
        level("b", json!([])),
        lost,
    ];
    let tilesets = ["x", "y"].map(|it| json!({"uid": it.as_bytes()[0], "identifier": it, "relPath": format!("{it}.png"), "tileGridSize": 8}));
    project.write(
        "p.ldtk",
        &json!({"jsonVersion": "1.5.3", "defs": {"tilesets": tilesets}, "levels": levels}).to_string(),
    );
    let door = "broken_reference p.ldtk: level \"a\", layer \"Things\", object a1 \"Door\", property";
    let mut expected = vec![
        format!("{door} \"to[1]\": there is no object a1"),
        format!("{door} \"to[2]\": there is no object b1"),
    ];
    expected.extend(
        ["a.png", "b.png", "c.ldtkl", "x.png", "y.png"]
            .map(|it| format!("missing_file p.ldtk: {it}: file not found")),
    );
    assert_eq!(problems(&project, "p.ldtk"), expected);
}

#[test]
fn a_folder_gives_its_maps_and_a_shared_problem_once() {
    let project = Project::new();
    for folder in ["maps/deep", "node_modules", ".git", "empty"] {
        fs::create_dir_all(project.path(folder)).unwrap();
    }
    for (name, text) in [
        ("Cargo.toml", "[package]\nname = 'game'\n[features]\ntiles = []"),
        ("settings.toml", "tile_size = 16\nvolume = 3"),
        ("package.json", r#"{"name": "game", "config": {"layers": [], "tilewidth": 8}}"#),
        ("set.json", r#"{"type": "tileset", "tilewidth": 8, "image": "gone.png"}"#),
        ("bad.json", "{"),
        ("App.tsx", "export default () => <map/>"),
        ("prefs.xml", "<map><int name='a'/></map>"),
        ("app.js.map", "{}"),
        ("robot.world", "<sdf/>"),
        ("node_modules/a.tmx", ""),
        (".git/a.tmx", ""),
        ("._a.tmx", ""),
    ] {
        project.write(name, text);
    }
    let clean = project.run("check .");
    assert_eq!(
        (&clean.stdout[..], &clean.stderr[..]),
        (&b"checked 1 map, and found no problem\n"[..], &b""[..])
    );
    assert!(clean.status.success());
    assert!(project.refusal(project.command("check empty"), 1).contains("there is no map in empty"));

    project.write(
        "maps/s.tsx",
        "<tileset name='s' tilewidth='8' tileheight='8'><image source='\u{9b}.png'/></tileset>",
    );
    project.write("maps/a.tmx", &tiled_map("<tileset firstgid='1' source='s.tsx'/>"));
    project.write("maps/deep/b.xml", &tiled_map("<tileset firstgid='1' source='../s.tsx'/>"));
    project.write("maps/w.world", r#"{"maps": [{"fileName": "a.tmx"}, {"fileName": "no.tmx"}]}"#);
    project.write("maps/cut.json", r#"{ <<<<<<< "infinite": false, "layers": [{"data": [1,"#);
    project.write("maps/typo.toml", "tile_size = 8\n[[layer]]\nname = ");
    let output = project.run("check . ./maps/a.tmx nowhere.tmx");
    let text = String::from_utf8(output.stdout).unwrap().replace(std::path::MAIN_SEPARATOR, "/");
    let expected = [
        "maps/s.tsx:1: maps/",
        "maps/cut.json:1: this is not valid JSON",
        "maps/typo.toml:3: ",
        "maps/w.world:1: maps/no.tmx: file not found",
        "nowhere.tmx: file not found",
    ];
    assert_start_with(&Vec::from_iter(text.lines().map(String::from)), &expected);
    assert!(text.contains("u{9b}.png: file not found (used by maps/a.tmx and 2 more)"), "{text}");
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(1), &b"error: checked 7 maps, and found 5 problems\n"[..])
    );
}

#[test]
fn what_is_sound_but_not_drawn_is_only_a_warning() {
    let project = Project::new();
    project.write("m.tmx", &tiled_map("<tileset firstgid='1' source=':/automap-tiles.tsx'/>"));
    let output = project.run("check m.tmx --json");
    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(
        output.status.success() && json["warnings"][0].as_str().unwrap().contains("built into Tiled"),
        "{json}"
    );
    assert_eq!(
        (&json["maps"], project.run("check m.tmx --strict").status.code()),
        (&json!(["m.tmx"]), Some(1))
    );
}

#[test]
fn a_dead_file_property_is_blamed_on_the_file_that_holds_it_and_not_on_a_world_file() {
    let project = Project::new();
    let file = |name| format!("<properties><property name='f' type='file' value='{name}'/></properties>");
    fs::create_dir(project.path("art")).unwrap();
    project.write(
        "art/s.tsx",
        &format!(
            "<tileset name='s' tilewidth='8' tileheight='8'>{}<image source='no.png'/></tileset>",
            file("a.wav")
        ),
    );
    project.write("art/t.tx", &format!("<template><object>{}</object></template>", file("b.wav")));
    let objects =
        "<objectgroup><object id='1' template='art/t.tx'/><object id='2' template='art/t.tx'/></objectgroup>";
    project.write("m.tmx", &tiled_map(&format!("<tileset firstgid='1' source='art/s.tsx'/>{objects}")));
    let expected = [
        "missing_file art/s.tsx: tileset \"s\", property \"f\": art/a.wav",
        "missing_file art/s.tsx:1: art/no.png",
        "missing_file art/t.tx: property \"f\": art/b.wav",
    ];
    assert_start_with(&problems(&project, "m.tmx"), &expected);

    project.write("n.tmx", &tiled_map(&file("tiles.png")));
    assert!(project.run("import n.tmx -o art/n.tilewright").status.success());
    assert_eq!(problems(&project, "art/n.tilewright"), [""; 0]);
    assert_eq!(project.run("check n.tmx --run-rules").status.code(), Some(2));
}

#[test]
fn every_bad_field_and_row_of_a_csv_is_listed() {
    let project = Project::new();
    project.write("c.csv", "1,x,9\n1,1,1\n1,1\n7,y,1\n1\n");
    let terrain = "terrain = [{ name = 'a', image = 'tiles.png', layout = 'plain' }]";
    project
        .write("m.toml", &format!("tile_size = 8\n{terrain}\nlayer = [{{ name = 'l', terrain = 'c.csv' }}]"));
    let mut found = problems(&project, "m.toml");
    found.retain(|it| it.contains("c.csv"));
    let expected = [
        "invalid c.csv:1: cell 1,0: \"x\"",
        "invalid c.csv:3: this row has 2 cells",
        "invalid c.csv:4: cell 1,3: \"y\"",
        "invalid c.csv:5: this row has 1 cell",
        "unknown_tile c.csv:1: cell 2,0: there is no terrain 9",
        "unknown_tile c.csv:4: cell 0,3: there is no terrain 7",
    ];
    assert_start_with(&found, &expected);
}
