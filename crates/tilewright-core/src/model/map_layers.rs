//! A map's list of layers.

use super::map::check_bounds;
use crate::basics::area::Area;
use crate::basics::geometry::Geometry;
use crate::{CellRect, Error, Layer, LayerId, LayerKind, LayerMut, Map};

impl Map {
    /// Adds an empty layer on top of the others.
    pub fn add_layer(&mut self, name: &str, kind: LayerKind) -> LayerId {
        self.push_layer(name, kind, self.art.geometry, self.area())
    }

    /// Adds an empty layer whose cells have a size and bounds of their own, as in LDtk.
    ///
    /// # Errors
    /// If it is a terrain layer, or no map of this grid could have such cells.
    pub fn add_layer_with_cells(
        &mut self,
        name: &str,
        kind: LayerKind,
        cell_size: [u32; 2],
        bounds: CellRect,
    ) -> Result<LayerId, Error> {
        check_bounds(bounds)?;
        if kind == LayerKind::Terrain {
            return Err(Error::Invalid(format!("terrain layer \"{name}\" must have the map's own cells")));
        }
        Ok(self.push_layer(name, kind, Geometry::new(self.grid(), cell_size)?, bounds.into()))
    }

    fn push_layer(&mut self, name: &str, kind: LayerKind, geometry: Geometry, cells: Area) -> LayerId {
        let id = LayerId(self.layers_added);
        self.layers_added += 1;
        self.layers.push(Layer::new(id, name, kind, geometry, cells, self.common));
        id
    }

    /// Adds an empty layer that has `position` layers under it.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if the map has fewer layers than that.
    pub fn insert_layer(&mut self, position: usize, name: &str, kind: LayerKind) -> Result<LayerId, Error> {
        check_position(position, self.layers.len())?;
        let id = self.add_layer(name, kind);
        self.move_layer(id, position).map(|()| id)
    }

    /// Moves a layer so that it has `position` layers under it. Every id stays as it is.
    ///
    /// # Errors
    /// [`Error::NoSuchLayer`], and [`Error::OutOfRange`] if the map has fewer other layers than that.
    pub fn move_layer(&mut self, id: LayerId, position: usize) -> Result<(), Error> {
        let from = self.layer_position(id).ok_or(Error::NoSuchLayer(id))?;
        check_position(position, self.layers.len() - 1)?;
        let layer = self.layers.remove(from);
        self.layers.insert(position, layer);
        Ok(())
    }

    /// Removes a layer. Its id is never given to another. The generator goes with the last of its layers. Layers that
    /// are derived from it [lose their rules](Self::remove_rules).
    ///
    /// # Errors
    /// [`Error::NoSuchLayer`].
    pub fn remove_layer(&mut self, id: LayerId) -> Result<(), Error> {
        self.layers.remove(self.layer_position(id).ok_or(Error::NoSuchLayer(id))?);
        self.forget_in_rules(id)?;
        if self.loaded().is_none() {
            self.generation = None;
        }
        Ok(())
    }

    /// The layers from bottom to top.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// A layer's index in [`layers`](Self::layers), if the map has it.
    #[inline]
    pub fn layer_position(&self, id: LayerId) -> Option<usize> {
        position_of(&self.layers, id, Layer::id)
    }

    /// The lowest layer with exactly this name.
    pub fn find_layer(&self, name: &str) -> Option<LayerId> {
        self.layers.iter().find(|layer| layer.name() == name).map(Layer::id)
    }

    /// The lowest layer with exactly this name and kind. An LDtk IntGrid's numbers and tiles share a name.
    pub fn find_layer_of_kind(&self, name: &str, kind: LayerKind) -> Option<LayerId> {
        self.layers.iter().find(|layer| (layer.name(), layer.kind()) == (name, kind)).map(Layer::id)
    }

    /// A layer to read, if the map has it.
    #[inline]
    pub fn get_layer(&self, id: LayerId) -> Option<&Layer> {
        self.layers.get(self.layer_position(id)?)
    }

    /// A layer to change, if the map has it.
    #[inline]
    pub fn get_layer_mut(&mut self, id: LayerId) -> Option<LayerMut<'_>> {
        let position = self.layer_position(id)?;
        let (below, rest) = self.layers.split_at_mut(position);
        let (layer, above) = rest.split_first_mut()?;
        Some(LayerMut { layer, others: [below, above], art: &self.art, generation: self.generation.as_ref() })
    }

    /// A layer to read.
    ///
    /// # Panics
    /// If the map does not have it.
    #[inline]
    #[track_caller]
    pub fn layer(&self, id: LayerId) -> &Layer {
        self.get_layer(id).expect(NO_SUCH_LAYER)
    }

    /// A layer to change.
    ///
    /// # Panics
    /// If the map does not have it.
    #[inline]
    #[track_caller]
    pub fn layer_mut(&mut self, id: LayerId) -> LayerMut<'_> {
        self.get_layer_mut(id).expect(NO_SUCH_LAYER)
    }
}

const NO_SUCH_LAYER: &str = "the layer was removed, or is of another map";

/// The index of the item for the layer `id`. Until layers are moved, that is the id itself.
#[inline]
pub(crate) fn position_of<T>(items: &[T], id: LayerId, id_of: impl Fn(&T) -> LayerId) -> Option<usize> {
    match items.get(id.0) {
        Some(item) if id_of(item) == id => Some(id.0),
        _ => items.iter().position(|item| id_of(item) == id),
    }
}

fn check_position(position: usize, most: usize) -> Result<(), Error> {
    if position <= most {
        return Ok(());
    }
    Err(Error::OutOfRange(format!("a layer's position in this map is from 0 to {most}, not {position}")))
}
