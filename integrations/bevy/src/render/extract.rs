//! What the render world keeps of the main world.

use std::any::TypeId;
use std::time::Duration;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::VisibleEntities;
use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::render::Extract;
use tilewright::{Filter, Layer, LayerId, Lighting, Sprites};

use crate::y_sort::LayerName;
use crate::{HiddenLayers, Tilemap, TilemapFilter, TilemapLight, TilemapLighting, TilemapSprites, YSort};

/// The extracted maps, cameras and y-sorted entities, all keyed by their entities in the main world.
#[derive(Resource, Default)]
pub(super) struct Scene {
    pub time: Duration,
    pub maps: EntityHashMap<SceneMap>,
    pub cameras: EntityHashMap<CameraView>,
    /// Each entity with a [`YSort`], and each of its descendants.
    pub y_sorted: EntityHashMap<SortAnchor>,
    pub lights: Vec<(TilemapLight, GlobalTransform)>,
}

pub(super) struct SceneMap {
    pub tilemap: Tilemap,
    pub transform: GlobalTransform,
    pub filter: Filter,
    /// Shared with the main world, and let go once they are uploaded, so that it can change them with no copy.
    pub sprites: Sprites,
    /// The layers under which something else has ever been drawn. They stay, or far views would be built anew as
    /// things come into sight and leave it.
    pub splits: Vec<LayerId>,
    /// The sorted layers among whose tiles an entity has ever been drawn. They stay for the same reason.
    pub banded: HashSet<LayerId>,
    /// The latest error that was logged, so that it is not logged in every frame.
    pub fault: Option<String>,
}

/// What a camera sees.
pub(super) struct CameraView {
    /// The visible maps from back to front.
    pub maps: Vec<Entity>,
    /// The z of each mesh. Opaque ones are not in the sorted phase.
    pub meshes: Vec<f32>,
    /// Whether any mesh has a vertex at another z than its own.
    pub has_deep_meshes: bool,
    /// The sprites that Bevy draws as meshes, as 0.20 does, each with its z.
    pub mesh_sprites: Vec<(Entity, f32)>,
    pub lighting: Option<Lighting>,
    pub hidden: HiddenLayers,
}

/// Where a y-sorted entity stands.
#[derive(Clone, Copy)]
pub(super) struct SortAnchor {
    pub root: Entity,
    pub base: Vec3,
    pub layer: Option<LayerName>,
}

impl SceneMap {
    pub fn new(tilemap: Tilemap) -> Self {
        let (transform, filter, sprites, splits, banded) = default();
        Self { tilemap, transform, filter, sprites, splits, banded, fault: None }
    }

    /// A layer's z in the world.
    pub fn z(&self, layer: LayerId) -> f32 {
        self.transform.transform_point(Vec3::Z * self.tilemap.layer_z(layer)).z
    }

    /// The lowest layer's z in the world.
    pub fn base_z(&self) -> f32 {
        self.transform.transform_point(Vec3::Z * self.tilemap.base_z).z
    }

    /// The layers that may draw anything.
    pub fn shown(&self) -> impl Iterator<Item = &Layer> {
        self.tilemap.layers().iter().filter(|layer| self.shows(layer))
    }

    pub fn shows(&self, layer: &Layer) -> bool {
        layer.visible() && (layer.is_drawable() || !self.sprites.layer(layer.id()).is_empty())
    }

    /// Hides those of its visible layers that are in `hidden`, and gives them.
    pub fn hide(&mut self, hidden: &HiddenLayers) -> Vec<LayerId> {
        let layers = self.tilemap.layers().iter().filter(|layer| layer.visible() && hidden.hides(layer));
        let layers = Vec::from_iter(layers.map(Layer::id));
        self.set_visible(&layers, false);
        layers
    }

    pub fn set_visible(&mut self, layers: &[LayerId], visible: bool) {
        layers.iter().for_each(|&layer| _ = self.tilemap.layer_mut(layer).set_visible(visible));
    }

    /// A camera's lighting, with this map's shadows and with the entities' lights in its pixels.
    pub fn lit_by(&self, lighting: &Lighting, lights: &[(TilemapLight, GlobalTransform)]) -> Lighting {
        let mut lighting = self.tilemap.barriers().into_iter().fold(lighting.clone(), Lighting::shadows);
        for (light, place) in lights {
            lighting.lights_mut().push(light.in_map(place, &self.tilemap, &self.transform));
        }
        lighting
    }

    /// Gives a list of sprites to each layer that is drawn in bands. The renderer then keeps it out of the picture of the
    /// layers below, which the bands would cut.
    pub fn set_banded_layers_apart(&mut self) {
        for &layer in &self.banded {
            if self.sprites.layer(layer).is_empty() {
                self.sprites.layer_mut(layer);
            }
        }
    }
}

type MapComponents<'a> =
    (Entity, Ref<'a, Tilemap>, &'a GlobalTransform, Option<&'a TilemapFilter>, Option<&'a TilemapSprites>);

type CameraComponents<'a> =
    (Entity, &'a VisibleEntities, Option<&'a TilemapLighting>, Option<&'a HiddenLayers>);

/// Lets extraction clone the sprite lists with no copy. It runs in the main world.
pub(super) fn share_sprites(mut all: Query<&mut TilemapSprites>) {
    all.iter_mut().for_each(|mut sprites| sprites.bypass_change_detection().share());
}

pub(super) fn maps(mut scene: ResMut<Scene>, time: Extract<Res<Time>>, maps: Extract<Query<MapComponents>>) {
    scene.time = time.elapsed();
    let mut earlier = std::mem::take(&mut scene.maps);
    for (entity, tilemap, &transform, filter, sprites) in &maps {
        let (old, filter) = (earlier.remove(&entity), filter.copied().unwrap_or_default().0);
        let sprites = sprites.map(|sprites| sprites.0.clone()).unwrap_or_default();
        let map = match old {
            Some(old) if tilemap.is_changed() => {
                SceneMap { tilemap: Tilemap::clone(&tilemap), transform, filter, sprites, ..old }
            }
            Some(old) => SceneMap { transform, filter, sprites, ..old },
            None => SceneMap { transform, filter, sprites, ..SceneMap::new(Tilemap::clone(&tilemap)) },
        };
        scene.maps.insert(entity, map);
    }
}

pub(super) fn cameras(
    mut scene: ResMut<Scene>,
    cameras: Extract<Query<CameraComponents, With<Camera2d>>>,
    transforms: Extract<Query<(&GlobalTransform, Option<&Aabb>)>>,
    sprites: Extract<Query<(Entity, &GlobalTransform), With<Sprite>>>,
) {
    let camera_view =
        |visible: &VisibleEntities, lighting: Option<&TilemapLighting>, hidden: Option<&HiddenLayers>| {
            let mut maps = visible.get(TypeId::of::<Tilemap>()).to_vec();
            maps.retain(|map| scene.maps.contains_key(map));
            maps.sort_by(|a, b| scene.maps[a].base_z().total_cmp(&scene.maps[b].base_z()));
            // A map that is removed and inserted again is listed twice.
            maps.dedup();
            let meshes = if maps.is_empty() { &[] } else { visible.get(TypeId::of::<Mesh2d>()) };
            let is_deep = |(transform, bounds): (&GlobalTransform, Option<&Aabb>)| {
                let axes = transform.affine().matrix3;
                axes.x_axis.z != 0.0
                    || axes.y_axis.z != 0.0
                    || bounds.is_some_and(|it| it.center.z != 0.0 || it.half_extents.z != 0.0)
            };
            let sprites = meshes.iter().filter_map(|&mesh| sprites.get(mesh).ok());
            let mut meshes = meshes.iter().filter_map(|&mesh| transforms.get(mesh).ok());
            CameraView {
                meshes: meshes.clone().map(|(mesh, _)| mesh.translation().z).collect(),
                mesh_sprites: sprites.map(|(entity, it)| (entity, it.translation().z)).collect(),
                has_deep_meshes: meshes.any(is_deep),
                lighting: lighting.map(|lighting| lighting.0.clone()),
                hidden: hidden.cloned().unwrap_or_default(),
                maps,
            }
        };
    scene.cameras = cameras
        .iter()
        .map(|(camera, visible, lighting, hidden)| (camera, camera_view(visible, lighting, hidden)))
        .collect();
}

pub(super) fn y_sorted(
    mut scene: ResMut<Scene>,
    roots: Extract<Query<(Entity, &YSort, &GlobalTransform)>>,
    children: Extract<Query<&Children>>,
) {
    scene.y_sorted.clear();
    let mut family = Vec::new();
    for (root, sort, transform) in &roots {
        let anchor = SortAnchor { root, base: sort.base(transform), layer: sort.layer };
        family.push(root);
        while let Some(entity) = family.pop() {
            scene.y_sorted.insert(entity, anchor);
            family
                .extend(children.get(entity).into_iter().flatten().filter(|&&child| !roots.contains(child)));
        }
    }
}

pub(super) fn lights(
    mut scene: ResMut<Scene>,
    lights: Extract<Query<(&TilemapLight, &GlobalTransform, &InheritedVisibility)>>,
) {
    scene.lights = lights.iter().filter(|it| it.2.get()).map(|(&light, &place, _)| (light, place)).collect();
}
