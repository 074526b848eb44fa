//! Where each slot lies in the tile atlas.

use glam::UVec2;
use tilewright_core::Error;
use tilewright_core::plan::{MipRect, copy_sheet, mip_rects, sheet_size};

/// The longest side of a texture that every GPU supports.
pub const MAX_SIDE: u32 = 2048;
pub const MAX_LAYERS: u32 = 256;

/// The layers to give an array texture that needs `needed`. On GL, wgpu takes one layer for a plain texture, and a square
/// with 6n layers for a cube map.
pub fn array_layers(needed: u32) -> u32 {
    let layers = needed.max(2);
    layers + u32::from(layers.is_multiple_of(6))
}

/// The grid of slots in the tile atlas. Columns and rows are powers of two, so that the shader finds a slot with
/// shifts.
#[derive(Clone, Debug)]
pub struct AtlasLayout {
    pub slot_size: UVec2,
    /// Columns and rows of slots in one array layer.
    pub grid: UVec2,
    pub layers: u32,
    /// The corner and size of each mip level within a slot.
    pub levels: Vec<MipRect>,
}

impl AtlasLayout {
    pub fn new(tile_size: UVec2, slot_count: u32) -> Result<Self, Error> {
        let (levels, slot_size) = (mip_rects(tile_size).collect(), sheet_size(tile_size));
        let fitting = (MAX_SIDE / slot_size).map(|count| 1 << count.ilog2());
        // Several small layers leave less of the last one unused than one large layer does.
        let wanted = slot_count.div_ceil(8).next_power_of_two();
        let columns = fitting.x.min(wanted);
        let grid = UVec2::new(columns, fitting.y.min(wanted / columns));

        let layers = array_layers(slot_count.div_ceil(grid.element_product()));
        if layers > MAX_LAYERS {
            let UVec2 { x, y } = tile_size;
            let most = MAX_LAYERS * grid.element_product();
            return Err(Error::TooLarge(format!(
                "the map's tiles of {x}x{y} pixels need {slot_count} slots of the GPU's atlas, which has {most}"
            )));
        }
        Ok(Self { slot_size, grid, layers, levels })
    }

    pub fn layer_size(&self) -> UVec2 {
        self.slot_size * self.grid
    }

    /// The number of slots.
    pub fn capacity(&self) -> u32 {
        self.grid.element_product() * self.layers
    }

    pub fn bytes(&self) -> u64 {
        4 * u64::from(self.layer_size().element_product()) * u64::from(self.layers)
    }

    /// The array layer that has a slot, and the slot's corner there.
    pub fn locate(&self, slot: u32) -> (u32, UVec2) {
        let (layer, index_in_layer) =
            (slot / self.grid.element_product(), slot % self.grid.element_product());
        (layer, UVec2::new(index_in_layer % self.grid.x, index_in_layer / self.grid.x) * self.slot_size)
    }

    /// Copies an image's mip `levels` into a `column` of `texels`, which are one row of slots and `width` wide.
    pub fn draw_slot(
        &self,
        levels: impl Iterator<Item = impl AsRef<[[u8; 4]]>>,
        column: u32,
        texels: &mut [[u8; 4]],
        width: u32,
    ) {
        let (window, out) =
            (MipRect { corner: UVec2::ZERO, size: self.slot_size }, column * self.slot_size.x);
        copy_sheet(self.levels[0].size, levels, window, &mut texels[out as usize..], width);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_holds_its_slots_within_webgl2() {
        for (width, height) in [(1, 1), (16, 16), (24, 24), (16, 32), (1024, 2), (3, 1023), (1024, 1024)] {
            for slots in [1, 2, 6, 7, 12, 13, 48, 250] {
                let layout = AtlasLayout::new(UVec2::new(width, height), slots).unwrap();
                assert!(layout.layer_size().max_element() <= MAX_SIDE);
                assert!(layout.capacity() >= slots);
                assert!(layout.layers > 1 && !layout.layers.is_multiple_of(6));
            }
        }
    }

    #[test]
    fn a_million_tiles_fit_and_too_many_are_refused() {
        assert!(AtlasLayout::new(UVec2::splat(16), 1 << 20).is_ok());
        assert!(matches!(AtlasLayout::new(UVec2::splat(1024), 600), Err(Error::TooLarge(_))));
    }
}
