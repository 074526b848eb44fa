//! Moving lights among the walls of a real map. We draw the map for both contenders, which differ only in the light.

use anyhow::{Context, Result};
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_light_2d::prelude::{
    AmbientLight2d, Light2d, Light2dPlugin, LightOccluder2d, LightOccluder2dShape, PointLight2d,
};
use bevy_tilewright::tilewright::{
    self, Barrier, Barriers, Cell, CellRect, Layer, Light, Lighting, Map, Value,
};
use bevy_tilewright::{Tilemap, TilemapLighting};

use crate::SCREEN;
use crate::lamps::{self, AMBIENT, COLOR, RADIUS_IN_CELLS, ZOOM};
use crate::protocol::MapFile;

const COUNT: usize = 64;

pub fn add_peer_plugin(app: &mut App) {
    app.add_plugins(Light2dPlugin);
}

/// Shows the map with its corner at the world's origin. Gives it, and the lights' homes.
fn show(app: &mut App, camera: Entity, file: &MapFile) -> Result<(Map, lamps::Lamps)> {
    let map = tilewright::load(file.folder.join(&file.path))?;
    let (middle, lamps) =
        (map.start(), lamps::Lamps::in_view(&map, SCREEN, COUNT).context("the map has no walls")?);
    let projection =
        OrthographicProjection { scale: ZOOM.recip() as f32, ..OrthographicProjection::default_2d() };
    let place = Transform::from_xyz(middle.x as f32, -middle.y as f32, 0.0);
    app.world_mut().entity_mut(camera).insert((Projection::from(projection), place));
    app.world_mut().spawn((Tilemap::new(map.clone()), Anchor::TOP_LEFT));
    Ok((map, lamps))
}

pub fn ours(app: &mut App, camera: Entity, file: &MapFile) -> Result<()> {
    let (map, lamps) = show(app, camera, file)?;
    let walls = Barriers::default().layer(lamps.walls, Barrier::OPAQUE);
    app.world_mut().entity_mut(camera).insert(TilemapLighting(Lighting::new(AMBIENT).shadows(&walls)));
    let radius = RADIUS_IN_CELLS * f64::from(map.cell_size()[0]);
    app.add_systems(Update, move |time: Res<Time>, mut lighting: Single<&mut TilemapLighting>| {
        *lighting.lights_mut() = lamps.at(time.elapsed()).map(|at| Light::new(at, COLOR, radius)).collect();
    });
    Ok(())
}

pub fn light_2d(app: &mut App, camera: Entity, file: &MapFile) -> Result<()> {
    let (map, lamps) = show(app, camera, file)?;
    let (cell, color) = (map.cell_size()[0] as f32, |it: tilewright::Color| Color::srgb_u8(it.r, it.g, it.b));
    let (world, radius) = (app.world_mut(), RADIUS_IN_CELLS as f32 * cell);
    world
        .entity_mut(camera)
        .insert(Light2d { ambient_light: AmbientLight2d { color: color(AMBIENT), brightness: 1.0 } });
    // The peer tests every occluder at every pixel, so it gets only those that a light can reach.
    let reach = UVec2::from(SCREEN).as_vec2() / ZOOM as f32 / 2.0 + radius;
    let [least, most] = [-reach, reach]
        .map(|by| ((Vec2::new(map.start().x as f32, map.start().y as f32) + by) / cell).as_ivec2());
    let near = CellRect::new(least.x, least.y, (most.x - least.x + 1) as u32, (most.y - least.y + 1) as u32);
    for wall in merged(map.layer(lamps.walls), near).iter().map(IRect::as_rect) {
        let shape = LightOccluder2dShape::Rectangle { half_size: wall.half_size() * cell };
        world.spawn((
            LightOccluder2d { shape },
            Transform::from_translation((wall.center() * Vec2::new(cell, -cell)).extend(0.0)),
        ));
    }
    let light = PointLight2d { color: color(COLOR), radius, cast_shadows: true, ..default() };
    world.spawn_batch(vec![light; COUNT]).for_each(drop);
    app.add_systems(Update, move |time: Res<Time>, mut lights: Query<&mut Transform, With<PointLight2d>>| {
        for (mut transform, at) in lights.iter_mut().zip(lamps.at(time.elapsed())) {
            transform.translation = Vec3::new(at.x as f32, -at.y as f32, 0.0);
        }
    });
    Ok(())
}

/// The filled ones among `cells` as few rectangles. Each grows to the right and then down.
fn merged(layer: &Layer, cells: CellRect) -> Vec<IRect> {
    let mut left: Vec<Cell> = cells.cells().filter(|&cell| layer.get(cell) != Value::Empty).collect();
    std::iter::from_fn(|| {
        let Cell { x, y } = *left.first()?;
        let end = (x..).find(|&x| !left.contains(&Cell::new(x, y)))?;
        let bottom = (y..).find(|&y| !(x..end).all(|x| left.contains(&Cell::new(x, y))))?;
        left.retain(|cell| !((x..end).contains(&cell.x) && (y..bottom).contains(&cell.y)));
        Some(IRect::new(x, y, end, bottom))
    })
    .collect()
}
