//! The `render` command. The picture goes from a back end to the file in strips, so memory does not grow with
//! its height.

mod framing;
mod gpu;
mod output;
mod shrink;

use std::time::Duration;

use anyhow::{Context, Result, bail};
use tilewright::{
    Camera, Color, Interest, Map, ScreenPoint, Sprites, StreamEvent, StreamOptions, Streamer, cpu,
};

use self::framing::Framing;
use self::gpu::GpuPainter;
use self::shrink::Shrinker;
use crate::args::{Backend, RenderArgs};
use crate::progress;

/// The size of a strip, unless that is fewer than [`FEWEST_ROWS`].
const STRIP_BYTES: usize = 4 << 20;
const FEWEST_ROWS: usize = 128;
/// Below this many blended pixels the CPU is done before a GPU has started.
const PIXELS_WORTH_A_GPU: u64 = 32 << 20;

/// What a back end draws.
struct Scene {
    map: Map,
    camera: Camera,
    time: Duration,
}

impl Scene {
    /// A camera for only the pixels from `corner` on.
    fn part(&self, [x, y]: [u32; 2], size: [u32; 2]) -> Camera {
        let corner = self.camera.screen_to_map(ScreenPoint::new(x.into(), y.into()));
        *self.camera.clone().set_viewport(size).pin(corner, ScreenPoint::new(0.0, 0.0))
    }

    /// Loads the generated land that these rows show, and unloads the rest.
    fn load_rows(&mut self, streamer: &mut Streamer, first_row: u32, rows: u32) -> Result<()> {
        let interests =
            Interest::view(&self.map, &self.part([0, first_row], [self.camera.viewport()[0], rows]));
        for event in streamer.wait(&mut self.map, &interests) {
            if let StreamEvent::Failed { rect, message, .. } = event {
                bail!("cannot generate {rect:?}: {message}");
            }
        }
        Ok(())
    }
}

enum Painter {
    Cpu(cpu::Renderer),
    Gpu(Box<GpuPainter>),
}

impl Painter {
    fn new(backend: Backend, camera: &Camera) -> Result<Self> {
        // Without blending, drawing on the CPU costs about what reading the picture back from a GPU does.
        let pixels: u64 = camera.viewport().map(u64::from).iter().product();
        let worth_a_gpu = camera.filter() == tilewright::Filter::Smooth && pixels >= PIXELS_WORTH_A_GPU;
        let gpu = match backend {
            Backend::Gpu => Some(GpuPainter::new().context("no GPU can be used; --backend cpu needs none")?),
            Backend::Auto if worth_a_gpu => GpuPainter::new().ok().filter(GpuPainter::is_hardware),
            Backend::Auto | Backend::Cpu => None,
        };
        Ok(gpu.map_or_else(|| Self::Cpu(cpu::Renderer::new()), |gpu| Self::Gpu(Box::new(gpu))))
    }

    /// Overwrites `strip` with premultiplied rows of the scene.
    fn paint(&mut self, scene: &Scene, first_row: u32, strip: &mut [u8]) -> Result<()> {
        match self {
            Self::Cpu(renderer) => {
                let frame = cpu::Frame::default().time(scene.time).first_row(first_row);
                Ok(renderer.draw(&scene.map, &Sprites::new(), &scene.camera, &frame, strip)?)
            }
            Self::Gpu(painter) => painter.paint(scene, first_row, strip),
        }
    }
}

pub fn run(args: &RenderArgs) -> Result<()> {
    let crate::Opened { mut map, warnings: of_the_file, .. } = crate::open(&args.map)?;
    let warnings = choose_layers(&mut map, args);
    for warning in &warnings {
        eprintln!("warning: {warning}");
    }
    if args.strict && !(warnings.is_empty() && of_the_file.is_empty()) {
        bail!("{}: nothing was drawn, because --strict makes a warning an error", args.map.display());
    }

    let framing = Framing::new(&map, args).with_context(|| args.map.display().to_string())?;
    let background = args.background.unwrap_or(map.background());
    let mut scene = Scene { map, camera: framing.camera, time: Duration::from_millis(args.time) };
    let mut streamer = Streamer::new(StreamOptions::default());
    let mut painter = Painter::new(args.backend, &scene.camera)?;
    let mut shrinker =
        framing.shrink.as_ref().map(|window| Shrinker::new(window, scene.camera.viewport(), framing.size));

    let [width, height] = scene.camera.viewport().map(|side| side as usize);
    let strip_rows = (STRIP_BYTES / (4 * width) / FEWEST_ROWS).max(1) * FEWEST_ROWS;
    let progress = progress::bar("Drawing", height as u64);
    output::write_png(&args.output, framing.size, |write_rows| {
        let mut strip = Vec::new();
        for first_row in (0..height).step_by(strip_rows) {
            let rows = strip_rows.min(height - first_row);
            strip.resize(4 * width * rows, 0);
            scene.load_rows(&mut streamer, first_row as u32, rows as u32)?;
            painter.paint(&scene, first_row as u32, &mut strip)?;
            let finished = match &mut shrinker {
                Some(shrinker) => shrinker.push(&strip),
                None => &mut strip,
            };
            lay_over(finished, background);
            cpu::unpremultiply(finished);
            write_rows(finished)?;
            progress.inc(rows as u64);
        }
        Ok(())
    })
}

/// Puts `background` behind premultiplied pixels. It comes last so that averaging sees the map's edge.
fn lay_over(pixels: &mut [u8], Color { r, g, b, a }: Color) {
    if a == 0 {
        return;
    }
    let behind = [r, g, b, u8::MAX].map(|channel| u32::from(channel) * u32::from(a));
    for pixel in pixels.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < u8::MAX) {
        let showing = u32::from(!pixel[3]);
        *pixel = std::array::from_fn(|at| {
            pixel[at].saturating_add(((behind[at] * showing + 255 * 255 / 2) / (255 * 255)) as u8)
        });
    }
}

/// Applies the layer options, takes parallax away, and warns of names that match nothing.
fn choose_layers(map: &mut Map, args: &RenderArgs) -> Vec<String> {
    let same = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
    let layers: Vec<_> = map.layers().iter().map(|layer| (layer.id(), layer.name().to_owned())).collect();
    for (id, name) in &layers {
        let among = |names: &[String]| names.iter().any(|other| same(name, other));
        let mut layer = map.layer_mut(*id);
        let shown = if args.show_layer.is_empty() { layer.visible() } else { among(&args.show_layer) };
        layer.set_visible(shown && !among(&args.hide_layer)).set_parallax([1.0, 1.0]);
    }
    let names: Vec<&str> = layers.iter().map(|(_, name)| name.as_str()).collect();
    let asked = args.show_layer.iter().chain(&args.hide_layer);
    let unknown = asked.filter(|asked| !names.iter().any(|name| same(name, asked)));
    unknown
        .map(|asked| format!("no layer is named \"{asked}\"; the layers are: {}", names.join(", ")))
        .collect()
}
