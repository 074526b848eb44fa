//! The land from afar, where a sample stands for a square of many cells and should look like their mean.
//!
//! Picking one real cell would be slow and would speckle. So the ground comes from the larger octaves alone, and
//! the tile layers hold washes: the props, then cliffs or mountains, then the square's share of water.

mod outlook;
mod raster;
mod region;
mod washes;

use tilewright::Cell;

use self::outlook::{LAST_STEP_WITH_PATCHES, Outlook};
use self::region::Region;
use self::washes::Veil;
pub use self::washes::Washes;
use crate::generator::{Layers, World};
use crate::ground::Ground;
use crate::land::{Plot, Sampler};
use crate::random::{fraction, hash};

const GRAIN_SALT: u64 = 0x6772_6169;

impl World {
    pub fn far(&self, origin: Cell, [width, height]: [usize; 2], step: u32) -> Layers {
        let first = [origin.x, origin.y].map(|at| i64::from(at).div_euclid(step.into()));
        // Slopes need the squares all around.
        let region = Region::new(&self.geography, first.map(|at| at - 1), [width + 2, height + 2], step);
        let batches: Vec<_> = region.batches().map(|batch| outlook::outlooks(batch, step)).collect();
        let outlooks = batches.as_flattened();

        let mut layers = Layers::new(width * height);
        let is_close = step <= LAST_STEP_WITH_PATCHES;
        let mut sampler = Sampler::new(&self.geography);
        for row in 0..height {
            for column in 0..width {
                let (at, x, y) =
                    ((row + 1) * (width + 2) + column + 1, first[0] + column as i64, first[1] + row as i64);
                let Outlook { mut ground, site, range, belt, wet, water, .. } = outlooks[at];
                let grain = if is_close { grain(x, y, step) } else { 0 };
                let mut tiles = [
                    self.washes.props(site, is_close, grain),
                    None,
                    self.washes.veil(Veil::Water(water), wet),
                ];
                if range > 0.0 {
                    // Some squares happen to hold more snow than others, the more so the smaller they are.
                    let luck = (fraction(hash(GRAIN_SALT, x, y)) - 0.5) * (0.3 + 80.0 / step as f32);
                    tiles[1] = self.washes.veil(Veil::Range { belt: belt + luck }, range);
                } else if ground >= Ground::Meadow {
                    let around = [at - 1, at + 1, at - width - 2, at + width + 2]
                        .map(|at| outlooks[at].relief.max(0.5));
                    tiles[1] = self.washes.veil(Veil::Cliffs, cliff_share(around, step));
                }
                if is_close && site.step == Ground::Meadow {
                    let [x, y] = [x, y].map(|at| at * i64::from(step) + i64::from(step / 2));
                    match sampler.plot(x, y) {
                        Some(Plot::Built(slice)) => tiles = [None, None, self.art.tile(slice)],
                        Some(Plot::Lane) => (ground, tiles) = (Ground::Dirt, [None; 3]),
                        Some(Plot::Green) => tiles[0] = None,
                        None => {}
                    }
                }
                let index = row * width + column;
                layers.ground[index] = Some(self.art.terrain(ground));
                layers.props.iter_mut().zip(tiles).for_each(|(layer, tile)| layer[index] = tile);
            }
        }
        layers
    }
}

/// Small squares have more or fewer trees by chance, which gives a forest its texture.
fn grain(x: i64, y: i64, step: u32) -> usize {
    let bits = hash(GRAIN_SALT, x, y);
    if fraction(bits) * step as f32 > 1.6 { 0 } else { 1 + (bits >> 63) as usize }
}

/// The share of a square that is cliff, from the relief of its neighbours. Cliffs that face south show their whole
/// height.
fn cliff_share([west, east, north, south]: [f32; 4], step: u32) -> f32 {
    let (across, down) = ((east - west).abs(), north - south);
    let depth = 0.22 * across + if down > 0.0 { 0.6 * down } else { -0.1 * down };
    depth / (2 * step) as f32
}
