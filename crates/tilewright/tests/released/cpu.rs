//! The module `cpu`.

use std::fmt::Debug;
use std::time::Duration;

use tilewright::cpu::{Frame, Renderer, unpremultiply};
use tilewright::{Camera, Color, Error, Map, Sprites};

use crate::AutoTraits;

fn frame() {
    implements!(Frame: Clone + Debug + Default + Eq + AutoTraits);
    let _: fn(Frame, Duration) -> Frame = Frame::time;
    let _: fn(Frame, Color) -> Frame = Frame::background;
    let _: fn(Frame, bool) -> Frame = Frame::keep;
    let _: fn(Frame, u32) -> Frame = Frame::first_row;
}

fn renderer() {
    implements!(Renderer: Debug + Default + Send + Sync + Unpin);
    let _: fn() -> Renderer = Renderer::new;
    let _: fn(&mut Renderer, &Map, &Sprites, &Camera, &Frame, &mut [u8]) -> Result<(), Error> =
        Renderer::draw;
}

fn functions() {
    let _: fn(&mut [u8]) = unpremultiply;
}
