//! Bevy's sprites among tall tiles.

use std::hash::BuildHasher;

use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;

/// Draws this entity and its children among the tiles of a [sorted layer](tilewright::Layer::y_sorted): behind
/// those whose base is lower on the map than its own, and in front of the rest.
///
/// Name the layer with [`on_layer`](Self::on_layer). By default it joins the sorted layer of tiles that is nearest to
/// it in z, of the maps that it stands on or else of all. Only where there is none does it join a sorted object layer
/// that shows tiles. With no such layer either, entities of equal z sort among themselves.
///
/// Its `Transform` is left alone. It works for sprites, 2D text and blended meshes.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Transform)]
pub struct YSort {
    offset: f32,
    pub(crate) layer: Option<LayerName>,
}

/// The hash of a layer's name, which unlike the name can be copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LayerName(u64);

impl LayerName {
    pub fn of(name: &str) -> Self {
        Self(FixedHasher.hash_one(name))
    }
}

impl YSort {
    /// For an entity whose feet lie this far above its position, before it is scaled: -12 for a centred sprite that
    /// is 24 pixels high. By default they lie on it, which suits `Anchor::BOTTOM_CENTER`.
    pub fn from_offset(offset: f32) -> Self {
        Self { offset, layer: None }
    }

    /// Joins the layer of exactly this name instead. If that is not sorted, the entity is drawn just over it.
    #[must_use]
    pub fn on_layer(self, name: &str) -> Self {
        Self { layer: Some(LayerName::of(name)), ..self }
    }

    pub(crate) fn base(self, transform: &GlobalTransform) -> Vec3 {
        transform.translation() + Vec3::Y * self.offset * transform.affine().y_axis.length()
    }
}
