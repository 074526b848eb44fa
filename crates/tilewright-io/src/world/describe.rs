//! A map into its description, keeping the ids and links that the file has already.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::time::Duration;

use tilewright_core::store::{self, Cells, EdgeRecipe, TerrainRecipe, TilesetRecipe};
use tilewright_core::{CellRect, GridKind, Image, Layer, Layout, Map};

use super::SaveOptions;
use super::attachments::Attachments;
use super::codes::Encoder;
use super::description::{
    Animation, Bounds, ByName, Description, EdgeEntry, GeneratorEntry, Grid, Id, ImageSource, LayerEntry,
    Picture, Shadow, TerrainEntry, TilesetEntry, Variant, cannot_hold, channels, is_relative,
};
use super::error::{Fault, Result};
use super::notes::{LayerNote, MetadataNote, TilesetNote};
use super::{materials, rules};
use crate::files;
use crate::words::{BLENDS, EDGE_STYLES, LAYER_KINDS, LAYOUTS, ORDERS, STAGGERS};

pub(super) struct Describer<'a> {
    pub map: &'a Map,
    pub options: &'a SaveOptions,
    pub old: &'a Description,
    pub attachments: &'a mut Attachments,
}

impl Describer<'_> {
    pub fn describe(mut self) -> Result<Description> {
        let map = self.map;
        let mut description = Description {
            cell_size: map.cell_size(),
            bounds: map.bounds().map(bounds),
            background: channels(map.background()),
            start: [map.start().x, map.start().y],
            grid: grid(map.grid())?,
            order: ORDERS.write_unless_default(map.draw_order())?,
            origin: [map.origin().x, map.origin().y],
            parallax_origin: [map.parallax_origin().x, map.parallax_origin().y],
            clip: map.clip().map(|corners| corners.map(|at| [at.x - map.origin().x, at.y - map.origin().y])),
            note: None,
            project: self.old.project.clone(),
            generator: map.generator_id().map(|id| GeneratorEntry {
                name: id.name().into(),
                version: id.version(),
                seed: id.seed().to_string(),
            }),
            tilesets: self.tilesets()?,
            terrains: self.terrains()?,
            layers: Vec::new(),
        };
        let encoder = Encoder::new(map, &description);
        let note = self.attachments.note(&MetadataNote::of(map.metadata(), Some(&encoder))?)?;
        (description.note, description.layers) = (note, self.layers(&encoder)?);
        Ok(description)
    }

    fn tilesets(&mut self) -> Result<Vec<TilesetEntry>> {
        let mut ids = unused_ids(self.old.tilesets.iter().map(|entry| entry.id));
        let mut old = ByName::new(self.old.tilesets.iter().map(|entry| (entry.name.as_str(), entry)));
        let entries = store::tileset_recipes(self.map).map(|recipe| {
            let TilesetRecipe {
                name,
                tileset,
                is_repainted,
                margin,
                spacing,
                tile_size,
                offset,
                fit_to_cell,
                keep_aspect,
                animations,
                metadata: _,
                tile_metadata: _,
                wang_sets: _,
            } = recipe;
            let (old, link) = (old.take(name), self.options.tileset_links.get(name));
            let pictures = tileset.tiles().take_while(|_| tileset.image().is_none());
            let pictures = pictures.filter_map(|(index, _)| Some((index, tileset.tile_image(index)?)));
            let animation = |(&tile, frames): (&u32, &Vec<(u32, Duration)>)| Animation {
                tile,
                frames: frames.iter().map(|&(tile, time)| (tile, nanoseconds(time))).collect(),
            };
            Ok(TilesetEntry {
                id: old.map_or_else(&mut ids, |entry| entry.id),
                name: name.into(),
                image: tileset.image().map(|image| {
                    self.source(image, link, old.and_then(|it| it.image.as_ref()).filter(|_| !is_repainted))
                }),
                images: pictures.map(|(index, image)| (index, self.attachments.image(&image))).collect(),
                margin,
                spacing,
                tile_size,
                offset,
                fit_to_cell,
                keep_aspect,
                note: self.attachments.note(&TilesetNote::of(&recipe)?)?,
                animations: animations.iter().map(animation).collect(),
            })
        });
        entries.collect()
    }

    fn terrains(&mut self) -> Result<Vec<TerrainEntry>> {
        let mut ids = unused_ids(self.old.terrains.iter().map(|entry| entry.id));
        let mut old = ByName::new(self.old.terrains.iter().map(|entry| (entry.name.as_str(), entry)));
        let entries = store::terrain_recipes(self.map).map(|recipe| {
            let TerrainRecipe {
                name,
                image,
                is_repainted,
                layout,
                priority,
                shadow,
                full_tile,
                edge,
                variants,
                frames,
                wang,
            } = recipe;
            let (old, link) = (old.take(name), self.options.terrain_links.get(name));
            let image = self.source(image, link, old.map(|entry| &entry.image).filter(|_| !is_repainted));
            let mut embedded = |image: &Image| self.attachments.image(image);
            Ok(TerrainEntry {
                id: old.map_or_else(&mut ids, |entry| entry.id),
                name: name.into(),
                image,
                layout: LAYOUTS.write(layout)?,
                priority,
                shadow: shadow.map(|(offset, opacity)| Shadow { offset, opacity: opacity.into() }),
                full_tile: full_tile.map(&mut embedded),
                edge: (layout == Layout::Plain).then(|| edge_entry(edge)).transpose()?,
                variants: (variants.iter())
                    .map(|&(mask, ref image, weight)| Variant {
                        mask,
                        image: embedded(image),
                        weight: weight.into(),
                    })
                    .collect(),
                frames: frames.iter().map(|(image, time)| (embedded(image), nanoseconds(*time))).collect(),
                wang,
            })
        });
        entries.collect()
    }

    fn layers(&mut self, encoder: &Encoder) -> Result<Vec<LayerEntry>> {
        let mut ids = unused_ids(self.old.layers.iter().map(|entry| entry.id));
        let mut old = ByName::new(self.old.layers.iter().map(|it| ((&*it.name, it.kind.clone()), it.id)));
        let map = self.map;
        let own_cells = |layer: &Layer| {
            let differs = (layer.cell_size(), layer.bounds()) != (map.cell_size(), map.bounds());
            layer.bounds().filter(|_| differs).map(|own| (layer.cell_size(), bounds(own)))
        };
        let entries = map.layers().iter().map(|layer| {
            let kind = LAYER_KINDS.write(layer.kind())?;
            Ok(LayerEntry {
                id: old.take((layer.name(), kind.clone())).unwrap_or_else(&mut ids),
                name: layer.name().into(),
                kind,
                generated: Cells::of(layer).is_generated(),
                visible: layer.visible(),
                opacity: layer.opacity().into(),
                tint: channels(layer.tint()),
                offset: layer.offset(),
                parallax: layer.parallax(),
                blend: BLENDS.write_unless_default(layer.blend())?,
                y_sorted: layer.y_sorted(),
                column_sorted: layer.column_sorted(),
                smooth: layer.smooth(),
                autotiled: layer.autotiled(),
                cells: own_cells(layer),
                picture: layer.image().map(|(image, options)| {
                    let (position, size, repeat) = store::image_recipe(options);
                    Picture { image: self.attachments.image(image), position, size, repeat }
                }),
                note: self.attachments.note(&LayerNote::of(layer, encoder)?)?,
                rules: rules::describe(map, layer, self.attachments)?,
                materials: materials::describe(map, layer, encoder, self.attachments)?,
            })
        });
        entries.collect()
    }

    fn source(&mut self, image: &Image, link: Option<&String>, old: Option<&ImageSource>) -> ImageSource {
        match (link, old) {
            (Some(path), _) | (None, Some(ImageSource::Linked(path))) => {
                ImageSource::Linked(path.replace('\\', "/"))
            }
            _ => self.attachments.image(image),
        }
    }
}

/// A mistake in a link would otherwise show only when the world no longer opens.
pub(super) fn check_links(maps: &[Map], options: &SaveOptions, location: &Path) -> Result<()> {
    let check = |what: &str, links: &BTreeMap<String, String>, names: HashSet<&str>| {
        for (name, path) in links {
            let refusal = |why: String| Fault::invalid(format!("{what} \"{name}\" cannot be linked: {why}"));
            if !names.contains(name.as_str()) {
                return Err(refusal(format!("the map has no such {what} with one image of its own")));
            }
            if !is_relative(path) {
                return Err(refusal(format!("\"{path}\" is not a relative path")));
            }
            files::File::on_disk(&files::beside(location, path))
                .map_err(|error| refusal(error.to_string()))?;
        }
        Ok(())
    };
    let sheets = maps.iter().flat_map(Map::tilesets).filter(|tileset| tileset.image().is_some());
    check("tileset", &options.tileset_links, sheets.map(|tileset| tileset.name()).collect())?;
    let terrains = maps.iter().flat_map(store::terrain_recipes).filter(|recipe| recipe.wang.is_none());
    check("terrain", &options.terrain_links, terrains.map(|recipe| recipe.name).collect())
}

/// Gives out the ids that are not `taken`, from 1.
fn unused_ids<I: Iterator<Item = Id>>(taken: I) -> impl FnMut() -> Id + use<I> {
    let (taken, mut last) = (taken.collect::<HashSet<_>>(), 0);
    move || loop {
        last += 1;
        if !taken.contains(&last) {
            return last;
        }
    }
}

fn grid(kind: GridKind) -> Result<Grid> {
    Ok(match kind {
        GridKind::Orthogonal => Grid::Orthogonal,
        GridKind::Isometric => Grid::Isometric,
        GridKind::Staggered(stagger) => Grid::Staggered(STAGGERS.write(stagger)?),
        GridKind::Hexagonal(stagger, side) => Grid::Hexagonal(STAGGERS.write(stagger)?, side),
        GridKind::Oblique(skew) => Grid::Oblique(skew),
        other => return Err(cannot_hold(other)),
    })
}

fn edge_entry(recipe: EdgeRecipe) -> Result<EdgeEntry> {
    let EdgeRecipe { style, roundness, roughness, outline, outline_color, softness, seed, join_diagonals } =
        recipe;
    let [roundness, roughness, outline, softness] = [roundness, roughness, outline, softness].map(f64::from);
    let (style, outline_color) = (EDGE_STYLES.write(style)?, channels(outline_color));
    Ok(EdgeEntry { style, roundness, roughness, outline, outline_color, softness, seed, join_diagonals })
}

pub(super) fn bounds(rect: CellRect) -> Bounds {
    (rect.origin().x, rect.origin().y, rect.width(), rect.height())
}

/// TOML's integers end at 292 years.
fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos().min(i64::MAX as u128) as u64
}
