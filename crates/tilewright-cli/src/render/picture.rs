//! One picture of `render`: settling all that can be refused, and then drawing it.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use tilewright::{Barriers, cpu};

use super::apng;
use super::args::RenderArgs;
use super::overlay::Overlays;
use super::timeline::Timeline;
use crate::shared::draw::framing::Framing;
use crate::shared::draw::strips::{PARALLEL_BYTES, StripRenderer};
use crate::shared::png_file::write_png;
use crate::shared::progress;
use crate::shared::region::Region;
use crate::shared::scene::Scene;

pub struct Picture {
    pub file: PathBuf,
    pub scene: Scene,
    pub framing: Framing,
    pub overlays: Overlays,
    pub timeline: Option<Timeline>,
}

impl Picture {
    /// `barriers` has the rules of each level, by its index in the project.
    pub fn new(
        file: PathBuf,
        scene: Scene,
        barriers: &HashMap<usize, Barriers>,
        args: &RenderArgs,
    ) -> Result<Self> {
        let (region, framing) = frame(&scene, args)?;
        let [width, height] = framing.size;
        ensure!(
            !args.animate || u64::from(width) * u64::from(height) <= apng::MAX_PIXELS,
            "the picture would be {width}x{height} pixels, and the most with --animate is {} in all: scale it \
             with --fit 1920x1080, or draw a part with --region X,Y,W,H",
            apng::MAX_PIXELS
        );
        let overlays = Overlays::new(&args.overlay, &scene, barriers, region, framing.size)?;
        let timeline = args.animate.then(|| Timeline::of(&scene, region, args.scene.time)).transpose()?;
        Ok(Self { file, scene, framing, overlays, timeline: timeline.filter(|it| it.frames.len() > 1) })
    }

    pub fn write(mut self, mut renderer: StripRenderer) -> Result<()> {
        let size = self.framing.size;
        let mut finish = |first_row: usize, rows: &mut [u8]| {
            self.overlays.paint(first_row, rows)?;
            rows.par_chunks_mut(PARALLEL_BYTES).for_each(cpu::unpremultiply);
            Ok(())
        };
        if let Some(Timeline { frames, .. }) = &self.timeline {
            let progress = progress::bar("Drawing", frames.len() as u64);
            return apng::write(&self.file, size, frames, |time, pixels| {
                renderer.set_time(time);
                renderer.reframe(&self.framing);
                renderer.draw_all(pixels)?;
                progress.inc(1);
                finish(0, pixels)
            });
        }
        let (progress, mut first_row) =
            (progress::bar("Drawing", self.framing.camera.viewport()[1].into()), 0);
        write_png(&self.file, size, |strip| {
            if !renderer.next_strip(strip)? {
                return Ok(false);
            }
            finish(first_row, strip)?;
            first_row += strip.len() / (4 * size[0] as usize);
            progress.set_position(renderer.rows_drawn() as u64);
            Ok(true)
        })
    }
}

/// The part of the scene that the picture shows, and how.
pub fn frame(scene: &Scene, args: &RenderArgs) -> Result<(Region, Framing)> {
    let region = args.region.map_or(Ok(scene.canvas), |region| scene.region(region))?;
    let fitted =
        |[w, h]: [u32; 2]| (f64::from(w) / region.width as f64).min(f64::from(h) / region.height as f64);
    Ok((region, Framing::new(scene, region, args.fit.map_or(args.scale, fitted), args.filter)?))
}
