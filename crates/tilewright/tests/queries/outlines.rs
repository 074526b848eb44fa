//! Outlines, walls and convex pieces.

use std::collections::BTreeMap;

use tilewright::query::{Body, Chunk, Segment, objects_touching};
use tilewright::{
    Barrier, Barriers, Cell, CellRect, Edge, EdgeStyle, Error, Flip, LayerKind, Layout, Map, MapPoint,
    Metadata, Object, Shape, TerrainOptions, TilesetOptions,
};

use crate::support::*;

#[test]
fn a_point_is_inside_the_outlines_exactly_when_it_is_in_something_solid() {
    for (world, mut rng) in World::all(12) {
        let (mut colliders, chunks) = (world.colliders(), world.chunks());
        let by_chunk = Vec::from_iter(chunks.iter().flat_map(Chunk::outlines));
        let pieces = Vec::from_iter(chunks.iter().flat_map(Chunk::convex_pieces));
        let whole = colliders.outlines(world.area()).unwrap();
        for point in (0..500).map(|_| world.random_point(&mut rng)) {
            let Some(is_solid) = world.is_solid(point) else { continue };
            assert_eq!(
                [&by_chunk, &pieces, &whole].map(|it| winding(it, point)),
                [i32::from(is_solid); 3],
                "{point:?}"
            );
            assert_eq!(colliders.contains(point).unwrap(), is_solid);
            assert_eq!(colliders.source(point, [0.0; 2]).is_some(), is_solid);
        }
        let turn = |[a, b, c]: [MapPoint; 3]| cross(between(a, b), between(b, c));
        assert!(
            by_chunk.iter().chain(&whole).flat_map(|ring| corners(ring)).all(|corner| turn(corner) != 0.0)
        );
        assert!(pieces.iter().flat_map(|ring| corners(ring)).all(|corner| turn(corner) >= 0.0));
    }
}

#[test]
fn every_wall_knows_the_next_in_whichever_chunk() {
    for (world, _) in World::all(6) {
        let chunks = world.chunks();
        let walls = Vec::from_iter(chunks.iter().flat_map(Chunk::walls));
        assert!(chunks.len() > 3);
        let is_near = |a: MapPoint, b: MapPoint| (a.x - b.x).abs() < 0.01 && (a.y - b.y).abs() < 0.01;
        for wall in &walls {
            let after = between(wall.to, wall.after.unwrap());
            let follows = |next: &Segment| {
                let along = between(next.from, next.to);
                is_near(wall.to, next.from)
                    && cross(after, along).abs() < 0.01 * (1.0 + along[0].hypot(along[1]))
            };
            assert!(walls.iter().any(follows), "{wall:?}");
        }
    }
}

#[test]
fn chunks_that_are_kept_up_through_edits_equal_new_ones() {
    for (mut world, mut rng) in World::all(4) {
        let (mut colliders, mut kept, area) = (world.colliders(), BTreeMap::new(), world.area());
        for step in 0..25 {
            let (cell, object) = (world.random_cell(&mut rng), world.random_object(&mut rng, step % 4));
            match step % 3 {
                0 => {
                    world.map.layer_mut(world.things).update_object(&object.id().clone(), |_| object).unwrap()
                }
                _ => world.map.layer_mut(world.walls).set(cell, rng.u32(..3)).unwrap(),
            }
            colliders.update([(&world.map, &world.barriers)]);
            let changed = colliders.changed_chunks(&[area]).unwrap();
            assert!(
                changed.iter().all(|chunk| kept.get(&chunk.id()) != Some(chunk)),
                "an unchanged chunk came"
            );
            kept.extend(changed.into_iter().map(|chunk| (chunk.id(), chunk)));
            kept.retain(|_, chunk| !chunk.is_empty());
        }
        assert!(kept == world.chunks().into_iter().map(|chunk| (chunk.id(), chunk)).collect());
        let left = colliders.changed_chunks(&[]).unwrap();
        assert!(left.len() == kept.len() && left.iter().all(Chunk::is_empty));
    }
}

/// Each ring from its least corner.
fn rings(map: &Map, barriers: Barriers) -> Vec<Vec<[f64; 2]>> {
    let world = World { barriers, ..World::empty(map.clone(), CellRect::new(0, 0, 9, 9)) };
    let from_least = |ring: Vec<MapPoint>| {
        let mut ring = Vec::from_iter(ring.into_iter().map(|at| [at.x, at.y]));
        let least = (0..ring.len()).min_by(|&a, &b| ring[a].partial_cmp(&ring[b]).unwrap()).unwrap();
        ring.rotate_left(least);
        ring
    };
    world.colliders().outlines(world.area()).unwrap().into_iter().map(from_least).collect()
}

#[test]
fn tile_shapes_follow_flips_and_scale_and_join_their_neighbours() {
    let mut map = Map::new([16, 16]).unwrap();
    let slope = Object::new(1, MapPoint::default()).with_shape(Shape::Polygon(vec![
        [0.0, 16.0],
        [16.0, 0.0],
        [16.0, 16.0],
    ]));
    let options = TilesetOptions::default().tile_metadata(0, Metadata::default().with_collision([slope]));
    let tileset = map.add_tileset("hill", &white(32, 16), &options).unwrap();
    let [slope, block] = [0, 1].map(|index| tileset.tile(index).unwrap());
    let (ground, mut objects) = (map.add_layer("ground", LayerKind::Tiles), map.clone());
    map.layer_mut(ground)
        .write(CellRect::new(0, 0, 3, 1), &[slope, block, slope.with_flip(Flip::HORIZONTAL)].map(Some))
        .unwrap();
    map.layer_mut(ground).set_offset([0.0, 2.0]);
    let barriers = Barriers::default().layer(ground, Barrier::SOLID).shapes(|_| Barrier::SOLID);
    assert_eq!(rings(&map, barriers.clone()), [[[0.0, 18.0], [16.0, 2.0], [32.0, 2.0], [48.0, 18.0]]]);

    let (layer, ramp) =
        (objects.add_layer("ramps", LayerKind::Objects), Object::new(1, MapPoint::new(10.0, 0.0)));
    objects.layer_mut(layer).add_object(ramp.with_tile(slope).with_size([64.0, 8.0])).unwrap();
    assert_eq!(rings(&objects, barriers), [[[10.0, 8.0], [74.0, 0.0], [74.0, 8.0]]]);
}

#[test]
fn terrain_can_follow_its_drawn_edge_and_a_bridge_crosses_it() {
    let mut map = Map::new([16, 16]).unwrap();
    let options = TerrainOptions::default().layout(Layout::Plain).edge(Edge::new(EdgeStyle::Rounded));
    let water = map.add_terrain("water", &white(16, 16), &options).unwrap();
    let (ground, planks) =
        (map.add_layer("ground", LayerKind::Terrain), map.add_layer("planks", LayerKind::Numbers));
    map.layer_mut(ground).fill(CellRect::new(0, 0, 3, 3), water).unwrap();
    let barriers = Barriers::default().terrain(water, Barrier::SOLID).layer(planks, Barrier::BRIDGE);
    let [rounded] = &rings(&map, barriers.clone().drawn_edges(true))[..] else {
        panic!("the pond is one ring")
    };
    let rounded = [Vec::from_iter(rounded.iter().map(|&[x, y]| MapPoint::new(x, y)))];
    assert!((8..40).contains(&rounded[0].len()), "{rounded:?}");
    assert_eq!(
        [[1.0, 1.0], [4.0, 4.0], [1.0, 24.0], [-1.0, 24.0]]
            .map(|[x, y]| winding(&rounded, MapPoint::new(x, y))),
        [0, 1, 1, 0]
    );

    map.layer_mut(planks).set(Cell::new(1, 1), 1).unwrap();
    let hole = [[16.0, 16.0], [16.0, 32.0], [32.0, 32.0], [32.0, 16.0]];
    assert_eq!(rings(&map, barriers), [[[0.0, 0.0], [48.0, 0.0], [48.0, 48.0], [0.0, 48.0]], hole]);
}

#[test]
fn platforms_stay_apart_from_walls_and_from_those_under_them() {
    let [chunk] = &World::drawn(&["#---.", ".--.-"]).chunks()[..] else { panic!("it is one chunk") };
    let ends = Vec::from_iter(chunk.platforms().map(|it| [it.from.x, it.to.x, it.from.y, it.to.y]));
    assert_eq!(ends, [[16.0, 64.0, 0.0, 0.0], [16.0, 48.0, 16.0, 16.0], [64.0, 80.0, 16.0, 16.0]]);
    assert_eq!(chunk.walls().len(), 4);
}

#[test]
fn triggers_are_found_by_their_shapes() {
    let World { mut map, things, .. } = World::drawn(&["."]);
    let line = Shape::Polyline(vec![[0.0, 0.0], [40.0, 0.0], [40.0, 40.0]]);
    let shapes = [Shape::Ellipse, line, Shape::Point].into_iter().zip(0..);
    let objects =
        shapes.map(|(shape, id)| Object::new(id, MapPoint::default()).with_shape(shape).with_size([40.0; 2]));
    map.layer_mut(things).set_offset([100.0, 0.0]).set_objects(objects).unwrap();
    let found = |body, x, y| {
        let objects = objects_touching(map.layer(things), body, MapPoint::new(x, y)).unwrap();
        objects.iter().map(|it| it.id().to_string()).collect::<String>()
    };
    assert_eq!(found(Body::circle(0.0), 120.0, 20.0), "0");
    assert_eq!(found(Body::circle(2.0), 102.0, 38.0), "");
    assert_eq!(found(Body::rectangle([4.0; 2]), 101.0, 1.0), "12");
}

#[test]
fn absurd_shapes_and_numbers_give_a_result_or_an_error() {
    let mut world = World::drawn(&["#."]);
    let tangle = Vec::from_iter((0..5000).map(|nth| [f64::from(nth * 37 % 101), f64::from(nth * 53 % 97)]));
    for number in [0.0, -5.0, 1e-300, 1e9, 1e13, 1e300, f64::INFINITY, f64::NAN] {
        let at = MapPoint::new(number, 8.0);
        let shapes =
            [vec![], vec![[1.0; 2]; 3], vec![[-number, 0.0], [number, number], [0.0, 9.0]], tangle.clone()];
        let shapes = shapes.into_iter().flat_map(|it| [Shape::Polygon(it.clone()), Shape::Polyline(it)]);
        let objects = shapes.chain([Shape::Ellipse, Shape::Rectangle]).zip(0..).flat_map(|(shape, id)| {
            [(id, at), (id + 99, MapPoint::default())]
                .map(|(id, at)| Object::new(id, at).with_shape(shape.clone()).with_size([number; 2]))
        });
        world.map.layer_mut(world.things).set_objects(objects).unwrap();
        let (mut colliders, start) = (world.colliders(), MapPoint::new(-40.0, -900.0));
        assert!(colliders.contains(MapPoint::new(8.0, 8.0)).unwrap());
        assert!(!world.chunks().iter().flat_map(Chunk::convex_pieces).collect::<Vec<_>>().is_empty());
        let outcomes = [
            colliders.contains(at).map(drop),
            colliders.raycast(start, at).map(drop),
            colliders.outlines([start, at]).map(drop),
            colliders.changed_chunks(&[[start, at]]).map(drop),
            colliders.sweep(Body::circle(1.0), start, [0.0, number], &[], Default::default()).map(drop),
            colliders.overlaps(Body::circle(number), start).map(drop),
        ];
        for outcome in outcomes {
            assert!(matches!(outcome, Ok(()) | Err(Error::OutOfRange(_) | Error::TooLarge(_))));
            assert!(number.is_finite() || outcome.is_err());
        }
    }
}

#[test]
fn a_bridge_spans_empty_cells() {
    let mut map = Map::bounded([16, 16], CellRect::new(0, 0, 2, 1)).unwrap();
    let planks = map.add_layer("planks", LayerKind::Objects);
    map.layer_mut(planks).add_object(Object::new(1, MapPoint::default()).with_size([20.0, 16.0])).unwrap();
    let barriers = Barriers::default().empty(Barrier::SOLID).layer(planks, Barrier::BRIDGE);
    assert_eq!(rings(&map, barriers), [[[20.0, 0.0], [32.0, 0.0], [32.0, 16.0], [20.0, 16.0]]]);
}

#[test]
fn a_shape_that_is_too_costly_to_unite_blocks_as_its_box() {
    let fan = (0..=1000).flat_map(|nth| [[8.0, 0.0], [f64::from(nth) / 62.5, 16.0]]);
    let zigzag = (0..=8000).map(|nth| [f64::from(nth % 2) * 16.0, f64::from(nth) / 500.0]);
    for shape in [Shape::Polyline(fan.collect()), Shape::Polygon(zigzag.collect())] {
        let mut world = World::drawn(&["."]);
        let object = Object::new(1, MapPoint::default()).with_shape(shape);
        world.map.layer_mut(world.things).add_object(object).unwrap();
        assert_eq!(rings(&world.map, world.barriers), [[[0.0, 0.0], [16.0, 0.0], [16.0, 16.0], [0.0, 16.0]]]);
    }
}
