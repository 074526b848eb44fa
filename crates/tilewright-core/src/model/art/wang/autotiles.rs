//! The tiles that an autotiled layer picks from, for each way in which a cell can join its neighbours.

use std::sync::OnceLock;

use glam::{Vec2, Vec4};

use super::{WangColor, WangTile, without_lone_corners};
use crate::basics::color::premultiplied;
use crate::model::art::Art;
use crate::model::art::part_shape::PartShape;
use crate::model::art::random::Weighted;
use crate::model::value::TILE_NUMBER;
use crate::{ColorSpace, GridKind, WangKind};

const SIDES: u8 = 0b0101_0101;

/// The tiles of one colour of an edge or mixed set.
pub(crate) struct Family {
    color: WangColor,
    tiles: Vec<WangTile>,
    /// Stored tiles, by a bit for each neighbour of the family, clockwise from the top. Made on first use.
    by_neighbors: OnceLock<Vec<Option<Weighted<u32>>>>,
}

#[derive(Default)]
pub(crate) struct Autotiles {
    /// For each tile number, the number of its family from 1, or 0.
    owners: Vec<u32>,
    families: Vec<Family>,
}

impl Autotiles {
    /// Collects the families. A tile that is in several sets belongs to the first.
    pub fn new(art: &Art) -> Self {
        let mut all = Self::default();
        let colors = art.tilesets.iter().flat_map(|tileset| tileset.wang_colors());
        let colors: Vec<WangColor> = colors.filter(|color| color.kind() != WangKind::Corner).collect();
        let owned = colors.chunk_by(|a, b| a.set_key() == b.set_key()).flat_map(|set| {
            let heights: Vec<u32> = set.iter().map(|color| color.prominence(art)).collect();
            set.iter().map(move |color| (color.clone(), color.owned_tiles(&heights)))
        });
        for (color, tiles) in owned {
            all.owners.resize(art.tile_count() as usize + 1, 0);
            for tile in &tiles {
                let owner = &mut all.owners[color.stored(tile).number() as usize];
                if *owner == 0 {
                    *owner = all.families.len() as u32 + 1;
                }
            }
            all.families.push(Family { color, tiles, by_neighbors: OnceLock::new() });
        }
        all
    }

    /// The number of a stored tile's family, or 0.
    #[inline]
    pub fn owner(&self, word: u32) -> u32 {
        self.owners.get((word & TILE_NUMBER) as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub fn family(&self, owner: u32) -> Option<&Family> {
        self.families.get(owner.checked_sub(1)? as usize)
    }
}

impl Family {
    /// Whether it runs on past the edge of the map. Ground does, and a road must not sprout stubs there.
    #[inline]
    pub fn joins_outside(&self) -> bool {
        self.color.kind() == WangKind::Mixed
    }

    #[inline]
    pub fn choices(&self, neighbors: u8) -> Option<&Weighted<u32>> {
        let table = self.by_neighbors.get_or_init(|| (0..=u8::MAX).map(|it| self.nearest(it)).collect());
        table[usize::from(neighbors)].as_ref()
    }

    /// The tiles that best fit `neighbors`. A set may lack some, and then a wrong corner is better than a wrong side.
    fn nearest(&self, neighbors: u8) -> Option<Weighted<u32>> {
        let (own, relevant) = (self.color.number, if self.joins_outside() { u8::MAX } else { SIDES });
        let mismatches = |tile: &WangTile| {
            let bits =
                |is: &dyn Fn(u8) -> bool| (0..8).map(|at| u8::from(is(tile.colors[at])) << at).sum::<u8>();
            let wrong = (bits(&|color| color == own) ^ without_lone_corners(neighbors)) & relevant;
            let foreign = bits(&|color| color != own && color != 0);
            [wrong & SIDES, wrong, foreign].map(u8::count_ones)
        };
        let least = self.tiles.iter().map(mismatches).min()?;
        let best = self.tiles.iter().filter(|tile| mismatches(tile) == least);
        Weighted::new(best.map(|tile| (self.color.stored(tile).0.get(), tile.weight)))
    }
}

impl WangColor {
    /// The tiles that belong to this colour. A tile of several colours belongs to the one that lies on the others: in a
    /// blob the one with no lone corner, then the one of greatest height, and then the last. `heights` has one for each
    /// colour of the set.
    fn owned_tiles(&self, heights: &[u32]) -> Vec<WangTile> {
        let is_owned = |tile: &WangTile| {
            let is_blob = |color: u8| {
                let joins = (0..8).map(|at| u8::from(tile.colors[at] == color) << at).sum();
                without_lone_corners(joins) == joins
            };
            let colors = tile.colors.into_iter().filter(|&color| color != 0);
            colors.max_by_key(|&color| (is_blob(color), heights[usize::from(color) - 1], color)).unwrap_or(1)
                == self.number
        };
        self.set().tiles.iter().copied().filter(is_owned).collect()
    }

    /// Nothing in an edge set says which colour is the road and which the grass. But the corners of every tile show
    /// the grass, so the road is the colour whose sides differ most from them.
    fn prominence(&self, art: &Art) -> u32 {
        let Some(tile) = self.tile().filter(|_| self.kind() == WangKind::Edge && self.set().colors.len() > 1)
        else {
            return 0;
        };
        let (image, corner, size) = self.tileset.pixels(tile.number());
        let shape = PartShape { size, diamond: art.geometry.kind == GridKind::Isometric };
        let color = |x: f32, y: f32| {
            let at = corner + shape.pixel(Vec2::new(x, y));
            premultiplied(image.pixel(at.x, at.y), ColorSpace::Gamma)
        };
        let near_rim = [0.05, 0.15, 0.85, 0.95];
        let sides = near_rim.iter().map(|&at| color(at, 0.5) + color(0.5, at));
        let corners = near_rim.iter().map(|&at| color(at, at) + color(at, 1.0 - at));
        (sides.sum::<Vec4>().distance(corners.sum()) * 32.0) as u32
    }
}
