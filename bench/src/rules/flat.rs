//! The baseline: each rule is tested at each cell of a flat array, with the cheapest tests first.
//!
//! It shares only the hash and the noise with the library, and its result is a plain list.

use tilewright::{Checker, Rules};
use tilewright_core::area::Area;
use tilewright_core::store::{NoiseField, RuleRecipe, Test, roll, rules_recipe};

#[expect(dead_code, reason = "a game would draw them")]
pub struct PlacedTile {
    pub index: u32,
    cell: [i16; 2],
    offset: [i16; 2],
    flips: u8,
}

/// One cell of a pattern, with a bit for each number that passes.
struct Probe {
    step: [i64; 2],
    passing: u64,
}

/// The centre comes first, since it fails most often.
fn probes(rule: &RuleRecipe, flips: i32) -> Vec<Probe> {
    let probe = |test: &Test| {
        let among = test.numbers.iter().fold(0u64, |bits, number| bits | 1 << number);
        let step =
            [0, 1].map(|axis| i64::from(if flips >> axis & 1 == 1 { -test.at[axis] } else { test.at[axis] }));
        Probe { step, passing: if test.is_among { among } else { !among } }
    };
    let mut probes = Vec::from_iter(rule.tests.iter().map(probe));
    probes.sort_by_key(|it| (it.step[0].abs() + it.step[1].abs(), it.step));
    probes
}

fn is_on_lattice(rule: &RuleRecipe, x: i64, y: i64) -> bool {
    let ([across, down], [right, below]) = (rule.modulo.map(i64::from), rule.phase.map(i64::from));
    match rule.checker {
        _ if rule.modulo == [1, 1] => true,
        Checker::Horizontal => (y - below) % down == 0 && (x + y / down % 2) % across == 0,
        Checker::Vertical => (x - right) % across == 0 && (y + x / across % 2) % down == 0,
        _ => (x - right) % across == 0 && (y - below) % down == 0,
    }
}

/// `numbers` is a square, and each is less than 64.
pub fn derive(rules: &Rules, numbers: &[u32], side: i64) -> Vec<PlacedTile> {
    let (recipe, area) = (rules_recipe(rules), Area::new(0, 0, side, side));
    let (mut placed, mut is_closed) = (Vec::new(), vec![false; numbers.len()]);
    for rule in recipe.rules.iter().filter(|rule| rule.group.is_none_or(|group| recipe.groups[group].1)) {
        let key = |flips| Vec::from_iter(probes(rule, flips).iter().map(|it| (it.step, it.passing)));
        let allowed: i32 =
            [1, 2].into_iter().zip(rule.flips).filter(|it| it.1 && key(it.0) != key(0)).map(|it| it.0).sum();
        let variants =
            Vec::from_iter((0..4).filter(|flips| flips & !allowed == 0).map(|it| (it, probes(rule, it))));
        let (seed, percent) = (rule.seed.wrapping_add(recipe.seed), (rule.chance * 100.0).ceil() as u32);
        let noise = rule.noise.map(|noise| NoiseField::new(noise, recipe.seed, area, 1));
        let may_hide = rule.offset == [0; 2] && rule.random_offset == [[0; 2]; 2] && rule.opacity >= 1.0;
        for (y, row) in (0..).zip(is_closed.chunks_exact_mut(side as usize)) {
            for (x, is_closed) in (0..).zip(row).filter(|(_, is_closed)| !**is_closed) {
                let passes = |probe: &Probe| {
                    let (x, y) = (x + probe.step[0], y + probe.step[1]);
                    let number = if area.contains(x, y) {
                        Some(numbers[(y * side + x) as usize])
                    } else {
                        rule.outside
                    };
                    number.is_some_and(|number| probe.passing >> number & 1 == 1)
                };
                for &(flips, _) in variants.iter().filter(|(_, probes)| probes.iter().all(passes)) {
                    if !is_on_lattice(rule, x, y)
                        || (percent < 100 && roll(seed, x, y, 100) >= percent)
                        || noise.as_ref().is_some_and(|noise| noise.is_negative(x, y))
                    {
                        break;
                    }
                    let pick = |seed, count| if count == 1 { 0 } else { roll(seed, x, y, count) };
                    let choice =
                        &rule.choices[pick(seed.wrapping_add(flips), rule.choices.len() as u32) as usize];
                    let offset = [(0, flips), (1, 1)].map(|(axis, salt)| {
                        let [least, most] = rule.random_offset[axis];
                        (rule.offset[axis]
                            + least
                            + pick(seed.wrapping_add(salt), most.abs_diff(least) + 1) as i32)
                            as i16
                    });
                    placed.extend(choice.tiles.iter().map(|&(index, [right, down])| PlacedTile {
                        index,
                        cell: [x as i16 + right as i16, y as i16 + down as i16],
                        offset,
                        flips: flips as u8,
                    }));
                    *is_closed |= rule.break_on_match || (may_hide && choice.is_opaque);
                    if rule.break_on_match {
                        break;
                    }
                }
            }
        }
    }
    placed
}
