//! A map into its description, keeping the ids and links that the file has already.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::time::Duration;

use tilewright_core::store::{self, Cells, TerrainRecipe, TilesetRecipe};
use tilewright_core::{Color, Image, Map};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::SaveOptions;
use super::description::{
    Animation, ByName, Description, GeneratorEntry, Id, ImageSource, LAYER_KINDS, LAYOUTS, LayerEntry,
    Shadow, TerrainEntry, TilesetEntry, is_relative,
};
use super::error::{Fault, Result};
use crate::files;

/// Images by the names of their records.
pub(super) type Embedded = BTreeMap<String, Image>;

pub(super) struct Describer<'a> {
    pub map: &'a Map,
    pub options: &'a SaveOptions,
    pub location: &'a Path,
    pub old: &'a Description,
    /// Spares hashing the same pixels at every save.
    pub known: &'a Embedded,
}

impl Describer<'_> {
    pub fn describe(&self) -> Result<(Description, Embedded)> {
        let (map, mut embedded) = (self.map, Embedded::new());
        let names = map.tilesets().iter().map(|tileset| tileset.name()).collect();
        self.check_links("tileset", &self.options.tileset_links, &names)?;
        let names = map.terrains().map(|(_, name)| name).collect();
        self.check_links("terrain", &self.options.terrain_links, &names)?;
        let description = Description {
            cell_size: map.cell_size(),
            bounds: map.bounds().map(|it| (it.origin().x, it.origin().y, it.width(), it.height())),
            background: channels(map.background()),
            start: [map.start().x, map.start().y],
            generator: map.generator_id().map(|id| GeneratorEntry {
                name: id.name().into(),
                version: id.version(),
                seed: id.seed().to_string(),
            }),
            tilesets: self.tilesets(&mut embedded)?,
            terrains: self.terrains(&mut embedded)?,
            layers: self.layers()?,
        };
        Ok((description, embedded))
    }

    fn tilesets(&self, embedded: &mut Embedded) -> Result<Vec<TilesetEntry>> {
        let mut ids = unused_ids(self.old.tilesets.iter().map(|entry| entry.id));
        let mut old = ByName::new(self.old.tilesets.iter().map(|entry| (entry.name.as_str(), entry)));
        let entries = store::tileset_recipes(self.map).map(|recipe| {
            let TilesetRecipe { name, tileset, margin, spacing, animations, .. } = recipe;
            let image = tileset
                .image()
                .ok_or_else(|| Fault::invalid(format!("tileset \"{name}\" is a collection")))?;
            let (old, link) = (old.take(name), self.options.tileset_links.get(name));
            Ok(TilesetEntry {
                id: old.map_or_else(&mut ids, |entry| entry.id),
                name: name.into(),
                image: self.source(image, link, old.map(|entry| &entry.image), embedded),
                margin,
                spacing,
                animations: animations.clone().into_iter().map(animation).collect(),
            })
        });
        entries.collect()
    }

    fn terrains(&self, embedded: &mut Embedded) -> Result<Vec<TerrainEntry>> {
        let mut ids = unused_ids(self.old.terrains.iter().map(|entry| entry.id));
        let mut old = ByName::new(self.old.terrains.iter().map(|entry| (entry.name.as_str(), entry)));
        let entries = store::terrain_recipes(self.map).map(|recipe| {
            let TerrainRecipe { name, image, layout, priority, shadow, full_tile } = recipe;
            let (old, link) = (old.take(name), self.options.terrain_links.get(name));
            Ok(TerrainEntry {
                id: old.map_or_else(&mut ids, |entry| entry.id),
                name: name.into(),
                image: self.source(image, link, old.map(|entry| &entry.image), embedded),
                layout: LAYOUTS.word(layout)?.into(),
                priority,
                shadow: shadow.map(|(offset, opacity)| Shadow { offset, opacity: opacity.into() }),
                full_tile: full_tile.map(|tile| self.source(tile, None, None, embedded)),
            })
        });
        entries.collect()
    }

    fn layers(&self) -> Result<Vec<LayerEntry>> {
        let mut ids = unused_ids(self.old.layers.iter().map(|entry| entry.id));
        let mut old =
            ByName::new(self.old.layers.iter().map(|entry| ((&*entry.name, &*entry.kind), entry.id)));
        let entries = self.map.layers().iter().map(|layer| {
            let kind = LAYER_KINDS.word(layer.kind())?;
            Ok(LayerEntry {
                id: old.take((layer.name(), kind)).unwrap_or_else(&mut ids),
                name: layer.name().into(),
                kind: kind.into(),
                generated: Cells::of(layer).is_generated(),
                visible: layer.visible(),
                opacity: layer.opacity().into(),
                tint: channels(layer.tint()),
                offset: layer.offset(),
                parallax: layer.parallax(),
            })
        });
        entries.collect()
    }

    fn source(
        &self,
        image: &Image,
        link: Option<&String>,
        old: Option<&ImageSource>,
        embedded: &mut Embedded,
    ) -> ImageSource {
        if let (Some(path), _) | (None, Some(ImageSource::Linked(path))) = (link, old) {
            return ImageSource::Linked(path.replace('\\', "/"));
        }
        let same_pixels = |other: &Image| std::ptr::eq(image.rgba(), other.rgba());
        let name = match self.known.iter().find(|(_, other)| same_pixels(other)) {
            Some((name, _)) => name.clone(),
            None => format!("{:032x}", xxh3_128_with_seed(image.rgba(), image.size()[0].into())),
        };
        embedded.insert(name.clone(), image.clone());
        ImageSource::Embedded(name)
    }

    /// A mistake in a link would otherwise show only when the world no longer opens.
    fn check_links(&self, what: &str, links: &BTreeMap<String, String>, names: &HashSet<&str>) -> Result<()> {
        for (name, path) in links {
            let refusal = |why: String| Fault::invalid(format!("{what} \"{name}\" cannot be linked: {why}"));
            if !names.contains(name.as_str()) {
                return Err(refusal(format!("the map has no such {what}")));
            }
            if !is_relative(path) {
                return Err(refusal(format!("\"{path}\" is not a relative path")));
            }
            files::File::on_disk(&files::beside(self.location, path))
                .map_err(|error| refusal(error.to_string()))?;
        }
        Ok(())
    }
}

/// Gives out the ids that are not `taken`, from 1.
fn unused_ids(taken: impl Iterator<Item = Id>) -> impl FnMut() -> Id {
    let (taken, mut last) = (taken.collect::<HashSet<_>>(), 0);
    move || loop {
        last += 1;
        if !taken.contains(&last) {
            return last;
        }
    }
}

fn animation((tile, frames): (u32, Vec<(u32, Duration)>)) -> Animation {
    // TOML's integers end at 292 years.
    let nanoseconds = |time: Duration| time.as_nanos().min(i64::MAX as u128) as u64;
    Animation { tile, frames: frames.into_iter().map(|(tile, time)| (tile, nanoseconds(time))).collect() }
}

fn channels(Color { r, g, b, a }: Color) -> [u8; 4] {
    [r, g, b, a]
}
