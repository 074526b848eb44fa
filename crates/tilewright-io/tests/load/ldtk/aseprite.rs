use serde_json::json;

use super::*;

const VISIBLE: u16 = 1;
const IMAGE: u16 = 0;
const GROUP: u16 = 1;
const MULTIPLY: u16 = 1;
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// With its length in front.
fn sized(parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&(body.len() as u32 + 4).to_le_bytes()[..], &body].concat()
}

fn ase_layer(flags: u16, kind: u16, level: u16, blend: u16, opacity: u8) -> Vec<u8> {
    sized(&[&words(&[0x2004, flags, kind, level, 0, 0, blend, opacity.into(), 0, 1]), b"x"])
}

/// One row of uncompressed pixels.
fn cel(layer: u16, x: i16, opacity: u8, width: u16, pixels: &[u8]) -> Vec<u8> {
    sized(&[&words(&[0x2005, layer, x as u16, 0]), &[opacity], &[0; 9], &words(&[width, 1]), pixels])
}

/// A sprite of 4x4 pixels.
fn sprite(bits: u16, chunks: &[Vec<u8>]) -> Vec<u8> {
    animation(bits, &[chunks])
}

fn animation(bits: u16, frames: &[&[Vec<u8>]]) -> Vec<u8> {
    let frame = |chunks: &&[Vec<u8>]| {
        sized(&[&words(&[0xF1FA, chunks.len() as u16, 100, 0, 0, 0]), &chunks.concat()])
    };
    let header = words(&[0xA5E0, frames.len() as u16, 4, 4, bits, 1]);
    sized(&[&header, &[0; 112], &frames.iter().flat_map(frame).collect::<Vec<_>>()])
}

fn dwords(dwords: &[u32]) -> Vec<u8> {
    dwords.iter().flat_map(|dword| dword.to_le_bytes()).collect()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

/// Grey, with 2x2 of these cells. Tile 1 has the greys 1, 2, 3 and 4 in reading order.
fn tilemap(cells: [u32; 4]) -> Vec<u8> {
    let tiles = zlib(&[&[0; 8][..], &[1, 255, 2, 255, 3, 255, 4, 255]].concat());
    let (head, length) = (dwords(&[7, 2 | 4, 2]), dwords(&[tiles.len() as u32]));
    let tileset = sized(&[&words(&[0x2023]), &head, &words(&[2, 2, 1]), &[0; 16], &length, &tiles]);
    let layer = sized(&[&ase_layer(VISIBLE, 2, 0, 0, 255)[4..], &dwords(&[7])]);
    let (start, masks) = (words(&[0x2005, 0, 0, 0]), dwords(&[0xffff, FLIP_X, FLIP_Y, FLIP_DIAGONAL]));
    let cel =
        sized(&[&start, &[255, 3], &[0; 8], &words(&[2, 2, 32]), &masks, &[0; 10], &zlib(&dwords(&cells))]);
    sprite(16, &[tileset, layer, cel])
}

/// The red of each pixel.
fn reds(map: &Map) -> Vec<u8> {
    map.tilesets()[0].image().unwrap().rgba().iter().step_by(4).copied().collect()
}

fn layered() -> Vec<u8> {
    let chunks = [
        ase_layer(VISIBLE, IMAGE, 0, 0, 255),
        ase_layer(0, GROUP, 0, 0, 255),
        ase_layer(VISIBLE, IMAGE, 1, 0, 255),
        ase_layer(VISIBLE, IMAGE, 0, MULTIPLY, 170),
        cel(3, 1, 153, 2, &[0, 0, 200, 255].repeat(2)),
        cel(2, 0, 255, 4, &[255; 16]),
        cel(0, -1, 255, 3, &[100, 0, 0, 255].repeat(3)),
    ];
    sprite(32, &chunks)
}

fn using_the_sprite() -> Value {
    let mut project = one_level(vec![tile_layer(json!([tile(0, 0, 0)]))]);
    project["defs"]["tilesets"][0]["relPath"] = "s.Aseprite".into();
    project
}

fn top_row(sprite: &[u8]) -> (Vec<[u8; 4]>, Vec<String>) {
    let (map, warnings) = load_warned(Folder::new().write("s.Aseprite", sprite), &using_the_sprite());
    (map.tilesets()[0].image().unwrap().rgba().as_chunks().0[..4].to_vec(), warnings)
}

#[test]
fn shown_layers_are_flattened_with_their_opacity() {
    let (row, warnings) = top_row(&layered());
    assert_eq!(row, [[100, 0, 0, 255], [60, 0, 80, 255], [0, 0, 200, 102], [0; 4]]);
    assert_eq!(warnings, ["layer \"x\" is blended as normal, not as Multiply"]);
}

#[test]
fn grey_and_indexed_sprites_load() {
    let layer = || ase_layer(VISIBLE, IMAGE, 0, 0, 255);
    assert_eq!(top_row(&sprite(16, &[layer(), cel(0, 0, 255, 1, &[9, 200])])).0[0], [9, 9, 9, 200]);
    let palette = sized(&[&words(&[0x0004, 1]), &[0, 2, 1, 2, 3, 4, 5, 6]]);
    let (row, _) = top_row(&sprite(8, &[palette, layer(), cel(0, 0, 255, 2, &[0, 1])]));
    assert_eq!(row[..2], [[0; 4], [4, 5, 6, 255]]);
}

#[test]
fn frames_lie_on_a_square_sheet_for_ldtk_alone() {
    let grey = |grey| cel(0, 0, 255, 1, &[grey, 255]);
    let linked_to_second = sized(&[&words(&[0x2005, 0, 0, 0]), &[255, 1], &[0; 8], &words(&[1])]);
    let first = [ase_layer(VISIBLE, IMAGE, 0, 0, 255), grey(1)];
    let folder = Folder::new();
    folder.write("s.Aseprite", animation(16, &[&first, &[grey(2)], &[], &[grey(4)], &[linked_to_second]]));
    let sheet = reds(&load(&folder, &using_the_sprite()));
    assert_eq!((sheet.len(), [0, 4, 8, 48, 52, 56].map(|at| sheet[at])), (144, [1, 2, 0, 4, 2, 0]));
    assert_eq!(reds(&folder.load("[[tileset]]\nname = 't'\nimage = 's.Aseprite'")).len(), 16);
}

#[test]
fn a_tilemap_layer_is_drawn_with_its_flips() {
    let draw = |cells| reds(&load(Folder::new().write("s.Aseprite", tilemap(cells)), &using_the_sprite()));
    let flipped = draw([1, 1 | FLIP_X, 1 | FLIP_Y, 1 | FLIP_DIAGONAL]);
    assert_eq!(flipped, [1, 2, 2, 1, 3, 4, 4, 3, 3, 4, 1, 3, 1, 2, 2, 4]);
    assert_eq!(draw([0, 9, 0, 0]), [0; 16]);
}

#[test]
fn a_long_palette_and_chunks_that_are_not_needed_are_no_fault() {
    let colors: Vec<u8> = (0..300).flat_map(|index| [0, 0, index as u8, 5, 6, 255]).collect();
    let palette = sized(&[&words(&[0x2019]), &dwords(&[300, 0, 299, 0, 0]), &colors]);
    let broken_tags = sized(&[&words(&[0x2018, 9])]);
    let chunks = [palette, broken_tags, ase_layer(VISIBLE, IMAGE, 0, 0, 255), cel(0, 0, 255, 2, &[255, 0])];
    assert_eq!(top_row(&sprite(8, &chunks)).0[..2], [[255, 5, 6, 255], [0; 4]]);
}

#[test]
fn a_tilemap_with_any_byte_changed_gives_a_picture_or_an_error() {
    let (folder, good) = (Folder::new(), tilemap([1, 1 | FLIP_DIAGONAL, 0, 1]));
    folder.write("p.ldtk", using_the_sprite().to_string());
    let refused = (128..good.len()).flat_map(|at| [(at, 0), (at, 3), (at, 0xff)]).filter(|&(at, byte)| {
        let mut bytes = good.clone();
        bytes[at] = byte;
        folder.write("s.Aseprite", bytes).open("p.ldtk").is_err()
    });
    assert!((50..500).contains(&refused.count()));
}

#[test]
fn a_damaged_sprite_gives_a_picture_or_an_error() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(3));
    assert_refused(
        folder.write("s.Aseprite", &layered()[..150]),
        &using_the_sprite(),
        "s.Aseprite: the Aseprite",
    );
    let mut vast = layered();
    vast[8..12].fill(0xff);
    assert_refused(folder.write("s.Aseprite", vast), &using_the_sprite(), "the image is 65535x65535");
    let refused = (0..1000).filter(|_| {
        let mut bytes = layered();
        let at = random.usize(128..bytes.len());
        bytes[at] = random.choice([0, 1, 2, 3, 4, 0x7f, 0xff]).unwrap();
        folder.write("s.Aseprite", bytes).open("p.ldtk").is_err()
    });
    assert!((50..950).contains(&refused.count()));
}
