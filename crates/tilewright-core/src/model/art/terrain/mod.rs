//! A terrain's art, and how it becomes parts.
//!
//! In a mask the top left corner is 1, top right 2, bottom left 4 and bottom right 8.
//!
//! Parts are numbered from 0. Each frame, and then each whole variant, has a *set* of them: for each of the edge's
//! outlines and each tile of the texture's period, the 15 masks. Single tiles come last.

mod cover;
mod diamond;
pub(crate) mod edge;
pub(crate) mod inspect;
pub(crate) mod layout;
pub(crate) mod options;
pub(crate) mod picker;
mod rough;

use std::hash::Hash;
use std::sync::OnceLock;
use std::time::Duration;

use glam::UVec2;
use xxhash_rust::xxh3::Xxh3;

use self::layout::{minimal_masks, minimal_part, rpg_maker_part};
use super::Art;
use super::animation::Animation;
use super::float_image::FloatImage;
use super::part_shape::PartShape;
use super::sheet::Sheet;
use crate::{ColorSpace, Edge, Error, GridKind, Image, Layout, TerrainOptions, WangColor};

/// The mask of all four corners, and so also the number of masks.
pub(crate) const FULL: u32 = 15;

/// Where a single tile is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PartUsage {
    Mask(u32),
    /// Wherever the four corners have these colours of the terrain's Wang set.
    Junction([u8; 4]),
}

/// A part that is given whole. It has a number for each frame.
pub(crate) struct SinglePart {
    pub used: PartUsage,
    pub weight: f32,
    /// The stored tile that it was cut from, if quads should show all of that in its place.
    pub whole: Option<u32>,
    pub frames: Vec<(Image, Duration)>,
}

pub(crate) struct TerrainArt {
    pub name: String,
    pub priority: i32,
    pub shape: PartShape,
    pub image: Image,
    /// Whether its image has been replaced, and so is no longer that of a linked file.
    pub is_repainted: bool,
    pub options: TerrainOptions,
    pub wang: Option<WangColor>,
    /// After how many tiles across and down its parts repeat.
    period: UVec2,
    outlines: u32,
    /// The sheet of each set of parts, with its tiles' masks if the layout is minimal.
    sheets: Vec<(Sheet, Vec<u32>)>,
    /// The single parts, each with the number of its first frame, counted from the end of the sets.
    singles: Vec<(u32, SinglePart)>,
    parts_key: OnceLock<u128>,
}

impl TerrainArt {
    pub fn new(name: &str, image: &Image, options: &TerrainOptions, art: &Art) -> Result<Self, Error> {
        let (shape, layout) = (part_shape(art)?, options.layout);
        if layout == Layout::RpgMaker && shape.diamond {
            return Err(Error::Invalid("RPG Maker's autotiles need an orthogonal grid".into()));
        }
        layout.cut(image, shape.size)?;
        options.check(image, shape.size)?;

        let frames = options.frames.iter().map(|(frame, _)| frame);
        let variants = options.variants.iter().filter(|(mask, ..)| mask.is_none()).map(|(_, image, _)| image);
        let sheets = frames.chain(options.frames.is_empty().then_some(image)).chain(variants).map(|image| {
            let texture = (layout == Layout::Plain).then(|| diamond::tiled(image, shape)).flatten();
            let sheet = layout.cut(texture.as_ref().unwrap_or(image), shape.size)?;
            let masks = if layout == Layout::Minimal { minimal_masks(&sheet, shape) } else { Vec::new() };
            Ok((sheet, masks))
        });
        let is_plain = layout == Layout::Plain;
        let period = if is_plain { shape.period(image.size().into()) } else { UVec2::ONE };
        // Each tile of the period gets outlines of its own, so a larger texture needs fewer for each tile.
        let period_tiles = period.x.saturating_mul(period.y);
        let mut terrain = Self {
            name: name.into(),
            priority: options.priority.unwrap_or(art.terrains.len() as i32 + 1),
            shape,
            image: image.clone(),
            is_repainted: false,
            options: options.clone(),
            wang: None,
            period,
            outlines: if is_plain { options.edge.shape_count().div_ceil(period_tiles) } else { 1 },
            sheets: sheets.collect::<Result<_, Error>>()?,
            singles: Vec::new(),
            parts_key: OnceLock::new(),
        };
        for (mask, tile, weight) in &options.variants {
            if let &Some(mask) = mask {
                let frames = vec![(tile.clone(), Duration::ZERO)];
                terrain.push(SinglePart {
                    used: PartUsage::Mask(mask.into()),
                    weight: *weight,
                    whole: None,
                    frames,
                });
            }
        }
        Ok(terrain)
    }

    pub(super) fn push(&mut self, single: SinglePart) {
        self.singles.push((self.single_parts(), single));
        self.parts_key.take();
    }

    fn single_parts(&self) -> u32 {
        self.singles.last().map_or(0, |(first, single)| first + single.frames.len() as u32)
    }

    fn parts_in_a_set(&self) -> u64 {
        u64::from(FULL * self.outlines) * self.period.as_u64vec2().element_product()
    }

    pub(crate) fn part_count(&self) -> u64 {
        self.parts_in_a_set() * self.sheets.len() as u64 + u64::from(self.single_parts())
    }

    /// The single parts, each with the part number of its first frame.
    fn singles(&self) -> impl Iterator<Item = (u32, &SinglePart)> {
        let first = self.parts_in_a_set() as u32 * self.sheets.len() as u32;
        self.singles.iter().map(move |(number, single)| (first + number, single))
    }

    /// The parts that change with time, and the parts that they show.
    pub(crate) fn animations(&self) -> impl Iterator<Item = (u32, Animation<u32>)> {
        let looped = |first: u32, step: u32, frames: &[(Image, Duration)]| {
            let numbers = (first..).step_by(step as usize);
            (first, Animation::new(numbers.zip(frames.iter().map(|&(_, duration)| duration))))
        };
        let (set, frames) = (self.parts_in_a_set() as u32, &self.options.frames);
        let of_sets =
            (0..if frames.len() > 1 { set } else { 0 }).map(move |first| looped(first, set, frames));
        let singles = self.singles().filter(|(_, single)| single.frames.len() > 1);
        of_sets.chain(singles.map(move |(first, single)| looped(first, 1, &single.frames)))
    }

    /// A hash of all that [`part`](Self::part) reads, so terrains with the same key have the same parts.
    pub(super) fn parts_key(&self) -> u128 {
        *self.parts_key.get_or_init(|| {
            let TerrainOptions { layout, priority: _, shadow, full_tile, edge, variants: _, frames } =
                &self.options;
            let Edge { style, roundness, roughness, outline, outline_color, softness, seed, join_diagonals } =
                *edge;
            let sheets: Vec<_> = self.sheets.iter().map(|(sheet, _)| sheet.key()).collect();
            let singles = self.singles.iter().flat_map(|(_, single)| &single.frames);
            let singles: Vec<_> = singles.map(|(image, _)| image.stamp()).collect();
            let mut hasher = Xxh3::new();
            (self.shape.size, self.shape.diamond, self.period, self.outlines, layout).hash(&mut hasher);
            (sheets, singles, full_tile.as_ref().map(Image::stamp), frames.is_empty()).hash(&mut hasher);
            (
                style,
                [roundness, roughness, outline, softness].map(f32::to_bits),
                outline_color,
                seed,
                join_diagonals,
            )
                .hash(&mut hasher);
            shadow.map(|(offset, opacity)| (offset, opacity.to_bits())).hash(&mut hasher);
            hasher.digest128()
        })
    }

    pub(super) fn part(&self, number: u32, space: ColorSpace) -> FloatImage {
        let part = self.unshadowed(number, space);
        match self.options.shadow {
            Some((offset, opacity)) => part.over_shadow(self.shape, offset, opacity),
            None => part,
        }
    }

    fn unshadowed(&self, number: u32, space: ColorSpace) -> FloatImage {
        let (shape, set) = (self.shape, self.parts_in_a_set() as u32);
        let whole = |tile: &Image| FloatImage::cut(tile, UVec2::ZERO, shape.size, space);
        let Some((sheet, masks)) = self.sheets.get((number / set) as usize) else {
            let number = number - set * self.sheets.len() as u32;
            let (first, single) =
                &self.singles[self.singles.partition_point(|&(first, _)| first <= number) - 1];
            return whole(&single.frames[(number - first) as usize].0);
        };
        let (nth, mask, layout) = (number % set / FULL, number % FULL + 1, self.options.layout);
        let is_own_image = number < set && self.options.frames.is_empty();
        match (&self.options.full_tile, layout.tile_for(mask), layout) {
            (Some(tile), ..) if mask == FULL && is_own_image => whole(tile),
            (_, Some(index), _) => sheet.tile(index, space),
            (.., Layout::Minimal) => minimal_part(sheet, masks, shape, mask, space),
            (.., Layout::RpgMaker) => rpg_maker_part(sheet, mask, space),
            _ => {
                let corner = shape.corner(UVec2::new(nth, nth / self.period.x) % self.period);
                let corner = corner.rem_euclid(UVec2::from(self.image.size()).as_ivec2()).as_uvec2();
                self.options.edge.cut(
                    &FloatImage::cut(&sheet.image, corner, shape.size, space),
                    shape,
                    mask,
                    nth,
                    space,
                )
            }
        }
    }
}

/// The shape of a terrain's parts. Fails if terrain cannot lie on the grid of `art`.
pub(super) fn part_shape(art: &Art) -> Result<PartShape, Error> {
    let (kind, size @ UVec2 { x, y }) = (art.geometry.kind, art.geometry.size);
    if !matches!(kind, GridKind::Orthogonal | GridKind::Isometric) {
        return Err(Error::Invalid("terrain needs an orthogonal or isometric grid".into()));
    }
    if x % 2 == 1 || y % 2 == 1 {
        return Err(Error::Invalid(format!(
            "terrain is drawn half a cell off the grid, so the tile size must be even, not {x}x{y}"
        )));
    }
    Ok(PartShape { size, diamond: kind == GridKind::Isometric })
}
