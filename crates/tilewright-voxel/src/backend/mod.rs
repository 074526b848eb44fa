//! Drawing blocks with wgpu. This is compiled once for each version, as a module of `versions`.

mod art;
mod records;
mod renderer;

pub use self::renderer::Renderer;
use super::gpu::{self, Target, shared, wgpu};
