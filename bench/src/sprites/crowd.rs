//! The sprites that every contender draws, and Tilewright's way of drawing them.

use anyhow::Result;
use fastrand::Rng;
use tilewright::wgpu30::Stats;
use tilewright::{Camera, Color, Image, LayerId, LayerKind, Map, MapPoint, Sprite};

use crate::host::{FrameTime, Host, Ours, SCREEN};

const IMAGES: usize = 500;

pub struct Crowd {
    /// Ovals of 16 to 32 pixels.
    pub images: Vec<Image>,
    pub movers: Vec<Mover>,
}

pub struct Mover {
    pub image: usize,
    /// In quarters of a pixel.
    start: [i32; 2],
    step: [i32; 2],
}

impl Crowd {
    pub fn new(count: usize) -> Self {
        let mut rng = Rng::with_seed(1);
        let mut oval = |_| {
            let (width, height, red) = (rng.u32(16..=32), rng.u32(16..=32), rng.u8(..));
            let off_center = |at: u32, side: u32| (2 * at + 1) as f32 / side as f32 - 1.0;
            Image::from_fn(width, height, |x, y| {
                match off_center(x, width).hypot(off_center(y, height)) < 1.0 {
                    true => Color::rgb(red, rng.u8(..), rng.u8(..)),
                    false => Color::TRANSPARENT,
                }
            })
        };
        let images = (0..IMAGES).map(&mut oval).collect();
        let mover = |_| Mover {
            image: rng.usize(..IMAGES),
            start: SCREEN.map(|side| rng.i32(0..4 * side as i32)),
            step: [rng.i32(-8..=8), rng.i32(-8..=8)],
        };
        Self { images, movers: (0..count).map(mover).collect() }
    }
}

impl Mover {
    /// Always on the screen, and never with an edge on a pixel's centre, where rasterisers differ.
    pub fn position(&self, frame: i32) -> [f32; 2] {
        [0, 1].map(|at| {
            (self.start[at] + self.step[at] * frame).rem_euclid(4 * SCREEN[at] as i32) as f32 / 4.0 + 0.125
        })
    }
}

pub struct OurCrowd<'a> {
    crowd: &'a Crowd,
    ours: Ours<'a>,
    map: Map,
    layer: LayerId,
    frame: i32,
}

impl<'a> OurCrowd<'a> {
    pub fn new(host: &'a Host, crowd: &'a Crowd) -> Result<Self> {
        let (mut map, mut ours) = (Map::new([16, 16])?, Ours::new(host));
        let layer = map.add_layer("crowd", LayerKind::Tiles);
        let images =
            crowd.images.iter().map(|image| ours.sprites.add_image(image)).collect::<Result<Vec<_>, _>>()?;
        let sprites = crowd.movers.iter().map(|mover| Sprite::new(images[mover.image], MapPoint::default()));
        ours.sprites.layer_mut(layer).extend(sprites);
        Ok(Self { crowd, ours, map, layer, frame: 0 })
    }

    pub fn sorted(mut self) -> Self {
        self.map.layer_mut(self.layer).set_y_sorted(true);
        self
    }

    /// With a scissor of one pixel, since a software driver takes seconds to shade a million sprites.
    pub fn unshaded(mut self) -> Self {
        self.ours.scissor = [1, 1];
        self
    }

    /// Moving the sprites is the game's work, and is not timed.
    pub fn frame(&mut self) -> FrameTime {
        self.frame += 1;
        for (sprite, mover) in self.ours.sprites.layer_mut(self.layer).iter_mut().zip(&self.crowd.movers) {
            let [x, y] = mover.position(self.frame);
            sprite.set_position(MapPoint::new(x.into(), y.into()));
        }
        self.ours.frame(&self.map, &Camera::new(SCREEN))
    }

    /// Of the second frame, when the images are on the GPU.
    pub fn steady_stats(mut self) -> Stats {
        self.frame();
        self.frame();
        self.ours.renderer.stats()
    }
}
