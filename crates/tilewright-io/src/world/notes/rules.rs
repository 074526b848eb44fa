//! A layer's rules, without what differs from level to level.

use std::sync::Arc;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use tilewright_core::store::{Choice, Noise, RuleRecipe, RulesRecipe, Test};

use super::super::description::{channels, color, not_valid};
use super::super::error::Result;
use crate::words::CHECKERS;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in super::super) struct RulesNote {
    groups: Vec<String>,
    /// The lists of numbers that patterns ask about.
    sets: Vec<Vec<u32>>,
    rules: Vec<RuleNote>,
    colors: Vec<(u32, [u8; 4])>,
}

/// Each tile's index and place in the stamp, the stamp's last place, and whether it stops later rules.
type ChoiceNote = (Vec<(u32, [u32; 2])>, [u32; 2], bool);

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleNote {
    /// Each one's step from the centre, its place among the sets, and whether the cell must be in that set.
    tests: Vec<([i32; 2], usize, bool)>,
    choices: Vec<ChoiceNote>,
    group: Option<usize>,
    seed: i32,
    chance: f64,
    /// The scale, the octaves and the seed.
    noise: Option<(f64, u32, i32)>,
    flips: [bool; 2],
    modulo: [u32; 2],
    phase: [i32; 2],
    checker: String,
    outside: Option<u32>,
    break_on_match: bool,
    opacity: f32,
    pivot: [f64; 2],
    offset: [i32; 2],
    random_offset: [[i32; 2]; 2],
    shift: [f64; 2],
    hangs: bool,
    shortcut_radius: Option<u32>,
}

impl RulesNote {
    pub fn of(recipe: &RulesRecipe) -> Result<Self> {
        let mut sets = IndexSet::new();
        let note = |rule: &RuleRecipe| {
            let test = |it: &Test| (it.at, sets.insert_full(it.numbers.clone()).0, it.is_among);
            Ok(RuleNote {
                tests: rule.tests.iter().map(test).collect(),
                choices: rule.choices.iter().map(|it| (it.tiles.clone(), it.last, it.is_opaque)).collect(),
                group: rule.group,
                seed: rule.seed,
                chance: rule.chance,
                noise: rule.noise.map(|it| (it.scale, it.octaves, it.seed)),
                flips: rule.flips,
                modulo: rule.modulo,
                phase: rule.phase,
                checker: CHECKERS.write(rule.checker)?,
                outside: rule.outside,
                break_on_match: rule.break_on_match,
                opacity: rule.opacity,
                pivot: rule.pivot,
                offset: rule.offset,
                random_offset: rule.random_offset,
                shift: rule.shift,
                hangs: rule.hangs,
                shortcut_radius: rule.shortcut_radius,
            })
        };
        Ok(Self {
            groups: recipe.groups.iter().map(|(name, _)| name.to_string()).collect(),
            rules: recipe.rules.iter().map(note).collect::<Result<_>>()?,
            sets: sets.iter().map(|set| set.to_vec()).collect(),
            colors: recipe.colors.iter().map(|(&number, &color)| (number, channels(color))).collect(),
        })
    }

    /// With every group on, and with no tileset or seed.
    pub fn recipe(self) -> Result<RulesRecipe> {
        let sets = Vec::from_iter(self.sets.into_iter().map(Arc::<[u32]>::from));
        let test = |(at, set, is_among): (_, usize, _)| {
            Ok(Test { at, numbers: sets.get(set).ok_or_else(not_valid)?.clone(), is_among })
        };
        let rule = |note: RuleNote| {
            Ok(RuleRecipe {
                tests: note.tests.into_iter().map(test).collect::<Result<_>>()?,
                choices: note
                    .choices
                    .into_iter()
                    .map(|(tiles, last, is_opaque)| Choice { tiles, last, is_opaque })
                    .collect(),
                group: note.group,
                seed: note.seed,
                chance: note.chance,
                noise: note.noise.map(|(scale, octaves, seed)| Noise { scale, octaves, seed }),
                flips: note.flips,
                modulo: note.modulo,
                phase: note.phase,
                checker: CHECKERS.read(&note.checker)?,
                outside: note.outside,
                break_on_match: note.break_on_match,
                opacity: note.opacity,
                pivot: note.pivot,
                offset: note.offset,
                random_offset: note.random_offset,
                shift: note.shift,
                hangs: note.hangs,
                shortcut_radius: note.shortcut_radius,
            })
        };
        Ok(RulesRecipe {
            rules: self.rules.into_iter().map(rule).collect::<Result<_>>()?,
            groups: self.groups.into_iter().map(|name| (name.into(), true)).collect(),
            colors: Arc::new(self.colors.into_iter().map(|(number, it)| (number, color(it))).collect()),
            ..RulesRecipe::default()
        })
    }
}
