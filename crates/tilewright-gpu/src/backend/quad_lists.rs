//! The lists of tiles and sprites that a view keeps on the GPU from frame to frame.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tilewright_core::LayerId;
use tilewright_core::plan::{ListKey, Quad, QuadPlan, Stamp, TileList};

use super::frame::Frame;
use super::image_atlas::ImageBinding;
use super::quad_store::{OrderTexture, QuadStore};

/// One view's quads.
#[derive(Default)]
pub(super) struct ViewQuads {
    layers: FxHashMap<LayerId, LayerQuads>,
    /// The layers of the last frame that this one has not asked for yet.
    unclaimed: FxHashMap<LayerId, LayerQuads>,
}

#[derive(Default)]
pub(super) struct LayerQuads {
    pub list: Option<CachedList>,
    /// The images of the list in this frame, if it has any quads.
    pub images: Option<ImageBinding>,
    pub tiles: QuadStore,
    pub sprites: QuadStore,
    /// The order of the tiles, with the sprites if they are among them, and that of the sprites alone.
    pub orders: [OrderTexture; 2],
}

pub(super) struct CachedList {
    identity: [Stamp; 2],
    key: ListKey,
    pub stamp: Stamp,
    /// The list, with its bases moved out.
    pub list: TileList,
    pub bases: Arc<Vec<f64>>,
}

impl ViewQuads {
    pub fn begin(&mut self) {
        self.unclaimed.extend(self.layers.drain());
        self.unclaimed.values_mut().for_each(|layer| layer.images = None);
    }

    /// Frees the lists that this frame has not asked for.
    pub fn end(&mut self) {
        self.unclaimed.clear();
    }

    /// Whether the last frame drew this layer, with the same art.
    pub fn knows(&self, plan: &QuadPlan) -> bool {
        let list = self.unclaimed.get(&plan.id).and_then(|layer| layer.list.as_ref());
        list.is_some_and(|list| list.identity == plan.identity())
    }

    pub fn claim(&mut self, id: LayerId) -> &mut LayerQuads {
        self.layers.entry(id).or_insert_with(|| self.unclaimed.remove(&id).unwrap_or_default())
    }

    /// A layer that this frame has claimed.
    pub fn get(&self, id: LayerId) -> Option<&LayerQuads> {
        self.layers.get(&id)
    }

    pub fn bytes(&self) -> u64 {
        let bytes = |it: &LayerQuads| {
            it.tiles.bytes() + it.sprites.bytes() + it.orders[0].bytes() + it.orders[1].bytes()
        };
        self.layers.values().map(bytes).sum()
    }
}

impl LayerQuads {
    /// Lists the tiles again if they may have changed, and uploads those that are new.
    pub fn update(&mut self, frame: &mut Frame, plan: &QuadPlan) {
        let key = plan.key();
        if self.list.as_ref().is_some_and(|list| list.key == key)
            || self.update_dynamic(frame, plan, key).is_some()
        {
            return;
        }
        let mut list = plan.list();
        let wrapped = |(quad, center): (&Quad, [f32; 2])| Quad { center, ..*quad };
        let records: Vec<Quad> =
            list.quads.iter().zip(std::mem::take(&mut list.wrapped_centers)).map(wrapped).collect();
        let is_like = |old: &CachedList| old.identity == plan.identity() && old.list.period == list.period;
        if !self.tiles.update(frame, &records, self.list.as_ref().is_some_and(is_like)) {
            self.tiles.replace(frame, |all| *all = records);
        }
        let bases = Arc::new(std::mem::take(&mut list.bases));
        self.list = Some(CachedList { identity: plan.identity(), key, stamp: Stamp::fresh(), list, bases });
    }

    /// Moves the dynamic objects within the list. If that is not enough, the list must be made again.
    fn update_dynamic(&mut self, frame: &mut Frame, plan: &QuadPlan, key: ListKey) -> Option<()> {
        let cached = self.list.as_mut().filter(|cached| cached.key.is_same_but_for_dynamic(&key))?;
        let (list, bases) = (&mut cached.list, Arc::make_mut(&mut cached.bases));
        let image_count = list.images.len();
        std::mem::swap(&mut list.bases, bases);
        let (splice, quads) = plan.update_dynamic(list)?;
        std::mem::swap(&mut list.bases, bases);
        if list.images.len() > image_count {
            cached.stamp = Stamp::fresh();
        }
        cached.key = key;
        self.tiles.splice(frame, &splice, &quads, list.quads.len()).then_some(())
    }
}
