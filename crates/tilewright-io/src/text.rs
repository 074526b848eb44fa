//! The pixels of Tiled's text objects.
//!
//! As in Qt, which Tiled draws with, lines break between words or else anywhere, and the box cuts off the rest.

#[cfg(feature = "text")]
pub(crate) mod fonts;
#[cfg(feature = "text")]
mod layout;
#[cfg(feature = "text")]
mod paint;
#[cfg(feature = "text")]
mod style;
#[cfg(all(test, feature = "text"))]
mod tests;

use std::path::Path;

use tilewright_core::{Image, Properties};

use crate::LoadError;
use crate::reader::Session;

/// The picture of a [`Shape::Text`](tilewright_core::Shape::Text) of the map at `path`, unless nothing of it shows.
///
/// The picture starts at the top left corner of the object's box, and has its `size` rounded up.
#[cfg(feature = "text")]
pub(crate) fn rasterise(
    session: &mut Session,
    path: &Path,
    text: &str,
    style: &Properties,
    size: [f64; 2],
) -> Result<Option<Image>, LoadError> {
    use crate::error::excerpt;
    use crate::limits;

    let (style, [width, height]) = (style::Style::read(style), size.map(|side| side.ceil() as u32));
    if width == 0 || height == 0 || text.is_empty() {
        return Ok(None);
    }
    let refused = |cause: String| LoadError::new(path, format!("the text \"{}\": {cause}", excerpt(text)));
    if text.len() > limits::TEXT_BYTES {
        return Err(refused(format!("it is too long: {} bytes is the most", limits::TEXT_BYTES)));
    }
    if text.chars().count() as f32 * style.size.powi(2) > limits::GLYPH_PIXELS as f32 {
        let most = limits::GLYPH_PIXELS;
        return Err(refused(format!("its letters are too large: {most} pixels in all is the most")));
    }
    if width.max(height) > limits::TEXT_SIDE {
        return Err(refused(format!(
            "its box is {width}x{height}, and {} pixels is the most",
            limits::TEXT_SIDE
        )));
    }
    session.images.make_room(width, height).map_err(refused)?;
    let block = layout::lay_out(&mut session.fonts, text, &style, size.map(|side| side as f32));
    if let Some(missing) = block.missing {
        let cause = format!("no installed font has \"{missing}\" (U+{:04X})", u32::from(missing));
        session.warn(path, format_args!("the text \"{}\": {cause}", excerpt(text)));
    }
    Ok(paint::paint(&block, &style, [width as u16, height as u16]))
}

/// Draws short labels, in a built-in font wherever that has the letters.
#[cfg(feature = "text")]
#[derive(Default)]
pub struct Typesetter(fonts::Fonts);

#[cfg(feature = "text")]
impl Typesetter {
    /// One line in black with `size` pixels to an em, in an image just as wide, unless nothing of it shows.
    pub fn line(&mut self, text: &str, size: f32) -> Option<Image> {
        let (defaults, height) = (Properties::default(), (1.25 * size).ceil());
        let style = style::Style { family: "Hack", size, align: [0.0, 0.5], ..style::Style::read(&defaults) };
        let block = layout::lay_out(&mut self.0, text, &style, [0.0, height]);
        let width = block.lines.first()?.span.end.ceil().max(1.0);
        paint::paint(&block, &style, [width as u16, height as u16])
    }
}

#[cfg(not(feature = "text"))]
pub(crate) fn rasterise(
    _: &mut Session,
    path: &Path,
    _: &str,
    _: &Properties,
    _: [f64; 2],
) -> Result<Option<Image>, LoadError> {
    Err(LoadError::new(path, "drawing text objects needs the Cargo feature `text`"))
}
