//! The same moving, y-sorted sprites as Bevy's entities, as our batch, and as our tile objects.

use std::collections::HashMap;

use anyhow::Result;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_tilewright::tilewright::{self, Id, LayerKind, Map, MapPoint, Object, Sprites, TilesetOptions};
use bevy_tilewright::{Tilemap, TilemapObject, TilemapSprites};

use crate::SCREEN;
use crate::maps::texture;

pub const SPRITES: usize = 25_000;
pub const PROPS: usize = 20_000;
pub const PROPS_PER_MOVER: usize = 100;
/// The sheet has this many images along each side.
const COLUMNS: u32 = 20;
const SIDE: u32 = 24;

/// In map pixels.
#[derive(Component)]
struct Mover {
    image: u32,
    position: Vec2,
    step: Vec2,
}

impl Mover {
    fn advance(&mut self) -> Vec2 {
        let next = self.position + self.step;
        let leaves = next.cmplt(Vec2::ZERO) | next.cmpgt(UVec2::from(SCREEN).as_vec2());
        self.step = Vec2::select(leaves, -self.step, self.step);
        self.position += self.step;
        self.position
    }
}

/// Their edges never lie on a pixel's centre, where rasterisers differ, and few have the same y.
fn movers(count: usize) -> impl Iterator<Item = Mover> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(move |_| Mover {
        image: random.u32(..COLUMNS * COLUMNS),
        position: SCREEN.map(|side| random.u32(..side) as f32 + random.u8(16..) as f32 / 1024.0).into(),
        step: [(); 2].map(|()| f32::from(random.i8(-2..=2))).into(),
    })
}

/// Discs, each of its own colour.
fn sheet() -> tilewright::Image {
    tilewright::Image::from_fn(COLUMNS * SIDE, COLUMNS * SIDE, |x, y| {
        let (image, within) = (UVec2::new(x, y) / SIDE * 12, (UVec2::new(x, y) % SIDE).as_vec2() + 0.5);
        match within.distance(Vec2::splat(SIDE as f32 / 2.0)) < SIDE as f32 / 2.0 {
            true => tilewright::Color::rgb(image.x as u8, image.y as u8, (x * 8) as u8),
            false => tilewright::Color::TRANSPARENT,
        }
    })
}

fn top_left() -> Vec2 {
    UVec2::from(SCREEN).as_vec2() * Vec2::new(-0.5, 0.5)
}

pub fn ours(app: &mut App) -> Result<()> {
    let (mut map, mut sprites, sheet) = (Map::new([16, 16])?, Sprites::new(), sheet());
    let layer = map.add_layer("crowd", LayerKind::Tiles);
    map.layer_mut(layer).set_y_sorted(true);
    let add =
        |at: u32| sprites.add_image(&sheet.part([at % COLUMNS * SIDE, at / COLUMNS * SIDE], [SIDE; 2])?);
    let images = (0..COLUMNS * COLUMNS).map(add).collect::<Result<Vec<_>, _>>()?;
    let mut movers: Vec<_> = movers(SPRITES).collect();
    let sprite = |mover: &Mover| tilewright::Sprite::new(images[mover.image as usize], MapPoint::default());
    sprites.layer_mut(layer).extend(movers.iter().map(sprite));
    app.world_mut().spawn((
        Tilemap::new(map),
        TilemapSprites(sprites),
        Transform::from_translation(top_left().extend(0.0)),
    ));
    app.add_systems(Update, move |mut sprites: Single<&mut TilemapSprites>| {
        for (sprite, mover) in sprites.layer_mut(layer).iter_mut().zip(&mut movers) {
            let Vec2 { x, y } = mover.advance();
            sprite.set_position(MapPoint::new(x.into(), y.into()));
        }
    });
    Ok(())
}

/// The game moves the objects' entities, as it would Bevy's sprites.
pub fn objects(app: &mut App) -> Result<()> {
    let mut map = Map::new([16, 16])?;
    let tileset = map.add_tileset("discs", &sheet(), &TilesetOptions::default().tile_size([SIDE; 2]))?;
    let (layer, movers) = (map.add_layer("props", LayerKind::Objects), movers(PROPS).collect::<Vec<_>>());
    let object = |(id, mover): (u32, &Mover)| {
        let object = Object::new(id, MapPoint::new(mover.position.x.into(), mover.position.y.into()));
        object.with_size([SIDE.into(); 2]).with_anchor([0.5, 1.0]).with_tile(tileset.tile(mover.image))
    };
    map.layer_mut(layer).set_y_sorted(true).set_objects((0..).zip(&movers).map(object))?;
    app.world_mut().spawn((Tilemap::new(map), Transform::from_translation(top_left().extend(0.0))));
    let mut movers: HashMap<Id, _> = (0_u32..).map(Id::from).zip(movers).step_by(PROPS_PER_MOVER).collect();
    let enlist = move |objects: Query<(Entity, &TilemapObject)>, mut commands: Commands| {
        let movers = objects.iter().filter_map(|(entity, it)| Some((entity, movers.remove(it.id())?)));
        commands.insert_batch(movers.collect::<Vec<_>>());
    };
    let advance = |mut objects: Query<(&mut Transform, &mut Mover)>| {
        for (mut transform, mut mover) in &mut objects {
            transform.translation = (mover.advance() * Vec2::new(1.0, -1.0)).extend(0.0);
        }
    };
    app.add_systems(Update, (enlist.run_if(run_once), advance).chain());
    Ok(())
}

/// One in `stride` moves. One sheet makes them one batch, and since all are on the screen none is tested for culling.
pub fn bevy(app: &mut App, count: usize, stride: usize) {
    let image =
        app.world_mut().add_asset(texture([COLUMNS * SIDE, COLUMNS * SIDE, 1], sheet().rgba().to_vec()));
    let place = |Vec2 { x, y }| (top_left() + Vec2::new(x, -y)).extend(y / 2.0);
    for (at, mover) in movers(count).enumerate() {
        let corner = (UVec2::new(mover.image % COLUMNS, mover.image / COLUMNS) * SIDE).as_vec2();
        let rect = Some(Rect::from_corners(corner, corner + SIDE as f32));
        let (sprite, transform) = (
            Sprite { image: image.clone(), rect, ..default() },
            Transform::from_translation(place(mover.position)),
        );
        let mut entity = app.world_mut().spawn((sprite, transform, Anchor::BOTTOM_CENTER, NoFrustumCulling));
        if at % stride == 0 {
            entity.insert(mover);
        }
    }
    app.add_systems(Update, move |mut sprites: Query<(&mut Transform, &mut Mover)>| {
        for (mut transform, mut mover) in &mut sprites {
            transform.translation = place(mover.advance());
        }
    });
}
