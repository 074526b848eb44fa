//! Streams a generated map's land in around the camera.

use tilewright::{Camera, Interest, Map, StreamEvent, Streamer};

#[derive(Default)]
pub struct Land {
    streamer: Streamer,
}

impl Land {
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
