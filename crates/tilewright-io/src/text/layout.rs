//! Text into glyphs at their places: font fallback, shaping, bidirectional order, line breaks and alignment.

use std::ops::Range;

use harfrust::{Buffer, Direction, Feature, ShapeOptions, ShaperFont, Tag};
use skrifa::GlyphId;
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_script::{Script, UnicodeScript};

use super::fonts::{Face, Fonts};
use super::style::Style;

/// Places are in pixels from the top left corner of the box.
#[derive(Default)]
pub(super) struct Block {
    /// The first is that of the style's family.
    pub faces: Vec<Face>,
    pub lines: Vec<Line>,
    /// The first character that no font has.
    pub missing: Option<char>,
}

pub(super) struct Line {
    pub glyphs: Vec<Glyph>,
    pub span: Range<f32>,
    pub baseline: f32,
}

pub(super) struct Glyph {
    /// An index into the block's faces.
    pub face: usize,
    pub id: GlyphId,
    /// From the left of the box, and down from the baseline.
    pub at: [f32; 2],
    advance: f32,
    /// Where its text starts in the paragraph.
    byte: usize,
}

/// Characters that are shaped together.
struct Run {
    bytes: Range<usize>,
    face: usize,
    script: Option<Script>,
}

struct Shaper<'a> {
    fonts: &'a mut Fonts,
    style: &'a Style<'a>,
    block: Block,
}

pub(super) fn lay_out(fonts: &mut Fonts, text: &str, style: &Style<'_>, [width, height]: [f32; 2]) -> Block {
    let Some(face) = fonts.family(style.family, style.bold, style.italic) else { return Block::default() };
    let mut shaper = Shaper { fonts, style, block: Block { faces: vec![face], ..Block::default() } };
    let mut bottom = 0.0;
    'box_is_full: for paragraph in text.split(['\n', '\u{2028}', '\u{2029}']) {
        let paragraph = paragraph.replace(char::is_control, " ");
        // In Tiled a paragraph runs from left to right, whichever script it starts with.
        let bidi = ParagraphBidiInfo::new(&paragraph, Some(Level::ltr()));
        let whole = 0..paragraph.len();
        let lines =
            if style.wrap { wrap(&paragraph, &shaper.shape(&bidi, whole), width) } else { vec![whole] };
        for bytes in lines {
            let justify = style.justify && bytes.end < paragraph.len();
            let end = bytes.start + paragraph[bytes.clone()].trim_end().len();
            let mut glyphs = shaper.shape(&bidi, bytes.start..end);
            let span = place(&mut glyphs, &paragraph, width, style.align[0], justify);
            let [ascent, descent, pitch] = shaper.line_metrics(&glyphs);
            let baseline = if shaper.block.lines.is_empty() { ascent } else { bottom + pitch - descent };
            shaper.block.lines.push(Line { glyphs, span, baseline });
            bottom = baseline + descent;
            // Qt stops here too, so text that is too long shows its start, however it is aligned.
            if bottom >= height {
                break 'box_is_full;
            }
        }
    }
    let top = (style.align[1] * (height - bottom)).round();
    shaper.block.lines.iter_mut().for_each(|line| line.baseline += top);
    shaper.block
}

/// The bytes of each line. White space at the end of one may hang past `width`.
fn wrap(paragraph: &str, glyphs: &[Glyph], width: f32) -> Vec<Range<usize>> {
    let (mut advances, mut may_break) = (vec![0.0; paragraph.len()], vec![false; paragraph.len() + 1]);
    glyphs.iter().for_each(|glyph| advances[glyph.byte] += glyph.advance);
    unicode_linebreak::linebreaks(paragraph).for_each(|(byte, _)| may_break[byte] = true);
    let (mut lines, mut start) = (Vec::new(), 0);
    while lines.is_empty() || start < paragraph.len() {
        let (mut pen, mut word, mut end) = (0.0, None, paragraph.len());
        for (offset, char) in paragraph[start..].char_indices() {
            let byte = start + offset;
            word = (offset > 0 && may_break[byte]).then_some(byte).or(word);
            pen += advances[byte];
            if pen > width && offset > 0 && advances[byte] > 0.0 && !char.is_whitespace() {
                end = word.unwrap_or(byte);
                break;
            }
        }
        lines.push(start..end);
        start = end;
    }
    lines
}

/// Moves a line's glyphs to their places across the box, and gives the span that they fill.
fn place(glyphs: &mut [Glyph], paragraph: &str, width: f32, align: f32, justify: bool) -> Range<f32> {
    let stretches = |glyph: &Glyph| justify && paragraph[glyph.byte..].starts_with(' ');
    let spare = width - glyphs.iter().map(|glyph| glyph.advance).sum::<f32>();
    let stretch = spare.max(0.0) / glyphs.iter().filter(|glyph| stretches(glyph)).count().max(1) as f32;
    let mut pen = align * spare;
    for glyph in glyphs {
        glyph.at[0] += pen;
        pen += glyph.advance + if stretches(glyph) { stretch } else { 0.0 };
    }
    align * spare..pen
}

impl Shaper<'_> {
    /// The glyphs of one line, from left to right.
    fn shape(&mut self, bidi: &ParagraphBidiInfo<'_>, line: Range<usize>) -> Vec<Glyph> {
        let mut glyphs = Vec::new();
        if line.is_empty() {
            return glyphs;
        }
        let (levels, stretches) = bidi.visual_runs(line);
        for bytes in stretches {
            let right_to_left = levels[bytes.start].is_rtl();
            let mut runs = self.runs(bidi.text, bytes);
            if right_to_left {
                runs.reverse();
            }
            runs.iter().for_each(|run| self.shape_run(bidi.text, run, right_to_left, &mut glyphs));
        }
        glyphs
    }

    /// Splits text wherever its font or its script changes.
    fn runs(&mut self, paragraph: &str, bytes: Range<usize>) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for (offset, char) in paragraph[bytes.clone()].char_indices() {
            let (start, script) = (bytes.start + offset, char.script());
            // Accents, joiners and variation selectors belong to the letter before them.
            let base = runs.last().filter(|_| script == Script::Inherited);
            let face = base.map_or_else(|| self.face_of(char), |run| run.face);
            let script = Some(script).filter(|it| !matches!(it, Script::Common | Script::Inherited));
            match runs.last_mut() {
                Some(run) if run.face == face && script.zip(run.script).is_none_or(|(a, b)| a == b) => {
                    run.bytes.end = start + char.len_utf8();
                    run.script = run.script.or(script);
                }
                _ => runs.push(Run { bytes: start..start + char.len_utf8(), face, script }),
            }
        }
        runs
    }

    fn face_of(&mut self, char: char) -> usize {
        let faces = &mut self.block.faces;
        if char.is_whitespace() || faces[0].font.charmap().map_unicode(char).is_some() {
            return 0;
        }
        let Some(face) = self.fonts.fallback(char, self.style.bold, self.style.italic) else { return 0 };
        faces.iter().position(|other| other.id == face.id).unwrap_or_else(|| {
            faces.push(face);
            faces.len() - 1
        })
    }

    fn shape_run(&mut self, paragraph: &str, run: &Run, right_to_left: bool, glyphs: &mut Vec<Glyph>) {
        let font = &self.block.faces[run.face].font;
        let mut buffer = Buffer::new();
        buffer.push_str(&paragraph[run.bytes.clone()]);
        buffer.set_direction(if right_to_left { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.guess_segment_properties();
        let features = [Feature::new(Tag::new(b"kern"), self.style.kerning.into(), ..)];
        if harfrust::shape(&ShaperFont::new(font), &mut buffer, ShapeOptions::new().features(&features))
            .is_err()
        {
            return;
        }
        let pixels = |units: i32| units as f32 * self.style.size / f32::from(font.units_per_em());
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let (id, byte) = (GlyphId::new(info.glyph_id), run.bytes.start + info.cluster as usize);
            if id == GlyphId::NOTDEF && self.block.missing.is_none() {
                self.block.missing = paragraph[byte..].chars().next().filter(|char| !char.is_whitespace());
            }
            let at = [pixels(position.x_offset), -pixels(position.y_offset)];
            glyphs.push(Glyph { face: run.face, id, at, advance: pixels(position.x_advance), byte });
        }
    }

    /// A line's ascent, descent and distance from the last, in whole pixels: the largest among its fonts.
    fn line_metrics(&self, glyphs: &[Glyph]) -> [f32; 3] {
        let faces = self.block.faces.iter().enumerate();
        let used = faces.filter(|&(index, _)| index == 0 || glyphs.iter().any(|glyph| glyph.face == index));
        let lines = used.filter_map(|(_, face)| face.font.metrics().scaled_f32(self.style.size).h_line());
        lines.fold([1.0, 0.0, 1.0], |[ascent, descent, pitch]: [f32; 3], line| {
            let (above, below) = (line.ascender, line.descender.abs());
            [
                ascent.max(above.ceil()),
                descent.max(below.ceil()),
                pitch.max((above + below + line.line_gap).round()),
            ]
        })
    }
}
