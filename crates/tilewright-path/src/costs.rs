//! The rules that turn what a map's cells hold into costs.

use std::sync::Arc;

use tilewright_core::classifier::{Classifier, MAX_CLASS, SOLID};
use tilewright_core::raw::{self, Stamp};
use tilewright_core::{Barriers, LayerId, Map, Metadata, Terrain, Tile};

use crate::Ground;

/// The cost of a cell that cannot be entered. Every other cost is a whole number from 1.
pub const BLOCKED: u32 = SOLID;

/// Rules for what it costs to enter a map's cells.
///
/// The topmost tile or terrain that has a rule decides, so a bridge can cross blocked water. A rule for a number
/// layer then replaces that cost, but never opens what is blocked. Hidden layers count too, and offsets do not.
/// Where a layer has cells of another size, each of the map's takes the most expensive that it overlaps.
#[derive(Clone, Debug, Default)]
pub struct Costs(pub(crate) Arc<Rules>);

#[derive(Clone, Debug)]
pub(crate) struct Rules {
    /// A stamp that changes with any rule.
    pub stamp: Stamp,
    /// Its classes are costs.
    pub classifier: Classifier,
    pub not_loaded: u32,
    pub barriers: Option<Barriers>,
    /// The least and greatest cost of an open cell that any rule has given.
    given: Option<[u32; 2]>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            stamp: Stamp::EMPTY,
            classifier: Classifier::new(1),
            not_loaded: BLOCKED,
            barriers: None,
            given: None,
        }
    }
}

impl Costs {
    /// The cost of a terrain, in any layer.
    #[must_use]
    pub fn terrain(self, terrain: Terrain, cost: u32) -> Self {
        self.with(cost, |rules, cost| rules.classifier.set_terrain(terrain, cost))
    }

    /// The cost of a tile, however it is flipped, in any layer.
    #[must_use]
    pub fn tile(self, tile: Tile, cost: u32) -> Self {
        self.with(cost, |rules, cost| rules.classifier.set_tile(tile, cost))
    }

    /// The costs of `map`'s tiles, from their classes, properties or collision shapes. `cost` is asked about
    /// each tile that has any, and gives `None` for no rule.
    #[must_use]
    pub fn tiles(self, map: &Map, mut cost: impl FnMut(&Metadata) -> Option<u32>) -> Self {
        let ruled = raw::described_tiles(map).filter_map(|(tile, metadata)| Some((tile, cost(metadata)?)));
        ruled.fold(self, |costs, (tile, cost)| costs.tile(tile, cost))
    }

    /// The cost of the cells of a number layer that hold `number`, which may be 0.
    #[must_use]
    pub fn number(self, layer: LayerId, number: u32, cost: u32) -> Self {
        self.with(cost, |rules, cost| rules.classifier.set_number(layer, number, cost))
    }

    /// The cost of whatever a layer of tiles, terrain or numbers holds that has no rule of its own. With
    /// [`BLOCKED`], it is a collision layer.
    #[must_use]
    pub fn layer(self, layer: LayerId, cost: u32) -> Self {
        self.with(cost, |rules, cost| rules.classifier.set_layer(layer, cost))
    }

    /// Takes the numbers of a number layer as costs, but for 0 and those with a rule of their own.
    #[must_use]
    pub fn cost_layer(self, layer: LayerId) -> Self {
        self.with(1, |rules, _| {
            rules.classifier.set_class_layer(layer);
            rules.given = Some([1, MAX_CLASS]);
        })
    }

    /// The cost of a cell to which no rule applies: 1 unless set.
    #[must_use]
    pub fn otherwise(self, cost: u32) -> Self {
        self.with(cost, |rules, cost| rules.classifier.otherwise = cost)
    }

    /// The cost of a cell to which no rule applies and in which no layer has a tile or terrain. Unless set, it
    /// is as [`otherwise`](Self::otherwise).
    #[must_use]
    pub fn empty(self, cost: u32) -> Self {
        self.with(cost, |rules, cost| rules.classifier.empty = Some(cost))
    }

    /// The cost of generated cells that are not loaded, whatever edits they have: [`BLOCKED`] unless set.
    #[must_use]
    pub fn not_loaded(self, cost: u32) -> Self {
        self.with(cost, |rules, cost| rules.not_loaded = cost)
    }

    /// Also blocks every cell that something [solid](tilewright_core::Barrier::SOLID) under these rules overlaps, such
    /// as a closed door or a tile's collision shape.
    #[must_use]
    pub fn barriers(self, barriers: &Barriers) -> Self {
        self.with(BLOCKED, |rules, _| rules.barriers = Some(barriers.clone()))
    }

    /// A snapshot of `map` as it is now, under these rules. It is as cheap as a clone of the map.
    pub fn on(&self, map: &Map) -> Ground {
        Ground::of_map(map, self)
    }

    fn with(mut self, cost: u32, change: impl FnOnce(&mut Rules, u32)) -> Self {
        let (rules, cost) = (Arc::make_mut(&mut self.0), cost.min(MAX_CLASS));
        rules.stamp = Stamp::fresh();
        rules.given = including(rules.given, cost);
        change(rules, cost);
        self
    }
}

fn including(range: Option<[u32; 2]>, cost: u32) -> Option<[u32; 2]> {
    let [least, most] = range.unwrap_or([cost; 2]);
    if cost == BLOCKED { range } else { Some([least.min(cost), most.max(cost)]) }
}

impl Rules {
    /// No open cell costs less than the first or more than the second.
    pub fn range(&self) -> [u32; 2] {
        including(self.given, self.classifier.otherwise).unwrap_or([1; 2])
    }
}
