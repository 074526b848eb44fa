//! The large shapes of the world: continents, rivers, ranges and forests.

use super::field::Field;
use crate::START;
use crate::random::{band, ease, lerp, widened};

/// What a reading of 1 comes to, in cells from the coast or from a river.
pub const CONTINENT_SCALE: f32 = 1100.0;
pub const REALM_SCALE: f32 = 18_000.0;
pub const RIVER_SCALE: f32 = 230.0;
/// Farther out than this no climate but the depth is needed.
const FAR_SEA: f32 = -45.0;

/// The smooth quantities from which a cell's ground and props follow.
#[derive(Clone, Copy, Default)]
pub struct Climate {
    /// Positive on land. Near a coast it is about the distance to it in cells.
    pub inland: f32,
    /// A river runs where this is 0. Near one it is about the distance to it in cells, with a sign.
    pub river: f32,
    /// Height in terraces.
    pub relief: f32,
    /// Forests stand where this is positive.
    pub moisture: f32,
    /// From -1 (conifers) to 1 (palms).
    pub warmth: f32,
}

impl Climate {
    #[inline]
    pub fn toward(self, other: Self, share: f32) -> Self {
        Self {
            inland: lerp(self.inland, other.inland, share),
            river: lerp(self.river, other.river, share),
            relief: lerp(self.relief, other.relief, share),
            moisture: lerp(self.moisture, other.moisture, share),
            warmth: lerp(self.warmth, other.warmth, share),
        }
    }
}

/// The fields of noise that the world is made from.
#[derive(Clone, Copy)]
pub enum Feature {
    Continents,
    Rivers,
    Meanders,
    Ranges,
    Peaks,
    Forests,
    Glades,
    Warmth,
    /// Roughens every outline, cell by cell.
    Wobble,
    /// Gathers grass, flowers and kinds of tree into patches.
    Patches,
    /// Gathers continents into great lands and oceans. This and the next two give the farthest views their shapes.
    Realms,
    /// Gathers ranges into belts.
    Belts,
    /// Cold forest where it is high, and hot steppe where it is low.
    Zones,
}

pub const FEATURES: usize = Feature::Zones as usize + 1;

/// All the noise of one seed.
pub struct Geography {
    pub seed: u64,
    pub fields: [Field; FEATURES],
}

impl Geography {
    pub fn new(seed: u64) -> Self {
        let field = |size, octaves, gain| Field::new(seed, size, octaves, gain);
        // In the order of `Feature`.
        let fields = [
            field(6000.0, 9, 0.57),
            field(900.0, 5, 0.5),
            field(46.0, 1, 0.0),
            field(3800.0, 4, 0.5),
            field(140.0, 4, 0.48),
            field(2400.0, 7, 0.8),
            field(46.0, 1, 0.0).transposed(),
            field(3600.0, 2, 0.5),
            field(10.0, 1, 0.0),
            field(17.0, 1, 0.0),
            field(1_600_000.0, 8, 0.72),
            field(1_000_000.0, 7, 0.6),
            field(700_000.0, 8, 0.85),
        ];
        Self { seed, fields }
    }

    #[inline]
    pub fn field(&self, feature: Feature) -> &Field {
        &self.fields[feature as usize]
    }

    pub fn climate(&self, x: i64, y: i64) -> Climate {
        let spot = Spot { geography: self, x, y, abroad: abroad(x as f32, y as f32) };
        let continents = spot.read(Feature::Continents);
        let inland = spot.inland(continents);
        if inland < FAR_SEA {
            return Climate { inland, ..Climate::default() };
        }
        let belt = spot.belt();
        spot.climate(watered(inland, continents), spot.river(), spot.range(belt), belt)
    }
}

/// How much say the greatest features have. They have none near the start, so that it has some of everything.
#[inline]
pub fn abroad(x: f32, y: f32) -> f32 {
    ease(8000.0, 40_000.0, widened(x - START.x as f32, y - START.y as f32))
}

/// Rivers end far inland. This brings the heart of a great land nearer to the sea, so that it has some too.
#[inline]
pub fn watered(inland: f32, continents: f32) -> f32 {
    let local = CONTINENT_SCALE * continents;
    inland.min(local.max(360.0 + 0.3 * local))
}

/// The noise at one cell, or averaged over a square of them, and the climate that follows from it.
pub trait NoiseSource {
    fn read(&self, feature: Feature) -> f32;

    /// How far to either side of the reading the place's cells lie.
    fn blur(&self, feature: Feature) -> f32;

    /// See [`abroad`].
    fn abroad(&self) -> f32;

    #[inline]
    fn read_abroad(&self, feature: Feature) -> f32 {
        if self.abroad() > 0.0 { self.abroad() * self.read(feature) } else { 0.0 }
    }

    /// [`Climate::inland`], for this reading of the continents.
    #[inline]
    fn inland(&self, continents: f32) -> f32 {
        CONTINENT_SCALE * continents + REALM_SCALE * self.read_abroad(Feature::Realms)
    }

    #[inline]
    fn inland_blur(&self) -> f32 {
        let realms = REALM_SCALE * self.abroad() * self.blur(Feature::Realms);
        widened(CONTINENT_SCALE * self.blur(Feature::Continents), realms)
    }

    /// [`Climate::river`].
    #[inline]
    fn river(&self) -> f32 {
        RIVER_SCALE * self.read(Feature::Rivers) + 4.0 * self.read(Feature::Meanders)
    }

    #[inline]
    fn river_blur(&self) -> f32 {
        RIVER_SCALE * self.blur(Feature::Rivers)
    }

    /// Abroad the zones decide more, or woods and meadows would speckle every far view alike.
    #[inline]
    fn forest_scale(&self) -> f32 {
        1.0 - 0.4 * self.abroad()
    }

    #[inline]
    fn moisture_blur(&self) -> f32 {
        widened(self.forest_scale() * self.blur(Feature::Forests), 0.1 * self.blur(Feature::Glades))
    }

    /// Up to 1 in the middle of a belt, where ranges are broader and higher.
    #[inline]
    fn belt(&self) -> f32 {
        if self.abroad() == 0.0 {
            return 0.0;
        }
        self.abroad() * band(self.read(Feature::Belts), 0.06, widened(0.07, self.blur(Feature::Belts)))
    }

    /// From 0 on the plains to 1 in a mountain range.
    #[inline]
    fn range(&self, belt: f32) -> f32 {
        let reach = 0.11 + 0.5 * belt - 0.07 * self.abroad();
        band(self.read(Feature::Ranges), reach, widened(0.09, self.blur(Feature::Ranges)))
    }

    #[inline]
    fn climate(&self, inland: f32, river: f32, range: f32, belt: f32) -> Climate {
        let (peak, zone) = (self.read(Feature::Peaks), self.read_abroad(Feature::Zones));
        // Mountains fall away toward water, so that a cliff never stands in it.
        let valley = band(river, 15.5, widened(14.5, self.river_blur()));
        let relief = ease(3.0, 42.0, inland).min(1.0 - valley)
            * lerp(0.1 + 1.8 * peak, 4.8 + 7.0 * peak + 3.0 * belt, range);
        let forests = self.forest_scale() * self.read(Feature::Forests) + 0.1 * self.read(Feature::Glades);
        let moisture = forests - 0.2 * ease(14.0, 0.0, inland) + 0.85 * zone;
        Climate { inland, river, relief, moisture, warmth: self.read(Feature::Warmth) - 0.8 * zone }
    }
}

/// One cell.
struct Spot<'a> {
    geography: &'a Geography,
    x: i64,
    y: i64,
    abroad: f32,
}

impl NoiseSource for Spot<'_> {
    fn read(&self, feature: Feature) -> f32 {
        self.geography.field(feature).at(self.x, self.y)
    }

    fn blur(&self, _: Feature) -> f32 {
        0.0
    }

    fn abroad(&self) -> f32 {
        self.abroad
    }
}
