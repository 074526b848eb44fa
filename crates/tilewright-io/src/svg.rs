//! An SVG file as pixels, at the size that it gives itself. It is never allowed to read another file.

use std::io::{Cursor, Read};
use std::sync::Mutex;

use flate2::read::GzDecoder;
use image::{ImageFormat, ImageReader};
use quick_xml::events::Event;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{ImageHrefResolver, ImageKind, Options, Tree, roxmltree};
use tilewright_core::Image;

use crate::error::excerpt;
use crate::images::{Fault, Images};
use crate::limits;

/// Qt's, which Tiled draws with.
const DPI: f32 = 90.0;

/// The picture, and what of it is left out.
pub(crate) fn decode(bytes: &[u8], images: &mut Images) -> Result<(Image, Vec<String>), Fault> {
    let text = text_of(bytes)?;
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&text, options).map_err(not_svg)?;
    let has_text = document.descendants().any(|node| node.has_tag_name("text"));

    let (warnings, images) = (Mutex::new(Vec::new()), Mutex::new(images));
    let leave_out = |what: String| warnings.lock().into_iter().for_each(|mut all| all.push(what.clone()));
    let image_href_resolver = ImageHrefResolver {
        resolve_data: Box::new(|_, data, _| {
            let image = embedded(data, &mut **images.lock().ok()?);
            image.map_err(|cause| leave_out(format!("an embedded image is left out: {cause}"))).ok()
        }),
        resolve_string: Box::new(|name, _| {
            leave_out(format!(
                "the linked image \"{}\" is left out: embed it in the SVG file",
                excerpt(name)
            ));
            None
        }),
    };
    if has_text && cfg!(not(feature = "text")) {
        leave_out("its text is left out: that needs the Cargo feature `text`".into());
    }
    let options =
        Options { dpi: DPI, max_depth: limits::NESTING as u32, image_href_resolver, ..Options::default() };
    #[cfg(feature = "text")]
    let options = if has_text { with_fonts(options) } else { options };
    let tree = Tree::from_xmltree(&document, &options).map_err(not_svg)?;
    drop(options);

    let own = [tree.size().width(), tree.size().height()];
    let [width, height] = [("width", own[0]), ("height", own[1])].map(|(name, pixels)| {
        // Qt takes a point for a pixel here, and drops a fraction.
        let in_points = document.root_element().attribute(name).is_some_and(|it| it.trim().ends_with("pt"));
        ((if in_points { pixels * 72.0 / DPI } else { pixels } + 0.001) as u32).max(1)
    });
    images.into_inner().map_err(not_svg)?.make_room(width, height)?;
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| "the image is too wide".to_owned())?;
    resvg::render(
        &tree,
        Transform::from_scale(width as f32 / own[0], height as f32 / own[1]),
        &mut pixmap.as_mut(),
    );
    let image =
        Image::from_rgba(width, height, pixmap.take_demultiplied()).map_err(|error| error.to_string())?;
    Ok((image, warnings.into_inner().unwrap_or_default()))
}

fn not_svg(error: impl std::fmt::Display) -> Fault {
    Fault::Damaged(format!("the SVG cannot be read: {}", excerpt(&error.to_string())))
}

fn text_of(bytes: &[u8]) -> Result<String, Fault> {
    let plain: Box<dyn Read> =
        if bytes.starts_with(&[0x1f, 0x8b]) { Box::new(GzDecoder::new(bytes)) } else { Box::new(bytes) };
    let mut text = String::new();
    let mut stream = encoding_rs_io::DecodeReaderBytes::new(plain).take(limits::SVG_BYTES + 1);
    stream.read_to_string(&mut text).map_err(not_svg)?;
    if text.len() as u64 > limits::SVG_BYTES {
        return Err(
            format!("the SVG is too long: {} MiB is the most", limits::SVG_BYTES / limits::MIB).into()
        );
    }
    check_nesting(&text)?;
    Ok(text)
}

/// The XML parser recurses, and would overflow the stack.
fn check_nesting(text: &str) -> Result<(), Fault> {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(text), 0usize);
    while depth <= limits::NESTING {
        match reader.read_event().map_err(not_svg)? {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            // Entities can hold elements too.
            Event::DocType(entities) => depth += entities.matches('<').count(),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
    Err(format!("the SVG is nested too deeply: {} levels is the most", limits::NESTING).into())
}

fn embedded(data: std::sync::Arc<Vec<u8>>, images: &mut Images) -> Result<ImageKind, String> {
    let format = image::guess_format(&data).ok();
    let kind = match format {
        Some(ImageFormat::Png) => ImageKind::PNG,
        Some(ImageFormat::Jpeg) => ImageKind::JPEG,
        Some(ImageFormat::Gif) => ImageKind::GIF,
        Some(ImageFormat::WebP) => ImageKind::WEBP,
        _ => return Err("it is not a PNG, JPEG, GIF or WebP image".into()),
    };
    let reader =
        ImageReader::new(Cursor::new(&**data)).with_guessed_format().map_err(|error| error.to_string())?;
    let (width, height) = reader.into_dimensions().map_err(|error| error.to_string())?;
    images.make_room(width, height)?;
    Ok(kind(data))
}

#[cfg(feature = "text")]
fn with_fonts(mut options: Options<'_>) -> Options<'_> {
    use resvg::usvg::FontStyle;

    use crate::text::fonts;

    options.fontdb = fonts::INSTALLED.clone();
    options.font_family = "sans-serif".into();
    options.font_resolver.select_font = Box::new(|font, database| {
        let family = font.families().first().map(ToString::to_string).unwrap_or_default();
        fonts::select(
            database,
            family.trim_matches('"'),
            font.weight() >= 600,
            font.style() != FontStyle::Normal,
        )
    });
    options
}
