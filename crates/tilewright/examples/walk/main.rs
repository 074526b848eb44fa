//! A small game in its own winit and wgpu loop. Walk with the arrow keys or WASD, and zoom with the wheel.
//!
//! `cargo run --package tilewright --example walk --features query,wgpu30`

mod game;
mod screen;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::WindowId;

use crate::game::Game;
use crate::screen::Screen;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct App {
    game: Game,
    screen: Option<Screen>,
    held: HashSet<KeyCode>,
    last_frame: Instant,
    outcome: Result<()>,
}

impl App {
    fn frame(&mut self) -> Result<()> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let is_held = |keys: [KeyCode; 2]| f64::from(keys.iter().any(|key| self.held.contains(key)));
        let heading = [
            is_held([KeyCode::ArrowRight, KeyCode::KeyD]) - is_held([KeyCode::ArrowLeft, KeyCode::KeyA]),
            is_held([KeyCode::ArrowDown, KeyCode::KeyS]) - is_held([KeyCode::ArrowUp, KeyCode::KeyW]),
        ];
        // A long step, after a stall, could leap a stream.
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.game.update(heading, elapsed.min(Duration::from_millis(100)))?;
        screen.draw(&mut self.game)
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.outcome = result;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let opened = Screen::open(event_loop).map(|screen| self.screen = Some(screen));
        self.stop_on_error(event_loop, opened);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Focused(false) => self.held.clear(),
            WindowEvent::KeyboardInput { event, .. } => match event.physical_key {
                PhysicalKey::Code(KeyCode::Escape) => event_loop.exit(),
                PhysicalKey::Code(key) if event.state.is_pressed() => _ = self.held.insert(key),
                PhysicalKey::Code(key) => _ = self.held.remove(&key),
                PhysicalKey::Unidentified(_) => {}
            },
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / 40.0,
                };
                let zoom = self.game.camera.zoom() * 1.2f64.powf(notches);
                self.game.camera.set_zoom(zoom.clamp(0.2, 12.0));
            }
            WindowEvent::RedrawRequested => {
                let drawn = self.frame();
                self.stop_on_error(event_loop, drawn);
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.screen = None;
    }
}

fn main() -> Result<()> {
    let game = Game::new()?;
    let mut app =
        App { game, screen: None, held: HashSet::new(), last_frame: Instant::now(), outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}
