//! The game: a walker on an island, and the fog that lifts around them.

mod art;
mod island;

use std::time::Duration;

use tilewright::{Camera, Cell, CellRect, Color, Error, Filter, Flip, Map, MapPoint, Sprite, Sprites, Value};

use self::art::Walker;
use self::island::{FOG, Island};

/// In map pixels to a second.
const SPEED: f64 = 70.0;
/// In map pixels: the fog is gone up to the first distance, and untouched from the second.
const SIGHT: [f64; 2] = [90.0, 150.0];
/// The seconds in which the camera makes up most of its distance to the walker.
const CAMERA_LAG: f64 = 0.25;

pub struct Game {
    pub map: Map,
    pub sprites: Sprites,
    pub camera: Camera,
    pub time: Duration,
    island: Island,
    walker: Walker,
    feet: MapPoint,
    facing: Flip,
}

impl Game {
    pub fn new() -> Result<Self, Error> {
        let ((map, island), mut sprites) = (island::build()?, Sprites::new());
        let (walker, feet) = (Walker::add_to(&mut sprites)?, map.start());
        let camera = *Camera::new([1280, 720]).set_center(feet).set_zoom(3.0).set_filter(Filter::Smooth);
        Ok(Self { map, sprites, camera, time: Duration::ZERO, island, walker, feet, facing: Flip::NONE })
    }

    /// Each part of `heading` is -1, 0 or 1.
    pub fn update(&mut self, heading: [f64; 2], elapsed: Duration) -> Result<(), Error> {
        self.time += elapsed;
        let (before, [right, down]) = (self.feet, heading);
        let stride = SPEED * elapsed.as_secs_f64() / right.hypot(down).max(1.0);
        // One axis at a time, so that the walker slides along a shore.
        for [right, down] in [[right, 0.0], [0.0, down]] {
            let next = MapPoint::new(self.feet.x + right * stride, self.feet.y + down * stride);
            if self.is_free(next) {
                self.feet = next;
            }
        }
        if right != 0.0 {
            self.facing = if right < 0.0 { Flip::HORIZONTAL } else { Flip::NONE };
        }

        // The layer is sorted by y, which is all that it takes to walk behind its trees.
        let image = if self.feet == before { self.walker.standing } else { self.walker.walking };
        self.sprites.clear();
        self.sprites.layer_mut(self.island.trees).push(Sprite::new(image, self.feet).with_flip(self.facing));

        let (MapPoint { x, y }, share) =
            (self.camera.center(), 1.0 - (-elapsed.as_secs_f64() / CAMERA_LAG).exp());
        self.camera.set_center(MapPoint::new(x + (self.feet.x - x) * share, y + (self.feet.y - y) * share));
        self.lift_fog()
    }

    fn is_free(&self, point: MapPoint) -> bool {
        let Some(cell) = self.map.cell_at(point) else { return false };
        let (Island { ground, trees, waters, .. }, middle) = (self.island, self.map.cell_center(cell));
        let is_wet = waters.map(Value::from).contains(&self.map.layer(ground).get(cell));
        let at_trunk = (point.x - middle.x).abs() < 6.0 && point.y > middle.y;
        !(is_wet || (at_trunk && self.map.layer(trees).get(cell) != Value::Empty))
    }

    /// Writes only the cells that get clearer, so that standing still uploads nothing.
    fn lift_fog(&mut self) -> Result<(), Error> {
        let Some(Cell { x, y }) = self.map.cell_at(self.feet) else { return Ok(()) };
        let reach = SIGHT[1] as u32 / island::CELL + 1;
        for cell in CellRect::new(x - reach as i32, y - reach as i32, 2 * reach + 1, 2 * reach + 1).cells() {
            let middle = self.map.cell_center(cell);
            let distance = (middle.x - self.feet.x).hypot(middle.y - self.feet.y);
            let a =
                (f64::from(FOG.a) * ((distance - SIGHT[0]) / (SIGHT[1] - SIGHT[0])).clamp(0.0, 1.0)) as u8;
            if matches!(self.map.layer(self.island.fog).get(cell), Value::Color(fog) if fog.a > a) {
                self.map.layer_mut(self.island.fog).set(cell, Color { a, ..FOG })?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_walker_lifts_the_fog_is_followed_and_stops_at_the_water() {
        let mut game = Game::new().unwrap();
        for _ in 0..400 {
            game.update([1.0, 0.0], Duration::from_millis(50)).unwrap();
        }
        let (Island { ground, fog, waters, .. }, cell) = (game.island, game.map.cell_at(game.feet).unwrap());
        let [here, next] = [0, 1].map(|right| game.map.layer(ground).get(Cell::new(cell.x + right, cell.y)));
        assert!(game.feet.x > game.map.start().x + 2.0 * SIGHT[1]);
        assert!(here != waters[1].into() && next == waters[1].into());
        assert!((game.camera.center().x - game.feet.x).abs() < 0.01);
        let fog_at = |down| game.map.layer(fog).get(Cell::new(cell.x, cell.y + down));
        assert_eq!([fog_at(0), fog_at(12)], [Color::TRANSPARENT.into(), FOG.into()]);
    }
}
