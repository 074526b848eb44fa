//! `.world` files.

use std::io;
use std::path::Path;

use pollster::block_on;
use tilewright_core::{Cell, Map, MapPoint};
use tilewright_io::{Contents, Files, Project};

use crate::support::{Memory, SHEET, layer, tmx};

fn files(world: &str) -> Memory {
    let map = tmx([2, 1], "", &(SHEET.replace("sheet.png", "../sheet.png") + &layer("", "1,2")));
    let names = ["w/at-0_1.tmx", "w/at--2_0.tmx", "w/at-5_5.tmx.bak", "other/cave.tmx"];
    names.iter().fold(Memory::new().with("w/land.world", world), |files, name| files.with(name, &map))
}

#[test]
fn listed_maps_come_first_and_then_those_that_fit_a_pattern() {
    let files = &mut files(
        r#"{"type": "world", "onlyShowAdjacentMaps": false,
        "maps": [{"fileName": "..\\other\\cave.tmx", "x": -7, "y": 9, "width": 100, "height": 100}],
        "patterns": [{"regexp": "at-(-?\\d+)_(-?\\d+)\\.tmx", "multiplierX": 4, "multiplierY": 2, "offsetX": 1}]}"#,
    );
    let mut project = block_on(Project::open(files, "w/land.world")).unwrap();
    assert!(project.levels().iter().map(|level| level.name()).eq(["cave", "at--2_0", "at-0_1"]));
    assert_eq!((project.files().len(), project.worlds()[0].name()), (1, "land"));
    for (level, [x, y]) in [[-7.0, 9.0], [-7.0, 0.0], [1.0, 2.0]].into_iter().enumerate() {
        assert_eq!(block_on(project.load(files, level)).unwrap().origin(), MapPoint::new(x, y));
        assert_eq!(
            project.levels()[level].bounds(),
            Some([MapPoint::new(x, y), MapPoint::new(x + 4.0, y + 2.0)])
        );
    }
    assert_eq!(project.warnings().len(), 0);
    assert_eq!(files.open("w/land.world").unwrap().picture(), ["rrgg"; 2]);
}

#[test]
fn a_world_that_leads_to_no_map_is_refused() {
    for (world, start) in [
        ("{}", "w/land.world: the world has no maps"),
        (
            r#"{"maps": [{"fileName": "gone.tmx"}]}"#,
            "w/gone.tmx: file not found\n  named in w/land.world: line 1",
        ),
        (
            r#"{"type": "world", "maps": [{"fileName": "land.world"}]}"#,
            "w/land.world: line 1: this is not a Tiled map, but a \"world\"",
        ),
        (r#"{"patterns": [{"regexp": "(\\d+)"}]}"#, "w/land.world: line 1: the `regexp` needs two groups"),
        (
            r#"{"patterns": [{"regexp": "((a{999}){999})"}]}"#,
            "w/land.world: line 1: the `regexp` cannot be used",
        ),
    ] {
        let message = files(world).open("w/land.world").err().unwrap().replace('\\', "/");
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn maps_with_the_same_tilesets_share_their_art_and_nothing_else() {
    let keyed = SHEET.replace("source=", "trans='00ff00' source=");
    let map = |size, attributes, tileset: &str, cells| {
        tmx(size, attributes, &(tileset.to_owned() + &layer("", cells)))
    };
    let maps = r#"{"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx", "y": 20}, {"fileName": "c.tmx"}]}"#;
    let files = &mut Memory::new()
        .with("w.world", maps)
        .with("set.tsx", &keyed)
        .with("a.tmx", map([1, 1], "class='A'", "<tileset firstgid='1' source='set.tsx'/>", "3"))
        .with("b.tmx", map([2, 1], "", "<tileset firstgid='7' source='set.tsx'/>", "9,0"))
        .with("c.tmx", map([1, 1], "", &keyed, "3"));
    let mut project = block_on(Project::open(files, "w.world")).unwrap();
    let a = block_on(project.load(files, 0)).unwrap();
    files.0.remove(Path::new("set.tsx"));
    let [b, c] = [1, 2].map(|level| block_on(project.load(files, level)).unwrap());
    let pixels = |map: &Map| map.tilesets()[0].image().unwrap().rgba().as_ptr();
    assert_eq!([pixels(&b), pixels(&c)], [pixels(&a); 2]);
    assert_eq!(b.layers()[0].get(Cell::new(0, 0)), a.layers()[0].get(Cell::new(0, 0)));
    assert_eq!((b.layers().len(), b.metadata().class(), b.start()), (1, "", MapPoint::new(2.0, 21.0)));
}

#[test]
fn a_world_opens_without_the_maps_and_patterns_that_it_cannot_use() {
    let files = &mut files(
        r#"{"gridWidth": 4, "maps": [{"fileName": "gone.tmx"}, {"x": 1}, {"fileName": "at-0_1.tmx"}],
        "patterns": [{"regexp": "a"}]}"#,
    );
    let loaded = files.open("w/land.world").unwrap();
    assert_eq!(loaded.picture(), ["rrgg"; 2]);
    let expected = [
        "w/land.world: line 1: the map has no `fileName`, so it is left out",
        "w/land.world: line 2: the `regexp` needs two groups in brackets: a map's column and its row, so it is left out",
        "w/gone.tmx: file not found (named in w/land.world), so the map \"gone\" is left out",
    ];
    assert_eq!(loaded.warnings.iter().map(|it| it.replace('\\', "/")).collect::<Vec<_>>(), expected);
}

#[test]
fn a_map_that_turns_out_to_be_lost_is_an_empty_level() {
    /// Like a web server.
    struct Unlisted(Memory);

    impl Files for Unlisted {
        async fn read(&mut self, path: &Path) -> io::Result<Contents> {
            self.0.read(path).await
        }
    }

    let world =
        r#"{"maps": [{"fileName": "gone.tmx"}, {"fileName": "cut.tmx"}, {"fileName": "at-0_1.tmx"}]}"#;
    let files = &mut Unlisted(files(world).with("w/cut.tmx", "<map>"));
    let mut project = block_on(Project::open(files, "w/land.world")).unwrap();
    assert_eq!(
        [0, 1, 2].map(|level| block_on(project.load(files, level)).unwrap().layers().len()),
        [0, 0, 1]
    );
    assert!(project.levels().iter().map(|level| level.bounds().is_some()).eq([false, false, true]));
    assert!(project.warnings().map(|warning| warning.path()).eq(["w/gone.tmx", "w/cut.tmx"].map(Path::new)));
}
