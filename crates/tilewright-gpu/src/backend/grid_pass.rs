//! From layers of tiles to draw calls.
//!
//! Each page that is not empty gets a quad, trimmed to its content. A page table under one triangle would
//! cost every pixel a third texture read, and shade the whole screen for a sparse layer.

use glam::I64Vec2;
use tilewright_core::LayerId;
use tilewright_core::area::Area;
use tilewright_core::plan::{
    DisplayTile, GridPlan, PAGE_SHIFT, PAGE_SIDE, Plan, Sampling, Shading, Stamp, TileAtlasData,
};

use super::frame::Frame;
use super::page_pool::PagePool;
use super::pipelines::Pipelines;
use super::tile_atlas::Atlas;
use super::variant::{Pass, Variant};
use super::wgpu;
use crate::page_cache::{Key, Lookup, PageCache, Uploader};
use crate::records::{LayerRecord, PatchRecord};

/// Below four pixels to a tile, the pieces of a page cost more than the pixels that they spare.
const WIDEST_FOOTPRINT_IN_PIECES: f32 = 0.25;

pub(super) struct GridPass {
    pub pages: PageCache,
    pub shelves: PagePool,
}

/// What the quads of one draw call share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    stacked: bool,
    animated: bool,
    shelf: usize,
    tint_shelf: Option<usize>,
}

/// The key of a page of display tiles, and of its tints if it has any.
pub(super) type PageKeys = (Key, Option<Key>);

impl GridPass {
    pub fn new(pipelines: &Pipelines, budget: u64) -> Self {
        let shelves =
            PagePool::new(wgpu::TextureFormat::Rg32Uint, PAGE_SIDE, budget, &pipelines.pages_layout, None);
        Self { pages: PageCache::new(shelves.capacity()), shelves }
    }

    /// Uploads what a plan's grid steps need, and gives the pages of each.
    pub fn load(&mut self, frame: &mut Frame, atlas: &mut Atlas, plan: &Plan) -> Vec<Vec<PageKeys>> {
        let keys_of = |layer: &GridPlan| {
            let epoch = if layer.source.is_terrain() { atlas.junctions.epoch } else { Stamp::EMPTY };
            let tints = |(x, y)| Some((layer.tints?.page_key(x, y)?, Stamp::EMPTY));
            layer.pages().map(|key| ((key, epoch), tints(key.place()))).collect()
        };
        let keys: Vec<Vec<PageKeys>> = plan.grids().map(keys_of).collect();
        let wanted = plan.grids().zip(&keys).flat_map(|(layer, keys)| {
            keys.iter().flat_map(|&(tiles, tints)| {
                [(&layer.source, tiles)].into_iter().chain(layer.tints.as_ref().zip(tints))
            })
        });
        let mut upload = Upload { frame, atlas, atlas_data: plan.atlas_data, shelves: &mut self.shelves };
        self.pages.load(wanted, &mut upload);
        keys
    }

    /// Draws the pages that are on the GPU, and adds the display tiles of the rest to `missing`.
    pub fn draw(
        &mut self,
        frame: &mut Frame,
        atlas: &Atlas,
        (layer, keys): (&GridPlan, &[PageKeys]),
        missing: &mut Vec<(LayerId, Area)>,
    ) {
        let (placement, missing_before) = (&layer.placement, missing.len());
        let in_pieces = placement.footprint.max_element() <= WIDEST_FOOTPRINT_IN_PIECES;
        let mut quads = Vec::with_capacity(keys.len());
        for (key, tints) in keys {
            let (x, y) = key.0.place();
            let (place, shape, tint_place) =
                match (self.pages.lookup(key), tints.map_or(Lookup::Empty, |key| self.pages.lookup(&key))) {
                    (Lookup::Empty, _) => continue,
                    (Lookup::Absent, _) | (_, Lookup::Absent) => {
                        missing.push((layer.id, Area::block(x, y, PAGE_SHIFT)));
                        continue;
                    }
                    (Lookup::Resident { place, shape }, Lookup::Empty) => (place, shape, None),
                    (Lookup::Resident { place, shape }, Lookup::Resident { place: tints, .. }) => {
                        (place, shape, Some(tints))
                    }
                };
            frame.budget.stats.pages_drawn += 1;
            let batch = Batch {
                stacked: shape.stacked,
                animated: shape.animated,
                shelf: self.shelves.shelf_of(place),
                tint_shelf: tint_place.map(|place| self.shelves.shelf_of(place)),
            };
            let corner = I64Vec2::new(x, y) << PAGE_SHIFT;
            let pieces = if in_pieces && !shape.pieces.is_empty() {
                &shape.pieces
            } else {
                std::slice::from_ref(&shape.bounds)
            };
            let shown =
                pieces.iter().map(|piece| piece.moved(corner.x, corner.y).intersection(placement.visible));
            let shelf_corners =
                [place, tint_place.unwrap_or(place)].map(|place| self.shelves.corner_of(place));
            let quad = |tiles| (batch, PatchRecord::tiles(layer, tiles, corner, shelf_corners));
            quads.extend(shown.filter(|tiles| !tiles.is_empty()).map(quad));
        }
        if missing.len() > missing_before {
            let stats = &mut frame.budget.stats;
            *if self.pages.places.has_room() {
                &mut stats.pages_pending
            } else {
                &mut stats.pages_missing
            } += missing.len() - missing_before;
        }
        let (filtered, two_levels, sharp, across_tiles) = match placement.sampling {
            Sampling::Texel { .. } => (false, false, false, false),
            Sampling::Filtered { coarser, sharp, across_tiles, .. } => {
                (true, coarser > 0.0, sharp, across_tiles)
            }
        };
        let clipped = frame.screen.needs_clip_test(placement.tile_from_screen, false);
        let record = LayerRecord::tiles(layer, frame.screen, &atlas.layout);
        frame.list.push(
            (layer.id, layer.blend),
            record,
            quads,
            |Batch { stacked, animated, shelf, tint_shelf }| {
                let tinted = tint_shelf.is_some();
                let pass = layer.shading.map_or(
                    Pass::Grid { stacked, animated, sharp, across_tiles, tinted },
                    |shading| Pass::Colors {
                        smooth: shading == Shading::Smooth,
                        diagonal: matches!(shading, Shading::Diagonal { .. }),
                    },
                );
                let pipelines = frame.pipelines.get(
                    frame.device,
                    frame.target,
                    Variant { pass, filtered, two_levels, clipped },
                    layer.blend,
                );
                (
                    pipelines,
                    [
                        atlas.bind_group.clone(),
                        self.shelves.bind_pair(frame.device, [shelf, tint_shelf.unwrap_or(shelf)]),
                    ],
                )
            },
        );
    }
}

struct Upload<'a, 'f> {
    frame: &'a mut Frame<'f>,
    atlas: &'a mut Atlas,
    atlas_data: &'a TileAtlasData,
    shelves: &'a mut PagePool,
}

impl Uploader for Upload<'_, '_> {
    fn flatten(&mut self, tiles: &mut [DisplayTile]) -> bool {
        self.atlas.flatten(self.frame.queue, self.atlas_data, tiles)
    }

    fn can_upload(&self) -> bool {
        self.frame.budget.allowance > 0
    }

    fn upload(&mut self, place: usize, tiles: &[DisplayTile]) {
        self.shelves.write(self.frame.device, self.frame.queue, place, tiles);
        self.frame.budget.count_upload(self.shelves.page_bytes());
    }
}
