//! A plan into pixels, with threads and SIMD.
//!
//! The picture is cut into bands that fit a core's cache, and each thread draws all layers of one band.
//!
//! This crate is internal: only what the `tilewright` crate exports is public, and the rest may change in
//! any release.

mod band;
mod blend;
mod blit;
mod colors;
mod far;
mod fused;
mod light;
mod quads;
mod sample;

use std::time::Duration;

use rayon::prelude::*;
use tilewright_core::area::Area;
use tilewright_core::light::LightCache;
use tilewright_core::overview::Overview;
use tilewright_core::plan::{Clock, Plan, ViewParams, premultiplied, texel};
use tilewright_core::{Camera, Color, ColorSpace, Error, Lighting, Map, Sprites, has_materials};

use crate::band::{Scene, Scratch};
use crate::fused::FusedPlan;
use crate::light::LightMap;

/// Premultiplied RGBA.
type Pixel = [u8; 4];

/// Few enough for a core's cache, and enough that the tiles which two bands share cost little.
const BAND_ROWS: usize = 64;
const OVERVIEW_BYTES: u64 = 48 << 20;
const LONGEST_LIGHT_MAP: u32 = 1 << 20;

/// What to draw, beyond what the camera says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    time: Duration,
    background: Color,
    first_row: u32,
    keep: bool,
}

impl Frame {
    /// The time at which animations are shown.
    #[must_use]
    pub fn time(mut self, time: Duration) -> Self {
        self.time = time;
        self
    }

    /// The colour behind the layers, which is clear by default.
    #[must_use]
    pub fn background(mut self, background: Color) -> Self {
        self.background = background;
        self
    }

    /// Draws over what the pixels hold, such as another level, in place of the background.
    #[must_use]
    pub fn keep(mut self, keep: bool) -> Self {
        self.keep = keep;
        self
    }

    /// The row of the viewport at which the pixels start, for drawing a tall picture in strips.
    #[must_use]
    pub fn first_row(mut self, row: u32) -> Self {
        self.first_row = row;
        self
    }
}

/// Draws maps without a GPU. Colours are blended as stored sRGB values. It draws no
/// [materials](tilewright_core::Material), and says so once through the `log` crate.
///
/// Keep one from frame to frame: it holds up to 48 MiB of the overview that far views are drawn from. It waits
/// for what it lacks of that, so every picture is exact.
pub struct Renderer {
    overview: Overview,
    lighting: Option<Lighting>,
    lights: Box<LightCache>,
    has_warned: bool,
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}

impl Renderer {
    /// A renderer for any number of maps.
    pub fn new() -> Self {
        Self {
            overview: Overview::new(OVERVIEW_BYTES, Some(0)),
            lighting: None,
            lights: Box::default(),
            has_warned: false,
        }
    }

    /// Sets what its pictures are lit by. With `None`, as at first, the art shows as it is.
    pub fn set_lighting(&mut self, lighting: impl Into<Option<Lighting>>) {
        self.lighting = lighting.into();
    }

    /// What its pictures are lit by, to change.
    pub fn lighting_mut(&mut self) -> Option<&mut Lighting> {
        self.lighting.as_mut()
    }

    /// Overwrites `pixels` with whole rows of the camera's viewport, as premultiplied RGBA bytes.
    ///
    /// # Errors
    /// If `pixels` is not a whole number of rows within the viewport, the camera is not valid, or the map's generator
    /// fails for cells in view.
    pub fn draw(
        &mut self,
        map: &Map,
        sprites: &Sprites,
        camera: &Camera,
        frame: &Frame,
        pixels: &mut [u8],
    ) -> Result<(), Error> {
        let [width, height] = camera.viewport().map(|side| side as usize);
        let (first_row, rows) = (frame.first_row as usize, pixels.len().checked_div(4 * width).unwrap_or(0));
        if rows * 4 * width != pixels.len() || first_row + rows > height {
            return Err(Error::Invalid(format!(
                "{} bytes from row {first_row} are not whole rows of a {width}x{height} viewport",
                pixels.len()
            )));
        }
        let window = Area::new(0, first_row as i64, width as i64, rows as i64);
        let plan = Plan::new(ViewParams {
            sprites: Some(sprites),
            window,
            lighting: self.lighting.as_ref(),
            ..ViewParams::new(map, camera, ColorSpace::Gamma)
        })?;
        if !self.has_warned && has_materials(map, sprites) {
            self.has_warned = true;
            log::warn!("the map has materials, which only a GPU draws");
        }
        self.overview.begin_frame();
        let background = texel(premultiplied(frame.background, ColorSpace::Gamma), ColorSpace::Gamma);
        // At 1:1 a run gains nothing from being fused, since no picture is kept.
        let fused: Vec<_> =
            plan.fused.iter().filter(|run| !run.is_one_to_one()).map(FusedPlan::new).collect();
        let background = (!frame.keep).then_some(background);
        let mut scene =
            Scene::new(&plan, &fused, &mut self.overview, &Clock::of(map, frame.time), background)?;
        scene.light = self.lighting.as_ref().filter(|_| !plan.lit.is_empty()).map(|lighting| {
            LightMap::new(self.lights.plan(lighting, map, camera, window, LONGEST_LIGHT_MAP))
        });
        let bands = pixels.as_chunks_mut().0.par_chunks_mut(BAND_ROWS * width.max(1)).enumerate();
        bands.for_each_init(Scratch::default, |scratch, (band, pixels)| {
            let top = first_row + band * BAND_ROWS;
            scene.draw(
                Area::new(0, top as i64, width as i64, (pixels.len() / width) as i64),
                pixels,
                scratch,
            );
        });
        Ok(())
    }
}

/// Turns premultiplied RGBA bytes into the straight alpha that image files hold.
pub fn unpremultiply(pixels: &mut [u8]) {
    for group in pixels.as_chunks_mut::<4>().0.chunks_mut(64) {
        if group.iter().fold(u8::MAX, |all, pixel| all & pixel[3]) == u8::MAX {
            continue;
        }
        for [color @ .., alpha] in group.iter_mut().filter(|pixel| pixel[3] != 0) {
            let scale = 255.0 / f32::from(*alpha);
            *color = color.map(|channel| (f32::from(channel) * scale + 0.5) as u8);
        }
    }
}
