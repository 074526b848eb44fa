//! Which of the command's modules may use which.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each module's code without its tests, by a path such as `crate::viewer::app`.
fn read_modules(folder: &Path, parent: &str, modules: &mut BTreeMap<String, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = match path.file_stem().unwrap().to_str().unwrap() {
            "main" | "mod" => parent.to_owned(),
            stem => format!("{parent}::{stem}"),
        };
        if path.is_dir() {
            read_modules(&path, &name, modules);
        } else if path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs") {
            let text = fs::read_to_string(path).unwrap();
            let code = text.lines().take_while(|line| *line != "#[cfg(test)]");
            modules.insert(
                name,
                code.filter(|line| !line.trim().starts_with("//")).collect::<Vec<_>>().join(" "),
            );
        }
    }
}

/// The absolute paths that the code of `module` names or declares, with braces in imports expanded.
fn paths(module: &str, code: &str) -> Vec<String> {
    let (mut paths, mut prefixes, mut previous) = (Vec::new(), vec![String::new()], "");
    for piece in code.split_inclusive(|char: char| !(char.is_alphanumeric() || "_:".contains(char))) {
        let word = piece.trim_end_matches(|char: char| !(char.is_alphanumeric() || "_:".contains(char)));
        let prefix = if previous == "mod" { "self::" } else { prefixes.last().map_or("", String::as_str) };
        let path = format!("{prefix}{word}");
        if piece.ends_with('{') && word.ends_with("::") {
            prefixes.push(path);
            continue;
        }
        let mut absolute: Vec<&str> = module.split("::").collect();
        for part in path.split("::") {
            match part {
                "crate" => absolute.truncate(1),
                "super" => drop(absolute.pop()),
                "self" => {}
                _ => absolute.push(part),
            }
        }
        if !word.is_empty() && ["crate::", "super::", "self::"].iter().any(|start| path.starts_with(start)) {
            paths.push(absolute.join("::"));
        }
        if piece.ends_with('}') && prefixes.len() > 1 {
            prefixes.pop();
        }
        previous = word;
    }
    paths
}

#[test]
fn subcommands_use_only_the_shared_layer_and_nothing_forms_a_cycle() {
    let mut modules = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "crate", &mut modules);
    let mut uses = BTreeMap::new();
    for (module, code) in &modules {
        let is_internal = code.contains("tilewright_core") || code.contains("tilewright_io");
        assert_eq!(is_internal, module == "crate::shared::internals", "{module}");

        let owner =
            |path: &String| modules.keys().rfind(|it| format!("{path}::").starts_with(&format!("{it}::")));
        let used: BTreeSet<&String> =
            paths(module, code).iter().filter_map(owner).filter(|it| *it != module).collect();
        for other in used.iter().filter(|_| module != "crate") {
            let [from, to] = [module, other].map(|name| name.split("::").nth(1));
            assert!(to == from || to == Some("shared"), "{module} uses {other}");
        }
        uses.insert(module, used);
    }
    while let Some(leaf) =
        uses.keys().copied().find(|it| uses[it].iter().all(|used| !uses.contains_key(used)))
    {
        uses.remove(leaf);
    }
    assert!(uses.is_empty(), "these form a cycle, or use one: {:?}", uses.keys());
}
