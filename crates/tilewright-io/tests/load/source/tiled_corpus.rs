//! Every Tiled map of the corpus, in a copy of its folder.

use std::fs;
use std::path::{Path, PathBuf};

use tilewright_core::{Flip, GridKind, Layer, LayerKind, Map, Tile};
use tilewright_io::Project;
use tilewright_io::world::SourceFiles;

use super::{assert_same, paint};

/// Adds the copies to `files`.
fn copy(from: &Path, to: &Path, files: &mut Vec<PathBuf>) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to, files);
        } else {
            fs::write(&to, fs::read(from).unwrap()).unwrap();
            files.push(to);
        }
    }
}

/// Paints and erases in every tile layer and in a new one. The tiles are those that the map's cells have, since a
/// tileset may be a template's.
fn scribble(map: &mut Map, rng: &mut fastrand::Rng) {
    let cells = Vec::from_iter(map.bounds().unwrap().cells());
    let used = |layer: &Layer| {
        let mut tiles = vec![None::<Tile>; cells.len()];
        _ = layer.read(map.bounds().unwrap(), &mut tiles);
        tiles
    };
    let tiles: Vec<Tile> = map.layers().iter().flat_map(used).flatten().collect();
    let turn = if matches!(map.grid(), GridKind::Hexagonal(..)) { Flip::ROTATE_60 } else { Flip::DIAGONAL };
    map.add_layer("new", LayerKind::Tiles);
    for layer in 0..map.layers().len() {
        for _ in 0..if map.layers()[layer].kind() == LayerKind::Tiles { 40 } else { 0 } {
            let flips = [turn, Flip::HORIZONTAL, Flip::VERTICAL].into_iter().filter(|_| rng.bool());
            let flip = flips.fold(Flip::NONE, |all, flip| all | flip);
            let (cell, tile) = (rng.choice(&cells).unwrap(), rng.choice(&tiles).filter(|_| rng.u8(..4) > 0));
            paint(map, layer, [cell.x, cell.y], tile.map(|tile| tile.with_flip(flip)));
        }
    }
}

#[test]
#[ignore = "needs the corpus, in the folder that TILEWRIGHT_SHARED names"]
fn every_map_is_untouched_by_no_edit_and_loads_as_it_was_edited() {
    let (folder, mut files) = (tempfile::tempdir().unwrap(), Vec::new());
    copy(
        &Path::new(&std::env::var("TILEWRIGHT_SHARED").unwrap()).join("corpus/tiled"),
        folder.path(),
        &mut files,
    );
    files.retain(|path| {
        path.extension().is_some_and(|it| ["tmx", "tmj", "json", "xml", "world"].iter().any(|own| it == *own))
    });
    files.sort();
    let (mut rng, mut saved) = (fastrand::Rng::with_seed(1), 0);
    for path in files {
        let mut project = match Project::open_blocking(&path) {
            Err(error) if error.to_string().ends_with("but a \"tileset\"") => continue,
            opened => opened.unwrap(),
        };
        for level in 0..project.levels().len() {
            let (mut map, context) =
                (project.load_blocking(level).unwrap(), format!("{}, level {level}", path.display()));
            let mut source = SourceFiles::new(&project, level, &map).unwrap();
            let maps = || {
                Vec::from_iter(
                    project
                        .files()
                        .filter(|it| it.extension() != Some("png".as_ref()))
                        .map(|it| fs::read(it).ok()),
                )
            };
            let before = maps();
            assert!(source.save(&map).unwrap().is_empty() && maps() == before, "{context}");

            let (loaded, old) = (map.clone(), fs::read_to_string(&path).unwrap());
            scribble(&mut map, &mut rng);
            assert_eq!(source.save(&map).expect(&context).len(), 1);
            let reloaded = Project::open_blocking(&path).unwrap().load_blocking(level).unwrap();
            assert_same(&map, &reloaded, &context);
            saved += 1;

            // Compressed data, new chunks and `<tile/>` do not go back to the same bytes, and nor does the next id.
            source.save(&loaded).expect(&context);
            if !["zlib", "gzip", "zstd", "chunk", "<tile/>"].iter().any(|word| old.contains(word))
                && project.warnings().len() == 0
            {
                let lines = |text: &str| {
                    Vec::from_iter(
                        text.split('\n').filter(|it| !it.contains("nextlayerid")).map(String::from),
                    )
                };
                let (old, new) = (lines(&old), lines(&fs::read_to_string(&path).unwrap()));
                assert_eq!(old.iter().zip(&new).find(|(old, new)| old != new), None, "{context}");
            }
        }
    }
    assert!(saved >= 84, "only {saved} maps were found");
}
