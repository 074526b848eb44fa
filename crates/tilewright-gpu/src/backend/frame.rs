//! What the passes share while a view is prepared.

use std::time::Duration;

use super::draws::DrawList;
use super::pipelines::Pipelines;
use super::{Stats, Target, wgpu};
use crate::records::Screen;

/// One frame's work so far.
#[derive(Default)]
pub(super) struct FrameBudget {
    pub stats: Stats,
    /// The bytes that the frame may still upload.
    pub upload_bytes_left: u64,
    /// The bytes that its views may still take for fused runs.
    pub cache_bytes_left: u64,
}

impl FrameBudget {
    pub fn count_upload(&mut self, bytes: u64) {
        self.stats.pages_uploaded += 1;
        self.stats.bytes_uploaded += bytes;
        self.upload_bytes_left = self.upload_bytes_left.saturating_sub(bytes);
    }
}

pub(super) struct Frame<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    pub pipelines: &'a mut Pipelines,
    pub budget: &'a mut FrameBudget,
    pub target: Target,
    pub screen: Screen,
    pub time: Duration,
    pub list: DrawList,
}
