//! Which tiles there are, and what each shows.

use anyhow::{Result, ensure};

use crate::shared::region::Region;

/// The width and height of a tile in pixels.
pub const TILE_SIZE: usize = 256;
/// The most tiles that the deepest level may have.
const MAX_TILES: u128 = 1 << 24;
/// A block is the most that is drawn as one picture: the 8x8 deepest tiles that lie this many levels under one tile.
const BLOCK_LEVELS: u32 = 3;

#[derive(Clone, Copy)]
pub struct TileId {
    pub z: u32,
    pub x: i64,
    pub y: i64,
}

impl TileId {
    pub const TOP: Self = Self { z: 0, x: 0, y: 0 };

    /// The tile's file, from the top of a site.
    pub fn path(self, extension: &str) -> String {
        format!("{}/{}/{}.{extension}", self.z, self.x, self.y)
    }

    /// One of the tiles that lie under this one, `levels` down.
    pub fn below(self, levels: u32, [x, y]: [usize; 2]) -> Self {
        Self { z: self.z + levels, x: (self.x << levels) + x as i64, y: (self.y << levels) + y as i64 }
    }

    /// The four tiles of the next level down, each with its column and row.
    pub fn children(self) -> impl Iterator<Item = ([usize; 2], Self)> {
        [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().map(move |position| (position, self.below(1, position)))
    }
}

/// Level 0 is one tile, whose top left corner is the region's.
#[derive(Clone, Debug)]
pub struct Pyramid {
    pub region: Region,
    /// The level at which a pixel is a map pixel.
    pub full_zoom: u32,
    pub deepest: u32,
}

impl Pyramid {
    pub fn new(region: Region, max_zoom: Option<u32>) -> Result<Self> {
        let tiles = (region.width.max(region.height) as u64).div_ceil(TILE_SIZE as u64);
        let full_zoom = tiles.next_power_of_two().ilog2();
        let pyramid = Self { region, full_zoom, deepest: max_zoom.unwrap_or(full_zoom).min(full_zoom) };
        let count = |z| pyramid.count_under(TileId::TOP, z);
        ensure!(
            count(pyramid.deepest) <= MAX_TILES,
            "level {} would have {} tiles, and the most is {MAX_TILES}: use --max-zoom {} or less, or draw a \
             part with --region X,Y,W,H",
            pyramid.deepest,
            count(pyramid.deepest),
            (0..pyramid.deepest).rfind(|&z| count(z) <= MAX_TILES).unwrap_or(0)
        );
        Ok(pyramid)
    }

    /// Pixels of the deepest level to a map pixel.
    pub fn scale(&self) -> f64 {
        0.5f64.powi((self.full_zoom - self.deepest) as i32)
    }

    /// The level whose tiles each stand for one block.
    pub fn block_level(&self) -> u32 {
        self.deepest.saturating_sub(BLOCK_LEVELS)
    }

    /// The tile of the block that `tile` lies in, or `tile` itself if it is larger.
    pub fn block_of(&self, TileId { z, x, y }: TileId) -> TileId {
        let up = z.saturating_sub(self.block_level());
        TileId { z: z - up, x: x >> up, y: y >> up }
    }

    /// The map pixels along one side of a tile of level `z`.
    pub fn span(&self, z: u32) -> u64 {
        (TILE_SIZE as u64) << (self.full_zoom - z)
    }

    /// The part of the region under `tile`, widened to whole pixels of the deepest level.
    pub fn region_under(&self, tile: TileId) -> Option<Region> {
        let (span, pixel) = (self.span(tile.z) as i64, 1 << (self.full_zoom - self.deepest));
        let (x, y) = (tile.x * span, tile.y * span);
        let side = |left: i64| (left > 0).then(|| (left.min(span) as u64).next_multiple_of(pixel) as i64);
        let (width, height) = (side(self.region.width - x)?, side(self.region.height - y)?);
        Some(Region { x: self.region.x + x, y: self.region.y + y, width, height })
    }

    /// Whether `tile` shows any of the region. It may still be empty.
    pub fn contains(&self, TileId { z, x, y }: TileId) -> bool {
        let is_within = |at: i64, side: i64| (at as u64) < (side as u64).div_ceil(self.span(z));
        z <= self.deepest && is_within(x, self.region.width) && is_within(y, self.region.height)
    }

    /// How many tiles of level `z` show the part under `tile`.
    pub fn count_under(&self, tile: TileId, z: u32) -> u128 {
        let along = |side: i64| u128::from((side as u64).div_ceil(self.span(z)));
        self.region_under(tile).map_or(0, |part| along(part.width) * along(part.height))
    }
}
