//! Streams a generated map's cells in around the camera, and moves the demo's creatures.

use std::time::Duration;

use tilewright::{Camera, Interest, Map, Sprites, StreamEvent, Streamer};
use tilewright_demo::Creatures;

pub struct Streaming {
    streamer: Streamer,
    creatures: Option<Creatures>,
}

impl Streaming {
    pub fn new(map: &Map) -> Self {
        Self { streamer: Streamer::default(), creatures: Creatures::of(map) }
    }

    pub fn creatures(&mut self, camera: &Camera, time: Duration) -> Option<&Sprites> {
        Some(self.creatures.as_mut()?.sprites(camera, time))
    }

    /// Installs the chunks that are ready, and returns a message if the generator failed.
    pub fn update(&mut self, map: &mut Map, camera: &Camera, also: Option<Interest>) -> Option<String> {
        let interests: Vec<_> = Interest::view(map, camera).into_iter().chain(also).collect();
        self.streamer.update(map, &interests).into_iter().find_map(|event| match event {
            StreamEvent::Failed { rect, message, .. } => {
                Some(format!("The generator failed on {rect:?}: {message}"))
            }
            _ => None,
        })
    }

    pub fn is_loading(&self) -> bool {
        self.streamer.is_loading()
    }
}
