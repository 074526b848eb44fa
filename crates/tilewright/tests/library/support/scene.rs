//! A map with its sprites, held to a picture or to the CPU on every back end.

use std::time::Duration;

use tilewright::{Camera, Color, Filter, Image, Map, MapPoint, Sprites, cpu};

use super::{Backend, Picture};

pub struct Scene<'a> {
    pub map: &'a Map,
    pub sprites: Sprites,
    pub time: Duration,
}

impl<'a> Scene<'a> {
    pub fn of(map: &'a Map) -> Self {
        Self::with(map, &Sprites::new())
    }

    pub fn with(map: &'a Map, sprites: &Sprites) -> Self {
        Self { map, sprites: sprites.clone(), time: Duration::ZERO }
    }

    pub fn at(self, milliseconds: u64) -> Self {
        Self { time: Duration::from_millis(milliseconds), ..self }
    }

    pub fn drawn_by(&self, backend: &mut Backend, camera: &Camera) -> Picture {
        backend.draw_with(self.map, &self.sprites, camera, self.time)
    }

    /// The CPU's picture.
    pub fn drawn(&self, camera: &Camera) -> Picture {
        self.drawn_by(&mut Backend::Cpu(cpu::Renderer::new()), camera)
    }

    #[track_caller]
    pub fn assert_is(&self, backend: &mut Backend, camera: &Camera, expected: &Picture, what: &str) {
        self.drawn_by(backend, camera).assert_matches(expected, 2, what);
    }

    /// Around `center`, in every way of sampling. Where a pixel's centre is on an edge, a few may differ.
    #[track_caller]
    pub fn assert_agrees(&self, backend: &mut Backend, center: MapPoint, what: &str) {
        use Filter::{Nearest, Smooth};
        let views = [
            (1.0, 0.0, Nearest, 0),
            (3.0, 0.0, Nearest, 0),
            (1.3, 0.5, Nearest, 60),
            (0.7, 0.0, Nearest, 12),
            (2.3, 0.0, Smooth, 12),
            (0.8, 2.0, Smooth, 12),
            (0.34, 0.0, Nearest, 12),
            (0.06, 0.3, Nearest, 12),
        ];
        for (zoom, rotation, filter, ties) in views {
            let mut camera = Camera::new([120, 90]);
            camera.set_center(center).set_zoom(zoom).set_rotation(rotation).set_filter(filter);
            let (expected, what) = (self.drawn(&camera), format!("{what}, zoom {zoom}, {filter:?}"));
            assert!(expected.pixels.iter().any(|pixel| *pixel != [0; 4]), "{what} shows nothing");
            self.drawn_by(backend, &camera).assert_matches_but(ties, &expected, 5, &what);
        }
    }
}

pub fn flat([width, height]: [u32; 2], color: Color) -> Image {
    Image::from_fn(width, height, |_, _| color)
}

/// Whether a pixel's centre is in the diamond that fills a box of `size`.
pub fn in_diamond([width, height]: [u32; 2], x: u32, y: u32) -> bool {
    (2 * x + 1).abs_diff(width) * height + (2 * y + 1).abs_diff(height) * width <= width * height
}
