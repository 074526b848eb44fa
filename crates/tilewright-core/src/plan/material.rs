//! The materials of one draw, and where its pixels lie on their layer.

use std::hash::BuildHasher;
use std::sync::Arc;

use glam::{DAffine2, DVec2, I64Vec2, UVec2, Vec2};
use rustc_hash::FxBuildHasher;

use super::{Program, Stamp};
use crate::basics::area::Area;
use crate::model::art::image_table::{CUTS, part_number};
use crate::model::material::MAX_LAYER_MATERIALS;
use crate::{Camera, Image, Layer, LayerKind, Map, Material, Value};

/// A layer's materials take the first slots, and its sprites' this one.
pub const SPRITE_SLOT: usize = MAX_LAYER_MATERIALS;
/// The slot of what has no material.
pub const NO_MATERIAL: u32 = SPRITE_SLOT as u32 + 1;
/// A tile's offset is kept in 14 bits along each axis.
const OFFSET_BIAS: f32 = 8192.0;

/// The materials that one shader chooses among.
#[derive(Clone, Copy)]
pub struct MaterialSet<'a> {
    /// The map that `layer` is in.
    pub map: &'a Map,
    /// The layer that they are on.
    pub layer: &'a Layer,
    pub(super) materials: [Option<&'a Material>; SPRITE_SLOT + 1],
}

/// What a shader needs of one material.
pub struct MaterialSlot<'a> {
    /// Its source.
    pub program: &'a Arc<Program>,
    /// The bits of each parameter that has been set.
    pub values: &'a [Option<[u32; 4]>],
    /// Its texture, and a stamp for that.
    pub texture: Option<(&'a Image, Stamp)>,
    /// The most map pixels by which it may move the picture.
    pub reach: u32,
}

/// Small numbers for the pixels and cells around a view. *Local* ones count from a cell near its middle, as the layer's
/// own do from cell 0,0.
pub struct MaterialFrame {
    /// That cell. Both its numbers are even, so that a staggered grid looks the same from it.
    pub origin_cell: I64Vec2,
    /// What leads from local pixels to map pixels.
    pub origin_pixel: DVec2,
    /// From the positions of the step that is drawn to local pixels.
    pub pixel_from_step: DAffine2,
    /// From cells to their middles. On a staggered grid it takes the nodes of [`Shading`](super::Shading).
    pub pixel_from_node: DAffine2,
    /// The constants of a staggered grid, and whether its columns are the ones that are moved.
    pub stagger: Option<([f32; 4], bool)>,
    /// What leads from a cell's foot to its middle.
    pub center_from_foot: DVec2,
    /// The map pixels that a screen pixel covers, and at least 1.
    pub footprint: f32,
    /// A box around the cells that the view may ask about.
    pub cells: Area,
}

impl<'a> MaterialSet<'a> {
    /// The materials of `layer` and that of its `sprites`, unless there is none.
    pub fn new(map: &'a Map, layer: &'a Layer, sprites: Option<&'a Material>) -> Option<Self> {
        let materials =
            std::array::from_fn(|at| if at == SPRITE_SLOT { sprites } else { layer.materials().get(at) });
        materials.iter().any(Option::is_some).then_some(Self { map, layer, materials })
    }

    /// The slots that have a material.
    pub fn slots(&self) -> impl Iterator<Item = (usize, MaterialSlot<'a>)> {
        let layer = self.layer;
        self.materials.into_iter().enumerate().filter_map(move |(at, material)| {
            let material @ Material { program, values, texture, .. } = material?;
            let texture = texture.as_ref().map(|image| (image, image.stamp()));
            Some((at, MaterialSlot { program, values, texture, reach: material.reach(layer) }))
        })
    }

    /// The most map pixels by which any of them may move the picture.
    pub fn reach(&self) -> u32 {
        self.slots().map(|(_, slot)| slot.reach).max().unwrap_or(0)
    }

    /// Whether the layer's pixels differ in their material.
    pub fn chooses(&self) -> bool {
        self.layer.materials().iter().any(|material| material.chosen.is_some())
    }

    /// Whether the layer's grid is staggered.
    pub fn is_staggered(&self) -> bool {
        self.layer.geometry.staggered().is_some()
    }

    /// Equal for sets that need the same shader.
    pub fn shader_key(&self) -> u64 {
        let programs = self.materials.map(|material| material.map(|it| it.program.hash));
        FxBuildHasher.hash_one((programs, self.chooses(), self.is_staggered()))
    }

    /// Equal for sets that have the same [table](Self::table).
    pub fn table_key(&self) -> u64 {
        let chosen: Vec<_> = self.layer.materials().iter().map(|material| &material.chosen).collect();
        FxBuildHasher.hash_one((self.map.art.stamp, self.layer.identity, chosen))
    }

    /// Where the [table](Self::table) has the first image, and where it would have a terrain part in slot 0.
    pub fn table_starts(&self) -> [u32; 2] {
        let art = &self.map.art;
        let ids = 1 + if self.layer.kind() == LayerKind::Terrain {
            art.terrains.len() as u32
        } else {
            art.tile_count()
        };
        [ids, (ids + part_number(art, 1, UVec2::ZERO)).wrapping_sub(CUTS)]
    }

    /// For each id, its material's slot in three bits, under its tile's offset. Then for each of the map's images, its
    /// id. That is 0 for a Wang tile in a terrain layer, which stands for several terrains.
    pub fn table(&self) -> Vec<u32> {
        let (art, materials, kind) = (&self.map.art, self.layer.materials(), self.layer.kind());
        let ([ids, _], images) = (self.table_starts(), art.image_table());
        let for_all = materials.iter().position(|it| it.chosen.is_none()).map_or(NO_MATERIAL, |at| at as u32);
        let mut table = vec![for_all; ids as usize];
        for (slot, material) in materials.iter().enumerate().rev() {
            let suits = |value: &&Value| matches!(value, Value::Terrain(_)) == (kind == LayerKind::Terrain);
            for &value in material.chosen.iter().flat_map(|values| values.iter()).filter(suits) {
                let id = Material::id_of(value);
                table
                    .get_mut(id as usize)
                    .filter(|_| id > 0)
                    .into_iter()
                    .for_each(|entry| *entry = slot as u32);
            }
        }
        table.resize((ids + images.count()) as usize, 0);
        let (by_id, by_image) = table.split_at_mut(ids as usize);
        if kind == LayerKind::Terrain {
            for ((first, terrain), id) in
                art.slotted_terrains().zip(1..).filter(|((_, it), _)| it.wang.is_none())
            {
                let start = part_number(art, first, UVec2::ZERO) as usize;
                by_image[start..][..terrain.part_count() as usize * CUTS as usize].fill(id);
            }
        } else if matches!(kind, LayerKind::Tiles | LayerKind::Objects) {
            for id in 1..ids {
                images.phases.copies_of(id).chain([id]).for_each(|image| by_image[image as usize] = id);
                let pose = art.pose(id, self.layer.geometry.size);
                let offset = pose.center + pose.reach() * Vec2::new(-1.0, 1.0) + OFFSET_BIAS;
                let UVec2 { x, y } = offset.round().min(Vec2::splat(2.0 * OFFSET_BIAS - 1.0)).as_uvec2();
                by_id[id as usize] |= x << 4 | y << 18;
            }
        }
        table
    }

    /// The frame for a step whose positions `pixel_from_step` leads to layer pixels, in a view by `camera`.
    pub fn frame(&self, camera: &Camera, pixel_from_step: DAffine2) -> MaterialFrame {
        /// Sprites and objects may stand this many cells outside the view.
        const MARGIN: i64 = 8;
        let (layer, geometry) = (self.layer, &self.layer.geometry);
        let origin_cell = geometry.cell_at(pixel_from_step.translation) & !1;
        let origin = geometry.center(origin_cell.x, origin_cell.y) - geometry.center(0, 0);
        let seen =
            camera.seen_pixels(camera.center_over(layer), camera.widened(camera.window(), self.reach()));
        MaterialFrame {
            origin_cell,
            origin_pixel: (origin + layer.shift()).round(),
            pixel_from_step: DAffine2::from_translation(-origin) * pixel_from_step,
            pixel_from_node: geometry.pixel_from_node(),
            stagger: geometry.staggered().map(|grid| grid.constants()),
            center_from_foot: geometry.center(0, 0) - geometry.foot(0, 0),
            footprint: camera.pixel_size().max_element().max(1.0) as f32,
            cells: layer.cells_showing_in(seen).grown(MARGIN, MARGIN).intersection(layer.cells),
        }
    }
}
