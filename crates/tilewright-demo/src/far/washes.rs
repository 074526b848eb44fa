//! Flat, translucent tiles that stand for what is too small to see from afar.

use std::collections::HashMap;

use tilewright::{Color, Error, Image, Map, Tile, TilesetOptions};

use crate::CELL;
use crate::art::{Art, Tone, ground_color};
use crate::ground::Ground;
use crate::land::{DENSEST_FOREST, SLOT_DENSITY, Site, large_prop_for, small_prop_for};

/// A veil has this many strengths above none.
const STRENGTHS: usize = 32;
/// The mean colour of a cliff with its shadow.
const CLIFF: Color = Color::rgb(74, 66, 78);
/// The mean colours of a mountain range with its grass and snow, from outside a belt to its middle.
const RANGES: [Color; 4] = [
    Color::rgb(150, 154, 142),
    Color::rgb(161, 165, 161),
    Color::rgb(172, 177, 179),
    Color::rgb(184, 190, 197),
];

/// The props' wash is worked out for every mix of these.
const MOISTURES: usize = 7;
const WARMTHS: [f32; 5] = [-0.55, -0.3, -0.05, 0.2, 0.45];
/// Typical values of the patch noise, each with the share of the land that has it.
const PATCHES: [(f32, f32); 5] = [(-0.75, 0.16), (-0.38, 0.22), (0.0, 0.24), (0.38, 0.22), (0.75, 0.16)];
/// How many large props a square happens to have, to the usual number.
pub const GRAINS: [f32; 3] = [1.0, 0.6, 1.5];
const ROLLS: usize = 64;
const SHEET_COLUMNS: usize = 32;

/// Something that covers part of a square.
#[derive(Clone, Copy)]
pub enum Veil {
    Cliffs,
    Range { belt: f32 },
    Water(Ground),
}

/// For each patch and then for all together, by grain.
type ByPatch<T> = [[T; GRAINS.len()]; PATCHES.len() + 1];

pub struct Washes {
    /// Cliffs, each height of range and each depth of water, by strength.
    veils: Vec<[Option<Tile>; STRENGTHS + 1]>,
    /// By ground, and then by moisture and warmth. A ground that is a patch has none.
    props: Vec<Vec<ByPatch<Option<Tile>>>>,
}

impl Washes {
    pub fn add_to(map: &mut Map, art: &Art) -> Result<Self, Error> {
        let mut palette = Palette::default();
        let waters = Ground::SHORE.into_iter().filter(|ground| ground.is_water()).map(ground_color);
        let strengths = |color: Color| -> [_; STRENGTHS + 1] {
            std::array::from_fn(|strength| {
                palette.index(Color { a: (255 * strength / STRENGTHS) as u8, ..color })
            })
        };
        let veils: Vec<_> = [CLIFF].into_iter().chain(RANGES).chain(waters).map(strengths).collect();

        let mut props = vec![Vec::new(); Ground::ALL.len()];
        for step in Ground::SHORE.into_iter().chain(Ground::TERRACES) {
            for level in 0..MOISTURES {
                for warmth in WARMTHS {
                    let moisture = DENSEST_FOREST * level as f32 / (MOISTURES - 1) as f32;
                    let tones = prop_tones(art, Site { step, moisture, warmth, ..Site::default() });
                    props[step as usize].push(tones.map(|row| row.map(|tone| palette.index(tone.rounded()))));
                }
            }
        }

        let tileset = map.add_tileset("distance", &palette.image(), &TilesetOptions::default())?;
        let tile = |index: Option<u32>| tileset.tile(index?);
        let tiles = |indices: &ByPatch<Option<u32>>| indices.map(|row| row.map(tile));
        Ok(Self {
            veils: veils.iter().map(|veil| veil.map(tile)).collect(),
            props: props.iter().map(|ground| ground.iter().map(tiles).collect()).collect(),
        })
    }

    /// The tile for a veil over `share` of a square.
    #[inline]
    pub fn veil(&self, veil: Veil, share: f32) -> Option<Tile> {
        let index = match veil {
            Veil::Cliffs => 0,
            Veil::Range { belt } => 1 + nearest(belt, [0.0, 1.0], RANGES.len()),
            Veil::Water(depth) => 1 + RANGES.len() + depth as usize,
        };
        self.veils[index][nearest(share, [0.0, 1.0], STRENGTHS + 1)]
    }

    /// The props of land like `site`. `grain` is an index into [`GRAINS`].
    #[inline]
    pub fn props(&self, site: Site, sees_patches: bool, grain: usize) -> Option<Tile> {
        let moisture = nearest(site.moisture, [0.0, DENSEST_FOREST], MOISTURES);
        let warmth = nearest(site.warmth, [WARMTHS[0], WARMTHS[WARMTHS.len() - 1]], WARMTHS.len());
        let patch = nearest(site.patch, [PATCHES[0].0, -PATCHES[0].0], PATCHES.len());
        let by_patch = &self.props[site.step as usize][moisture * WARMTHS.len() + warmth];
        by_patch[if sees_patches { patch } else { PATCHES.len() }][grain]
    }
}

/// Whether a veil over this share leaves anything to be seen under it.
#[inline]
pub fn shows_through(share: f32) -> bool {
    nearest(share, [0.0, 1.0], STRENGTHS + 1) < STRENGTHS
}

/// Which of `count` evenly spaced values is nearest.
#[inline]
fn nearest(value: f32, [first, last]: [f32; 2], count: usize) -> usize {
    (((value - first) * ((count - 1) as f32 / (last - first)) + 0.5) as u32 as usize).min(count - 1)
}

/// Asks the land's own rules for many props, so that a wash follows any change to them or to the art.
fn prop_tones(art: &Art, site: Site) -> ByPatch<Tone> {
    let mut tones = ByPatch::<Tone>::default();
    for (index, (patch, share)) in PATCHES.into_iter().enumerate() {
        let site = Site { patch, ..site };
        // The second roll visits the same values in a scattered order.
        let roll = |index: usize| ((index % ROLLS) as f32 + 0.5) / ROLLS as f32;
        let large = (0..ROLLS).filter_map(|index| large_prop_for(site, roll(index), roll(index * 39)));
        let small = (0..ROLLS).filter_map(|index| small_prop_for(site, roll(index)));
        let large = large.map(|prop| art.tone(prop)).sum::<Tone>().times(SLOT_DENSITY / ROLLS as f32);
        let small = small.map(|prop| art.tone(prop)).sum::<Tone>().times(1.0 / ROLLS as f32);
        tones[index] = GRAINS.map(|grain| large.times(grain).scattered().over(small));
        // Where patches are too small to see, so is the grain.
        tones[PATCHES.len()] = [tones[PATCHES.len()][0].plus(tones[index][0].times(share)); GRAINS.len()];
    }
    tones
}

/// A sheet of flat tiles in the making.
#[derive(Default)]
struct Palette {
    colors: Vec<Color>,
    indices: HashMap<Color, u32>,
}

impl Palette {
    fn index(&mut self, color: Color) -> Option<u32> {
        let add = || {
            self.colors.push(color);
            self.colors.len() as u32 - 1
        };
        (color.a > 0).then(|| *self.indices.entry(color).or_insert_with(add))
    }

    fn image(&self) -> Image {
        let [width, height] = [SHEET_COLUMNS, self.colors.len().div_ceil(SHEET_COLUMNS)];
        let side = CELL as u32;
        Image::from_fn(width as u32 * side, height as u32 * side, |x, y| {
            self.colors.get((y / side) as usize * width + (x / side) as usize).copied().unwrap_or_default()
        })
    }
}
