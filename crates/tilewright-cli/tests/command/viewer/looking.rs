//! Opening the window and moving about a map.

use std::fs::File;

use tempfile::TempDir;
use tilewright::world::{SaveOptions, WorldFile};
use tilewright::{CellRect, LayerKind, Map, TilesetOptions};

use super::window::{Viewer, poll};
use super::{BACKGROUND, BLUE, GREEN, MAGENTA, MARKER_AT_START, RED, YELLOW, write_map};

const MARKER_CHECKBOX: [i32; 2] = [1024, 124];

#[test]
fn a_small_map_opens_magnified_over_its_background_on_vulkan_and_gl() {
    for (backend, quit) in [("vulkan", "key Escape"), ("gl", "key ctrl+q")] {
        let mut viewer = Viewer::open(write_map(16, ""), "1280x800x24", &[("WGPU_BACKEND", backend)]);
        viewer.expect(RED, [116, 16, 384, 384]);
        viewer.expect(GREEN, [500, 16, 384, 384]);
        viewer.expect(BLUE, [116, 400, 384, 384]);
        viewer.expect(YELLOW, [500, 400, 384, 384]);
        viewer.expect(MAGENTA, [500, 400, 96, 96]);
        assert_eq!(viewer.screenshot().at(50, 400), BACKGROUND);
        viewer.xdotool(quit);
        assert!(viewer.exit_status().success(), "{}", viewer.stderr());
    }
}

#[test]
fn a_drag_moves_the_picture_and_the_wheel_zooms_about_the_pointer() {
    let mut viewer = Viewer::on_large_map();
    viewer
        .xdotool("mousemove 300 300 mousedown 1 mousemove 350 280 mousemove 423 255 mouseup 1 mousemove 9 9");
    viewer.expect(MAGENTA, [623, 355, 32, 32]);
    // Any nearer, and the outline of the cell under the pointer would cover the marker's whole top edge.
    viewer.xdotool("mousemove 623 355 click --repeat 2 4");
    viewer.wait_for(MAGENTA, |found| matches!(found, Some([623, 355, (64..), (64..)])));
    viewer.xdotool("click --repeat 2 5");
    viewer.expect(MAGENTA, [623, 355, 32, 32]);
}

#[test]
fn keys_pan_zoom_turn_fit_and_return() {
    let mut viewer = Viewer::on_large_map();
    viewer.xdotool("key Right");
    viewer.wait_for(MAGENTA, |found| matches!(found, Some([..500, 400, 32, 32])));
    viewer.xdotool("key w");
    viewer.wait_for(MAGENTA, |found| matches!(found, Some([..500, (401..), 32, 32])));
    viewer.xdotool("key Home");
    viewer.expect(MAGENTA, MARKER_AT_START);
    viewer.xdotool("key plus plus minus");
    viewer.expect(MAGENTA, [500, 400, 64, 64]);
    viewer.xdotool("key e e e e e e");
    viewer.expect(MAGENTA, [436, 400, 64, 64]);
    viewer.xdotool("key 1");
    viewer.expect(MAGENTA, MARKER_AT_START);
    viewer.xdotool("key f");
    viewer.expect(RED, [100, 0, 400, 400]);
}

#[test]
fn the_panel_hides_a_layer_and_tab_hides_the_panel() {
    let mut viewer = Viewer::on_large_map();
    // Neither a drag nor the wheel reaches the map through the panel.
    viewer.xdotool("mousemove 1006 700 click 4 mousedown 1 mousemove 900 600 mouseup 1");
    let [x, y] = MARKER_CHECKBOX;
    viewer.xdotool(&format!("mousemove {x} {y} click 1"));
    viewer.wait_for(MAGENTA, |found| found.is_none());
    viewer.xdotool("click 1");
    viewer.expect(MAGENTA, MARKER_AT_START);
    viewer.map_width = 1280;
    viewer.xdotool("key Tab");
    viewer.expect(GREEN, [500, 0, 780, 400]);
    viewer.xdotool("key Tab");
    viewer.wait_for(YELLOW, |found| found.is_some_and(|[left, _, width, _]| left + width < 1280));
    viewer.map_width = 1000;
    viewer.expect(GREEN, [500, 0, 500, 400]);
}

#[test]
fn a_dense_screen_is_drawn_and_dragged_in_physical_pixels() {
    let mut viewer = Viewer::open(write_map(100, ""), "1920x1200x24", &[("WINIT_X11_SCALE_FACTOR", "1.5")]);
    viewer.expect(MAGENTA, [750, 600, 32, 32]);
    viewer.xdotool("mousemove 300 300 mousedown 1 mousemove 401 250 mouseup 1");
    viewer.expect(MAGENTA, [851, 550, 32, 32]);
}

#[test]
fn animations_play_without_input() {
    let map = write_map(100, "{ tile = 5, frames = [5, 1], ms = 370 }");
    let mut viewer = Viewer::open(map, "1280x800x24", &[]);
    for _ in 0..4 {
        viewer.wait_for(MAGENTA, |found| found.is_none());
        viewer.expect(MAGENTA, MARKER_AT_START);
    }
}

#[test]
fn a_still_map_uses_no_processor_time() {
    Viewer::on_large_map().expect_rest();
}

#[test]
fn a_map_of_forty_million_cells_fits_the_window_and_settles() {
    let folder = write_map(4, "");
    let art = tilewright::load(folder.path().join("map.toml")).unwrap();
    let mut map = Map::bounded([16, 16], CellRect::new(0, 0, 8000, 5120)).unwrap();
    let tiles =
        map.add_tileset("flat", art.tilesets()[0].image().unwrap(), &TilesetOptions::default()).unwrap();
    let ground = map.add_layer("ground", LayerKind::Tiles);
    map.layer_mut(ground).fill(CellRect::new(0, 0, 8000, 5120), tiles.tile(4)).unwrap();
    WorldFile::create(folder.path().join("big.tilewright"), &map, &SaveOptions::default()).unwrap();

    let mut viewer = Viewer::launch_on("big.tilewright", folder, Some("1280x800x24"), &[]).once_shown();
    viewer.xdotool("key f");
    // Filtering may soften the outermost pixel.
    viewer.wait_for(MAGENTA, |found| matches!(found, Some([0..=1, 80..=81, 998..=1000, 638..=640])));
    viewer.expect_rest();
}

#[test]
fn the_demo_streams_in_without_input() {
    let viewer = Viewer::launch_on("demo", TempDir::new().unwrap(), Some("1280x800x24"), &[]);
    // The background is flat, and the art is not.
    let has_art = |left: usize, top: usize| {
        let screenshot = viewer.screenshot();
        let rows = screenshot.rows().skip(top).take(200);
        let rows: Vec<Vec<_>> = rows.map(|row| row.skip(left).take(200).collect()).collect();
        let differ = |two: &&[[u8; 3]]| two[0][1].abs_diff(two[1][1]) > 6;
        rows.iter().flat_map(|row| row.windows(2)).filter(differ).count() > 200
    };
    let corners = [[0, 0], [800, 0], [0, 600], [800, 600]];
    let seen = poll(|| corners.iter().all(|&[left, top]| has_art(left, top)).then_some(()));
    assert!(seen.is_some(), "the land did not come\n{}", viewer.stderr());
}

#[test]
fn without_a_display_it_points_to_render() {
    Viewer::launch(write_map(4, ""), None, &[]).expect_refusal("no display");
}

#[test]
fn without_an_adapter_it_points_to_render() {
    Viewer::launch(write_map(4, ""), Some("640x480x24"), &[("WGPU_BACKEND", "metal")])
        .expect_refusal("no graphics adapter");
}

#[test]
fn without_a_system_library_it_names_the_library() {
    let libraries = TempDir::new().unwrap();
    for name in ["libxkbcommon-x11.so", "libxkbcommon-x11.so.0"] {
        File::create(libraries.path().join(name)).unwrap();
    }
    let environment = [("LD_LIBRARY_PATH", libraries.path().to_str().unwrap())];
    Viewer::launch(write_map(4, ""), Some("640x480x24"), &environment).expect_refusal("libxkbcommon-x11");
}
