//! Full and incremental saves, the game's data, links, and handles that share a file.

use std::time::{Duration, Instant};
use std::{fs, thread};

use tilewright_core::{CellRect, Flip, LayerKind, Map, TilesetOptions};
use tilewright_io::world::WorldErrorKind::{AlreadyExists, Conflict, Invalid, Io, Mismatch, NotFound};
use tilewright_io::world::{SaveOptions, WorldFile};

use crate::support::*;

const AREA: CellRect = CellRect::new(-700, -300, 4000, 2200);

fn noisy_map() -> (Map, Vec<u32>) {
    let mut map = Map::bounded([2, 2], AREA).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let noise =
        |cell: tilewright_core::Cell| if cell.y < -200 { rng.u32(..) } else { (cell.x / 23 + cell.y) as u32 };
    let (cost, cells) =
        (map.add_layer("cost", LayerKind::Numbers), AREA.cells().map(noise).collect::<Vec<_>>());
    map.layer_mut(cost).write(AREA, &cells).unwrap();
    (map, cells)
}

#[test]
fn a_large_map_comes_back_and_a_small_change_writes_little() {
    let (place, (mut map, mut cells)) = (Place::new(), noisy_map());
    let mut file = place.create(&map);
    let before = place.bytes();
    file.save(&map, &plain()).unwrap();
    assert!(place.bytes() == before, "a save without a change writes nothing");

    set(&mut map, "cost", -700, 0, &Named::Number(77));
    cells[300 * 4000] = 77;
    let snapshot = map.clone();
    std::thread::spawn(move || file.save(&snapshot, &plain())).join().unwrap().unwrap();
    let after = place.bytes();
    let pages = after.chunks(4096).zip(before.chunks(4096)).filter(|(new, old)| new != old).count();
    assert!(pages < 8 && before.len() > 400 * 4096, "{pages} pages of {} bytes", before.len());

    let (loaded, mut read) = (place.load(), vec![0u32; cells.len()]);
    loaded.layers()[0].read(AREA, &mut read).unwrap();
    assert!(read == cells);
    assert_eq!((loaded.bounds(), loaded.start()), (Some(AREA), map.start()));
    assert_eq!(place.file_count(), 1);
}

#[test]
fn an_undo_takes_cells_layers_and_art_out_of_the_file() {
    let (place, mut map) = (Place::new(), small_map());
    let (earlier, mut file) = (map.clone(), place.create(&map));
    add_art(&mut map, &[("signs", 2)], &["lava"]);
    map.add_layer("roofs", LayerKind::Tiles);
    set(&mut map, "roofs", 1, 1, &tile("signs", 1, Flip::NONE));
    set(&mut map, "ground", 1, 1, &terrain("lava"));
    file.save(&map, &plain()).unwrap();
    assert_eq!(get(&place.load(), "roofs", 1, 1), tile("signs", 1, Flip::NONE));
    assert_eq!([place.records(1), place.records(2)], [6, 2]);

    file.save(&earlier, &plain()).unwrap();
    assert_eq!(place.load().layers().len(), 3);
    assert_eq!([place.records(1), place.records(2)], [4, 0]);
}

#[test]
fn game_data_is_found_by_key_or_area_and_follows_a_new_name() {
    let (place, map) = (Place::new(), small_map());
    let options = plain()
        .data("player'; --", [1, 2])
        .data("", [])
        .data_at("chest", CellRect::new(-5, -5, 5, 5), [3])
        .data_at("camp", CellRect::new(-1, -1, 9, 9), [4]);
    WorldFile::create(&place.path, &map, &options).unwrap();
    let mut file = place.open();
    let found = |file: &WorldFile, x, y| file.data_in(CellRect::new(x, y, 1, 1)).unwrap();
    assert_eq!(file.data("").unwrap(), Some(vec![]));
    assert_eq!(file.data("nobody").unwrap(), None);
    assert_eq!(found(&file, -1, -1), [("camp".into(), vec![4]), ("chest".into(), vec![3])]);
    assert_eq!(found(&file, 0, 0), [("camp".into(), vec![4])]);

    let map = file.load().unwrap();
    file.save(&map, &plain().remove_data("camp").data_at("chest", CellRect::new(50, 50, 1, 1), [5])).unwrap();
    let copy = Place::new();
    file.save_as(&copy.path, &map, &plain().remove_data("")).unwrap();
    assert_eq!(file.path(), copy.path);
    for file in [file, place.open(), copy.open()] {
        assert_eq!(file.data("player'; --").unwrap(), Some(vec![1, 2]));
        assert_eq!(found(&file, -1, -1), []);
        assert_eq!(found(&file, 50, 50), [("chest".into(), vec![5])]);
        assert_eq!(file.data("").unwrap().is_some(), file.path() == place.path);
    }
}

#[test]
fn a_linked_image_is_read_from_beside_the_file() {
    let (place, mut map) = (Place::new(), map_with(&[("props", 4)], &[]));
    let png = place.folder.path().join("props.png");
    let paint = |tiles: u32| {
        image::save_buffer(&png, picture(2, 2 * tiles, 7).rgba(), 2, 2 * tiles, image::ColorType::Rgba8)
            .unwrap();
    };
    let link = |name, path| WorldFile::create(&place.path, &map, &plain().link_tileset(name, path));
    assert_refused(link("props", "props.png"), Invalid, "props.png: file not found");
    paint(4);
    assert_refused(link("prop", "props.png"), Invalid, "no such tileset");
    assert_refused(link("props", png.to_str().unwrap()), Invalid, "not a relative path");
    let mut file = link("props", "props.png").unwrap();
    set(&mut map, "things", 0, 0, &tile("props", 3, Flip::NONE));
    file.save(&map, &plain()).unwrap();
    assert_eq!(place.records(1), 0);

    paint(6);
    assert_eq!(*place.load().tilesets()[0].image().unwrap(), picture(2, 12, 7));
    paint(3);
    assert_refused(place.open().load(), Mismatch, "index 3 of tileset \"props\"");
    fs::remove_file(&png).unwrap();
    assert_refused(place.open().load(), Mismatch, "props.png: file not found");
    place.open().load_into(&mut map).unwrap();
}

#[test]
fn an_image_that_is_used_twice_is_stored_once() {
    let (place, mut map) = (Place::new(), Map::new([2, 2]).unwrap());
    for name in ["a", "b"] {
        map.add_tileset(name, &picture(4, 4, 0), &TilesetOptions::default()).unwrap();
    }
    place.create(&map);
    assert_eq!((place.records(1), place.load().tilesets().len()), (1, 2));
}

#[test]
fn a_handle_does_not_save_over_what_it_has_not_seen() {
    let (place, mut ours) = (Place::new(), small_map());
    let mut first = place.create(&ours);
    let mut second = place.open();
    assert_refused(second.save(&ours, &plain()), Invalid, "must be loaded");
    let mut theirs = second.load().unwrap();
    set(&mut theirs, "cost", 0, 0, &Named::Number(2));
    second.save(&theirs, &plain()).unwrap();

    set(&mut ours, "cost", 500, 0, &Named::Number(1));
    assert_refused(first.save(&ours, &plain()), Conflict, "something else has saved");
    assert_eq!(get(&place.load(), "cost", 500, 0), Named::Nothing);
    first.load_into(&mut ours).unwrap();
    assert_eq!(get(&ours, "cost", 0, 0), Named::Number(2));
    first.save(&ours, &plain()).unwrap();

    WorldFile::create(&place.path, &small_map(), &plain().replace(true)).unwrap();
    assert_refused(first.save(&ours, &plain()), Conflict, "something else has saved");
}

#[test]
fn racing_handles_lose_no_save_that_succeeded() {
    let place = Place::new();
    place.create(&small_map());
    let race = |row: i32| {
        let (mut file, mut saved) = (place.open(), 0);
        while saved < 10 {
            let mut map = file.load().unwrap();
            set(&mut map, "cost", 40 * saved, row, &Named::Number(1));
            match file.save(&map, &plain()) {
                Ok(()) => saved += 1,
                refused => assert_refused(refused, Conflict, ""),
            }
        }
    };
    std::thread::scope(|scope| (0..3).for_each(|row| drop(scope.spawn(move || race(row)))));
    let map = place.load();
    assert!((0..30).all(|at| get(&map, "cost", at / 3 * 40, at % 3) == Named::Number(1)));
}

/// Another program, in the middle of reading.
fn reader(place: &Place) -> rusqlite::Connection {
    let reader = place.sql();
    reader.execute_batch("BEGIN").unwrap();
    reader.query_row("SELECT count(*) FROM records", [], |_| Ok(())).unwrap();
    reader
}

/// Three times what SQLite's cache holds, in several records.
fn much_data() -> SaveOptions {
    (0..6).fold(plain(), |options, key| options.data(&key.to_string(), vec![key; 1 << 20]))
}

#[test]
fn a_large_save_waits_for_a_reader_before_its_first_record() {
    let (place, map) = (Place::new(), small_map());
    let (mut file, reader) = (place.create(&map), reader(&place));
    let saving = thread::spawn(move || file.save(&map, &much_data()));
    // A save that waits keeps new readers out.
    let latecomer = place.sql();
    latecomer.busy_timeout(Duration::ZERO).unwrap();
    while latecomer.query_row("SELECT count(*) FROM records", [], |_| Ok(())).is_ok() {
        assert!(!saving.is_finished());
        thread::sleep(Duration::from_millis(1));
    }
    assert_eq!(place.file_count(), 1, "it has begun a journal");
    drop(reader);
    saving.join().unwrap().unwrap();
    assert_eq!(place.open().data("5").unwrap(), Some(vec![5; 1 << 20]));
}

#[test]
#[ignore = "scripts/check-release.sh runs it"]
fn a_large_save_gives_up_on_a_reader_after_ten_seconds() {
    let (place, map) = (Place::new(), small_map());
    let (mut file, _reader, started) = (place.create(&map), reader(&place), Instant::now());
    assert_refused(file.save(&map, &much_data()), Conflict, "keeps the file locked");
    assert!((10..15).contains(&started.elapsed().as_secs()), "{:?}", started.elapsed());
}

#[test]
fn paths_that_will_not_do_are_named() {
    let (place, map) = (Place::new(), small_map());
    assert_refused(WorldFile::open(&place.path), NotFound, "world.tilewright: file not found");
    assert_refused(WorldFile::open(place.folder.path()), Invalid, "not a regular file");
    assert_refused(
        WorldFile::create(place.path.join("below"), &map, &plain()),
        Io,
        "its folder does not exist",
    );
    let mut file = place.create(&map);
    assert_refused(WorldFile::create(&place.path, &map, &plain()), AlreadyExists, "exists already");
    fs::remove_file(&place.path).unwrap();
    assert_refused(file.save(&map, &plain()), NotFound, "file not found");
    assert_eq!(place.file_count(), 0);
}
