//! Layers that one camera leaves out.

use bevy::prelude::*;

/// On a camera, leaves out the layers of exactly these names, in every map. Other cameras still show them.
///
/// A group's name stands for all its layers.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
pub struct HiddenLayers(Vec<String>);

impl HiddenLayers {
    /// Hides the layers of these names.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(names.into_iter().map(Into::into).collect())
    }

    pub(crate) fn hides(&self, layer: &tilewright::Layer) -> bool {
        let mut names = layer.groups().iter().map(|it| it.name()).chain([layer.name()]);
        names.any(|name| self.0.iter().any(|it| it == name))
    }
}
