//! Generates the benchmark world: fractal terrain under a sparse layer of random details.
//!
//! `world.toml` draws the ground as terrain with shadows. `world.tmx` has the same cells as two layers of plain tiles,
//! for tools without a dual grid.

mod art;
pub mod noise;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use base64::Engine;
use fastrand::Rng;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use image::{GrayImage, RgbaImage, imageops};

/// The argument with which the benchmark only generates the world.
pub const SUBCOMMAND: &str = "make-world";
pub const DETAIL_DENSITY: f32 = 0.03;

const SIZE: [u32; 2] = [7680, 5120];
const SEED: u64 = 1;
const TILE: u32 = 16;
const DETAIL_KINDS: u32 = 32;
/// The columns of both tilesets.
const COLUMNS: u32 = 8;
/// The name, the colour and whether it casts a shadow, from the lowest priority up. Cells number them from 1.
const TERRAINS: [(&str, [u8; 3], bool); 8] = [
    ("deep", [24, 62, 128], false),
    ("water", [52, 116, 186], false),
    ("sand", [222, 202, 140], false),
    ("dirt", [140, 104, 66], false),
    ("grass", [96, 160, 72], true),
    ("moss", [48, 112, 64], false),
    ("rock", [128, 126, 134], true),
    ("snow", [236, 240, 246], false),
];

/// Does nothing if `folder` has the world already.
pub fn ensure_in(folder: &Path) -> Result<()> {
    if folder.join("world.tmx").exists() {
        return Ok(());
    }
    eprintln!("Generating the benchmark world in {}", folder.display());
    write(folder).with_context(|| format!("the world cannot be written to {}", folder.display()))
}

fn write(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    let (mut rng, png) = (Rng::with_seed(SEED), |name: &str| folder.join(format!("{name}.png")));
    let (ground, details) = (ground(&mut rng), details(&mut rng));
    ground.save(png("ground"))?;
    details.save(png("details"))?;

    let mut full_tiles = RgbaImage::new(COLUMNS * TILE, TILE);
    for (column, (name, color, _)) in (0..).zip(TERRAINS) {
        let sheet = art::terrain_sheet(&mut rng, color);
        sheet.save(png(name))?;
        let full = imageops::crop_imm(&sheet, 3 * TILE, 3 * TILE, TILE, TILE).to_image();
        imageops::replace(&mut full_tiles, &full, (column * TILE).into(), 0);
    }
    full_tiles.save(png("ground-tiles"))?;
    art::detail_sheet(&mut rng).save(png("detail-tiles"))?;
    std::fs::write(folder.join("world.toml"), manifest())?;

    // This file marks the world as complete, so it comes last and appears whole.
    let partial = folder.join("world.tmx.partial");
    std::fs::write(&partial, tmx(&ground, &details)?)?;
    Ok(std::fs::rename(partial, folder.join("world.tmx"))?)
}

fn ground(rng: &mut Rng) -> GrayImage {
    let (heights, wetness) = (noise::fractal(rng, SIZE, 256), noise::fractal(rng, SIZE, 64));
    let terrain = |(&height, &wet): (&f32, &f32)| match (height, wet) {
        (..-0.9, _) => 1,
        (..-0.4, _) => 2,
        (..-0.25, _) => 3,
        (..0.9, ..-0.9) => 4,
        (..0.9, ..0.5) => 5,
        (..0.9, _) => 6,
        (..1.5, _) => 7,
        _ => 8,
    };
    let cells = heights.iter().zip(&wetness).map(terrain).collect();
    GrayImage::from_raw(SIZE[0], SIZE[1], cells).expect("the noise has the world's size")
}

fn details(rng: &mut Rng) -> GrayImage {
    GrayImage::from_fn(SIZE[0], SIZE[1], |_, _| {
        [if rng.f32() < DETAIL_DENSITY { rng.u8(1..=DETAIL_KINDS as u8) } else { 0 }].into()
    })
}

fn manifest() -> String {
    let terrains = TERRAINS.map(|(name, _, has_shadow)| {
        let shadow = if has_shadow { "shadow = { offset = [0, 2], opacity = 0.3 }\n" } else { "" };
        format!("[[terrain]]\nname = \"{name}\"\nimage = \"{name}.png\"\nlayout = \"binary\"\n{shadow}")
    });
    format!(
        r#"tile_size = {TILE}

{}
[[layer]]
name = "ground"
terrain = "ground.png"

[[layer]]
name = "details"
tiles = "details.png"
tileset = "detail-tiles.png"
"#,
        terrains.join("\n")
    )
}

fn tmx(ground: &GrayImage, details: &GrayImage) -> Result<String> {
    let size = format!(r#"width="{}" height="{}""#, SIZE[0], SIZE[1]);
    let tile = format!(r#"tilewidth="{TILE}" tileheight="{TILE}""#);
    let (mut tilesets, mut layers, mut first_gid) = (String::new(), String::new(), 1);
    for (id, name, cells, sheet, count) in [
        (1, "ground", ground, "ground-tiles", TERRAINS.len() as u32),
        (2, "details", details, "detail-tiles", DETAIL_KINDS),
    ] {
        let (width, height) = (COLUMNS * TILE, count / COLUMNS * TILE);
        tilesets += &format!(
            r#" <tileset firstgid="{first_gid}" name="{sheet}" {tile} tilecount="{count}" columns="{COLUMNS}">
  <image source="{sheet}.png" width="{width}" height="{height}"/>
 </tileset>
"#
        );
        let data = encoded_gids(cells, first_gid)?;
        layers += &format!(
            r#" <layer id="{id}" name="{name}" {size}>
  <data encoding="base64" compression="zlib">{data}</data>
 </layer>
"#
        );
        first_gid += count;
    }
    Ok(format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" orientation="orthogonal" renderorder="right-down" {size} {tile} infinite="0">
{tilesets}{layers}</map>
"#
    ))
}

fn encoded_gids(cells: &GrayImage, first_gid: u32) -> Result<String> {
    let gid = |&number: &u8| if number == 0 { 0 } else { first_gid + u32::from(number) - 1 }.to_le_bytes();
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::new(3));
    for row in cells.chunks(cells.width() as usize) {
        zlib.write_all(Vec::from_iter(row.iter().map(gid)).as_flattened())?;
    }
    Ok(base64::engine::general_purpose::STANDARD.encode(zlib.finish()?))
}
