//! How much detail a camera can show: tiles, the overview, or a blend of the two.

use glam::DVec2;

use super::quads::seen_pixels;
use super::{Shot, check_camera, tint};
use crate::area::Area;
use crate::overview::Style;
use crate::{Camera, ColorSpace, Layer, Map};

/// Two levels of a pyramid are blended over this share of the zooms between them. Outside it one level is
/// enough, which halves the samples and spares loading a level that is four times the screen.
const BLENDED_SHARE: f64 = 0.5;

/// Two neighbouring levels of a pyramid in which each level is half as fine as the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Levels {
    /// The finer one.
    pub level: u32,
    /// The weight of the next, below 1.
    pub coarser: f32,
}

impl Levels {
    /// For pixels that are `2^detail` texels of level 0 across.
    #[inline]
    pub(super) fn at(detail: f64) -> Self {
        let detail = detail.max(0.0);
        let weight = ((detail.fract() - 0.5) / BLENDED_SHARE + 0.5).clamp(0.0, 1.0) as f32;
        if weight < 1.0 {
            Self { level: detail as u32, coarser: weight }
        } else {
            Self { level: (detail as u32).saturating_add(1), coarser: 0.0 }
        }
    }
}

/// The level of detail of one run in one view.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detail {
    /// How far the overview has taken over from the tiles, from 0 to 1.
    pub overview_weight: f32,
    pub overview: Levels,
}

impl Detail {
    pub const TILES: Self = Self { overview_weight: 0.0, overview: Levels { level: 0, coarser: 0.0 } };

    /// For an overview whose finest texels are `texel` map pixels.
    pub fn new(texel: DVec2, camera: &Camera) -> Self {
        let step = camera.map_from_screen();
        let map_pixels = DVec2::new(step.row(0).length(), step.row(1).length());
        let overview = (map_pixels / texel).max_element().log2();
        // Between two pixels to a texel and one. Art with cells that small must also be shrunk first.
        let handover = Levels::at((overview + 1.0).min(map_pixels.max_element().log2()));
        Self {
            overview_weight: if handover.level > 0 { 1.0 } else { handover.coarser },
            overview: Levels::at(overview),
        }
    }

    /// Keeps to the tiles until the overview has taken over.
    pub fn without_fading(self) -> Self {
        Self { overview_weight: self.overview_weight.floor(), ..self }
    }
}

/// The finest texel of a layer's overview, if it were alone in its run. In company it is no larger.
fn own_texel(layer: &Layer) -> Option<DVec2> {
    tint(layer, ColorSpace::Gamma)?;
    Some(Style::of([layer].into_iter())?.texel(&layer.geometry))
}

/// Whether every layer that shows has the map's own orthogonal cells and keeps within them, so that mipmaps and
/// the overview hold exact means of the picture.
pub fn is_aligned(map: &Map) -> bool {
    let mut shown = map.layers().iter().filter(|layer| tint(layer, ColorSpace::Gamma).is_some());
    shown.all(|layer| {
        Style::of([layer].into_iter()) == Some(Style::Aligned) && layer.cell_size() == map.cell_size()
    })
}

/// Down to this zoom, all of a map is drawn from its tiles and none from the overview.
pub fn least_zoom_of_tiles(map: &Map) -> f64 {
    let texel = map.layers().iter().filter_map(own_texel).fold(DVec2::INFINITY, DVec2::min);
    (texel.min_element() / 2.0).max(1.0).recip()
}

/// For each parallax, the cells that must be loaded for `camera`'s picture: none if it is so far out that the
/// overview draws it.
pub(crate) fn cells_in_view(map: &Map, camera: &Camera) -> Vec<Area> {
    let (mut areas, window) = (Vec::<(DVec2, Area)>::new(), Shot::viewport(camera));
    let generated =
        map.layers().iter().filter(|layer| layer.generated.is_some() && check_camera(camera).is_ok());
    let is_near =
        |layer: &&Layer| own_texel(layer).is_some_and(|it| Detail::new(it, camera).overview_weight < 1.0);
    for layer in generated.filter(is_near).filter(|layer| camera.center_over(layer).is_finite()) {
        let pixels = seen_pixels(camera, camera.center_over(layer), window);
        let cells = layer.cells_showing_in(pixels).intersection(layer.cells);
        match areas.iter_mut().find(|(parallax, _)| *parallax == layer.parallax) {
            Some((_, area)) => *area = area.union(cells),
            None => areas.push((layer.parallax, cells)),
        }
    }
    areas.into_iter().map(|(_, area)| area).filter(|area| !area.is_empty()).collect()
}
