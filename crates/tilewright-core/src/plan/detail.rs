//! How much detail a camera can show: tiles, the overview, or a blend of the two.

use glam::DVec2;

use crate::area::Area;
use crate::{Camera, LayerKind, Map, ScreenPoint};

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
    pub(super) fn at(detail: f64) -> Self {
        let detail = detail.max(0.0);
        let weight = ((detail.fract() - 0.5) / BLENDED_SHARE + 0.5).clamp(0.0, 1.0) as f32;
        if weight < 1.0 {
            Self { level: detail as u32, coarser: weight }
        } else {
            Self { level: detail as u32 + 1, coarser: 0.0 }
        }
    }
}

/// The level of detail of one view.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detail {
    /// How far the overview has taken over from the tiles, from 0 to 1.
    pub overview_weight: f32,
    /// The overview's level 0 has two texels to a cell.
    pub overview: Levels,
}

impl Detail {
    pub fn new(map: &Map, camera: &Camera) -> Self {
        let step = camera.map_from_screen();
        let map_pixels = DVec2::new(step.row(0).length(), step.row(1).length());
        let overview = (2.0 * map_pixels / map.art.cell_size.as_dvec2()).max_element().log2();
        // Between four pixels to a cell and two. Art with cells that small must also be shrunk first.
        let handover = Levels::at((overview + 1.0).min(map_pixels.max_element().log2()));
        Self {
            overview_weight: if handover.level > 0 { 1.0 } else { handover.coarser },
            overview: Levels::at(overview),
        }
    }
}

/// The cells that must be loaded for `camera`'s picture: none if it is so far out that the overview draws it.
pub(crate) fn cells_in_view(map: &Map, camera: &Camera) -> Area {
    if super::check(camera).is_err() || Detail::new(map, camera).overview_weight == 1.0 {
        return Area::default();
    }
    let [width, height] = camera.viewport().map(f64::from);
    let corners =
        [(0.0, 0.0), (width, 0.0), (0.0, height), (width, height)].map(|(x, y)| ScreenPoint::new(x, y));
    let drawn = map.layers().iter().filter(|layer| layer.visible() && layer.kind() != LayerKind::Numbers);
    let points = drawn
        .filter(|layer| layer.generated.is_some())
        .flat_map(|layer| corners.map(|corner| camera.screen_to_layer(corner, layer)));
    let cells = points.filter(|point| point.is_finite()).map(|point| {
        let cell = (point / map.art.cell_size.as_dvec2()).floor().as_ivec2();
        // Terrain reads its neighbours.
        Area::new(cell.x.into(), cell.y.into(), 1, 1).grown(1, 1)
    });
    cells.fold(Area::default(), Area::union).intersection(map.area())
}
