use png::ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};
use png::Info;
use tilewright_core::Map;

use crate::folder::{Folder, assert_starts, header, layer, numbers};

const NUMBERS: &str = "[[layer]]\nname = 'l'\nnumbers = 'c.png'";
const KEYED: &str = "
terrain = [{ name = 'a', image = 'a.png', key = '#102030' }, { name = 'b', image = 'b.png', key = '#808080' }]
layer = [{ name = 'l', terrain = 'c.png' }]";

fn load(manifest: &str, info: Info<'_>, data: &[u8]) -> Result<Map, String> {
    Folder::new().png("c.png", info, data).try_load(manifest)
}

#[track_caller]
fn cells(manifest: &str, info: Info<'_>, data: &[u8]) -> Vec<u32> {
    numbers(&load(manifest, info, data).unwrap())
}

fn with_palette(width: u32, bits: u8, palette: &'static [u8]) -> Info<'static> {
    let mut info = header(width, 1, Indexed, bits);
    info.palette = Some(palette.into());
    info
}

fn with_transparency(mut info: Info<'static>, chunk: &'static [u8]) -> Info<'static> {
    info.trns = Some(chunk.into());
    info
}

#[test]
fn the_stored_sample_is_the_number_at_every_depth() {
    assert_eq!(cells(NUMBERS, header(3, 2, Grayscale, 1), &[0b1010_0000, 0b0110_0000]), [1, 0, 1, 0, 1, 1]);
    assert_eq!(cells(NUMBERS, header(5, 1, Grayscale, 2), &[0b0001_1011, 0b1000_0000]), [0, 1, 2, 3, 2]);
    assert_eq!(cells(NUMBERS, header(3, 1, Grayscale, 4), &[0x1f, 0x70]), [1, 15, 7]);
    assert_eq!(cells(NUMBERS, header(2, 1, Grayscale, 8), &[1, 255]), [1, 255]);
    assert_eq!(cells(NUMBERS, header(3, 1, Grayscale, 16), &[0, 1, 1, 2, 255, 255]), [1, 258, 65535]);
}

#[test]
fn a_clear_pixel_is_empty() {
    assert_eq!(cells(NUMBERS, header(3, 1, GrayscaleAlpha, 8), &[7, 255, 7, 0, 7, 9]), [7, 0, 7]);
    assert_eq!(cells(NUMBERS, with_transparency(header(2, 1, Grayscale, 8), &[0, 9]), &[9, 8]), [0, 8]);
    assert_eq!(
        cells(NUMBERS, with_transparency(header(2, 1, Grayscale, 16), &[1, 0]), &[1, 0, 0, 1]),
        [0, 1]
    );
    let from_zero = layer("tiles = 'c.png'\ntileset = 'a.png'\nfirst = 0");
    assert_eq!(cells(&from_zero, header(2, 1, GrayscaleAlpha, 8), &[0, 255, 0, 0]), [1, 0]);
}

#[test]
fn greys_saved_in_colour_are_still_numbers() {
    for manifest in [NUMBERS, KEYED] {
        assert_eq!(cells(manifest, header(3, 1, Rgb, 8), &[2, 2, 2, 0, 0, 0, 1, 1, 1]), [2, 0, 1]);
        assert_eq!(cells(manifest, with_palette(2, 4, &[2, 2, 2, 9, 0, 0, 1, 1, 1]), &[0x02]), [2, 1]);
    }
    let coloured = load(NUMBERS, header(2, 1, Rgb, 8), &[1, 1, 1, 255, 0, 0]);
    assert_starts(coloured, "c.png: cell 1,0: the colour #ff0000 is not a grey");
}

#[test]
fn colours_are_matched_against_keys() {
    let rgba = [128, 128, 128, 255, 1, 2, 3, 0, 16, 32, 48, 255];
    assert_eq!(cells(KEYED, header(3, 1, Rgba, 8), &rgba), [2, 0, 1]);
    assert_eq!(cells(KEYED, header(1, 1, Rgb, 8), &[128; 3]), [2]);
    assert_eq!(cells(KEYED, header(1, 1, Rgb, 16), &[16, 16, 32, 32, 48, 48]), [1]);
    let palette = with_transparency(with_palette(3, 2, &[9, 9, 0, 128, 128, 128, 16, 32, 48]), &[0]);
    assert_eq!(cells(KEYED, palette, &[0b1000_0100]), [1, 0, 2]);
}

#[test]
fn a_pixel_that_stands_for_nothing_is_reported_with_its_cell() {
    let black_among_keys = load(KEYED, header(1, 2, Rgb, 8), &[0, 0, 0, 16, 32, 48]);
    assert_starts(black_among_keys, "c.png: cell 0,0: the colour #000000 is the key of no terrain");
    let past_list = load(KEYED, header(2, 2, Grayscale, 8), &[0, 1, 2, 3]);
    assert_starts(past_list, "c.png: cell 1,1: there is no terrain 3: the manifest lists 2");
    let past_palette = load(NUMBERS, with_palette(2, 8, &[1, 1, 1]), &[0, 1]);
    assert_starts(past_palette, "c.png: cell 1,0: this pixel names a colour that the PNG's palette");
}

#[test]
fn rows_keep_their_place_across_bands() {
    let (width, height) = (8200, 150);
    let mut data: Vec<u8> =
        (0..width * height).map(|at| ((at / width * 7 + at % width / 50) % 17) as u8).collect();
    let tiles = layer("tiles = 'c.png'\ntileset = 'a.png'");
    let found = cells(&tiles, header(width, height, Grayscale, 8), &data);
    assert!(found.into_iter().eq(data.iter().map(|&number| u32::from(number))));
    data[(140 * width + 8199) as usize] = 17;
    let past = load(&tiles, header(width, height, Grayscale, 8), &data);
    assert_starts(past, "c.png: cell 8199,140: there is no tile 17");
}

#[test]
fn an_interlaced_picture_is_put_in_order() {
    let mut info = header(3, 2, Grayscale, 8);
    info.interlaced = true;
    // One stored block with passes 1, 4, 6 and 7, each row after a filter byte, and the checksum.
    let zlib = [0x78, 1, 1, 10, 0, !10, !0, 0, 1, 0, 3, 0, 2, 0, 4, 5, 6, 0, 0x5e, 0, 0x16];
    assert_eq!(numbers(&Folder::new().raw_png("c.png", info, &zlib).load(NUMBERS)), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn a_file_cut_short_is_refused() {
    let folder = Folder::new();
    let data: Vec<u8> = (0..=255).map(|byte: u8| byte.wrapping_mul(byte)).collect();
    let whole =
        std::fs::read(folder.png("c.png", header(16, 16, Grayscale, 8), &data).path("c.png")).unwrap();
    for length in [0, 7, 20, 40, whole.len() / 2] {
        folder.write("c.png", &whole[..length]).refuses(NUMBERS, "c.png: the PNG cannot be decoded");
    }
}
