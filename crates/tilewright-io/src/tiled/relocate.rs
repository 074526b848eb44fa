//! File properties, from paths relative to the file that holds them to paths relative to the map.

use std::path::{Component, Path};

use tilewright_core::{Properties, Property};

use crate::files::beside;

/// What the map at `map` would call the file that the one at `from` calls `name`.
pub(crate) fn relocated(name: &str, from: &Path, map: &Path) -> String {
    // A colon marks a URL or a drive.
    if from.parent() == map.parent() || name.is_empty() || name.starts_with(['/', '\\']) || name.contains(':')
    {
        return name.into();
    }
    let (target, folder) = (beside(from, name), beside(map, ""));
    if target.has_root() != folder.has_root() {
        return target.to_string_lossy().into_owned();
    }
    let shared = target.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Vec<_> =
        up.chain(target.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy()).collect();
    if parts.is_empty() { ".".into() } else { parts.join("/") }
}

/// Whether any of them, at any depth, is a path.
pub(super) fn has_paths(properties: &Properties) -> bool {
    fn is_path(value: &Property) -> bool {
        match value {
            Property::File(name) => !name.is_empty(),
            Property::List(items) => items.iter().any(is_path),
            Property::Class { members, .. } => has_paths(members),
            _ => false,
        }
    }
    properties.iter().any(|(_, value)| is_path(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_leads_to_the_same_file_from_the_map() {
        for (name, from, map, expected) in [
            ("a.wav", "t/d.tx", "m.tmx", "t/a.wav"),
            (r"..\s\a.wav", "g/t/d.tx", "g/maps/m.tmx", "../s/a.wav"),
            ("../maps/b.tmx", "/g/t/d.tx", "/g/maps/m.tmx", "b.tmx"),
            ("a.wav", "../../d.tx", "../m.tmx", "../a.wav"),
            ("..", "t/d.tx", "./m.tmx", "."),
            ("", "t/d.tx", "m.tmx", ""),
            ("C:/a.wav", "t/d.tx", "m.tmx", "C:/a.wav"),
            ("https://example.com/a", "t/d.tx", "m.tmx", "https://example.com/a"),
        ] {
            assert_eq!(relocated(name, Path::new(from), Path::new(map)), expected);
        }
    }
}
