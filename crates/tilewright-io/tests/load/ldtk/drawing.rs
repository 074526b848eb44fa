use png::ColorType::Rgba;
use serde_json::json;
use tilewright_core::{Camera, Cell, Sprites, Value as CellValue};
use tilewright_cpu::{Frame, Renderer};

use super::*;
use crate::folder::header;

const WIDTH: usize = 12;
const HEIGHT: usize = 8;

/// Premultiplied pixels.
pub fn picture(map: &Map) -> Vec<[u8; 4]> {
    let mut pixels = vec![[0; 4]; WIDTH * HEIGHT];
    let camera = Camera::new([WIDTH as u32, HEIGHT as u32]);
    Renderer::new()
        .draw(map, &Sprites::default(), &camera, &Frame::default(), pixels.as_flattened_mut())
        .unwrap();
    pixels
}

/// The red of each pixel in one row, or -1 where it is clear.
fn reds(map: &Map, y: usize) -> Vec<i32> {
    picture(map)[y * WIDTH..][..WIDTH]
        .iter()
        .map(|pixel| if pixel[3] == 0 { -1 } else { pixel[0].into() })
        .collect()
}

#[test]
fn the_first_layer_listed_is_on_top_with_its_own_grid_and_offset() {
    let small = json!({"__gridSize": 2, "__cWid": 6, "__cHei": 4, "__pxTotalOffsetX": 1, "intGridCsv": [
        0, 1, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
    ]});
    let hidden = with(tile_layer(json!([tile(8, 0, 1)])), json!({"visible": false}));
    let layers = vec![hidden, layer("IntGrid", small), tile_layer(json!([tile(0, 0, 9), tile(4, 0, 5)]))];
    let map = load(&Folder::new(), &one_level(layers));
    assert_eq!(reds(&map, 1), [9, 9, 9, 255, 255, 0, 0, 5, -1, -1, -1, -1]);
    assert_eq!(reds(&map, 2), [9, 9, 9, 9, 5, 5, 5, 5, -1, -1, -1, -1]);
}

#[test]
fn a_tile_larger_than_its_cell_stands_on_the_pivot() {
    let fine = json!({"__gridSize": 2, "__cWid": 6, "__cHei": 4});
    let tiles = json!([tile(2, 2, 3), with(tile(8, 2, 6), json!({"f": 1}))]);
    let mut project = one_level(vec![with(tile_layer(tiles), fine)]);
    let map = load(&Folder::new(), &project);
    assert_eq!(reds(&map, 5), [-1, -1, 3, 3, 3, 3, 6, 6, 6, 6, -1, -1]);
    assert_eq!([reds(&map, 1), reds(&map, 6)], [[-1; WIDTH]; 2]);
    project["defs"]["layers"][0] = json!({"uid": 1, "gridSize": 2, "tilePivotX": 0.5, "tilePivotY": 1});
    assert_eq!(reds(&load(&Folder::new(), &project), 0), [-1, 3, 3, 3, 3, -1, -1, 6, 6, 6, 6, -1]);
}

#[test]
fn a_level_is_cut_off_at_its_edge() {
    let mut project = one_level(vec![tile_layer(json!([tile(4, 4, 5), tile(8, 4, 9)]))]);
    project["levels"][0] = with(project["levels"][0].take(), json!({"pxWid": 10, "pxHei": 7}));
    let map = load(&Folder::new(), &project);
    assert_eq!(reds(&map, 6), [-1, -1, -1, -1, 5, 5, 5, 5, 9, 9, -1, -1]);
    assert_eq!(reds(&map, 7), [-1; WIDTH]);
}

#[test]
fn padding_and_spacing_are_skipped_and_a_tile_cut_short_is_kept() {
    let mut project =
        one_level(vec![tile_layer(json!([{"px": [0, 0], "src": [1, 1]}, {"px": [4, 0], "src": [13, 1]}]))]);
    project["defs"]["tilesets"][0] = tileset(json!({"padding": 1, "spacing": 2}));
    assert_eq!(reds(&load(&Folder::new(), &project), 0), [0, 0, 0, 1, 3, 3, 3, -1, -1, -1, -1, -1]);
}

#[test]
fn a_background_is_fitted_about_its_pivot() {
    let folder = Folder::new();
    folder.png("bg.png", header(2, 2, Rgba, 8), &[[1, 0, 0, 255], [2, 0, 0, 255]].repeat(2).concat());
    for (fit, expected) in [
        ("Unscaled", [-1, -1, -1, -1, -1, 1, 2, -1, -1, -1, -1, -1]),
        ("Contain", [-1, -1, 1, 1, 1, 1, 2, 2, 2, 2, -1, -1]),
        ("Cover", [1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2]),
        ("CoverDirty", [1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2]),
        ("Repeat", [2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1]),
    ] {
        let keys = json!({"bgRelPath": "bg.png", "bgPos": fit, "bgPivotX": 0.5, "bgPivotY": 0.5});
        assert_eq!(
            reds(&load(&folder, &project(vec![with(level("A", vec![]), keys)])), 4),
            expected,
            "{fit}"
        );
    }
}

#[test]
fn only_tiles_that_need_it_are_free_and_a_cell_reads_as_its_topmost() {
    let tiles = json!([tile(0, 0, 1), tile(4, 0, 2), tile(4, 0, 3)]);
    let map = load(&Folder::new(), &one_level(vec![tile_layer(tiles)]));
    let layer = &map.layers()[0];
    assert!(layer.free_tiles().iter().map(|free| free.cell()).eq([Cell::new(1, 0); 2]));
    assert_eq!(layer.get(Cell::new(1, 0)), CellValue::Tile(map.tilesets()[0].tile(3).unwrap()));
}

#[test]
fn any_list_of_tiles_looks_as_if_drawn_in_order() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(7));
    let atlas: Vec<[u8; 4]> = (0..16 * 16)
        .map(|_| [random.u8(..), random.u8(..), 0, random.choice([0, 255, 255]).unwrap()])
        .collect();
    folder.png("a.png", header(16, 16, Rgba, 8), atlas.as_flattened());
    for _ in 0..200 {
        let (mut tiles, mut expected) = (Vec::new(), vec![[0.0f32; 4]; WIDTH * HEIGHT]);
        let opacity = random.choice([1.0, 1.0, 0.5]).unwrap();
        for _ in 0..random.usize(1..9) {
            let mut place = || 4 * random.i32(-1..3) + random.choice([0, 0, 0, 1, 3]).unwrap();
            let (x, y, index, flips) = (place(), place(), random.u32(..16), random.i32(0..4));
            let alpha = random.choice([1.0, 1.0, 0.75]).unwrap();
            tiles.push(with(tile(x, y, index), json!({"f": flips, "a": alpha})));
            for (at, below) in expected.iter_mut().enumerate() {
                let (u, v) = ((at % WIDTH) as i32 - x, (at / WIDTH) as i32 - y);
                if (0..4).contains(&u) && (0..4).contains(&v) {
                    let (u, v) =
                        (if flips & 1 == 0 { u } else { 3 - u }, if flips & 2 == 0 { v } else { 3 - v });
                    let texel = atlas[((index / 4 * 4 + v as u32) * 16 + index % 4 * 4 + u as u32) as usize];
                    let share = f32::from(texel[3]) / 255.0 * alpha * opacity;
                    *below = [0, 1, 2, 3].map(|at| f32::from(texel[at]) * share + below[at] * (1.0 - share));
                }
            }
        }
        let layer = with(tile_layer(json!(tiles)), json!({"__opacity": opacity}));
        let actual = picture(&load(&folder, &one_level(vec![layer.clone()])));
        let mut channels = actual.as_flattened().iter().zip(expected.as_flattened());
        assert!(channels.all(|(&actual, expected)| (f32::from(actual) - expected).abs() < 3.0), "{layer}");
    }
}
