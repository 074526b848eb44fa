//! From the names in `--blocked` and `--opaque` to rules.

use std::path::Path;

use anyhow::{Result, bail};
use tilewright::{Barrier, Barriers, Layer, LayerKind, Map};

use super::names::same_name;
use super::selection::{Selected, always_blocked, select, unknown};

/// Each level's rules for `--blocked`, added to `start`. What a map itself lists as blocked is solid too.
pub fn blocked<'a>(
    names: &[String],
    maps: impl Iterator<Item = &'a Map>,
    start: &Barriers,
    path: &Path,
) -> Result<Vec<Barriers>> {
    let levels = maps.map(|map| (map, with_rules(start.clone(), always_blocked(map), Barrier::SOLID)));
    named(names, Barrier::SOLID, levels, path)
}

/// Each level's rules, with `barrier` for all that `names` mean. A name must mean something in one level of the file at
/// `path`.
pub fn named<'a>(
    names: &[String],
    barrier: Barrier,
    levels: impl Iterator<Item = (&'a Map, Barriers)>,
    path: &Path,
) -> Result<Vec<Barriers>> {
    let (maps, mut all): (Vec<_>, Vec<_>) = levels.unzip();
    for name in names.iter().map(|name| name.trim()) {
        let mut is_known = false;
        for (barriers, map) in all.iter_mut().zip(&maps) {
            let of_cells = select(map, name).map(|selected| with_rules(barriers.clone(), selected, barrier));
            is_known |= of_cells
                .or_else(|| with_objects(barriers, map, name, barrier))
                .map(|it| *barriers = it)
                .is_some();
        }
        if !is_known {
            bail!(unknown(name, &maps, path));
        }
    }
    Ok(all)
}

fn with_rules(barriers: Barriers, selected: Vec<Selected>, barrier: Barrier) -> Barriers {
    selected.into_iter().fold(barriers, |barriers, it| match it {
        Selected::Terrain(terrain) => barriers.terrain(terrain, barrier),
        Selected::Layer(layer) => barriers.layer(layer, barrier),
        Selected::Number(layer, number) => barriers.number(layer, number, barrier),
        Selected::Tile(tile) => barriers.tile(tile, barrier),
        Selected::ShapesOf(_) => barriers.shapes(move |_| barrier),
        Selected::Empty => barriers.empty(barrier),
    })
}

/// Gives `barrier` to the object layers of this name, or else to the objects of this class.
fn with_objects(barriers: &Barriers, map: &Map, name: &str, barrier: Barrier) -> Option<Barriers> {
    let layers = || map.layers().iter().filter(|layer| layer.kind() == LayerKind::Objects);
    let named =
        Vec::from_iter(layers().filter(|it| same_name(it.name(), name)).map(|it| Selected::Layer(it.id())));
    if !named.is_empty() {
        return Some(with_rules(barriers.clone(), named, barrier));
    }
    let mut classes = layers().flat_map(Layer::objects).map(|object| object.class());
    let class = classes.find(|class| !class.is_empty() && same_name(class, name))?.to_owned();
    Some(barriers.clone().objects(move |object| same_name(object.class(), &class).then_some(barrier)))
}
