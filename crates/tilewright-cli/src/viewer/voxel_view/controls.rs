//! How the keys and the pointer move the camera.

use std::f64::consts::FRAC_PI_2;

use eframe::egui::{InputState, Key, Vec2};
use tilewright::voxel::Point;

use crate::shared::voxels::BlockWorld;

/// The camera's speed, in blocks a second.
const SPEED: f64 = 24.0;
const BOOST: f64 = 5.0;
/// The turn in radians for each UI point that the pointer is dragged.
const TURN: f64 = 0.004;

/// The keys and their meanings.
pub const HELP: [(&str, &str); 10] = [
    ("Drag", "Look"),
    ("WASD, arrows", "Fly"),
    ("E / Q", "Rise, sink"),
    ("Shift", "Hurry"),
    ("Click", "Dig"),
    ("Right click", "Build"),
    ("Middle click", "Pick a block"),
    ("Page Down / Up", "Cut off, restore"),
    ("H", "Hide this"),
    ("Esc", "Quit"),
];

/// Applies a frame's input, and tells whether a key keeps the camera moving.
pub fn move_camera(world: &mut BlockWorld, input: &InputState, drag: Vec2) -> bool {
    let BlockWorld { camera, blocks, .. } = world;
    let pitch = (camera.pitch() - f64::from(drag.y) * TURN).clamp(-FRAC_PI_2, FRAC_PI_2);
    camera.set_direction(camera.yaw() + f64::from(drag.x) * TURN, pitch);

    let (height, Point { x, y, z }) = (blocks.layers().len() as u32, camera.position());
    let [lowered, raised] = [Key::PageDown, Key::PageUp].map(|key| input.num_presses(key) as u32);
    if lowered > 0 {
        // The first cut-off is at the camera's height, because a higher one would hardly show.
        let from = camera.cutoff().unwrap_or(z as u32).min(height);
        camera.set_cutoff(Some(from.saturating_sub(lowered).max(1)));
    }
    if raised > 0 {
        let cutoff = camera.cutoff().map(|cutoff| cutoff.saturating_add(raised));
        camera.set_cutoff(cutoff.filter(|&cutoff| cutoff < height.min(z as u32)));
    }

    // A tap can begin and end within one frame.
    let active = |keys: &[Key]| keys.iter().any(|&key| input.key_down(key) || input.key_pressed(key));
    let axis = |back: &[Key], forward: &[Key]| f64::from(i8::from(active(forward)) - i8::from(active(back)));
    let right = axis(&[Key::A, Key::ArrowLeft], &[Key::D, Key::ArrowRight]);
    let ahead = axis(&[Key::S, Key::ArrowDown], &[Key::W, Key::ArrowUp]);
    let up = axis(&[Key::Q], &[Key::E]);
    // A stalled frame must not throw the camera far.
    let step = SPEED * f64::from(input.stable_dt.min(0.1)) * if input.modifiers.shift { BOOST } else { 1.0 };
    let (east, north) = camera.yaw().sin_cos();
    let (dx, dy) = (right * north + ahead * east, right * east - ahead * north);
    camera.set_position(Point::new(x + step * dx, y + step * dy, z + step * up));
    [right, ahead, up] != [0.0; 3]
}
