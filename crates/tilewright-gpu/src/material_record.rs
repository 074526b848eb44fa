//! The record that `material.wgsl` reads.

use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::{DMat2, I64Vec2, UVec2};
use tilewright_core::LayerKind;
use tilewright_core::area::Area;
use tilewright_core::plan::{MAX_PARAMETERS, MaterialFrame, MaterialSet, SPRITE_SLOT};

/// After this many seconds a material's time starts again, so that an `f32` keeps it to a fraction of a millisecond.
const TIME_PERIOD: f64 = 3600.0;

/// `Materials` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MaterialRecord {
    pixel_from_step: [f32; 4],
    step_from_pixel: [f32; 4],
    pixel_from_node: [f32; 4],
    node_from_pixel: [f32; 4],
    stagger: [f32; 4],
    samples: [f32; 4],
    reach: [f32; 4],
    is_set: [u32; 4],
    pixel_at_step_origin: [f32; 2],
    first_center: [f32; 2],
    cell_size: [f32; 2],
    center_from_foot: [f32; 2],
    origin_position: [f32; 2],
    origin_pixel: [i32; 2],
    origin_cell: [i32; 2],
    sample_offset: [f32; 2],
    first_sample_texel: [i32; 2],
    sample_window: [i32; 2],
    page_window: [i32; 2],
    table_starts: [u32; 2],
    sample_scale: f32,
    time: f32,
    footprint: f32,
    flags: u32,
    values: [[[u32; 4]; MAX_PARAMETERS]; SPRITE_SLOT + 1],
}

impl MaterialRecord {
    /// The record for a draw that has no samples. If it has pages, they are in a window of this size.
    pub fn new(set: &MaterialSet, frame: &MaterialFrame, time: Duration, page_window: UVec2) -> Self {
        let columns = |matrix: DMat2| matrix.as_mat2().to_cols_array();
        let ((stagger, has_columns), kind) = (frame.stagger.unwrap_or_default(), set.layer.kind());
        let flags =
            [has_columns, kind == LayerKind::Tiles, kind == LayerKind::Objects, kind == LayerKind::Terrain];
        let mut record = Self {
            pixel_from_step: columns(frame.pixel_from_step.matrix2),
            step_from_pixel: columns(frame.pixel_from_step.matrix2.inverse()),
            pixel_from_node: columns(frame.pixel_from_node.matrix2),
            node_from_pixel: columns(frame.pixel_from_node.matrix2.inverse()),
            stagger,
            pixel_at_step_origin: frame.pixel_from_step.translation.as_vec2().into(),
            first_center: frame.pixel_from_node.translation.as_vec2().into(),
            cell_size: set.layer.cell_size().map(|side| side as f32),
            center_from_foot: frame.center_from_foot.as_vec2().into(),
            origin_position: frame.origin_pixel.as_vec2().into(),
            origin_pixel: frame.origin_pixel.as_i64vec2().as_ivec2().into(),
            origin_cell: frame.origin_cell.as_ivec2().into(),
            page_window: page_window.as_ivec2().into(),
            table_starts: set.table_starts(),
            time: (time.as_secs_f64() % TIME_PERIOD) as f32,
            footprint: frame.footprint,
            flags: flags.into_iter().zip(0..).map(|(is_set, bit)| u32::from(is_set) << bit).sum(),
            ..Self::zeroed()
        };
        for (slot, material) in set.slots() {
            record.reach[slot] = material.reach as f32;
            for (index, value) in material.values.iter().enumerate() {
                record.is_set[slot] |= u32::from(value.is_some()) << index;
                record.values[slot][index] = value.unwrap_or_default();
            }
        }
        record
    }

    /// The same record with these `samples`, each of `1 << shift` cells a side, in a window of this size.
    pub fn with_samples(self, frame: &MaterialFrame, samples: Area, shift: u32, window: UVec2) -> Self {
        let origin = frame.origin_cell >> shift;
        let [least, .., most] = samples.moved(-origin.x, -origin.y).corners().map(|at| at.as_vec2());
        Self {
            samples: [least.x, least.y, most.x, most.y],
            sample_offset: (frame.origin_cell - (origin << shift)).as_vec2().into(),
            sample_scale: (-(shift as f32)).exp2(),
            first_sample_texel: I64Vec2::new(samples.x0, samples.y0)
                .rem_euclid(window.as_i64vec2())
                .as_ivec2()
                .into(),
            sample_window: window.as_ivec2().into(),
            ..self
        }
    }
}
