//! The terrain of each kind of ground. Most edges are the library's own styles, and shores and cliffs are sheets.
//!
//! Interiors are flat, as any texture would repeat every cell. Props supply the grain.

use tilewright::{Color, Edge, EdgeStyle, Image, Layout, TerrainOptions};

use super::canvas::{SHADOW, rgb, shade, veil};
use super::contour::{Contour, tiling_noise};
use crate::CELL;
use crate::ground::Ground;
use crate::random::speckle;

/// Each sheet is painted this many times with other bumps, so that a long edge does not repeat.
const SHEET_VARIANTS: u64 = 3;

const EARTH: [u32; 6] = [0x3d3238, 0x5c4340, 0x7c5a47, 0x9c7650, 0xb99461, 0xd2b47a];
const STONE: [u32; 6] = [0x2f2e47, 0x413f59, 0x55516a, 0x6c667b, 0x877e8a, 0xa59a9a];
const FROZEN: [u32; 6] = [0x3a4064, 0x4b547a, 0x606c92, 0x7886a9, 0x96a7c4, 0xbccde2];

/// How a ground ends.
#[derive(Clone, Copy)]
enum Ending {
    /// Melts into deeper water.
    Fade,
    /// Dithers into deeper water, and leaves a narrow river its channel.
    Ripple,
    /// Wet sand and foam.
    Surf,
    /// A low lip of turf.
    Turf,
    /// Frays into the ground around it.
    Frayed,
    /// Breaks off in slabs.
    Broken,
    /// A sunken, darker rim.
    Trodden,
    /// A bright rim above a wall of these colours.
    Cliff { rim: u32, wall: &'static [u32; 6] },
}

fn style(ground: Ground) -> (u32, Ending) {
    let cliff = |rim, wall| Ending::Cliff { rim, wall };
    match ground {
        Ground::Abyss => (0x1d4577, Ending::Fade),
        Ground::DeepSea => (0x1f5186, Ending::Fade),
        Ground::Sea => (0x226398, Ending::Fade),
        Ground::Shelf => (0x277bab, Ending::Fade),
        Ground::Shallows => (0x3299bb, Ending::Fade),
        Ground::Lagoon => (0x4fb9c6, Ending::Ripple),
        Ground::Beach => (0xefdba4, Ending::Surf),
        Ground::Meadow => (0x8cbd52, Ending::Turf),
        Ground::DryGrass => (0xa3c65a, Ending::Frayed),
        Ground::Steppe => (0xbfc868, Ending::Frayed),
        Ground::LushGrass => (0x74ae4d, Ending::Frayed),
        Ground::ForestFloor => (0x569648, Ending::Frayed),
        Ground::Dirt => (0xd3b279, Ending::Trodden),
        Ground::Hill => (0x92bb58, cliff(0xbcd873, &EARTH)),
        Ground::HillGrass => (0x7bac53, Ending::Frayed),
        Ground::HillForest => (0x5d964f, Ending::Frayed),
        Ground::Upland => (0x9db669, cliff(0xc6d585, &EARTH)),
        Ground::UplandGrass => (0x82a660, Ending::Frayed),
        Ground::Scree => (0xa3a784, cliff(0xcfcda4, &STONE)),
        Ground::ScreeMoss => (0x8ea56f, Ending::Broken),
        Ground::Rock => (0xb0a796, cliff(0xd3c9b4, &STONE)),
        Ground::RockGravel => (0x9f9d86, Ending::Broken),
        Ground::Ridge => (0xb2aaa6, cliff(0xd2cbc6, &STONE)),
        Ground::RidgeGravel => (0xa29b9e, Ending::Broken),
        Ground::Crag => (0xb6b6c4, cliff(0xd8d6d6, &STONE)),
        Ground::CragSnow => (0xd9e3ef, Ending::Broken),
        Ground::Snowfield => (0xdfe9f4, cliff(0xfafdff, &FROZEN)),
        Ground::Glacier => (0xebf2f9, cliff(0xffffff, &FROZEN)),
        Ground::Summit => (0xf7fafd, cliff(0xffffff, &FROZEN)),
    }
}

/// The colour of the ground away from its edges.
pub fn ground_color(ground: Ground) -> Color {
    rgb(style(ground).0)
}

/// The image of `ground`'s terrain, and how to draw it.
pub fn terrain(ground: Ground) -> (Image, TerrainOptions) {
    let (fill, ending) = style(ground);
    let styled = |edge: Edge| {
        let options =
            TerrainOptions::default().layout(Layout::Plain).edge(edge.roundness(1.0).seed(ground as u32));
        (Image::from_fn(CELL as u32, CELL as u32, |_, _| rgb(fill)), options)
    };
    let painted = |brush: &dyn Fn(Contour, f32, f32) -> Option<Color>| {
        let variants = (1..SHEET_VARIANTS).map(|variant| sheet(ground, variant, brush));
        let binary = TerrainOptions::default().layout(Layout::Binary);
        (sheet(ground, 0, brush), variants.fold(binary, |options, sheet| options.variant(&sheet, 1.0)))
    };
    let noise = Edge::new(EdgeStyle::Noise);
    match ending {
        Ending::Fade => styled(noise.roughness(0.8).softness(4.0)),
        Ending::Frayed => styled(noise.roughness(1.0)),
        Ending::Broken => styled(
            Edge::new(EdgeStyle::Voronoi).roughness(1.0).outline(1.0).outline_color(veil(0x2f2e47, 28)),
        ),
        Ending::Trodden => styled(noise.roughness(0.6).outline(1.5).outline_color(rgb(0xb8955f))),
        Ending::Ripple => painted(&|contour, x, y| ripple(contour, x, y, fill)),
        Ending::Surf => painted(&|contour, x, y| surf(contour, x, y, fill)),
        Ending::Turf => painted(&|contour, x, y| turf(contour, x, y, fill)),
        Ending::Cliff { rim, wall } => painted(&|contour, x, y| cliff(contour, x, y, [fill, rim], wall)),
    }
}

/// 16 parts, in the order of their masks.
fn sheet(ground: Ground, variant: u64, brush: &dyn Fn(Contour, f32, f32) -> Option<Color>) -> Image {
    let side = CELL as u32;
    Image::from_fn(4 * side, 4 * side, |x, y| {
        let contour =
            Contour { mask: y / side * 4 + x / side, salt: 100 * ground as u64, variant, roughness: 1.5 };
        brush(contour, (x % side) as f32 + 0.5, (y % side) as f32 + 0.5).unwrap_or(Color::TRANSPARENT)
    })
}

fn ripple(contour: Contour, x: f32, y: f32, fill: u32) -> Option<Color> {
    // Level streaks read as ripples, and hide the tile's outline.
    let dash = (x as i32 + 3 * y as i32) % CELL / 4;
    let streak = 3.4 * (speckle(contour.salt, dash, y as i32) - 0.5);
    match contour.depth(x, y) + streak {
        2.2.. => Some(rgb(fill)),
        -2.6.. => Some(veil(fill, 128)),
        _ => None,
    }
}

fn surf(contour: Contour, x: f32, y: f32, fill: u32) -> Option<Color> {
    let depth = Contour { roughness: 1.0, ..contour }.depth(x, y);
    let froth = tiling_noise(contour.salt + 40, 5, x, y);
    match depth {
        2.4.. => Some(rgb(fill)),
        1.4.. => Some(rgb(0xe2c994)),
        0.0.. => Some(rgb(0xccb589)),
        _ if depth > -1.4 - 0.6 * froth => Some(rgb(0xf4fcf6)),
        -3.4.. => Some(veil(0xb4ecdf, 170)),
        -4.2.. if froth > -0.15 => Some(veil(0xe8fbf4, 190)),
        -5.0.. => Some(veil(0xb4ecdf, 70)),
        _ => None,
    }
}

/// Lifts and lowers an edge column by column, like blades of grass.
fn blades(contour: Contour, x: f32, y: f32) -> f32 {
    speckle(contour.salt + 50, x as i32, (y as i32 + 5 * x as i32) % CELL / 3) - 0.5
}

fn turf(contour: Contour, x: f32, y: f32, fill: u32) -> Option<Color> {
    let top = contour.depth_between(x, y, [0.0, 14.0]) + 1.6 + 1.1 * blades(contour, x, y);
    let foot = contour.depth_between(x, y, [3.0, 16.0]) + 1.9;
    match (top, foot) {
        (1.7.., _) => Some(rgb(fill)),
        (0.6.., _) => Some(rgb(0xa6cd5e)),
        (-0.3.., _) => Some(rgb(0x5c9645)),
        (_, 0.6..) => Some(rgb(0x7a6a48)),
        (-1.2.., _) | (_, -0.5..) => Some(veil(0x24505a, 96)),
        // A lap of foam, which on sand is too pale to see.
        (-2.3.., _) | (_, -1.6..) => Some(veil(0xf2f6dc, 130)),
        _ => None,
    }
}

/// The top is the outline moved up and the foot is the outline moved down, which leaves a wall to the south.
fn cliff(contour: Contour, x: f32, y: f32, [fill, rim]: [u32; 2], wall: &[u32; 6]) -> Option<Color> {
    let contour = Contour { roughness: 1.3, ..contour };
    let top = contour.depth_between(x, y, [0.0, 7.0]) - 1.5;
    if top > 0.0 {
        return Some(rgb(if top < 1.5 { rim } else { fill }));
    }
    let foot = contour.depth_between(x, y, [7.0, 16.0]) + 2.9;
    if foot < 0.0 && top < -2.2 {
        let shadow = contour.depth_between(x, y, [9.0, 16.0]);
        let eastward = contour.depth(x - 1.0, y) > contour.depth(x + 1.0, y) - 0.2;
        return (shadow > if eastward { -4.8 } else { -3.9 }).then_some(SHADOW);
    }
    if foot < 0.9 {
        return Some(rgb(wall[if top > -1.1 { 3 } else { usize::from(top > -3.0) }]));
    }
    let facing_sun = (contour.depth(x + 1.0, y) - contour.depth(x - 1.0, y)).clamp(-1.2, 1.2);
    let height = (foot / 8.0).min(1.0);
    Some(shade(wall, 0.36 + 0.15 * facing_sun + 0.26 * height + boulders(contour.salt, x, y)))
}

/// The light and shade of upright blocks of stone, which repeat with the tile.
fn boulders(salt: u64, x: f32, y: f32) -> f32 {
    const BLOCK: [f32; 2] = [16.0 / 3.0, 8.0];
    let (column, row) = ((x / BLOCK[0]) as i32, (y / BLOCK[1]) as i32);
    let mut blocks: Vec<_> = (0..9)
        .map(|near| {
            let (column, row) = (column + near % 3 - 1, row + near / 3 - 1);
            let roll = |use_: u64| speckle(salt + use_, column.rem_euclid(3), row.rem_euclid(2));
            let across = x / BLOCK[0] - column as f32 - 0.2 - 0.6 * roll(60);
            let down = y / BLOCK[1] - row as f32 - roll(61);
            (across.hypot(down), -0.3 * across - 0.2 * down + 0.16 * (roll(62) - 0.5))
        })
        .collect();
    blocks.sort_by(|a, b| a.0.total_cmp(&b.0));
    let in_crack = blocks[1].0 - blocks[0].0 < 0.13;
    if in_crack { -0.24 } else { blocks[0].1 + 0.05 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_plain_at_its_own_corners_and_clear_at_the_others() {
        let all = Ground::ALL.map(|ground| (ground, terrain(ground).0));
        for (ground, image) in all.into_iter().filter(|(_, image)| image.size() == [64, 64]) {
            let pixels = image.rgba().as_chunks::<4>().0;
            let Color { r, g, b, .. } = ground_color(ground);
            for (mask, corner) in (0..16).flat_map(|mask| (0..4).map(move |corner| (mask, corner))) {
                let (x, y) = (mask % 4 * 16 + corner % 2 * 15, mask / 4 * 16 + corner / 2 * 15);
                let expected = if mask >> corner & 1 == 1 { [r, g, b, 255] } else { [0; 4] };
                assert_eq!(pixels[y * 64 + x], expected, "{ground:?}, mask {mask}, corner {corner}");
            }
            let full_part = pixels.chunks(64).skip(48).flat_map(|row| &row[48..]);
            assert!(full_part.into_iter().all(|pixel| pixel[3] == 255), "{ground:?} has a hole");
        }
    }
}
