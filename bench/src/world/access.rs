//! Scattered edits and reads, against a flat array.

use std::hint::black_box;

use anyhow::{Result, ensure};
use fastrand::Rng;
use tilewright::{Camera, Cell, CellRect, Map, Terrain, Value};

use crate::host::{Host, Ours, SCREEN};
use crate::timing::{medians, ratio, time};
use crate::world_files::Cells;

const FRAMES: usize = 600;
const EDITS_TO_A_FRAME: usize = 10_000;
const MOST_PENDING_BYTES: usize = 16_000_000;
const AGENTS_TO_A_THREAD: usize = 500;

pub fn edit_over_array(host: &Host, world: &Map, mut array: Cells) -> Result<(f64, String)> {
    let (mut map, mut rng, mut ours) = (world.clone(), Rng::with_seed(1), Ours::new(host));
    let (ground, camera) = (map.layers()[0].id(), *Camera::new(SCREEN).set_center(map.start()));
    let terrains: Vec<Terrain> = map.terrains().map(|(terrain, _)| terrain).collect();
    ours.frame(&map, &camera);
    let (mut snapshot, mut our_time, mut array_time, mut pending) = (map.clone(), 0.0, 0.0, 0);
    for _ in 0..FRAMES {
        let edit = |_| (rng.usize(..array.width), rng.usize(..array.height), rng.usize(..terrains.len()));
        let edits: Vec<_> = (0..EDITS_TO_A_FRAME).map(edit).collect();
        array_time += time(|| {
            edits.iter().for_each(|&(x, y, terrain)| array.numbers[y * array.width + x] = terrain as u32 + 1);
            black_box(&array.numbers);
        });
        our_time += time(|| {
            let mut layer = map.layer_mut(ground);
            for &(x, y, terrain) in &edits {
                layer.set(Cell::new(x as i32, y as i32), terrains[terrain]).expect("the cell is inside");
            }
            snapshot = map.clone();
        });
        our_time += ours.frame(&map, &camera).cpu;
        pending = pending.max(tilewright_core::pending_edit_bytes(map.layer(ground)));
    }
    ensure!(pending <= MOST_PENDING_BYTES, "{pending} bytes of edits were pending");
    let expected =
        |cell: Cell| Value::from(terrains[array.at(cell.x as usize, cell.y as usize) as usize - 1]);
    ensure!(
        array.rect().cells().step_by(7).all(|cell| snapshot.layer(ground).get(cell) == expected(cell)),
        "the cells differ"
    );
    let (figure, note) = ratio(("ours", our_time / FRAMES as f64), ("array", array_time / FRAMES as f64));
    Ok((figure, format!("{note} a frame, at most {:.1} MB pending", pending as f64 / 1e6)))
}

/// The top left cell of each agent's 3x3, frame after frame. They walk a cell a frame and now and then turn.
fn walks(array: &Cells, seed: u64) -> Vec<(i32, i32)> {
    let (mut rng, last) = (Rng::with_seed(seed), [array.width, array.height].map(|side| side as i32 - 3));
    let mut agents: Vec<_> =
        (0..AGENTS_TO_A_THREAD).map(|_| (last.map(|last| rng.i32(0..=last)), [0, 1])).collect();
    let mut places = Vec::new();
    for _ in 0..FRAMES {
        for (place, heading) in &mut agents {
            if rng.u8(..16) == 0 {
                *heading = [rng.i32(-1..=1), rng.i32(-1..=1)];
            }
            *place = [0, 1].map(|axis| (place[axis] + heading[axis]).clamp(0, last[axis]));
            places.push((place[0], place[1]));
        }
    }
    places
}

/// Each agent counts the water around it.
pub fn read_over_array(world: &Map, array: &Cells) -> Result<(f64, String)> {
    let (walks, ground, water) =
        ([1, 2].map(|seed| walks(array, seed)), &world.layers()[0], world.find_terrain("water"));
    let from_map = |x, y| {
        let mut cells = [None; 9];
        ground.read(CellRect::new(x, y, 3, 3), &mut cells).expect("the ground is terrain");
        cells.iter().filter(|&&cell| cell == water).count()
    };
    let from_array = |x: i32, y: i32| {
        let row = |dy: usize| &array.numbers[(y as usize + dy) * array.width + x as usize..][..3];
        (0..3).flat_map(row).filter(|&&number| number == 2).count()
    };
    ensure!(on_two_threads(&walks, from_map) == on_two_threads(&walks, from_array), "the cells differ");
    let [ours, flat] = medians(
        15,
        [&mut || time(|| _ = black_box(on_two_threads(&walks, from_map))), &mut || {
            time(|| _ = black_box(on_two_threads(&walks, from_array)))
        }],
    );
    Ok(ratio((&format!("{FRAMES} frames: ours"), ours), ("array", flat)))
}

fn on_two_threads(walks: &[Vec<(i32, i32)>; 2], count: impl Fn(i32, i32) -> usize + Sync) -> usize {
    let total = |walk: &[(i32, i32)]| walk.iter().map(|&(x, y)| count(x, y)).sum::<usize>();
    std::thread::scope(|scope| {
        let other = scope.spawn(|| total(&walks[1]));
        total(&walks[0]) + other.join().expect("counting does not panic")
    })
}
