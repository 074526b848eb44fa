//! Each of core's modules uses only those before it.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

const MODULES: [&str; 7] = ["basics", "model", "display", "raster", "overview", "light", "plan"];

/// The text of a source file without its comments.
fn code(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    text.lines().map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n")
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|char: char| !(char.is_alphanumeric() || char == '_')).filter(|name| !name.is_empty())
}

/// For each name at the crate's root, the place of the module that it comes from.
fn root_names(lib: &str) -> HashMap<&str, usize> {
    let mut root: HashMap<_, _> = MODULES.into_iter().zip(0..).collect();
    for export in lib.split(';').filter_map(|statement| statement.trim().strip_prefix("pub use ")) {
        let module = root[names(export).next().unwrap()];
        root.extend(names(export.rsplit("::").next().unwrap()).map(|name| (name, module)));
    }
    root
}

/// The names at the crate's root that `code` uses.
fn used(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').filter_map(|it| names(it).next()).collect(),
        None => Vec::from_iter(names(rest).next()),
    })
}

fn check(folder: &Path, module: usize, root: &HashMap<&str, usize>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            check(&path, module, root);
            continue;
        }
        for name in used(&code(&path)) {
            assert!(root[name] <= module, "{} uses {name}, of `{}`", path.display(), MODULES[root[name]]);
        }
    }
}

#[test]
fn no_module_uses_a_later_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = code(&source.join("lib.rs"));
    assert_eq!(
        fs::read_dir(&source).unwrap().count(),
        MODULES.len() + 1,
        "every module has its place in the order"
    );
    for (place, module) in MODULES.iter().enumerate() {
        check(&source.join(module), place, &root_names(&lib));
    }
}
