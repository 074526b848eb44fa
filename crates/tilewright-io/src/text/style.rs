//! A text object's style, with Tiled's defaults.

use tilewright_core::{Color, Properties, Property};

pub(super) struct Style<'a> {
    pub family: &'a str,
    /// In pixels to an em.
    pub size: f32,
    pub color: Color,
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub strikeout: bool,
    pub kerning: bool,
    pub wrap: bool,
    pub justify: bool,
    /// The share of the box's spare room that lies to the left of a line, and above the text.
    pub align: [f32; 2],
}

impl<'a> Style<'a> {
    pub fn read(style: &'a Properties) -> Self {
        let word = |name| style.get(name).and_then(Property::as_str);
        let flag = |name, default| style.get(name).and_then(Property::as_bool).unwrap_or(default);
        let size = style.get("pixelsize").and_then(Property::as_int).filter(|&size| size > 0);
        Self {
            family: word("fontfamily").unwrap_or("sans-serif"),
            size: size.unwrap_or(16) as f32,
            color: match style.get("color") {
                Some(&Property::Color(color)) => color,
                _ => Color::rgb(0, 0, 0),
            },
            bold: flag("bold", false),
            italic: flag("italic", false),
            underline: flag("underline", false),
            strikeout: flag("strikeout", false),
            kerning: flag("kerning", true),
            wrap: flag("wrap", false),
            justify: word("halign") == Some("justify"),
            align: ["halign", "valign"].map(|name| match word(name) {
                Some("center") => 0.5,
                Some("right" | "bottom") => 1.0,
                _ => 0.0,
            }),
        }
    }
}
