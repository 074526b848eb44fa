//! Worlds that are saved to bytes.

use tilewright_core::{CellRect, Flip, GeneratorId, Map};
use tilewright_io::world::{WorldBytes, WorldErrorKind};

use crate::support::*;

const CHEST: CellRect = CellRect::new(-3, 4, 2, 1);

fn meadow() -> Map {
    with_meadow(small_map(), meadow_id())
}

/// What `format-1/edits.bytes` holds, which is never written again.
fn saved() -> Vec<u8> {
    let mut map = meadow();
    stream(&mut map, CellRect::new(0, 0, 9, 9));
    set(&mut map, "ground", 1, 0, &terrain("water"));
    set(&mut map, "ground", 2, 0, &Named::Nothing);
    set(&mut map, "things", i32::MIN, 700, &tile("walls", 2, Flip::VERTICAL));
    WorldBytes::save(&map, &plain().data("player", *b"Ada\0\xff").data_at("chest", CHEST, [1, 2])).unwrap()
}

fn check(bytes: &[u8]) {
    let (world, mut game) = (WorldBytes::open(bytes).unwrap(), meadow());
    assert_eq!(world.generator_id(), Some(&meadow_id()));
    world.load_into(&mut game).unwrap();
    for (mut map, land) in [(game, terrain("grass")), (world.load().unwrap(), Named::Nothing)] {
        stream(&mut map, CellRect::new(0, 0, 9, 9));
        assert_eq!([0, 1, 2].map(|x| get(&map, "ground", x, 0)), [land, terrain("water"), Named::Nothing]);
        assert_eq!(get(&map, "things", i32::MIN, 700), tile("walls", 2, Flip::VERTICAL));
        assert_eq!(map.tilesets()[1].image(), Some(&picture(2, 6, b'w')));
    }
    assert_eq!((world.data("player"), world.data("nobody")), (Some(b"Ada\0\xff".to_vec()), None));
    assert_eq!(world.data_in(CellRect::new(-2, 4, 1, 1)), [("chest".into(), vec![1, 2])]);
    assert_eq!(world.data_in(CellRect::new(-1, 4, 1, 1)), []);
}

#[test]
fn edits_art_and_data_come_back() {
    check(&saved());
    assert_eq!(saved(), saved());
}

#[test]
fn format_1_opens_whole() {
    check(&std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/world/format-1/edits.bytes")).unwrap());
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let whole = saved();
    for at in 0..whole.len() {
        assert_refused(WorldBytes::open(&whole[..at]), WorldErrorKind::Damaged, "saved bytes: ");
        let mut changed = whole.clone();
        changed[at] ^= 1 << (at % 8);
        assert!(WorldBytes::open(&changed).is_err(), "byte {at}");
    }
    let doubled = [&whole, &whole[12..]].concat();
    assert_refused(WorldBytes::open(&doubled), WorldErrorKind::Damaged, "twice");
}

#[test]
fn refusals_say_why() {
    let mut newer = saved();
    newer[8] = 200;
    assert_refused(WorldBytes::open(&newer), WorldErrorKind::Newer, "its format is 200");
    let linked = WorldBytes::save(&meadow(), &plain().link_tileset("props", "props.png"));
    assert_refused(linked, WorldErrorKind::Invalid, "cannot be linked");
    let mut other = with_meadow(small_map(), GeneratorId::new("desert", 1, 1));
    let world = WorldBytes::open(&saved()).unwrap();
    assert_refused(world.load_into(&mut other), WorldErrorKind::Mismatch, "desert");
}
