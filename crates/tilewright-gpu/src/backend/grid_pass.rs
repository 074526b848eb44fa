//! From layers of tiles to draw calls.
//!
//! Each page that is not empty gets a quad, trimmed to its content. A page table under one triangle would
//! cost every pixel a third texture read, and shade the whole screen for a sparse layer.

use glam::I64Vec2;
use tilewright_core::LayerId;
use tilewright_core::area::Area;
use tilewright_core::plan::{Bank, LayerPlan, PAGE_SHIFT, PAGE_SIDE, Resolved, Sampling, Shading, Stamp};

use super::atlas::Atlas;
use super::frame::Frame;
use super::pipelines::Pipelines;
use super::shelves::Shelves;
use super::variant::{Pass, Variant};
use super::wgpu;
use crate::page_cache::{Key, Lookup, PageCache, Uploader};
use crate::records::{LayerRecord, PatchRecord};

/// Below four pixels to a tile, the pieces of a page cost more than the pixels that they spare.
const WIDEST_FOOTPRINT_IN_PIECES: f32 = 0.25;

pub(super) struct GridPass {
    pub pages: PageCache,
    pub shelves: Shelves,
}

/// What the quads of one draw call share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    stacked: bool,
    animated: bool,
    shelf: usize,
}

impl GridPass {
    pub fn new(pipelines: &Pipelines, budget: u64) -> Self {
        let shelves =
            Shelves::new(wgpu::TextureFormat::Rg32Uint, PAGE_SIDE, budget, &pipelines.shelf_layout, None);
        Self { pages: PageCache::new(shelves.capacity()), shelves }
    }

    /// Uploads what `layers` need. Gives each one's pages, and the display tiles of those that are absent.
    pub fn load(
        &mut self,
        frame: &mut Frame,
        atlas: &mut Atlas,
        bank: &Bank,
        layers: &[&LayerPlan],
    ) -> (Vec<Vec<Key>>, Vec<(LayerId, Area)>) {
        let epoch =
            |layer: &LayerPlan| if layer.source.is_terrain() { atlas.junctions.epoch } else { Stamp::EMPTY };
        let keys: Vec<Vec<Key>> =
            layers.iter().map(|layer| layer.pages().map(|key| (key, epoch(layer))).collect()).collect();
        let wanted =
            || layers.iter().zip(&keys).flat_map(|(layer, keys)| keys.iter().map(move |&key| (layer, key)));
        let mut upload = Upload { frame, atlas, bank, shelves: &mut self.shelves };
        self.pages.load(wanted().map(|(layer, key)| (&layer.source, key)), &mut upload);

        let absent = wanted().filter(|(_, key)| matches!(self.pages.lookup(key), Lookup::Absent));
        let absent: Vec<_> = absent
            .map(|(layer, (key, _))| (layer.id, Area::block(key.place().0, key.place().1, PAGE_SHIFT)))
            .collect();
        if !absent.is_empty() {
            let stats = &mut frame.tally.stats;
            *if self.pages.places.has_room() {
                &mut stats.pages_pending
            } else {
                &mut stats.pages_missing
            } += absent.len();
        }
        (keys, absent)
    }

    pub fn draw(&self, frame: &mut Frame, atlas: &Atlas, layer: &LayerPlan, keys: &[Key]) {
        let placement = &layer.placement;
        let in_pieces = placement.footprint.max_element() <= WIDEST_FOOTPRINT_IN_PIECES;
        let mut quads = Vec::with_capacity(keys.len());
        for key in keys {
            let Lookup::Resident { place, shape } = self.pages.lookup(key) else { continue };
            frame.tally.stats.pages_drawn += 1;
            let batch = Batch {
                stacked: shape.stacked,
                animated: shape.animated,
                shelf: self.shelves.shelf_of(place),
            };
            let corner = I64Vec2::from(key.0.place()) << PAGE_SHIFT;
            let pieces = if in_pieces && !shape.pieces.is_empty() {
                &shape.pieces
            } else {
                std::slice::from_ref(&shape.bounds)
            };
            let shown =
                pieces.iter().map(|piece| piece.moved(corner.x, corner.y).intersection(placement.visible));
            let quad =
                |tiles| (batch, PatchRecord::tiles(placement, tiles, corner, self.shelves.corner_of(place)));
            quads.extend(shown.filter(|tiles| !tiles.is_empty()).map(quad));
        }
        let (filtered, two_levels, sharp, across_tiles) = match placement.sampling {
            Sampling::Texel { .. } => (false, false, false, false),
            Sampling::Filtered { coarser, sharp, across_tiles, .. } => {
                (true, coarser > 0.0, sharp, across_tiles)
            }
        };
        let clipped = frame.screen.needs_clip_test(placement.tile_from_screen, false);
        let record = LayerRecord::tiles(layer, frame.screen, &atlas.layout);
        frame.list.push((layer.id, layer.blend), record, quads, |Batch { stacked, animated, shelf }| {
            let pass =
                layer.shading.map_or(Pass::Grid { stacked, animated, sharp, across_tiles }, |shading| {
                    Pass::Colors {
                        smooth: shading == Shading::Smooth,
                        diagonal: matches!(shading, Shading::Diagonal { .. }),
                    }
                });
            let pipelines = frame.pipelines.get(
                frame.device,
                frame.target,
                Variant { pass, filtered, two_levels, clipped },
                layer.blend,
            );
            (pipelines, [atlas.bind_group.clone(), self.shelves.bind_group(shelf).clone()])
        });
    }
}

struct Upload<'a, 'f> {
    frame: &'a mut Frame<'f>,
    atlas: &'a mut Atlas,
    bank: &'a Bank,
    shelves: &'a mut Shelves,
}

impl Uploader for Upload<'_, '_> {
    fn flatten(&mut self, tiles: &mut [Resolved]) -> bool {
        self.atlas.flatten(self.frame.queue, self.bank, tiles)
    }

    fn can_upload(&self) -> bool {
        self.frame.tally.allowance > 0
    }

    fn upload(&mut self, place: usize, tiles: &[Resolved]) {
        self.shelves.write(self.frame.device, self.frame.queue, place, tiles);
        self.frame.tally.count_upload(self.shelves.page_bytes());
    }
}
