//! Pictures made by code, so that the example needs no files.

use std::time::Duration;

use fastrand::Rng;
use tilewright::{Color, Error, Image, SpriteImage, Sprites};

pub const TREE: [u32; 2] = [32, 48];
const SHADOW: Color = Color::rgba(16, 32, 64, 70);

const BODY: [&str; 13] = [
    "....####....",
    "...#rrrr#...",
    "..#rrrrrr##.",
    "..#hssssrrr#",
    "..#hss#s###.",
    "..#hsssss#..",
    "...#ssss#...",
    "..#wwwwww#..",
    ".#wwbbbbww#.",
    ".#wwbbbbww#.",
    ".#s#bbbb#s#.",
    "..##bbbb##..",
    "...#bbbb#...",
];
/// Together, and then each foot forward.
const LEGS: [[&str; 3]; 3] = [
    ["...#b##b#...", ".--#hh#hh#-.", "..--##-##-.."],
    ["..#bb##bb#..", ".-#h#--#hh#.", "..-#----##.."],
    ["....#bb#....", ".---#hhh#--.", "..---###--.."],
];

/// Facing right.
pub struct Walker {
    pub standing: SpriteImage,
    pub walking: SpriteImage,
}

impl Walker {
    pub fn add_to(sprites: &mut Sprites) -> Result<Self, Error> {
        let frame = |legs: usize| {
            let rows: Vec<&str> = BODY.into_iter().chain(LEGS[legs]).collect();
            Image::from_fn(12, 16, |x, y| match rows[y as usize].as_bytes()[x as usize] {
                b'#' => rgb(0x30243a, 0),
                b'r' => rgb(0xd8483c, 0),
                b'h' => rgb(0x7a4a2c, 0),
                b's' => rgb(0xf5c89c, 0),
                b'w' => rgb(0xf6efdc, 0),
                b'b' => rgb(0x3c64b0, 0),
                b'-' => SHADOW,
                _ => Color::TRANSPARENT,
            })
        };
        let steps = [1, 0, 2, 0].map(|legs| (frame(legs), Duration::from_millis(110)));
        Ok(Self { standing: sprites.add_image(&frame(0))?, walking: sprites.add_animation(steps)? })
    }
}

/// From `0xRRGGBB`.
fn rgb(hex: u32, lighter: i8) -> Color {
    let [_, r, g, b] = hex.to_be_bytes().map(|channel| channel.saturating_add_signed(lighter));
    Color::rgb(r, g, b)
}

pub fn ground(rng: &mut Rng, color: u32) -> Image {
    Image::from_fn(32, 32, |_, _| rgb(color, [-9, 8].get(rng.usize(..16)).copied().unwrap_or(0)))
}

/// A row of tiles.
pub fn flowers(rng: &mut Rng) -> Image {
    let petals = [0xfdf6e3, 0xf6d048, 0xe8665c, 0x8cc860, 0x8cc860, 0x3f8040, 0x3f8040, 0x3f8040];
    let flowers = petals.map(|petal| (petal, rng.u32(3..13), rng.u32(3..12)));
    Image::from_fn(16 * flowers.len() as u32, 16, |x, y| {
        let (petal, left, top) = flowers[x as usize / 16];
        match ((x % 16).abs_diff(left), y as i32 - top as i32) {
            (1, 0) | (0, -1 | 1) => rgb(petal, 0),
            (0, 2 | 3) => rgb(0x3f8040, 0),
            _ => Color::TRANSPARENT,
        }
    })
}

/// A row of tiles, in which each crown is a heap of balls that are lit from the top left.
pub fn trees(rng: &mut Rng) -> Image {
    const BALLS: [[f32; 2]; 6] =
        [[16.0, 18.0], [9.0, 26.0], [23.0, 26.0], [10.0, 17.0], [22.0, 17.0], [16.0, 10.0]];
    let trees = [0x3d8a44, 0x3d8a44, 0x2f7a4c, 0x62a040, 0x2f7a4c, 0xc07838]
        .map(|leaves| (leaves, BALLS.map(|[x, y]| [x + rng.f32() - 0.5, y + 3.0 * rng.f32() - 1.0])));
    Image::from_fn(TREE[0] * trees.len() as u32, TREE[1], |x, y| {
        let ((leaves, balls), x, y) =
            (trees[(x / TREE[0]) as usize], (x % TREE[0]) as f32 + 0.5, y as f32 + 0.5);
        let mut offsets =
            balls.into_iter().chain([[16.0, 27.0]]).map(|[middle, high]| [x - middle, y - high]);
        let is_rim = |&[right, down]: &[f32; 2]| right.hypot(down) < 8.4;
        if let Some([right, down]) = offsets.clone().find(|[right, down]| right.hypot(*down) < 7.4) {
            let light = -0.08 * right - 0.16 * down + 0.04 * (20.0 - y) + 0.7 * (rng.f32() - 0.5);
            rgb(leaves, 17 * light.round() as i8)
        } else if offsets.any(|offset| is_rim(&offset)) {
            rgb(leaves, -52)
        } else if (x - 16.0).abs() < if y < 43.0 { 2.0 } else { 3.0 } && (30.0..45.0).contains(&y) {
            rgb(0x6e4a34, if x < 16.0 && y > 37.0 { 14 } else { -14 })
        } else if ((x - 17.0) / 12.0).hypot((y - 43.5) / 4.0) < 1.0 {
            SHADOW
        } else {
            Color::TRANSPARENT
        }
    })
}
