//! What a square of many cells is made of: one ground, and shares of water and mountains over it.

use super::region::{Batch, LANES, Lanes, lanes};
use super::washes::shows_through;
use crate::ground::Ground;
use crate::land::{
    CONTINENT_SCALE, Climate, DENSEST_FOREST, Feature, NoiseSource, REALM_SCALE, RIVER_SCALE, Site, patch_on,
    river_reach, sea, watered,
};
use crate::random::{band, ease, lerp, widened};

/// Up to these steps, patches and single peaks can be told apart.
pub const LAST_STEP_WITH_PATCHES: u32 = 4;
const LAST_STEP_WITH_PEAKS: u32 = 32;
/// In a square that a coast crosses, land and sea lie on average this share of the blur from it.
const TYPICAL_OFFSHORE: f32 = 0.36;
/// The depth of the sea is found in detail up to this many cells out, and less exactly up to this many.
const SHELF: f32 = 20.0;
const DEEP_SEA: f32 = 220.0;
/// Rivers shape the land up to this many cells away.
const VALLEY: f32 = 34.0;

#[derive(Clone, Copy, Default)]
pub struct Outlook {
    pub ground: Ground,
    /// The conditions that decide its props.
    pub site: Site,
    /// Height in terraces, where peaks can be told apart.
    pub relief: f32,
    /// The share that is mountains, where single peaks cannot be told apart.
    pub range: f32,
    /// How much higher than usual the mountains are, from 0 to 1.
    pub belt: f32,
    /// The share that is water, if the ground is not.
    pub wet: f32,
    pub water: Ground,
}

impl Outlook {
    fn open(water: Ground, patch: f32) -> Self {
        Self { ground: water, site: Site { step: water, patch, ..Site::default() }, ..Self::default() }
    }
}

pub fn outlooks(mut batch: Batch, step: u32) -> Lanes<Outlook> {
    let is_abroad = batch.each(|square, _| square.abroad() > 0.0);

    let blur = batch.each(|square, _| square.inland_blur());
    let inland = find_inland(&mut batch, blur, is_abroad);

    let has_patches = lanes(|lane| step <= LAST_STEP_WITH_PATCHES && inland[lane] > -DEEP_SEA);
    batch.load(&[Feature::Patches], has_patches);
    let patch =
        batch.each(|square, lane| if has_patches[lane] { square.read(Feature::Patches) } else { 0.0 });
    let depth = lanes(|lane| sea(inland[lane].min(-TYPICAL_OFFSHORE * blur[lane]), patch[lane]));
    let flooded = lanes(|lane| ease(blur[lane], -blur[lane], inland[lane]));
    let has_land = flooded.map(shows_through);
    if !has_land.contains(&true) {
        return lanes(|lane| Outlook::open(depth[lane], patch[lane]));
    }

    let inland = batch.each(|square, lane| {
        watered(inland[lane].max(TYPICAL_OFFSHORE * blur[lane]), square.read(Feature::Continents))
    });
    let river = find_river(&mut batch, has_land);
    let flowing =
        batch.each(|square, lane| band(river[lane], river_reach(inland[lane]).max(0.0), square.river_blur()));

    let is_foreign_land = lanes(|lane| has_land[lane] & is_abroad[lane]);
    batch.load(&[Feature::Zones], is_foreign_land);
    load_band(&mut batch, Feature::Belts, [0.13; LANES], is_foreign_land);
    batch.load(&[Feature::Peaks, Feature::Forests, Feature::Glades], has_land);
    batch.load_roughly(Feature::Warmth);
    let belt = batch.each(|square, _| square.belt());
    load_band(&mut batch, Feature::Ranges, belt.map(|belt| 0.2 + 0.5 * belt), has_land);
    let range = batch.each(|square, lane| square.range(belt[lane]));
    let (peaked, veiled) = if step <= LAST_STEP_WITH_PEAKS {
        (range, Lanes::default())
    } else {
        (Lanes::default(), lanes(|lane| range[lane] * ease(3.0, 42.0, inland[lane])))
    };
    let climate =
        batch.each(|square, lane| square.climate(inland[lane], river[lane], peaked[lane], belt[lane]));
    // Blurring a forest's edge is the same as drawing the moisture toward the middle of that edge.
    let softened = batch.each(|square, lane| {
        let edge = DENSEST_FOREST / 2.0;
        edge + (climate[lane].moisture - edge) * edge / widened(edge, square.moisture_blur())
    });

    lanes(|lane| {
        let wet = lerp(flooded[lane], 1.0, flowing[lane]);
        let water =
            if has_land[lane] && flowing[lane] > flooded[lane] { Ground::Shallows } else { depth[lane] };
        if !has_land[lane] || !shows_through(wet) {
            return Outlook::open(water, patch[lane]);
        }
        // The river is a share of the square already.
        let site = Site::new(Climate { river: f32::MAX, ..climate[lane] }, patch[lane], 0.0);
        let (ground, site) = (patch_on(site), Site { moisture: softened[lane], ..site });
        Outlook {
            ground,
            site,
            relief: climate[lane].relief,
            range: veiled[lane],
            belt: belt[lane],
            wet,
            water,
        }
    })
}

/// Finds the distance inland, in detail only where a coast or its shelf may be.
#[inline]
fn find_inland(batch: &mut Batch, blur: Lanes<f32>, is_abroad: Lanes<bool>) -> Lanes<f32> {
    let play = CONTINENT_SCALE * batch.load_roughly(Feature::Continents);
    let realm_play =
        if is_abroad.contains(&true) { REALM_SCALE * batch.load_roughly(Feature::Realms) } else { 0.0 };
    let inland = |batch: &Batch| batch.each(|square, _| square.inland(square.read(Feature::Continents)));
    let rough = inland(batch);
    batch.refine(
        Feature::Realms,
        lanes(|lane| is_abroad[lane] & (rough[lane].abs() < blur[lane] + realm_play + DEEP_SEA)),
    );
    let rough = inland(batch);
    batch.refine(Feature::Continents, lanes(|lane| rough[lane].abs() < blur[lane] + play + SHELF));
    inland(batch)
}

/// Loads a feature that matters only within about `reach` of 0.
#[inline]
fn load_band(batch: &mut Batch, feature: Feature, reach: Lanes<f32>, needed: Lanes<bool>) {
    if needed.contains(&true) {
        let play = batch.load_roughly(feature);
        let is_near =
            batch.each(|square, lane| needed[lane] & (square.read(feature).abs() < reach[lane] + play));
        batch.refine(feature, is_near);
    }
}

/// Finds the distance to a river, in detail only in a valley.
#[inline]
fn find_river(batch: &mut Batch, has_land: Lanes<bool>) -> Lanes<f32> {
    let play = RIVER_SCALE * batch.load_roughly(Feature::Rivers);
    batch.load_roughly(Feature::Meanders);
    let in_valley = batch.each(|square, lane| has_land[lane] & (square.river().abs() < VALLEY + play));
    batch.refine(Feature::Rivers, in_valley);
    batch.refine(Feature::Meanders, in_valley);
    batch.each(|square, _| square.river())
}
