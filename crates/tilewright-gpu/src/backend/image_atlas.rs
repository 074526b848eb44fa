//! The picture atlas, and for each gallery the table that leads from a picture's number to its place there.
//!
//! Pictures are only ever added to the atlas. When it is full, those that anyone still has move to a new one.
//! Views that were prepared before hold on to the old texture, so nothing changes under them.

use std::cmp::Reverse;
use std::sync::{Arc, Weak};
use std::time::Duration;

use glam::UVec2;
use rustc_hash::FxHashMap;
use tilewright_core::plan::{Gallery, Picture, Stamp};
use tilewright_core::{ColorSpace, Error};

use super::frame::Frame;
use super::texture::{Texture, bind, color_format};
use super::wgpu;
use crate::atlas_layout::{LONGEST_SIDE, MOST_LAYERS};
use crate::picture_layout::{PictureLayout, Place, SPREAD_STEP, level_corner, sheet_size};

/// A picture's place as `quads.wgsl` reads it.
type Row = [u32; 4];

struct Table {
    gallery: Weak<Gallery>,
    texture: Texture,
    bind_group: wgpu::BindGroup,
    /// The picture that each number leads to, where that has been written.
    shown: FxHashMap<u32, Stamp>,
    /// The numbers that change with time.
    animated: Vec<u32>,
    /// The lists whose numbers are all there, and that were drawn lately, by the frame in which they were.
    complete: FxHashMap<Stamp, u64>,
}

struct Storage {
    layout: PictureLayout,
    texture: Texture,
    rows: FxHashMap<Stamp, (Weak<Picture>, Row)>,
}

/// The pictures of all galleries, in one colour space.
pub(super) struct Pictures {
    space: ColorSpace,
    storage: Option<Storage>,
    tables: FxHashMap<Stamp, Table>,
    frame: u64,
}

/// What a draw call needs to show a gallery.
pub(super) struct Shown {
    pub bind_group: wgpu::BindGroup,
    pub atlas_side: u32,
    pub has_spread: bool,
}

impl Pictures {
    pub fn new(space: ColorSpace) -> Self {
        Self { space, storage: None, tables: FxHashMap::default(), frame: 0 }
    }

    pub fn begin_frame(&mut self) {
        self.tables.retain(|_, table| table.gallery.strong_count() > 0);
        self.tables.values_mut().for_each(|table| table.complete.retain(|_, used| *used == self.frame));
        self.frame += 1;
        self.storage.take_if(|it| {
            self.tables.is_empty() && it.rows.values().all(|(picture, _)| picture.strong_count() == 0)
        });
    }

    pub fn bytes(&self) -> u64 {
        self.storage.as_ref().map_or(0, |storage| storage.layout.bytes())
    }

    /// Uploads what is lacking of the `numbers` of a list, which `list` names, and of the gallery's animations.
    pub fn show(
        &mut self,
        frame: &mut Frame,
        gallery: &Arc<Gallery>,
        list: Stamp,
        numbers: impl Iterator<Item = u32> + Clone,
    ) -> Result<Shown, Error> {
        let is_complete =
            self.tables.get(&gallery.stamp()).is_some_and(|table| table.complete.contains_key(&list));
        let lacking = numbers.take(if is_complete { 0 } else { usize::MAX });
        let frames = lacking.clone().flat_map(|number| gallery.frames(number));
        let pictures: Vec<_> = frames.filter_map(|number| gallery.picture(number, self.space)).collect();
        let storage = match self.storage.take().map(|mut storage| (storage.add(frame, &pictures), storage)) {
            Some((true, storage)) => storage,
            old => {
                self.tables.clear();
                let kept = old.into_iter().flat_map(|(_, storage)| storage.rows.into_values());
                let all = kept.filter_map(|(picture, _)| picture.upgrade()).chain(pictures.iter().cloned());
                // Maps that are no longer drawn may hold on to more than fits.
                Storage::new(frame, self.space, all.collect())
                    .or_else(|_| Storage::new(frame, self.space, pictures))?
            }
        };
        let storage = self.storage.insert(storage);
        let table = match self.tables.entry(gallery.stamp()) {
            std::collections::hash_map::Entry::Occupied(entry) => entry.into_mut(),
            std::collections::hash_map::Entry::Vacant(entry) => {
                entry.insert(Table::new(frame, gallery, storage)?)
            }
        };
        let mut numbers = table.animated.clone();
        if !is_complete {
            numbers.extend(lacking.filter(|number| !table.shown.contains_key(number)));
        }
        table.write(frame.queue, (gallery, self.space), storage, numbers, frame.time);
        table.complete.insert(list, self.frame);
        let PictureLayout { side, has_spread, .. } = storage.layout;
        Ok(Shown { bind_group: table.bind_group.clone(), atlas_side: side, has_spread })
    }
}

impl Storage {
    fn new(frame: &mut Frame, space: ColorSpace, mut pictures: Vec<Arc<Picture>>) -> Result<Self, Error> {
        pictures.sort_unstable_by_key(|picture| (Reverse(picture.full.size.y), Arc::as_ptr(picture)));
        pictures.dedup_by_key(|picture| picture.stamp);
        let sheets: Vec<_> = pictures.iter().map(|picture| sheet_size(picture.full.size)).collect();
        let (layout, places) = PictureLayout::holding(&sheets).ok_or_else(|| {
            Error::TooLarge(format!(
                "{} images of tiles and sprites do not fit the GPU's atlas of {MOST_LAYERS} layers of \
                 {LONGEST_SIDE}x{LONGEST_SIDE} texels",
                pictures.len()
            ))
        })?;
        let size = UVec2::splat(layout.side);
        let texture =
            Texture::new(frame.device, "tilewright pictures", color_format(space), size, layout.layers);
        let mut storage = Self { layout, texture, rows: FxHashMap::default() };
        pictures.iter().zip(places).for_each(|(picture, place)| storage.upload(frame, picture, place));
        Ok(storage)
    }

    /// Says whether there was room for all.
    fn add(&mut self, frame: &mut Frame, pictures: &[Arc<Picture>]) -> bool {
        pictures.iter().all(|picture| {
            self.rows.contains_key(&picture.stamp)
                || self
                    .layout
                    .place(sheet_size(picture.full.size))
                    .map(|place| self.upload(frame, picture, place))
                    .is_some()
        })
    }

    fn upload(&mut self, frame: &mut Frame, picture: &Arc<Picture>, Place { corner, layer, spread }: Place) {
        let (size, sheet) = (picture.full.size, sheet_size(picture.full.size));
        let grid = spread.unwrap_or(UVec2::ONE);
        for piece in 0..grid.element_product() {
            let start = UVec2::new(piece % grid.x, piece / grid.x) * SPREAD_STEP;
            let end = sheet.min(start + LONGEST_SIDE);
            let width = end.x - start.x;
            let mut texels = vec![[0; 4]; (end - start).element_product() as usize];
            for number in 0..=picture.last_level() {
                let (level, offset) = (picture.level(number), level_corner(size, number));
                let (least, most) = (offset.max(start), (offset + level.size).min(end));
                for y in (least.y..most.y).filter(|_| least.x < most.x) {
                    let row = &level.texels[((y - offset.y) * level.size.x + least.x - offset.x) as usize..];
                    let out = &mut texels[((y - start.y) * width + least.x - start.x) as usize..];
                    let length = (most.x - least.x) as usize;
                    out[..length].copy_from_slice(&row[..length]);
                }
            }
            self.texture.write(frame.queue, corner, layer + piece, width, &texels);
            frame.tally.stats.bytes_uploaded += size_of_val(&texels[..]) as u64;
        }
        let layers_to_a_row = spread.map_or(0, |spread| spread.x);
        let row = [
            corner.x | corner.y << 16,
            size.x | size.y << 16,
            layer | layers_to_a_row << 16,
            picture.solid.into(),
        ];
        self.rows.insert(picture.stamp, (Arc::downgrade(picture), row));
    }
}

impl Table {
    fn new(frame: &Frame, gallery: &Arc<Gallery>, storage: &Storage) -> Result<Self, Error> {
        let count = gallery.count().max(1);
        let size = UVec2::new(count.min(LONGEST_SIDE), count.div_ceil(LONGEST_SIDE));
        if size.y > LONGEST_SIDE {
            let most = LONGEST_SIDE.pow(2);
            return Err(Error::TooLarge(format!("the GPU can draw quads from {most} pictures, not {count}")));
        }
        let texture =
            Texture::new(frame.device, "tilewright places", wgpu::TextureFormat::Rgba32Uint, size, 1);
        let sampler = wgpu::BindingResource::Sampler(&frame.pipelines.bilinear);
        let resources = [storage.texture.binding(), sampler, texture.binding()];
        let bind_group = bind(frame.device, &frame.pipelines.atlas_layout, resources);
        let (shown, animated, complete) = Default::default();
        Ok(Self { gallery: Arc::downgrade(gallery), texture, bind_group, shown, animated, complete })
    }

    /// Points `numbers` at what they show at `time`, with one write for each run of those that have changed.
    fn write(
        &mut self,
        queue: &wgpu::Queue,
        (gallery, space): (&Gallery, ColorSpace),
        storage: &Storage,
        numbers: Vec<u32>,
        time: Duration,
    ) {
        let mut changed: Vec<(u32, Row)> = Vec::new();
        for number in numbers {
            let Some(picture) = gallery.picture(gallery.frame(number, time), space) else { continue };
            let before = self.shown.insert(number, picture.stamp);
            if before.is_none() && gallery.is_animated(number) {
                self.animated.push(number);
            }
            if before != Some(picture.stamp) {
                changed.extend(storage.rows.get(&picture.stamp).map(|&(_, row)| (number, row)));
            }
        }
        changed.sort_unstable_by_key(|&(number, _)| number);
        for run in changed.chunk_by(|&(a, _), &(b, _)| a + 1 == b && b % LONGEST_SIDE != 0) {
            let (first, rows) = (run[0].0, run.iter().map(|&(_, row)| row).collect::<Vec<_>>());
            self.texture.write(
                queue,
                UVec2::new(first % LONGEST_SIDE, first / LONGEST_SIDE),
                0,
                rows.len() as u32,
                &rows,
            );
        }
    }
}
