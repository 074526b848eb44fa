//! Tilewright in a browser. The scripts in `page` own the events, the frame loop and the storage, and call a
//! [`game::Game`] and the [`screen::Screen`] that shows it.

mod fetch;
mod game;
mod screen;
mod stroke;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| log_error(panic)));
}

fn log_error<E: std::fmt::Display>(error: E) {
    web_sys::console::error_1(&error.to_string().into());
}
