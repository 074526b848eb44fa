//! Rules, and the layers that they derive.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::RangeInclusive;

use tilewright::{Checker, Color, Error, Layer, LayerId, Map, Rule, Rules, Tileset};

use crate::AutoTraits;

fn checker() {
    implements!(Checker: Copy + Debug + Default + Eq + Hash + AutoTraits);
    let _ = [Checker::None, Checker::Horizontal, Checker::Vertical];
}

fn layer() {
    let _: fn(&Layer) -> bool = Layer::is_derived;
    let _: fn(&Layer) -> Option<&Rules> = Layer::rules;
    let _: fn(&Layer) -> Option<LayerId> = Layer::rules_source;
}

fn map() {
    let _: fn(&mut Map) -> Result<(), Error> = Map::run_rules;
    let _: fn(&mut Map, LayerId, LayerId, &Rules) -> Result<(), Error> = Map::set_rules;
    let _: fn(&mut Map, LayerId) -> Result<(), Error> = Map::remove_rules;
}

fn rule() {
    implements!(Rule: Clone + Debug + PartialEq + AutoTraits);
    let _: fn(&str) -> Result<Rule, Error> = Rule::new;
    let _: fn(Rule, [f64; 2]) -> Rule = Rule::pivot;
    let _: fn(Rule, bool, bool) -> Rule = Rule::flips;
    let _: fn(Rule, f64) -> Rule = Rule::chance;
    let _: fn(Rule, f64, u32, u32) -> Rule = Rule::noise;
    let _: fn(Rule, [u32; 2], [i32; 2]) -> Rule = Rule::modulo;
    let _: fn(Rule, Checker) -> Rule = Rule::checker;
    let _: fn(Rule, u32) -> Rule = Rule::outside;
    let _: fn(Rule, bool) -> Rule = Rule::break_on_match;
    let _: fn(Rule, f32) -> Rule = Rule::opacity;
    let _: fn(Rule, [i32; 2]) -> Rule = Rule::offset;
    let _: fn(Rule, RangeInclusive<i32>, RangeInclusive<i32>) -> Rule = Rule::random_offset;
    let _: fn(Rule, &str) -> Rule = Rule::group;
    let _: fn(Rule, u32) -> Rule = Rule::seed;

    fn tiles(it: Rule, indices: impl IntoIterator<Item = u32>) -> Rule {
        Rule::tiles(it, indices)
    }
    fn stamp(
        it: Rule,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Option<u32>>>>,
    ) -> Rule {
        Rule::stamp(it, rows)
    }
}

fn rules() {
    implements!(Rules: Clone + Debug + AutoTraits);
    let _: fn(Rules, u32) -> Rules = Rules::with_seed;
    let _: fn(Rules, &str, bool) -> Result<Rules, Error> = Rules::with_group;

    fn new(tileset: &Tileset, rules: impl IntoIterator<Item = Rule>) -> Result<Rules, Error> {
        Rules::new(tileset, rules)
    }
    fn colors(colors: impl IntoIterator<Item = (u32, Color)>) -> Rules {
        Rules::colors(colors)
    }
    fn groups(it: &Rules) -> impl ExactSizeIterator<Item = (&str, bool)> {
        Rules::groups(it)
    }
}
