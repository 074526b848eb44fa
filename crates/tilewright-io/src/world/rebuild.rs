//! A description back into a map.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use tilewright_core::{
    CellRect, Edge, GridKind, Image, ImageOptions, LayerId, Map, MapPoint, TerrainOptions, store,
};

use super::attachments::ImageLinks;
use super::codes::Decoder;
use super::description::{
    Bounds, Description, EdgeEntry, Grid, ImageSource, LayerEntry, TerrainEntry, TilesetEntry, color,
    is_relative, not_valid,
};
use super::error::{Fault, Result};
use super::materials;
use super::notes::{self, TilesetNote};
use super::record::{Key, Kind, Store};
use crate::error::excerpt;
use crate::files;
use crate::images::Images;
use crate::words::{EDGE_STYLES, LAYER_KINDS, LAYOUTS, STAGGERS};

/// The saved maps with their art and layers, but no cells. Levels with the same art share it.
///
/// With them come the links that a later save can find only by their pixels.
pub(super) fn empty_maps(
    records: &dyn Store,
    descriptions: &[&Description],
    location: Option<&Path>,
) -> Result<(Vec<Map>, ImageLinks)> {
    let (images, embedded, links) = Default::default();
    let mut builder = Builder { records, location, images, embedded, links };
    let mut arts: Vec<(&Description, Map)> = Vec::new();
    let build = |&description| {
        let art = match arts.iter().rfind(|(other, _)| other.has_same_art(description)) {
            Some((_, art)) => art,
            None => &arts.push_mut((description, builder.art(description)?)).1,
        };
        let mut map = match description.bounds {
            Some(bounds) => store::art_alone(art, rect(bounds)).map_err(Fault::damaged)?,
            None => art.clone(),
        };
        map.set_clip(description.clip.map(|corners| corners.map(|[x, y]| MapPoint::new(x, y))));
        let mut generated = Vec::new();
        for entry in &description.layers {
            let layer = builder.add_layer(entry, &mut map)?;
            generated.extend((entry.generated && !entry.is_derived()).then_some(layer));
        }
        for (place, entry) in description.layers.iter().enumerate().filter(|(_, it)| !it.materials.is_empty())
        {
            let (id, decoder) = (map.layers()[place].id(), Decoder::new(&map, description));
            materials::restore(&entry.materials, (&mut map, id), &decoder, |source| builder.image(source))?;
        }
        if let Some(id) = description.generator_id()? {
            store::set_placeholder_generator(&mut map, id, &generated).map_err(Fault::damaged)?;
        }
        Ok(map)
    };
    let maps = descriptions.iter().map(build).collect::<Result<_>>()?;
    Ok((maps, builder.links))
}

struct Builder<'a> {
    records: &'a dyn Store,
    /// Of the world file, which bytes do not have.
    location: Option<&'a Path>,
    images: Images,
    embedded: HashMap<String, Image>,
    links: ImageLinks,
}

impl Builder<'_> {
    /// An endless map with no layers.
    fn art(&mut self, description: &Description) -> Result<Map> {
        let mut map = Map::new(description.cell_size).map_err(Fault::damaged)?;
        let grid = match &description.grid {
            Grid::Orthogonal => GridKind::Orthogonal,
            Grid::Isometric => GridKind::Isometric,
            Grid::Staggered(stagger) => GridKind::Staggered(STAGGERS.read(stagger)?),
            Grid::Hexagonal(stagger, side) => GridKind::Hexagonal(STAGGERS.read(stagger)?, *side),
            Grid::Oblique(skew) => GridKind::Oblique(*skew),
        };
        map.set_grid(grid).map_err(Fault::damaged)?;
        description.tilesets.iter().try_for_each(|entry| self.add_tileset(entry, &mut map))?;
        description.terrains.iter().try_for_each(|entry| self.add_terrain(entry, &mut map))?;
        Ok(map)
    }

    fn add_tileset(&mut self, entry: &TilesetEntry, map: &mut Map) -> Result<()> {
        let mut options = notes::read::<TilesetNote>(self.records, entry.note.as_ref())?
            .options()?
            .margin(entry.margin)
            .spacing(entry.spacing)
            .offset(entry.offset)
            .fit_to_cell(entry.fit_to_cell)
            .keep_aspect(entry.keep_aspect);
        if let Some(size) = entry.tile_size {
            options = options.tile_size(size);
        }
        for animation in &entry.animations {
            let frames = animation.frames.iter().map(|&(tile, time)| (tile, Duration::from_nanos(time)));
            options = options.animation(animation.tile, frames);
        }
        let Some(source) = &entry.image else {
            let images = entry.images.iter().map(|(index, source)| Ok((*index, self.image(source)?)));
            let images = images.collect::<Result<Vec<_>>>()?;
            return map.add_collection(&entry.name, images, &options).map(drop).map_err(Fault::damaged);
        };
        map.add_tileset(&entry.name, &self.read(source)?, &options)
            .map(drop)
            .map_err(|error| unfit(source, &error))
    }

    fn add_terrain(&mut self, entry: &TerrainEntry, map: &mut Map) -> Result<()> {
        let frames =
            entry.frames.iter().map(|(source, time)| Ok((self.image(source)?, Duration::from_nanos(*time))));
        let mut options = TerrainOptions::default()
            .layout(LAYOUTS.read(&entry.layout)?)
            .animation(frames.collect::<Result<Vec<_>>>()?)
            .edge(entry.edge.as_ref().map_or(Ok(Edge::default()), edge)?);
        if let Some(priority) = entry.priority {
            options = options.priority(priority);
        }
        if let Some(shadow) = &entry.shadow {
            options = options.shadow(shadow.offset, shadow.opacity as f32);
        }
        if let Some(tile) = &entry.full_tile {
            options = options.full_tile(&self.image(tile)?);
        }
        for variant in &entry.variants {
            let (image, weight) = (self.image(&variant.image)?, variant.weight as f32);
            options = match variant.mask {
                Some(mask) => options.part_variant(mask, &image, weight),
                None => options.variant(&image, weight),
            };
        }
        let added = match entry.wang {
            Some((tileset, color)) => {
                let color = map.tilesets().get(tileset).and_then(|tileset| tileset.wang_colors().nth(color));
                map.add_wang_terrain(&entry.name, &color.ok_or_else(not_valid)?, &options)
            }
            None => map.add_terrain(&entry.name, &self.read(&entry.image)?, &options),
        };
        added.map(drop).map_err(|error| unfit(&entry.image, &error))
    }

    fn add_layer(&mut self, entry: &LayerEntry, map: &mut Map) -> Result<LayerId> {
        let kind = LAYER_KINDS.read(&entry.kind)?;
        let id = match entry.cells {
            Some((size, bounds)) => {
                map.add_layer_with_cells(&entry.name, kind, size, rect(bounds)).map_err(Fault::damaged)?
            }
            None => map.add_layer(&entry.name, kind),
        };
        if let Some(picture) = &entry.picture {
            let options = ImageOptions::default().position(picture.position).repeat(picture.repeat);
            let options = picture.size.into_iter().fold(options, ImageOptions::size);
            map.layer_mut(id).set_image(&self.image(&picture.image)?, &options).map_err(Fault::damaged)?;
        }
        Ok(id)
    }

    /// An image that has no name of its own for a link to go by, as a sheet and a terrain have.
    fn image(&mut self, source: &ImageSource) -> Result<Image> {
        let image = self.read(source)?;
        if let ImageSource::Linked(path) = source {
            self.links.add(&image, path);
        }
        Ok(image)
    }

    fn read(&mut self, source: &ImageSource) -> Result<Image> {
        match source {
            ImageSource::Linked(path) if !is_relative(path) => Err(Fault::damaged("a link is not relative")),
            ImageSource::Linked(path) => {
                let location = self.location.ok_or_else(|| Fault::damaged("an image is linked"))?;
                let image = files::File::on_disk(&files::beside(location, path))
                    .and_then(|file| self.images.get(&file));
                image.map_err(|error| Fault::mismatch(format!("a linked image cannot be used: {error}")))
            }
            ImageSource::Embedded(name) => {
                if !self.embedded.contains_key(name) {
                    let key = Key::named(Kind::Image, name);
                    let png = std::io::Cursor::new(self.records.get(key)?.bytes);
                    let image = self.images.decode(png, self.location.unwrap_or(Path::new("")));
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

fn edge(entry: &EdgeEntry) -> Result<Edge> {
    Ok(Edge::new(EDGE_STYLES.read(&entry.style)?)
        .roundness(entry.roundness as f32)
        .roughness(entry.roughness as f32)
        .outline(entry.outline as f32)
        .outline_color(color(entry.outline_color))
        .softness(entry.softness as f32)
        .seed(entry.seed)
        .join_diagonals(entry.join_diagonals))
}

pub(super) fn rect((x, y, width, height): Bounds) -> CellRect {
    CellRect::new(x, y, width, height)
}
