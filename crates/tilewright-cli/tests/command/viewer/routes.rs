//! The path tool. At the start, cell 50,50 is at pixel 500,400, and the marker covers 2x2 cells from there.

use super::window::Viewer;
use super::{Rect, Rgb};

const LINE: Rgb = [255, 96, 32];

/// Whether the line's solid pixels reach from about one row of pixels to about another.
fn spans(found: Option<Rect>, rows: [i32; 2]) -> bool {
    found.is_some_and(|[left, top, width, height]| {
        let edges = [(left, 343), (left + width, 673), (top, rows[0]), (top + height, rows[1])];
        edges.iter().all(|(edge, expected)| (edge - expected).abs() <= 2)
    })
}

#[test]
fn two_clicks_give_a_path_that_avoids_what_is_blocked_and_follows_edits() {
    let mut viewer = Viewer::on_large_map();
    // From cell 40,50 to cell 60,50, through the marker's upper row.
    viewer.xdotool("key g mousemove 348 408 click 1 mousemove 668 408 click 1");
    viewer.wait_for(LINE, |found| spans(found, [403, 413]));

    viewer.xdotool("mousemove 508 424 keydown shift click 1 keyup shift");
    viewer.wait_for(LINE, |found| spans(found, [391, 413]));

    // With the marker's tile in the two cells above it, the way below is shorter.
    viewer.xdotool("key i mousemove 508 424 click 1 mousemove 508 392 click 1 mousemove 508 376 click 1");
    viewer.wait_for(LINE, |found| spans(found, [403, 441]));
    viewer.xdotool("key ctrl+z key ctrl+z");
    viewer.wait_for(LINE, |found| spans(found, [391, 413]));

    viewer.xdotool("key Escape key Escape");
    viewer.wait_for(LINE, |found| found.is_none());
    viewer.expect_rest();
}
