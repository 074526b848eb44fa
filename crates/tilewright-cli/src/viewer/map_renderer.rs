//! Draws the levels inside egui's render pass.

use std::collections::HashMap;
use std::time::Duration;

use eframe::egui::{Mesh, PaintCallbackInfo, Painter, Pos2, Rect, Stroke, Ui};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState};
use tilewright::wgpu30::{Options, Renderer, Stats, Target, View, wgpu};
use tilewright::{Color, Error, Layer, LayerKind, Map, Sprites};

use super::edit::footprint::GridView;
use super::effects::Effects;
use super::levels::{Level, Levels};
use super::projection::{Projection, outlined_lines, sides};
use super::theme::{self, color};

/// In map pixels: a level that is not clipped is drawn while the view is this near, for its tall tiles and offsets.
const OVERHANG: f32 = 2048.0;

/// What the panel reports about the renderer.
#[derive(Default)]
pub struct RenderStats {
    pub adapter: String,
    pub last_frame: Stats,
    pub pages_ever_uploaded: usize,
    /// Whether a level in view has animated tiles.
    pub is_animated: bool,
}

pub struct MapRenderer {
    gpu: RenderState,
    stats: RenderStats,
}

/// Lives among egui's callback resources, which is all that a callback can borrow from.
struct GpuResources {
    renderer: Renderer,
    /// A view for each level on screen, by the level's index.
    views: HashMap<usize, View>,
}

impl MapRenderer {
    pub fn new(gpu: &RenderState) -> Result<Self, Error> {
        let renderer = Renderer::new(&gpu.device, Options::default())?;

        gpu.renderer.write().callback_resources.insert(GpuResources { renderer, views: HashMap::new() });
        let info = gpu.adapter.get_info();
        let adapter = format!("{:?}, {}", info.backend, info.name);
        Ok(Self { gpu: gpu.clone(), stats: RenderStats { adapter, ..RenderStats::default() } })
    }

    pub fn stats(&self) -> &RenderStats {
        &self.stats
    }

    /// Fills the projection's area, which must be as many pixels as its camera's viewport. `sprites` go with the
    /// current level.
    ///
    /// Levels are prepared here and not in the callback, so that this frame can show their error and their cost.
    pub fn paint(
        &mut self,
        ui: &Ui,
        projection: &Projection,
        (levels, effects): (&Levels, &Effects),
        sprites: Option<&Sprites>,
        time: Duration,
    ) -> Result<(), Error> {
        let painter = ui.painter_at(projection.area);
        painter.rect_filled(
            projection.area,
            0.0,
            color(effects.background(levels.world_background.unwrap_or(levels.map().background()))),
        );
        let order = levels.drawing_order().into_iter();
        let shown: Vec<(usize, Rect)> =
            order.filter_map(|index| Some((index, part_shown(&levels.all()[index], projection)?))).collect();
        let fill = |index: usize, if_clipped: bool| {
            let level = &levels.all()[index];
            if levels.world_background.is_some() && level.clipped == if_clipped {
                fill_bounds(&painter, projection, level, effects.background(level.map().background()));
            }
        };

        let mut egui_renderer = self.gpu.renderer.write();
        let GpuResources { renderer, views } =
            egui_renderer.callback_resources.get_mut().expect("`new` stored the drawing");
        renderer.begin_frame(time);
        self.stats.is_animated = false;
        let (mut kept, no_sprites, mut outcome) = (std::mem::take(views), Sprites::new(), Ok(()));
        // What overhangs a level that is not clipped must lie on its neighbours' colours, not under them.
        shown.iter().for_each(|&(index, _)| fill(index, false));
        for &(index, part) in &shown {
            fill(index, true);
            painter.with_clip_rect(part).add(Callback::new_paint_callback(projection.area, DrawLevel(index)));
            let (RenderState { device, queue, .. }, map) =
                (&self.gpu, &effects.dressed(levels.all()[index].document.shown()));
            let mut view =
                kept.remove(&index).unwrap_or_else(|| renderer.view(Target::new(self.gpu.target_format)));
            view.set_lighting(effects.lighting(index));
            self.stats.is_animated |= map.is_animated();
            let sprites = sprites.filter(|_| index == levels.current_index()).unwrap_or(&no_sprites);
            outcome = outcome.and(renderer.warm_up(device, &view, map, sprites, &projection.camera));
            outcome =
                outcome.and(renderer.prepare(device, queue, &mut view, map, sprites, &projection.camera));
            views.insert(index, view);
        }
        if let (Some(bounds), 2..) = (levels.current().bounds, levels.all().len()) {
            outlined_lines(&painter, sides(&projection.corners(bounds)), Stroke::new(1.0, theme::ACCENT));
        } else {
            outline_cells(&painter, projection, levels.map());
        }
        self.stats.last_frame = renderer.stats();
        self.stats.pages_ever_uploaded += self.stats.last_frame.pages_uploaded;
        outcome
    }
}

/// Shows where a map's cells end. The line lies just outside them, so that it covers none.
fn outline_cells(painter: &Painter, projection: &Projection, map: &Map) {
    const GAP: f32 = 2.5;
    let (Some(bounds), Some(view)) = (map.bounds(), GridView::of_map(map, &projection.camera)) else {
        return;
    };
    let corners = view.corners(bounds.into()).map(|corner| projection.screen_to_ui(corner));
    let moved_out = |[from, to]: [Pos2; 2]| {
        let along = (to - from).normalized() * GAP;
        [from + along.rot90() - along, to + along.rot90() + along]
    };
    outlined_lines(painter, sides(&corners).map(moved_out), Stroke::new(1.0, theme::DIM));
}

/// The part of the window that a level may draw in, if any. In a turned view, a clipped level gets the box around it.
fn part_shown(level: &Level, projection: &Projection) -> Option<Rect> {
    let Some(bounds) = level.bounds else { return Some(projection.area) };
    let place = Rect::from_points(&projection.corners(bounds));
    if level.clipped {
        return Some(place.intersect(projection.area)).filter(Rect::is_positive);
    }
    let may_be_anywhere = |layer: &Layer| {
        layer.parallax() != [1.0; 2] || matches!(layer.kind(), LayerKind::Image | LayerKind::Objects)
    };
    let is_near = place.expand(OVERHANG * projection.camera.zoom() as f32).intersects(projection.area);
    let map = level.map();
    (is_near || map.bounds().is_none() || map.layers().iter().any(may_be_anywhere)).then_some(projection.area)
}

/// Fills a level with its background. A mesh has no antialiased edges, so no seam shows between levels.
fn fill_bounds(painter: &Painter, projection: &Projection, level: &Level, background: Color) {
    let Some(bounds) = level.bounds else { return };
    let mut mesh = Mesh::default();
    projection.corners(bounds).into_iter().for_each(|corner| mesh.colored_vertex(corner, color(background)));
    mesh.indices = vec![0, 1, 2, 0, 2, 3];
    painter.add(mesh);
}

struct DrawLevel(usize);

impl CallbackTrait for DrawLevel {
    fn paint(
        &self,
        _: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &CallbackResources,
    ) {
        if let Some(GpuResources { renderer, views }) = resources.get()
            && let Some(view) = views.get(&self.0)
        {
            renderer.render(view, .., pass);
        }
    }
}
