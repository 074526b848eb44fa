//! What a still world looks like.

use std::time::Duration;

use fastrand::Rng;
use tilewright::voxel::wgpu30::Renderer;
use tilewright::voxel::{Block, Blocks, Camera, Point};
use tilewright::wgpu30::{Target, wgpu};
use tilewright::{Cell, CellRect, Color, Image, LayerKind, ScreenPoint, TilesetOptions};
use tilewright_voxel::without_culling;

use crate::support::gpu::FORMAT;
use crate::support::{BLUE, GREEN, Gpu, Picture};
use crate::world::{DEPTH, Host, Kind, QUARTERS, SKY, World, camera, exact, sky_pixels};

#[track_caller]
fn assert_lit(picture: &Picture, [x, y]: [u32; 2], color: Color, light: f64) {
    let (found, expected) = (picture.at(x, y), [color.r, color.g, color.b].map(|it| f64::from(it) * light));
    let is_near = (0..3).all(|channel| (f64::from(found[channel]) - expected[channel]).abs() <= 4.0);
    assert!(is_near, "{} has {found:?} at {x},{y}, not {expected:?}", picture.by);
}

#[test]
fn tiles_are_upright_and_repeat_on_every_face_with_its_own_light() {
    // The way that the camera looks, and the light on the face that it sees.
    let views = [
        (0.0, 0.0, 0.86),
        (90.0, 0.0, 0.78),
        (180.0, 0.0, 0.62),
        (270.0, 0.0, 0.68),
        (0.0, -90.0, 1.0),
        (0.0, 90.0, 0.5),
    ];
    let targets = [([16, 16], FORMAT, 1), ([24, 10], wgpu::TextureFormat::Rgba8UnormSrgb, 4)];
    for gpu in Gpu::all() {
        for (cell, format, samples) in targets {
            let (mut world, mut host) =
                (World::with_cells(cell, 2), Host::with_target(&gpu, format, samples, exact()));
            (0..2).for_each(|z| world.fill(CellRect::new(4, 4, 2, 2), z, Some(Kind::Quartered)));
            for (yaw, pitch, light) in views {
                let ((east, north), (up, level)) =
                    (f64::to_radians(yaw).sin_cos(), f64::to_radians(pitch).sin_cos());
                let eye = [5.0 - 2.0 * east * level, 5.0 + 2.0 * north * level, 1.0 - 2.0 * up];
                let picture =
                    host.draw(&world, camera([64; 2], eye, yaw, pitch).set_field_of_view(90f64.to_radians()));
                for (x, y) in (0..16).map(|at| (at % 4, at / 4)) {
                    assert_lit(
                        &picture,
                        [16 * x + 8, 16 * y + 8],
                        QUARTERS[(y % 2 * 2 + x % 2) as usize],
                        light,
                    );
                }
            }
        }
    }
}

#[test]
fn cut_out_translucent_and_animated_blocks_show_what_they_should() {
    let mut world = World::new(4);
    world.fill(CellRect::new(0, 0, 4, 1), 0, Some(Kind::Turf));
    let placed = [
        ([0, 0, 1], Kind::Holed),
        ([1, 0, 1], Kind::Water),
        ([1, 0, 2], Kind::Water),
        ([2, 0, 1], Kind::Slime),
    ];
    for (place, kind) in placed.into_iter().chain([([2, 0, 2], Kind::Water), ([3, 0, 1], Kind::Blinking)]) {
        world.set(place, Some(kind));
    }
    let camera = *camera([64, 16], [2.0, 0.5, 101.0], 0.0, -90.0).set_field_of_view(0.01);
    for gpu in Gpu::all() {
        let mut host = Host::new(&gpu, exact());
        let picture = host.draw(&world, &camera);
        // Two blocks of water have one surface, and it lies over the slime.
        let tinted = Color::rgb(0, 153, 102);
        for (x, color) in [(4, BLUE), (12, GREEN), (24, tinted), (40, tinted), (56, GREEN)] {
            assert_lit(&picture, [x, 8], color, 1.0);
        }
        host.time = Duration::from_millis(1500);
        assert_lit(&host.draw(&world, &camera), [56, 8], BLUE, 1.0);
        assert_eq!(host.renderer.stats().meshes_built, 0);
    }
}

#[test]
fn culling_never_changes_the_picture() {
    let world = World::rough(CellRect::new(-100, -100, 200, 200), &Kind::STILL);
    for gpu in Gpu::all() {
        let options = exact().detail(24);
        let (mut culled, mut whole) =
            (Host::new(&gpu, options.clone()), Host::new(&gpu, without_culling(options)));
        let (mut rng, mut quads) = (Rng::with_seed(1), [0; 2]);
        for round in 0..16 {
            let mut between = |least: f64, most: f64| least + (most - least) * rng.f64();
            // Some stand exactly on the border of a column.
            let x = if round % 4 == 0 { 32.0 } else { between(-60.0, 60.0) };
            let eye = [x, between(-60.0, 60.0), between(-4.0, 30.0)];
            let mut camera = camera([96, 64], eye, between(0.0, 360.0), between(-70.0, 30.0));
            camera.set_field_of_view(between(0.3, 2.2)).set_radius(120);
            culled.draw(&world, &camera).assert_matches(&whole.draw(&world, &camera), 0, "culled");
            quads = [
                quads[0] + culled.renderer.stats().quads_drawn,
                quads[1] + whole.renderer.stats().quads_drawn,
            ];
        }
        assert!(quads[0] > 0 && quads[0] < quads[1] / 2, "{quads:?}");
    }
}

#[test]
fn no_sky_shows_through_the_ground_where_quads_or_levels_meet() {
    let world = World::rough(CellRect::new(-200, -200, 400, 400), &[Kind::Green, Kind::Blue, Kind::Checked]);
    for gpu in Gpu::all() {
        let mut host = Host::new(&gpu, exact().detail(16));
        for round in (0..12).map(f64::from) {
            let camera = camera([640, 360], [3.7 * round, -2.3 * round, 24.0], 31.0 * round, -42.0 - round);
            assert_eq!(sky_pixels(&host.draw(&world, &camera)), 0, "{} in round {round}", gpu.name);
        }
        let coarse = host.renderer.stats().quads_resident;
        let mut fine = Host::new(&gpu, exact().detail(1000));
        fine.draw(&world, &camera([8, 8], [0.0, 0.0, 24.0], 0.0, 0.0));
        let fine = fine.renderer.stats().quads_resident;
        assert!(coarse < fine / 2, "coarse columns were not in use: {coarse} quads against {fine}");
    }
}

#[test]
fn far_texels_average_out_and_fog_ends_the_view() {
    for (gpu, cell) in Gpu::all().zip([[16, 16], [24, 12]]) {
        let mut world = World::with_cells(cell, 1);
        world.fill(CellRect::new(-600, -600, 1200, 1200), 0, Some(Kind::Checked));
        let mut host = Host::new(&gpu, exact());
        for height in [14.0, 31.0, 60.0] {
            let picture = host.draw(&world, &camera([128, 96], [0.3, 0.7, height], 20.0, -65.0));
            (0..128 * 96)
                .for_each(|at| assert_lit(&picture, [at % 128, at / 128], Color::rgb(0, 127, 0), 1.0));
        }
        let camera = *camera([64, 200], [0.0, 0.0, 21.0], 0.0, -30.0).set_radius(100);
        let picture = host.draw(&world, &camera);
        let row = |distance: f64| camera.to_screen(Point::new(0.0, -distance, 1.0)).unwrap().y as u32;
        assert!((30..200).contains(&picture.at(32, row(70.0))[0]));
        assert_lit(&picture, [32, row(104.0)], SKY, 1.0);
    }
}

#[test]
fn the_picture_is_the_same_at_the_ends_of_the_world() {
    let near = |[x, y]: [i32; 2]| World::rough(CellRect::new(x - 80, y - 80, 160, 160), &Kind::STILL);
    for gpu in Gpu::all() {
        let mut host = Host::new(&gpu, exact().detail(24));
        let mut draw = |[x, y]: [i32; 2]| {
            let (world, [x, y]) = (near([x, y]), [x, y].map(f64::from));
            [0.0, 1.0 / 1024.0].map(|creep| {
                host.draw(&world, &camera([160, 90], [x + 0.25 + creep, y + 9.5, 17.0], 40.0, -30.0))
            })
        };
        let home = draw([0, 0]);
        assert!(home[0].pixels != home[1].pixels && sky_pixels(&home[0]) < 160 * 90 * 3 / 4);
        for (far, home) in draw([i32::MAX - 511, i32::MIN + 512]).iter().zip(&home) {
            far.assert_matches(home, 0, "far from the origin");
        }
    }
}

#[test]
fn a_cutoff_looks_as_if_the_layers_above_were_empty() {
    let rect = CellRect::new(-40, -40, 80, 80);
    let (whole, view) = (World::rough(rect, &Kind::STILL), camera([160, 90], [0.0, 20.0, 25.0], 10.0, -50.0));
    let mut low = whole.clone();
    (5..12).for_each(|z| low.fill(rect, z, None));
    for gpu in Gpu::all() {
        let (mut host, mut cut) = (Host::new(&gpu, exact()), view);
        let (uncut, picture) = (host.draw(&whole, &view), host.draw(&whole, cut.set_cutoff(Some(5))));
        picture.assert_matches(&Host::new(&gpu, exact()).draw(&low, &view), 0, "cut off");
        assert!(picture.mean_difference(&uncut) > 20.0);
    }
}

#[test]
fn a_ray_finds_the_block_that_the_picture_shows() {
    let world = World::rough(CellRect::new(-20, -20, 40, 40), &[Kind::Green, Kind::Blue]);
    let mut cut = camera([120, 80], [0.5, 0.5, 900.0], 0.0, -90.0);
    cut.set_field_of_view(0.05).set_cutoff(Some(4));
    let gpu = Gpu::all().next().unwrap();
    for camera in [camera([120, 80], [-9.3, 24.1, 19.0], 25.0, -30.0), cut] {
        let seen = Host::new(&gpu, exact().detail(1000)).draw(&world, &camera);
        let color_at = |x: u32, y: u32| {
            let at = ScreenPoint::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
            let Some(hit) = world.blocks.pick(&world.map, &camera, at, |_| true) else {
                return [255, 0, 255, 255];
            };
            if hit.tile == world.tile(Kind::Green) { [0, 200, 0, 255] } else { [0, 0, 200, 255] }
        };
        // Light is within the tolerance, and only pixels on an edge may differ.
        seen.assert_matches_but(400, &Picture::from_fn("the rays", [120, 80], color_at), 80, "picked");
    }
}

#[test]
fn a_hit_says_where_a_new_block_goes() {
    let mut world = World::new(3);
    for (place, kind) in [([0, 0, 0], Kind::Green), ([0, 0, 1], Kind::Water), ([5, 0, 2], Kind::Blue)] {
        world.set(place, Some(kind));
    }
    let (layers, water) = (world.blocks.layers(), world.tile(Kind::Water));
    let pick = |camera: &Camera| {
        let hit = world.blocks.pick(&world.map, camera, ScreenPoint::new(5.0, 5.0), |tile| tile != water);
        hit.map(|hit| ((hit.cell, hit.layer), hit.before))
    };
    let (origin, above) = ((Cell::new(0, 0), layers[0]), Some((Cell::new(0, 0), layers[1])));
    assert_eq!(pick(&camera([10; 2], [0.5, 0.5, 1e6], 0.0, -90.0)), Some((origin, above)));
    assert_eq!(
        pick(&camera([10; 2], [5.5, 0.5, 9.0], 0.0, -90.0)),
        Some(((Cell::new(5, 0), layers[2]), None))
    );
    let mut level = camera([10; 2], [0.5, 30.0, 0.5], 0.0, 0.0);
    assert_eq!(pick(&level), Some((origin, Some((Cell::new(0, 1), layers[0])))));
    assert_eq!(pick(level.set_radius(20)), None);
    for pitch in [0.0, 1e-300, 90.0, f64::NAN] {
        assert_eq!(pick(&camera([10; 2], [0.5, 0.5, 9.0], 0.0, pitch)), None);
    }
}

#[test]
fn what_cannot_be_blocks_is_refused() {
    let World { mut map, mut blocks } = World::new(1);
    let numbers = map.add_layer("cost", LayerKind::Numbers);
    for (layers, cause) in
        [(vec![], "not 0"), (vec![blocks.layers()[0]; 257], "not 257"), (vec![numbers], "\"cost\"")]
    {
        assert!(Blocks::new(&map, &layers).unwrap_err().to_string().contains(cause));
    }
    let (image, options) =
        (Image::from_fn(16, 32, |_, _| GREEN), TilesetOptions::default().tile_size([16, 32]));
    let tall = map.add_tileset("tall", &image, &options).unwrap().tile(0).unwrap();
    assert!(blocks.define(&map, tall, Block::new(tall)).unwrap_err().to_string().contains("16x16"));

    let gpu = Gpu::all().next().unwrap();
    assert!(
        Renderer::new(&gpu.device, Target::new(FORMAT), exact()).unwrap_err().to_string().contains("depth")
    );
    let mut renderer = Renderer::new(&gpu.device, Target::new(FORMAT).depth(DEPTH), exact()).unwrap();
    let good = || camera([8, 8], [0.0; 3], 0.0, 0.0);
    for camera in [
        *good().set_viewport([0, 8]),
        *good().set_position(Point::new(0.0, f64::NAN, 0.0)),
        *good().set_position(Point::new(1e30, 0.0, 0.0)),
        *good().set_direction(f64::INFINITY, 0.0),
        *good().set_field_of_view(4.0),
    ] {
        let refusal = renderer.prepare(&gpu.device, &gpu.queue, &map, &blocks, &camera, Duration::ZERO);
        assert!(refusal.unwrap_err().to_string().contains("camera"));
    }
}
