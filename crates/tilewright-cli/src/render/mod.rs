//! The `render` command.

mod args;
mod voxels;

use anyhow::{Context, Result};
use rayon::prelude::*;
use tilewright::cpu;

pub use self::args::RenderArgs;
use crate::shared::draw::framing::Framing;
use crate::shared::draw::strips::{PARALLEL_BYTES, StripRenderer};
use crate::shared::png_file::write_png;
use crate::shared::project::OpenProject;
use crate::shared::scene::Scene;
use crate::shared::{draw, progress};

pub fn run(args: &RenderArgs) -> Result<()> {
    if args.voxels.voxels {
        return voxels::render(args);
    }
    let mut opened = OpenProject::open(&args.map, args.scene.load)?;
    let scene = draw::load_scene(&mut opened, &args.scene)?;
    opened.check_output(&args.output)?;
    drop(opened);

    let framing = framing(&scene, args).with_context(|| args.map.display().to_string())?;
    let mut picture = StripRenderer::new(&scene, &args.scene, &framing, args.backend)?;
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

fn framing(scene: &Scene, args: &RenderArgs) -> Result<Framing> {
    let region = args.region.map_or(scene.canvas, |region| region.translated(scene.origin));
    let fitted =
        |[w, h]: [u32; 2]| (f64::from(w) / region.width as f64).min(f64::from(h) / region.height as f64);
    Framing::new(scene, region, args.fit.map_or(args.scale, fitted), args.filter)
}
