//! A map's edits as a difference from its base.
//!
//! A difference holds no map and no art. It names layers, art and objects, so it can be laid over any version of the
//! base. Taking one follows the stamps, and so visits only what has changed.

mod apply_cells;
mod apply_layers;
mod apply_objects;
mod art_names;
mod changes;
mod pairing;
mod settings;
mod take_cells;
mod take_layers;
mod take_objects;
mod unplaced;

use std::sync::Arc;

pub use self::art_names::{ArtName, ArtNames, StackEntry, TileName};
use self::art_names::{FoundArt, Namer};
pub use self::changes::{
    Changes, Footprint, LayerChanges, LayerName, LayerSource, ObjectAction, ObjectChange, Run,
};
pub use self::settings::Setting;
pub use self::unplaced::Unplaced;
use crate::{Error, GeneratorId, Map};

/// What has been changed in a map since it was loaded or built: cells, stacks, tints, objects, layers and settings.
///
/// It can be applied to a newer version of that map, and holds neither map nor art in memory. Clones are cheap.
#[derive(Clone, Default, PartialEq)]
pub struct Difference(Arc<Changes>);

impl Difference {
    /// The edits that turn `base` into `edited`, without the layers that are not [saved](crate::Layer::is_saved).
    ///
    /// If `base` is an earlier snapshot of `edited`, the cost follows the edits. It may also be loaded again from the
    /// same file, and then every cell is compared.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the two differ in their grid or bounds, or `edited` lacks art that `base` has.
    pub fn between(base: &Map, edited: &Map) -> Result<Self, Error> {
        let grid = |map: &Map| (map.grid(), map.cell_size(), map.bounds());
        if grid(base) != grid(edited) || !art_names::numbers_agree(base, edited) {
            return Err(Error::Invalid(
                "the edited map does not come from this base: their grids, bounds or art differ".into(),
            ));
        }
        let mut namer = Namer::new(edited);
        let mut changes = Changes {
            generator: edited.generator_id().cloned(),
            settings: settings::of_map(base, edited),
            ..take_layers::take(base, edited, &mut namer)
        };
        if !changes.layers.is_empty() {
            (changes.art, changes.footprint) = (namer.finish(), Some(Footprint::of(base)));
        }
        Ok(Self(Arc::new(changes)))
    }

    /// Makes the same edits in `map`, which is the base or another version of it, and lists those that it could not
    /// make as they were. Whatever the edits do not touch stays as `map` has it.
    #[must_use = "it lists the edits that are lost"]
    pub fn apply(&self, map: &mut Map) -> Vec<Unplaced> {
        let is_shifted = self.0.footprint.is_some_and(|base| base.may_shift_edits(Footprint::of(map)));
        settings::apply_to_map(&self.0.settings, map);
        let mut unplaced = apply_layers::apply(&self.0, &FoundArt::new(&self.0.art, map), map);
        unplaced.extend(is_shifted.then_some(Unplaced::Shifted));
        unplaced
    }

    /// Whether nothing was changed.
    pub fn is_empty(&self) -> bool {
        self.0.settings.is_empty() && self.0.layers.is_empty() && self.0.removed_layers.is_empty()
    }

    /// The generator that the edits were made on, if any. It tells a game which seed to build the base with.
    pub fn generator_id(&self) -> Option<&GeneratorId> {
        self.0.generator.as_ref()
    }
}

impl std::fmt::Debug for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Difference").field("is_empty", &self.is_empty()).finish_non_exhaustive()
    }
}
