//! Drawing all layers of one band of the picture.

use std::time::Duration;

use fearless_simd::Level;
use tilewright_core::ColorSpace;
use tilewright_core::area::Area;
use tilewright_core::overview::{FarView, Overview};
use tilewright_core::plan::{Bank, LayerPlan, Plan, Resolved, texel};

use crate::blit::Blitter;
use crate::sample::Sampler;
use crate::{Pixel, blend, far};

/// A turned band crosses a tall box of tiles, so it is sampled in pieces this wide.
const SAMPLED_COLUMNS: i64 = 128;

/// One thread's working space.
#[derive(Default)]
pub struct Scratch {
    words: Vec<u32>,
    tiles: Vec<Resolved>,
    /// A tinted layer is drawn alone here first, so that the parts of a terrain fade as one.
    layer: Vec<Pixel>,
}

/// Some of a layer's display tiles, and the pictures that they refer to.
#[derive(Clone, Copy)]
pub struct Tiles<'a> {
    pub area: Area,
    pub resolved: &'a [Resolved],
    pub terrain: bool,
    pub bank: &'a Bank,
    /// The slot that each animation shows.
    pub frames: &'a [u32],
}

/// Pixels of the screen and where they are kept.
pub struct Surface<'a> {
    pub area: Area,
    pub pixels: &'a mut [Pixel],
}

/// Something to draw over what came before.
enum Step<'a> {
    Tiles(&'a LayerPlan<'a>),
    Overview(Box<far::Cover>),
}

pub struct Scene<'a> {
    bank: &'a Bank,
    steps: Vec<Step<'a>>,
    frames: Vec<u32>,
    background: Pixel,
    simd: Level,
}

impl<'a> Scene<'a> {
    /// Waits for the overview's pages, so that the picture is exact.
    pub fn new(plan: &'a Plan<'a>, overview: &mut Overview, time: Duration, background: Pixel) -> Self {
        let mut far = |view: Option<FarView>| {
            overview
                .cover(&view?, true, |_, page, _| Some((page.clone(), true)))
                .map(Box::new)
                .map(Step::Overview)
        };
        let mut steps = Vec::new();
        for run in &plan.runs {
            steps.extend(far(run.underlay(&[])));
            steps.extend(run.layers.iter().map(Step::Tiles));
            steps.extend(far(run.overlay()));
        }
        Self { bank: plan.bank, steps, frames: plan.bank.frames_at(time), background, simd: Level::new() }
    }

    /// Overwrites `pixels` with those of `area`.
    pub fn draw(&self, area: Area, pixels: &mut [Pixel], scratch: &mut Scratch) {
        let mut band = Surface { area, pixels };
        // The band is cleared as late as possible, because an opaque bottom layer spares that.
        let mut clear = Some(self.background);
        for step in &self.steps {
            let layer = match step {
                Step::Tiles(layer) => layer,
                Step::Overview(cover) => {
                    band.clear(clear.take());
                    far::draw(self.simd, cover, &mut band);
                    continue;
                }
            };
            let tint = texel(layer.tint, ColorSpace::Gamma);
            if tint == [u8::MAX; 4] {
                self.draw_layer(layer, &mut band, clear.take(), scratch);
                continue;
            }
            let mut alone = std::mem::take(&mut scratch.layer);
            alone.resize(band.pixels.len(), [0; 4]);
            self.draw_layer(
                layer,
                &mut Surface { area: band.area, pixels: &mut alone },
                Some([0; 4]),
                scratch,
            );
            blend::tint(&mut alone, tint);
            band.clear(clear.take());
            blend::over(self.simd, band.pixels, &alone);
            scratch.layer = alone;
        }
        band.clear(clear);
    }

    fn draw_layer(&self, layer: &LayerPlan, band: &mut Surface, clear: Option<Pixel>, scratch: &mut Scratch) {
        if let Some(blitter) = Blitter::new(&layer.placement, self.bank) {
            return blitter.draw(self.simd, self.resolve(layer, band.area, scratch), band, clear);
        }
        band.clear(clear);
        let sampler = Sampler::new(&layer.placement, self.bank);
        for x0 in (band.area.x0..band.area.x1).step_by(SAMPLED_COLUMNS as usize) {
            let piece = Area { x0, x1: band.area.x1.min(x0 + SAMPLED_COLUMNS), ..band.area };
            sampler.draw(self.simd, self.resolve(layer, piece, scratch), piece, band);
        }
    }

    fn resolve<'s>(&'s self, layer: &LayerPlan, pixels: Area, scratch: &'s mut Scratch) -> Tiles<'s> {
        let area = layer.placement.tiles_under(pixels);
        layer.source.resolve(area, &mut scratch.tiles, &mut scratch.words);
        let terrain = layer.source.is_terrain();
        Tiles { area, resolved: &scratch.tiles, terrain, bank: self.bank, frames: &self.frames }
    }
}

impl Surface<'_> {
    pub fn clear(&mut self, color: Option<Pixel>) {
        if let Some(color) = color {
            self.pixels.fill(color);
        }
    }
}
