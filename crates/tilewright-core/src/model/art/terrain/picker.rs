//! Which of a terrain's parts a display tile shows.

use glam::UVec2;
use rustc_hash::FxHashMap;

use super::{FULL, PartUsage, TerrainArt};
use crate::model::art::random::{Weighted, hash};

#[derive(Clone, Copy)]
enum Choice {
    /// The slot of the set's first part.
    Set(u32),
    Single(u32),
}

/// A terrain as the junction rules see it.
#[derive(Default)]
pub(crate) struct Picker {
    /// Its position in drawing order, from 1.
    pub rank: u32,
    /// The number of its Wang set among the map's, and its colour there.
    pub wang: Option<(usize, u8)>,
    first_slot: u32,
    period: UVec2,
    outlines: u32,
    /// The variants of each mask from 1. It is empty if the terrain has none.
    choices: Vec<Weighted<Choice>>,
}

impl Picker {
    /// Whether its parts differ from place to place.
    fn varies(&self) -> bool {
        self.outlines > 1 || self.varies_inside()
    }

    /// Whether its full tile differs from one position to another.
    #[inline]
    pub fn varies_inside(&self) -> bool {
        self.period.max_element() > 1 || !self.choices.is_empty() || self.wang.is_some()
    }

    /// The slot of its own image's full tile.
    pub fn plain_slot(&self) -> u32 {
        self.first_slot + FULL - 1
    }

    /// The slot to show for `mask` in display tile `x`, `y`. All terrains use the same hash there. That keeps the
    /// stacks few, and lets equal outlines fit together.
    #[inline]
    pub fn slot(&self, mask: u32, x: i64, y: i64) -> u32 {
        let set = match self.choices.get(mask as usize - 1).map(|choices| choices.pick(hash(x, y))) {
            Some(Choice::Single(slot)) => return slot,
            Some(Choice::Set(slot)) => slot,
            None => self.first_slot,
        };
        let index_in_period = match self.period {
            UVec2::ONE => 0,
            period => y.rem_euclid(period.y.into()) as u32 * period.x + x.rem_euclid(period.x.into()) as u32,
        };
        let outline = if mask == FULL || self.outlines == 1 { 0 } else { hash(x, y) as u32 % self.outlines };
        set + (outline * self.period.element_product() + index_in_period) * FULL + mask - 1
    }
}

/// The pickers of a map's terrains.
pub(crate) struct Pickers {
    /// The pickers by terrain number. Entry 0 is no terrain.
    pub terrains: Vec<Picker>,
    /// The slots of Wang tiles, by their set and their corners' colours.
    pub junctions: FxHashMap<(usize, [u8; 4]), Weighted<u32>>,
    /// By slot, the stored tiles that quads show whole in place of these parts.
    pub whole_tiles: FxHashMap<u32, u32>,
    /// Whether any terrain's parts differ from place to place.
    pub vary: bool,
}

impl Pickers {
    /// After how many display tiles the inside of a terrain repeats. It never does if a hash picks among variants.
    pub fn period_inside(&self, terrain: u32) -> Option<UVec2> {
        let picker = &self.terrains[terrain as usize];
        let wang = picker.wang.and_then(|(set, color)| self.junctions.get(&(set, [color; 4])));
        let variants = picker.choices.get(FULL as usize - 1).map_or(1, |choices| choices.items().len());
        (wang.map_or(variants, |tiles| tiles.items().len()) == 1).then_some(picker.period.max(UVec2::ONE))
    }

    /// Builds the pickers. Each terrain comes with the slot of its first part.
    pub fn new<'a>(all: impl Iterator<Item = (u32, &'a TerrainArt)> + Clone) -> Self {
        let (mut terrains, mut sets) = (vec![Picker::default()], FxHashMap::default());
        let (mut junctions, mut whole_tiles) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for (first_slot, art) in all.clone() {
            let wang = art.wang.as_ref().map(|color| {
                let next = sets.len();
                (*sets.entry(color.set_key()).or_insert(next), color.number())
            });
            for (number, single) in art.singles() {
                whole_tiles.extend(single.whole.map(|word| (first_slot + number, word)));
                if let (PartUsage::Junction(colors), Some((set, _))) = (single.used, wang) {
                    junctions.entry((set, colors)).or_default().push((first_slot + number, single.weight));
                }
            }
            let (period, outlines, choices) = (art.period, art.outlines, choices(art, first_slot));
            terrains.push(Picker { rank: 0, wang, first_slot, period, outlines, choices });
        }
        let mut order: Vec<(i32, usize)> = all.map(|(_, art)| art.priority).zip(1..).collect();
        order.sort_unstable();
        order.into_iter().zip(1..).for_each(|((_, number), rank)| terrains[number].rank = rank);

        let junctions = junctions.into_iter().filter_map(|(key, tiles)| Some((key, Weighted::new(tiles)?)));
        Self {
            vary: terrains.iter().any(Picker::varies),
            terrains,
            junctions: junctions.collect(),
            whole_tiles,
        }
    }
}

fn choices(art: &TerrainArt, first_slot: u32) -> Vec<Weighted<Choice>> {
    let set = |nth: usize| Choice::Set(first_slot + nth as u32 * art.parts_in_a_set() as u32);
    let weights = art.options.variants.iter().filter(|(mask, ..)| mask.is_none()).map(|&(.., weight)| weight);
    let sets = [(set(0), 1.0)].into_iter().chain((art.options.frames.len().max(1)..).map(set).zip(weights));
    let of_mask = |mask: u32| {
        let singles = art.singles().filter(|(_, single)| single.used == PartUsage::Mask(mask));
        Weighted::new(
            sets.clone().chain(singles.map(|(at, it)| (Choice::Single(first_slot + at), it.weight))),
        )
    };
    (1..=FULL).filter(|_| !art.options.variants.is_empty()).filter_map(of_mask).collect()
}
