//! The `render` command.

mod args;
mod voxels;

use anyhow::{Context, Result};
use rayon::prelude::*;
use tilewright::{MapPoint, cpu};
use tilewright_demo::{Effects, lantern};

pub use self::args::RenderArgs;
use crate::shared::draw::framing::Framing;
use crate::shared::draw::strips::{PARALLEL_BYTES, StripRenderer};
use crate::shared::night::moonlit;
use crate::shared::png_file::write_png;
use crate::shared::project::OpenProject;
use crate::shared::scene::Scene;
use crate::shared::{draw, progress};

pub fn run(args: &RenderArgs) -> Result<()> {
    if args.voxels.voxels {
        return voxels::render(args);
    }
    let mut opened = OpenProject::open(&args.map, args.scene.load)?;
    let mut scene = draw::load_scene(&mut opened, &args.scene)?;
    opened.check_output(&args.output)?;
    let framing = framing(&scene, args).with_context(|| args.map.display().to_string())?;
    if args.night.night {
        bring_night(&mut scene, args, framing.camera.center())?;
    }
    let mut picture = StripRenderer::new(&scene, &args.scene, &framing, args.backend)?;
    if picture.is_on_cpu() {
        draw::warn_of_materials(&mut opened, &scene, &args.scene)?;
    }
    drop(opened);

    let progress = progress::bar("Drawing", framing.camera.viewport()[1].into());
    write_png(&args.output, framing.size, |strip| {
        if !picture.next_strip(strip)? {
            return Ok(false);
        }
        strip.par_chunks_mut(PARALLEL_BYTES).for_each(cpu::unpremultiply);
        progress.set_position(picture.rows_drawn() as u64);
        Ok(true)
    })
}

/// The demo also gets its materials, and a lantern at `middle`.
fn bring_night(scene: &mut Scene, args: &RenderArgs, middle: MapPoint) -> Result<()> {
    let lightings = args.night.lightings(scene.maps(), &args.map)?;
    for (level, mut lighting) in scene.levels.iter_mut().zip(lightings) {
        if let Some(demo) = Effects::of(&level.map) {
            demo.apply(&mut level.map, true);
            lighting.lights_mut().push(lantern(middle));
        }
        level.lighting = Some(lighting);
        level.map.set_background(moonlit(level.map.background()));
    }
    scene.world_background = scene.world_background.map(moonlit);
    Ok(())
}

fn framing(scene: &Scene, args: &RenderArgs) -> Result<Framing> {
    let region = args.region.map_or(scene.canvas, |region| region.translated(scene.origin));
    let fitted =
        |[w, h]: [u32; 2]| (f64::from(w) / region.width as f64).min(f64::from(h) / region.height as f64);
    Framing::new(scene, region, args.fit.map_or(args.scale, fitted), args.filter)
}
