//! A game's own WGSL on layers and sprites.

use std::time::Duration;

use fastrand::Rng;
use tilewright::{
    Camera, Cell, CellRect, Color, Filter, GridKind, Image, LayerId, LayerKind, Layout, Lighting, Map,
    MapPoint, Material, Sprite, Sprites, Stagger, TerrainOptions,
};

use crate::support::scene::flat;
use crate::support::town::{Town, blotches};
use crate::support::{BLUE, GREEN, Gpu, Meadow, Picture, RED, bytes, camera_at, drawn, swatches};

const GRIDS: [GridKind; 5] = [
    GridKind::Orthogonal,
    GridKind::Isometric,
    GridKind::Oblique([3, -2]),
    GridKind::Staggered(Stagger::EvenRows),
    GridKind::Hexagonal(Stagger::OddColumns, 4),
];

fn shading(color: &str) -> Material {
    Material::new("test", &format!("fn shade(s: Surface) -> vec4f {{ return {color}; }}")).unwrap()
}

fn shifting(x: i32, y: i32) -> Material {
    Material::new(
        "test",
        &format!("const REACH = 20; fn displace(s: Surface) -> vec2f {{ return vec2f({x}, {y}); }}"),
    )
    .unwrap()
}

fn with(map: &Map, material: &Material) -> Map {
    let mut map = map.clone();
    for id in Vec::from_iter(map.layers().iter().map(|layer| layer.id())) {
        map.layer_mut(id).set_materials([material.clone()]).unwrap();
    }
    map
}

/// A map with every kind of layer, with sprites among its sorted tiles.
fn town(grid: GridKind) -> (Map, Sprites, LayerId) {
    let (Town { mut map, layers, .. }, mut sprites) = (Town::new(grid, 3), Sprites::new());
    let image = sprites.add_image(&blotches(&mut Rng::with_seed(1), [9, 14], &[0, 255, 255])).unwrap();
    sprites.layer_mut(layers[2]).extend(
        (0..9).map(|at| Sprite::new(image, MapPoint::new(f64::from(at * 11 - 45), f64::from(at * 7 - 25)))),
    );
    let fog = map.add_layer("fog", LayerKind::Colors);
    map.layer_mut(fog).fill(CellRect::new(-2, -3, 4, 3), Color::rgba(200, 100, 0, 90)).unwrap();
    map.layer_mut(layers[2]).set_y_sorted(true);
    (map, sprites, layers[2])
}

/// The view is at a corner of four pages. Splitting every layer from the next keeps each one's far picture its own.
#[test]
fn a_material_that_shifts_draws_the_map_shifted_and_one_that_does_nothing_the_map() {
    use Filter::{Nearest, Smooth};
    let same = shading("s.color");
    for mut gpu in Gpu::all() {
        for grid in [GridKind::Orthogonal, GridKind::Isometric] {
            let (map, sprites, sorted) = town(grid);
            gpu.view.split_below(&Vec::from_iter(map.layers().iter().map(|layer| layer.id())));
            for (material, [x, y]) in [(&same, [0.0; 2]), (&shifting(16, -16), [16.0, -16.0])] {
                let (changed, mut changed_sprites) = (with(&map, material), sprites.clone());
                changed_sprites.set_material(sorted, material.clone());
                let views = [
                    (1.0, 0.0, Nearest, 0),
                    (3.0, 0.0, Nearest, 0),
                    (2.3, 0.4, Smooth, 900),
                    (0.0625, 0.0, Nearest, 0),
                ];
                for (zoom, rotation, filter, ties) in views {
                    let mut camera =
                        *Camera::new([120, 90]).set_zoom(zoom).set_rotation(rotation).set_filter(filter);
                    let expected =
                        gpu.draw_with(&map, &sprites, camera.set_center(MapPoint::new(x, y)), Duration::ZERO);
                    let actual = gpu.draw_with(
                        &changed,
                        &changed_sprites,
                        camera.set_center(MapPoint::new(0.0, 0.0)),
                        Duration::ZERO,
                    );
                    actual.assert_matches_but(ties, &expected, 4, &format!("{grid:?} at {zoom}, by {x}"));
                }
            }
        }
    }
}

#[test]
fn a_surface_tells_its_cell_pixel_and_number_on_every_grid_and_far_from_the_origin() {
    let bits = "vec4(vec3f(vec3((s.cell.x & 15) * 16 + (s.cell.y & 15), (s.pixel.x & 15) * 16 + i32(repeat(s, 13u).y), i32(s.number))) / 255.0, 1.0)";
    for mut gpu in Gpu::all() {
        for (grid, first) in GRIDS.into_iter().zip([2_000_000_001, -70_001, 5, -1_000_000_002, 63]) {
            let mut map = Map::new([12, 8]).unwrap();
            map.set_grid(grid).unwrap();
            let [colors, numbers] =
                [LayerKind::Colors, LayerKind::Numbers].map(|kind| map.add_layer("", kind));
            let (rect, number) =
                (CellRect::new(first - 20, -first - 20, 40, 40), |cell: Cell| (cell.x ^ cell.y) as u32 & 255);
            map.layer_mut(numbers).write(rect, &Vec::from_iter(rect.cells().map(number))).unwrap();
            map.layer_mut(colors)
                .set_materials([shading(bits).with_numbers(numbers)])
                .unwrap()
                .fill(rect, RED)
                .unwrap();
            let middle = map.layer(colors).cell_center(Cell::new(first, -first));
            let (left, top) = (middle.x.floor() - 30.0, middle.y.floor() - 20.0);
            let expected = Picture::from_fn("the rules", [60, 40], |x, y| {
                let (x, y) = (left + f64::from(x), top + f64::from(y));
                let cell = map.layer(colors).cell_at(MapPoint::new(x + 0.5, y + 0.5)).unwrap();
                let pixel = (x as i64 & 15) * 16 + i64::from(y as i64 as i32).rem_euclid(13);
                [((cell.x & 15) * 16 + (cell.y & 15)) as u8, pixel as u8, number(cell) as u8, 255]
            });
            gpu.draw(&map, &camera_at(left, top, [60, 40])).assert_matches(
                &expected,
                0,
                &format!("{grid:?}"),
            );
        }
    }
}

#[test]
fn chosen_tiles_take_their_own_materials_from_near_and_afar() {
    for mut gpu in Gpu::all() {
        for as_quads in [false, true] {
            let mut map = Map::new([8, 8]).unwrap();
            let (set, layer) = (swatches(&mut map, &[RED, GREEN, BLUE]), map.add_layer("", LayerKind::Tiles));
            let tiles = [0, 1, 2].map(|index| set.tile(index).unwrap());
            (0..).zip(tiles).for_each(|(at, tile)| {
                map.layer_mut(layer).fill(CellRect::new(at * 512, 0, 512, 512), tile).unwrap()
            });
            // Both have a function and a parameter of the same name.
            let source = "var<private> tint: vec3f; var<private> wanted: u32;
                fn shade(s: Surface) -> vec3f { return tint * f32(s.id == wanted); }";
            let materials = [(2, [1.0, 1.0, 0.0]), (0, [0.0, 1.0, 1.0])].map(|(index, tint)| {
                let mut material = Material::new("test", source).unwrap().only([tiles[index]]);
                material
                    .set("tint", &tint)
                    .unwrap()
                    .set("wanted", &[Material::id_of(tiles[index]).into()])
                    .unwrap();
                material
            });
            map.layer_mut(layer).set_y_sorted(as_quads).set_materials(materials).unwrap();
            for zoom in [3.0, 0.5, 0.004] {
                let colors = [0.0, 1.0, 2.0].map(|at| {
                    let center = MapPoint::new(2048.0 + at * 4096.0, 2048.0);
                    gpu.draw(&map, Camera::new([64, 48]).set_zoom(zoom).set_center(center)).at(32, 24)
                });
                assert_eq!(
                    colors,
                    [[0, 255, 255, 255], bytes(GREEN), [255, 255, 0, 255]],
                    "{as_quads} at {zoom}"
                );
            }
        }
    }
}

#[test]
fn a_chosen_terrain_changes_up_to_its_drawn_edge() {
    for mut gpu in Gpu::all() {
        for grid in [GridKind::Orthogonal, GridKind::Isometric] {
            let island = |sea: Color| {
                let mut map = Map::new([16, 16]).unwrap();
                map.set_grid(grid).unwrap();
                let options = TerrainOptions::default().layout(Layout::Plain);
                let [sea, land] = [("sea", sea), ("land", GREEN)]
                    .map(|(name, it)| map.add_terrain(name, &flat([16, 16], it), &options).unwrap());
                let layer = map.add_layer("", LayerKind::Terrain);
                map.layer_mut(layer).fill(CellRect::new(-9, -9, 20, 20), sea).unwrap();
                map.layer_mut(layer).fill(CellRect::new(1, 1, 2, 1), land).unwrap();
                (map, sea)
            };
            let ((map, sea), camera) = (island(BLUE), Camera::new([64, 48]));
            let swap =
                Material::built_in("palette_swap").unwrap().with_texture(&Image::from_fn(2, 2, |x, y| {
                    if y == 1 { RED } else { [BLUE, GREEN][x as usize] }
                }));
            gpu.draw(&with(&map, &swap.unwrap().only([sea])), &camera).assert_matches(
                &drawn(&island(RED).0, &camera),
                1,
                &format!("{grid:?}"),
            );
        }
    }
}

#[test]
fn a_tall_tile_is_told_its_own_cell_and_the_place_within_it() {
    let mut map = Map::new([8, 8]).unwrap();
    let options = tilewright::TilesetOptions::default().offset([-4, 2]);
    let tile = map.add_collection("", [(0, flat([16, 24], RED))], &options).unwrap().tile(0).unwrap();
    let layer = map.add_layer("", LayerKind::Tiles);
    map.layer_mut(layer).set(Cell::new(2, 3), tile).unwrap();
    let map = with(
        &map,
        &shading("vec4(floor(s.uv * s.size) / 255.0, f32(s.cell.x * 10 + s.cell.y) / 255.0, 1.0)"),
    );
    let image = Image::from_fn(16, 24, |x, y| Color::rgb(x as u8, y as u8, 23));
    for mut gpu in Gpu::all() {
        gpu.draw(&map, &Camera::new([40, 40])).assert_matches(
            Picture::clear([40, 40]).lay(&image, [12, 10]),
            0,
            "",
        );
    }
}

#[test]
fn edits_time_and_parameters_show_in_the_next_frame_and_compile_nothing() {
    let Meadow { mut map, ground, details, terrains, .. } =
        Meadow::new(Map::new([8, 8]).unwrap(), CellRect::new(-90, -90, 180, 180), 2);
    map.layer_mut(ground).set_materials([Material::built_in("water").unwrap()]).unwrap();
    map.layer_mut(details).set_materials([Material::built_in("cut_out").unwrap()]).unwrap();
    assert!(map.is_animated());
    let mut gpu = Gpu::all().next().unwrap();
    let (mut camera, lighting) =
        (Camera::new([96, 64]), Lighting::new(Color::rgb(200, 200, 255)).layers(details..));
    gpu.view.set_lighting(lighting.clone());
    gpu.renderer.warm_up(&gpu.device, &gpu.view, &map, &Sprites::new(), &camera).unwrap();
    for (step, zoom) in (0..).zip([2.0, 2.0, 2.0, 3.3, 1.0, 0.6, 0.3, 0.05, 2.0]) {
        let (time, x) = (Duration::from_millis(400) * step, f64::from(step * 60));
        map.layer_mut(ground).set(Cell::new(x as i32 / 8, 0), terrains[0]).unwrap();
        map.layer_mut(details).materials_mut()[0]
            .set("center", &[x, 0.0])
            .unwrap()
            .set("radius", &[12.0])
            .unwrap();
        let kept = gpu.draw_at(&map, camera.set_zoom(zoom).set_center(MapPoint::new(x, 0.0)), time);
        assert_eq!(gpu.renderer.stats().pipelines_compiled, 0, "at {zoom}");
        let old = std::mem::replace(
            &mut gpu.view,
            gpu.renderer.view(tilewright::wgpu30::Target::new(crate::support::gpu::FORMAT)),
        );
        gpu.view.set_lighting(lighting.clone());
        kept.assert_matches(&gpu.draw_at(&map, &camera, time), 1, &format!("step {step}"));
        assert!(
            zoom < 0.5
                || kept.mean_difference(&gpu.draw_at(&map, &camera, time + Duration::from_secs(1))) > 1.0
        );
        gpu.view = old;
    }
}

#[test]
fn a_mistake_names_the_file_and_the_line() {
    let cases = [
        ("\nfn shade(s: Surface) -> vec4f {\n  return s.colour;\n}", "lava.wgsl:3:12: ", "colour"),
        ("// é\r\nfn shade(s: Surface) -> vec4f {\r\n  return s.uv;\r\n}", "lava.wgsl:3:", "return"),
        ("\n\nfn shade(s: Surface) -> vec4f { return s.color;", "lava.wgsl:3:", "expected"),
        ("\nfn displace(at: vec2f) -> vec2f { return at; }", "lava.wgsl:2:4: ", "surface: Surface"),
        ("\nfn shade(s: Surface) -> vec4f { discard; }", "lava.wgsl:2:", ""),
        ("\nfn shade(s: Surface) -> vec4f { return layer.tint; }", "lava.wgsl:2:40: ", "layer"),
        ("\n@group(0) @binding(9) var t: texture_2d<f32>;", "lava.wgsl:2:2: ", "group"),
        ("const REACH = 2 * 900;", "lava.wgsl:1:7: ", "plain number"),
        ("", "lava.wgsl:1:1: ", "needs"),
    ];
    for (source, place, cause) in cases {
        let error = Material::new("lava.wgsl", source).unwrap_err().to_string();
        assert!(error.starts_with(place) && error.contains(cause), "{error}");
    }
    let mut water = Material::built_in("water").unwrap();
    assert_eq!(
        water.set("sped", &[1.0]).unwrap_err().to_string(),
        "water has no parameter \"sped\": it has strength, speed, glint"
    );
    assert!(water.set("speed", &[1.0, 2.0]).is_err() && water.set("speed", &[1e300]).is_err());
}
