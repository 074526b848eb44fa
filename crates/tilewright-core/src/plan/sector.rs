//! What one layer of a fused run shows in a *sector* of 8x8 blocks. Masks have a bit for each block, in reading order.

use glam::I64Vec2;
use rustc_hash::FxHashMap;

use super::block_set::BLOCK_SHIFT;
use super::fused::offset_between;
use super::{Coverage, DisplayLayer, DisplayTile, FusedRun, LayerView};
use crate::basics::area::Area;
use crate::display::layout::lay_out;
use crate::model::art::animation::AnimationTable;

pub(super) const SECTOR_SHIFT: u32 = BLOCK_SHIFT + 3;
/// Opaque quads are counted in squares of this size, of which a block has 64.
const SQUARE_SHIFT: u32 = BLOCK_SHIFT - 3;

#[derive(Clone)]
pub(super) struct SectorLayer {
    /// The signature of the cells and objects from which it was made.
    pub signature: [u64; 2],
    /// A hash of what each block shows, whatever the time.
    hashes: [u64; 64],
    /// The blocks that show anything.
    pub occupied: u64,
    /// The blocks that hide what is under them, unless the layer itself is translucent.
    pub opaque: u64,
    /// Each animation, and the blocks that show it.
    pub animations: Vec<(u32, u64)>,
}

impl SectorLayer {
    pub const EMPTY: Self =
        Self { signature: [0; 2], hashes: [0; 64], occupied: 0, opaque: 0, animations: Vec::new() };

    /// Looks through the layer of `view` in the sector that has these `texels`.
    pub fn new(run: &FusedRun, view: &LayerView, texels: Area, signature: [u64; 2]) -> Self {
        let mut sector = Self { signature, ..Self::EMPTY };
        let mut animations = FxHashMap::default();
        match signature {
            [0, 0] => {}
            _ if view.layer.needs_quads() => sector.add_quads(run, view, texels, &mut animations),
            _ => sector.add_tiles(run, view, texels, &mut animations),
        }
        Self { animations: animations.into_iter().collect(), ..sector }
    }

    /// The table that has the [animations](Self::animations) of the layer of `view`.
    pub fn animation_table<'a>(view: &LayerView<'a>) -> &'a AnimationTable {
        match view.layer.needs_quads() {
            true => &view.map.art.image_table().animations,
            false => view.map.art.atlas_data().animations(),
        }
    }

    /// The blocks that differ in `other`.
    pub fn differences(&self, other: &Self) -> u64 {
        (0..64).fold(0, |mask, at| mask | u64::from(self.hashes[at] != other.hashes[at]) << at)
    }

    fn add_tiles(
        &mut self,
        run: &FusedRun,
        view: &LayerView,
        texels: Area,
        animations: &mut FxHashMap<u32, u64>,
    ) {
        let atlas_data = view.map.art.atlas_data();
        let source = DisplayLayer::new(view.layer, &view.layer.content.planes, atlas_data);
        let (size, is_terrain) = (view.layer.geometry.size.as_i64vec2(), source.is_terrain());
        let tiles_under = |Area { x0, y0, x1, y1 }: Area| {
            let tile = |x, y| (I64Vec2::new(x, y) - size / 2 * i64::from(is_terrain)).div_euclid(size);
            let (first, last) = (tile(x0, y0), tile(x1 - 1, y1 - 1));
            Area { x0: first.x, y0: first.y, x1: last.x + 1, y1: last.y + 1 }
        };
        let pixels_of = |(x, y)| run.pixels_under(view, Area::block(x, y, BLOCK_SHIFT));
        let blocks: Vec<Area> = texels.blocks(BLOCK_SHIFT).points().map(pixels_of).collect();
        // A terrain's display tile takes the tints of the cells to its right and below too.
        let area = tiles_under(run.pixels_under(view, texels)).grown(0, 1);
        let inside = Area::around(view.layer.geometry.extent(view.layer.cells));

        let (mut resolved, mut scratch) = (Vec::new(), Vec::new());
        let is_opaque = |slot: u32| atlas_data.coverage(slot) == Coverage::Opaque;
        for (depth, slice) in source.bottom_up(area).enumerate() {
            slice.resolve(area, &mut resolved, &mut scratch);
            for (block, &pixels) in blocks.iter().enumerate() {
                let (mut opaque, mut last) = (inside.covers(pixels), DisplayTile::default());
                for at in tiles_under(pixels).points().map(|(x, y)| area.index(x, y)) {
                    let tile = resolved[at];
                    if tile.is_empty() {
                        opaque = false;
                        continue;
                    }
                    self.mix(block, [bytemuck::cast(tile), (depth as u64) << 32 | at as u64]);
                    if std::mem::replace(&mut last, tile) == tile {
                        continue;
                    }
                    let mut animate = |number| *animations.entry(number).or_default() |= 1 << block;
                    if is_terrain {
                        let parts = &tile.parts()[..tile.part_count()];
                        parts
                            .iter()
                            .copied()
                            .filter(|&part| atlas_data.is_animated_part(part))
                            .for_each(animate);
                        opaque &= is_opaque(parts[parts.len() - 1]);
                    } else if tile.is_animated() {
                        animate(tile.number());
                        opaque &= atlas_data.animations().frames(tile.number()).all(is_opaque);
                    } else {
                        opaque &= is_opaque(tile.number());
                    }
                }
                self.occupied |= u64::from(!last.is_empty()) << block;
                self.opaque |= u64::from(opaque) << block;
            }
        }

        let Some(tints) = source.tints_near(area) else { return };
        tints.resolve(area, &mut resolved, &mut scratch);
        for (block, &pixels) in blocks.iter().enumerate() {
            let cells =
                tiles_under(pixels).grown(0, is_terrain.into()).points().map(|(x, y)| area.index(x, y));
            for at in cells.filter(|&at| !resolved[at].is_empty()) {
                self.mix(block, [bytemuck::cast(resolved[at]), !(at as u64)]);
                self.opaque &= !(u64::from(resolved[at].tint().a < u8::MAX) << block);
            }
        }
    }

    fn add_quads(
        &mut self,
        run: &FusedRun,
        view: &LayerView,
        texels: Area,
        animations: &mut FxHashMap<u32, u64>,
    ) {
        let (art, layer, offset) = (&view.map.art, view.layer, offset_between(&run.layers[0], view));
        let (table, first_block) = (art.image_table(), texels.blocks(BLOCK_SHIFT));
        let (mut opaque_images, mut opaque_squares) = (FxHashMap::default(), [0u64; 64]);
        let sector_pixels = run.pixels_under(view, texels);
        for placed in lay_out(layer, &layer.content.planes, art, sector_pixels) {
            let is_opaque = |frame| table.image(frame, view.space).is_some_and(|image| image.opaque);
            let is_opaque = *opaque_images
                .entry(placed.image)
                .or_insert_with(|| table.animations.frames(placed.image).all(is_opaque));
            let pixels = placed.pixels().moved(offset.x, offset.y);
            let within = (1 << (run.level + SQUARE_SHIFT)) - 1;
            let squares = pixels.grown(-within, -within).blocks(run.level + SQUARE_SHIFT);
            let words: [u64; 4] = bytemuck::cast(placed.quad(sector_pixels.corners()[0]));

            let mut mask = 0;
            for (x, y) in pixels.blocks(run.level + BLOCK_SHIFT).intersection(first_block).points() {
                let block = first_block.index(x, y);
                mask |= 1 << block;
                self.mix(block, words);
                if is_opaque && placed.tint.a == u8::MAX {
                    opaque_squares[block] |= mask_of(squares.moved(-8 * x, -8 * y));
                }
            }
            self.occupied |= mask;
            if table.animations.is_animated(placed.image) {
                *animations.entry(placed.image).or_default() |= mask;
            }
        }
        self.opaque = (0..64).fold(0, |mask, at| mask | u64::from(opaque_squares[at] == u64::MAX) << at);
    }

    #[inline]
    fn mix<const N: usize>(&mut self, block: usize, words: [u64; N]) {
        for word in words {
            let product =
                u128::from(self.hashes[block] ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
            self.hashes[block] = product as u64 ^ (product >> 64) as u64;
        }
    }
}

/// The mask of the points of `area` in the 8x8 square at 0,0.
fn mask_of(area: Area) -> u64 {
    let area = area.intersection(Area::new(0, 0, 8, 8));
    if area.is_empty() {
        return 0;
    }
    let row = ((1 << area.width()) - 1) << area.x0;
    (area.y0..area.y1).fold(0, |mask, y| mask | row << (8 * y))
}
