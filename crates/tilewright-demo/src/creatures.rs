//! Creatures that wander among the trees.
//!
//! Where one is follows from its home and the time alone, so any part of the world can be drawn at any moment.

use std::collections::HashMap;
use std::time::Duration;

use tilewright::{
    Camera, Color, Error, Flip, LayerId, Map, MapPoint, ScreenPoint, Sprite, SpriteImage, Sprites,
};

use crate::generator::STANDING_LAYER;
use crate::land::{Geography, MAX_ROUTE, RANGE, Route, Sampler};
use crate::random::{ease, fraction, hash};
use crate::species::Species;
use crate::{CELL, SEED, art, generator_id};

/// They fade in between these zooms. Further out they would be specks, and there would be thousands.
const ZOOMS: [f32; 2] = [0.3, 0.45];
/// The limit on homes in view, which is more than a screen has at the least zoom.
const MAX_HOMES: i64 = 1 << 17;
/// The pixels from the top of a cell to the feet of a creature in it.
const FEET: f64 = 14.0;

/// The sprites of the demo world's creatures.
pub struct Creatures {
    geography: Geography,
    layer: LayerId,
    sprites: Sprites,
    /// Each species standing and walking.
    images: Vec<[SpriteImage; 2]>,
    /// The cached routes of the homes that were last in view.
    routes: HashMap<[i64; 2], Option<Route>>,
}

impl Creatures {
    /// Gives nothing unless `map` is the [demo](crate::map), or a world file of it.
    pub fn of(map: &Map) -> Option<Self> {
        let layer = map.find_layer(STANDING_LAYER).filter(|_| map.generator_id() == Some(&generator_id()))?;
        let mut sprites = Sprites::new();
        let images = Species::ALL.iter().map(|&species| add_images(&mut sprites, species));
        let images = images.collect::<Result<_, _>>().expect("the creatures' pictures have pixels");
        Some(Self { geography: Geography::new(SEED), layer, sprites, images, routes: HashMap::new() })
    }

    /// The creatures that `camera` may see at `time`. They keep to the land as it was made, whatever is painted.
    pub fn sprites(&mut self, camera: &Camera, time: Duration) -> &Sprites {
        let opacity = ease(ZOOMS[0], ZOOMS[1], camera.zoom() as f32);
        let tint = Color { a: (255.0 * opacity) as u8, ..Color::WHITE };
        let (mut known, mut sampler) = (std::mem::take(&mut self.routes), None);
        let list = self.sprites.layer_mut(self.layer);
        list.clear();
        for home in homes_in_view(camera).filter(|_| tint.a > 0).into_iter().flatten() {
            let find =
                || sampler.get_or_insert_with(|| Sampler::new(&self.geography)).route(home[0], home[1]);
            let route = known.remove(&home).unwrap_or_else(find);
            list.extend(
                route.iter().map(|it| sprite(it, self.images[it.species as usize], time).with_tint(tint)),
            );
            self.routes.insert(home, route);
        }
        &self.sprites
    }
}

fn add_images(sprites: &mut Sprites, species: Species) -> Result<[SpriteImage; 2], Error> {
    let (poses, stride) = (art::poses(species), Duration::from_secs_f64(species.seconds_per_cell() / 6.0));
    let walking = [1, 0, 2, 0].map(|pose| (poses[pose].clone(), stride));
    Ok([sprites.add_image(&poses[0])?, sprites.add_animation(walking)?])
}

/// The homes in view in reading order, unless there are too many.
fn homes_in_view(camera: &Camera) -> Option<impl Iterator<Item = [i64; 2]> + use<>> {
    let [width, height] = camera.viewport().map(f64::from);
    let corners = [(0.0, 0.0), (width, 0.0), (0.0, height), (width, height)]
        .map(|(x, y)| camera.screen_to_map(ScreenPoint::new(x, y)));
    let [columns, rows] = [corners.map(|at| at.x), corners.map(|at| at.y)].map(|edges| {
        let cells = edges.map(|edge| i64::from((edge / f64::from(CELL)).floor() as i32));
        let (least, most) =
            (cells.into_iter().fold(i64::MAX, i64::min), cells.into_iter().fold(i64::MIN, i64::max));
        (least - MAX_ROUTE - 1).div_euclid(RANGE)..(most + MAX_ROUTE + 1).div_euclid(RANGE) + 1
    });
    let count = (columns.end - columns.start).saturating_mul(rows.end - rows.start);
    (count <= MAX_HOMES).then(|| rows.flat_map(move |row| columns.clone().map(move |column| [column, row])))
}

/// It goes to the end of its route and back, and rests before some of its steps.
fn sprite(route: &Route, [standing, walking]: [SpriteImage; 2], time: Duration) -> Sprite {
    let steps = 2 * (route.cells.len() - 1);
    let cell = |step: usize| route.cells[(step % steps).min(steps - step % steps)];
    // A rest's length, in units of one step's time.
    let rest = |step: usize| f64::from(6.0 * fraction(hash(route.bits, step as i64, 1)) - 3.0).max(0.0);
    let round: f64 = (0..steps).map(|step| rest(step) + 1.0).sum();
    let head_start = f64::from(fraction(route.bits >> 32)) * round;
    let mut left = (time.as_secs_f64() / route.species.seconds_per_cell() + head_start) % round;
    let mut step = 0;
    while left >= rest(step) + 1.0 {
        (left, step) = (left - rest(step) - 1.0, step + 1);
    }

    let share = (left - rest(step)).max(0.0);
    let [x, y] = [0, 1].map(|axis| {
        let (from, to) = (cell(step)[axis] as f64, cell(step + 1)[axis] as f64);
        // On whole pixels, as the rest of the art is.
        ((from + (to - from) * share) * f64::from(CELL)).round()
    });
    let last_step = steps + step - usize::from(share == 0.0);
    let mut sideways =
        (0..steps).map(|back| cell(last_step + steps - back + 1)[0] - cell(last_step + steps - back)[0]);
    let faces_left = sideways.find(|&way| way != 0) == Some(-1);
    Sprite::new(
        if share > 0.0 { walking } else { standing },
        MapPoint::new(x + f64::from(CELL / 2), y + FEET),
    )
    .with_flip(if faces_left { Flip::HORIZONTAL } else { Flip::NONE })
}
