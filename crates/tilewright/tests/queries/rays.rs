//! Raycasts.

use tilewright::query::Colliders;
use tilewright::{Cell, MapPoint, Object};

use crate::support::*;

#[test]
fn a_raycast_agrees_with_testing_every_edge() {
    for (world, mut rng) in World::all(9) {
        let mut colliders = world.colliders();
        let (rings, [corner, _]) = (colliders.outlines(world.area()).unwrap(), world.area());
        for nth in 0..300 {
            let (from, to) = (
                if nth % 4 == 0 { corner } else { world.random_point(&mut rng) },
                world.random_point(&mut rng),
            );
            let Some(starts_inside) = world.is_solid(from) else { continue };
            let crossing = |[a, b, _]: [MapPoint; 3]| {
                let (ray, edge, apart) = (between(from, to), between(a, b), between(from, a));
                let [fraction, share] = [edge, ray].map(|it| cross(apart, it) / cross(ray, edge));
                [fraction, share].iter().all(|it| (0.0..=1.0).contains(it)).then_some(fraction)
            };
            let first =
                rings.iter().flat_map(|ring| corners(ring)).filter_map(crossing).min_by(f64::total_cmp);
            let (expected, hit) =
                (if starts_inside { Some(0.0) } else { first }, colliders.raycast(from, to).unwrap());
            assert!(
                (expected.unwrap_or(2.0) - hit.map_or(2.0, |it| it.fraction)).abs() < 1e-4,
                "{hit:?}, {expected:?}"
            );
            if let Some(hit) = hit.filter(|_| !starts_inside) {
                assert!(
                    cross(between(from, to), [-hit.normal[1], hit.normal[0]]) < 0.0,
                    "the normal faces the ray"
                );
            }
        }
    }
}

#[test]
fn a_hit_names_its_cell_or_its_object() {
    let mut world = World::drawn(&["..-#.", "....."]);
    let door = Object::new(7, MapPoint::new(20.0, 16.0)).with_size([4.0, 16.0]);
    world.map.layer_mut(world.things).add_object(door).unwrap();
    let mut colliders: Colliders = world.colliders();
    let [wall, door] = [8.0, 24.0]
        .map(|y| colliders.raycast(MapPoint::new(0.0, y), MapPoint::new(96.0, y)).unwrap().unwrap());
    assert_eq!((wall.point, wall.normal, wall.fraction), (MapPoint::new(48.0, 8.0), [-1.0, 0.0], 0.5));
    assert_eq!(colliders.raycast(wall.point, MapPoint::default()).unwrap(), None);
    let [of_wall, of_door] = [wall, door].map(|hit| colliders.source(hit.point, hit.normal).unwrap());
    assert_eq!([wall.cell, of_wall.cell], [Some(Cell::new(3, 0)); 2]);
    assert_eq!(
        (of_wall.layer, of_door.layer, of_door.object),
        (Some(world.walls), Some(world.things), Some(7.into()))
    );
}
