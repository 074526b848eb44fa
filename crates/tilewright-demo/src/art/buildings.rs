//! A hamlet's houses and fields.

use fastrand::Rng;
use tilewright::Color;

use super::canvas::{Canvas, SHADOW, rgb, shade, veil};
use crate::random::{Indices, speckle};

const ROOFS: [[u32; 4]; 4] = [
    [0x843a3a, 0xb04c3e, 0xcf6848, 0xe8905c],
    [0x843a3a, 0xb04c3e, 0xcf6848, 0xe8905c],
    [0x384468, 0x4a6088, 0x6180a4, 0x86a6c0],
    [0x8a6238, 0xb88a44, 0xd6ad56, 0xeed07a],
];
const TIMBER: [u32; 3] = [0x54382f, 0x7d5539, 0xb0834f];
const OUTLINE: u32 = 0x382a34;
/// The glass of a window and its glint, by day and with a lamp behind them.
pub const PANES: [Color; 2] = [Color::rgb(0x4f, 0x86, 0xae), Color::rgb(0xb4, 0xe2, 0xec)];
pub const LIT_PANES: [Color; 2] = [Color::rgb(0xff, 0xe0, 0x78), Color::rgb(0xff, 0xff, 0xff)];

/// A half-timbered house, `cells` wide and three high.
pub fn house(rng: &mut Rng, cells: i32) -> Canvas {
    let mut canvas = Canvas::new(16 * cells, 48);
    let (left, width) = (5, 16 * cells - 12);
    canvas.rectangle([left + 2, 30], [width + 4, 17], SHADOW);
    canvas.rectangle([left, 27], [width, 14], rgb(0xf3e4c2));
    canvas.rectangle([left, 27], [width, 4], rgb(0xbfa892));
    canvas.rectangle([left, 41], [width, 3], rgb(0x8d858c));
    (left..left + width).step_by(4).for_each(|x| canvas.rectangle([x, 41], [3, 2], rgb(0xb0a7a4)));

    let bays = cells;
    for bay in 0..=bays {
        canvas.rectangle([left + bay * (width - 1) / bays, 27], [1, 14], rgb(TIMBER[1]));
    }
    for bay in 0..bays {
        let x = left + (2 * bay + 1) * width / (2 * bays) - 3;
        if bay == 1 {
            let door =
                [".0000.", "012120", "012120", "012120", "012120", "012130", "012120", "012120", "012120"];
            canvas.rectangle([x, 42], [6, 2], rgb(0xd0c8ba));
            canvas.stamp([x, 33], &door, &[TIMBER[0], TIMBER[1], 0x93663f, 0xf5d060].map(rgb));
        } else {
            let window = ["000000", "021210", "011110", "011110", "000000", "343434"];
            canvas.stamp(
                [x, 33],
                &window,
                &[rgb(TIMBER[0]), PANES[0], PANES[1], rgb(0x4a9444), rgb(0xea6f65)],
            );
        }
    }

    let (roof, salt, ridge) = (ROOFS[rng.index(ROOFS.len())], rng.u64(..), rng.i32(8..=11));
    canvas.paint(|x, y| {
        let inset = (28 - y) / 4;
        let (from_left, from_right) = (x - (left - 3 + inset), left + width + 2 - inset - x);
        ((ridge..29).contains(&y) && from_left >= 0 && from_right >= 0).then(|| {
            let (course, along) = (y / 4, x + y / 4 % 2 * 2);
            let light = match (y % 4, along % 4) {
                _ if y < ridge + 2 || from_left < 1 => 0.9,
                _ if y == 28 || from_right < 2 => 0.1,
                (0, _) | (3, 0) => 0.3,
                _ => 0.55 + 0.26 * speckle(salt, along / 4, course),
            };
            shade(&roof, light)
        })
    });
    let chimney = ["222222", "200002", "222222", ".1110.", ".1210.", ".1110.", ".2110.", ".1110."];
    let chimney_x = if rng.bool() { left + 6 } else { left + width - 12 };
    canvas.stamp([chimney_x, ridge - 3], &chimney, &[0x55536b, 0x958d96, 0xc2b9ae].map(rgb));
    canvas.outline(rgb(OUTLINE));
    canvas.ellipse([chimney_x as f32 + 4.0, ridge as f32 - 6.0], [2.6, 1.8], |_, _| veil(0xffffff, 170));
    canvas
}

pub fn well() -> Canvas {
    let mut canvas = Canvas::new(16, 32);
    canvas.ellipse([9.0, 28.0], [7.0, 3.0], |_, _| SHADOW);
    let rows = [
        "..11111111..",
        ".1000000000.",
        "100000000000",
        "222222222222",
        ".3........3.",
        ".3333333333.",
        ".3...3....3.",
        ".3.444444.3.",
        ".4466666644.",
        ".4466666644.",
        ".5444444445.",
        ".5545554555.",
        ".4555455545.",
        "..55555555..",
    ];
    let colors = [0xcf6848, 0xe8905c, 0x843a3a, TIMBER[1], 0xc2b9ae, 0x847c88, 0x277bab];
    canvas.stamp([2, 15], &rows, &colors.map(rgb));
    canvas.outline(rgb(OUTLINE));
    canvas
}

pub fn fence() -> Canvas {
    let mut canvas = Canvas::new(16, 16);
    let span = [
        "...22...", "...21...", "22221222", "00010000", "...21...", "11121111", "00010000", "...10...",
        "33333333",
    ];
    for left in [0, 8] {
        canvas.stamp([left, 3], &span, &[rgb(TIMBER[0]), rgb(TIMBER[2]), rgb(0xd9b578), SHADOW]);
    }
    canvas
}

pub fn wheat(rng: &mut Rng) -> Canvas {
    let mut canvas = Canvas::new(16, 32);
    canvas.paint(|_, y| (y >= 16).then(|| rgb(if y % 8 < 6 { 0xa67c3c } else { 0x7c5a47 })));
    let ear = [".3.", "232", "121", ".21", ".1.", ".1.", ".0.", ".0."];
    let tones = [0x96692f, 0xcc9c3e, 0xebc65a, 0xfbe68e].map(rgb);
    for (top, first) in [(14, 0), (18, 1), (22, 0)] {
        for left in (first..14).step_by(3) {
            canvas.stamp([left, top + rng.i32(-1..=1)], &ear, &tones);
        }
    }
    canvas
}

pub fn cabbages(rng: &mut Rng) -> Canvas {
    let mut canvas = Canvas::new(16, 16);
    canvas.paint(|_, y| Some(rgb([0x9c7650, 0x86614a, 0x86614a, 0x6c4d42][y as usize % 8 / 2])));
    for corner in [[1, 1], [9, 1], [1, 9], [9, 9]] {
        let tones =
            if rng.u8(..5) == 0 { [0x853a38, 0xdd7e3a, 0xf0aa48] } else { [0x327342, 0x62aa4a, 0xb4dc78] };
        canvas.stamp(corner, &[".1221.", "121211", "112110", "011100", ".0000."], &tones.map(rgb));
    }
    canvas
}
