//! How `export` and `import` grow from the world to ten worlds side by side.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process::{self, Usage};
use crate::timing::quantile;
use crate::world_files::WorldFiles;

const ROUNDS: usize = 3;
/// The copies across and down.
const TENFOLD: [usize; 2] = [5, 2];

/// The runs of `export` on the usual world and on the large one, and then those of `import`.
pub struct Growth([Vec<Usage>; 4]);

impl Growth {
    pub fn measure(world: &WorldFiles, folder: &Path) -> Result<Self> {
        let maps = [world.path("world.toml")?, tenfold(world, &folder.join("tenfold"))?];
        let mut runs: [Vec<Usage>; 4] = Default::default();
        for at in [0, 1, 2, 3].repeat(ROUNDS) {
            let (name, output) = [("export", "out.tmx"), ("import", "out.tilewright")][at / 2];
            let (mut command, outputs) =
                (Command::new(process::tilewright()?), tempfile::tempdir_in(folder)?);
            command.arg(name).arg(&maps[at % 2]).arg("-o").arg(outputs.path().join(output));
            runs[at].push(process::usage(&command)?);
        }
        Ok(Self(runs))
    }

    /// The factor by which a quantity grows for `export`, over that for `import`.
    pub fn figure(&self, quantity: fn(&Usage) -> f64, unit: &str) -> (f64, String) {
        let [export, large_export, import, large_import] =
            self.0.each_ref().map(|runs| quantile(&mut Vec::from_iter(runs.iter().map(quantity)), 0.5));
        let note = format!(
            "export {export:.2} to {large_export:.2} {unit}, import {import:.2} to {large_import:.2} {unit}"
        );
        ((large_export / export) / (large_import / import), note)
    }
}

/// Writes a copy of the world's manifest and art, with its cells repeated.
fn tenfold(world: &WorldFiles, folder: &Path) -> Result<PathBuf> {
    fs::create_dir(folder)?;
    for entry in fs::read_dir(world.path("")?)? {
        let entry = entry?;
        fs::copy(entry.path(), folder.join(entry.file_name()))?;
    }
    for name in ["ground", "details"] {
        let (cells, [across, down]) = (world.cells(name)?, TENFOLD);
        let file = BufWriter::new(File::create(folder.join(format!("{name}.png")))?);
        let mut encoder =
            png::Encoder::new(file, (cells.width * across) as u32, (cells.height * down) as u32);
        encoder.set_color(png::ColorType::Grayscale);
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer()?;
        for row in cells.numbers.chunks(cells.width).cycle().take(cells.height * down) {
            stream.write_all(&Vec::from_iter(row.iter().map(|&number| number as u8)).repeat(across))?;
        }
        stream.finish()?;
    }
    Ok(folder.join("world.toml"))
}
