//! The `terrain` command: a terrain's parts as a sheet, and a preview of how they join.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use tilewright::{
    Camera, Cell, CellRect, Color, LayerKind, Map, MapPoint, ScreenPoint, Sprites, Terrain, cpu,
};

use crate::args::{LoadArgs, png_path};
use crate::opening::OpenProject;
use crate::render::output::write_png;
use crate::shared::internals::{art_alone, misfit, standard_sheet};
use crate::shared::output;
use crate::stage::find;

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
const MOST_PANELS: usize = 16;
const MOST_PIXELS: u64 = 1 << 27;

#[derive(Args)]
#[command(group = clap::ArgGroup::new("pictures").args(["output", "preview"]).required(true).multiple(true))]
pub struct TerrainArgs {
    /// A manifest, a .tilewright world file, or the word `demo`
    map: PathBuf,
    /// The terrain [default: the map's only one]
    name: Option<String>,
    /// Write its 15 parts as a standard sheet, without its shadow
    #[arg(short, long, value_name = "SHEET.png", value_parser = png_path)]
    output: Option<PathBuf>,
    /// Write a picture of every junction: alone, and against each other terrain
    #[arg(long, value_name = "PREVIEW.png", value_parser = png_path)]
    preview: Option<PathBuf>,
    /// Preview it only against this terrain; may be repeated
    #[arg(long, value_name = "NAME", requires = "preview")]
    against: Vec<String>,
    /// Pixels of the preview to a map pixel
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=64))]
    scale: u32,
    /// The time at which the preview shows animations
    #[arg(long, value_name = "MS", default_value_t = 0)]
    time: u64,
    #[command(flatten)]
    load: LoadArgs,
}

pub fn run(args: &TerrainArgs) -> Result<()> {
    let mut opened = OpenProject::open(&args.map, args.load)?;
    let map = opened.load([0])?.remove(0);
    let in_map = |error: anyhow::Error| anyhow!("{}: {error}", args.map.display());
    let terrain = chosen(&map, args.name.as_deref()).map_err(in_map)?;
    let against = args.against.iter().map(|name| chosen(&map, Some(name)).map(Some));
    let mut grounds = against.collect::<Result<Vec<_>>>().map_err(in_map)?;
    if let Some(hint) = misfit(&map, terrain) {
        opened.hint(&hint);
    }

    // Before either is written, so that a mistake in one leaves the other as it was.
    let mut places = Vec::new();
    for path in args.output.iter().chain(&args.preview) {
        opened.check_output(path)?;
        let place = output::destination(path).with_context(|| format!("cannot write {}", path.display()))?;
        ensure!(!places.contains(&place), "the sheet and the preview need different names");
        places.push(place);
    }

    if let Some(path) = &args.preview {
        if grounds.is_empty() {
            grounds.push(None);
            grounds
                .extend(map.terrains().map(|(other, _)| Some(other)).filter(|&other| other != Some(terrain)));
            if grounds.len() > MOST_PANELS {
                opened.warn(format!(
                    "the preview has room for {} other terrains: choose with --against",
                    MOST_PANELS - 1
                ));
                grounds.truncate(MOST_PANELS);
            }
        }
        let (size, pixels) = preview(&map, terrain, &grounds, args).map_err(in_map)?;
        write_whole(path, size, pixels)?;
    }
    let Some(path) = &args.output else { return Ok(()) };
    let sheet = standard_sheet(&map, terrain);
    write_whole(path, sheet.size(), sheet.rgba().into())
}

fn chosen(map: &Map, name: Option<&str>) -> Result<Terrain> {
    let all: Vec<(Terrain, &str)> = map.terrains().collect();
    let names = all.iter().map(|&(_, name)| name);
    ensure!(!all.is_empty(), "the map has no terrains");
    let place = match name {
        Some(name) => find(names, name, "terrain")?,
        None => {
            ensure!(all.len() == 1, "name one of its terrains: {}", names.collect::<Vec<_>>().join(", "));
            0
        }
    };
    Ok(all[place].0)
}

/// A panel for each of `grounds`, in straight RGBA.
fn preview(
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
        pixels <= MOST_PIXELS,
        "the preview would have {pixels} pixels, and {MOST_PIXELS} is the most: use --against or a lower --scale"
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

fn write_whole(path: &Path, size: [u32; 2], pixels: Vec<u8>) -> Result<()> {
    let mut pixels = Some(pixels);
    write_png(path, size, |strip| Ok(pixels.take().map(|pixels| *strip = pixels).is_some()))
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
