//! The suite `rules`: LDtk's rules, and edits saved as a difference.

mod flat;

use std::collections::BTreeMap;
use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use tilewright::world::Edits;
use tilewright::{Camera, Cell, CellRect, Difference, Layer, LayerId, LayerKind, Map, Rules, Value};

use crate::corpus::LDTK_PLATFORMER;
use crate::host::{Host, Ours, SCREEN};
use crate::report::{Report, Target};
use crate::timing::{medians, ratio, time};
use crate::world_files::WorldFiles;

pub fn run(world: &WorldFiles, report: &mut Report) -> Result<()> {
    report.figure("rules_speedup", Target::AtLeast(10.0), rules_speedup)?;
    report.figure("dig_cost_at_100x", Target::AtMost(1.2), dig_cost_at_100x)?;
    report.figure("difference_bytes", Target::AtMost(4096.0), || difference_bytes(world))
}

/// The first level of the platformer sample, repeated to fill a square.
struct Level {
    /// With the numbers alone.
    map: Map,
    source: LayerId,
    numbers: Vec<u32>,
    rules: Vec<Rules>,
}

impl Level {
    fn new(side: u32) -> Result<Self> {
        let sample = tilewright::load(LDTK_PLATFORMER.find()?)?;
        let walls = sample.layer(sample.layers().iter().find_map(Layer::rules_source).context("no rules")?);
        let (own, rect) = (walls.bounds().context("a level has bounds")?, CellRect::new(0, 0, side, side));
        let number = |cell: Cell| match walls
            .get(Cell::new(cell.x % own.width() as i32, cell.y % own.height() as i32))
        {
            Value::Number(number) => number,
            _ => 0,
        };
        let (mut map, numbers) =
            (Map::bounded(walls.cell_size(), rect)?, Vec::from_iter(rect.cells().map(number)));
        let source = map.add_layer("numbers", LayerKind::Numbers);
        map.layer_mut(source).write(rect, &numbers)?;
        Ok(Self {
            map,
            source,
            numbers,
            rules: sample.layers().iter().filter_map(Layer::rules).cloned().collect(),
        })
    }

    fn dressed(&self) -> Map {
        let mut map = self.map.clone();
        for rules in &self.rules {
            let layer = map.add_layer("derived", LayerKind::Tiles);
            map.set_rules(layer, self.source, rules).expect("the sample's rules are valid");
        }
        map
    }
}

fn rules_speedup() -> Result<(f64, String)> {
    const SIDE: u32 = 1024;
    let (level, one_thread) = (Level::new(SIDE)?, rayon::ThreadPoolBuilder::new().num_threads(1).build()?);
    let baseline =
        || Vec::from_iter(level.rules.iter().map(|rules| flat::derive(rules, &level.numbers, SIDE.into())));
    let (map, theirs) = (level.dressed(), baseline());
    for (layer, theirs) in map.layers()[1..].iter().zip(&theirs) {
        let mut balance = BTreeMap::<u32, i64>::new();
        theirs.iter().for_each(|tile| *balance.entry(tile.index).or_default() += 1);
        for stacked in CellRect::new(0, 0, SIDE, SIDE).cells().flat_map(|cell| layer.stack(cell)) {
            *balance.entry(map.tile_source(stacked.tile()).context("a foreign tile")?.1).or_default() -= 1;
        }
        ensure!(balance.values().all(|&it| it == 0), "the baseline places other tiles: {balance:?}");
    }
    let [flat, ours] = one_thread.install(|| {
        medians(
            9,
            [&mut || time(|| drop(black_box(baseline()))), &mut || time(|| drop(black_box(level.dressed())))],
        )
    });
    let (speedup, note) = ratio(("flat", flat), ("ours", ours));
    Ok((speedup, format!("{note}, for {} tiles", theirs.iter().map(Vec::len).sum::<usize>())))
}

fn dig_cost_at_100x() -> Result<(f64, String)> {
    let host = Host::new()?;
    let digging = |side: u32| -> Result<_> {
        let (level, mut rng, camera) = (Level::new(side)?, Rng::with_seed(1), Camera::new(SCREEN));
        let (mut map, mut ours, source) = (level.dressed(), Ours::new(&host), level.source);
        // What the driver shades is no part of this figure.
        ours.scissor = [1, 1];
        ours.settle(&map, &camera);
        Ok(move || {
            let [x, y] = [0, 1].map(|axis| rng.u32(..SCREEN[axis] / map.cell_size()[axis]) as i32);
            let number = u32::from(map.layer(source).get(Cell::new(x, y)) != Value::Number(1));
            let editing =
                time(|| map.layer_mut(source).set(Cell::new(x, y), number).expect("the cell is inside"));
            editing + ours.frame(&map, &camera).cpu
        })
    };
    let [large, small] = medians(300, [&mut digging(2560)?, &mut digging(256)?]);
    Ok(ratio(("2560x2560", large), ("256x256", small)))
}

fn difference_bytes(world: &WorldFiles) -> Result<(f64, String)> {
    let (base, mut rng) = (world.map()?, Rng::with_seed(1));
    let (mut edited, bounds) = (base.clone(), base.bounds().context("the world has bounds")?);
    let terrains = Vec::from_iter(base.terrains().map(|(terrain, _)| Value::from(terrain)));
    let tiles = Vec::from_iter(base.tilesets()[0].tiles().map(|(_, tile)| Value::from(tile)));
    for layer in base.layers().iter().cycle().take(100) {
        let cell = Cell::new(rng.u32(..bounds.width()) as i32, rng.u32(..bounds.height()) as i32);
        let values = if layer.kind() == LayerKind::Terrain { &terrains } else { &tiles };
        let others = Vec::from_iter(values.iter().filter(|&&value| value != layer.get(cell)));
        edited.layer_mut(layer.id()).set(cell, *others[rng.usize(..others.len())])?;
    }
    let bytes = Edits::default().set_map("world", Difference::between(&base, &edited)?).to_bytes()?;
    let (mut again, edits) = (base, Edits::from_bytes(&bytes)?);
    ensure!(edits.map("world").context("the map is lost")?.apply(&mut again).is_empty(), "edits are lost");
    ensure!(Difference::between(&again, &edited)?.is_empty(), "the edits do not give the map");
    Ok((bytes.len() as f64, "100 edits, in both layers".into()))
}
