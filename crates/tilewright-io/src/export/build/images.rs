//! Image layers.

use tilewright_core::area::Area;
use tilewright_core::plan::LayerPicture;
use tilewright_core::{Layer, MapPoint, store};

use super::layers::Look;
use super::{Builder, Result};
use crate::export::document::{Element, Pixels};

/// The longest side of an image that can be loaded again.
const LONGEST_SIDE: usize = 16384;

impl Builder<'_> {
    /// Tiled neither stretches nor clips an image, so one that needs either is painted again.
    pub(super) fn image_layer(&mut self, layer: &Layer, look: &mut Look) -> Result<Element> {
        let element = Element::new("imagelayer");
        let Some((image, options)) = layer.image() else { return Ok(element) };
        let (position, size, mut repeat) = store::image_recipe(options);
        let own_size = image.size().map(f64::from);
        let (size, mut corner) =
            (size.unwrap_or(own_size), [0, 1].map(|axis| position[axis] + look.offset[axis]));

        let end = |axis: usize, sign: f64, at: f64| if repeat[axis] { sign * f64::MAX } else { at };
        let ends = [(-1.0, 0.0), (1.0, 1.0)]
            .map(|(sign, share)| [0, 1].map(|it| end(it, sign, corner[it] + share * size[it])));
        let covered = Area::around(ends.map(Into::into));
        // A layer with parallax moves under the cut, and a region leaves an image that repeats as it is.
        let is_cut = layer.parallax() == [1.0; 2] && (self.map.clip().is_some() || repeat == [false; 2]);
        let clip = self.window.cut.filter(|cut| is_cut && !cut.covers(covered));
        let painted = match clip {
            Some(clip) if clip.intersection(covered).is_empty() => return Ok(element),
            Some(clip) => Some(clip.intersection(covered)),
            None => (size != own_size)
                .then(|| Area::around([corner.into(), [0, 1].map(|it| corner[it] + size[it]).into()])),
        };
        let pixels = match painted {
            Some(area) if area.width().max(area.height()) <= LONGEST_SIDE && !area.is_empty() => {
                let (picture, size) =
                    (LayerPicture::new(self.map, layer), [area.width() as u32, area.height() as u32]);
                self.tiler.tiles.make_room(size)?;
                corner = [area.x0 as f64, area.y0 as f64];
                repeat = repeat.map(|repeats| repeats && clip.is_none());
                let quads =
                    picture.quads([0, 1].map(|axis| corner[axis] - look.offset[axis]), size.map(f64::from));
                let quads = Vec::from_iter(quads.into_iter().map(|(quad, _)| quad));
                Pixels { size, rgba: picture.paint(size, &quads).into_flattened() }
            }
            _ => {
                if painted.is_some() {
                    self.tiler.warnings.add_of(
                        "layer",
                        layer.name(),
                        "its image would be too large if it were stretched or clipped, so it is not",
                    );
                }
                self.tiler.tiles.make_room(image.size())?;
                image.into()
            }
        };
        let origin = self.map.origin();
        look.offset = self.window.pixel(MapPoint::new(origin.x + corner[0], origin.y + corner[1]));
        let image = self.image(layer.name(), pixels);
        Ok(element
            .with_if(repeat[0], "repeatx", true)
            .with_if(repeat[1], "repeaty", true)
            .with_children([image]))
    }
}
