//! Files that are damaged, cut short, foreign or newer.

use std::fs;

use tilewright_core::{CellRect, Flip, GeneratorId, Map};
use tilewright_io::world::WorldErrorKind::{self, Damaged, Newer};
use tilewright_io::world::WorldFile;

use crate::support::*;

fn saved() -> (Place, WorldFile) {
    let (place, mut map) = (Place::new(), small_map());
    for at in 0..150 {
        set(&mut map, "things", 64 * at, at, &tile("walls", 2, Flip::VERTICAL));
    }
    let options = plain().data_at("chest", CellRect::new(0, 0, 1, 1), [7; 50]);
    let file = WorldFile::create(&place.path, &map, &options).unwrap();
    (place, file)
}

/// A new file made from a map has all that the map has, so equal bytes mean equal maps.
fn canonical(file: &mut WorldFile, map: &Map) -> Vec<u8> {
    let copy = Place::new();
    file.save_as(&copy.path, map, &plain()).unwrap();
    copy.bytes()
}

#[track_caller]
fn assert_untouchable(place: &Place, kind: WorldErrorKind, words: &str) {
    let before = place.bytes();
    assert_refused(WorldFile::open(&place.path), kind, words);
    assert_refused(WorldFile::create(&place.path, &small_map(), &plain().replace(true)), kind, words);
    assert!(place.bytes() == before && place.file_count() == 1);
}

#[test]
fn a_flipped_bit_is_an_error_or_changes_nothing() {
    let (place, mut file) = saved();
    let (sound, map) = (place.bytes(), file.load().unwrap());
    let expected = canonical(&mut file, &map);
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(1), 0);
    // The header and the start of every page, then bytes that hold something.
    let starts = (0..108).chain((4096..sound.len()).filter(|at| at % 4096 < 16));
    let used: Vec<usize> = (0..sound.len()).filter(|&at| sound[at] != 0).collect();
    let anywhere: Vec<usize> = (0..1500).map(|_| used[rng.usize(..used.len())]).collect();
    for at in starts.chain(anywhere) {
        let mut bytes = sound.clone();
        bytes[at] ^= 1 << rng.u8(..8);
        fs::write(&place.path, &bytes).unwrap();
        match WorldFile::open(&place.path) {
            Ok(mut file) => {
                let map = file.load().unwrap();
                assert!(canonical(&mut file, &map) == expected, "byte {at}");
            }
            Err(error) => {
                assert!([Damaged, Newer].contains(&error.kind()), "byte {at}: {error}");
                refused += 1;
            }
        }
        assert!(place.bytes() == bytes, "byte {at}");
    }
    // The rest hit bytes that SQLite no longer uses.
    assert!(refused > 1000, "{refused}");
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let (place, _) = saved();
    let sound = place.bytes();
    for length in (1..sound.len()).step_by(509).chain([100, 4096, sound.len() - 4096, sound.len() - 1]) {
        fs::write(&place.path, &sound[..length]).unwrap();
        assert_untouchable(&place, Damaged, "damaged");
    }
    fs::write(&place.path, []).unwrap();
    assert_refused(WorldFile::open(&place.path), Damaged, "not a world file");
}

#[test]
fn records_that_are_lost_moved_or_changed_are_noticed() {
    for (sql, words) in [
        ("DELETE FROM records WHERE kind = 2 AND x = 7", "records are missing"),
        ("DELETE FROM records WHERE kind = 3", "records are missing"),
        ("DELETE FROM records WHERE kind = 0", "description is missing"),
        ("UPDATE records SET y = 99 WHERE kind = 2 AND x = 7", "block of cells fails its checksum"),
        ("UPDATE records SET bytes = x'00' WHERE kind = 1", "image fails its checksum"),
        ("UPDATE records SET bytes = 5 WHERE kind = 3", "damaged"),
        ("CREATE TRIGGER t AFTER UPDATE ON records BEGIN DELETE FROM records; END", "not those of a world"),
    ] {
        let (place, _) = saved();
        place.sql().execute_batch(sql).unwrap();
        assert_untouchable(&place, Damaged, words);
    }
}

#[test]
fn a_file_that_is_damaged_while_a_handle_has_it_is_not_saved_to() {
    let (place, mut file) = saved();
    let map = file.load().unwrap();
    place.sql().execute_batch("UPDATE records SET bytes = x'00' WHERE kind = 2 AND x = 7").unwrap();
    // Some file systems keep coarse times.
    fs::File::options().write(true).open(&place.path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let before = place.bytes();
    assert_refused(file.save(&map, &plain().data("new", [1])), Damaged, "fails its checksum");
    assert!(place.bytes() == before);
}

#[test]
fn a_newer_file_is_refused_even_by_a_handle_that_was_open() {
    let (place, mut file) = saved();
    place.sql().execute_batch("PRAGMA user_version = 3; CREATE TABLE later (a)").unwrap();
    assert_refused(file.save(&small_map(), &plain()), Newer, "its format is 3");
    assert_untouchable(&place, Newer, "a newer version of Tilewright");
}

#[test]
fn other_files_are_not_taken_for_worlds() {
    let place = Place::new();
    place.sql().execute_batch("PRAGMA user_version = 1; CREATE TABLE records (a)").unwrap();
    assert_untouchable(&place, Damaged, "not a world file");
    fs::write(&place.path, "tile_size = 16\n".repeat(99)).unwrap();
    assert_untouchable(&place, Damaged, "not a world file");
}

#[test]
fn no_control_character_of_a_file_reaches_a_message() {
    const NAME: &str = "a\u{1b}[2J\r\nerror: \u{9b}forged";
    let (place, mut map) = (Place::new(), map_with(&[], &[NAME]));
    set(&mut map, "ground", 0, 0, &terrain(NAME));
    let with_generator = Place::new();
    place.create(&map);
    with_generator.create(&with_meadow(small_map(), GeneratorId::new(NAME, 1, 1)));
    for error in [
        place.open().load_into(&mut small_map()).unwrap_err(),
        with_generator.open().load_into(&mut small_map()).unwrap_err(),
        WorldFile::create(Place::new().path, &map, &plain().link_terrain(NAME, NAME)).unwrap_err(),
        WorldFile::open(NAME).unwrap_err(),
    ] {
        let message = error.to_string();
        assert!(message.contains("forged") && !message.contains(char::is_control), "{message:?}");
    }
}
