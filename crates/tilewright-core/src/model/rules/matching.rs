//! Where each rule matches.

use super::Checker;
use super::planes::{Planes, Window, is_clear, plane_where};
use super::program::{Compiled, Program, SHORTCUT_BLOCK};
use super::random::{NoiseField, roll};
use super::recipe::RuleRecipe;
use crate::basics::area::Area;
use crate::model::art::random::hash;

/// What rules read. Its areas count steps.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub window: Window,
    pub numbers: &'a [u32],
    /// The mask's words in the window.
    pub mask: Option<&'a [u32]>,
    /// The cells from one number to the next: 1, or more for a far view.
    pub step: u32,
}

/// The matches of one rule.
pub(super) struct Matches<'a> {
    pub rule: &'a Compiled,
    /// The cells at which any variant matches.
    pub any: Vec<u64>,
    /// One plane for each variant, of which only the cells of `any` count.
    pub variants: Vec<u64>,
}

/// The samples that lie in `cells`, if there is one at every `step` cells.
pub(crate) fn in_steps(cells: Area, step: u32) -> Area {
    let up = |edge: i64| (edge + i64::from(step) - 1) >> step.trailing_zeros();
    Area { x0: up(cells.x0), y0: up(cells.y0), x1: up(cells.x1), y1: up(cells.y1) }
}

impl Program {
    /// The rules that match within `origins`, from the top down.
    pub(super) fn matches(&self, origins: Area, input: Input) -> Vec<Matches<'_>> {
        let Input { window, numbers, mask, step } = input;
        let planes = Planes::new(self, window, numbers, in_steps(self.source_cells, step));
        // The cells at which later rules are still tried.
        let mut open = window.plane_of(origins);
        mask.into_iter().for_each(|mask| and(&mut open, &plane_where(mask, |word| word == 0)));
        if self.is_sparse {
            and(&mut open, &planes.near_numbers());
        }
        // Between far samples an edge is `step` times as thick as it should be, so only one in `step` may see it.
        let blind = (step > 1).then(|| {
            let mut blind = open.clone();
            window.retain(&mut blind, |x, y| !hash(x, y).is_multiple_of(step.into()));
            blind
        });

        let (mut all, words) = (Vec::new(), window.words());
        let (mut any, mut variants) = (vec![0; words], vec![0; 4 * words]);
        for rule in &self.rules {
            let (recipe, mut is_found) = (&self.recipe.rules[rule.index], false);
            let variants = &mut variants[..rule.variants.len() * words];
            any.fill(0);
            for (variant, found) in rule.variants.iter().zip(variants.chunks_exact_mut(words)) {
                if !planes.test(&variant.tests, &open, blind.as_deref(), found) {
                    found.fill(0);
                    continue;
                }
                let taken = if recipe.break_on_match { u64::MAX } else { 0 };
                for (found, any) in found.iter_mut().zip(&mut any) {
                    *found &= !(*any & taken);
                    *any |= *found;
                }
                is_found = true;
            }
            if is_found && self.filter_by_position(rule, origins, input, &mut any) {
                let matches = Matches { rule, any: any.clone(), variants: variants.to_vec() };
                close(&mut open, recipe, &matches, window);
                all.push(matches);
                if is_clear(&open) {
                    break;
                }
            }
        }
        all
    }

    /// Keeps the cells at which a rule is tried at all, with the cheapest checks first. Says whether any are left.
    fn filter_by_position(&self, rule: &Compiled, origins: Area, input: Input, cells: &mut [u64]) -> bool {
        let (recipe, window) = (&self.recipe.rules[rule.index], input.window);
        if recipe.modulo != [1, 1] {
            and(cells, &lattice(recipe, origins, window));
        }
        if recipe.chance < 1.0 {
            let percent = (recipe.chance * 100.0).ceil() as u32;
            window.retain(cells, |x, y| roll(rule.seed, x, y, 100) < percent);
        }
        if let Some(noise) = recipe.noise.filter(|_| !is_clear(cells)) {
            let field = NoiseField::new(noise, self.recipe.seed, origins, input.step);
            window.retain(cells, |x, y| !field.is_negative(x, y));
        }
        let radius = i64::from(recipe.shortcut_radius.unwrap_or(0));
        let inner = self.source_cells.grown(-radius, -radius);
        if !rule.needed_nearby.is_empty() && input.step == 1 && !inner.covers(origins) {
            let has_all =
                |x, y| rule.needed_nearby.iter().all(|&set| self.is_nearby(set, x, y, radius, input));
            window.retain(cells, |x, y| inner.contains(x, y) || has_all(x, y));
        }
        !is_clear(cells)
    }

    /// Whether a number of the set lies in one of the blocks under a pattern.
    fn is_nearby(&self, set: usize, x: i64, y: i64, radius: i64, input: Input) -> bool {
        let (cells, window) = (self.source_cells, input.window.area);
        let start = |at: i64, first: i64| first + (at - first).max(0) / SHORTCUT_BLOCK * SHORTCUT_BLOCK;
        let blocks = Area {
            x0: start(x - radius, cells.x0),
            y0: start(y - radius, cells.y0),
            x1: start(x + radius, cells.x0) + SHORTCUT_BLOCK,
            y1: start(y + radius, cells.y0) + SHORTCUT_BLOCK,
        };
        let mut numbers =
            blocks.intersection(window).points().map(|(x, y)| input.numbers[window.index(x, y)]);
        numbers.any(|number| self.sets[set].binary_search(&number).is_ok())
    }
}

fn and(plane: &mut [u64], other: &[u64]) {
    plane.iter_mut().zip(other).for_each(|(word, other)| *word &= other);
}

/// The cells of `area` that a rule's modulo allows.
fn lattice(rule: &RuleRecipe, area: Area, window: Window) -> Vec<u64> {
    let (mut plane, ranges) = (vec![0; window.words()], [area.x0..area.x1, area.y0..area.y1]);
    let every = |axis: usize, phase: i64| {
        let (range, modulo) = (&ranges[axis], rule.modulo[axis]);
        (range.start + (phase - range.start).rem_euclid(modulo.into())..range.end).step_by(modulo as usize)
    };
    // Lines are rows, unless it is columns that are staggered.
    let (across, along) = if rule.checker == Checker::Vertical { (0, 1) } else { (1, 0) };
    for line in every(across, rule.phase[across].into()) {
        let phase = match rule.checker {
            Checker::None => rule.phase[along].into(),
            _ => -(line.div_euclid(rule.modulo[across].into()) & 1),
        };
        for at in every(along, phase) {
            let (x, y) = if across == 0 { (line, at) } else { (at, line) };
            window.set(&mut plane, x, y);
        }
    }
    plane
}

/// Closes the cells at which a rule's matches stop later rules.
fn close(open: &mut [u64], recipe: &RuleRecipe, matches: &Matches, window: Window) {
    let may_hide = recipe.offset == [0; 2] && recipe.random_offset == [[0; 2]; 2] && recipe.opacity >= 1.0;
    let opaque = recipe.choices.iter().filter(|choice| may_hide && choice.is_opaque).count();
    let mut clear = |closed: &[u64]| open.iter_mut().zip(closed).for_each(|(open, closed)| *open &= !closed);
    if recipe.break_on_match || opaque == recipe.choices.len() {
        clear(&matches.any);
    } else if opaque > 0 {
        for (variant, found) in
            matches.rule.variants.iter().zip(matches.variants.chunks_exact(window.words()))
        {
            let (mut closed, seed) = (found.to_vec(), matches.rule.seed.wrapping_add(variant.flips));
            and(&mut closed, &matches.any);
            let count = recipe.choices.len() as u32;
            window.retain(&mut closed, |x, y| recipe.choices[roll(seed, x, y, count) as usize].is_opaque);
            clear(&closed);
        }
    }
}
