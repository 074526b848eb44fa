//! Which prop has its foot in a cell.

use super::Sampler;
use super::hamlet::Plot;
use super::sampler::Site;
use crate::ground::Ground;
use crate::prop::{Prop, Slice};
use crate::random::{ease, fraction, hash};

/// Forests thicken from a moisture of 0 up to this.
pub const DENSEST_FOREST: f32 = 0.13;
/// Slots for large props to a cell.
pub const SLOT_DENSITY: f32 = 0.4;

const LARGE_SALT: u64 = 0x7472_6565;
const SLOT_SALT: u64 = 0x736c_6f74;
const SMALL_SALT: u64 = 0x7475_6674;

impl Sampler<'_> {
    pub fn foot(&mut self, x: i64, y: i64) -> Option<Slice> {
        let plot = if self.site(x, y).step == Ground::Meadow { self.plot(x, y) } else { None };
        match plot {
            Some(Plot::Built(slice)) => Some(slice),
            Some(Plot::Lane) => {
                let bits = hash(self.geography.seed ^ SMALL_SALT, x, y);
                (bits >> 63 == 0).then_some(Slice { prop: Prop::Ruts, variant: bits as u16, column: 0 })
            }
            Some(Plot::Green) => self.small_prop(x, y),
            None => self.large_prop(x, y).or_else(|| self.small_prop(x, y)),
        }
    }

    /// Props two cells wide stand in slots, so that none can cut another.
    fn large_prop(&mut self, x: i64, y: i64) -> Option<Slice> {
        let column = slot_column(x, y)?;
        let left = x - column;
        let bits = hash(self.geography.seed ^ LARGE_SALT, left, y);
        let site = self.site(left, y);
        let prop = large_prop_for(site, fraction(bits), fraction(bits >> 16))?;
        let footing = [(1, 0), (0, -1), (1, -1), (0, 1), (1, 1)];
        let has_room =
            footing.iter().all(|&(right, down)| self.site(left + right, y + down).step == site.step)
                && self.plot(left + 1 - column, y).is_none();
        has_room.then_some(Slice { prop, variant: (bits >> 32) as u16, column: column as u8 })
    }

    fn small_prop(&mut self, x: i64, y: i64) -> Option<Slice> {
        let bits = hash(self.geography.seed ^ SMALL_SALT, x, y);
        let site = self.site(x, y);
        let prop = small_prop_for(site, fraction(bits))?;
        let has_room = match prop {
            Prop::Reeds | Prop::Lilies => true,
            _ if site.step < Ground::Lagoon => true,
            _ => self.is_level(x, y, site.step),
        };
        has_room.then_some(Slice { prop, variant: (bits >> 32) as u16, column: 0 })
    }
}

/// Which half of a slot a cell is, if any. Each run of five cells has two slots and a gap somewhere among
/// them, as slots laid like bricks would line a dense forest up in diagonals.
#[inline]
fn slot_column(x: i64, y: i64) -> Option<i64> {
    let along = x + 2 * y;
    let (run, position) = (along.div_euclid(5), along.rem_euclid(5));
    let gap = 2 * (hash(SLOT_SALT, run, y) % 3) as i64;
    (position != gap).then_some((position - i64::from(position > gap)) & 1)
}

/// Picks by `roll`, from 0 to 1, among props with these chances. What they leave over is nothing.
#[inline]
fn pick<const N: usize>(mut roll: f32, chances: [(Prop, f32); N]) -> Option<Prop> {
    for (prop, chance) in chances {
        if roll < chance {
            return Some(prop);
        }
        roll -= chance;
    }
    None
}

pub fn large_prop_for(site: Site, roll: f32, species_roll: f32) -> Option<Prop> {
    let forest = 0.022 + 0.74 * ease(0.0, DENSEST_FOREST, site.moisture);
    let outcrop = 0.5 * ease(0.0, 0.7, site.patch);
    match site.step {
        Ground::Shelf => pick(roll, [(Prop::Boat, 0.005)]),
        Ground::Beach if site.warmth > -0.15 && !site.riverside => {
            pick(roll, [(Prop::Palm, 0.08 + 0.3 * site.patch)])
        }
        Ground::Meadow => pick(roll, [(species(site, 0.0, species_roll), forest), (Prop::Boulder, 0.002)]),
        Ground::Hill => {
            pick(roll, [(species(site, 0.6, species_roll), forest + 0.03), (Prop::Boulder, 0.008)])
        }
        Ground::Upland => {
            pick(roll, [(Prop::Pine, 0.6 * forest + 0.12 + 0.6 * outcrop), (Prop::Boulder, 0.02)])
        }
        Ground::Scree => pick(roll, [(Prop::Pine, 0.3 * forest + 0.16), (Prop::Boulder, 0.05)]),
        Ground::Rock | Ground::Ridge => {
            pick(roll, [(Prop::Pine, 0.1 * forest + 0.03), (Prop::Boulder, 0.06), (Prop::Spire, outcrop)])
        }
        Ground::Crag | Ground::Snowfield => {
            pick(roll, [(Prop::SnowyPine, 0.07), (Prop::SnowyBoulder, 0.04), (Prop::SnowySpire, outcrop)])
        }
        Ground::Glacier | Ground::Summit => {
            pick(roll, [(Prop::SnowyBoulder, 0.02), (Prop::SnowySpire, 0.05 + outcrop)])
        }
        _ => None,
    }
}

/// Trees of a kind stand in groves, with a few strays.
fn species(site: Site, chill: f32, roll: f32) -> Prop {
    let grove = site.patch + 0.7 * (roll - 0.5);
    if site.warmth - chill + 0.4 * grove < -0.3 {
        return Prop::Pine;
    }
    match grove {
        // Maples gather where the broadleaves give way to conifers.
        0.68.. if site.warmth < 0.1 => Prop::Maple,
        0.3.. => Prop::Birch,
        ..-0.4 if site.moisture < 0.05 => Prop::Cherry,
        _ => Prop::Oak,
    }
}

pub fn small_prop_for(site: Site, roll: f32) -> Option<Prop> {
    use Prop::*;
    let (bright, dim) = (ease(0.3, 0.8, site.patch), ease(-0.4, -0.85, site.patch));
    match site.step {
        Ground::Lagoon if site.riverside => {
            pick(roll, [(Reeds, 0.04 + 0.6 * dim), (Lilies, 0.03 + 0.5 * bright), (Sparkle, 0.1)])
        }
        Ground::Lagoon => pick(roll, [(Reef, 0.006 + 0.2 * dim), (Sparkle, 0.16)]),
        Ground::Shallows => pick(roll, [(Sparkle, 0.06), (Wave, 0.12)]),
        step if step.is_water() => pick(roll, [(Wave, 0.13 + 0.22 * bright), (Sparkle, 0.01)]),
        Ground::Beach => pick(roll, [(Ripples, 0.45), (Shell, 0.035), (Stone, 0.012)]),
        Ground::Meadow | Ground::Hill | Ground::Upland if site.moisture > 0.0 => {
            pick(roll, [(Bush, 0.11), (Mushrooms, 0.025), (Stone, 0.01), (Tuft, 0.5)])
        }
        Ground::Meadow | Ground::Hill | Ground::Upland => {
            let (daisies, poppies) = (0.02 + 0.35 * bright, 0.006 + 0.4 * dim);
            pick(roll, [(Bush, 0.014), (Stone, 0.006), (Flowers, daisies), (Poppies, poppies), (Tuft, 0.45)])
        }
        Ground::Scree => pick(roll, [(Stone, 0.06), (Pebbles, 0.3), (Tuft, 0.25)]),
        Ground::Rock | Ground::Ridge | Ground::Crag => pick(roll, [(Stone, 0.07), (Pebbles, 0.5)]),
        _ => pick(roll, [(Drift, 0.55), (Stone, 0.012)]),
    }
}
