//! The same `backend` for each version of wgpu. What differs between those is in `tilewright-gpu`.
#![allow(clippy::duplicate_mod, reason = "one source serves every version")]

#[cfg(feature = "wgpu29")]
#[path = "."]
pub mod v29 {
    pub mod backend;
    use tilewright_gpu::wgpu29 as gpu;
}

#[cfg(feature = "wgpu30")]
#[path = "."]
pub mod v30 {
    pub mod backend;
    use tilewright_gpu::wgpu30 as gpu;
}

#[cfg(feature = "wgpu31")]
#[path = "."]
pub mod v31 {
    pub mod backend;
    use tilewright_gpu::wgpu31 as gpu;
}
