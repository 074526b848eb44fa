//! The rules that turn what a map's cells hold into costs.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tilewright_core::store::word_of;
use tilewright_core::survey::Stamp;
use tilewright_core::{Flip, Layer, LayerId, LayerKind, Map, Metadata, Terrain, Tile};

use crate::Ground;

/// The cost of a cell that cannot be entered. Every other cost is a whole number from 1.
pub const BLOCKED: u32 = 0;
/// Stands in for a cost until a rule gives one.
pub(crate) const NO_RULE: u32 = u32::MAX;
/// Words below this are looked up in an array.
const SMALL_WORDS: u32 = 1 << 16;

/// Rules for what it costs to enter a map's cells.
///
/// The topmost tile or terrain that has a rule decides, so a bridge can cross blocked water. A rule for a number
/// layer then replaces that cost, but never opens what is blocked. Hidden layers count too, and offsets do not.
/// Where a layer has cells of another size, each of the map's takes the dearest that it overlaps.
#[derive(Clone, Debug, Default)]
pub struct Costs(pub(crate) Arc<Rules>);

#[derive(Clone, Debug)]
pub(crate) struct Rules {
    /// Changes with any rule.
    pub stamp: Stamp,
    terrains: Table,
    tiles: Table,
    layers: FxHashMap<LayerId, LayerRules>,
    pub otherwise: u32,
    pub empty: Option<u32>,
    pub not_loaded: u32,
    /// The least and greatest cost of an open cell that any rule has given.
    given: Option<[u32; 2]>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            stamp: Stamp::EMPTY,
            terrains: Table::default(),
            tiles: Table::default(),
            layers: FxHashMap::default(),
            otherwise: 1,
            empty: None,
            not_loaded: BLOCKED,
            given: None,
        }
    }
}

#[derive(Clone, Debug, Default)]
struct LayerRules {
    numbers: Table,
    filled: Option<u32>,
    numbers_are_costs: bool,
}

/// Costs by stored word.
#[derive(Clone, Debug, Default)]
struct Table {
    small: Vec<u32>,
    large: FxHashMap<u32, u32>,
}

impl Table {
    fn set(&mut self, word: u32, cost: u32) {
        if word < SMALL_WORDS {
            self.small.resize(self.small.len().max(word as usize + 1), NO_RULE);
            self.small[word as usize] = cost;
        } else {
            self.large.insert(word, cost);
        }
    }

    #[inline]
    fn get(&self, word: u32) -> u32 {
        match self.small.get(word as usize) {
            Some(&cost) => cost,
            None if word < SMALL_WORDS => NO_RULE,
            None => self.large.get(&word).copied().unwrap_or(NO_RULE),
        }
    }

    fn is_empty(&self) -> bool {
        self.small.is_empty() && self.large.is_empty()
    }
}

impl Costs {
    /// The cost of a terrain, in any layer.
    #[must_use]
    pub fn terrain(self, terrain: Terrain, cost: u32) -> Self {
        self.with(cost, |rules, cost| rules.terrains.set(word_of(terrain.into()), cost))
    }

    /// The cost of a tile, however it is flipped, in any layer.
    #[must_use]
    pub fn tile(self, tile: Tile, cost: u32) -> Self {
        self.with(cost, |rules, cost| rules.tiles.set(word_of(tile.with_flip(Flip::NONE).into()), cost))
    }

    /// The costs of `map`'s tiles, from their classes, properties or collision shapes. `cost` is asked about
    /// each tile that has any, and gives `None` for no rule.
    #[must_use]
    pub fn tiles(self, map: &Map, mut cost: impl FnMut(&Metadata) -> Option<u32>) -> Self {
        let described = map.tilesets().iter().flat_map(|tileset| {
            tileset.tiles().filter_map(|(index, tile)| Some((tile, tileset.tile_metadata(index)?)))
        });
        let ruled = described.filter_map(|(tile, metadata)| Some((tile, cost(metadata)?)));
        ruled.fold(self, |costs, (tile, cost)| costs.tile(tile, cost))
    }

    /// The cost of the cells of a number layer that hold `number`, which may be 0.
    #[must_use]
    pub fn number(self, layer: LayerId, number: u32, cost: u32) -> Self {
        self.with(cost, |rules, cost| rules.layers.entry(layer).or_default().numbers.set(number, cost))
    }

    /// The cost of whatever a layer of tiles, terrain or numbers holds that has no rule of its own. With
    /// [`BLOCKED`], it is a collision layer.
    #[must_use]
    pub fn layer(self, layer: LayerId, cost: u32) -> Self {
        self.with(cost, |rules, cost| rules.layers.entry(layer).or_default().filled = Some(cost))
    }

    /// Takes the numbers of a number layer as costs, but for 0 and those with a rule of their own.
    #[must_use]
    pub fn cost_layer(self, layer: LayerId) -> Self {
        self.with(1, |rules, _| {
            rules.layers.entry(layer).or_default().numbers_are_costs = true;
            rules.given = Some([1, NO_RULE - 1]);
        })
    }

    /// The cost of a cell to which no rule applies: 1 unless set.
    #[must_use]
    pub fn otherwise(self, cost: u32) -> Self {
        self.with(cost, |rules, cost| rules.otherwise = cost)
    }

    /// The cost of a cell to which no rule applies and in which no layer has a tile or terrain. Unless set, it
    /// is as [`otherwise`](Self::otherwise).
    #[must_use]
    pub fn empty(self, cost: u32) -> Self {
        self.with(cost, |rules, cost| rules.empty = Some(cost))
    }

    /// The cost of generated land that is not loaded, whatever edits it has: [`BLOCKED`] unless set.
    #[must_use]
    pub fn not_loaded(self, cost: u32) -> Self {
        self.with(cost, |rules, cost| rules.not_loaded = cost)
    }

    /// A snapshot of `map` as it is now, under these rules. It is as cheap as a clone of the map.
    pub fn on(&self, map: &Map) -> Ground {
        Ground::of_map(map, self)
    }

    fn with(mut self, cost: u32, change: impl FnOnce(&mut Rules, u32)) -> Self {
        let (rules, cost) = (Arc::make_mut(&mut self.0), cost.min(NO_RULE - 1));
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
        including(self.given, self.otherwise).unwrap_or([1; 2])
    }

    /// The rules for the cells of `layer`, unless there are none.
    pub fn of(&self, layer: &Layer) -> Option<Pricing<'_>> {
        let own = self.layers.get(&layer.id());
        let (table, mask) = match layer.kind() {
            LayerKind::Terrain => (&self.terrains, u32::MAX),
            LayerKind::Tiles => (&self.tiles, tilewright_core::survey::TILE_WITHOUT_FLIPS),
            _ => (&own?.numbers, u32::MAX),
        };
        (own.is_some() || !table.is_empty()).then(|| Pricing {
            table,
            mask,
            filled: own.and_then(|own| own.filled).unwrap_or(NO_RULE),
            numbers_are_costs: layer.kind() == LayerKind::Numbers
                && own.is_some_and(|own| own.numbers_are_costs),
        })
    }
}

pub(crate) struct Pricing<'a> {
    table: &'a Table,
    mask: u32,
    filled: u32,
    numbers_are_costs: bool,
}

impl Pricing<'_> {
    /// The cost of a stored word, or [`NO_RULE`].
    #[inline]
    pub fn cost(&self, word: u32) -> u32 {
        match self.table.get(word & self.mask) {
            NO_RULE if word != 0 && self.numbers_are_costs => word.min(NO_RULE - 1),
            NO_RULE if word != 0 => self.filled,
            cost => cost,
        }
    }
}
