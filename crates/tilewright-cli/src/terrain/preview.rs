//! A picture of how a terrain joins others.

use std::time::Duration;

use anyhow::{Result, ensure};
use tilewright::{
    Camera, Cell, CellRect, Color, LayerKind, Map, MapPoint, ScreenPoint, Sprites, Terrain, cpu,
};

use super::args::TerrainArgs;
use crate::shared::internals::art_alone;

/// Between them, these cells make every junction of two terrains.
const PATTERN: [&str; 9] = [
    "............",
    ".#####...#..",
    ".######.#.#.",
    ".##..##..#..",
    ".##.###.....",
    ".#####..###.",
    "..###.#...#.",
    "........#.#.",
    "............",
];
const MAX_PIXELS: u64 = 1 << 27;

/// The size and the straight RGBA of a picture with one panel of `terrain` on each of `grounds`.
pub fn draw(
    art: &Map,
    terrain: Terrain,
    grounds: &[Option<Terrain>],
    args: &TerrainArgs,
) -> Result<([u32; 2], Vec<u8>)> {
    let (width, height) = (PATTERN[0].len() as u32, PATTERN.len() as u32);
    let (count, columns) = (grounds.len() as u32, (grounds.len() as f64).sqrt().ceil() as u32);
    let bounds = CellRect::new(0, 0, columns * width, count.div_ceil(columns) * height);
    let mut map = art_alone(art, bounds)?;
    let layer = map.add_layer("preview", LayerKind::Terrain);
    let value = |Cell { x, y }: Cell| {
        let (x, y) = (x as u32, y as u32);
        let ground = *grounds.get((y / height * columns + x / width) as usize)?;
        if is_painted((x % width) as usize, (y % height) as usize) { Some(terrain) } else { ground }
    };
    map.layer_mut(layer).write(bounds, &bounds.cells().map(value).collect::<Vec<_>>())?;

    let [least, most] = map.extent().unwrap_or([MapPoint::default(); 2]);
    let size = [most.x - least.x, most.y - least.y].map(|side| (side as u32).saturating_mul(args.scale));
    let pixels = u64::from(size[0]) * u64::from(size[1]);
    ensure!(
        pixels <= MAX_PIXELS,
        "the preview would have {pixels} pixels, and {MAX_PIXELS} is the most: use --against or a lower --scale"
    );
    let camera = *Camera::new(size).set_zoom(args.scale.into()).pin(least, ScreenPoint::new(0.0, 0.0));
    let frame = cpu::Frame::default().time(Duration::from_millis(args.time)).background(Color::TRANSPARENT);
    let mut pixels = vec![0; 4 * pixels as usize];
    cpu::Renderer::new().draw(&map, &Sprites::new(), &camera, &frame, &mut pixels)?;
    cpu::unpremultiply(&mut pixels);
    Ok((size, pixels))
}

fn is_painted(x: usize, y: usize) -> bool {
    PATTERN[y].as_bytes()[x] == b'#'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pattern_has_every_junction() {
        let mask = |x: usize, y: usize| {
            (0..4).map(|at| u32::from(is_painted(x + at % 2, y + at / 2)) << at).sum::<u32>()
        };
        let seen =
            (0..11).flat_map(|x| (0..8).map(move |y| 1u32 << mask(x, y))).fold(0, |all, bit| all | bit);
        assert_eq!(seen, 0xffff);
    }
}
