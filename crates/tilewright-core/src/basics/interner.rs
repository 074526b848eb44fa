//! Values that the whole process shares by key, for as long as anything holds them.

use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Finds values by key. It keeps none of them alive.
pub(crate) struct Interner<K, V>(Mutex<FxHashMap<K, Weak<V>>>);

impl<K: Eq + Hash, V> Interner<K, V> {
    pub const fn new() -> Self {
        Self(Mutex::new(FxHashMap::with_hasher(FxBuildHasher)))
    }

    fn lock(&self) -> MutexGuard<'_, FxHashMap<K, Weak<V>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The value with this key, if it lives.
    pub fn get(&self, key: &K) -> Option<Arc<V>> {
        self.lock().get(key)?.upgrade()
    }

    /// The living value with this key, or else the one from `make`.
    pub fn get_or_make(&self, key: K, make: impl FnOnce() -> Arc<V>) -> Arc<V> {
        if let Some(known) = self.get(&key) {
            return known;
        }
        // The lock is free while `make` runs, since that may use the thread pool, whose threads may come here too.
        let made = make();
        let mut values = self.lock();
        if values.len() == values.capacity() {
            values.retain(|_, value| value.strong_count() > 0);
            // Room for as many again keeps the sweeps rare.
            let living = values.len();
            values.reserve(living);
        }
        let entry = values.entry(key).or_default();
        entry.upgrade().unwrap_or_else(|| {
            *entry = Arc::downgrade(&made);
            made
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_shared_while_they_live_and_then_forgotten() {
        let interner = Interner::new();
        let kept = interner.get_or_make(0, || Arc::new("first"));
        (1..10_000).for_each(|key| drop(interner.get_or_make(key, || Arc::new("brief"))));
        assert!(interner.0.lock().unwrap().len() < 100);
        assert_eq!(*interner.get_or_make(0, || Arc::new("second")), "first");
        drop(kept);
        assert_eq!(*interner.get_or_make(0, || Arc::new("second")), "second");
    }
}
