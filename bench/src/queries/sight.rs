//! Field of view against the crate `symmetric-shadowcasting`, which is twice as fast as `bracket-pathfinding`.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use tilewright::query::Sight;
use tilewright::{Barrier, Barriers, Cell, Value};
use tilewright_io::movingai::BLOCKED_TERRAINS;

use crate::corpus::MOVING_AI;
use crate::path::map_files;
use crate::timing::{medians, time};

struct Flat {
    size: [isize; 2],
    is_wall: Vec<bool>,
}

impl Flat {
    /// That crate has no radius, so what lies past it is a wall.
    fn by_symmetric_shadowcasting(&self, eye: Cell, radius: isize) -> Vec<(isize, isize)> {
        let (eye, [width, height], mut seen) =
            ((eye.x as isize, eye.y as isize), self.size, Vec::with_capacity(256));
        let is_within =
            |(x, y): (isize, isize)| (x - eye.0).pow(2) + (y - eye.1).pow(2) <= radius * (radius + 1);
        let mut blocks = |(x, y): (isize, isize)| {
            !(is_within((x, y)) && (0..width).contains(&x) && (0..height).contains(&y))
                || self.is_wall[(y * width + x) as usize]
        };
        symmetric_shadowcasting::compute_fov(eye, &mut blocks, &mut |cell| {
            seen.extend(is_within(cell).then_some(cell))
        });
        seen
    }
}

pub fn fov_speedup() -> Result<(f64, String)> {
    let files = map_files(&MOVING_AI.find()?)?;
    let map =
        tilewright::load(files.iter().find(|it| it.ends_with("8room_000.map")).context("no room map")?)?;
    let (walls, bounds) =
        (BLOCKED_TERRAINS.map(|name| map.find_terrain(name)), map.bounds().context("no bounds")?);
    let is_wall = |cell| walls.map(Value::from).contains(&map.layers()[0].get(cell));
    let flat = Flat {
        size: [bounds.width(), bounds.height()].map(|it| it as isize),
        is_wall: bounds.cells().map(is_wall).collect(),
    };
    let barriers =
        walls.into_iter().flatten().fold(Barriers::default(), |all, wall| all.terrain(wall, Barrier::WALL));
    let (mut sight, mut rng, barriers) =
        (Sight::default(), Rng::with_seed(1), barriers.outside(Barrier::WALL));
    let eyes = std::iter::repeat_with(|| {
        Cell::new(rng.u32(..bounds.width()) as i32, rng.u32(..bounds.height()) as i32)
    });
    let (eyes, mut least, mut notes) =
        (Vec::from_iter(eyes.filter(|&it| !is_wall(it)).take(2000)), f64::INFINITY, Vec::new());
    sight.update([(&map, &barriers)])?;
    for radius in [20, 100] {
        for &eye in &eyes {
            let (ours, theirs) =
                (sight.field_of_view(eye, radius)?, flat.by_symmetric_shadowcasting(eye, radius as isize));
            let theirs = Vec::from_iter(theirs.into_iter().map(|(x, y)| Cell::new(x as i32, y as i32)));
            let is_alike = theirs.iter().all(|&it| ours.contains(it))
                && ours.cells().iter().all(|it| theirs.contains(it));
            ensure!(is_alike, "the views from {eye:?} differ");
        }
        let each = |look: &mut dyn FnMut(Cell) -> usize| {
            time(|| eyes.iter().for_each(|&eye| _ = black_box(look(eye))))
        };
        let [ours, symmetric] = medians(
            15,
            [
                &mut || {
                    each(&mut |eye| sight.field_of_view(eye, radius).map_or(0, |view| view.cells().len()))
                },
                &mut || each(&mut |eye| flat.by_symmetric_shadowcasting(eye, radius as isize).len()),
            ],
        );
        least = least.min(symmetric / ours);
        notes.push(format!("radius {radius}: symmetric-shadowcasting {symmetric:.2} ms, ours {ours:.2}"));
    }
    Ok((least, notes.join("; ")))
}
