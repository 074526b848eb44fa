//! Which layers are drawn.

use std::collections::HashSet;

use tilewright::{Group, Layer};

use crate::shared::args::SceneArgs;
use crate::shared::names::{not_among, same_name};
use crate::shared::scene::Scene;

/// The names that choose a layer: those of the groups around it, and its own.
fn names(layer: &Layer) -> impl Iterator<Item = &str> {
    layer.groups().iter().map(Group::name).chain([layer.name()])
}

/// Applies the layer options, takes parallax away, and warns of names that match nothing.
pub fn choose(scene: &mut Scene, args: &SceneArgs) -> Vec<String> {
    for map in scene.levels.iter_mut().map(|level| &mut level.map) {
        for id in map.layers().iter().map(Layer::id).collect::<Vec<_>>() {
            let mut layer = map.layer_mut(id);
            let among =
                |asked: &[String]| names(&layer).any(|name| asked.iter().any(|it| same_name(name, it)));
            let shown = if args.show_layer.is_empty() { layer.visible() } else { among(&args.show_layer) };
            let visible = shown && !among(&args.hide_layer);
            layer.set_visible(visible).set_parallax([1.0, 1.0]);
        }
    }
    let mut seen = HashSet::new();
    let all: Vec<&str> =
        scene.maps().flat_map(|map| map.layers()).flat_map(names).filter(|&name| seen.insert(name)).collect();
    let asked = args.show_layer.iter().chain(&args.hide_layer);
    let unknown = asked.filter(|asked| !all.iter().any(|name| same_name(name, asked)));
    unknown.map(|asked| not_among(all.iter().copied(), asked, "layer")).collect()
}
