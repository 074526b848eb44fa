//! Objects, completed from their templates.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use tilewright_core::{GridKind, LayerId, Object, Shape};

use super::Builder;
use super::palette::{self, Found, Palette};
use super::projection::Projection;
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
        let (mut objects, mut unknown, mut text) = (Vec::with_capacity(described.len()), None, None);
        for mut object in described {
            let has_own_tile = object.gid.is_some();
            let template = self.complete(self.path, &mut object, projection).await?;
            let palette = match &template {
                Some(template) if object.gid.is_some() && !has_own_tile => self.palette_of(template).await?,
                _ => palette,
            };
            let found = palette.find(object.gid.unwrap_or(0)).map_err(LoadError::clone)?;
            if let (Some(gid), None) = (object.gid, &found) {
                unknown.get_or_insert((object.line, gid));
            }
            if let Some(Shape::Text { .. }) = object.shape {
                text.get_or_insert(object.line);
            }
            objects.push(match found {
                Some(found) => tile_object(object, projection, found, default_anchor),
                None => shape_object(object, projection),
            });
        }
        if let Some((line, gid)) = unknown {
            self.warn_of_layer(id, line, palette::unknown_tiles(gid));
        }
        if let Some(line) = text {
            self.warn_of_layer(id, line, "text objects are kept, but not drawn");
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
            template = Some(link.blame(from, self.template(link, from).await)?);
        }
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

    async fn template(&mut self, link: &Link, from: &Path) -> Result<Arc<LoadedTemplate>, LoadError> {
        let path = link.path(from);
        if let Some(template) = self.templates.get(&path) {
            return Ok(template.clone());
        }
        let (text, before) = (self.reader.file(&path).await?.text(limits::TILED_BYTES)?, self.budget.spent());
        let template =
            parse(self.reader, &path, &text, "template", &mut self.budget, |it, root| it.template(root))?;
        let bytes = self.budget.spent() - before;
        let loaded =
            Arc::new(LoadedTemplate { path: path.clone(), template, bytes, palette: OnceLock::new() });
        self.templates.insert(path, loaded.clone());
        Ok(loaded)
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
    fill(&mut object.size, &template.size);
    fill(&mut object.rotation, &template.rotation);
    fill(&mut object.gid, &template.gid);
    fill(&mut object.visible, &template.visible);
    fill(&mut object.opacity, &template.opacity);
    fill(&mut object.shape, &template.shape);
    let properties = template.properties.iter().chain(object.properties.iter());
    object.properties = properties.map(|(name, value)| (name, value.clone())).collect();
}

fn tile_object(object: model::Object, projection: Projection, found: Found, anchor: [f64; 2]) -> Object {
    let given = object.size.unwrap_or_default();
    let size = [0, 1].map(|axis| if given[axis] == 0.0 { found.size[axis].into() } else { given[axis] });
    shapeless(object, projection)
        .with_tile(found.tile)
        .with_size(size)
        .with_anchor(found.anchor.unwrap_or(anchor))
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
