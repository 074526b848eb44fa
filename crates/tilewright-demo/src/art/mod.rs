//! Paints all the art and adds it to a map.

mod buildings;
mod canvas;
mod contour;
mod litter;
mod rocks;
mod sheets;
mod tone;
mod trees;
mod water;

use std::time::Duration;

use fastrand::Rng;
use tilewright::{Error, Flip, Image, Map, Terrain, Tile, TilesetOptions};

use self::canvas::Canvas;
pub use self::sheets::ground_color;
pub use self::tone::Tone;
use self::trees::{BIRCH, BROWN_BARK, CHERRY, MAPLE, OAK, PALE_BARK};
use crate::CELL;
use crate::ground::Ground;
use crate::prop::{PROP_ROWS, Prop, Slice};

const VARIANTS: usize = 16;
const SHEET_COLUMNS: usize = 32;
const FRAME_TIME: Duration = Duration::from_millis(220);

/// The frames of one random picture of `prop`.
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

/// The tiles of one column of a picture, from its foot up.
type Column<T> = [Option<T>; PROP_ROWS];

/// A tileset in the making.
#[derive(Default)]
struct PropSheet {
    tiles: Vec<Canvas>,
    options: TilesetOptions,
}

impl PropSheet {
    /// Cuts a picture into tiles, and gives their indices. Clear tiles are left out, as they would cost time.
    fn add_picture(&mut self, frames: &[Canvas]) -> Vec<Column<u32>> {
        let (columns, height) = (frames[0].width / CELL, frames[0].height);
        let mut add = |column: i32, row: usize| {
            let corner = [column * CELL, height - (row as i32 + 1) * CELL];
            self.add_tile(frames.iter().map(|frame| frame.cut(corner, CELL)).collect())
        };
        (0..columns).map(|column| std::array::from_fn(|row| add(column, row))).collect()
    }

    fn add_tile(&mut self, frames: Vec<Canvas>) -> Option<u32> {
        if frames.iter().all(Canvas::is_clear) {
            return None;
        }
        let (first, count) = (self.tiles.len() as u32, frames.len() as u32);
        if count > 1 {
            let timed = (first..first + count).map(|index| (index, FRAME_TIME));
            self.options = std::mem::take(&mut self.options).animation(first, timed);
        }
        self.tiles.extend(frames);
        Some(first)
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
    /// By prop and variant, and then by column.
    pictures: Vec<Vec<Column<Tile>>>,
    tones: Vec<Tone>,
}

impl Art {
    pub fn add_to(map: &mut Map) -> Result<Self, Error> {
        let add = |ground| {
            let (image, options) = sheets::terrain(ground);
            map.add_terrain(&format!("{ground:?}"), &image, &options)
        };
        let terrains = Ground::ALL.map(add).into_iter().collect::<Result<_, _>>()?;

        let mut sheet = PropSheet::default();
        let (mut pictures, mut tones) = (Vec::new(), Vec::new());
        for prop in Prop::ALL {
            let mut rng = Rng::with_seed(prop as u64);
            let variants: Vec<_> = (0..VARIANTS).map(|_| paint(prop, &mut rng)).collect();
            pictures.extend(variants.iter().map(|frames| sheet.add_picture(frames)));
            let total: Tone = variants.iter().map(|frames| Tone::of_picture(&frames[0])).sum();
            tones.push(total.times(1.0 / VARIANTS as f32));
        }
        let tileset = map.add_tileset("props", &sheet.image(), &sheet.options)?;
        let tiles = |column: &Column<u32>| column.map(|index| tileset.tile(index?));
        let pictures = pictures.iter().map(|columns| columns.iter().map(tiles).collect()).collect();
        Ok(Self { terrains, pictures, tones })
    }

    pub fn terrain(&self, ground: Ground) -> Terrain {
        self.terrains[ground as usize]
    }

    /// The paint of an average picture of `prop`, gathered into one cell.
    pub fn tone(&self, prop: Prop) -> Tone {
        self.tones[prop as usize]
    }

    /// The tile of `slice` that is `row` cells above its foot.
    #[inline]
    pub fn tile(&self, slice: Slice, row: usize) -> Option<Tile> {
        let variant = usize::from(slice.variant);
        let picture = &self.pictures[slice.prop as usize * VARIANTS + variant % VARIANTS];
        let mirrored = slice.prop.may_be_mirrored() && variant & VARIANTS != 0;
        let tile = picture[usize::from(slice.column)][row]?;
        Some(if mirrored { tile.with_flip(Flip::HORIZONTAL) } else { tile })
    }
}
