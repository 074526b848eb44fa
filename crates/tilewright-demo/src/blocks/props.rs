//! The land's trees, rocks and buildings in blocks.

use super::material::Material;
use super::site::{Site, ground_height};
use crate::land::Sampler;
use crate::prop::{Prop, Slice};

/// No block of a prop is further from its foot.
pub const REACH: i64 = 4;
/// A crown of blocks covers several of the map's trees, so only one in this many is built.
const THINNING: u16 = 5;

/// Adds what has its foot in cell `x`, `y`.
pub fn build(site: &mut Site, sampler: &mut Sampler, x: i64, y: i64) {
    let Some(Slice { prop, variant, column: 0 }) = sampler.foot(x, y) else { return };
    // A crown would grow through the roofs.
    let is_by_hamlet = |sampler: &mut Sampler| {
        [[-2, 0], [2, 0], [0, -2], [0, 2], [0, 4]]
            .iter()
            .any(|[dx, dy]| sampler.plot(x + dx, y + dy).is_some())
    };
    let is_left_out = !variant.is_multiple_of(THINNING) || is_by_hamlet(sampler);
    let ground = ground_height(sampler, x, y);
    let mut put = |[dx, dy, dz]: [i64; 3], material| site.put(x + dx, y + dy, ground + dz, material);
    let growth = i64::from(variant >> 8) % 3;
    match prop {
        Prop::Cottage => house(&mut put, 4),
        Prop::Farmhouse => house(&mut put, 5),
        Prop::Fence => put([0; 3], Material::Fence),
        Prop::Wheat => put([0; 3], Material::Wheat),
        Prop::Cabbages => put([0; 3], Material::BirchLeaves),
        Prop::Well => put([0; 3], Material::Stone),
        _ if is_left_out => {}
        Prop::Oak | Prop::Palm => broadleaf(&mut put, 4 + growth, Material::Log, Material::Leaves),
        Prop::Birch => broadleaf(&mut put, 5 + growth, Material::BirchLog, Material::BirchLeaves),
        Prop::Maple => broadleaf(&mut put, 4 + growth, Material::Log, Material::MapleLeaves),
        Prop::Cherry => broadleaf(&mut put, 4, Material::Log, Material::Blossom),
        Prop::Pine | Prop::SnowyPine => conifer(&mut put, 6 + growth),
        Prop::Bush => put([0; 3], Material::Leaves),
        Prop::Boulder | Prop::SnowyBoulder => put([0; 3], Material::Stone),
        Prop::Spire | Prop::SnowySpire => (0..2 + growth).for_each(|z| put([0, 0, z], Material::Stone)),
        _ => {}
    }
}

type Put<'a> = &'a mut dyn FnMut([i64; 3], Material);

fn broadleaf(put: Put, trunk: i64, bark: Material, leaves: Material) {
    (0..trunk).for_each(|z| put([0, 0, z], bark));
    for (z, squared_radius) in (trunk - 2..).zip([5, 5, 2, 1]) {
        disc(put, z, squared_radius, leaves);
    }
}

fn conifer(put: Put, height: i64) {
    (0..height - 1).for_each(|z| put([0, 0, z], Material::Log));
    for (z, squared_radius) in (2..=height).rev().zip([0, 1, 1, 4, 2, 5, 5]) {
        disc(put, z, squared_radius, Material::Needles);
    }
}

fn disc(put: Put, z: i64, squared_radius: i64, material: Material) {
    let square = (-2..=2).flat_map(|y| (-2..=2).map(move |x| (x, y)));
    square.filter(|&(x, y)| x * x + y * y <= squared_radius).for_each(|(x, y)| put([x, y, z], material));
}

/// A hollow house, four blocks deep, that starts a block west of its foot and has its door to the south.
fn house(put: Put, width: i64) {
    for (x, y) in (-3..=0).flat_map(|y| (-1..width - 1).map(move |x| (x, y))) {
        let (is_end, is_front_or_back) = (x == -1 || x == width - 2, y == -3 || y == 0);
        for z in -2..3 {
            match (is_end, is_front_or_back, z) {
                (.., ..0) => put([x, y, z], Material::Stone),
                (false, false, _) => {}
                (.., 0..2) if (x, y) == (0, 0) => {}
                (true, true, _) => put([x, y, z], Material::Log),
                (.., 1) => put([x, y, z], Material::Glass),
                _ => put([x, y, z], Material::Planks),
            }
        }
        (3..if is_front_or_back { 4 } else { 5 }).for_each(|z| put([x, y, z], Material::Roof));
    }
}
