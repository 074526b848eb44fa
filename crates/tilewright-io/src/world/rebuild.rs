//! A description back into a map.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use tilewright_core::{CellRect, Image, Map, Samples, TerrainOptions, TilesetOptions};

use super::contents::Contents;
use super::database::Database;
use super::description::{ImageSource, LAYER_KINDS, LAYOUTS, TerrainEntry, TilesetEntry, is_relative};
use super::error::{Fault, Result};
use super::record::{Key, Kind};
use crate::error::excerpt;
use crate::files;
use crate::images::Images;

/// The saved map with its art and layers, but no cells.
pub(super) fn empty_map(database: &Database, contents: &Contents, location: &Path) -> Result<Map> {
    let description = &contents.description;
    let map = match description.bounds {
        Some((x, y, width, height)) => {
            Map::bounded(description.cell_size, CellRect::new(x, y, width, height))
        }
        None => Map::new(description.cell_size),
    };
    let mut map = map.map_err(Fault::damaged)?;
    let mut art = Art { database, location, images: Images::default(), embedded: HashMap::new() };
    description.tilesets.iter().try_for_each(|entry| art.add_tileset(entry, &mut map))?;
    description.terrains.iter().try_for_each(|entry| art.add_terrain(entry, &mut map))?;
    let mut generated = Vec::new();
    for entry in &description.layers {
        let layer = map.add_layer(&entry.name, LAYER_KINDS.value(&entry.kind)?);
        generated.extend(entry.generated.then_some(layer));
    }
    if let Some(id) = &contents.generator {
        // It stands in for the real one, so that edits stay edits and the id is saved again.
        map.set_generator(id.clone(), &generated, |_: &mut Samples| Ok(())).map_err(Fault::damaged)?;
    }
    Ok(map)
}

struct Art<'a> {
    database: &'a Database,
    location: &'a Path,
    images: Images,
    embedded: HashMap<String, Image>,
}

impl Art<'_> {
    fn add_tileset(&mut self, entry: &TilesetEntry, map: &mut Map) -> Result<()> {
        let mut options = TilesetOptions::default().margin(entry.margin).spacing(entry.spacing);
        for animation in &entry.animations {
            let frames = animation.frames.iter().map(|&(tile, time)| (tile, Duration::from_nanos(time)));
            options = options.animation(animation.tile, frames);
        }
        let added = map.add_tileset(&entry.name, &self.image(&entry.image)?, &options);
        added.map(drop).map_err(|error| unfit(&entry.image, &error))
    }

    fn add_terrain(&mut self, entry: &TerrainEntry, map: &mut Map) -> Result<()> {
        let mut options = TerrainOptions::default().layout(LAYOUTS.value(&entry.layout)?);
        if let Some(priority) = entry.priority {
            options = options.priority(priority);
        }
        if let Some(shadow) = &entry.shadow {
            options = options.shadow(shadow.offset, shadow.opacity as f32);
        }
        if let Some(tile) = &entry.full_tile {
            options = options.full_tile(&self.image(tile)?);
        }
        let added = map.add_terrain(&entry.name, &self.image(&entry.image)?, &options);
        added.map(drop).map_err(|error| unfit(&entry.image, &error))
    }

    fn image(&mut self, source: &ImageSource) -> Result<Image> {
        match source {
            ImageSource::Linked(path) if !is_relative(path) => Err(Fault::damaged("a link is not relative")),
            ImageSource::Linked(path) => {
                let image = files::File::on_disk(&files::beside(self.location, path))
                    .and_then(|file| self.images.get(&file));
                image.map_err(|error| Fault::mismatch(format!("a linked image cannot be used: {error}")))
            }
            ImageSource::Embedded(name) => {
                if !self.embedded.contains_key(name) {
                    let key = Key::named(Kind::Image, name);
                    let png = std::io::Cursor::new(self.database.get(key)?.bytes);
                    let image = self.images.decode(png, self.location);
                    self.embedded.insert(name.clone(), image.map_err(|_| key.damaged("cannot be decoded"))?);
                }
                Ok(self.embedded[name].clone())
            }
        }
    }
}

fn unfit(source: &ImageSource, error: &tilewright_core::Error) -> Fault {
    match source {
        ImageSource::Embedded(_) => Fault::damaged(error),
        ImageSource::Linked(path) => {
            Fault::mismatch(format!("the linked image \"{}\" does not fit: {error}", excerpt(path)))
        }
    }
}
