//! The benchmark world's sheets.

use fastrand::Rng;
use image::{Rgba, RgbaImage};

use super::{COLUMNS, DETAIL_KINDS, TILE};

/// Speckled parts with a dark rim, in the `binary` layout, where a tile's number is its mask of corners.
pub fn terrain_sheet(rng: &mut Rng, color: [u8; 3]) -> RgbaImage {
    let speckles: Vec<i8> = (0..TILE * TILE).map(|_| rng.i8(-9..=9)).collect();
    RgbaImage::from_fn(4 * TILE, 4 * TILE, |x, y| {
        let (mask, [x, y]) = (y / TILE * 4 + x / TILE, [x % TILE, y % TILE]);
        let [u, v] = [x, y].map(|at| (at as f32 + 0.5) / TILE as f32);
        let corners = [(1.0 - u) * (1.0 - v), u * (1.0 - v), (1.0 - u) * v, u * v];
        let coverage: f32 = (0..4).filter(|corner| mask >> corner & 1 == 1).map(|it| corners[it]).sum();
        let (speckle, shade) = (speckles[(y * TILE + x) as usize], if coverage < 0.52 { 0.75 } else { 1.0 });
        let [r, g, b] =
            color.map(|channel| (f32::from(channel.saturating_add_signed(speckle)) * shade) as u8);
        Rgba([r, g, b, if coverage > 0.44 { 255 } else { 0 }])
    })
}

/// A small disc of some colour in each tile.
pub fn detail_sheet(rng: &mut Rng) -> RgbaImage {
    let disc = |_| {
        let color = Rgba([rng.u8(40..255), rng.u8(40..255), rng.u8(40..255), 255]);
        ([rng.u32(5..=10), rng.u32(5..=10)], 2.0 + 3.0 * rng.f32(), color)
    };
    let discs: Vec<_> = (0..DETAIL_KINDS).map(disc).collect();
    RgbaImage::from_fn(COLUMNS * TILE, DETAIL_KINDS / COLUMNS * TILE, |x, y| {
        let (center, radius, color) = discs[(y / TILE * COLUMNS + x / TILE) as usize];
        let [dx, dy] = [(x % TILE).abs_diff(center[0]), (y % TILE).abs_diff(center[1])];
        if (dx as f32).hypot(dy as f32) < radius { color } else { Rgba([0; 4]) }
    })
}
