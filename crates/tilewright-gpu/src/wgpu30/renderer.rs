//! The renderer: the caches that views share, and the order in which a plan is drawn.

use std::collections::hash_map::Entry;
use std::ops::RangeBounds;
use std::time::Duration;

use rustc_hash::FxHashMap;
use tilewright_core::overview::Overview;
use tilewright_core::plan::{Plan, Shot, Stamp};
use tilewright_core::{Camera, ColorSpace, Error, LayerId, Map};

use super::atlas::Atlas;
use super::frame::{Frame, Tally};
use super::grid_pass::GridPass;
use super::overview_pass::OverviewPass;
use super::pipelines::{Pipelines, check_target};
use super::view::DrawList;
use super::{Options, Stats, Target, View, wgpu};
use crate::atlas_layout::{LONGEST_SIDE, MOST_LAYERS};
use crate::records::Screen;

/// Draws any number of maps into a host's render passes.
///
/// In each frame call [`begin_frame`](Self::begin_frame), [`prepare`](Self::prepare) each view once,
/// [`render`](Self::render) them, and submit. After a device is lost, make a new renderer and new views.
pub struct Renderer {
    options: Options,
    pipelines: Pipelines,
    atlases: FxHashMap<(Stamp, ColorSpace), Atlas>,
    grid: GridPass,
    overview: Overview,
    overview_passes: FxHashMap<ColorSpace, OverviewPass>,
    time: Duration,
    tally: Tally,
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
        let mut renderer = Self {
            atlases: FxHashMap::default(),
            grid: GridPass::new(&pipelines, options.page_budget),
            overview: Overview::new(options.overview_budget, options.threads),
            overview_passes: FxHashMap::default(),
            time: Duration::ZERO,
            tally: Tally::default(),
            options,
            pipelines,
        };
        renderer.begin_frame(Duration::ZERO);
        Ok(renderer)
    }

    /// An empty view that draws into passes like `target`.
    pub fn view(&self, target: Target) -> View {
        View::new(target)
    }

    /// Starts a frame, with animations at `time`. What earlier frames prepared may now be evicted, so submit
    /// their passes first, and prepare every view again before it is drawn.
    pub fn begin_frame(&mut self, time: Duration) {
        self.time = time;
        // Even the smallest budget lets one page through.
        let allowance = if self.options.wait { u64::MAX } else { self.options.upload_budget.max(1) };
        self.tally = Tally { stats: Stats::default(), allowance };
        self.grid.pages.begin_frame();
        self.overview.begin_frame();
        self.overview_passes.values_mut().for_each(OverviewPass::begin_frame);
        self.atlases.retain(|_, atlas| atlas.is_in_use());
        self.atlases.values_mut().for_each(|atlas| atlas.junctions.begin_frame());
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
        let plan = Plan::new(Shot { splits: &view.splits, ..Shot::new(map, camera, space) })?;
        let atlas = match self.atlases.entry((plan.bank.stamp(), space)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(Atlas::new(device, queue, &self.pipelines, plan.bank, space)?)
            }
        };
        atlas.show_frames(queue, plan.bank.frames_at(self.time));

        let Options { overview_budget, wait, .. } = self.options;
        let far = self
            .overview_passes
            .entry(space)
            .or_insert_with(|| OverviewPass::new(&self.pipelines, overview_budget, space));

        let mut frame = Frame {
            device,
            queue,
            pipelines: &mut self.pipelines,
            tally: &mut self.tally,
            target: view.target,
            screen: Screen { viewport: camera.viewport(), multisampled: view.target.samples > 1 },
            list: DrawList::default(),
        };
        for run in &plan.runs {
            let (pages, absent) = self.grid.load(&mut frame, atlas, plan.bank, &run.layers);
            if let Some(underlay) = run.underlay(&absent) {
                far.draw(&mut frame, &mut self.overview, &underlay, run.bottom, wait);
            }
            for (layer, pages) in run.layers.iter().zip(&pages) {
                self.grid.draw(&mut frame, atlas, layer, pages);
            }
            if let Some(overlay) = run.overlay() {
                far.draw(&mut frame, &mut self.overview, &overlay, run.top, wait);
            }
        }
        let list = frame.list;
        self.tally.stats.draw_calls += list.draws.len();
        view.upload(device, queue, &self.pipelines.layer_layout, list);
        Ok(())
    }

    /// Draws a range of a prepared view's layers (`..` for all; see [`View::split_below`]) over the pass's viewport, which should be the
    /// size of the camera's. The output is premultiplied. It replaces the pass's pipeline, its first vertex
    /// buffer and its first three bind groups.
    pub fn render(&self, view: &View, layers: impl RangeBounds<LayerId>, pass: &mut wgpu::RenderPass<'_>) {
        view.record(layers, pass);
    }

    /// What this frame has cost so far.
    pub fn stats(&self) -> Stats {
        let (atlases, far) = (self.atlases.values(), self.overview_passes.values());
        Stats {
            pages_resident: self.grid.pages.places.taken()
                + far.clone().map(|pass| pass.places.taken()).sum::<usize>(),
            gpu_bytes: self.grid.shelves.bytes()
                + far
                    .map(|pass| pass.shelves.bytes())
                    .chain(atlases.map(|atlas| atlas.layout.bytes()))
                    .sum::<u64>(),
            ..self.tally.stats
        }
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
