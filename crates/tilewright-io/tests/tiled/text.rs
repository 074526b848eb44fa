//! Where text objects are drawn. The letters themselves depend on the fonts that are installed.

use pollster::block_on;
use tilewright_core::Shape;
use tilewright_io::{LoadOptions, Project};

use crate::support::{Loaded, Memory, tmx};

/// A map of 60x60 pixels with one text object.
fn drawn(attributes: &str) -> Loaded {
    let text = "<text color='#ff0000' underline='1'>Hi</text>";
    let content = format!("<objectgroup><object {attributes}>{text}</object></objectgroup>");
    let files = &mut Memory::new().with("m.tmx", tmx([30, 30], "", &content));
    let mut project =
        block_on(Project::open_with(files, "m.tmx", &LoadOptions::default().text(true))).unwrap();
    let map = block_on(project.load(files, 0)).unwrap();
    let warnings = project.warnings().map(ToString::to_string).collect();
    Loaded { canvas: map.extent().unwrap(), map, warnings }
}

/// The place and the alpha of each pixel that shows.
fn ink(loaded: &Loaded) -> Vec<(usize, usize, u8)> {
    let pixels = loaded.pixels_at(0).concat().into_iter().enumerate();
    pixels.filter(|(_, pixel)| pixel[3] > 0).map(|(at, pixel)| (at % 60, at / 60, pixel[3])).collect()
}

#[test]
fn text_is_drawn_in_its_box_on_request_and_stays_text() {
    let loaded = drawn("x='30' y='10' width='25' height='20'");
    let (object, upright) = (&loaded.map.layers()[0].objects()[0], ink(&loaded));
    assert_eq!(loaded.warnings, [""; 0]);
    assert!(matches!(object.shape(), Shape::Text { text, .. } if text == "Hi"));
    assert!(
        upright.len() > 20 && upright.iter().all(|(x, y, _)| (30..55).contains(x) && (10..30).contains(y))
    );

    // A box that ends within a pixel does not stretch its letters.
    assert_eq!(ink(&drawn("x='30.25' y='9.75' width='24.1' height='20.6'")), upright);

    let mut turned: Vec<_> = upright.iter().map(|&(x, y, alpha)| (39 - y, x - 20, alpha)).collect();
    turned.sort_by_key(|&(x, y, _)| (y, x));
    assert_eq!(ink(&drawn("x='30' y='10' width='25' height='20' rotation='90'")), turned);
    assert_eq!(ink(&drawn("width='25' height='20' visible='0'")), []);
}
