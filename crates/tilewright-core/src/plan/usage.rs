//! The kinds of step that a map can give at any zoom, so that a back end can compile their shaders ahead of time.

use glam::UVec2;

use super::Shading;
use crate::basics::area::Area;
use crate::{Blend, Layer, LayerId, LayerKind, Map, Sprites};

/// One way in which a layer is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    /// Grid steps of tiles or terrain.
    Grid {
        /// Whether its display tiles are stacks of terrain parts.
        terrain: bool,
        /// Whether the map's art has any animation.
        animated: bool,
        /// Whether any cell has a tint.
        tinted: bool,
    },
    /// Grid steps of colours.
    Colors {
        /// Whether its shading is [`Shading::Smooth`].
        smooth: bool,
        /// Whether its shading is [`Shading::Diagonal`].
        diagonal: bool,
    },
    /// Lists of quads.
    Quads {
        /// Whether any image may be [solid](super::MippedImage::solid).
        solids: bool,
    },
    /// The overview.
    Overview,
}

/// A way of drawing, and how its result is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerUsage {
    /// Which layer it is.
    pub layer: LayerId,
    /// How it is drawn.
    pub usage: Usage,
    /// How it combines with what is under it.
    pub blend: Blend,
    /// Whether it may be drawn into a fused run.
    pub fused: bool,
}

impl LayerUsage {
    /// Every way in which the layers of `map` can be drawn, hidden ones included. Some may be listed twice.
    pub fn all(map: &Map) -> Vec<Self> {
        let animated = map.has_animated_art();
        let of_layer = |layer: &Layer| {
            let (kind, blend) = (layer.kind(), layer.blend());
            let (terrain, tinted) =
                (kind == LayerKind::Terrain, layer.content.planes.tints.signature(Area::ALL_CELLS) != 0);
            let has_cells = matches!(kind, LayerKind::Tiles | LayerKind::Terrain);
            let usages = [
                (has_cells && !layer.needs_quads()).then_some(Usage::Grid { terrain, animated, tinted }),
                (kind == LayerKind::Colors).then(|| Shading::of(layer)).map(|shading| Usage::Colors {
                    smooth: shading == Shading::Smooth,
                    diagonal: matches!(shading, Shading::Diagonal { .. }),
                }),
                layer.may_need_quads().then_some(Usage::Quads { solids: !layer.geometry.is_orthogonal() }),
                (!matches!(kind, LayerKind::Image | LayerKind::Numbers)).then_some(Usage::Overview),
            ];
            let (fused, layer) = (layer.can_fuse(&map.art), layer.id());
            usages.into_iter().flatten().map(move |usage| Self { layer, usage, blend, fused })
        };
        map.layers().iter().flat_map(of_layer).collect()
    }
}

/// The greatest width and the greatest height among the images of a map's tiles and image layers, and of `sprites`.
pub fn largest_image(map: &Map, sprites: &Sprites) -> UVec2 {
    let tiles =
        map.tilesets().iter().flat_map(|set| set.one_of_each_size().map(|number| set.pixels(number).2));
    let images = map.layers().iter().filter_map(|layer| Some(layer.image()?.0.size().into()));
    tiles.chain(images).fold(sprites.images.largest().max(UVec2::ONE), UVec2::max)
}
