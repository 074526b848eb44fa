//! A rectangle of the land in blocks: its heights, soil and water.

use tilewright::Cell;

use super::material::Material;
use super::props::{self, REACH};
use crate::ground::Ground;
use crate::land::{Geography, Sampler};
use crate::random::ease;

/// The number of layers.
pub const HEIGHT: usize = 96;
/// The height of the water's surface.
const SEA: i64 = 12;
/// The ground stops this high, which leaves room for a tree.
const HIGHEST_GROUND: i64 = HEIGHT as i64 - 10;

pub struct Site {
    origin: [i64; 2],
    size: [usize; 2],
    /// The blocks by z, y and x, up to the highest block.
    blocks: Vec<Option<Material>>,
}

impl Site {
    /// A far view, whose `step` is above 1, has only the ground.
    pub fn build(geography: &Geography, origin: Cell, size: [usize; 2], step: u32) -> Self {
        let [left, top] = [origin.x, origin.y].map(i64::from);
        let mut site = Self { origin: [left, top], size, blocks: Vec::new() };
        let (mut sampler, [width, height]) = (Sampler::new(geography), size.map(|side| side as i64));
        for (i, j) in (0..height).flat_map(|j| (0..width).map(move |i| (i, j))) {
            let (x, y) = (left + i * i64::from(step), top + j * i64::from(step));
            site.lay_ground(left + i, top + j, sampler.ground(x, y), ground_height(&mut sampler, x, y));
        }
        if step == 1 {
            // Props are built in reading order, so that those which overlap do so alike however the world is cut.
            for y in top - REACH..top + height + REACH {
                (left - REACH..left + width + REACH)
                    .for_each(|x| props::build(&mut site, &mut sampler, x, y));
            }
        }
        site
    }

    /// Each layer's blocks in reading order, from the bottom up to the highest that has any.
    pub fn slabs(&self) -> impl Iterator<Item = &[Option<Material>]> {
        self.blocks.chunks((self.size[0] * self.size[1]).max(1))
    }

    /// Puts a block where there is none yet. Places outside the site are left out.
    #[inline]
    pub fn put(&mut self, x: i64, y: i64, z: i64, material: Material) {
        let [i, j, z] = [x - self.origin[0], y - self.origin[1], z].map(|at| at as usize);
        let [width, height] = self.size;
        if i < width && j < height && z < HEIGHT {
            if self.blocks.len() <= z * width * height {
                self.blocks.resize((z + 1) * width * height, None);
            }
            self.blocks[(z * height + j) * width + i].get_or_insert(material);
        }
    }

    fn lay_ground(&mut self, x: i64, y: i64, ground: Ground, height: i64) {
        let (surface, soil) = surface_materials(ground);
        for z in 0..height.max(SEA) {
            let material = match height - z {
                ..=0 => Material::Water,
                1 => surface,
                2..=3 => soil,
                _ => Material::Stone,
            };
            self.put(x, y, z, material);
        }
    }
}

/// The number of solid blocks in a cell, without its prop.
pub fn ground_height(sampler: &mut Sampler, x: i64, y: i64) -> i64 {
    let (ground, climate) = (sampler.ground(x, y), sampler.climate(x, y));
    if ground.is_water() {
        let depth =
            (1.0 - 0.2 * climate.inland).clamp(if ground == Ground::Lagoon { 1.0 } else { 2.0 }, 10.0);
        return SEA - depth as i64;
    }
    // Meadows roll gently, and each terrace above them is a steep slope.
    let shore = 3.0 * ease(2.0, 40.0, climate.inland.min(climate.river.abs()));
    let relief = 2.0 * climate.relief.clamp(0.0, 1.0) + 5.5 * (climate.relief - 1.0).max(0.0);
    (SEA + 1 + (shore + relief) as i64).min(HIGHEST_GROUND)
}

/// The top block, and the two under it.
fn surface_materials(ground: Ground) -> (Material, Material) {
    use Ground::*;
    match ground {
        Abyss | DeepSea | Sea | Scree | RockGravel | RidgeGravel => (Material::Gravel, Material::Stone),
        Shelf | Shallows | Lagoon | Beach => (Material::Sand, Material::Sand),
        Meadow | Hill | Upland => (Material::Grass, Material::Dirt),
        DryGrass | Steppe | ScreeMoss => (Material::DryGrass, Material::Dirt),
        LushGrass | ForestFloor | HillGrass | HillForest | UplandGrass => {
            (Material::LushGrass, Material::Dirt)
        }
        Dirt => (Material::Dirt, Material::Dirt),
        Rock | Ridge | Crag => (Material::Stone, Material::Stone),
        CragSnow | Snowfield | Glacier | Summit => (Material::Snow, Material::Stone),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{SEED, START};

    #[test]
    fn a_block_is_the_same_however_the_world_is_cut() {
        let geography = Geography::new(SEED);
        let site = |x: usize, y: usize, size| {
            Site::build(&geography, Cell::new(START.x - 64 + x as i32, START.y - 64 + y as i32), size, 1)
        };
        let whole = site(0, 0, [128; 2]);
        assert!([Material::Log, Material::Roof].iter().all(|&it| whole.blocks.contains(&Some(it))));
        for (left, top) in (0..128).step_by(16).flat_map(|y| (0..128).step_by(16).map(move |x| (x, y))) {
            let part = site(left, top, [16; 2]);
            for (x, y, z) in (0..16 * 16 * HEIGHT).map(|at| (at % 16, at / 16 % 16, at / 256)) {
                let at = |site: &Site, x: usize, y: usize| {
                    site.blocks.get((z * site.size[1] + y) * site.size[0] + x).copied().flatten()
                };
                assert_eq!(at(&part, x, y), at(&whole, left + x, top + y), "at {x},{y},{z} of {left},{top}");
            }
        }
    }
}
