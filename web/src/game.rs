//! The map and the camera, which outlive any graphics context. Points are in the canvas's physical pixels.

use tilewright::world::{SaveOptions, WorldBytes};
use tilewright::{
    Camera, CellRect, Filter, Interest, Map, MapPoint, Project, ScreenPoint, StreamEvent, StreamOptions,
    Streamer, Value,
};
use tilewright_demo::Creatures;
use wasm_bindgen::prelude::*;

use crate::fetch::Server;

/// After this much of a frame, no more land is begun.
const STREAMING_MS: f64 = 4.0;
const LEAST_ZOOM: f64 = 1.0 / 4096.0;
const MOST_ZOOM: f64 = 64.0;
/// The key under which a save holds the middle of the view.
const PLACE: &str = "place";

#[wasm_bindgen]
pub struct Game {
    pub(crate) map: Map,
    pub(crate) camera: Camera,
    pub(crate) creatures: Option<Creatures>,
    streamer: Streamer,
}

#[wasm_bindgen]
impl Game {
    /// The endless demo.
    pub fn demo() -> Game {
        Self::new(tilewright_demo::map())
    }

    /// A level of a map on the server, by default the first.
    pub async fn fetch(path: String, level: Option<String>) -> Result<Game, JsError> {
        let mut project = Project::open(&mut Server, &path).await?;
        let index = level.map_or(Some(0), |name| project.find_level(&name));
        let index = index.ok_or_else(|| JsError::new(&format!("{path}: no level has that name")))?;
        let map = project.load(&mut Server, index).await?;
        project.warnings().for_each(|warning| web_sys::console::warn_1(&warning.to_string().into()));
        Ok(Self::new(map))
    }

    fn new(map: Map) -> Self {
        let camera = *Camera::new([1, 1]).set_center(map.start());
        // One piece of land to an update, so that the clock can be read between them.
        Self {
            creatures: Creatures::of(&map),
            map,
            camera,
            streamer: Streamer::new(StreamOptions::default().loads_per_update(1)),
        }
    }

    pub fn animated(&self) -> bool {
        self.map.is_animated()
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.camera.set_viewport([width, height]);
    }

    /// Centres the view on a map pixel.
    pub fn look_at(&mut self, x: f64, y: f64) {
        self.camera.set_center(MapPoint::new(x, y));
    }

    /// Zooms about the middle.
    pub fn zoom_by(&mut self, factor: f64) {
        let zoom = (self.camera.zoom() * factor).clamp(LEAST_ZOOM, MOST_ZOOM);
        self.camera.set_zoom(zoom).set_filter(if zoom.fract() == 0.0 {
            Filter::Nearest
        } else {
            Filter::Smooth
        });
    }

    /// Brings what is at one point to another, and zooms about it: a drag, a turn of the wheel or a pinch.
    pub fn drag(&mut self, from_x: f64, from_y: f64, to_x: f64, to_y: f64, factor: f64) {
        let held = self.camera.screen_to_map(ScreenPoint::new(from_x, from_y));
        self.zoom_by(factor);
        self.camera.pin(held, ScreenPoint::new(to_x, to_y));
    }

    /// Makes the demo's cells around a point this terrain, with nothing on them.
    pub fn paint(&mut self, x: f64, y: f64, terrain: &str) -> Result<(), JsError> {
        let found = self.map.find_layer("ground").zip(self.map.find_terrain(terrain));
        let (ground, terrain) = found.ok_or_else(|| JsError::new("this map has no such ground"))?;
        let Some(cell) = self.camera.screen_to_cell(ScreenPoint::new(x, y), &self.map, ground) else {
            return Ok(());
        };
        let brush = CellRect::new(cell.x.saturating_sub(1), cell.y.saturating_sub(1), 2, 2);
        for layer in self.map.layers().iter().map(|layer| layer.id()).collect::<Vec<_>>() {
            self.map
                .layer_mut(layer)
                .fill(brush, if layer == ground { terrain.into() } else { Value::Empty })?;
        }
        Ok(())
    }

    /// Makes land for a slice of the frame, and says whether more is wanted.
    pub fn stream(&mut self) -> bool {
        let clock = web_sys::window().and_then(|window| window.performance());
        let now = || clock.as_ref().map_or(f64::INFINITY, web_sys::Performance::now);
        let (interests, end) = (Interest::view(&self.map, &self.camera), now() + STREAMING_MS);
        loop {
            for event in self.streamer.update(&mut self.map, &interests) {
                if let StreamEvent::Failed { message, .. } = event {
                    crate::log_error(message);
                }
            }
            if !self.streamer.is_loading() || now() >= end {
                return self.streamer.is_loading();
            }
        }
    }

    /// The edits and the middle of the view.
    pub fn save(&self) -> Result<Vec<u8>, JsError> {
        let place = [self.camera.center().x, self.camera.center().y].map(f64::to_le_bytes);
        Ok(WorldBytes::save(&self.map, &SaveOptions::default().data(PLACE, place.concat()))?)
    }

    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), JsError> {
        let saved = WorldBytes::open(bytes)?;
        saved.load_into(&mut self.map)?;
        if let (&[x, y], []) = saved.data(PLACE).unwrap_or_default().as_chunks() {
            self.look_at(f64::from_le_bytes(x), f64::from_le_bytes(y));
        }
        Ok(())
    }
}
