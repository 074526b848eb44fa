//! A Bevy sprite that walks among the trees of a Tiled map, starting at the object whose class is `player`. The
//! arrows move it.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_tilewright::prelude::*;

/// Into the sheet, whose first frame is the standing one.
const STEPS: [usize; 4] = [1, 0, 2, 0];

/// The map gives the speed.
#[derive(Component, Reflect, Default)]
struct Player {
    speed: f32,
}

fn main() {
    App::new()
        .add_plugins((
            DefaultPlugins.set(ImagePlugin::default_nearest()),
            TilewrightPlugin::default().live_objects(true),
        ))
        .register_class::<Player>("player")
        .insert_resource(ClearColor(Color::srgb_u8(63, 134, 184)))
        .add_systems(Startup, setup)
        .add_systems(Update, (dress_player, walk, follow).chain())
        .add_observer(sort_trees)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera2d, Transform::from_scale(Vec3::new(0.25, 0.25, 1.0))));
    commands.spawn(TilemapFile::new(assets.load("island.tmx")));
}

fn sort_trees(loaded: On<TilemapLoaded>, mut maps: Query<&mut Tilemap>) -> Result {
    let mut tilemap = maps.get_mut(loaded.entity)?;
    let trees = tilemap.find_layer("trees").ok_or("the map has no layer of trees")?;
    tilemap.layer_mut(trees).set_y_sorted(true);
    Ok(())
}

fn dress_player(player: Single<Entity, Added<Player>>, mut commands: Commands, assets: Res<AssetServer>) {
    let frames = assets.add(TextureAtlasLayout::from_grid(UVec2::new(12, 16), 3, 1, None, None));
    let sprite = Sprite::from_atlas_image(assets.load("walker.png"), frames.into());
    commands.entity(*player).insert((sprite, Anchor::BOTTOM_CENTER, YSort::default().on_layer("trees")));
}

fn walk(
    player: Single<(&Player, &mut Transform, &mut Sprite)>,
    tilemap: Single<&Tilemap>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (player, mut transform, mut sprite) = player.into_inner();
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let heading =
        Vec2::new(axis(KeyCode::ArrowLeft, KeyCode::ArrowRight), axis(KeyCode::ArrowDown, KeyCode::ArrowUp));
    // One axis at a time, so that it slides along what it meets.
    for along in [Vec2::X, Vec2::Y] {
        let next = transform.translation.xy()
            + along * heading.normalize_or_zero() * player.speed * time.delta_secs();
        // The player is a child of the map, so its position needs no transform.
        if tilemap.world_to_cell(&GlobalTransform::IDENTITY, next).is_some_and(|cell| is_open(&tilemap, cell))
        {
            transform.translation = next.extend(transform.translation.z);
        }
    }
    if heading.x != 0.0 {
        sprite.flip_x = heading.x < 0.0;
    }
    if let Some(atlas) = &mut sprite.texture_atlas {
        atlas.index =
            if heading == Vec2::ZERO { 0 } else { STEPS[(time.elapsed_secs() * 9.0) as usize % STEPS.len()] };
    }
}

fn is_open(tilemap: &Tilemap, cell: Cell) -> bool {
    tilemap.layers().iter().all(|layer| match layer.get(cell) {
        Value::Tile(tile) => {
            layer.name() != "trees" && tilemap.tile_metadata(tile).is_none_or(|it| it.class() != "water")
        }
        _ => true,
    })
}

fn follow(
    player: Single<&Transform, With<Player>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Player>)>,
) {
    camera.translation = player.translation.with_z(0.0);
}
