//! Tilesets into the map, each file once.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tilewright_core::{GridKind, Image, Metadata, Properties, TilesetOptions};

use super::losses::Effect;
use super::palette::Art;
use super::projection::Projection;
use super::{Builder, wang};
use crate::error::{ProblemKind, excerpt};
use crate::tiled::classes::Usage;
use crate::tiled::model::{Link, Tileset, TilesetSource};
use crate::tiled::relocate::has_paths;
use crate::tiled::{error, parse, warn};
use crate::{Files, LoadError, limits};

impl<F: Files> Builder<'_, '_, F> {
    /// The tileset that the file at `from` holds or names.
    pub(super) async fn art(&mut self, from: &Path, source: &TilesetSource) -> Result<Arc<Art>, LoadError> {
        let link = match source {
            TilesetSource::Embedded(tileset) => return Ok(Arc::new(self.add_tileset(from, tileset).await?)),
            TilesetSource::File(link) => link,
        };
        // Maps of automapping rules use one.
        if link.name.starts_with(":/") || link.name.starts_with("qrc:") {
            let name = excerpt(&link.name);
            warn(
                self.reader,
                from,
                link.line,
                format!("the tileset {name} is built into Tiled, and is left out"),
            );
            return Ok(Arc::default());
        }
        let path = link.path(from);
        if let Some(art) = self.tilesets.get(&path) {
            return Ok(art.clone());
        }
        let mut art = Art::default();
        let tileset = self.read_tileset(from, link).await;
        if let Some(tileset) = self.unless_missing(tileset, &mut art, None)? {
            art = self.add_tileset(&path, &tileset).await?;
        }
        Ok(self.tilesets.entry(path).or_insert(Arc::new(art)).clone())
    }

    pub(super) async fn read_tileset(&mut self, from: &Path, link: &Link) -> Result<Tileset, LoadError> {
        let path = link.path(from);
        let text = self.reader.file(&path).await.and_then(|file| file.text(limits::TILED_BYTES));
        let read = |text: String| {
            parse(self.reader, &path, &text, "tileset", &mut self.budget, |reader, root| reader.tileset(root))
        };
        link.blame(from, text.and_then(read))
    }

    /// Keeps the error of a missing or damaged file until the tile at `index`, or without one any tile, is used.
    fn unless_missing<T>(
        &mut self,
        result: Result<T, LoadError>,
        art: &mut Art,
        index: Option<u32>,
    ) -> Result<Option<T>, LoadError> {
        match result {
            Err(error) => {
                self.losses.note(&error, Effect::Unused)?;
                art.missing.insert(index, error);
                Ok(None)
            }
            Ok(found) => Ok(Some(found)),
        }
    }

    pub(super) async fn add_tileset(&mut self, path: &Path, tileset: &Tileset) -> Result<Art, LoadError> {
        let refused = |cause: &dyn std::fmt::Display| error(path, tileset.line, about(tileset, cause));
        if self.map.tilesets().len() == limits::TILESETS {
            return Err(refused(&format_args!("too many tilesets: {} is the most", limits::TILESETS)));
        }
        let mut art = Art { anchor: tileset.anchor, tile_size: tileset.tile_size, ..Art::default() };
        self.find_classes(tileset.has_classes).await;
        let owner = || format!("tileset \"{}\", ", excerpt(&tileset.name));
        self.lend_properties(path, owner, tileset.metadata.properties());
        for (&index, tile) in &tileset.tiles {
            for properties in tile.collision.iter().map(|shape| &shape.properties).chain([&tile.properties]) {
                self.lend_properties(path, || format!("{}tile {index}, ", owner()), properties);
            }
            if !(tile.class.is_empty() && tile.properties.is_empty()) {
                let properties = self.classes.adopt(&tile.properties, path, self.path);
                art.has_paths |= has_paths(&properties);
                art.inherited.insert(index, (tile.class.clone(), properties));
            }
        }
        let added = if let Some(image) = &tileset.image {
            if let [0, _] | [_, 0] = tileset.tile_size {
                return Err(refused(&"`tilewidth` and `tileheight` must be at least 1"));
            }
            let image = self.image(path, image, None).await;
            let Some(image) = self.unless_missing(image, &mut art, None)? else { return Ok(art) };
            let count = tile_count(tileset, &image);
            if count == 0 {
                warn(self.reader, path, tileset.line, about(tileset, "its image is smaller than one tile"));
                return Ok(art);
            }
            let size_of = |index| (u64::from(index) < count).then_some(tileset.tile_size);
            let options = self.options(path, tileset, &art.inherited, size_of).await?;
            let options =
                options.tile_size(tileset.tile_size).margin(tileset.margin).spacing(tileset.spacing);
            self.map.add_tileset(&tileset.name, &image, &options)
        } else {
            let images = self.collection(path, tileset, &mut art).await?;
            art.sizes = images.iter().map(|(index, image)| (*index, image.size())).collect();
            let options =
                self.options(path, tileset, &art.inherited, |index| art.sizes.get(&index).copied()).await?;
            self.map.add_collection(&tileset.name, images, &options)
        };
        let added = added.map_err(|cause| refused(&cause))?;
        let tiles = tileset.tiles.keys().filter_map(|&index| added.tile_metadata(index));
        art.has_paths |= tiles.chain([added.metadata()]).any(|metadata| {
            has_paths(metadata.properties())
                || metadata.collision().iter().any(|it| has_paths(it.properties()))
        });
        Ok(Art { tileset: Some(added), ..art })
    }

    async fn collection(
        &mut self,
        path: &Path,
        tileset: &Tileset,
        art: &mut Art,
    ) -> Result<Vec<(u32, Image)>, LoadError> {
        let mut images = Vec::new();
        for (&index, tile) in &tileset.tiles {
            if let Some(image) = &tile.image {
                let image = self.image(path, image, tile.part).await;
                images.extend(self.unless_missing(image, art, Some(index))?.map(|image| (index, image)));
            }
        }
        Ok(images)
    }

    /// `size_of` gives the size of each tile that exists.
    async fn options(
        &mut self,
        path: &Path,
        tileset: &Tileset,
        inherited: &HashMap<u32, (String, Properties)>,
        size_of: impl Fn(u32) -> Option<[u32; 2]>,
    ) -> Result<TilesetOptions, LoadError> {
        let own = self.classes.adopt(tileset.metadata.properties(), path, self.path);
        let properties =
            self.with_defaults(tileset.metadata.class(), Usage::Tileset, own, path, tileset.line)?;
        let mut options = TilesetOptions::default()
            .offset(tileset.offset)
            .fit_to_cell(tileset.grid_sized)
            .keep_aspect(tileset.keeps_aspect)
            .metadata(tileset.metadata.clone().with_properties(properties));
        let mut absent = None;
        for (&index, tile) in &tileset.tiles {
            let collision_grid = size_of(index).map(|size| collision_projection(tileset, size));
            let collision =
                self.shapes(path, &tile.collision, collision_grid.unwrap_or(Projection::NONE)).await?;
            let own = inherited.get(&index).map(|(_, properties)| properties.clone()).unwrap_or_default();
            let properties = self.with_defaults(&tile.class, Usage::Tile, own, path, tileset.line)?;
            let metadata = Metadata::default().with_class(&tile.class).with_properties(properties);
            let metadata = metadata.with_collision(collision);
            if size_of(index).is_none() {
                absent = absent.or((!metadata.is_empty() || !tile.frames.is_empty()).then_some(index));
                continue;
            }
            if !metadata.is_empty() {
                options = options.tile_metadata(index, metadata);
            }
            let exists = |index| size_of(index).is_some();
            absent = absent.or(tile.frames.iter().map(|&(frame, _)| frame).find(|&frame| !exists(frame)));
            let is_described = |frame| tileset.tiles.get(&frame).is_some_and(|it| it.image.is_some());
            for &(frame, _) in tile.frames.iter().filter(|&&(it, _)| !(exists(it) || is_described(it))) {
                let cause = about(
                    tileset,
                    format!("the animation of tile {index} shows tile {frame}, which it lacks"),
                );
                self.reader.session.note(error(path, tileset.line, cause).of_kind(ProblemKind::UnknownTile));
            }
            let frames = timed_frames(&tile.frames, exists);
            if !frames.is_empty() {
                options = options.animation(index, frames);
            }
        }
        if let Some(index) = absent {
            let cause =
                format!("properties and frames of tiles with no image, such as {index}, are left out");
            warn(self.reader, path, tileset.line, about(tileset, cause));
        }
        Ok(wang::with_sets(options, tileset, |index| size_of(index).is_some()))
    }
}

/// A frame that has no image gives its time to the one before, so that the others show when they do in Tiled.
fn timed_frames(frames: &[(u32, u32)], exists: impl Fn(u32) -> bool) -> Vec<(u32, Duration)> {
    let Some(&(mut shown, _)) = frames.iter().find(|(frame, _)| exists(*frame)) else { return Vec::new() };
    let timed = |&(frame, ms): &(u32, u32)| {
        shown = if exists(frame) { frame } else { shown };
        // Tiled stays for good on a frame with no duration.
        (shown, if ms == 0 { Duration::MAX } else { Duration::from_millis(ms.into()) })
    };
    frames.iter().map(timed).collect()
}

/// From the image as it is now, whatever size the tileset records.
fn tile_count(tileset: &Tileset, image: &Image) -> u64 {
    let fitting = |axis: usize| {
        let [side, tile, margin, spacing] =
            [image.size()[axis], tileset.tile_size[axis], tileset.margin, tileset.spacing].map(u64::from);
        (side + spacing).saturating_sub(margin) / (tile + spacing)
    };
    fitting(0) * fitting(1)
}

/// An isometric tileset's shapes lie on one cell at the foot of the tile.
fn collision_projection(tileset: &Tileset, [_, tile_height]: [u32; 2]) -> Projection {
    let Some(cell) = tileset.isometric_cell else { return Projection::NONE };
    let mut projection = Projection::of(GridKind::Isometric, cell);
    projection.origin[1] += f64::from(tile_height) - f64::from(cell[1]);
    projection
}

fn about(tileset: &Tileset, cause: impl std::fmt::Display) -> String {
    format!("tileset \"{}\": {cause}", excerpt(&tileset.name))
}
