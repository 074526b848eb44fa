//! Tiles that no cell holds: a tile layer's free tiles, and the tiles of objects.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, Vec2};

use crate::area::Area;
use crate::art::Art;
use crate::art::pose::Pose;
use crate::geometry::Geometry;
use crate::plan::quads::{Laid, Owner};
use crate::stamp::Stamp;
use crate::{Cell, Error, Object, Tile};

/// Tiles are kept in squares of `1 << BUCKET_SHIFT` pixels.
const BUCKET_SHIFT: u32 = 10;
const FARTHEST_OFFSET: f32 = 1_048_576.0;
/// In pixels. An object that is further out or larger is not drawn.
const FAR: f64 = (1u64 << 42) as f64;

/// A tile that may share its cell with others, lie off the grid, or have an opacity of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FreeTile {
    cell: Cell,
    tile: Tile,
    offset: [f32; 2],
    opacity: f32,
}

impl FreeTile {
    /// An opaque tile where a plain one would be.
    pub fn new(cell: Cell, tile: Tile) -> Self {
        Self { cell, tile, offset: [0.0; 2], opacity: 1.0 }
    }

    /// Moved by this many pixels, up to a million.
    #[must_use]
    pub fn with_offset(self, offset: [f32; 2]) -> Self {
        Self { offset, ..self }
    }

    /// With an opacity from 0 to 1.
    #[must_use]
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// The cell that it belongs to.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// What it shows.
    pub fn tile(&self) -> Tile {
        self.tile
    }

    /// How far it is moved, in map pixels.
    pub fn offset(&self) -> [f32; 2] {
        self.offset
    }

    /// From 0 (clear) to 1.
    pub fn opacity(&self) -> f32 {
        self.opacity
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.offset.iter().all(|offset| offset.abs() <= FARTHEST_OFFSET)
            && (0.0..=1.0).contains(&self.opacity)
        {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "a free tile's offset is at most {FARTHEST_OFFSET} pixels and its opacity from 0 to 1, unlike {self:?}"
        )))
    }
}

#[derive(Clone)]
pub(crate) struct Item {
    /// Its place in drawing order.
    pub order: u32,
    pub laid: Laid,
    pub free: Option<FreeTile>,
}

#[derive(Clone, Default)]
struct Bucket {
    stamp: Stamp,
    items: Arc<Vec<Item>>,
}

/// Clones share everything until one of them changes.
#[derive(Clone, Default)]
pub(crate) struct Scatter {
    /// By row and then column. A free tile goes by the foot of its cell, and an object by its centre.
    buckets: Option<Arc<BTreeMap<(i64, i64), Bucket>>>,
    /// The pixels that an item may cover, from the point that it goes by.
    reach: Area,
    /// Covers every item.
    pub extent: Area,
    /// Changes whenever any item does.
    pub stamp: Stamp,
}

impl Scatter {
    pub fn of_free_tiles(tiles: &[FreeTile], geometry: &Geometry, art: &Art) -> Self {
        Self::new(tiles.iter().zip(0..).map(|(&free, order)| {
            let foot = geometry.foot(free.cell.x.into(), free.cell.y.into());
            let pose = art.pose(free.tile.0.get(), geometry.size);
            let at = foot + Vec2::from(free.offset).as_dvec2();
            let laid = Laid::new(at, pose, free.tile.number(), Owner::Cell(free.cell));
            (foot, Item { order, laid: laid.faded(free.opacity), free: Some(free) })
        }))
    }

    pub fn of_objects(objects: &[Object], art: &Art) -> Self {
        Self::new(objects.iter().zip(0..).filter(|(object, _)| object.visible).filter_map(
            |(object, order)| {
                let (tile, size) = (object.tile?, DVec2::from(object.size).as_vec2());
                let upright = art.tileset_of(tile.number())?.pose(tile.number(), tile.flip(), Some(size));
                let foot = (Vec2::Y - DVec2::from(object.anchor).as_vec2()) * size;
                let turn = DVec2::from_angle(object.rotation).as_vec2();
                let pose = Pose {
                    center: turn.rotate(foot + upright.center),
                    turn: turn.rotate(upright.turn),
                    ..upright
                };
                let laid = Laid::new(object.position.vector(), pose, tile.number(), Owner::Object(order));
                let is_drawn = (laid.center.abs() + pose.reach().as_dvec2()).cmplt(DVec2::splat(FAR)).all();
                (is_drawn && size.element_product() != 0.0)
                    .then(|| (laid.center, Item { order, laid: laid.faded(object.opacity), free: None }))
            },
        ))
    }

    fn new(items: impl Iterator<Item = (DVec2, Item)>) -> Self {
        let (mut scatter, mut buckets) = (Self::default(), BTreeMap::<_, Bucket>::new());
        let stamp = Stamp::fresh();
        for (point, item) in items {
            let (point, pixels) = (point.floor().as_i64vec2(), item.laid.pixels().grown(0, 1));
            scatter.reach = scatter.reach.union(pixels.moved(-point.x, -point.y));
            scatter.extent = scatter.extent.union(pixels);
            let bucket = buckets.entry((point.y >> BUCKET_SHIFT, point.x >> BUCKET_SHIFT)).or_default();
            bucket.stamp = stamp;
            Arc::make_mut(&mut bucket.items).push(item);
        }
        if buckets.is_empty() { scatter } else { Self { buckets: Some(Arc::new(buckets)), stamp, ..scatter } }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.buckets.is_none()
    }

    /// The buckets for the points of `pixels`.
    fn buckets_at(&self, pixels: Area) -> impl Iterator<Item = (&(i64, i64), &Bucket)> {
        let Area { x0, y0, x1, y1 } = pixels.blocks(BUCKET_SHIFT);
        let rows = self.buckets.iter().flat_map(move |buckets| buckets.range((y0, i64::MIN)..(y1, i64::MIN)));
        rows.filter(move |((_, x), _)| (x0..x1).contains(x))
    }

    /// In no order, at least those that show in `pixels` or whose cells' feet are among `feet`.
    pub fn near(&self, pixels: Area, feet: Area) -> impl Iterator<Item = &Item> {
        self.buckets_at(pixels.spread(self.reach.opposite()).union(feet))
            .flat_map(|(_, bucket)| &*bucket.items)
    }

    /// Changes whenever an item that shows in `pixels` does, and is 0 if there is none near.
    pub fn signature(&self, pixels: Area) -> u64 {
        let buckets = self.buckets_at(pixels.spread(self.reach.opposite()));
        buckets.fold(0, |sum, (&(y, x), bucket)| sum.wrapping_add(bucket.stamp.at(x, y)))
    }

    pub fn free_tiles(&self) -> Vec<FreeTile> {
        let buckets = self.buckets.iter().flat_map(|buckets| buckets.values());
        let mut items: Vec<&Item> = buckets.flat_map(|bucket| &*bucket.items).collect();
        items.sort_unstable_by_key(|item| item.order);
        items.into_iter().filter_map(|item| item.free).collect()
    }

    #[inline]
    pub fn remove_free_tiles(&mut self, cells: Area, geometry: &Geometry) {
        if !self.is_empty() {
            self.remove(geometry.feet(cells), |cell| cells.contains(cell.x.into(), cell.y.into()));
        }
    }

    pub fn keep_free_tiles(&mut self, cells: Area) {
        self.remove(self.extent.spread(self.reach.opposite()), |cell| {
            !cells.contains(cell.x.into(), cell.y.into())
        });
    }

    fn remove(&mut self, feet: Area, is_removed: impl Fn(Cell) -> bool) {
        let is_removed = |item: &Item| item.free.is_some_and(|free| is_removed(free.cell));
        let changed = self.buckets_at(feet).filter(|(_, bucket)| bucket.items.iter().any(is_removed));
        for place in changed.map(|(&place, _)| place).collect::<Vec<_>>() {
            self.stamp = Stamp::fresh();
            if let Some(bucket) =
                self.buckets.as_mut().and_then(|buckets| Arc::make_mut(buckets).get_mut(&place))
            {
                bucket.stamp = self.stamp;
                Arc::make_mut(&mut bucket.items).retain(|item| !is_removed(item));
            }
        }
    }
}
