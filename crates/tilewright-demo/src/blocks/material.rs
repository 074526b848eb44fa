//! The kinds of block, and their tiles.

use tilewright::voxel::Opacity;
use tilewright::{Color, Image};

use crate::CELL;
use crate::random::speckle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    Stone,
    Dirt,
    Sand,
    Gravel,
    Snow,
    Grass,
    LushGrass,
    DryGrass,
    Water,
    Log,
    BirchLog,
    Leaves,
    BirchLeaves,
    MapleLeaves,
    Blossom,
    Needles,
    Planks,
    Roof,
    Glass,
    Fence,
    Wheat,
}

impl Material {
    /// Every kind, each at the index of its discriminant.
    pub const ALL: [Self; 21] = {
        use Material::*;
        [
            Stone,
            Dirt,
            Sand,
            Gravel,
            Snow,
            Grass,
            LushGrass,
            DryGrass,
            Water,
            Log,
            BirchLog,
            Leaves,
            BirchLeaves,
            MapleLeaves,
            Blossom,
            Needles,
            Planks,
            Roof,
            Glass,
            Fence,
            Wheat,
        ]
    };

    pub fn opacity(self) -> Opacity {
        use Material::*;
        match self {
            Water | Glass => Opacity::Translucent,
            Leaves | BirchLeaves | MapleLeaves | Blossom | Needles | Fence | Wheat => Opacity::CutOut,
            _ => Opacity::Opaque,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Face {
    Top,
    Side,
    Bottom,
}

/// A row for each material, with its top, side and bottom.
pub fn sheet() -> Image {
    let side = CELL as u32;
    Image::from_fn(3 * side, Material::ALL.len() as u32 * side, |x, y| {
        let face = [Face::Top, Face::Side, Face::Bottom][(x / side) as usize];
        pixel(Material::ALL[(y / side) as usize], face, (x % side) as i32, (y % side) as i32)
    })
}

fn pixel(material: Material, face: Face, x: i32, y: i32) -> Color {
    use Material::*;
    let noise = |x, y| speckle(material as u64, x, y);
    let grain = 0.6 * noise(x, y) + 0.4 * noise(16 + x / 2, y / 2) - 0.5;
    let rough = |hex, amount: f32| lit(hex, 1.0 + amount * grain);
    let turf = |hex, under| match face {
        Face::Top => rough(hex, 0.22),
        Face::Side if y < 3 + (3.0 * noise(x, -1)) as i32 => rough(hex, 0.22),
        _ => pixel(under, face, x, y),
    };
    let bark = |hex, streak: f32| match (face, (2 * x - 15).abs().max((2 * y - 15).abs()) / 2) {
        (Face::Side, _) | (_, 7) => lit(hex, 0.75 + 0.4 * streak + 0.1 * grain),
        (_, ring) => lit(0xc9a468, 1.0 - 0.14 * (ring % 2) as f32),
    };
    let foliage = |hex| if noise(x + 32, y) < 0.16 { Color::TRANSPARENT } else { rough(hex, 0.6) };
    match material {
        Stone => lit(0x8d8f98, 0.9 + 0.2 * noise(32 + (x + y / 2 * 3) % 16 / 4, y / 2) + 0.12 * grain),
        Dirt => rough(0x8a6446, 0.35),
        Sand => rough(0xe6d59e, 0.12),
        Gravel => rough(0x9b9488, 0.45),
        Snow => turf(0xf0f5fc, Stone),
        Grass => turf(0x7fb84e, Dirt),
        LushGrass => turf(0x5c9e46, Dirt),
        DryGrass => turf(0xa9ba5a, Dirt),
        Water => Color { a: 176, ..lit(0x2f7fc4, 0.95 + 0.12 * noise(x / 4, y)) },
        Log => bark(0x7a563b, noise(x, y / 6)),
        BirchLog => bark(if noise(x / 3, y) < 0.14 { 0x55525a } else { 0xe4dfcf }, 0.6),
        Leaves => foliage(0x44903f),
        BirchLeaves => foliage(0x86b444),
        MapleLeaves => foliage(0xd3753a),
        Blossom => foliage(0xe9a2b6),
        Needles => foliage(0x2c6e4f),
        Planks if y % 4 == 3 || x == (y / 4 * 7 + 3) % 16 => rough(0x8a6a40, 0.1),
        Planks => lit(0xc79f62, 0.94 + 0.12 * noise(x / 5, y)),
        Roof => lit(0xb4513c, if x % 4 == y / 4 % 2 * 2 { 0.8 } else { 1.1 - 0.09 * (y % 4) as f32 }),
        Glass if x % 15 == 0 || y % 15 == 0 => rough(0x6b4937, 0.1),
        Glass => Color::rgba(190, 225, 245, if (x + y) / 2 == 5 { 190 } else { 90 }),
        Fence if face == Face::Side && y > 2 && (x % 4 < 2 || y % 6 < 2) => rough(0xa98050, 0.2),
        Wheat if face == Face::Side && y >= (6.0 * noise(x, -1)) as i32 && x % 4 != 0 => rough(0xdcb850, 0.4),
        Wheat if face == Face::Top => foliage(0xe2c25a),
        Fence | Wheat => Color::TRANSPARENT,
    }
}

fn lit(hex: u32, light: f32) -> Color {
    let [_, r, g, b] = hex.to_be_bytes().map(|channel| (f32::from(channel) * light) as u8);
    Color::rgb(r, g, b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_is_indexed_by_discriminant() {
        assert!(Material::ALL.into_iter().map(|it| it as usize).eq(0..=Material::Wheat as usize));
    }
}
