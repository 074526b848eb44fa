//! A fused run's picture on the GPU: a texture that scrolls with the view.

use glam::UVec2;
use rustc_hash::FxHashMap;
use tilewright_core::LayerId;
use tilewright_core::area::Area;
use tilewright_core::plan::{BLOCK_SIDE, BlockSet, DamageTracker, FusedRun, Sampling};

use super::frame::Frame;
use super::texture::{bind, color_format};
use super::{texture_2d, wgpu};
use crate::scroll::{LOOKAHEAD, next_held, unwrapped};

/// After this many frames in which the cache cost more than it saved, it rests for a while.
const MOST_BUSY_FRAMES: u32 = 3;
const RESTING_FRAMES: u32 = 60;
/// A texture that the view has outgrown is replaced by one with this much to spare, since the camera is zooming out.
const HEADROOM: f64 = 1.25;

/// Caches by their run's lowest layer and its level.
pub(super) type RunCaches = FxHashMap<(LayerId, u32), RunCache>;

#[derive(Default)]
pub(super) struct RunCache {
    picture: Option<Picture>,
    /// The texels that the texture holds.
    pub held: Area,
    /// The texels that were in view in the last frame.
    pub visible: Area,
    pub tracker: DamageTracker,
    /// The blocks to draw with blending and without, and whether they are for a filtered view.
    pub shown: ([BlockSet; 2], bool),
    busy_frames: u32,
    resting_frames: u32,
}

#[derive(Clone)]
pub(super) struct Picture {
    pub size: UVec2,
    pub view: wgpu::TextureView,
    /// With a sampler that stops at its edge, which is quicker, and with one that wraps around.
    pub bind_groups: [wgpu::BindGroup; 2],
}

/// How a run is to be drawn in this frame.
pub(super) enum Refresh {
    /// Layer by layer.
    Direct,
    /// Not at all, since nothing of it is in view.
    Empty,
    /// From its picture, once any blocks given here are drawn again.
    Cached(Picture, Option<BlockSet>),
}

fn bytes_of(size: UVec2) -> u64 {
    4 * size.as_u64vec2().element_product()
}

impl RunCache {
    pub fn bytes(&self) -> u64 {
        self.picture.as_ref().map_or(0, |picture| bytes_of(picture.size))
    }

    /// Forgets what the texture holds.
    pub fn invalidate(&mut self) {
        (self.held, self.visible) = Default::default();
    }

    /// Moves on to this frame of `run`. The caller must draw the blocks that it gives, or [invalidate](Self::invalidate).
    pub fn refresh(&mut self, frame: &mut Frame, run: &FusedRun) -> Refresh {
        let Some(size) = self.size_for(frame, run) else {
            *self = Self::default();
            return Refresh::Direct;
        };
        if !self.tracker.follows(run) {
            self.invalidate();
        }
        let refresh = self.update(frame, run, size);
        if !matches!(refresh, Refresh::Cached(..)) {
            self.picture.take_if(|picture| picture.size != size);
            self.invalidate();
        }
        frame.budget.cache_bytes_left -= self.bytes();
        refresh
    }

    /// The size of texture to use, unless none fits the device and the budget.
    fn size_for(&self, frame: &Frame, run: &FusedRun) -> Option<UVec2> {
        let longest = frame.device.limits().max_texture_dimension_2d / BLOCK_SIDE * BLOCK_SIDE;
        let (visible, extent) = (run.most_visible(), [run.extent.width(), run.extent.height()]);
        let sized = |scale: f64, margin: i64| {
            let side =
                |axis: usize| ((visible[axis] as f64 * scale) as usize + margin as usize).min(extent[axis]);
            UVec2::from(
                [0, 1].map(|axis| (side(axis).min(longest as usize) as u32).next_multiple_of(BLOCK_SIDE)),
            )
        };
        let (usual, old) = (sized(1.0, 2 * LOOKAHEAD), self.picture.as_ref().map(|picture| picture.size));
        // At two texels to a pixel, the next level takes over.
        let headroom = HEADROOM.min(2.0 / run.placement.pixel_size().max_element()).max(1.0);
        let is_roomy = |size: &UVec2| size.cmpge(sized(1.0, LOOKAHEAD)).all();
        let choices = [
            old.filter(|size| is_roomy(size) && bytes_of(*size) <= 3 * bytes_of(usual)),
            old.filter(|size| !is_roomy(size)).map(|_| sized(headroom, 2 * LOOKAHEAD)),
            Some(usual),
            Some(sized(1.0, 0)),
        ];
        let fits = |size: &UVec2| bytes_of(*size) <= frame.budget.cache_bytes_left;
        choices
            .into_iter()
            .flatten()
            .find(fits)
            .filter(|_| visible.iter().all(|&side| side <= longest as usize))
    }

    fn update(&mut self, frame: &mut Frame, run: &FusedRun, size: UVec2) -> Refresh {
        // Only at 1:1 can drawing the layers one by one be both cheaper and the same to the pixel.
        let may_rest = run.is_one_to_one();
        self.resting_frames = if may_rest { self.resting_frames.saturating_sub(1) } else { 0 };
        if self.resting_frames > 0 {
            return Refresh::Direct;
        }
        let held = next_held(self.held, run.placement.visible, run.listed(), size);
        let has_changed = self.tracker.update(run, held, &frame.clock);
        let is_filtered = matches!(run.placement.sampling, Sampling::Filtered { .. });
        if has_changed || held != self.held || is_filtered != self.shown.1 {
            let (mut occupied, mut opaque) = (self.tracker.occupied(), self.tracker.opaque());
            if occupied.count() == 0 {
                return Refresh::Empty;
            }
            // An opaque area of under 3x3 blocks costs more as a quad of its own than it does to blend.
            opaque = opaque.spread(false).spread(true);
            if is_filtered {
                (occupied, opaque) = (occupied.spread(true), opaque.spread(false));
            }
            self.shown =
                ([occupied.combined(&opaque, |occupied, opaque| occupied && !opaque), opaque], is_filtered);
        }
        let stale = (has_changed || !self.held.covers(held)).then(|| {
            self.tracker.changed().combined(&BlockSet::outside(held, self.held), |one, other| one || other)
        });

        // The layers cost about half a copy and one more each, and the cache adds a copy to those that it draws again.
        let share = stale.as_ref().map_or(0, BlockSet::count) as f64 * f64::from(BLOCK_SIDE.pow(2))
            / held.count() as f64;
        let is_busy = may_rest && share > 1.0 - 1.0 / (0.5 + run.layers().len() as f64);
        self.busy_frames = if is_busy { self.busy_frames + 1 } else { 0 };
        if self.busy_frames > MOST_BUSY_FRAMES {
            (self.busy_frames, self.resting_frames) = (0, RESTING_FRAMES);
            return Refresh::Direct;
        }
        let outgrown = self.picture.take_if(|picture| picture.size != size);
        let picture = self.picture.get_or_insert_with(|| Picture::new(frame, size)).clone();
        if let Some(outgrown) = outgrown {
            picture.copy_from(frame, &outgrown, self.held.intersection(held));
        }
        self.held = held;
        Refresh::Cached(picture, stale)
    }
}

impl Picture {
    fn new(frame: &Frame, size: UVec2) -> Self {
        let extent = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::TEXTURE_BINDING
            | wgpu::TextureUsages::COPY_SRC
            | wgpu::TextureUsages::COPY_DST;
        let format = color_format(frame.target.color_space);
        let view = texture_2d(frame.device, "tilewright fused run", extent, format, usage, 1)
            .create_view(&Default::default());
        let bind_groups = [&frame.pipelines.bilinear, &frame.pipelines.repeating].map(|sampler| {
            let resources =
                [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(sampler)];
            bind(frame.device, &frame.pipelines.picture_layout, resources)
        });
        Self { size, bind_groups, view }
    }

    /// Takes over `texels` from a picture of another size, so that a zoom does not draw them all again.
    fn copy_from(&self, frame: &Frame, old: &Self, texels: Area) {
        let mut encoder = frame.device.create_command_encoder(&Default::default());
        for (part, from) in unwrapped(texels, old.size) {
            for (part, to) in unwrapped(part, self.size) {
                let [source, destination] = [(old, from), (self, to)].map(|(picture, corner)| {
                    let origin = wgpu::Origin3d {
                        x: (part.x0 - corner.x) as u32,
                        y: (part.y0 - corner.y) as u32,
                        z: 0,
                    };
                    wgpu::TexelCopyTextureInfo { origin, ..picture.view.texture().as_image_copy() }
                });
                let (width, height) = (part.width() as u32, part.height() as u32);
                encoder.copy_texture_to_texture(
                    source,
                    destination,
                    wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                );
            }
        }
        frame.queue.submit([encoder.finish()]);
    }
}
