//! Fills every layer for any rectangle of cells, at any coarseness.

use tilewright::{Cell, Error, Generator, LayerId, LayerKind, Map, Samples, Terrain, Tile};

use crate::art::Art;
use crate::far::Washes;
use crate::land::{Geography, Sampler};

/// Sorted by y, so that creatures walk behind what stands in it.
pub const STANDING_LAYER: &str = "trees";
/// For props that lie on land, lie on water, and stand.
const PROP_LAYERS: [&str; 3] = ["details", "waves", STANDING_LAYER];

/// The samples of all layers, each in reading order.
pub struct Layers {
    pub ground: Vec<Option<Terrain>>,
    /// From bottom to top.
    pub props: [Vec<Option<Tile>>; PROP_LAYERS.len()],
}

impl Layers {
    pub fn new(count: usize) -> Self {
        Self { ground: vec![None; count], props: std::array::from_fn(|_| vec![None; count]) }
    }
}

/// The endless world of one seed, in the terrains and tiles of one map.
pub struct World {
    pub geography: Geography,
    pub art: Art,
    pub washes: Washes,
    ground_layer: LayerId,
    prop_layers: [LayerId; PROP_LAYERS.len()],
}

impl World {
    /// Adds the demo's art and its layers, still empty, to `map`.
    pub fn new(map: &mut Map, seed: u64) -> Result<Self, Error> {
        let art = Art::add_to(map)?;
        let world = Self {
            geography: Geography::new(seed),
            washes: Washes::add_to(map, &art)?,
            art,
            ground_layer: map.add_layer("ground", LayerKind::Terrain),
            prop_layers: PROP_LAYERS.map(|name| map.add_layer(name, LayerKind::Tiles)),
        };
        map.layer_mut(world.prop_layers[2]).set_y_sorted(true);
        Ok(world)
    }

    fn sample(&self, origin: Cell, size: [usize; 2], step: u32) -> Layers {
        if step == 1 { self.cells(origin, size) } else { self.far(origin, size, step) }
    }

    fn cells(&self, origin: Cell, [width, height]: [usize; 2]) -> Layers {
        let mut layers = Layers::new(width * height);
        let mut sampler = Sampler::new(&self.geography);
        for strip in (0..width).step_by(Sampler::STRIP) {
            for j in 0..height {
                for i in strip..width.min(strip + Sampler::STRIP) {
                    let (x, y) = (i64::from(origin.x) + i as i64, i64::from(origin.y) + j as i64);
                    layers.ground[j * width + i] = Some(self.art.terrain(sampler.ground(x, y)));
                    // A wide prop is one tile, in its leftmost cell.
                    if let Some(foot) = sampler.foot(x, y).filter(|foot| foot.column == 0) {
                        let layer = if foot.prop.stands() { 2 } else { usize::from(foot.prop.is_afloat()) };
                        layers.props[layer][j * width + i] = self.art.tile(foot);
                    }
                }
            }
        }
        layers
    }
}

impl Generator for World {
    fn generate(&self, samples: &mut Samples) -> Result<(), Error> {
        let layers = self.sample(samples.origin(), samples.size().map(|side| side as usize), samples.step());
        samples.write(self.ground_layer, &layers.ground)?;
        self.prop_layers.iter().zip(&layers.props).try_for_each(|(&layer, tiles)| samples.write(layer, tiles))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{SEED, START};

    fn world(seed: u64) -> (Map, World) {
        let mut map = Map::new([16, 16]).unwrap();
        let world = World::new(&mut map, seed).unwrap();
        (map, world)
    }

    #[test]
    fn a_sample_is_the_same_however_the_world_is_cut() {
        const SIDE: usize = 64;
        let (_, world) = world(SEED);
        for step in (0..=26).map(|shift| 1 << shift) {
            let (least, most) = (i64::from(i32::MIN) / step, -i64::from(i32::MIN) / step - SIDE as i64);
            let home = [START.x, START.y].map(|at| (i64::from(at) / step - 32).clamp(least, most));
            for [left, top] in [home, [least; 2], [most; 2]] {
                let sample = |x: usize, y: usize, size| {
                    let corner =
                        Cell::new(((left + x as i64) * step) as i32, ((top + y as i64) * step) as i32);
                    world.sample(corner, size, step as u32)
                };
                let whole = sample(0, 0, [SIDE; 2]);
                for (x, y, size) in [(3, 21, [61, 30]), (38, 0, [1, SIDE]), (0, 47, [SIDE, 1])] {
                    let part = sample(x, y, size);
                    let at = |layers: &Layers, at: usize| {
                        (layers.ground[at], layers.props.each_ref().map(|it| it[at]))
                    };
                    for index in 0..size[0] * size[1] {
                        let (x, y) = (x + index % size[0], y + index / size[0]);
                        assert_eq!(at(&part, index), at(&whole, y * SIDE + x), "at {x},{y} with step {step}");
                    }
                }
            }
        }
    }

    #[test]
    fn far_ground_lies_where_the_real_ground_does() {
        let (_, world) = world(SEED);
        // Near the start, and where the greatest features have their full say.
        for corner in [Cell::new(-24576, 22016), Cell::new(-86016, 22016)] {
            let cells = world.sample(corner, [512; 2], 1).ground;
            for step in [2, 4, 8, 16] {
                let side = 512 / step;
                let far = world.sample(corner, [side; 2], step as u32).ground;
                let agreeing = |shift: isize| {
                    let middle = |x: usize, y: usize| (y * 512 + x) * step + step / 2 * 513;
                    let inner = (1..side - 1).flat_map(|y| (1..side - 1).map(move |x| (x, y)));
                    inner
                        .filter(|&(x, y)| {
                            far[(y * side + x).wrapping_add_signed(shift)] == cells[middle(x, y)]
                        })
                        .count()
                };
                let shifted = [-1, 1, -(side as isize), side as isize].map(agreeing);
                assert!(agreeing(0) > far.len() / 2, "{} of {} at step {step}", agreeing(0), far.len());
                assert!(shifted.iter().all(|&count| count < agreeing(0)), "shifted at step {step}");
            }
        }
    }

    #[test]
    fn the_far_corners_of_the_world_have_land_and_sea() {
        let (map, world) = world(SEED);
        for corner in [i32::MIN, i32::MAX - (1 << 22) + 1] {
            let ground = world.sample(Cell::new(corner, corner), [128; 2], 1 << 15).ground;
            for name in ["Abyss", "ForestFloor", "DryGrass"] {
                assert!(ground.contains(&map.find_terrain(name)), "no {name} near {corner}");
            }
        }
    }

    #[test]
    fn another_seed_gives_another_world() {
        let [one, other] = [SEED, SEED + 1].map(|seed| world(seed).1.sample(START, [32; 2], 64).ground);
        assert!(one.iter().zip(&other).filter(|(one, other)| one != other).count() > one.len() / 2);
    }
}
