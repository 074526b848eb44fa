//! Exports, which are written to a folder and read back.

mod data;
mod files;
mod pictures;

use std::path::Path;

use tempfile::TempDir;
use tilewright_core::{Color, Image, Map};
use tilewright_io::Project;
use tilewright_io::export::{Export, ExportOptions};

/// An export as XML and as JSON, as our loader reads them, and its warnings.
#[track_caller]
fn round_trip(map: &Map, options: &ExportOptions) -> [(Map, Vec<String>); 2] {
    let folder = TempDir::new().unwrap();
    ["out.tmx", "out.tmj"].map(|name| {
        let path = folder.path().join(name);
        let export = Export::new(map, &path, options).unwrap();
        export.write().unwrap();
        let mut project = Project::open_blocking(&path).unwrap();
        let loaded = project.load_blocking(0).unwrap();
        let unexpected = project.warnings().map(ToString::to_string).find(|it| !it.contains("text objects"));
        assert_eq!(unexpected, None);
        // The crate reads neither JSON nor oblique grids.
        if name == "out.tmx" && !matches!(map.grid(), tilewright_core::GridKind::Oblique(_)) {
            assert_the_tiled_crate_agrees(&path, &loaded);
        }
        let cause = |warning: String| warning.split_once(&format!("{name}: ")).unwrap().1.to_owned();
        (loaded, export.warnings().map(ToString::to_string).map(cause).collect())
    })
}

/// Compares the objects' number, and each cell's tileset and index.
#[track_caller]
fn assert_the_tiled_crate_agrees(path: &Path, ours: &Map) {
    let theirs = tiled::Loader::new().load_tmx_map(path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let (mut waiting, mut own_layers) = (Vec::from_iter(theirs.layers()), ours.layers().iter().rev());
    while let Some(layer) = waiting.pop() {
        if let Some(group) = layer.as_group_layer() {
            waiting.extend(group.layers());
            continue;
        }
        let own = own_layers.next().unwrap();
        let objects = layer.as_object_layer().map_or(0, |it| it.objects().len());
        assert_eq!((&*layer.name, objects), (own.name(), own.objects().len()), "{path:?}");
        let Some(tiles) = layer.as_tile_layer() else { continue };
        for cell in ours.bounds().unwrap().cells() {
            let own = own.stack(cell).pop().and_then(|it| ours.tile_source(it.tile()));
            // The crate leaves the bit for a third of a turn in the id.
            let found =
                tiles.get_tile(cell.x, cell.y).map(|it| (&*it.get_tileset().name, it.id() & !(1 << 28)));
            assert_eq!(found, own.map(|(tileset, index)| (tileset.name(), index)), "{path:?}, {cell:?}");
        }
    }
    assert_eq!(own_layers.len(), 0, "{path:?}");
}

#[test]
#[ignore = "it reads what scripts/check_export.py wrote"]
fn the_tiled_crate_reads_each_checked_export() {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/tmp/exports").read_dir().unwrap();
    let paths = Vec::from_iter(folders.map(|folder| folder.unwrap().path().join("map.tmx")));
    assert!(!paths.is_empty());
    paths.iter().for_each(|path| assert_the_tiled_crate_agrees(path, &tilewright_io::load(path).unwrap()));
}

/// A third of its pixels are clear, and a third translucent.
fn noise(width: u32, height: u32, seed: u64) -> Image {
    let mut random = fastrand::Rng::with_seed(seed);
    Image::from_fn(width, height, |_, _| {
        Color::rgba(random.u8(..), random.u8(..), random.u8(..), [0, 130, 255][random.usize(..3)])
    })
}
