//! Field of view, line of sight and fog.

use std::collections::HashSet;

use tilewright::query::{Fog, Sight};
use tilewright::{Barrier, Cell, Color, Error, LayerKind, MapPoint, Object};

use crate::support::*;

fn sight_of(world: &World) -> Sight {
    let mut sight = Sight::default();
    sight.update([(&world.map, &world.barriers)]).unwrap();
    sight
}

#[test]
fn if_one_open_cell_sees_another_that_one_sees_it() {
    for (world, mut rng) in World::all(0) {
        let (mut sight, mut pairs) = (sight_of(&world), 0);
        for eye in (0..25).map(|_| world.random_cell(&mut rng)).filter(|&cell| !world.is_wall(cell)) {
            let view = sight.field_of_view(eye, 90).unwrap();
            let listed: HashSet<Cell> = view.cells().iter().copied().collect();
            assert_eq!(listed.len(), view.cells().len());
            for cell in world.cells.cells() {
                let is_seen = listed.contains(&cell);
                assert_eq!(
                    [view.contains(cell), sight.sees(eye, cell).unwrap()],
                    [is_seen; 2],
                    "{eye:?}, {cell:?}"
                );
                assert!(
                    world.is_wall(cell) || sight.sees(cell, eye).unwrap() == is_seen,
                    "{eye:?}, {cell:?}"
                );
                pairs += u32::from(is_seen);
            }
        }
        assert!(pairs > 300);
    }
}

#[test]
fn nothing_is_seen_that_could_not_be_walked_to_across_edges() {
    for (mut world, mut rng) in World::all(0) {
        let Cell { x, y } = world.cells.origin();
        let is_rim = |cell: Cell| [cell.x - x, cell.y - y].iter().any(|at| !(2..38).contains(at));
        let numbers =
            Vec::from_iter(world.cells.cells().map(|cell| u32::from(is_rim(cell) || rng.u8(..9) < 4)));
        world.map.layer_mut(world.walls).write(world.cells, &numbers).unwrap();
        let mut sight = sight_of(&world);
        for eye in (0..200).map(|_| world.random_cell(&mut rng)).filter(|&cell| !world.is_wall(cell)) {
            let (mut room, mut open) = (HashSet::from([eye]), vec![eye]);
            while let Some(cell) = open.pop() {
                open.extend(world.map.neighbors(cell).filter(|&it| !world.is_wall(it) && room.insert(it)));
            }
            let view = sight.field_of_view(eye, 60).unwrap();
            assert!(view.cells().iter().all(|cell| world.is_wall(*cell) || room.contains(cell)), "{eye:?}");
            assert!(world.map.neighbors(eye).all(|cell| view.contains(cell)));
        }
    }
}

#[test]
fn fog_lifts_where_is_seen_and_remembers_it_when_the_door_shuts() {
    let mut world = World::drawn(&["#######", "#..#..#", "#.....#", "#..#..#", "#######"]);
    let (layer, [dark, dim]) =
        (world.map.add_layer("fog", LayerKind::Colors), [255, 128].map(|a| Color::rgba(0, 0, 0, a)));
    world.map.layer_mut(layer).fill(world.cells, dark).unwrap();
    let (mut sight, mut fog) = (Sight::default(), Fog::new(dim));
    let mut look = |world: &mut World| {
        sight.update([(&world.map, &world.barriers)]).unwrap();
        let view = sight.field_of_view(Cell::new(1, 2), 4).unwrap();
        fog.update(&mut world.map.layer_mut(layer), view.cells().iter().copied()).unwrap();
        let shade = |cell| {
            [(dark, '#'), (dim, '+')].into_iter().find(|it| world.map.layer(layer).get(cell) == it.0.into())
        };
        let shades = Vec::from_iter(world.cells.cells().map(|cell| shade(cell).map_or('.', |it| it.1)));
        Vec::from_iter(shades.chunks(7).map(String::from_iter))
    };
    assert_eq!(look(&mut world), ["....###", "....#.#", "......#", "....#.#", "....###"]);
    world.map.layer_mut(world.walls).set(Cell::new(3, 2), 1).unwrap();
    assert_eq!(look(&mut world), ["....###", "....#+#", "....++#", "....#+#", "....###"]);
}

#[test]
fn absurd_distances_are_refused_and_the_edge_of_the_world_is_not() {
    let (mut sight, corner) = (sight_of(&World::drawn(&["."])), Cell::new(i32::MAX, i32::MIN));
    assert!(matches!(sight.field_of_view(corner, u32::MAX), Err(Error::TooLarge(_))));
    assert!(matches!(sight.sees(corner, Cell::new(i32::MIN, i32::MAX)), Err(Error::TooLarge(_))));
    assert_eq!([0, 1].map(|radius| sight.field_of_view(corner, radius).unwrap().cells().len()), [1, 4]);
}

#[test]
fn a_bridge_opens_only_the_cells_whose_middle_it_covers() {
    let mut world = World::drawn(&[".#."]);
    let planks = world.map.add_layer("planks", LayerKind::Objects);
    world.barriers = world.barriers.layer(planks, Barrier::BRIDGE);
    for (length, is_open) in [(17.0, false), (25.0, true)] {
        let plank = Object::new(1, MapPoint::default()).with_size([length, 16.0]);
        world.map.layer_mut(planks).set_objects([plank]).unwrap();
        assert_eq!(sight_of(&world).sees(Cell::new(0, 0), Cell::new(2, 0)).unwrap(), is_open);
    }
}
