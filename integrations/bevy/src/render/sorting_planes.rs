//! Which layer a y-sorted entity joins.

use bevy::ecs::entity::EntityHashMap;
use bevy::math::FloatOrd;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tilewright::{Layer, LayerKind};

use super::extract::{CameraView, SceneMap, SortAnchor};
use crate::space::box_around;
use crate::y_sort::LayerName;

/// A layer that y-sorted entities can join.
struct SortingPlane {
    z: FloatOrd,
    /// The map in whose pixels all y-sorted entities at this z are measured, so that they can be compared.
    measure: Entity,
    /// What its map covers of the world, unless that is endless.
    extent: Option<Rect>,
    /// Tiled sorts every object layer unless told otherwise, so such a layer says little of where people walk.
    holds_objects: bool,
}

pub(super) struct SortingPlanes<'a> {
    camera_view: &'a CameraView,
    maps: &'a EntityHashMap<SceneMap>,
    /// The planes for each name that has been asked for, and for none.
    found: HashMap<Option<LayerName>, Vec<SortingPlane>>,
    measures: HashMap<FloatOrd, Entity>,
}

impl<'a> SortingPlanes<'a> {
    pub fn new(camera_view: &'a CameraView, maps: &'a EntityHashMap<SceneMap>) -> Self {
        Self { camera_view, maps, found: default(), measures: default() }
    }

    /// The z of the layer that an entity joins, and the map in whose pixels it is measured there.
    pub fn joined_by(&mut self, anchor: SortAnchor) -> Option<(FloatOrd, Entity)> {
        let is_elsewhere =
            |plane: &SortingPlane| plane.extent.is_some_and(|it| !it.contains(anchor.base.xy()));
        let distance = |plane: &SortingPlane| FloatOrd((plane.z.0 - anchor.base.z).abs());
        let planes = self.planes(anchor.layer).iter();
        let best = planes.min_by_key(|it| (is_elsewhere(it), it.holds_objects, distance(it), it.z));
        match best.map(|plane| (plane.z, plane.measure)) {
            None if anchor.layer.is_some() && !self.camera_view.maps.is_empty() => {
                warn_once!("the YSort of entity {} names a layer that no map in view has", anchor.root);
                self.joined_by(SortAnchor { layer: None, ..anchor })
            }
            best => best,
        }
    }

    fn planes(&mut self, name: Option<LayerName>) -> &[SortingPlane] {
        self.found.entry(name).or_insert_with(|| {
            let mut planes = Vec::new();
            for (&entity, map) in self.camera_view.maps.iter().map(|entity| (entity, &self.maps[entity])) {
                let is_wanted = |layer: &&Layer| match name {
                    // LDtk gives an IntGrid's numbers the name of its tiles.
                    Some(name) => layer.kind() != LayerKind::Numbers && LayerName::of(layer.name()) == name,
                    None => layer.y_sorted() && map.shows(layer),
                };
                let to_world = |corner| map.tilemap.map_to_world(&map.transform, corner);
                planes.extend(map.tilemap.layers().iter().filter(is_wanted).map(|layer| {
                    let z = FloatOrd(map.z(layer.id()));
                    SortingPlane {
                        z,
                        measure: *self.measures.entry(z).or_insert(entity),
                        extent: map.tilemap.extent().map(|extent| box_around(extent, to_world)),
                        holds_objects: layer.kind() == LayerKind::Objects,
                    }
                }));
            }
            planes
        })
    }
}
