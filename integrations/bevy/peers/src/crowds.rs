//! The same moving, y-sorted sprites as Bevy's entities and as our batch.

use anyhow::Result;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_tilewright::tilewright::{self, LayerKind, Map, MapPoint, Sprites};
use bevy_tilewright::{Tilemap, TilemapSprites};

use crate::SCREEN;
use crate::maps::texture;

const SPRITES: usize = 25_000;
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
fn movers() -> impl Iterator<Item = Mover> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..SPRITES).map(move |_| Mover {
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
    let mut movers: Vec<_> = movers().collect();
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

/// One sheet makes them one batch, and since all are on the screen none is tested for culling.
pub fn bevy(app: &mut App) {
    let image =
        app.world_mut().add_asset(texture([COLUMNS * SIDE, COLUMNS * SIDE, 1], sheet().rgba().to_vec()));
    app.world_mut().spawn_batch(movers().map(move |mover| {
        let corner = (UVec2::new(mover.image % COLUMNS, mover.image / COLUMNS) * SIDE).as_vec2();
        let rect = Some(Rect::from_corners(corner, corner + SIDE as f32));
        (Sprite { image: image.clone(), rect, ..default() }, Anchor::BOTTOM_CENTER, NoFrustumCulling, mover)
    }));
    app.add_systems(Update, |mut sprites: Query<(&mut Transform, &mut Mover)>| {
        for (mut transform, mut mover) in &mut sprites {
            let Vec2 { x, y } = mover.advance();
            transform.translation = (top_left() + Vec2::new(x, -y)).extend(y / 2.0);
        }
    });
}
