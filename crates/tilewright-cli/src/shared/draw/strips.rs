//! Rendering a scene in strips from the top down, with downsampling and the background applied.

use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;
use tilewright::{Blend, Color, Map};

use super::compositor::{self, Compositor, Renderer};
use super::downsample::Downsampler;
use super::framing::Framing;
use crate::shared::args::{Backend, SceneArgs};
use crate::shared::scene::Scene;

/// The share of a strip that one thread takes in a pass over its pixels.
pub const PARALLEL_BYTES: usize = 256 << 10;
/// The size of a strip, which grows if it would have fewer than [`MIN_ROWS`].
const STRIP_BYTES: usize = 4 << 20;
const MIN_ROWS: usize = 128;

pub struct StripRenderer {
    compositor: Compositor,
    /// The background colour, which is applied after downsampling.
    backdrop: Color,
    downsampler: Option<Downsampler>,
    full_size: Vec<u8>,
    rows_drawn: usize,
}

impl StripRenderer {
    pub fn new(scene: &Scene, scene_args: &SceneArgs, framing: &Framing, backend: Backend) -> Result<Self> {
        let background = scene.background(scene_args);
        // The background comes last so that averaging sees the map's edge, unless a layer has to blend with it.
        let mut shown = scene.maps().flat_map(Map::layers).filter(|layer| layer.visible());
        let (underlay, backdrop) = match shown.any(|layer| layer.blend() != Blend::Normal) {
            true => (background, Color::TRANSPARENT),
            false => (Color::TRANSPARENT, background),
        };
        let compositor = Compositor {
            time: Duration::from_millis(scene_args.time),
            underlay,
            fills_levels: scene.fills_levels(scene_args),
            ..Compositor::new(
                scene.levels.clone(),
                framing.camera,
                Renderer::new(backend, &framing.camera, scene.has_materials())?,
            )
        };
        let mut picture =
            Self { compositor, backdrop, downsampler: None, full_size: Vec::new(), rows_drawn: 0 };
        picture.reframe(framing);
        Ok(picture)
    }

    /// Starts on another picture of the same scene.
    pub fn reframe(&mut self, framing: &Framing) {
        let drawn = framing.camera.viewport();
        self.downsampler =
            framing.downsample.as_ref().map(|window| Downsampler::new(window, drawn, framing.size));
        (self.compositor.camera, self.rows_drawn) = (framing.camera, 0);
    }

    pub fn set_time(&mut self, milliseconds: u64) {
        self.compositor.time = Duration::from_millis(milliseconds);
    }

    pub fn is_on_cpu(&self) -> bool {
        matches!(self.compositor.renderer, Renderer::Cpu(_))
    }

    /// How many rows of the camera's viewport are done, counted before downsampling.
    pub fn rows_drawn(&self) -> usize {
        self.rows_drawn
    }

    /// Leaves the next whole rows in `strip`, premultiplied, or gives false at the end.
    pub fn next_strip(&mut self, strip: &mut Vec<u8>) -> Result<bool> {
        let width = self.compositor.camera.viewport()[0] as usize;
        self.next_rows((STRIP_BYTES / (4 * width) / MIN_ROWS).max(1) * MIN_ROWS, strip)
    }

    /// Leaves all rows in `pixels`, premultiplied.
    pub fn draw_all(&mut self, pixels: &mut Vec<u8>) -> Result<()> {
        if self.downsampler.is_none() {
            return self.next_rows(usize::MAX, pixels).map(drop);
        }
        pixels.clear();
        let mut strip = Vec::new();
        while self.next_strip(&mut strip)? {
            pixels.extend_from_slice(&strip);
        }
        Ok(())
    }

    fn next_rows(&mut self, most: usize, strip: &mut Vec<u8>) -> Result<bool> {
        let [width, height] = self.compositor.camera.viewport().map(|side| side as usize);
        let (first_row, rows) = (self.rows_drawn as u32, most.min(height - self.rows_drawn));
        if rows == 0 {
            return Ok(false);
        }
        match &mut self.downsampler {
            Some(downsampler) => {
                self.full_size.resize(4 * width * rows, 0);
                self.compositor.draw(first_row, &mut self.full_size)?;
                strip.clone_from(downsampler.push(&self.full_size));
            }
            None => {
                strip.resize(4 * width * rows, 0);
                self.compositor.draw(first_row, strip)?;
            }
        }
        let backdrop = self.backdrop;
        if backdrop.a > 0 {
            strip.par_chunks_mut(PARALLEL_BYTES).for_each(|pixels| compositor::put_behind(pixels, backdrop));
        }
        self.rows_drawn += rows;
        Ok(true)
    }
}
