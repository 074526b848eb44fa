//! From lists of tiles and batches of sprites to draw calls.

use std::sync::Arc;

use glam::{DAffine2, UVec2, Vec4};
use rustc_hash::FxHashMap;
use tilewright_core::area::Area;
use tilewright_core::plan::{
    BLOCK_SIDE, MaterialSet, PixelSteps, Plan, QuadFrame, QuadPlan, QuadRun, SampleSource, SpriteBatch,
    SpritePlan, Stamp, Step, TileList, interleave,
};
use tilewright_core::{Blend, ColorSpace, Error, Filter, LayerId};
use wgpu::util::DeviceExt;

use super::draws::{Draw, QuadCalls, Work};
use super::frame::Frame;
use super::image_atlas::{ImageAtlas, ImageBinding};
use super::material_pass::MaterialBinding;
use super::quad_lists::{LayerQuads, ViewQuads};
use super::quad_store::{OrderTexture, QuadStore, triangles};
use super::texture::{Texture, bind};
use super::variant::{Pass, Variant, is_one_step};
use super::wgpu;
use crate::records::{LayerRecord, PatchRecord, QuadLists, SPRITE_ENTRY};

/// The quad pass's state that all views share.
#[derive(Default)]
pub(super) struct QuadPass {
    images: FxHashMap<ColorSpace, ImageAtlas>,
    /// Two triangles for each quad of the longest draw call so far.
    indices: Option<wgpu::Buffer>,
    batch: SpriteBatch,
}

/// A layer's tiles, ready to draw.
#[derive(Clone, Copy)]
struct Tiles<'a> {
    list: &'a TileList,
    store: &'a QuadStore,
    images: &'a ImageBinding,
    frame: &'a QuadFrame,
    tint: Vec4,
    blend: Blend,
    plan: &'a QuadPlan<'a>,
}

/// A layer's sprites, ready to draw.
#[derive(Clone, Copy)]
struct Sprites<'a> {
    batch: &'a SpriteBatch,
    store: &'a QuadStore,
    images: &'a ImageBinding,
    frame: &'a QuadFrame,
    plan: &'a SpritePlan<'a>,
}

impl QuadPass {
    pub fn begin_frame(&mut self) {
        self.images.values_mut().for_each(ImageAtlas::begin_frame);
    }

    pub fn bytes(&self) -> u64 {
        self.images.values().map(ImageAtlas::bytes).sum::<u64>()
            + self.indices.as_ref().map_or(0, wgpu::Buffer::size)
    }

    /// Whether the atlas has an image that is spread over several layers.
    pub fn has_spread(&self) -> bool {
        self.images.values().any(ImageAtlas::has_spread)
    }

    /// Uploads the lists of a plan's quads steps, and their images. They cannot wait, so they leave the pages less of the
    /// budget. A layer that is new to the view costs none, and brings the art around the view, for a pan to find.
    pub fn load(&mut self, frame: &mut Frame, view: &mut ViewQuads, plan: &Plan) -> Result<(), Error> {
        let lists = plan
            .steps
            .iter()
            .filter_map(|step| if let Step::Quads(list, _) = step { Some(list) } else { None });
        let (known, new): (Vec<&QuadPlan>, Vec<_>) = lists.partition(|list| view.knows(list));
        let numbers: Vec<u32> = new.iter().flat_map(|list| list.images_nearby()).collect();
        if let Some(list) = new.iter().find(|list| !numbers.is_empty() && list.has_tiles()) {
            // If they do not all fit, those in view still may.
            let _ = self.images(frame).show(frame, list.image_table, Stamp::fresh(), numbers.iter().copied());
        }
        let mut load = |frame: &mut Frame, plan: &QuadPlan| {
            let layer = view.claim(plan.id);
            layer.update(frame, plan);
            self.show_images(frame, layer, plan)
        };
        new.into_iter().try_for_each(|list| load(frame, list))?;
        let uploaded_before = frame.budget.stats.bytes_uploaded;
        known.into_iter().try_for_each(|list| load(frame, list))?;
        let (uploaded, left) =
            (frame.budget.stats.bytes_uploaded - uploaded_before, &mut frame.budget.upload_bytes_left);
        // One page still gets through, or a list that changes in every frame could starve them all.
        *left = left.saturating_sub(uploaded).max((*left).min(1));
        Ok(())
    }

    /// Draws a [loaded](Self::load) layer's tiles, with `sprites` among them.
    pub fn draw_tiles(
        &mut self,
        frame: &mut Frame,
        view: &mut ViewQuads,
        plan: &QuadPlan,
        sprites: Option<&SpritePlan>,
    ) -> Result<(), Error> {
        let layer = view.claim(plan.id);
        let sprite_images =
            sprites.map(|it| self.upload_sprites(frame, &mut layer.sprites, it)).transpose()?.flatten();
        let share_an_atlas = |tiles: &Option<ImageBinding>| {
            tiles.as_ref().map(|it| it.atlas) == sprite_images.as_ref().map(|it| it.atlas)
        };
        if sprite_images.is_some() && !share_an_atlas(&layer.images) {
            // The atlas has moved to make room since the tiles were loaded.
            self.show_images(frame, layer, plan)?;
        }
        let can_merge = share_an_atlas(&layer.images) && plan.blend == Blend::Normal;

        let LayerQuads {
            list,
            images,
            tiles: store,
            sprites: sprite_store,
            orders: [tile_order, sprite_order],
        } = layer;
        let Some(cached) = list else { return Ok(()) };
        let (list, tint, blend) = (&cached.list, plan.tint, plan.blend);
        let tiles = images.as_ref().map(|images| Tiles {
            list,
            store,
            images,
            frame: &plan.frame,
            tint,
            blend,
            plan,
        });
        let sprites = sprite_images.as_ref().zip(sprites);
        let sprites = sprites.map(|(images, it)| Sprites {
            batch: &self.batch,
            store: sprite_store,
            images,
            frame: &it.frame,
            plan: it,
        });
        let (lists, tile_shift) = match tiles.zip(sprites) {
            Some((tiles, sprites))
                if can_merge && tiles.store.segments.len() + sprites.store.segments.len() == 2 =>
            {
                (
                    [Some(merged(frame, (tiles, &cached.bases, plan.base_shift), sprites, tile_order)), None],
                    0.0,
                )
            }
            _ => {
                let bases = plan.is_sorted().then(|| cached.bases.clone());
                let mut lists = [
                    tiles.map(|it| QuadCalls { bases, ..alone(frame, Some(it), None, tile_order) }),
                    sprites.map(|it| QuadCalls {
                        bases: Some(Arc::new(it.batch.bases.clone())),
                        ..alone(frame, None, Some(it), sprite_order)
                    }),
                ];
                if !is_one_step(blend) {
                    add_boxes(&mut lists, (list, &plan.frame), sprites);
                }
                (lists, plan.base_shift)
            }
        };
        self.push(frame, (plan.id, plan.blend), lists, tile_shift, plan.frame.from_screen.inverse());
        Ok(())
    }

    pub fn draw_sprites(
        &mut self,
        frame: &mut Frame,
        view: &mut ViewQuads,
        plan: &SpritePlan,
    ) -> Result<(), Error> {
        let LayerQuads { sprites: store, orders: [_, order], .. } = view.claim(plan.id);
        let Some(images) = self.upload_sprites(frame, store, plan)? else { return Ok(()) };
        let bases = plan.sorted.then(|| Arc::new(std::mem::take(&mut self.batch.bases)));
        let sprites = Sprites { batch: &self.batch, store, images: &images, frame: &plan.frame, plan };
        let calls = QuadCalls { bases, ..alone(frame, None, Some(sprites), order) };
        self.push(frame, (plan.id, Blend::Normal), [None, Some(calls)], 0.0, DAffine2::IDENTITY);
        Ok(())
    }

    fn show_images(
        &mut self,
        frame: &mut Frame,
        layer: &mut LayerQuads,
        plan: &QuadPlan,
    ) -> Result<(), Error> {
        let shown = layer.list.as_ref().filter(|cached| !cached.list.quads.is_empty()).map(|cached| {
            self.images(frame).show(frame, plan.image_table, cached.stamp, cached.list.images.iter().copied())
        });
        layer.images = shown.transpose()?;
        Ok(())
    }

    /// Fills the batch and brings `store` up to date. Gives the sprites' images, if any sprite shows.
    fn upload_sprites(
        &mut self,
        frame: &mut Frame,
        store: &mut QuadStore,
        plan: &SpritePlan,
    ) -> Result<Option<ImageBinding>, Error> {
        self.batch.fill(plan, frame.clock.time());
        if self.batch.quads().is_empty() {
            return Ok(None);
        }
        frame.budget.stats.sprites_drawn += self.batch.quads().len();
        if !store.update(frame, self.batch.quads(), false) {
            store.replace(frame, |records| self.batch.swap_quads(records));
        }
        // Every image is uploaded, which spares finding out which are in use.
        let table = plan.image_table();
        self.images(frame).show(frame, table, table.stamp(), 0..table.count()).map(Some)
    }

    fn images(&mut self, frame: &Frame) -> &mut ImageAtlas {
        let space = frame.target.color_space;
        self.images.entry(space).or_insert_with(|| ImageAtlas::new(space))
    }

    fn push(
        &mut self,
        frame: &mut Frame,
        (layer, blend): (LayerId, Blend),
        lists: [Option<QuadCalls>; 2],
        tile_shift: f64,
        to_screen: DAffine2,
    ) {
        let Some(longest) = lists.iter().flatten().map(|it| it.count.min(it.segment_length)).max() else {
            return;
        };
        self.indices.take_if(|buffer| buffer.size() < (longest * size_of::<[u32; 6]>()) as u64);
        let indices = self.indices.get_or_insert_with(|| {
            let indices: Vec<_> =
                (0..(2 * longest).next_power_of_two().max(1024) as u32).map(triangles).collect();
            frame.budget.stats.parameter_bytes += size_of_val(&indices[..]) as u64;
            index_buffer(frame.device, indices.as_flattened())
        });
        let work = Work::Quads { indices: indices.clone(), lists: Box::new(lists), tile_shift, to_screen };
        frame.list.draws.push(Draw { layer, blend, work });
    }
}

pub(super) fn index_buffer(device: &wgpu::Device, indices: &[u32]) -> wgpu::Buffer {
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: Some("tilewright quad indices"),
        contents: bytemuck::cast_slice(indices),
        usage: wgpu::BufferUsages::INDEX,
    })
}

/// Draws a layer of a fused run from the view's own list, within the screen pixels of `areas`. Says whether it could.
pub(super) fn draw_within(frame: &mut Frame, view: &ViewQuads, plan: &QuadPlan, areas: &[Area]) -> bool {
    let Some(LayerQuads { list: Some(cached), images, tiles: store, .. }) = view.get(plan.id) else {
        return false;
    };
    let Some(images) = images else { return true };
    let [records] = &store.segments[..] else { return false };
    let (list, quad_frame) = (&cached.list, plan.frame_from(cached.list.origin));
    let (to_screen, mut patches) = (quad_frame.from_screen.inverse(), Vec::new());
    // The areas that cross each row of blocks.
    let rows_of = |area: Area| {
        area.y0.max(0) as usize / BLOCK_SIDE as usize..(area.y1.max(0) as usize).div_ceil(BLOCK_SIDE as usize)
    };
    let mut rows = vec![Vec::new(); (frame.screen.viewport[1] / BLOCK_SIDE) as usize];
    areas.iter().for_each(|&area| rows[rows_of(area)].iter_mut().for_each(|row| row.push(area)));
    for (index, quad) in list.quads.iter().enumerate() {
        let pixels = quad.pixels(&to_screen).intersection(frame.screen.clip.pixels);
        for row in rows_of(pixels).filter(|_| !pixels.is_empty()) {
            let starts_here = |part: Area| !part.is_empty() && rows_of(part).start == row;
            let parts = rows[row].iter().filter(|area| starts_here(area.intersection(pixels)));
            patches.extend(parts.map(|&area| ((), PatchRecord::pixels(area, store.slots.slot(index)))));
        }
    }
    let tiles =
        Tiles { list, store, images, frame: &quad_frame, tint: plan.tint, blend: Blend::Normal, plan };
    let (variant, record) =
        (variant(frame, Some(tiles), None, [true, false]), record(frame, Some(tiles), None, false));
    let records = bind_records(frame, [records; 4]);
    let pipelines = frame.pipeline_set(variant, Blend::Normal, None);
    frame.list.push((plan.id, Blend::Normal), record, patches, |()| {
        (pipelines.clone(), [images.bind_group.clone(), records.clone()])
    });
    true
}

/// The calls for either tiles or sprites.
fn alone(
    frame: &mut Frame,
    tiles: Option<Tiles>,
    sprites: Option<Sprites>,
    order: &mut OrderTexture,
) -> QuadCalls {
    let (store, images) = tiles
        .map(|it| (it.store, it.images))
        .or(sprites.map(|it| (it.store, it.images)))
        .expect("one is given");
    let order = store.slots.order.as_ref().map(|entries| order.show(frame, entries));
    let segment = |records| bind_records(frame, [records, records, &images.rects, order.unwrap_or(records)]);
    let segments = store.segments.iter().map(segment).collect();
    QuadCalls {
        segment_length: store.segment_length,
        ..calls(frame, (tiles, sprites), order.is_some(), segments, store.slots.count())
    }
}

/// One call for sorted sprites and tiles. The tiles come with their bases and what leads from those to map pixels.
fn merged(
    frame: &mut Frame,
    (tiles, tile_bases, tile_shift): (Tiles, &[f64], f64),
    sprites: Sprites,
    order: &mut OrderTexture,
) -> QuadCalls {
    let count = tile_bases.len() + sprites.batch.bases.len();
    let (mut entries, mut bases) = (Vec::with_capacity(count), Vec::with_capacity(count));
    for run in interleave(tile_bases, tile_shift, &sprites.batch.bases, &..) {
        match run {
            QuadRun::Tiles(range) => {
                bases.extend(tile_bases[range.clone()].iter().map(|base| base + tile_shift));
                entries.extend(range.map(|index| tiles.store.slots.slot(index)));
            }
            QuadRun::Sprites(range) => {
                bases.extend(&sprites.batch.bases[range.clone()]);
                entries.extend(range.map(|index| sprites.store.slots.slot(index) | SPRITE_ENTRY));
            }
        }
    }
    let textures = [
        &tiles.store.segments[0],
        &sprites.store.segments[0],
        &sprites.images.rects,
        order.show(frame, &entries),
    ];
    let segments = vec![bind_records(frame, textures)];
    QuadCalls {
        bases: Some(Arc::new(bases)),
        ..calls(frame, (Some(tiles), Some(sprites)), true, segments, entries.len())
    }
}

fn calls(
    frame: &mut Frame,
    (tiles, sprites): (Option<Tiles>, Option<Sprites>),
    is_ordered: bool,
    segments: Vec<wgpu::BindGroup>,
    count: usize,
) -> QuadCalls {
    let materials = materials(frame, tiles, sprites);
    let (variant, record) = (
        variant(frame, tiles, sprites, [false, materials.is_some()]),
        record(frame, tiles, sprites, is_ordered),
    );
    QuadCalls {
        record: frame.list.add_record(record),
        pipelines: frame.pipeline_set(
            variant,
            tiles.map_or(Blend::Normal, |it| it.blend),
            materials.as_ref(),
        ),
        images: lowest(tiles, sprites).1.bind_group.clone(),
        segments,
        segment_length: count,
        count,
        bases: None,
        boxes: Vec::new(),
    }
}

/// The materials of a call, if any of its quads may have one. All of a layer's calls share one shader.
fn materials<'a>(
    frame: &mut Frame<'a>,
    tiles: Option<Tiles>,
    sprites: Option<Sprites>,
) -> Option<MaterialBinding<'a>> {
    let layer = frame.map.layer(tiles.map(|it| it.plan.id).or(sprites.map(|it| it.plan.id))?);
    let own = frame.sprites.material(layer.id());
    let has_any = (tiles.is_some() && !layer.materials().is_empty()) || (sprites.is_some() && own.is_some());
    let set = MaterialSet::new(frame.map, layer, own).filter(|_| has_any)?;
    let origin = tiles.map(|it| it.plan.origin()).or(sprites.map(|it| it.plan.origin_in(layer)))?;
    Some(MaterialBinding::new(
        frame,
        set,
        DAffine2::from_translation(origin),
        SampleSource::Depth(0),
        UVec2::ZERO,
    ))
}

/// Gives each quad its box in the tiles' frame, from which the compositor finds those that overlap.
fn add_boxes(
    lists: &mut [Option<QuadCalls>; 2],
    (list, frame): (&TileList, &QuadFrame),
    sprites: Option<Sprites>,
) {
    let [Some(tile_calls), sprite_calls] = lists else { return };
    tile_calls.boxes = list.quads.iter().map(|quad| quad.pixels(&DAffine2::IDENTITY)).collect();
    if let Some((calls, Sprites { store: QuadStore { slots, .. }, frame: own, .. })) =
        sprite_calls.as_mut().zip(sprites)
    {
        let to_tiles =
            DAffine2::from_translation(frame.from_screen.translation - own.from_screen.translation);
        let boxed = |index| slots.records[slots.slot(index) as usize].pixels(&to_tiles).grown(1, 1);
        calls.boxes = (0..slots.count()).map(boxed).collect();
    }
}

/// Binds the tiles' records, the sprites' records and rectangles, and the order. Any texture will do for those that a
/// call does not read.
fn bind_records(frame: &Frame, textures: [&Texture; 4]) -> wgpu::BindGroup {
    bind(frame.device, &frame.pipelines.records_layout, textures.map(Texture::binding))
}

/// The frame and the images of a call, which are the tiles' if it has any.
fn lowest<'a>(tiles: Option<Tiles<'a>>, sprites: Option<Sprites<'a>>) -> (&'a QuadFrame, &'a ImageBinding) {
    tiles.map(|it| (it.frame, it.images)).or(sprites.map(|it| (it.frame, it.images))).expect("one is given")
}

fn record(frame: &Frame, tiles: Option<Tiles>, sprites: Option<Sprites>, is_ordered: bool) -> LayerRecord {
    let (quad_frame, images) = lowest(tiles, sprites);
    let lists = QuadLists {
        tiles: tiles.map(|it| (it.list.origin, it.list.period)),
        sprite_shift: sprites
            .map(|it| quad_frame.from_screen.translation - it.frame.from_screen.translation)
            .unwrap_or_default(),
        is_ordered,
        has_unfiltered_tiles: tiles.is_some_and(|it| it.frame.is_unfiltered(it.list.density)),
    };
    LayerRecord::quads(
        quad_frame,
        lists,
        tiles.map_or(Vec4::ONE, |it| it.tint),
        frame.screen,
        images.atlas_side,
    )
}

/// The shader for a call. The quads of a fused run are `cut` to parts of its texture.
fn variant(
    frame: &Frame,
    tiles: Option<Tiles>,
    sprites: Option<Sprites>,
    [cut, has_materials]: [bool; 2],
) -> Variant {
    let (quad_frame, &ImageBinding { has_spread: spread, .. }) = lowest(tiles, sprites);
    let lists = [tiles.map(|it| (it.frame, it.list.density)), sprites.map(|it| (it.frame, it.batch.density))];
    let mut filtered = lists.into_iter().flatten().filter(|(frame, density)| !frame.is_unfiltered(*density));
    let (filtered, two_levels) =
        (filtered.clone().next().is_some(), filtered.any(|(frame, density)| frame.shrinks(density)));

    let is_upright = quad_frame.from_screen.matrix2.is_upright();
    let has_solids = tiles.is_some_and(|it| it.list.has_solids);
    // Left to the rasteriser, turned tiles get seams. So do those whose outlines interlock, except at exactly 1:1.
    let is_plain = !(filtered || spread || has_materials)
        && tiles.is_none_or(|it| is_upright && !it.list.has_turned && (cut || !has_solids))
        && sprites.is_none_or(|it| !frame.screen.multisampled || (is_upright && !it.batch.has_turned));
    let pass = match is_plain {
        true => Pass::PlainQuads { cut },
        false => Pass::Quads {
            smooth: quad_frame.filter == Filter::Smooth,
            soft_edges: sprites.is_some_and(|it| it.frame.soft_edges),
            solids: has_solids && filtered,
            spread,
            cut,
        },
    };
    let clipped = !cut
        && tiles.is_some_and(|it| frame.screen.needs_clip_test(it.frame.from_screen, it.list.has_turned));
    Variant { pass, filtered, two_levels, clipped }
}
