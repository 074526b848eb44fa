//! Unpacking every cell of the world to `u32`, on one thread, against DEFLATE of 32x32 chunks.

use std::hint::black_box;
use std::io::Write;

use anyhow::Result;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Decompress, FlushDecompress};
use tilewright::{CellRect, CellValue, Layer, Map, Terrain, Tile};

use crate::timing::{medians, ratio, time};
use crate::world_files::Cells;

pub fn speedup(world: &Map, layers: [&Cells; 2]) -> Result<(f64, String)> {
    let mut deflated = Vec::new();
    for cells in layers {
        for (x, y) in corners(cells, 32) {
            let chunk: Vec<u32> = (0..32 * 32).map(|at| cells.at(x + at % 32, y + at / 32)).collect();
            let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(bytemuck::cast_slice(&chunk))?;
            deflated.push(encoder.finish()?);
        }
    }
    let (mut inflater, mut chunk) = (Decompress::new(false), [0u32; 32 * 32]);
    let mut inflate = || {
        for bytes in &deflated {
            inflater.reset(false);
            let out = bytemuck::cast_slice_mut(black_box(&mut chunk));
            inflater.decompress(bytes, out, FlushDecompress::Finish).expect("it was just compressed");
        }
    };
    let read = || {
        read_all::<Option<Terrain>>(&world.layers()[0], layers[0]);
        read_all::<Option<Tile>>(&world.layers()[1], layers[1]);
    };
    let [theirs, ours] = medians(7, [&mut || time(&mut inflate), &mut || time(read)]);
    Ok(ratio(("DEFLATE", theirs), ("ours", ours)))
}

fn corners(cells: &Cells, side: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..cells.height / side).flat_map(move |y| (0..cells.width / side).map(move |x| (x * side, y * side)))
}

fn read_all<T: CellValue + Default>(layer: &Layer, cells: &Cells) {
    let mut out = [T::default(); 64 * 64];
    for (x, y) in corners(cells, 64) {
        layer.read(CellRect::new(x as i32, y as i32, 64, 64), black_box(&mut out)).expect("the kinds match");
    }
}
