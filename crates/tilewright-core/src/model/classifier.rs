//! Rules that give each of a map's cells a class, from what all its layers hold there.
//!
//! A class is a number. [`SOLID`] is the strongest, and of the rest a greater one is stronger: to a path they are costs.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use crate::basics::area::Area;
use crate::model::value::TILE_NUMBER;
use crate::{Layer, LayerId, LayerKind, Map, Terrain, Tile};

/// The class of a cell that nothing gets through.
pub const SOLID: u32 = 0;
/// The greatest class.
pub const MAX_CLASS: u32 = NO_RULE - 1;
/// Stands in for a class until a rule gives one.
pub(crate) const NO_RULE: u32 = u32::MAX;
/// Words below this are looked up in an array.
const SMALL_WORDS: u32 = 1 << 16;

/// Gives each cell a class. The topmost tile or terrain that has a rule decides, and of a stack only the top tile
/// counts. A rule for a number layer then replaces that class, but never opens what is solid. Hidden layers count too,
/// and offsets do not. Where a layer has cells of another size, each of the map's takes the strongest that it overlaps.
#[derive(Clone, Debug)]
pub struct Classifier {
    terrains: Table,
    tiles: Table,
    layers: FxHashMap<LayerId, LayerRules>,
    /// The class of a cell to which no rule applies.
    pub otherwise: u32,
    /// The class of a cell with no rule and no tile or terrain in any layer, if that differs from `otherwise`.
    pub empty: Option<u32>,
}

#[derive(Clone, Debug, Default)]
struct LayerRules {
    numbers: Table,
    /// The class of whatever the layer holds that has no rule of its own.
    filled: Option<u32>,
    numbers_are_classes: bool,
}

/// Classes by stored word.
#[derive(Clone, Debug, Default)]
struct Table {
    small: Vec<u32>,
    large: FxHashMap<u32, u32>,
}

impl Table {
    fn set(&mut self, word: u32, class: u32) {
        if word < SMALL_WORDS {
            self.small.resize(self.small.len().max(word as usize + 1), NO_RULE);
            self.small[word as usize] = class;
        } else {
            self.large.insert(word, class);
        }
    }

    #[inline]
    fn get(&self, word: u32) -> u32 {
        match self.small.get(word as usize) {
            Some(&class) => class,
            None if word < SMALL_WORDS => NO_RULE,
            None => self.large.get(&word).copied().unwrap_or(NO_RULE),
        }
    }

    fn is_empty(&self) -> bool {
        self.small.is_empty() && self.large.is_empty()
    }
}

impl Classifier {
    /// No rules, so that every cell has the class `otherwise`.
    pub fn new(otherwise: u32) -> Self {
        let (terrains, tiles, layers) = Default::default();
        Self { terrains, tiles, layers, otherwise, empty: None }
    }

    /// The class of a terrain, in any layer.
    pub fn set_terrain(&mut self, terrain: Terrain, class: u32) {
        self.terrains.set(terrain.0.get().into(), class);
    }

    /// The class of a tile, however it is flipped, in any layer.
    pub fn set_tile(&mut self, tile: Tile, class: u32) {
        self.tiles.set(tile.number(), class);
    }

    /// The class of the cells of a number layer that hold `number`, which may be 0.
    pub fn set_number(&mut self, layer: LayerId, number: u32, class: u32) {
        self.layers.entry(layer).or_default().numbers.set(number, class);
    }

    /// The class of whatever a layer holds that has no rule of its own.
    pub fn set_layer(&mut self, layer: LayerId, class: u32) {
        self.layers.entry(layer).or_default().filled = Some(class);
    }

    /// Takes the numbers of a number layer as classes, but for 0 and those with a rule of their own.
    pub fn set_class_layer(&mut self, layer: LayerId) {
        self.layers.entry(layer).or_default().numbers_are_classes = true;
    }

    /// Writes the classes of `area` in reading order. `words` is working space of the same length.
    pub fn classify(&self, map: &Map, area: Area, classes: &mut [u32], words: &mut [u32]) {
        let of_kinds =
            |kinds: &'static [LayerKind]| map.layers().iter().filter(|layer| kinds.contains(&layer.kind()));
        let drawn = of_kinds(&[LayerKind::Terrain, LayerKind::Tiles]);
        classes.fill(NO_RULE);
        for layer in drawn.clone().chain(of_kinds(&[LayerKind::Numbers])) {
            let Some(rules) = self.rules_for(layer) else { continue };
            read(map, layer, area, words, |word| match rules.class(word) {
                NO_RULE => 0,
                SOLID => u32::MAX,
                class => class,
            });
            let may_open = layer.kind() != LayerKind::Numbers;
            for (class, &word) in classes.iter_mut().zip(&*words) {
                let ruled = rules.class(word);
                *class = if ruled != NO_RULE && (may_open || *class != SOLID) { ruled } else { *class };
            }
        }
        for layer in drawn.filter(|_| self.empty.is_some()) {
            read(map, layer, area, words, |word| word);
            for (class, &word) in classes.iter_mut().zip(&*words) {
                *class = if *class == NO_RULE && word != 0 { self.otherwise } else { *class };
            }
        }
        let rest = self.empty.unwrap_or(self.otherwise);
        classes.iter_mut().for_each(|class| *class = if *class == NO_RULE { rest } else { *class });
    }

    /// Hashes all that the classes of `area` depend on, but for the rules themselves.
    pub fn hash_cells(&self, map: &Map, area: Area, hasher: &mut impl Hasher) {
        for layer in
            map.layers().iter().filter(|layer| self.empty.is_some() || self.rules_for(layer).is_some())
        {
            let cells = cells_under(map, layer, area);
            (layer.id(), layer.kind(), cells, layer.content.planes.words.signature(cells)).hash(hasher);
        }
    }

    /// Whether any tile has a rule of its own.
    pub(crate) fn has_tile_rules(&self) -> bool {
        !self.tiles.is_empty()
    }

    /// The class that its tile's rule, or else its layer's, gives an object.
    pub(crate) fn object_class(&self, layer: LayerId, tile: Option<Tile>) -> Option<u32> {
        let by_tile = tile.map(|tile| self.tiles.get(tile.number())).filter(|&class| class != NO_RULE);
        by_tile.or_else(|| self.layers.get(&layer)?.filled)
    }

    /// The rules for the cells of `layer`, unless there are none.
    pub(crate) fn rules_for(&self, layer: &Layer) -> Option<WordRules<'_>> {
        let own = self.layers.get(&layer.id());
        let (table, mask) = match layer.kind() {
            LayerKind::Terrain => (&self.terrains, u32::MAX),
            LayerKind::Tiles => (&self.tiles, TILE_NUMBER),
            _ => (&own?.numbers, u32::MAX),
        };
        (own.is_some() || !table.is_empty()).then(|| WordRules {
            table,
            mask,
            filled: own.and_then(|own| own.filled).unwrap_or(NO_RULE),
            numbers_are_classes: layer.kind() == LayerKind::Numbers
                && own.is_some_and(|own| own.numbers_are_classes),
        })
    }
}

/// The rules for one layer's stored words.
pub(crate) struct WordRules<'a> {
    table: &'a Table,
    mask: u32,
    filled: u32,
    numbers_are_classes: bool,
}

impl WordRules<'_> {
    /// The class of a stored word, or [`NO_RULE`].
    #[inline]
    pub fn class(&self, word: u32) -> u32 {
        match self.table.get(word & self.mask) {
            NO_RULE if word != 0 && self.numbers_are_classes => word.min(MAX_CLASS),
            NO_RULE if word != 0 => self.filled,
            class => class,
        }
    }
}

/// The cells of `layer` that the map's cells in `area` overlap.
fn cells_under(map: &Map, layer: &Layer, area: Area) -> Area {
    if layer.cell_size() == map.cell_size() {
        return area;
    }
    let [[x0, x1], [y0, y1]] = [(0, area.x0, area.x1), (1, area.y0, area.y1)].map(|(axis, first, end)| {
        let (ours, theirs) = (i64::from(map.cell_size()[axis]), i64::from(layer.cell_size()[axis]));
        [(first * ours).div_euclid(theirs), (end * ours - 1).div_euclid(theirs) + 1]
    });
    Area { x0, y0, x1, y1 }.intersection(layer.cells)
}

/// Writes a word for each of the map's cells. Where one overlaps several of the layer's, it takes the one that
/// has the greatest `rank`.
fn read(map: &Map, layer: &Layer, area: Area, words: &mut [u32], rank: impl Fn(u32) -> u32) {
    let grid = &layer.content.planes.words;
    if layer.cell_size() == map.cell_size() {
        return grid.read(area, words, area.width());
    }
    let mut under = Vec::new();
    for ((x, y), word) in area.points().zip(words) {
        let cells = cells_under(map, layer, Area::new(x, y, 1, 1));
        under.resize(cells.count() as usize, 0);
        grid.read(cells, &mut under, cells.width());
        *word = under.iter().copied().max_by_key(|&word| rank(word)).unwrap_or(0);
    }
}
