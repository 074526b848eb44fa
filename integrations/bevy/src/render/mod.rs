//! Drawing maps in Bevy's transparent 2D phase.
//!
//! `extract` takes a snapshot of each map that changed. `prepare` gives each camera a view of each map that it sees,
//! `order` puts their layers among the phase's other items, `merge` joins those that end up together, and `draw` records them.

mod draw;
mod extract;
mod merge;
mod order;
mod prepare;
mod redraw;
mod sorting_planes;

use std::sync::{Arc, Mutex, PoisonError};

use crate::gpu::{Options, Renderer, Stats};
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::prelude::*;
use bevy::render::render_phase::{DrawFunctions, sort_phase_system};
use bevy::render::renderer::RenderDevice;
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems};

use self::prepare::MapRenderer;

/// A resource that tells what the latest drawn frame cost.
#[derive(Resource, Clone, Debug, Default)]
pub struct TilemapStats(Arc<Mutex<Stats>>);

impl TilemapStats {
    /// Of all maps and cameras together. With pipelined rendering, they are a frame or two old.
    pub fn get(&self) -> Stats {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn set(&self, stats: Stats) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = stats;
    }
}

pub(crate) fn build(app: &mut App, options: &Options) {
    let (stats, options) = (TilemapStats::default(), options.clone());
    app.insert_resource(stats.clone()).add_systems(Last, (extract::share_sprites, redraw::until_settled));
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
    let Some(draw_functions) = render_app.world().get_resource::<DrawFunctions<Transparent2d>>() else {
        return;
    };
    draw_functions.write().add(draw::DrawSlot);
    // Bevy runs this again after a device is lost.
    let start = move |mut commands: Commands, device: Res<RenderDevice>| match Renderer::new(
        device.wgpu_device(),
        options.clone(),
    ) {
        Ok(renderer) => commands.insert_resource(MapRenderer::new(renderer)),
        Err(error) => {
            error!("maps cannot be drawn: {error}");
            commands.remove_resource::<MapRenderer>();
        }
    };
    let prepare =
        prepare::prepare.run_if(resource_exists::<MapRenderer>).after(sort_phase_system::<Transparent2d>);
    render_app
        .insert_resource(stats)
        .init_resource::<extract::Scene>()
        .add_systems(RenderStartup, start)
        .add_systems(
            ExtractSchedule,
            (extract::maps, extract::cameras, extract::y_sorted, extract::lights).chain(),
        )
        .add_systems(Render, prepare.in_set(RenderSystems::PhaseSort));
}
