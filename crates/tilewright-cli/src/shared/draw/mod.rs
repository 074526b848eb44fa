//! Drawing a stage to pixels without a window, in strips, so that memory does not grow with the picture's height.

pub mod framing;
pub mod gpu;
mod job;
mod layers;
pub mod picture;
mod scene;
mod shrink;
mod zoom;

use anyhow::Result;

pub use self::scene::premultiplied;
use super::args::LookArgs;
use super::project::OpenProject;
use super::stage::Stage;

/// The levels and layers that `look` chooses.
pub fn stage(opened: &mut OpenProject, look: &LookArgs) -> Result<Stage> {
    let mut stage = Stage::load_with_canvas(opened, &look.levels, look.grow_canvas)?;
    layers::choose(&mut stage, look).into_iter().for_each(|warning| opened.warn(warning));
    opened.check_terrain_art(stage.maps());
    if look.strict {
        opened.refuse_warnings()?;
    }
    Ok(stage)
}
