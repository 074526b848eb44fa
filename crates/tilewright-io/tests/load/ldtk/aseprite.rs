use serde_json::json;

use super::*;

const VISIBLE: u16 = 1;
const IMAGE: u16 = 0;
const GROUP: u16 = 1;
const MULTIPLY: u16 = 1;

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
    let frame = sized(&[&words(&[0xF1FA, chunks.len() as u16, 100, 0, 0, 0]), &chunks.concat()]);
    sized(&[&words(&[0xA5E0, 1, 4, 4, bits, 1]), &[0; 112], &frame])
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
