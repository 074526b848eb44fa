use png::ColorType::Rgba;
use tilewright_core::{Camera, MapPoint, Sprites};
use tilewright_cpu::{Frame, Renderer};

use crate::folder::{Folder, header, top_reds};

/// Cells of terrains 1 and 2 side by side. The list starts on line 4 of the manifest.
fn manifest(folder: &Folder, terrains: &[&str]) -> String {
    folder.write("c.csv", "1,2");
    let list: String = terrains.iter().map(|keys| format!("{{ {keys} }},\n")).collect();
    format!("layer = [{{ name = 'l', terrain = 'c.csv' }}]\nterrain = [\n{list}]")
}

/// What shows at the left edge, where the cells meet, and at the right edge.
fn reds(terrains: &[&str]) -> [u8; 3] {
    let folder = Folder::new();
    folder.sheet("c.png", 200);
    let row = top_reds(&folder.load(&manifest(&folder, terrains)), 0);
    [row[0], row[3], row[7]]
}

const A: &str = "name = 'a', image = 'a.png', layout = 'binary'";
const B: &str = "name = 'b', image = 'b.png', layout = 'binary'";

#[test]
fn layout_and_priority_choose_the_parts() {
    assert_eq!(reds(&[A, B]), [15, 110, 115]);
    assert_eq!(reds(&[&format!("{A}, priority = 3"), B]), [15, 5, 115]);
    assert_eq!(reds(&[A, "name = 'b', image = 'b.png'"]), [15, 101, 106]);
}

#[test]
fn a_shadow_darkens_what_lies_beneath() {
    let folder = Folder::new();
    let right_halves: Vec<u8> = (0..256).flat_map(|at| [7, 0, 0, if at % 4 < 2 { 0 } else { 255 }]).collect();
    folder.png("half.png", header(16, 16, Rgba, 8), &right_halves);
    let top = "name = 'top', image = 'half.png', shadow = { offset = [-1, 0], opacity = 0.4 }";
    assert_eq!(top_reds(&folder.load(&manifest(&folder, &[A, top])), 0)[2..6], [15, 9, 7, 7]);
}

#[test]
fn a_terrain_takes_its_tile_from_the_sheet_on_it_in_either_order() {
    let sheet = format!("{B}, under = 'a'");
    assert_eq!(reds(&["name = 'a'", &sheet]), [100, 110, 115]);
    assert_eq!(reds(&[&sheet, "name = 'a'"]), [115, 105, 100]);
    assert_eq!(reds(&[&sheet, A]), [115, 105, 100]);
    assert_eq!(reds(&["name = 'a'", "name = 'b', image = 'b.png', under = 'a'"]), [112, 101, 106]);
}

#[test]
fn the_first_of_two_sheets_gives_the_tile() {
    let second = "name = 'c', image = 'c.png', layout = 'binary', under = 'a'";
    assert_eq!(reds(&[&format!("{B}, under = 'a'"), "name = 'a'", second]), [115, 105, 100]);
}

#[test]
fn mistakes_are_reported_on_their_line() {
    let folder = Folder::new();
    folder.png("clear.png", header(16, 16, Rgba, 8), &[0; 1024]);
    let cases = [
        ("", "name = 'a'", "there is already a terrain named \"a\""),
        ("", "name = 'b'", "terrain \"b\" needs an `image`"),
        ("", "name = 'b', layout = 'blob'", "unknown layout \"blob\""),
        ("", "name = 'b', under = 'x'", "there is no terrain named \"x\""),
        ("", "name = 'b', under = 'b'", "terrain \"b\" cannot lie on itself"),
        ("", "name = 'b', under = 'a'", "needs an `image` in the standard or binary layout"),
        ("", "name = 'b', under = 'a', image = 'clear.png'", "clear.png shows no terrain under \"b\""),
        ("", "name = 'b', key = '#11223344'", "a key is an opaque colour"),
        (", key = '#112233'", "name = 'b', key = '#112233'", "terrains \"a\" and \"b\" have the same key"),
        (", under = 'b'", "name = 'b', layout = 'binary'", "has no `image` for this layout"),
        (", priority = 4", "name = 'b', under = 'a', priority = 3", "must be at least 4, not 3"),
    ];
    for (first, second, cause) in cases {
        let message = folder.try_load(&manifest(&folder, &[&format!("{A}{first}"), second])).unwrap_err();
        assert!(message.starts_with("map.toml: line 5,") && message.contains(cause), "{message}");
    }
    let circle = manifest(&folder, &[&format!("{A}, under = 'b'"), &format!("{B}, under = 'a'")]);
    folder.refuses(
        &circle,
        "map.toml: line 4, column 59: terrain \"a\" lies on \"b\", which in turn lies on \"a\"",
    );
    folder.png("b.png", header(4, 4, Rgba, 8), &[0; 64]);
    folder.refuses(&manifest(&folder, &[A, B]), "b.png: a binary terrain sheet has 4x4 tiles");
}

#[test]
fn an_isometric_tile_under_a_sheet_or_as_a_texture_leaves_no_holes() {
    let diamond = |at: i32| {
        let (x, y) = (at % 16, at / 64 % 8);
        if (2 * x - 15).abs() + 2 * (2 * y - 7).abs() < 16 { [0, 200, 0, 255] } else { [0; 4] }
    };
    let folder = Folder::new();
    folder.png("iso.png", header(64, 32, Rgba, 8), &(0..64 * 32).flat_map(diamond).collect::<Vec<_>>());
    folder.write("c.csv", "1,1,1,1,1,1\n".repeat(6));
    for terrains in [
        "{ name = 'low' }, { name = 'top', image = 'iso.png', under = 'low' }",
        "{ name = 'low', image = 'iso.png', region = [0, 0, 16, 8], layout = 'plain' }",
    ] {
        let head =
            "tile_size = [16, 8]\ngrid = { kind = 'isometric' }\nlayer = [{ name = 'l', terrain = 'c.csv' }]";
        let map = folder.write("m.toml", format!("{head}\nterrain = [{terrains}]")).open("m.toml").unwrap();
        let [min, max] = map.extent().unwrap();
        let mut camera = Camera::new([32, 16]);
        camera.set_center(MapPoint::new(min.x.midpoint(max.x), min.y.midpoint(max.y)));
        let mut pixels = [[0; 4]; 32 * 16];
        Renderer::new()
            .draw(&map, &Sprites::new(), &camera, &Frame::default(), pixels.as_flattened_mut())
            .unwrap();
        assert!(pixels.iter().all(|&pixel| pixel == [0, 200, 0, 255]), "{terrains}");
    }
}
