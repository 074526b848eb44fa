//! Drawing all layers of one band of the picture.

use std::ops::Range;

use fearless_simd::Level;
use tilewright_core::area::Area;
use tilewright_core::overview::{FarView, Overview};
use tilewright_core::plan::{
    self, Clip, Clock, DisplayTile, GridPlan, Plan, QuadRun, Shading, SpriteBatch, TileAtlasData, interleave,
    texel,
};
use tilewright_core::{Blend, ColorSpace, Error};

use crate::blit::Blitter;
use crate::fused::FusedPlan;
use crate::light::LightMap;
use crate::quads::Quads;
use crate::sample::Sampler;
use crate::{Pixel, blend, colors, far};

/// A turned band crosses a tall box of tiles, so it is sampled in pieces this wide.
const SAMPLED_COLUMNS: i64 = 128;

/// One thread's working space.
#[derive(Default)]
pub struct Scratch {
    words: Vec<u32>,
    tiles: Vec<DisplayTile>,
    tints: Vec<DisplayTile>,
    /// A tinted layer is drawn alone here first, so that the parts of a terrain fade as one.
    layer: Vec<Pixel>,
    row: Vec<Pixel>,
    /// The lit layers are drawn here, apart from what is under them.
    lit: Vec<Pixel>,
    /// The texels of a fused run's levels.
    texels: [Vec<Pixel>; 2],
}

/// Some of a layer's display tiles, and the images that they refer to.
#[derive(Clone, Copy)]
pub struct Tiles<'a> {
    pub area: Area,
    pub resolved: &'a [DisplayTile],
    pub terrain: bool,
    pub atlas_data: &'a TileAtlasData,
    /// The slot that each animation shows.
    pub frames: &'a [u32],
    /// The tints of the cells of `area` and of one more column and row, or none if they are all white.
    pub tints: &'a [DisplayTile],
}

/// Pixels of the screen and where they are kept.
pub struct Surface<'a> {
    pub area: Area,
    pub pixels: &'a mut [Pixel],
    /// The part of `area` that may be drawn on.
    pub clip: Clip,
}

/// A step of the plan, with all that its bands need.
enum Step<'a> {
    Tiles(&'a GridPlan<'a>),
    Colors(&'a GridPlan<'a>, Shading),
    /// An index into the scene's lists, and some of that list's quads.
    Quads(usize, Range<usize>),
    Overview(Box<far::FarDraw>),
    /// A fused run, and a scene that draws each of its levels.
    Fused(&'a FusedPlan<'a>, Vec<Scene<'a>>),
}

pub struct Scene<'a> {
    atlas_data: &'a TileAtlasData,
    clip: Clip,
    steps: Vec<Step<'a>>,
    lists: Vec<Quads>,
    /// The steps that are lit, as far as they blend in the normal way.
    lit: Range<usize>,
    pub light: Option<LightMap>,
    frames: Vec<u32>,
    /// The colour to clear to, or `None` to draw over what is there.
    background: Option<Pixel>,
    simd: Level,
}

impl<'a> Scene<'a> {
    /// The runs of `fused` replace their steps. It waits for the overview's pages, so that the picture is exact, and
    /// fails if a generator does.
    pub fn new(
        plan: &'a Plan<'a>,
        fused: &'a [FusedPlan<'a>],
        overview: &mut Overview,
        clock: &Clock,
        background: Option<Pixel>,
    ) -> Result<Self, Error> {
        let (frames, mut batch) = (plan.atlas_data.frames_at(clock), SpriteBatch::default());
        let mut scene = Self {
            atlas_data: plan.atlas_data,
            clip: plan.clip,
            steps: Vec::new(),
            lists: Vec::new(),
            lit: usize::MAX..usize::MAX,
            light: None,
            frames,
            background,
            simd: Level::new(),
        };
        for (at, step) in plan.steps.iter().enumerate() {
            for (end, first_step) in
                [(&mut scene.lit.start, plan.lit.start), (&mut scene.lit.end, plan.lit.end)]
            {
                *end = if at == first_step { scene.steps.len() } else { *end };
            }
            if let Some(run) = fused.iter().find(|run| run.steps.contains(&at)) {
                if at == run.steps.start {
                    let levels = run
                        .levels
                        .iter()
                        .map(|(_, plan)| Self::new(plan, &[], overview, clock, Some([0; 4])));
                    scene.steps.push(Step::Fused(run, levels.collect::<Result<_, _>>()?));
                }
                continue;
            }
            match step {
                plan::Step::Grid(layer) => {
                    scene.steps.push(layer.shading.map_or(Step::Tiles(layer), |it| Step::Colors(layer, it)));
                }
                plan::Step::Quads(tiles, None) => scene.add_quads(Quads::tiles(tiles, clock)),
                plan::Step::Quads(tiles, Some(sprites)) => scene.add_sorted(
                    Quads::tiles(tiles, clock),
                    tiles.base_shift,
                    Quads::sprites(sprites, &mut batch, clock),
                ),
                plan::Step::Sprites(sprites) => scene.add_quads(Quads::sprites(sprites, &mut batch, clock)),
                plan::Step::Overview(view) => scene.add_overview(overview, view)?,
                // Cells are read in place, so none is ever missing.
                plan::Step::Fallback(_) => {}
            }
        }
        Ok(scene)
    }

    fn add_overview(&mut self, overview: &mut Overview, view: &FarView) -> Result<(), Error> {
        if let Some(far_draw) = overview.select_pages(view, true, |_, page, _| Some((page.clone(), true))) {
            far_draw.check()?;
            self.steps.push(Step::Overview(Box::new(far_draw)));
        }
        Ok(())
    }

    fn add_quads(&mut self, quads: Quads) {
        self.steps.push(Step::Quads(self.lists.len(), quads.all()));
        self.lists.push(quads);
    }

    fn add_sorted(&mut self, tiles: Quads, tile_shift: f64, sprites: Quads) {
        let first = self.lists.len();
        self.steps.extend(interleave(&tiles.bases, tile_shift, &sprites.bases, &..).map(|stretch| {
            match stretch {
                QuadRun::Tiles(range) => Step::Quads(first, range),
                QuadRun::Sprites(range) => Step::Quads(first + 1, range),
            }
        }));
        self.lists.extend([tiles, sprites]);
    }

    /// Overwrites `pixels` with those of `area`.
    pub fn draw(&self, area: Area, pixels: &mut [Pixel], scratch: &mut Scratch) {
        let Some(light) = &self.light else {
            return self.draw_steps(&self.steps, (area, pixels), self.background, scratch);
        };
        let is_lit = |at: usize| self.lit.contains(&at) && self.blend_of(&self.steps[at]) == Blend::Normal;
        let (mut alone, mut start) = (std::mem::take(&mut scratch.lit), 0);
        alone.resize(pixels.len(), [0; 4]);
        self.background.inspect(|&color| pixels.fill(color));
        while start < self.steps.len() {
            let end =
                (start..self.steps.len()).find(|&at| is_lit(at) != is_lit(start)).unwrap_or(self.steps.len());
            if is_lit(start) {
                self.draw_steps(&self.steps[start..end], (area, &mut alone), Some([0; 4]), scratch);
                light.multiply(area, &mut alone);
                blend::over_with_glow(pixels, &alone);
            } else {
                self.draw_steps(&self.steps[start..end], (area, pixels), None, scratch);
            }
            start = end;
        }
        scratch.lit = alone;
    }

    fn blend_of(&self, step: &Step) -> Blend {
        match step {
            Step::Tiles(layer) | Step::Colors(layer, _) => layer.blend,
            Step::Quads(list, _) => self.lists[*list].blend,
            Step::Overview(far_draw) => far_draw.blend,
            Step::Fused(..) => Blend::Normal,
        }
    }

    /// The band is cleared as late as possible, because an opaque bottom layer spares that.
    fn draw_steps(
        &self,
        steps: &[Step],
        (area, pixels): (Area, &mut [Pixel]),
        mut clear: Option<Pixel>,
        scratch: &mut Scratch,
    ) {
        let clip = Clip { pixels: self.clip.pixels.intersection(area), ..self.clip };
        let mut band = Surface { area, pixels, clip };
        for step in steps {
            if !matches!(step, Step::Tiles(_)) {
                band.clear(clear.take());
            }
            let is_sprites = matches!(step, Step::Quads(list, _) if self.lists[*list].are_sprites);
            band.clip = if is_sprites { Clip::none(area) } else { clip };
            match step {
                Step::Tiles(layer) => self.draw_tiles(layer, &mut band, clear.take(), scratch),
                &Step::Colors(layer, shading) => {
                    for piece in pieces(clip.pixels) {
                        colors::draw(
                            self.simd,
                            (layer, shading),
                            piece,
                            &mut band,
                            (&mut scratch.tiles, &mut scratch.words),
                        );
                    }
                }
                Step::Quads(list, range) => {
                    self.lists[*list].draw(self.simd, range.clone(), &mut band, &mut scratch.row)
                }
                Step::Overview(far_draw) => far::draw(self.simd, far_draw, &mut band),
                Step::Fused(run, levels) => {
                    let mut texels = std::mem::take(&mut scratch.texels);
                    let columns = if run.is_upright() { i64::MAX } else { SAMPLED_COLUMNS };
                    for piece in pieces_of(clip.pixels, columns) {
                        let draw = |level: usize, area, texels: &mut [Pixel]| {
                            levels[level].draw(area, texels, scratch)
                        };
                        run.draw(self.simd, piece, draw, &mut band, &mut texels);
                    }
                    scratch.texels = texels;
                }
            }
        }
        band.clear(clear);
    }

    fn draw_tiles(&self, layer: &GridPlan, band: &mut Surface, clear: Option<Pixel>, scratch: &mut Scratch) {
        let tint = texel(layer.tint, ColorSpace::Gamma);
        if tint == [u8::MAX; 4] && layer.blend == Blend::Normal {
            return self.draw_layer(layer, band, clear, scratch);
        }
        let mut alone = std::mem::take(&mut scratch.layer);
        alone.resize(band.pixels.len(), [0; 4]);
        self.draw_layer(layer, &mut Surface { pixels: &mut alone, ..*band }, Some([0; 4]), scratch);
        blend::tint(&mut alone, tint);
        band.clear(clear);
        blend::composite(self.simd, layer.blend, band.pixels, &alone);
        scratch.layer = alone;
    }

    fn draw_layer(&self, layer: &GridPlan, band: &mut Surface, clear: Option<Pixel>, scratch: &mut Scratch) {
        let is_tinted =
            layer.tints.is_some_and(|it| it.tints_near(layer.placement.tiles_under(band.area)).is_some());
        let blitter = Blitter::new(&layer.placement, self.atlas_data);
        if let Some(blitter) = blitter.filter(|_| band.clip.turned.is_none() && !is_tinted) {
            return blitter.draw(self.simd, self.resolve(layer, band.clip.pixels, scratch), band, clear);
        }
        band.clear(clear);
        let sampler = Sampler::new(layer, self.atlas_data);
        for piece in pieces(band.clip.pixels) {
            sampler.draw(self.simd, self.resolve(layer, piece, scratch), piece, band);
        }
    }

    fn resolve<'s>(&'s self, layer: &GridPlan, pixels: Area, scratch: &'s mut Scratch) -> Tiles<'s> {
        let area = layer.placement.tiles_under(pixels);
        layer.source.resolve(area, &mut scratch.tiles, &mut scratch.words);
        let terrain = layer.source.is_terrain();
        if terrain && self.atlas_data.has_animated_parts() {
            scratch.tiles.iter_mut().for_each(|tile| *tile = tile.with_frames(&self.frames));
        }
        scratch.tints.clear();
        if let Some(tints) = layer.tints.and_then(|it| it.tints_near(area)) {
            tints.resolve(area.grown(0, 1), &mut scratch.tints, &mut scratch.words);
        }
        let Self { atlas_data, frames, .. } = self;
        Tiles { area, resolved: &scratch.tiles, terrain, atlas_data, frames, tints: &scratch.tints }
    }
}

fn pieces(band: Area) -> impl Iterator<Item = Area> {
    pieces_of(band, SAMPLED_COLUMNS)
}

fn pieces_of(band: Area, columns: i64) -> impl Iterator<Item = Area> {
    let columns = columns.min(band.x1 - band.x0).max(1);
    let starts = (band.x0..band.x1).step_by(columns as usize);
    starts.map(move |x0| Area { x0, x1: band.x1.min(x0 + columns), ..band })
}

impl Surface<'_> {
    /// The pixels from `x0`, `y` that lie under `row`, and `row` itself, both cut to the clip.
    #[inline]
    pub fn under<'r>(&mut self, x0: i64, y: i64, row: &'r [Pixel]) -> (&mut [Pixel], &'r [Pixel]) {
        let (columns, x1) = (self.clip.columns(y), x0 + row.len() as i64);
        let start = columns.start.clamp(x0, x1);
        let kept = (start - x0) as usize..(columns.end.clamp(start, x1) - x0) as usize;
        (&mut self.pixels[self.area.index(x0, y)..][kept.clone()], &row[kept])
    }

    pub fn clear(&mut self, color: Option<Pixel>) {
        if let Some(color) = color {
            self.pixels.fill(color);
        }
    }
}
