//! What a prepared view draws, and recording that into a pass.

use std::ops::{Bound, Range};
use std::sync::Arc;

use tilewright_core::area::Area;
use tilewright_core::plan::{QuadRun, interleave};
use tilewright_core::{Blend, LayerId};

use super::quad_buffer::Records;
use super::wgpu;
use crate::groups::Group;
use crate::records::{LayerRecord, PatchRecord};

/// A range of bases, in map pixels.
pub(super) type Band = (Bound<f64>, Bound<f64>);
pub(super) const WHOLE: Band = (Bound::Unbounded, Bound::Unbounded);

/// A pipeline for each [blend state](super::variant::blend_states).
pub(super) type PipelineSet = Arc<[wgpu::RenderPipeline]>;

/// A part of the picture that goes with one layer.
pub(super) struct Draw {
    pub layer: LayerId,
    pub blend: Blend,
    pub work: Work,
}

pub(super) enum Work {
    /// Parts of pages that share their textures.
    Patches { record: usize, patches: Range<u32>, pipelines: PipelineSet, textures: [wgpu::BindGroup; 2] },
    /// If there are both tiles and sprites, both are sorted.
    Quads { indices: wgpu::Buffer, tiles: Option<QuadCalls>, tile_shift: f64, sprites: Option<QuadCalls> },
}

/// One list of quads.
pub(super) struct QuadCalls {
    pub record: usize,
    pub pipelines: PipelineSet,
    pub images: wgpu::BindGroup,
    pub records: Records,
    /// Each quad's base, if the quads are sorted.
    pub bases: Option<Arc<Vec<f64>>>,
    /// Groups of quads that do not overlap, with their boxes on the screen. It is empty if the blend takes one step.
    pub groups: Box<[Group]>,
}

/// As much of a [`Draw`] as can be blended in one go.
pub(super) struct Part<'a> {
    pub blend: Blend,
    /// The screen pixels that it may change.
    pub pixels: Area,
    work: &'a Work,
    /// The quads to draw, or `None` for all of the work.
    quads: Option<(&'a QuadCalls, Range<usize>)>,
}

/// What a view is to draw, as it is being prepared.
#[derive(Default)]
pub(super) struct DrawList {
    pub layers: Vec<LayerRecord>,
    pub patches: Vec<PatchRecord>,
    pub draws: Vec<Draw>,
}

impl DrawList {
    pub fn add_record(&mut self, record: LayerRecord) -> usize {
        self.layers.push(record);
        self.layers.len() - 1
    }

    /// Adds patches that do not overlap, with one draw call for those of each batch. `bind` gives a batch its
    /// pipelines and textures.
    pub fn push<B: Ord + Copy>(
        &mut self,
        (layer, blend): (LayerId, Blend),
        record: LayerRecord,
        mut patches: Vec<(B, PatchRecord)>,
        mut bind: impl FnMut(B) -> (PipelineSet, [wgpu::BindGroup; 2]),
    ) {
        let record = self.add_record(record);
        patches.sort_by_key(|&(batch, _)| batch);
        for batch in patches.chunk_by(|a, b| a.0 == b.0) {
            let ((pipelines, textures), first) = (bind(batch[0].0), self.patches.len() as u32);
            self.patches.extend(batch.iter().map(|&(_, patch)| patch));
            let work =
                Work::Patches { record, patches: first..self.patches.len() as u32, pipelines, textures };
            self.draws.push(Draw { layer, blend, work });
        }
    }
}

impl Draw {
    pub fn parts(&self, viewport: Area) -> Vec<Part<'_>> {
        let part = |blend, pixels, quads| Part { blend, pixels, work: &self.work, quads };
        if !matches!(&self.work, Work::Quads { tiles: Some(tiles), .. } if !tiles.groups.is_empty()) {
            // Sprites do not take their layer's blend mode.
            let blend = if matches!(self.work, Work::Patches { .. }) { self.blend } else { Blend::Normal };
            return vec![part(blend, viewport, None)];
        }
        let mut parts = Vec::new();
        self.work.for_each_run(WHOLE, |calls, range| {
            if calls.groups.is_empty() {
                return parts.push(part(Blend::Normal, viewport, Some((calls, range))));
            }
            let first = calls.groups.partition_point(|group| group.quads.end <= range.start);
            for group in calls.groups[first..].iter().take_while(|group| group.quads.start < range.end) {
                let quads = group.quads.start.max(range.start)..group.quads.end.min(range.end);
                parts.push(part(self.blend, group.pixels.intersection(viewport), Some((calls, quads))));
            }
        });
        parts.retain(|part| !part.pixels.is_empty());
        parts
    }
}

impl Part<'_> {
    /// As [`Work::record`].
    pub fn record(&self, layers: &wgpu::BindGroup, pass: &mut wgpu::RenderPass) {
        let (Work::Quads { indices, .. }, Some((calls, range))) = (self.work, &self.quads) else {
            return self.work.record(WHOLE, layers, pass);
        };
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        calls.record(range.clone(), layers, pass);
    }
}

impl QuadCalls {
    fn record(&self, range: Range<usize>, layers: &wgpu::BindGroup, pass: &mut wgpu::RenderPass) {
        for pipeline in self.pipelines.iter() {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, layers, &offset(self.record));
            pass.set_bind_group(1, &self.images, &[]);
            for (segment, indices) in self.records.calls(range.clone()) {
                pass.set_bind_group(2, segment, &[]);
                pass.draw_indexed(indices, 0, 0..1);
            }
        }
    }
}

fn offset(record: usize) -> [u32; 1] {
    [(record * size_of::<LayerRecord>()) as u32]
}

impl Work {
    /// Calls `each` with every run of quads in `band`, from back to front. What is not sorted belongs to the band that
    /// has no start.
    fn for_each_run<'a>(&'a self, band: Band, mut each: impl FnMut(&'a QuadCalls, Range<usize>)) {
        let Self::Quads { tiles, tile_shift, sprites, .. } = self else { return };
        let unsorted = [tiles, sprites].into_iter().flatten().filter(|calls| calls.bases.is_none());
        unsorted.filter(|_| band.0 == Bound::Unbounded).for_each(|calls| each(calls, calls.records.all()));
        let [tile_bases, sprite_bases] = [tiles, sprites].map(|calls| {
            calls.as_ref().and_then(|calls| calls.bases.as_deref()).map_or(&[][..], Vec::as_slice)
        });
        for stretch in interleave(tile_bases, *tile_shift, sprite_bases, &band) {
            match (stretch, tiles, sprites) {
                (QuadRun::Tiles(range), Some(calls), _) | (QuadRun::Sprites(range), _, Some(calls)) => {
                    each(calls, range)
                }
                _ => {}
            }
        }
    }

    pub fn next_base(&self, y: f64) -> Option<f64> {
        let Self::Quads { tiles, tile_shift, sprites, .. } = self else { return None };
        let next = |(calls, shift): (&Option<QuadCalls>, f64)| {
            let bases = calls.as_ref()?.bases.as_ref()?;
            Some(bases.get(bases.partition_point(|base| base + shift <= y))? + shift)
        };
        [(tiles, *tile_shift), (sprites, 0.0)].into_iter().filter_map(next).min_by(f64::total_cmp)
    }

    pub fn call_count(&self) -> usize {
        let mut count = if let Self::Patches { pipelines, .. } = self { pipelines.len() } else { 0 };
        self.for_each_run(WHOLE, |calls, range| {
            count += calls.pipelines.len() * calls.records.calls(range).count()
        });
        count
    }

    /// Records the draw calls of `band`. `layers` binds the view's layer records. Its patches must be the pass's first
    /// vertex buffer.
    pub fn record(&self, band: Band, layers: &wgpu::BindGroup, pass: &mut wgpu::RenderPass) {
        match self {
            Self::Patches { record, patches, pipelines, textures } => {
                for pipeline in pipelines.iter().filter(|_| band.0 == Bound::Unbounded) {
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(0, layers, &offset(*record));
                    pass.set_bind_group(1, &textures[0], &[]);
                    pass.set_bind_group(2, &textures[1], &[]);
                    pass.draw(0..4, patches.clone());
                }
            }
            Self::Quads { indices, .. } => {
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                self.for_each_run(band, |calls, range| calls.record(range, layers, pass));
            }
        }
    }
}
