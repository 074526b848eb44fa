//! How a run's overview is painted, and how fine it is.

use glam::DVec2;

use crate::basics::geometry::Geometry;
use crate::{Layer, LayerKind};

/// Off the orthogonal grid, quads give way to the overview before a cell has fewer pixels than this, which keeps
/// a layer under some 50,000 quads at 1920x1080.
const TEXELS_PER_SLOPED_CELL: f64 = 32.0;
/// Sloping edges are sampled at up to `1 << MAX_SAMPLE_LEVELS` points along a texel's side.
const MAX_SAMPLE_LEVELS: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum OverviewStyle {
    /// Every tile fills a cell of an orthogonal grid. A texel is a quarter of a cell, because terrain lies half a
    /// cell off the grid, and takes that quarter's mean colour.
    Aligned,
    /// Quads on an orthogonal grid. A texel is a sixteenth of a cell.
    Upright,
    /// Quads on any other grid.
    Sloped,
    /// One colour layer.
    Colors,
}

impl OverviewStyle {
    /// The style for the visible layers of a run. An image needs no overview, as it has mipmaps of its own.
    pub fn of<'a>(mut layers: impl Iterator<Item = &'a Layer> + Clone) -> Option<Self> {
        let first = layers.clone().next()?;
        match first.kind() {
            LayerKind::Image => None,
            LayerKind::Colors => Some(Self::Colors),
            _ if !first.geometry.is_orthogonal() => Some(Self::Sloped),
            _ if layers.any(Layer::may_need_quads) => Some(Self::Upright),
            _ => Some(Self::Aligned),
        }
    }

    /// The size of a texel of level 0, in map pixels.
    pub fn texel(self, geometry: &Geometry) -> DVec2 {
        let square = |texels_per_cell: f64| {
            DVec2::splat((geometry.cell_area() / texels_per_cell).sqrt().log2().floor().exp2())
        };
        match self {
            Self::Colors if !geometry.is_orthogonal() => square(4.0),
            Self::Aligned | Self::Colors => geometry.size.as_dvec2() / 2.0,
            Self::Upright => geometry.size.as_dvec2() / 4.0,
            Self::Sloped => square(TEXELS_PER_SLOPED_CELL),
        }
    }

    /// The smallest [texel](Self::texel) among layers whose cells may differ.
    pub fn texel_of<'a>(self, layers: impl Iterator<Item = &'a Layer>) -> DVec2 {
        layers.map(|layer| self.texel(&layer.geometry)).fold(DVec2::INFINITY, DVec2::min)
    }

    /// How many levels below level 0 the finest samples lie. They are never closer than a map pixel.
    pub(super) fn levels_of_samples(self, texel: DVec2) -> u32 {
        if self == Self::Sloped { (texel.x.log2() as u32).min(MAX_SAMPLE_LEVELS) } else { 0 }
    }
}
