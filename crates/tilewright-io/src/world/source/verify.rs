//! Loading patched files before they are written, to see that they give the edited map.

use std::io;
use std::path::Path;

use rustc_hash::FxHashSet;
use tilewright_core::area::Area;
use tilewright_core::store::{self, BLOCK_SHIFT, Cells, Plane};
use tilewright_core::{Layer, Map, Tileset, Value};

use crate::patch::{Patched, in_layer};
use crate::{Contents, Disk, Files, LoadOptions, Project};

/// The disk as it will be.
struct Overlay<'a>(&'a [Patched]);

impl Files for Overlay<'_> {
    async fn read(&mut self, path: &Path) -> io::Result<Contents> {
        match self.0.iter().find(|file| file.path == path) {
            Some(file) => Ok(file.bytes.clone().into()),
            None => Disk.read(path).await,
        }
    }

    async fn list(&mut self, folder: &Path) -> io::Result<Vec<String>> {
        Disk.list(folder).await
    }
}

pub(super) fn loads_as(
    map: &Map,
    path: &Path,
    files: &[Patched],
    options: &LoadOptions,
) -> Result<(), String> {
    let loaded = pollster::block_on(Project::open_with(&mut Overlay(files), path, options));
    let loaded = loaded.and_then(Project::into_first_level);
    let loaded = loaded.map_err(|error| format!("with these edits the map would not load: {error}"))?;
    if loaded.layers().len() != map.layers().len() {
        return Err("with these edits the map would load with other layers".into());
    }
    for (wanted, found) in map.layers().iter().zip(loaded.layers()) {
        if look(wanted) != look(found) {
            let cause =
                if found.groups().is_empty() { "its settings" } else { "inside its group, its settings" };
            return Err(in_layer(wanted, format!("{cause} would not load as they are")));
        }
        if let Some((x, y)) = first_difference([(map, wanted), (&loaded, found)]) {
            let cause =
                format!("cell {x},{y} would not load as it is; if the art has changed, load the map again");
            return Err(in_layer(wanted, cause));
        }
    }
    Ok(())
}

fn look(it: &Layer) -> impl PartialEq {
    let sorting = (it.y_sorted(), it.smooth(), it.autotiled());
    (
        it.name(),
        it.kind(),
        it.visible(),
        it.opacity(),
        it.tint(),
        it.offset(),
        it.parallax(),
        it.blend(),
        sorting,
    )
}

/// Derived cells follow from the others, and are not compared.
fn first_difference(sides: [(&Map, &Layer); 2]) -> Option<(i64, i64)> {
    let ([left, right], mut alike) = (sides.map(|(_, layer)| Cells::saved_of(layer)), FxHashSet::default());
    left.changed_in(Plane::Values, &right).into_iter().find_map(|(x, y)| {
        let [left, right] = [&left, &right].map(|cells| cells.block(Plane::Values, x, y).words);
        let mut last = [0, 0];
        let index = left.iter().zip(&right).position(|(&left, &right)| {
            let pair = [left, right];
            pair != std::mem::replace(&mut last, pair) && alike.insert(pair) && !mean_the_same(sides, pair)
        })?;
        Area::block(x, y, BLOCK_SHIFT).points().nth(index)
    })
}

/// A manifest numbers its tilesets as its layers name them, so a tile's word can differ from one load to the next.
fn mean_the_same(sides: [(&Map, &Layer); 2], words: [u32; 2]) -> bool {
    let is_same =
        |a: &Tileset, b: &Tileset| a.name() == b.name() || (a.image().is_some() && a.image() == b.image());
    match [0, 1].map(|side| store::value_of(sides[side].1.kind(), words[side])) {
        [Value::Tile(left), Value::Tile(right)] => {
            let sources = sides[0].0.tile_source(left).zip(sides[1].0.tile_source(right));
            left.flip() == right.flip() && sources.is_some_and(|(a, b)| a.1 == b.1 && is_same(a.0, b.0))
        }
        [left, right] => left == right,
    }
}
