//! The data that hangs on a map, a layer, a group, a tileset or a tile.

use std::sync::Arc;

use super::{Object, Properties};
use crate::Id;

/// The id, class and properties of a map, a layer, a group, a tileset or a tile.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    id: Option<Id>,
    class: String,
    properties: Properties,
    collision: Vec<Object>,
}

impl Metadata {
    /// Its id, if the editor gave it one.
    pub fn id(&self) -> Option<&Id> {
        self.id.as_ref()
    }

    /// The kind of thing that it is to the game. It may be empty.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// Its properties, which LDtk calls fields.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// Its properties, to change.
    pub fn properties_mut(&mut self) -> &mut Properties {
        &mut self.properties
    }

    /// A tile's collision shapes, in pixels from the top left corner of its image, before any flip.
    pub fn collision(&self) -> &[Object] {
        &self.collision
    }

    /// Whether it holds nothing.
    pub fn is_empty(&self) -> bool {
        self.id.is_none() && self.class.is_empty() && self.properties.is_empty() && self.collision.is_empty()
    }

    /// Sets the [id](Self::id).
    #[must_use]
    pub fn with_id(self, id: impl Into<Id>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// Sets the [class](Self::class).
    #[must_use]
    pub fn with_class(self, class: impl Into<String>) -> Self {
        Self { class: class.into(), ..self }
    }

    /// Sets the [properties](Self::properties).
    #[must_use]
    pub fn with_properties(self, properties: Properties) -> Self {
        Self { properties, ..self }
    }

    /// Sets the [collision shapes](Self::collision).
    #[must_use]
    pub fn with_collision(self, shapes: impl IntoIterator<Item = Object>) -> Self {
        Self { collision: shapes.into_iter().collect(), ..self }
    }
}

/// A folder of layers in an editor. Its visibility, opacity, tint, offset and parallax are already in those layers.
#[derive(Clone, Debug, PartialEq)]
pub struct Group(Arc<(String, Metadata)>);

impl Group {
    /// A group for [`LayerMut::set_groups`](crate::LayerMut::set_groups). Clones are cheap.
    pub fn new(name: &str, metadata: Metadata) -> Self {
        Self(Arc::new((name.into(), metadata)))
    }

    /// Its name, which others may share.
    pub fn name(&self) -> &str {
        &self.0.0
    }

    /// Its id, class and properties.
    pub fn metadata(&self) -> &Metadata {
        &self.0.1
    }
}
