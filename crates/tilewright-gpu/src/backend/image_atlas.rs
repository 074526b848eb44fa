//! The image atlas, and for each image table the texture that leads from an image's number to its rectangle there.
//!
//! The room of an image that nobody has any more is freed between frames. When the atlas is full, the rest move to a new
//! one. Views that were prepared before hold on to the old texture, so nothing changes under them.

use std::cmp::Reverse;
use std::sync::{Arc, Weak};

use glam::UVec2;
use rustc_hash::FxHashMap;
use tilewright_core::plan::{ImageTable, MipRect, MippedImage, Stamp, copy_sheet, sheet_size};
use tilewright_core::{ColorSpace, Error};

use super::frame::Frame;
use super::texture::{Texture, bind, color_format};
use super::wgpu;
use crate::atlas_layout::{MAX_LAYERS, MAX_SIDE};
use crate::image_packer::{Allocation, ImagePacker, SPREAD_STEP};

/// An image's rectangle in the atlas, as `quads.wgsl` reads it.
type Row = [u32; 4];

struct Table {
    image_table: Weak<ImageTable>,
    texture: Texture,
    bind_group: wgpu::BindGroup,
    /// The image that each number leads to, where that has been written.
    shown: FxHashMap<u32, Stamp>,
    /// The numbers that change with time.
    animated: Vec<u32>,
    /// The recently drawn lists whose images are all uploaded, each with the frame that last drew it.
    complete: FxHashMap<Stamp, u64>,
}

struct Storage {
    stamp: Stamp,
    packer: ImagePacker,
    texture: Texture,
    residents: FxHashMap<Stamp, Resident>,
}

struct Resident {
    image: Weak<MippedImage>,
    allocation: Allocation,
    row: Row,
}

/// The images of all tables, in one colour space.
pub(super) struct ImageAtlas {
    space: ColorSpace,
    storage: Option<Storage>,
    tables: FxHashMap<Stamp, Table>,
    frame: u64,
}

/// What a draw call needs to show an image table.
pub(super) struct ImageBinding {
    pub bind_group: wgpu::BindGroup,
    /// Each image's rectangle, which is also in the bind group.
    pub rects: Texture,
    /// Identifies the atlas's texture.
    pub atlas: Stamp,
    pub atlas_side: u32,
    pub has_spread: bool,
}

impl ImageAtlas {
    pub fn new(space: ColorSpace) -> Self {
        Self { space, storage: None, tables: FxHashMap::default(), frame: 0 }
    }

    pub fn begin_frame(&mut self) {
        let tables = self.tables.len();
        self.tables.retain(|_, table| table.image_table.strong_count() > 0);
        self.tables.values_mut().for_each(|table| table.complete.retain(|_, used| *used == self.frame));
        self.frame += 1;
        // Images go only when a table does, so other frames need not look through them.
        if self.tables.len() < tables || self.tables.is_empty() {
            self.storage.iter_mut().for_each(Storage::free_unused);
        }
        self.storage.take_if(|storage| self.tables.is_empty() && storage.residents.is_empty());
    }

    pub fn has_spread(&self) -> bool {
        self.storage.as_ref().is_some_and(|storage| storage.packer.has_spread)
    }

    pub fn bytes(&self) -> u64 {
        self.storage.as_ref().map_or(0, |storage| storage.packer.bytes())
            + self.tables.values().map(|table| table.texture.bytes()).sum::<u64>()
    }

    /// Uploads any missing images for the `numbers` of the list whose stamp is `list`, and advances their animations.
    pub fn show(
        &mut self,
        frame: &mut Frame,
        image_table: &Arc<ImageTable>,
        list: Stamp,
        numbers: impl Iterator<Item = u32> + Clone,
    ) -> Result<ImageBinding, Error> {
        let is_complete =
            self.tables.get(&image_table.stamp()).is_some_and(|table| table.complete.contains_key(&list));
        let missing = numbers.take(if is_complete { 0 } else { usize::MAX });
        let frames = missing.clone().flat_map(|number| image_table.animations.frames(number));
        let images: Vec<_> = frames.filter_map(|number| image_table.image(number, self.space)).collect();
        let storage = match self.storage.take().map(|mut storage| (storage.add(frame, &images), storage)) {
            Some((true, storage)) => storage,
            old => {
                self.tables.clear();
                let kept = old.into_iter().flat_map(|(_, storage)| storage.residents.into_values());
                let all = kept.filter_map(|kept| kept.image.upgrade()).chain(images.iter().cloned());
                // Maps that are no longer drawn may hold on to more than fits.
                Storage::new(frame, self.space, all.collect())
                    .or_else(|_| Storage::new(frame, self.space, images))?
            }
        };
        let storage = self.storage.insert(storage);
        let table = match self.tables.entry(image_table.stamp()) {
            std::collections::hash_map::Entry::Occupied(entry) => entry.into_mut(),
            std::collections::hash_map::Entry::Vacant(entry) => {
                entry.insert(Table::new(frame, image_table, storage)?)
            }
        };
        let mut numbers = table.animated.clone();
        if !is_complete {
            numbers.extend(missing.filter(|number| !table.shown.contains_key(number)));
        }
        table.write(frame, (image_table, self.space), storage, numbers);
        table.complete.insert(list, self.frame);
        let ImagePacker { side, has_spread, .. } = storage.packer;
        Ok(ImageBinding {
            bind_group: table.bind_group.clone(),
            rects: table.texture.clone(),
            atlas: storage.stamp,
            atlas_side: side,
            has_spread,
        })
    }
}

impl Storage {
    fn new(frame: &mut Frame, space: ColorSpace, mut images: Vec<Arc<MippedImage>>) -> Result<Self, Error> {
        images.sort_unstable_by_key(|image| (Reverse(image.full.size.y), Arc::as_ptr(image)));
        images.dedup_by_key(|image| image.stamp);
        let sheets: Vec<_> = images.iter().map(|image| sheet_size(image.full.size)).collect();
        let (packer, allocations) = ImagePacker::with_sheets(&sheets).ok_or_else(|| {
            Error::TooLarge(format!(
                "{} images of tiles and sprites do not fit the GPU's atlas of {MAX_LAYERS} layers of \
                 {MAX_SIDE}x{MAX_SIDE} texels",
                images.len()
            ))
        })?;
        let size = UVec2::splat(packer.side);
        let texture =
            Texture::new(frame.device, "tilewright images", color_format(space), size, packer.layer_count());
        let mut storage = Self { stamp: Stamp::fresh(), packer, texture, residents: FxHashMap::default() };
        images
            .iter()
            .zip(allocations)
            .for_each(|(image, allocation)| storage.upload(frame, image, allocation));
        Ok(storage)
    }

    /// Uploads the images that it lacks, and says whether there was room for all.
    fn add(&mut self, frame: &mut Frame, images: &[Arc<MippedImage>]) -> bool {
        images.iter().all(|image| {
            self.residents.contains_key(&image.stamp)
                || self
                    .packer
                    .allocate(sheet_size(image.full.size))
                    .map(|allocation| self.upload(frame, image, allocation))
                    .is_some()
        })
    }

    fn free_unused(&mut self) {
        for (_, unused) in self.residents.extract_if(|_, resident| resident.image.strong_count() == 0) {
            self.packer.free(unused.allocation);
        }
    }

    fn upload(&mut self, frame: &mut Frame, image: &Arc<MippedImage>, allocation: Allocation) {
        let (Allocation { corner, layer, .. }, size, spread) =
            (allocation, image.full.size, allocation.spread());
        let grid = spread.unwrap_or(UVec2::ONE);
        for piece in 0..grid.element_product() {
            let start = UVec2::new(piece % grid.x, piece / grid.x) * SPREAD_STEP;
            let window = MipRect { corner: start, size: sheet_size(size).min(start + MAX_SIDE) - start };
            let (width, mut texels) = (window.size.x, vec![[0; 4]; window.size.element_product() as usize]);
            let levels = (0..=image.last_level()).map(|level| &image.level(level).texels);
            copy_sheet(size, levels, window, &mut texels, width);
            self.texture.write(frame.queue, corner, layer + piece, width, &texels);
            frame.budget.stats.bytes_uploaded += size_of_val(&texels[..]) as u64;
        }
        let layers_per_row = spread.map_or(0, |spread| spread.x);
        let row = [
            corner.x | corner.y << 16,
            size.x | size.y << 16,
            layer | layers_per_row << 16,
            packed_trim(image) | u32::from(image.solid) << 28,
        ];
        self.residents.insert(image.stamp, Resident { image: Arc::downgrade(image), allocation, row });
    }
}

/// The clear margins at an image's left, top, right and bottom, as seven bits each of 128ths of its size.
fn packed_trim(image: &MippedImage) -> u32 {
    let ([least, end], size) = (image.trimmed, image.full.size);
    let [before, after] = [least, size - end].map(|margin| (margin * 128 / size).min(UVec2::splat(127)));
    before.x | before.y << 7 | after.x << 14 | after.y << 21
}

impl Table {
    fn new(frame: &Frame, image_table: &Arc<ImageTable>, storage: &Storage) -> Result<Self, Error> {
        let count = image_table.count().max(1);
        let size = UVec2::new(count.min(MAX_SIDE), count.div_ceil(MAX_SIDE));
        if size.y > MAX_SIDE {
            let most = MAX_SIDE.pow(2);
            return Err(Error::TooLarge(format!("the GPU can draw quads from {most} images, not {count}")));
        }
        let texture = Texture::new(
            frame.device,
            "tilewright image rectangles",
            wgpu::TextureFormat::Rgba32Uint,
            size,
            1,
        );
        let sampler = wgpu::BindingResource::Sampler(&frame.pipelines.bilinear);
        let resources = [storage.texture.binding(), sampler, texture.binding()];
        let bind_group = bind(frame.device, &frame.pipelines.atlas_layout, resources);
        let (shown, animated, complete) = Default::default();
        Ok(Self { image_table: Arc::downgrade(image_table), texture, bind_group, shown, animated, complete })
    }

    /// Points `numbers` at what they show now, with one write for each run of those that have changed.
    fn write(
        &mut self,
        frame: &mut Frame,
        (image_table, space): (&ImageTable, ColorSpace),
        storage: &Storage,
        numbers: Vec<u32>,
    ) {
        let mut changed: Vec<(u32, Row)> = Vec::new();
        for number in numbers {
            let Some(image) = image_table.image_at(number, &frame.clock, space) else { continue };
            let before = self.shown.insert(number, image.stamp);
            if before.is_none() && image_table.animations.is_animated(number) {
                self.animated.push(number);
            }
            if before != Some(image.stamp) {
                changed.extend(storage.residents.get(&image.stamp).map(|resident| (number, resident.row)));
            }
        }
        frame.budget.stats.parameter_bytes += (changed.len() * size_of::<Row>()) as u64;
        changed.sort_unstable_by_key(|&(number, _)| number);
        for run in changed.chunk_by(|&(a, _), &(b, _)| a + 1 == b && b % MAX_SIDE != 0) {
            let (first, rows) = (run[0].0, run.iter().map(|&(_, row)| row).collect::<Vec<_>>());
            self.texture.write(
                frame.queue,
                UVec2::new(first % MAX_SIDE, first / MAX_SIDE),
                0,
                rows.len() as u32,
                &rows,
            );
        }
    }
}
