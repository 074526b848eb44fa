//! One contender's Bevy app, which answers the suite's requests.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use bevy::asset::RecursiveDependencyLoadState;
use bevy::prelude::*;
use bevy::sprite_render::AlphaMode2d;
use bevy::time::TimeUpdateStrategy;
use bevy_tilewright::TilewrightPlugin;
use serde_json::{Value, json};

use crate::byte_layer::{ByteLayer, TILE};
use crate::cpu_clock::CpuClock;
use crate::maps::{self, Editor};
use crate::offscreen::{self, Offscreen};
use crate::protocol::{Cost, Kind, Request, Scene, Setup};
use crate::timing::time;
use crate::{PAN, SCREEN, chunks, crowds, lights, loaders};

/// A new asset takes Bevy more than one frame, so a picture has settled only after this many in a row.
const SETTLED_FRAMES: usize = 5;

struct Contender {
    offscreen: Offscreen,
    clock: CpuClock,
    camera: Entity,
    /// Of the lowest layer, in cells.
    size: UVec2,
    tile_count: u8,
    editor: Editor,
    /// The map's file, if it has one.
    file: Option<UntypedHandle>,
    /// World units to a screen pixel.
    scale: f32,
}

pub fn serve(setup: &Setup) -> Result<()> {
    let mut contender = Contender::new(setup)?;
    println!("{}", contender.first_frame(setup)?);
    for line in std::io::stdin().lines() {
        println!("{}", contender.answer(serde_json::from_str(&line?)?)?);
    }
    Ok(())
}

impl Contender {
    /// It makes the device and draws nothing, so `Renderer::new` and every pipeline are left to the first frames.
    fn new(setup: &Setup) -> Result<Self> {
        let mut plugins =
            offscreen::plugins().set(ImagePlugin::default_nearest()).disable::<bevy::winit::WinitPlugin>();
        if let Scene::File(file) = &setup.scene {
            plugins = plugins.set(AssetPlugin { file_path: file.folder.display().to_string(), ..default() });
        }
        let mut app = App::new();
        let frame = std::time::Duration::from_secs(1) / 60;
        app.add_plugins(plugins).insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        match setup.kind {
            Kind::Ours => _ = app.add_plugins(TilewrightPlugin::default().live_objects(true)),
            Kind::EcsTilemap(_) => _ = app.add_plugins(bevy_ecs_tilemap::TilemapPlugin),
            Kind::EcsTiled(_) => _ = app.add_plugins(bevy_ecs_tiled::prelude::TiledPlugin::default()),
            Kind::EcsLdtk(_) => _ = app.add_plugins(bevy_ecs_ldtk::prelude::LdtkPlugin),
            Kind::Light2d => lights::add_peer_plugin(app.add_plugins(TilewrightPlugin::default())),
            _ => {}
        }
        let mut offscreen = Offscreen::new(app, SCREEN);
        let camera = (offscreen.camera(), Msaa::Off);
        Ok(Self {
            camera: offscreen.app.world_mut().spawn(camera).id(),
            offscreen,
            clock: CpuClock::new()?,
            size: UVec2::ZERO,
            tile_count: 1,
            editor: Box::new(|_, _| {}),
            file: None,
            scale: 1.0,
        })
    }

    /// A frame is complete if it has the picture on which the app settles. Reading pictures back is not timed.
    fn first_frame(&mut self, setup: &Setup) -> Result<f64> {
        let layers = match setup.scene {
            Scene::Ground(size) => vec![ByteLayer::ground(&setup.world, size.into())?],
            Scene::Layers => ByteLayer::layered(&setup.world)?,
            Scene::Crowd | Scene::Props | Scene::File(_) | Scene::Lights(_) => Vec::new(),
        };
        if let Some(lowest) = layers.first() {
            (self.size, self.tile_count) = (lowest.size, lowest.tile_count());
        }
        let start = Instant::now();
        self.build(setup, layers)?;
        let mut elapsed = start.elapsed().as_secs_f64() * 1000.0;
        // From here on, the bytes count only for a contender that has kept them.
        std::fs::write("/proc/self/clear_refs", "5").context("the peak of memory cannot be reset")?;
        let (mut frames, mut settled) = (Vec::new(), 0);
        while settled < SETTLED_FRAMES {
            elapsed += time(|| self.draw());
            let mut hasher = DefaultHasher::new();
            self.offscreen.picture().hash(&mut hasher);
            frames.push((hasher.finish(), elapsed));
            settled = if self.is_loaded()? && self.offscreen.is_settled() { settled + 1 } else { 0 };
        }
        let last = frames[frames.len() - 1];
        Ok(frames.into_iter().find(|frame| frame.0 == last.0).unwrap_or(last).1)
    }

    fn build(&mut self, setup: &Setup, mut layers: Vec<ByteLayer>) -> Result<()> {
        let app = &mut self.offscreen.app;
        match (&setup.scene, setup.kind) {
            (_, Kind::Empty) => {}
            (Scene::Ground(_) | Scene::Layers, Kind::Ours) => {
                self.editor = maps::ours(app.world_mut(), &layers)?
            }
            (Scene::Ground(_) | Scene::Layers, Kind::TilemapChunk(side)) => {
                self.editor = chunks::spawn_all(app.world_mut(), &layers, side, AlphaMode2d::Opaque);
            }
            (Scene::Layers, Kind::BlendedChunk(side)) => {
                self.editor = chunks::spawn_all(app.world_mut(), &layers, side, AlphaMode2d::Blend);
            }
            (Scene::Ground(_), Kind::StreamedChunk(side)) => {
                self.editor = chunks::stream(app, layers.remove(0), side)
            }
            (Scene::Ground(_), Kind::EcsTilemap(side)) => {
                maps::ecs_tilemap(app.world_mut(), &layers[0], side)
            }
            (Scene::Crowd, Kind::Ours) => crowds::ours(app)?,
            (Scene::Crowd, Kind::BevySprites) => crowds::bevy(app, crowds::SPRITES, 1),
            (Scene::Props, Kind::Ours) => crowds::objects(app)?,
            (Scene::Props, Kind::BevySprites) => crowds::bevy(app, crowds::PROPS, crowds::PROPS_PER_MOVER),
            (Scene::File(file), Kind::Ours) => self.file = Some(loaders::ours(app, file)),
            (Scene::File(file), Kind::EcsTiled(side)) => {
                self.file = Some(loaders::ecs_tiled(app, file, side))
            }
            (Scene::File(file), Kind::EcsLdtk(side)) => self.file = Some(loaders::ecs_ldtk(app, file, side)),
            (Scene::Lights(file), Kind::Ours) => lights::ours(app, self.camera, file)?,
            (Scene::Lights(file), Kind::Light2d) => lights::light_2d(app, self.camera, file)?,
            (scene, kind) => bail!("{kind:?} does not draw {scene:?}"),
        }
        Ok(())
    }

    fn is_loaded(&self) -> Result<bool> {
        let Some(file) = &self.file else { return Ok(true) };
        match self.offscreen.app.world().resource::<AssetServer>().recursive_dependency_load_state(file.id())
        {
            RecursiveDependencyLoadState::Failed(error) => bail!("{error}"),
            state => Ok(state.is_loaded()),
        }
    }

    fn answer(&mut self, request: Request) -> Result<Value> {
        let answer = match request {
            Request::Zoom { whole } => json!(self.zoom(whole)),
            Request::Memory => json!(peak_megabytes()?),
            Request::Save(path) => self.offscreen.picture().save(path).map(|()| Value::Null)?,
            Request::Pan(step) => {
                // The whole map only shivers, so that it stays in view.
                let steps = if self.scale == 1.0 { step as f32 } else { (step % 2) as f32 / PAN.x };
                self.change_camera(Transform::from_translation((PAN * self.scale * steps).extend(0.0)));
                return self.frame(&[]);
            }
            Request::Edit(edits) => {
                let edits = edits.cells().map(|(at, choice)| (UVec2::from(at), choice % self.tile_count + 1));
                let edits: Vec<_> = edits.collect();
                return self.frame(&edits);
            }
            Request::Step => return self.frame(&[]),
        };
        // What was not a frame is not charged to the next one.
        self.clock.lap()?;
        Ok(answer)
    }

    fn zoom(&mut self, whole: bool) -> f64 {
        let fit = ((self.size * TILE).as_vec2() / UVec2::from(SCREEN).as_vec2()).max_element();
        self.scale = if whole { fit } else { 1.0 };
        let projection = OrthographicProjection { scale: self.scale, ..OrthographicProjection::default_2d() };
        self.change_camera((Projection::from(projection), Transform::IDENTITY));
        time(|| {
            self.draw();
            while !self.offscreen.is_settled() {
                self.draw();
            }
        })
    }

    fn change_camera(&mut self, components: impl Bundle) {
        self.offscreen.app.world_mut().entity_mut(self.camera).insert(components);
    }

    fn draw(&mut self) {
        self.offscreen.app.update();
        self.offscreen.wait_for_gpu();
    }

    fn frame(&mut self, edits: &[(UVec2, u8)]) -> Result<Value> {
        let wall = time(|| {
            if !edits.is_empty() {
                (self.editor)(self.offscreen.app.world_mut(), edits);
            }
            self.draw();
        });
        Ok(json!(Cost { wall, cpu: self.clock.lap()? }))
    }
}

fn peak_megabytes() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status").context("memory is measured only on Linux")?;
    match status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")) {
        Some(kibibytes) => Ok(kibibytes.trim().parse::<f64>()? * 1024.0 / 1e6),
        None => bail!("the kernel does not tell peak memory"),
    }
}
