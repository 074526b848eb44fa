//! The rules of one layer.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Rule;
use super::recipe::{RuleRecipe, RulesRecipe, is_opaque};
use crate::{Color, Error, Tileset};

/// A rule uses its seed and the next three, one for each flip.
const SEEDS_PER_RULE: u32 = 4;

/// What turns a layer of numbers into tiles or colours. They belong to no map: see
/// [`Map::set_rules`](crate::Map::set_rules). Clones are cheap.
#[derive(Clone)]
pub struct Rules(pub(super) RulesRecipe);

impl Rules {
    /// Rules that place tiles of `tileset`. They are tried in order at each cell, and the first is drawn on top.
    ///
    /// # Errors
    /// If a rule has no tiles, a tile that the tileset lacks or an option out of range, and past 4,096 rules or 65,536
    /// tiles. The message counts rules from 1.
    pub fn new(tileset: &Tileset, rules: impl IntoIterator<Item = Rule>) -> Result<Self, Error> {
        let (mut groups, mut opaque) = (IndexSet::new(), FxHashMap::default());
        let settle = |(Rule { mut recipe, group, seed }, nth): (Rule, u32)| {
            if recipe.choices.is_empty() {
                return Err(Error::Invalid(format!("rule {nth}: it has no tiles")));
            }
            for choice in &mut recipe.choices {
                choice.is_opaque = (choice.tiles.iter())
                    .any(|&(index, _)| *opaque.entry(index).or_insert_with(|| is_opaque(tileset, index)));
            }
            let seed = seed.unwrap_or(nth.wrapping_mul(SEEDS_PER_RULE)) as i32;
            Ok(RuleRecipe { group: group.map(|name| groups.insert_full(name).0), seed, ..recipe })
        };
        let rules = rules.into_iter().zip(1..).map(settle).collect::<Result<_, _>>()?;
        let groups = groups.into_iter().map(|name| (name.into(), true)).collect();
        rules_from(RulesRecipe { tileset: Some(tileset.clone()), rules, groups, ..RulesRecipe::default() })
    }

    /// Rules for a colour layer, which give each of these numbers a colour. 0 and all others are clear.
    pub fn colors(colors: impl IntoIterator<Item = (u32, Color)>) -> Self {
        Self(RulesRecipe { colors: Arc::new(colors.into_iter().collect()), ..RulesRecipe::default() })
    }

    /// The same rules with other random choices. The seed is 0 unless set, or that of the layer in LDtk.
    #[must_use]
    pub fn with_seed(mut self, seed: u32) -> Self {
        self.0.seed = seed as i32;
        self
    }

    /// Each group's name, and whether it is on. In LDtk's rules that follows the level's optional groups and biomes.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = (&str, bool)> {
        self.0.groups.iter().map(|(name, is_on)| (&**name, *is_on))
    }

    /// The same rules, with every group of this name turned on or off.
    ///
    /// # Errors
    /// If no group has exactly this name.
    pub fn with_group(mut self, name: &str, on: bool) -> Result<Self, Error> {
        let named = self.0.groups.iter_mut().filter(|(other, _)| **other == *name);
        if named.map(|(_, is_on)| *is_on = on).count() == 0 {
            return Err(Error::Invalid(format!("the rules have no group named \"{name}\"")));
        }
        Ok(self)
    }
}

impl std::fmt::Debug for Rules {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let RulesRecipe { tileset, rules, groups, seed, colors } = &self.0;
        (f.debug_struct("Rules").field("tileset", &tileset.as_ref().map(Tileset::name)))
            .field("rules", &rules.len())
            .field("groups", groups)
            .field("seed", seed)
            .field("colors", colors)
            .finish()
    }
}

/// Rules of this data.
///
/// # Errors
/// As [`Rules::new`].
pub fn rules_from(recipe: RulesRecipe) -> Result<Rules, Error> {
    recipe.check().map(|()| Rules(recipe))
}

/// The data of these rules.
pub fn rules_recipe(rules: &Rules) -> &RulesRecipe {
    &rules.0
}
