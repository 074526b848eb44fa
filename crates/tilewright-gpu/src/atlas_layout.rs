//! Where each slot of a bank lies in the tile atlas.
//!
//! A slot's mipmaps are stacked to the right of its full-size picture, in a texture with one level. Hardware
//! mipmaps would mix neighbouring tiles, and cannot halve a side of 24 pixels to the end.

use glam::UVec2;
use tilewright_core::Error;

/// What every GPU offers.
pub const LONGEST_SIDE: u32 = 2048;
pub const MOST_LAYERS: u32 = 256;

/// Columns and rows are powers of two, so that the shader finds a slot with shifts.
#[derive(Clone, Debug)]
pub struct AtlasLayout {
    pub slot_size: UVec2,
    /// Columns and rows of slots in one array layer.
    pub grid: UVec2,
    pub layers: u32,
    /// The corner and size of each mip level within a slot.
    pub levels: Vec<(UVec2, UVec2)>,
}

impl AtlasLayout {
    pub fn new(sizes: impl IntoIterator<Item = UVec2>, slot_count: u32) -> Result<Self, Error> {
        let mut levels: Vec<(UVec2, UVec2)> = Vec::new();
        for size in sizes {
            let corner = match levels[..] {
                [] => UVec2::ZERO,
                [(_, full)] => full.with_y(0),
                [.., (corner, above)] => corner + above.with_x(0),
            };
            levels.push((corner, size));
        }
        let slot_size = levels.iter().fold(UVec2::ONE, |most, &(corner, size)| most.max(corner + size));
        let fitting = (LONGEST_SIDE / slot_size).map(|count| 1 << count.ilog2());
        // Several small layers leave less of the last one unused than one large layer does.
        let wanted = slot_count.div_ceil(8).next_power_of_two();
        let columns = fitting.x.min(wanted);
        let grid = UVec2::new(columns, fitting.y.min(wanted / columns));

        // On GL, wgpu takes one layer for a plain texture, and a square with 6n layers for a cube map.
        let mut layers = slot_count.div_ceil(grid.element_product()).max(2);
        layers += u32::from(layers.is_multiple_of(6));
        if layers > MOST_LAYERS {
            let UVec2 { x, y } = levels[0].1;
            let most = MOST_LAYERS * grid.element_product();
            return Err(Error::TooLarge(format!(
                "the map's tiles of {x}x{y} pixels need {slot_count} slots of the GPU's atlas, which has {most}"
            )));
        }
        Ok(Self { slot_size, grid, layers, levels })
    }

    pub fn layer_size(&self) -> UVec2 {
        self.slot_size * self.grid
    }

    pub fn bytes(&self) -> u64 {
        4 * u64::from(self.layer_size().element_product()) * u64::from(self.layers)
    }

    /// The array layer that has a slot, and the slot's corner there.
    pub fn locate(&self, slot: u32) -> (u32, UVec2) {
        let (layer, place) = (slot / self.grid.element_product(), slot % self.grid.element_product());
        (layer, UVec2::new(place % self.grid.x, place / self.grid.x) * self.slot_size)
    }

    /// Copies a picture's mip `levels` into the slot at `corner` of `texels`, whose rows are `width` long.
    pub fn draw_slot(
        &self,
        levels: impl Iterator<Item = impl AsRef<[[u8; 4]]>>,
        corner: UVec2,
        texels: &mut [[u8; 4]],
        width: u32,
    ) {
        for (level, &(offset, size)) in levels.zip(&self.levels) {
            let corner = corner + offset;
            for (row, y) in level.as_ref().chunks_exact(size.x as usize).zip(corner.y..) {
                texels[(y * width + corner.x) as usize..][..row.len()].copy_from_slice(row);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(size: UVec2, slots: u32) -> Result<AtlasLayout, Error> {
        let sizes = std::iter::successors(Some(size), |&size| (size != UVec2::ONE).then(|| (size + 1) / 2));
        AtlasLayout::new(sizes, slots)
    }

    #[test]
    fn every_layout_holds_its_slots_within_webgl2() {
        for (width, height) in [(1, 1), (16, 16), (24, 24), (16, 32), (1024, 2), (3, 1023), (1024, 1024)] {
            for slots in [1, 2, 6, 7, 12, 13, 48, 250] {
                let layout = layout(UVec2::new(width, height), slots).unwrap();
                assert!(layout.layer_size().max_element() <= LONGEST_SIDE);
                assert!(layout.grid.element_product() * layout.layers >= slots);
                assert!(layout.layers > 1 && !layout.layers.is_multiple_of(6));
            }
        }
    }

    #[test]
    fn a_million_tiles_fit_and_too_many_are_refused() {
        assert!(layout(UVec2::splat(16), 1 << 20).is_ok());
        assert!(matches!(layout(UVec2::splat(1024), 600), Err(Error::TooLarge(_))));
    }
}
