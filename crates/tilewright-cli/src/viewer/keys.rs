//! What the keys do.

use std::f64::consts::TAU;

use eframe::egui::{Event, InputState, Key, Modifiers};

use super::edit::brush::{Reorient, Tool};
use super::save::Request;
use crate::shared::overlay::Overlay;

/// The speed of panning by key, in UI points a second.
const PAN_SPEED: f32 = 900.0;
const TURN_STEP: f64 = TAU / 24.0;

/// The keys and their meanings, as the panel lists them.
pub const HELP: [(&str, &str); 28] = [
    ("Drag, arrows, WASD", "Pan"),
    ("Right drag, Space+drag", "Pan with a brush"),
    ("Wheel, pinch, + / −", "Zoom"),
    ("Q / E", "Rotate"),
    ("1 or 0", "1:1, upright"),
    ("F", "Fit the map"),
    ("Home", "Back to the start"),
    ("N", "Nearest or smooth"),
    ("T", "Day or night"),
    ("B / X / P", "Brush, eraser, pan"),
    ("U / K", "Rectangle, fill"),
    ("Shift", "Erase with any of them"),
    ("I, Ctrl+click", "Pick from the map"),
    ("G", "Find a path"),
    ("Click", "Show properties"),
    ("O / C", "Objects, collision"),
    ("M / J", "Numbers, grid"),
    ("Page Up / Down", "Change level"),
    ("L", "Next layer"),
    ("[ / ]", "Brush size"),
    ("H / V / R", "Flip or turn the tile"),
    ("Ctrl+Z / Ctrl+Y", "Undo, redo"),
    ("Ctrl+S", "Save"),
    ("Ctrl+Shift+S", "Save as"),
    ("Ctrl+R", "Reload"),
    ("Ctrl+D", "Discard the edits"),
    ("Tab", "Hide this panel"),
    ("Esc, Ctrl+Q", "Quit"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Moves the camera by screen pixels.
    Pan([f64; 2]),
    /// Zooms in by this many steps.
    Zoom(i32),
    /// Turns the picture clockwise by radians.
    Turn(f64),
    ActualSize,
    Fit,
    GoToStart,
    ToggleFilter,
    ToggleNight,
    TogglePanel,
    ToggleOverlay(Overlay),
    /// Moves this many levels forward in the project.
    StepLevel(isize),
    ShowLevel(usize),
    Use(Tool),
    NextLayer,
    GrowBrush,
    ShrinkBrush,
    Reorient(Reorient),
    Undo,
    Redo,
    File(Request),
    Reload,
    /// Drops the tool, or else clears the selection or the path, or else quits.
    Escape,
    Quit,
}

impl Action {
    /// Whether the action also works while a text field has focus.
    pub fn interrupts_typing(self) -> bool {
        matches!(self, Self::File(_) | Self::Quit)
    }
}

pub fn action(event: &Event) -> Option<Action> {
    match *event {
        Event::Key { modifiers: Modifiers { alt: true, .. }, .. } => None,
        Event::Key { key, pressed: true, repeat, modifiers, .. } if modifiers.command => {
            command(key, modifiers.shift, repeat)
        }
        Event::Key { key, pressed: true, repeat, .. } => plain(key, repeat),
        _ => None,
    }
}

fn command(key: Key, shift: bool, repeat: bool) -> Option<Action> {
    Some(match key {
        Key::Z if !shift => Action::Undo,
        Key::Z | Key::Y => Action::Redo,
        _ if repeat => return None,
        Key::S => Action::File(if shift { Request::SaveAs } else { Request::Save }),
        Key::R => Action::Reload,
        Key::D => Action::File(Request::DiscardEdits),
        Key::Q => Action::Quit,
        _ => return None,
    })
}

fn plain(key: Key, repeat: bool) -> Option<Action> {
    Some(match key {
        Key::Plus | Key::Equals => Action::Zoom(1),
        Key::Minus => Action::Zoom(-1),
        Key::Q => Action::Turn(-TURN_STEP),
        Key::E => Action::Turn(TURN_STEP),
        Key::CloseBracket => Action::GrowBrush,
        Key::OpenBracket => Action::ShrinkBrush,
        _ if repeat => return None,
        Key::Num0 | Key::Num1 => Action::ActualSize,
        Key::F => Action::Fit,
        Key::Home => Action::GoToStart,
        Key::N => Action::ToggleFilter,
        Key::T => Action::ToggleNight,
        Key::O => Action::ToggleOverlay(Overlay::Objects),
        Key::C => Action::ToggleOverlay(Overlay::Collision),
        Key::M => Action::ToggleOverlay(Overlay::Numbers),
        Key::J => Action::ToggleOverlay(Overlay::Grid),
        Key::PageUp => Action::StepLevel(-1),
        Key::PageDown => Action::StepLevel(1),
        Key::Tab => Action::TogglePanel,
        Key::P => Action::Use(Tool::Pan),
        Key::B => Action::Use(Tool::Paint),
        Key::U => Action::Use(Tool::Rectangle),
        Key::K => Action::Use(Tool::Fill),
        Key::X => Action::Use(Tool::Erase),
        Key::I => Action::Use(Tool::Pick),
        Key::G => Action::Use(Tool::Path),
        Key::L => Action::NextLayer,
        Key::H => Action::Reorient(Reorient::Mirror),
        Key::V => Action::Reorient(Reorient::UpsideDown),
        Key::R => Action::Reorient(Reorient::QuarterTurn),
        Key::Escape => Action::Escape,
        _ => return None,
    })
}

/// The keys that pan for as long as they are down.
#[derive(Default)]
pub struct HeldKeys(Vec<Key>);

impl HeldKeys {
    /// The camera movement that the held keys ask for in this frame.
    pub fn pan(&mut self, input: &InputState) -> Option<Action> {
        // Only a plain press counts, so that the S of Ctrl+S does not pan when Ctrl comes up first.
        self.0.extend(input.events.iter().filter_map(|event| match *event {
            Event::Key { key, pressed: true, repeat: false, modifiers, .. } => {
                (!modifiers.command && !modifiers.alt).then_some(key)
            }
            _ => None,
        }));
        let active = |keys: [Key; 2]| keys.iter().any(|key| self.0.contains(key));
        let axis = |back, forward| f32::from(active(forward)) - f32::from(active(back));
        let direction = [
            axis([Key::ArrowLeft, Key::A], [Key::ArrowRight, Key::D]),
            axis([Key::ArrowUp, Key::W], [Key::ArrowDown, Key::S]),
        ];
        // Released keys are dropped after they are read, because a tap can begin and end within one frame.
        self.0.retain(|&key| input.key_down(key));
        // Whole pixels keep the art sharp, and a stalled frame must not throw the camera far.
        let pixels = (PAN_SPEED * input.stable_dt.min(0.1) * input.pixels_per_point).round().max(1.0);
        (direction != [0.0; 2]).then(|| Action::Pan(direction.map(|along| f64::from(along * pixels))))
    }
}
