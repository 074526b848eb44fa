//! Edits, streaming and a moving camera.

use tilewright::voxel::{Block, Options};
use tilewright::{Cell, CellRect, GeneratorId, Image, Layer, Samples, Streamer, TilesetOptions};

use crate::support::{Gpu, RED};
use crate::world::{Host, Kind, World, camera, exact, sky_pixels};

#[test]
fn setting_a_block_remeshes_only_the_columns_that_it_touches() {
    let mut world = World::new(3);
    (0..2).for_each(|z| world.fill(CellRect::new(-100, -100, 200, 200), z, Some(Kind::Green)));
    let (gpu, camera) = (Gpu::all().next().unwrap(), camera([160, 90], [20.0, 30.0, 25.0], 0.0, -55.0));
    let mut host = Host::new(&gpu, exact());
    let mut before = host.draw(&world, &camera);
    for (place, columns) in [([10, 10, 1], 1), ([31, 12, 1], 2), ([14, 0, 1], 2)] {
        world.set(place, None);
        let picture = host.draw(&world, &camera);
        assert_eq!(host.renderer.stats().meshes_built, columns, "{place:?}");
        picture.assert_matches(&Host::new(&gpu, exact()).draw(&world, &camera), 0, "after an edit");
        assert!(std::mem::replace(&mut before, picture).pixels != before.pixels);
    }
    host.draw(&world, &camera);
    assert_eq!((host.renderer.stats().meshes_built, host.renderer.stats().bytes_uploaded), (0, 0));
}

#[test]
fn the_picture_follows_kinds_art_hidden_layers_and_snapshots() {
    let first = World::rough(CellRect::new(-30, -30, 60, 60), &[Kind::Green, Kind::Blue]);
    let changes: [&dyn Fn(&mut World); 4] = [
        &|world| {
            let (tile, block) = (world.tile(Kind::Green), Block::new(world.tile(Kind::Quartered)));
            world.blocks.define(&world.map, tile, block).unwrap();
        },
        &|world| {
            let added = world.map.add_tileset(
                "more",
                &Image::from_fn(640, 640, |_, _| RED),
                &TilesetOptions::default(),
            );
            let layer = world.blocks.layers()[11];
            world.map.layer_mut(layer).fill(CellRect::new(0, 0, 4, 4), added.unwrap().tile(1599)).unwrap();
        },
        &|world| _ = world.map.layer_mut(world.blocks.layers()[6]).set_visible(false),
        &|world| *world = first.clone(),
    ];
    let (gpu, camera) = (Gpu::all().next().unwrap(), camera([160, 90], [0.0, 15.0, 25.0], 0.0, -50.0));
    let (mut host, mut world) = (Host::new(&gpu, exact()), first.clone());
    for change in changes {
        let before = host.draw(&world, &camera);
        change(&mut world);
        let picture = host.draw(&world, &camera);
        picture.assert_matches(&Host::new(&gpu, exact()).draw(&world, &camera), 0, "after a change");
        assert!(picture.pixels != before.pixels);
    }
}

#[test]
fn meshes_come_within_the_budget_and_others_stand_in_until_then() {
    let mut world = World::rough(CellRect::new(-200, -200, 400, 400), &[Kind::Green, Kind::Blue]);
    let gpu = Gpu::all().next().unwrap();
    for threads in [0, 2] {
        let mut host = Host::new(&gpu, Options::default().detail(24).threads(threads).upload_budget(1));
        let mut settle = |world: &World, x: f64, may_have_holes: bool| {
            let (camera, mut most_uploaded) =
                (*camera([160, 90], [x, 0.0, 24.0], 90.0, -55.0).set_radius(900), 0);
            for _ in 0..100_000 {
                let (picture, stats) = (host.draw(world, &camera), host.renderer.stats());
                assert!(may_have_holes || sky_pixels(&picture) == 0, "a hole at {x}");
                most_uploaded = most_uploaded.max(stats.bytes_uploaded);
                if stats.meshes_pending == 0 {
                    picture.assert_matches(
                        &Host::new(&gpu, exact().detail(24)).draw(world, &camera),
                        0,
                        "settled",
                    );
                    return (most_uploaded, stats);
                }
            }
            panic!("it never settles");
        };
        for (x, may_have_holes) in [(-70.0, true), (20.0, false), (-70.0, false)] {
            let (most_uploaded, stats) = settle(&world, x, may_have_holes);
            assert!(
                most_uploaded > 0 && most_uploaded < stats.mesh_bytes / 8,
                "{most_uploaded} of {stats:?}"
            );
        }
        // A pit across a border needs both its columns at once, whatever the budget.
        (2..12).for_each(|z| world.fill(CellRect::new(-66, -3 - 4 * threads as i32, 12, 6), z, None));
        settle(&world, -70.0, false);
    }
}

#[test]
fn memory_is_flat_over_a_long_flight() {
    let mut world = World::new(6);
    let (layers, green) = (world.blocks.layers().to_vec(), world.tile(Kind::Green));
    let land = layers.clone();
    let generator = move |samples: &mut Samples| {
        let height = |cell: Cell| 1 + ((cell.x >> 2).wrapping_mul(7) ^ (cell.y >> 1)).rem_euclid(5);
        (0..)
            .zip(&land)
            .try_for_each(|(z, &layer)| samples.fill_with(layer, |cell| (z < height(cell)).then_some(green)))
    };
    world.map.set_generator(GeneratorId::new("steps", 1, 0), &layers, generator).unwrap();
    let (gpu, mut streamer) = (Gpu::all().next().unwrap(), Streamer::default());
    let mut host = Host::new(&gpu, exact().detail(32));
    let fly = |step: i32| {
        let camera = *camera([32, 32], [45.0 * f64::from(step), 17.0 * f64::from(step), 20.0], 110.0, -70.0)
            .set_radius(128);
        streamer.wait(&mut world.map, &[camera.interest()]);
        assert_eq!(sky_pixels(&host.draw(&world, &camera)), 0);
        [
            host.renderer.stats().mesh_bytes,
            world.map.layers().iter().map(Layer::cell_bytes).sum::<usize>() as u64,
        ]
    };
    let bytes: Vec<_> = (0..160).map(fly).collect();
    for kind in 0..2 {
        let most = |part: &[[u64; 2]]| part.iter().map(|bytes| bytes[kind]).max().unwrap();
        let (early, late) = (most(&bytes[..40]), most(&bytes[40..]));
        assert!(early > 0 && late < early * 5 / 4, "{early} bytes, and then {late}");
    }
}
