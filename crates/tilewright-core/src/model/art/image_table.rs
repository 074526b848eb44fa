//! Numbered pictures for quads to show, each made on first use.
//!
//! In a map's gallery a tile has its own number, and the terrains' parts follow.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use glam::{DVec2, UVec2, Vec4};
use rustc_hash::FxHashMap;

use super::Art;
use super::animation::Animation;
use super::canvas::Canvas;
use super::picture::Picture;
use crate::stamp::Stamp;
use crate::{ColorSpace, Image};

/// A part is whole, or cut to its first or its second half, along each of the grid's two axes.
const CUTS: u32 = 9;

/// An image that makes its picture once for each colour space.
pub(crate) struct Artwork {
    image: Image,
    pictures: [OnceLock<Arc<Picture>>; 2],
}

impl Artwork {
    pub fn new(image: Image) -> Arc<Self> {
        Arc::new(Self { image, pictures: Default::default() })
    }

    pub fn picture(&self, space: ColorSpace) -> Arc<Picture> {
        let made = &self.pictures[usize::from(space == ColorSpace::Linear)];
        made.get().cloned().unwrap_or_else(|| {
            let picture = Arc::new(Picture::cut(&self.image, UVec2::ZERO, self.image.size().into(), space));
            made.get_or_init(|| picture).clone()
        })
    }
}

type Made = Mutex<FxHashMap<(u32, ColorSpace), Arc<Picture>>>;

enum Contents {
    Artworks(Vec<Option<Arc<Artwork>>>),
    Map(Box<Art>, Made),
}

/// Pictures by number. It never changes.
pub struct Gallery {
    stamp: Stamp,
    count: u32,
    contents: Contents,
    animations: FxHashMap<u32, Animation<u32>>,
}

impl Gallery {
    pub(crate) fn of_artworks(artworks: Vec<Option<Arc<Artwork>>>) -> Self {
        let count = artworks.len() as u32;
        Self {
            stamp: Stamp::fresh(),
            count,
            contents: Contents::Artworks(artworks),
            animations: Default::default(),
        }
    }

    pub(super) fn of_map(art: &Art) -> Self {
        let parts: u64 = art.terrains.iter().map(|terrain| terrain.part_count()).sum();
        Self {
            stamp: Stamp::fresh(),
            count: art.tile_count() + 1 + parts as u32 * CUTS,
            animations: art
                .tilesets
                .iter()
                .flat_map(|tileset| tileset.animations())
                .chain(part_animations(art))
                .collect(),
            contents: Contents::Map(Box::new(art.unbuilt()), Made::default()),
        }
    }

    /// Differs between any two galleries.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Every picture's number is less than this.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Whether another picture shows in place of this one as time passes.
    pub fn is_animated(&self, number: u32) -> bool {
        self.animations.contains_key(&number)
    }

    /// Every picture that can show for `number`.
    pub fn frames(&self, number: u32) -> impl Iterator<Item = u32> {
        let animation = self.animations.get(&number);
        animation
            .into_iter()
            .flat_map(Animation::frames)
            .copied()
            .chain(animation.is_none().then_some(number))
    }

    /// The picture that shows for `number` at `time`.
    pub fn frame(&self, number: u32, time: Duration) -> u32 {
        self.animations.get(&number).map_or(number, |animation| *animation.at(time))
    }

    /// The picture itself, whether or not it is animated.
    pub fn picture(&self, number: u32, space: ColorSpace) -> Option<Arc<Picture>> {
        let (art, made) = match &self.contents {
            Contents::Artworks(artworks) => {
                return Some(artworks.get(number as usize)?.as_ref()?.picture(space));
            }
            Contents::Map(art, made) => (art, made),
        };
        let lock = || made.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(picture) = lock().get(&(number, space)) {
            return Some(picture.clone());
        }
        let picture = match number.checked_sub(art.tile_count() + 1) {
            Some(part) => part_picture(art, part, space)?,
            None => tile_picture(art, number, space)?,
        };
        Some(lock().entry((number, space)).or_insert(Arc::new(picture)).clone())
    }
}

/// The number of the terrain part in a bank's `slot`. Along each axis `cut` is 0 for all of it, 1 for its first
/// half and 2 for its second.
#[inline]
pub(crate) fn part_number(art: &Art, slot: u32, cut: UVec2) -> u32 {
    art.tile_count() + 1 + (slot - 1) * CUTS + cut.y * 3 + cut.x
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

fn part_picture(art: &Art, number: u32, space: ColorSpace) -> Option<Picture> {
    let (cut, mut part) = (UVec2::new(number % 3, number % CUTS / 3), u64::from(number / CUTS));
    let terrain = art
        .terrains
        .iter()
        .find(|terrain| part.checked_sub(terrain.part_count()).map(|rest| part = rest).is_none())?;
    let whole = terrain.part(part as u32, space);
    let kept = |cut: u32, within: f32| cut == 0 || (cut == 1) == (within < 0.5);
    let canvas = Canvas::from_fn(whole.size, |at| match terrain.shape.within(at) {
        within if kept(cut.x, within.x) && kept(cut.y, within.y) => whole.at(at),
        _ => Vec4::ZERO,
    });
    let mut picture = Picture::of_canvas(&canvas, space);
    picture.solid = !art.geometry.is_orthogonal();
    Some(picture)
}

fn tile_picture(art: &Art, number: u32, space: ColorSpace) -> Option<Picture> {
    let (image, corner, size) = art.tileset_of(number)?.pixels(number);
    let mut picture = Picture::cut(image, corner, size, space);
    picture.solid = !art.geometry.is_orthogonal() && !picture.opaque && fills_cell(art, number, &picture);
    Some(picture)
}

/// Whether the tile shows in the middle of its cell and well out towards every corner and side.
fn fills_cell(art: &Art, number: u32, picture: &Picture) -> bool {
    const OUTWARDS: [f64; 3] = [0.0, 0.4, 0.8];
    let (geometry, size) = (&art.geometry, picture.full.size);
    let (center, outline) = (geometry.center(0, 0), geometry.outline(0, 0));
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    let rim = sides.flat_map(|(&corner, &next)| [corner, corner.midpoint(next)]);
    let pose = art.pose(number, geometry.size);
    let shows = |point: DVec2| {
        let within = ((point - geometry.foot(0, 0)).as_vec2() - pose.center) / pose.half / 2.0 + 0.5;
        let at = (within * size.as_vec2()).floor();
        at.min_element() >= 0.0 && at.as_uvec2().cmplt(size).all() && picture.full.at(at.as_uvec2())[3] >= 32
    };
    rim.flat_map(|rim| OUTWARDS.map(|share| center.lerp(rim, share))).all(shows)
}
