//! Fills every layer for any rectangle of cells, at any coarseness.

use tilewright::{Cell, CellRect, Error, LayerId, LayerKind, Map, Terrain, Tile};

use crate::art::Art;
use crate::land::{Geography, Survey};
use crate::prop::PROP_ROWS;

const PROP_LAYERS: [&str; PROP_ROWS] = ["details", "boughs", "treetops"];

/// The samples of all layers, each in reading order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Samples {
    /// The terrain layer.
    pub ground: Vec<Option<Terrain>>,
    /// The tile layers, from bottom to top.
    pub props: [Vec<Option<Tile>>; PROP_ROWS],
}

/// The endless world of one seed, in the terrains and tiles of one map.
pub struct Generator {
    geography: Geography,
    art: Art,
    ground_layer: LayerId,
    prop_layers: [LayerId; PROP_ROWS],
}

impl Generator {
    /// Adds the demo's art and its layers, still empty, to `map`.
    ///
    /// # Errors
    /// If the map's cells do not fit the art, which is 16 pixels square, or it has the demo's art already.
    pub fn new(map: &mut Map, seed: u64) -> Result<Self, Error> {
        Ok(Self {
            geography: Geography::new(seed),
            art: Art::add_to(map)?,
            ground_layer: map.add_layer("ground", LayerKind::Terrain),
            prop_layers: PROP_LAYERS.map(|name| map.add_layer(name, LayerKind::Tiles)),
        })
    }

    /// Sample `i`, `j` is the cell at `origin + (i, j) * step`, and depends on nothing else but the seed.
    pub fn sample(&self, origin: Cell, width: u32, height: u32, step: u32) -> Samples {
        let (width, height) = (width as usize, height as usize);
        let count = width * height;
        let mut samples =
            Samples { ground: vec![None; count], props: std::array::from_fn(|_| vec![None; count]) };
        let mut survey = Survey::new(&self.geography);
        let place = |start: i32, index: usize| i64::from(start) + index as i64 * i64::from(step);
        // Among adjacent rows, a foot is found once and serves the rows above it too.
        let (rows_below, rows_served) = if step == 1 { (PROP_ROWS - 1, PROP_ROWS) } else { (0, 1) };
        for strip in (0..width).step_by(Survey::STRIP) {
            for j in 0..height + rows_below {
                for i in strip..width.min(strip + Survey::STRIP) {
                    let (x, y) = (place(origin.x, i), place(origin.y, j));
                    if j < height {
                        samples.ground[j * width + i] = Some(self.art.terrain(survey.ground(x, y)));
                    }
                    if let Some(foot) = survey.foot(x, y) {
                        for row in (0..rows_served).filter(|&row| (row..height + row).contains(&j)) {
                            samples.props[row][(j - row) * width + i] = self.art.tile(foot, row);
                        }
                    }
                    for row in rows_served..PROP_ROWS {
                        let foot = survey.foot(x, y + row as i64);
                        samples.props[row][j * width + i] = foot.and_then(|foot| self.art.tile(foot, row));
                    }
                }
            }
        }
        samples
    }

    /// Writes the samples of `rect`, taken at step 1, to the map that the generator was made with.
    ///
    /// # Errors
    /// If there is not one sample for each cell, or `rect` leaves the map.
    pub fn write(&self, map: &mut Map, rect: CellRect, samples: &Samples) -> Result<(), Error> {
        map.layer_mut(self.ground_layer).write(rect, &samples.ground)?;
        let mut layers = self.prop_layers.iter().zip(&samples.props);
        layers.try_for_each(|(&layer, tiles)| map.layer_mut(layer).write(rect, tiles))
    }
}
