//! What floats on water or stands in it.

use fastrand::Rng;

use super::canvas::{Canvas, SHADOW, rgb, veil};
use super::litter::scatter;
use super::rocks::rock;
use crate::random::{Indices, lerp};

/// A crest that swells, drifts and dies away. The loop starts anywhere, so that waves are out of step.
pub fn wave(rng: &mut Rng) -> Vec<Canvas> {
    const LIFE: [(&[&str], u8); 8] = [
        (&["", "...00"], 36),
        (&["", "..00000"], 52),
        (&["...000", ".00...00", "...111"], 76),
        (&["...0000", "000....000", "..111111"], 110),
        (&["...00.0", "000....0.0", "..11..11"], 84),
        (&["", "00.0..0.00"], 56),
        (&["", "0........0"], 36),
        (&[], 0),
    ];
    let (left, top) = (rng.i32(0..=3), rng.i32(0..=13));
    let frame = |((shape, alpha), age): ((&[&str], u8), i32)| {
        let mut canvas = Canvas::new(16, 16);
        canvas.stamp(
            [left + age / 2, top],
            shape,
            &[veil(0xc8f2f4, alpha + alpha / 2), veil(0x123a70, alpha / 2)],
        );
        canvas
    };
    let mut frames: Vec<_> = LIFE.into_iter().zip(0..).map(frame).collect();
    frames.rotate_left(rng.index(LIFE.len()));
    frames
}

/// A glint of sun.
pub fn sparkle(rng: &mut Rng) -> Vec<Canvas> {
    const LIFE: [&[&str]; 6] =
        [&["", "..1"], &["", ".101"], &["..1", "11011", "..1"], &["", ".101"], &[], &[]];
    let corner = [rng.i32(0..=11), rng.i32(0..=13)];
    let mut frames = LIFE.map(|shape| {
        let mut canvas = Canvas::new(16, 16);
        canvas.stamp(corner, shape, &[veil(0xffffff, 235), veil(0xe0fbf6, 130)]);
        canvas
    });
    frames.rotate_left(rng.index(LIFE.len()));
    frames.into()
}

pub fn reeds(rng: &mut Rng) -> Canvas {
    let mut canvas = Canvas::new(16, 16);
    for x in [2, 5, 7, 10, 12] {
        let (foot, height) = (rng.i32(11..=14), rng.i32(5..=10));
        canvas.rectangle([x - 1, foot], [3, 1], veil(0x1b5a68, 90));
        canvas.rectangle([x, foot - height], [1, height], rgb([0x327342, 0x4a9444, 0x82b244][rng.index(3)]));
        canvas.stamp([x + 1, foot - 5], &[".0", "0.", "0."], &[rgb(0x5a9140)]);
        if height > 7 {
            canvas.rectangle([x, foot - height], [1, 3], rgb(0x7a4a35));
        }
    }
    canvas
}

pub fn lilies(rng: &mut Rng) -> Canvas {
    let shapes: [&[&str]; 3] = [
        &[".000..", "001.00", "011110", ".2222."],
        &[".00.", "0110", ".22."],
        &["..3...", ".3430.", "013110", "011.10", ".2222."],
    ];
    scatter(rng, 2, &shapes, &[0x8fca58, 0x5aa44a, 0x2c7f7c, 0xfbc9d4, 0xfff3b0].map(rgb))
}

/// A rock in a ring of foam.
pub fn reef(rng: &mut Rng) -> Canvas {
    let mut canvas = Canvas::new(16, 16);
    let width = lerp(2.6, 4.8, rng.f32());
    canvas.ellipse([8.0, 10.5], [width + 3.2, 4.0], |x, y| {
        veil(0xf0fcf8, if x.hypot(y) < 0.8 { 230 } else { 90 })
    });
    rock(&mut canvas, rng, [8.0, 11.0], [width, width * 0.85], None);
    canvas
}

pub fn boat(rng: &mut Rng) -> Canvas {
    let mut canvas = Canvas::new(32, 32);
    canvas.ellipse(
        [16.0, 27.5],
        [15.0, 3.4],
        |x, y| if x.hypot(y) < 0.8 { SHADOW } else { veil(0xe0fbf6, 150) },
    );
    let hull = [
        "22..................2222",
        "122222222222222222222221",
        ".1111111111111111111111.",
        ".000000000000000000000..",
        "..1111111111111111111...",
        "....000000000000000.....",
    ];
    canvas.stamp([4, 22], &hull, &[0x6b4937, 0x936a45, 0xcfa468].map(rgb));
    let stripe = [0xd9604c, 0xe9b04a][rng.index(2)];
    for y in 4..20 {
        let (main, jib) = (((y - 3) as f32).powf(0.75) * 1.3, (y - 6) * 2 / 3);
        let cloth = if (12..15).contains(&y) { stripe } else { 0xfdf6e3 };
        canvas.rectangle([16 - main as i32, y], [main as i32, 1], rgb(cloth));
        canvas.rectangle([17, y + 1], [jib, 1], rgb(0xdcd6cc));
    }
    canvas.rectangle([16, 2], [1, 21], rgb(0x6b4937));
    canvas.stamp([13, 1], &["000", ".00"], &[rgb(stripe)]);
    canvas.outline(rgb(0x2c3550));
    canvas
}
