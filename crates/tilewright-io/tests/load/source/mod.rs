//! Saving edits back to a map's source.

#[cfg(unix)]
mod crashes;
mod manifests;
mod pictures;
mod refusals;
mod tiled;
mod tiled_corpus;

use std::fs;
use std::path::Path;

use tilewright_core::{Cell, Flip, LayerId, Map, Tile, Value};
use tilewright_io::Project;
use tilewright_io::world::{SourceFiles, WorldErrorKind};

use crate::folder::Folder;

fn open(path: &Path) -> (Map, SourceFiles) {
    let mut project = Project::open_blocking(path).unwrap();
    let map = project.load_blocking(0).unwrap();
    let source = SourceFiles::new(&project, 0, &map).unwrap();
    (map, source)
}

fn tile(map: &Map, tileset: usize, index: u32) -> Tile {
    map.tilesets()[tileset].tile(index).unwrap()
}

fn paint(map: &mut Map, layer: usize, [x, y]: [i32; 2], value: impl Into<Value>) {
    let id: LayerId = map.layers()[layer].id();
    map.layer_mut(id).set(Cell::new(x, y), value.into()).unwrap();
}

/// Compares every cell in the bounds of either map.
#[track_caller]
fn assert_same(wanted: &Map, found: &Map, context: &str) {
    let names = |map: &Map| Vec::from_iter(map.layers().iter().map(|it| (it.name().to_owned(), it.kind())));
    assert_eq!(names(wanted), names(found), "{context}");
    fn meaning(map: &Map, value: Value) -> Result<(&str, u32, Flip), Value> {
        let Value::Tile(tile) = value else { return Err(value) };
        map.tile_source(tile).map(|(tileset, index)| (tileset.name(), index, tile.flip())).ok_or(value)
    }
    let bounds = [wanted, found].map(|map| map.bounds().unwrap());
    for (left, right) in wanted.layers().iter().zip(found.layers()) {
        for cell in bounds[..if bounds[0] == bounds[1] { 1 } else { 2 }].iter().flat_map(|it| it.cells()) {
            let (left_value, right_value) =
                (meaning(wanted, left.get(cell)), meaning(found, right.get(cell)));
            assert_eq!(left_value, right_value, "{context}: {} at {cell:?}", left.name());
        }
        assert_eq!(left.objects().len(), right.objects().len(), "{context}");
    }
}

impl Folder {
    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file's name and bytes.
    fn contents(&self) -> Vec<(String, Vec<u8>)> {
        let names =
            fs::read_dir(self.path("")).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
        let mut all =
            Vec::from_iter(names.map(|name| (name.clone(), fs::read(self.path(&name)).unwrap_or_default())));
        all.sort();
        all
    }

    /// Saves the map `name` after `edit`, checks that it loads as edited, and gives the names of the files written.
    #[track_caller]
    fn edit(&self, name: &str, edit: impl FnOnce(&mut Map)) -> Vec<String> {
        let ((mut map, mut source), before) = (open(&self.path(name)), self.contents());
        edit(&mut map);
        let planned = source.files_to_write(&map).unwrap();
        assert!(self.contents() == before);
        assert_eq!(source.save(&map).unwrap(), planned);
        assert_same(&map, &self.open(name).unwrap(), name);
        assert_eq!(source.save(&map).unwrap().len(), 0);
        planned.iter().map(|path| path.file_name().unwrap().to_str().unwrap().into()).collect()
    }

    #[track_caller]
    fn refuses_edit(&self, name: &str, words: &str, edit: impl FnOnce(&mut Map)) {
        let ((mut map, mut source), before) = (open(&self.path(name)), self.contents());
        edit(&mut map);
        let error = source.save(&map).expect_err(words);
        assert!(error.to_string().contains(words), "expected: {words}\n   found: {error}");
        assert_eq!(error.kind(), WorldErrorKind::Invalid);
        assert!(source.files_to_write(&map).is_err() && self.contents() == before);
    }
}

/// `text` as Unix, Windows and spreadsheets save it.
fn as_saved(text: &str) -> [Vec<u8>; 5] {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    [text.into(), windows.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
}

/// A name that would break out of any of the formats if it were not escaped.
const NAME: &str = "a \"b\" 'c' <d/> &amp; \\e\t#[f]\r\n../é世😀";
