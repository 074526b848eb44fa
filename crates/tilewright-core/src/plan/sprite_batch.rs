//! From one layer's sprites to the quads that a view shows, culled and in drawing order.

use std::sync::Arc;
use std::time::Duration;

use glam::{DVec2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::radix_sort::{Keyed, sort};
use super::{ADDITIVE, ImageTable, Quad, QuadFrame};
use crate::basics::area::Area;
use crate::model::art::animation::nanoseconds;
use crate::model::art::pose::Pose;
use crate::model::sprites::Images;
use crate::{Camera, Flip, Layer, LayerId, Material, Sprite, Sprites};

/// Filling fewer sprites than this takes less time than waking a thread.
const SPRITES_PER_TASK: usize = 1 << 15;
/// The frame's origin moves in steps of about the view's size, but of no more screen pixels than this.
const ORIGIN_STEP: f64 = 4096.0;

/// For each way to mirror an upright sprite: its centre from its top left corner and half its size, in sizes.
const HALVES: [Vec4; 4] = [
    Vec4::new(0.5, 0.5, 0.5, 0.5),
    Vec4::new(0.5, 0.5, 0.5, -0.5),
    Vec4::new(0.5, 0.5, -0.5, 0.5),
    Vec4::new(0.5, 0.5, -0.5, -0.5),
];

/// One layer's sprites in a view.
pub struct SpritePlan<'a> {
    /// The layer that they go with.
    pub id: LayerId,
    /// Where their quads lie on the screen.
    pub frame: QuadFrame,
    /// Whether they are sorted by y.
    pub sorted: bool,
    pub(crate) sprites: &'a [Sprite],
    images: &'a Images,
    origin: DVec2,
    /// The centre and half the size of the box around the view, each followed by zeros.
    seen: [Vec4; 2],
}

/// Quads for a [`SpritePlan`]. Keep one to fill again, and it will not allocate.
#[derive(Default)]
pub struct SpriteBatch {
    /// Only the first `count` quads are in use, which spares clearing the rest.
    quads: Vec<Quad>,
    count: usize,
    /// If they are sorted, each quad's base in map pixels.
    pub bases: Vec<f64>,
    /// The most texels that any sprite has to a map pixel.
    pub density: f32,
    /// Whether any sprite is turned by other than a right angle.
    pub has_turned: bool,
    unsorted: Vec<Quad>,
    keys: [Vec<Keyed>; 2],
}

impl<'a> SpritePlan<'a> {
    /// Gives nothing if the layer has no sprites to show.
    pub(crate) fn new(
        sprites: &'a Sprites,
        layer: &Layer,
        camera: &Camera,
        window: Area,
        material: Option<&Material>,
    ) -> Option<Self> {
        let window = material.map_or(window, |it| camera.widened(window, it.reach(layer)));
        let list = sprites.list(layer.id()).filter(|list| layer.visible() && !list.is_empty())?;
        let center = Some(camera.center_with_parallax(layer)).filter(|center| center.is_finite())?;
        // The origin seldom moves, so that a still sprite keeps its quad while the camera pans.
        let origin = (center / camera.span(ORIGIN_STEP)).round() * camera.span(ORIGIN_STEP);
        let [least, .., most] = camera.seen_pixels(center - origin, window).corners();
        Some(Self {
            id: layer.id(),
            frame: QuadFrame::sprites(camera, center, origin),
            sorted: layer.y_sorted(),
            sprites: list,
            images: &sprites.images,
            origin,
            seen: [least.midpoint(most), (most - least) / 2.0].map(|it| pair(it.as_vec2(), Vec2::ZERO)),
        })
    }

    /// The pixel of `layer` that is the origin of its frame.
    pub fn origin_in(&self, layer: &Layer) -> DVec2 {
        self.origin - layer.shift()
    }

    /// The images that the quads name.
    pub fn image_table(&self) -> &'a Arc<ImageTable> {
        self.images.image_table()
    }

    /// A sprite's base, from the frame's origin.
    #[inline(always)]
    pub(crate) fn key(&self, sprite: &Sprite) -> f32 {
        (sprite.position.y - self.origin.y) as f32
    }

    /// Turns a sort key into a base in map pixels.
    #[inline(always)]
    pub(crate) fn base(&self, key: f32) -> f64 {
        self.origin.y + f64::from(key)
    }

    /// A sprite's quad at a time in nanoseconds, unless it does not show.
    #[inline(always)]
    pub(crate) fn quad(&self, sprite: &Sprite, time: u64) -> Option<Quad> {
        let entry = self.images.entry(sprite.image)?;
        let frame = entry.animation.as_deref().map_or(&entry.first, |(animation, playback)| {
            animation.played(playback, time.saturating_sub(sprite.started))
        });
        let position = (sprite.position.vector() - self.origin).as_vec2();
        // The centre and half the size are one vector, which halves the instructions of an upright sprite.
        let (shape, turn, reach) = match sprite.flip.upright_mirrors().filter(|_| sprite.rotation == 0.0) {
            Some(mirrors) => {
                let shares = HALVES[mirrors] - pair(sprite.anchor, Vec2::ZERO);
                let shape = pair(position, Vec2::ZERO) + shares * (frame.size.xyxy() * sprite.scale.xyxy());
                (shape, Vec2::X, shape.abs().zwzw())
            }
            None => {
                let pose = turned(sprite, frame.size, position);
                (pair(pose.center, pose.half), pose.turn, pair(pose.reach(), pose.half.abs()))
            }
        };
        // The first two lanes cull, and the others fail if a side is 0. What is not finite fails too.
        let distance = (shape - self.seen[0]).abs() * Vec4::new(1.0, 1.0, 0.0, 0.0);
        let Sprite { tint, additive, .. } = *sprite;
        distance.cmplt(reach + self.seen[1]).all().then(|| Quad {
            center: shape.xy().into(),
            half: shape.zw().into(),
            turn: turn.into(),
            image: frame.image | if additive { ADDITIVE } else { 0 },
            tint: [tint.r, tint.g, tint.b, tint.a],
        })
    }

    /// Writes the quads of the `sprites` that show to the start of `quads`, and if they are sorted their keys to
    /// `keys`. Gives their number, their least scale, and whether any is turned by other than a right angle.
    fn fill(
        &self,
        sprites: &[Sprite],
        time: u64,
        quads: &mut [Quad],
        keys: &mut [Keyed],
    ) -> (usize, f32, bool) {
        let (mut count, mut least_scale, mut has_turned) = (0, Vec4::INFINITY, false);
        for sprite in sprites {
            let Some(quad) = self.quad(sprite, time) else { continue };
            quads[count] = quad;
            if let Some(key) = keys.get_mut(count) {
                *key = Keyed::new(self.key(sprite), count as u32);
            }
            least_scale = least_scale.min(sprite.scale.xyxy().abs());
            has_turned |= quad.turn[0] * quad.turn[1] != 0.0;
            count += 1;
        }
        (count, least_scale.min_element(), has_turned)
    }
}

#[inline(always)]
fn pair(first: Vec2, second: Vec2) -> Vec4 {
    Vec4::from((first, second))
}

#[inline]
fn turned(sprite: &Sprite, image_size: Vec2, position: Vec2) -> Pose {
    let swapped = |pair: Vec2| if sprite.flip.contains(Flip::DIAGONAL) { pair.yx() } else { pair };
    let Pose { half, turn, .. } = Pose::flipped(Vec2::ZERO, image_size * swapped(sprite.scale), sprite.flip);
    let rotation = if sprite.rotation == 0.0 { Vec2::X } else { Vec2::from_angle(sprite.rotation) };
    let center = position + rotation.rotate((0.5 - sprite.anchor) * swapped(image_size) * sprite.scale);
    Pose { center, half, turn: rotation.rotate(turn) }
}

impl SpriteBatch {
    /// The quads from back to front.
    pub fn quads(&self) -> &[Quad] {
        &self.quads[..self.count]
    }

    /// Hands its quads over with no copy, and keeps what `quads` held as room for the next.
    pub fn swap_quads(&mut self, quads: &mut Vec<Quad>) {
        self.quads.truncate(std::mem::take(&mut self.count));
        std::mem::swap(&mut self.quads, quads);
    }

    /// Replaces its quads. Each task fills a stretch of its own, so the order never depends on the threads.
    pub fn fill(&mut self, plan: &SpritePlan, time: Duration) {
        let (sprites, time, [keys, spare_keys]) = (plan.sprites, nanoseconds(time), &mut self.keys);
        let room = sprites.len().max(self.quads.len());
        self.quads.resize(room, Quad::default());
        keys.resize(if plan.sorted { sprites.len() } else { 0 }, Keyed::default());

        let mut key_stretches = keys.chunks_mut(SPRITES_PER_TASK);
        let tasks: Vec<_> = (sprites.chunks(SPRITES_PER_TASK).zip(self.quads.chunks_mut(SPRITES_PER_TASK)))
            .map(|(sprites, quads)| (sprites, quads, key_stretches.next().unwrap_or_default()))
            .collect();
        let fill = |(sprites, quads, keys)| plan.fill(sprites, time, quads, keys);
        let filled: Vec<_> = match tasks.len() {
            1 => tasks.into_iter().map(fill).collect(),
            _ => tasks.into_par_iter().map(fill).collect(),
        };
        (self.count, self.density, self.has_turned) = (0, 0.0, filled.iter().any(|task| task.2));
        for ((count, least_scale, _), start) in filled.into_iter().zip((0..).step_by(SPRITES_PER_TASK)) {
            if start != self.count {
                self.quads.copy_within(start..start + count, self.count);
                if plan.sorted {
                    keys.copy_within(start..start + count, self.count);
                }
            }
            if plan.sorted && self.count > 0 {
                keys[self.count..][..count].iter_mut().for_each(|keyed| keyed.index += self.count as u32);
            }
            (self.count, self.density) = (self.count + count, self.density.max(least_scale.recip()));
        }

        self.bases.clear();
        if plan.sorted {
            keys.truncate(self.count);
            sort(keys, spare_keys);
            std::mem::swap(&mut self.quads, &mut self.unsorted);
            self.quads.resize(room, Quad::default());
            let unsorted = &self.unsorted[..];
            for (quad, keyed) in self.quads.iter_mut().zip(&*keys) {
                *quad = unsorted[keyed.index as usize];
            }
            self.bases.extend(keys.iter().map(|keyed| plan.base(keyed.key())));
        }
    }
}
