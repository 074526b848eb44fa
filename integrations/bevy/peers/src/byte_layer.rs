//! Layers as a byte for each cell, from which every contender builds its map.

use std::path::Path;

use anyhow::Result;
use bevy::math::UVec2;
use image::{GrayImage, RgbaImage};

/// The side of a tile in pixels.
pub const TILE: u32 = 16;
/// A pan stays within this many cells.
const LAYERED_SIZE: UVec2 = UVec2::splat(256);
const LAYERS: u32 = 8;

pub struct ByteLayer {
    /// Tiles count from 1, and 0 is empty.
    numbers: GrayImage,
    pub sheet: RgbaImage,
    /// The part in use, from the top left corner.
    pub size: UVec2,
}

impl ByteLayer {
    pub fn ground(world: &Path, size: UVec2) -> Result<Self> {
        let numbers = image::open(world.join("ground.png"))?.into_luma8();
        Ok(Self { numbers, sheet: image::open(world.join("ground-tiles.png"))?.into_rgba8(), size })
    }

    /// The ground, under layers of scattered details. Their share of cells falls evenly to a tenth.
    pub fn layered(world: &Path) -> Result<Vec<Self>> {
        let sheet = image::open(world.join("detail-tiles.png"))?.into_rgba8();
        let (size, mut random) = (LAYERED_SIZE, fastrand::Rng::with_seed(1));
        let mut layers = vec![Self::ground(world, size)?];
        for above in 1..LAYERS {
            let share = 1.0 - 0.9 * above as f32 / (LAYERS - 1) as f32;
            let mut layer = Self { numbers: GrayImage::new(size.x, size.y), sheet: sheet.clone(), size };
            let tiles = layer.tile_count();
            layer.numbers.fill_with(|| if random.f32() < share { random.u8(1..=tiles) } else { 0 });
            layers.push(layer);
        }
        Ok(layers)
    }

    pub fn tile_count(&self) -> u8 {
        (self.sheet.width() / TILE * (self.sheet.height() / TILE)) as u8
    }

    pub fn tile_image(&self, index: u32) -> RgbaImage {
        let columns = self.sheet.width() / TILE;
        image::imageops::crop_imm(&self.sheet, index % columns * TILE, index / columns * TILE, TILE, TILE)
            .to_image()
    }

    pub fn row(&self, y: u32) -> &[u8] {
        &self.numbers.as_raw()[(y * self.numbers.width()) as usize..][..self.size.x as usize]
    }

    pub fn set(&mut self, at: UVec2, number: u8) {
        self.numbers.put_pixel(at.x, at.y, image::Luma([number]));
    }
}
