//! Files that would take all the memory there is, under a cap of 1 GB.

use std::io::Write;
use std::process::Command;

use crate::render::Project;

const SHEET: &str =
    "<tileset firstgid='1' tilewidth='8' tileheight='8'><image source='tiles.png'/></tileset>";

fn tmx(side: u32, content: &str) -> String {
    let grid = "orientation='orthogonal' tilewidth='8' tileheight='8'";
    format!("<map {grid} width='{side}' height='{side}'>{content}</map>")
}

#[track_caller]
fn assert_refused(project: &Project, map: &str, cause: &str) {
    let render = project.command(&format!("render {map} -o out.png --backend cpu"));
    let mut capped = Command::new("sh");
    capped
        .args(["-c", "ulimit -v 1000000 && exec \"$@\"", "sh"])
        .arg(render.get_program())
        .args(render.get_args());
    capped.current_dir(render.get_current_dir().unwrap());
    let message = project.refusal(capped, 1);
    assert!(message.contains(cause), "expected: {cause}\n   found: {message}");
}

/// A zstd frame of 6 GiB of zeros, in base64. Three blocks of 128 KiB take 16 characters.
fn zstd_bomb() -> String {
    "KLUv/QA4".to_owned() + &"AgAQAAIAEAACABAA".repeat(1 << 14)
}

#[test]
fn bombs_and_vast_maps_are_refused() {
    let project = Project::new();
    let bomb =
        format!("{SHEET}<layer><data encoding='base64' compression='zstd'>{}</data></layer>", zstd_bomb());
    let objects = format!("<objectgroup>{}</objectgroup>", "<object x='1'/>".repeat(1 << 21));
    for (text, cause) in [
        (tmx(4, &bomb), "the data has more than the 4x4 cells declared"),
        (tmx(40_000, &bomb), "the layers have 1600000000 cells in all"),
        (tmx(20_000, "<layer><data encoding='csv'>1</data></layer>"), "the data has fewer than"),
        (tmx(100_000, ""), "the picture would be 800000x800000 pixels"),
        (tmx(4, &objects), "too many objects"),
    ] {
        project.write("map.tmx", &text);
        assert_refused(&project, "map.tmx", cause);
    }
}

#[test]
fn an_image_within_the_limits_that_memory_cannot_hold_is_refused() {
    let (project, mut file) = (Project::new(), tempfile::NamedTempFile::new().unwrap());
    let mut header = png::Encoder::new(&mut file, 11_000, 11_000);
    header.set_color(png::ColorType::Rgba);
    header.set_depth(png::BitDepth::Sixteen);
    header.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0]).unwrap();
    file.flush().unwrap();
    project.write("map.tmx", &tmx(4, &SHEET.replace("tiles.png", file.path().to_str().unwrap())));
    assert_refused(&project, "map.tmx", "the image is 11000x11000, and there is not enough memory for it");
}
