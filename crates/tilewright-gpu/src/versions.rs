//! All that differs between the versions of wgpu. Each compiles the same `backend` against its own.
#![allow(clippy::duplicate_mod, reason = "one source serves every version")]

/// Defines `plain_texture`: a 2D texture with one level and one sample. `$more` is the fields that a version adds.
macro_rules! plain_texture {
    ($($more:tt)*) => {
        fn plain_texture(
            device: &wgpu::Device,
            label: &str,
            size: wgpu::Extent3d,
            format: wgpu::TextureFormat,
            usage: wgpu::TextureUsages,
        ) -> wgpu::Texture {
            device.create_texture(&wgpu::TextureDescriptor {
                label: Some(label),
                size,
                mip_level_count: 1,
                sample_count: 1,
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
    plain_texture!();
}

#[cfg(feature = "wgpu30")]
#[path = "."]
pub mod v30 {
    pub mod backend;
    pub use Option::Some as vertex_slot;
    pub use wgpu30 as wgpu;
    plain_texture!();
}

#[cfg(feature = "wgpu31")]
#[path = "."]
pub mod v31 {
    pub mod backend;
    pub use Option::Some as vertex_slot;
    pub use wgpu31 as wgpu;
    plain_texture!(texture_binding_view_dimension: None);
}
