//! A layer whose pixels look up their display tiles.

use glam::Vec4;

use super::{DisplayLayer, LayerView, Placement, Shading};
use crate::{Blend, LayerId, LayerKind};

/// One slice of a layer's display tiles in a view.
pub struct GridPlan<'a> {
    /// Which layer it is.
    pub id: LayerId,
    /// What its display tiles show.
    pub source: DisplayLayer<'a>,
    /// Its cells' tints, if any are near the view.
    pub tints: Option<DisplayLayer<'a>>,
    /// Where its display tiles lie on the screen.
    pub placement: Placement,
    /// The layer's tint and opacity, premultiplied.
    pub tint: Vec4,
    /// How it combines with what is under it.
    pub blend: Blend,
    /// How its colours are interpolated, if it is a colour layer.
    pub shading: Option<Shading>,
}

impl<'a> GridPlan<'a> {
    /// One plan for each depth of the stacks in view, from the bottom up. There is none if the layer is out of sight.
    pub(super) fn all(view: LayerView<'a>, under_overview: bool) -> impl Iterator<Item = Self> {
        let LayerView { map, layer, tint, camera, center, window, .. } = view;
        let source = DisplayLayer::new(layer, &layer.content.planes, map.art.atlas_data());
        let shading = (layer.kind() == LayerKind::Colors).then(|| Shading::of(layer));
        let placement = match shading {
            Some(_) => Placement::nodes(&camera, window, center, &source),
            None => Placement::tiles(&camera, window, center, &source, under_overview),
        };
        placement.into_iter().flat_map(move |placement| {
            let (id, blend, tints) = (layer.id(), layer.blend(), source.tints_near(placement.visible));
            let slices = source.bottom_up(placement.visible);
            slices.map(move |source| Self { id, source, tints, placement, tint, blend, shading })
        })
    }

    /// What to add to a position among its display tiles to find the cell whose tint applies there.
    pub fn cell_shift(&self) -> f32 {
        if self.source.is_terrain() { 0.5 } else { 0.0 }
    }
}
