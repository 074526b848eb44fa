//! Edge styles, the layouts that are converted, variants and animation.

use std::time::Duration;

use fastrand::Rng;
use tilewright::{
    Cell, CellRect, Color, Edge, EdgeStyle, GridKind, Image, LayerKind, Layout, Map, TerrainOptions, Value,
};

use crate::support::{BLUE, Backend, GREEN, Picture, RED, bytes, camera_at, color_at, drawn, noise};

const STYLES: [EdgeStyle; 4] = [EdgeStyle::Square, EdgeStyle::Rounded, EdgeStyle::Noise, EdgeStyle::Voronoi];
const SIDE: u32 = 24;
const CELLS: CellRect = CellRect::new(0, 0, SIDE, SIDE);

fn flat([width, height]: [u32; 2], color: Color) -> Image {
    Image::from_fn(width, height, |_, _| color)
}

fn styled(edge: Edge) -> TerrainOptions {
    TerrainOptions::default().layout(Layout::Plain).edge(edge)
}

/// Random cells of these terrains, and if `holes` of none.
fn scattered(grid: GridKind, size: [u32; 2], art: &[(Image, TerrainOptions)], holes: bool) -> Map {
    let (mut map, mut rng) = (Map::bounded(size, CELLS).unwrap(), Rng::with_seed(6));
    map.set_grid(grid).unwrap();
    let added = art
        .iter()
        .zip('a'..)
        .map(|((image, options), name)| map.add_terrain(&name.to_string(), image, options).unwrap());
    let terrains: Vec<_> = added.collect();
    let cells: Vec<_> =
        CELLS.cells().map(|_| terrains.get(rng.usize(..art.len() + usize::from(holes))).copied()).collect();
    let layer = map.add_layer("ground", LayerKind::Terrain);
    map.layer_mut(layer).write(CELLS, &cells).unwrap();
    map
}

fn alone(size: [u32; 2], image: Image, options: TerrainOptions) -> Map {
    scattered(GridKind::Orthogonal, size, &[(image, options)], true)
}

fn whole(map: &Map) -> Picture {
    drawn(map, &camera_at(0.0, 0.0, map.cell_size().map(|side| side * SIDE)))
}

fn is_painted(map: &Map, x: i32, y: i32) -> bool {
    let [x, y] = [x, y].map(|at| at.clamp(0, SIDE as i32 - 1));
    map.layers()[0].get(Cell::new(x, y)) != Value::Empty
}

/// The pixels on the two sides of every border between display tiles are equal.
#[track_caller]
fn assert_parts_agree(map: &Map, what: &str) {
    let (picture, [width, height]) = (whole(map), map.cell_size());
    for (x, y) in (0..picture.size[0]).flat_map(|x| (0..picture.size[1]).map(move |y| (x, y))) {
        assert!(
            x % width != width / 2 || picture.at(x, y) == picture.at(x - 1, y),
            "{what}: left of {x},{y}"
        );
        assert!(
            y % height != height / 2 || picture.at(x, y) == picture.at(x, y - 1),
            "{what}: above {x},{y}"
        );
    }
}

#[test]
fn every_style_joins_exactly_stays_near_its_cells_and_leaves_no_hole() {
    let mut rng = Rng::with_seed(1);
    for round in 0..48 {
        let size = [[2, 2], [4, 6], [8, 8], [16, 16], [16, 32], [24, 24], [40, 34]][round % 7];
        let mut share = || [0.0, 1.0, rng.f32()][rng.usize(..3)];
        let edge = Edge::new(STYLES[round % 4])
            .roundness(share())
            .roughness(share())
            .outline(12.0 * share())
            .softness(12.0 * share())
            .seed(round as u32);
        let map = alone(size, flat(size, GREEN), styled(edge));
        assert_parts_agree(&map, &format!("{size:?} {edge:?}"));

        let (picture, [width, height]) = (whole(&map), size);
        for cell in CELLS.cells() {
            let middle = [(7, 7), (7, 9), (9, 7), (9, 9)].map(|(x, y)| {
                ((cell.x as u32 * 16 + x) * width / 16, (cell.y as u32 * 16 + y) * height / 16)
            });
            let painted = is_painted(&map, cell.x, cell.y);
            assert!(
                middle.iter().all(|&(x, y)| (picture.at(x, y)[3] > 127) == painted),
                "{size:?} {edge:?} {cell:?}"
            );
        }
        let three = [RED, GREEN, BLUE].map(|color| (flat(size, color), styled(edge.seed(color.r.into()))));
        assert!(
            whole(&scattered(GridKind::Orthogonal, size, &three, false)).is_opaque(),
            "{size:?} {edge:?}"
        );
    }
}

#[test]
fn joined_diagonals_leave_no_hole_and_keep_every_cell() {
    for (round, style) in STYLES.into_iter().cycle().take(12).enumerate() {
        let (grid, size) = [
            (GridKind::Orthogonal, [16, 16]),
            (GridKind::Orthogonal, [8, 40]),
            (GridKind::Isometric, [32, 16]),
        ][round % 3];
        let edge = Edge::new(style).roughness(1.0).outline(0.0).seed(round as u32).join_diagonals(true);
        let three = [RED, GREEN, BLUE].map(|color| (flat(size, color), styled(edge)));
        let map = scattered(grid, size, &three, false);
        let [least, _] = map.extent().unwrap();
        let picture = drawn(&map, &camera_at(least.x, least.y, size.map(|side| side * SIDE)));
        assert!(grid == GridKind::Isometric || picture.is_opaque(), "{size:?} {edge:?}");
        for cell in CELLS.cells() {
            let is_there = |(terrain, _)| map.layers()[0].get(cell) == Value::Terrain(terrain);
            let (color, middle) =
                ([RED, GREEN, BLUE][map.terrains().position(is_there).unwrap()], map.cell_center(cell));
            let shown = picture.at((middle.x - least.x) as u32, (middle.y - least.y) as u32);
            assert_eq!(shown, bytes(color), "{size:?} {edge:?} {cell:?}");
        }
    }
}

#[test]
fn the_outline_of_joined_diagonals_has_no_gap() {
    let edge = Edge::default().outline(1.0).outline_color(RED).join_diagonals(true);
    for (grid, size) in [(GridKind::Orthogonal, [16, 16]), (GridKind::Isometric, [32, 16])] {
        let map = scattered(grid, size, &[(flat(size, GREEN), styled(edge))], true);
        // This square lies well within the map on both grids.
        let picture = drawn(&map, &camera_at(map.start().x - 56.0, map.start().y - 56.0, [112; 2]));
        let pairs =
            (0..111).flat_map(|x| (0..111).flat_map(move |y| [[(x, y), (x + 1, y)], [(x, y), (x, y + 1)]]));
        let colors = Vec::from_iter(pairs.map(|pair| pair.map(|(x, y)| picture.at(x, y))));
        let touch = |color| colors.iter().any(|pair| pair.contains(&bytes(color)) && pair.contains(&[0; 4]));
        assert!(touch(RED) && !touch(GREEN), "{grid:?}");
    }
}

#[test]
fn each_setting_changes_the_edge() {
    let picture = |edge: Edge| whole(&alone([16, 16], flat([16, 16], GREEN), styled(edge))).pixels;
    let noise = Edge::new(EdgeStyle::Noise);
    let mut all: Vec<_> = STYLES.map(Edge::new).map(picture).into();
    all.extend(
        [
            noise.seed(1),
            noise.roughness(0.3),
            noise.roundness(0.2),
            noise.outline(2.0),
            noise.outline(2.0).outline_color(RED),
            noise.softness(3.0),
            noise.join_diagonals(true),
        ]
        .map(picture),
    );
    assert!((0..all.len()).all(|at| !all[..at].contains(&all[at])));
    assert!(picture(noise.roughness(0.0)) == all[1]);
}

#[test]
fn a_square_edge_is_the_cell_with_a_border() {
    let map = alone([8, 8], flat([8, 8], GREEN), styled(Edge::new(EdgeStyle::Square).outline_color(RED)));
    let expected = Picture::from_fn("the cells", [8 * SIDE; 2], |x, y| {
        let painted = |(dx, dy): (i32, i32)| {
            is_painted(&map, (x as i32 + dx).div_euclid(8), (y as i32 + dy).div_euclid(8))
        };
        let inside = (-1..=1).all(|dx| (-1..=1).all(|dy| painted((dx, dy))));
        bytes(if inside {
            GREEN
        } else if painted((0, 0)) {
            RED
        } else {
            Color::TRANSPARENT
        })
    });
    whole(&map).assert_matches(&expected, 0, "square");
}

/// The parts of a rounded terrain with an outline, by mask, as the library draws them.
fn rounded_part(side: u32, mask: u32) -> Picture {
    let mut map = Map::new([side; 2]).unwrap();
    let terrain =
        map.add_terrain("a", &flat([side; 2], GREEN), &styled(Edge::default().outline(1.0))).unwrap();
    let layer = map.add_layer("a", LayerKind::Terrain);
    let corners = [1, 2, 4, 8].map(|bit| (mask & bit != 0).then_some(terrain));
    map.layer_mut(layer).write(CellRect::new(0, 0, 2, 2), &corners).unwrap();
    drawn(&map, &camera_at(f64::from(side / 2), f64::from(side / 2), [side; 2]))
}

fn sheet_of(side: u32, masks: &[u32], columns: u32) -> Image {
    let parts: Vec<Picture> = masks.iter().map(|&mask| rounded_part(side, mask)).collect();
    Image::from_fn(side * columns, side * masks.len() as u32 / columns, |x, y| {
        let [r, g, b, a] = parts[(y / side * columns + x / side) as usize].at(x % side, y % side);
        Color::rgba(r, g, b, a)
    })
}

#[test]
fn five_shapes_in_any_order_and_any_turn_make_the_whole_sheet() {
    let mut rng = Rng::with_seed(2);
    for side in [8, 16, 18, 32] {
        let binary = alone(
            [side; 2],
            sheet_of(side, &Vec::from_iter(0..16), 4),
            TerrainOptions::default().layout(Layout::Binary),
        );
        assert_parts_agree(&binary, "binary");
        for blank in [false, true, false] {
            let classes: [&[u32]; 5] = [&[1, 2, 4, 8], &[3, 5, 10, 12], &[6, 9], &[7, 11, 13, 14], &[15]];
            let mut masks: Vec<u32> =
                classes.iter().map(|it| it[rng.usize(..it.len())]).chain(blank.then_some(0)).collect();
            rng.shuffle(&mut masks);
            let minimal = alone(
                [side; 2],
                sheet_of(side, &masks, if blank { 3 } else { 5 }),
                TerrainOptions::default().layout(Layout::Minimal),
            );
            assert_parts_agree(&minimal, "minimal");
            whole(&minimal).assert_matches(&whole(&binary), 0, &format!("{masks:?}"));
        }
    }
}

#[test]
fn an_rpg_maker_autotile_draws_each_cell_from_its_four_quarters() {
    // For a cell's top left, top right, bottom left and bottom right: its quarter in the sheet when it is in the
    // middle, at an inner corner, along a level edge, along an upright edge and at an outer corner.
    const QUARTERS: [[(u32, u32); 5]; 4] = [
        [(2, 4), (2, 0), (2, 2), (0, 4), (0, 2)],
        [(1, 4), (3, 0), (1, 2), (3, 4), (3, 2)],
        [(2, 3), (2, 1), (2, 5), (0, 3), (0, 5)],
        [(1, 3), (3, 1), (1, 5), (3, 3), (3, 5)],
    ];
    let (sheet, options) =
        (noise(&mut Rng::with_seed(3), [16, 24], &[255]), TerrainOptions::default().layout(Layout::RpgMaker));
    let map = alone([8, 8], sheet.clone(), options.clone());
    let expected = Picture::from_fn("RPG Maker", [8 * SIDE; 2], |x, y| {
        let (right, down) = (x / 4 % 2, y / 4 % 2);
        let painted = |dx: i32, dy: i32| {
            is_painted(
                &map,
                x as i32 / 8 + dx * (2 * right as i32 - 1),
                y as i32 / 8 + dy * (2 * down as i32 - 1),
            )
        };
        let kind = match (painted(0, 0), painted(1, 0), painted(0, 1)) {
            (false, ..) => return [0; 4],
            (_, true, true) => usize::from(!painted(1, 1)),
            (_, true, false) => 2,
            (_, false, true) => 3,
            (_, false, false) => 4,
        };
        let (column, row) = QUARTERS[(2 * down + right) as usize][kind];
        bytes(color_at(&sheet, 4 * column + x % 4, 4 * row + y % 4))
    });
    for mut backend in Backend::all() {
        backend.draw(&map, &camera_at(0.0, 0.0, expected.size)).assert_matches(&expected, 0, "A2");
    }
    for side in [4, 8, 48] {
        let on_rim =
            |x: u32, y: u32| y >= side && (x == 0 || x == 2 * side - 1 || y == side || y == 3 * side - 1);
        let island = Image::from_fn(2 * side, 3 * side, |x, y| if on_rim(x, y) { RED } else { GREEN });
        assert_parts_agree(&alone([side; 2], island, options.clone()), "rpgmaker");
    }
}

#[test]
fn variants_follow_their_weights_and_depend_on_the_place_alone() {
    let options = styled(Edge::new(EdgeStyle::Noise))
        .variant(&flat([4, 4], GREEN), 2.0)
        .part_variant(15, &flat([4, 4], BLUE), 1.0)
        .part_variant(1, &flat([4, 4], Color::WHITE), 1e6);
    let field = |rect: CellRect| {
        let mut map = Map::new([4, 4]).unwrap();
        let (terrain, layer) = (
            map.add_terrain("a", &flat([4, 4], RED), &options).unwrap(),
            map.add_layer("a", LayerKind::Terrain),
        );
        map.layer_mut(layer).fill(rect, terrain).unwrap();
        map
    };
    let (map, camera) = (field(CellRect::new(-51, -51, 102, 102)), camera_at(-198.0, -198.0, [400, 400]));
    let picture = drawn(&map, &camera);
    let shares = [RED, GREEN, BLUE]
        .map(|color| picture.pixels.iter().filter(|&&it| it == bytes(color)).count() as f64 / 160_000.0);
    assert!(
        shares.iter().zip([0.25, 0.5, 0.25]).all(|(share, weight)| (share - weight).abs() < 0.02),
        "{shares:?}"
    );
    assert_eq!(drawn(&map, &camera_at(205.0, 205.0, [1, 1])).pixels, [[255; 4]]);

    // Saved worlds show these, so they can never change.
    let row: String = (0..24)
        .map(|x| ['r', 'g', 'b'][picture.at(4 * x, 0).iter().position(|&it| it == 255).unwrap()])
        .collect();
    assert_eq!(row, "brrrgbrgrgrgbrggbgggggrr");

    let (other, part) = (
        field(CellRect::new(-30, -200, 500, 400)),
        Picture::from_fn("the first", [90, 70], |x, y| picture.at(x + 153, y + 171)),
    );
    for mut backend in Backend::all() {
        backend.draw(&map, &camera).assert_matches(&picture, 0, "the same view");
        backend.draw(&other, &camera_at(-45.0, -27.0, part.size)).assert_matches(&part, 0, "another view");
    }
}

#[test]
fn animated_terrain_shows_each_frame_as_if_it_were_still() {
    let mut rng = Rng::with_seed(5);
    let sheets =
        [&[255][..], &[0, 255], &[0, 128], &[0, 255], &[255]].map(|alphas| noise(&mut rng, [32, 32], alphas));
    let ms = Duration::from_millis;
    for grid in [GridKind::Orthogonal, GridKind::Isometric] {
        let map_with = |water: &Image, options: TerrainOptions| {
            let still = |sheet: &Image| (sheet.clone(), TerrainOptions::default());
            scattered(
                grid,
                [8, 8],
                &[still(&sheets[4]), (water.clone(), options.shadow([1, 1], 0.5)), still(&sheets[3])],
                true,
            )
        };
        let moving = map_with(
            &sheets[4],
            TerrainOptions::default().animation(sheets[..3].iter().cloned().zip([100, 50, 200].map(ms))),
        );
        assert!(moving.is_animated());
        for mut backend in Backend::all() {
            // Further out, diamonds this small go over to the overview, which is still.
            let far = if grid == GridKind::Orthogonal { 0.5 } else { 1.0 };
            for (time, frame, zoom) in
                [(0, 0, 1.0), (120, 1, 1.0), (349, 2, 2.0), (350, 0, 1.0), (460, 1, far)]
            {
                let camera = *camera_at(-20.0, 0.0, [120, 120]).set_zoom(zoom);
                let expected = backend.draw(&map_with(&sheets[frame], TerrainOptions::default()), &camera);
                backend.draw_at(&moving, &camera, ms(time)).assert_matches(
                    &expected,
                    if zoom < 1.0 { 3 } else { 1 },
                    &format!("{grid:?} at {time}"),
                );
            }
        }
    }
}

#[test]
fn styled_isometric_terrain_has_no_hole_on_any_back_end() {
    let art = STYLES.map(|style| (flat([32, 16], RED), styled(Edge::new(style).softness(2.0))));
    let map = scattered(GridKind::Isometric, [32, 16], &art, false);
    for mut backend in Backend::all() {
        assert!(backend.draw(&map, &camera_at(-130.0, 120.0, [290, 140])).is_opaque());
    }
}

#[test]
fn options_that_cannot_be_drawn_are_refused() {
    let (tile, plain) = (flat([4, 4], RED), styled(Edge::default()));
    for (image, options, words) in [
        ([4, 4], styled(Edge::default().roundness(f32::NAN)), "roundness is from 0 to 1"),
        ([4, 4], styled(Edge::default().softness(-1.0)), "softness is from 0"),
        ([8, 8], plain.clone().variant(&tile, 1.0), "a variant must be 8x8 pixels, not 4x4"),
        ([4, 4], plain.clone().variant(&tile, f32::INFINITY), "a weight is from 0"),
        ([4, 4], plain.clone().part_variant(16, &tile, 1.0), "mask is from 1 to 15"),
        ([8, 4], plain.clone().animation([(tile.clone(), Duration::ZERO)]), "a frame must be 8x4"),
        ([4, 4], plain.clone().animation(vec![(tile.clone(), Duration::ZERO); 5000]), "65535 is the most"),
        ([8, 12], TerrainOptions::default(), "the rpgmaker layout would fit"),
        ([20, 4], TerrainOptions::default(), "the minimal layout would fit"),
        ([16, 16], TerrainOptions::default().layout(Layout::RpgMaker), "the standard layout would fit"),
    ] {
        let error = Map::new([4, 4]).unwrap().add_terrain("a", &flat(image, RED), &options).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
