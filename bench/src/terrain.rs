//! The `terrain` suite: what styles and variants cost a frame, and autotiling in bulk.

use anyhow::{Context, Result, ensure};
use tilewright::{
    Camera, CellRect, Color, Edge, EdgeStyle, Image, LayerKind, Layout, Map, MapPoint, TerrainOptions,
    TilesetOptions, WangSet,
};

use crate::host::{Host, Ours, SCREEN};
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost};
use crate::timing::{medians, ratio, time};
use crate::world_files::{Cells, WorldFiles};

const TERRAINS: u32 = 34;
const LAND: CellRect = CellRect::new(3000, 2000, 256, 256);

pub fn run(files: &WorldFiles, report: &mut Report) -> Result<()> {
    let ground = files.cells("ground")?;
    report.figure("styled_frame_cost", AtMost(1.25), || styled_frame_cost(files, &ground))?;
    report.figure("autotile_speedup", AtLeast(5.0), || autotile_speedup(&ground))
}

/// The benchmark ground has 8 terrains, so each square of 12 cells gives them other numbers.
fn patchwork(ground: &Cells, art: impl Fn(u32) -> (Image, TerrainOptions)) -> Result<Map> {
    let mut map = Map::bounded([16, 16], LAND)?;
    let mut terrains = Vec::new();
    for number in 0..TERRAINS {
        let (image, options) = art(number);
        terrains.push(map.add_terrain(&number.to_string(), &image, &options.shadow([0, 2], 0.3))?);
    }
    let number = |x: u32, y: u32| (ground.at(x as usize, y as usize) + x / 12 * 5 + y / 12 * 11) % TERRAINS;
    let cells: Vec<_> =
        LAND.cells().map(|it| Some(terrains[number(it.x as u32, it.y as u32) as usize])).collect();
    let layer = map.add_layer("ground", LayerKind::Terrain);
    map.layer_mut(layer).write(LAND, &cells)?;
    Ok(map)
}

/// The camera pans, so that resolving and flattening new pages is counted too.
fn styled_frame_cost(files: &WorldFiles, ground: &Cells) -> Result<(f64, String)> {
    const FRAMES: u32 = 24;
    let texture = |seed: u32| {
        let mut rng = fastrand::Rng::with_seed(seed.into());
        Image::from_fn(16, 16, |_, _| Color::rgb(rng.u8(..), rng.u8(..), rng.u8(..)))
    };
    let styled = patchwork(ground, |number| {
        let edge =
            Edge::new([EdgeStyle::Noise, EdgeStyle::Voronoi][number as usize % 2]).outline(1.0).seed(number);
        let options = TerrainOptions::default().layout(Layout::Plain).edge(edge);
        (texture(number), options.variant(&texture(number + 100), 0.5).variant(&texture(number + 200), 0.25))
    })?;
    let sheet = files.image("grass")?;
    let binary = patchwork(ground, |_| (sheet.clone(), TerrainOptions::default().layout(Layout::Binary)))?;

    let host = Host::new()?;
    let pan = |map: &Map| {
        let (mut ours, mut camera) = (Ours::new(&host), Camera::new(SCREEN));
        let at = |frame: u32| {
            MapPoint::new(16.0 * 3062.0 + 16.0 * f64::from(frame), 16.0 * 2040.0 + 8.0 * f64::from(frame))
        };
        ours.settle(map, camera.set_center(at(0)));
        (1..=FRAMES).map(|frame| ours.frame(map, camera.set_center(at(frame))).whole).sum::<f64>()
            / f64::from(FRAMES)
    };
    let [styled, binary] = medians(9, [&mut || pan(&styled), &mut || pan(&binary)]);
    Ok(ratio(("styled", styled), ("binary", binary)))
}

/// Paints the ground's commonest terrain as a blob over a layer that has the opposite pattern.
fn autotile_speedup(ground: &Cells) -> Result<(f64, String)> {
    let mut map = Map::bounded([16, 16], LAND)?;
    let options = TilesetOptions::default().wang_set(WangSet::blob("wall", 0));
    let tileset = map.add_tileset("walls", &Image::from_fn(16 * 47, 16, |_, _| Color::WHITE), &options)?;
    let wall = tileset.wang_colors().next().context("the set has a colour")?.tile();
    let numbers: Vec<u32> = LAND.cells().map(|cell| ground.at(cell.x as usize, cell.y as usize)).collect();
    let commonest = (1..=8).max_by_key(|number| numbers.iter().filter(|&it| it == number).count());
    let [before, after] = [false, true].map(|wanted| {
        Vec::from_iter(numbers.iter().map(|&it| wall.filter(|_| (Some(it) == commonest) == wanted)))
    });
    let layer = map.add_layer("walls", LayerKind::Tiles);
    map.layer_mut(layer).set_autotiled(true)?.write(LAND, &before)?;

    let (mut at_once, mut singly) = (map.clone(), map.clone());
    let mut write = || {
        at_once = map.clone();
        time(|| at_once.layer_mut(layer).write(LAND, &after).expect("the cells fit"))
    };
    let mut set = || {
        singly = map.clone();
        let mut edit = singly.layer_mut(layer);
        time(|| {
            LAND.cells().zip(&after).for_each(|(cell, &tile)| edit.set(cell, tile).expect("the cell fits"))
        })
    };
    let [write, set] = medians(15, [&mut write, &mut set]);
    ensure!(at_once.layer(layer).changes_since(singly.layer(layer)).is_empty(), "the two ways differ");
    Ok(ratio(("one by one", set), ("one call", write)))
}
