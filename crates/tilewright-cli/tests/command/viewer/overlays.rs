//! Numbers, collision and the grid. At the start, cell 50,50 is at pixel 500,400.

use std::fs;

use super::window::{Viewer, poll};
use super::{GREEN, MAGENTA, MARKER_AT_START, write_map};

/// Waits until a pixel of the green quarter is covered, or is not.
#[track_caller]
fn expect_covered(viewer: &Viewer, [x, y]: [usize; 2], is_covered: bool) {
    let seen = poll(|| ((viewer.screenshot().at(x, y) != GREEN) == is_covered).then_some(()));
    assert!(seen.is_some(), "{x},{y} stayed {:?}", viewer.screenshot().at(x, y));
}

#[test]
fn painted_numbers_show_and_each_overlay_has_a_key() {
    let folder = write_map(100, "");
    let path = |name: &str| folder.path().join(name);
    fs::write(path("walls.csv"), vec![["0"; 100].join(","); 100].join("\n")).unwrap();
    let manifest = fs::read_to_string(path("map.toml")).unwrap();
    fs::write(
        path("map.toml"),
        manifest.replace("layer = [", "layer = [{ name = 'walls', numbers = 'walls.csv' },"),
    )
    .unwrap();
    let map = "map.toml --overlay grid --blocked walls";
    let mut viewer = Viewer::launch_on(map, folder, Some("1280x800x24"), &[]).once_shown();
    // The left edge of cell 60,40, and a place inside it that is clear of its number.
    let (edge, inside) = ([660, 248], [663, 244]);
    expect_covered(&viewer, edge, true);
    viewer.xdotool("key j");
    viewer.expect(MAGENTA, MARKER_AT_START);
    expect_covered(&viewer, edge, false);

    viewer.xdotool("key b mousemove 668 248 click 1 mousemove 1270 9");
    viewer.expect_title("*map.toml");
    expect_covered(&viewer, inside, true);
    for (key, is_covered) in [("p", false), ("m", true), ("m", false), ("c", true), ("ctrl+z", false)] {
        viewer.xdotool(&format!("key {key}"));
        expect_covered(&viewer, inside, is_covered);
    }
}
