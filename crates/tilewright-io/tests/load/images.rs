//! Copies of one image, and formats of art that need a Cargo feature.

use tilewright_core::Image;
use tilewright_io::Project;

use crate::folder::Folder;

/// The image of a manifest's tileset, and the warnings.
fn read(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>) -> Result<(Image, Vec<String>), String> {
    let map = folder.write(name, bytes).try_load(&format!("[[tileset]]\nname = 't'\nimage = '{name}'"))?;
    let project = Project::open_blocking(folder.path("map.toml")).unwrap();
    Ok((map.tilesets()[0].image().unwrap().clone(), project.warnings().map(ToString::to_string).collect()))
}

#[test]
fn maps_that_are_loaded_apart_share_the_pixels_of_one_image() {
    let folder = Folder::new();
    let bytes = std::fs::read(folder.path("b.png")).unwrap();
    let images = ["first.png", "second.png"].map(|name| read(&folder, name, &bytes).unwrap().0);
    assert!(std::ptr::eq(images[0].rgba(), images[1].rgba()));
}

#[cfg(feature = "extra-images")]
#[test]
fn rarer_formats_give_their_pixels() {
    let folder = Folder::new();
    let pixels = image::open(folder.path("b.png")).unwrap().into_rgba8();
    for name in ["s.TGA", "s.tiff", "s.ico", "s.pam", "s.qoi"] {
        pixels.save(folder.path(name)).unwrap();
        let (image, _) = read(&folder, name, std::fs::read(folder.path(name)).unwrap()).unwrap();
        assert_eq!(image.rgba(), pixels.as_raw(), "{name}");
    }
    let misnamed = read(&folder, "png.tga", std::fs::read(folder.path("b.png")).unwrap());
    assert_eq!(misnamed.unwrap().0.rgba(), pixels.as_raw());
}

#[cfg(not(any(feature = "extra-images", feature = "svg")))]
#[test]
fn a_format_that_is_left_out_names_its_feature() {
    for (name, feature) in [("s.tga", "`extra-images`"), ("s.svg", "`svg`")] {
        assert!(read(&Folder::new(), name, [0; 32]).unwrap_err().contains(feature));
    }
}

#[cfg(feature = "svg")]
mod svg {
    use std::io::Write;

    use base64::prelude::{BASE64_STANDARD, Engine};

    use super::*;

    fn svg(size: &str, inside: &str) -> String {
        format!("<svg xmlns='http://www.w3.org/2000/svg' {size}>{inside}</svg>")
    }

    fn gzip(text: &str) -> Vec<u8> {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    }

    #[test]
    fn it_is_drawn_at_its_own_size_with_straight_alpha() {
        let (folder, red) = (Folder::new(), "<rect width='100%' height='100%' fill='red' opacity='0.2'/>");
        for (size, pixels) in [
            ("width='8' height='4'", [8, 4]),
            ("viewBox='0 0 4 12'", [4, 12]),
            ("width='1in' height='8pt'", [90, 8]),
        ] {
            let text = svg(size, red);
            for (name, bytes) in [("s.SVG", format!("\u{feff}{text}").into_bytes()), ("s.svgz", gzip(&text))]
            {
                let (image, warnings) = read(&folder, name, bytes).unwrap();
                assert_eq!(
                    (image.size(), &image.rgba()[..4], warnings.len()),
                    (pixels, &[255, 0, 0, 51][..], 0)
                );
            }
        }
    }

    #[test]
    fn an_embedded_image_is_drawn_and_a_linked_one_is_never_read() {
        let folder = Folder::new();
        let with_image = |href: &str| {
            let image = format!("<image href='{href}' width='16' height='16'/>");
            read(&folder, "s.svg", svg("width='16' height='16'", &image)).unwrap()
        };
        let data = BASE64_STANDARD.encode(std::fs::read(folder.path("b.png")).unwrap());
        assert_eq!(with_image(&format!("data:image/png;base64,{data}")).0.rgba()[..4], [100, 0, 0, 255]);
        let (image, warnings) = with_image(folder.path("b.png").to_str().unwrap());
        assert!(image.rgba().iter().all(|&byte| byte == 0));
        assert!(warnings[0].contains("s.svg: the linked image"), "{warnings:?}");
    }

    #[cfg(feature = "text")]
    #[test]
    fn its_text_is_drawn_whatever_font_it_names() {
        let text = svg("width='16' height='16'", "<text y='14' font-family='No Such Font'>H</text>");
        assert!(read(&Folder::new(), "s.svg", text).unwrap().0.rgba().iter().any(|&byte| byte > 0));
    }

    #[test]
    fn one_that_is_damaged_or_past_a_limit_is_refused() {
        let deep = format!("{}{}", "<g>".repeat(50_000), "</g>".repeat(50_000));
        for (bytes, part) in [
            (b"<svg".to_vec(), "s.svg: the SVG cannot be read"),
            (svg("width='1e6' height='1e6'", "").into(), "pixels is the most"),
            (svg("", &deep).into(), "nested too deeply"),
            (format!("<!DOCTYPE svg [<!ENTITY e '{deep}'>]>{}", svg("", "&e;")).into(), "nested too deeply"),
            (gzip(&" ".repeat(17 << 20)), "16 MiB is the most"),
        ] {
            let message = read(&Folder::new(), "s.svg", bytes).unwrap_err();
            assert!(message.contains(part), "{message}");
        }
    }
}
