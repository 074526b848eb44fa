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

#[cfg(feature = "avian2d")]
#[cfg_attr(not(bevy_0_20), expect(unused_variables, reason = "Avian 0.7 recycles none"))]
pub(crate) fn forget_recycled_contacts(
    graph: &mut avian2d::prelude::ContactGraph,
    [one, other]: [bevy::prelude::Entity; 2],
) {
    #[cfg(bevy_0_20)]
    if let Some((_, pair)) = graph.get_mut(one, other) {
        pair.recycling_cache = None;
    }
}
