//! The `colliders` command.

mod args;

use anyhow::{Context, Result, bail, ensure};
use tilewright::query::Colliders;
use tilewright::{Barrier, Barriers, CellRect, Interest, Layer, LayerKind, Map, MapPoint, Streamer};

pub use self::args::CollidersArgs;
use crate::shared::internals::Area;
use crate::shared::names::same_name;
use crate::shared::project::OpenProject;
use crate::shared::region::Region;
use crate::shared::scene::Scene;
use crate::shared::selection::{Selected, always_blocked, select, unknown};
use crate::shared::{console, internals, streaming};

/// How far past the levels' bounds shapes and objects are followed, in cells.
const MARGIN: i64 = 64;
/// The most cells that are generated.
const MAX_GENERATED: u64 = 1 << 26;

pub fn run(args: &CollidersArgs) -> Result<()> {
    let mut scene = Scene::load(&mut OpenProject::open(&args.map, args.load)?, &args.levels)?;
    let barriers = barriers(args, &Vec::from_iter(scene.maps()))?;
    let rings = outlines(args, &mut scene, &barriers).with_context(|| args.map.display().to_string())?;
    let [left, top] = scene.origin.map(|at| at as f64);
    let ring = |ring: Vec<MapPoint>| Vec::from_iter(ring.into_iter().map(|at| [at.x - left, at.y - top]));
    console::print_json(serde_json::json!({ "outlines": Vec::from_iter(rings.into_iter().map(ring)) }))
}

fn outlines(args: &CollidersArgs, scene: &mut Scene, barriers: &[Barriers]) -> Result<Vec<Vec<MapPoint>>> {
    let Region { x, y, width, height } = match args.region {
        Some(region) => region.translated(scene.origin),
        None => {
            ensure!(
                scene.levels.iter().all(|it| it.bounds.is_some()),
                "the map has no bounds, so it needs --region"
            );
            let [across, down] = scene.levels[0].map.cell_size().map(|side| MARGIN * i64::from(side));
            let Region { x, y, width, height } = scene.canvas;
            Region { x: x - across, y: y - down, width: width + 2 * across, height: height + 2 * down }
        }
    };
    let area = [(x, y), (x + width, y + height)].map(|(x, y)| MapPoint::new(x as f64, y as f64));
    for map in scene.levels.iter_mut().map(|it| &mut it.map).filter(|map| map.generator_id().is_some()) {
        let cells = internals::cells_under(map, Area::new(x, y, width, height))
            .grown(1, 1)
            .intersection(Area::ALL_CELLS);
        let count = cells.count();
        ensure!(
            count <= MAX_GENERATED,
            "the region has {count} cells, and at most {MAX_GENERATED} are generated"
        );
        streaming::load(
            &mut Streamer::default(),
            map,
            &[Interest::rect(CellRect::new(
                cells.x0 as i32,
                cells.y0 as i32,
                cells.width() as u32,
                cells.height() as u32,
            ))],
        )?;
    }
    let mut colliders = Colliders::default();
    colliders.update(scene.maps().zip(barriers));
    Ok(colliders.outlines(area)?)
}

/// The rules for each level. A name must mean something in one of them.
fn barriers(args: &CollidersArgs, maps: &[&Map]) -> Result<Vec<Barriers>> {
    let start = Barriers::default().drawn_edges(args.drawn_edges);
    let mut all = Vec::from_iter(maps.iter().map(|map| with_solid(start.clone(), always_blocked(map))));
    for name in args.blocked.iter().map(|name| name.trim()) {
        let mut is_known = false;
        for (barriers, map) in all.iter_mut().zip(maps) {
            let of_cells = select(map, name).map(|selected| with_solid(barriers.clone(), selected));
            is_known |=
                of_cells.or_else(|| with_objects(barriers, map, name)).map(|it| *barriers = it).is_some();
        }
        if !is_known {
            bail!(unknown(name, maps, &args.map));
        }
    }
    Ok(all)
}

fn with_solid(barriers: Barriers, selected: Vec<Selected>) -> Barriers {
    selected.into_iter().fold(barriers, |barriers, it| match it {
        Selected::Terrain(terrain) => barriers.terrain(terrain, Barrier::SOLID),
        Selected::Layer(layer) => barriers.layer(layer, Barrier::SOLID),
        Selected::Number(layer, number) => barriers.number(layer, number, Barrier::SOLID),
        Selected::Tile(tile) => barriers.tile(tile, Barrier::SOLID),
        Selected::ShapesOf(_) => barriers.shapes(|_| Barrier::SOLID),
        Selected::Empty => barriers.empty(Barrier::SOLID),
    })
}

/// Makes the object layers of this name solid, or else the objects of this class.
fn with_objects(barriers: &Barriers, map: &Map, name: &str) -> Option<Barriers> {
    let layers = || map.layers().iter().filter(|layer| layer.kind() == LayerKind::Objects);
    let named =
        Vec::from_iter(layers().filter(|it| same_name(it.name(), name)).map(|it| Selected::Layer(it.id())));
    if !named.is_empty() {
        return Some(with_solid(barriers.clone(), named));
    }
    let mut classes = layers().flat_map(Layer::objects).map(|object| object.class());
    let class = classes.find(|class| !class.is_empty() && same_name(class, name))?.to_owned();
    Some(barriers.clone().objects(move |object| same_name(object.class(), &class).then_some(Barrier::SOLID)))
}
