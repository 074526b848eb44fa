//! Runs one suite of benchmarks with its baselines. `scripts/bench.sh` calls it.

mod corpus;
mod effects;
mod frame;
mod games;
mod host;
mod make_world;
mod maps;
mod path;
mod process;
mod queries;
mod report;
mod rules;
mod sprites;
mod terrain;
mod timing;
mod voxels;
mod web;
mod world;
mod world_files;

use std::path::Path;

use anyhow::{Result, bail};

use crate::report::Report;
use crate::world_files::WorldFiles;

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if args == [sprites::walk::SUBCOMMAND] {
        return sprites::walk::print_frame_times();
    }
    let [suite, world, only @ ..] = &args[..] else {
        bail!("usage: tilewright-bench SUITE WORLD_FOLDER [FIGURE]...")
    };
    if suite == make_world::SUBCOMMAND {
        return make_world::ensure_in(Path::new(world));
    }
    let (world, mut report) = (WorldFiles::new(Path::new(world)), Report::new(only));
    match suite.as_str() {
        "effects" => effects::run(&world, &mut report)?,
        "frame" => frame::run(&world, &mut report)?,
        "games" => games::run(&world, &mut report)?,
        "maps" => maps::run(&world, &mut report)?,
        "path" => path::run(&world, &mut report)?,
        "queries" => queries::run(&world, &mut report)?,
        "rules" => rules::run(&world, &mut report)?,
        "world" => world::run(&world, &mut report)?,
        "terrain" => terrain::run(&world, &mut report)?,
        "web" => web::run(&mut report)?,
        "sprites" => sprites::run(&mut report)?,
        "voxels" => voxels::run(&mut report)?,
        _ => bail!(
            "there is no suite named \"{suite}\"; the suites are effects, frame, games, maps, path, peers, queries, rules, sprites, terrain, voxels, web and world"
        ),
    }
    report.finish()
}
