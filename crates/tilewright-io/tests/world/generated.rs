//! Worlds whose land comes from a generator.

use tilewright_core::{CellRect, GeneratorId, Map};
use tilewright_io::world::WorldErrorKind::Mismatch;

use crate::support::*;

const HOME: CellRect = CellRect::new(0, 0, 300, 100);

fn meadow() -> Map {
    with_meadow(small_map(), meadow_id())
}

fn edited_meadow() -> Map {
    let mut map = meadow();
    stream(&mut map, HOME);
    set(&mut map, "ground", 1, 0, &terrain("water"));
    set(&mut map, "ground", 2, 0, &Named::Nothing);
    set(&mut map, "ground", i32::MIN, i32::MAX, &Named::Nothing);
    map
}

#[track_caller]
fn assert_edited(map: &mut Map, land: Named) {
    assert_eq!(get(map, "ground", 0, 0), Named::NotLoaded);
    assert_eq!(get(map, "ground", i32::MIN, i32::MAX), Named::Nothing);
    stream(map, HOME);
    assert_eq!([0, 1, 2].map(|x| get(map, "ground", x, 0)), [land, terrain("water"), Named::Nothing]);
}

#[test]
fn only_edits_are_saved_and_unloading_deletes_none() {
    let (place, mut map) = (Place::new(), edited_meadow());
    let mut file = place.create(&map);
    assert_eq!(place.records(2), 2);
    let before = place.bytes();
    stream(&mut map, CellRect::new(90_000, 0, 100, 100));
    assert!(!map.is_loaded(HOME));
    file.save(&map, &plain()).unwrap();
    assert!(place.bytes() == before);

    // Loading also takes away edits that were not saved, and the land that showed them.
    stream(&mut map, HOME);
    set(&mut map, "ground", 0, 0, &terrain("water"));
    file.load_into(&mut map).unwrap();
    assert_edited(&mut map, terrain("grass"));
}

#[test]
fn without_its_generator_a_world_keeps_its_edits_through_saves() {
    let (place, copy) = (Place::new(), Place::new());
    place.create(&edited_meadow());
    let mut file = place.open();
    let mut alone = file.load().unwrap();
    assert_eq!([file.generator_id(), alone.generator_id()], [Some(&meadow_id()); 2]);
    assert_edited(&mut alone, Named::Nothing);
    set(&mut alone, "cost", 5, 0, &Named::Number(1));
    file.save(&alone, &plain()).unwrap();
    copy.create(&alone);

    for place in [place, copy] {
        let mut map = meadow();
        place.open().load_into(&mut map).unwrap();
        assert_edited(&mut map, terrain("grass"));
        assert_eq!([5, 6].map(|x| get(&map, "cost", x, 0)), [Named::Number(1), Named::Number(9)]);
    }
}

#[test]
fn another_generator_is_refused() {
    let (place, seed) = (Place::new(), meadow_id().seed());
    place.create(&edited_meadow());
    for (name, version, seed) in [("desert", 3, seed), ("meadow", 4, seed), ("meadow", 3, 7)] {
        let mut map = with_meadow(small_map(), GeneratorId::new(name, version, seed));
        let words = format!("the map has generator \"{name}\" (version {version}, seed {seed})");
        assert_refused(place.open().load_into(&mut map), Mismatch, &words);
    }
    assert_refused(place.open().load_into(&mut small_map()), Mismatch, "the map has no generator");
}
