//! Projects of several levels.

use std::fs;

use serde_json::json;
use tempfile::TempDir;
use tilewright::{Cell, Project};

use super::editing::{answer, open_dialog};
use super::window::Viewer;
use super::{BACKGROUND, BLUE, GREEN, MAGENTA, RED, Rgb, write_map};

const LEVEL: Rgb = [64, 80, 96];

/// Three levels of 40x40 pixels, in a world of 120x80 that opens at 8:1 with its corner at 20,80. Each has a
/// tile in the middle and one that its right edge cuts in half.
fn project() -> TempDir {
    let level = |name: &str, [x, y, depth]: [i32; 3], tile: i32| {
        json!({
            "identifier": name, "uid": tile, "worldX": x, "worldY": y, "worldDepth": depth, "pxWid": 40, "pxHei": 40,
            "__bgColor": "#405060",
            "layerInstances": [{
                "__identifier": "Walls", "__type": "Tiles", "__cWid": 3, "__cHei": 3, "__gridSize": 16,
                "__tilesetDefUid": 1, "layerDefUid": 0,
                "gridTiles": [{"px": [16, 16], "src": [16 * tile, 0]}, {"px": [32, 16], "src": [16 * tile, 0]}],
            }],
        })
    };
    let file = json!({
        "jsonVersion": "1.5.3", "bgColor": "#123456", "defaultGridSize": 16, "worldLayout": "Free",
        "defs": {"tilesets": [{"uid": 1, "identifier": "T", "relPath": "tiles.png", "pxWid": 80, "tileGridSize": 16}]},
        "levels": [level("Hall", [-40, 0, 0], 4), level("Yard", [40, 40, 0], 0), level("Attic", [-40, 0, 1], 2)],
    });
    let folder = write_map(4, "");
    fs::write(folder.path().join("p.ldtk"), file.to_string()).unwrap();
    folder
}

/// The index of the tile in each level's top left cell.
fn corners(viewer: &Viewer) -> Vec<Option<u32>> {
    let mut project = Project::open_blocking(viewer.path("p.tilewright")).unwrap();
    let corner = |level| {
        let map = project.load_blocking(level).unwrap();
        let tilewright::Value::Tile(tile) = map.layers()[0].get(Cell::new(0, 0)) else { return None };
        Some(map.tile_source(tile)?.1)
    };
    [0, 1, 2].map(corner).into()
}

#[test]
fn levels_lie_at_their_places_and_the_current_storey_is_on_top() {
    let mut viewer = Viewer::launch_on("p.ldtk", project(), Some("1280x800x24"), &[]).once_shown();
    viewer.expect(RED, [788, 528, 192, 128]);
    // The current level's frame covers its edge.
    viewer.wait_for(MAGENTA, |found| matches!(found, Some([148, 208, 189..=192, 128])));
    let screenshot = viewer.screenshot();
    assert_eq!([screenshot.at(50, 100), screenshot.at(360, 250)], [LEVEL, BACKGROUND]);
    viewer.wait_for(BLUE, |found| found.is_none());

    viewer.xdotool("key Prior");
    viewer.wait_for(BLUE, |found| matches!(found, Some([468, 368, 189..=192, 128])));
    viewer.edit("p.ldtk", "[32,0]", "[16,0]");
    viewer.wait_for(GREEN, |found| matches!(found, Some([468, 368, 189..=192, 128])));
}

#[test]
fn a_brush_goes_from_level_to_level_and_a_save_holds_them_all() {
    let mut viewer = Viewer::launch_on("p.ldtk", project(), Some("1280x800x24"), &[]).once_shown();
    viewer.xdotool("key i mousemove 200 250 click 1 mousemove 700 450 click 1");
    viewer.expect_title("*p.ldtk");
    open_dialog(&mut viewer, "key ctrl+s");
    answer(&viewer, "key Return");
    viewer.expect_title("p.tilewright");
    assert_eq!(corners(&viewer), [None, Some(4), None]);

    viewer.xdotool("key x mousemove 700 450 click 1 key b mousemove 50 100 click 1");
    viewer.expect_title("*p.tilewright");
    viewer.xdotool("key ctrl+s");
    viewer.expect_title("p.tilewright");
    assert_eq!(corners(&viewer), [Some(4), None, None]);
}

#[test]
fn a_save_holds_the_levels_that_are_not_shown() {
    let mut viewer = Viewer::launch_on("p.ldtk --level yard", project(), Some("1280x800x24"), &[]);
    viewer.expect(RED, [468, 368, 192, 128]);
    viewer.focus();
    viewer.xdotool("key i mousemove 500 400 click 1 mousemove 400 300 click 1");
    viewer.expect_title("*p.ldtk");
    open_dialog(&mut viewer, "key ctrl+s");
    answer(&viewer, "key Return");
    viewer.expect_title("p.tilewright");
    assert_eq!(corners(&viewer), [None, Some(0), None]);
}
