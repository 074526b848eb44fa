//! Where images of any size lie in the image atlas.
//!
//! Each image's sheet, which has its mipmaps too, is packed into one of the square array layers. One that is too large
//! for a layer is spread over several, which overlap by a texel so that a bilinear sample never needs two.

use etagere::{AllocId, AtlasAllocator, size2};
use glam::UVec2;

use crate::atlas_layout::{MAX_LAYERS, MAX_SIDE, array_layers};

const MIN_SIDE: u32 = 256;
/// The allocator numbers a layer's rectangles, used and free, with 16 bits.
const MAX_SHEETS_PER_LAYER: u32 = 30_000;
pub const SPREAD_STEP: u32 = MAX_SIDE - 1;

/// Where a sheet lies.
#[derive(Clone, Copy, Debug)]
pub struct Allocation {
    pub corner: UVec2,
    pub layer: u32,
    room: Room,
}

#[derive(Clone, Copy, Debug)]
enum Room {
    Packed(AllocId),
    /// The columns and rows of whole layers.
    Spread(UVec2),
}

impl Allocation {
    /// The columns and rows of layers that it is spread over, if it is.
    pub fn spread(&self) -> Option<UVec2> {
        if let Room::Spread(grid) = self.room { Some(grid) } else { None }
    }
}

enum ArrayLayer {
    Free,
    /// The layer's allocator, and how many sheets it holds.
    Packed(Box<AtlasAllocator>, u32),
    Spread,
}

pub struct ImagePacker {
    pub side: u32,
    layers: Vec<ArrayLayer>,
    pub has_spread: bool,
}

impl ImagePacker {
    /// A packer with these sheets, which are best given from the tallest down, and room for more.
    pub fn with_sheets(sheets: &[UVec2]) -> Option<(Self, Vec<Allocation>)> {
        let area: u64 = sheets.iter().map(|sheet| sheet.as_u64vec2().element_product()).sum();
        let longest = sheets.iter().map(|sheet| sheet.max_element()).max().unwrap_or(0);
        let side = longest.max(area.isqrt().min(MAX_SIDE.into()) as u32).next_power_of_two();
        let layers = (0..MAX_LAYERS).map(|_| ArrayLayer::Free).collect();
        let mut packer = Self { side: side.clamp(MIN_SIDE, MAX_SIDE), layers, has_spread: false };
        let allocations = sheets.iter().map(|&sheet| packer.allocate(sheet)).collect::<Option<_>>()?;
        let used = packer.layers.iter().filter(|layer| !matches!(layer, ArrayLayer::Free)).count() as u32;
        packer.layers.truncate(array_layers(used + used.div_ceil(4)) as usize);
        Some((packer, allocations))
    }

    pub fn layer_count(&self) -> u32 {
        self.layers.len() as u32
    }

    pub fn bytes(&self) -> u64 {
        4 * u64::from(self.side).pow(2) * u64::from(self.layer_count())
    }

    /// Room for one more sheet, if there is any.
    pub fn allocate(&mut self, sheet: UVec2) -> Option<Allocation> {
        if sheet.max_element() > self.side {
            return self.spread(sheet);
        }
        let side = self.side as i32;
        self.layers.iter_mut().zip(0..).find_map(|(layer, number)| {
            if matches!(layer, ArrayLayer::Free) {
                *layer = ArrayLayer::Packed(Box::new(AtlasAllocator::new(size2(side, side))), 0);
            }
            let ArrayLayer::Packed(allocator, count @ ..MAX_SHEETS_PER_LAYER) = layer else { return None };
            let found = allocator.allocate(size2(sheet.x as i32, sheet.y as i32))?;
            *count += 1;
            let corner = UVec2::from(found.rectangle.min.to_u32().to_array());
            Some(Allocation { corner, layer: number, room: Room::Packed(found.id) })
        })
    }

    fn spread(&mut self, sheet: UVec2) -> Option<Allocation> {
        let grid = sheet.map(|side| side.div_ceil(SPREAD_STEP));
        let mut runs = self.layers.windows(grid.element_product() as usize).filter(|_| self.side == MAX_SIDE);
        let first = runs.position(|run| run.iter().all(|layer| matches!(layer, ArrayLayer::Free)))?;
        self.layers[first..][..grid.element_product() as usize].fill_with(|| ArrayLayer::Spread);
        self.has_spread = true;
        Some(Allocation { corner: UVec2::ZERO, layer: first as u32, room: Room::Spread(grid) })
    }

    /// Gives a sheet's room to later ones.
    pub fn free(&mut self, allocation: Allocation) {
        let layers = &mut self.layers[allocation.layer as usize..];
        match (allocation.room, &mut layers[0]) {
            (Room::Packed(id), ArrayLayer::Packed(allocator, count @ 2..)) => {
                allocator.deallocate(id);
                *count -= 1;
            }
            (Room::Packed(_), last) => *last = ArrayLayer::Free,
            (Room::Spread(grid), _) => {
                layers[..grid.element_product() as usize].fill_with(|| ArrayLayer::Free)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn overlap((a, a_size): (UVec2, UVec2), (b, b_size): (UVec2, UVec2)) -> bool {
        (a.cmplt(b + b_size) & b.cmplt(a + a_size)).all()
    }

    #[test]
    fn sheets_share_no_texel_and_too_many_are_refused() {
        let sheets: Vec<_> = (1..400).map(|n| UVec2::new(n * 37 % 700 + 1, n * 91 % 300 + 1)).collect();
        let (packer, allocations) = ImagePacker::with_sheets(&sheets).unwrap();
        for (at, (allocation, &sheet)) in allocations.iter().zip(&sheets).enumerate() {
            assert!(
                (allocation.corner + sheet).max_element() <= packer.side
                    && allocation.layer < packer.layer_count()
            );
            let mut earlier =
                allocations[..at].iter().zip(&sheets).filter(|(other, _)| other.layer == allocation.layer);
            assert!(!earlier.any(|(other, &size)| overlap((allocation.corner, sheet), (other.corner, size))));
        }
        assert!(ImagePacker::with_sheets(&[UVec2::splat(2000); 257]).is_none());
    }

    #[test]
    fn freed_room_is_used_again() {
        for size in [UVec2::new(90, 60), UVec2::splat(3000)] {
            let (mut packer, mut allocations) = ImagePacker::with_sheets(&[size]).unwrap();
            allocations.extend(std::iter::from_fn(|| packer.allocate(size)));
            packer.free(allocations[0]);
            assert!(packer.allocate(size).is_some() && packer.allocate(size).is_none());
        }
    }
}
