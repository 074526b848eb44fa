//! These draw with the built-in fonts alone, as on a machine that has none.

use tilewright_core::{Color, Property};

use super::fonts::{Fonts, built_in};
use super::*;

const ON: Property = Property::Bool(true);

fn try_draw(
    text: &str,
    style: &[(&str, Property)],
    size: [f64; 2],
) -> (Result<Option<Image>, LoadError>, Session) {
    let mut session = Session { fonts: Fonts::of(built_in()), ..Session::default() };
    (rasterise(&mut session, "m.tmx".as_ref(), text, &style.iter().cloned().collect(), size), session)
}

/// In a box of 120x60 pixels.
fn draw(text: &str, style: &[(&str, Property)]) -> Image {
    let (image, session) = try_draw(text, style, [120.0, 59.5]);
    assert!(session.warnings.is_empty(), "{:?}", session.warnings);
    image.unwrap().unwrap()
}

fn word(word: &str) -> Property {
    Property::Text(word.into())
}

/// The left, top, right and bottom of what is drawn.
fn ink(image: &Image) -> [u32; 4] {
    let pixels = (0u32..).zip(image.rgba().as_chunks::<4>().0).filter(|(_, pixel)| pixel[3] > 0);
    pixels
        .map(|(at, _)| [at % 120, at / 120])
        .fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], [x, y]| {
            [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
        })
}

fn weight(image: &Image) -> u32 {
    image.rgba().as_chunks::<4>().0.iter().map(|pixel| u32::from(pixel[3])).sum()
}

#[test]
fn text_has_its_size_and_colour_and_is_aligned_in_its_box() {
    let image =
        draw("H", &[("pixelsize", Property::Int(40)), ("color", Property::Color(Color::rgba(9, 8, 7, 128)))]);
    assert_eq!(image.size(), [120, 60]);
    assert_eq!(image.rgba().as_chunks::<4>().0.iter().max(), Some(&[9, 8, 7, 128]));
    assert_eq!(ink(&image)[3] - ink(&image)[1], 28);

    let [left, top, ..] = ink(&draw("H ", &[]));
    let [middle_x, middle_y, ..] =
        ink(&draw("H ", &[("halign", word("center")), ("valign", word("center"))]));
    let [_, low, right, _] = ink(&draw("H ", &[("halign", word("right")), ("valign", word("bottom"))]));
    assert!(left <= 2 && (118..=120).contains(&right) && (55..=57).contains(&middle_x));
    assert!((20..=21).contains(&(middle_y - top)) && (40..=42).contains(&(low - top)));
}

#[test]
fn lines_break_between_words_or_else_anywhere() {
    let (wrap, mono) = (("wrap", ON), ("fontfamily", word("Monospace")));
    let style = [wrap.clone(), mono.clone()];
    assert_eq!(draw("mmmmm mmmmm mmm", &style).rgba(), draw("mmmmm mmmmm\r\nmmm", &style[1..]).rgba());
    assert_eq!(draw("mmmmmmmmmmmmmm", &style).rgba(), draw("mmmmmmmmmmmm\nmm", &style[1..]).rgba());
    let [_, _, right, bottom] = ink(&draw("mmmmm mmmmm mmm", &style[1..]));
    assert!(right >= 119 && bottom <= 16);
    assert!(ink(&draw("m m m mmmmmmmm", &[wrap, mono, ("halign", word("justify"))]))[2] >= 118);
    assert_eq!(draw("\tH", &[]).rgba(), draw(" H", &[]).rgba());
}

#[test]
fn styles_change_the_letters() {
    let (plain, with) = (draw("AVAVAH", &[]), |name| draw("AVAVAH", &[(name, ON)]));
    assert!(weight(&with("bold")) > weight(&plain) * 5 / 4);
    assert!(ink(&with("italic"))[2] > ink(&plain)[2]);
    assert!(ink(&with("underline"))[3] > ink(&plain)[3]);
    assert!(weight(&with("strikeout")) > weight(&plain) && ink(&with("strikeout"))[3] == ink(&plain)[3]);
    assert!(ink(&draw("AVAVAH", &[("kerning", Property::Bool(false))]))[2] > ink(&plain)[2]);
}

#[test]
fn other_scripts_come_from_other_fonts_in_their_own_order() {
    // Only the second built-in font has Armenian.
    assert_eq!(weight(&draw("Ա", &[])), weight(&draw("Ա", &[("fontfamily", word("hack"))])));
    assert_eq!(draw("\u{202e}abc", &[]).rgba(), draw("cba", &[]).rgba());
    let (image, session) = try_draw("a猫", &[], [40.0; 2]);
    assert!(image.unwrap().is_some());
    assert_eq!(
        session.warnings[0].to_string(),
        "m.tmx: the text \"a猫\": no installed font has \"猫\" (U+732B)"
    );
}

#[test]
fn text_past_a_limit_is_refused_and_any_other_is_drawn_or_empty() {
    let refusal = |text: &str, pixels, side| {
        try_draw(text, &[("pixelsize", Property::Int(pixels))], [side; 2]).0.unwrap_err().to_string()
    };
    assert!(refusal("a", 16, 1e12).contains("pixels is the most"));
    assert!(refusal("a", i64::MAX, 9.0).contains("its letters are too large"));
    assert!(refusal(&"a".repeat(70_000), 1, 9.0).contains("it is too long"));
    assert!(try_draw("a", &[], [-1.0, 9.0]).0.unwrap().is_none());
    assert!(try_draw(" \n", &[], [9.0; 2]).0.unwrap().is_none());
    let (chars, mut random) =
        ("af i\t\n\0\u{301}\u{200d}\u{202e}\u{2067}\u{85}אب猫😀", fastrand::Rng::with_seed(1));
    let chars: Vec<char> = chars.chars().collect();
    for _ in 0..200 {
        let text: String = (0..12).map(|_| random.choice(&chars).unwrap()).collect();
        try_draw(&text, &[("wrap", ON), ("underline", ON)], [random.f64() * 40.0, 90.0]).0.unwrap();
    }
}
