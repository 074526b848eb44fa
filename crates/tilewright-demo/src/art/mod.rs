//! Paints all the art and adds it to a map.

mod animals;
mod buildings;
mod canvas;
mod contour;
mod litter;
mod metadata;
mod rocks;
mod sheets;
mod tone;
mod trees;
mod water;

use std::time::Duration;

use fastrand::Rng;
use tilewright::{Error, Flip, Image, Map, Terrain, Tile, TilesetOptions};

pub use self::animals::poses;
pub use self::buildings::{LIT_PANES, PANES};
use self::canvas::Canvas;
pub use self::sheets::ground_color;
pub use self::tone::Tone;
use self::trees::{BIRCH, BROWN_BARK, CHERRY, MAPLE, OAK, PALE_BARK};
use crate::CELL;
use crate::ground::Ground;
use crate::prop::{Prop, Slice};

const VARIANTS: usize = 16;
const SHEET_COLUMNS: usize = 32;
const FRAME_TIME: Duration = Duration::from_millis(220);

/// The frames of one random variant of `prop`.
fn paint(prop: Prop, rng: &mut Rng) -> Vec<Canvas> {
    vec![match prop {
        Prop::Wave => return water::wave(rng),
        Prop::Sparkle => return water::sparkle(rng),
        Prop::Oak => trees::broadleaf(rng, &OAK, BROWN_BARK, 0.95),
        Prop::Birch => trees::broadleaf(rng, &BIRCH, PALE_BARK, 1.2),
        Prop::Maple => trees::broadleaf(rng, &MAPLE, BROWN_BARK, 1.05),
        Prop::Cherry => trees::broadleaf(rng, &CHERRY, BROWN_BARK, 0.95),
        Prop::Pine => trees::conifer(rng, false),
        Prop::SnowyPine => trees::conifer(rng, true),
        Prop::Palm => trees::palm(rng),
        Prop::Bush => trees::bush(rng),
        Prop::Boulder => rocks::boulder(rng, None),
        Prop::SnowyBoulder => rocks::boulder(rng, Some(0xfafdff)),
        Prop::Spire => rocks::spire(rng, false),
        Prop::SnowySpire => rocks::spire(rng, true),
        Prop::Tuft => litter::tuft(rng),
        Prop::Flowers => litter::flowers(rng),
        Prop::Poppies => litter::poppies(rng),
        Prop::Mushrooms => litter::mushrooms(rng),
        Prop::Stone => rocks::stone(rng),
        Prop::Pebbles => litter::pebbles(rng),
        Prop::Ripples => litter::ripples(rng),
        Prop::Shell => litter::shell(rng),
        Prop::Drift => litter::drift(rng),
        Prop::Reeds => water::reeds(rng),
        Prop::Lilies => water::lilies(rng),
        Prop::Reef => water::reef(rng),
        Prop::Boat => water::boat(rng),
        Prop::Cottage => buildings::house(rng, 3),
        Prop::Farmhouse => buildings::house(rng, 4),
        Prop::Well => buildings::well(),
        Prop::Ruts => litter::ruts(rng),
        Prop::Fence => buildings::fence(),
        Prop::Wheat => buildings::wheat(rng),
        Prop::Cabbages => buildings::cabbages(rng),
    }]
}

/// The tileset of props that fit one cell, in the making.
#[derive(Default)]
struct PropSheet {
    tiles: Vec<Canvas>,
    options: TilesetOptions,
}

impl PropSheet {
    /// Gives the index of its first frame.
    fn add_tile(&mut self, frames: Vec<Canvas>) -> u32 {
        let (first, count) = (self.tiles.len() as u32, frames.len() as u32);
        if count > 1 {
            let timed = (first..first + count).map(|index| (index, FRAME_TIME));
            self.options = std::mem::take(&mut self.options).animation(first, timed);
        }
        self.tiles.extend(frames);
        first
    }

    fn image(&self) -> Image {
        let side = CELL as u32;
        let (columns, rows) = (SHEET_COLUMNS as u32, self.tiles.len().div_ceil(SHEET_COLUMNS) as u32);
        Image::from_fn(columns * side, rows * side, |x, y| {
            let tile = self.tiles.get((y / side * columns + x / side) as usize);
            tile.map(|tile| tile.get((x % side) as i32, (y % side) as i32)).unwrap_or_default()
        })
    }
}

/// The terrains and tiles that one map has for each ground and prop.
pub struct Art {
    terrains: Vec<Terrain>,
    /// The props' tiles, by prop and then by variant.
    variant_tiles: Vec<Option<Tile>>,
    tones: Vec<Tone>,
}

impl Art {
    pub fn add_to(map: &mut Map) -> Result<Self, Error> {
        let add = |ground| {
            let (image, options) = sheets::terrain(ground);
            map.add_terrain(&format!("{ground:?}"), &image, &options)
        };
        let terrains = Ground::ALL.map(add).into_iter().collect::<Result<_, _>>()?;

        let (mut sheet, mut large, mut large_options) =
            (PropSheet::default(), Vec::new(), TilesetOptions::default());
        let (mut variant_tiles, mut tones) = (Vec::new(), Vec::new());
        for prop in Prop::ALL {
            let mut rng = Rng::with_seed(prop as u64);
            let variants: Vec<_> = (0..VARIANTS).map(|_| paint(prop, &mut rng)).collect();

            let total: Tone = variants.iter().map(|frames| Tone::of_canvas(&frames[0])).sum();
            tones.push(total.times(1.0 / VARIANTS as f32));
            for frames in variants {
                let metadata = metadata::of(prop, &frames[0]);
                let (options, tileset, index) = if [frames[0].width, frames[0].height] == [CELL; 2] {
                    let index = sheet.add_tile(frames);
                    (&mut sheet.options, 0, index)
                } else {
                    large.push(frames[0].image());
                    (&mut large_options, 1, large.len() as u32 - 1)
                };
                variant_tiles.push((tileset, index));
                if !metadata.is_empty() {
                    *options = std::mem::take(options).tile_metadata(index, metadata);
                }
            }
        }
        let tilesets = [
            map.add_tileset("props", &sheet.image(), &sheet.options)?,
            map.add_collection("large props", (0..).zip(large), &large_options)?,
        ];
        let variant_tiles =
            variant_tiles.into_iter().map(|(tileset, index)| tilesets[tileset].tile(index)).collect();
        Ok(Self { terrains, variant_tiles, tones })
    }

    pub fn terrain(&self, ground: Ground) -> Terrain {
        self.terrains[ground as usize]
    }

    /// The paint of an average variant of `prop`, gathered into one cell.
    pub fn tone(&self, prop: Prop) -> Tone {
        self.tones[prop as usize]
    }

    /// The whole tile that `slice` is a column of.
    #[inline]
    pub fn tile(&self, slice: Slice) -> Option<Tile> {
        let variant = usize::from(slice.variant);
        let tile = self.variant_tiles[slice.prop as usize * VARIANTS + variant % VARIANTS]?;
        let mirrored = slice.prop.may_be_mirrored() && variant & VARIANTS != 0;

        Some(if mirrored { tile.with_flip(Flip::HORIZONTAL) } else { tile })
    }
}
