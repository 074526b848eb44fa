//! An object layer's objects: a persistent table in drawing order, found by id and by position.
//!
//! A change costs the logarithm of their number, whether or not a snapshot shares the table. An object that has
//! been changed is *dynamic* from then on, and is indexed apart, so that a few that move cost the still ones nothing.

mod compare;
mod nearby;
mod spatial_index;

use std::sync::{Arc, OnceLock};

use glam::DVec2;
use rpds::{HashTrieMapSync, RedBlackTreeMapSync};

use self::spatial_index::SpatialIndex;
use crate::basics::area::Area;
use crate::basics::stamp::Stamp;
use crate::model::art::Art;
use crate::{Id, Object, Tile};

/// Sorts objects into drawing order, and does not change as others come and go.
pub(crate) type ObjectKey = u64;

/// A layer's objects. Clones share everything until one of them changes.
#[derive(Clone, Default)]
pub(crate) struct ObjectTable(Option<Arc<Table>>);

#[derive(Clone, Default)]
struct Table {
    entries: RedBlackTreeMapSync<ObjectKey, Entry>,
    /// The keys for each id. Files may give several objects one id, and then lookups find the first.
    keys: HashTrieMapSync<Id, Vec<ObjectKey>>,
    /// Objects that show a tile are indexed apart from the rest, so that moving a trigger redraws nothing.
    drawn: Indices,
    undrawn: Indices,
    /// All objects in order, copied on first use.
    slice: OnceLock<Arc<[Object]>>,
    has_held_unaligned: bool,
}

/// The static objects, and the dynamic ones.
type Indices = [SpatialIndex<Arc<Object>>; 2];

#[derive(Clone)]
struct Entry {
    object: Arc<Object>,
    /// The layer pixels that its shape, its tile and its tile's collision shapes touch.
    pixels: Area,
    is_drawn: bool,
    is_dynamic: bool,
}

impl ObjectTable {
    pub fn new(objects: impl IntoIterator<Item = Object>, art: &Art) -> Self {
        let mut table = Self::default();
        objects.into_iter().for_each(|object| table.push(object, art));
        table
    }

    pub fn as_slice(&self) -> &[Object] {
        let Some(table) = &self.0 else { return &[] };
        table.slice.get_or_init(|| table.entries.values().map(|entry| Object::clone(&entry.object)).collect())
    }

    pub fn find(&self, id: &Id) -> Option<(ObjectKey, &Object)> {
        let table = self.0.as_ref()?;
        let key = *table.keys.get(id)?.first()?;
        Some((key, &table.entries.get(&key)?.object))
    }

    /// An object's index in [the slice](Self::as_slice).
    pub fn position(&self, key: ObjectKey) -> usize {
        self.0.iter().flat_map(|table| table.entries.range(..key)).count()
    }

    /// Adds an object on top of the others.
    pub fn push(&mut self, object: Object, art: &Art) {
        let last = self.0.as_ref().and_then(|table| table.entries.last());
        self.insert(last.map_or(0, |(key, _)| key + 1), object, art);
    }

    /// Adds an object under `key`, which must not be in use.
    pub fn insert(&mut self, key: ObjectKey, object: Object, art: &Art) {
        let table = self.table_mut();
        table.add_key(object.id(), key);
        table.put(key, object, false, art);
    }

    /// Replaces the object under `key`, and makes it dynamic.
    pub fn replace(&mut self, key: ObjectKey, object: Object, art: &Art) {
        let table = self.table_mut();
        let Some(old) = table.unindex(key) else { return };
        if old.id() != object.id() {
            table.remove_key(old.id(), key);
            table.add_key(object.id(), key);
        }
        table.put(key, object, true, art);
    }

    pub fn remove(&mut self, key: ObjectKey) {
        let table = self.table_mut();
        let Some(old) = table.unindex(key) else { return };
        table.entries.remove_mut(&key);
        table.remove_key(old.id(), key);
    }

    fn table_mut(&mut self) -> &mut Table {
        let table = Arc::make_mut(self.0.get_or_insert_default());
        table.slice = OnceLock::new();
        table
    }

    /// In order, the objects whose bounding boxes touch the rectangle between two corners.
    pub fn touching(&self, [least, most]: [DVec2; 2]) -> Vec<&Object> {
        let (Some(table), pixels) = (&self.0, Area::around([least, most]).grown(1, 1)) else {
            return Vec::new();
        };
        let touches = |(_, object): &(ObjectKey, &Arc<Object>)| {
            let [start, end] = object.bounding_box();
            (start.cmple(most) & end.cmpge(least)).all()
        };
        let near = table.indices().flat_map(|index| index.touching(pixels));
        in_order(near.filter(touches)).map(|(_, object)| object).collect()
    }

    /// In order, at least the objects whose tiles show in `pixels`.
    pub fn drawn_in(&self, pixels: Area) -> impl Iterator<Item = (ObjectKey, &Object)> {
        in_order(self.drawn().flat_map(move |index| index.touching(pixels)))
    }

    /// As [`drawn_in`](Self::drawn_in), but only the dynamic ones.
    pub fn dynamic_in(&self, pixels: Area) -> impl Iterator<Item = (ObjectKey, &Object)> {
        in_order(self.drawn().skip(1).flat_map(move |index| index.touching(pixels)))
    }

    fn drawn(&self) -> impl Iterator<Item = &SpatialIndex<Arc<Object>>> {
        self.0.iter().flat_map(|table| &table.drawn)
    }

    /// As [`drawn_in`](Self::drawn_in), but only `most` of them if there are more.
    pub fn some_drawn_in(&self, pixels: Area, most: usize) -> impl Iterator<Item = (ObjectKey, &Object)> {
        in_order(self.drawn().flat_map(move |index| index.touching(pixels)).take(most))
    }

    /// Whether more than `count` objects are [drawn in](Self::drawn_in) `pixels`.
    pub fn has_more_in(&self, pixels: Area, count: usize) -> bool {
        self.drawn().flat_map(|index| index.touching(pixels)).nth(count).is_some()
    }

    /// In order, the objects from `key` on.
    pub fn starting_at(&self, key: ObjectKey) -> impl Iterator<Item = (ObjectKey, &Object)> {
        let entries = self.0.iter().flat_map(move |table| table.entries.range(key..));
        entries.map(|(&key, entry)| (key, &*entry.object))
    }

    pub fn has_drawn(&self) -> bool {
        self.drawn().any(|index| !index.is_empty())
    }

    /// Whether any object's tile has ever lain off the grid of pixels. One that moves may be back on it for a frame.
    pub fn has_held_unaligned(&self) -> bool {
        self.0.as_ref().is_some_and(|table| table.has_held_unaligned)
    }

    /// Changes whenever an object that shows in `pixels` does, and is 0 if there is none near.
    pub fn signature(&self, pixels: Area) -> u64 {
        self.drawn().map(|index| index.signature(pixels)).fold(0, u64::wrapping_add)
    }

    /// The part of the [signature](Self::signature) that is the dynamic objects'.
    pub fn dynamic_signature(&self, pixels: Area) -> u64 {
        self.drawn().nth(1).map_or(0, |index| index.signature(pixels))
    }

    /// Changes whenever any object that is drawn does.
    pub fn stamp(&self) -> Stamp {
        self.drawn().map(|index| index.stamp).fold(Stamp::EMPTY, Stamp::and)
    }

    /// A box around every object that is drawn.
    pub fn extent(&self) -> Area {
        self.drawn().map(|index| index.extent).fold(Area::default(), Area::union)
    }
}

impl Table {
    fn indices(&self) -> impl Iterator<Item = &SpatialIndex<Arc<Object>>> {
        self.drawn.iter().chain(&self.undrawn)
    }

    fn index_of(&mut self, entry: &Entry) -> &mut SpatialIndex<Arc<Object>> {
        let indices = if entry.is_drawn { &mut self.drawn } else { &mut self.undrawn };
        &mut indices[usize::from(entry.is_dynamic)]
    }

    fn put(&mut self, key: ObjectKey, object: Object, is_dynamic: bool, art: &Art) {
        let tile = object.tile_pose(art).map(|pose| {
            let number = object.tile().map_or(0, Tile::number);
            self.has_held_unaligned |= !art.is_pixel_aligned(number, pose, object.position.vector());
            let (center, reach) =
                (object.position.vector() + pose.center.as_dvec2(), pose.reach().as_dvec2());
            Area::around([center - reach, center + reach])
        });
        let collision = art.object_shapes(&object).flat_map(|(_, corners)| corners);
        let corners = collision.map(|corner| object.position.vector() + corner).chain(object.bounding_box());
        let shape = Area::around(corners).grown(0, 1);
        let (pixels, is_drawn) = (shape.union(tile.unwrap_or_default()), tile.is_some());
        let entry = Entry { object: Arc::new(object), pixels, is_drawn, is_dynamic };
        self.index_of(&entry).insert(key, pixels, entry.object.clone());
        self.entries.insert_mut(key, entry);
    }

    /// Takes the object under `key` out of its spatial index.
    fn unindex(&mut self, key: ObjectKey) -> Option<Arc<Object>> {
        let entry = self.entries.get(&key)?.clone();
        self.index_of(&entry).remove(key, entry.pixels);
        Some(entry.object)
    }

    fn add_key(&mut self, id: &Id, key: ObjectKey) {
        match self.keys.get_mut(id) {
            Some(keys) => keys.insert(keys.partition_point(|&other| other < key), key),
            None => self.keys.insert_mut(id.clone(), vec![key]),
        }
    }

    fn remove_key(&mut self, id: &Id, key: ObjectKey) {
        match self.keys.get_mut(id).filter(|keys| keys.len() > 1) {
            Some(keys) => keys.retain(|&other| other != key),
            None => drop(self.keys.remove_mut(id)),
        }
    }
}

fn in_order<'a>(
    objects: impl Iterator<Item = (ObjectKey, &'a Arc<Object>)>,
) -> impl Iterator<Item = (ObjectKey, &'a Object)> {
    let mut objects: Vec<_> = objects.map(|(key, object)| (key, &**object)).collect();
    objects.sort_unstable_by_key(|&(key, _)| key);
    objects.into_iter()
}
