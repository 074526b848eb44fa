//! Small things on land: grass, flowers and pebbles.

use fastrand::Rng;
use tilewright::Color;

use super::canvas::{Canvas, SHADOW, rgb, veil};
use crate::random::Indices;

type Shape = &'static [&'static str];

/// One cell with up to `most` of `shapes`, each whole.
pub fn scatter(rng: &mut Rng, most: u32, shapes: &[Shape], colors: &[Color]) -> Canvas {
    let mut canvas = Canvas::new(16, 16);
    for _ in 0..rng.u32(most.div_ceil(2)..=most) {
        let shape = shapes[rng.index(shapes.len())];
        let corner = [rng.i32(0..=16 - shape[0].len() as i32), rng.i32(0..=16 - shape.len() as i32)];
        canvas.stamp(corner, shape, colors);
    }
    canvas
}

pub fn tuft(rng: &mut Rng) -> Canvas {
    let shapes: [Shape; 5] = [
        &["..1..", "1.0.1", "0.0.0", ".000."],
        &["1..1", "0.0.", ".00."],
        &["0.0", ".0."],
        &[".1...", ".0.1.", "00.0.", ".0.00"],
        &["1.1", "1.1"],
    ];
    scatter(rng, 3, &shapes, &[veil(0x1f6440, 100), veil(0xe6f58c, 120)])
}

fn blooms(rng: &mut Rng, petal: u32, heart: u32) -> Canvas {
    let shapes: [Shape; 3] =
        [&[".0.", "010", ".0.", ".2."], &[".00.", "0110", ".00.", "2.2.", ".22."], &["00", "00", "2."]];
    scatter(rng, 4, &shapes, &[rgb(petal), rgb(heart), veil(0x1f6440, 130)])
}

pub fn flowers(rng: &mut Rng) -> Canvas {
    let (petal, heart) = [(0xfffaf0, 0xf5c242), (0xfffaf0, 0xf5c242), (0xfbe36b, 0xe8963a)][rng.index(3)];
    blooms(rng, petal, heart)
}

pub fn poppies(rng: &mut Rng) -> Canvas {
    let (petal, heart) = [(0xea5f55, 0x6b2c3a), (0xf4a0b8, 0xfff0c0), (0xa99cee, 0xfff0c0)][rng.index(3)];
    blooms(rng, petal, heart)
}

pub fn mushrooms(rng: &mut Rng) -> Canvas {
    let shapes: [Shape; 2] = [&[".010.", "00001", "22222", ".313."], &["010", "222", ".13"]];
    scatter(rng, 2, &shapes, &[rgb(0xdd5648), rgb(0xf8ecd4), rgb(0x9c3a3e), SHADOW])
}

pub fn pebbles(rng: &mut Rng) -> Canvas {
    let shapes: [Shape; 4] = [&[".11.", "1110", ".000"], &["11", "00"], &["00"], &["00...", "..000"]];
    scatter(rng, 3, &shapes, &[veil(0x3a3450, 76), veil(0xfff8e8, 110)])
}

pub fn ruts(rng: &mut Rng) -> Canvas {
    let shapes: [Shape; 3] = [&["11", "00"], &["000"], &["0"]];
    scatter(rng, 4, &shapes, &[veil(0x7c5a47, 80), veil(0xfff0c8, 130)])
}

pub fn ripples(rng: &mut Rng) -> Canvas {
    let shapes: [Shape; 4] = [&[".111..", "0...00"], &["0"], &["00"], &["1..", "..0"]];
    scatter(rng, 3, &shapes, &[rgb(0xd9bd86), rgb(0xfbf0c8)])
}

pub fn shell(rng: &mut Rng) -> Canvas {
    let shapes: [Shape; 2] = [&["..0..", "00000", ".000.", ".030."], &[".11.", "1212", ".223"]];
    scatter(rng, 1, &shapes, &[0xe98a68, 0xfffaf0, 0xe5b5a4, 0xd3b783].map(rgb))
}

pub fn drift(rng: &mut Rng) -> Canvas {
    let shapes: [Shape; 3] = [&["..1111..", "00....00"], &[".11..", "0..00"], &["000"]];
    scatter(rng, 3, &shapes, &[veil(0x8ea8d0, 130), rgb(0xffffff)])
}
