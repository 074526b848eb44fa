//! What the passes share while a view is prepared.

use tilewright_core::plan::{Clock, MaterialSet};
use tilewright_core::{Blend, Camera, LayerId, Map, Sprites};

use super::draws::{DrawList, PipelineSet};
use super::light_pass::LightBinding;
use super::material_pass::{MaterialBinding, ViewMaterials};
use super::pipelines::{Effects, Pipelines};
use super::variant::Variant;
use super::{Stats, Target, wgpu};
use crate::records::{LayerRecord, PatchRecord, Screen};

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
    pub map: &'a Map,
    pub sprites: &'a Sprites,
    pub camera: &'a Camera,
    pub clock: Clock,
    /// Whether it waits for all that it shows.
    pub wait: bool,
    /// The view's light, while what is drawn is lit.
    pub light: Option<LightBinding>,
    pub materials: &'a mut ViewMaterials,
    pub list: DrawList,
}

impl<'a> Frame<'a> {
    /// The materials of a layer's own picture.
    pub fn materials_of(&self, layer: LayerId) -> Option<MaterialSet<'a>> {
        MaterialSet::new(self.map, self.map.layer(layer), None)
    }

    /// As [`DrawList::push`], with a `bind` that can use the frame.
    pub fn push<B: Ord + Copy, const N: usize>(
        &mut self,
        layer: (LayerId, Blend),
        record: LayerRecord,
        patches: Vec<(B, PatchRecord)>,
        mut bind: impl FnMut(&mut Self, B) -> (PipelineSet, [wgpu::BindGroup; N]),
    ) {
        let mut list = std::mem::take(&mut self.list);
        list.push(layer, record, patches, |batch| bind(self, batch));
        self.list = list;
    }

    /// What draws `variant` into the target, with the current light.
    pub fn pipeline_set(
        &mut self,
        variant: Variant,
        blend: Blend,
        materials: Option<&MaterialBinding>,
    ) -> PipelineSet {
        let light = self.light.as_ref().filter(|_| Effects::takes_light(blend));
        let effects = Effects { is_lit: light.is_some(), materials: materials.map(|it| it.set) };
        PipelineSet {
            pipelines: self.pipelines.get(self.device, self.target, variant, blend, effects),
            effects: materials.map(|it| &it.bind_group).or(light.map(|it| &it.bind_group)).cloned(),
        }
    }
}
