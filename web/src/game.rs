//! The map and the camera, which outlive any graphics context. Points are in the canvas's physical pixels.

use tilewright::world::{SaveOptions, WorldBytes};
use tilewright::{
    Camera, Filter, Interest, Map, MapPoint, Project, ScreenPoint, StreamEvent, StreamOptions, Streamer,
};
use tilewright_demo::Creatures;
use wasm_bindgen::prelude::*;

use crate::fetch::Server;
use crate::stroke::Segment;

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
    /// The painting since the last save, to be done again on top of what another tab has saved meanwhile.
    unsaved: Vec<Segment>,
    /// The map and the length of `unsaved` when the stroke began, while it can be cancelled.
    before_stroke: Option<(Map, usize)>,
    warnings: Vec<String>,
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
        Ok(Self { warnings: project.warnings().map(ToString::to_string).collect(), ..Self::new(map) })
    }

    fn new(map: Map) -> Self {
        let camera = *Camera::new([1, 1]).set_center(map.start());
        // One piece of land to an update, so that the clock can be read between them.
        Self {
            creatures: Creatures::of(&map),
            map,
            camera,
            streamer: Streamer::new(StreamOptions::default().loads_per_update(1)),
            unsaved: Vec::new(),
            before_stroke: None,
            warnings: Vec::new(),
        }
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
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

    pub fn begin_stroke(&mut self) {
        self.before_stroke = Some((self.map.clone(), self.unsaved.len()));
    }

    /// Takes back all painting since the stroke began, unless it has been saved.
    pub fn cancel_stroke(&mut self) {
        if let Some((map, length)) = self.before_stroke.take() {
            self.map = map;
            self.unsaved.truncate(length);
        }
    }

    /// Paints the demo's ground from one point to another.
    pub fn paint(
        &mut self,
        from_x: f64,
        from_y: f64,
        to_x: f64,
        to_y: f64,
        terrain: &str,
    ) -> Result<(), JsError> {
        let found = self.map.find_layer("ground").zip(self.map.find_terrain(terrain));
        let (ground, terrain) = found.ok_or_else(|| JsError::new("this map has no such ground"))?;
        let cell = |x, y| self.camera.screen_to_cell(ScreenPoint::new(x, y), &self.map, ground);
        if let Some((from, to)) = cell(from_x, from_y).zip(cell(to_x, to_y)) {
            let segment = Segment { from, to, ground, terrain };
            segment.paint(&mut self.map)?;
            self.unsaved.push(segment);
        }
        Ok(())
    }

    /// How many calls of `paint` no stored save holds.
    pub fn unsaved(&self) -> usize {
        self.unsaved.len()
    }

    /// Notes that a save has been stored which was made when `unsaved` gave `count`.
    pub fn mark_saved(&mut self, count: usize) {
        self.unsaved.drain(..count);
        if let Some((_, length)) = &mut self.before_stroke {
            *length -= count;
        }
    }

    /// Makes land for a slice of the frame, and says whether more is wanted.
    pub fn stream(&mut self) -> bool {
        let clock = web_sys::window().and_then(|window| window.performance());
        let now = || clock.as_ref().map_or(f64::INFINITY, web_sys::Performance::now);
        let (interests, end) = (Interest::view(&self.map, &self.camera), now() + STREAMING_MS);
        loop {
            for event in self.streamer.update(&mut self.map, &interests) {
                if let StreamEvent::Failed { message, .. } = event {
                    self.warnings.push(message);
                }
            }
            if !self.streamer.is_loading() || now() >= end {
                return self.streamer.is_loading();
            }
        }
    }

    /// The edits and the middle of the view.
    pub fn save(&mut self) -> Result<Vec<u8>, JsError> {
        self.before_stroke = None;
        let place = [self.camera.center().x, self.camera.center().y].map(f64::to_le_bytes);
        Ok(WorldBytes::save(&self.map, &SaveOptions::default().data(PLACE, place.concat()))?)
    }

    /// Takes the edits of another tab's save, with the unsaved painting on top. The view stays.
    pub fn merge(&mut self, bytes: &[u8]) -> Result<(), JsError> {
        let mut map = tilewright_demo::map();
        WorldBytes::open(bytes)?.load_into(&mut map)?;
        self.unsaved.iter().try_for_each(|segment| segment.paint(&mut map))?;
        (self.map, self.before_stroke) = (map, None);
        Ok(())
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
