//! Swept boxes and circles.

use tilewright::query::{Body, Moved, MovingBox, SweepOptions};
use tilewright::{Cell, CellRect, GridKind, Map, MapPoint, Object, Shape};

use crate::support::*;

fn bodies() -> [Body; 2] {
    [Body::rectangle([8.0, 8.0]), Body::circle(4.0)]
}

#[test]
fn a_sweep_at_any_speed_never_ends_inside_a_solid() {
    for (world, mut rng) in World::all(12) {
        let mut colliders = world.colliders();
        for nth in 0..60 {
            let size = [0.0, 0.5, 4.0, 9.0][nth / 2 % 4];
            let body = [Body::rectangle([size, size / 2.0]), Body::circle(size / 2.0)][nth % 2];
            let (mut at, options) =
                (world.random_point(&mut rng), SweepOptions::default().grip_ground(nth % 3 == 0));
            if colliders.overlaps(body, at).unwrap() {
                continue;
            }
            for _ in 0..40 {
                let speed = 10f64.powf(rng.f64() * 5.0 - 2.0);
                let motion = [0; 2].map(|_| if rng.u8(..5) == 0 { 0.0 } else { speed * (rng.f64() - 0.5) });
                let end = colliders.sweep(body, at, motion, &[], options).unwrap().position;
                assert!(
                    !colliders.overlaps(body, end).unwrap(),
                    "{body:?} from {at:?} by {motion:?} ends at {end:?}"
                );
                assert_ne!(world.is_solid(end), Some(true));
                at = end;
            }
        }
    }
}

#[test]
fn nothing_leaves_a_closed_room() {
    for (mut world, mut rng) in World::all(0) {
        let (room, mut walls) = (world.cells, world.map.layer_mut(world.walls));
        let inside = CellRect::new(room.origin().x + 2, room.origin().y + 2, 36, 36);
        walls.fill(room, 1).and_then(|()| walls.fill(inside, 0)).unwrap();
        let mut colliders = world.colliders();
        for body in bodies().into_iter().chain([Body::circle(0.0)]) {
            let mut at = world.map.cell_center(inside.cells().nth(18 * 37).unwrap());
            for _ in 0..100 {
                let motion = [0; 2].map(|_| 1e12 * (rng.f64() - 0.5));
                at = colliders.sweep(body, at, motion, &[], SweepOptions::default()).unwrap().position;
                assert!(inside.contains(world.map.cell_at(at).unwrap()));
            }
        }
    }
}

#[test]
fn a_body_slides_along_a_flat_wall_across_chunks_without_stopping() {
    for grid in [GridKind::Orthogonal, GridKind::Isometric, GridKind::Oblique([5, -3])] {
        for (start, body) in
            [-100, 1_000_000_000].into_iter().flat_map(|start| bodies().map(|body| (start, body)))
        {
            let mut map = Map::new([18, 12]).unwrap();
            map.set_grid(grid).unwrap();
            let mut world = World::empty(map, CellRect::new(start, start, 300, 1));
            world.map.layer_mut(world.walls).fill(world.cells, 1).unwrap();
            let center = |right, down| world.map.cell_center(Cell::new(start + right, start + down));
            let (along, mut colliders) = (between(center(0, 0), center(1, 0)), world.colliders());
            let mut sweep = |at, motion| {
                colliders.sweep(body, at, motion, &[], SweepOptions::default()).unwrap().position
            };
            let into = |share: f64| [-along[1] * share, along[0] * share];
            let mut at = sweep(center(5, -3), into(9.0));
            for _ in 0..900 {
                let next = sweep(at, [0, 1].map(|axis| 0.3 * along[axis] + into(0.1)[axis]));
                assert_near(next, [at.x + 0.3 * along[0], at.y + 0.3 * along[1]]);
                at = next;
            }
        }
    }
}

#[test]
fn a_body_that_exactly_fits_a_corridor_passes_it() {
    let rows = ["#".repeat(80), ".".repeat(80), "#.".repeat(40)];
    let mut colliders = World::drawn(&rows.each_ref().map(String::as_str)).colliders();
    for body in [Body::rectangle([16.0; 2]), Body::circle(8.0)] {
        let moved = colliders
            .sweep(body, MapPoint::new(8.0, 24.0), [1200.0, 0.0], &[], SweepOptions::default())
            .unwrap();
        assert_eq!(moved.position, MapPoint::new(1208.0, 24.0));
    }
}

#[test]
fn a_platform_is_jumped_through_stood_on_and_dropped_through() {
    let mut colliders = World::drawn(&["...", "---", "...", "###"]).colliders();
    for body in bodies() {
        let mut at = MapPoint::new(24.0, 44.0);
        for (down, drops, y, ground) in [
            (-26.0, false, 18.0, None),
            (3.0, false, 21.0, None),
            (-15.0, false, 6.0, None),
            (500.0, false, 12.0, Some(true)),
            (0.0, false, 12.0, Some(true)),
            (0.1, true, 12.1, None),
            (500.0, false, 44.0, Some(false)),
        ] {
            let moved = colliders
                .sweep(body, at, [0.0, down], &[], SweepOptions::default().drop_through(drops))
                .unwrap();
            at = moved.position;
            assert_near(at, [24.0, y]);
            assert_eq!(moved.ground.map(|it| it.is_one_way), ground, "{body:?} at {y}");
        }
    }
}

#[test]
fn a_walker_stands_on_a_slope_and_climbs_it() {
    let world =
        with_polygon(World::drawn(&["....", "....", "####"]), &[[16.0, 32.0], [64.0, 8.0], [64.0, 32.0]]);
    let (mut colliders, grips) = (world.colliders(), SweepOptions::default().grip_ground(true));
    for body in bodies() {
        let mut sweep = |at, motion, options| colliders.sweep(body, at, motion, &[], options).unwrap();
        let at = (0..20).fold(MapPoint::new(4.0, 28.0), |at, _| sweep(at, [2.0, 1.0], grips).position);
        assert!((at.x - 44.0).abs() < 0.05 && at.y < 14.0, "{at:?}");
        let Moved { position, ground, .. } = sweep(at, [0.0, 5.0], grips);
        assert_near(position, [at.x, at.y]);
        assert!(ground.is_some_and(|it| it.normal[0] < -0.4));
        assert!(sweep(at, [0.0, 5.0], SweepOptions::default()).position.x < at.x - 1.0);
        assert_eq!(sweep(at, [0.0, 0.0], grips.max_slope(0.3)).ground, None);
    }
}

#[test]
fn moving_boxes_stop_carry_push_and_crush() {
    let mut colliders = World::drawn(&["......#"]).colliders();
    let lift = |motion| [MovingBox::new([MapPoint::new(0.0, 0.0), MapPoint::new(20.0, 16.0)], motion)];
    for body in bodies() {
        let mut sweep = |[x, y]: [f64; 2], motion, boxes: [MovingBox; 1]| {
            colliders.sweep(body, MapPoint::new(x, y), motion, &boxes, SweepOptions::default()).unwrap()
        };
        assert_near(sweep([60.0, 8.0], [-999.0, 0.0], lift([0.0; 2])).position, [24.0, 8.0]);
        let rider = sweep([10.0, -4.0], [1.0, 1.0], lift([5.0, 30.0]));
        assert_near(rider.position, [16.0, 26.0]);
        assert_eq!(rider.ground.unwrap().moving_box, Some(0));
        let [pushed, crushed] = [50.0, 70.0].map(|far| sweep([30.0, 8.0], [0.0; 2], lift([far, 0.0])));
        assert_near(pushed.position, [74.0, 8.0]);
        assert_near(crushed.position, [92.0, 8.0]);
        assert_eq!([rider, pushed, crushed].map(|it| it.is_crushed), [false, false, true]);
    }
}

#[test]
fn a_body_on_two_moving_boxes_is_carried_once() {
    let (mut colliders, options) = (World::drawn(&["."]).colliders(), SweepOptions::default());
    for motion @ [x, y] in [[2.0, 0.0], [0.0, 3.0], [1.0, -3.0]] {
        let boxes = [0.0, 16.0]
            .map(|x| MovingBox::new([MapPoint::new(x, 0.0), MapPoint::new(x + 16.0, 16.0)], motion));
        let moved =
            colliders.sweep(bodies()[0], MapPoint::new(16.0, -4.01), [0.0; 2], &boxes, options).unwrap();
        assert_near(moved.position, [16.0 + x, y - 4.0]);
        assert!(moved.ground.is_some() && !moved.is_crushed, "{moved:?}");
    }
}

fn with_polygon(mut world: World, corners: &[[f64; 2]]) -> World {
    let object = Object::new(1, MapPoint::default()).with_shape(Shape::Polygon(corners.into()));
    world.map.layer_mut(world.things).add_object(object).unwrap();
    world
}

#[test]
fn a_body_steps_out_of_a_door_that_has_closed_on_it() {
    let door = [[0.0, 0.0], [2.0, 0.0], [2.0, 16.0], [0.0, 16.0]];
    let (mut colliders, at) =
        (with_polygon(World::drawn(&["."]), &door).colliders(), MapPoint::new(3.0, 8.0));
    for body in bodies() {
        let [out, through] =
            [5.0, -5.0].map(|x| colliders.sweep(body, at, [x, 0.0], &[], SweepOptions::default()).unwrap());
        assert_eq!([out, through].map(|it| it.position.x), [8.0, 3.0]);
    }
}

#[test]
fn a_walker_keeps_to_the_ground_downhill_and_stops_at_a_steep_slope() {
    let valley =
        [[0.0, 16.0], [16.0, 16.0], [48.0, 48.0], [80.0, 48.0], [96.0, 16.0], [96.0, 64.0], [0.0, 64.0]];
    let mut colliders = with_polygon(World::drawn(&["......"; 4]), &valley).colliders();
    for body in bodies() {
        let (mut at, grips) = (MapPoint::new(6.0, 11.99), SweepOptions::default().grip_ground(true));
        for _ in 0..60 {
            let moved = colliders.sweep(body, at, [2.0, 0.3], &[], grips).unwrap();
            at = moved.position;
            assert!(moved.ground.is_some(), "{body:?} at {at:?}");
        }
        assert!((75.9..80.0).contains(&at.x) && (at.y - 44.0).abs() < 0.05, "{body:?} at {at:?}");
    }
}

#[test]
fn the_ground_at_either_end_of_a_floor_has_its_cell() {
    let mut colliders = World::drawn(&["#."]).colliders();
    for x in [-2.0, 18.0] {
        let moved =
            colliders.sweep(bodies()[0], MapPoint::new(x, -9.0), [0.0, 9.0], &[], SweepOptions::default());
        let ground = moved.unwrap().ground.unwrap();
        assert_eq!(colliders.source(ground.point, ground.normal).unwrap().cell, Some(Cell::new(0, 0)));
    }
}

#[test]
fn a_one_way_box_is_jumped_through_and_stood_on() {
    let mut colliders = World::drawn(&["."]).colliders();
    let lift = [MovingBox::new([MapPoint::new(0.0, 0.0), MapPoint::new(16.0, 4.0)], [0.0; 2]).one_way()];
    for body in bodies() {
        let mut sweep =
            |at, down| colliders.sweep(body, at, [0.0, down], &lift, SweepOptions::default()).unwrap();
        let above = sweep(MapPoint::new(8.0, 12.0), -30.0).position;
        assert_near(above, [8.0, -18.0]);
        let landed = sweep(above, 30.0);
        assert_near(landed.position, [8.0, -4.0]);
        assert_eq!(landed.ground.map(|it| (it.moving_box, it.is_one_way)), Some((Some(0), true)));
    }
}
