//! One contender's Bevy app, which answers the suite's requests.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Context, Result, bail};
use bevy::prelude::*;
use bevy_tilewright::TilewrightPlugin;

use crate::cpu_clock::CpuClock;
use crate::maps::{self, Edit, Ground, TILE};
use crate::offscreen::{self, Offscreen};
use crate::process::{Kind, Request};
use crate::timing::time;
use crate::{SCREEN, crowds};

const EDITS: usize = 10_000;
/// In screen pixels.
const PAN: Vec2 = Vec2::new(7.0, 3.0);

struct Contender {
    offscreen: Offscreen,
    clock: CpuClock,
    camera: Entity,
    ground: Ground,
    edit: Edit,
    random: fastrand::Rng,
    /// World units to a screen pixel.
    scale: f32,
    frame: u32,
}

pub fn serve(world: &Path, kind: Kind) -> Result<()> {
    let mut app = App::new();
    app.add_plugins(offscreen::plugins().set(ImagePlugin::default_nearest()));
    match kind {
        Kind::Ours | Kind::OurSprites => _ = app.add_plugins(TilewrightPlugin::default()),
        Kind::EcsTilemap(_) => _ = app.add_plugins(bevy_ecs_tilemap::TilemapPlugin),
        Kind::Empty | Kind::TilemapChunk(_) | Kind::BevySprites => {}
    }
    let mut offscreen = Offscreen::new(app, SCREEN);
    let clock = CpuClock::new()?;
    let camera = (offscreen.camera(), Msaa::Off);
    let camera = offscreen.app.world_mut().spawn(camera).id();
    offscreen.settle();
    let (ground, random) = (Ground::open(world)?, fastrand::Rng::with_seed(1));
    let mut contender = Contender {
        offscreen,
        clock,
        camera,
        ground,
        edit: Box::new(|_, _| {}),
        random,
        scale: 1.0,
        frame: 0,
    };
    for line in std::io::stdin().lines() {
        println!("{}", contender.answer(kind, serde_json::from_str(&line?)?)?);
    }
    Ok(())
}

impl Contender {
    fn answer(&mut self, kind: Kind, request: Request) -> Result<f64> {
        Ok(match request {
            Request::Build(size) => self.build(kind, size.into())?,
            Request::Zoom { whole } => {
                let fit = ((self.ground.size * TILE).as_vec2() / UVec2::from(SCREEN).as_vec2()).max_element();
                (self.scale, self.frame) = (if whole { fit } else { 1.0 }, 0);
                let projection =
                    OrthographicProjection { scale: self.scale, ..OrthographicProjection::default_2d() };
                self.change_camera((Projection::from(projection), Transform::IDENTITY));
                time(|| self.offscreen.settle())
            }
            Request::Pan => {
                self.frame += 1;
                // The whole map only shivers, so that it stays in view.
                let steps =
                    if self.scale == 1.0 { self.frame as f32 } else { (self.frame % 2) as f32 / PAN.x };
                self.change_camera(Transform::from_translation((PAN * self.scale * steps).extend(0.0)));
                time(|| self.draw())
            }
            Request::Edit => {
                let Self { ground, random, .. } = self;
                let mut edit = |_| {
                    (
                        UVec2::from(ground.size.to_array().map(|side| random.u32(..side))),
                        random.u8(..ground.tile_count()),
                    )
                };
                let edits: Vec<_> = (0..EDITS).map(&mut edit).collect();
                self.step(&edits)?
            }
            Request::Step => self.step(&[])?,
            Request::Memory => peak_megabytes()?,
            Request::Save(path) => self.offscreen.picture().save(path).map(|()| 0.0)?,
        })
    }

    /// A frame is complete if it has the picture on which the app settles. Reading pictures back is not timed.
    fn build(&mut self, kind: Kind, size: UVec2) -> Result<f64> {
        self.ground.size = size;
        let (app, ground, mut outcome) = (&mut self.offscreen.app, &self.ground, Ok(()));
        let mut elapsed = time(|| match kind {
            Kind::Empty => {}
            Kind::Ours => outcome = maps::ours(app.world_mut(), ground).map(|edit| self.edit = edit),
            Kind::TilemapChunk(side) => self.edit = maps::tilemap_chunks(app.world_mut(), ground, side),
            Kind::EcsTilemap(side) => maps::ecs_tilemap(app.world_mut(), ground, side),
            Kind::OurSprites => outcome = crowds::ours(app),
            Kind::BevySprites => crowds::bevy(app),
        });
        outcome?;
        let (mut frames, mut settled) = (Vec::new(), 0);
        while settled < 5 {
            elapsed += time(|| self.draw());
            let mut hasher = DefaultHasher::new();
            self.offscreen.picture().hash(&mut hasher);
            frames.push((hasher.finish(), elapsed));
            settled = if self.offscreen.is_settled() { settled + 1 } else { 0 };
        }
        let last = frames[frames.len() - 1];
        Ok(frames.into_iter().find(|frame| frame.0 == last.0).unwrap_or(last).1)
    }

    fn change_camera(&mut self, components: impl Bundle) {
        self.offscreen.app.world_mut().entity_mut(self.camera).insert(components);
    }

    fn draw(&mut self) {
        self.offscreen.app.update();
        self.offscreen.wait_for_gpu();
    }

    fn step(&mut self, edits: &[(UVec2, u8)]) -> Result<f64> {
        self.clock.time(|| {
            if !edits.is_empty() {
                (self.edit)(self.offscreen.app.world_mut(), edits);
            }
            self.offscreen.app.update();
            self.offscreen.wait_for_gpu();
        })
    }
}

fn peak_megabytes() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status").context("memory is measured only on Linux")?;
    match status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")) {
        Some(kibibytes) => Ok(kibibytes.trim().parse::<f64>()? * 1024.0 / 1e6),
        None => bail!("the kernel does not tell peak memory"),
    }
}
