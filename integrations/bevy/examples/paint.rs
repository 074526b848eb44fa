//! An endless world to paint on. The left button paints grass and the right one water. The arrows move, and the
//! wheel zooms.

use bevy::input::mouse::{AccumulatedMouseScroll, MouseScrollUnit};
use bevy::prelude::*;
use bevy_tilewright::tilewright::{
    self, Cell, CellRect, Edge, EdgeStyle, Filter, GeneratorId, LayerId, LayerKind, Layout, Map, Samples,
    Terrain, TerrainOptions,
};
use bevy_tilewright::{StreamFocus, Tilemap, TilemapCursor, TilemapFilter, TilewrightPlugin};

#[derive(Resource)]
struct Palette {
    ground: LayerId,
    water: Terrain,
    grass: Terrain,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, TilewrightPlugin::default()))
        .add_systems(Startup, setup)
        .add_systems(Update, (move_camera, paint))
        .run();
}

fn setup(mut commands: Commands) -> Result {
    let mut map = Map::new([16, 16])?;
    let style =
        TerrainOptions::default().layout(Layout::Plain).edge(Edge::new(EdgeStyle::Noise)).shadow([0, 2], 0.3);
    let mut terrain = |name, r, g, b| {
        map.add_terrain(
            name,
            &tilewright::Image::from_fn(16, 16, |_, _| tilewright::Color::rgb(r, g, b)),
            &style,
        )
    };
    let (water, sand, grass) =
        (terrain("water", 63, 134, 184)?, terrain("sand", 226, 205, 146)?, terrain("grass", 106, 168, 79)?);
    let ground = map.add_layer("ground", LayerKind::Terrain);
    let islands = move |samples: &mut Samples| {
        samples.fill_with(ground, |cell| match height(cell) {
            ..0.0 => water,
            ..0.5 => sand,
            _ => grass,
        })
    };
    map.set_generator(GeneratorId::new("islands", 1, 0), &[ground], islands)?;

    commands.spawn((Camera2d, StreamFocus::default()));
    commands.spawn((Tilemap::new(map), TilemapFilter(Filter::Smooth)));
    commands.insert_resource(Palette { ground, water, grass });
    Ok(())
}

/// Waves that bend each other, at three sizes.
fn height(cell: Cell) -> f64 {
    let wave = |size: f64| {
        let (x, y) = (f64::from(cell.x) / size, f64::from(cell.y) / size);
        (x + (0.7 * y).sin() * 1.6).sin() * (y + (0.43 * x).cos() * 2.1).cos()
    };
    wave(7.0) + wave(53.0) + wave(410.0)
}

fn move_camera(
    camera: Single<(&mut Transform, &mut Projection)>,
    keys: Res<ButtonInput<KeyCode>>,
    scroll: Res<AccumulatedMouseScroll>,
    time: Res<Time>,
) {
    let (mut transform, mut projection) = camera.into_inner();
    let Projection::Orthographic(projection) = &mut *projection else { return };
    let notches = if scroll.unit == MouseScrollUnit::Line { scroll.delta.y } else { scroll.delta.y / 50.0 };
    projection.scale = (projection.scale * 0.8_f32.powf(notches)).clamp(0.1, 1000.0);
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let heading = Vec3::new(
        axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
        axis(KeyCode::ArrowDown, KeyCode::ArrowUp),
        0.0,
    );
    transform.translation += heading * 600.0 * projection.scale * time.delta_secs();
}

fn paint(
    map: Single<(&mut Tilemap, &GlobalTransform)>,
    cursor: TilemapCursor,
    buttons: Res<ButtonInput<MouseButton>>,
    palette: Res<Palette>,
) -> Result {
    let (mut tilemap, transform) = map.into_inner();
    let Some(cell) = cursor.world().and_then(|point| tilemap.world_to_cell(transform, point)) else {
        return Ok(());
    };
    for (button, terrain) in [(MouseButton::Left, palette.grass), (MouseButton::Right, palette.water)] {
        if buttons.pressed(button) {
            tilemap.layer_mut(palette.ground).fill(CellRect::new(cell.x - 1, cell.y - 1, 3, 3), terrain)?;
        }
    }
    Ok(())
}
