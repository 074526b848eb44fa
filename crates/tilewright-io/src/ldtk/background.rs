//! A level's background image, as an image layer.
//!
//! Its place is worked out again from the level's settings and the image. The one that the file records
//! (`__bgPos`) is wrong once the image has been resized.

use tilewright_core::{Error, Image, ImageOptions, LayerKind, Map};

use super::schema::{BackgroundFit, Level};

/// No layer of LDtk's own can have brackets in its name.
const LAYER_NAME: &str = "(background)";

pub(super) fn add(map: &mut Map, level: &Level, image: &Image) -> Result<(), Error> {
    let fit = level.bg_pos.unwrap_or(BackgroundFit::Unscaled);
    let (room, own) = ([level.px_wid, level.px_hei].map(f64::from), image.size().map(f64::from));
    let [across, down] = [room[0] / own[0], room[1] / own[1]];
    let scale = match fit {
        BackgroundFit::Unscaled | BackgroundFit::Repeat => [1.0; 2],
        BackgroundFit::Contain => [across.min(down); 2],
        BackgroundFit::Cover => [across.max(down); 2],
        BackgroundFit::CoverDirty => [across, down],
    };
    let size = [own[0] * scale[0], own[1] * scale[1]];
    let offset = [(0, level.bg_pivot_x), (1, level.bg_pivot_y)].map(|(axis, pivot)| {
        // LDtk puts a smaller image on a whole pixel, and crops a larger one anywhere.
        let offset = pivot.unwrap_or(0.5) * (room[axis] - size[axis]);
        if offset > 0.0 || fit == BackgroundFit::Repeat { offset.trunc() } else { offset }
    });
    let options = ImageOptions::default().size(size).repeat([fit == BackgroundFit::Repeat; 2]);
    let layer = map.add_layer(LAYER_NAME, LayerKind::Image);
    map.layer_mut(layer).set_offset(offset).set_image(image, &options)
}
