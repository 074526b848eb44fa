//! Bevy's sprites among tall tiles.

use bevy::prelude::*;

/// Draws this entity and its children among the tiles of a [sorted layer](tilewright::Layer::y_sorted): behind
/// those whose base is lower on the map than its own, and in front of the rest.
///
/// It joins the sorted layer that is nearest to it in z, of the maps that it stands on or else of all, and its
/// `Transform` is left alone. With no such layer, entities of equal z sort among themselves. It works for sprites,
/// 2D text and blended meshes.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Transform)]
pub struct YSort {
    offset: f32,
}

impl YSort {
    /// For an entity whose feet lie this far above its position, before it is scaled: -12 for a centred sprite that
    /// is 24 pixels high. By default they lie on it, which suits `Anchor::BOTTOM_CENTER`.
    pub fn from_offset(offset: f32) -> Self {
        Self { offset }
    }

    pub(crate) fn base(self, transform: &GlobalTransform) -> Vec3 {
        transform.translation() + Vec3::Y * self.offset * transform.affine().y_axis.length()
    }
}
