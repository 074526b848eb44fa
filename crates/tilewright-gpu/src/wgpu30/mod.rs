//! Drawing with wgpu 30.

mod atlas;
mod frame;
mod grid_pass;
mod options;
mod overview_pass;
mod pipelines;
mod renderer;
mod shelves;
mod texture;
mod view;

pub use ::wgpu30 as wgpu;

pub use self::options::{Options, Stats, Target};
pub use self::renderer::Renderer;
pub use self::view::View;
