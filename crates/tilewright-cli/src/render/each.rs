//! `render --each`: a scene for each level or layer, and a file name for each.

use std::collections::HashSet;
use std::path::{Path, PathBuf, is_separator};

use clap::ValueEnum;
use tilewright::{Color, Group, Layer, LayerId, LayerKind, Map, Project};

use crate::shared::overlay::Overlay;
use crate::shared::scene::Scene;

/// Two such names and a usual stem fit the 255 bytes that file systems allow.
const MAX_NAME_BYTES: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Each {
    /// Each level alone, as with --level
    Level,
    /// Each layer that shows, on a clear background
    Layer,
}

/// A scene, and the names of the level and the layer that it has been narrowed to.
pub type Part = (Vec<String>, Scene);

pub fn levels((names, scene): Part, project: &Project, grow_canvas: bool) -> Vec<Part> {
    let mut levels = scene.levels;
    levels.sort_by_key(|level| level.index);
    let parts = levels.into_iter().map(|level| {
        let name = project.levels()[level.index].name().to_owned();
        ([names.clone(), vec![name]].concat(), Scene::of_level(level, project, grow_canvas))
    });
    parts.collect()
}

/// Tells apart the layers of one level, and matches those of different levels: groups, name, and how many such lie below.
type LayerKey = (Vec<String>, usize);

/// From the bottom up. Layers of the same name in several levels share a picture.
pub fn layers((names, scene): Part, overlays: &[Overlay]) -> Vec<Part> {
    let keyed = Vec::from_iter(scene.maps().map(|map| shown_layers(map, overlays)));
    let mut keys: Vec<&LayerKey> = Vec::new();
    for level in &keyed {
        // A layer that earlier levels lack goes just above the one that it lies on here.
        let mut above = 0;
        for (key, _) in level {
            above = 1 + keys.iter().position(|&known| known == key).unwrap_or_else(|| {
                keys.insert(above, key);
                above
            });
        }
    }
    let part = |key: &LayerKey| {
        let mut scene = scene.clone();
        scene.world_background = scene.world_background.map(|_| Color::TRANSPARENT);
        for (map, shown) in scene.levels.iter_mut().map(|level| &mut level.map).zip(&keyed) {
            map.set_background(Color::TRANSPARENT);
            for (other, id) in shown {
                map.layer_mut(*id).set_visible(other == key);
            }
        }
        (names.iter().chain(key.0.last()).cloned().collect(), scene)
    };
    keys.into_iter().map(part).collect()
}

fn shown_layers(map: &Map, overlays: &[Overlay]) -> Vec<(LayerKey, LayerId)> {
    let has_overlay = |layer: &Layer| match layer.kind() {
        LayerKind::Numbers => overlays.contains(&Overlay::Numbers),
        LayerKind::Objects => overlays.contains(&Overlay::Objects),
        _ => false,
    };
    let mut shown: Vec<(LayerKey, LayerId)> = Vec::new();
    for layer in map.layers().iter().filter(|it| it.visible() && (it.is_drawable() || has_overlay(it))) {
        let path =
            Vec::from_iter(layer.groups().iter().map(Group::name).chain([layer.name()]).map(Into::into));
        let below = shown.iter().filter(|((other, _), _)| *other == path).count();
        shown.push(((path, below), layer.id()));
    }
    shown
}

/// The folder that `output` names, if it is one or ends like one.
pub fn folder(output: &Path) -> Option<&Path> {
    (output.is_dir() || output.to_string_lossy().ends_with(is_separator)).then_some(output)
}

/// A file for each part. No two differ only in letter case, and none leaves the folder.
pub fn file_names(parts: &[Part], output: &Path, map: &Path) -> Vec<PathBuf> {
    let (folder, stem) = match folder(output) {
        Some(folder) => (folder, map.file_stem()),
        None => (output.parent().unwrap_or(output), output.file_stem()),
    };
    let wanted = parts.iter().map(|(names, _)| names.iter().map(|name| format!("-{}", safe(name))).collect());
    let file = |suffix: String| {
        let mut name = stem.unwrap_or_default().to_owned();
        name.push(suffix + ".png");
        folder.join(name)
    };
    distinct(wanted.collect()).into_iter().map(file).collect()
}

/// Keeps letters, digits and hyphens, which every file system and shell takes.
fn safe(name: &str) -> String {
    let kept = |char: char| if char.is_alphanumeric() || char == '-' { char } else { '_' };
    let mut name: String = name.trim().chars().map(kept).collect();
    name.truncate(name.floor_char_boundary(MAX_NAME_BYTES));
    if name.is_empty() { "unnamed".into() } else { name }
}

/// Numbers the repeats, without taking a name that another has of itself.
fn distinct(names: Vec<String>) -> Vec<String> {
    // Going through capitals folds letters with two small forms, such as sigma.
    let folded = |name: &str| name.to_uppercase().to_lowercase();
    let (mut taken, mut seen) =
        (HashSet::<String>::from_iter(names.iter().map(|it| folded(it))), HashSet::new());
    let numbered = |name: String| match seen.insert(folded(&name)) {
        true => name,
        false => {
            (2u64..).map(|nth| format!("{name}-{nth}")).find(|it| taken.insert(folded(it))).unwrap_or(name)
        }
    };
    names.into_iter().map(numbered).collect()
}
