//! A list of quads on the GPU: its records, in textures called *segments*, and their order in another.
//!
//! The vertex shader pulls records from a texture, because WebGL2 has no storage buffers. Instancing, with one
//! record to an instance of four vertices, measures slower on Mesa's software Vulkan: that is `pulling_speedup` in
//! the `sprites` benchmark. Pulling also lets a draw call start at any record, which a band of a sorted layer needs
//! and WebGL2 cannot do with instances short of binding the buffer again.

use std::ops::Range;

use glam::UVec2;
use tilewright_core::plan::{Quad, Splice};

use super::frame::Frame;
use super::texture::Texture;
use super::wgpu;
use crate::quad_slots::QuadSlots;

const QUADS_PER_ROW: usize = 512;
const TEXELS_PER_QUAD: usize = 2;
/// The most quads in a segment. A longer list is always uploaded whole, and takes a draw call for each segment.
const MAX_SEGMENT_LENGTH: usize = 512 * QUADS_PER_ROW;

#[derive(Default)]
pub(super) struct QuadStore {
    pub slots: QuadSlots,
    /// How many quads each segment holds.
    pub segment_length: usize,
    pub segments: Vec<Texture>,
}

impl QuadStore {
    /// Makes the list `quads` by uploading only those that it lacks, and says whether it could. Unless they are
    /// `mostly_known`, it first looks whether that is worth trying.
    pub fn update(&mut self, frame: &mut Frame, quads: &[Quad], mostly_known: bool) -> bool {
        if self.slots.is(quads) {
            return true;
        }
        let fits = self.segments.len() == 1 && quads.len() <= self.segment_length;
        if !(fits && (mostly_known || self.slots.resembles(quads))) {
            return false;
        }
        let changed = self.slots.merge(quads, self.segment_length);
        self.upload(frame, changed);
        true
    }

    /// Changes the list to one of `count` quads by a `splice` in which `quads` enter, and says whether it could.
    pub fn splice(&mut self, frame: &mut Frame, splice: &Splice, quads: &[Quad], count: usize) -> bool {
        let fits = self.segments.len() == 1 && count <= self.segment_length;
        if fits {
            let changed = self.slots.splice(splice, quads, self.segment_length);
            self.upload(frame, changed);
        }
        fits
    }

    fn upload(&self, frame: &mut Frame, changed: Vec<Range<usize>>) {
        for slots in changed {
            frame.budget.stats.bytes_uploaded += (slots.len() * size_of::<Quad>()) as u64;
            self.segments[0].write_range(frame.queue, &self.slots.records, slots);
        }
    }

    /// Uploads the whole list that `fill` leaves in its argument.
    pub fn replace(&mut self, frame: &mut Frame, fill: impl FnOnce(&mut Vec<Quad>)) {
        self.slots.replace(fill);
        let records = &self.slots.records[..];
        // There is room to spare, so that new quads seldom take the slots of those that may come back.
        let length = (2 * records.len()).next_power_of_two().clamp(4 * QUADS_PER_ROW, MAX_SEGMENT_LENGTH);
        if !(records.len().min(length)..=16 * length).contains(&self.segment_length)
            || self.segments.is_empty()
        {
            (self.segment_length, self.segments) = (length, Vec::new());
        }
        let size = UVec2::new(
            (QUADS_PER_ROW * TEXELS_PER_QUAD) as u32,
            (self.segment_length / QUADS_PER_ROW) as u32,
        );
        let segment =
            || Texture::new(frame.device, "tilewright quads", wgpu::TextureFormat::Rgba32Uint, size, 1);
        self.segments.resize_with(records.len().div_ceil(self.segment_length).max(1), segment);
        for (segment, records) in self.segments.iter().zip(records.chunks(self.segment_length)) {
            segment.write_range(frame.queue, records, 0..records.len());
        }
        frame.budget.stats.bytes_uploaded += size_of_val(records) as u64;
    }

    pub fn bytes(&self) -> u64 {
        self.segments.iter().map(Texture::bytes).sum()
    }
}

/// The slots of a draw call's quads, from back to front.
#[derive(Default)]
pub(super) struct OrderTexture {
    entries: Vec<u32>,
    texture: Option<Texture>,
}

impl OrderTexture {
    /// Uploads the stretch of `entries` that differs from what it has.
    pub fn show(&mut self, frame: &mut Frame, entries: &[u32]) -> &Texture {
        if self.texture.take_if(|texture| texture.bytes() < size_of_val(entries) as u64).is_some() {
            self.entries.clear();
        }
        let texture = self.texture.get_or_insert_with(|| {
            let rows = (entries.len() / QUADS_PER_ROW + 1).next_power_of_two();
            let size = UVec2::new(QUADS_PER_ROW as u32, rows as u32);
            Texture::new(frame.device, "tilewright order", wgpu::TextureFormat::R32Uint, size, 1)
        });
        let differs = |&at: &usize| self.entries.get(at) != Some(&entries[at]);
        if let Some((first, last)) = (0..entries.len()).find(differs).zip((0..entries.len()).rfind(differs)) {
            texture.write_range(frame.queue, entries, first..last + 1);
            frame.budget.stats.bytes_uploaded += size_of_val(&entries[first..=last]) as u64;
            entries.clone_into(&mut self.entries);
        }
        texture
    }

    pub fn bytes(&self) -> u64 {
        self.texture.as_ref().map_or(0, Texture::bytes)
    }
}

/// The indices of two triangles for the quad at `index`.
pub(super) fn triangles(index: u32) -> [u32; 6] {
    [0, 1, 2, 2, 1, 3].map(|corner| 4 * index + corner)
}
