//! A layer's auto-layer rules, as they stand in one level.

use std::collections::HashMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tilewright_core::store::{self, Choice, Noise, RuleRecipe, RulesRecipe, Test};
use tilewright_core::{Checker, Rules};

use super::fields;
use super::layers::int_grid_values;
use super::numbers::Index;
use super::rule_schema::{self, Group, Rule, TileMode};
use super::schema::{Layer, LayerDefinition, Level};
use super::tilesets::Atlas;
use crate::error::excerpt;
use crate::limits;

/// In a pattern, any number but 0.
const ANYTHING: u32 = 1_000_001;
/// In a pattern, each multiple of this stands for a group of numbers.
const GROUP_STEP: u32 = 1000;

/// The rules that have been read so far, which all levels share.
pub(super) struct RuleCache {
    /// Whether the project is from 1.5 or later. See [`RuleRecipe::shortcut_radius`].
    takes_shortcut: bool,
    /// By the layer's definition and its tileset, which a level can override.
    layers: HashMap<(i64, Option<u32>), Result<LayerRules, Arc<str>>>,
}

struct LayerRules {
    /// Without their rules.
    groups: Vec<Group>,
    rules: Arc<[RuleRecipe]>,
}

/// One layer of a level, with all that its rules refer to.
#[derive(Clone, Copy)]
pub(super) struct AutoLayer<'a> {
    pub level: &'a Level,
    pub layer: &'a Layer,
    pub definition: &'a LayerDefinition,
    /// The definition of the IntGrid layer that it reads.
    pub source: &'a LayerDefinition,
    pub atlas: &'a Atlas,
}

impl RuleCache {
    pub fn new(version: [u32; 2]) -> Self {
        Self { takes_shortcut: version >= [1, 5], layers: HashMap::new() }
    }

    pub fn clear(&mut self) {
        self.layers.clear();
    }

    /// The layer's rules, or why they cannot be run.
    pub fn rules_of(&mut self, auto: AutoLayer<'_>) -> Result<Rules, Arc<str>> {
        let AutoLayer { level, layer, definition, atlas, .. } = auto;
        let read = || auto.read(self.takes_shortcut);
        let shared = self.layers.entry((definition.uid, layer.tileset_uid)).or_insert_with(read);
        let LayerRules { groups, rules } = shared.as_ref().map_err(Arc::clone)?;

        let chosen: Vec<i64> = parse(layer.optional_rules.as_deref())?;
        let field = level
            .field_instances
            .iter()
            .find(|it| it.def_uid.is_some() && it.def_uid == definition.biome_field_uid);
        let biomes: Option<Vec<Option<String>>> = field.map(|field| {
            let value = field.value.as_deref();
            parse(value).or_else(|_| parse(value).map(|one| vec![one])).unwrap_or_default()
        });
        let is_on = |group: &Group| match biomes.as_ref().filter(|_| group.active && !group.biomes.is_empty())
        {
            Some(biomes) => {
                let is_here = |wanted: &String| biomes.iter().flatten().any(|biome| biome == wanted);
                if group.biome_mode == 0 {
                    group.biomes.iter().any(is_here)
                } else {
                    group.biomes.iter().all(is_here)
                }
            }
            None => (group.active && !group.is_optional) || chosen.contains(&group.uid),
        };
        let recipe = RulesRecipe {
            tileset: Some(atlas.tileset.clone()),
            rules: rules.clone(),
            groups: groups.iter().map(|group| (fields::name(&group.name).into(), is_on(group))).collect(),
            seed: layer.seed as i32,
            ..RulesRecipe::default()
        };
        store::rules_from(recipe).map_err(|error| error.to_string().into())
    }
}

fn parse<T: DeserializeOwned + Default>(json: Option<&RawValue>) -> Result<T, Arc<str>> {
    let text = json.map_or("null", RawValue::get);
    if text.len() as u64 > limits::LDTK_RULE_BYTES {
        return Err(format!("they take more than {} MiB", limits::LDTK_RULE_BYTES / limits::MIB).into());
    }
    serde_json::from_str(text).map(Option::unwrap_or_default).map_err(|error| {
        let whole = error.to_string();
        let cause = whole.rsplit_once(" at line ").map_or(&*whole, |(cause, _)| cause);
        format!("this is not what LDtk writes: {}", excerpt(cause)).into()
    })
}

impl AutoLayer<'_> {
    fn read(self, takes_shortcut: bool) -> Result<LayerRules, Arc<str>> {
        let mut groups: Vec<Group> = parse(self.definition.auto_rule_groups.as_deref())?;
        let (mut rules, mut sets, mut opaque) = (Vec::new(), HashMap::new(), HashMap::new());
        for (index, group) in groups.iter_mut().enumerate() {
            for rule in std::mem::take(&mut group.rules).iter().filter(|rule| rule.active) {
                rules.push(RuleRecipe {
                    tests: self.tests(rule, &mut sets)?,
                    choices: self.choices(rule, &mut opaque),
                    group: Some(index),
                    shortcut_radius: takes_shortcut.then_some(rule.size / 2),
                    ..self.options(rule)
                });
            }
        }
        Ok(LayerRules { groups, rules: rules.into() })
    }

    /// `sets` has the numbers that each value of a pattern stands for.
    fn tests(self, rule: &Rule, sets: &mut HashMap<u32, Arc<[u32]>>) -> Result<Vec<Test>, Arc<str>> {
        let (size, cells) = (rule.size, rule.pattern.len());
        if size.is_multiple_of(2) || u64::from(size).pow(2) != cells as u64 {
            return Err(
                format!("rule {} has a size of {size} and a pattern of {cells} cells", rule.uid).into()
            );
        }
        let values =
            rule.pattern.iter().zip(0..).filter_map(|(value, at)| Some((value.filter(|&it| it != 0)?, at)));
        let test = |(value, at): (i32, u32)| {
            let code = value.unsigned_abs();
            Test {
                at: [at % size, at / size].map(|at| at as i32 - size as i32 / 2),
                numbers: sets.entry(code).or_insert_with(|| self.numbers(code)).clone(),
                is_among: (value > 0) != (code == ANYTHING),
            }
        };
        Ok(values.map(test).collect())
    }

    fn numbers(self, code: u32) -> Arc<[u32]> {
        match code {
            ANYTHING => [0].into(),
            ..GROUP_STEP => [code].into(),
            _ => {
                let members =
                    int_grid_values(self.source).filter(|(_, it)| it.group_uid == code / GROUP_STEP - 1);
                let mut numbers = Vec::from_iter(members.map(|(number, _)| number));
                numbers.sort_unstable();
                numbers.into()
            }
        }
    }

    /// A tile that the image no longer has is left out, and its choice still counts.
    fn choices(self, rule: &Rule, opaque: &mut HashMap<u32, bool>) -> Vec<Choice> {
        let (atlas, is_stamp) = (self.atlas, rule.tile_mode == TileMode::Stamp);
        let lists: Vec<&[Index]> = match &rule.tile_ids {
            Some(ids) => ids.chunks(if is_stamp { usize::MAX } else { 1 }).collect(),
            None => rule.tile_rects_ids.iter().map(Vec::as_slice).collect(),
        };
        let choice = |list: &[Index]| {
            let numbers = || list.iter().filter_map(|it| it.0);
            let place = |number: u32| if is_stamp { atlas.place_of(number) } else { [0; 2] };
            let first = [0, 1].map(|axis| numbers().map(|it| place(it)[axis]).min().unwrap_or(0));
            let in_stamp = |number: u32| [0, 1].map(|axis| place(number)[axis] - first[axis]);
            Choice {
                tiles: numbers().filter_map(|it| Some((atlas.index_of(it)?, in_stamp(it)))).collect(),
                last: [0, 1].map(|axis| numbers().map(|it| in_stamp(it)[axis]).max().unwrap_or(0)),
                is_opaque: numbers().any(|it| *opaque.entry(it).or_insert_with(|| atlas.is_opaque(it))),
            }
        };
        lists.into_iter().map(choice).collect()
    }

    fn options(self, rule: &Rule) -> RuleRecipe {
        let modulo = [rule.x_modulo, rule.y_modulo].map(|it| it.unwrap_or(1).unsigned_abs());
        let is_stamp = rule.tile_mode == TileMode::Stamp;
        RuleRecipe {
            seed: rule.uid as i32,
            // In JavaScript no cell is a multiple of 0.
            chance: if modulo.contains(&0) { 0.0 } else { rule.chance.clamp(0.0, 1.0) },
            noise: rule.perlin_active.then(|| Noise {
                scale: rule.perlin_scale.unwrap_or(0.2),
                octaves: rule.perlin_octaves.map_or(2, |it| it as u32),
                seed: rule.perlin_seed as i32,
            }),
            flips: [rule.flip_x, rule.flip_y],
            modulo: modulo.map(|it| it.max(1)),
            phase: [rule.x_offset, rule.y_offset],
            checker: match rule.checker {
                rule_schema::Checker::None => Checker::None,
                rule_schema::Checker::Horizontal => Checker::Horizontal,
                rule_schema::Checker::Vertical => Checker::Vertical,
            },
            outside: rule.out_of_bounds_value.and_then(|it| it.0),
            break_on_match: rule.break_on_match,
            opacity: rule.alpha.unwrap_or(1.0).clamp(0.0, 1.0),
            pivot: [rule.pivot_x, rule.pivot_y],
            offset: [rule.tile_x_offset, rule.tile_y_offset],
            random_offset: [
                [rule.tile_random_x_min, rule.tile_random_x_max],
                [rule.tile_random_y_min, rule.tile_random_y_max],
            ],
            shift: if is_stamp {
                [self.definition.tile_pivot_x, self.definition.tile_pivot_y]
            } else {
                [0.0; 2]
            },
            hangs: true,
            ..RuleRecipe::default()
        }
    }
}
