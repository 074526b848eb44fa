//! Placed glyphs into pixels.

use skrifa::{DrawMemory, PathSink, ScalerFont};
use tilewright_core::{Color, Image};
use vello_cpu::kurbo::{Affine, BezPath, Rect, Stroke};
use vello_cpu::{Pixmap, RenderContext, Resources};

use super::layout::Block;
use super::style::Style;

/// How a font with no italic leans, and how much a font with no bold thickens, in ems. Both are FreeType's.
const SLANT: f32 = 0.21;
const BOLD_STROKE: f32 = 1.0 / 24.0;

pub(super) fn paint(block: &Block, style: &Style<'_>, [width, height]: [u16; 2]) -> Option<Image> {
    let scalers: Vec<_> =
        block.faces.iter().map(|face| ScalerFont::unhinted(face.font.clone(), Some(style.size))).collect();
    let metrics = scalers.first()?.style_metrics();
    let bars = [
        style.underline.then(|| metrics.underline().map_or(-0.1 * style.size, |bar| bar.position).min(-1.0)),
        style.strikeout.then(|| metrics.strike_through().map_or(0.3 * style.size, |bar| bar.position)),
    ];
    let thickness = metrics.underline().map_or(0.0, |bar| bar.thickness).round().max(1.0);
    let shown = -4.0 * style.size..f32::from(width) + 4.0 * style.size;

    let mut context = RenderContext::new(width, height);
    context.set_stroke(Stroke::new((BOLD_STROKE * style.size).into()));
    for line in &block.lines {
        for glyph in line.glyphs.iter().filter(|glyph| shown.contains(&glyph.at[0])) {
            let (face, mut outline) = (&block.faces[glyph.face], Outline(BezPath::new()));
            let drawn =
                scalers[glyph.face].outline(glyph.id).map(|it| it.draw(DrawMemory::Scratch, &mut outline));
            let Some(Ok(_)) = drawn else { continue };
            let slant = if style.italic && !face.italic { SLANT } else { 0.0 };
            let place = [1.0, 0.0, slant, -1.0, glyph.at[0], line.baseline + glyph.at[1]];
            context.set_transform(Affine::new(place.map(f64::from)));
            context.fill_path(&outline.0);
            if style.bold && !face.bold {
                context.stroke_path(&outline.0);
            }
        }
        context.reset_transform();
        for top in bars.into_iter().flatten().map(|above| line.baseline - above.round()) {
            let [left, right] = [line.span.start, line.span.end].map(|x| x.clamp(0.0, width.into()).into());
            context.fill_rect(&Rect::new(left, top.into(), right, (top + thickness).into()));
        }
    }
    let mut pixmap = Pixmap::new(width, height);
    context.flush();
    context.render(&mut pixmap, &mut Resources::new());

    // The colour comes last, so that it is exact, and even where glyphs overlap.
    let pixels = pixmap.data_as_u8_slice().as_chunks::<4>().0;
    pixels.iter().any(|pixel| pixel[3] > 0).then(|| {
        Image::from_fn(width.into(), height.into(), |x, y| {
            let covered = pixels[y as usize * usize::from(width) + x as usize][3];
            Color { a: (u16::from(covered) * u16::from(style.color.a)).div_ceil(255) as u8, ..style.color }
        })
    })
}

struct Outline(BezPath);

impl PathSink for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to((x1, y1), (x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to((x1, y1), (x2, y2), (x, y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}
