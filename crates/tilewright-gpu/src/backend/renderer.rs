//! The renderer: the caches that views share, and the steps of a plan into draws.

use std::ops::RangeBounds;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};
use tilewright_core::overview::Overview;
use tilewright_core::plan::{Clock, LayerOrder, Plan, Step, ViewParams};
use tilewright_core::{Camera, ColorSpace, Error, LayerId, Map, Sprites};

use super::compositor::Compositor;
use super::draws::{DrawList, FusedDraws, WHOLE};
use super::frame::{Frame, FrameBudget};
use super::fused_pass::{self, Sources};
use super::grid_pass::GridPass;
use super::light_pass::LightPass;
use super::overview_pass::OverviewPass;
use super::pipelines::Pipelines;
use super::quad_pass::QuadPass;
use super::tile_atlas::Atlases;
use super::validation::{check_target, check_viewport};
use super::variant::is_fixed_function;
use super::warm_up::Needs;
use super::{Options, Stats, Target, View, wgpu};
use crate::atlas_layout::{MAX_LAYERS, MAX_SIDE};
use crate::records::Screen;

/// Draws any number of maps into a host's render passes.
///
/// In each frame call [`begin_frame`](Self::begin_frame), [`prepare`](Self::prepare) each view once,
/// [`render`](Self::render) them, and submit. After a device is lost, make a new renderer and new views.
pub struct Renderer {
    options: Options,
    pipelines: Pipelines,
    warmed_up: FxHashSet<Needs>,
    atlases: Atlases,
    grid: GridPass,
    quads: QuadPass,
    light: Option<LightPass>,
    compositor: Compositor,
    overview: Overview,
    overview_passes: FxHashMap<ColorSpace, OverviewPass>,
    time: Duration,
    budget: FrameBudget,
}

impl Renderer {
    /// A renderer for `device`.
    ///
    /// # Errors
    /// If the device's limits are lower than WebGL2's.
    pub fn new(device: &wgpu::Device, options: Options) -> Result<Self, Error> {
        let limits = device.limits();
        if limits.max_texture_dimension_2d < MAX_SIDE || limits.max_texture_array_layers < MAX_LAYERS {
            return Err(Error::Invalid(format!(
                "the device must allow textures of {MAX_SIDE} texels a side with {MAX_LAYERS} layers"
            )));
        }
        let pipelines = Pipelines::new(device);
        let mut renderer = Self {
            warmed_up: FxHashSet::default(),
            atlases: Atlases::default(),
            grid: GridPass::new(&pipelines, options.page_budget),
            quads: QuadPass::default(),
            light: None,
            compositor: Compositor::default(),
            overview: Overview::new(options.overview_budget, options.threads),
            overview_passes: FxHashMap::default(),
            time: Duration::ZERO,
            budget: FrameBudget::default(),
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

    /// Compiles every pipeline that `view` can need for `map` and `sprites`, at any zoom, so that no frame stalls on a
    /// shader. Of the camera only the filter counts, and whether it is turned or stretched.
    ///
    /// Call it while a level loads. Calling it again only looks through the layers, unless there is more to compile: after
    /// such a change to the camera, or for a new kind of layer or blend mode, or a first animation, tint or tall tile,
    /// or a new material, or when the view's light is turned on or off.
    ///
    /// # Errors
    /// If the view's target is not valid.
    pub fn warm_up(
        &mut self,
        device: &wgpu::Device,
        view: &View,
        map: &Map,
        sprites: &Sprites,
        camera: &Camera,
    ) -> Result<(), Error> {
        let needs = Needs::of(view, map, sprites, camera, self.quads.has_spread());
        if self.warmed_up.contains(&needs) {
            return Ok(());
        }
        check_target(device, view.target)?;
        if view.lighting.is_some() {
            light_pass(&mut self.light, device, &mut self.pipelines);
        }
        for (target, variant, blend, effects) in needs.pipelines(map, sprites) {
            self.pipelines.get(device, target, variant, blend, effects);
            self.compositor.pipeline(device, view.target.format, blend);
        }
        self.warmed_up.insert(needs);
        Ok(())
    }

    /// Starts a frame, with animations at `time`. What earlier frames prepared may now be evicted, so submit
    /// their passes first, and prepare every view again before it is drawn.
    pub fn begin_frame(&mut self, time: Duration) {
        self.time = time;
        // Even the smallest budget lets one page through.
        let upload_bytes_left = if self.options.wait { u64::MAX } else { self.options.upload_budget.max(1) };
        self.budget = FrameBudget {
            upload_bytes_left,
            cache_bytes_left: self.options.cache_bytes(),
            ..FrameBudget::default()
        };
        (self.pipelines.compiled, self.compositor.compiled) = (0, 0);
        if self.pipelines.free_unused() {
            self.warmed_up.clear();
        }
        self.grid.pages.begin_frame();
        self.quads.begin_frame();
        self.overview.begin_frame();
        self.overview_passes.values_mut().for_each(OverviewPass::begin_frame);
        self.atlases.begin_frame();
    }

    /// Queues whatever the GPU lacks for `camera`'s picture of `map` and `sprites`, and makes that what `view`
    /// shows. If part of the view's [cache](Options::cache_budget) or of its light must be drawn again, it submits that to `queue`.
    ///
    /// # Errors
    /// If the camera or the view's target is not valid, or the art does not fit the GPU, or the renderer
    /// [waits](Options::wait) and the map's generator fails for cells in view. The view then shows nothing.
    pub fn prepare(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        view: &mut View,
        map: &Map,
        sprites: &Sprites,
        camera: &Camera,
    ) -> Result<(), Error> {
        view.clear();
        view.viewport = camera.viewport();
        check_viewport(device, camera.viewport())?;
        if !view.is_checked {
            check_target(device, view.target)?;
            view.is_checked = true;
        }
        let space = view.target.color_space;
        let plan = Plan::new(ViewParams {
            sprites: Some(sprites),
            splits: &view.splits,
            lighting: view.lighting.as_ref(),
            materials: true,
            ..ViewParams::new(map, camera, space)
        })?;
        let stats = &mut self.budget.stats;
        let atlas =
            &mut self.atlases.load((device, queue), &self.pipelines, plan.atlas_data, space, stats)?;

        let Options { overview_budget, wait, .. } = self.options;
        let far = self
            .overview_passes
            .entry(space)
            .or_insert_with(|| OverviewPass::new(&self.pipelines, overview_budget, space));

        let mut frame = Frame {
            device,
            queue,
            pipelines: &mut self.pipelines,
            budget: &mut self.budget,
            target: view.target,
            screen: Screen {
                viewport: camera.viewport(),
                multisampled: view.target.samples > 1,
                clip: plan.clip,
            },
            map,
            sprites,
            camera,
            clock: Clock::of(map, self.time),
            wait,
            light: None,
            materials: &mut view.materials,
            list: DrawList::default(),
        };
        let light = view.lighting.as_ref().filter(|_| !plan.lit.is_empty()).map(|lighting| {
            light_pass(&mut self.light, device, frame.pipelines).update(&mut frame, &mut view.light, lighting)
        });
        let light_of = |step: usize| light.clone().filter(|_| plan.lit.contains(&step));
        view.quads.begin();
        self.quads.load(&mut frame, &mut view.quads, &plan)?;
        // Where the draws of each step start.
        let mut starts = Vec::with_capacity(plan.steps.len() + 1);
        let (mut pages, mut missing) = (self.grid.load(&mut frame, atlas, &plan).into_iter(), Vec::new());
        for (at, step) in plan.steps.iter().enumerate() {
            frame.light = light_of(at);
            starts.push(frame.list.draws.len());
            match step {
                Step::Grid(layer) => {
                    self.grid.draw(
                        &mut frame,
                        atlas,
                        (layer, &pages.next().unwrap_or_default()),
                        &mut missing,
                    );
                }
                Step::Quads(tiles, sprites) => {
                    self.quads.draw_tiles(&mut frame, &mut view.quads, tiles, sprites.as_ref())?;
                }
                Step::Sprites(sprites) => self.quads.draw_sprites(&mut frame, &mut view.quads, sprites)?,
                Step::Overview(far_view) => far.draw(&mut frame, &mut self.overview, far_view)?,
                Step::Fallback(fallback) => {
                    if let Some(far_view) = fallback.far_view(&std::mem::take(&mut missing)) {
                        far.draw(&mut frame, &mut self.overview, &far_view)?;
                    }
                }
            }
        }
        starts.push(frame.list.draws.len());
        view.quads.end();

        let (draws, mut caches) = (std::mem::take(&mut frame.list.draws), std::mem::take(&mut view.caches));
        let mut sources = Sources { grid: &mut self.grid, atlas, quads: &view.quads };
        for run in &plan.fused {
            let (replaced, layers) =
                (starts[run.steps.start]..starts[run.steps.end], [run.bottom(), run.top()]);
            frame.light = light_of(run.steps.start);
            let draws = fused_pass::draw(&mut frame, [&mut caches, &mut view.caches], run, &mut sources);
            frame.list.fused.extend(draws.map(|draws| FusedDraws { replaced, layers, draws }));
        }

        let (list, stats) = (DrawList { draws, ..frame.list }, &mut self.budget.stats);
        view.materials.end();
        view.order = LayerOrder::of(map);
        stats.parameter_bytes += view.upload(device, queue, &self.pipelines.layer_layout, list);
        stats.draw_calls += view.all_draws().map(|draw| draw.work.call_count()).sum::<usize>();
        stats.blend_ignored |= view.all_draws().any(|draw| !is_fixed_function(draw.blend));
        stats.gpu_bytes += view.bytes();
        Ok(())
    }

    /// Draws a range of a prepared view's layers, with their sprites, over the pass's viewport, which should be the
    /// size of the camera's. Give `..` for all, or see [`View::split_below`]. The range goes by the layers'
    /// positions when the view was prepared. The output is premultiplied.
    ///
    /// It replaces the pass's pipeline, its index buffer, its first vertex buffer and its first three bind groups.
    /// With light or materials it replaces the fourth too.
    pub fn render(&self, view: &View, layers: impl RangeBounds<LayerId>, pass: &mut wgpu::RenderPass<'_>) {
        view.record(view.draws_in(view.order.range(&layers)), WHOLE, pass);
    }

    /// Draws the tiles and sprites of a [sorted](tilewright_core::Layer::y_sorted) layer whose bases, in map
    /// pixels, lie in `band`. To put a thing of your own among them at `y`, draw `..=y`, the thing, and then
    /// `(Bound::Excluded(y), Bound::Unbounded)`.
    ///
    /// What has no base, such as the layer's picture from afar, is drawn with the band that has no start.
    pub fn render_band(
        &self,
        view: &View,
        layer: LayerId,
        band: impl RangeBounds<f64>,
        pass: &mut wgpu::RenderPass<'_>,
    ) {
        let band = (band.start_bound().cloned(), band.end_bound().cloned());
        match band {
            WHOLE => self.render(view, layer..=layer, pass),
            _ => view.record(view.draws_of(layer), band, pass),
        }
    }

    /// Draws a prepared view over what `texture` holds, from its top left corner, in passes of its own. Unlike in
    /// a host's pass, every [blend mode](tilewright_core::Blend) is then exact.
    ///
    /// # Errors
    /// Unless the texture is a plain 2D one with alpha, in the view's format, no smaller than the camera's viewport,
    /// and has the usages `RENDER_ATTACHMENT` and `COPY_SRC`; and if the view's target has depth or multisampling.
    pub fn render_to_texture(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        texture: &wgpu::Texture,
    ) -> Result<(), Error> {
        self.compositor.draw(device, encoder, view, texture)
    }

    /// What this frame has cost so far.
    pub fn stats(&self) -> Stats {
        let far = self.overview_passes.values();
        Stats {
            pages_resident: self.grid.pages.slots.used()
                + far.clone().map(|pass| pass.slots.used()).sum::<usize>(),
            pipelines_compiled: self.pipelines.compiled + self.compositor.compiled,
            gpu_bytes: self.budget.stats.gpu_bytes
                + self.grid.pool.bytes()
                + self.quads.bytes()
                + self.compositor.bytes()
                + self.atlases.bytes()
                + far.map(|pass| pass.pool.bytes()).sum::<u64>(),
            ..self.budget.stats
        }
    }
}

/// The light pass, which is made on first use.
fn light_pass<'a>(
    pass: &'a mut Option<LightPass>,
    device: &wgpu::Device,
    pipelines: &mut Pipelines,
) -> &'a LightPass {
    pass.get_or_insert_with(|| {
        pipelines.compiled += LightPass::PIPELINES;
        LightPass::new(device)
    })
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
