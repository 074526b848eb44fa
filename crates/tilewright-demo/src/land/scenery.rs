//! Which prop has its foot in a cell.

use super::Survey;
use super::hamlet::Plot;
use super::survey::Site;
use crate::chance::{ease, fraction, hash};
use crate::ground::Ground;
use crate::prop::{Prop, Slice};

const LARGE_SALT: u64 = 0x7472_6565;
const SMALL_SALT: u64 = 0x7475_6674;

impl Survey<'_> {
    pub fn foot(&mut self, x: i64, y: i64) -> Option<Slice> {
        match self.plot(x, y) {
            Some(Plot::Built(slice)) => Some(slice),
            Some(Plot::Lane) => None,
            Some(Plot::Green) => self.small_prop(x, y),
            None => self.large_prop(x, y).or_else(|| self.small_prop(x, y)),
        }
    }

    /// Props two cells wide stand in slots laid like bricks, so that none can cut another.
    fn large_prop(&mut self, x: i64, y: i64) -> Option<Slice> {
        let column = (x + y) & 1;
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

fn large_prop_for(site: Site, roll: f32, species_roll: f32) -> Option<Prop> {
    let forest = 0.012 + 0.62 * ease(0.0, 0.14, site.moisture);
    match site.step {
        Ground::Shelf => pick(roll, [(Prop::Boat, 0.002)]),
        Ground::Beach if site.warmth > 0.0 && !site.riverside => pick(roll, [(Prop::Palm, 0.2 * site.patch)]),
        Ground::Meadow => pick(roll, [(species(site, 0.0, species_roll), forest), (Prop::Boulder, 0.002)]),
        Ground::Hill => {
            pick(roll, [(species(site, 0.6, species_roll), forest + 0.03), (Prop::Boulder, 0.008)])
        }
        Ground::Upland => pick(roll, [(Prop::Pine, 0.7 * forest + 0.08), (Prop::Boulder, 0.02)]),
        Ground::Scree => pick(roll, [(Prop::Pine, 0.3 * forest + 0.06), (Prop::Boulder, 0.05)]),
        Ground::Rock => pick(roll, [(Prop::SnowyPine, 0.1 * forest + 0.02), (Prop::Boulder, 0.07)]),
        Ground::Crag | Ground::Snowfield => pick(roll, [(Prop::SnowyPine, 0.05), (Prop::SnowyBoulder, 0.05)]),
        Ground::Glacier | Ground::Summit => pick(roll, [(Prop::SnowyBoulder, 0.03)]),
        _ => None,
    }
}

/// Trees of a kind stand in groves, with a few strays.
fn species(site: Site, chill: f32, roll: f32) -> Prop {
    let grove = site.patch + 0.7 * (roll - 0.5);
    if site.warmth - chill + 0.25 * grove < -0.3 {
        return Prop::Pine;
    }
    match grove {
        0.78.. => Prop::Maple,
        0.35.. => Prop::Birch,
        ..-0.55 if site.moisture < 0.05 => Prop::Cherry,
        _ => Prop::Oak,
    }
}

fn small_prop_for(site: Site, roll: f32) -> Option<Prop> {
    use Prop::*;
    let (bright, dim) = (ease(0.3, 0.8, site.patch), ease(-0.4, -0.85, site.patch));
    match site.step {
        Ground::Lagoon if site.riverside => {
            pick(roll, [(Reeds, 0.5 * dim), (Lilies, 0.3 * bright), (Sparkle, 0.1)])
        }
        Ground::Lagoon => pick(roll, [(Reef, 0.14 * dim), (Sparkle, 0.16)]),
        Ground::Shallows => pick(roll, [(Sparkle, 0.06), (Wave, 0.12)]),
        step if step.is_water() => pick(roll, [(Wave, 0.1 + 0.16 * bright), (Sparkle, 0.01)]),
        Ground::Beach => pick(roll, [(Ripples, 0.45), (Shell, 0.035), (Stone, 0.012)]),
        Ground::Meadow | Ground::Hill | Ground::Upland if site.moisture > 0.0 => {
            pick(roll, [(Bush, 0.11), (Mushrooms, 0.025), (Stone, 0.01), (Tuft, 0.5)])
        }
        Ground::Meadow | Ground::Hill | Ground::Upland => {
            let (daisies, poppies) = (0.02 + 0.35 * bright, 0.004 + 0.3 * dim);
            pick(roll, [(Bush, 0.014), (Stone, 0.006), (Flowers, daisies), (Poppies, poppies), (Tuft, 0.45)])
        }
        Ground::Scree => pick(roll, [(Stone, 0.06), (Pebbles, 0.3), (Tuft, 0.25)]),
        Ground::Rock | Ground::Crag => pick(roll, [(Stone, 0.07), (Pebbles, 0.5)]),
        _ => pick(roll, [(Drift, 0.4), (Stone, 0.012)]),
    }
}
