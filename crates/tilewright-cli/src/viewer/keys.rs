//! What the keys do.

use std::f64::consts::{SQRT_2, TAU};

use eframe::egui::{Context, Event, FocusDirection, InputState, Key, Modifiers};

/// In points a second.
const PAN_SPEED: f32 = 900.0;
const TURN_STEP: f64 = TAU / 24.0;

/// The keys and their meanings, as the panel lists them.
pub const HELP: [(&str, &str); 9] = [
    ("Drag, arrows, WASD", "Pan"),
    ("Wheel, pinch, + / −", "Zoom"),
    ("Q / E", "Rotate"),
    ("1 or 0", "1:1, upright"),
    ("F", "Fit the map"),
    ("Home", "Back to the start"),
    ("N", "Nearest or smooth"),
    ("Tab", "Hide this panel"),
    ("Esc, Ctrl+Q", "Quit"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Moves the camera by screen pixels.
    Pan([f64; 2]),
    Zoom(f64),
    /// Turns the picture clockwise by radians.
    Turn(f64),
    ActualSize,
    Fit,
    GoToStart,
    ToggleFilter,
    TogglePanel,
    Quit,
}

/// What the keys ask for in this frame.
pub fn actions(context: &Context) -> Vec<Action> {
    // egui would otherwise walk the panel's widgets with Tab and the arrows.
    context.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    let (mut actions, pan): (Vec<_>, _) = context.input(|input| {
        let pressed = input.events.iter().filter_map(|event| match *event {
            Event::Key { key, pressed: true, repeat, modifiers, .. } => action_of(key, modifiers, repeat),
            _ => None,
        });
        (pressed.collect(), pan(input))
    });
    if let Some(pan) = pan {
        actions.push(pan);
        // A held key sends too few events to move smoothly by.
        context.request_repaint();
    }
    actions
}

fn action_of(key: Key, modifiers: Modifiers, repeat: bool) -> Option<Action> {
    if modifiers.command || modifiers.alt {
        return (modifiers.command && key == Key::Q).then_some(Action::Quit);
    }
    Some(match key {
        Key::Plus | Key::Equals => Action::Zoom(SQRT_2),
        Key::Minus => Action::Zoom(SQRT_2.recip()),
        Key::Q => Action::Turn(-TURN_STEP),
        Key::E => Action::Turn(TURN_STEP),
        _ if repeat => return None,
        Key::Num0 | Key::Num1 => Action::ActualSize,
        Key::F => Action::Fit,
        Key::Home => Action::GoToStart,
        Key::N => Action::ToggleFilter,
        Key::Tab => Action::TogglePanel,
        Key::Escape => Action::Quit,
        _ => return None,
    })
}

fn pan(input: &InputState) -> Option<Action> {
    // A tap can begin and end within one frame.
    let active = |keys: [Key; 2]| keys.into_iter().any(|key| input.key_down(key) || input.key_pressed(key));
    let axis = |back, forward| f32::from(active(forward)) - f32::from(active(back));
    let direction = [
        axis([Key::ArrowLeft, Key::A], [Key::ArrowRight, Key::D]),
        axis([Key::ArrowUp, Key::W], [Key::ArrowDown, Key::S]),
    ];
    // Whole pixels keep the art sharp, and a stalled frame must not throw the camera far.
    let pixels = (PAN_SPEED * input.stable_dt.min(0.1) * input.pixels_per_point).round().max(1.0);
    let wanted = direction != [0.0; 2] && !input.modifiers.command && !input.modifiers.alt;
    wanted.then(|| Action::Pan(direction.map(|along| f64::from(along * pixels))))
}
