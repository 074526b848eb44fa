//! The rules of the game.

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_tilewright::prelude::*;

/// In pixels to a second.
const RUN: f32 = 110.0;
const JUMP: f32 = 280.0;

#[derive(Resource, Default)]
pub struct Score {
    pub coins: u32,
    pub has_won: bool,
}

#[derive(Component, Reflect, Default)]
#[require(
    RigidBody::Dynamic,
    Collider::capsule(5.0, 6.0),
    LockedAxes::ROTATION_LOCKED,
    GravityScale,
    CollidingEntities
)]
#[require(Friction = Friction::ZERO.with_combine_rule(CoefficientCombine::Min), TransformInterpolation)]
pub struct Player;

#[derive(Component, Reflect, Default)]
#[require(Collider::circle(5.0), Sensor)]
struct Prize;

pub fn plugin(app: &mut App) {
    let physics = PhysicsPlugins::default().with_length_unit(16.0).with_collision_hooks::<TilemapHooks>();
    app.add_plugins((TilewrightPlugin::default().live_objects(true), physics))
        .insert_resource(Gravity(Vec2::NEG_Y * 800.0))
        .insert_resource(ClearColor(Color::srgb_u8(130, 190, 240)))
        .init_resource::<Score>()
        .register_class::<Player>("player")
        .register_class::<Prize>("coin")
        .register_class::<Prize>("flag")
        .add_systems(Startup, setup)
        .add_systems(FixedUpdate, (run, break_bricks, collect))
        .add_systems(Update, (follow, restart_after_a_fall));
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let barriers = TilemapBarriers::default()
        .class("ground", Barrier::SOLID)
        .class("brick", Barrier::SOLID)
        .class("plank", Barrier::ONE_WAY)
        // The slopes block with their triangles.
        .with(|_, barriers| barriers.shapes(|_| Barrier::SOLID));
    // With a file, this is `assets.load("level.tmx")`.
    commands.spawn((
        TilemapFile::new(assets.add(super::level::map()?.into())),
        barriers,
        TilemapPhysics::default(),
    ));
    commands.spawn((Camera2d, Transform::from_xyz(0.0, -70.0, 0.0).with_scale(Vec3::new(0.25, 0.25, 1.0))));
    Ok(())
}

fn run(
    mut commands: Commands,
    player: Single<(Entity, &mut LinearVelocity, &mut GravityScale), With<Player>>,
    (contacts, keys): (TilemapContacts, Res<ButtonInput<KeyCode>>),
) {
    let (player, mut velocity, mut gravity) = player.into_inner();
    let is_dropping = keys.pressed(KeyCode::ArrowDown);
    let floors =
        contacts.of(player).into_iter().filter(|it| it.normal.y > 0.6 && !(it.is_one_way && is_dropping));
    // A floor that it is leaving, as when it jumps through a plank, does not hold it.
    let floor =
        floors.map(|it| it.normal).filter(|up| velocity.dot(*up) < RUN).min_by(|a, b| a.y.total_cmp(&b.y));
    velocity.x =
        RUN * (f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft)));
    match floor {
        Some(_) if keys.pressed(KeyCode::Space) => velocity.y = JUMP,
        // Along the slope, and with no weight, so that it stands still there.
        Some(up) => velocity.0 = -up.perp() * velocity.x,
        None => {}
    }
    gravity.0 = f32::from(floor.is_none());
    match is_dropping {
        true => commands.entity(player).insert_if_new(DropThrough),
        false => commands.entity(player).remove::<DropThrough>(),
    };
}

fn break_bricks(
    player: Single<Entity, With<Player>>,
    contacts: TilemapContacts,
    mut maps: Query<&mut Tilemap>,
) -> Result {
    for contact in contacts.of(*player).into_iter().filter(|it| it.normal.y < -0.7) {
        let (mut map, Some((layer, cell))) = (maps.get_mut(contact.map)?, contact.layer.zip(contact.cell))
        else {
            continue;
        };
        if let Value::Tile(tile) = map.layer(layer).get(cell)
            && map.tile_metadata(tile).is_some_and(|it| it.class() == "brick")
        {
            map.layer_mut(layer).set(cell, Value::Empty)?;
        }
    }
    Ok(())
}

fn collect(
    mut commands: Commands,
    touched: Single<&CollidingEntities, With<Player>>,
    prizes: Query<(Entity, &TilemapObject), With<Prize>>,
    mut score: ResMut<Score>,
) {
    for (entity, prize) in prizes.iter().filter(|(entity, _)| touched.contains(entity)) {
        if prize.class() == "flag" {
            score.has_won = true;
        } else {
            score.coins += 1;
            commands.entity(entity).despawn();
        }
    }
}

fn follow(
    player: Single<&Transform, (With<Player>, Without<Camera>)>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    camera.translation.x = player.translation.x.clamp(160.0, 864.0);
}

fn restart_after_a_fall(
    mut commands: Commands,
    player: Single<&Transform, With<Player>>,
    level: Single<(Entity, &TilemapFile)>,
) {
    if player.translation.y < -240.0 {
        commands.entity(level.0).insert(level.1.clone());
        commands.insert_resource(Score::default());
    }
}
