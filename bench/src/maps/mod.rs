//! The suite `maps`: the command against Tiled's `tmxrasterizer` and against itself, each as a whole process.

mod growth;

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use image::imageops::thumbnail;

use self::growth::Growth;
use crate::corpus::MANA_WORLD_LARGE;
use crate::process;
use crate::report::{Report, Target};
use crate::timing::quantile;
use crate::world_files::WorldFiles;

/// Of 255, in a premultiplied channel, as in the corpus's own check. Qt blends in 8 bits.
const TOLERANCE: u8 = 4;
/// Of 255, in the mean colour of a square of 64 pixels. Qt samples tiles where the command averages them.
const OVERVIEW_TOLERANCE: u8 = 16;

/// The medians of one program's runs, and the picture that it wrote.
struct Outcome {
    seconds: f64,
    peak_mib: f64,
    picture: PathBuf,
}

pub fn run(world: &WorldFiles, report: &mut Report) -> Result<()> {
    let folder = tempfile::tempdir()?;

    let mut large = None;
    let mut of_large = |measure: fn(&Outcome) -> Result<f64>| {
        let [theirs, ours] = match &mut large {
            Some(outcomes) => outcomes,
            None => {
                let outcomes = race(&MANA_WORLD_LARGE.find()?, [&["--no-smoothing"], &[]], 3, folder.path())?;
                check_alike(&outcomes)?;
                large.insert(outcomes)
            }
        };
        anyhow::Ok([measure(theirs)?, measure(ours)?])
    };
    let note = |[theirs, ours]: [f64; 2], unit| {
        format!("tmxrasterizer {theirs:.2} {unit}, tilewright {ours:.2} {unit}")
    };
    report.figure("png_speedup", Target::AtLeast(5.0), || {
        of_large(|it| Ok(it.seconds)).map(|both| (both[0] / both[1], note(both, "s")))
    })?;
    report.figure("png_memory_saving", Target::AtLeast(8.0), || {
        of_large(|it| Ok(it.peak_mib)).map(|both| (both[0] / both[1], note(both, "MiB")))
    })?;
    report.figure("png_size_cost", Target::AtMost(2.0), || {
        of_large(|it| Ok(it.picture.metadata()?.len() as f64 / 1e6))
            .map(|both| (both[1] / both[0], note(both, "MB")))
    })?;
    report.figure("overview_speedup", Target::AtLeast(20.0), || {
        let options: [&[&str]; 2] = [&["--size", "1920"], &["--fit", "1920x1920"]];
        let outcomes = race(&world.path("world.tmx")?, options, 1, folder.path())?;
        check_overviews_alike(&outcomes)?;
        let both = outcomes.map(|it| it.seconds);
        Ok((both[0] / both[1], note(both, "s")))
    })?;

    let mut growth = None;
    let mut of_growth = |quantity, unit| match &growth {
        Some(growth) => Ok(Growth::figure(growth, quantity, unit)),
        None => Ok(growth.insert(Growth::measure(world, folder.path())?).figure(quantity, unit)),
    };
    report.figure("export_time_growth", Target::AtMost(1.0), || of_growth(|it| it.seconds, "s"))?;
    report.figure("export_memory_growth", Target::AtMost(1.0), || of_growth(|it| it.peak_mib, "MiB"))
}

/// Draws `map` with `tmxrasterizer` and with the command, in that order, each with its `options`. A round is
/// one run of the first and three of the second, whose shorter runs vary more.
fn race(map: &Path, options: [&[&str]; 2], rounds: usize, folder: &Path) -> Result<[Outcome; 2]> {
    let stem = map.file_stem().unwrap_or_default().display();
    let pictures = ["theirs", "ours"].map(|whose| folder.join(format!("{stem}-{whose}.png")));
    let mut programs = [Command::new("tmxrasterizer"), Command::new(process::tilewright()?)];
    programs[0].env("QT_QPA_PLATFORM", "offscreen");
    programs[0].args(options[0]).arg(map).arg(&pictures[0]);
    programs[1].args(["render", "--backend", "cpu", "--background", "none"]).args(options[1]);
    programs[1].arg(map).arg("-o").arg(&pictures[1]);

    let (mut seconds, mut mib) = ([vec![], vec![]], [vec![], vec![]]);
    for side in [0, 1, 1, 1].repeat(rounds) {
        let usage = process::usage(&programs[side])?;
        seconds[side].push(usage.seconds);
        mib[side].push(usage.peak_mib);
    }
    Ok([0, 1].map(|side| Outcome {
        seconds: quantile(&mut seconds[side], 0.5),
        peak_mib: quantile(&mut mib[side], 0.5),
        picture: pictures[side].clone(),
    }))
}

/// Compares every pixel, a row at a time.
fn check_alike(outcomes: &[Outcome; 2]) -> Result<()> {
    let [theirs, ours] = outcomes.each_ref().map(|outcome| {
        let mut decoder = png::Decoder::new(BufReader::new(File::open(&outcome.picture)?));
        decoder.set_transformations(png::Transformations::ALPHA);
        anyhow::Ok(decoder.read_info()?)
    });
    let (mut theirs, mut ours) = (theirs?, ours?);
    ensure!(theirs.info().size() == ours.info().size(), "the two pictures differ in size");
    ensure!(theirs.output_color_type() == ours.output_color_type(), "the two pictures differ in format");
    let premultiplied =
        |[r, g, b, a]: [u8; 4]| [r, g, b, 255].map(|it| (u32::from(it) * u32::from(a) / 255) as u8);
    let mut wrong = 0;
    while let (Some(theirs), Some(ours)) = (theirs.next_row()?, ours.next_row()?) {
        let pairs = theirs.data().as_chunks().0.iter().zip(ours.data().as_chunks().0);
        wrong += pairs
            .filter(|(a, b)| a != b && distance(&premultiplied(**a), &premultiplied(**b)) > TOLERANCE)
            .count();
    }
    ensure!(wrong == 0, "the two pictures differ in {wrong} pixels");
    Ok(())
}

fn check_overviews_alike([theirs, ours]: &[Outcome; 2]) -> Result<()> {
    let (theirs, ours) =
        (image::open(&theirs.picture)?.into_rgba8(), image::open(&ours.picture)?.into_rgba8());
    ensure!(theirs.dimensions() == ours.dimensions(), "the two overviews differ in size");
    let [theirs, ours] = [theirs, ours].map(|it| thumbnail(&it, it.width() / 64, it.height() / 64));
    let distance = distance(&theirs, &ours);
    ensure!(distance <= OVERVIEW_TOLERANCE, "the two overviews differ by {distance} of 255 in a mean colour");
    Ok(())
}

fn distance(a: &[u8], b: &[u8]) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0)
}
