//! Far views.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use fastrand::Rng;
use tilewright::wgpu30::{Options, Target};
use tilewright::{
    Camera, Cell, CellRect, Color, Filter, GeneratorId, Image, Interest, LayerId, LayerKind, Layout, Map,
    MapPoint, Samples, Sprites, StreamOptions, Streamer, Terrain, TerrainOptions, Tile, TilesetOptions,
    Value,
};

use crate::support::gpu::{FORMAT, pass};
use crate::support::{BLUE, Backend, GREEN, Gpu, Picture, RED, all_flips, bytes, drawn, swatches};

/// Rolling land of three terrains, the lowest of which is water, under scattered details.
struct Country {
    map: Map,
    layers: [LayerId; 3],
    terrains: [Terrain; 3],
    tiles: Vec<Tile>,
}

impl Country {
    /// If `split`, the water has a layer of its own.
    fn new(cell: u32, bounds: CellRect, detail_share: f32, split: bool) -> Self {
        let mut rng = Rng::with_seed(20);
        let mut map = Map::bounded([cell; 2], bounds).unwrap();
        let terrains = [("water", [30, 70, 160]), ("sand", [220, 200, 140]), ("grass", [70, 150, 60])].map(
            |(name, rgb)| {
                let texture = Image::from_fn(cell, cell, |_, _| {
                    let [r, g, b] = rgb.map(|channel: u8| channel + rng.u8(..20));
                    Color::rgb(r, g, b)
                });
                map.add_terrain(
                    name,
                    &texture,
                    &TerrainOptions::default().layout(Layout::Plain).shadow([0, 1], 0.3),
                )
                .unwrap()
            },
        );
        let spots = Image::from_fn(4 * cell, cell, |x, y| {
            let inside = x % cell < cell * 3 / 4 && y < cell / 2;
            if inside { [RED, GREEN, BLUE, Color::WHITE][(x / cell) as usize] } else { Color::TRANSPARENT }
        });
        let set = map.add_tileset("spots", &spots, &TilesetOptions::default()).unwrap();
        let tiles: Vec<Tile> =
            (0..32).map(|n| set.tile(n / 8).unwrap().with_flip(all_flips()[n as usize % 8])).collect();

        let layers = [LayerKind::Terrain, LayerKind::Terrain, LayerKind::Tiles]
            .map(|kind| map.add_layer("layer", kind));
        let height = |Cell { x, y }: Cell| {
            (x as f32 / 7.0).sin() + (y as f32 / 11.0 + (x as f32 / 17.0).cos() * 2.0).sin()
        };
        let ground = bounds.cells().map(|cell| terrains[(height(cell) * 2.0 + 1.0).clamp(0.0, 2.0) as usize]);
        let (sea, land): (Vec<_>, Vec<_>) = ground
            .map(|it| if split && it == terrains[0] { (Some(it), None) } else { (None, Some(it)) })
            .unzip();
        let details: Vec<_> =
            bounds.cells().map(|_| (rng.f32() < detail_share).then(|| tiles[rng.usize(..32)])).collect();
        map.layer_mut(layers[0]).write(bounds, &sea).unwrap();
        map.layer_mut(layers[1]).write(bounds, &land).unwrap();
        map.layer_mut(layers[2]).write(bounds, &details).unwrap();
        Self { map, layers, terrains, tiles }
    }

    /// Too large for any level to be built in one job.
    fn wide() -> Self {
        Self::new(8, CellRect::new(-700, -500, 1400, 1000), 0.03, false)
    }
}

fn zoomed(viewport: [u32; 2], zoom: f64) -> Camera {
    *Camera::new(viewport).set_center(MapPoint::new(0.0, 0.0)).set_zoom(zoom)
}

#[test]
fn far_views_are_the_near_view_averaged_down() {
    for (cell, detail_share, split, most) in
        [(8, 0.03, false, 1.0), (8, 0.9, false, 2.0), (8, 0.03, true, 2.0), (6, 0.03, false, 1.0)]
    {
        let Country { map, .. } = Country::new(cell, CellRect::new(-144, -80, 288, 160), detail_share, split);
        let near = drawn(&map, &zoomed([288 * cell, 160 * cell], 1.0));
        for cells in [1, 4] {
            let expected = near.shrunk(cells * cell);
            for mut backend in Backend::all() {
                let picture = backend.draw(&map, &zoomed(expected.size, 1.0 / f64::from(cells * cell)));
                let error = picture.mean_difference(&expected);
                assert!(
                    error <= most,
                    "{}, {cells} cells to a pixel, details {detail_share}, split {split}: {error}",
                    picture.by
                );
            }
        }
    }
}

#[test]
fn looks_offsets_and_the_maps_edge_show_from_afar() {
    let Country { mut map, layers, .. } = Country::new(8, CellRect::new(-35, -21, 70, 43), 0.5, false);
    map.layer_mut(layers[1]).set_tint(Color::rgb(255, 120, 60)).set_opacity(0.7);
    map.layer_mut(layers[2]).set_offset([-36.0, 20.0]);
    let expected = drawn(&map, &zoomed([768, 512], 1.0)).shrunk(16);
    for mut backend in Backend::all() {
        backend.draw(&map, &zoomed(expected.size, 1.0 / 16.0)).assert_matches(&expected, 4, "from afar");
    }
}

#[test]
fn one_zoom_from_a_tile_to_the_whole_map_has_no_pop_or_hole() {
    let Country { map, .. } = Country::wide();
    for mut backend in Backend::all() {
        let mut before = backend.draw(&map, &zoomed([40, 30], 1.0));
        // Each pair of zooms is too close for the picture to move, and has a change of level between them.
        for quarter_octaves in 1..=30 {
            let zoom = (-f64::from(quarter_octaves) / 4.0).exp2();
            let [nearer, further] = [1.0002, 0.9998]
                .map(|nudge| backend.draw(&map, zoomed([40, 30], zoom * nudge).set_filter(Filter::Smooth)));
            further.assert_matches(&nearer, 4, &format!("at zoom {zoom}"));
            assert!(further.is_opaque() && further.mean_difference(&before) > 0.0, "at zoom {zoom}");
            before = further;
        }
    }
}

#[test]
fn the_back_ends_agree_from_afar() {
    let Country { map, .. } = Country::wide();
    for mut backend in Backend::all().skip(1) {
        for (zoom, rotation) in
            [(0.35, 0.0), (0.2, 0.7), (0.09, 0.0), (0.043, 2.0), (0.001, 0.3), (1e-15, 0.0)]
        {
            let camera = *zoomed([300, 200], zoom).set_rotation(rotation);
            backend.draw(&map, &camera).assert_matches_but(
                3,
                &drawn(&map, &camera),
                4,
                &format!("{camera:?}"),
            );
        }
    }
}

#[test]
fn interactive_frames_keep_their_budgets_show_no_hole_and_settle_to_the_exact_picture() {
    let Country { map, .. } = Country::wide();
    for mut gpu in Gpu::all() {
        for (zoom, threads) in [(1.0 / 32.0, 0), (0.045, 2), (0.35, 0), (0.6, 1)] {
            let camera = zoomed([320, 240], zoom);
            gpu.restart(Options::default().threads(threads).upload_budget(40_000));
            let first = gpu.draw(&map, &camera);
            assert!(gpu.renderer.stats().pages_pending > 0);
            // Two by the budget, and the floor that is always there.
            assert!(gpu.renderer.stats().pages_uploaded <= 2 + 2 * 4);
            let frames = gpu.settle(&map, &camera);
            assert!(first.is_opaque() && frames.iter().all(Picture::is_opaque), "a hole at zoom {zoom}");
            frames[frames.len() - 1].assert_matches(&drawn(&map, &camera), 4, "settled");
        }
    }
}

#[test]
fn small_budgets_give_a_coarser_picture() {
    let Country { map, .. } = Country::wide();
    for mut gpu in Gpu::all() {
        for zoom in [0.6, 0.11] {
            let camera = zoomed([640, 480], zoom);
            gpu.restart(Options::default().page_budget(0).overview_budget(1_500_000).threads(0));
            let picture = gpu.settle(&map, &camera).pop().unwrap();
            assert!(picture.is_opaque());
            let error = picture.shrunk(16).mean_difference(&drawn(&map, &camera).shrunk(16));
            assert!(error < 8.0, "{error} at zoom {zoom}");
        }
    }
}

#[test]
fn after_edits_undo_and_eviction_the_picture_is_that_of_a_fresh_renderer() {
    let Country { map: start, layers, terrains, tiles } = Country::wide();
    for mut gpu in Gpu::all() {
        let (mut rng, mut map, mut snapshot) = (Rng::with_seed(21), start.clone(), start.clone());
        gpu.restart(Options::default().threads(1).overview_budget(3 << 20).page_budget(2 << 20));
        let mut cpu = Backend::Cpu(tilewright::cpu::Renderer::new());
        for round in 0..30 {
            for _ in 0..rng.usize(1..5) {
                let rect =
                    CellRect::new(rng.i32(-140..100), rng.i32(-140..100), rng.u32(1..70), rng.u32(1..70));
                match rng.u8(..8) {
                    0 => snapshot = map.clone(),
                    1 => map = snapshot.clone(),
                    2 => drop(map.layer_mut(layers[2]).set_opacity(rng.f32()).set_visible(rng.bool())),
                    3 => map.layer_mut(layers[1]).fill(rect, Value::Empty).unwrap(),
                    4 => map.layer_mut(layers[2]).fill(rect, tiles[rng.usize(..32)]).unwrap(),
                    5 => map.layer_mut(layers[1]).set(rect.origin(), terrains[0]).unwrap(),
                    _ => map.layer_mut(layers[rng.usize(..2)]).fill(rect, terrains[rng.usize(..3)]).unwrap(),
                }
                gpu.draw(&map, &zoomed([160, 120], [0.25, 0.125, 1.0 / 32.0][rng.usize(..3)]));
            }
            let camera = zoomed([160, 120], [0.5, 0.25, 0.125, 1.0 / 32.0][round % 4]);
            let fresh = drawn(&map, &camera);
            cpu.draw(&map, &camera).assert_matches(&fresh, 1, &format!("round {round}"));
            gpu.settle(&map, &camera).pop().unwrap().assert_matches(&fresh, 3, &format!("round {round}"));
        }
    }
}

#[test]
fn an_edit_mends_one_page_and_forks_keep_their_own() {
    let Country { map, layers, terrains, .. } = Country::wide();
    let mut fork = map.clone();
    fork.layer_mut(layers[1]).fill(CellRect::new(70, 70, 40, 40), terrains[0]).unwrap();
    let camera = zoomed([500, 400], 1.0 / 16.0);
    for mut gpu in Gpu::all() {
        gpu.draw(&map, &camera);
        gpu.draw(&fork, &camera).assert_matches(&drawn(&fork, &camera), 1, "mended");
        // Chunks, which say what changed, are wider than the border between pages.
        assert!((1..=4).contains(&gpu.renderer.stats().pages_uploaded), "{:?}", gpu.renderer.stats());
        for map in [&map, &fork, &map] {
            gpu.draw(map, &camera).assert_matches(&drawn(map, &camera), 1, "side by side");
            assert_eq!(gpu.renderer.stats().pages_uploaded, 0);
        }
    }
}

#[test]
fn a_split_keeps_layers_apart_from_afar() {
    let Country { map, layers, .. } = Country::new(8, CellRect::new(-64, -64, 128, 128), 0.5, false);
    let camera = zoomed([128, 128], 0.125);
    let mut below = map.clone();
    below.layer_mut(layers[2]).set_visible(false);
    for mut gpu in Gpu::all() {
        let mut view = gpu.renderer.view(Target::new(FORMAT));
        view.split_below(&[layers[2]]);
        gpu.renderer.begin_frame(Duration::ZERO);
        gpu.renderer.prepare(&gpu.device, &gpu.queue, &mut view, &map, &Sprites::new(), &camera).unwrap();
        let (texture, mut encoder) = (gpu.texture(FORMAT, [128, 128], 1), gpu.encoder());
        gpu.renderer.render(&view, ..layers[2], &mut pass(&mut encoder, &texture));
        gpu.queue.submit([encoder.finish()]);
        gpu.read(&texture).assert_matches(&drawn(&below, &camera), 1, "below the split");
    }
}

/// Green to the right of the origin and blue to its left. It counts the cells that it is asked for.
fn endless() -> (Map, LayerId, Option<Tile>, Arc<AtomicUsize>) {
    let mut map = Map::new([8, 8]).unwrap();
    let (set, asked) = (swatches(&mut map, &[GREEN, BLUE, RED]), Arc::new(AtomicUsize::new(0)));
    let (id, red, counter) = (map.add_layer("land", LayerKind::Tiles), set.tile(2), asked.clone());
    let generator = move |samples: &mut Samples| {
        counter.fetch_add(samples.size().iter().product::<u32>() as usize, Ordering::Relaxed);
        samples.fill_with(id, |cell| set.tile((cell.x < 0).into()))
    };
    map.set_generator(GeneratorId::new("halves", 1, 0), &[id], generator).unwrap();
    (map, id, red, asked)
}

#[test]
fn land_never_visited_shows_at_any_distance_for_a_few_samples() {
    let expected =
        Picture::from_fn("the generator", [64, 64], |x, _| bytes(if x < 32 { BLUE } else { GREEN }));
    for mut backend in Backend::all() {
        for level in [2, 3, 4, 12, 28] {
            let (map, _, _, asked) = endless();
            backend.draw(&map, &zoomed([64, 64], 0.5f64.powi(level))).assert_matches(
                &expected,
                1,
                &format!("1/2^{level}"),
            );
            assert!(asked.load(Ordering::Relaxed) < 5 * 130 * 130);
        }
    }
}

#[test]
fn edits_to_land_that_is_not_loaded_show_by_their_share() {
    let (mut map, id, red, _) = endless();
    // A road that no sample falls on, and a lake of erasures.
    map.layer_mut(id).fill(CellRect::new(0, 1, 4096, 4), red).unwrap();
    map.layer_mut(id).fill(CellRect::new(-32, 16, 16, 16), Value::Empty).unwrap();
    for mut backend in Backend::all() {
        let picture = backend.draw(&map, &zoomed([64, 64], 1.0 / 128.0));
        assert_eq!(
            [picture.at(40, 31), picture.at(40, 32), picture.at(30, 33)],
            [bytes(GREEN), [64, 191, 0, 255], [0; 4]]
        );
        let picture = backend.draw(&map, &zoomed([64, 64], 1.0 / 8.0));
        assert_eq!(
            [picture.at(40, 32), picture.at(40, 33), picture.at(5, 50)],
            [bytes(GREEN), bytes(RED), [0; 4]]
        );
    }
}

#[test]
fn the_overview_stands_in_until_land_loads_and_loading_rebuilds_none_of_it() {
    for mut gpu in Gpu::all() {
        let (mut map, ..) = endless();
        let (near, far) = (zoomed([200, 100], 1.0), zoomed([200, 100], 1.0 / 8.0));
        let stand_in = gpu.draw(&map, &near);
        stand_in.assert_matches(&drawn(&map, &near), 2, "not loaded");
        assert_eq!([stand_in.at(10, 50), stand_in.at(190, 50)], [BLUE, GREEN].map(bytes));
        gpu.draw(&map, &far);

        Streamer::new(StreamOptions::default()).wait(&mut map, &[Interest::rect(CellRect::new(0, 0, 1, 1))]);
        gpu.draw(&map, &far);
        assert_eq!(gpu.renderer.stats().pages_uploaded, 0);
        let partly = gpu.draw(&map, &near);
        assert!(
            partly.is_opaque() && partly.at(100, 60) == bytes(GREEN) && stand_in.at(100, 60) != bytes(GREEN)
        );
    }
}

#[test]
fn a_sparse_world_costs_its_cells_from_any_distance() {
    let mut map = Map::new([16, 16]).unwrap();
    let red = swatches(&mut map, &[RED]).tile(0);
    let id = map.add_layer("specks", LayerKind::Tiles);
    for corner in [i32::MIN, 0, i32::MAX - 2047] {
        map.layer_mut(id).fill(CellRect::new(corner, corner, 2048, 2048), red).unwrap();
    }
    assert_eq!(drawn(&map, &zoomed([2, 2], 1.0 / 65536.0)).pixels, [[0; 4], [0; 4], [0; 4], [64, 0, 0, 64]]);
    assert_eq!(drawn(&map, &zoomed([64, 64], 2f64.powi(-30))).pixels, [[0; 4]; 64 * 64]);
}
