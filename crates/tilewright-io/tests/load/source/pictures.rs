//! Cells in a PNG, which keeps its format unless that cannot hold them.

use std::fs::File;
use std::io::BufReader;

use png::ColorType::{self, Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};
use png::text_metadata::TEXtChunk;
use tilewright_core::{Color, LayerKind, Map, Value};

use super::{paint, tile};
use crate::folder::{Folder, header, layer};

type Format = (ColorType, u8);

const TERRAINS: &str = "[[terrain]]\nname = 'sea'\nimage = 'a.png'\nkey = '#0000ff'\n\n\
    [[terrain]]\nname = 'sand'\nimage = 'b.png'\n";

/// Writes `data` as a row of two cells, paints the second, and gives the format that the picture then has.
#[track_caller]
fn repaint(
    folder: &Folder,
    keys: &str,
    (color, bits): Format,
    data: &[u8],
    value: impl Fn(&Map) -> Value,
) -> Format {
    let mut info = header(2, 1, color, bits);
    info.uncompressed_latin1_text.push(TEXtChunk::new("Author", "Ada"));
    if color == Indexed {
        info.palette = Some(vec![0, 0, 255, 1, 1, 1].into());
    }
    folder.png("c.png", info, data).write("map.toml", format!("tile_size = 4\n{TERRAINS}{}", layer(keys)));
    folder.edit("map.toml", |map| paint(map, 0, [1, 0], value(map)));
    let reader =
        png::Decoder::new(BufReader::new(File::open(folder.path("c.png")).unwrap())).read_info().unwrap();
    assert_eq!(reader.info().uncompressed_latin1_text[0].text, "Ada");
    (reader.info().color_type, reader.info().bit_depth as u8)
}

#[test]
fn numbers_get_more_bits_only_when_they_need_them() {
    let folder = Folder::new();
    for (format, data, number, expected) in [
        ((Grayscale, 1), &[0b1000_0000][..], 1, (Grayscale, 1)),
        ((Grayscale, 2), &[0b1100_0000], 2, (Grayscale, 2)),
        ((Grayscale, 2), &[0b1100_0000], 4, (Grayscale, 8)),
        ((Grayscale, 8), &[7, 0], 256, (Grayscale, 16)),
        ((Grayscale, 16), &[1, 2, 3, 4], 65535, (Grayscale, 16)),
        ((GrayscaleAlpha, 8), &[7, 9, 0, 0], 5, (GrayscaleAlpha, 8)),
        ((Rgb, 8), &[7; 6], 0, (Rgb, 8)),
        ((Rgba, 8), &[7; 8], 300, (Rgba, 16)),
        ((Indexed, 1), &[0b1100_0000], 9, (Indexed, 2)),
        ((Indexed, 8), &[1, 1], 300, (Rgb, 16)),
    ] {
        assert_eq!(repaint(&folder, "numbers = 'c.png'", format, data, |_| number.into()), expected);
    }
}

#[test]
fn colours_get_channels_only_when_they_need_them() {
    let folder = Folder::new();
    for (format, data, color, expected) in [
        ((Grayscale, 2), &[0b0100_0000][..], Color::rgb(170, 170, 170), (Grayscale, 2)),
        ((Grayscale, 2), &[0b0100_0000], Color::rgb(9, 9, 9), (Grayscale, 8)),
        ((Grayscale, 8), &[7, 0], Color::rgb(1, 2, 3), (Rgb, 8)),
        ((Grayscale, 16), &[7; 4], Color::TRANSPARENT, (GrayscaleAlpha, 16)),
        ((Rgb, 8), &[7; 6], Color::rgba(1, 2, 3, 4), (Rgba, 8)),
        ((Indexed, 4), &[0x01], Color::rgba(1, 2, 3, 4), (Indexed, 4)),
    ] {
        assert_eq!(repaint(&folder, "colors = 'c.png'", format, data, |_| color.into()), expected);
    }
}

#[test]
fn terrain_is_written_as_the_picture_has_it_and_gets_a_key_if_it_needs_one() {
    let (folder, sand) = (Folder::new(), |map: &Map| map.terrains().last().unwrap().0.into());
    for (format, data, is_keyed) in [
        ((Grayscale, 8), &[1, 1][..], false),
        ((Rgb, 8), &[1; 6], false),
        ((Rgb, 8), &[0, 0, 255, 0, 0, 255], true),
        ((Rgb, 16), &[0, 0, 0, 0, 255, 255, 0, 0, 0, 0, 255, 255], true),
        ((Rgba, 8), &[0; 8], true),
        ((Indexed, 8), &[0, 0], true),
    ] {
        assert_eq!(repaint(&folder, "terrain = 'c.png'", format, data, sand), format);
        // The mean of the sheet's reds.
        assert_eq!(folder.text("map.toml").contains("name = 'sand'\nkey = \"#6b0000\"\nimage"), is_keyed);
    }
    let erased = |format, data| repaint(&folder, "terrain = 'c.png'", format, data, |_| Value::Empty);
    assert_eq!(erased((Rgb, 8), &[0, 0, 255, 0, 0, 255]), (Rgba, 8));
    assert_eq!(erased((Indexed, 1), &[0]), (Indexed, 2));
}

#[test]
fn tiles_that_count_from_0_are_erased_with_a_clear_pixel() {
    let (folder, keys) = (Folder::new(), "tiles = 'c.png'\ntileset = 'a.png'\nfirst = 0");
    assert_eq!(repaint(&folder, keys, (Grayscale, 8), &[0, 1], |map| tile(map, 0, 0).into()), (Grayscale, 8));
    assert_eq!(repaint(&folder, keys, (Grayscale, 8), &[0, 1], |_| Value::Empty), (GrayscaleAlpha, 8));
}

#[test]
fn a_large_maps_new_layer_is_a_png() {
    let folder = Folder::new();
    folder.png("c.png", header(1032, 1024, Grayscale, 1), &vec![0; 129 * 1024]);
    folder.write("map.toml", format!("tile_size = 4\n{}", layer("numbers = 'c.png'")));
    let (mut map, source) = super::open(&folder.path("map.toml"));
    map.add_layer("cost", LayerKind::Numbers);
    paint(&mut map, 1, [1031, 1023], 300);
    assert_eq!(source.files_to_write(&map).unwrap()[0], folder.path("map-cost.png"));
}

/// An interlaced picture of one pixel, which interlacing leaves as it is, with these chunks.
fn one_pixel(chunks: &[(&[u8; 4], &[u8])]) -> Folder {
    let (folder, mut info) = (Folder::new(), header(1, 1, Grayscale, 8));
    info.interlaced = true;
    let file = File::create(folder.path("c.png")).unwrap();
    let mut writer = png::Encoder::with_info(file, info).unwrap().write_header().unwrap();
    chunks.iter().for_each(|&(&kind, data)| writer.write_chunk(png::chunk::ChunkType(kind), data).unwrap());
    writer.write_image_data(&[1]).and_then(|()| writer.finish()).unwrap();
    folder.write("map.toml", format!("tile_size = 4\n{}", layer("numbers = 'c.png'")));
    folder
}

#[test]
fn what_depends_on_the_old_pixels_is_dropped_or_refused() {
    let folder = one_pixel(&[(b"iDOT", &[0]), (b"miNe", &[0]), (b"gAMA", &[0, 0, 177, 143])]);
    folder.edit("map.toml", |map| paint(map, 0, [0, 0], 2));
    let bytes = std::fs::read(folder.path("c.png")).unwrap();
    let has = |kind: &[u8; 4]| bytes.windows(4).any(|it| it == kind);
    assert_eq!([b"iDOT", b"miNe", b"gAMA"].map(has), [false, true, true]);

    let animated = one_pixel(&[(b"acTL", &[0, 0, 0, 1, 0, 0, 0, 0])]);
    animated.refuses_edit("map.toml", "interlaced", |map| paint(map, 0, [0, 0], 2));
}
