//! Where pictures of any size lie in the picture atlas.
//!
//! A picture and its mipmaps form a *sheet*, with the smaller levels stacked to its right. Sheets stand on shelves
//! in square array layers. One that is too large for a layer is spread over several, which overlap by a texel so
//! that a bilinear sample never needs two.

use glam::UVec2;

use crate::atlas_layout::{LONGEST_SIDE, MOST_LAYERS};

const SHORTEST_SIDE: u32 = 256;
pub const SPREAD_STEP: u32 = LONGEST_SIDE - 1;

/// The corner of a level within the sheet of a picture of `size`. A spare row to a level makes this a formula,
/// which `quads.wgsl` has too.
pub fn level_corner(size: UVec2, level: u32) -> UVec2 {
    level
        .checked_sub(1)
        .map_or(UVec2::ZERO, |above| UVec2::new(size.x, size.y - size.y.div_ceil(1 << above) + above))
}

pub fn sheet_size(size: UVec2) -> UVec2 {
    let levels = 0..=size.max_element().next_power_of_two().ilog2();
    levels
        .map(|level| level_corner(size, level) + size.map(|side| side.div_ceil(1 << level)))
        .fold(size, UVec2::max)
}

/// Where a sheet lies.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub corner: UVec2,
    pub layer: u32,
    /// The columns and rows of layers that it is spread over, if it is.
    pub spread: Option<UVec2>,
}

struct Shelf {
    layer: u32,
    /// Where the next sheet goes.
    next: UVec2,
    height: u32,
}

pub struct PictureLayout {
    pub side: u32,
    pub layers: u32,
    shelves: Vec<Shelf>,
    /// For each layer that has been started, the rows that are taken.
    heights: Vec<u32>,
    pub has_spread: bool,
}

impl PictureLayout {
    /// A layout with these sheets, which are best given from the tallest down, and room for more.
    pub fn holding(sheets: &[UVec2]) -> Option<(Self, Vec<Place>)> {
        let area: u64 = sheets.iter().map(|sheet| sheet.as_u64vec2().element_product()).sum();
        let longest = sheets.iter().map(|sheet| sheet.max_element()).max().unwrap_or(0);
        let side = longest.max(area.isqrt().min(LONGEST_SIDE.into()) as u32).next_power_of_two();
        let side = side.clamp(SHORTEST_SIDE, LONGEST_SIDE);
        let mut layout =
            Self { side, layers: MOST_LAYERS, shelves: Vec::new(), heights: Vec::new(), has_spread: false };
        let places = sheets.iter().map(|&sheet| layout.place(sheet)).collect::<Option<_>>()?;
        // On GL, wgpu takes one layer for a plain texture, and a square with 6n layers for a cube map.
        let used = layout.heights.len() as u32;
        layout.layers = (used + used.div_ceil(4)).clamp(2, MOST_LAYERS);
        layout.layers += u32::from(layout.layers.is_multiple_of(6));
        Some((layout, places))
    }

    pub fn bytes(&self) -> u64 {
        4 * u64::from(self.side).pow(2) * u64::from(self.layers)
    }

    /// A place for one more sheet, if there is room.
    pub fn place(&mut self, sheet: UVec2) -> Option<Place> {
        if sheet.max_element() > self.side {
            let spread = sheet.map(|side| side.div_ceil(SPREAD_STEP));
            let (layer, count) = (self.heights.len() as u32, spread.element_product());
            if self.side < LONGEST_SIDE || layer + count > self.layers {
                return None;
            }
            self.heights.resize((layer + count) as usize, self.side);
            self.has_spread = true;
            return Some(Place { corner: UVec2::ZERO, layer, spread: Some(spread) });
        }
        let suits = |shelf: &Shelf| {
            (sheet.y..2 * sheet.y).contains(&shelf.height) && shelf.next.x + sheet.x <= self.side
        };
        let index = self.shelves.iter().rposition(suits).or_else(|| self.add_shelf(sheet.y))?;
        let shelf = &mut self.shelves[index];
        shelf.next.x += sheet.x;
        Some(Place { corner: shelf.next - sheet.with_y(0), layer: shelf.layer, spread: None })
    }

    fn add_shelf(&mut self, height: u32) -> Option<usize> {
        let started = self.heights.iter().position(|taken| taken + height <= self.side);
        let layer = started.or(Some(self.heights.len()).filter(|&layer| layer < self.layers as usize))?;
        self.heights.resize(self.heights.len().max(layer + 1), 0);
        self.shelves.push(Shelf { layer: layer as u32, next: UVec2::new(0, self.heights[layer]), height });
        self.heights[layer] += height;
        Some(self.shelves.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn overlap((a, a_size): (UVec2, UVec2), (b, b_size): (UVec2, UVec2)) -> bool {
        (a.cmplt(b + b_size) & b.cmplt(a + a_size)).all()
    }

    #[test]
    fn levels_share_no_texel() {
        for size in
            [1, 2, 3, 17, 24, 255, 1025].into_iter().flat_map(|x| [1, 5, 16, 999].map(|y| UVec2::new(x, y)))
        {
            let levels = 0..=size.max_element().next_power_of_two().ilog2();
            let boxes: Vec<_> =
                levels.map(|at| (level_corner(size, at), size.map(|side| side.div_ceil(1 << at)))).collect();
            assert!(
                (0..boxes.len()).all(|at| boxes[..at].iter().all(|&other| !overlap(boxes[at], other))),
                "{size}"
            );
        }
    }

    #[test]
    fn sheets_share_no_texel_and_too_many_are_refused() {
        let sheets: Vec<_> = (1..400).map(|n| UVec2::new(n * 37 % 700 + 1, n * 91 % 300 + 1)).collect();
        let (layout, places) = PictureLayout::holding(&sheets).unwrap();
        for (at, (place, &sheet)) in places.iter().zip(&sheets).enumerate() {
            assert!((place.corner + sheet).max_element() <= layout.side && place.layer < layout.layers);
            let mut earlier =
                places[..at].iter().zip(&sheets).filter(|(other, _)| other.layer == place.layer);
            assert!(!earlier.any(|(other, &size)| overlap((place.corner, sheet), (other.corner, size))));
        }
        assert!(PictureLayout::holding(&[UVec2::splat(2000); 257]).is_none());
    }
}
