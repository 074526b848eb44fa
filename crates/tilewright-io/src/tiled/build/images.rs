//! The pixels of a tileset, a tile or an image layer.

use std::io::Cursor;
use std::path::Path;

use tilewright_core::{Color, Image};

use super::Builder;
use crate::tiled::error;
use crate::tiled::model::{self, ImageSource, Part};
use crate::{Files, LoadError, files};

impl<F: Files> Builder<'_, '_, F> {
    /// The image that the file at `from` describes, or a `part` of it.
    pub(super) async fn image(
        &mut self,
        from: &Path,
        described: &model::Image,
        part: Option<Part>,
    ) -> Result<Image, LoadError> {
        let (whole, line, key) = match &described.source {
            ImageSource::File(link) => {
                let path = link.path(from);
                if matches!(files::extension(&path).as_str(), "tmx" | "tmj" | "json") {
                    let cause = "a map cannot serve as a tileset's image or as an image layer";
                    let hint = "in Tiled, export that map as an image, and use the image";
                    return link.blame(from, Err(LoadError::new(&path, cause).hint(hint)));
                }
                let whole = link.blame(from, self.reader.image(&path).await)?;
                (whole, link.line, Some((path, part, described.transparent)))
            }
            ImageSource::Embedded { bytes, line } => {
                (self.reader.images().decode(Cursor::new(bytes), from)?, *line, None)
            }
        };
        let part @ [corner, size] = part.unwrap_or([[0; 2], whole.size()]);
        if (corner, size, described.transparent) == ([0; 2], whole.size(), None) {
            return Ok(whole);
        }
        if let Some(known) = key.as_ref().and_then(|key| self.shelf.images.get(key)) {
            return Ok(known.clone());
        }
        self.reader.images().make_room(size[0], size[1]).map_err(|cause| error(from, line, cause))?;
        let image = cut(&whole, part, described.transparent);
        self.shelf.images.extend(key.map(|key| (key, image.clone())));
        Ok(image)
    }
}

fn cut(whole: &Image, [[left, top], [width, height]]: Part, transparent: Option<Color>) -> Image {
    let ([whole_width, whole_height], pixels) = (whole.size(), whole.rgba().as_chunks().0);
    Image::from_fn(width, height, |x, y| {
        // A part may reach outside an image that has shrunk since.
        let (x, y) = (x.saturating_add(left), y.saturating_add(top));
        let at =
            (x < whole_width && y < whole_height).then(|| y as usize * whole_width as usize + x as usize);
        let color = at.map(|at| pixels[at]).map(|[r, g, b, a]| Color { r, g, b, a });
        color.filter(|&color| Some(color) != transparent).unwrap_or(Color::TRANSPARENT)
    })
}
