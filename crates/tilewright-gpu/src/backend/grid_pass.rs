//! From layers of tiles to draw calls.
//!
//! Each page that is not empty gets a quad, trimmed to its content. A page table under one triangle would
//! cost every pixel a third texture read, and shade the whole screen for a sparse layer.

use glam::I64Vec2;
use tilewright_core::LayerId;
use tilewright_core::area::Area;
use tilewright_core::plan::{DisplayTile, GridPlan, PAGE_SHIFT, PAGE_SIDE, Plan, Sampling, Shading, Stamp};

use super::frame::Frame;
use super::material_grid;
use super::page_pool::PagePool;
use super::pipelines::Pipelines;
use super::tile_atlas::Atlas;
use super::variant::{Pass, Variant};
use super::wgpu;
use crate::map_slots::Flattening;
use crate::page_cache::{Key, Lookup, PageCache, Uploader};
use crate::records::{LayerRecord, PatchRecord};

/// Below four pixels to a tile, the pieces of a page cost more than the pixels that they spare.
const WIDEST_FOOTPRINT_IN_PIECES: f32 = 0.25;

pub(super) struct GridPass {
    pub pages: PageCache,
    pub pool: PagePool,
}

/// What the quads of one draw call share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    stacked: bool,
    animated: bool,
    texture: usize,
    tint_texture: Option<usize>,
}

/// What there is to draw of a layer.
struct Patches {
    quads: Vec<(Batch, PatchRecord)>,
    /// How many pages the quads are from.
    pages: usize,
    /// The display tiles of the pages that are not on the GPU.
    absent: Vec<Area>,
}

/// The key of a page of display tiles, and of its tints if it has any.
pub(super) type PageKeys = (Key, Option<Key>);

impl GridPass {
    pub fn new(pipelines: &Pipelines, budget: u64) -> Self {
        let pool =
            PagePool::new(wgpu::TextureFormat::Rg32Uint, PAGE_SIDE, budget, &pipelines.pages_layout, None);
        Self { pages: PageCache::new(pool.capacity()), pool }
    }

    /// Uploads what a plan's grid steps need, and gives the pages of each.
    pub fn load(&mut self, frame: &mut Frame, atlas: &mut Atlas, plan: &Plan) -> Vec<Vec<PageKeys>> {
        let keys_of = |layer: &GridPlan| {
            let epoch = atlas.epoch(&layer.source);
            let tints = |(x, y)| Some((layer.tints?.page_key(x, y)?, Stamp::EMPTY));
            let pages = frame.materials_of(layer.id).is_none().then(|| layer.pages());
            pages.into_iter().flatten().map(|key| ((key, epoch), tints(key.coords()))).collect()
        };
        let keys: Vec<Vec<PageKeys>> = plan.grids().map(keys_of).collect();
        let wanted = plan.grids().zip(&keys).flat_map(|(layer, keys)| {
            keys.iter().flat_map(|&(tiles, tints)| {
                [(&layer.source, tiles)].into_iter().chain(layer.tints.as_ref().zip(tints))
            })
        });
        self.pages.load(wanted, &mut Upload { frame, atlas, pool: &mut self.pool });
        frame.budget.stats.parameter_bytes += atlas.show_frames(frame.queue, &frame.clock);
        keys
    }

    /// Draws the pages that are on the GPU, and adds the display tiles of the rest to `missing`.
    pub fn draw(
        &mut self,
        frame: &mut Frame,
        atlas: &mut Atlas,
        (layer, keys): (&GridPlan, &[PageKeys]),
        missing: &mut Vec<(LayerId, Area)>,
    ) {
        if let Some(set) = frame.materials_of(layer.id) {
            let is_drawn = material_grid::draw(frame, atlas, layer, set, None);
            return missing.extend((!is_drawn).then_some((layer.id, layer.placement.visible)));
        }
        let Patches { quads, pages, absent } = self.patches(layer, keys);
        frame.budget.stats.pages_drawn += pages;
        self.count_absent(frame, absent.len());
        missing.extend(absent.into_iter().map(|tiles| (layer.id, tiles)));
        self.push(frame, atlas, layer, quads);
    }

    /// Draws an upright layer within the screen pixels of `areas`, and says whether all its pages were on the GPU.
    pub fn draw_within(
        &mut self,
        frame: &mut Frame,
        atlas: &mut Atlas,
        (layer, keys): (&GridPlan, &[PageKeys]),
        areas: &[Area],
    ) -> bool {
        if let Some(set) = frame.materials_of(layer.id) {
            return material_grid::draw(frame, atlas, layer, set, Some(areas));
        }
        let Patches { quads, absent, .. } = self.patches(layer, keys);
        // Without room the layers are drawn one by one, and they report what they lack themselves.
        frame.budget.stats.pages_pending += usize::from(!absent.is_empty() && self.pages.slots.has_room());
        let parts = |&(batch, patch): &(Batch, PatchRecord)| {
            areas.iter().filter_map(move |&area| Some((batch, patch.within(&layer.placement, area)?)))
        };
        self.push(frame, atlas, layer, quads.iter().flat_map(parts).collect());
        absent.is_empty()
    }

    fn count_absent(&mut self, frame: &mut Frame, count: usize) {
        if count > 0 {
            let stats = &mut frame.budget.stats;
            *if self.pages.slots.has_room() { &mut stats.pages_pending } else { &mut stats.pages_missing } +=
                count;
        }
    }

    fn patches(&self, layer: &GridPlan, keys: &[PageKeys]) -> Patches {
        let (placement, mut pages, mut absent) = (&layer.placement, 0, Vec::new());
        let in_pieces = placement.footprint.max_element() <= WIDEST_FOOTPRINT_IN_PIECES;
        let mut quads = Vec::with_capacity(keys.len());
        for (key, tints) in keys {
            let (x, y) = key.0.coords();
            let (slot, shape, tint_slot) =
                match (self.pages.lookup(key), tints.map_or(Lookup::Empty, |key| self.pages.lookup(&key))) {
                    (Lookup::Empty, _) => continue,
                    (Lookup::Absent, _) | (_, Lookup::Absent) => {
                        absent.push(Area::block(x, y, PAGE_SHIFT));
                        continue;
                    }
                    (Lookup::Resident { slot, shape }, Lookup::Empty) => (slot, shape, None),
                    (Lookup::Resident { slot, shape }, Lookup::Resident { slot: tints, .. }) => {
                        (slot, shape, Some(tints))
                    }
                };
            pages += 1;
            let batch = Batch {
                stacked: shape.stacked,
                // Stacks go through the frame table whether or not they move.
                animated: shape.animated && !shape.stacked,
                texture: self.pool.texture_of(slot),
                tint_texture: tint_slot.map(|slot| self.pool.texture_of(slot)),
            };
            let corner = I64Vec2::new(x, y) << PAGE_SHIFT;
            let pieces = if in_pieces && !shape.pieces.is_empty() {
                &shape.pieces
            } else {
                std::slice::from_ref(&shape.bounds)
            };
            let shown =
                pieces.iter().map(|piece| piece.moved(corner.x, corner.y).intersection(placement.visible));
            let texture_corners = [slot, tint_slot.unwrap_or(slot)].map(|slot| self.pool.corner_of(slot));
            let quad = |tiles| (batch, PatchRecord::tiles(layer, tiles, corner, texture_corners));
            quads.extend(shown.filter(|tiles| !tiles.is_empty()).map(quad));
        }
        Patches { quads, pages, absent }
    }

    fn push(&self, frame: &mut Frame, atlas: &Atlas, layer: &GridPlan, quads: Vec<(Batch, PatchRecord)>) {
        let record = LayerRecord::tiles(layer, frame.screen, &atlas.layout);
        frame.push(
            (layer.id, layer.blend),
            record,
            quads,
            |frame, Batch { stacked, animated, texture, tint_texture }| {
                let variant = variant(frame, layer, [stacked, animated, tint_texture.is_some()]);
                let pages = self.pool.bind_pair(frame.device, [texture, tint_texture.unwrap_or(texture)]);
                (frame.pipeline_set(variant, layer.blend, None), [atlas.bind_group.clone(), pages])
            },
        );
    }
}

/// The shader for pages of `layer`.
pub(super) fn variant(frame: &Frame, layer: &GridPlan, [stacked, animated, tinted]: [bool; 3]) -> Variant {
    let (filtered, two_levels, sharp, across_tiles) = match layer.placement.sampling {
        Sampling::Texel { .. } => (false, false, false, false),
        Sampling::Filtered { coarser, sharp, across_tiles, .. } => (true, coarser > 0.0, sharp, across_tiles),
    };
    let pass =
        layer.shading.map_or(Pass::Grid { stacked, animated, sharp, across_tiles, tinted }, |shading| {
            Pass::Colors {
                smooth: shading == Shading::Smooth,
                diagonal: matches!(shading, Shading::Diagonal { .. }),
            }
        });
    let clipped = frame.screen.needs_clip_test(layer.placement.tile_from_screen, false);
    Variant { pass, filtered, two_levels, clipped }
}

struct Upload<'a, 'f, 'm> {
    frame: &'a mut Frame<'f>,
    atlas: &'a mut Atlas<'m>,
    pool: &'a mut PagePool,
}

impl Uploader for Upload<'_, '_, '_> {
    fn translate(&self, tiles: &mut [DisplayTile]) {
        tiles.iter_mut().for_each(|tile| *tile = tile.renumbered(|number| self.atlas.translate(number)));
    }

    fn flatten(&mut self, tiles: &mut [DisplayTile], ahead: usize) -> Flattening {
        self.atlas.flatten(self.frame.queue, self.frame.budget, ahead as u64 * self.pool.page_bytes(), tiles)
    }

    fn can_upload(&self) -> bool {
        self.frame.budget.upload_bytes_left > 0
    }

    fn upload(&mut self, slot: usize, tiles: &[DisplayTile]) {
        self.pool.write(self.frame.device, self.frame.queue, slot, tiles);
        self.frame.budget.count_upload(self.pool.page_bytes());
    }
}
