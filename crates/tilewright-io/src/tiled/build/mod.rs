//! The [model](super::model) into a [`Map`], with the files that it names.

mod cells;
mod groups;
mod ids;
mod images;
mod losses;
mod objects;
mod palette;
pub(super) mod projection;
mod shelf;
mod text;
mod tilesets;
mod wang;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tilewright_core::{
    GridKind, ImageOptions, LayerId, LayerKind, Map, MapPoint, Metadata, Properties, Tileset, store,
};

use self::groups::FlatLayer;
use self::losses::{Effect, Losses};
use self::objects::LoadedTemplate;
use self::palette::{Art, Outcome, Palette, UnknownTiles};
#[cfg(feature = "save")]
pub(crate) use self::palette::{FLIP_SHIFT, flips_from_lowest_bit};
use self::projection::Projection;
pub(crate) use self::shelf::Shelf;
use self::shelf::Tilesets;
use super::classes::{Classes, Usage};
use super::markup::Budget;
use super::model::{self, Content, Image, Link, MapFile};
use super::{error, warn};
use crate::error::{ProblemKind, excerpt};
use crate::origin::Origin;
use crate::reader::Reader;
use crate::{Files, LoadError};

struct Builder<'a, 'r, F> {
    reader: &'a mut Reader<'r, F>,
    /// The map's own file.
    path: &'a Path,
    map: Map,
    budget: Budget,
    shelf: &'a mut Shelf,
    tilesets: Tilesets,
    templates: HashMap<PathBuf, Option<Arc<LoadedTemplate>>>,
    classes: Arc<Classes>,
    losses: Losses,
}

/// The map, and its own rectangle.
pub(super) async fn map(
    reader: &mut Reader<'_, impl Files>,
    path: &Path,
    mut file: MapFile<'_>,
    mut budget: Budget,
    shelf: &mut Shelf,
    corner: MapPoint,
) -> Result<(Map, Option<[MapPoint; 2]>), LoadError> {
    ids::assign(&mut file);
    let classes = shelf.classes(reader, path, file.has_classes).await;
    let mut complete = |metadata: &Metadata, usage, line| {
        let own = classes.adopt(metadata.properties(), path, path);
        let properties = classes.complete(metadata.class(), usage, own, &mut budget, line);
        properties.map(|properties| metadata.clone().with_properties(properties))
    };
    let metadata = complete(&file.metadata, Usage::Map, file.line).map_err(|fault| fault.in_file(path))?;
    let layers = groups::flatten(
        std::mem::take(&mut file.layers),
        |metadata, line| complete(metadata, Usage::Layer, line),
        |line, cause| warn(reader, path, line, cause),
    );
    let layers = layers.map_err(|fault| fault.in_file(path))?;
    let bounds = cells::bounds(path, &file, &layers)?;
    let kit = shelf::kit(path, &file);
    let empty = shelf.empty_map(kit.as_ref(), path, &file, bounds.cells);
    let (mut map, tilesets) = empty.map_err(|cause| error(path, file.line, cause))?;
    // Tiled puts the left corner of an isometric map, and not cell 0,0, at x = 0.
    let [width, rows] = [file.cell_size[0], file.size[1]].map(f64::from);
    let indent = if file.grid == GridKind::Isometric {
        (rows * width / 2.0).floor() - (width / 2.0).floor()
    } else {
        0.0
    };
    map.set_origin(MapPoint::new(corner.x + indent, corner.y));
    map.set_parallax_origin(MapPoint::new(
        corner.x + file.parallax_origin[0],
        corner.y + file.parallax_origin[1],
    ));
    let mut alone = store::art_alone(&map, bounds.own).map_err(|cause| error(path, file.line, cause))?;
    alone.set_origin(map.origin());
    let rectangle = alone.extent();
    if let Some([least, most]) = rectangle {
        map.set_start(MapPoint::new(least.x.midpoint(most.x), least.y.midpoint(most.y)));
    }
    map.set_draw_order(file.draw_order);
    map.set_background(file.background);
    map.set_metadata(metadata);

    let (templates, losses) = Default::default();
    let mut builder = Builder { reader, path, map, budget, shelf, tilesets, templates, classes, losses };
    let mut uses = Vec::new();
    for tileset in &file.tilesets {
        let art = builder.art(path, &tileset.source).await.or_else(|error| {
            builder.reader.session.tolerate::<()>(Err(error.clone()))?;
            Ok::<_, LoadError>(Arc::new(Art { missing: [(None, error.damaged())].into(), ..Art::default() }))
        });
        uses.push((tileset.first_gid, art?));
    }
    if let Some(kit) = kit {
        builder.shelf.keep(kit, path, &builder.map, &builder.tilesets);
    }
    let place = |art: &Art| store::tileset_place(&builder.map, art.tileset.as_ref()?);
    let origin = Origin::Tiled { first_gids: uses.iter().map(|(first, art)| (*first, place(art))).collect() };
    let palette = Palette::new(uses, file.grid);
    for layer in layers {
        let added = builder.add_layer(layer, &palette, indent).await;
        builder.reader.session.tolerate(added)?;
    }
    builder.losses.report(builder.reader.session)?;
    builder.reader.session.origins.insert(path.into(), origin);
    Ok((builder.map, rectangle))
}

/// Adds the tileset file that `link` names in the file at `from`. All its images must be there.
pub(super) async fn tileset(
    reader: &mut Reader<'_, impl Files>,
    from: &Path,
    link: Link,
    name: &str,
    map: &mut Map,
) -> Result<Option<Tileset>, LoadError> {
    let ((budget, tilesets, templates, classes, losses), shelf) = (Default::default(), &mut Shelf::default());
    let mut builder =
        Builder { reader, path: from, map: map.clone(), budget, shelf, tilesets, templates, classes, losses };
    let tileset = model::Tileset { name: name.into(), ..builder.read_tileset(from, &link).await? };
    let art = builder.add_tileset(&link.path(from), &tileset).await?;
    let lost = Vec::from_iter(builder.losses.errors());
    if let Some(first) = lost.first().cloned() {
        lost.into_iter().for_each(|error| builder.reader.session.note(error));
        return Err(first);
    }
    *map = builder.map;
    Ok(art.tileset)
}

impl<F: Files> Builder<'_, '_, F> {
    async fn add_layer(
        &mut self,
        flat: FlatLayer<'_>,
        palette: &Palette,
        indent: f64,
    ) -> Result<(), LoadError> {
        let FlatLayer { layer, groups } = flat;
        let kind = match layer.content {
            Content::Objects { .. } => LayerKind::Objects,
            Content::Image { .. } => LayerKind::Image,
            Content::Tiles(_) | Content::Group(_) => LayerKind::Tiles,
        };
        let (id, look) = (self.map.add_layer(&layer.name, kind), layer.look);
        self.map
            .layer_mut(id)
            .set_visible(look.visible)
            .set_opacity(look.opacity as f32)
            .set_tint(look.tint)
            .set_offset(look.offset)
            .set_parallax(look.parallax)
            .set_blend(look.blend)
            .set_metadata(layer.metadata)
            .set_groups(groups);
        match layer.content {
            Content::Tiles(blocks) => self.write_cells(id, layer.line, blocks, palette),
            Content::Objects { objects, top_down } => {
                let projection = Projection::of(self.map.grid(), self.map.cell_size());
                let objects = self.layer_objects(id, objects, palette, projection).await?;
                let written = self.map.layer_mut(id).set_y_sorted(top_down).set_objects(objects);
                written.map_err(|cause| self.layer_error(id, layer.line, cause))
            }
            Content::Image { image: Some(image), repeat } => {
                let options = ImageOptions::default().repeat(repeat).position([-indent, 0.0]);
                self.set_image(id, layer.line, &image, &options).await
            }
            Content::Image { image: None, .. } | Content::Group(_) => Ok(()),
        }
    }

    async fn set_image(
        &mut self,
        id: LayerId,
        line: usize,
        image: &Image,
        options: &ImageOptions,
    ) -> Result<(), LoadError> {
        let image = match self.image(self.path, image, None).await {
            Ok(image) => image,
            Err(error) if self.map.layer(id).visible() => return self.losses.note(&error, Effect::Art),
            // Such as a sketch that was traced over, and never left its author's machine.
            Err(error) => return self.losses.note(&error, Effect::HiddenLayer),
        };
        self.losses.any_art_left = true;
        let set = self.map.layer_mut(id).set_image(&image, options);
        set.map_err(|cause| self.layer_error(id, line, cause))
    }

    /// Finds the project's classes, once a file `has_classes`.
    async fn find_classes(&mut self, has_classes: bool) {
        self.classes = self.shelf.classes(self.reader, self.path, has_classes).await;
    }

    /// Lets a check blame the tileset or template at `from`, and not the map, for file properties that lead nowhere.
    fn lend_properties(&mut self, from: &Path, owner: impl Fn() -> String, properties: &Properties) {
        if self.reader.session.is_checking() && !properties.is_empty() {
            let typed = self.classes.adopt(properties, from, from);
            self.reader.session.lent_properties.push((from.into(), owner(), typed));
        }
    }

    /// `own` over the defaults of the class of what is on a `line` of the file at `from`.
    fn with_defaults(
        &mut self,
        class: &str,
        usage: Usage,
        own: Properties,
        from: &Path,
        line: usize,
    ) -> Result<Properties, LoadError> {
        self.classes.complete(class, usage, own, &mut self.budget, line).map_err(|fault| fault.in_file(from))
    }

    /// Notes the art that tiles found and lacked, and gives the ids that no tileset has.
    fn settle(&mut self, outcome: Outcome<'_>) -> Result<UnknownTiles, LoadError> {
        self.losses.any_art_left |= outcome.any_found;
        outcome.lost.values().try_for_each(|error| self.losses.note(error, Effect::Art))?;
        Ok(outcome.unknown)
    }

    /// Each id comes with its line, and words for where it first is. A plain load warns only of the first.
    fn report_unknown(&mut self, id: LayerId, unknown: impl IntoIterator<Item = (u32, usize, String)>) {
        for (tile, line, place) in unknown {
            if !self.reader.session.is_checking() {
                let cause = format!("tiles that no tileset has, such as {tile}, are left out");
                return self.warn_of_layer(id, line, cause);
            }
            let error = self.layer_error(id, line, format_args!("{place}: no tileset has tile {tile}"));
            self.reader.session.note(error.of_kind(ProblemKind::UnknownTile));
        }
    }

    fn layer_error(&self, id: LayerId, line: usize, cause: impl std::fmt::Display) -> LoadError {
        error(self.path, line, in_layer(self.map.layer(id).name(), cause))
    }

    fn warn_of_layer(&mut self, id: LayerId, line: usize, cause: impl std::fmt::Display) {
        warn(self.reader, self.path, line, in_layer(self.map.layer(id).name(), cause));
    }
}

fn in_layer(name: &str, cause: impl std::fmt::Display) -> String {
    format!("layer \"{}\": {cause}", excerpt(name))
}
