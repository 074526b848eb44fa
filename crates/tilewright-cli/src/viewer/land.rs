//! Streams a generated map's land in around the camera, and lets the demo's creatures wander over it.

use std::time::Duration;

use tilewright::{Camera, Interest, Map, Sprites, StreamEvent, Streamer};
use tilewright_demo::Creatures;

pub struct Land {
    streamer: Streamer,
    creatures: Option<Creatures>,
}

impl Land {
    pub fn new(map: &Map) -> Self {
        Self { streamer: Streamer::default(), creatures: Creatures::of(map) }
    }

    pub fn creatures(&mut self, camera: &Camera, time: Duration) -> Option<&Sprites> {
        Some(self.creatures.as_mut()?.sprites(camera, time))
    }

    /// Takes in what is ready, and describes the generator's failure if there was one.
    pub fn follow(&mut self, map: &mut Map, camera: &Camera, also: Option<Interest>) -> Option<String> {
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
