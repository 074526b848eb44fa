//! The rules of the game.

use std::path::PathBuf;

use bevy::camera::Viewport;
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use bevy_tilewright::tilewright::path::{Costs, Outcome, Searcher};

use super::levels::{self, EARTH, STONE, TRUNK};

pub const START: Vec2 = Vec2::new(40.0, -104.0);
/// In pixels to a second.
const SPEED: f32 = 70.0;

#[derive(Resource, Clone)]
pub struct Dungeon {
    pub save_file: PathBuf,
}

#[derive(Component, Default)]
pub struct Player {
    pub has_key: bool,
    pub has_won: bool,
    facing: Vec2,
}

#[derive(Component, Reflect, Default)]
pub struct Crate;

#[derive(Component, Reflect, Default)]
#[require(TilemapLight::new(Color::srgb(0.3, 0.6, 1.0), 40.0))]
pub struct Ghost;

impl Plugin for Dungeon {
    fn build(&self, app: &mut App) {
        app.add_plugins(TilewrightPlugin::default().live_objects(true))
            .insert_resource(self.clone())
            .register_class::<Crate>("crate")
            .register_class::<Ghost>("ghost")
            .add_systems(Startup, setup)
            .add_systems(Update, (walk, touch, chase, follow).chain())
            .add_systems(Update, dig.run_if(input_just_pressed(KeyCode::Space)))
            .add_systems(Update, save.map(report).run_if(input_just_pressed(KeyCode::F5)))
            .add_systems(Update, load.map(report).run_if(input_just_pressed(KeyCode::F9)));
    }
}

fn setup(mut commands: Commands, assets: Res<AssetServer>, mut images: ResMut<Assets<Image>>) -> Result {
    let (mut project, rules) = levels::project()?;
    let art = Tilemap::new(project.load_blocking(0)?);
    let hero =
        art.tilesets()[0].tile(12).and_then(|tile| art.tile_sprite(tile, &mut images)).ok_or("no hero")?;
    let walls = TilemapBarriers::default().number("walls", STONE, Barrier::WALL).number(
        "walls",
        EARTH,
        Barrier::WALL,
    );
    commands.spawn((
        // With a file, this is `assets.load("dungeon.ldtk")`.
        TilemapLevels::new(assets.add(project.into())).with_save_name("dungeon").with_reach(64.0),
        TilemapRules::default().with("wall tiles", "walls", rules),
        walls
            .number("walls", TRUNK, Barrier::SOLID)
            .class("door", Barrier::WALL)
            .class("crate", Barrier::SOLID),
        TilemapMaterials::default().with("roof", MapMaterial::built_in("cut_out")?),
        TilemapFog::default(),
    ));
    let (torch, place) = (
        TilemapLight::new(Color::srgb(1.0, 0.8, 0.5), 120.0),
        Transform::from_translation(START.extend(0.0)),
    );
    commands.spawn((Player::default(), hero, place, YSort::from_offset(-8.0), torch, FogViewer::new(9)));

    let zoom = |scale| {
        Projection::Orthographic(OrthographicProjection { scale, ..OrthographicProjection::default_2d() })
    };
    commands.spawn((
        Camera2d,
        zoom(0.25),
        StreamFocus::default(),
        TilemapLighting::new(Color::srgb(0.4, 0.4, 0.6)),
    ));
    let minimap = Camera {
        order: 1,
        viewport: Some(Viewport { physical_size: UVec2::new(160, 48), ..default() }),
        ..default()
    };
    commands.spawn((
        Camera2d,
        minimap,
        zoom(4.5),
        HiddenLayers::new(["roof"]),
        Transform::from_xyz(336.0, -80.0, 0.0),
    ));
    // A viewport is not cleared, so the minimap needs something behind it.
    commands
        .spawn((Sprite::from_color(Color::BLACK, Vec2::splat(4000.0)), Transform::from_xyz(0.0, 0.0, -1.0)));
    Ok(())
}

fn walk(
    player: Single<(&mut Player, &mut Transform), Without<Crate>>,
    mut crates: Query<&mut Transform, With<Crate>>,
    mut colliders: Single<&mut TilemapColliders>,
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
) -> Result {
    let (mut player, mut place) = player.into_inner();
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let heading =
        Vec2::new(axis(KeyCode::ArrowLeft, KeyCode::ArrowRight), axis(KeyCode::ArrowDown, KeyCode::ArrowUp));
    let Some(heading) = heading.try_normalize() else { return Ok(()) };
    let motion = heading * SPEED * time.delta_secs();
    place.translation = colliders.slide(Body::circle(5.0), place.translation.xy(), motion)?.extend(0.0);
    player.facing = heading;
    let hands = place.translation.xy() + 6.0 * heading;
    for mut pushed in crates.iter_mut().filter(|it| it.translation.xy().distance(hands) < 8.0) {
        let next = pushed.translation + 16.0 * heading.extend(0.0);
        if heading.x * heading.y == 0.0 && colliders.source_at(next.xy(), Vec2::ZERO).is_none() {
            pushed.translation = next;
        }
    }
    Ok(())
}

/// A live object goes from its map when its entity is despawned, and so stays gone in a save.
fn touch(
    mut commands: Commands,
    player: Single<(&mut Player, &mut Transform)>,
    things: Query<(Entity, &TilemapObject, &Transform), Without<Player>>,
) {
    let (mut player, mut place) = player.into_inner();
    for (entity, thing, at) in &things {
        match (thing.class(), at.translation.xy().distance(place.translation.xy())) {
            ("key", ..12.0) => {
                player.has_key = true;
                commands.entity(entity).despawn();
            }
            ("door", ..16.0) if player.has_key => commands.entity(entity).despawn(),
            ("chest", ..12.0) => player.has_won = true,
            ("ghost", ..8.0) => place.translation = START.extend(0.0),
            _ => {}
        }
    }
}

fn dig(player: Single<(&Player, &Transform)>, mut levels: Query<(&mut Tilemap, &GlobalTransform)>) -> Result {
    let ahead = player.1.translation.xy() + 12.0 * player.0.facing;
    for (mut level, transform) in &mut levels {
        let walls = level.find_layer("walls").ok_or("no walls")?;
        let cell = level.world_to_cell(transform, ahead);
        if let Some(cell) = cell.filter(|&cell| level.layer(walls).get(cell) == EARTH.into()) {
            level.layer_mut(walls).set(cell, 0)?;
        }
    }
    Ok(())
}

fn chase(
    mut ghosts: Query<(&mut Transform, &ChildOf), With<Ghost>>,
    player: Single<&GlobalTransform, With<Player>>,
    levels: Query<(&Tilemap, &GlobalTransform)>,
    (mut searcher, time): (Local<Searcher>, Res<Time>),
) -> Result {
    for (mut ghost, child_of) in &mut ghosts {
        let (level, transform) = levels.get(child_of.parent())?;
        let ends =
            [ghost.translation, player.translation()].map(|at| level.world_to_cell(transform, at.xy()));
        let ([Some(from), Some(to)], Some(barriers)) = (ends, level.barriers()) else { continue };
        if let Outcome::Found(path) =
            searcher.find(&Costs::default().barriers(barriers).on(level), from, to)?
        {
            let next = level.cell_to_world(transform, path.cells().get(1).copied().unwrap_or(to));
            ghost.translation = ghost
                .translation
                .move_towards(next.extend(ghost.translation.z), 0.3 * SPEED * time.delta_secs());
        }
    }
    Ok(())
}

/// The camera and the hole in the roof go with the player.
fn follow(
    player: Single<&Transform, (With<Player>, Without<StreamFocus>)>,
    mut camera: Single<&mut Transform, With<StreamFocus>>,
    world: Single<(&mut TilemapMaterials, &TilemapColliders)>,
) -> Result {
    camera.translation = player.translation;
    let (mut materials, colliders) = world.into_inner();
    let center = colliders.world_to_map(player.translation.xy());
    materials.get_mut("roof").ok_or("no roof")?.set("center", &[center.x, center.y])?;
    Ok(())
}

fn save(world: &mut World) -> Result {
    let (player, place) = world.query::<(&Player, &Transform)>().single(world)?;
    let own = serde_json::to_vec(&(player.has_key, player.has_won, place.translation.to_array()))?;
    Ok(world.tilemap_edits()?.set_data("player", own).save(&world.resource::<Dungeon>().save_file)?)
}

fn load(world: &mut World) -> Result {
    let edits = Edits::open(&world.resource::<Dungeon>().save_file)?;
    let (has_key, has_won, at): (_, _, [f32; 3]) =
        serde_json::from_slice(edits.data("player").ok_or("no player")?)?;
    let (mut player, mut place) = world.query::<(&mut Player, &mut Transform)>().single_mut(world)?;
    (player.has_key, player.has_won, place.translation) = (has_key, has_won, at.into());
    world.set_tilemap_edits(edits);
    Ok(())
}

/// A missing save or a full disk must not end the game.
fn report(outcome: Result) {
    outcome.unwrap_or_else(|fault| warn!("{fault}"));
}
