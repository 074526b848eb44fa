//! All that differs between Bevy 0.19 and 0.20. The package for 0.20 sets `cfg(bevy_0_20)`.

#[cfg(not(bevy_0_20))]
pub use tilewright::wgpu29 as gpu;
#[cfg(bevy_0_20)]
pub use tilewright::wgpu30 as gpu;

/// The component of a camera in the render world that has its compositing space.
#[cfg(not(bevy_0_20))]
pub(crate) type Compositing = bevy::render::camera::ExtractedCamera;
#[cfg(bevy_0_20)]
pub(crate) type Compositing = bevy::render::view::ResolvedCompositingSpace;

pub(crate) fn compositing_space(compositing: &Compositing) -> Option<bevy::camera::CompositingSpace> {
    #[cfg(not(bevy_0_20))]
    return compositing.compositing_space;
    #[cfg(bevy_0_20)]
    return compositing.0;
}
