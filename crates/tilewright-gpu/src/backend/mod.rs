//! Drawing with wgpu. This is compiled once for each version, as a module of `versions`.

mod atlas;
mod chain;
mod compositor;
mod draws;
mod frame;
mod grid_pass;
pub mod lent;
mod overview_pass;
mod pictures;
mod pipelines;
mod quad_pass;
mod renderer;
mod shelves;
mod target;
mod texture;
mod validation;
mod variant;
mod view;

pub use self::renderer::Renderer;
pub use self::target::Target;
pub use self::view::View;
use super::texture_2d;
pub use super::{vertex_slot, wgpu};
pub use crate::options::{Options, Stats};
