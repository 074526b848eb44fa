//! Guesses about what a map was meant to be, which never fail `--strict`.

use image::{Rgb, RgbImage};

use crate::render::Project;

/// The mask of each tile of a standard sheet.
const MASKS: [u32; 16] = [4, 10, 13, 12, 9, 14, 15, 7, 2, 3, 11, 5, 0, 8, 6, 1];

#[track_caller]
fn messages(project: &Project, args: &str) -> String {
    let output = project.run(args);
    assert!(output.status.success(), "{args}: {output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// What `info` and a strict `render` both say of a terrain with this grey image.
fn hint(layout: &str, mut grey: impl FnMut(u32, u32) -> u8) -> String {
    let project = Project::new();
    RgbImage::from_fn(64, 64, |x, y| Rgb([grey(x, y); 3])).save(project.path("art.png")).unwrap();
    project.write("cells.csv", "1,0");
    let terrain = format!("terrain = [{{ name = 'rock', image = 'art.png', layout = '{layout}' }}]");
    project.write(
        "m.toml",
        &format!("tile_size = 16\n{terrain}\nlayer = [{{ name = 'a', terrain = 'cells.csv' }}]"),
    );
    let hint = messages(&project, "info m.toml");
    assert_eq!(messages(&project, "render m.toml -o out.png --strict"), hint);
    hint
}

fn is_filled(x: u32, y: u32) -> bool {
    MASKS[(y / 16 * 4 + x / 16) as usize] >> (y / 8 % 2 * 2 + x / 8 % 2) & 1 == 1
}

#[test]
fn a_texture_that_is_taken_for_a_sheet_gets_a_hint() {
    let mut random = fastrand::Rng::with_seed(4);
    for grain in [0, 6, 40, 155] {
        let hint = hint("standard", |_, _| 100 + random.u8(..=grain));
        assert!(
            hint.contains("terrain \"rock\"") && hint.contains("use the plain layout"),
            "{grain}: {hint}"
        );
    }
    let bricks =
        |x: u32, y: u32| if y.is_multiple_of(8) || (x + y / 8 * 8).is_multiple_of(16) { 40 } else { 160 };
    assert!(hint("binary", bricks).contains("use the plain layout"));
    assert_eq!(hint("plain", bricks), "");
}

#[test]
fn a_subtle_sheet_is_no_texture() {
    let mut random = fastrand::Rng::with_seed(5);
    assert_eq!(hint("standard", |x, y| 100 + 8 * u8::from(is_filled(x, y)) + random.u8(..6)), "");
    let is_edge = |x: u32, y: u32| {
        let beside = |at: u32| if matches!(at % 16, 7 | 8) { at ^ 15 } else { at };
        [is_filled(beside(x), y), is_filled(x, beside(y))].contains(&!is_filled(x, y))
    };
    assert_eq!(hint("standard", |x, y| if is_edge(x, y) { 30 } else { 100 + random.u8(..6) }), "");
    assert!(hint("binary", |x, y| 255 * u8::from(is_filled(x, y))).contains("the standard layout would fit"));
}

#[test]
fn a_map_without_blocks_gets_a_hint() {
    let (project, render) = (Project::new(), "render m.toml -o out.png --voxels --fit 8x8 --strict");
    for (tile_size, cells, has_blocks) in [("8", "0,2", true), ("8", "0,0", false), ("[16, 8]", "0,2", false)]
    {
        project.write("c.csv", cells);
        let tileset = format!("tileset = [{{ name = 't', image = 'tiles.png', tile_size = {tile_size} }}]");
        let layer = "layer = [{ name = 'a', tiles = 'c.csv', tileset = 't' }]";
        project.write("m.toml", &format!("tile_size = 8\n{tileset}\n{layer}"));
        assert_eq!(
            messages(&project, render).contains("the map has no blocks"),
            !has_blocks,
            "{tile_size} {cells}"
        );
    }
    project.write("m.toml", "tile_size = 8\nlayer = [{ name = 'a', numbers = 'c.csv' }]");
    assert!(project.refusal(project.command(render), 1).contains("in a visible tile layer"));
}
