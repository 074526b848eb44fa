//! Drawing a scene's levels over each other, a strip at a time, on either back end.

use std::time::Duration;

use anyhow::{Context, Result};
use tilewright::{Camera, Color, Filter, Interest, MapPoint, ScreenPoint, StreamOptions, Streamer, cpu};
use tilewright_demo::Creatures;

use super::gpu::GpuRenderer;
use super::job::{DrawJob, sub_camera};
use crate::shared::args::Backend;
use crate::shared::internals::Area;
use crate::shared::region::Region;
use crate::shared::scene::LoadedLevel;
use crate::shared::streaming;

/// Below this many blended pixels the CPU is done before a GPU has started.
const PIXELS_WORTH_A_GPU: u64 = 32 << 20;

pub enum Renderer {
    Cpu(cpu::Renderer),
    Gpu(Box<GpuRenderer>),
}

impl Renderer {
    pub fn new(backend: Backend, camera: &Camera, has_materials: bool) -> Result<Self> {
        // Without blending, drawing on the CPU costs about what reading the picture back from a GPU does.
        let pixels: u64 = camera.viewport().map(u64::from).iter().product();
        let worth_a_gpu = camera.filter() == Filter::Smooth && pixels >= PIXELS_WORTH_A_GPU;
        let gpu = match backend {
            Backend::Gpu => Some(GpuRenderer::new().context("no GPU can be used; --backend cpu needs none")?),
            Backend::Auto if has_materials => GpuRenderer::new().ok(),
            Backend::Auto if worth_a_gpu => GpuRenderer::new().ok().filter(GpuRenderer::is_hardware),
            Backend::Auto | Backend::Cpu => None,
        };
        Ok(gpu.map_or_else(|| Self::Cpu(cpu::Renderer::new()), |gpu| Self::Gpu(Box::new(gpu))))
    }

    fn draw(&mut self, job: &DrawJob, pixels: &mut [u8]) -> Result<()> {
        match self {
            Self::Cpu(renderer) => {
                let frame = cpu::Frame::default().time(job.time).first_row(job.first_row).keep(job.keep);
                renderer.set_lighting(job.lighting.cloned());
                Ok(renderer.draw(job.map, job.sprites, &job.camera, &frame, pixels)?)
            }
            Self::Gpu(renderer) => renderer.draw(job, pixels),
        }
    }
}

pub struct Compositor {
    /// The levels in drawing order.
    pub levels: Vec<LoadedLevel>,
    pub camera: Camera,
    pub time: Duration,
    /// The colour that the levels are drawn over.
    pub underlay: Color,
    /// Whether each level's own colour fills its bounds.
    pub fills_levels: bool,
    pub renderer: Renderer,
    pub streamer: Streamer,
    /// The demo's sprites. Other maps have none.
    pub creatures: Option<Creatures>,
}

impl Compositor {
    pub fn new(levels: Vec<LoadedLevel>, camera: Camera, renderer: Renderer) -> Self {
        let (time, streamer) = (Duration::ZERO, Streamer::new(StreamOptions::default()));
        let creatures = levels.iter().find_map(|level| Creatures::of(&level.map));
        Self {
            levels,
            camera,
            time,
            underlay: Color::TRANSPARENT,
            fills_levels: false,
            renderer,
            streamer,
            creatures,
        }
    }

    /// Overwrites `strip` with premultiplied rows of the picture.
    pub fn draw(&mut self, first_row: u32, strip: &mut [u8]) -> Result<()> {
        let [width, height] = self.camera.viewport();
        let rows = strip.len() / (4 * width as usize);
        let area = Area::new(0, first_row.into(), width.into(), rows as i64);
        let seen = sub_camera(&self.camera, [0, first_row], [width, rows as u32]);
        self.stream(&seen)?;
        let sprites =
            self.creatures.as_mut().map(|it| it.sprites(&seen, self.time).clone()).unwrap_or_default();
        let mut strip = Strip { area, pixels: strip.as_chunks_mut().0 };
        let under =
            |level: &LoadedLevel| level.bounds.map_or(area, |it| self.on_screen(it).intersection(area));
        let places: Vec<Area> = self.levels.iter().map(under).collect();

        let is_alone = matches!(&self.levels[..], [only] if !only.clipped || places[0] == area);
        let keep = !is_alone || self.fills_levels || self.underlay.a > 0;
        if keep {
            strip.pixels.fill([0; 4]);
            strip.fill(area, self.underlay);
        }
        // What overhangs a level that is not clipped must lie on its neighbours' colours, not under them.
        for (level, &place) in self.levels.iter().zip(&places) {
            if self.fills_levels && !level.clipped {
                strip.fill(place, level.map.background());
            }
        }
        for (level, &place) in self.levels.iter().zip(&places) {
            if self.fills_levels && level.clipped {
                strip.fill(place, level.map.background());
            }
            let shown = if level.clipped { place } else { area };
            if shown.is_empty() {
                continue;
            }
            let camera = match shown.width() == area.width() {
                true => self.camera,
                false => sub_camera(&self.camera, [shown.x0 as u32, 0], [shown.width() as u32, height]),
            };
            let job = DrawJob {
                map: &level.map,
                sprites: &sprites,
                lighting: level.lighting.as_ref(),
                camera,
                time: self.time,
                first_row: shown.y0 as u32,
                keep,
            };
            strip.edit(shown, |pixels| self.renderer.draw(&job, pixels))?;
        }
        Ok(())
    }

    /// The pixels whose centres are in `region`, so that levels which touch neither overlap nor leave a gap.
    fn on_screen(&self, region: Region) -> Area {
        let [[x0, y0], [x1, y1]] = [0, 1].map(|end| {
            let corner = MapPoint::new(region.edges(0)[end] as f64, region.edges(1)[end] as f64);
            let ScreenPoint { x, y } = self.camera.map_to_screen(corner);
            [x, y].map(|at| (at - 0.5).ceil() as i64)
        });
        Area { x0, y0, x1, y1 }
    }

    /// Loads the generated cells that `camera` shows, and unloads the rest.
    fn stream(&mut self, camera: &Camera) -> Result<()> {
        let levels = self.levels.iter_mut().filter(|level| level.map.generator_id().is_some());
        for LoadedLevel { map, lighting, .. } in levels {
            // Lights shine into the picture from around it.
            let trimmed = |it: Interest| if lighting.is_some() { it } else { it.without_margin() };
            let interests: Vec<_> = Interest::view(map, camera).into_iter().map(trimmed).collect();
            streaming::load(&mut self.streamer, map, &interests)?;
        }
        Ok(())
    }
}

/// Whole rows of the picture, premultiplied.
struct Strip<'a> {
    area: Area,
    pixels: &'a mut [[u8; 4]],
}

impl Strip<'_> {
    fn rows(&mut self, part: Area) -> impl Iterator<Item = &mut [[u8; 4]]> {
        let rows = self.pixels.chunks_exact_mut(self.area.width()).skip((part.y0 - self.area.y0) as usize);
        rows.take(part.height()).map(move |row| &mut row[part.x0 as usize..part.x1 as usize])
    }

    /// Lays a colour over `part`.
    fn fill(&mut self, part: Area, color: Color) {
        if color.a > 0 && !part.is_empty() {
            let top = premultiplied(color);
            self.rows(part).flatten().for_each(|pixel| *pixel = over(top, *pixel));
        }
    }

    /// Lets `edit` change the pixels of `part`, which it gets as whole rows.
    fn edit(&mut self, part: Area, edit: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<()> {
        if part == self.area {
            return edit(self.pixels.as_flattened_mut());
        }
        let mut copy: Vec<[u8; 4]> = self.rows(part).flat_map(|row| &*row).copied().collect();
        edit(copy.as_flattened_mut())?;
        self.rows(part).zip(copy.chunks_exact(part.width())).for_each(|(row, new)| row.copy_from_slice(new));
        Ok(())
    }
}

fn multiply(one: u8, other: u8) -> u8 {
    ((u32::from(one) * u32::from(other) + 127) / 255) as u8
}

pub fn premultiplied(Color { r, g, b, a }: Color) -> [u8; 4] {
    [r, g, b, u8::MAX].map(|channel| multiply(channel, a))
}

pub fn over(top: [u8; 4], below: [u8; 4]) -> [u8; 4] {
    std::array::from_fn(|at| top[at].saturating_add(multiply(below[at], !top[3])))
}

/// Puts `background` behind premultiplied pixels.
pub fn put_behind(pixels: &mut [u8], background: Color) {
    if background.a > 0 {
        let backdrop = premultiplied(background);
        let pixels = pixels.as_chunks_mut::<4>().0.iter_mut();
        pixels.filter(|pixel| pixel[3] < u8::MAX).for_each(|pixel| *pixel = over(*pixel, backdrop));
    }
}
