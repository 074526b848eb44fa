//! A view of each map for each camera that sees it.

use crate::gpu::{Renderer, Target, View};
use bevy::camera::CompositingSpace;
use bevy::core_pipeline::core_2d::{AlphaMask2d, CORE_2D_DEPTH_FORMAT, Opaque2d, Transparent2d};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::{DrawFunctions, ViewBinnedRenderPhases, ViewSortedRenderPhases};
use bevy::render::render_resource::CompareFunction;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::view::ExtractedView;
use tilewright::ColorSpace;

use super::TilemapStats;
use super::draw::{DrawSlot, Drawing, Slot};
use super::extract::Scene;
use super::merge::merge_layers;
use super::order::{Order, refresh_sort_keys};
use crate::space::ViewProjection;
use crate::version::{Compositing, compositing_space};

#[derive(Resource)]
pub(super) struct MapRenderer {
    pub renderer: Renderer,
    /// What each camera draws, by its entity in the render world.
    pub drawings: EntityHashMap<Drawing>,
}

impl MapRenderer {
    pub fn new(renderer: Renderer) -> Self {
        Self { renderer, drawings: default() }
    }
}

#[derive(SystemParam)]
pub(super) struct Phases<'w> {
    sorted: ResMut<'w, ViewSortedRenderPhases<Transparent2d>>,
    opaque: Res<'w, ViewBinnedRenderPhases<Opaque2d>>,
    masked: Res<'w, ViewBinnedRenderPhases<AlphaMask2d>>,
    draw_functions: Res<'w, DrawFunctions<Transparent2d>>,
}

impl Phases<'_> {
    /// Whether anything has written depth by the time that maps are drawn. Testing it costs every pixel.
    fn write_depth(&self, view: &ExtractedView) -> bool {
        self.opaque.get(&view.retained_view_entity).is_some_and(|phase| !phase.is_empty())
            || self.masked.get(&view.retained_view_entity).is_some_and(|phase| !phase.is_empty())
    }
}

pub(super) fn prepare(
    mut map_renderer: ResMut<MapRenderer>,
    mut scene: ResMut<Scene>,
    mut phases: Phases,
    cameras: Query<(Entity, &ExtractedCamera, &ExtractedView, &Msaa, &Compositing)>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    stats: Res<TilemapStats>,
) {
    let (MapRenderer { renderer, drawings }, Scene { time, maps, cameras: camera_views, y_sorted, lights }) =
        (&mut *map_renderer, &mut *scene);
    let (mut earlier, draw_function) =
        (std::mem::take(drawings), phases.draw_functions.read().id::<DrawSlot>());
    renderer.begin_frame(*time);
    for (entity, camera, extracted, msaa, compositing) in &cameras {
        let tests_depth = phases.write_depth(extracted);
        let Some(camera_view) = camera_views.get(&extracted.retained_view_entity.main_entity.id()) else {
            continue;
        };
        let Some(phase) = phases.sorted.get_mut(&extracted.retained_view_entity) else { continue };
        if camera_view.maps.is_empty() && y_sorted.is_empty() {
            continue;
        }
        let Some(target) = target(compositing, extracted, msaa, tests_depth) else { continue };
        let projection = ViewProjection::new(
            extracted.clip_from_view,
            &extracted.world_from_view,
            extracted.viewport.zw(),
        );
        refresh_sort_keys(phase, camera_view);
        let hide = |map: &Entity| Some((*map, maps.get_mut(map)?.hide(&camera_view.hidden)));
        let hidden = Vec::from_iter(camera_view.maps.iter().filter_map(hide));
        let order = Order::new(phase, camera_view, maps, y_sorted);
        let mut old_views = earlier
            .remove(&entity)
            .filter(|old| old.target == target)
            .map(|old| old.views)
            .unwrap_or_default();
        let mut views = EntityHashMap::<View>::new();
        for &map_entity in &camera_view.maps {
            let splits = order.splits(&maps[&map_entity], camera_view, maps);
            let Some(map) = maps.get_mut(&map_entity) else { continue };
            let Some(mut camera) = projection.camera(&map.tilemap, &map.transform) else { continue };
            let mut view = old_views.remove(&map_entity).unwrap_or_else(|| renderer.view(target));
            map.splits.extend(splits);
            map.banded.extend(order.banded_layers(map_entity));
            map.set_banded_layers_apart();
            view.split_below(&map.splits);
            view.set_lighting(camera_view.lighting.as_ref().map(|it| map.lit_by(it, lights)));
            camera.set_filter(map.filter);
            let device = device.wgpu_device();
            let warmed_up = renderer.warm_up(device, &view, &map.tilemap, &map.sprites, &camera);
            let outcome = warmed_up.and(renderer.prepare(
                device,
                &queue,
                &mut view,
                &map.tilemap,
                &map.sprites,
                &camera,
            ));
            if let Some(fault) =
                outcome.err().map(|error| error.to_string()).filter(|it| map.fault.as_ref() != Some(it))
            {
                error!("the map on entity {map_entity} cannot be drawn: {fault}");
                map.fault = Some(fault);
            }
            views.insert(map_entity, view);
        }
        let mut slots = order.arrange(phase, draw_function, maps, &views, &projection);
        let items =
            phase.items.values().map(|it| (it.draw_function == draw_function).then(|| Slot::index(it)));
        // Merged layers share one depth, and a mesh that is not flat could lie between them.
        if !(tests_depth && camera_view.has_deep_meshes) {
            merge_layers(&mut slots, items, maps);
        }
        for (map, layers) in hidden {
            maps.entry(map).and_modify(|map| map.set_visible(&layers, true));
        }
        let viewport = camera
            .viewport
            .clone()
            .unwrap_or(bevy::camera::Viewport { physical_size: extracted.viewport.zw(), ..default() });
        drawings.insert(entity, Drawing { target, views, slots, viewport, tests_depth });
    }
    maps.values_mut().for_each(|map| map.sprites = default());
    let latest = renderer.stats();
    if latest.blend_ignored {
        warn_once!(
            "a layer's blend mode is drawn as normal: Bevy's pass allows only add, multiply and screen"
        );
    }
    stats.set(latest);
}

fn target(compositing: &Compositing, view: &ExtractedView, msaa: &Msaa, tests_depth: bool) -> Option<Target> {
    let color_space = match compositing_space(compositing) {
        Some(CompositingSpace::Srgb) => ColorSpace::Gamma,
        Some(CompositingSpace::Linear) | None => ColorSpace::Linear,
        Some(CompositingSpace::Oklab) => {
            error_once!("maps are not drawn for a camera that composites in Oklab");
            return None;
        }
    };
    let test = if tests_depth { CompareFunction::GreaterEqual } else { CompareFunction::Always };
    let target = Target::new(view.target_format).samples(msaa.samples()).color_space(color_space);
    Some(target.depth(CORE_2D_DEPTH_FORMAT).depth_test(test))
}
