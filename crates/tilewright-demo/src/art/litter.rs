//! Small things on land: grass, flowers and stones.

use fastrand::Rng;
use tilewright::Color;

use super::canvas::{Canvas, SHADOW, rgb, shade, veil};
use crate::chance::lerp;

type Shape = &'static [&'static str];

const STONE: [u32; 5] = [0x55536b, 0x726d80, 0x958d96, 0xb5ada9, 0xd6cfc0];
const STONE_OUTLINE: u32 = 0x3d3b52;

/// One cell with up to `most` of `shapes`, each whole.
pub fn scatter(rng: &mut Rng, most: u32, shapes: &[Shape], colors: &[Color]) -> Canvas {
    let mut canvas = Canvas::new(16, 16);
    for _ in 0..rng.u32(most.div_ceil(2)..=most) {
        let shape = shapes[rng.usize(..shapes.len())];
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
    scatter(rng, 3, &shapes, &[veil(0x1f6440, 84), veil(0xe6f58c, 96)])
}

fn blooms(rng: &mut Rng, petal: u32, heart: u32) -> Canvas {
    let shapes: [Shape; 3] = [&[".0.", "010", ".0.", ".2."], &["00", "00", "2."], &["0", "2"]];
    scatter(rng, 4, &shapes, &[rgb(petal), rgb(heart), veil(0x1f6440, 130)])
}

pub fn flowers(rng: &mut Rng) -> Canvas {
    let (petal, heart) = [(0xfffaf0, 0xf5c242), (0xfffaf0, 0xf5c242), (0xfbe36b, 0xe8963a)][rng.usize(..3)];
    blooms(rng, petal, heart)
}

pub fn poppies(rng: &mut Rng) -> Canvas {
    let (petal, heart) = [(0xea5f55, 0x6b2c3a), (0xf4a0b8, 0xfff0c0), (0xa99cee, 0xfff0c0)][rng.usize(..3)];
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

pub fn ripples(rng: &mut Rng) -> Canvas {
    let shapes: [Shape; 4] = [&[".111..", "0...00"], &["0"], &["00"], &["1..", "..0"]];
    scatter(rng, 3, &shapes, &[rgb(0xdcc28c), rgb(0xf9edc2)])
}

pub fn shell(rng: &mut Rng) -> Canvas {
    let shapes: [Shape; 2] = [&["..0..", "00000", ".000.", ".030."], &[".11.", "1212", ".223"]];
    scatter(rng, 1, &shapes, &[0xe98a68, 0xfffaf0, 0xe5b5a4, 0xd3b783].map(rgb))
}

pub fn drift(rng: &mut Rng) -> Canvas {
    let shapes: [Shape; 3] = [&["..1111..", "00....00"], &[".11..", "0..00"], &["000"]];
    scatter(rng, 2, &shapes, &[veil(0x8ea8d0, 90), rgb(0xffffff)])
}

/// Paints a rock of flat facets that stands on `foot`. Its top takes `cap` if there is one.
pub fn rock(canvas: &mut Canvas, rng: &mut Rng, foot: [f32; 2], radii: [f32; 2], cap: Option<u32>) {
    let (ridge, shoulder) = (lerp(-0.1, 0.35, rng.f32()), lerp(-0.35, -0.05, rng.f32()));
    let slopes = [lerp(0.55, 1.0, rng.f32()), lerp(0.55, 1.0, rng.f32())];
    canvas.paint(|x, y| {
        let (x, y) = ((x as f32 + 0.5 - foot[0]) / radii[0], (y as f32 + 0.5 - foot[1]) / radii[1] + 1.0);
        let chamfer = (-x * slopes[0] - y).max(x * slopes[1] - y).max(0.7 * x.abs() + y - 0.2);
        let inside = x.abs() < 1.0 && y.abs() < 1.0 && chamfer < 1.12;
        let below_top = y - shoulder + 0.35 * (x - ridge).abs();
        inside.then(|| match (below_top < 0.0, x - 0.25 * y < ridge) {
            (true, _) => cap.map_or(shade(&STONE, 0.8 - 0.3 * x + 0.2 * below_top), rgb),
            (false, true) => shade(&STONE, 0.6 - 0.32 * y),
            (false, false) => shade(&STONE, 0.3 - 0.25 * y),
        })
    });
    canvas.outline(rgb(STONE_OUTLINE));
}

pub fn stone(rng: &mut Rng) -> Canvas {
    let mut canvas = Canvas::new(16, 16);
    let (width, foot) = (lerp(2.8, 5.2, rng.f32()), [lerp(6.5, 8.5, rng.f32()), lerp(10.0, 13.0, rng.f32())]);
    canvas.ellipse([foot[0] + 1.0, foot[1]], [width + 1.2, 2.4], |_, _| SHADOW);
    rock(&mut canvas, rng, foot, [width, width * 0.8], None);
    canvas
}

pub fn boulder(rng: &mut Rng, cap: Option<u32>) -> Canvas {
    let mut canvas = Canvas::new(32, 32);
    let (width, foot) =
        (lerp(6.5, 10.0, rng.f32()), [lerp(13.0, 17.0, rng.f32()), lerp(23.0, 27.0, rng.f32())]);
    canvas.ellipse([foot[0] + 2.0, foot[1]], [width + 3.0, 4.0], |_, _| SHADOW);
    let height = width * lerp(0.7, 1.1, rng.f32());
    rock(&mut canvas, rng, foot, [width, height], cap);
    let mut chip = Canvas::new(32, 32);
    let side = if rng.bool() { 0.8 } else { -0.8 };
    rock(&mut chip, rng, [foot[0] + side * width, foot[1] + 2.0], [3.6, 3.0], cap);
    canvas.paint(|x, y| Some(chip.get(x, y)).filter(|pixel| pixel.a > 0));
    canvas
}
