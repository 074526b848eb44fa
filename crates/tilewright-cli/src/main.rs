//! The `tilewright` command.

mod args;
mod canvas;
mod import;
mod info;
mod progress;
mod render;
mod viewer;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use tilewright::Map;
use tilewright::world::{WorldErrorKind, WorldFile};

use crate::args::Command;

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Render(args) => render::run(&args),
        Command::View { map } => {
            open(&map).and_then(|opened| viewer::run(opened.map, opened.file, &map.to_string_lossy()))
        }
        Command::Info { map, json } => open(&map).and_then(|opened| info::run(&opened.map, json)),
        Command::Import(args) => import::run(&args),
    };
    if let Err(error) = &result {
        eprintln!("error: {error:#}");
    }
    ExitCode::from(u8::from(result.is_err()))
}

/// The `MAP` of a command.
struct Opened {
    map: Map,
    /// Where the map came from, if that was a world file. It knows its path, and is ready to save to.
    file: Option<WorldFile>,
    /// What [`open`] has warned of.
    warnings: Vec<String>,
}

/// Opens the `MAP` of any command.
fn open(path: &Path) -> Result<Opened> {
    let spinner = progress::spinner(format!("Loading {}", path.display()));
    let plain = |map| Opened { map, file: None, warnings: Vec::new() };
    let opened = if path.as_os_str() == "demo" {
        plain(tilewright_demo::map())
    } else if args::names_a_world(path) {
        open_world(path)?
    } else {
        // The error's own text is complete, so its causes are left out.
        plain(tilewright::load(path).map_err(|error| anyhow::anyhow!("{error}"))?)
    };
    drop(spinner);
    opened.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(opened)
}

fn open_world(path: &Path) -> Result<Opened> {
    let mut file = WorldFile::open(path)?;
    let mut warnings = Vec::new();
    if let Some(id) = file.generator_id().cloned() {
        // The demo's is the only generator at hand.
        let mut demo = tilewright_demo::map();
        match file.load_into(&mut demo) {
            Ok(()) => return Ok(Opened { map: demo, file: Some(file), warnings }),
            Err(error) if error.kind() != WorldErrorKind::Mismatch => return Err(error.into()),
            Err(error) if demo.generator_id() == Some(&id) => warnings.push(error.to_string()),
            Err(_) => {}
        }
        warnings.push(format!(
            "{}: the land is missing, and only the edits are there: it is made by generator {:?} (version {}, \
             seed {})",
            path.display(),
            id.name(),
            id.version(),
            id.seed()
        ));
    }
    Ok(Opened { map: file.load()?, file: Some(file), warnings })
}
