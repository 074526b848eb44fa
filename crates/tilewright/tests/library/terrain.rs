//! The dual grid, against its rules written out plainly.

use fastrand::Rng;
use tilewright::{Camera, Cell, CellRect, Color, Image, LayerKind, Layout, Map, TerrainOptions};

use crate::support::{BLUE, Backend, GREEN, Picture, RED, bytes, camera_at, color_at, drawn, noise};

/// The corners that each tile of a standard sheet fills, in reading order.
const STANDARD: [&str; 16] = [
    "BL",
    "TR BR",
    "TL BL BR",
    "BL BR",
    "TL BR",
    "TR BL BR",
    "TL TR BL BR",
    "TL TR BL",
    "TR",
    "TL TR",
    "TL TR BR",
    "TL BL",
    "",
    "BR",
    "TR BL",
    "TL",
];

struct Kind {
    sheet: Image,
    layout: Layout,
    priority: i32,
    shadow: ([i32; 2], f32),
}

fn over(top: [f32; 4], bottom: [f32; 4]) -> [f32; 4] {
    std::array::from_fn(|channel| top[channel] + bottom[channel] * (1.0 - top[3]))
}

impl Kind {
    fn pixel(&self, corners: [bool; 4], at: [i32; 2], size: [i32; 2]) -> [f32; 4] {
        let names: Vec<_> = ["TL", "TR", "BL", "BR"]
            .into_iter()
            .zip(corners)
            .filter_map(|(name, on)| on.then_some(name))
            .collect();
        let tile = match self.layout {
            Layout::Standard => STANDARD.iter().position(|&tile| tile == names.join(" ")).unwrap() as i32,
            _ => (0..4).map(|corner| i32::from(corners[corner]) << corner).sum(),
        };
        let texel = |[x, y]: [i32; 2]| {
            let (x, y) =
                (tile % 4 * size[0] + x.clamp(0, size[0] - 1), tile / 4 * size[1] + y.clamp(0, size[1] - 1));
            let [r, g, b, a] =
                bytes(color_at(&self.sheet, x as u32, y as u32)).map(|channel| f32::from(channel) / 255.0);
            [r * a, g * a, b * a, a]
        };
        let ([dx, dy], opacity) = self.shadow;
        over(texel(at), [0.0, 0.0, 0.0, texel([at[0] - dx, at[1] - dy])[3] * opacity])
    }
}

/// `cells` are numbered from 1, in a bounded map of `side` cells each way.
fn by_the_rules(kinds: &[Kind], cells: &[usize], side: i32, size: [i32; 2]) -> Picture {
    Picture::from_fn("the rules", size.map(|length| (length * side) as u32), |x, y| {
        let (x, y) = (x as i32 + size[0] / 2, y as i32 + size[1] / 2);
        let cell = |(dx, dy): (i32, i32)| {
            cells[((y / size[1] + dy).clamp(0, side - 1) * side + (x / size[0] + dx).clamp(0, side - 1))
                as usize]
        };
        let corners = [(-1, -1), (0, -1), (-1, 0), (0, 0)].map(cell);
        let mut present: Vec<usize> = corners.into_iter().filter(|&number| number > 0).collect();
        present.sort_by_key(|&number| (kinds[number - 1].priority, number));
        present.dedup();
        let color = present.iter().enumerate().fold([0.0; 4], |below, (depth, &number)| {
            let filled = corners.map(|corner| corner == number || (depth == 0 && !corners.contains(&0)));
            over(kinds[number - 1].pixel(filled, [x % size[0], y % size[1]], size), below)
        });
        color.map(|channel| (channel * 255.0).round() as u8)
    })
}

#[test]
fn random_cells_follow_the_rules_across_chunks_and_pages() {
    let mut rng = Rng::with_seed(4);
    for (count, size, corner) in [(5, [8, 8], -35), (300, [4, 6], 0), (3, [2, 2], i32::MAX - 69)] {
        let bounds = CellRect::new(corner, corner, 70, 70);
        let mut map = Map::bounded(size, bounds).unwrap();
        let kinds: Vec<Kind> = (0..count)
            .map(|n| Kind {
                sheet: noise(
                    &mut rng,
                    size.map(|side| 4 * side),
                    if n % 3 == 0 { &[255] } else { &[0, 0, 100, 255] },
                ),
                layout: [Layout::Standard, Layout::Binary][n % 2],
                priority: rng.i32(-1..3),
                shadow: ([rng.i32(-2..3), rng.i32(-2..3)], [0.0, 0.3, 1.0][rng.usize(..3)]),
            })
            .collect();
        let mut terrains = vec![None];
        for (n, Kind { sheet, layout, priority, shadow }) in kinds.iter().enumerate() {
            let options =
                TerrainOptions::default().layout(*layout).priority(*priority).shadow(shadow.0, shadow.1);
            terrains.push(Some(map.add_terrain(&n.to_string(), sheet, &options).unwrap()));
        }
        let cells: Vec<usize> =
            bounds.cells().map(|_| if rng.u8(..8) == 0 { 0 } else { rng.usize(1..=count) }).collect();
        let id = map.add_layer("ground", LayerKind::Terrain);
        map.layer_mut(id)
            .write(bounds, &cells.iter().map(|&number| terrains[number]).collect::<Vec<_>>())
            .unwrap();

        // With a border, where nothing may be drawn.
        let inside = by_the_rules(&kinds, &cells, 70, size.map(|side| side as i32));
        let expected = Picture::from_fn(inside.by, inside.size.map(|side| side + 10), |x, y| {
            let [x, y] = [x, y].map(|at| at.wrapping_sub(5));
            if x < inside.size[0] && y < inside.size[1] { inside.at(x, y) } else { [0; 4] }
        });
        let [x, y] = size.map(|side| f64::from(corner) * f64::from(side) - 5.0);
        for mut backend in Backend::all() {
            backend.draw(&map, &camera_at(x, y, expected.size)).assert_matches(
                &expected,
                2,
                &format!("{count} terrains"),
            );
        }
    }
}

fn plain() -> TerrainOptions {
    TerrainOptions::default().layout(Layout::Plain)
}

#[test]
fn one_plain_cell_is_a_rounded_island() {
    let mut map = Map::bounded([16, 16], CellRect::new(0, 0, 3, 3)).unwrap();
    let [sea, land] = [("sea", BLUE), ("land", GREEN)]
        .map(|(name, color)| map.add_terrain(name, &Image::from_fn(16, 16, |_, _| color), &plain()).unwrap());
    let id = map.add_layer("ground", LayerKind::Terrain);
    map.layer_mut(id).fill(CellRect::new(0, 0, 3, 3), sea).unwrap();
    map.layer_mut(id).set(Cell::new(1, 1), land).unwrap();
    let picture = drawn(&map, &Camera::new([48, 48]));
    for (x, y, color) in
        [(24, 24, GREEN), (16, 24, GREEN), (24, 31, GREEN), (15, 24, BLUE), (16, 16, BLUE), (31, 31, BLUE)]
    {
        assert_eq!(picture.at(x, y), bytes(color), "at {x},{y}");
    }
    assert!(picture.pixels.iter().all(|pixel| pixel[3] == 255));
}

#[test]
fn a_plain_texture_larger_than_a_tile_repeats_unbroken() {
    let texture = noise(&mut Rng::with_seed(5), [24, 32], &[255]);
    let mut map = Map::new([16, 16]).unwrap();
    let grass = map.add_terrain("grass", &texture, &plain()).unwrap();
    let id = map.add_layer("ground", LayerKind::Terrain);
    map.layer_mut(id).fill(CellRect::new(-9, -9, 18, 18), grass).unwrap();
    // The texture starts at the middle of cell 0,0.
    let expected =
        Picture::from_fn("the texture", [192, 192], |x, y| bytes(color_at(&texture, x % 24, y % 32)));
    for mut backend in Backend::all() {
        backend
            .draw(&map, &camera_at(8.0 - 96.0, 8.0 - 96.0, [192, 192]))
            .assert_matches(&expected, 0, "plain");
    }
}

#[test]
fn the_terrain_under_an_opaque_sheet_comes_from_mask_zero() {
    let sheet = Image::from_fn(16, 16, |x, y| if (x / 4, y / 4) == (0, 3) { BLUE } else { RED });
    let under = Layout::Standard.under_tile(&sheet, [4, 4]).unwrap();
    let mut map = Map::bounded([4, 4], CellRect::new(0, 0, 2, 2)).unwrap();
    let own = Image::from_fn(16, 16, |_, _| Color::WHITE);
    let water = map.add_terrain("water", &own, &TerrainOptions::default().full_tile(&under)).unwrap();
    let id = map.add_layer("ground", LayerKind::Terrain);
    map.layer_mut(id).fill(CellRect::new(0, 0, 2, 2), water).unwrap();
    assert_eq!(drawn(&map, &Camera::new([8, 8])).pixels, [bytes(BLUE); 64]);
}

#[test]
fn bad_terrains_are_refused() {
    let refusal = |size, [width, height]: [u32; 2], options: TerrainOptions| {
        let image = Image::from_fn(width, height, |_, _| RED);
        Map::new(size).unwrap().add_terrain("bad", &image, &options).unwrap_err().to_string()
    };
    assert!(refusal([5, 4], [20, 16], TerrainOptions::default()).contains("must be even"));
    assert!(refusal([4, 4], [32, 32], TerrainOptions::default()).contains("this 32x32 image has 8x8"));
    assert!(
        refusal([4, 4], [16, 16], TerrainOptions::default().shadow([0, 1], f32::NAN)).contains("from 0 to 1")
    );
    assert!(refusal([4, 4], [3, 4], plain()).contains("larger than its 3x4 image"));
    assert!(refusal([4, 4], [101, 101], plain()).contains("65535 is the most"));
}
