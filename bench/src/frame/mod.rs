//! The `frame` suite: what cells cost at rest, and what a frame of them costs.

mod baselines;
mod decode;

use std::hint::black_box;

use anyhow::{Context, Result};
use tilewright::{Camera, CellRect, Layer, LayerKind, Map, MapPoint, ScreenPoint, Sprites, cpu};

use self::baselines::Baseline;
use crate::host::{Host, Ours, SCREEN};
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost};
use crate::timing::{medians, ratio, time};
use crate::world_files::{WorldFiles, cropped};

/// The cell in the top left corner of every view. Neither number is on a chunk's edge.
const CORNER: [usize; 2] = [3000, 2000];
const ROUNDS: usize = 31;

fn camera(cell_pixels: u32) -> Camera {
    let corner = MapPoint::new(16.0 * CORNER[0] as f64, 16.0 * CORNER[1] as f64);
    *Camera::new(SCREEN).set_zoom(f64::from(cell_pixels) / 16.0).pin(corner, ScreenPoint::new(0.0, 0.0))
}

pub fn run(files: &WorldFiles, report: &mut Report) -> Result<()> {
    let (world, ground, host) = (files.map()?, files.cells("ground")?, Host::new()?);
    report.figure("cell_mb", AtMost(8.0), || {
        let each: Vec<f64> = world.layers().iter().map(|layer| layer.cell_bytes() as f64 / 1e6).collect();
        let bytes = (each.len() * ground.numbers.len()) as f64 / 1e6;
        let note = format!("by layer {each:.2?} MB; {bytes:.0} MB as bytes, {:.0} MB as u32", 4.0 * bytes);
        Ok((each.iter().sum(), note))
    })?;
    report.figure("decode_speedup", AtLeast(2.0), || {
        decode::speedup(&world, [&ground, &files.cells("details")?])
    })?;

    let tile_map = files.tile_map(&ground)?;
    for (pixels, target) in [(16, 0.8), (4, 4.0), (1, 30.0)] {
        report.figure(&format!("quads_speedup_{pixels}px"), AtLeast(target), || {
            let quads = Baseline::quad_per_cell(&host, &ground, &files.image("ground-tiles")?, pixels);
            speedup(&host, &tile_map, &camera(pixels), ("quads", &quads))
        })?;
    }
    report.figure("terrain_speedup", AtLeast(2.5), || {
        let mut terrain = world.clone();
        terrain.layer_mut(world.find_layer("details").context("the world has details")?).set_visible(false);
        speedup(&host, &terrain, &camera(16), ("four loads", &Baseline::four_loads(&host, &terrain)?))
    })?;
    report.figure("sparse_layers_cost", AtMost(1.5), || sparse_layers_cost(&host, &world))?;
    report.figure("world_size_cost", AtMost(1.2), || world_size_cost(&host, &world))?;
    report.figure("cpu_frame_over_copy", AtMost(4.0), || Ok(cpu_frame_over_copy(&world)))
}

fn speedup(
    host: &Host,
    map: &Map,
    camera: &Camera,
    (name, baseline): (&str, &Baseline),
) -> Result<(f64, String)> {
    let mut ours = Ours::new(host);
    ours.settle(map, camera);
    let (mut ours, mut baseline) =
        (|| ours.frame(map, camera).whole, || host.frame(0.0, |pass| baseline.draw(pass)).whole);
    host.check_alike(&mut ours, &mut baseline)?;
    let [ours, baseline] = medians(ROUNDS, [&mut ours, &mut baseline]);
    Ok(ratio((name, baseline), ("ours", ours)))
}

fn sparse_layers_cost(host: &Host, world: &Map) -> Result<(f64, String)> {
    let mut layered = world.clone();
    for number in 0..10 {
        let layer = layered.add_layer("patch", LayerKind::Tiles);
        let patch =
            CellRect::new(CORNER[0] as i32 + 3 + 11 * number, CORNER[1] as i32 + 2 + 6 * number, 8, 8);
        layered.layer_mut(layer).fill(patch, world.tilesets()[0].tile(number as u32))?;
    }
    let (mut with, mut without, camera) = (Ours::new(host), Ours::new(host), camera(16));
    let [with, without] = medians(
        ROUNDS,
        [&mut || with.frame(&layered, &camera).whole, &mut || without.frame(world, &camera).whole],
    );
    Ok(ratio(("with", with), ("without", without)))
}

/// Each run starts with empty caches and pans across the small world, so that paging is counted.
fn world_size_cost(host: &Host, world: &Map) -> Result<(f64, String)> {
    const FRAMES: u32 = 40;
    let small = cropped(world, CellRect::new(CORNER[0] as i32 - 8, CORNER[1] as i32 - 8, 256, 256))?;
    assert!(small.layers().iter().map(Layer::cell_bytes).sum::<usize>() < 100_000);
    let pan = |map: &Map| {
        let (mut ours, mut camera) = (Ours::new(host), camera(16));
        ours.frame(map, &camera);
        let frame = |_| {
            let MapPoint { x, y } = camera.center();
            ours.frame(map, camera.set_center(MapPoint::new(x + 32.0, y + 48.0))).cpu
        };
        (0..FRAMES).map(frame).sum::<f64>() / f64::from(FRAMES)
    };
    let [large, small] = medians(11, [&mut || pan(world), &mut || pan(&small)]);
    Ok(ratio(("large", large), ("small", small)))
}

fn cpu_frame_over_copy(world: &Map) -> (f64, String) {
    let bytes = 4 * (SCREEN[0] * SCREEN[1]) as usize;
    let (mut drawn, source, mut copied) = (vec![0; bytes], vec![1u8; bytes], vec![0; bytes]);
    let (mut renderer, camera) = (cpu::Renderer::new(), camera(16));
    let mut draw = || {
        renderer
            .draw(world, &Sprites::new(), &camera, &cpu::Frame::default(), &mut drawn)
            .expect("the camera is valid")
    };
    let [frame, copy] = medians(
        301,
        [&mut || time(&mut draw), &mut || time(|| black_box(&mut copied).copy_from_slice(&source))],
    );
    ratio(("frame", frame), ("copy", copy))
}
