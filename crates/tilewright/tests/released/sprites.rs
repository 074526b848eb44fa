//! Sprites.

use std::fmt::Debug;
use std::hash::Hash;
use std::time::Duration;

use tilewright::{Color, Error, Flip, Image, LayerId, Map, MapPoint, Sprite, SpriteImage, Sprites, Tile};

use crate::AutoTraits;

fn sprite() {
    implements!(Sprite: Copy + Debug + PartialEq + AutoTraits);
    let _: fn(SpriteImage, MapPoint) -> Sprite = Sprite::new;
    let _: fn(&Sprite) -> MapPoint = Sprite::position;
    let _: fn(&mut Sprite, MapPoint) -> &mut Sprite = Sprite::set_position;
    let _: fn(Sprite, [f32; 2]) -> Sprite = Sprite::with_anchor;
    let _: fn(Sprite, [f32; 2]) -> Sprite = Sprite::with_scale;
    let _: fn(Sprite, f32) -> Sprite = Sprite::with_rotation;
    let _: fn(Sprite, Flip) -> Sprite = Sprite::with_flip;
    let _: fn(Sprite, Color) -> Sprite = Sprite::with_tint;
    let _: fn(Sprite, bool) -> Sprite = Sprite::with_additive;
    let _: fn(Sprite, Duration) -> Sprite = Sprite::with_started;
}

fn sprite_image() {
    implements!(SpriteImage: Copy + Debug + Eq + Hash + AutoTraits);
}

fn sprites() {
    implements!(Sprites: Clone + Debug + Default + AutoTraits);
    let _: fn() -> Sprites = Sprites::new;
    let _: fn(&mut Sprites, &Image) -> Result<SpriteImage, Error> = Sprites::add_image;
    let _: fn(&mut Sprites, &Map, Tile) -> Result<SpriteImage, Error> = Sprites::add_tile;
    let _: fn(&mut Sprites, SpriteImage) = Sprites::remove_image;
    let _: fn(&Sprites, LayerId) -> &[Sprite] = Sprites::layer;
    let _: fn(&mut Sprites, LayerId) -> &mut Vec<Sprite> = Sprites::layer_mut;
    let _: fn(&mut Sprites) = Sprites::clear;
    let _: fn(&mut Sprites) = Sprites::share;

    fn add_animation(
        it: &mut Sprites,
        frames: impl IntoIterator<Item = (Image, Duration)>,
    ) -> Result<SpriteImage, Error> {
        Sprites::add_animation(it, frames)
    }
}
