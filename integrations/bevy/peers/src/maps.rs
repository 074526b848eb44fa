//! The benchmark ground as each contender holds it, centred on the world's origin.

use std::path::Path;

use anyhow::Result;
use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite::Anchor;
use bevy::sprite_render::{AlphaMode2d, TileData, TilemapChunk, TilemapChunkTileData};
use bevy_ecs_tilemap::prelude as ecs;
use bevy_tilewright::Tilemap;
use bevy_tilewright::tilewright::{self, Cell, CellRect, LayerKind, Map};
use image::{GrayImage, RgbaImage};

/// The side of a tile in pixels.
pub const TILE: u32 = 16;
/// Converting a strip at a time spares a copy of the whole array.
const STRIP_ROWS: u32 = 64;

/// Sets each cell to a tile.
pub type Edit = Box<dyn Fn(&mut World, &[(UVec2, u8)])>;

pub struct Ground {
    /// Tiles count from 1.
    numbers: GrayImage,
    /// A row of tiles.
    sheet: RgbaImage,
    /// The part in use, from the top left corner.
    pub size: UVec2,
}

impl Ground {
    pub fn open(world: &Path) -> Result<Self> {
        let numbers = image::open(world.join("ground.png"))?.into_luma8();
        let sheet = image::open(world.join("ground-tiles.png"))?.into_rgba8();
        Ok(Self { size: numbers.dimensions().into(), numbers, sheet })
    }

    pub fn tile_count(&self) -> u8 {
        (self.sheet.width() / TILE) as u8
    }

    fn row(&self, y: u32) -> &[u8] {
        &self.numbers.as_raw()[(y * self.numbers.width()) as usize..][..self.size.x as usize]
    }

    /// With a layer for each tile.
    fn array_texture(&self) -> Image {
        let tile =
            |at: u8| image::imageops::crop_imm(&self.sheet, u32::from(at) * TILE, 0, TILE, TILE).to_image();
        let bytes = (0..self.tile_count()).flat_map(|at| tile(at).into_raw()).collect();
        texture([TILE, TILE, self.tile_count().into()], bytes)
    }
}

pub fn texture([width, height, depth_or_array_layers]: [u32; 3], bytes: Vec<u8>) -> Image {
    let size = Extent3d { width, height, depth_or_array_layers };
    Image::new(size, TextureDimension::D2, bytes, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::all())
}

pub fn ours(world: &mut World, ground: &Ground) -> Result<Edit> {
    let UVec2 { x: width, y: height } = ground.size;
    let mut map = Map::bounded([TILE; 2], CellRect::new(0, 0, width, height))?;
    let sheet = tilewright::Image::from_rgba(ground.sheet.width(), TILE, ground.sheet.to_vec())?;
    let tileset = map.add_tileset("ground", &sheet, &default())?;
    let tiles: [_; 256] = std::array::from_fn(|index| tileset.tile(index as u32));
    let (layer, mut strip) = (map.add_layer("ground", LayerKind::Tiles), Vec::new());
    for top in (0..height).step_by(STRIP_ROWS as usize) {
        strip.clear();
        for y in top..top + STRIP_ROWS {
            strip.extend(ground.row(y).iter().map(|&number| tiles[usize::from(number - 1)]));
        }
        map.layer_mut(layer).write(CellRect::new(0, top as i32, width, STRIP_ROWS), &strip)?;
    }
    let entity = world.spawn((Tilemap::new(map), Anchor::CENTER)).id();
    Ok(Box::new(move |world, edits| {
        let mut tilemap = world.get_mut::<Tilemap>(entity).expect("the map stays");
        let mut layer = tilemap.layer_mut(layer);
        for &(at, tile) in edits {
            layer
                .set(Cell::new(at.x as i32, at.y as i32), tiles[usize::from(tile)])
                .expect("the cell is in the map");
        }
    }))
}

/// `side` divides both sides of the ground. Rows go up within a chunk.
pub fn tilemap_chunks(world: &mut World, ground: &Ground, side: u32) -> Edit {
    let (tileset, counts) = (world.add_asset(ground.array_texture()), ground.size / side);
    let tile = |index: u8| Some(TileData::from_tileset_index(index.into()));
    let chunk = TilemapChunk {
        chunk_size: UVec2::splat(side),
        tile_display_size: UVec2::splat(TILE),
        tileset,
        alpha_mode: AlphaMode2d::Opaque,
    };
    let mut spawn = |at: u32| {
        let corner = UVec2::new(at % counts.x, at / counts.x) * side;
        let mut tiles = Vec::with_capacity((side * side) as usize);
        for y in (corner.y..corner.y + side).rev() {
            tiles.extend(
                ground.row(y)[corner.x as usize..][..side as usize].iter().map(|number| tile(number - 1)),
            );
        }
        let middle = ((corner + side / 2).as_vec2() - ground.size.as_vec2() / 2.0) * TILE as f32;
        world
            .spawn((
                chunk.clone(),
                TilemapChunkTileData(tiles),
                Transform::from_xyz(middle.x, -middle.y, 0.0),
            ))
            .id()
    };
    let chunks: Vec<Entity> = (0..counts.element_product()).map(&mut spawn).collect();
    Box::new(move |world, edits| {
        let mut query = world.query::<&mut TilemapChunkTileData>();
        let mut query = query.query_mut(world);
        for &(at, index) in edits {
            let (chunk, within) = (at / side, at % side);
            let mut tiles =
                query.get_mut(chunks[(chunk.y * counts.x + chunk.x) as usize]).expect("the chunk stays");
            tiles[((side - 1 - within.y) * side + within.x) as usize] = tile(index);
        }
    })
}

pub fn ecs_tilemap(world: &mut World, ground: &Ground, chunk_side: u32) {
    let (size, map) = (ecs::TilemapSize::from(ground.size), world.spawn_empty().id());
    let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| ecs::TilePos { x, y }));
    let tile = |position: ecs::TilePos| ecs::TileBundle {
        position,
        texture_index: ecs::TileTextureIndex(
            u32::from(ground.row(size.y - 1 - position.y)[position.x as usize]) - 1,
        ),
        tilemap_id: ecs::TilemapId(map),
        ..default()
    };
    let mut storage = ecs::TileStorage::empty(size);
    for (position, entity) in places.clone().zip(world.spawn_batch(places.map(tile))) {
        storage.set(&position, entity);
    }
    let sheet = world.add_asset(texture([ground.sheet.width(), TILE, 1], ground.sheet.to_vec()));
    let tile_size = ecs::TilemapTileSize::new(TILE as f32, TILE as f32);
    world.entity_mut(map).insert(ecs::TilemapBundle {
        grid_size: tile_size.into(),
        size,
        storage,
        texture: ecs::TilemapTexture::Single(sheet),
        tile_size,
        anchor: ecs::TilemapAnchor::Center,
        render_settings: ecs::TilemapRenderSettings {
            render_chunk_size: UVec2::splat(chunk_side),
            y_sort: false,
        },
        ..default()
    });
}
