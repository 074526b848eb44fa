//! The creatures, each facing right.

use tilewright::Image;

use super::canvas::{Canvas, SHADOW, rgb, veil};
use crate::species::Species;

const OUTLINE: u32 = 0x382a34;

struct Design {
    body: &'static [&'static str],
    /// Standing, and then the two strides.
    legs: [&'static [&'static str]; 3],
    colors: &'static [u32],
}

const SHEEP: Design = Design {
    body: &[
        "..1111.11..",
        ".1111111222",
        "11111111242",
        "11111110222",
        "0111111102.",
        ".0010010...",
        "..00000....",
    ],
    legs: [&["..2...2....", "..2...2...."], &["..2...2....", ".2.....2..."], &["..2...2....", "...2.2....."]],
    colors: &[0xcfc8c4, 0xfbf7ec, 0x5c4c56, 0, 0xffffff],
};
const DEER: Design = Design {
    body: &[
        ".......3..3.",
        ".......3333.",
        "........11..",
        ".......11411",
        "2.......112.",
        "2111111112..",
        ".121121112..",
        ".011111110..",
        ".00222200...",
    ],
    legs: [
        &[".0.....0....", ".0.....0....", ".4.....4...."],
        &[".0.....0....", "0.......0...", "4........4.."],
        &[".0.....0....", "..0...0.....", "..4...4....."],
    ],
    colors: &[0x8f5a38, 0xc08850, 0xf6e6c4, 0xe4d2a8, OUTLINE],
};
const FOX: Design = Design {
    body: &["........1.1.", "........111.", "22......1311", "211.1111122.", ".111111112..", "...011110..."],
    legs: [&["...3...3...."], &["..3.....3..."], &["....3.3....."]],
    colors: &[0xb85638, 0xee8a3a, 0xfdf0e0, 0x54382f],
};
const GOAT: Design = Design {
    body: &[
        "......22...",
        ".......11..",
        ".......1311",
        "1.....1111.",
        "11111111.0.",
        "11111111...",
        "00000000...",
    ],
    legs: [&["0.....0....", "3.....3...."], &["0......0...", "3.......3.."], &[".0....0....", "..3..3....."]],
    colors: &[0xc4b4a0, 0xf3e9d6, 0x7d5539, 0x54382f],
};
const CRAB: Design = Design {
    body: &["11.....11", "1..2.2..1", ".1111111.", "..00000.."],
    legs: [&[".0.0.0.0."], &["0.0...0.0"], &["..0.0.0.."]],
    colors: &[0xb8403a, 0xf0684c, 0xffffff],
};
const DUCK: Design = Design {
    body: &[".....22..", ".....2433", "1....11..", "1100111..", ".110011.."],
    legs: [&[], &[], &[]],
    colors: &[0x8f6a48, 0xf0e6d2, 0x2f8a5c, 0xf5c040, OUTLINE],
};
const HEN: Design = Design {
    body: &["....2..", "1..113.", "11111..", "11011..", ".000..."],
    legs: [&["..3...."], &[".3.3..."], &["..3...."]],
    colors: &[0xd8ccc0, 0xfffaf0, 0xe04840, 0xf5c040],
};
const VILLAGER: Design = Design {
    body: &[
        "..333..", ".33333.", "3333333", ".42222.", ".42520.", "..222..", ".11111.", "1111111", "2011102",
        ".00000.",
    ],
    legs: [&[".44.44.", ".55.55."], &[".44.44.", "55...55"], &["..444..", "..555.."]],
    colors: &[0x384c88, 0x4f78c0, 0xf5c89c, 0xebc65a, 0x7d5539, OUTLINE],
};

/// A creature standing, and then in each of its two strides.
pub fn poses(species: Species) -> [Image; 3] {
    let design = match species {
        Species::Sheep => SHEEP,
        Species::Deer => DEER,
        Species::Fox => FOX,
        Species::Goat => GOAT,
        Species::Crab => CRAB,
        Species::Duck => DUCK,
        Species::Hen => HEN,
        Species::Villager => VILLAGER,
    };
    let colors: Vec<_> = design.colors.iter().copied().map(rgb).collect();
    let (length, back) = (design.body[0].len() as i32, design.body.len() as i32);
    std::array::from_fn(|pose| {
        // An even width keeps it on whole pixels.
        let mut canvas = Canvas::new((length + 5) / 2 * 2, back + design.legs[0].len() as i32 + 4);
        let (ground, under) =
            ([2.0 + length as f32 / 2.0, canvas.height as f32 - 2.0], length as f32 / 2.0 + 1.0);
        match species {
            Species::Duck => {
                canvas.ellipse(ground, [under + 0.5 * pose as f32, 1.8], |_, _| veil(0xffffff, 130))
            }
            _ => canvas.ellipse(ground, [under, 1.8], |_, _| SHADOW),
        }
        canvas.stamp([2, 2 - i32::from(pose == 2 && species != Species::Duck)], design.body, &colors);
        canvas.outline(rgb(OUTLINE));
        canvas.stamp([2, 2 + back], design.legs[pose], &colors);
        canvas.image()
    })
}
