use tilewright_core::{CellRect, Color, LayerKind};

use crate::folder::{Folder, assert_starts, layer, numbers};

#[test]
fn a_layer_takes_its_look() {
    let folder = Folder::new();
    let manifest = "version = 1\ntile_size = [4, 8]\nbackground = '#102030'
        [[layer]]\nname = 'plain'\nnumbers = 'c.csv'
        [[layer]]\nname = 'far'\ntiles = 'c.csv'\ntileset = 'a.png'
        visible = false\nopacity = 0.5\ntint = '#ff000080'\noffset = [3, -1.5]\nparallax = 2";
    let map = folder.write("c.csv", "1,2").write("MAP.TOML", manifest).open("MAP.TOML").unwrap();
    assert_eq!((map.cell_size(), map.bounds()), ([4, 8], Some(CellRect::new(0, 0, 2, 1))));
    assert_eq!(map.background(), Color::rgb(16, 32, 48));
    let [plain, far] = map.layers() else { panic!("{map:?}") };
    assert_eq!((plain.name(), plain.kind(), plain.visible()), ("plain", LayerKind::Numbers, true));
    assert_eq!((far.kind(), far.visible(), far.opacity()), (LayerKind::Tiles, false, 0.5));
    assert_eq!(
        (far.tint(), far.offset(), far.parallax()),
        (Color::rgba(255, 0, 0, 128), [3.0, -1.5], [2.0; 2])
    );
}

#[test]
fn a_manifest_saved_on_windows_loads() {
    let folder = Folder::new();
    folder.write("maps/é.CSV", "3").write(
        "maps/map.toml",
        "\u{feff}tile_size = 4\r\n[[layer]]\r\nname = 'l'\r\n\
         tiles = '.\\é.CSV'\r\ntileset = \"..\\\\a.png\"\r\n",
    );
    assert_eq!(numbers(&folder.open("maps/map.toml").unwrap()), [3]);
}

#[test]
fn a_quoted_number_is_a_number_unless_it_is_a_name() {
    let folder = Folder::new();
    let rest = "version = '1'\n[[layer]]\nname = '7'\nnumbers = 'c.csv'\noffset = [\"-2\", ' 0.5']";
    let map = folder.write("c.csv", "1").load(rest);
    assert_eq!((map.layers()[0].name(), map.layers()[0].offset()), ("7", [-2.0, 0.5]));
    for text in ["0,5", "", "half"] {
        let rest = layer(&format!("opacity = '{text}'"));
        folder.refuses(&rest, "map.toml: line 4, column 11: invalid type: string");
    }
}

#[test]
fn a_backslash_read_as_an_escape_gets_a_hint() {
    for path in [r"maps\cells.csv", r"maps\top.csv", r"C:\Users\c.csv"] {
        let message = Folder::new().try_load(&layer(&format!("numbers = \"{path}\""))).unwrap_err();
        assert!(
            message.starts_with("map.toml: line 4") && message.ends_with("write paths with /"),
            "{message}"
        );
    }
}

#[test]
fn a_missing_file_is_named_with_the_line_that_asked() {
    let folder = Folder::new();
    let message = folder.write("c.csv", "1").try_load(&layer("tiles = 'c.csv'\ntileset = 'gone.png'"));
    assert_eq!(message.unwrap_err(), "gone.png: file not found\n  named in map.toml: line 5, column 11");
    assert_eq!(tilewright_io::load(folder.path("map.toml")).unwrap_err().path(), folder.path("gone.png"));
}

#[test]
fn only_regular_files_of_known_kinds_are_read() {
    let folder = Folder::new();
    folder.write("folder.toml/c.xlsx", "");
    assert_starts(folder.open("gone.toml"), "gone.toml: file not found");
    assert_starts(folder.open("folder.toml"), "folder.toml: this is a folder");
    assert_starts(folder.open("a.png"), "a.png: this is not a kind of map");
    assert_starts(folder.write("bytes.toml", b"#\xe9").open("bytes.toml"), "bytes.toml: this is not UTF-8");
    folder.write("c.xlsx", "").refuses(&layer("numbers = 'c.xlsx'"), "c.xlsx: cells cannot be read from");
    folder
        .write("c.csv", "1")
        .refuses(&layer("tiles = 'c.csv'\ntileset = 'c.csv'"), "c.csv: the image cannot");
}

#[cfg(unix)]
#[test]
fn a_socket_is_not_opened() {
    let folder = Folder::new();
    let _socket = std::os::unix::net::UnixListener::bind(folder.path("c.csv")).unwrap();
    folder.refuses(&layer("numbers = 'c.csv'"), "c.csv: this is not a regular file");
}

#[test]
fn mistakes_at_the_top_level_are_explained() {
    let folder = Folder::new();
    folder.refuses("future = 1\nversion = 2", "map.toml: line 3, column 11: the manifest is version 2");
    folder
        .refuses("colour = 1", "map.toml: line 2, column 1: unknown key `colour`, expected one of `version`");
    folder.refuses("background = 'red'", "map.toml: line 2, column 14: \"red\" is not a colour");
    folder.refuses("", "map.toml: the manifest has no layers");
    assert!(folder.try_load("[layer]\nname = 'l'").unwrap_err().ends_with("like [[layer]]"));
    let cells = layer("numbers = 'c.csv'");
    assert_starts(
        folder.write("c.csv", "1").write("m.toml", &cells).open("m.toml"),
        "m.toml: missing key `tile_size`",
    );
    for (size, cause) in
        [("0", "a cell cannot be 0x0"), ("-4", "-4 is out of range"), ("[4, 4, 4]", "expected a whole")]
    {
        folder.write("m.toml", format!("tile_size = {size}\n{cells}"));
        assert_starts(folder.open("m.toml"), &format!("m.toml: line 1, column 13: {cause}"));
    }
}

#[test]
fn mistakes_in_a_layer_are_explained() {
    let folder = Folder::new();
    folder.write("c.csv", "1").write("wide.csv", "1,2");
    let cases = [
        ("", "line 3, column 8: layer \"l\" needs one of"),
        ("tiles = 'c.csv'", "line 3, column 8: layer \"l\" has `tiles`, so it needs a `tileset`"),
        (
            "tiles = 'c.csv'\nnumbers = 'c.csv'",
            "line 5, column 11: layer \"l\" has both `tiles` and `numbers`",
        ),
        ("numbers = 'c.csv'\nfirst = 0", "line 5, column 9: `first` goes with `tiles`"),
        ("numbers = ''", "line 4, column 11: the path is empty"),
        ("opacty = 1", "line 4, column 1: unknown key `opacty`"),
        ("opacity = 50", "line 4, column 11: an opacity is from 0 to 1, not 50"),
        ("offset = [0, nan]", "line 4, column 10: expected a finite number"),
        (
            "numbers = 'c.csv'\n[[layer]]\nname = 'w'\nnumbers = 'wide.csv'",
            "line 7, column 11: all layers must have one size: layer \"w\" (wide.csv) has 2x1 cells, but \
             layer \"l\" (c.csv) has 1x1",
        ),
    ];
    for (keys, message) in cases {
        folder.refuses(&layer(keys), &format!("map.toml: {message}"));
    }
}
