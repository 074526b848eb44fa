//! Saving and loading world files, in the system's temporary folder.

use anyhow::{Context, Result};
use tilewright::world::{SaveOptions, WorldFile};
use tilewright::{Cell, CellRect, Layout, Map, TerrainOptions, TilesetOptions};

use crate::timing::{medians, ratio, time};
use crate::world_files::copy;

pub fn save_speedup(world: &Map) -> Result<(f64, String)> {
    let (folder, options) = (tempfile::tempdir()?, SaveOptions::default().replace(true));
    let (mut map, mut rng) = (world.clone(), fastrand::Rng::with_seed(1));
    let bounds = map.bounds().context("the world has bounds")?;
    let (ground, terrains): (_, Vec<_>) =
        (map.layers()[0].id(), map.terrains().map(|(terrain, _)| terrain).collect());
    let mut file = WorldFile::create(folder.path().join("edited.tilewright"), &map, &options)?;
    let mut whole = || {
        time(|| {
            drop(
                WorldFile::create(folder.path().join("whole.tilewright"), world, &options).expect("it saves"),
            )
        })
    };
    let mut edited = || {
        for _ in 0..100 {
            let cell = Cell::new(rng.u32(..bounds.width()) as i32, rng.u32(..bounds.height()) as i32);
            map.layer_mut(ground)
                .set(cell, terrains[rng.usize(..terrains.len())])
                .expect("the cell is inside");
        }
        time(|| file.save(&map, &options).expect("it saves"))
    };
    let [whole, edited] = medians(15, [&mut whole, &mut edited]);
    Ok(ratio(("full", whole), ("100 edits", edited)))
}

pub fn cost_at_10x(world: &Map) -> Result<(f64, String)> {
    let folder = tempfile::tempdir()?;
    let paths = ["usual", "tenfold"].map(|name| folder.path().join(format!("{name}.tilewright")));
    WorldFile::create(&paths[0], &repeated(world, 1, 1)?, &SaveOptions::default())?;
    WorldFile::create(&paths[1], &repeated(world, 5, 2)?, &SaveOptions::default())?;
    let load = |path| {
        let mut map = None;
        time(|| map = Some(tilewright::load(path).expect("it was just saved")))
    };
    let [usual, tenfold] = medians(7, [&mut || load(&paths[0]), &mut || load(&paths[1])]);
    Ok(ratio(("a tenth of the large", tenfold / 10.0), ("the usual", usual)))
}

/// The world's cells side by side, with stand-in art.
fn repeated(world: &Map, across: u32, down: u32) -> Result<Map> {
    let one = world.bounds().context("the world has bounds")?;
    let mut map =
        Map::bounded(world.cell_size(), CellRect::new(0, 0, one.width() * across, one.height() * down))?;
    let image = world.tilesets()[0].image().context("the details are cut from a sheet")?;
    map.add_tileset("details", image, &TilesetOptions::default())?;
    for (_, name) in world.terrains() {
        map.add_terrain(name, image, &TerrainOptions::default().layout(Layout::Plain))?;
    }
    let places: Vec<_> = CellRect::new(0, 0, across, down)
        .cells()
        .map(|at| {
            CellRect::new(at.x * one.width() as i32, at.y * one.height() as i32, one.width(), one.height())
        })
        .collect();
    for layer in world.layers() {
        let id = map.add_layer(layer.name(), layer.kind());
        copy(layer, one, &mut map.layer_mut(id), &places)?;
    }
    Ok(map)
}
