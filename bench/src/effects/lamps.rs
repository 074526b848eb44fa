//! Where the lights of a benchmark are. The suite `peers` uses it too.

use std::time::Duration;

use fastrand::Rng;

use super::library::{Color, LayerId, Map, MapPoint, Value};

pub const ZOOM: f64 = 3.0;
pub const RADIUS_IN_CELLS: f64 = 3.0;
pub const AMBIENT: Color = Color::rgb(40, 48, 80);
pub const COLOR: Color = Color::rgb(120, 90, 50);
/// A moving light circles its home at this many pixels.
const ORBIT: f64 = 12.0;

/// Lights on the open ground of a map of The Mana World.
pub struct Lamps {
    /// The layer that casts shadows.
    pub walls: LayerId,
    pub homes: Vec<MapPoint>,
}

impl Lamps {
    pub fn all_over(map: &Map, count: usize) -> Option<Self> {
        Self::between(map, map.extent()?, count)
    }

    /// In the view of a camera at the map's start.
    pub fn in_view(map: &Map, screen: [u32; 2], count: usize) -> Option<Self> {
        let (middle, [across, down]) = (map.start(), screen.map(|side| f64::from(side) / ZOOM / 2.0 - ORBIT));
        Self::between(
            map,
            [-1.0, 1.0].map(|sign| MapPoint::new(middle.x + sign * across, middle.y + sign * down)),
            count,
        )
    }

    fn between(map: &Map, [least, most]: [MapPoint; 2], count: usize) -> Option<Self> {
        let (walls, mut rng) = (map.layer(map.find_layer("Collision")?), Rng::with_seed(1));
        let point = || {
            MapPoint::new(least.x + rng.f64() * (most.x - least.x), least.y + rng.f64() * (most.y - least.y))
        };
        let is_open = |&at: &MapPoint| walls.cell_at(at).is_some_and(|cell| walls.get(cell) == Value::Empty);
        Some(Self {
            walls: walls.id(),
            homes: std::iter::repeat_with(point).filter(is_open).take(count).collect(),
        })
    }

    /// Where they are at `time`, if they move.
    pub fn at(&self, time: Duration) -> impl Iterator<Item = MapPoint> {
        self.homes.iter().zip(0..).map(move |(home, nth)| {
            let (sine, cosine) = (3.0 * time.as_secs_f64() + f64::from(nth)).sin_cos();
            MapPoint::new(home.x + ORBIT * cosine, home.y + ORBIT * sine)
        })
    }
}
