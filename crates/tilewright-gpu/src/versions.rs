//! All that differs between the versions of wgpu. Each compiles the same `backend` against its own.
#![allow(clippy::duplicate_mod, reason = "one source serves every version")]

/// Defines `texture_2d`: a 2D texture with one level. `$more` is the fields that a version adds.
macro_rules! texture_2d {
    ($($more:tt)*) => {
        fn texture_2d(
            device: &wgpu::Device,
            label: &str,
            size: wgpu::Extent3d,
            format: wgpu::TextureFormat,
            usage: wgpu::TextureUsages,
            sample_count: u32,
        ) -> wgpu::Texture {
            device.create_texture(&wgpu::TextureDescriptor {
                label: Some(label),
                size,
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage,
                view_formats: &[],
                $($more)*
            })
        }
    };
}

#[cfg(feature = "wgpu29")]
#[path = "."]
pub mod v29 {
    pub mod backend;
    pub use std::convert::identity as vertex_slot;

    pub use wgpu29 as wgpu;
    texture_2d!();
}

#[cfg(feature = "wgpu30")]
#[path = "."]
pub mod v30 {
    pub mod backend;
    pub use Option::Some as vertex_slot;
    pub use wgpu30 as wgpu;
    texture_2d!();
}

#[cfg(feature = "wgpu31")]
#[path = "."]
pub mod v31 {
    pub mod backend;
    pub use Option::Some as vertex_slot;
    pub use wgpu31 as wgpu;
    texture_2d!(texture_binding_view_dimension: None);
}
