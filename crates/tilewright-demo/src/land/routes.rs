//! Where creatures live, and the few cells that each one walks.

use super::Sampler;
use super::hamlet::Plot;
use crate::ground::Ground;
use crate::random::{fraction, hash};
use crate::species::Species;

/// Each square of this many cells a side is home to at most one creature.
pub const RANGE: i64 = 4;
/// The most cells that a creature goes from its home.
pub const MAX_ROUTE: i64 = 7;
const SALT: u64 = 0x726f_616d;

pub struct Route {
    pub species: Species,
    /// Each touches the one before. There are at least two.
    pub cells: Vec<[i64; 2]>,
    /// Random bits for the creature's other choices.
    pub bits: u64,
}

impl Sampler<'_> {
    /// The route of the creature whose home is in the square numbered `column`, `row`, if there is one.
    pub fn route(&mut self, column: i64, row: i64) -> Option<Route> {
        let bits = hash(self.geography.seed ^ SALT, column, row);
        let home = [column * RANGE + (bits >> 16) as i64 % RANGE, row * RANGE + (bits >> 24) as i64 % RANGE];
        let species = self.species_at(home, fraction(bits))?;
        let step = self.site(home[0], home[1]).step;
        let mut cells = vec![Some(home).filter(|&home| self.is_open(home, step))?];
        for leg in 0..MAX_ROUTE {
            // Mostly sideways, which is how they are drawn.
            const WAYS: [[i64; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [1, 0], [-1, 0], [0, -1], [-1, 0], [1, 0]];
            let ([x, y], first) = (cells[cells.len() - 1], (hash(bits, leg, 0) % WAYS.len() as u64) as usize);
            let mut around =
                WAYS.iter().cycle().skip(first).take(WAYS.len()).map(|way| [x + way[0], y + way[1]]);
            let Some(next) = around.find(|&next| !cells.contains(&next) && self.is_open(next, step)) else {
                break;
            };
            cells.push(next);
        }
        (cells.len() > 1).then_some(Route { species, cells, bits })
    }

    /// The species that lives in a cell, if any. `roll` is a random number from 0 to 1.
    fn species_at(&mut self, [x, y]: [i64; 2], roll: f32) -> Option<Species> {
        let site = self.site(x, y);
        let (species, chance) = match site.step {
            Ground::Shallows if site.riverside => (Species::Duck, 0.7),
            Ground::Beach => (Species::Crab, 0.4),
            Ground::Meadow if matches!(self.plot(x, y), Some(Plot::Lane)) => (Species::Villager, 1.0),
            Ground::Meadow if self.plot(x, y).is_some() => (Species::Hen, 0.7),
            Ground::Meadow | Ground::Hill if site.moisture > 0.02 => {
                (if site.patch > 0.0 { Species::Deer } else { Species::Fox }, 0.45)
            }
            Ground::Meadow | Ground::Hill => (Species::Sheep, 0.12 + site.patch),
            Ground::Upland | Ground::Scree | Ground::Rock | Ground::Ridge => (Species::Goat, 0.4),
            _ => return None,
        };
        (roll < chance).then_some(species)
    }

    /// Whether the cell is on `step`, away from its edge, and has nothing standing in it.
    fn is_open(&mut self, [x, y]: [i64; 2], step: Ground) -> bool {
        let is_level = match step {
            Ground::Shallows => self.site(x, y).step == step,
            _ => self.site(x, y).step == step && self.is_level(x, y, step),
        };
        is_level && self.foot(x, y).is_none_or(|foot| !foot.prop.stands())
    }
}
