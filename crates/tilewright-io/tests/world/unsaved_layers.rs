//! Derived layers, and those that a game marks as not saved.

use tilewright_core::store::{self, Binding};
use tilewright_core::{CellRect, Color, Difference, Flip, LayerKind, Map, Rule, Rules};

use crate::support::*;

const AREA: CellRect = CellRect::new(0, 0, 4, 4);

/// `things` shows a wall wherever `cost` is 1.
fn dressed(mut map: Map) -> Map {
    let [things, cost] = ["things", "cost"].map(|name| map.find_layer(name).unwrap());
    let rules = Rules::new(&map.tilesets()[1], [Rule::new("1").unwrap().tiles([2])]).unwrap();
    map.set_rules(things, cost, &rules).unwrap();
    map
}

#[test]
fn a_derived_layer_is_saved_as_its_rules_and_goes_on_following_them() {
    for base in [small_map(), with_meadow(small_map(), meadow_id())] {
        let (base, place) = (dressed(base), Place::new());
        let mut played = base.clone();
        set(&mut played, "cost", 1, 1, &Named::Number(1));
        place.create(&played);
        assert_eq!(place.records(2), 1, "only the numbers have cells");

        let (mut into, mut applied) = (base.clone(), base.clone());
        place.open().load_into(&mut into).unwrap();
        assert_eq!(Difference::between(&base, &played).unwrap().apply(&mut applied), []);
        for mut map in [place.load(), into, applied] {
            stream(&mut map, AREA);
            set(&mut map, "cost", 2, 1, &Named::Number(1));
            let wall = || tile("walls", 2, Flip::NONE);
            assert_eq!([0, 1, 2].map(|x| get(&map, "things", x, 1)), [Named::Nothing, wall(), wall()]);
        }
    }
}

#[test]
fn fog_that_is_not_saved_needs_no_match_and_is_no_edit() {
    let (base, place) = (small_map(), Place::new());
    let mut played = base.clone();
    let fog = played.add_layer("fog", LayerKind::Colors);
    played.layer_mut(fog).set_saved(false).fill(AREA, Color::rgb(1, 2, 3)).unwrap();
    assert!(Difference::between(&base, &played).unwrap().is_empty());
    place.create(&played);
    place.open().load_into(&mut base.clone()).unwrap();
    assert_eq!(place.load().find_layer("fog"), None);
    place.open().load_into(&mut played).unwrap();
    assert_eq!(played.layer(fog).get(AREA.origin()), Color::rgb(1, 2, 3).into());
}

#[test]
fn a_layer_goes_on_following_numbers_that_are_not_saved() {
    let (mut map, place) = (dressed(small_map()), Place::new());
    map.layer_mut(map.find_layer("cost").unwrap()).set_saved(false);
    place.create(&map);
    place.open().load_into(&mut map).unwrap();
    set(&mut map, "cost", 2, 1, &Named::Number(1));
    assert_eq!(get(&map, "things", 2, 1), tile("walls", 2, Flip::NONE));
}

#[test]
fn rules_that_a_game_switched_on_or_removed_are_so_in_a_newer_base() {
    let with_stored_layers = |names: &[&str]| {
        let mut map = small_map();
        let rules = Rules::new(&map.tilesets()[1], [Rule::new("1").unwrap().tiles([2])]).unwrap();
        let binding = Binding { source: map.find_layer("cost").unwrap(), mask: None };
        for name in names {
            let layer = map.add_layer(name, LayerKind::Tiles);
            store::attach_rules(&mut map, layer, binding, Ok(rules.clone())).unwrap();
        }
        map
    };
    let (base, mut newer) = (with_stored_layers(&["on", "gone"]), with_stored_layers(&["on", "gone", "new"]));
    let mut played = base.clone();
    played.remove_rules(played.find_layer("gone").unwrap()).unwrap();
    played.run_rules().unwrap();
    set(&mut played, "cost", 1, 1, &Named::Number(1));
    assert_eq!(Difference::between(&base, &played).unwrap().apply(&mut newer), []);
    assert_eq!(get(&newer, "new", 1, 1), tile("walls", 2, Flip::NONE));
    assert!(newer.layer(newer.find_layer("gone").unwrap()).rules().is_none());
}
