//! Small maps, and ways to look at what became of them.

use std::fmt::Debug;
use std::path::PathBuf;

use tempfile::TempDir;
use tilewright_core::{
    Cell, CellRect, Color, Flip, GeneratorId, Image, Interest, LayerKind, Map, Samples, StreamOptions,
    Streamer, TerrainOptions, TilesetOptions, Value,
};
use tilewright_io::world::{SaveOptions, WorldError, WorldErrorKind, WorldFile};

/// What a cell holds, in terms that mean the same in every map.
#[derive(Clone, Debug, PartialEq)]
pub enum Named {
    Nothing,
    NotLoaded,
    Tile(String, u32, Flip),
    Terrain(String),
    Number(u32),
}

pub fn tile(tileset: &str, index: u32, flip: Flip) -> Named {
    Named::Tile(tileset.into(), index, flip)
}

pub fn terrain(name: &str) -> Named {
    Named::Terrain(name.into())
}

pub fn get(map: &Map, layer: &str, x: i32, y: i32) -> Named {
    match map.layer(map.find_layer(layer).unwrap()).get(Cell::new(x, y)) {
        Value::Empty | Value::Number(0) => Named::Nothing,
        Value::NotLoaded => Named::NotLoaded,
        Value::Number(number) => Named::Number(number),
        Value::Terrain(it) => terrain(map.terrains().find(|&(other, _)| other == it).unwrap().1),
        Value::Tile(it) => {
            map.tile_source(it).map(|(set, index)| tile(set.name(), index, it.flip())).unwrap()
        }
        other => panic!("{other:?}"),
    }
}

pub fn value(map: &Map, named: &Named) -> Value {
    match named {
        Named::Nothing => Value::Empty,
        Named::NotLoaded => Value::NotLoaded,
        Named::Number(number) => (*number).into(),
        Named::Terrain(name) => map.find_terrain(name).unwrap().into(),
        Named::Tile(name, index, flip) => {
            let tileset = map.tilesets().iter().find(|it| it.name() == name).unwrap();
            tileset.tile(*index).unwrap().with_flip(*flip).into()
        }
    }
}

pub fn set(map: &mut Map, layer: &str, x: i32, y: i32, named: &Named) {
    let (layer, value) = (map.find_layer(layer).unwrap(), value(map, named));
    map.layer_mut(layer).set(Cell::new(x, y), value).unwrap();
}

/// No two pixels are alike, and the clear ones have a colour too.
pub fn picture(width: u32, height: u32, blue: u8) -> Image {
    Image::from_fn(width, height, |x, y| Color::rgba(x as u8, y as u8, blue, (x * 85) as u8))
}

/// Adds tilesets of so many tiles, and terrains, for cells of 2x2 pixels.
pub fn add_art(map: &mut Map, tilesets: &[(&str, u32)], terrains: &[&str]) {
    for &(name, tiles) in tilesets {
        map.add_tileset(name, &picture(2, 2 * tiles, name.as_bytes()[0]), &TilesetOptions::default())
            .unwrap();
    }
    for name in terrains {
        map.add_terrain(name, &picture(8, 8, name.as_bytes()[0]), &TerrainOptions::default()).unwrap();
    }
}

pub const LAYERS: [(&str, LayerKind); 3] =
    [("ground", LayerKind::Terrain), ("things", LayerKind::Tiles), ("cost", LayerKind::Numbers)];

/// An endless map with [`LAYERS`].
pub fn map_with(tilesets: &[(&str, u32)], terrains: &[&str]) -> Map {
    let mut map = Map::new([2, 2]).unwrap();
    add_art(&mut map, tilesets, terrains);
    for (name, kind) in LAYERS {
        map.add_layer(name, kind);
    }
    map
}

pub fn small_map() -> Map {
    map_with(&[("props", 4), ("walls", 3)], &["grass", "water"])
}

/// Has a generator cover `ground` with grass, and give `cost` the number 9.
pub fn with_meadow(mut map: Map, id: GeneratorId) -> Map {
    let [ground, cost] = ["ground", "cost"].map(|name| map.find_layer(name).unwrap());
    let grass = map.find_terrain("grass").unwrap();
    let generator = move |samples: &mut Samples| {
        samples.fill_with(ground, |_| grass)?;
        samples.fill_with(cost, |_| 9)
    };
    map.set_generator(id, &[ground, cost], generator).unwrap();
    map
}

pub fn meadow_id() -> GeneratorId {
    GeneratorId::new("meadow", 3, u64::MAX - 1)
}

/// Loads `rect`, and unloads what is far from it.
pub fn stream(map: &mut Map, rect: CellRect) {
    Streamer::new(StreamOptions::default().threads(0).unload_margin(0)).wait(map, &[Interest::rect(rect)]);
}

pub fn plain() -> SaveOptions {
    SaveOptions::default()
}

/// A folder with the path of a world file in it.
pub struct Place {
    pub folder: TempDir,
    pub path: PathBuf,
}

impl Place {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { path: folder.path().join("world.tilewright"), folder }
    }

    pub fn create(&self, map: &Map) -> WorldFile {
        WorldFile::create(&self.path, map, &plain()).unwrap()
    }

    pub fn open(&self) -> WorldFile {
        WorldFile::open(&self.path).unwrap()
    }

    pub fn load(&self) -> Map {
        tilewright_io::load(&self.path).unwrap()
    }

    pub fn bytes(&self) -> Vec<u8> {
        std::fs::read(&self.path).unwrap()
    }

    pub fn file_count(&self) -> usize {
        std::fs::read_dir(self.folder.path()).unwrap().count()
    }

    pub fn sql(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(&self.path).unwrap()
    }

    /// The number of records of a kind: 1 is images, and 2 blocks of cells.
    pub fn records(&self, kind: u8) -> u32 {
        self.sql()
            .query_row("SELECT count(*) FROM records WHERE kind = ?1", [kind], |row| row.get(0))
            .unwrap()
    }
}

#[track_caller]
pub fn assert_refused(result: Result<impl Debug, WorldError>, kind: WorldErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{:?}: {error}", error.kind());
}
