//! Layers that rules derive from numbers, as LDtk's auto layers are. See `docs/rules.md`.
//!
//! A cell's tiles depend only on its position and on the numbers near it. Any area can therefore be derived alone, in
//! any order and on any thread, and an edit derives again only the cells around it.
//!
//! [`Rules`] are compiled for one layer into a `Program`. It finds where each rule matches, 64 cells at a time
//! (`planes`, `matching`), and then lays the tiles down (`placing`). `update` moves cells between it and the layers.

mod binding;
mod compile;
mod gradients;
mod matching;
mod pattern;
mod placing;
mod planes;
mod program;
mod random;
mod recipe;
mod rule;
mod set;
mod update;

pub use binding::{attach_rules, rules_binding, run_rules_of};
pub(crate) use matching::in_steps;
pub(crate) use program::Program;
pub use random::{NoiseField, roll};
pub use recipe::{Binding, Choice, Noise, RuleRecipe, RulesRecipe, Test, is_opaque};
pub use rule::{Checker, Rule};
pub use set::{Rules, rules_from, rules_recipe};
pub(crate) use update::Derivation;
