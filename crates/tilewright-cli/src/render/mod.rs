//! The `render` command. The picture goes from a back end to the file in strips, so memory does not grow with
//! its height.

mod encoder;
mod framing;
mod gpu;
mod layers;
pub mod output;
mod scene;
mod shrink;
mod zoom;

use std::time::Duration;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use tilewright::{Blend, Color, Map, cpu};

use self::framing::Framing;
use self::scene::{Painter, Scene};
use self::shrink::Shrinker;
use crate::args::RenderArgs;
use crate::opening::OpenProject;
use crate::progress;
use crate::stage::Stage;

/// The size of a strip, unless that is fewer than [`FEWEST_ROWS`].
const STRIP_BYTES: usize = 4 << 20;
const FEWEST_ROWS: usize = 128;
/// What one thread gives its background and straight alpha at a time.
const FINISHED_BYTES: usize = 256 << 10;

pub fn run(args: &RenderArgs) -> Result<()> {
    let mut opened = OpenProject::open(&args.map)?;
    let mut stage = Stage::load(&mut opened, &args.map, &args.levels)?;
    layers::choose(&mut stage, args).into_iter().for_each(|warning| opened.warn(warning));
    if args.strict && !opened.warnings.is_empty() {
        bail!("{}: nothing was drawn, because --strict makes a warning an error", args.map.display());
    }
    opened.check_output(&args.output)?;
    drop(opened);

    let framing = Framing::new(&stage, args).with_context(|| args.map.display().to_string())?;
    let background = args.background.or(stage.world_background).unwrap_or(stage.levels[0].map.background());
    // The background comes last so that averaging sees the map's edge, unless a layer has to blend with it.
    let mut shown = stage.maps().flat_map(Map::layers).filter(|layer| layer.visible());
    let (before, after) = match shown.any(|layer| layer.blend() != Blend::Normal) {
        true => (background, Color::TRANSPARENT),
        false => (Color::TRANSPARENT, background),
    };
    drop(shown);
    let mut scene = Scene {
        time: Duration::from_millis(args.time),
        ground: before,
        fills_levels: args.background.is_none() && stage.world_background.is_some(),
        ..Scene::new(stage.levels, framing.camera, Painter::new(args.backend, &framing.camera)?)
    };
    let mut shrinker =
        framing.shrink.as_ref().map(|window| Shrinker::new(window, scene.camera.viewport(), framing.size));

    let [width, height] = scene.camera.viewport().map(|side| side as usize);
    let strip_rows = (STRIP_BYTES / (4 * width) / FEWEST_ROWS).max(1) * FEWEST_ROWS;
    let progress = progress::bar("Drawing", height as u64);
    let (mut first_rows, mut unshrunk) = ((0..height).step_by(strip_rows), Vec::new());
    output::write_png(&args.output, framing.size, |strip| {
        let Some(first_row) = first_rows.next() else { return Ok(false) };
        let rows = strip_rows.min(height - first_row);
        match &mut shrinker {
            Some(shrinker) => {
                unshrunk.resize(4 * width * rows, 0);
                scene.paint(first_row as u32, &mut unshrunk)?;
                strip.clone_from(shrinker.push(&unshrunk));
            }
            None => {
                strip.resize(4 * width * rows, 0);
                scene.paint(first_row as u32, strip)?;
            }
        }
        strip.par_chunks_mut(FINISHED_BYTES).for_each(|pixels| {
            scene::lay_over(pixels, after);
            cpu::unpremultiply(pixels);
        });
        progress.inc(rows as u64);
        Ok(true)
    })
}
