//! Text objects as tiles, so that they turn, fade and sort as other objects do.

use tilewright_core::{LayerId, Object, Shape, TilesetOptions};

use super::Builder;
use crate::{Files, LoadError, text};

impl<F: Files> Builder<'_, '_, F> {
    /// Gives the text objects of a layer their pictures, in a collection of its own. The first is on `line`.
    pub(super) fn draw_text(
        &mut self,
        id: LayerId,
        line: usize,
        objects: &mut [Object],
    ) -> Result<(), LoadError> {
        if !self.reader.session.options.text {
            let cause = "text objects are kept, but not drawn without `--text` or `LoadOptions::text`";
            self.warn_of_layer(id, line, cause);
            return Ok(());
        }
        let (origin, offset) = (self.map.origin(), self.map.layer(id).offset());
        let mut images = Vec::new();
        for (index, object) in (0..).zip(&*objects).filter(|(_, object)| object.tile().is_none()) {
            let Shape::Text { text, style } = object.shape() else { continue };
            let (position, size) = (object.position(), object.size());
            let Some(image) = text::rasterise(self.reader.session, self.path, text, style, size)? else {
                continue;
            };
            // With one texel for each pixel whose centre is in the box, none is skipped or doubled at full size.
            let corner = [origin.x + position.x, origin.y + position.y];
            let covered = [0, 1].map(|axis| {
                let start = corner[axis] + offset[axis] - 0.5;
                (((start + size[axis]).ceil() - start.ceil()) as u32).clamp(1, image.size()[axis])
            });
            images.push((index, image.part([0; 2], covered).map_err(|it| self.layer_error(id, line, it))?));
        }
        if images.is_empty() {
            return Ok(());
        }
        let name = format!("{} (text)", self.map.layer(id).name());
        let added = self.map.add_collection(&name, images, &TilesetOptions::default());
        for (index, tile) in added.map_err(|cause| self.layer_error(id, line, cause))?.tiles() {
            objects[index as usize] = objects[index as usize].clone().with_tile(tile);
        }
        self.losses.any_art_left = true;
        Ok(())
    }
}
