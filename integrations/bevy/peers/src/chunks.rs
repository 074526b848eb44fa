//! Layers of bytes as Bevy's `TilemapChunk`s, centred on the world's origin: all of them, or those near the camera.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::sprite_render::{AlphaMode2d, TileData, TilemapChunk, TilemapChunkTileData};

use crate::SCREEN;
use crate::byte_layer::{ByteLayer, TILE};
use crate::maps::{Editor, texture};

/// In cells past the screen. Chunks come within this, and go beyond twice this, so that none flickers in and out.
const STREAM_MARGIN: f32 = 4.0;

/// How a layer is cut into chunks. Their side divides both of the layer's.
struct ChunkGrid {
    chunk: TilemapChunk,
    side: u32,
    counts: UVec2,
    z: f32,
}

impl ChunkGrid {
    fn new(world: &mut World, layer: &ByteLayer, side: u32, alpha_mode: AlphaMode2d, z: f32) -> Self {
        let tiles = u32::from(layer.tile_count());
        let bytes = (0..tiles).flat_map(|index| layer.tile_image(index).into_raw()).collect();
        let chunk = TilemapChunk {
            chunk_size: UVec2::splat(side),
            tile_display_size: UVec2::splat(TILE),
            tileset: world.add_asset(texture([TILE, TILE, tiles], bytes)),
            alpha_mode,
        };
        Self { chunk, side, counts: layer.size / side, z }
    }

    /// Rows go up within a chunk.
    fn bundle(&self, layer: &ByteLayer, at: UVec2) -> (TilemapChunk, TilemapChunkTileData, Transform) {
        let (side, corner) = (self.side, at * self.side);
        let mut tiles = Vec::with_capacity((side * side) as usize);
        for y in (corner.y..corner.y + side).rev() {
            tiles.extend(layer.row(y)[corner.x as usize..][..side as usize].iter().copied().map(tile));
        }
        let middle = ((corner + side / 2).as_vec2() - layer.size.as_vec2() / 2.0) * TILE as f32;
        (self.chunk.clone(), TilemapChunkTileData(tiles), Transform::from_xyz(middle.x, -middle.y, self.z))
    }

    /// Skips the edits for which `entity_of` has no chunk.
    fn edit(&self, world: &mut World, edits: &[(UVec2, u8)], entity_of: impl Fn(UVec2) -> Option<Entity>) {
        let mut query = world.query::<&mut TilemapChunkTileData>();
        let mut query = query.query_mut(world);
        for &(at, number) in edits {
            let Some(entity) = entity_of(at / self.side) else { continue };
            let (mut tiles, within) = (query.get_mut(entity).expect("the chunk is spawned"), at % self.side);
            tiles[((self.side - 1 - within.y) * self.side + within.x) as usize] = tile(number);
        }
    }

    /// The chunks within `margin` cells of the screen at 1:1, with both corners included.
    fn around(&self, camera: Vec2, margin: f32) -> URect {
        let middle = (self.counts * self.side).as_vec2() / 2.0 + Vec2::new(camera.x, -camera.y) / TILE as f32;
        let reach = UVec2::from(SCREEN).as_vec2() / (2 * TILE) as f32 + margin;
        let chunk = |cell: Vec2| (cell.as_uvec2() / self.side).min(self.counts - 1);
        URect::from_corners(chunk(middle - reach), chunk(middle + reach))
    }
}

fn tile(number: u8) -> Option<TileData> {
    Some(TileData::from_tileset_index(number.checked_sub(1)?.into()))
}

fn places(URect { min, max }: URect) -> impl Iterator<Item = UVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| UVec2::new(x, y)))
}

/// The shader discards clear texels, so `upper` may be opaque if the art has no partial alpha.
pub fn spawn_all(world: &mut World, layers: &[ByteLayer], side: u32, upper: AlphaMode2d) -> Editor {
    let mut spawn = |z: usize, alpha_mode| {
        let grid = ChunkGrid::new(world, &layers[z], side, alpha_mode, z as f32);
        let all = places(URect::from_corners(UVec2::ZERO, grid.counts - 1));
        let entities: Vec<_> = all.map(|at| world.spawn(grid.bundle(&layers[z], at)).id()).collect();
        (grid, entities)
    };
    let (grid, entities) = spawn(0, AlphaMode2d::Opaque);
    for z in 1..layers.len() {
        spawn(z, upper);
    }
    Box::new(move |world, edits| {
        grid.edit(world, edits, |at| Some(entities[(at.y * grid.counts.x + at.x) as usize]));
    })
}

#[derive(Resource)]
struct Streamer {
    layer: ByteLayer,
    grid: ChunkGrid,
    spawned: HashMap<UVec2, Entity>,
}

/// The bytes stay as the map's storage. It cannot zoom out.
pub fn stream(app: &mut App, layer: ByteLayer, side: u32) -> Editor {
    let grid = ChunkGrid::new(app.world_mut(), &layer, side, AlphaMode2d::Opaque, 0.0);
    app.insert_resource(Streamer { layer, grid, spawned: default() }).add_systems(Update, follow_camera);
    Box::new(|world, edits| {
        world.resource_scope(|world, mut streamer: Mut<Streamer>| {
            let Streamer { layer, grid, spawned } = &mut *streamer;
            edits.iter().for_each(|&(at, number)| layer.set(at, number));
            grid.edit(world, edits, |at| spawned.get(&at).copied());
        });
    })
}

fn follow_camera(
    mut commands: Commands,
    mut streamer: ResMut<Streamer>,
    camera: Single<&Transform, With<Camera2d>>,
) {
    let (Streamer { layer, grid, spawned }, camera) = (&mut *streamer, camera.translation.truncate());
    let kept = grid.around(camera, 2.0 * STREAM_MARGIN);
    for (_, entity) in spawned.extract_if(|&at, _| !kept.contains(at)) {
        commands.entity(entity).despawn();
    }
    for at in places(grid.around(camera, STREAM_MARGIN)) {
        spawned.entry(at).or_insert_with(|| commands.spawn(grid.bundle(layer, at)).id());
    }
}
