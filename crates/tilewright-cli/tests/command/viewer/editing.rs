//! Painting, undoing, saving and quitting. At the start, cell 50,50 is at pixel 500,400.

use std::fs;

use tilewright::world::{SaveOptions, WorldFile};
use tilewright::{Cell, Flip, Map, Value};

use super::window::{Viewer, poll};
use super::{BLUE, MAGENTA, MARKER_AT_START, RED, Rect, write_map};

/// Takes up the marker's tile and layer.
const PICK_MARKER: &str = "key i mousemove 508 408 click 1";
/// From cell 30,40 to cell 40,40 in one jump, and then off the map so that the brush adds and hides nothing.
const STROKE: &str = "mousemove 188 248 mousedown 1 mousemove 348 248 mouseup 1 mousemove 1270 9";
pub const MARKER_AND_STROKE: Rect = [180, 240, 352, 192];
const BLUE_IN_PALETTE: [i32; 2] = [1094, 363];

pub fn with_a_stroke(mut viewer: Viewer) -> Viewer {
    viewer.xdotool(&format!("{PICK_MARKER} {STROKE}"));
    viewer.expect(MAGENTA, MARKER_AND_STROKE);
    viewer
}

/// A dialog dims the map.
pub fn open_dialog(viewer: &mut Viewer, keys: &str) {
    viewer.xdotool(keys);
    viewer.wait_for(RED, |found| found.is_none());
}

/// Gives the keys that answer it once it has come to rest, because one dialog can follow another unseen.
pub fn answer(viewer: &Viewer, keys: &str) {
    viewer.expect_rest();
    viewer.xdotool(keys);
}

fn load(viewer: &Viewer, file: &str) -> Map {
    WorldFile::open(viewer.path(file)).unwrap().load().unwrap()
}

fn cell(map: &Map, layer: &str, x: i32, y: i32) -> Value {
    map.layer(map.find_layer(layer).unwrap()).get(Cell::new(x, y))
}

fn marked(map: &Map) -> Vec<Cell> {
    map.bounds().unwrap().cells().filter(|at| cell(map, "marker", at.x, at.y) != Value::Empty).collect()
}

#[test]
fn strokes_are_undone_redone_and_saved_to_a_new_file_and_then_to_the_same() {
    let mut viewer = with_a_stroke(Viewer::on_large_map());
    viewer.expect_title("*map.toml");
    viewer.xdotool("key ctrl+z");
    viewer.expect(MAGENTA, MARKER_AT_START);
    viewer.expect_title("map.toml");
    viewer.xdotool("key ctrl+y");
    viewer.expect(MAGENTA, MARKER_AND_STROKE);

    open_dialog(&mut viewer, "key ctrl+s");
    answer(&viewer, "key w");
    answer(&viewer, "key Return");
    viewer.expect_title("map.tilewright");
    let stroke: Vec<_> = (30..=40).map(|x| Cell::new(x, 40)).collect();
    let marker = [(50, 50), (51, 50), (50, 51), (51, 51)].map(|(x, y)| Cell::new(x, y));
    assert_eq!(marked(&load(&viewer, "map.tilewright")), [&stroke[..], &marker].concat());

    viewer.xdotool("key x bracketright mousemove 516 416 click 1 mousemove 1270 9");
    viewer.expect(MAGENTA, [180, 240, 176, 16]);
    viewer.expect_title("*map.tilewright");
    viewer.xdotool("key ctrl+s ctrl+q");
    assert!(viewer.exit_status().success(), "{}", viewer.stderr());
    assert_eq!(marked(&load(&viewer, "map.tilewright")), stroke);
}

#[test]
fn a_tile_from_the_palette_is_flipped_and_saved_to_the_file_that_was_opened() {
    let folder = write_map(100, "");
    let map = tilewright::load(folder.path().join("map.toml")).unwrap();
    let options = SaveOptions::default().data("hero", "Ada");
    WorldFile::create(folder.path().join("own.tilewright"), &map, &options).unwrap();
    let mut viewer = Viewer::launch_on("own.tilewright", folder, Some("1280x800x24"), &[]).once_shown();

    let [x, y] = BLUE_IN_PALETTE;
    viewer.xdotool(&format!("mousemove {x} {y} click 1"));
    answer(&viewer, &format!("key r {STROKE}"));
    viewer.expect(BLUE, [0, 240, 500, 560]);
    viewer.xdotool("key ctrl+s ctrl+q");
    assert!(viewer.exit_status().success(), "{}", viewer.stderr());

    let saved = load(&viewer, "own.tilewright");
    let turned = saved.tilesets()[0].tile(2).unwrap().with_flip(Flip::ROTATE_90);
    assert_eq!(cell(&saved, "ground", 35, 40), turned.into());
    let hero = WorldFile::open(viewer.path("own.tilewright")).unwrap().data("hero").unwrap();
    assert_eq!(hero.unwrap(), b"Ada");
}

#[test]
fn the_brush_has_a_preview_and_a_rectangle_and_a_fill_go_to_the_layer_that_is_chosen_or_added() {
    let mut viewer = Viewer::on_large_map();
    // The outline covers the edge of the previewed cell, which is 30,40.
    viewer.xdotool(&format!("{PICK_MARKER} mousemove 188 248"));
    viewer.wait_for(MAGENTA, |found| matches!(found, Some([180..=183, 240..=243, ..])));
    viewer.xdotool("key u mousedown 1 mousemove 348 300 key Escape mouseup 1");
    viewer.expect(MAGENTA, MARKER_AT_START);
    viewer.expect_title("map.toml");
    viewer.xdotool("key u mousemove 348 300 mousedown 1 mousemove 188 248 mouseup 1 mousemove 1270 9");
    viewer.expect(MAGENTA, MARKER_AND_STROKE);
    viewer.xdotool("key k mousemove 260 280 keydown shift click 1 keyup shift mousemove 1270 9");
    viewer.expect(MAGENTA, MARKER_AT_START);

    // The name of the layer of ground, on which a fill stops at the edge of the red quarter.
    viewer.xdotool("mousemove 1060 148 click 1");
    answer(&viewer, "mousemove 100 100 click 1 mousemove 1270 9");
    viewer.expect(MAGENTA, [0, 0, 532, 432]);
    viewer.xdotool("mousemove 1060 173 click 1");
    answer(&viewer, "type sky");
    answer(&viewer, "mousemove 1040 223 click 1");
    answer(&viewer, "mousemove 100 100 click 1 mousemove 1270 9");
    viewer.expect(MAGENTA, [0, 0, 1000, 800]);
    viewer.xdotool("key ctrl+z ctrl+z ctrl+z");
    viewer.expect(MAGENTA, MARKER_AT_START);
}

#[test]
fn other_buttons_and_space_pan_with_a_brush_in_hand_and_undo_leaves_the_camera() {
    let mut viewer = with_a_stroke(Viewer::on_large_map());
    viewer.xdotool(
        "mousemove 900 700 mousedown 3 mousemove 910 700 mouseup 3 mousedown 2 mousemove 910 720 mouseup 2",
    );
    viewer.xdotool("keydown space mousedown 1 mousemove 915 725 mouseup 1 keyup space key ctrl+z");
    viewer.expect(MAGENTA, [515, 425, 32, 32]);
    viewer.xdotool("key Escape mousedown 1 mousemove 900 700 mouseup 1");
    viewer.expect(MAGENTA, MARKER_AT_START);
    viewer.expect_title("map.toml");
}

#[test]
fn quitting_with_unsaved_edits_can_be_cancelled_or_discard_them() {
    let mut viewer = with_a_stroke(Viewer::on_large_map());
    open_dialog(&mut viewer, "key ctrl+q");
    viewer.xdotool("key Escape");
    viewer.expect(MAGENTA, MARKER_AND_STROKE);
    open_dialog(&mut viewer, "key ctrl+q");
    viewer.xdotool("key ctrl+d");
    assert!(viewer.exit_status().success(), "{}", viewer.stderr());
    assert_eq!(marked(&tilewright::load(viewer.path("map.toml")).unwrap()).len(), 4);
}

#[test]
fn strokes_are_saved_to_the_manifests_cells_after_a_question() {
    let mut viewer = with_a_stroke(Viewer::on_large_map());
    open_dialog(&mut viewer, "key ctrl+s");
    viewer.xdotool("key Return");
    viewer.expect_title("map.toml");
    assert_eq!(marked(&tilewright::load(viewer.path("map.toml")).unwrap()).len(), 15);
}

#[test]
fn saving_on_the_way_out_outlives_a_bad_path_and_asks_before_replacing() {
    let mut viewer = with_a_stroke(Viewer::on_large_map());
    let (other, path) = (Map::new([8, 8]).unwrap(), viewer.path("old.tilewright"));
    WorldFile::create(&path, &other, &SaveOptions::default()).unwrap();
    let old = fs::read(&path).unwrap();

    open_dialog(&mut viewer, "key ctrl+q");
    viewer.xdotool("key Return");
    answer(&viewer, "key w");
    for name in ["nowhere/new", "old"] {
        answer(&viewer, &format!("type {name}"));
        viewer.xdotool("key Return");
    }
    viewer.expect_rest();
    assert_eq!(fs::read(&path).unwrap(), old);
    viewer.xdotool("key ctrl+r");
    assert!(viewer.exit_status().success(), "{}", viewer.stderr());
    assert_eq!(marked(&load(&viewer, "old.tilewright")).len(), 15);
}

#[test]
fn terrain_painted_on_the_demo_is_saved_as_an_edit() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut demo = tilewright_demo::map();
    WorldFile::create(folder.path().join("demo.tilewright"), &demo, &SaveOptions::default()).unwrap();
    let mut viewer = Viewer::launch_on("demo.tilewright", folder, Some("1280x800x24"), &[]);
    poll(|| (viewer.screenshot().at(500, 400) != [0; 3]).then_some(())).expect("no window");
    viewer.focus();
    viewer.xdotool("key b mousemove 508 408 click 1 key ctrl+s ctrl+q");
    assert!(viewer.exit_status().success(), "{}", viewer.stderr());

    WorldFile::open(viewer.path("demo.tilewright")).unwrap().load_into(&mut demo).unwrap();
    let (start, (first, _)) = (demo.cell_at(demo.start()).unwrap(), demo.terrains().next().unwrap());
    assert_eq!(
        [0, 1].map(|dx| cell(&demo, "ground", start.x + dx, start.y)),
        [first.into(), Value::NotLoaded]
    );
}
