//! The `colliders` command.

mod args;

use anyhow::{Context, Result, ensure};
use tilewright::query::Colliders;
use tilewright::{Barriers, MapPoint, Streamer};

pub use self::args::CollidersArgs;
use crate::shared::internals::Area;
use crate::shared::project::OpenProject;
use crate::shared::region::Region;
use crate::shared::scene::Scene;
use crate::shared::{barriers, console, streaming};

/// How far past the levels' bounds shapes and objects are followed, in cells.
const MARGIN: i64 = 64;

pub fn run(args: &CollidersArgs) -> Result<()> {
    let mut scene = Scene::load(&mut OpenProject::open(&args.map, args.load)?, &args.levels)?;
    let start = Barriers::default().drawn_edges(args.drawn_edges);
    let barriers = barriers::blocked(&args.blocked, scene.maps(), &start, &args.map)?;
    let rings = outlines(args, &mut scene, &barriers).with_context(|| args.map.display().to_string())?;
    let [left, top] = scene.origin.map(|at| at as f64);
    let ring = |ring: Vec<MapPoint>| Vec::from_iter(ring.into_iter().map(|at| [at.x - left, at.y - top]));
    console::print_json(serde_json::json!({ "outlines": Vec::from_iter(rings.into_iter().map(ring)) }))
}

fn outlines(args: &CollidersArgs, scene: &mut Scene, barriers: &[Barriers]) -> Result<Vec<Vec<MapPoint>>> {
    let Region { x, y, width, height } = match args.region {
        Some(region) => scene.region(region)?,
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
    for level in &mut scene.levels {
        streaming::load_under(&mut Streamer::default(), &mut level.map, Area::new(x, y, width, height))?;
    }
    let mut colliders = Colliders::default();
    colliders.update(scene.maps().zip(barriers));
    Ok(colliders.outlines(area)?)
}
