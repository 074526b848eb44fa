//! What layers look like. Every expected pixel is worked out from Tiled's reference and, for blend modes, from
//! the W3C's "Compositing and Blending".

use tilewright_core::{Camera, MapPoint, ScreenPoint};
use tilewright_io::{Project, canvas_with};

use crate::support::{Memory, SHEET, draw, layer, letters, load, png, tmj, tmx};

#[track_caller]
fn assert_pixel(layers: &str, expected: [u8; 4]) {
    let found = load(&tmx([1, 1], "", &[SHEET, layers].concat())).pixels_at(0)[0][0];
    assert!(
        found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1),
        "{found:?}, not {expected:?}: {layers}"
    );
}

#[test]
fn blend_modes_lay_sea_green_on_orange() {
    // The backdrop is 0.8, 0.4, 0.2 and the source 0.2, 0.6, 0.4.
    for (mode, [r, g, b]) in [
        ("normal", [51, 153, 102]),
        ("add", [255, 255, 153]),
        ("multiply", [41, 61, 20]),
        ("screen", [214, 194, 133]),
        ("overlay", [173, 122, 41]),
        ("darken", [51, 102, 51]),
        ("lighten", [204, 153, 102]),
        ("color-dodge", [255, 255, 85]),
        ("color-burn", [0, 0, 0]),
        ("hard-light", [82, 133, 41]),
        ("soft-light", [180, 114, 43]),
        ("difference", [153, 51, 51]),
        ("exclusion", [173, 133, 112]),
    ] {
        assert_pixel(&(layer("", "6") + &layer(&format!("mode='{mode}'"), "7")), [r, g, b, 255]);
    }
}

#[test]
fn a_blend_mode_fades_with_opacity_and_is_normal_over_nothing() {
    assert_pixel(&(layer("", "6") + &layer("mode='multiply' opacity='0.5'", "7")), [122, 82, 36, 255]);
    assert_pixel(&layer("mode='multiply'", "7"), [51, 153, 102, 255]);
    let objects = "<objectgroup mode='difference'><object gid='7' y='2'/></objectgroup>";
    assert_pixel(&(layer("", "6") + objects), [153, 51, 51, 255]);
}

#[test]
fn tints_and_opacities_multiply_through_groups() {
    let within = |outer: &str, inner: &str, own: &str| {
        format!("<group {outer}><group {inner}>{}</group></group>", layer(own, "6"))
    };
    // 204 x 128/255 x 128/255, 102 x 64/255, and 51.
    assert_pixel(
        &within("tintcolor='#80ffff'", "tintcolor='#ff40ff'", "tintcolor='#80ffff'"),
        [51, 26, 51, 255],
    );
    // A tint's alpha comes first, and is one more opacity: 0.5 x 0.8 x 0.5.
    assert_pixel(&within("opacity='0.5'", "tintcolor='#ccffffff'", "opacity='0.5'"), [41, 20, 10, 51]);
    assert_pixel(&within("visible='0'", "", ""), [0; 4]);
}

#[test]
fn offsets_add_up_through_groups_and_grow_the_canvas() {
    let group = format!("<group offsetx='3' offsety='-2'>{}</group>", layer("offsetx='-2' offsety='1'", "5"));
    let loaded = load(&tmx([1, 1], "", &[SHEET, &layer("", "6"), &group].concat()));
    assert_eq!(loaded.picture(), [".rg", "obw", "oo."]);
    assert_eq!(loaded.canvas[0], MapPoint::new(0.0, -1.0));
}

#[test]
fn parallax_multiplies_through_groups_and_lines_up_at_its_origin() {
    let group = format!("<group parallaxx='0.5'>{}</group>", layer("parallaxx='0.5' parallaxy='0'", "5"));
    let map = load(&tmx([1, 1], "parallaxoriginx='4' parallaxoriginy='2'", &[SHEET, &group].concat())).map;
    let centered_on = |x, y| {
        let mut camera = Camera::new([8, 4]);
        camera.pin(MapPoint::new(x, y), ScreenPoint::new(4.0, 2.0));
        letters(&draw(&map, &camera, 0))
    };
    assert_eq!(centered_on(4.0, 2.0), ["rg......", "bw......", "........", "........"]);
    // Eight pixels to the left move the layer by a quarter of that, and no way down moves it at all.
    assert_eq!(centered_on(-4.0, 50.0), ["..rg....", "..bw....", "........", "........"]);
}

#[test]
fn an_oblique_grid_moves_rows_and_columns_but_does_not_skew_tiles() {
    let content = [SHEET, &layer("", "1,2,3,5")].concat();
    // A tile's bottom left corner is at x = 2 column + (row + 1) skewx, y = 2 (row + 1) + column skewy.
    let picture = |skew| load(&tmx([2, 2], &format!("orientation='oblique' {skew}"), &content)).picture();
    assert_eq!(picture("skewx='1'"), [".rrgg.", ".rrgg.", "..bbrg", "..bbbw"]);
    assert_eq!(picture("skewy='-1'"), ["....", "..gg", "rrgg", "rrrg", "bbbw", "bb.."]);
}

#[test]
fn the_render_order_decides_which_large_tile_is_on_top() {
    let files = Memory::new().with("large.png", png(&["rrrgggbbbwww"; 3]));
    let tileset = "<tileset firstgid='1' tilewidth='3' tileheight='3'><image source='large.png'/></tileset>";
    // All four tiles cover the third pixel of the second row.
    for (order, top) in [("right-down", 'w'), ("right-up", 'g'), ("left-down", 'b'), ("left-up", 'r')] {
        let text = tmx([2, 2], &format!("renderorder='{order}'"), &[tileset, &layer("", "1,2,3,4")].concat());
        assert_eq!(files.load(&text).picture()[1].chars().nth(2), Some(top), "{order}");
    }
}

#[test]
fn an_image_repeats_both_ways_from_its_offset() {
    let files = Memory::new().with("i.png", png(&["rgb", "wos"]));
    let picture = |repeat: &str| {
        let image =
            format!("<imagelayer offsetx='1' offsety='1' {repeat}><image source='i.png'/></imagelayer>");
        files.load(&tmx([2, 2], "", &image)).picture()
    };
    assert_eq!(picture(""), [".....", ".rgb.", ".wos.", ".....", "....."]);
    assert_eq!(picture("repeatx='1'"), [".....", "brgbr", "swosw", ".....", "....."]);
    assert_eq!(picture("repeaty='1'"), [".wos.", ".rgb.", ".wos.", ".rgb.", ".wos."]);
    assert_eq!(picture("repeatx='1' repeaty='1'"), ["swosw", "brgbr", "swosw", "brgbr", "swosw"]);
}

#[test]
fn an_isometric_map_starts_at_its_left_corner_and_so_does_an_image() {
    let files = Memory::new().with("i.png", png(&["o"]));
    let content = [SHEET, &layer("", "1,2,3,0"), "<imagelayer><image source='i.png'/></imagelayer>"].concat();
    let picture = files.load(&tmx([2, 2], "orientation='isometric' tilewidth='4'", &content)).picture();
    assert_eq!(picture, ["o.rr....", "bbrrgg..", "bb..gg..", "........"]);
}

#[test]
fn an_isometric_canvas_drops_its_last_half_pixel() {
    for size in [[4, 6], [4, 5], [5, 6]] {
        let canvas = load(&tmx(size, "orientation='isometric' tilewidth='11' tileheight='7'", "")).canvas;
        let [width, height] = [11, 7].map(|side| f64::from((size[0] + size[1]) * side / 2));
        assert_eq!(canvas, [MapPoint::new(0.0, 0.0), MapPoint::new(width, height)], "{size:?}");
    }
}

#[test]
fn tiles_on_isometric_cells_of_odd_height_lie_where_tiled_rounds_them() {
    let content = [SHEET, &layer("", "1,2")].concat();
    let picture =
        load(&tmx([2, 1], "orientation='isometric' tilewidth='4' tileheight='3'", &content)).picture();
    assert_eq!(picture, ["......", "......", "rr....", "rrgg.."]);
}

#[test]
fn x_and_y_move_an_image_only_in_xml_with_no_offsetx() {
    let offset = |text: String| load(&text).map.layers()[0].offset();
    let xml = |more| tmx([1, 1], "", &format!("<imagelayer x='3' y='4' {more}/>"));
    assert_eq!(offset(xml("offsety='9'")), [3.0, 4.0]);
    assert_eq!(offset(xml("offsetx='0'")), [0.0, 0.0]);
    assert_eq!(offset(tmj([1, 1], r#""layers": [{"type": "imagelayer", "x": 3, "y": 4}]"#)), [0.0, 0.0]);
}

#[test]
fn a_grown_canvas_holds_the_images_and_then_the_offsets_of_tile_layers() {
    let grown = |image: &str| {
        let image = format!("<imagelayer {image}><image source='sheet.png'/></imagelayer>");
        let content = [SHEET, &layer("offsetx='1'", "1"), "<objectgroup offsety='50'/>", &image].concat();
        let files = &mut Memory::new().with("m.tmx", tmx([1, 1], "", &content));
        let project = pollster::block_on(Project::open(files, "m.tmx")).unwrap();
        canvas_with(&project.levels()[0], true).unwrap().map(|corner| [corner.x, corner.y])
    };
    assert_eq!(grown("offsetx='-3' offsety='1.5' visible='0'"), [[-3.0, 0.0], [12.0, 4.0]]);
    assert_eq!(grown("offsetx='-3' offsety='-1' repeatx='1'"), [[0.0, -1.0], [3.0, 2.0]]);
}
