//! What a prepared view draws, and recording that into a pass.

use std::ops::{Bound, Range};
use std::sync::Arc;

use glam::DAffine2;
use tilewright_core::area::Area;
use tilewright_core::plan::{QuadRun, interleave};
use tilewright_core::{Blend, LayerId};

use super::quad_store::triangles;
use super::wgpu;
use crate::groups::{Item, groups};
use crate::records::{LayerRecord, PatchRecord};

/// A range of bases, in map pixels.
pub(super) type Band = (Bound<f64>, Bound<f64>);
pub(super) const WHOLE: Band = (Bound::Unbounded, Bound::Unbounded);

#[derive(Clone)]
pub(super) struct PipelineSet {
    /// One for each [blend state](super::variant::blend_states).
    pub pipelines: Arc<[wgpu::RenderPipeline]>,
    /// The light and the materials that they read, if any.
    pub effects: Option<wgpu::BindGroup>,
}

impl PipelineSet {
    fn len(&self) -> usize {
        self.pipelines.len()
    }

    /// Sets each pipeline in turn, with the layer record at this index, and has `draw` record its calls.
    fn record(
        &self,
        (layers, record): (&wgpu::BindGroup, usize),
        pass: &mut wgpu::RenderPass,
        mut draw: impl FnMut(&mut wgpu::RenderPass),
    ) {
        for pipeline in self.pipelines.iter() {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, layers, &[(record * size_of::<LayerRecord>()) as u32]);
            self.effects.iter().for_each(|group| pass.set_bind_group(3, group, &[]));
            draw(pass);
        }
    }
}

/// A part of the picture that goes with one layer.
pub(super) struct Draw {
    pub layer: LayerId,
    pub blend: Blend,
    pub work: Work,
}

pub(super) enum Work {
    /// Patches that share their textures.
    Patches { record: usize, patches: Range<u32>, pipelines: PipelineSet, textures: Vec<wgpu::BindGroup> },
    /// Tiles and sprites. If there are both lists, both are sorted. The first may also have the sprites among its tiles.
    /// `to_screen` leads from the lists' boxes to the screen.
    Quads { indices: wgpu::Buffer, lists: Box<[Option<QuadCalls>; 2]>, tile_shift: f64, to_screen: DAffine2 },
}

/// One list of quads.
pub(super) struct QuadCalls {
    pub record: usize,
    pub pipelines: PipelineSet,
    pub images: wgpu::BindGroup,
    /// The records, with `segment_length` quads in each but the last.
    pub segments: Vec<wgpu::BindGroup>,
    pub segment_length: usize,
    pub count: usize,
    /// Each quad's base, if the quads are sorted.
    pub bases: Option<Arc<Vec<f64>>>,
    /// Each quad's box, if the layer's blend mode takes more than one step.
    pub boxes: Vec<Area>,
}

/// The draws of a fused run, and those that they stand for.
pub(super) struct FusedDraws {
    pub replaced: Range<usize>,
    /// Its lowest and its highest layer.
    pub layers: [LayerId; 2],
    pub draws: Vec<Draw>,
}

/// Draws that bring a fused run's texture up to date.
pub(super) struct Fill {
    pub texture: wgpu::TextureView,
    pub draws: Vec<Draw>,
}

/// As much of a [`Draw`] as can be blended in one go.
pub(super) struct Part<'a> {
    pub blend: Blend,
    /// The screen pixels that it may change.
    pub pixels: Area,
    work: &'a Work,
    /// A list, and the calls that draw some of it from the parts' own index buffer. Otherwise it is all of the work.
    quads: Option<(&'a QuadCalls, Vec<SegmentCall>)>,
}

/// A segment, and a range of indices.
type SegmentCall = (usize, Range<u32>);

/// What a view is to draw, as it is being prepared.
#[derive(Default)]
pub(super) struct DrawList {
    pub layers: Vec<LayerRecord>,
    pub patches: Vec<PatchRecord>,
    pub draws: Vec<Draw>,
    pub fused: Vec<FusedDraws>,
    pub fills: Vec<Fill>,
}

impl DrawList {
    pub fn add_record(&mut self, record: LayerRecord) -> usize {
        self.layers.push(record);
        self.layers.len() - 1
    }

    /// Adds patches, with one draw call for those of each batch. Only those of one batch may overlap. `bind` gives a
    /// batch its pipelines and textures.
    pub fn push<B: Ord + Copy, const N: usize>(
        &mut self,
        (layer, blend): (LayerId, Blend),
        record: LayerRecord,
        mut patches: Vec<(B, PatchRecord)>,
        mut bind: impl FnMut(B) -> (PipelineSet, [wgpu::BindGroup; N]),
    ) {
        if patches.is_empty() {
            return;
        }
        let record = self.add_record(record);
        patches.sort_by_key(|&(batch, _)| batch);
        for batch in patches.chunk_by(|a, b| a.0 == b.0) {
            let ((pipelines, textures), first) = (bind(batch[0].0), self.patches.len() as u32);
            self.patches.extend(batch.iter().map(|&(_, patch)| patch));
            let work = Work::Patches {
                record,
                patches: first..self.patches.len() as u32,
                pipelines,
                textures: textures.into(),
            };
            self.draws.push(Draw { layer, blend, work });
        }
    }
}

impl Draw {
    /// Cuts it into parts, of which at most `most` are tiles, and adds their `indices`.
    pub fn parts(&self, viewport: Area, most: usize, indices: &mut Vec<u32>) -> Vec<Part<'_>> {
        let part = |blend, pixels, quads| Part { blend, pixels, work: &self.work, quads };
        let (lists, to_screen) = match &self.work {
            Work::Patches { .. } => return vec![part(self.blend, viewport, None)],
            Work::Quads { lists: boxed, .. } if boxed[0].is_none() => {
                return vec![part(Blend::Normal, viewport, None)];
            }
            Work::Quads { lists, to_screen, .. } => (lists, to_screen),
        };
        if lists.iter().flatten().all(|calls| calls.boxes.is_empty()) {
            return vec![part(self.blend, viewport, None)];
        }
        let mut items = Vec::new();
        self.work.for_each_run(WHOLE, |list, calls, range| {
            items.extend(range.map(|at| Item {
                is_sprite: list == 1,
                index: at as u32,
                pixels: calls.boxes[at],
            }));
        });
        let parts = groups(&items, most).into_iter().filter_map(|group| {
            let calls = lists[usize::from(group.is_sprites)].as_ref()?;
            let length = calls.segment_length as u32;
            let call = |quads: &[u32]| {
                let start = indices.len() as u32;
                indices.extend(quads.iter().flat_map(|index| triangles(index % length)));
                ((quads[0] / length) as usize, start..indices.len() as u32)
            };
            let segment_calls = group.quads.chunk_by(|a, b| a / length == b / length).map(call).collect();
            // The box has a pixel to spare for rounding.
            let pixels =
                Area::around(group.pixels.corners().map(|at| to_screen.transform_point2(at))).grown(1, 1);
            // Sprites do not take their layer's blend mode.
            let blend = if group.is_sprites { Blend::Normal } else { self.blend };
            Some(part(blend, pixels.intersection(viewport), Some((calls, segment_calls))))
        });
        parts.filter(|part| !part.pixels.is_empty()).collect()
    }
}

impl Part<'_> {
    /// As [`Work::record`]. `indices` has those that the parts added.
    pub fn record(
        &self,
        layers: &wgpu::BindGroup,
        indices: Option<&wgpu::Buffer>,
        pass: &mut wgpu::RenderPass,
    ) {
        let Some(((calls, segment_calls), indices)) = self.quads.as_ref().zip(indices) else {
            return self.work.record(WHOLE, layers, pass);
        };
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        calls.record(segment_calls.iter().cloned(), layers, pass);
    }
}

impl QuadCalls {
    /// The calls that draw a range of the quads from the shared index buffer.
    fn calls(&self, Range { start, end }: Range<usize>) -> impl Iterator<Item = SegmentCall> + Clone {
        let length = self.segment_length;
        (start / length..end.div_ceil(length)).filter(move |_| start < end).map(move |segment| {
            let index = |at: usize| 6 * at.saturating_sub(segment * length).min(length) as u32;
            (segment, index(start)..index(end))
        })
    }

    fn record(
        &self,
        calls: impl Iterator<Item = SegmentCall> + Clone,
        layers: &wgpu::BindGroup,
        pass: &mut wgpu::RenderPass,
    ) {
        self.pipelines.record((layers, self.record), pass, |pass| {
            pass.set_bind_group(1, &self.images, &[]);
            for (segment, indices) in calls.clone() {
                pass.set_bind_group(2, &self.segments[segment], &[]);
                pass.draw_indexed(indices, 0, 0..1);
            }
        });
    }
}

impl Work {
    /// Calls `each` with every run of quads in `band`, from back to front, and with the index of its list. What is not
    /// sorted belongs to the band that has no start.
    fn for_each_run<'a>(&'a self, band: Band, mut each: impl FnMut(usize, &'a QuadCalls, Range<usize>)) {
        let Self::Quads { lists, tile_shift, .. } = self else { return };
        let mut run =
            |list: usize, range| lists[list].iter().for_each(|calls| each(list, calls, Range::clone(&range)));
        for (list, calls) in lists.iter().enumerate().filter(|_| band.0 == Bound::Unbounded) {
            calls.iter().filter(|calls| calls.bases.is_none()).for_each(|calls| run(list, 0..calls.count));
        }
        let [tile_bases, sprite_bases] = lists.each_ref().map(|calls| {
            calls.as_ref().and_then(|calls| calls.bases.as_deref()).map_or(&[][..], Vec::as_slice)
        });
        for stretch in interleave(tile_bases, *tile_shift, sprite_bases, &band) {
            match stretch {
                QuadRun::Tiles(range) => run(0, range),
                QuadRun::Sprites(range) => run(1, range),
            }
        }
    }

    pub fn next_base(&self, y: f64) -> Option<f64> {
        let Self::Quads { lists, tile_shift, .. } = self else { return None };
        let next = |(calls, shift): (&Option<QuadCalls>, f64)| {
            let bases = calls.as_ref()?.bases.as_ref()?;
            Some(bases.get(bases.partition_point(|base| base + shift <= y))? + shift)
        };
        lists.iter().zip([*tile_shift, 0.0]).filter_map(next).min_by(f64::total_cmp)
    }

    pub fn call_count(&self) -> usize {
        let mut count = if let Self::Patches { pipelines, .. } = self { pipelines.len() } else { 0 };
        self.for_each_run(WHOLE, |_, calls, range| {
            count += calls.pipelines.len() * calls.calls(range).count()
        });
        count
    }

    /// Records the draw calls of `band`. `layers` binds the view's layer records. Its patches must be the pass's first
    /// vertex buffer.
    pub fn record(&self, band: Band, layers: &wgpu::BindGroup, pass: &mut wgpu::RenderPass) {
        match self {
            Self::Patches { .. } if band.0 != Bound::Unbounded => {}
            Self::Patches { record, patches, pipelines, textures } => {
                pipelines.record((layers, *record), pass, |pass| {
                    (1..).zip(textures).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
                    pass.draw(0..4, patches.clone());
                })
            }
            Self::Quads { indices, .. } => {
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                self.for_each_run(band, |_, calls, range| calls.record(calls.calls(range), layers, pass));
            }
        }
    }
}
