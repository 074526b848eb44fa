//! All that differs between Bevy 0.19 and 0.20. The package for 0.20 sets `cfg(bevy_0_20)`.

#[cfg(not(bevy_0_20))]
pub use tilewright::wgpu29 as gpu;
#[cfg(bevy_0_20)]
pub use tilewright::wgpu30 as gpu;
