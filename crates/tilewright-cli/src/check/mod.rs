//! The `check` command.

mod args;
mod search;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

pub use self::args::CheckArgs;
use self::search::Search;
use crate::shared::internals::{self, Problem, ProblemKind};
use crate::shared::{console, progress};

pub fn run(args: &CheckArgs) -> Result<()> {
    let mut search = Search::default();
    args.paths.iter().for_each(|path| search.add(path));
    let Search { maps, problems, .. } = search;
    ensure!(
        !(maps.is_empty() && problems.is_empty()),
        "there is no map in {}",
        Vec::from_iter(args.paths.iter().map(|path| path.display().to_string())).join(", ")
    );

    // A problem of a tileset is listed once, with all the maps that have it.
    let mut problems = Vec::from_iter(problems.into_iter().map(|problem| (problem, Vec::<&Path>::new())));
    let (mut places, mut warnings, mut said) = (HashMap::new(), Vec::new(), HashSet::new());
    let bar = progress::bar("Checking", maps.len() as u64);
    for map in bar.wrap_iter(maps.iter()) {
        let found = internals::check(map, &args.load().options(map));
        for problem in found.problems {
            let place = *places.entry(problem.clone()).or_insert_with(|| {
                problems.push((problem, Vec::new()));
                problems.len() - 1
            });
            problems[place].1.push(map);
        }
        warnings.extend(found.warnings.iter().map(ToString::to_string).filter(|it| said.insert(it.clone())));
    }
    drop(bar);

    if args.json {
        let problems = Vec::from_iter(problems.iter().map(|(problem, maps)| as_json(problem, maps)));
        let maps = Vec::from_iter(maps.iter().map(|map| map.to_string_lossy()));
        console::print_json(format!(
            "{:#}",
            json!({ "maps": maps, "problems": problems, "warnings": warnings })
        ))?;
    } else {
        warnings.iter().for_each(console::warning);
        console::print_lines(problems.iter().map(|(problem, maps)| as_text(problem, maps)))?;
    }
    let checked = counted(maps.len(), "map");
    ensure!(problems.is_empty(), "checked {checked}, and found {}", counted(problems.len(), "problem"));
    ensure!(!args.strict || warnings.is_empty(), "checked {checked}, and --strict makes a warning an error");
    console::print_lines((!args.json).then(|| format!("checked {checked}, and found no problem")))
}

/// Editors and terminals link `FILE:LINE` to that line.
fn as_text(Problem { file, line, message, .. }: &Problem, maps: &[&Path]) -> String {
    let users = match maps {
        _ if maps.contains(&file.as_path()) => String::new(),
        [] => String::new(),
        [only] => format!(" (used by {})", only.display()),
        [first, rest @ ..] => format!(" (used by {} and {} more)", first.display(), rest.len()),
    };
    format!("{}{}: {message}{users}", file.display(), line.map_or(String::new(), |line| format!(":{line}")))
}

fn as_json(Problem { kind, file, line, target, message }: &Problem, maps: &[&Path]) -> serde_json::Value {
    let kind = match kind {
        ProblemKind::MissingFile => "missing_file",
        ProblemKind::LetterCase => "letter_case",
        ProblemKind::BrokenReference => "broken_reference",
        ProblemKind::UnknownTile => "unknown_tile",
        ProblemKind::Invalid => "invalid",
    };
    json!({
        "kind": kind,
        "file": file.to_string_lossy(),
        "line": line,
        "target": target.as_ref().map(|target| target.to_string_lossy()),
        "message": message,
        "maps": Vec::from_iter(maps.iter().map(|map| map.to_string_lossy())),
    })
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
