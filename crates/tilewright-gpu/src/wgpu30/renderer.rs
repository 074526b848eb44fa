//! The renderer: the caches that views share, and the step from a plan to draw calls.
//!
//! Each page that is not empty gets a quad, trimmed to its content. A page table under one triangle would
//! cost every pixel a third texture read, and shade the whole screen for a sparse layer.

use std::collections::hash_map::Entry;
use std::ops::RangeBounds;
use std::time::Duration;

use glam::I64Vec2;
use rustc_hash::FxHashMap;
use tilewright_core::area::Area;
use tilewright_core::plan::{LayerPlan, PAGE_SHIFT, PageKey, Plan, Stamp};
use tilewright_core::{Camera, ColorSpace, Error, LayerId, Map};

use super::atlas::Atlas;
use super::pipelines::{Pipelines, Variant, check_target};
use super::shelves::Shelves;
use super::view::Draw;
use super::{Options, Stats, Target, View, wgpu};
use crate::atlas_layout::{LONGEST_SIDE, MOST_LAYERS};
use crate::page_cache::{Lookup, PageCache};
use crate::records::{LayerRecord, QuadRecord};

/// Draws any number of maps into a host's render passes.
///
/// In each frame call [`begin_frame`](Self::begin_frame), [`prepare`](Self::prepare) each view once,
/// [`render`](Self::render) them, and submit. After a device is lost, make a new renderer and new views.
pub struct Renderer {
    pipelines: Pipelines,
    pages: PageCache,
    shelves: Shelves,
    atlases: FxHashMap<(Stamp, ColorSpace), Atlas>,
    time: Duration,
    stats: Stats,
}

impl Renderer {
    /// A renderer for `device`.
    ///
    /// # Errors
    /// If the device's limits are lower than WebGL2's.
    pub fn new(device: &wgpu::Device, options: Options) -> Result<Self, Error> {
        let limits = device.limits();
        if limits.max_texture_dimension_2d < LONGEST_SIDE || limits.max_texture_array_layers < MOST_LAYERS {
            return Err(Error::Invalid(format!(
                "the device must allow textures of {LONGEST_SIDE} texels a side with {MOST_LAYERS} layers"
            )));
        }
        let pipelines = Pipelines::new(device);
        let shelves = Shelves::new(options.page_budget, pipelines.shelf_layout.clone());
        let pages = PageCache::new(shelves.capacity());
        Ok(Self {
            pipelines,
            pages,
            shelves,
            atlases: FxHashMap::default(),
            time: Duration::ZERO,
            stats: Stats::default(),
        })
    }

    /// An empty view that draws into passes like `target`.
    pub fn view(&self, target: Target) -> View {
        View::new(target)
    }

    /// Starts a frame, with animations at `time`. What earlier frames prepared may now be evicted, so submit
    /// their passes first, and prepare every view again before it is drawn.
    pub fn begin_frame(&mut self, time: Duration) {
        self.time = time;
        self.stats = Stats::default();
        self.pages.begin_frame();
        self.atlases.retain(|_, atlas| atlas.is_in_use());
    }

    /// Queues whatever the GPU lacks for `camera`'s picture of `map`, and makes that what `view` shows.
    ///
    /// # Errors
    /// If the camera or the view's target is not valid, or the map's art does not fit the GPU. The view then
    /// shows nothing.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        view: &mut View,
        map: &Map,
        camera: &Camera,
    ) -> Result<(), Error> {
        view.draws.clear();
        check_target(device, view.target)?;
        let space = view.target.color_space;
        let plan = Plan::new(map, camera, space)?;
        let atlas = match self.atlases.entry((plan.bank.stamp(), space)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(Atlas::new(device, queue, &self.pipelines, plan.bank, space)?)
            }
        };
        atlas.show_frames(queue, plan.bank.frames_at(self.time));

        let in_view: Vec<Vec<PageKey>> = plan.layers.iter().map(|layer| layer.pages().collect()).collect();
        let wanted = plan
            .layers
            .iter()
            .zip(&in_view)
            .flat_map(|(layer, keys)| keys.iter().map(|&key| (&layer.source, key)));
        self.pages.load(wanted, |place, tiles| {
            self.shelves.write(device, queue, place, tiles);
            self.stats.pages_uploaded += 1;
        });

        let (mut records, mut quads) = (Vec::new(), Vec::new());
        for (layer, keys) in plan.layers.iter().zip(&in_view) {
            let batches = quads_by_shelf(layer, keys, &self.pages, &mut self.stats);
            for batch in batches.chunk_by(|a, b| a.0 == b.0) {
                let (Batch { shelf, animated }, first) = (batch[0].0, quads.len() as u32);
                quads.extend(batch.iter().map(|&(_, quad)| quad));
                let variant = Variant::new(layer.source.is_terrain(), animated, layer.placement.sampling);
                view.draws.push(Draw {
                    layer: layer.id,
                    record: records.len(),
                    quads: first..quads.len() as u32,
                    pipeline: self.pipelines.get(device, view.target, variant).clone(),
                    atlas: atlas.bind_group.clone(),
                    shelf: self.shelves.bind_group(shelf).clone(),
                });
            }
            records.push(LayerRecord::new(layer, camera.viewport(), &atlas.layout));
        }
        view.upload(device, queue, &self.pipelines.layer_layout, &records, &quads);
        self.stats.draw_calls += view.draws.len();
        Ok(())
    }

    /// Draws a range of a prepared view's layers (`..` for all) over the pass's viewport, which should be the
    /// size of the camera's. The output is premultiplied. It replaces the pass's pipeline, its first vertex
    /// buffer and its first three bind groups.
    pub fn render(&self, view: &View, layers: impl RangeBounds<LayerId>, pass: &mut wgpu::RenderPass<'_>) {
        view.record(layers, pass);
    }

    /// What this frame has cost so far.
    pub fn stats(&self) -> Stats {
        let atlases: u64 = self.atlases.values().map(|atlas| atlas.layout.bytes()).sum();
        Stats {
            pages_resident: self.pages.resident_count(),
            gpu_bytes: self.shelves.bytes() + atlases,
            ..self.stats
        }
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("stats", &self.stats()).finish_non_exhaustive()
    }
}

/// What the quads of one draw call share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    shelf: usize,
    animated: bool,
}

fn quads_by_shelf(
    layer: &LayerPlan,
    keys: &[PageKey],
    pages: &PageCache,
    stats: &mut Stats,
) -> Vec<(Batch, QuadRecord)> {
    let placement = &layer.placement;
    // Below four pixels to a tile, the pieces of a page cost more than the pixels that they spare.
    let in_pieces = placement.footprint.max_element() <= 0.25;
    let mut quads = Vec::with_capacity(keys.len());
    for key in keys {
        let (place, shape) = match pages.lookup(key) {
            Lookup::Resident { place, shape } => (place, shape),
            Lookup::Empty => continue,
            Lookup::Missing => {
                stats.pages_missing += 1;
                continue;
            }
        };
        stats.pages_drawn += 1;
        let (shelf, shelf_corner) = Shelves::locate(place);
        let corner = I64Vec2::from(key.place()) << PAGE_SHIFT;
        let pieces = if in_pieces && !shape.pieces.is_empty() {
            &shape.pieces
        } else {
            std::slice::from_ref(&shape.bounds)
        };
        let shown =
            pieces.iter().map(|piece| piece.moved(corner.x, corner.y).intersection(placement.visible));
        let quad = |tiles: Area| {
            (
                Batch { shelf, animated: shape.animated },
                QuadRecord::new(placement, tiles, corner, shelf_corner),
            )
        };
        quads.extend(shown.filter(|tiles| !tiles.is_empty()).map(quad));
    }
    quads.sort_by_key(|&(batch, _)| batch);
    quads
}
