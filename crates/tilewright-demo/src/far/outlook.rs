//! What a square of many cells is made of: one ground, and shares of water and mountains over it.

use super::region::{Region, Square};
use super::washes::shows_through;
use crate::chance::{band, ease, widened};
use crate::ground::Ground;
use crate::land::{
    CONTINENT_SCALE, Climate, DENSEST_FOREST, Feature, Place, RIVER_SCALE, Site, patch_on, river_reach, sea,
};

/// Up to these steps, patches and single peaks can be told apart.
pub const LAST_STEP_WITH_PATCHES: u32 = 4;
const LAST_STEP_WITH_PEAKS: u32 = 32;
/// In a square that a coast crosses, land and sea lie on average this share of the blur from it.
const TYPICAL_OFFSHORE: f32 = 0.36;
/// Rivers shape the land up to this many cells away.
const VALLEY: f32 = 34.0;

#[derive(Clone, Copy, Default)]
pub struct Outlook {
    pub ground: Ground,
    /// What its props follow from.
    pub site: Site,
    /// Height in terraces, where peaks can be told apart.
    pub relief: f32,
    /// The share that is mountains, where they cannot.
    pub range: f32,
    /// The share that is water, if the ground is not.
    pub wet: f32,
    pub water: Ground,
}

/// Works out the squares of one region.
pub struct Lookout<'a> {
    region: Region<'a>,
    step: u32,
    coast_blur: f32,
    /// The most that the finest octaves can move a coast and a river.
    coast_play: f32,
    river_play: f32,
    /// Blurring the forests' edge is the same as drawing moisture toward its middle by this factor.
    forest_contrast: f32,
}

impl<'a> Lookout<'a> {
    pub fn new(region: Region<'a>, step: u32) -> Self {
        let any = region.square(0, 0);
        let edge = DENSEST_FOREST / 2.0;
        let moisture_blur = widened(any.blur(Feature::Forests), 0.1 * any.blur(Feature::Glades));
        Self {
            step,
            coast_blur: any.inland_blur(),
            coast_play: CONTINENT_SCALE * region.raster(Feature::Continents).most_detail(),
            river_play: RIVER_SCALE * region.raster(Feature::Rivers).most_detail(),
            forest_contrast: edge / widened(edge, moisture_blur),
            region,
        }
    }

    pub fn outlook(&self, column: usize, row: usize) -> Outlook {
        let square = self.region.square(column, row);
        let (inland, blur) = (self.inland(square), self.coast_blur);
        let is_close = self.step <= LAST_STEP_WITH_PATCHES && inland > -220.0;
        let patch = if is_close { square.read(Feature::Patches) } else { 0.0 };
        let mut water = sea(inland.min(-TYPICAL_OFFSHORE * blur), patch);
        let mut wet = ease(blur, -blur, inland);
        let open = |ground| Outlook {
            ground,
            site: Site { step: ground, patch, ..Site::default() },
            ..Outlook::default()
        };
        if !shows_through(wet) {
            return open(water);
        }

        let (inland, river) = (inland.max(TYPICAL_OFFSHORE * blur), self.river(square));
        let flowing = band(river, river_reach(inland).max(0.0), square.river_blur());
        if flowing > wet {
            water = Ground::Shallows;
        }
        wet += flowing * (1.0 - wet);
        if !shows_through(wet) {
            return open(water);
        }

        let (range, sees_peaks) = (square.range(), self.step <= LAST_STEP_WITH_PEAKS);
        let climate = square.climate(inland, river, if sees_peaks { range } else { 0.0 });
        // The river is a share of the square already.
        let mut site = Site::new(Climate { river: f32::MAX, ..climate }, patch, 0.0);
        let ground = patch_on(site);
        site.moisture += (DENSEST_FOREST / 2.0 - site.moisture) * (1.0 - self.forest_contrast);
        let range = if sees_peaks { 0.0 } else { range * ease(3.0, 42.0, inland) };
        Outlook { ground, site, relief: climate.relief.max(0.5), range, wet, water }
    }

    /// In detail only where a coast or its shelf may be.
    fn inland(&self, square: Square) -> f32 {
        let rough = square.rough().read(Feature::Continents);
        let inland = square.inland(rough);
        if inland.abs() > self.coast_blur + self.coast_play / 2.0 + 20.0 {
            return inland;
        }
        inland + CONTINENT_SCALE * (square.read(Feature::Continents) - rough)
    }

    /// In detail only in a valley.
    fn river(&self, square: Square) -> f32 {
        let rough = square.rough().river();
        if rough.abs() > VALLEY + self.river_play { rough } else { square.river() }
    }
}
