//! Numbered images for quads to show, each baked on first use.
//!
//! In a map's image table a tile has its own number, and the terrains' parts follow, and then the phases of animations. Baked images are found by
//! their source, so all tables share one copy of each.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{DVec2, UVec2, Vec4};
use rustc_hash::FxHashMap;

use super::Art;
use super::animation::{Animation, AnimationTable, Phases};
use super::baked_sheet::space_index;
use super::baked_tile::Coverage;
use super::float_image::FloatImage;
use super::mipped_image::MippedImage;
use super::playback::Clock;
use super::sheet::coverage;
use crate::basics::interner::Interner;
use crate::basics::stamp::Stamp;
use crate::{ColorSpace, Image};

/// A part is whole, or cut to its first or its second half, along each of the grid's two axes.
pub(crate) const CUTS: u32 = 9;

/// The baked rectangles of images: by image, corner and size, whether it is solid, and colour space.
static RECTANGLES: Interner<(Stamp, [UVec2; 2], bool, ColorSpace), MippedImage> = Interner::new();
/// The baked terrain parts: by the terrain's key, the part's number, its cut, and colour space.
static PARTS: Interner<(u128, u32, UVec2, ColorSpace), MippedImage> = Interner::new();

/// An image that is baked once for each colour space.
pub(crate) struct SourceImage {
    source: Image,
    baked: [OnceLock<Arc<MippedImage>>; 2],
}

impl SourceImage {
    pub fn new(source: Image) -> Arc<Self> {
        Arc::new(Self { source, baked: Default::default() })
    }

    pub fn image(&self, space: ColorSpace) -> Arc<MippedImage> {
        let baked = &self.baked[space_index(space)];
        baked.get().cloned().unwrap_or_else(|| {
            let image = rectangle(&self.source, UVec2::ZERO, self.source.size().into(), false, space);
            baked.get_or_init(|| image).clone()
        })
    }
}

type Baked = Mutex<FxHashMap<(u32, ColorSpace), Arc<MippedImage>>>;

enum Contents {
    Images(Vec<Option<Arc<SourceImage>>>),
    Map(Box<Art>, Baked),
}

/// An immutable table of images by number.
pub struct ImageTable {
    stamp: Stamp,
    count: u32,
    contents: Contents,
    /// Which of its images change with time.
    pub animations: AnimationTable,
    pub(crate) phases: Phases,
}

impl ImageTable {
    pub(crate) fn of_images(sources: Vec<Option<Arc<SourceImage>>>) -> Self {
        let count = sources.len() as u32;
        Self {
            stamp: Stamp::fresh(),
            count,
            contents: Contents::Images(sources),
            animations: Default::default(),
            phases: Phases::default(),
        }
    }

    pub(super) fn of_map(art: &Art) -> Self {
        let (mut count, mut phases) = (first_phase_number(art), Phases::default());
        let mut animations: Vec<_> = part_animations(art).collect();
        for tileset in &art.tilesets {
            for (number, animation) in tileset.animations() {
                if tileset.has_random_phase(number) {
                    let copies = count..count + animation.in_each_phase().len() as u32;
                    animations.extend(copies.clone().zip(animation.in_each_phase()));
                    count = copies.end;
                    phases.0.insert(number, copies);
                }
                animations.push((number, animation));
            }
        }
        Self {
            stamp: Stamp::fresh(),
            count,
            animations: animations.into_iter().collect(),
            phases,
            contents: Contents::Map(Box::new(art.unbaked()), Baked::default()),
        }
    }

    /// An id that no other table has.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Every image's number is less than this.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The image that shows for `number`.
    pub fn image_at(&self, number: u32, clock: &Clock, space: ColorSpace) -> Option<Arc<MippedImage>> {
        self.image(self.animations.frame(number, clock), space)
    }

    /// The image itself, whether or not it is animated.
    pub fn image(&self, number: u32, space: ColorSpace) -> Option<Arc<MippedImage>> {
        let (art, baked) = match &self.contents {
            Contents::Images(sources) => {
                return Some(sources.get(number as usize)?.as_ref()?.image(space));
            }
            Contents::Map(art, baked) => (art, baked),
        };
        let lock = || baked.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(image) = lock().get(&(number, space)) {
            return Some(image.clone());
        }
        let image = match number.checked_sub(art.tile_count() + 1) {
            Some(_) if number >= first_phase_number(art) => return None,
            Some(part) => part_image(art, part, space),
            None => tile_image(art, number, space)?,
        };
        Some(lock().entry((number, space)).or_insert(image).clone())
    }
}

/// The number of the terrain part in the tile atlas's `slot`. Along each axis `cut` is 0 for all of it, 1 for its first
/// half and 2 for its second.
#[inline]
pub(crate) fn part_number(art: &Art, slot: u32, cut: UVec2) -> u32 {
    art.tile_count() + 1 + (slot - 1) * CUTS + cut.y * 3 + cut.x
}

fn first_phase_number(art: &Art) -> u32 {
    let parts: u64 = art.terrains.iter().map(|terrain| terrain.part_count()).sum();
    part_number(art, parts as u32 + 1, UVec2::ZERO)
}

fn part_animations(art: &Art) -> impl Iterator<Item = (u32, Animation<u32>)> {
    let parts =
        art.slotted_terrains().flat_map(|(first, terrain)| terrain.animations().map(move |it| (first, it)));
    parts.flat_map(move |(first, (part, animation))| {
        (0..CUTS).map(move |cut| {
            let number = |part: u32| part_number(art, first + part, UVec2::new(cut % 3, cut / 3));
            (number(part), animation.clone().map(number))
        })
    })
}

fn part_image(art: &Art, number: u32, space: ColorSpace) -> Arc<MippedImage> {
    let (cut, (terrain, part)) = (UVec2::new(number % 3, number % CUTS / 3), art.part(number / CUTS + 1));
    PARTS.get_or_make((terrain.parts_key(), part, cut, space), || {
        let whole = terrain.part(part, space);
        let kept = |cut: u32, within: f32| cut == 0 || (cut == 1) == (within < 0.5);
        let kept_part = FloatImage::from_fn(whole.size, |at| match terrain.shape.within(at) {
            within if kept(cut.x, within.x) && kept(cut.y, within.y) => whole.at(at),
            _ => Vec4::ZERO,
        });
        let mut image = MippedImage::of_floats(&kept_part, space);
        image.solid = terrain.shape.diamond;
        Arc::new(image)
    })
}

fn tile_image(art: &Art, number: u32, space: ColorSpace) -> Option<Arc<MippedImage>> {
    let (sheet, corner, size) = art.tileset_of(number)?.pixels(number);
    let solid = !art.geometry.is_orthogonal()
        && fills_cell(art, number, size, |at| sheet.pixel(corner.x + at.x, corner.y + at.y).a)
        && coverage(sheet, corner, size) != Coverage::Opaque;
    Some(rectangle(sheet, corner, size, solid, space))
}

fn rectangle(source: &Image, corner: UVec2, size: UVec2, solid: bool, space: ColorSpace) -> Arc<MippedImage> {
    RECTANGLES.get_or_make((source.stamp(), [corner, size], solid, space), || {
        let mut image = MippedImage::cut(source, corner, size, space);
        image.solid = solid;
        Arc::new(image)
    })
}

/// Whether the tile shows in the middle of its cell and well out towards every corner and side.
fn fills_cell(art: &Art, number: u32, size: UVec2, alpha: impl Fn(UVec2) -> u8) -> bool {
    const OUTWARDS: [f64; 3] = [0.0, 0.4, 0.8];
    let geometry = &art.geometry;
    let (center, outline) = (geometry.center(0, 0), geometry.outline(0, 0));
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    let rim = sides.flat_map(|(&corner, &next)| [corner, corner.midpoint(next)]);
    let pose = art.pose(number, geometry.size);
    let shows = |point: DVec2| {
        let within = ((point - geometry.foot(0, 0)).as_vec2() - pose.center) / pose.half / 2.0 + 0.5;
        let at = (within * size.as_vec2()).floor();
        at.min_element() >= 0.0 && at.as_uvec2().cmplt(size).all() && alpha(at.as_uvec2()) >= 32
    };
    rim.flat_map(|rim| OUTWARDS.map(|share| center.lerp(rim, share))).all(shows)
}
