//! Objects, completed from their templates, their tiles and their classes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use tilewright_core::{GridKind, LayerId, Object, Properties, Shape};

use super::Builder;
use super::losses::Effect;
use super::palette::{Found, Outcome, Palette};
use super::projection::Projection;
use crate::tiled::classes::{Usage, bytes_of};
use crate::tiled::model::{self, Link, Template};
use crate::tiled::parse;
use crate::{Files, LoadError, limits};

/// What a curve that is turned into a polygon takes.
const POLYGON_BYTES: u64 = 34 * 16;

pub(super) struct LoadedTemplate {
    path: PathBuf,
    template: Template,
    /// What each use of it takes.
    bytes: u64,
    /// Loaded when a layer first needs it. A tileset's own shapes never do, so no cycle can form.
    palette: OnceLock<Palette>,
}

impl<F: Files> Builder<'_, '_, F> {
    pub(super) async fn layer_objects(
        &mut self,
        id: LayerId,
        described: Vec<model::Object>,
        palette: &Palette,
        projection: Projection,
    ) -> Result<Vec<Object>, LoadError> {
        let default_anchor = [if self.map.grid() == GridKind::Isometric { 0.5 } else { 0.0 }, 1.0];
        let (mut objects, mut unknown, mut text) = (Vec::with_capacity(described.len()), Vec::new(), None);
        for mut object in described {
            let has_own_tile = object.gid.is_some();
            let template = self.complete(self.path, &mut object, projection).await?;
            let palette = match &template {
                Some(template) if object.gid.is_some() && !has_own_tile => self.palette_of(template).await?,
                _ => palette,
            };
            let source = object.gid.and_then(|gid| palette.source(gid));
            if let Some((class, properties)) = source.and_then(|(art, index)| art.inherited.get(&index)) {
                let bytes = properties.iter().map(|(name, value)| bytes_of(name, value)).sum::<u64>();
                let spent = self.budget.spend(bytes + class.len() as u64, object.line);
                spent.map_err(|fault| fault.in_file(self.path))?;
                object.class.get_or_insert_with(|| class.clone());
                object.properties = overlaid(properties, &object.properties);
            }
            self.add_defaults(self.path, &mut object)?;
            let mut outcome = Outcome::default();
            let found = object.gid.and_then(|gid| palette.find(gid, &mut outcome));
            let tiles = self.settle(outcome)?.into_keys().filter(|_| unknown.len() < limits::UNKNOWN_TILES);
            let tile = tiles.map(|tile| (tile, object.line, format!("object {}", object.id))).next();
            unknown.extend(tile);
            if let Some(Shape::Text { .. }) = object.shape {
                text.get_or_insert(object.line);
            }
            // An object whose tile is lost keeps the box that the tile would fill.
            let anchor = object.gid.map(|_| source.and_then(|(art, _)| art.anchor).unwrap_or(default_anchor));
            let placed = match found {
                Some(found) => tile_object(object, projection, found),
                None if anchor.is_some() => {
                    let size = object.size.unwrap_or_default();
                    shapeless(object, projection).with_size(size)
                }
                None => shape_object(object, projection),
            };
            objects.push(placed.with_anchor(anchor.unwrap_or_default()));
        }
        self.report_unknown(id, unknown);
        if let Some(line) = text {
            self.draw_text(id, line, &mut objects)?;
        }
        Ok(objects)
    }

    /// The collision shapes of a tile in the file at `from`.
    pub(super) async fn shapes(
        &mut self,
        from: &Path,
        described: &[model::Object],
        projection: Projection,
    ) -> Result<Vec<Object>, LoadError> {
        let mut objects = Vec::new();
        for mut object in described.iter().cloned() {
            self.complete(from, &mut object, projection).await?;
            self.add_defaults(from, &mut object)?;
            objects.push(shape_object(object, projection));
        }
        Ok(objects)
    }

    /// Gives `object` what it lacks from its template, and counts what that and the projection add to it.
    async fn complete(
        &mut self,
        from: &Path,
        object: &mut model::Object,
        projection: Projection,
    ) -> Result<Option<Arc<LoadedTemplate>>, LoadError> {
        let mut template = None;
        if let Some(link) = &object.template {
            template = self.template(link, from).await?;
        }
        object.properties = self.classes.adopt(&object.properties, from, self.path);
        let mut bytes = template.as_ref().map_or(0, |template| template.bytes);
        if let Some(template) = &template {
            inherit(object, &template.template.object);
        }
        if projection != Projection::NONE && matches!(object.shape, Some(Shape::Ellipse | Shape::Capsule)) {
            bytes += POLYGON_BYTES;
        }
        self.budget.spend(bytes, object.line).map_err(|fault| fault.in_file(from))?;
        Ok(template)
    }

    fn add_defaults(&mut self, from: &Path, object: &mut model::Object) -> Result<(), LoadError> {
        let (class, own) =
            (object.class.as_deref().unwrap_or_default(), std::mem::take(&mut object.properties));
        object.properties = self.with_defaults(class, Usage::Object, own, from, object.line)?;
        Ok(())
    }

    /// None if it is missing or damaged.
    async fn template(&mut self, link: &Link, from: &Path) -> Result<Option<Arc<LoadedTemplate>>, LoadError> {
        let path = link.path(from);
        if let Some(template) = self.templates.get(&path) {
            return Ok(template.clone());
        }
        let loaded = match link.blame(from, self.read_template(&path).await) {
            Ok(loaded) => Some(Arc::new(loaded)),
            Err(error) => self.losses.note(&error, Effect::Template).map(|()| None)?,
        };
        self.templates.insert(path, loaded.clone());
        Ok(loaded)
    }

    async fn read_template(&mut self, path: &Path) -> Result<LoadedTemplate, LoadError> {
        let (text, before) = (self.reader.file(path).await?.text(limits::TILED_BYTES)?, self.budget.spent());
        let mut template =
            parse(self.reader, path, &text, "template", &mut self.budget, |it, root| it.template(root))?;
        self.find_classes(template.has_classes).await;
        self.lend_properties(path, String::new, &template.object.properties);
        template.object.properties = self.classes.adopt(&template.object.properties, path, self.path);
        let bytes = self.budget.spent() - before;
        Ok(LoadedTemplate { path: path.into(), template, bytes, palette: OnceLock::new() })
    }

    async fn palette_of<'t>(&mut self, loaded: &'t LoadedTemplate) -> Result<&'t Palette, LoadError> {
        let mut uses = Vec::new();
        if let (None, Some(tileset)) = (loaded.palette.get(), &loaded.template.tileset) {
            uses.push((tileset.first_gid, self.art(&loaded.path, &tileset.source).await?));
        }
        Ok(loaded.palette.get_or_init(|| Palette::without_table(uses, self.map.grid())))
    }
}

fn inherit(object: &mut model::Object, template: &model::Object) {
    fn fill<T: Clone>(own: &mut Option<T>, template: &Option<T>) {
        *own = own.take().or_else(|| template.clone());
    }
    fill(&mut object.name, &template.name);
    fill(&mut object.class, &template.class);
    // In Tiled, only a size with two sides overrides the template's.
    object.size =
        object.size.filter(|size| size.iter().all(|&side| side > 0.0)).or(template.size).or(object.size);
    fill(&mut object.rotation, &template.rotation);
    fill(&mut object.gid, &template.gid);
    fill(&mut object.visible, &template.visible);
    fill(&mut object.opacity, &template.opacity);
    fill(&mut object.shape, &template.shape);
    object.properties = overlaid(&template.properties, &object.properties);
}

fn overlaid(under: &Properties, over: &Properties) -> Properties {
    under.iter().chain(over.iter()).map(|(name, value)| (name, value.clone())).collect()
}

fn tile_object(object: model::Object, projection: Projection, found: Found) -> Object {
    let given = object.size.unwrap_or_default();
    let size = [0, 1].map(|axis| if given[axis] == 0.0 { found.size[axis].into() } else { given[axis] });
    shapeless(object, projection).with_tile(found.tile).with_size(size)
}

fn shape_object(mut object: model::Object, projection: Projection) -> Object {
    let size = object.size.unwrap_or_default();
    let shape = projection.shape(object.shape.take().unwrap_or_default(), size);
    shapeless(object, projection).with_size(size).with_shape(shape)
}

fn shapeless(object: model::Object, projection: Projection) -> Object {
    Object::new(object.id, projection.point(object.position))
        .with_name(object.name.unwrap_or_default())
        .with_class(object.class.unwrap_or_default())
        .with_rotation(object.rotation.unwrap_or(0.0).to_radians())
        .with_visible(object.visible.unwrap_or(true))
        .with_opacity(object.opacity.unwrap_or(1.0) as f32)
        .with_properties(object.properties)
}
