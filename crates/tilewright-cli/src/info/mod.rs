//! The `info` command.

mod args;
mod objects;
mod summary;

use std::path::PathBuf;

use anyhow::Result;

pub use self::args::InfoArgs;
use self::summary::Summary;
use crate::shared::project::OpenProject;
use crate::shared::scene::Scene;
use crate::shared::{console, files};

pub fn run(args: &InfoArgs) -> Result<()> {
    let mut opened = OpenProject::open(&args.map, args.load)?;
    let scene = Scene::load(&mut opened, &args.levels)?;
    opened.check_terrain_art(scene.maps());
    let is_whole = args.levels.level.is_none() && args.levels.world.is_none();
    let files = if is_whole { opened.all_files() } else { opened.files_read() };
    let is_outside = |file: &&PathBuf| files::outside(file, &args.map).is_some();
    let summary = Summary::of(&scene, &opened.project);
    let objects = args.objects.then(|| objects::list(&scene, &opened.project));

    if args.json {
        let mut json = summary.as_json();
        json["warnings"] = opened.warnings.as_slice().into();
        json["files"] = files.iter().map(|file| file.to_string_lossy()).collect();
        json["outside_files"] = files.iter().filter(is_outside).map(|file| file.to_string_lossy()).collect();
        if let Some(objects) = objects {
            json["objects"] = objects.iter().map(|object| object.as_json()).collect();
        }
        return console::print_json(format_args!("{json:#}"));
    }
    let files = files.iter().map(|file| {
        let remark = if is_outside(&file) { " (outside the map's folder)" } else { "" };
        format!("File      {}{remark}", file.display())
    });
    let objects = objects.iter().flatten().map(|object| object.as_line(scene.levels.len() > 1));
    console::print_lines(summary.as_lines().into_iter().chain(files).chain(objects))
}
