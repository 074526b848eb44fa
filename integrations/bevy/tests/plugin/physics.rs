//! Avian's bodies on a map's colliders. These apps have no renderer, as a server has none.

use std::time::Duration;

use avian2d::prelude::*;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::time::TimeUpdateStrategy;
use bevy_tilewright::TilemapContact;
use bevy_tilewright::prelude::*;
use tilewright::{GeneratorId, Project, Samples};

const FLOOR: u32 = 1;
const PLANK: u32 = 2;

struct Sim(App);

impl Sim {
    /// Each frame is one step of physics.
    fn new() -> Self {
        let (mut app, assets) =
            (App::new(), AssetPlugin { watch_for_changes_override: Some(false), ..default() });
        let physics = PhysicsPlugins::default().with_length_unit(16.0).with_collision_hooks::<TilemapHooks>();
        app.add_plugins((MinimalPlugins, assets, TransformPlugin, physics, TilewrightPlugin::default()))
            .insert_resource(Gravity(Vec2::NEG_Y * 600.0))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_micros(15_625)));
        app.finish();
        app.cleanup();
        Self(app)
    }

    fn ground(&mut self, maps: impl Bundle) -> Entity {
        let barriers = TilemapBarriers::default().number("walls", FLOOR, Barrier::SOLID).number(
            "walls",
            PLANK,
            Barrier::ONE_WAY,
        );
        let entity = self.0.world_mut().spawn((maps, barriers, TilemapPhysics::default())).id();
        self.run(2);
        entity
    }

    fn body(&mut self, collider: Collider, at: [f32; 2], more: impl Bundle) -> Entity {
        self.0
            .world_mut()
            .spawn((RigidBody::Dynamic, collider, Transform::from_xyz(at[0], at[1], 0.0), more))
            .id()
    }

    fn run(&mut self, steps: u32) {
        (0..steps).for_each(|_| self.0.update());
    }

    fn at(&self, body: Entity) -> Vec2 {
        self.0.world().get::<Position>(body).unwrap().0
    }

    fn velocity(&mut self, body: Entity) -> Mut<'_, LinearVelocity> {
        self.0.world_mut().get_mut(body).unwrap()
    }

    fn contacts(&mut self, body: Entity) -> Vec<TilemapContact> {
        self.0.world_mut().run_system_once(move |contacts: TilemapContacts| contacts.of(body)).unwrap()
    }

    fn fill(&mut self, map: Entity, cells: CellRect, number: u32) {
        let mut map = self.0.world_mut().get_mut::<Tilemap>(map).unwrap();
        let walls = map.layers()[0].id();
        map.layer_mut(walls).fill(cells, number).unwrap();
    }

    /// Lets a body that rests on the floor coast past `x`, and fails if it hops or is slowed on the way.
    #[track_caller]
    fn coast(&mut self, body: Entity, speed: f32, x: f32) {
        self.run(12);
        self.velocity(body).x = speed;
        let height = self.at(body).y;
        while self.at(body).x < x {
            self.run(1);
            let (at, velocity) = (self.at(body), self.velocity(body).0);
            assert!(
                (at.y - height).abs() < 0.01 && velocity.distance(Vec2::X * speed) < 0.5,
                "{velocity} at {at}"
            );
        }
    }
}

/// A floor two cells thick, whose top is at y = -64.
fn floor(width: u32) -> Map {
    let mut map = Map::bounded([16, 16], CellRect::new(0, 0, width, 6)).unwrap();
    let walls = map.add_layer("walls", LayerKind::Numbers);
    map.layer_mut(walls).fill(CellRect::new(0, 4, width, 2), FLOOR).unwrap();
    map
}

fn slippery() -> Friction {
    Friction::ZERO.with_combine_rule(CoefficientCombine::Min)
}

#[test]
fn a_ball_rolls_across_chunks_with_no_bump_and_falls_where_it_is_dug_under() {
    let mut sim = Sim::new();
    let map = sim.ground(Tilemap::new(floor(100)));
    // Its twin rolls on a floor of one piece.
    sim.0
        .world_mut()
        .spawn((RigidBody::Static, Collider::segment(Vec2::new(0.0, 64.0), Vec2::new(1600.0, 64.0))));
    let [ball, twin] =
        [-58.0, 70.0].map(|y| sim.body(Collider::circle(6.0), [480.0, y], LinearVelocity(Vec2::X * 200.0)));
    for _ in 0..300 {
        sim.run(1);
        let [apart, faster] =
            [sim.at(twin) - sim.at(ball) - Vec2::Y * 128.0, { sim.velocity(twin).0 } - sim.velocity(ball).0];
        assert!(apart.y.abs() < 0.01 && faster.length() < 0.5, "{apart} and {faster} at {}", sim.at(ball));
    }
    assert!(sim.at(ball).x > 1040.0, "it has crossed two seams by {}", sim.at(ball));
    sim.0.world_mut().despawn(twin);
    sim.0.world_mut().entity_mut(ball).insert((LinearVelocity::ZERO, AngularVelocity::ZERO));
    sim.run(60);
    assert!(sim.0.world().entity(ball).contains::<Sleeping>());
    let [contact] = &sim.contacts(ball)[..] else { panic!("a ball has one contact") };
    let column = (sim.at(ball).x / 16.0) as i32;
    assert_eq!((contact.map, contact.cell, contact.normal), (map, Some(Cell::new(column, 4)), Vec2::Y));

    sim.fill(map, CellRect::new(column - 1, 4, 3, 1), 0);
    sim.run(40);
    assert!((sim.at(ball).y + 74.0).abs() < 0.1, "it lies in the hole, not at {}", sim.at(ball));
    sim.fill(map, CellRect::new(0, 4, 100, 2), 0);
    sim.run(40);
    assert!(sim.at(ball).y < -150.0);
    assert_eq!(sim.0.world_mut().query::<&Collider>().iter(sim.0.world()).count(), 2);
}

#[test]
fn a_box_slides_from_level_to_level_of_a_moved_and_scaled_project() {
    let (mut sim, mut right) = (Sim::new(), floor(30));
    right.set_origin(MapPoint::new(320.0, 0.0));
    let project = Project::from_levels([("left", floor(20)), ("right", right)]).unwrap();
    let levels = TilemapLevels::new(sim.0.world_mut().add_asset(project)).with_reach(2000.0);
    sim.0.world_mut().spawn(StreamFocus::default());
    let root = sim.ground((levels, Transform::from_xyz(100.0, 28.0, 0.0).with_scale(Vec3::splat(2.0))));
    while sim.0.world().get::<TilemapLevels>(root).unwrap().is_loading() {
        sim.run(1);
    }
    let level = sim.0.world().get::<Children>(root).unwrap()[0];
    sim.0.world_mut().entity_mut(level).insert(TilemapBarriers::default().layer("walls", Barrier::SOLID));
    let body = sim.body(Collider::rectangle(20.0, 20.0), [600.0, -90.0], slippery());
    sim.coast(body, 310.0, 1200.0);
    let contacts = sim.contacts(body);
    let columns =
        Vec::from_iter(contacts.iter().map(|it| it.cell.unwrap().x - ((it.point.x - 740.0) / 32.0) as i32));
    assert_eq!(columns, [0, 0]);
    assert_eq!(sim.0.world().get::<Name>(contacts[0].map).unwrap().as_str(), "right");
}

#[test]
fn a_platform_holds_only_what_comes_from_above() {
    let mut sim = Sim::new();
    let map = sim.ground((Tilemap::new(floor(10)), Anchor::TOP_CENTER));
    sim.fill(map, CellRect::new(4, 2, 2, 1), PLANK);
    sim.run(1);
    // The colliders come back if the game despawns them.
    sim.0.world_mut().entity_mut(map).despawn_children();
    sim.run(1);
    assert_eq!(sim.0.world_mut().query::<&bevy_tilewright::TilemapPlatform>().iter(sim.0.world()).count(), 1);
    for collider in [Collider::circle(6.0), Collider::rectangle(12.0, 12.0)] {
        let body = sim.body(collider, [0.0, -58.0], ());
        for (jump, lands_at) in [(185.0, -58.0), (230.0, -26.0)] {
            sim.velocity(body).y = jump;
            sim.run(60);
            assert!((sim.at(body).y - lands_at).abs() < 0.1, "a jump of {jump} ends at {}", sim.at(body));
        }
        assert!(sim.contacts(body)[0].is_one_way);
        sim.run(40);
        sim.0.world_mut().entity_mut(body).insert(DropThrough);
        sim.run(40);
        assert!((sim.at(body).y + 58.0).abs() < 0.1 && !sim.contacts(body)[0].is_one_way);
        sim.0.world_mut().despawn(body);
    }
}

#[test]
fn colliders_come_and_go_with_a_body_on_endless_land() {
    let (mut sim, mut map) = (Sim::new(), Map::new([16, 16]).unwrap());
    let walls = map.add_layer("walls", LayerKind::Numbers);
    let plain = move |samples: &mut Samples| samples.fill_with(walls, |cell| u32::from(cell.y >= 4));
    map.set_generator(GeneratorId::new("plain", 1, 0), &[walls], plain).unwrap();
    let land = sim.ground(Tilemap::new(map));
    let focus = sim.0.world_mut().spawn(StreamFocus::from_radius(256)).id();
    sim.run(1);
    while sim.0.world().get::<bevy_tilewright::TilemapStreamer>(land).unwrap().is_loading() {
        sim.run(1);
    }
    sim.0.world_mut().entity_mut(focus).insert(Transform::from_xyz(1500.0, 0.0, 0.0));
    let body = sim.body(Collider::rectangle(12.0, 12.0), [0.0, -58.0], slippery());
    sim.coast(body, 1500.0, 3000.0);
    let chunks = Vec::from_iter(
        sim.0.world_mut().query_filtered::<&Position, With<ChildOf>>().iter(sim.0.world()).map(|it| it.x),
    );
    assert!(chunks.len() == 6 && chunks.iter().all(|&x| x >= 512.0), "{chunks:?}");
}
