//! A Tiled map with an isometric grid, a collection of images, an image layer, objects and a warning.

use std::fs;

use super::window::{Viewer, poll};
use super::{GREEN, MAGENTA, RED, Rgb, write_map};

const PANEL: Rgb = [27, 30, 37];
const WARNING: Rgb = [255, 184, 92];

/// 128x64 pixels, which open at 7:1 with their corner at 52,176.
const MAP: &str = r#"<map version="1.10" orientation="isometric" width="4" height="4" tilewidth="32" tileheight="16">
 <tileset firstgid="1" name="posts" tilewidth="8" tileheight="24" tilecount="1" columns="0">
  <tile id="3" type="post"><image source="post.png" width="8" height="24"/></tile>
 </tileset>
 <imagelayer id="1" name="sky"><image source="tiles.png" width="80" height="16"/></imagelayer>
 <layer id="2" name="posts" width="4" height="4"><data encoding="csv">0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,4</data></layer>
 <objectgroup id="3" name="things">
  <object id="1" name="pond" x="32" y="16" width="16" height="16">
   <properties><property name="depth" type="int" value="3"/></properties>
  </object>
  <object id="2" x="0" y="48" width="8" height="8"><text>Words are not drawn</text></object>
 </objectgroup>
</map>"#;
const POST: Rgb = [0, 255, 255];

fn open() -> Viewer {
    let folder = write_map(4, "");
    fs::write(folder.path().join("map.tmx"), MAP).unwrap();
    image::RgbImage::from_pixel(8, 24, image::Rgb(POST)).save(folder.path().join("post.png")).unwrap();
    let mut viewer = Viewer::launch_on("map.tmx", folder, Some("1280x800x24"), &[]).once_shown();
    viewer.expect(RED, [52, 176, 112, 112]);
    viewer
}

#[test]
fn the_brush_paints_the_diamond_under_the_pointer_and_the_map_fits_the_window() {
    let mut viewer = open();
    viewer.expect(POST, [388, 456, 56, 168]);
    // The post's top is outside its cell, and cell 3,0 is at the right corner of the map.
    viewer.xdotool("key i mousemove 400 470 click 1 mousemove 836 400 click 1 mousemove 1270 9");
    viewer.expect(POST, [388, 288, 392, 336]);
    viewer.xdotool("key f");
    viewer.expect(GREEN, [125, 150, 125, 125]);

    viewer.map_width = 1280;
    viewer.wait_for(POST, |found| found.is_some_and(|[left, _, width, _]| left + width > 1000));
    viewer.wait_for(WARNING, |found| found.is_some_and(|[left, ..]| left > 1000));
}

#[test]
fn objects_are_outlined_and_a_click_opens_a_card() {
    let mut viewer = open();
    viewer.xdotool("mousemove 9 700");
    // The pond is cell 2,1, whose upper left side passes through 556,372.
    let is_outlined = |viewer: &Viewer| viewer.screenshot().at(556, 371) != viewer.screenshot().at(612, 400);
    assert!(poll(|| is_outlined(&viewer).then_some(())).is_some());
    viewer.xdotool("key o");
    assert!(poll(|| (!is_outlined(&viewer)).then_some(())).is_some());

    let has_card = |found: Option<[i32; 4]>| matches!(found, Some([..20, ..20, (250..), _]));
    for place in ["612 400", "400 470"] {
        viewer.xdotool(&format!("key o mousemove {place} click 1"));
        viewer.wait_for(PANEL, has_card);
        viewer.xdotool("key Escape");
        viewer.wait_for(PANEL, |found| !has_card(found));
    }
    viewer.wait_for(MAGENTA, |found| found.is_some());
}
