//! The maps' tiles and terrain parts on the GPU: one atlas for each cell size and colour space.
//!
//! An atlas that is too small for another map moves to a larger texture. Views that were prepared before hold on to
//! the old one, so nothing changes under them.

use std::sync::{Arc, Weak};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use tilewright_core::plan::{AtlasLevel, Clock, DisplayLayer, DisplayTile, Stamp, TileAtlasData};
use tilewright_core::{ColorSpace, Error};

use super::frame::FrameBudget;
use super::frame_table::FrameTable;
use super::pipelines::Pipelines;
use super::texture::{Texture, bind, color_format};
use super::{Stats, wgpu};
use crate::atlas_layout::AtlasLayout;
use crate::atlas_slots::AtlasSlots;
use crate::map_slots::{Flattening, MapSlots};

/// Bounds the memory of baked tiles that wait to be uploaded.
const BYTES_BAKED_AT_ONCE: u64 = 2 << 20;
/// Baking fewer bytes than this is not worth another thread.
const BYTES_PER_TASK: u64 = 32 << 10;
/// An atlas is made anew when maps have gone and the rest need less than one part in this many of it.
const MAX_SLACK: u64 = 3;

/// All of a renderer's tile atlases.
#[derive(Default)]
pub(super) struct Atlases(Vec<SharedAtlas>);

impl Atlases {
    /// Frees the art of maps that are gone.
    pub fn begin_frame(&mut self) {
        self.0.retain_mut(SharedAtlas::begin_frame);
    }

    /// Uploads what the GPU lacks of a map's sheets, unless they do not fit, and gives the map's atlas.
    pub fn load<'a>(
        &'a mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        pipelines: &Pipelines,
        atlas_data: &'a Arc<TileAtlasData>,
        space: ColorSpace,
        stats: &mut Stats,
    ) -> Result<Atlas<'a>, Error> {
        let size = atlas_data.mips()[0].size;
        let suits =
            |atlas: &SharedAtlas| (atlas.store.slots.tile_size, atlas.store.slots.space) == (size, space);
        if !self.0.iter().any(|atlas| suits(atlas) && atlas.maps.contains_key(&atlas_data.stamp())) {
            let mut add = |atlas: &mut SharedAtlas| {
                atlas
                    .add(device, pipelines, atlas_data)
                    .map(|()| stats.bytes_uploaded += atlas.store.upload(queue))
            };
            // Maps that do not fit the GPU's limits together get an atlas each.
            if !self.0.iter_mut().any(|atlas| suits(atlas) && add(atlas).is_ok()) {
                let mut atlas = SharedAtlas::new(device, AtlasSlots::new(size, space), atlas_data)?;
                add(&mut atlas)?;
                self.0.push(atlas);
            }
        }
        Ok(self.get(atlas_data, space).expect("the map was added"))
    }

    /// The atlas of a map that has been [loaded](Self::load).
    pub fn get<'a>(&'a mut self, atlas_data: &'a TileAtlasData, space: ColorSpace) -> Option<Atlas<'a>> {
        self.0.iter_mut().filter(|atlas| atlas.store.slots.space == space).find_map(
            |SharedAtlas { store, maps }| {
                let map = maps.get_mut(&atlas_data.stamp())?;
                Some(Atlas {
                    layout: store.layout.clone(),
                    bind_group: map.bind_group.clone(),
                    store,
                    map,
                    atlas_data,
                })
            },
        )
    }

    pub fn bytes(&self) -> u64 {
        let tables = self.0.iter().flat_map(|atlas| atlas.maps.values()).map(|map| map.frame_table.bytes);
        self.0.iter().map(|atlas| atlas.store.layout.bytes()).chain(tables).sum()
    }
}

/// An atlas as one map sees it.
pub(super) struct Atlas<'a> {
    pub layout: AtlasLayout,
    /// The slots, a bilinear sampler and the map's frame table.
    pub bind_group: wgpu::BindGroup,
    store: &'a mut Store,
    map: &'a mut MapEntry,
    atlas_data: &'a TileAtlasData,
}

impl Atlas<'_> {
    /// Changes when the slots that the pages of `source` name get new meanings.
    pub fn epoch(&self, source: &DisplayLayer) -> Stamp {
        match source.is_terrain() {
            true => self.store.slots.junctions.epoch,
            false if source.names_slots() => self.store.stamp,
            false => Stamp::EMPTY,
        }
    }

    /// As [`MapSlots::translate`].
    #[inline]
    pub fn translate(&self, number: u32) -> u32 {
        self.map.slots.translate(number)
    }

    /// As [`MapSlots::flatten`]. It fills the new slots out of `budget`, of which it leaves `reserved` bytes.
    pub fn flatten(
        &mut self,
        queue: &wgpu::Queue,
        budget: &mut FrameBudget,
        reserved: u64,
        tiles: &mut [DisplayTile],
    ) -> Flattening {
        let allowed = budget.upload_bytes_left.saturating_sub(reserved);
        let outcome = self.map.slots.flatten(&mut self.store.slots, self.atlas_data, tiles, allowed);
        let bytes = self.store.upload(queue);
        budget.stats.bytes_uploaded += bytes;
        budget.upload_bytes_left = budget.upload_bytes_left.saturating_sub(bytes);
        self.map.shown = None;
        outcome
    }

    /// Uploads every part of these stacks, whatever the budget.
    pub fn keep_stacked(&mut self, queue: &wgpu::Queue, stats: &mut Stats, tiles: &[DisplayTile]) {
        self.map.slots.keep_stacked(&mut self.store.slots, self.atlas_data, tiles, u64::MAX);
        stats.bytes_uploaded += self.store.upload(queue);
        self.map.shown = None;
    }

    /// Brings the frame table up to date, and gives the number of bytes that this uploads.
    pub fn show_frames(&mut self, queue: &wgpu::Queue, clock: &Clock) -> u64 {
        if self.map.shown.replace(clock.clone()).as_ref() == Some(clock) {
            return 0;
        }
        self.map.frame_table.write(queue, self.map.slots.frames_at(self.atlas_data, clock))
    }
}

/// One texture, and the maps that draw from it.
struct SharedAtlas {
    store: Store,
    maps: FxHashMap<Stamp, MapEntry>,
}

struct MapEntry {
    atlas_data: Weak<TileAtlasData>,
    slots: MapSlots,
    frame_table: FrameTable,
    /// The clock that the frame table shows, unless it may lack rows.
    shown: Option<Clock>,
    bind_group: wgpu::BindGroup,
}

impl SharedAtlas {
    /// An empty atlas with room for one map.
    fn new(device: &wgpu::Device, slots: AtlasSlots, first: &Arc<TileAtlasData>) -> Result<Self, Error> {
        let layout = AtlasLayout::new(slots.tile_size, slots.capacity_for(std::slice::from_ref(first)))?;
        let texture = new_texture(device, &layout, slots.space);
        Ok(Self {
            store: Store { stamp: Stamp::fresh(), slots, layout, texture },
            maps: FxHashMap::default(),
        })
    }

    fn living_maps(&self) -> Vec<Arc<TileAtlasData>> {
        self.maps.values().filter_map(|map| map.atlas_data.upgrade()).collect()
    }

    /// Gives slots to a map's sheets, and leaves them to be uploaded. If it fails, nothing has changed.
    fn add(
        &mut self,
        device: &wgpu::Device,
        pipelines: &Pipelines,
        atlas_data: &Arc<TileAtlasData>,
    ) -> Result<(), Error> {
        let mut maps = self.living_maps();
        maps.push(atlas_data.clone());
        let store = &mut self.store;
        let (needed, capacity) = (store.slots.capacity_for(&maps), store.layout.capacity());
        if needed > capacity {
            // Growing by half keeps the cost of moving in proportion to the art.
            let layout_for = |slots| AtlasLayout::new(store.slots.tile_size, slots);
            store.layout = layout_for(needed.max(capacity + capacity / 2)).or_else(|_| layout_for(needed))?;
            store.texture = new_texture(device, &store.layout, store.slots.space);
            store.slots.rewrite_all();
            for map in self.maps.values_mut() {
                map.bind_group = store.bind(device, pipelines, &map.frame_table);
            }
        }
        store.slots.add(&maps);
        let slots = MapSlots::new(&store.slots, atlas_data);
        let frame_table = FrameTable::new(device, slots.max_rows(atlas_data));
        let bind_group = store.bind(device, pipelines, &frame_table);
        let entry =
            MapEntry { atlas_data: Arc::downgrade(atlas_data), slots, frame_table, shown: None, bind_group };
        self.maps.insert(atlas_data.stamp(), entry);
        Ok(())
    }

    /// Frees what no map has any more, and says whether the atlas is still worth keeping.
    fn begin_frame(&mut self) -> bool {
        self.store.slots.begin_frame();
        if self.maps.extract_if(|_, map| map.atlas_data.strong_count() == 0).count() == 0 {
            return true;
        }
        let maps = self.living_maps();
        self.store.slots.keep_only(&maps);
        let needed = u64::from(self.store.slots.capacity_for(&maps));
        !maps.is_empty() && needed * MAX_SLACK >= self.store.layout.capacity().into()
    }
}

/// The slots and their texture.
struct Store {
    /// An id that no other atlas has.
    stamp: Stamp,
    slots: AtlasSlots,
    layout: AtlasLayout,
    texture: Texture,
}

impl Store {
    fn bind(
        &self,
        device: &wgpu::Device,
        pipelines: &Pipelines,
        frame_table: &FrameTable,
    ) -> wgpu::BindGroup {
        let sampler = wgpu::BindingResource::Sampler(&pipelines.bilinear);
        bind(
            device,
            &pipelines.atlas_layout,
            [self.texture.binding(), sampler, frame_table.texture.binding()],
        )
    }

    /// Bakes and writes the slots that lack their texels, and gives the number of bytes.
    fn upload(&mut self, queue: &wgpu::Queue) -> u64 {
        let unwritten = std::mem::take(&mut self.slots.unwritten);
        let (slots, layout, slot_bytes) = (&self.slots, &self.layout, self.slots.slot_bytes());
        let [per_batch, per_task] =
            [BYTES_BAKED_AT_ONCE, BYTES_PER_TASK].map(|it| it.div_ceil(slot_bytes) as usize);
        for batch in unwritten.chunks(per_batch) {
            let tasks = batch.par_iter().with_min_len(per_task);
            let baked: Vec<_> = tasks.map(|(slot, content)| (*slot, slots.bake(content))).collect();
            for run in baked.chunk_by(|&(a, _), &(b, _)| a + 1 == b && b % layout.grid.x != 0) {
                let width = layout.slot_size.x * run.len() as u32;
                let mut texels = vec![[0; 4]; (width * layout.slot_size.y) as usize];
                for ((_, tile), column) in run.iter().zip(0..) {
                    let levels = AtlasLevel::all(slots.tile_size).map(|level| level.texels(tile));
                    layout.draw_slot(levels, column, &mut texels, width);
                }
                let (layer, corner) = layout.locate(run[0].0);
                self.texture.write(queue, corner, layer, width, &texels);
            }
        }
        unwritten.len() as u64 * slot_bytes
    }
}

fn new_texture(device: &wgpu::Device, layout: &AtlasLayout, space: ColorSpace) -> Texture {
    Texture::new(device, "tilewright atlas", color_format(space), layout.layer_size(), layout.layers)
}
