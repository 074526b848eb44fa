//! `render --animate`.

use std::fs::File;
use std::io::BufReader;

use image::AnimationDecoder;
use image::codecs::png::PngDecoder;

use crate::render::Project;

fn project(animations: &str, cells: &str) -> Project {
    let project = Project::new();
    let tileset = format!("[[tileset]]\nname = 'a'\nimage = 'tiles.png'\nanimations = [{animations}]");
    project.write(
        "m.toml",
        &format!("tile_size = 8\n{tileset}\n[[layer]]\nname = 'l'\ntiles = 'c.csv'\ntileset = 'a'"),
    );
    project.write("c.csv", cells);
    project
}

/// The frames' durations. Each frame must be the still picture of the middle of its time.
#[track_caller]
fn durations(project: &Project, options: &str, mut time: u32) -> Vec<u32> {
    let output = project.run(&format!("render m.toml --animate -o loop.png --time {time} {options}"));
    assert!(output.status.success(), "{output:?}");
    let decoder = PngDecoder::new(BufReader::new(File::open(project.path("loop.png")).unwrap())).unwrap();
    let frames = decoder.apng().unwrap().into_frames().collect_frames().unwrap();
    let check = |frame: image::Frame| {
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        let middle = time + numerator / denominator / 2;
        assert!(
            *frame.buffer() == project.render(&format!("m.toml --time {middle} {options}")),
            "at {time} ms"
        );
        time += numerator / denominator;
        numerator / denominator
    };
    frames.into_iter().map(check).collect()
}

#[test]
fn one_loop_of_the_animations_in_the_picture_has_a_frame_for_each_change() {
    // Tile 4 is translucent, and tile 3 is on no cell.
    let animations = "{ tile = 1, frames = [1, 2], ms = 100 }, { tile = 2, frames = [3, 4], ms = [50, 250] }, \
                      { tile = 3, frames = [1, 2], ms = 7 }";
    let project = project(animations, "0,1,0,0,2\n4,1,0,0,0\n");
    assert_eq!(durations(&project, "", 0), [50, 50, 100, 100, 50, 50, 100, 100]);
    assert_eq!(durations(&project, "--region 0,0,2,2cells --overlay grid --scale 2", 30), [70, 100, 30]);
}

#[test]
fn a_tile_with_a_random_phase_changes_at_the_times_of_each_phase() {
    let project =
        project("{ tile = 1, frames = [1, 2], ms = [20, 70], random_phase = true }", "1,1,1,1,1,1,1,1\n");
    assert_eq!(durations(&project, "", 0), [20, 50, 20]);
}

#[test]
fn a_frame_that_browsers_would_slow_down_is_merged_and_the_loop_keeps_its_length() {
    let project = project("{ tile = 1, frames = [1, 2, 3, 1, 2], ms = [10, 50, 11, 40, 10] }", "1\n");
    assert_eq!(durations(&project, "", 0), [60, 11, 50]);
}

#[test]
fn a_loop_that_is_too_long_or_missing_is_told() {
    let animations = "{ tile = 1, frames = [1, 2], ms = 1009 }, { tile = 2, frames = [1, 2], ms = 1013 }";
    let project = project(animations, "1,2,0,0,3\n");
    assert_eq!(durations(&project, "", 0), [1009, 1017]);
    let strict = project.refusal(project.command("render m.toml --animate --strict -o out.png"), 1);
    assert!(strict.contains("the loop is that of the longest"), "{strict}");

    let still = project.run("render m.toml --animate --strict -o out.png --region 4,0,1,1cells");
    assert!(
        still.status.success() && String::from_utf8_lossy(&still.stderr).contains("a still one"),
        "{still:?}"
    );
    let large = project.refusal(project.command("render m.toml --animate --scale 500 -o out.png"), 1);
    assert!(large.contains("the most with --animate"), "{large}");
}
