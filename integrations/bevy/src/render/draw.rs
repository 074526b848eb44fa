//! The phase item that draws some layers, or a band of one.

use std::ops::Bound;

use crate::gpu::{Target, View};
use bevy::camera::Viewport;
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::ecs::entity::EntityHashMap;
use bevy::math::FloatOrd;
use bevy::prelude::*;
use bevy::render::render_phase::{Draw, DrawError, DrawFunctionId, PhaseItemExtraIndex, TrackedRenderPass};
use bevy::render::render_resource::CachedRenderPipelineId;
use tilewright::LayerId;

use super::prepare::MapRenderer;

/// A phase keys its items by entity, and a map has many items. They take indices down from this one, which no
/// world reaches.
const FIRST_KEY: u32 = u32::MAX - 2;
/// Covers the rounding of a mesh's depth, so that one at a layer's z is always in front of it.
const DEPTH_SLACK: f32 = 2.0 * f32::EPSILON;

/// All that one camera draws of the maps.
pub(super) struct Drawing {
    pub target: Target,
    /// Each map's view, by the map's entity.
    pub views: EntityHashMap<View>,
    pub slots: Vec<Slot>,
    pub viewport: Viewport,
    /// Whether opaque meshes may hide a layer.
    pub tests_depth: bool,
}

/// What one item draws.
pub(super) struct Slot {
    pub map: Entity,
    pub content: Content,
    pub depth: f32,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    /// The layers from one to another.
    Layers(LayerId, LayerId),
    Band(LayerId, (Bound<f64>, Bound<f64>)),
    /// An earlier item draws its layer.
    Nothing,
}

impl Slot {
    /// The index of the slot that an item of ours draws.
    pub fn index(item: &Transparent2d) -> usize {
        (FIRST_KEY - item.entity.0.index_u32()) as usize
    }

    /// Whether it lies between the near and the far plane. A layer past them is skipped, as a sprite would be clipped.
    pub fn is_in_range(&self) -> bool {
        (0.0..=1.0).contains(&self.depth)
    }

    pub fn item(index: usize, z: FloatOrd, draw_function: DrawFunctionId) -> Transparent2d {
        let key = Entity::from_raw_u32(FIRST_KEY - index as u32).unwrap_or(Entity::PLACEHOLDER);
        Transparent2d {
            sort_key: z,
            entity: (key, key.into()),
            pipeline: CachedRenderPipelineId::INVALID,
            draw_function,
            batch_range: 0..1,
            extracted_index: usize::MAX,
            extra_index: PhaseItemExtraIndex::None,
            indexed: false,
        }
    }
}

pub(super) struct DrawSlot;

impl Draw<Transparent2d> for DrawSlot {
    fn draw<'w>(
        &mut self,
        world: &'w World,
        pass: &mut TrackedRenderPass<'w>,
        camera: Entity,
        item: &Transparent2d,
    ) -> Result<(), DrawError> {
        let MapRenderer { renderer, drawings } = world.resource::<MapRenderer>();
        let drawing = drawings.get(&camera).ok_or(DrawError::ViewEntityNotFound)?;
        let slot = &drawing.slots[Slot::index(item)];
        if !slot.is_in_range() || matches!(slot.content, Content::Nothing) {
            return Ok(());
        }
        let viewport = &drawing.viewport;
        if drawing.tests_depth {
            let depth = (viewport.depth.start.lerp(viewport.depth.end, slot.depth) - DEPTH_SLACK).max(0.0);
            pass.set_camera_viewport(&Viewport { depth: depth..depth, ..viewport.clone() });
        }
        let view = &drawing.views[&slot.map];
        match slot.content {
            Content::Layers(first, last) => renderer.render(view, first..=last, pass.wgpu_pass()),
            Content::Band(layer, band) => renderer.render_band(view, layer, band, pass.wgpu_pass()),
            Content::Nothing => {}
        }
        if drawing.tests_depth {
            pass.set_camera_viewport(viewport);
        }
        Ok(())
    }
}
