//! From lists of tiles and batches of sprites to draw calls.

use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;
use tilewright_core::plan::{ListKey, QuadFrame, QuadPlan, SpriteBatch, SpritePlan, Stamp, TileList};
use tilewright_core::{Blend, ColorSpace, Error, Filter, LayerId};

use super::draws::{Draw, QuadCalls, Work};
use super::frame::Frame;
use super::image_atlas::{ImageAtlas, ImageBinding};
use super::quad_buffer::{MAX_SEGMENT_LENGTH, QuadBuffer, Records, index_buffer};
use super::variant::{Pass, Variant, is_one_step};
use super::wgpu;
use crate::groups::{Group, disjoint_groups};
use crate::records::{LayerRecord, Screen};

/// The quad pass's state that all views share.
#[derive(Default)]
pub(super) struct QuadPass {
    images: FxHashMap<ColorSpace, ImageAtlas>,
    indices: Option<wgpu::Buffer>,
    batch: SpriteBatch,
}

/// One view's quads on the GPU.
pub(super) struct ViewQuads {
    /// The sprites, which are written anew in every frame.
    sprites: QuadBuffer,
    /// The lists of this frame, and those of the last frame that this one has not asked for yet.
    lists: [FxHashMap<LayerId, CachedList>; 2],
}

struct CachedList {
    key: ListKey,
    stamp: Stamp,
    /// The list, with its quads and bases moved out.
    list: TileList,
    bases: Arc<Vec<f64>>,
    /// Groups of quads that do not overlap, if the blend mode takes more than one step.
    groups: Option<Vec<Group>>,
    buffer: QuadBuffer,
    records: Records,
}

/// How one list is drawn.
struct QuadStyle<'a> {
    frame: &'a QuadFrame,
    tint: Vec4,
    blend: Blend,
    /// The most texels that a quad has to a map pixel.
    density: f32,
    has_solids: bool,
    has_turned: bool,
    screen: Screen,
    /// Whether the rasteriser may decide which pixels a quad has. Tiles would get seams from that.
    allows_seams: bool,
}

impl ViewQuads {
    pub fn new() -> Self {
        Self { sprites: QuadBuffer::new(MAX_SEGMENT_LENGTH), lists: Default::default() }
    }

    pub fn begin(&mut self) {
        self.sprites.clear();
        self.lists[1] = std::mem::take(&mut self.lists[0]);
    }

    /// A layer's list, which is made and uploaded only if it has changed.
    fn list(&mut self, frame: &mut Frame, plan: &QuadPlan) -> &CachedList {
        let key = plan.key();
        let cached = match self.lists[1].remove(&plan.id) {
            Some(cached) if cached.key == key && cached.groups.is_none() == is_one_step(plan.blend) => cached,
            old => {
                let mut list = plan.list();
                let (quads, bases) = (std::mem::take(&mut list.quads), std::mem::take(&mut list.bases));
                let buffer = old.map(|old| old.buffer).filter(|buffer| buffer.fits(quads.len()));
                let mut buffer = buffer.unwrap_or_else(|| QuadBuffer::new(quads.len()));
                buffer.clear();
                let records = buffer.append(frame, &quads);
                let groups = (!is_one_step(plan.blend)).then(|| disjoint_groups(&quads));
                CachedList {
                    key,
                    stamp: Stamp::fresh(),
                    list,
                    bases: Arc::new(bases),
                    groups,
                    buffer,
                    records,
                }
            }
        };
        self.lists[0].entry(plan.id).insert_entry(cached).into_mut()
    }
}

impl QuadPass {
    pub fn begin_frame(&mut self) {
        self.images.values_mut().for_each(ImageAtlas::begin_frame);
    }

    pub fn bytes(&self) -> u64 {
        self.images.values().map(ImageAtlas::bytes).sum::<u64>()
            + self.indices.as_ref().map_or(0, wgpu::Buffer::size)
    }

    /// Draws a layer's tiles, with `sprites` among them.
    pub fn draw_tiles(
        &mut self,
        frame: &mut Frame,
        view: &mut ViewQuads,
        plan: &QuadPlan,
        sprites: Option<&SpritePlan>,
    ) -> Result<(), Error> {
        let CachedList { stamp, list, bases, groups, records, .. } = view.list(frame, plan);
        let mut tiles = None;
        if !records.all().is_empty() {
            let binding =
                self.images(frame).show(frame, plan.image_table, *stamp, list.images.iter().copied())?;
            let TileList { density, has_solids, has_turned, .. } = *list;
            let style = QuadStyle {
                frame: &plan.frame,
                tint: plan.tint,
                blend: plan.blend,
                density,
                has_solids,
                has_turned,
                screen: frame.screen,
                allows_seams: false,
            };
            let calls =
                calls(frame, style, binding, records.clone(), plan.is_sorted().then(|| bases.clone()));
            let to_screen = plan.frame.from_screen.inverse();
            let groups = groups.iter().flatten().map(|group| group.on_screen(to_screen)).collect();
            tiles = Some(QuadCalls { groups, ..calls });
        }
        let sprites = sprites.map(|sprites| self.sprite_calls(frame, view, sprites)).transpose()?.flatten();
        self.push(frame, (plan.id, plan.blend), tiles, plan.base_shift, sprites);
        Ok(())
    }

    pub fn draw_sprites(
        &mut self,
        frame: &mut Frame,
        view: &mut ViewQuads,
        plan: &SpritePlan,
    ) -> Result<(), Error> {
        let sprites = self.sprite_calls(frame, view, plan)?;
        self.push(frame, (plan.id, Blend::Normal), None, 0.0, sprites);
        Ok(())
    }

    fn sprite_calls(
        &mut self,
        frame: &mut Frame,
        view: &mut ViewQuads,
        plan: &SpritePlan,
    ) -> Result<Option<QuadCalls>, Error> {
        self.batch.fill(plan, frame.time);
        if self.batch.quads().is_empty() {
            return Ok(None);
        }
        frame.budget.stats.sprites_drawn += self.batch.quads().len();
        // Every image is uploaded, which spares finding out which are in use.
        let image_table = plan.image_table();
        let binding =
            self.images(frame).show(frame, image_table, image_table.stamp(), 0..image_table.count())?;
        let records = view.sprites.append(frame, self.batch.quads());
        let density = self.batch.density;
        let style = QuadStyle {
            frame: &plan.frame,
            tint: Vec4::ONE,
            blend: Blend::Normal,
            density,
            has_solids: false,
            has_turned: true,
            screen: frame.screen.unclipped(),
            allows_seams: true,
        };
        Ok(Some(calls(
            frame,
            style,
            binding,
            records,
            plan.sorted.then(|| Arc::new(std::mem::take(&mut self.batch.bases))),
        )))
    }

    fn images(&mut self, frame: &Frame) -> &mut ImageAtlas {
        let space = frame.target.color_space;
        self.images.entry(space).or_insert_with(|| ImageAtlas::new(space))
    }

    fn push(
        &mut self,
        frame: &mut Frame,
        (layer, blend): (LayerId, Blend),
        tiles: Option<QuadCalls>,
        tile_shift: f64,
        sprites: Option<QuadCalls>,
    ) {
        if tiles.is_some() || sprites.is_some() {
            let indices = self.indices.get_or_insert_with(|| index_buffer(frame.device, frame.queue)).clone();
            frame.list.draws.push(Draw {
                layer,
                blend,
                work: Work::Quads { indices, tiles, tile_shift, sprites },
            });
        }
    }
}

fn calls(
    frame: &mut Frame,
    style: QuadStyle,
    binding: ImageBinding,
    records: Records,
    bases: Option<Arc<Vec<f64>>>,
) -> QuadCalls {
    let filtered = !style.frame.is_unfiltered(style.density);
    let pass = match style.allows_seams && !(filtered || binding.has_spread || frame.screen.multisampled) {
        true => Pass::PlainSprites,
        false => Pass::Quads {
            smooth: style.frame.filter == Filter::Smooth,
            soft_edges: style.frame.soft_edges,
            solids: style.has_solids && filtered,
            spread: binding.has_spread,
        },
    };
    let variant = Variant {
        pass,
        filtered,
        two_levels: filtered && style.frame.shrinks(style.density),
        clipped: style.screen.needs_clip_test(style.frame.from_screen, style.has_turned),
    };
    QuadCalls {
        record: frame.list.add_record(LayerRecord::quads(
            style.frame,
            style.tint,
            style.screen,
            binding.atlas_side,
        )),
        pipelines: frame.pipelines.get(frame.device, frame.target, variant, style.blend),
        images: binding.bind_group,
        records,
        bases,
        groups: Box::default(),
    }
}
