//! The records that the shaders read.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine2, DVec2, I64Vec2, UVec2, Vec2, Vec4};
use tilewright_core::area::Area;
use tilewright_core::overview::{FarDraw, Patch};
use tilewright_core::plan::{Clip, GridPlan, MipRect, PixelSteps, Placement, QuadFrame, Sampling, Shading};

use crate::atlas_layout::AtlasLayout;

/// `Layer` in the shader, padded to the 256 bytes between uniform offsets.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LayerRecord {
    tile_from_screen: [f32; 4],
    screen_from_tile: [f32; 4],
    tile_at_screen_corner: [f32; 2],
    screen_at_origin: [f32; 2],
    viewport: [f32; 2],
    footprint: [f32; 2],
    clip: [f32; 4],
    tint: [f32; 4],
    fine: [f32; 4],
    coarse: [f32; 4],
    slot_size: [i32; 2],
    texture_texel: [f32; 2],
    column_shift: u32,
    layer_shift: u32,
    margin: [f32; 2],
    coarser: f32,
    quantum: f32,
    edge_normal: [f32; 2],
    parity: f32,
    alignment: [u32; 3],
    scissor: [f32; 4],
    clip_from_screen: [f32; 4],
    clip_at_screen_corner: [f32; 2],
    wrapped_origin: [f32; 2],
    sprite_shift: [f32; 2],
    period: f32,
    quad_flags: u32,
}

/// What `quads.wgsl` must know of the lists of one draw call.
#[derive(Clone, Copy, Default)]
pub struct QuadLists {
    /// The origin and the period of the list of tiles, if there is one.
    pub tiles: Option<(DVec2, f64)>,
    /// What leads from the sprites' frame to the draw call's.
    pub sprite_shift: DVec2,
    /// Whether quads are found through an order.
    pub is_ordered: bool,
    /// Whether tiles show single texels even if the sprites are filtered.
    pub has_unfiltered_tiles: bool,
}

/// Set in an entry of an order if its slot is one of the sprites'.
pub const SPRITE_ENTRY: u32 = 1 << 31;

/// What quads are drawn on.
#[derive(Clone, Copy)]
pub struct Screen {
    pub viewport: [u32; 2],
    pub multisampled: bool,
    pub clip: Clip,
}

impl LayerRecord {
    /// The record for a layer's tiles.
    pub fn tiles(layer: &GridPlan, screen: Screen, atlas: &AtlasLayout) -> Self {
        let (level, coarser) = match layer.placement.sampling {
            Sampling::Texel { level } => (level, 0.0),
            Sampling::Filtered { level, coarser, .. } => (level, coarser),
        };
        let level_at = |level: usize| {
            let MipRect { corner, size } = atlas.levels[level.min(atlas.levels.len() - 1)];
            [corner.x, corner.y, size.x, size.y].map(|number| number as f32)
        };
        let (edge_normal, parity) = match layer.shading {
            Some(Shading::Diagonal { normal, first_is_cell }) => (
                normal.into(),
                ((layer.placement.origin.element_sum() + i64::from(!first_is_cell)) & 1) as f32,
            ),
            _ => Default::default(),
        };
        Self {
            edge_normal,
            parity,
            tint: layer.tint.into(),
            fine: level_at(level),
            coarse: level_at(level + 1),
            slot_size: atlas.slot_size.as_ivec2().into(),
            column_shift: atlas.grid.x.ilog2(),
            layer_shift: atlas.grid.element_product().ilog2(),
            coarser,
            ..Self::placed(&layer.placement, screen, atlas.layer_size())
        }
    }

    /// The record for a run's overview, whose pages are in textures of `texture_size`.
    pub fn overview<T>(far_draw: &FarDraw<T>, screen: Screen, texture_size: UVec2) -> Self {
        Self {
            tint: [far_draw.weight; 4],
            coarser: far_draw.coarser,
            ..Self::placed(&far_draw.placement, screen, texture_size)
        }
    }

    /// The same record for quads whose corners are put on whole pixels.
    pub fn without_margin(self) -> Self {
        Self { margin: [0.0; 2], ..self }
    }

    /// The same record for quads that reach this much further.
    pub fn widened(self, by: DVec2) -> Self {
        Self { margin: (Vec2::from(self.margin) + by.as_vec2()).into(), ..self }
    }

    /// The record for a fused run, whose texture has this size.
    pub fn fused(placement: &Placement, screen: Screen, texture_size: UVec2) -> Self {
        let record = Self::placed(placement, screen, texture_size);
        let record = if placement.is_upright() { record.without_margin() } else { record };
        Self { footprint: placement.pixel_size().as_vec2().into(), ..record }
    }

    /// The same fused run, blended by `weight` with the next level. That has its texels from `origin` in a texture of
    /// this size.
    pub fn with_coarser(
        self,
        placement: &Placement,
        origin: I64Vec2,
        texture_size: UVec2,
        weight: f32,
    ) -> Self {
        let shift = (placement.origin - 2 * origin).as_vec2() / 2.0;
        let (offset, texel) =
            (origin.rem_euclid(texture_size.as_i64vec2()).as_vec2(), texture_size.as_vec2().recip());
        Self {
            coarse: [shift.x, shift.y, offset.x, offset.y],
            fine: [texel.x, texel.y, 0.0, 0.0],
            coarser: weight,
            ..self
        }
    }

    /// The record for drawing on a texture in its own texels.
    pub fn texels(screen: Screen) -> Self {
        Self::transformed(DAffine2::IDENTITY, screen, UVec2::ONE)
    }

    /// The record for quads whose images are in an atlas of this side.
    pub fn quads(frame: &QuadFrame, lists: QuadLists, tint: Vec4, screen: Screen, atlas_side: u32) -> Self {
        let (origin, period) = lists.tiles.unwrap_or((DVec2::ZERO, 1.0));
        let flags = [lists.is_ordered, lists.tiles.is_none(), lists.has_unfiltered_tiles];
        Self {
            tint: tint.into(),
            quantum: frame.quantum,
            margin: [screen.margin(false) as f32; 2],
            wrapped_origin: origin.rem_euclid(DVec2::splat(period)).as_vec2().into(),
            sprite_shift: lists.sprite_shift.as_vec2().into(),
            period: period as f32,
            quad_flags: flags.into_iter().zip(0..).map(|(is_set, bit)| u32::from(is_set) << bit).sum(),
            ..Self::transformed(frame.from_screen, screen, UVec2::splat(atlas_side))
        }
    }

    fn placed(placement: &Placement, screen: Screen, texture_size: UVec2) -> Self {
        let Placement { tile_from_screen, footprint, clip, .. } = *placement;
        let margin =
            screen.margin(matches!(placement.sampling, Sampling::Filtered { across_tiles: true, .. }));
        let step = tile_from_screen.matrix2;
        Self {
            footprint: footprint.into(),
            clip: corners(clip),
            margin: ((step.x_axis.abs() + step.y_axis.abs()) * margin).as_vec2().into(),
            ..Self::transformed(tile_from_screen, screen, texture_size)
        }
    }

    fn transformed(tile_from_screen: DAffine2, screen: Screen, texture_size: UVec2) -> Self {
        let screen_from_tile = tile_from_screen.inverse();
        let ([least, .., most], turned) = (screen.clip.pixels.corners(), screen.clip.turned);
        let clip_from_screen = turned.unwrap_or(DAffine2::ZERO);
        Self {
            scissor: corners([least, most]),
            clip_from_screen: clip_from_screen.matrix2.as_mat2().to_cols_array(),
            clip_at_screen_corner: clip_from_screen.translation.as_vec2().into(),
            tile_from_screen: tile_from_screen.matrix2.as_mat2().to_cols_array(),
            screen_from_tile: screen_from_tile.matrix2.as_mat2().to_cols_array(),
            tile_at_screen_corner: tile_from_screen.translation.as_vec2().into(),
            screen_at_origin: screen_from_tile.translation.as_vec2().into(),
            viewport: screen.viewport.map(|side| side as f32),
            texture_texel: texture_size.as_vec2().recip().into(),
            ..Self::zeroed()
        }
    }
}

impl Screen {
    /// The same screen without the map's clip rectangle.
    pub fn unclipped(self) -> Self {
        let [width, height] = self.viewport.map(i64::from);
        Self { clip: Clip::none(Area::new(0, 0, width, height)), ..self }
    }

    /// Whether fragments must test the clip rectangle, because cutting the corners of quads to its box is not enough.
    /// `from_screen` leads to the space in which the quads are upright, unless some are `turned` there too.
    pub fn needs_clip_test(self, from_screen: DAffine2, turned: bool) -> bool {
        let is_upright = !turned && from_screen.matrix2.is_upright();
        self.clip.turned.is_some() || (!is_upright && self.clip.pixels != self.unclipped().clip.pixels)
    }

    /// The pixels by which a quad is widened: a little for rounding, half to reach all samples of a pixel, and half
    /// if its whole footprint counts.
    fn margin(self, whole_footprint: bool) -> f64 {
        0.0625 + 0.5 * (f64::from(self.multisampled) + f64::from(whole_footprint))
    }
}

/// A part of a page of cells, of the overview, of a fused run or of a quad.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PatchRecord {
    /// The display tiles whose pixels it draws, counted from the layer's origin tile.
    tiles: [f32; 4],
    /// The offset that leads from a position in display tiles to a texel of the page's texture, and the scale to apply
    /// first.
    to_texture: [f32; 3],
    /// The same for a second page: the overview's coarser one, or that of the cells' tints.
    to_second_texture: [f32; 3],
}

impl PatchRecord {
    /// The record for the `tiles` of the page whose first tile is `page_corner`. It lies at the first of
    /// `texture_corners`, and its tints, if it has any, at the second.
    pub fn tiles(layer: &GridPlan, tiles: Area, page_corner: I64Vec2, texture_corners: [UVec2; 2]) -> Self {
        let [page, tints] =
            texture_corners.map(|at| (at.as_i64vec2() + layer.placement.origin - page_corner).as_vec2());
        Self {
            tiles: clipped(&layer.placement, tiles),
            to_texture: page.extend(1.0).into(),
            to_second_texture: (tints + layer.cell_shift()).extend(1.0).into(),
        }
    }

    /// The record for `tiles`, which may lie past the layer's edge, in a window that has tile 0,0 at `texel`.
    pub fn in_window(layer: &GridPlan, tiles: Area, texel: I64Vec2) -> Self {
        let origin = layer.placement.origin;
        let ([least, .., most], offset) =
            (tiles.moved(-origin.x, -origin.y).corners(), (texel + origin).as_vec2());
        Self {
            tiles: corners([least, most]),
            to_texture: offset.extend(1.0).into(),
            to_second_texture: (offset + layer.cell_shift()).extend(1.0).into(),
        }
    }

    /// The same patch of a layer within the screen pixels of `area`, if any is left. The layer must be upright.
    pub fn within(self, placement: &Placement, area: Area) -> Option<Self> {
        let [least, .., most] =
            area.corners().map(|at| placement.tile_from_screen.transform_point2(at).as_vec2());
        let [x0, y0, x1, y1] = self.tiles;
        let tiles = [x0.max(least.x), y0.max(least.y), x1.min(most.x), y1.min(most.y)];
        (tiles[0] < tiles[2] && tiles[1] < tiles[3]).then_some(Self { tiles, ..self })
    }

    /// The record for these screen pixels of the quad in `slot`, or of nothing.
    pub fn pixels(area: Area, slot: u32) -> Self {
        let [least, .., most] = area.corners();
        Self { tiles: corners([least, most]), to_texture: [slot as f32, 0.0, 0.0], ..Self::zeroed() }
    }

    /// The record for the part of a fused run between `bounds`, which reads only the `readable` texels. `offset` leads
    /// from those to the texture's. All count from the placement's origin.
    pub fn fused(bounds: [DVec2; 2], readable: Area, offset: I64Vec2) -> Self {
        let [least, .., most] = readable.corners();
        let [x0, y0, x1, y1] = corners([least + 0.5, most - 0.5]);
        Self {
            tiles: corners(bounds),
            to_texture: [x0, y0, offset.x as f32],
            to_second_texture: [x1, y1, offset.y as f32],
        }
    }

    /// The record for a patch of the overview. `corner_of` says where a page lies in its texture.
    pub fn overview<T>(patch: &Patch<T>, corner_of: impl Fn(&T) -> UVec2) -> Self {
        let [to_texture, to_second_texture] = [&patch.fine, &patch.coarse].map(|page| {
            // A scale is a power of two, so its two lowest bits are free to tell along which axes it applies.
            let axes = page.scale.cmpne(DVec2::ZERO).bitmask();
            let scale = f32::from_bits((page.scale.max_element() as f32).to_bits() | axes);
            (page.offset + corner_of(&page.handle).as_dvec2()).as_vec2().extend(scale).into()
        });
        Self { tiles: corners(patch.bounds), to_texture, to_second_texture }
    }
}

fn clipped(placement: &Placement, tiles: Area) -> [f32; 4] {
    let local = |x, y| (I64Vec2::new(x, y) - placement.origin).as_dvec2();
    corners([
        local(tiles.x0, tiles.y0).max(placement.clip[0]),
        local(tiles.x1, tiles.y1).min(placement.clip[1]),
    ])
}

fn corners([least, most]: [DVec2; 2]) -> [f32; 4] {
    [least.x, least.y, most.x, most.y].map(|number| number as f32)
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use super::*;

    #[test]
    fn the_shaders_lay_out_a_layer_as_rust_does() {
        let module =
            naga30::front::wgsl::parse_str(&crate::shaders::Shader::Grid.source(false, None)).unwrap();
        macro_rules! offsets {
            ($($field:ident)*) => { [$((stringify!($field), offset_of!(LayerRecord, $field))),*] };
        }
        let ours = offsets!(
                    tile_from_screen screen_from_tile tile_at_screen_corner screen_at_origin viewport footprint clip tint
                    fine coarse slot_size texture_texel column_shift layer_shift margin coarser quantum edge_normal parity
                    scissor clip_from_screen clip_at_screen_corner wrapped_origin sprite_shift period quad_flags
        );
        let (_, layer) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Layer")).unwrap();
        let naga30::TypeInner::Struct { members, .. } = &layer.inner else { panic!("Layer is not a struct") };
        let theirs: Vec<_> =
            members.iter().map(|at| (at.name.as_deref().unwrap(), at.offset as usize)).collect();
        assert_eq!(theirs, ours);
        assert_eq!(size_of::<LayerRecord>(), 256);
    }
}
