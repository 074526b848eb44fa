//! How much detail a camera can show: tiles, the overview, or a blend of the two.

use glam::DVec2;

use crate::basics::area::Area;
use crate::overview::OverviewStyle;
use crate::raster::filtering::MipBlend;
use crate::{Camera, ColorSpace, Interest, Layer, Map};

/// The level of detail of one run in one view.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detail {
    /// How far the overview has taken over from the tiles, from 0 to 1.
    pub overview_weight: f32,
    pub overview: MipBlend,
}

impl Detail {
    /// The level of detail for an overview whose finest texels are `texel` map pixels.
    pub fn new(texel: DVec2, camera: &Camera) -> Self {
        let map_pixels = camera.pixel_size();
        let overview = (map_pixels / texel).max_element().log2();
        // The overview fades in as a texel shrinks from two pixels to one, but never while the art is magnified.
        let handover = MipBlend::at((overview + 1.0).min(map_pixels.max_element().log2()));
        Self {
            overview_weight: if handover.level > 0 { 1.0 } else { handover.coarser },
            overview: MipBlend::at(overview),
        }
    }

    /// Keeps to the tiles until the overview has taken over.
    pub fn without_fading(self) -> Self {
        Self { overview_weight: self.overview_weight.floor(), ..self }
    }
}

/// The finest texel of a layer's overview, if it were alone in its run. With other layers it is no larger.
fn own_texel(layer: &Layer) -> Option<DVec2> {
    layer.shown_tint(ColorSpace::Gamma)?;
    Some(OverviewStyle::of([layer].into_iter())?.texel(&layer.geometry))
}

/// Whether every layer that shows has the map's own orthogonal cells and keeps within them, so that mipmaps and
/// the overview hold exact means of the picture.
pub fn is_aligned(map: &Map) -> bool {
    let mut shown = map.layers().iter().filter(|layer| layer.shown_tint(ColorSpace::Gamma).is_some());
    shown.all(|layer| {
        OverviewStyle::of([layer].into_iter()) == Some(OverviewStyle::Aligned)
            && layer.cell_size() == map.cell_size()
    })
}

/// Down to this zoom, all of a map is drawn from its tiles and none from the overview.
pub fn least_zoom_of_tiles(map: &Map) -> f64 {
    let texel = map.layers().iter().filter_map(own_texel).fold(DVec2::INFINITY, DVec2::min);
    (texel.min_element() / 2.0).max(1.0).recip()
}

impl Interest {
    /// The cells that `camera` shows, and after them a margin, so that cells load before they scroll in. There is one
    /// interest for each parallax, and none when the camera is so far out that the picture needs no loaded cells.
    pub fn view(map: &Map, camera: &Camera) -> Vec<Self> {
        let mut areas = Vec::<([f64; 2], Area)>::new();
        let generated =
            map.layers().iter().filter(|it| it.content.generated.is_some() && camera.check().is_ok());
        let is_near =
            |layer: &&Layer| own_texel(layer).is_some_and(|it| Detail::new(it, camera).overview_weight < 1.0);
        for layer in generated.filter(is_near).filter(|layer| camera.center_over(layer).is_finite()) {
            let pixels = camera.seen_pixels(camera.center_over(layer), camera.window());
            let cells = layer.cells_showing_in(pixels).intersection(layer.cells);
            match areas.iter_mut().find(|(parallax, _)| *parallax == layer.parallax()) {
                Some((_, area)) => *area = area.union(cells),
                None => areas.push((layer.parallax(), cells)),
            }
        }
        areas
            .into_iter()
            .map(|(_, area)| area)
            .filter(|area| !area.is_empty())
            .map(Self::with_margin)
            .collect()
    }
}
