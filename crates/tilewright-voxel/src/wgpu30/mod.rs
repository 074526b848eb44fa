//! Drawing blocks with wgpu 30.

mod art;
mod records;
mod renderer;

use tilewright_gpu::lent30 as lent;
use tilewright_gpu::wgpu30::{Target, wgpu};

pub use self::renderer::Renderer;
