//! Opening a window, and explaining why none can be opened.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};
use eframe::egui::ViewportBuilder;

use super::labels;
use crate::shared::console::Message;
use crate::shared::draw::gpu::UNWANTED_FLAGS;

const NO_DISPLAY: &str = "there is no display to open a window on";
const NO_ADAPTER: &str = "no graphics adapter can draw the window";

pub fn window_options(name: &str) -> eframe::NativeOptions {
    let mut options = eframe::NativeOptions {
        viewport: ViewportBuilder::default()
            .with_title(labels::title(name, false))
            .with_app_id("tilewright")
            .with_inner_size([1280.0, 800.0])
            .with_min_inner_size([480.0, 320.0]),
        // The background must be exactly the map's colour.
        dithering: false,
        ..Default::default()
    };
    if let eframe::egui_wgpu::WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        setup.instance_descriptor.flags.remove(UNWANTED_FLAGS);
    }
    options
}

/// Runs the app that `make` gives until its window is closed. `hint` says what to do if none can be opened.
pub fn open_window<A: eframe::App + 'static>(
    options: eframe::NativeOptions,
    hint: &str,
    make: impl FnOnce(&eframe::CreationContext) -> Result<A>,
) -> Result<()> {
    let opened = Arc::new(AtomicBool::new(false));
    silence_panics_until(Arc::clone(&opened));
    let create: eframe::AppCreator = Box::new(|context| {
        opened.store(true, Ordering::Relaxed);
        Ok(Box::new(make(context)?))
    });

    let outcome = panic::catch_unwind(AssertUnwindSafe(|| eframe::run_native("tilewright", options, create)));
    let (problem, cause) = match outcome {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(eframe::Error::Wgpu(error))) => (NO_ADAPTER, error.to_string()),
        Ok(Err(eframe::Error::AppCreation(error))) => (NO_ADAPTER, error.to_string()),
        Ok(Err(error)) => (NO_DISPLAY, without_source_location(&error.to_string()).to_owned()),
        Err(payload) if opened.load(Ordering::Relaxed) => panic::resume_unwind(payload),
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
            ("the window could not be opened", text.unwrap_or("no reason was given").to_owned())
        }
    };
    bail!(Message::new(problem, [format!("cause: {cause}"), format!("hint: {hint}")]))
}

/// winit panics if a system library such as libxkbcommon-x11 is missing, which [`open_window`] reports as an error.
fn silence_panics_until(opened: Arc<AtomicBool>) {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if opened.load(Ordering::Relaxed) {
            report(info);
        }
    }));
}

/// winit's errors read "os error at FILE.rs:LINE: CAUSE", and only the cause helps a user.
fn without_source_location(message: &str) -> &str {
    let after_file = message.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
    after_file.map_or(message, |(_, cause)| cause)
}
