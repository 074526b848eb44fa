//! Stones, boulders and spires.

use fastrand::Rng;

use super::canvas::{Canvas, SHADOW, rgb, shade};
use crate::random::{lerp, speckle};

const STONE: [u32; 5] = [0x55536b, 0x726d80, 0x958d96, 0xb5ada9, 0xd6cfc0];
const STONE_OUTLINE: u32 = 0x3d3b52;
const SNOW: [u32; 4] = [0x93a8cc, 0xb4c6e0, 0xe6eff8, 0xffffff];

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
    canvas.overlay(&chip);
    canvas
}

/// A jagged tooth of rock with a lesser one before it, 2x3 cells.
pub fn spire(rng: &mut Rng, snowy: bool) -> Canvas {
    let mut canvas = Canvas::new(32, 48);
    canvas.ellipse([17.0, 42.0], [15.0, 5.0], |_, _| SHADOW);
    let side = if rng.bool() { 1.0 } else { -1.0 };
    let teeth = [
        ([16.0 - side, 43.0], 13.0, lerp(25.0, 38.0, rng.f32())),
        ([16.0 + 6.0 * side, 45.0], 8.0, lerp(12.0, 20.0, rng.f32())),
    ];
    for (foot, width, height) in teeth {
        let (salt, lean) = (rng.u64(..), lerp(-3.0, 3.0, rng.f32()));
        let mut tooth = Canvas::new(32, 48);
        tooth.paint(|x, y| {
            let jag = |use_: u64, run: i32| speckle(salt ^ use_, 0, y / run) - 0.5;
            let down = 1.0 - (foot[1] - y as f32) / height;
            let across = x as f32 + 0.5 - foot[0] - lean * (1.0 - down);
            let reach = width * down.max(0.0).powf(0.72) + 1.8 * jag(u64::from(across > 0.0), 4);
            let inside = down > 0.0 && across.abs() < reach && (y as f32) < foot[1] - 0.28 * across.abs();
            inside.then(|| {
                let sunny = across < 3.0 * down * jag(2, 3) + 0.5;
                // Gullies fan out from the tip.
                let gully = speckle(salt, (3.0 * across / reach + 3.0) as i32, (y + x / 2) / 7) - 0.5;
                let light = if sunny { 0.8 } else { 0.28 } + 0.34 * gully;
                if snowy && down < 0.5 - 0.4 * gully {
                    shade(&SNOW, light)
                } else {
                    shade(&STONE, light - 0.2 * down)
                }
            })
        });
        tooth.outline(rgb(STONE_OUTLINE));
        canvas.overlay(&tooth);
    }
    canvas
}
