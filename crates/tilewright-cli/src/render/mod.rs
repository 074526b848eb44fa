//! The `render` command. The picture goes from a back end to the file in strips, so memory does not grow with
//! its height.

pub mod encoder;
pub mod framing;
pub mod gpu;
mod layers;
pub mod output;
pub mod picture;
mod scene;
mod shrink;
mod zoom;

use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use tilewright::cpu;

use self::framing::Framing;
use self::picture::Picture;
pub use self::scene::premultiplied;
use crate::args::{LookArgs, RenderArgs};
use crate::opening::OpenProject;
use crate::progress;
use crate::stage::Stage;

/// What one thread gives its background or straight alpha at a time.
const FINISHED_BYTES: usize = 256 << 10;

pub fn run(args: &RenderArgs) -> Result<()> {
    let mut opened = OpenProject::open(&args.map, args.look.load)?;
    let stage = stage(&mut opened, &args.map, &args.look)?;
    opened.check_output(&args.output)?;
    drop(opened);

    let framing = Framing::new(&stage, args).with_context(|| args.map.display().to_string())?;
    let mut picture = Picture::new(&stage, &args.look, &framing, args.backend)?;
    let progress = progress::bar("Drawing", framing.camera.viewport()[1].into());
    output::write_png(&args.output, framing.size, |strip| {
        if !picture.next_strip(strip)? {
            return Ok(false);
        }
        strip.par_chunks_mut(FINISHED_BYTES).for_each(cpu::unpremultiply);
        progress.set_position(picture.rows_drawn() as u64);
        Ok(true)
    })
}

/// The levels and layers that `look` chooses.
pub fn stage(opened: &mut OpenProject, map: &Path, look: &LookArgs) -> Result<Stage> {
    let mut stage = Stage::load_with_canvas(opened, map, &look.levels, look.grow_canvas)?;
    layers::choose(&mut stage, look).into_iter().for_each(|warning| opened.warn(warning));
    opened.check_terrain_art(stage.maps());
    if look.strict {
        opened.refuse_warnings(map)?;
    }
    Ok(stage)
}
