//! `view --voxels`.

use super::window::{Viewer, poll};
use super::{MAGENTA, RED, write_map};

#[test]
fn blocks_are_dug_built_cut_off_and_flown_over() {
    // Straight down on the marker, whose 2x2 blocks stand on the ground.
    let args = "map.toml --voxels --eye 9,9,12 --look 0,-90";
    let mut viewer = Viewer::launch_on(args, write_map(16, ""), Some("1280x800x24"), &[]).once_shown();
    let is_about = |found: i32, wanted: i32| found.abs_diff(wanted) <= 4;
    let marker = |viewer: &mut Viewer, wanted: [i32; 4]| {
        viewer
            .wait_for(MAGENTA, |found| found.is_some_and(|it| (0..4).all(|at| is_about(it[at], wanted[at]))));
    };
    marker(&mut viewer, [571, 331, 138, 138]);
    viewer.xdotool("mousemove 605 365 click 1");
    poll(|| (viewer.screenshot().at(605, 365) != MAGENTA).then_some(())).expect("nothing was dug");
    viewer.xdotool("mousemove 605 435 click 1");
    marker(&mut viewer, [640, 331, 69, 138]);
    viewer.xdotool("mousemove 735 430 click 3");
    marker(&mut viewer, [640, 331, 138, 138]);
    viewer.xdotool("key Next");
    viewer.wait_for(MAGENTA, |found| found.is_none());
    viewer.xdotool("keydown d");
    viewer.wait_for(RED, |found| found.is_none());
    viewer.xdotool("keyup d key Escape");
    assert!(viewer.exit_status().success(), "{}", viewer.stderr());
}
