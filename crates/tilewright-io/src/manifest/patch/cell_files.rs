//! A layer's edits as the numbers or colours of its file, which is made if the layer is new.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use tilewright_core::{Color, LayerKind, Map, Value, store};

use super::keys::key_color;
use super::numbering::Numbering;
use crate::LoadError;
use crate::cells::legend::Rgb;
use crate::cells::{CLEAR, Pixel, csv_patch, png_patch};
use crate::error::excerpt;
use crate::files::{self, File};
use crate::manifest::schema::{LayerTable, Manifest};
use crate::origin::TilesetName;
use crate::patch::{CellEdits, LayerEdits, Patched, in_layer};

/// A CSV holds any cell and shows in a diff, but one of more cells than this is a burden.
const MOST_NEW_CSV_CELLS: u64 = 1 << 20;
const MOST_NAME_CHARS: usize = 40;

pub(super) struct CellFiles<'a> {
    path: &'a Path,
    manifest: &'a Manifest,
    map: &'a Map,
    tilesets: &'a [TilesetName],
    newline: &'a str,
    size: [u32; 2],
    /// The position of the terrain that each colour stands for, new keys included.
    keys: BTreeMap<Rgb, usize>,
    /// In lower case, since some disks ignore it.
    new_names: HashSet<String>,
}

impl<'a> CellFiles<'a> {
    pub fn new(
        path: &'a Path,
        manifest: &'a Manifest,
        map: &'a Map,
        tilesets: &'a [TilesetName],
        newline: &'a str,
    ) -> Self {
        let keys = manifest.terrains.iter().enumerate().filter_map(|(position, table)| {
            let Color { r, g, b, .. } = table.key.as_ref()?.get_ref().0;
            Some(([r, g, b], position))
        });
        let size = map.bounds().map_or([1, 1], |bounds| [bounds.width(), bounds.height()]);
        Self { path, manifest, map, tilesets, newline, size, keys: keys.collect(), new_names: HashSet::new() }
    }

    /// The keys that terrains were given, with the terrains' positions.
    pub fn new_keys(&self) -> impl Iterator<Item = (usize, Rgb)> {
        let all = self.keys.iter().map(|(&key, &position)| (position, key));
        all.filter(|&(position, _)| self.manifest.terrains[position].key.is_none())
    }

    /// A free name for a new layer's file, such as `island-roads.csv`, beside that of the first layer.
    pub fn name_for(&mut self, edits: &LayerEdits) -> String {
        let first = self.manifest.layers.iter().find_map(file_name).unwrap_or_default().replace('\\', "/");
        let folder = &first[..first.rfind('/').map_or(0, |slash| slash + 1)];
        let both = format!("{} {}", self.path.file_stem().unwrap_or_default().display(), edits.layer.name());
        let words: Vec<&str> =
            both.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let stem: String = words.join("-").to_lowercase().chars().take(MOST_NAME_CHARS).collect();
        let stem = if words.len() < 2 { stem + "-layer" } else { stem };

        let fits_png = |value: &Value| match *value {
            Value::Number(number) => number <= u16::MAX.into(),
            Value::Tile(tile) => tile.flip() == Default::default(),
            _ => true,
        };
        let is_large = u64::from(self.size[0]) * u64::from(self.size[1]) > MOST_NEW_CSV_CELLS;
        let is_png =
            edits.layer.kind() == LayerKind::Colors || (is_large && edits.cells.values().all(fits_png));
        let extension = if is_png { "png" } else { "csv" };
        let names = (1..).map(|nth| match nth {
            1 => format!("{folder}{stem}.{extension}"),
            _ => format!("{folder}{stem}-{nth}.{extension}"),
        });
        let mut free = names.filter(|name| files::beside(self.path, name).symlink_metadata().is_err());
        free.find(|name| self.new_names.insert(name.to_lowercase())).unwrap_or_default()
    }

    /// The file of the table at `position`. It adds to `keys` those of the table that must change with it.
    pub fn patch(
        &mut self,
        tables: &[LayerTable],
        position: usize,
        edits: &LayerEdits,
        keys: &mut Vec<(&'static str, String)>,
    ) -> Result<Patched, LoadError> {
        let path_of = |table| file_name(table).map(|name| files::beside(self.path, name));
        let (table, kind) = (&tables[position], edits.layer.kind());
        let path: PathBuf = path_of(table).unwrap_or_else(|| self.path.into());
        let refused = |cause: String| LoadError::new(&path, in_layer(edits.layer, cause));
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let shares = |other: &&LayerTable| {
            !std::ptr::eq(*other, table)
                && file_name(other).is_some_and(|it| real(&files::beside(self.path, it)) == real(&path))
        };
        if let Some(other) = tables.iter().find(shares) {
            let other = excerpt(other.name.get_ref());
            return Err(refused(format!(
                "layer \"{other}\" has its cells in the same file, so give each its own"
            )));
        }

        let is_png = files::extension(&path) == "png";
        let file = match (edits.is_new, is_png) {
            (false, _) => File::on_disk(&path)?,
            (true, true) => {
                File::new(&path, Ok(png_patch::blank(&path, self.size, kind != LayerKind::Colors)?.into()))?
            }
            (true, false) => File::new(&path, Ok(csv_patch::blank(self.size, self.newline).into()))?,
        };
        let is_keyed = kind == LayerKind::Terrain && is_png && png_patch::takes_keys(&file, &self.keys)?;
        let bytes = if kind == LayerKind::Colors || is_keyed {
            png_patch::patch(
                &file,
                false,
                &edits.cells.try_map(|&value| self.color(value)).map_err(refused)?,
            )?
        } else {
            let (numbers, empty) = self.numbers(table, edits, keys).map_err(refused)?;
            if is_png {
                png_patch::patch(
                    &file,
                    true,
                    &numbers.try_map(|&it| grey(it, empty, kind)).map_err(refused)?,
                )?
            } else {
                csv_patch::patch(&file, self.size[0], empty, &numbers)?
            }
        };
        Ok(Patched { path, bytes })
    }

    /// The edits as numbers, and the number of an empty cell.
    fn numbers(
        &self,
        table: &LayerTable,
        edits: &LayerEdits,
        keys: &mut Vec<(&'static str, String)>,
    ) -> Result<(CellEdits<i64>, i64), String> {
        let mut tiles = Numbering::of(table, self.map, self.tilesets)?;
        let empty = tiles.legend.empty_number();
        let numbers = edits.cells.try_map(|&value| match value {
            Value::Tile(tile) => tiles.number(tile),
            Value::Terrain(_) => Ok(self.terrain_position(value)? as i64 + 1),
            Value::Number(number) => Ok(number.into()),
            _ => Ok(empty),
        })?;
        if edits.layer.kind() == LayerKind::Tiles {
            keys.extend(tiles.changed_keys()?);
        }
        Ok((numbers, empty))
    }

    fn terrain_position(&self, terrain: Value) -> Result<usize, String> {
        let position = store::word_of(terrain) as usize - 1;
        if position < self.manifest.terrains.len() {
            return Ok(position);
        }
        let name = self.map.terrains().nth(position).map_or("", |(_, name)| name);
        Err(format!("the manifest does not have the terrain \"{}\"", excerpt(name)))
    }

    /// Gives a terrain a key if it has none.
    fn color(&mut self, value: Value) -> Result<Pixel, String> {
        let channels = match value {
            Value::Color(Color { r, g, b, a }) => [r, g, b, a],
            Value::Terrain(_) => {
                let position = self.terrain_position(value)?;
                let known = self.keys.iter().find(|&(_, &other)| other == position).map(|(&key, _)| key);
                let chosen = || {
                    let art = store::terrain_recipes(self.map).nth(position)?.image;
                    Some(key_color(art, |color| self.keys.contains_key(&color)))
                };
                let [r, g, b] = known.or_else(chosen).unwrap_or_default();
                self.keys.insert([r, g, b], position);
                [r, g, b, u8::MAX]
            }
            _ => [0; 4],
        };
        Ok(channels.map(|channel| u16::from(channel) * 257))
    }
}

fn file_name(table: &LayerTable) -> Option<&str> {
    let names = [&table.terrain, &table.tiles, &table.numbers, &table.colors];
    names.into_iter().flatten().next().map(|name| name.get_ref().as_str())
}

fn grey(number: i64, empty: i64, kind: LayerKind) -> Result<Pixel, String> {
    let what = if kind == LayerKind::Tiles { "flipped tiles or numbers" } else { "numbers" };
    match u16::try_from(number) {
        Ok(number) => Ok([number, number, number, u16::MAX]),
        Err(_) if number == empty => Ok(CLEAR),
        Err(_) => Err(format!("a PNG cannot hold {what} above 65535, so keep this layer's cells in a CSV")),
    }
}
