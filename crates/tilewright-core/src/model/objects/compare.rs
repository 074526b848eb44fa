//! Comparing two versions of a table of objects.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use super::{ObjectKey, ObjectTable, Table};
use crate::basics::area::Area;
use crate::{Id, Object};

impl ObjectTable {
    pub fn get(&self, key: ObjectKey) -> Option<&Object> {
        Some(&self.0.as_ref()?.entries.get(&key)?.object)
    }

    /// The keys of the objects with this id, rising.
    pub fn keys_of(&self, id: &Id) -> &[ObjectKey] {
        self.0.as_ref().and_then(|table| table.keys.get(id)).map_or(&[], Vec::as_slice)
    }

    /// The greatest key in use that is less than `key`.
    pub fn key_before(&self, key: ObjectKey) -> Option<ObjectKey> {
        self.0.as_ref()?.entries.range(..key).next_back().map(|(&key, _)| key)
    }

    /// In no order, the objects that only one of two tables has, with their keys and boxes. One that was replaced comes
    /// in both versions. The cost follows the change.
    pub fn differences<'a>(&'a self, other: &'a Self) -> Vec<&'a (ObjectKey, Area, Arc<Object>)> {
        static EMPTY: LazyLock<Table> = LazyLock::new(Table::default);
        let [ours, theirs] = [self, other].map(|it| it.0.as_deref().unwrap_or(&EMPTY).indices());
        ours.zip(theirs).flat_map(|(ours, theirs)| ours.differences(theirs, Arc::ptr_eq)).collect()
    }

    /// In order, the objects that differ from those under the same keys in `earlier`: as they were, and as they are.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> Vec<[Option<&'a Object>; 2]> {
        let keys = BTreeSet::from_iter(self.differences(earlier).into_iter().map(|it| it.0));
        keys.into_iter()
            .map(|key| [earlier.get(key), self.get(key)])
            .filter(|[old, new]| old != new)
            .collect()
    }
}
