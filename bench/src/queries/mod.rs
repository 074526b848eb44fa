//! The suite `queries`: colliders, rays and sight.

mod sight;

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use tilewright::query::Colliders;
use tilewright::{Barrier, Barriers, Cell, CellRect, Map, MapPoint, Terrain};

use crate::path::WATER;
use crate::report::{Report, Target};
use crate::timing::{medians, ratio, time};
use crate::world_files::WorldFiles;

const CELL: f64 = 16.0;
/// Where the game is played, in the middle of the world.
const PLAYED: CellRect = CellRect::new(3328, 2048, 1024, 1024);

pub fn run(world: &WorldFiles, report: &mut Report) -> Result<()> {
    report.figure("rebuild_speedup", Target::AtLeast(100.0), || rebuild_speedup(world.map()?))?;
    report.figure("raycast_over_array", Target::AtMost(1.5), || raycast_over_array(&world.map()?))?;
    report.figure("fov_speedup", Target::AtLeast(2.0), sight::fov_speedup)
}

fn waters(map: &Map) -> Result<(Vec<Terrain>, Barriers)> {
    let waters =
        WATER.iter().map(|name| map.find_terrain(name)).collect::<Option<Vec<_>>>().context("no water")?;
    let barriers = waters.iter().fold(Barriers::default(), |all, &water| all.terrain(water, Barrier::SOLID));
    Ok((waters, barriers))
}

fn played_cell(rng: &mut Rng) -> Cell {
    let Cell { x, y } = PLAYED.origin();
    Cell::new(x + rng.u32(..PLAYED.width()) as i32, y + rng.u32(..PLAYED.height()) as i32)
}

fn rebuild_speedup(mut map: Map) -> Result<(f64, String)> {
    let ((waters, barriers), mut rng) = (waters(&map)?, Rng::with_seed(1));
    let (Cell { x, y }, ground, sand) =
        (PLAYED.origin(), map.layers()[0].id(), map.find_terrain("sand").context("no sand")?);
    let area = [0, PLAYED.width() as i32]
        .map(|far| MapPoint::new(f64::from(x + far) * CELL, f64::from(y + far) * CELL));
    let changed = |colliders: &mut Colliders, map: &Map| {
        colliders.update([(map, &barriers)]);
        assert!(!colliders.changed_chunks(&[area]).expect("the area is small").is_empty());
    };
    let (mut kept, unedited) = (Colliders::default(), map.clone());
    changed(&mut kept, &map);
    let mut edit = || {
        let cell = played_cell(&mut rng);
        let is_wet = waters.iter().any(|&water| map.layer(ground).get(cell) == water.into());
        time(|| {
            map.layer_mut(ground)
                .set(cell, if is_wet { sand } else { waters[0] })
                .expect("the cell is inside");
            changed(&mut kept, &map);
        })
    };
    let [all, one] =
        medians(101, [&mut || time(|| changed(&mut Colliders::default(), &unedited)), &mut edit]);
    Ok(ratio(("all", all), ("after an edit", one)))
}

/// Amanatides and Woo's walk over a byte for each cell. The ray is in cells, and must stay in the array.
fn walk(is_solid: &[bool], width: isize, [from, to]: [[f64; 2]; 2]) -> Option<f64> {
    let ray = [to[0] - from[0], to[1] - from[1]];
    let [across, down] = ray.map(|it| it.recip().abs());
    let first = |axis: usize| if ray[axis] > 0.0 { 1.0 - from[axis].fract() } else { from[axis].fract() };
    let (mut next_x, mut next_y) = (first(0) * across, first(1) * down);
    let (step_x, step_y) = (ray[0].signum() as isize, ray[1].signum() as isize * width);
    let (mut at, mut fraction) = (from[1] as isize * width + from[0] as isize, 0.0);
    while fraction <= 1.0 {
        if is_solid[at as usize] {
            return Some(fraction);
        }
        if next_x < next_y {
            (fraction, next_x, at) = (next_x, next_x + across, at + step_x);
        } else {
            (fraction, next_y, at) = (next_y, next_y + down, at + step_y);
        }
    }
    None
}

fn raycast_over_array(map: &Map) -> Result<(f64, String)> {
    let ((waters, barriers), mut rng) = (waters(map)?, Rng::with_seed(2));
    let bounds = map.bounds().context("the world has bounds")?;
    let mut terrains = vec![None::<Terrain>; bounds.width() as usize * bounds.height() as usize];
    map.layers()[0].read(bounds, &mut terrains)?;
    let is_solid = Vec::from_iter(terrains.iter().map(|it| it.is_some_and(|it| waters.contains(&it))));
    let width = bounds.width() as isize;
    let ray = |_| {
        let (Cell { x, y }, (sin, cos)) =
            (played_cell(&mut rng), (rng.f64() * std::f64::consts::TAU).sin_cos());
        let (from, length) = ([x, y].map(|at| f64::from(at) + 0.1 + 0.8 * rng.f64()), 500.0 * rng.f64());
        let is_dry = !is_solid[(y as isize * width + x as isize) as usize];
        is_dry.then_some([from, [from[0] + length * cos, from[1] + length * sin]])
    };
    let (rays, mut colliders) = (Vec::from_iter((0..).filter_map(ray).take(20_000)), Colliders::default());
    colliders.update([(map, &barriers)]);
    let mut cast = |ray: &[[f64; 2]; 2]| {
        let [from, to] = ray.map(|[x, y]| MapPoint::new(x * CELL, y * CELL));
        colliders.raycast(from, to).expect("the ray is short")
    };
    let mut hits = Vec::new();
    let cold = time(|| hits.extend(rays.iter().map(&mut cast)));
    for (&ray, hit) in rays.iter().zip(&hits) {
        let [theirs, ours] =
            [walk(&is_solid, width, ray), hit.map(|it| it.fraction)].map(|it| it.unwrap_or(2.0));
        ensure!((theirs - ours).abs() < 1e-6, "{ray:?} meets water at {theirs}, and not at {ours}");
    }
    let [ours, array] = medians(
        21,
        [&mut || time(|| rays.iter().for_each(|ray| _ = black_box(cast(ray)))), &mut || {
            time(|| rays.iter().for_each(|&ray| _ = black_box(walk(&is_solid, width, ray))))
        }],
    );
    let ((over, note), met) = (ratio(("ours", ours), ("array", array)), hits.iter().flatten().count());
    Ok((over, format!("{note}; {met} of 20,000 rays hit; {cold:.0} ms while the chunks are made")))
}
