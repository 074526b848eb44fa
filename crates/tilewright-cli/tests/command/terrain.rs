//! The `terrain` command, and what `info` says of sheets.

use image::{Rgba, RgbaImage};

use crate::render::{CLEAR, COLORS, Project, assert_pixels};

const ART: &str = "tile_size = 8
[[terrain]]
name = 'sea'
image = 'tiles.png'
region = [16, 0, 8, 8]
layout = 'plain'
[[terrain]]
name = 'grass'
shadow = { offset = [0, 1], opacity = 0.5 }
";
const STYLED: &str = "image = 'tiles.png'\nregion = [8, 0, 8, 8]\nedge = { outline = 1 }\n";
const LAYER: &str = "[[layer]]\nname = 'a'\nterrain = 'cells.csv'";

#[test]
fn the_sheet_draws_as_its_terrain_does_and_the_preview_has_a_panel_for_each_ground() {
    let (project, [_, green, blue, _]) = (Project::new(), COLORS);
    project.write("art.toml", &format!("{ART}{STYLED}"));
    let output = project.run("terrain art.toml GRASS -o sheet.png --preview preview.png --scale 2");
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let preview = image::open(project.path("preview.png")).unwrap().into_rgba8();
    assert_pixels(&preview, (384, 144), &[(0, 0, CLEAR), (32, 32, green), (192, 0, blue), (224, 32, green)]);

    project.write("cells.csv", "1,2,2,0,2\n2,1,2,2,0\n2,2,1,2,2\n0,2,2,2,1\n");
    project.write("styled.toml", &format!("{ART}{STYLED}{LAYER}"));
    project.write("sheet.toml", &format!("{ART}image = 'sheet.png'\n{LAYER}"));
    assert!(project.render("styled.toml") == project.render("sheet.toml"));

    let refusal = |args: &str, status| project.refusal(project.command(&format!("terrain {args}")), status);
    assert!(refusal("art.toml -o out.png", 1).contains("name one of its terrains: sea, grass"));
    assert!(refusal("art.toml mud -o out.png", 1).contains("no terrain is named \"mud\""));
    assert!(refusal("sheet.toml grass -o sheet.png", 1).contains("the map uses this file"));
    assert!(refusal("map.toml -o out.png", 1).contains("has no terrains"));
    assert!(refusal("art.toml grass -o nowhere/a.png --preview out.png", 1).contains("cannot write nowhere"));
    assert!(refusal("art.toml grass -o out.png --preview ./out.png", 1).contains("different names"));
    refusal("art.toml grass", 2);
    for command in ["render sheet.toml", "path sheet.toml --from 0,0 --to 1,0"] {
        assert!(
            project
                .refusal(project.command(&format!("{command} -o ./sheet.png")), 1)
                .contains("the map uses this file")
        );
    }
}

#[test]
fn info_names_the_layout_that_would_fit() {
    let project = Project::new();
    let warning = |layout: &str| {
        project.write("art.toml", &format!("{ART}image = 'sheet.png'\nlayout = '{layout}'\n{LAYER}"));
        String::from_utf8(project.run("info art.toml").stderr).unwrap()
    };
    let write_sheet = |masks: [u32; 16], ground: [u8; 4]| {
        let holds =
            |x: u32, y: u32| masks[(y / 8 * 4 + x / 8) as usize] >> (y / 4 % 2 * 2 + x / 4 % 2) & 1 == 1;
        RgbaImage::from_fn(32, 32, |x, y| Rgba(if holds(x, y) { COLORS[1] } else { ground }))
            .save(project.path("sheet.png"))
            .unwrap();
    };
    project.write("cells.csv", "1,2");
    for ground in [CLEAR, COLORS[2]] {
        write_sheet([4, 10, 13, 12, 9, 14, 15, 7, 2, 3, 11, 5, 0, 8, 6, 1], ground);
        assert_eq!(warning("standard"), "");
        assert!(warning("binary").contains("do not fit the binary layout; the standard layout would fit"));
        assert!(warning("plain").contains("the standard layout would fit"));
        write_sheet(std::array::from_fn(|mask| mask as u32), ground);
        assert_eq!(warning("binary"), "");
        assert!(warning("standard").starts_with("warning: art.toml: terrain \"grass\": "));
        assert!(warning("standard").contains("the binary layout would fit"));
        write_sheet([0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15], ground);
        assert!(warning("binary").contains("no other layout fits"));
    }
    write_sheet([15; 16], CLEAR);
    assert_eq!(warning("plain"), "");

    let is_held = |x: u32, y: u32| {
        [1, 3, 9, 7, 15, 0][(y / 8 * 2 + x / 8) as usize] >> (y / 4 % 2 * 2 + x / 4 % 2) & 1 == 1
    };
    RgbaImage::from_fn(16, 24, |x, y| Rgba(if is_held(x, y) { COLORS[1] } else { CLEAR }))
        .save(project.path("sheet.png"))
        .unwrap();
    assert!(warning("minimal").is_empty() && warning("rpgmaker").contains("the minimal layout may fit"));
    RgbaImage::from_pixel(16, 24, Rgba(COLORS[1])).save(project.path("sheet.png")).unwrap();
    assert!(warning("rpgmaker").is_empty() && warning("minimal").contains("the rpgmaker layout may fit"));
}

#[test]
fn a_diagonal_road_is_a_band_of_one_width_if_joined_and_stays_so_in_a_world_file() {
    let project = crate::render::Project::new();
    project.write("road.csv", "1,0,0,0,0\n0,1,0,0,0\n0,0,1,0,0\n0,0,0,1,0\n0,0,0,0,1\n");
    let widths = |edge: &str| {
        let terrain = format!(
            "[[terrain]]\nname = 'road'\nimage = 'tiles.png'\nregion = [0, 0, 8, 8]\nedge = {{ {edge} }}"
        );
        project.write(
            "m.toml",
            &format!("tile_size = 8\n{terrain}\n[[layer]]\nname = 'a'\nterrain = 'road.csv'"),
        );
        assert!(project.run("import m.toml -o m.tilewright --force").status.success());
        let picture = project.render("m.toml");
        assert!(picture == project.render("m.tilewright"), "{edge}");
        // How far the road reaches to the left and right of the diagonal, in each row away from the map's edge.
        let span = |y: u32| {
            Vec::from_iter((0..40).filter(|&x| picture.get_pixel(x, y)[3] > 0).map(|x| x as i32 - y as i32))
        };
        std::collections::BTreeSet::from_iter((12..28).map(span))
    };
    assert!(widths("").len() > 1 && widths("") == widths("join_diagonals = false"));
    for style in ["rounded", "square"] {
        assert_eq!(
            widths(&format!("style = '{style}', join_diagonals = true")),
            [Vec::from_iter(-4..=4)].into()
        );
    }
}
