//! Sorting a layer's quads into groups within which no tiles overlap.
//!
//! Each tile blends with all that was drawn before it, its own layer included. Where a blend mode takes more than one
//! step, only tiles that do not overlap can take those steps together. Each tile joins the first group after those of
//! everything under it, so a field of overlapping tiles is drawn as a wave, in as many groups as it is wide and high.

use tilewright_core::area::Area;

/// The height map has at most about this many squares, and all boxes together cover at most 16 times as many.
const MAX_SQUARES: u64 = 1 << 20;

/// A tile or a sprite.
#[derive(Clone, Copy)]
pub struct Item {
    pub is_sprite: bool,
    /// Its position in its list.
    pub index: u32,
    pub pixels: Area,
}

/// Tiles that do not overlap, or sprites.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Group {
    pub is_sprites: bool,
    /// Their positions in their list, rising.
    pub quads: Vec<u32>,
    /// The box around them.
    pub pixels: Area,
}

/// Groups `items`, which are in drawing order. Tiles that would need more than `most` groups all join the last.
pub fn groups(items: &[Item], most: usize) -> Vec<Group> {
    let bounds = items.iter().map(|item| item.pixels).fold(Area::default(), Area::union);
    let fits = |&shift: &u32| {
        let covered = items.iter().map(|item| item.pixels.blocks(shift).count());
        bounds.blocks(shift).count() <= MAX_SQUARES && covered.sum::<u64>() <= 16 * MAX_SQUARES
    };
    let shift = (0..62).find(fits).unwrap_or(62);
    let squares = bounds.blocks(shift);
    // For each square, the latest group of tiles that is drawn there, from 1.
    let (mut heights, mut groups) = (vec![0u16; squares.count() as usize], Vec::<Group>::new());
    for &Item { is_sprite, index, pixels } in items.iter().filter(|item| !item.pixels.is_empty()) {
        let under = pixels.blocks(shift);
        let rows = (under.y0..under.y1).map(|y| squares.index(under.x0, y)).map(|at| at..at + under.width());
        let below = rows.clone().flat_map(|row| &heights[row]).copied().max().unwrap_or(0);
        let height = (usize::from(below) + usize::from(!is_sprite)).min(most).min(u16::MAX.into());
        rows.for_each(|row| heights[row].fill(height as u16));

        // The sprites of a height are drawn after its tiles.
        let at = 2 * height + usize::from(is_sprite);
        groups.resize_with(groups.len().max(at + 1), Group::default);
        (groups[at].is_sprites, groups[at].pixels) = (is_sprite, groups[at].pixels.union(pixels));
        groups[at].quads.push(index);
    }
    groups.retain(|group| !group.quads.is_empty());
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_of_overlapping_tiles_is_a_wave_and_a_heap_is_cut_short() {
        let item = |(pixels, index)| Item { is_sprite: false, index, pixels };
        let tiles = Area::new(0, 0, 64, 32).points().map(|(x, y)| Area::new(16 * x, 16 * y, 24, 24));
        let field: Vec<Item> = tiles.zip(0..).map(item).collect();
        let wave = groups(&field, 512);
        assert_eq!(wave.len(), 64 + 2 * 31);
        let group_of = |index| wave.iter().position(|group| group.quads.contains(&index));
        for (below, above) in [(0, 1), (1, 64), (0, 65), (1000, 1063)] {
            assert!(group_of(below) < group_of(above));
        }
        let heap: Vec<Item> = [Area::new(0, 0, 8, 8); 9000].into_iter().zip(0..).map(item).collect();
        assert_eq!(groups(&heap, 512).len(), 512);
    }
}
