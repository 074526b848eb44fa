//! From a layer to its pictures in drawing order.

use glam::{DVec2, UVec2, Vec2};
use rustc_hash::FxHashSet;

use super::Quad;
use crate::area::Area;
use crate::art::Art;
use crate::art::gallery::part_number;
use crate::art::pose::Pose;
use crate::cells::{CHUNK_SHIFT, Grid};
use crate::plan::{Resolved, Source};
use crate::value::TILE_NUMBER;
use crate::{Cell, Layer, LayerKind};

/// What a picture belongs to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Owner {
    Cell(Cell),
    /// The four cells around it.
    Junction,
    Object(u32),
    Image,
}

/// A [`Quad`] in layer pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Laid {
    pub center: DVec2,
    /// The y by which it is sorted.
    pub base: f64,
    pub half: Vec2,
    pub turn: Vec2,
    pub picture: u32,
    pub opacity: u8,
    pub owner: Owner,
}

impl Laid {
    #[inline]
    pub fn new(foot: DVec2, Pose { center, half, turn }: Pose, picture: u32, owner: Owner) -> Self {
        Self { center: foot + center.as_dvec2(), base: foot.y, half, turn, picture, opacity: u8::MAX, owner }
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { opacity: (opacity * 255.0).round() as u8, ..self }
    }

    /// Half the size of the upright box around it.
    #[inline]
    pub fn reach(&self) -> DVec2 {
        Pose { center: Vec2::ZERO, half: self.half, turn: self.turn }.reach().as_dvec2()
    }

    /// The whole pixels that it touches.
    pub fn pixels(&self) -> Area {
        Area::around([self.center - self.reach(), self.center + self.reach()])
    }

    #[inline]
    fn touches(&self, [least, .., most]: [DVec2; 4]) -> bool {
        let reach = self.reach();
        ((self.center + reach).cmpgt(least) & (self.center - reach).cmplt(most)).all()
    }

    #[inline]
    pub fn quad(&self, origin: DVec2) -> Quad {
        Quad {
            center: (self.center - origin).as_vec2().into(),
            half: self.half.into(),
            turn: self.turn.into(),
            picture: self.picture,
            tint: [u8::MAX, u8::MAX, u8::MAX, self.opacity],
        }
    }
}

/// The pictures of a layer that touch `pixels`, from back to front. `grid` has the layer's cells.
pub(crate) fn lay_out(layer: &Layer, grid: &Grid, art: &Art, pixels: Area) -> Vec<Laid> {
    let mut out = Vec::new();
    let cells = layer.cells_showing_in(pixels).intersection(layer.cells);
    let feet = if layer.kind() == LayerKind::Tiles { layer.geometry.feet(cells) } else { Area::default() };
    let mut scattered: Vec<_> = layer.scatter.near(pixels, feet).collect();
    match layer.kind() {
        LayerKind::Tiles => {
            let free = scattered.iter().filter_map(|item| Some(item.free?.cell())).collect();
            lay_tiles(layer, grid, art, pixels, &free, &mut out);
        }
        LayerKind::Terrain => lay_terrain(layer, grid, art, pixels, &mut out),
        LayerKind::Image => layer.backdrop.iter().for_each(|backdrop| backdrop.lay(pixels, &mut out)),
        LayerKind::Objects | LayerKind::Numbers | LayerKind::Colors => {}
    }
    let corners = pixels.corners();
    scattered.retain(|item| item.laid.touches(corners));
    scattered.sort_unstable_by_key(|item| item.order);
    out.extend(scattered.into_iter().map(|item| item.laid));
    if layer.y_sorted() {
        out.sort_by(|a, b| a.base.total_cmp(&b.base));
    }
    out
}

/// The parts of `cells` in each chunk that can show in `pixels`. On a sheared grid, half of them cannot.
fn parts_showing(layer: &Layer, cells: Area, pixels: Area) -> impl Iterator<Item = Area> {
    let (geometry, reach) = (layer.geometry, layer.cell_reach());
    let parts = cells
        .blocks(CHUNK_SHIFT)
        .points()
        .map(move |(x, y)| Area::block(x, y, CHUNK_SHIFT).intersection(cells));
    parts.filter(move |&part| !geometry.feet(part).spread(reach).intersection(pixels).is_empty())
}

fn lay_tiles(
    layer: &Layer,
    grid: &Grid,
    art: &Art,
    pixels: Area,
    free: &FxHashSet<Cell>,
    out: &mut Vec<Laid>,
) {
    let (geometry, corners) = (&layer.geometry, pixels.corners());
    let cells = layer.cells_showing_in(pixels).intersection(layer.cells);
    let first_turn = geometry.turn(cells.x0, cells.y0, layer.common.order);
    let (mut words, mut found, mut turns) = (Vec::<u32>::new(), Vec::new(), Vec::new());
    let mut poses = [(0, Pose::default()); 64];
    for part in parts_showing(layer, cells, pixels).filter(|&part| grid.signature(part) != 0) {
        words.resize(part.count() as usize, 0);
        grid.read(part, &mut words, part.width());
        for (row, y) in words.chunks_exact(part.width()).zip(part.y0..) {
            for (&word, x) in row.iter().zip(part.x0..).filter(|&(&word, _)| word != 0) {
                let (cell, known) = (Cell::new(x as i32, y as i32), &mut poses[word as usize % 64]);
                if known.0 != word {
                    *known = (word, art.pose(word, geometry.size));
                }
                let laid = Laid::new(geometry.foot(x, y), known.1, word & TILE_NUMBER, Owner::Cell(cell));
                if laid.touches(corners) && !free.contains(&cell) {
                    let (row, along) = geometry.turn(x, y, layer.common.order);
                    turns.push((((row - first_turn.0) << 32) + along - first_turn.1, found.len() as u32));
                    found.push(laid);
                }
            }
        }
    }
    // The stable sort is quick on the long runs that are in order already.
    turns.sort_by_key(|&(turn, _)| turn);
    out.extend(turns.into_iter().map(|(_, index)| found[index as usize]));
}

fn lay_terrain(layer: &Layer, grid: &Grid, art: &Art, pixels: Area, out: &mut Vec<Laid>) {
    let (source, corners) = (Source::new(layer, grid, art.bank()), pixels.corners());
    let tiles = layer.cells_showing_in(pixels).intersection(source.tiles());
    let pose = Pose { center: Vec2::ZERO, half: layer.geometry.size.as_vec2() / 2.0, turn: Vec2::X };
    let (pixel_from_node, whole_tiles) = (layer.geometry.pixel_from_node(), &art.bank().pickers.whole_tiles);
    // Display tiles overhang the map by half.
    let cut = |at: i64, from: i64, to: i64| if at < from { 2 } else { u32::from(at == to - 1) };
    let (mut resolved, mut words) = (Vec::new(), Vec::new());
    for part in parts_showing(layer, tiles, pixels).filter(|&part| grid.signature(part.grown(0, 1)) != 0) {
        let around = part.grown(1, 1);
        source.resolve(around, &mut resolved, &mut words);
        let tiles = part.points().map(|(x, y)| (resolved[around.index(x, y)], (x, y)));
        for (tile, (x, y)) in tiles.filter(|(tile, _)| !tile.is_empty()) {
            let center = pixel_from_node.transform_point2(DVec2::new(x as f64, y as f64) + 0.5);
            let laid = Laid::new(center, pose, 0, Owner::Junction);
            if laid.touches(corners) || !whole_tiles.is_empty() {
                let Area { x0, y0, x1, y1 } = layer.cells;
                let (cut, slots) = (UVec2::new(cut(x, x0, x1), cut(y, y0, y1)), tile.parts());
                let bottom_up = slots[..tile.part_count()].iter().rev();
                // A whole tile may rely on the overhang of its neighbours, which cut and generated parts lack.
                let neighbors =
                    [(x - 1, y), (x, y - 1), (x - 1, y - 1), (x + 1, y), (x, y + 1), (x + 1, y + 1)];
                let is_whole = |(x, y): (i64, i64)| {
                    let lowest = |tile: Resolved| tile.parts()[tile.part_count().max(1) - 1];
                    layer.cells.grown(0, -1).contains(x, y)
                        && whole_tiles.contains_key(&lowest(resolved[around.index(x, y)]))
                };
                let parts = bottom_up.flat_map(|slot| {
                    let whole = whole_tiles.get(slot).filter(|_| cut == UVec2::ZERO).map(|&word| {
                        let foot = center + pose.half.as_dvec2() * DVec2::new(-1.0, 1.0);
                        let pose = art.pose(word, layer.geometry.size);
                        Laid { base: laid.base, ..Laid::new(foot, pose, word & TILE_NUMBER, Owner::Junction) }
                    });
                    let part = Laid { picture: part_number(art, *slot, cut), ..laid };
                    Some(part)
                        .filter(|_| whole.is_none() || !neighbors.into_iter().all(is_whole))
                        .into_iter()
                        .chain(whole)
                });
                out.extend(parts.filter(|part| part.touches(corners)));
            }
        }
    }
}
