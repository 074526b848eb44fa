//! Saves that are killed or run out of room, in a child process that runs [`child`].

use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use tilewright_core::{CellRect, Difference, LayerKind, Map};
use tilewright_io::world::{Edits, SaveOptions, WorldErrorKind, WorldFile};

use crate::support::*;

const AREA: CellRect = CellRect::new(0, 0, 1024, 640);
const PATH: &str = "TILEWRIGHT_TEST_WORLD";
const EDITS: &str = "TILEWRIGHT_TEST_EDITS";
const ROOM: &str = "TILEWRIGHT_TEST_FULL_DISK";

/// Different in every edition, and more than SQLite's cache holds, so that it writes long before it commits.
fn cells(edition: u32) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(edition.into());
    AREA.cells().map(|cell| if cell.y < 128 { rng.u32(..) } else { edition + cell.y as u32 }).collect()
}

fn data(edition: u32) -> Vec<u8> {
    edition.to_le_bytes().repeat(600_000)
}

fn world(edition: u32) -> (Map, SaveOptions) {
    let mut map = Map::bounded([2, 2], AREA).unwrap();
    let cost = map.add_layer("cost", LayerKind::Numbers);
    map.layer_mut(cost).write(AREA, &cells(edition)).unwrap();
    (map, plain().data("edition", data(edition)))
}

fn first_edition() -> Place {
    let (place, (map, options)) = (Place::new(), world(0));
    WorldFile::create(&place.path, &map, &options).unwrap();
    place
}

fn edition_of(file: &WorldFile) -> u32 {
    u32::from_le_bytes(*file.data("edition").unwrap().unwrap().first_chunk().unwrap())
}

/// Which edition the file has, after checking that it has all of it.
fn whole_edition(place: &Place) -> u32 {
    let (mut file, mut read) = (place.open(), vec![0u32; 1024 * 640]);
    file.load().unwrap().layers()[0].read(AREA, &mut read).unwrap();
    let edition = edition_of(&file);
    assert!(read == cells(edition) && file.data("edition").unwrap() == Some(data(edition)));
    edition
}

fn spawn_child(shell: &str, place: &Place) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{shell} exec \"$0\" --exact crashes::child --ignored --nocapture")]);
    command.arg(env::current_exe().unwrap()).env(PATH, &place.path).stdout(Stdio::piped());
    command
}

#[test]
#[ignore = "other tests run it in a process of its own"]
fn child() {
    let Some(path) = env::var_os(PATH) else { return };
    if env::var_os(EDITS).is_some() {
        let editions = [1, 2].map(edits);
        println!("saving");
        loop {
            editions.iter().for_each(|edits| edits.save(&path).unwrap());
        }
    }
    let mut file = WorldFile::open(&path).unwrap();
    let old = file.load().unwrap();
    let (map, options) = world(edition_of(&file) + 1);
    if env::var_os(ROOM).is_none() {
        println!("saving");
        return file.save(&map, &options).unwrap();
    }
    let options = options.data("more", vec![1; 9 << 20]).replace(true);
    assert_refused(file.save(&map, &options), WorldErrorKind::Io, "the disk is full");
    assert_refused(WorldFile::create(&path, &map, &options), WorldErrorKind::Io, "the disk is full");
    // The handle still knows what the file holds.
    file.save(&old, &plain()).unwrap();
}

#[test]
fn a_killed_save_leaves_the_old_world_or_the_new() {
    kill_saves(20);
}

#[test]
#[ignore = "scripts/check-release.sh runs it"]
fn a_hundred_killed_saves_leave_the_old_world_or_the_new() {
    kill_saves(100);
}

fn kill_saves(kills: u32) {
    let (place, mut rng) = (first_edition(), fastrand::Rng::with_seed(1));
    let journal = place.path.with_extension("tilewright-journal");
    let written = || fs::metadata(&place.path).map(|it| (it.mtime(), it.mtime_nsec(), it.len())).unwrap();
    let (mut edition, mut torn, mut length) = (0, 0, Duration::ZERO);
    for round in 0..=kills {
        let (before, unwritten) = (place.bytes(), written());
        let mut child = spawn_child("", &place).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().ends_with("saving")));
        let started = Instant::now();
        if round == 0 {
            assert!(child.wait().unwrap().success());
            length = started.elapsed();
        } else if round % 2 == 0 {
            thread::sleep(length.mul_f64(rng.f64() * 1.2));
        } else {
            // Every other kill waits until the file itself is being overwritten.
            while written() == unwritten && child.try_wait().unwrap().is_none() {
                thread::sleep(Duration::from_micros(100));
            }
            thread::sleep(length.mul_f64(rng.f64().powi(3) / 4.0));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        torn += u32::from(journal.exists() && place.bytes() != before);
        let found = whole_edition(&place);
        assert!(found == edition || found == edition + 1, "round {round}");
        edition = found;
    }
    println!("{torn} kills left the file half written, and {edition} saves were completed");
    assert!(torn >= kills / 10 && edition > 0);
}

fn edits(edition: u32) -> Edits {
    let (base, mut edited, mut edits) = (small_map(), small_map(), Edits::default());
    (0..100).for_each(|x| set(&mut edited, "cost", 9 * x, x, &Named::Number(edition + x as u32)));
    edits
        .set_map("map", Difference::between(&base, &edited).unwrap())
        .set_data("edition", edition.to_le_bytes());
    edits
}

#[test]
fn saves_of_edits_that_are_killed_at_a_hundred_moments_leave_the_old_or_the_new() {
    let (place, editions, mut seen) = (Place::new(), [1, 2].map(edits), [0; 2]);
    editions[0].save(&place.path).unwrap();
    for moment in 0..100 {
        let mut child = spawn_child("", &place).env(EDITS, "1").spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().ends_with("saving")));
        // On a slow disk, the first saves take longer than any of the pauses.
        while moment % 10 == 0 && Edits::open(&place.path).unwrap() != editions[moment / 10 % 2] {}
        thread::sleep(Duration::from_micros(97 * moment as u64));
        child.kill().unwrap();
        child.wait().unwrap();
        let found = Edits::open(&place.path).unwrap();
        seen[editions.iter().position(|it| *it == found).expect("it is one of the editions")] += 1;
    }
    assert!(
        seen.iter().all(|&count| count > 0) && place.file_count() > 1,
        "no kill fell inside a save: {seen:?}"
    );
}

#[test]
fn the_journal_of_a_killed_save_does_not_reach_a_new_file_of_that_name() {
    for removed in [false, true] {
        let (place, source) = (Place::new(), first_edition());
        let unfinished = source.sql();
        let sql = "PRAGMA cache_size = 1; BEGIN; UPDATE records SET bytes = zeroblob(length(bytes))";
        unfinished.execute_batch(sql).unwrap();
        for extension in ["tilewright", "tilewright-journal"] {
            fs::copy(source.path.with_extension(extension), place.path.with_extension(extension)).unwrap();
        }
        if removed {
            fs::remove_file(&place.path).unwrap();
        }
        let (map, options) = world(5);
        WorldFile::create(&place.path, &map, &options.replace(true)).unwrap();
        assert_eq!((whole_edition(&place), place.file_count()), (5, 1));
    }
}

#[test]
fn a_full_disk_is_an_error_and_leaves_the_old_world() {
    let place = first_edition();
    let before = place.bytes();
    // In blocks of 512 or 1024 bytes, by shell: room for the old world and not for the new.
    let output = spawn_child("trap '' XFSZ; ulimit -f 8000;", &place).env(ROOM, "1").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"));
    assert_eq!((whole_edition(&place), place.file_count()), (0, 1));
    assert!(place.bytes() == before);
}
