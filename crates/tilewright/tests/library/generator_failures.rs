//! A generator that fails for a while.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tilewright::wgpu30::Options;
use tilewright::{Camera, Error, GeneratorId, LayerKind, Map, Samples, Sprites, cpu};

use crate::support::{GREEN, Gpu, bytes, swatches};

/// Green everywhere, once the flag is cleared.
fn failing() -> (Map, Arc<AtomicBool>) {
    let (mut map, fails) = (Map::new([8, 8]).unwrap(), Arc::new(AtomicBool::new(true)));
    let (green, id) = (swatches(&mut map, &[GREEN]).tile(0), map.add_layer("land", LayerKind::Tiles));
    let flag = fails.clone();
    let generator = move |samples: &mut Samples| match flag.load(Ordering::Relaxed) {
        true => Err(Error::Invalid("the disk is busy".into())),
        false => samples.fill_with(id, |_| green),
    };
    map.set_generator(GeneratorId::new("green", 1, 0), &[id], generator).unwrap();
    (map, fails)
}

#[test]
fn a_renderer_that_waits_asks_again_in_the_next_frame() {
    for zoom in [1.0, 0.25, 0.01] {
        let ((map, fails), mut renderer, mut pixels) = (failing(), cpu::Renderer::new(), [0; 4 * 16 * 16]);
        let camera = *Camera::new([16, 16]).set_zoom(zoom);
        let mut draw = || renderer.draw(&map, &Sprites::new(), &camera, &cpu::Frame::default(), &mut pixels);
        assert!(draw().is_err() && draw().is_err());
        fails.store(false, Ordering::Relaxed);
        draw().unwrap();
        assert_eq!(pixels.as_chunks().0, [bytes(GREEN); 256], "zoom {zoom}");
    }
}

#[test]
fn an_interactive_view_settles_on_a_failure_and_recovers_from_it() {
    for mut gpu in Gpu::all() {
        let ((map, fails), camera) = (failing(), *Camera::new([16, 16]).set_zoom(0.01));
        gpu.restart(Options::default().threads(0));
        gpu.settle(&map, &camera);
        assert!(gpu.renderer.stats().generator_failed);
        fails.store(false, Ordering::Relaxed);
        assert!((0..100).any(|_| gpu.draw(&map, &camera).pixels == [bytes(GREEN); 256]));
        gpu.settle(&map, &camera);
        assert!(!gpu.renderer.stats().generator_failed);
    }
}
