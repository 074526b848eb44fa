//! Drives `tilewright view` in a real window, on an X server of the test's own.
#![cfg(target_os = "linux")]

mod editing;
mod flying;
mod levels;
mod looking;
mod overlays;
mod reloading;
mod routes;
mod tiled;
mod window;

use std::fs;

use tempfile::TempDir;

type Rgb = [u8; 3];
/// Left, top, width and height.
type Rect = [i32; 4];

const RED: Rgb = [200, 40, 40];
const GREEN: Rgb = [40, 180, 60];
const BLUE: Rgb = [40, 70, 210];
const YELLOW: Rgb = [230, 210, 40];
const MAGENTA: Rgb = [255, 0, 255];
const ERROR_BANNER: Rgb = [128, 32, 38];
const BACKGROUND: Rgb = [0x12, 0x34, 0x56];
const TILES: [Rgb; 5] = [RED, GREEN, BLUE, YELLOW, MAGENTA];

/// The window is 1280x800, and the panel takes 280 of that. The marker's corner is the map's middle.
const MARKER_AT_START: Rect = [500, 400, 32, 32];

/// Writes a square map of four coloured quarters, with a marker of 2x2 cells on a layer above them.
fn write_map(side: u32, animations: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let sheet = image::RgbImage::from_fn(80, 16, |x, _| image::Rgb(TILES[x as usize / 16]));
    sheet.save(folder.path().join("tiles.png")).unwrap();
    let write_cells = |name: &str, cell: &dyn Fn(u32, u32) -> u32| {
        let row = |y| (0..side).map(|x| cell(x, y).to_string()).collect::<Vec<_>>().join(",");
        fs::write(folder.path().join(name), (0..side).map(row).collect::<Vec<_>>().join("\n")).unwrap();
    };
    let half = side / 2;
    write_cells("ground.csv", &|x, y| 1 + x / half + 2 * (y / half));
    write_cells("marker.csv", &|x, y| 5 * u32::from([x, y].iter().all(|at| (half..half + 2).contains(at))));
    let manifest = format!(
        r##"tile_size = 16
        background = "#123456"
        tileset = [{{ name = "flat", image = "tiles.png", animations = [{animations}] }}]
        layer = [
            {{ name = "ground", tiles = "ground.csv", tileset = "flat" }},
            {{ name = "marker", tiles = "marker.csv", tileset = "flat" }},
        ]"##
    );
    fs::write(folder.path().join("map.toml"), manifest).unwrap();
    folder
}
