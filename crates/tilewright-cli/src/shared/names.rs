//! Matching the names given on the command line to those in a map.

use anyhow::{Result, anyhow};

/// The most names that a message lists.
const NAMES_LISTED: usize = 40;

/// The position of `name`. An exact match wins over one that differs in letter case.
pub fn find<'a>(names: impl Iterator<Item = &'a str> + Clone, name: &str, thing: &str) -> Result<usize> {
    let exact = names.clone().position(|other| other == name);
    let found = exact.or_else(|| names.clone().position(|other| same_name(other, name)));
    found.ok_or_else(|| anyhow!(not_among(names, name, thing)))
}

pub fn same_name(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

/// The message for an unknown `name`, which lists the known ones.
pub fn not_among<'a>(mut names: impl Iterator<Item = &'a str>, name: &str, thing: &str) -> String {
    let listed = names.by_ref().take(NAMES_LISTED).collect::<Vec<_>>().join(", ");
    let more = if names.next().is_some() { " and more, which `info` lists" } else { "" };
    format!("no {thing} is named \"{name}\"; the {thing}s are: {listed}{more}")
}
