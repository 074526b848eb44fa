//! The mean colour of each quarter of each slot, which is all that the overview needs of the art.

use glam::Vec4;

use crate::display::tiles::DisplayTile;
use crate::model::art::playback::Clock;
use crate::model::art::tile_atlas::TileAtlasData;
use crate::{ColorSpace, Flip};

/// The premultiplied mean colours of each slot's quarters: top left, top right, bottom left, bottom right.
pub(crate) struct Quarters<'a> {
    atlas_data: &'a TileAtlasData,
    space: ColorSpace,
    /// The slot that each animation starts with.
    first_frames: Vec<u32>,
}

impl<'a> Quarters<'a> {
    pub fn new(atlas_data: &'a TileAtlasData, space: ColorSpace) -> Self {
        Self { atlas_data, space, first_frames: atlas_data.frames_at(&Clock::default()) }
    }

    #[inline]
    fn slot(&self, slot: u32) -> &[Vec4; 4] {
        self.atlas_data.quarters(slot, self.space)
    }

    /// The quarters of a display tile, with animations at time 0.
    #[inline]
    pub fn of(&self, tile: DisplayTile, terrain: bool) -> [Vec4; 4] {
        if terrain {
            let parts = tile.parts();
            return parts[1..tile.part_count().max(1)].iter().fold(*self.slot(parts[0]), |above, &slot| {
                let below = self.slot(slot);
                std::array::from_fn(|at| above[at] + below[at] * (1.0 - above[at].w))
            });
        }
        let (quarters, flip) = (self.slot(tile.slot(&self.first_frames)), tile.flip());
        let mirror =
            usize::from(flip.contains(Flip::HORIZONTAL)) | usize::from(flip.contains(Flip::VERTICAL)) << 1;
        let order = if flip.contains(Flip::DIAGONAL) { [0, 2, 1, 3] } else { [0, 1, 2, 3] };
        std::array::from_fn(|at| quarters[order[at ^ mirror]])
    }

    #[inline]
    pub fn mean(&self, tile: DisplayTile, terrain: bool) -> Vec4 {
        self.of(tile, terrain).iter().sum::<Vec4>() / 4.0
    }
}
