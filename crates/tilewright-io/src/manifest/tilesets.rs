//! `[[tileset]]` tables, and the images that layers name, into tilesets.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use tilewright_core::{Image, Map, Metadata, Property, Tileset, TilesetOptions, WangSet, store};
use toml::Spanned;

use super::schema::{Animation, Autotile, Durations, LayerTable, TilesetTable};
use super::source::Source;
use crate::images::Images;
use crate::origin::TilesetName;
use crate::reader::Reader;
use crate::{Files, LoadError, limits, tiled};

pub(super) struct Tilesets<'a> {
    pub source: &'a Source<'a>,
    pub images: Images,
    /// Each way in which the manifest has named a tileset so far, with the tables first.
    pub names: Vec<TilesetName>,
    named: HashMap<&'a str, Tileset>,
    /// The ways in which each image has been cut, so that none is added twice.
    cuts: HashMap<PathBuf, Vec<(TilesetOptions, Tileset)>>,
}

impl<'a> Tilesets<'a> {
    /// Adds every table, used or not: a game may place its tiles later.
    pub async fn add_all(
        reader: &mut Reader<'_, impl Files>,
        source: &'a Source<'a>,
        tables: &'a [TilesetTable],
        map: &mut Map,
    ) -> Result<Self, LoadError> {
        let mut tilesets = Self {
            source,
            images: Images::default(),
            names: Vec::new(),
            named: HashMap::new(),
            cuts: HashMap::new(),
        };
        for table in tables {
            let name = table.name.get_ref();
            let tileset = match (&table.image, &table.tiled) {
                (Some(image), None) => {
                    let options = tilesets.options_of(table, image, map)?;
                    tilesets.cut(name, image, options, map)?
                }
                (None, Some(file)) if table.has_only_a_file() => {
                    source.path_of(file)?;
                    let link = (file.get_ref().as_str(), source.line(file.span().start));
                    let tileset = tiled::load_tileset(reader, source.path, link, name, map).await?;
                    tileset.ok_or_else(|| source.error(file, format!("{file} has no tiles")))?
                }
                (None, None) => {
                    return Err(
                        source.error(&table.name, format!("tileset \"{name}\" needs an `image` or `tiled`"))
                    );
                }
                (_, Some(file)) => {
                    return Err(
                        source.error(file, "a tileset from Tiled takes no keys but `name` and `tiled`")
                    );
                }
            };
            tilesets.note_name(name, None, &tileset, map);
            if tilesets.named.insert(name, tileset).is_some() {
                return Err(source.error(&table.name, format!("there is already a tileset named \"{name}\"")));
            }
        }
        Ok(tilesets)
    }

    pub fn named(&self, name: &Spanned<String>) -> Result<&Tileset, LoadError> {
        let unknown = || self.source.error(name, format!("no [[tileset]] is named \"{name}\""));
        self.named.get(name.get_ref().as_str()).ok_or_else(unknown)
    }

    /// The tilesets that a tile layer names, in its order.
    pub fn of_layer(&mut self, layer: &LayerTable, map: &mut Map) -> Result<Vec<Tileset>, LoadError> {
        let Some(list) = layer.tileset.as_ref().filter(|list| !list.get_ref().as_slice().is_empty()) else {
            let cause = format!("layer \"{}\" has `tiles`, so it needs a `tileset`", layer.name);
            return Err(self.source.error(&layer.name, cause));
        };
        let names = list.get_ref().as_slice();
        if let Some(pixels) = layer.margin.as_ref().or(layer.spacing.as_ref())
            && names.iter().all(|name| self.named.contains_key(name.as_str()))
        {
            let cause =
                "a layer's `margin` and `spacing` cut the images that it names, and this one names none";
            return Err(self.source.error(pixels, cause).hint("move them to the [[tileset]] table"));
        }
        let pixels = |key: &Option<Spanned<u32>>| key.as_ref().map_or(0, |pixels| *pixels.get_ref());
        let cut @ [margin, spacing] = [&layer.margin, &layer.spacing].map(pixels);
        let options = TilesetOptions::default().margin(margin).spacing(spacing);
        let find = |name: &String| match self.named.get(name.as_str()) {
            Some(tileset) => Ok(tileset.clone()),
            None => self.cut(name, &Spanned::new(list.span(), name.clone()), options.clone(), map).map_err(
                |error| {
                    if name.contains('.') {
                        error
                    } else {
                        error.hint(format!("no [[tileset]] is named \"{name}\""))
                    }
                },
            ),
        };
        let found: Vec<Tileset> = names.iter().map(find).collect::<Result<_, _>>()?;
        for (name, tileset) in names.iter().zip(&found) {
            if !self.named.contains_key(name.as_str()) {
                self.note_name(name, Some(cut), tileset, map);
            }
        }
        Ok(found)
    }

    fn note_name(&mut self, name: &str, cut: Option<[u32; 2]>, tileset: &Tileset, map: &Map) {
        let place = store::tileset_place(map, tileset);
        self.names.extend(place.map(|tileset| TilesetName { name: name.into(), cut, tileset }));
    }

    fn cut(
        &mut self,
        name: &str,
        file: &Spanned<String>,
        options: TilesetOptions,
        map: &mut Map,
    ) -> Result<Tileset, LoadError> {
        let (source, image) = (self.source, self.image(file)?);
        let cuts = self.cuts.entry(source.path_of(file)?).or_default();
        if let Some((_, tileset)) = cuts.iter().find(|(earlier, _)| *earlier == options) {
            return Ok(tileset.clone());
        }
        if map.tilesets().len() == limits::TILESETS {
            return Err(source.error(file, format!("too many tilesets: {} is the most", limits::TILESETS)));
        }
        let tileset = source.blame_file(file, map.add_tileset(name, &image, &options))?;
        cuts.push((options, tileset.clone()));
        Ok(tileset)
    }

    pub fn image(&mut self, file: &Spanned<String>) -> Result<Image, LoadError> {
        self.source.with_file(file, |file| self.images.get(file))
    }

    fn options_of(
        &mut self,
        table: &TilesetTable,
        file: &Spanned<String>,
        map: &Map,
    ) -> Result<TilesetOptions, LoadError> {
        let mut options = TilesetOptions::default().margin(table.margin).spacing(table.spacing);
        if let Some(size) = &table.tile_size {
            options = options.tile_size(size.0);
        }
        if let Some(offset) = &table.offset {
            options = options.offset(offset.0);
        }
        if let Some(autotile) = table.autotile {
            let set = match autotile {
                Autotile::Edges => WangSet::edges,
                Autotile::Blob => WangSet::blob,
            };
            options = options.wang_set(set(table.name.get_ref(), 0));
        }
        if table.animations.is_empty() {
            return Ok(options);
        }
        // A trial cut gives the count, so that a wrong tile is reported at its place and by its number here.
        let image = self.image(file)?;
        let trial = Map::new(map.cell_size()).and_then(|mut trial| trial.add_tileset("", &image, &options));
        let count = self.source.blame_file(file, trial)?.tile_count();
        let mut animated = HashSet::new();
        for animation in &table.animations {
            let (tile, index) = (&animation.tile, self.index_of(&animation.tile, count)?);
            if !animated.insert(index) {
                return Err(self.source.error(tile, format!("tile {tile} already has an animation")));
            }
            options = options.animation(index, self.frames_of(animation, count)?);
            if animation.random_phase {
                let properties = [("random_phase", Property::Bool(true))].into_iter().collect();
                options = options.tile_metadata(index, Metadata::default().with_properties(properties));
            }
        }
        Ok(options)
    }

    fn frames_of(&self, animation: &Animation, count: u32) -> Result<Vec<(u32, Duration)>, LoadError> {
        let frames = animation.frames.get_ref();
        if frames.is_empty() {
            return Err(self.source.error(&animation.frames, "an animation needs at least one frame"));
        }
        let durations = match animation.ms.get_ref() {
            Durations::All(ms) => vec![*ms; frames.len()],
            Durations::Each(each) => each.clone(),
        };
        if durations.len() != frames.len() {
            let cause = format!("`frames` lists {}, but `ms` lists {}", frames.len(), durations.len());
            return Err(self
                .source
                .error(&animation.ms, cause)
                .hint("give one number, or one for each frame"));
        }
        if durations.contains(&0) {
            return Err(self.source.error(&animation.ms, "a frame lasts at least 1 ms"));
        }
        let frame = |(tile, ms)| Ok((self.index_of(tile, count)?, Duration::from_millis(u64::from(ms))));
        frames.iter().zip(durations).map(frame).collect()
    }

    fn index_of(&self, tile: &Spanned<u32>, count: u32) -> Result<u32, LoadError> {
        tile.get_ref().checked_sub(1).filter(|&index| index < count).ok_or_else(|| {
            self.source.error(tile, format!("there is no tile {tile}: the tileset has tiles 1 to {count}"))
        })
    }
}

impl TilesetTable {
    fn has_only_a_file(&self) -> bool {
        matches!(self, Self { margin: 0, spacing: 0, tile_size: None, offset: None, autotile: None, .. })
            && self.animations.is_empty()
    }
}
