//! A framed picture of a stage, from the top down.

use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;
use tilewright::{Blend, Color, Map};

use super::framing::Framing;
use super::scene::{self, Painter, Scene};
use super::shrink::Shrinker;
use crate::shared::args::{Backend, LookArgs};
use crate::shared::stage::Stage;

/// What one thread gives its background or straight alpha at a time.
pub const FINISHED_BYTES: usize = 256 << 10;
/// The size of a strip, unless that is fewer than [`FEWEST_ROWS`].
const STRIP_BYTES: usize = 4 << 20;
const FEWEST_ROWS: usize = 128;

pub struct Picture {
    scene: Scene,
    /// What goes behind the pixels once they have their final size.
    behind: Color,
    shrinker: Option<Shrinker>,
    unshrunk: Vec<u8>,
    rows_drawn: usize,
}

impl Picture {
    pub fn new(stage: &Stage, look: &LookArgs, framing: &Framing, backend: Backend) -> Result<Self> {
        let background =
            look.background.or(stage.world_background).unwrap_or(stage.levels[0].map.background());
        // The background comes last so that averaging sees the map's edge, unless a layer has to blend with it.
        let mut shown = stage.maps().flat_map(Map::layers).filter(|layer| layer.visible());
        let (ground, behind) = match shown.any(|layer| layer.blend() != Blend::Normal) {
            true => (background, Color::TRANSPARENT),
            false => (Color::TRANSPARENT, background),
        };
        let scene = Scene {
            time: Duration::from_millis(look.time),
            ground,
            fills_levels: look.background.is_none() && stage.world_background.is_some(),
            ..Scene::new(stage.levels.clone(), framing.camera, Painter::new(backend, &framing.camera)?)
        };
        let mut picture = Self { scene, behind, shrinker: None, unshrunk: Vec::new(), rows_drawn: 0 };
        picture.reframe(framing);
        Ok(picture)
    }

    /// Starts on another picture of the same stage.
    pub fn reframe(&mut self, framing: &Framing) {
        let drawn = framing.camera.viewport();
        self.shrinker = framing.shrink.as_ref().map(|window| Shrinker::new(window, drawn, framing.size));
        (self.scene.camera, self.rows_drawn) = (framing.camera, 0);
    }

    /// Of the framing's camera.
    pub fn rows_drawn(&self) -> usize {
        self.rows_drawn
    }

    /// Leaves the next whole rows in `strip`, premultiplied, or gives false at the end.
    pub fn next_strip(&mut self, strip: &mut Vec<u8>) -> Result<bool> {
        let width = self.scene.camera.viewport()[0] as usize;
        self.next_rows((STRIP_BYTES / (4 * width) / FEWEST_ROWS).max(1) * FEWEST_ROWS, strip)
    }

    /// Leaves all rows in `pixels`, premultiplied.
    pub fn whole(&mut self, pixels: &mut Vec<u8>) -> Result<()> {
        if self.shrinker.is_none() {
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
        let [width, height] = self.scene.camera.viewport().map(|side| side as usize);
        let (first_row, rows) = (self.rows_drawn as u32, most.min(height - self.rows_drawn));
        if rows == 0 {
            return Ok(false);
        }
        match &mut self.shrinker {
            Some(shrinker) => {
                self.unshrunk.resize(4 * width * rows, 0);
                self.scene.paint(first_row, &mut self.unshrunk)?;
                strip.clone_from(shrinker.push(&self.unshrunk));
            }
            None => {
                strip.resize(4 * width * rows, 0);
                self.scene.paint(first_row, strip)?;
            }
        }
        let behind = self.behind;
        if behind.a > 0 {
            strip.par_chunks_mut(FINISHED_BYTES).for_each(|pixels| scene::lay_over(pixels, behind));
        }
        self.rows_drawn += rows;
        Ok(true)
    }
}
