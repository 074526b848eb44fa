//! Files that another program has put in WAL mode, and the logs that it leaves beside them.

use std::fs;
use std::path::PathBuf;

use rusqlite::Connection;
use tilewright_core::Map;
use tilewright_io::world::WorldErrorKind::Conflict;
use tilewright_io::world::WorldFile;

use crate::support::*;

fn edition(number: u32) -> Map {
    let mut map = small_map();
    set(&mut map, "cost", 0, 0, &Named::Number(number));
    map
}

#[track_caller]
fn assert_edition(place: &Place, number: u32) {
    assert_eq!(get(&place.load(), "cost", 0, 0), Named::Number(number));
}

fn beside(place: &Place, suffix: &str) -> PathBuf {
    place.path.with_extension(format!("tilewright{suffix}"))
}

/// A file of edition 1 and a log of edition 2, and the program that has them open.
fn open_in_wal_mode() -> (Place, Connection) {
    let (place, newer) = (Place::new(), Place::new());
    place.create(&edition(1));
    newer.create(&edition(2));
    let program = place.sql();
    program.pragma_update(None, "journal_mode", "WAL").unwrap();
    program.execute("ATTACH ?1 AS newer", [newer.path.to_str()]).unwrap();
    program
        .execute_batch(
            "DELETE FROM main.records; INSERT INTO main.records SELECT * FROM newer.records; DETACH newer",
        )
        .unwrap();
    (place, program)
}

/// As that program leaves them if it is killed.
fn left_in_wal_mode() -> Place {
    let (place, (source, _program)) = (Place::new(), open_in_wal_mode());
    for suffix in ["", "-wal"] {
        fs::copy(beside(&source, suffix), beside(&place, suffix)).unwrap();
    }
    // Windows does not let a live index be copied, and SQLite makes a dead one anew.
    fs::write(beside(&place, "-shm"), [0; 32768]).unwrap();
    place
}

#[test]
fn a_log_does_not_reach_the_file_that_replaces_its_own() {
    let fates: [fn(&Place); 3] =
        [|_| (), |place| fs::remove_file(&place.path).unwrap(), |place| fs::write(&place.path, []).unwrap()];
    for fate in fates {
        let place = left_in_wal_mode();
        fate(&place);
        let mut file =
            WorldFile::create(&place.path, &edition(3), &plain().replace(place.path.exists())).unwrap();
        assert_eq!(place.file_count(), 1);
        assert_edition(&place, 3);
        file.save(&edition(4), &plain()).unwrap();
        assert_edition(&place, 4);
    }
}

#[test]
fn a_log_does_not_reach_a_backup_that_is_copied_over_its_file() {
    let (place, backup) = (left_in_wal_mode(), Place::new());
    backup.create(&edition(3));
    fs::copy(&backup.path, &place.path).unwrap();
    assert_edition(&place, 3);
    assert!(place.bytes() == backup.bytes() && place.file_count() == 1);
}

#[test]
fn what_a_log_holds_is_loaded_and_a_save_makes_one_file_of_the_two() {
    let place = left_in_wal_mode();
    let mut file = place.open();
    let map = file.load().unwrap();
    assert_eq!(get(&map, "cost", 0, 0), Named::Number(2));
    file.save(&map, &plain().data("player", [7])).unwrap();
    assert_edition(&place, 2);
    assert_eq!((place.open().data("player").unwrap(), place.file_count()), (Some(vec![7]), 1));
}

#[test]
fn a_file_that_is_open_in_wal_mode_is_saved_to_but_not_replaced() {
    let (place, program) = open_in_wal_mode();
    let replace = || WorldFile::create(&place.path, &edition(4), &plain().replace(true));
    assert_refused(replace(), Conflict, "another program has the file open");
    assert_edition(&place, 2);

    let mut file = place.open();
    file.load().unwrap();
    file.save(&edition(3), &plain()).unwrap();
    assert_edition(&place, 3);
    drop(program);
    assert_edition(&place, 3);
    replace().unwrap();
    assert_edition(&place, 4);
}
