//! The game: a walker on an island, and the fog that lifts around them.

mod art;
mod island;

use std::time::Duration;

use tilewright::query::{Body, Colliders, Fog, Sight, SweepOptions};
use tilewright::{Camera, Color, Error, Filter, Flip, Map, MapPoint, Sprite, Sprites};

use self::art::Walker;
use self::island::{FOG, Island};

/// In map pixels to a second.
const SPEED: f64 = 70.0;
/// In cells.
const SIGHT: u32 = 9;
/// The seconds in which the camera makes up most of its distance to the walker.
const CAMERA_LAG: f64 = 0.25;

pub struct Game {
    pub map: Map,
    pub sprites: Sprites,
    pub camera: Camera,
    pub time: Duration,
    island: Island,
    colliders: Colliders,
    sight: Sight,
    fog: Fog,
    walker: Walker,
    feet: MapPoint,
    facing: Flip,
}

impl Game {
    pub fn new() -> Result<Self, Error> {
        let ((map, island), mut sprites) = (island::build()?, Sprites::new());
        let (walker, feet) = (Walker::add_to(&mut sprites)?, map.start());
        let camera = *Camera::new([1280, 720]).set_center(feet).set_zoom(3.0).set_filter(Filter::Smooth);
        let (colliders, sight, fog) =
            (Colliders::default(), Sight::default(), Fog::new(Color { a: 110, ..FOG }));
        Ok(Self {
            map,
            sprites,
            camera,
            time: Duration::ZERO,
            island,
            colliders,
            sight,
            fog,
            walker,
            feet,
            facing: Flip::NONE,
        })
    }

    /// Each part of `heading` is -1, 0 or 1.
    pub fn update(&mut self, heading: [f64; 2], elapsed: Duration) -> Result<(), Error> {
        self.time += elapsed;
        let (before, [right, down]) = (self.feet, heading);
        let stride = SPEED * elapsed.as_secs_f64() / right.hypot(down).max(1.0);
        self.colliders.update([(&self.map, &self.island.barriers)]);
        let (body, motion) = (Body::circle(3.0), heading.map(|it| it * stride));
        self.feet = self.colliders.sweep(body, self.feet, motion, &[], SweepOptions::default())?.position;
        if right != 0.0 {
            self.facing = if right < 0.0 { Flip::HORIZONTAL } else { Flip::NONE };
        }

        // The layer is sorted by y, which is all that it takes to walk behind its trees.
        let image = if (self.feet.x - before.x).hypot(self.feet.y - before.y) < stride / 10.0 {
            self.walker.standing
        } else {
            self.walker.walking
        };
        self.sprites.clear();
        self.sprites.layer_mut(self.island.trees).push(Sprite::new(image, self.feet).with_flip(self.facing));

        let (MapPoint { x, y }, share) =
            (self.camera.center(), 1.0 - (-elapsed.as_secs_f64() / CAMERA_LAG).exp());
        self.camera.set_center(MapPoint::new(x + (self.feet.x - x) * share, y + (self.feet.y - y) * share));
        self.lift_fog()
    }

    fn lift_fog(&mut self) -> Result<(), Error> {
        let Some(eye) = self.map.cell_at(self.feet) else { return Ok(()) };
        self.sight.update([(&self.map, &self.island.barriers)])?;
        let view = self.sight.field_of_view(eye, SIGHT)?;
        self.fog.update(&mut self.map.layer_mut(self.island.fog), view.cells().iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use tilewright::Cell;

    use super::*;

    #[test]
    fn the_walker_lifts_the_fog_is_followed_and_stops_at_the_water() {
        let mut game = Game::new().unwrap();
        for _ in 0..400 {
            game.update([1.0, 0.0], Duration::from_millis(50)).unwrap();
        }
        let (Cell { x, y }, ground) = (game.map.cell_at(game.feet).unwrap(), &game.map.layers()[0]);
        let is_wet = |right| ground.get(Cell::new(x + right, y)) == game.map.find_terrain("shallows").into();
        assert!(game.feet.x > game.map.start().x + 300.0 && !is_wet(0) && is_wet(1));
        assert!((game.camera.center().x - game.feet.x).abs() < 0.01);
        let fog_at = |x, y| game.map.layer(game.island.fog).get(Cell::new(x, y));
        let expected = [Color::TRANSPARENT, Color { a: 110, ..FOG }, FOG].map(Into::into);
        assert_eq!([fog_at(x, y), fog_at(0, 0), fog_at(0, 12)], expected);
    }
}
