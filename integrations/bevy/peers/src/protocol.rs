//! What the suite and a contender say to each other, a line of JSON at a time.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A contender builds this, and answers with the milliseconds to its first complete frame.
#[derive(Debug, Serialize, Deserialize)]
pub struct Setup {
    /// The folder of the benchmark world.
    pub world: PathBuf,
    pub scene: Scene,
    pub kind: Kind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Scene {
    /// This many cells of the world's ground.
    Ground([u32; 2]),
    /// Eight layers, from full to a tenth full.
    Layers,
    /// Moving, y-sorted sprites.
    Crowd,
    /// Y-sorted tile objects, of which a few move.
    Props,
    File(MapFile),
    /// Moving lights among the walls of a map.
    Lights(MapFile),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MapFile {
    /// Bevy's asset folder.
    pub folder: PathBuf,
    pub path: PathBuf,
    pub pixels: [u32; 2],
}

/// Who draws the scene. A number is the side of a chunk, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Empty,
    Ours,
    /// Opaque `TilemapChunk`s for the whole map.
    TilemapChunk(u32),
    /// `TilemapChunk`s for the whole map, blended above the lowest layer.
    BlendedChunk(u32),
    /// Opaque `TilemapChunk`s around the camera, made from a byte for each cell.
    StreamedChunk(u32),
    EcsTilemap(u32),
    EcsTiled(u32),
    EcsLdtk(u32),
    BevySprites,
    /// `bevy_light_2d` over our picture of the map.
    Light2d,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Fits the whole map on the screen, or goes back to 1:1. Gives the milliseconds to the first settled frame.
    Zoom { whole: bool },
    /// Draws a frame with the camera at this step of its pan. Gives a `Cost`.
    Pan(u32),
    /// Makes the edits and draws a frame. Gives a `Cost`.
    Edit(Edits),
    /// Draws a frame. Gives a `Cost`.
    Step,
    /// Gives the peak of resident memory since the scene was built, in megabytes.
    Memory,
    /// Writes the latest frame to a PNG file.
    Save(PathBuf),
}

/// Of one frame, in milliseconds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cost {
    /// With the wait for the GPU.
    pub wall: f64,
    /// Since the answer before, so that work which a frame leaves to other threads is counted.
    pub cpu: f64,
}

/// Seeded writes to a rectangle of cells, which are the same for every contender.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edits {
    pub frames: Range<u32>,
    pub per_frame: usize,
    pub area: [Range<u32>; 2],
}

impl Edits {
    /// Each cell, and a random byte that chooses its tile.
    pub fn cells(&self) -> impl Iterator<Item = ([u32; 2], u8)> {
        self.frames.clone().flat_map(move |frame| {
            let mut random = fastrand::Rng::with_seed(frame.into());
            (0..self.per_frame)
                .map(move |_| (self.area.clone().map(|range| random.u32(range)), random.u8(..)))
        })
    }
}
