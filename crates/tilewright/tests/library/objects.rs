//! Changing and finding single objects.

use std::time::Duration;

use fastrand::Rng;
use tilewright::{
    Camera, Error, Id, LayerId, LayerKind, Map, MapPoint, Object, Pick, ScreenPoint, Shape, Sprites, Tileset,
};

use crate::support::{BLUE, Backend, GREEN, Gpu, RED, camera_at, drawn, swatches};

fn empty() -> (Map, LayerId, Tileset) {
    let mut map = Map::new([8, 8]).unwrap();
    let (set, layer) = (swatches(&mut map, &[RED, GREEN, BLUE]), map.add_layer("things", LayerKind::Objects));
    (map, layer, set)
}

/// Of any size up to a million pixels, within `spread` of the origin.
fn random(rng: &mut Rng, id: u32, set: &Tileset, spread: f64) -> Object {
    let mut along = || (rng.f64() * 2.0 - 1.0) * spread;
    let object = Object::new(id, MapPoint::new(along(), along()))
        .with_size([(rng.f64().powi(4) * spread.log2()).exp2() * 6.0, 9.0]);
    match rng.u8(..4) {
        0 => object.with_shape(Shape::Point),
        1 => object.with_rotation(rng.f64() * 6.0),
        _ => object.with_tile(set.tile(rng.u32(..3))),
    }
}

/// Adds, changes or removes one object, in the layer and in a list.
fn edit(rng: &mut Rng, (map, layer, set): &mut (Map, LayerId, Tileset), list: &mut Vec<Object>, spread: f64) {
    let (number, mut layer) = (rng.u32(..60), map.layer_mut(*layer));
    let (id, object) = (Id::from(number), random(rng, number, set, spread));
    match list.iter().position(|other| *other.id() == id) {
        None => {
            list.push(object.clone());
            layer.add_object(object).unwrap();
        }
        Some(at) if rng.u8(..3) == 0 => assert_eq!(layer.remove_object(&id), Ok(list.remove(at))),
        Some(at) => {
            list[at] = object.clone();
            layer.update_object(&id, |_| object).unwrap();
        }
    }
}

#[test]
fn any_run_of_edits_agrees_with_a_list_and_spares_snapshots() {
    let (mut world, mut rng, mut list, mut snapshots) = (empty(), Rng::with_seed(1), Vec::new(), Vec::new());
    world.0.set_origin(MapPoint::new(1000.0, 0.0)).layer_mut(world.1).set_offset([0.0, -50.0]);
    for step in 0..1000 {
        edit(&mut rng, &mut world, &mut list, 3000.0);
        if step % 100 == 0 {
            assert_eq!(world.0.layer(world.1).objects(), list);
            snapshots.push((world.0.clone(), list.clone()));
        }
    }
    for (map, list) in snapshots {
        let layer = map.layer(world.1);
        assert_eq!(layer.objects(), list);
        assert!((0..60).map(Id::from).all(|id| layer.object(&id) == list.iter().find(|it| *it.id() == id)));
        for _ in 0..50 {
            let [x0, y0] = [0, 1].map(|_| rng.f64() * 6000.0 - 4000.0);
            let [x1, y1] = [x0, y0].map(|from| from + rng.f64() * 2000.0);
            let touches = |object: &&Object| {
                let sides =
                    object.outline().into_iter().map(|at| [at.x >= x0, at.y >= y0, at.x <= x1, at.y <= y1]);
                (0..4).all(|side| sides.clone().any(|it| it[side]))
            };
            let found = layer
                .objects_in([MapPoint::new(x1 + 1000.0, y0 - 50.0), MapPoint::new(x0 + 1000.0, y1 - 50.0)]);
            assert_eq!(found, list.iter().filter(touches).collect::<Vec<_>>());
        }
    }
}

#[test]
fn after_edits_the_picture_is_that_of_the_same_objects_set_at_once() {
    for mut backend in Backend::all() {
        let (mut world, mut rng, mut list) = (empty(), Rng::with_seed(2), Vec::new());
        for _ in 0..6 {
            (0..30).for_each(|_| edit(&mut rng, &mut world, &mut list, 60.0));
            let mut fresh = world.0.clone();
            fresh.layer_mut(world.1).set_objects(list.clone()).unwrap();
            for zoom in [1.0, 0.25] {
                let camera = *Camera::new([128, 128]).set_center(MapPoint::default()).set_zoom(zoom);
                backend.draw(&world.0, &camera).assert_matches_but(40, &drawn(&fresh, &camera), 2, "objects");
            }
        }
    }
}

#[test]
fn a_pick_is_a_place_in_todays_list() {
    let (mut map, layer, set) = empty();
    let object = |id: u32| {
        Object::new(id, MapPoint::new(f64::from(id) * 10.0, 0.0)).with_size([8.0; 2]).with_tile(set.tile(0))
    };
    map.layer_mut(layer).set_objects((0..3).map(object)).unwrap();
    map.layer_mut(layer).remove_object(&0.into()).unwrap();
    let pick =
        map.pick(&Sprites::new(), &camera_at(0.0, 0.0, [32, 8]), ScreenPoint::new(22.0, 4.0), Duration::ZERO);
    assert_eq!((pick, map.layer(layer).objects()[1].id()), (Some(Pick::Object(layer, 1)), &2.into()));
}

#[test]
fn misuse_has_a_kind_of_error_and_changes_nothing() {
    let (mut map, layer, _) = empty();
    let (foreign, tiles) =
        (swatches(&mut map.clone(), &[RED]).tile(0), map.add_layer("tiles", LayerKind::Tiles));
    let [one, two] =
        [1, 2].map(|id| Object::new(id, MapPoint::new(f64::NAN, f64::INFINITY)).with_name("first"));
    assert!(matches!(map.layer_mut(tiles).add_object(one.clone()), Err(Error::WrongKind { .. })));
    let mut layer = map.layer_mut(layer);
    layer.set_objects([one.clone(), two.clone(), one.clone().with_name("second")]).unwrap();
    assert_eq!(layer.add_object(two.clone()), Err(Error::DuplicateId(2.into())));
    assert_eq!(layer.update_object(one.id(), |_| two.clone()), Err(Error::DuplicateId(2.into())));
    assert_eq!(layer.remove_object(&"1".into()), Err(Error::NoSuchObject("1".into())));
    assert!(matches!(layer.update_object(one.id(), |it| it.with_tile(foreign)), Err(Error::ForeignArt(_))));
    assert!(matches!(layer.set_objects([one.clone().with_tile(foreign)]), Err(Error::Invalid(_))));
    assert_eq!(layer.remove_object(one.id()).unwrap().name(), "first");
    assert_eq!((layer.object(one.id()).unwrap().name(), layer.objects().len()), ("second", 2));
}

#[test]
fn changes_since_a_snapshot_pair_each_object_with_its_old_self() {
    let (mut map, layer, _) = empty();
    let object = |id: u32| Object::new(id, MapPoint::default());
    map.layer_mut(layer).set_objects((1..=4).map(object)).unwrap();
    let (before, mut things) = (map.layer(layer).clone(), map.layer_mut(layer));
    things.update_object(&1.into(), |same| same).unwrap();
    things.update_object(&3.into(), |it| it.with_name("moved")).unwrap();
    things.add_object(object(5)).unwrap();
    things.remove_object(&2.into()).unwrap();
    assert_eq!(
        things.object_changes_since(&before),
        [
            [Some(&object(2)), None],
            [Some(&object(3)), Some(&object(3).with_name("moved"))],
            [None, Some(&object(5))]
        ]
    );
}

#[test]
fn objects_that_move_among_still_ones_draw_as_if_all_were_placed_anew() {
    let camera = camera_at(0.0, 0.0, [96, 64]);
    for mut gpu in Gpu::all() {
        for is_sorted in [true, false] {
            let ((mut map, layer, set), mut rng) = (empty(), Rng::with_seed(3));
            // Few heights, so that many objects tie.
            let place = |rng: &mut Rng| MapPoint::new(rng.i32(-30..130).into(), (6 * rng.i32(0..12)).into());
            let still = |id| Object::new(id, place(&mut rng)).with_size([8.0; 2]).with_tile(set.tile(id % 2));
            map.layer_mut(layer).set_y_sorted(is_sorted).set_objects((0..400).map(still)).unwrap();
            for frame in 0..30 {
                for id in (0..400).step_by(10).filter(|id| frame == 0 || id % 3 != frame % 3) {
                    let (to, tile) = (place(&mut rng), set.tile(rng.u32(..3).min(frame / 5)));
                    let change =
                        |it: Object| it.with_position(to).with_tile(tile).with_visible(rng.u8(..8) > 0);
                    map.layer_mut(layer).update_object(&id.into(), change).unwrap();
                }
                gpu.draw(&map, &camera).assert_matches(&drawn(&map, &camera), 0, &format!("frame {frame}"));
                assert!(frame < 11 || gpu.renderer.stats().bytes_uploaded <= 4 * 400 + 32 * 40);
            }
        }
    }
}
