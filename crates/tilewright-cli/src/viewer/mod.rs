//! The `view` command: a window onto a map.
//!
//! `keys` and `pointer` move the `navigator`'s camera and use the `tools` on the current one of the `levels`.
//! `reload` follows their files, `land` streams in what the camera sees, `painter` draws it, `inspector` and
//! `panel` describe it, and `save` writes it. `app` runs them in that order each frame.

mod app;
mod args;
mod counterpart;
mod edit;
mod flight;
mod inspector;
mod keys;
mod land;
mod lens;
mod levels;
mod load;
mod navigator;
mod objects;
mod painter;
mod palette;
mod panel;
mod pictures;
mod pointer;
mod readout;
mod reload;
mod route;
mod save;
mod theme;
mod tools;
mod window;

use std::time::SystemTime;

use anyhow::{Result, bail};

use self::app::App;
pub use self::args::ViewArgs;
use self::window::{open_window, window_options};

/// Shows the map until the window is closed.
pub fn run(args: ViewArgs) -> Result<()> {
    if args.voxels.voxels {
        return flight::fly(&args);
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
