//! `tilewright new`, and `import --link` on what it makes.

use std::fs;

use image::{Rgba, RgbaImage};
use tilewright::world::{SaveOptions, SourceFiles, WorldFile};
use tilewright::{Cell, CellRect, Value};

use crate::render::Project;

const BLUE: [u8; 4] = [20, 60, 200, 255];
const GREEN: [u8; 4] = [40, 160, 40, 255];
const GREY: [u8; 4] = [90, 90, 90, 255];

fn texture(project: &Project, name: &str, side: u32, color: [u8; 4]) {
    fs::create_dir_all(project.path(name).parent().unwrap()).unwrap();
    RgbaImage::from_pixel(side, side, Rgba(color)).save(project.path(name)).unwrap();
}

#[track_caller]
fn run(project: &Project, args: &str) -> [String; 2] {
    let output = project.run(args);
    assert!(output.status.success(), "{output:?}");
    [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap().replace('\\', "/"))
}

#[test]
fn a_new_map_can_be_painted_and_saved_back() {
    let project = Project::new();
    texture(&project, "water.png", 16, BLUE);
    texture(&project, "ground.png", 32, GREEN);
    texture(&project, "isle/art/it's#rock.png", 48, GREY);
    let [listed, _] = run(&project, "new isle water.png ground.png isle/art/it's#rock.png --size 9x5");
    assert_eq!(listed, "isle/water.png\nisle/ground.png\nisle/map-ground.png\nisle/map.toml\n");
    let hint = String::from_utf8(project.run("info isle").stderr).unwrap().replace('\\', "/");
    assert!(hint.contains("its map is isle/map.toml"), "{hint}");
    let picture = project.render("isle/map.toml --backend cpu --strict --no-outside-files");
    assert_eq!((picture.dimensions(), picture.get_pixel(72, 40).0), ((144, 80), BLUE));

    let mut opened = tilewright::Project::open_blocking(project.path("isle/map.toml")).unwrap();
    let mut map = opened.load_blocking(0).unwrap();
    let mut source = SourceFiles::new(&opened, 0, &map).unwrap();
    let (ground, (rock, name)) = (map.layers()[0].id(), map.terrains().last().unwrap());
    assert_eq!(name, "it's#rock");
    map.layer_mut(ground).fill(CellRect::new(3, 1, 3, 3), rock).unwrap();
    map.layer_mut(ground).set(Cell::new(0, 0), Value::Empty).unwrap();
    assert_eq!(source.save(&map).unwrap(), [project.path("isle/map-ground.png")]);
    let picture = project.render("isle/map.toml --backend cpu");
    assert_eq!([picture.get_pixel(72, 40).0, picture.get_pixel(2, 2).0], [GREY, [0; 4]]);
}

#[test]
fn new_refuses_before_it_writes() {
    let project = Project::new();
    for (name, side) in
        [("a.png", 16), ("b/A.png", 16), ("odd.png", 17), ("b/tiles.png", 16), ("big.png", 250)]
    {
        texture(&project, name, side, BLUE);
    }
    for (args, status, words) in [
        ("new . a.png", 1, "map.toml: the file exists already"),
        ("new b tiles.png", 1, "tiles.png: the file exists already"),
        ("new a.png odd.png", 1, "name the map's folder before its textures"),
        ("new c lost.png", 1, "lost.png: file not found"),
        ("new c floor.csv", 1, "floor.csv: the image cannot be decoded"),
        ("new c a.png b/A.png", 1, "another texture is named \"A\""),
        ("new c a.png odd.png", 1, "give one with --tile-size"),
        ("new c a.png --tile-size 32", 1, "a.png"),
        ("new c big.png --tile-size 16", 1, "a cell is 16 pixels wide, and --tile-size changes that"),
        ("new c a.png --size 20000x20000", 1, "too many"),
        ("new c a.png --size 200000x1", 1, "too many"),
        ("new c a.png --tile-size 7", 2, "an even number"),
        ("new c a.png --size 0x4", 2, "width and height"),
    ] {
        let message = project.refusal(project.command(args), status);
        assert!(message.contains(words) && !message.contains("named in"), "{args}: {message}");
    }
}

#[test]
fn a_linked_world_follows_its_images_through_saves_and_imports() {
    let project = Project::new();
    for (name, color) in [
        ("art/sheet.png", BLUE),
        ("art/one.png", GREEN),
        ("art/sky.png", GREY),
        ("art/key.png", [9, 9, 9, 255]),
    ] {
        texture(&project, name, 8, color);
    }
    project.write(
        "a.tmx",
        r#"<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="same" tilewidth="8" tileheight="8"><image source="art/sheet.png"/></tileset>
        <tileset firstgid="2" name="same" tilewidth="8" tileheight="8"><tile id="0"><image source="art/one.png"/></tile></tileset>
        <tileset firstgid="3" name="keyed" tilewidth="8" tileheight="8"><image source="art/key.png" trans="090909"/></tileset>
        <layer name="floor"><data encoding="csv">1,2,0</data></layer>
        <imagelayer name="sky" offsetx="16"><image source="art/sky.png"/></imagelayer></map>"#,
    );
    fs::create_dir(project.path("saves")).unwrap();
    let [_, note] = run(&project, "import a.tmx -o saves/a.tilewright --link");
    assert!(note.contains("embedded") && note.ends_with("pixels:\n  art/key.png\n"), "{note}");

    let mut file = WorldFile::open(project.path("saves/a.tilewright")).unwrap();
    let map = file.load().unwrap();
    file.save(&map, &SaveOptions::default()).unwrap();
    run(&project, "import saves/a.tilewright -o linked.tilewright --link");
    run(&project, "import saves/a.tilewright -o frozen.tilewright");
    for (name, color) in [("art/sheet.png", GREEN), ("art/one.png", GREY), ("art/sky.png", BLUE)] {
        texture(&project, name, 8, color);
    }
    let colors = |map: &str| {
        let picture = project.render(&format!("{map}.tilewright --backend cpu"));
        [4, 12, 20].map(|x| picture.get_pixel(x, 4).0)
    };
    assert_eq!([colors("saves/a"), colors("linked")], [[GREEN, GREY, BLUE]; 2]);
    assert_eq!(colors("frozen"), [BLUE, GREEN, GREY]);
}

#[test]
fn terrains_are_linked_unless_two_files_have_their_pixels() {
    let project = Project::new();
    for (name, color) in [("water.png", BLUE), ("grass.png", GREEN), ("moss.png", GREEN)] {
        texture(&project, name, 8, color);
    }
    run(&project, "new isle water.png grass.png moss.png --size 3x3");
    let [_, note] = run(&project, "import isle/map.toml -o isle.tilewright --link");
    assert!(note.ends_with("pixels:\n  isle/grass.png\n  isle/moss.png\n"), "{note}");
    texture(&project, "isle/water.png", 8, GREY);
    assert_eq!(project.render("isle.tilewright --backend cpu").get_pixel(12, 12).0, GREY);
}
