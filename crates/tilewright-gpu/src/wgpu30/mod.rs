//! Drawing with wgpu 30.

mod atlas;
mod chain;
mod compositor;
mod draws;
mod frame;
mod grid_pass;
pub(crate) mod lent;
mod options;
mod overview_pass;
mod pictures;
mod pipelines;
mod quad_pass;
mod renderer;
mod shelves;
mod texture;
mod variant;
mod view;

pub use ::wgpu30 as wgpu;

pub use self::options::{Options, Stats, Target};
pub use self::renderer::Renderer;
pub use self::view::View;
