//! The `render` command.

mod apng;
mod args;
mod each;
mod overlay;
mod picture;
mod timeline;
mod voxels;

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use tilewright_demo::{Effects, lantern};

pub use self::args::RenderArgs;
use self::each::Each;
use self::picture::Picture;
use self::timeline::MAX_FRAMES;
use crate::shared::draw::strips::StripRenderer;
use crate::shared::night::moonlit;
use crate::shared::overlay::{Collision, Overlay};
use crate::shared::project::OpenProject;
use crate::shared::scene::Scene;
use crate::shared::{console, draw};

pub fn run(args: &RenderArgs) -> Result<()> {
    if args.voxels.voxels {
        return voxels::render(args);
    }
    ensure!(
        args.blocked.is_empty() || args.overlay.contains(&Overlay::Collision),
        "--blocked needs --overlay collision"
    );
    let mut opened = OpenProject::open(&args.map, args.scene.load)?;
    let mut scene = draw::load_scene(&mut opened, &args.scene)?;
    if args.night.night {
        bring_night(&mut scene, args)?;
    }
    let pictures = pictures(scene, &mut opened, args)?;
    warn_of_omissions(&pictures, &mut opened, args)?;

    let mut has_warned = false;
    for picture in pictures {
        let renderer = StripRenderer::new(&picture.scene, &args.scene, &picture.framing, args.backend)?;
        if renderer.is_on_cpu() && picture.scene.has_materials() && !has_warned {
            draw::warn_of_materials(&mut opened, &picture.scene, &args.scene)?;
            has_warned = true;
        }
        if let Some(folder) = each::folder(&args.output).filter(|_| !args.each.is_empty()) {
            fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        }
        let listed = (!args.each.is_empty()).then(|| picture.file.display().to_string());
        picture.write(renderer)?;
        console::print_lines(listed)?;
    }
    Ok(())
}

/// All are settled before the first is written, so that a refusal leaves no part of a set.
fn pictures(scene: Scene, opened: &mut OpenProject, args: &RenderArgs) -> Result<Vec<Picture>> {
    let barriers = Collision::barriers(scene.maps(), &args.blocked, &args.map)?;
    let barriers = HashMap::from_iter(scene.levels.iter().map(|level| level.index).zip(barriers));
    let mut parts = vec![(Vec::new(), scene)];
    if args.each.contains(&Each::Level) {
        let levels = |part| each::levels(part, &opened.project, args.scene.grow_canvas);
        parts = parts.into_iter().flat_map(levels).collect();
    }
    if args.each.contains(&Each::Layer) {
        parts = parts.into_iter().flat_map(|part| each::layers(part, &args.overlay)).collect();
        ensure!(!parts.is_empty(), "{}: no layer has anything to draw", args.map.display());
    }
    let files = match args.each.is_empty() {
        true => vec![args.output.clone()],
        false => each::file_names(&parts, &args.output, &args.map),
    };
    let picture = |(file, (names, scene)): (PathBuf, each::Part)| {
        opened.check_output(&file)?;
        let place =
            || names.iter().fold(args.map.display().to_string(), |all, it| format!("{all}: \"{it}\""));
        Picture::new(file, scene, &barriers, args).with_context(place)
    };
    files.into_iter().zip(parts).map(picture).collect()
}

/// Says what was asked for and will not show.
fn warn_of_omissions(pictures: &[Picture], opened: &mut OpenProject, args: &RenderArgs) -> Result<()> {
    let map = args.map.display();
    if pictures.iter().any(|picture| picture.overlays.lacks_grid()) {
        opened.warn(format!("{map}: the grid is left out, since its cells are too small at this scale"));
    }
    if pictures.iter().flat_map(|picture| &picture.timeline).any(|timeline| timeline.is_cut_short) {
        opened.warn(format!(
            "{map}: its animations take more than {MAX_FRAMES} frames to line up again, so the loop is that of \
             the longest, and the others jump at its end"
        ));
    }
    if args.animate && pictures.iter().all(|picture| picture.timeline.is_none()) {
        opened.hint("no tile or terrain in the picture is animated, so it is a still one");
    }
    let maps = pictures.iter().flat_map(|picture| picture.scene.maps());
    let lacks = args.overlay.iter().filter_map(|&it| overlay::lack(it, maps.clone(), &args.blocked));
    lacks.for_each(|hint| opened.hint(hint));
    if args.scene.strict { opened.refuse_warnings() } else { Ok(()) }
}

/// The demo also gets its materials, and a lantern in the middle of the picture.
fn bring_night(scene: &mut Scene, args: &RenderArgs) -> Result<()> {
    let lightings = args.night.lightings(scene.maps(), &args.map)?;
    // A picture that cannot be framed is refused later.
    let middle = picture::frame(scene, args).map(|(_, framing)| framing.camera.center()).unwrap_or_default();
    for (level, mut lighting) in scene.levels.iter_mut().zip(lightings) {
        if let Some(demo) = Effects::of(&level.map) {
            demo.apply(&mut level.map, true);
            lighting.lights_mut().push(lantern(middle));
        }
        level.lighting = Some(lighting);
        level.map.set_background(moonlit(level.map.background()));
    }
    scene.world_background = scene.world_background.map(moonlit);
    Ok(())
}
