//! The rules that say what is solid, one-way or opaque.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use crate::basics::stamp::Stamp;
use crate::model::classifier::Classifier;
use crate::{LayerId, Map, Metadata, Object, Terrain, Tile};

/// What a cell, a shape or an object stops. `|` joins flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Barrier(u8);

impl Barrier {
    /// Stops nothing.
    pub const NONE: Self = Self(0);
    /// Stops bodies, rays and paths.
    pub const SOLID: Self = Self(1);
    /// Stops bodies that come from above: a platform.
    pub const ONE_WAY: Self = Self(2);
    /// Stops sight.
    pub const OPAQUE: Self = Self(4);
    /// Solid and opaque.
    pub const WALL: Self = Self(Self::SOLID.0 | Self::OPAQUE.0);
    /// Clears whatever is solid or opaque under it, in lower layers or lower in its stack.
    pub const BRIDGE: Self = Self(8);

    /// Whether every flag in `other` is in this one.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The barrier that a class of the classifier stands for.
    #[inline]
    pub(super) fn of_class(class: u32) -> Self {
        Self(class as u8)
    }

    /// What the two make together, with this one on top.
    #[inline]
    pub(super) fn over(self, under: Self) -> Self {
        if self.contains(Self::BRIDGE) { self } else { self | under }
    }

    pub(super) fn without_bridge(self) -> Self {
        Self(self.0 & !Self::BRIDGE.0)
    }
}

impl std::ops::BitOr for Barrier {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Rules for what is solid, one-way or opaque in a map, which colliders, sight and paths share.
///
/// Barriers add up through layers and stacks, and only a [bridge](Barrier::BRIDGE) takes any away. Hidden layers and
/// objects count too. Clones are cheap. Keep it: what was worked out from other rules is worked out again, even if they
/// say the same.
#[derive(Clone, Default)]
pub struct Barriers(pub(super) Arc<Rules>);

/// A rule is only asked, so a panic in it leaves nothing half changed.
type ObjectRule<T> = Arc<AssertUnwindSafe<Box<dyn Fn(&Object) -> T + Send + Sync>>>;

#[derive(Clone)]
pub(super) struct Rules {
    /// A stamp that changes with any rule.
    pub stamp: Stamp,
    /// Its classes are the flags of barriers.
    pub classifier: Classifier,
    pub objects: Vec<ObjectRule<Option<Barrier>>>,
    pub shapes: Option<ObjectRule<Barrier>>,
    pub drawn_edges: bool,
    pub empty: Barrier,
    pub outside: Barrier,
    pub not_loaded: Barrier,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            stamp: Stamp::EMPTY,
            classifier: Classifier::new(0),
            objects: Vec::new(),
            shapes: None,
            drawn_edges: false,
            empty: Barrier::NONE,
            outside: Barrier::NONE,
            not_loaded: Barrier::WALL,
        }
    }
}

impl Barriers {
    /// The barrier of a terrain, in any layer.
    #[must_use]
    pub fn terrain(self, terrain: Terrain, barrier: Barrier) -> Self {
        self.with(|rules| rules.classifier.set_terrain(terrain, barrier.0.into()))
    }

    /// The barrier of a tile, however it is flipped, in any layer and on any object.
    #[must_use]
    pub fn tile(self, tile: Tile, barrier: Barrier) -> Self {
        self.with(|rules| rules.classifier.set_tile(tile, barrier.0.into()))
    }

    /// The barriers of `map`'s tiles, from their classes or properties. `barrier` is asked about each tile that has any,
    /// or has collision shapes, and gives `None` for no rule.
    #[must_use]
    pub fn tiles(self, map: &Map, mut barrier: impl FnMut(&Metadata) -> Option<Barrier>) -> Self {
        let ruled = map.described_tiles().filter_map(|(tile, metadata)| Some((tile, barrier(metadata)?)));
        ruled.fold(self, |all, (tile, barrier)| all.tile(tile, barrier))
    }

    /// The barrier of the cells of a number layer that hold `number`, which may be 0.
    #[must_use]
    pub fn number(self, layer: LayerId, number: u32, barrier: Barrier) -> Self {
        self.with(|rules| rules.classifier.set_number(layer, number, barrier.0.into()))
    }

    /// The barrier of whatever a layer of tiles, terrain, numbers or objects holds that has no rule of its own.
    #[must_use]
    pub fn layer(self, layer: LayerId, barrier: Barrier) -> Self {
        self.with(|rules| rules.classifier.set_layer(layer, barrier.0.into()))
    }

    /// The barriers of objects. `barrier` gives `None` for no rule, and must always answer alike for equal objects. Of
    /// several calls, the last is asked first.
    #[must_use]
    pub fn objects(self, barrier: impl Fn(&Object) -> Option<Barrier> + Send + Sync + 'static) -> Self {
        self.with(|rules| rules.objects.push(Arc::new(AssertUnwindSafe(Box::new(barrier)))))
    }

    /// Makes a tile that has [collision shapes](Metadata::collision) block with those, in place of its cell or its
    /// object's box. Where no other rule applies to the tile, `barrier` is asked about each shape.
    #[must_use]
    pub fn shapes(self, barrier: impl Fn(&Object) -> Barrier + Send + Sync + 'static) -> Self {
        self.with(|rules| rules.shapes = Some(Arc::new(AssertUnwindSafe(Box::new(barrier)))))
    }

    /// Whether the colliders of terrain follow the edge that is drawn, and not that of its cells.
    #[must_use]
    pub fn drawn_edges(self, follow: bool) -> Self {
        self.with(|rules| rules.drawn_edges = follow)
    }

    /// The barrier of a cell in which no layer has a tile or terrain.
    #[must_use]
    pub fn empty(self, barrier: Barrier) -> Self {
        self.with(|rules| rules.empty = barrier)
    }

    /// The barrier of all that lies outside every level. It applies if the rules of any level have it.
    #[must_use]
    pub fn outside(self, barrier: Barrier) -> Self {
        self.with(|rules| rules.outside = barrier)
    }

    /// The barrier of generated cells that are not loaded: [`Barrier::WALL`] unless set.
    #[must_use]
    pub fn not_loaded(self, barrier: Barrier) -> Self {
        self.with(|rules| rules.not_loaded = barrier)
    }

    fn with(mut self, change: impl FnOnce(&mut Rules)) -> Self {
        let rules = Arc::make_mut(&mut self.0);
        rules.stamp = Stamp::fresh();
        change(rules);
        self
    }
}

impl std::fmt::Debug for Barriers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Barriers").finish_non_exhaustive()
    }
}
