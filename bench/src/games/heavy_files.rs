//! Small files that could cost far more than what they draw, each against a twin that lacks the one hard feature.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use fastrand::Rng;
use image::{GrayImage, RgbImage};
use serde_json::json;
use tempfile::TempDir;

use crate::process;
use crate::timing::quantile;

const MAPS: usize = 50;
const SMALL_TILESETS: usize = 12;
const ROUNDS: usize = 3;

/// Every map has one large tileset and two small ones, which in `mixed.world` differ from map to map.
pub fn shared_art_cost() -> Result<(f64, String)> {
    let mut folder = Folder::new()?;
    let small: Vec<_> = (0..SMALL_TILESETS).map(|number| format!("small{number}")).collect();
    folder.tileset("big", 2048)?;
    small.iter().try_for_each(|name| folder.tileset(name, 128))?;
    let cells = folder.cells();
    for world in ["mixed", "same"] {
        let mut maps = Vec::new();
        for number in 0..MAPS {
            let (name, mut order) = (format!("{world}{number}.tmx"), Vec::from_iter(&small));
            if world == "mixed" {
                folder.rng.shuffle(&mut order);
            }
            folder.write(&name, &tmx(&["big", order[0], order[1]], &cells, false))?;
            maps.push(json!({ "fileName": name, "x": number % 10 * 256, "y": number / 10 * 256 }));
        }
        folder.write(&format!("{world}.world"), &json!({ "type": "world", "maps": maps }).to_string())?;
    }

    let (mut worst, mut notes) = (0.0, Vec::new());
    for backend in ["cpu", "gpu"] {
        let peak = |world| {
            let output = tempfile::tempdir()?;
            let command = folder.command("render", world, &["--backend", backend], output.path())?;
            anyhow::Ok(process::usage(&command)?.peak_mib)
        };
        let (mixed, same) = (peak("mixed.world")?, peak("same.world")?);
        worst = f64::max(worst, mixed / same);
        notes.push(format!("{backend}: {mixed:.0} MiB over {same:.0}"));
    }
    Ok((worst, notes.join(", ")))
}

/// In CPU time, with the CPU back end.
pub fn heavy_files_cost() -> Result<(f64, String)> {
    const CPU: &[&str] = &["--backend", "cpu"];
    const FAR: &[&str] = &["--backend", "cpu", "--fit", "64x64"];
    let mut folder = Folder::new()?;
    folder.tileset("small", 128)?;
    write_chunks(&mut folder)?;
    write_terrains(&mut folder)?;
    write_uniform(&folder)?;

    let (mut worst, mut notes) = (0.0, Vec::new());
    for pair in [
        [("tiles", "sparse.tmx", &[][..]), ("tiles", "adjacent.tmx", &[])],
        [("render", "noise.toml", CPU), ("render", "rounded.toml", CPU)],
        [("render", "uniform.toml", FAR), ("info", "uniform.toml", &[])],
    ] {
        let mut seconds = [vec![], vec![]];
        for side in [0, 1].repeat(ROUNDS) {
            // A new folder, or `tiles` would find its work done.
            let (output, (subcommand, map, options)) = (tempfile::tempdir()?, pair[side]);
            seconds[side].push(process::cpu_seconds(&folder.command(
                subcommand,
                map,
                options,
                output.path(),
            )?)?);
        }
        let [heavy, twin] = seconds.map(|mut seconds| quantile(&mut seconds, 0.5));
        worst = f64::max(worst, heavy / twin);
        notes.push(format!("{}: {:.2} ({heavy:.3} s over {twin:.3})", pair[0].1, heavy / twin));
    }
    Ok((worst, notes.join(", ")))
}

/// Two chunks of an infinite map, far apart and side by side.
fn write_chunks(folder: &mut Folder) -> Result<()> {
    let cells = folder.cells();
    for (name, second) in [("sparse.tmx", [10240, 10240]), ("adjacent.tmx", [16, 0])] {
        let chunks = [[0, 0], second]
            .map(|[x, y]| format!(r#"<chunk x="{x}" y="{y}" width="16" height="16">{cells}</chunk>"#));
        folder.write(name, &tmx(&["small"], &chunks.concat(), true))?;
    }
    Ok(())
}

/// 4x4 cells of the first of eight terrains with noisy edges, and of a lone rounded one, all from one large texture.
fn write_terrains(folder: &mut Folder) -> Result<()> {
    folder.picture("texture.png", 512)?;
    folder.write("ones.csv", &"1,1,1,1\n".repeat(4))?;
    for (style, count) in [("noise", 8), ("rounded", 1)] {
        let terrains = String::from_iter((0..count).map(|seed| {
            let edge = format!("{{ style = '{style}', seed = {seed} }}");
            format!("[[terrain]]\nname = 'terrain{seed}'\nimage = 'texture.png'\nedge = {edge}\n")
        }));
        let layer = "[[layer]]\nname = 'ground'\nterrain = 'ones.csv'\n";
        folder.write(&format!("{style}.toml"), &format!("tile_size = 64\n{terrains}{layer}"))?;
    }
    Ok(())
}

/// An isometric map with one tile in all of its 16384x16384 cells.
fn write_uniform(folder: &Folder) -> Result<()> {
    GrayImage::from_pixel(16384, 16384, [1].into()).save(folder.files.path().join("uniform.png"))?;
    let layer = "[[layer]]\nname = 'ground'\ntiles = 'uniform.png'\ntileset = 'small.png'\n";
    folder.write("uniform.toml", &format!("tile_size = [32, 16]\ngrid = {{ kind = 'isometric' }}\n{layer}"))
}

/// A map of one layer, whose `data` is CSV.
fn tmx(tilesets: &[&str], data: &str, is_infinite: bool) -> String {
    let reference =
        |(number, name)| format!(r#"<tileset firstgid="{}" source="{name}.tsx"/>"#, 1 + 20_000 * number);
    let (tilesets, infinite) =
        (String::from_iter(tilesets.iter().enumerate().map(reference)), u8::from(is_infinite));
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="16" height="16" tilewidth="16" tileheight="16"
 infinite="{infinite}">{tilesets}<layer name="ground" width="16" height="16"><data encoding="csv">{data}</data></layer></map>"#
    )
}

/// A temporary folder of inputs.
struct Folder {
    files: TempDir,
    rng: Rng,
}

impl Folder {
    fn new() -> Result<Self> {
        Ok(Self { files: tempfile::tempdir()?, rng: Rng::with_seed(1) })
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        Ok(std::fs::write(self.files.path().join(name), text)?)
    }

    /// A square of random, opaque pixels.
    fn picture(&mut self, name: &str, side: u32) -> Result<()> {
        let mut picture = RgbImage::new(side, side);
        self.rng.fill(&mut picture);
        Ok(picture.save(self.files.path().join(name))?)
    }

    fn tileset(&mut self, name: &str, side: u32) -> Result<()> {
        self.picture(&format!("{name}.png"), side)?;
        let image = format!(r#"<image source="{name}.png"/>"#);
        let tileset = format!(r#"<tileset name="{name}" tilewidth="16" tileheight="16">{image}</tileset>"#);
        self.write(&format!("{name}.tsx"), &tileset)
    }

    /// 16x16 random tiles of a map's first tileset, as CSV.
    fn cells(&mut self) -> String {
        Vec::from_iter((0..16 * 16).map(|_| self.rng.u32(1..=16).to_string())).join(",")
    }

    /// The command on one of the inputs. What it writes goes into the folder `output`.
    fn command(&self, subcommand: &str, map: &str, options: &[&str], output: &Path) -> Result<Command> {
        let mut command = Command::new(process::tilewright()?);
        command.arg(subcommand).arg(self.files.path().join(map)).args(options);
        match subcommand {
            "render" => command.arg("-o").arg(output.join("map.png")),
            "tiles" => command.arg("-o").arg(output.join("tiles")),
            _ => &mut command,
        };
        Ok(command)
    }
}
