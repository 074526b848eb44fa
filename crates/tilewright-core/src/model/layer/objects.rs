//! Reading and changing an object layer's objects.

use crate::model::objects::{ObjectKey, ObjectTable};
use crate::model::validator::check_kind;
use crate::{Error, Id, Layer, LayerKind, LayerMut, MapPoint, Object, Tile};

impl Layer {
    /// An object layer's objects. The first call after a change copies them all, so in a layer that changes in every
    /// frame use [`object`](Self::object) and [`objects_in`](Self::objects_in).
    pub fn objects(&self) -> &[Object] {
        self.content.objects.as_slice()
    }

    /// The first object with this id.
    pub fn object(&self, id: &Id) -> Option<&Object> {
        self.content.objects.find(id).map(|(_, object)| object)
    }

    /// In their layer's order, the objects whose upright bounding boxes touch the rectangle between two opposite
    /// corners. The corners are in map pixels: the layer's offset counts, and its parallax does not.
    pub fn objects_in(&self, corners: [MapPoint; 2]) -> Vec<&Object> {
        let [one, other] = corners.map(|corner| corner.vector() - self.shift());
        if one.is_nan() || other.is_nan() {
            return Vec::new();
        }
        self.content.objects.touching([one.min(other), one.max(other)])
    }

    /// The objects that differ in `earlier`, such as this layer in a snapshot: each as it was and as it is, with `None`
    /// where it was not yet or is no longer. Objects are paired by their place in the order, and none is copied.
    pub fn object_changes_since<'a>(&'a self, earlier: &'a Layer) -> Vec<[Option<&'a Object>; 2]> {
        self.content.objects.changes_since(&earlier.content.objects)
    }
}

impl LayerMut<'_> {
    /// Replaces an object layer's objects. Those with a tile are drawn in the order given, or if the layer is
    /// [sorted](Layer::y_sorted), by the y of their position.
    ///
    /// # Errors
    /// If the layer is of another kind, or a tile is not one of the map's.
    pub fn set_objects(&mut self, objects: impl IntoIterator<Item = Object>) -> Result<(), Error> {
        check_kind(&self.name, self.kind, LayerKind::Objects)?;
        let objects: Vec<_> = objects.into_iter().collect();
        objects.iter().try_for_each(|object| self.check_tile(object)).map_err(Error::into_invalid)?;
        self.layer.hints.has_unaligned_tiles |= self.content.objects.has_held_unaligned();
        self.layer.content.objects = ObjectTable::new(objects, self.art);
        Ok(())
    }

    /// Adds an object on top of the others.
    ///
    /// # Errors
    /// [`Error::WrongKind`] unless the layer holds objects, [`Error::DuplicateId`], and [`Error::ForeignArt`].
    pub fn add_object(&mut self, object: Object) -> Result<(), Error> {
        check_kind(&self.name, self.kind, LayerKind::Objects)?;
        self.check_unused(object.id())?;
        self.check_tile(&object)?;
        self.layer.content.objects.push(object, self.art);
        Ok(())
    }

    /// Replaces an object with what `change` makes of it, such as `|it| it.with_position(point)`. It keeps its place in
    /// the order.
    ///
    /// # Errors
    /// [`Error::NoSuchObject`], and as [`add_object`](Self::add_object).
    pub fn update_object(&mut self, id: &Id, change: impl FnOnce(Object) -> Object) -> Result<(), Error> {
        let (key, object) = self.find(id)?;
        let object = change(object);
        if object.id() != id {
            self.check_unused(object.id())?;
        }
        self.check_tile(&object)?;
        self.layer.content.objects.replace(key, object, self.art);
        Ok(())
    }

    /// Takes an object out.
    ///
    /// # Errors
    /// [`Error::WrongKind`] unless the layer holds objects, and [`Error::NoSuchObject`].
    pub fn remove_object(&mut self, id: &Id) -> Result<Object, Error> {
        let (key, object) = self.find(id)?;
        self.layer.content.objects.remove(key);
        Ok(object)
    }

    fn find(&self, id: &Id) -> Result<(ObjectKey, Object), Error> {
        check_kind(&self.name, self.kind, LayerKind::Objects)?;
        let (key, object) = self.content.objects.find(id).ok_or_else(|| Error::NoSuchObject(id.clone()))?;
        Ok((key, object.clone()))
    }

    fn check_unused(&self, id: &Id) -> Result<(), Error> {
        self.object(id).map_or(Ok(()), |_| Err(Error::DuplicateId(id.clone())))
    }

    fn check_tile(&self, object: &Object) -> Result<(), Error> {
        self.validator().check_known(object.tile().map_or(0, Tile::number))
    }
}
