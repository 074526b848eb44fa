//! A map's edits, taken as a difference and laid over its base or a newer one.

use fastrand::Rng;
use tilewright_core::{
    Cell, CellRect, Color, Difference, Flip, Id, LayerId, LayerKind, Map, MapPoint, Metadata, Object,
    Property, StackedTile, Unplaced,
};
use tilewright_io::world::Edits;

use crate::support::*;

const AREA: CellRect = CellRect::new(-70, -6, 140, 12);

/// By way of bytes.
fn difference(base: &Map, edited: &Map) -> Difference {
    let bytes =
        Edits::default().set_map("map", Difference::between(base, edited).unwrap()).to_bytes().unwrap();
    Edits::from_bytes(&bytes).unwrap().map("map").unwrap().clone()
}

fn edit(rng: &mut Rng, map: &mut Map) {
    let (id, count) = (map.layers()[rng.usize(..map.layers().len())].id(), map.layers().len());
    let tiles = Vec::from_iter(map.tilesets().iter().flat_map(|set| set.tiles()).map(|(_, tile)| tile));
    let terrains = Vec::from_iter(map.terrains().map(|(terrain, _)| terrain));
    let kinds =
        [LayerKind::Tiles, LayerKind::Terrain, LayerKind::Numbers, LayerKind::Colors, LayerKind::Objects];
    let rect = CellRect::new(rng.i32(-70..0), rng.i32(-6..0), rng.u32(1..70), rng.u32(1..6));
    let (cell, color) = (Cell::new(rng.i32(-70..70), rng.i32(-6..6)), Color::rgb(rng.u8(..), 9, 9));
    let (tile, object) = (tiles[rng.usize(..tiles.len())].with_flip(Flip::VERTICAL), Id::from(rng.u32(..6)));
    let mut layer = map.layer_mut(id);
    let outcome = match (rng.u8(..16), layer.kind()) {
        (0, _) => {
            map.insert_layer(rng.usize(..=count), ["a", "b"][rng.usize(..2)], kinds[rng.usize(..5)]).map(drop)
        }
        (1, _) => map.move_layer(id, rng.usize(..count)),
        (2, _) if count > 4 => map.remove_layer(id),
        (3, _) => {
            layer.set_opacity(rng.f32()).set_name(["a", "c"][rng.usize(..2)]);
            Ok(())
        }
        (4, LayerKind::Tiles | LayerKind::Terrain) => layer.fill_tint(rect, color),
        (5..9, LayerKind::Tiles) => {
            layer.set_stack(cell, &[tiles[0].into(), StackedTile::new(tile).with_offset([1.0, 0.5])])
        }
        (_, LayerKind::Tiles) => layer.fill(rect, rng.bool().then_some(tile)),
        (_, LayerKind::Terrain) => layer.fill(rect, terrains.get(rng.usize(..3)).copied()),
        (_, LayerKind::Numbers) => layer.set(cell, rng.u32(..3)),
        (_, LayerKind::Colors) => layer.fill(rect, color),
        _ if layer.object(&object).is_none() => {
            layer.add_object(Object::new(object, MapPoint::new(1e12, 2.0)))
        }
        (..8, _) => layer.remove_object(&object).map(drop),
        _ => {
            layer.update_object(&object, |it| it.with_tile(tile).with_position(MapPoint::new(rng.f64(), 0.0)))
        }
    };
    outcome.unwrap();
}

#[track_caller]
fn assert_alike(mut expected: Map, mut found: Map, seed: u64) {
    let names = |map: &Map| {
        Vec::from_iter(map.layers().iter().map(|it| (it.name().to_owned(), it.kind(), it.opacity())))
    };
    assert_eq!(names(&expected), names(&found), "seed {seed}");
    [&mut expected, &mut found].into_iter().for_each(|map| stream(map, AREA));
    for (expected, found) in expected.layers().iter().zip(found.layers()) {
        assert_eq!(expected.objects(), found.objects(), "seed {seed}");
        for cell in AREA.cells() {
            let [expected, found] =
                [expected, found].map(|it| (it.get(cell), it.stack(cell), it.cell_tint(cell)));
            assert_eq!(expected, found, "seed {seed}, {cell:?}");
        }
    }
}

#[test]
fn the_base_with_the_difference_is_the_edited_map() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut base = if seed % 3 == 0 { with_meadow(small_map(), meadow_id()) } else { small_map() };
        base.add_layer("people", LayerKind::Objects);
        (0..30).for_each(|_| edit(&mut rng, &mut base));
        assert!(difference(&base, &base.clone()).is_empty());
        let mut edited = base.clone();
        (0..rng.u32(1..60)).for_each(|_| edit(&mut rng, &mut edited));
        assert_eq!(difference(&base, &edited).apply(&mut base), [], "seed {seed}");
        assert_alike(edited, base, seed);
    }
}

fn with_people(mut map: Map, people: &[(u32, &str)]) -> (Map, LayerId) {
    let layer = map.add_layer("people", LayerKind::Objects);
    let person = |&(id, name): &(u32, &str)| Object::new(id, MapPoint::default()).with_name(name);
    map.layer_mut(layer).set_objects(people.iter().map(person)).unwrap();
    (map, layer)
}

#[test]
fn the_players_edits_win_and_the_designers_other_changes_show() {
    let (base, people) = with_people(small_map(), &[(1, "guard"), (2, "thief")]);
    let (mut played, wall, there) =
        (base.clone(), tile("walls", 2, Flip::HORIZONTAL), MapPoint::new(5.0, 6.0));
    set(&mut played, "things", 0, 0, &wall);
    set(&mut played, "ground", 0, 0, &terrain("water"));
    played.layer_mut(people).update_object(&1.into(), |it| it.with_position(there)).unwrap();
    played.layer_mut(people).remove_object(&2.into()).unwrap();
    played.layer_mut(people).add_object(Object::new(3, there).with_name("pet")).unwrap();

    let art = map_with(&[("roofs", 2), ("walls", 5), ("props", 4)], &["water", "lava", "grass"]);
    let (mut newer, people) = with_people(art, &[(1, "captain"), (2, "thief"), (3, "baker")]);
    let roof = tile("roofs", 1, Flip::NONE);
    (0..2).for_each(|x| set(&mut newer, "things", x, 0, &roof));
    let locked = [("locked", Property::Bool(true))].into_iter().collect();
    newer.layer_mut(people).update_object(&1.into(), |it| it.with_properties(locked)).unwrap();

    let unplaced = difference(&base, &played).apply(&mut newer);
    assert!(matches!(&unplaced[..], [Unplaced::IdTaken { new_id: Id::Number(4), .. }]), "{unplaced:?}");
    assert_eq!([0, 1].map(|x| get(&newer, "things", x, 0)), [wall, roof]);
    assert_eq!(get(&newer, "ground", 0, 0), terrain("water"));
    let people = newer.layer(people).objects();
    assert_eq!(Vec::from_iter(people.iter().map(Object::name)), ["captain", "baker", "pet"]);
    assert_eq!((people[0].position(), people[0].properties().iter().count()), (there, 1));
}

#[test]
fn whatever_has_no_place_is_reported() {
    let (base, people) = with_people(small_map(), &[(1, "guard")]);
    let mut played = base.clone();
    set(&mut played, "things", 0, 0, &tile("walls", 2, Flip::NONE));
    (0..3).for_each(|x| set(&mut played, "ground", x, 0, &terrain("grass")));
    set(&mut played, "cost", 0, 0, &Named::Number(4));
    played.layer_mut(people).update_object(&1.into(), |it| it.with_visible(false)).unwrap();

    let mut smaller = Map::bounded([2, 2], CellRect::new(0, 0, 1, 1)).unwrap();
    add_art(&mut smaller, &[("walls", 2)], &["grass"]);
    LAYERS[..2].iter().for_each(|&(name, kind)| _ = smaller.add_layer(name, kind));
    let (mut smaller, _) = with_people(smaller, &[]);
    let unplaced = difference(&base, &played).apply(&mut smaller);
    let is_complete = matches!(
        &unplaced[..],
        [
            Unplaced::OutOfBounds { count: 2, .. },
            Unplaced::Art { count: 1, .. },
            Unplaced::Layer { .. },
            Unplaced::Object { .. }
        ]
    );
    assert!(is_complete, "{unplaced:?}");
    assert_eq!(unplaced[2].to_string(), "the edits to layer \"cost\" are lost: the map has no such layer");
    assert_eq!(get(&smaller, "ground", 0, 0), terrain("grass"));
}

#[test]
fn layers_that_are_numbered_in_their_order_are_matched_by_name() {
    let numbered = |names: &[&str]| {
        let mut map = Map::new([2, 2]).unwrap();
        for (name, id) in names.iter().zip(1u32..) {
            let layer = map.add_layer(name, LayerKind::Numbers);
            map.layer_mut(layer).set_metadata(Metadata::default().with_id(id));
        }
        map
    };
    let (base, mut newer) = (numbered(&["ground", "walls"]), numbered(&["water", "ground", "walls"]));
    let (mut played, mut renamed) = (base.clone(), numbered(&["floor", "walls"]));
    set(&mut played, "ground", 0, 0, &Named::Number(4));
    for (map, name) in [(&mut newer, "ground"), (&mut renamed, "floor")] {
        assert_eq!(difference(&base, &played).apply(map), []);
        assert_eq!(get(map, name, 0, 0), Named::Number(4));
    }
}

#[test]
fn an_object_that_both_moved_to_a_lower_layer_stays() {
    let (lower_only, lower) = with_people(small_map(), &[]);
    let (base, upper) = with_people(lower_only, &[(1, "guard")]);
    let mut played = base.clone();
    let guard = played.layer_mut(upper).remove_object(&1.into()).unwrap();
    played.layer_mut(lower).add_object(guard.clone()).unwrap();
    assert_eq!(difference(&base, &played.clone()).apply(&mut played), []);
    assert_eq!(played.layer(lower).objects(), [guard]);
}

#[test]
fn a_base_whose_cells_may_have_been_numbered_anew_is_reported() {
    let level = |cell, left, width| {
        let mut map = Map::bounded([cell; 2], CellRect::new(0, 0, width, 4)).unwrap();
        map.set_origin(MapPoint::new(left, 0.0)).add_layer("walls", LayerKind::Numbers);
        map
    };
    let (base, mut played) = (level(8, 0.0, 4), level(8, 0.0, 4));
    set(&mut played, "walls", 1, 1, &Named::Number(1));
    let apply = |mut newer| difference(&base, &played).apply(&mut newer);
    assert_eq!([level(8, -16.0, 4), level(8, 0.0, 6)].map(apply), [[], []]);
    for unplaced in [level(8, -16.0, 6), level(16, 0.0, 4)].map(apply) {
        assert!(matches!(unplaced[..], [Unplaced::Shifted { .. }]), "{unplaced:?}");
    }
}
