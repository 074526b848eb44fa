//! Formats of art that need a Cargo feature.

use tilewright_core::Image;
use tilewright_io::Project;

use crate::folder::Folder;

/// The image of a manifest's tileset, and the warnings.
fn read(folder: &Folder, name: &str, bytes: impl AsRef<[u8]>) -> Result<(Image, Vec<String>), String> {
    let map = folder.write(name, bytes).try_load(&format!("[[tileset]]\nname = 't'\nimage = '{name}'"))?;
    let project = Project::open_blocking(folder.path("map.toml")).unwrap();
    Ok((map.tilesets()[0].image().unwrap().clone(), project.warnings().map(ToString::to_string).collect()))
}

#[cfg(feature = "extra-images")]
#[test]
fn rarer_formats_give_their_pixels() {
    let folder = Folder::new();
    let pixels = image::open(folder.path("b.png")).unwrap().into_rgba8();
    for name in ["s.TGA", "s.ico", "s.pam", "s.qoi"] {
        pixels.save(folder.path(name)).unwrap();
        let (image, _) = read(&folder, name, std::fs::read(folder.path(name)).unwrap()).unwrap();
        assert_eq!(image.rgba(), pixels.as_raw(), "{name}");
    }
    let misnamed = read(&folder, "png.tga", std::fs::read(folder.path("b.png")).unwrap());
    assert_eq!(misnamed.unwrap().0.rgba(), pixels.as_raw());
}

#[cfg(not(feature = "extra-images"))]
#[test]
fn a_format_that_is_left_out_names_its_feature() {
    for (name, feature) in [("s.tga", "`extra-images`"), ("s.tga", "TGA")] {
        assert!(read(&Folder::new(), name, [0; 32]).unwrap_err().contains(feature));
    }
}
