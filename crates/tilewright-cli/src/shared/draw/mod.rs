//! Drawing a scene to pixels without a window, in strips, so that memory does not grow with the picture's height.

mod compositor;
mod downsample;
pub mod framing;
pub mod gpu;
mod job;
mod layers;
pub mod strips;
mod zoom;

use anyhow::Result;

pub use self::compositor::{over, premultiplied};
use super::args::SceneArgs;
use super::project::OpenProject;
use super::scene::Scene;

/// The levels and layers that `scene_args` chooses.
pub fn load_scene(opened: &mut OpenProject, scene_args: &SceneArgs) -> Result<Scene> {
    let mut scene = Scene::load_with_canvas(opened, &scene_args.levels, scene_args.grow_canvas)?;
    layers::choose(&mut scene, scene_args).into_iter().for_each(|warning| opened.warn(warning));
    opened.check_terrain_art(scene.maps());
    if scene_args.strict {
        opened.refuse_warnings()?;
    }
    Ok(scene)
}

/// For a scene that the CPU is to draw.
pub fn warn_of_materials(opened: &mut OpenProject, scene: &Scene, scene_args: &SceneArgs) -> Result<()> {
    if scene.has_materials() {
        opened.warn(format!(
            "{}: its materials are left out, since only a GPU draws them",
            opened.path.display()
        ));
    }
    if scene_args.strict { opened.refuse_warnings() } else { Ok(()) }
}
