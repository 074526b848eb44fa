//! Sheets, collections, animations, and the files that they come in.

use crate::support::{Memory, SHEET, base64, layer, letters, load, png, tmj, tmx};

fn collection(attributes: &str, tiles: &str) -> String {
    format!("<tileset firstgid='1' name='c' {attributes}>{tiles}</tileset>")
}

#[test]
fn a_sheet_is_cut_by_its_real_size_and_loses_its_transparent_colour() {
    let files = Memory::new().with("s.png", png(&["oooooo", "orgowb", "obworr"]));
    let tileset = "<tileset firstgid='1' tilewidth='2' tileheight='2' margin='1' spacing='1' columns='9'>
        <image source='s.png' trans='ffffff' width='999' height='3'/></tileset>";
    assert_eq!(
        files.load(&tmx([2, 1], "", &[tileset, &layer("", "2,1")].concat())).picture(),
        [".brg", "rrb."]
    );
}

#[test]
fn a_collection_has_gaps_parts_of_images_and_images_in_the_file() {
    let tiles = format!(
        "<tile id='3' x='7' y='0' width='2' height='2'><image source='sheet.png'/></tile>
        <tile id='500000'><image format='png'><data encoding='base64'>{}</data></image></tile>",
        base64(&png(&["s"]))
    );
    let content = collection("", &tiles) + &layer("", "4,500001");
    assert_eq!(load(&tmx([2, 1], "", &content)).picture(), ["wr..", "wbs."]);
}

#[test]
fn tiles_of_the_grids_size_stretch_or_keep_their_proportions() {
    let files = Memory::new().with("wide.png", png(&["rg"]));
    let picture = |attributes| {
        let content =
            collection(attributes, "<tile id='0'><image source='wide.png'/></tile>") + &layer("", "1");
        files.load(&tmx([1, 1], "tilewidth='4' tileheight='4'", &content)).picture()
    };
    assert_eq!(picture("fillmode='preserve-aspect-fit'"), ["....", "....", "....", "rg.."]);
    assert_eq!(picture("tilerendersize='grid'"), ["rrgg"; 4]);
    assert_eq!(
        picture("tilerendersize='grid' fillmode='preserve-aspect-fit'"),
        ["....", "rrgg", "rrgg", "...."]
    );
}

#[test]
fn an_animation_loops_unless_a_frame_has_no_duration() {
    let colors = |last_ms: u32| {
        let frames = format!("<frame tileid='1' duration='100'/><frame tileid='2' duration='{last_ms}'/>");
        let tileset =
            SHEET.replace("</t", &format!("<tile id='0'><animation>{frames}</animation></tile></t"));
        let loaded = load(&tmx([1, 1], "", &(tileset + &layer("", "1"))));
        [0, 120, 160].map(|ms| letters(&loaded.pixels_at(ms)).remove(0))
    };
    assert_eq!(colors(50), ["gg", "bb", "gg"]);
    assert_eq!(colors(0), ["gg", "bb", "bb"]);
}

#[test]
fn files_from_windows_load_in_either_syntax() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let tsx = "<?xml version='1.0'?>\n<tileset tilewidth='2' tileheight='2'>\n<image source='..\\Ёж 1.PNG'/></tileset>";
    let tsj = "{\"tilewidth\": 2,\n\"tileheight\": 2, \"image\": \"..\\\\\\u0401ж 1.PNG\"}";
    let content =
        "<tileset firstgid='1' source='..\\art\\sets\\é.TSJ'/>".to_owned() + &layer("", "\n1,\n2\n");
    let fields = r#""tilesets": [{"firstgid": 1, "source": "..\\art\\sets\\é.TSX"}],
        "layers": [{"type": "tilelayer", "data": [1, 2]}]"#;
    let mut files = Memory::new()
        .with("art/Ёж 1.PNG", png(&["rrgg", "rrgg"]))
        .with("art/sets/é.TSX", windows(tsx))
        .with("art/sets/é.TSJ", windows(tsj))
        .with("maps/A.TMX", windows(&tmx([1, 2], "", &content)))
        .with("maps/A.JSON", windows(&tmj([1, 2], fields)));
    for name in ["maps/A.TMX", "maps/A.JSON"] {
        assert_eq!(files.open(name).unwrap().picture(), ["rr", "rr", "gg", "gg"]);
    }
}

#[test]
fn a_missing_file_is_an_error_if_a_tile_needs_it_and_else_a_warning() {
    let files = Memory::new()
        .with("set.tsx", "<tileset tilewidth='2' tileheight='2'>\n\n<image source='a.png'/></tileset>");
    let tiles =
        "<tile id='0'><image source='sheet.png'/></tile>\n<tile id='1'><image source='b.png'/></tile>";
    let tilesets = collection("", tiles)
        + "<tileset firstgid='5' source='set.tsx'/><tileset firstgid='9' source='c.tsx'/>";
    let text = |gid| tmx([1, 1], "", &(tilesets.clone() + &layer("", gid)));
    files.refuses(&text("2"), "b.png: file not found\n  named in map.tmx: line 3");
    files.refuses(&text("6"), "a.png: file not found\n  named in set.tsx: line 3");
    files.refuses(&text("9"), "c.tsx: file not found\n  named in map.tmx: line 3");
    let unused =
        |name, by| format!("{name}: file not found (named in {by}), but no tile on the map needs it");
    let expected = [unused("b.png", "map.tmx"), unused("a.png", "set.tsx"), unused("c.tsx", "map.tmx")];
    assert_eq!(files.try_load(&text("1")).unwrap().warnings, expected);
}

#[test]
fn what_an_image_has_lost_by_shrinking_is_a_warning() {
    let frames = "<animation><frame tileid='40' duration='9'/><frame tileid='1' duration='9'/></animation>";
    let shrunk = SHEET.replace("</t", &format!("<tile id='0'>{frames}</tile></t"));
    let tiny = "<tileset firstgid='50' name='tiny' tilewidth='9' tileheight='9'><image source='sheet.png'/></tileset>";
    let loaded =
        Memory::new().try_load(&tmx([1, 1], "", &[&shrunk, tiny, &layer("", "1")].concat())).unwrap();
    assert_eq!(loaded.picture(), ["gg", "gg"]);
    let expected = [
        "map.tmx: line 2: tileset \"sheet\": properties and frames of tiles with no image, such as 40, are left out",
        "map.tmx: line 2: tileset \"tiny\": its image is smaller than one tile",
    ];
    assert_eq!(loaded.warnings, expected);
}

#[test]
fn a_missing_image_is_an_error_only_if_its_layer_shows() {
    let text = |visible| {
        tmx([1, 1], "", &format!("<imagelayer visible='{visible}'><image source='a.png'/></imagelayer>"))
    };
    Memory::new().refuses(&text(1), "a.png: file not found\n  named in map.tmx: line 2");
    let warnings = Memory::new().try_load(&text(0)).unwrap().warnings;
    assert_eq!(warnings, ["a.png: file not found (named in map.tmx), but its layer is hidden"]);
}

#[test]
fn a_map_of_automapping_rules_opens_without_tileds_own_tiles() {
    let content = [SHEET, "<tileset firstgid='9' source=':/automap-tiles.tsx'/>", &layer("", "9,1")].concat();
    let loaded = Memory::new().try_load(&tmx([2, 1], "", &content)).unwrap();
    assert_eq!(loaded.picture(), ["..rr"; 2]);
    assert!(
        loaded.warnings[0].ends_with("the tileset :/automap-tiles.tsx is built into Tiled, and is left out")
    );
}

#[test]
fn a_collections_tile_has_no_transparent_colour() {
    let files = Memory::new().with("i.png", png(&["rg", "rg"]));
    let tileset = collection("", "<tile id='0'><image source='i.png' trans='ff0000'/></tile>");
    assert_eq!(files.load(&tmx([1, 1], "", &(tileset + &layer("", "1")))).picture(), ["rg"; 2]);
}

#[test]
fn frames_show_when_they_do_in_tiled() {
    let colors = |inside: &str| {
        let tileset = SHEET.replace("</t", &format!("<tile id='0'>{inside}</tile></t"));
        let loaded = Memory::new().try_load(&tmx([1, 1], "", &(tileset + &layer("", "1")))).unwrap();
        [5, 15, 25, 35].map(|ms| letters(&loaded.pixels_at(ms)).remove(0))
    };
    let one_lost = [1, 40, 2].map(|tile| format!("<frame tileid='{tile}' duration='10'/>")).concat();
    assert_eq!(colors(&format!("<animation>{one_lost}</animation>")), ["gg", "gg", "bb", "gg"]);
    let properties = [("frame0", 1), ("delay0", 2), ("frame1", 2), ("delay1", 1)]
        .map(|(name, value)| format!("<property name='animation-{name}' value='{value}'/>"));
    assert_eq!(
        colors(&format!("<properties>{}</properties>", properties.concat())),
        ["gg", "gg", "bb", "gg"]
    );
}

#[test]
fn a_map_cannot_be_a_tilesets_image() {
    let tileset = SHEET.replace("sheet.png", "meta.tmx");
    let text = tmx([1, 1], "", &(tileset + &layer("", "1")));
    Memory::new().refuses(&text, "meta.tmx: a map cannot serve as a tileset's image");
}
