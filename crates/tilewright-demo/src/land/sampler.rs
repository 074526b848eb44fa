//! From the climate to each cell's ground.

use super::cache::PositionCache;
use super::climate::{Climate, Feature, Geography};
use super::hamlet::Plot;
use crate::ground::Ground;
use crate::random::ease;

/// The climate takes some thirty octaves of noise, so it is found only this many cells apart and blended.
const LATTICE: i64 = 8;
/// Where the lattice lies, in cells left of and above the origin.
const LATTICE_SHIFT: i64 = 3;
/// Farther out than this there is only depth to find.
const OPEN_SEA: f32 = -12.0;

/// What a cell is like, before its neighbours are considered.
#[derive(Clone, Copy, Default)]
pub struct Site {
    /// Water, beach or a terrace, never a patch.
    pub step: Ground,
    /// Whether a river is nearer than the sea.
    pub riverside: bool,
    pub moisture: f32,
    pub warmth: f32,
    /// From -1 to 1, changing over a few cells.
    pub patch: f32,
}

impl Site {
    #[inline]
    pub fn new(climate: Climate, patch: f32, wobble: f32) -> Self {
        let coast = climate.inland + 1.1 * wobble;
        let bank = (climate.river + 0.45 * wobble).abs() - river_reach(coast);
        let step = if coast < 0.0 || bank < 0.0 {
            let riverbed = if bank < -1.1 { Ground::Shallows } else { Ground::Lagoon };
            if bank < 0.0 { sea(coast, patch).min(riverbed) } else { sea(coast, patch) }
        } else if coast < 3.9 + 1.2 * patch {
            Ground::Beach
        } else {
            let terrace = (climate.relief + (0.12 + 0.03 * climate.relief) * wobble) as usize;
            Ground::TERRACES[terrace.min(Ground::TERRACES.len() - 1)]
        };
        let riverside = coast > 5.0 && bank < 3.0;
        Self { step, riverside, moisture: climate.moisture + 0.035 * wobble, warmth: climate.warmth, patch }
    }
}

/// Answers questions about cells. It remembers its latest work, so it is fastest when asked row by row
/// within [`STRIP`](Self::STRIP) columns, but no answer depends on what was asked before.
pub struct Sampler<'a> {
    pub(super) geography: &'a Geography,
    climates: PositionCache<Climate, 32, 4>,
    sites: PositionCache<Site, 128, 8>,
    pub(super) hamlets: PositionCache<bool, 16, 2>,
}

impl<'a> Sampler<'a> {
    pub const STRIP: usize = 120;

    pub fn new(geography: &'a Geography) -> Self {
        Self {
            geography,
            climates: PositionCache::new(),
            sites: PositionCache::new(),
            hamlets: PositionCache::new(),
        }
    }

    #[inline(always)]
    fn lattice_climate(&mut self, column: i64, row: i64) -> Climate {
        self.climates.get(column, row).unwrap_or_else(|| {
            let climate =
                self.geography.climate(column * LATTICE - LATTICE_SHIFT, row * LATTICE - LATTICE_SHIFT);
            self.climates.keep(column, row, climate)
        })
    }

    pub fn climate(&mut self, x: i64, y: i64) -> Climate {
        let split = |at: i64| (at.div_euclid(LATTICE), at.rem_euclid(LATTICE) as f32 / LATTICE as f32);
        let ((column, across), (row, down)) = (split(x + LATTICE_SHIFT), split(y + LATTICE_SHIFT));
        let above = self.lattice_climate(column, row).toward(self.lattice_climate(column + 1, row), across);
        let below =
            self.lattice_climate(column, row + 1).toward(self.lattice_climate(column + 1, row + 1), across);
        above.toward(below, down)
    }

    #[inline(always)]
    pub(super) fn site(&mut self, x: i64, y: i64) -> Site {
        self.sites.get(x, y).unwrap_or_else(|| {
            let site = self.find_site(x, y);
            self.sites.keep(x, y, site)
        })
    }

    #[inline(never)]
    fn find_site(&mut self, x: i64, y: i64) -> Site {
        let climate = self.climate(x, y);
        let patch = self.geography.field(Feature::Patches).at(x, y);
        if climate.inland < OPEN_SEA {
            return Site { step: sea(climate.inland, patch), patch, ..Site::default() };
        }
        Site::new(climate, patch, self.geography.field(Feature::Wobble).at(x, y))
    }

    /// Whether no cliff or shore touches the cell, which is on `step`.
    #[inline]
    pub(super) fn is_level(&mut self, x: i64, y: i64, step: Ground) -> bool {
        const AROUND: [(i64, i64); 8] =
            [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)];
        AROUND.iter().all(|&(right, down)| self.site(x + right, y + down).step == step)
    }

    pub fn ground(&mut self, x: i64, y: i64) -> Ground {
        let site = self.site(x, y);
        if site.step < Ground::Meadow {
            return site.step;
        }
        let patch = match self.plot(x, y) {
            Some(Plot::Lane) => Ground::Dirt,
            Some(_) => patch_on(Site { moisture: site.moisture.min(0.0), ..site }),
            None => patch_on(site),
        };
        // A patch has no cliff or bank of its own, so it would cut a gap in one.
        if patch != site.step && self.is_level(x, y, site.step) { patch } else { site.step }
    }
}

/// From a river's middle to its bank. Rivers widen at their mouths and dwindle to nothing far inland.
#[inline]
pub fn river_reach(coast: f32) -> f32 {
    1.9 + 1.6 * ease(25.0, 0.0, coast) - 5.0 * ease(250.0, 600.0, coast)
}

pub fn sea(coast: f32, patch: f32) -> Ground {
    match -coast * (1.0 + 0.1 * patch) {
        ..3.5 => Ground::Lagoon,
        ..9.0 => Ground::Shallows,
        ..19.0 => Ground::Shelf,
        ..55.0 => Ground::Sea,
        ..190.0 => Ground::DeepSea,
        _ => Ground::Abyss,
    }
}

pub fn patch_on(site: Site) -> Ground {
    let growth = site.moisture + 0.09 * site.patch;
    match site.step {
        Ground::Meadow if site.moisture > 0.07 => Ground::ForestFloor,
        Ground::Meadow if growth > -0.05 => Ground::LushGrass,
        Ground::Meadow if growth - 0.25 * site.warmth < -0.4 => Ground::Steppe,
        Ground::Meadow if growth + 0.08 * site.patch < -0.22 => Ground::DryGrass,
        Ground::Hill if site.moisture > 0.07 => Ground::HillForest,
        Ground::Hill if growth > -0.05 || site.patch > 0.4 => Ground::HillGrass,
        Ground::Upland if growth > 0.0 || site.patch > 0.3 => Ground::UplandGrass,
        Ground::Scree if site.patch + 2.0 * site.moisture > -0.1 => Ground::ScreeMoss,
        Ground::Rock if site.patch > 0.0 => Ground::RockGravel,
        Ground::Ridge if site.patch < -0.2 => Ground::RidgeGravel,
        Ground::Crag if site.patch < 0.0 => Ground::CragSnow,
        step => step,
    }
}
