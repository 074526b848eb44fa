//! Following the map's files as they change.

use std::fs;

use super::editing::{MARKER_AND_STROKE, answer, open_dialog, with_a_stroke};
use super::window::Viewer;
use super::{BLUE, ERROR_BANNER, MAGENTA, MARKER_AT_START, RED, Rgb, TILES};

const CYAN: Rgb = [0, 255, 255];
const QUESTION_BANNER: Rgb = [52, 104, 150];

/// Writes a sheet in which the marker's tile is `color`.
fn paint_marker(viewer: &Viewer, file: &str, color: Rgb) {
    let sheet = image::RgbImage::from_fn(80, 16, |x, _| {
        image::Rgb(if x < 64 { TILES[x as usize / 16] } else { color })
    });
    sheet.save(viewer.path(file)).unwrap();
}

#[test]
fn a_change_shows_under_the_same_camera_and_a_broken_file_leaves_the_last_good_map() {
    let (mut viewer, marker) = (Viewer::on_large_map(), [600, 350, 32, 32]);
    viewer.xdotool("mousemove 300 300 mousedown 1 mousemove 400 250 mouseup 1");
    viewer.expect(MAGENTA, marker);
    paint_marker(&viewer, "tiles.png", CYAN);
    viewer.expect(CYAN, marker);

    let whole = fs::read(viewer.path("tiles.png")).unwrap();
    fs::write(viewer.path("tiles.png"), &whole[..whole.len() / 2]).unwrap();
    viewer.wait_for(ERROR_BANNER, |found| found.is_some());
    viewer.expect(CYAN, marker);
    fs::write(viewer.path("tiles.png"), whole).unwrap();
    viewer.wait_for(ERROR_BANNER, |found| found.is_none());

    // The map names a file that is made only afterwards.
    viewer.edit("map.toml", "tiles.png", "later.png");
    viewer.wait_for(ERROR_BANNER, |found| found.is_some());
    paint_marker(&viewer, "later.png", MAGENTA);
    viewer.expect(MAGENTA, marker);
    viewer.wait_for(ERROR_BANNER, |found| found.is_none());
    viewer.expect_rest();
}

#[test]
fn a_material_reloads_and_the_night_comes_and_goes() {
    let mut viewer = Viewer::on_large_map();
    let write = |viewer: &Viewer, color: &str| {
        fs::write(viewer.path("m.wgsl"), format!("fn shade(s: Surface) -> vec3f {{ return {color}; }}"))
            .unwrap();
    };
    write(&viewer, "s.color.grb");
    viewer.edit("map.toml", "\"marker.csv\",", "\"marker.csv\", material = [{ wgsl = 'm.wgsl' }],");
    viewer.expect(CYAN, MARKER_AT_START);
    write(&viewer, "oops");
    viewer.wait_for(ERROR_BANNER, |found| found.is_some());
    viewer.expect(CYAN, MARKER_AT_START);
    write(&viewer, "s.color.rgb");
    viewer.expect(MAGENTA, MARKER_AT_START);
    viewer.xdotool("mousemove 50 50 key t");
    viewer.wait_for(MAGENTA, |found| found.is_none());
    viewer.xdotool("key t");
    viewer.expect(MAGENTA, MARKER_AT_START);
}

#[test]
fn a_layer_that_was_hidden_stays_hidden() {
    let mut viewer = Viewer::on_large_map();
    viewer.xdotool("mousemove 1024 124 click 1");
    viewer.wait_for(MAGENTA, |found| found.is_none());
    viewer.edit("ground.csv", "1", "3");
    viewer.wait_for(RED, |found| found.is_none());
    viewer.expect(BLUE, [0, 0, 500, 800]);
    viewer.wait_for(MAGENTA, |found| found.is_none());
}

#[test]
fn unsaved_edits_outlive_new_art_and_are_lost_only_after_a_question() {
    let mut viewer = with_a_stroke(Viewer::on_large_map());
    viewer.xdotool("key ctrl+r");
    paint_marker(&viewer, "tiles.png", CYAN);
    viewer.expect(CYAN, MARKER_AND_STROKE);
    open_dialog(&mut viewer, "key ctrl+d");
    viewer.xdotool("key ctrl+d");
    viewer.expect(CYAN, MARKER_AT_START);
    viewer.expect_title("map.toml");
    viewer.xdotool("key ctrl+z");
    viewer.expect(CYAN, MARKER_AND_STROKE);

    viewer.edit("map.toml", "\"marker\"", "\"renamed\"");
    viewer.wait_for(QUESTION_BANNER, |found| found.is_some());
    viewer.expect(CYAN, MARKER_AND_STROKE);
    open_dialog(&mut viewer, "key ctrl+r");
    viewer.xdotool("key ctrl+d");
    viewer.expect(CYAN, MARKER_AT_START);
    viewer.wait_for(QUESTION_BANNER, |found| found.is_none());
}

#[test]
fn a_save_to_a_world_file_ends_the_watch_on_the_old_files() {
    let mut viewer = with_a_stroke(Viewer::on_large_map());
    open_dialog(&mut viewer, "key ctrl+shift+s");
    answer(&viewer, "key Return");
    viewer.expect_title("map.tilewright");
    paint_marker(&viewer, "tiles.png", CYAN);
    viewer.expect_rest();
    viewer.xdotool("key ctrl+z");
    viewer.expect(MAGENTA, MARKER_AT_START);
}
