//! The `view` command: a window onto a map.
//!
//! `keys` and `pointer` move the camera and use the `tools` on the current one of the `levels`. `reload` watches
//! their files, `streaming` generates what the camera sees, `map_renderer` draws it, `overlays`,
//! `inspector` and `panel` describe it, and `save` writes it. `app` runs them in that order each frame.

mod app;
mod args;
mod camera_controller;
mod edit;
mod effects;
mod inspector;
mod keys;
mod labels;
mod layer_list;
mod levels;
mod load;
mod map_renderer;
mod notice;
mod objects;
mod overlays;
mod palette;
mod panel;
mod path_tool;
mod pointer;
mod projection;
mod reload;
mod remap;
mod save;
mod streaming;
mod theme;
mod thumbnails;
mod tools;
mod voxel_view;
mod window;

use std::time::SystemTime;

use anyhow::{Result, bail};

use self::app::App;
pub use self::args::ViewArgs;
use self::window::{open_window, window_options};

/// Shows the map until the window is closed.
pub fn run(args: ViewArgs) -> Result<()> {
    if args.voxels.voxels {
        return voxel_view::run(&args);
    }
    let since = SystemTime::now();
    let (levels, saver) = load::load(&args)?;
    if let Err(error) = &levels.current().costs {
        bail!(error.clone());
    }
    let name = saver.name().to_owned();
    let hint = format!("`tilewright render {name} -o map.png` needs no display or GPU");
    open_window(window_options(&name), &hint, |context| App::new(context, args, (levels, saver), since))
}
