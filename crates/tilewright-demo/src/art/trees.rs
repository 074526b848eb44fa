//! Trees and bushes. A tree fills 2x3 cells, and each is grown from its own random numbers.

use std::f32::consts::TAU;

use fastrand::Rng;

use super::canvas::{Canvas, SHADOW, rgb, shade, sunlight};
use crate::random::{Indices, lerp, speckle};

/// An outline, and then five tones from dark to bright.
pub type Foliage = [u32; 6];

pub const OAK: Foliage = [0x1b3d3a, 0x24563f, 0x327342, 0x4a9444, 0x72b44a, 0xa5d25e];
pub const BIRCH: Foliage = [0x2a4a38, 0x3c6e3e, 0x5a9140, 0x82b244, 0xafcf52, 0xdbe878];
pub const MAPLE: Foliage = [0x4c2a35, 0x853a38, 0xb85638, 0xdd7e3a, 0xf0aa48, 0xfbd670];
pub const CHERRY: Foliage = [0x553352, 0x904f78, 0xc26e92, 0xe596ac, 0xf7bfc7, 0xffe6e2];
pub const PINE: Foliage = [0x142f38, 0x1b4444, 0x235c4c, 0x317853, 0x4e965a, 0x7cb668];
const SNOW: [u32; 3] = [0x9fb6d4, 0xd3e2f1, 0xfafdff];
pub const BROWN_BARK: [u32; 3] = [0x45302f, 0x6b4937, 0x936a45];
pub const PALE_BARK: [u32; 3] = [0x6f6c70, 0xbdb9ae, 0xeeead9];

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    lerp(low, high, rng.f32())
}

/// A canvas with a shadow and a trunk that rises from `foot`.
fn rooted(foot: [i32; 2], spread: f32, height: i32, bark: [u32; 3]) -> Canvas {
    let mut canvas = Canvas::new(32, 48);
    canvas.ellipse([foot[0] as f32 + 1.0, foot[1] as f32 - 0.5], [spread, spread * 0.38], |_, _| SHADOW);
    for (x, tone) in (foot[0] - 2..).zip([1, 2, 1, 0]) {
        canvas.rectangle([x, foot[1] - height], [1, height], rgb(bark[tone]));
    }
    canvas.stamp([foot[0] - 3, foot[1] - 2], &["1....0", "10.100"], &bark.map(rgb));
    canvas
}

/// Heaps clumps of leaves into an ellipse, each lit as a ball of its own and as a part of the whole.
fn crown(canvas: &mut Canvas, rng: &mut Rng, middle: [f32; 2], radii: [f32; 2], foliage: &Foliage) {
    let size = (radii[0] * 0.39).max(2.6);
    let turn = between(rng, 0.0, TAU);
    let mut clumps = Vec::new();
    for (count, reach) in [(8, 1.0), (4, 0.52)] {
        for index in 0..count {
            let angle = turn + TAU * (index as f32 + between(rng, -0.25, 0.25)) / count as f32;
            let (radius, reach) = (size * between(rng, 0.8, 1.2), reach * between(rng, 0.86, 1.0));
            let offset =
                [angle.cos() * (radii[0] - radius) * reach, angle.sin() * (radii[1] - radius) * reach];
            clumps.push((offset, radius, reach));
        }
    }
    // Inner and higher clumps are nearer the viewer, who looks down.
    clumps.sort_by(|a, b| (b.0[1] + 14.0 * b.2).total_cmp(&(a.0[1] + 14.0 * a.2)));
    canvas.ellipse(middle, radii.map(|radius| radius * 0.72), |_, _| rgb(foliage[2]));
    let salt = rng.u64(..);
    for (offset, radius, _) in clumps {
        canvas.paint(|x, y| {
            let (across, down) = (x as f32 + 0.5 - middle[0], y as f32 + 0.5 - middle[1]);
            let local = [(across - offset[0]) / radius, (down - offset[1]) / radius];
            let leaf = speckle(salt, (x + (y >> 1)) >> 1, y >> 1) - 0.5;
            (local[0].hypot(local[1]) < 1.0 + 0.22 * leaf).then(|| {
                let whole = sunlight(across / radii[0], down / radii[1]);
                shade(&foliage[1..], 0.19 + 0.33 * whole + 0.44 * sunlight(local[0], local[1]) + 0.16 * leaf)
            })
        });
    }
}

/// `slenderness` is the crown's height over its width.
pub fn broadleaf(rng: &mut Rng, foliage: &Foliage, bark: [u32; 3], slenderness: f32) -> Canvas {
    let width = between(rng, 12.4, 14.6) / slenderness.sqrt().max(1.0);
    let slack = (14.6 - width) as i32;
    let foot = [16 + rng.i32(-slack..=slack), rng.i32(37..=44)];
    let height = width * slenderness * between(rng, 0.95, 1.05);
    let mut canvas = rooted(foot, width * 0.92, 12, bark);
    canvas.rectangle([foot[0] - 2, foot[1] - 9], [4, 4], rgb(bark[0]));
    crown(&mut canvas, rng, [foot[0] as f32, foot[1] as f32 - 4.5 - height], [width, height], foliage);
    canvas.outline(rgb(foliage[0]));
    canvas
}

pub fn conifer(rng: &mut Rng, snowy: bool) -> Canvas {
    let height = between(rng, 24.0, 37.0);
    let width = height * between(rng, 0.3, 0.35);
    let slack = (14.0 - width) as i32;
    let foot = [16 + rng.i32(-slack..=slack), rng.i32((height as i32 + 6).max(36)..=44)];
    let mut canvas = rooted(foot, width, 8, BROWN_BARK);
    let (tiers, salt) = ((height / 6.5) as i32, rng.u64(..));
    let tip = foot[1] as f32 - 4.0 - height;
    for tier in (0..tiers).rev() {
        let share = (tier as f32 + 1.25) / (tiers as f32 + 0.25);
        let (hem, reach) = (tip + height * share, width * (0.15 + 0.85 * share));
        let top = (hem - 13.0).max(tip);
        canvas.paint(|x, y| {
            let across = (x as f32 + 0.5 - foot[0] as f32) / reach;
            let needles = speckle(salt, x, tier) - 0.5;
            let hem = hem - 2.6 * across * across + if (x + tier) % 3 == 0 { 0.9 } else { -0.3 };
            let down = (y as f32 + 0.5 - top) / (hem - top);
            ((0.0..1.0).contains(&down) && across.abs() < 0.06 + down).then(|| {
                let under_next = if tier > 0 && down < 0.66 { 0.3 } else { 0.0 };
                let light = 0.3 - 0.36 * across + 0.36 * down - under_next + 0.2 * needles - 0.1 * share;
                let holds_snow = snowy && under_next == 0.0 && down < 0.86 + 0.2 * needles;
                if holds_snow { shade(&SNOW, light + 0.2) } else { shade(&PINE[1..], light) }
            })
        });
    }
    canvas.outline(rgb(PINE[0]));
    canvas
}

pub fn palm(rng: &mut Rng) -> Canvas {
    let mut canvas = Canvas::new(32, 48);
    let (lean, height, foot) = (between(rng, -6.0, 6.0), rng.i32(19..=25), rng.i32(40..=44));
    canvas.ellipse([17.0 - lean / 2.0, foot as f32], [9.0, 3.0], |_, _| SHADOW);
    for step in 0..height {
        let x = 15.0 - lean * (1.0 - step as f32 / height as f32).powi(2);
        let ring = if step % 3 == 0 { "110" } else { "221" };
        canvas.stamp([x as i32, foot - step], &[ring], &[0x6b4937, 0x936a45, 0xbf9559].map(rgb));
    }
    for angle in [-1.15_f32, -2.0, -0.45, -2.7, 0.25, 2.9, 1.0, 2.1] {
        let angle = angle + between(rng, -0.12, 0.12);
        for along in (1..=14).map(|step| step as f32 / 14.0) {
            let x = 16.0 + angle.cos() * 13.0 * along;
            let y = (foot - height) as f32 + (angle.sin() * 9.0 - 4.0) * along + 7.0 * along * along;
            let thickness = 0.7 + 5.0 * along * (1.0 - along);
            canvas
                .ellipse([x, y], [thickness; 2], |_, down| shade(&OAK[2..], 0.3 + 0.35 * along - 0.4 * down));
        }
    }
    canvas.outline(rgb(0x2b4a3a));
    canvas
}

pub fn bush(rng: &mut Rng) -> Canvas {
    let mut canvas = Canvas::new(16, 16);
    let width = between(rng, 5.6, 7.0);
    canvas.ellipse([8.5, 12.5], [width + 0.6, 2.8], |_, _| SHADOW);
    let foliage = if rng.u8(..3) == 0 { &BIRCH } else { &OAK };
    crown(&mut canvas, rng, [8.0, 12.5 - width * 0.8], [width, width * 0.8], foliage);
    canvas.outline(rgb(foliage[1]));
    if let Some(&berry) = [0xe8574f, 0xfdf0e0].get(rng.index(6)) {
        canvas.stamp([5, 6], &["...0..", "0.....", ".....0", "..0..."], &[rgb(berry)]);
    }
    canvas
}
