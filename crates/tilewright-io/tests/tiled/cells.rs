//! Seeded maps in every encoding, read back by us and by the `tiled` crate.

use std::collections::HashMap;
use std::io::{self, Cursor};
use std::path::Path;

use fastrand::Rng;
use tilewright_core::{Cell, CellRect, Flip, Map, Value};

use crate::support::{JSON_SHEET, Memory, SHEET, layer, load, packed, tmj, tmx};

const ENCODINGS: [&str; 6] = ["elements", "csv", "", "zlib", "gzip", "zstd"];
/// The same seven tiles again, from id 100.
const SECOND: &str = r#"<tileset name="second" tilewidth="2" tileheight="2" tilecount="7" columns="7">
    <image source="sheet.png" width="14" height="2"/></tileset>"#;

struct Sample {
    size: [u32; 2],
    infinite: bool,
    blocks: Vec<(CellRect, Vec<u32>)>,
}

impl Sample {
    fn new(rng: &mut Rng) -> Self {
        let (size, infinite) = ([rng.u32(1..90), rng.u32(1..90)], rng.bool());
        let mut rects = vec![CellRect::new(0, 0, size[0], size[1])];
        if infinite {
            let side = rng.choice([16, 16, 24, 80]).unwrap();
            let places =
                CellRect::new(-3, -2, 5, 4).cells().filter(|at| *at == Cell::new(-1, 0) || rng.u8(..3) == 0);
            rects =
                places.map(|at| CellRect::new(at.x * side, at.y * side, side as u32, side as u32)).collect();
            rng.shuffle(&mut rects);
        }
        let mut gid = |_| match rng.u8(..4) {
            0 => 0,
            1 => rng.u32(1..8),
            2 => rng.u32(100..107),
            _ => rng.u32(1..8) | rng.u32(..8) << 29,
        };
        let blocks = rects.into_iter().map(|rect| (rect, rect.cells().map(&mut gid).collect())).collect();
        Self { size, infinite, blocks }
    }

    fn gids(&self) -> HashMap<Cell, u32> {
        self.blocks.iter().flat_map(|(rect, gids)| rect.cells().zip(gids.iter().copied())).collect()
    }

    fn tmx(&self, encoding: &str) -> String {
        let data = self.blocks.iter().map(|(rect, gids)| {
            let cells = match encoding {
                "elements" => gids.iter().map(|gid| format!("\n <tile gid='{gid}'/>")).collect(),
                "csv" => csv(gids),
                compression => format!("\n  {}\n", packed(gids, compression)),
            };
            let (Cell { x, y }, side) = (rect.origin(), rect.width());
            let chunk = format!("\n <chunk x='{x}' y='{y}' width='{side}' height='{side}'>{cells}</chunk>");
            if self.infinite { chunk } else { cells }
        });
        let attributes = match encoding {
            "elements" => String::new(),
            "csv" => "encoding='csv'".into(),
            "" => "encoding='base64'".into(),
            compression => format!("encoding='base64' compression='{compression}'"),
        };
        let ([width, height], data) = (self.size, data.collect::<String>());
        let content = format!(
            "{}<tileset firstgid='100' source='second.tsx'/>
            <layer name='l' width='{width}' height='{height}'><data {attributes}>{data}</data></layer>",
            SECOND.replace("name=\"second\"", "firstgid='1' name='sheet'"),
        );
        tmx(self.size, &format!("version='1.10' infinite='{}'", u8::from(self.infinite)), &content)
    }

    fn tmj(&self, encoding: &str) -> String {
        let is_csv = matches!(encoding, "elements" | "csv");
        let data = self.blocks.iter().map(|(rect, gids)| {
            let cells = match is_csv {
                true => format!("[{}]", csv(gids)),
                false => format!("\"{}\"", packed(gids, encoding).replace('/', "\\/")),
            };
            let (Cell { x, y }, side) = (rect.origin(), rect.width());
            let chunk =
                format!(r#"{{"data": {cells}, "x": {x}, "y": {y}, "width": {side}, "height": {side}}}"#);
            if self.infinite { chunk } else { cells }
        });
        let data = data.collect::<Vec<_>>().join(",");
        let data =
            if self.infinite { format!(r#""chunks": [{data}]"#) } else { format!(r#""data": {data}"#) };
        let how = if is_csv {
            String::new()
        } else {
            format!(r#""encoding": "base64", "compression": "{encoding}","#)
        };
        let fields = format!(
            r#""infinite": {}, "layers": [{{{how} {data}, "type": "tilelayer"}}],
            "tilesets": [{JSON_SHEET}, {{"firstgid": 100, "source": "second.tsx"}}]"#,
            self.infinite
        );
        tmj(self.size, &fields)
    }
}

fn csv(gids: &[u32]) -> String {
    gids.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

/// The global id that the tile in `cell` had.
fn gid_at(map: &Map, cell: Cell) -> u32 {
    let Value::Tile(tile) = map.layers()[0].get(cell) else { return 0 };
    let (tileset, index) = map.tile_source(tile).unwrap();
    let flips = [Flip::HORIZONTAL, Flip::VERTICAL, Flip::DIAGONAL].map(|flip| tile.flip().contains(flip));
    gid(tileset.name(), index, flips)
}

fn gid(tileset: &str, index: u32, flips: [bool; 3]) -> u32 {
    let flips = flips.iter().fold(0, |bits, &flip| bits << 1 | u32::from(flip));
    (index + if tileset == "second" { 100 } else { 1 }) | flips << 29
}

#[test]
fn every_encoding_in_both_syntaxes_gives_the_cells_that_were_written() {
    let (mut rng, files) = (Rng::with_seed(1), Memory::new().with("second.tsx", SECOND));
    for round in 0..36 {
        let (sample, encoding) = (Sample::new(&mut rng), ENCODINGS[round % ENCODINGS.len()]);
        let gids = sample.gids();
        for text in [sample.tmx(encoding), sample.tmj(encoding)] {
            let map = files.load(&text).map;
            for cell in map.bounds().unwrap().cells().chain(gids.keys().copied()) {
                assert_eq!(gid_at(&map, cell), gids.get(&cell).copied().unwrap_or(0), "{round}: {cell:?}");
            }
        }
    }
}

#[test]
fn the_tiled_crate_reads_the_same_cells() {
    let mut rng = Rng::with_seed(2);
    for encoding in ["csv", "", "zlib", "gzip"].repeat(4) {
        let sample = Sample::new(&mut rng);
        let mut files = Memory::new().with("second.tsx", SECOND).with("map.tmx", sample.tmx(encoding));
        let ours = files.open("map.tmx").unwrap().map;
        let read =
            move |path: &Path| files.0.get(path).cloned().map(Cursor::new).ok_or(io::Error::other("missing"));
        let theirs = tiled::Loader::with_reader(read).load_tmx_map("map.tmx").unwrap();
        let theirs = theirs.get_layer(0).unwrap().as_tile_layer().unwrap();
        for cell in ours.bounds().unwrap().cells() {
            let tile = theirs.get_tile(cell.x, cell.y);
            let expected =
                tile.map_or(0, |it| gid(&it.get_tileset().name, it.id(), [it.flip_h, it.flip_v, it.flip_d]));
            assert_eq!(gid_at(&ours, cell), expected, "{encoding}: {cell:?}");
        }
    }
}

#[test]
fn a_damaged_file_loads_or_is_named_in_the_error() {
    let (mut rng, files) = (Rng::with_seed(3), Memory::new().with("second.tsx", SECOND));
    let sample = Sample {
        size: [2, 2],
        infinite: true,
        blocks: vec![(CellRect::new(2, -2, 2, 2), vec![1, 0, 101, 5])],
    };
    let mut refused = 0;
    for round in 0..3000 {
        let encoding = rng.choice(ENCODINGS).unwrap();
        let mut text = if rng.bool() { sample.tmx(encoding) } else { sample.tmj(encoding) };
        let start = rng.usize(1..text.len());
        let end = if rng.u8(..8) == 0 { text.len() } else { (start + rng.usize(..3)).min(text.len()) };
        let scraps =
            ["", "0", "-1", "4294967295", "1e99", "é", "<", "/>", "&", "'", "\"", "[", "{", ",", "null"];
        text.replace_range(start..end, rng.choice(scraps).unwrap());
        if let Err(message) = files.try_load(&text) {
            assert!(message.contains("map.tm"), "{round}: {message}");
            refused += 1;
        }
    }
    assert!((1000..2900).contains(&refused), "{refused}");
}

#[test]
fn an_infinite_map_has_the_squares_of_16_cells_that_hold_a_tile() {
    let chunk = |x, y, gid| format!("<chunk x='{x}' y='{y}' width='2' height='1'>0,{gid}</chunk>");
    let hidden = layer("visible='0'", &chunk(15, 40, 1));
    let content = [SHEET, &layer("", &(chunk(-2, -1, 1) + &chunk(900, 900, 0))), &hidden].concat();
    assert_eq!(
        load(&tmx([5, 5], "infinite='1'", &content)).map.bounds(),
        Some(CellRect::new(-16, -16, 48, 64))
    );
    assert_eq!(
        load(&tmx([5, 0], "infinite='1'", &layer("", ""))).map.bounds(),
        Some(CellRect::new(0, 0, 5, 1))
    );
}

#[test]
fn the_diagonal_bit_turns_hexagons_and_the_bit_below_it_means_nothing_elsewhere() {
    let content = [SHEET, &layer("", &csv(&[0x2000_0001, 0x1000_0001, 0xb000_0001]))].concat();
    let flips = |attributes| {
        let map = load(&tmx([3, 1], attributes, &content)).map;
        [0, 1, 2].map(|x| match map.layers()[0].get(Cell::new(x, 0)) {
            Value::Tile(tile) => tile.flip(),
            other => panic!("{other:?}"),
        })
    };
    let all = Flip::HORIZONTAL | Flip::ROTATE_60 | Flip::ROTATE_120;
    assert_eq!(flips("orientation='hexagonal'"), [Flip::ROTATE_60, Flip::ROTATE_120, all]);
    assert_eq!(flips("orientation='staggered'"), [Flip::DIAGONAL, Flip::NONE, Flip::ROTATE_90]);
}

#[test]
fn tiles_that_cannot_be_placed_are_left_out_with_a_warning() {
    let text = tmx([2, 1], "", &[SHEET, &layer("x='-1' width='4' height='1'", "1,8,2,3")].concat());
    let loaded = Memory::new().try_load(&text).unwrap();
    assert_eq!(loaded.picture(), ["..gg", "..gg"]);
    let causes = ["tiles that no tileset has, such as 8, are left out"];
    assert_eq!(loaded.warnings, causes.map(|cause| format!("map.tmx: line 2: layer \"l\": {cause}")));
}

#[test]
fn whole_numbers_may_have_a_fraction_of_zero() {
    let text = |data| {
        tmj([2, 1], &format!(r#""tilesets": [{JSON_SHEET}], "layers": [{{"width": 2.0, "data": {data}}}]"#))
    };
    assert_eq!(load(&text("[0.0, 2.0]")).picture(), ["..gg"; 2]);
    Memory::new()
        .refuses(&text("[0, 2.5]"), "map.tmj: line 2: layer \"\": \"2.5\" is not the number of a tile");
}

#[test]
fn tiles_off_the_map_are_kept_and_the_canvas_stays_the_maps() {
    let loaded = load(&tmx([2, 1], "", &[SHEET, &layer("x='1' y='-1' offsety='2'", "1,2")].concat()));
    assert_eq!(loaded.map.bounds(), Some(CellRect::new(0, -1, 3, 2)));
    assert_eq!(gid_at(&loaded.map, Cell::new(2, -1)), 2);
    assert_eq!(loaded.picture(), ["..rr", "..rr", "....", "...."]);

    let far = Memory::new().try_load(&tmx([1, 1], "", &[SHEET, &layer("x='999999'", "1")].concat())).unwrap();
    assert_eq!(
        far.warnings,
        ["map.tmx: line 2: layer \"l\": tiles that lie far outside the map are left out"]
    );
}

#[test]
fn startx_and_starty_move_plain_data_in_json_but_not_chunks() {
    let picture = |cells: &str| {
        let layer = format!(r#"{{"startx": 1, "starty": 1, "width": 1, "height": 1, {cells}}}"#);
        load(&tmj([2, 2], &format!(r#""tilesets": [{JSON_SHEET}], "layers": [{layer}]"#))).picture()
    };
    assert_eq!(picture(r#""data": [1]"#), ["....", "....", "..rr", "..rr"]);
    assert_eq!(
        picture(r#""chunks": [{"width": 1, "height": 1, "data": [1]}]"#),
        ["rr..", "rr..", "....", "...."]
    );
}
