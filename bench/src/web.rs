//! The suite `web`: the size of the example, and `tiles` against `render`, each as a whole process.

use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::corpus::MANA_WORLD_LARGE;
use crate::process;
use crate::report::{Report, Target};
use crate::timing::{quantile, ratio};

/// Where `scripts/web.sh` leaves the example.
const SITE: &str = "target/web/site";
const ROUNDS: usize = 5;

pub fn run(report: &mut Report) -> Result<()> {
    report.figure("wasm_gzip_mb", Target::AtMost(2.0), || {
        let (mut plain, mut packed) = (0, 0);
        for entry in std::fs::read_dir(SITE).context(SITE)? {
            let path = entry?.path();
            if path.extension().is_some_and(|it| ["wasm", "js", "html"].map(OsStr::new).contains(&it)) {
                let (bytes, mut gzip) =
                    (std::fs::read(path)?, GzEncoder::new(Vec::new(), Compression::best()));
                gzip.write_all(&bytes)?;
                (plain, packed) = (plain + bytes.len(), packed + gzip.finish()?.len());
            }
        }
        ensure!(plain > 0, "{SITE} is empty");
        Ok((
            packed as f64 / 1e6,
            format!("module, scripts and page; {:.2} MB before gzip", plain as f64 / 1e6),
        ))
    })?;
    report.figure("tiles_over_render", Target::AtMost(3.0), || {
        let (map, mut times) = (MANA_WORLD_LARGE.find()?, [vec![], vec![]]);
        for _ in 0..ROUNDS {
            // A new folder, or `tiles` would find its work done.
            let folder = tempfile::tempdir()?;
            times[0].push(milliseconds("tiles", &map, &folder.path().join("tiles"))?);
            times[1].push(milliseconds("render", &map, &folder.path().join("map.png"))?);
        }
        let [tiles, render] = times.map(|mut times| quantile(&mut times, 0.5));
        Ok(ratio(("tiles", tiles), ("render", render)))
    })
}

fn milliseconds(subcommand: &str, map: &Path, output: &Path) -> Result<f64> {
    let mut command = Command::new(process::tilewright()?);
    let start = Instant::now();
    let outcome = command.arg(subcommand).arg(map).arg("-o").arg(output).output()?;
    ensure!(outcome.status.success(), "{command:?}: {}", String::from_utf8_lossy(&outcome.stderr));
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}
