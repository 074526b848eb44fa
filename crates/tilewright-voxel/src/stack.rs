//! A snapshot of the blocks, for other threads to read.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use tilewright_core::area::Area;
use tilewright_core::plan::{ANIMATED, Coverage, TileAtlasData};
use tilewright_core::raw::{atlas_data, signature, slot_of_tile, tile_number};
use tilewright_core::{Layer, Map};

use crate::{Blocks, Opacity};

/// A kind of block in the atlas's terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BlockStyle {
    /// The slot or the animation on the top, the sides and the bottom.
    pub slots: [u32; 3],
    /// How much shows through.
    pub opacity: Opacity,
}

/// The layers that are shown, and what their tiles look like.
pub struct Stack {
    /// From the bottom up.
    layers: Vec<Layer>,
    blocks: Blocks,
    atlas_data: Arc<TileAtlasData>,
}

impl Stack {
    /// The lowest `height` layers.
    pub fn new(map: &Map, blocks: &Blocks, height: usize) -> Self {
        let layers = blocks.layers().iter().take(height).map(|&id| map.layer(id).clone()).collect();
        Self { layers, blocks: blocks.clone(), atlas_data: atlas_data(map).clone() }
    }

    /// Changes whenever a block of `area` does. Layers that have nothing near it make no difference.
    pub(crate) fn signature(&self, area: Area) -> u64 {
        let mix = |hash, (z, _, signature)| FxBuildHasher.hash_one((hash, z, signature));
        self.layers_in(area).fold(FxBuildHasher.hash_one(self.blocks.stamp), mix)
    }

    /// The visible layers that have anything near `area`, with their heights and signatures.
    pub(crate) fn layers_in(&self, area: Area) -> impl Iterator<Item = (usize, &Layer, u64)> {
        let visible = self.layers.iter().enumerate().filter(|(_, layer)| layer.visible());
        visible
            .map(move |(z, layer)| (z, layer, signature(layer, area)))
            .filter(|&(.., signature)| signature != 0)
    }

    /// The style of the tile with this number, unless there is nothing to draw.
    pub fn style(&self, number: u32) -> Option<BlockStyle> {
        if let Some(block) = self.blocks.kinds.get(&number) {
            let slots = block.faces.map(|tile| slot_of_tile(&self.atlas_data, tile_number(tile)));
            return Some(BlockStyle { slots, opacity: block.opacity });
        }
        let slot = slot_of_tile(&self.atlas_data, number);
        let is_opaque = slot & ANIMATED == 0 && self.atlas_data.coverage(slot) == Coverage::Opaque;
        let opacity = if is_opaque { Opacity::Opaque } else { Opacity::CutOut };
        (slot != 0).then_some(BlockStyle { slots: [slot; 3], opacity })
    }
}
