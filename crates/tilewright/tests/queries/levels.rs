//! Queries and paths across neighbouring levels.

use tilewright::path::{Costs, Ground, Searcher};
use tilewright::query::{Body, Colliders, Sight, SweepOptions};
use tilewright::{Barrier, Cell, MapPoint, Object};

use crate::support::*;

/// One corridor, with a door in the second level that is solid until it is named `open`.
fn levels() -> [World; 2] {
    let [mut first, mut second] =
        [["###", "...", "###"], ["####", "....", "####"]].map(|rows| World::drawn(&rows));
    first.barriers = first.barriers.outside(Barrier::WALL);
    second.map.set_origin(MapPoint::new(48.0, 0.0));
    let door = Object::new(1, MapPoint::new(36.0, 16.0)).with_size([4.0, 16.0]);
    second.map.layer_mut(second.things).add_object(door).unwrap();
    second.barriers =
        second.barriers.objects(|it| Some(if it.name() == "open" { Barrier::NONE } else { Barrier::WALL }));
    [first, second]
}

#[test]
fn bodies_sight_and_paths_cross_into_the_next_level_and_stop_at_its_door() {
    let (mut levels, [start, goal]) = (levels(), [0, 6].map(|x| Cell::new(x, 1)));
    let (mut colliders, mut sight, mut searcher) =
        (Colliders::default(), Sight::default(), Searcher::default());
    let costs = levels.each_ref().map(|it| Costs::default().barriers(&it.barriers));
    for (is_open, end) in [(false, 80.0), (true, 108.0)] {
        let all = || levels.iter().map(|it| (&it.map, &it.barriers));
        colliders.update(all());
        let moved = colliders.sweep(
            Body::circle(4.0),
            MapPoint::new(8.0, 24.0),
            [900.0, 900.0],
            &[],
            SweepOptions::default(),
        );
        assert_near(moved.unwrap().position, [end, 28.0]);
        assert_eq!(colliders.source(MapPoint::new(60.0, 32.0), [0.0, -1.0]).unwrap().level, 1);

        sight.update(all()).unwrap();
        assert_eq!(sight.sees(start, goal).unwrap(), is_open);
        assert_eq!(sight.grid().level_cell(goal), Some((1, Cell::new(3, 1))));

        let ground = Ground::across(levels.iter().map(|it| &it.map).zip(&costs)).unwrap();
        assert_eq!(
            searcher.find(&ground, start, goal).unwrap().found().map(|it| it.cost()),
            is_open.then_some(6.0)
        );

        let World { map, things, .. } = &mut levels[1];
        map.layer_mut(*things).update_object(&1.into(), |door| door.with_name("open")).unwrap();
    }
}
