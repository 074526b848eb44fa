//! Layers of bytes as our map and as that of `bevy_ecs_tilemap`, centred on the world's origin.

use anyhow::Result;
use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite::Anchor;
use bevy_ecs_tilemap::prelude as ecs;
use bevy_tilewright::Tilemap;
use bevy_tilewright::tilewright::{self, Cell, CellRect, LayerId, LayerKind, Map, Tile};

use crate::byte_layer::{ByteLayer, TILE};

/// Converting a strip at a time spares a copy of the whole array.
const STRIP_ROWS: u32 = 64;

/// Sets cells of the lowest layer to tile numbers.
pub type Editor = Box<dyn Fn(&mut World, &[(UVec2, u8)])>;

pub fn texture([width, height, depth_or_array_layers]: [u32; 3], bytes: Vec<u8>) -> Image {
    let size = Extent3d { width, height, depth_or_array_layers };
    Image::new(size, TextureDimension::D2, bytes, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::all())
}

pub fn ours(world: &mut World, layers: &[ByteLayer]) -> Result<Editor> {
    let size = layers[0].size;
    let mut map = Map::bounded([TILE; 2], CellRect::new(0, 0, size.x, size.y))?;
    let (lowest, tiles) = add_layer(&mut map, &layers[0])?;
    for layer in &layers[1..] {
        add_layer(&mut map, layer)?;
    }
    let entity = world.spawn((Tilemap::new(map), Anchor::CENTER)).id();
    Ok(Box::new(move |world, edits| {
        let mut tilemap = world.get_mut::<Tilemap>(entity).expect("the map stays");
        let mut layer = tilemap.layer_mut(lowest);
        for &(at, number) in edits {
            layer
                .set(Cell::new(at.x as i32, at.y as i32), tiles[usize::from(number)])
                .expect("the cell is in the map");
        }
    }))
}

/// Gives the new layer, and the tile of each number.
fn add_layer(map: &mut Map, source: &ByteLayer) -> Result<(LayerId, [Option<Tile>; 256])> {
    let (name, UVec2 { x: width, y: height }) = (map.layers().len().to_string(), source.size);
    let sheet =
        tilewright::Image::from_rgba(source.sheet.width(), source.sheet.height(), source.sheet.to_vec())?;
    let tileset = map.add_tileset(&name, &sheet, &default())?;
    let tiles: [_; 256] = std::array::from_fn(|number| tileset.tile((number as u32).checked_sub(1)?));
    let (layer, mut strip) = (map.add_layer(&name, LayerKind::Tiles), Vec::new());
    for top in (0..height).step_by(STRIP_ROWS as usize) {
        strip.clear();
        for y in top..top + STRIP_ROWS {
            strip.extend(source.row(y).iter().map(|&number| tiles[usize::from(number)]));
        }
        map.layer_mut(layer).write(CellRect::new(0, top as i32, width, STRIP_ROWS), &strip)?;
    }
    Ok((layer, tiles))
}

pub fn ecs_settings(chunk_side: u32) -> ecs::TilemapRenderSettings {
    ecs::TilemapRenderSettings { render_chunk_size: UVec2::splat(chunk_side), y_sort: false }
}

pub fn ecs_tilemap(world: &mut World, ground: &ByteLayer, chunk_side: u32) {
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
    let sheet =
        world.add_asset(texture([ground.sheet.width(), ground.sheet.height(), 1], ground.sheet.to_vec()));
    let tile_size = ecs::TilemapTileSize::new(TILE as f32, TILE as f32);
    world.entity_mut(map).insert(ecs::TilemapBundle {
        grid_size: tile_size.into(),
        size,
        storage,
        texture: ecs::TilemapTexture::Single(sheet),
        tile_size,
        anchor: ecs::TilemapAnchor::Center,
        render_settings: ecs_settings(chunk_side),
        ..default()
    });
}
