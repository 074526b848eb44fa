//! Drawing with wgpu. This is compiled once for each version, as a module of `versions`.

mod cell_window;
mod compositor;
mod draws;
mod frame;
mod frame_table;
mod fused_pass;
mod grid_pass;
mod image_atlas;
mod light_pass;
mod material_grid;
mod material_pass;
mod overview_pass;
mod page_pool;
mod pipelines;
mod quad_lists;
mod quad_pass;
mod quad_store;
mod renderer;
mod run_cache;
pub mod shared;
mod target;
mod texture;
mod tile_atlas;
mod validation;
mod variant;
mod view;
mod warm_up;

pub use self::renderer::Renderer;
pub use self::target::Target;
pub use self::view::View;
use super::texture_2d;
pub use super::{vertex_slot, wgpu};
pub use crate::options::{Options, Stats};
