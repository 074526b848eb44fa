//! From cells to the atlas slots that their display tiles show. The dual grid's rules are here.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use glam::DVec2;

use super::colors::Nodes;
use crate::basics::area::Area;
use crate::basics::geometry::Geometry;
use crate::basics::stamp::Stamp;
use crate::model::art::baked_tile::Coverage;
use crate::model::art::random::hash;
use crate::model::art::terrain::FULL;
use crate::model::art::terrain::picker::Picker;
use crate::model::art::tile_atlas::{ANIMATED, TileAtlasData};
use crate::model::cells::CellPlanes;
use crate::model::value::{MIRRORS, TILE_NUMBER, tint_of_word};
use crate::{Color, Flip, Layer, LayerKind};

/// What one display tile shows. All zero is nothing.
///
/// For a tile, the first word is a slot, or [`ANIMATED`] and an animation, under three bits of flips. For
/// terrain the words are up to four 16-bit slots, the topmost in the lowest bits. For colours they are those
/// of a [`Node`](super::colors::Node). For a tint the first is the inverse of its bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct DisplayTile([u32; 2]);

impl DisplayTile {
    /// One slot, with no flips.
    #[inline]
    pub fn of_slot(slot: u32) -> Self {
        Self([slot, 0])
    }

    /// A tile with the same flips, and another slot or animation.
    #[inline]
    pub fn renumbered(self, number: impl FnOnce(u32) -> u32) -> Self {
        Self([number(self.0[0] & !MIRRORS) | self.0[0] & MIRRORS, 0])
    }

    /// Whether it shows nothing.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0[0] == 0
    }

    /// A tile's slot, given the slot that each animation shows.
    #[inline]
    pub fn slot(self, frames: &[u32]) -> u32 {
        if self.is_animated() { frames[self.number() as usize] } else { self.number() }
    }

    /// A tile's slot, or its animation if it has one.
    #[inline]
    pub fn number(self) -> u32 {
        self.0[0] & (ANIMATED - 1)
    }

    /// Whether a tile changes with time.
    #[inline]
    pub fn is_animated(self) -> bool {
        self.0[0] & ANIMATED != 0
    }

    /// The colour, in a slice of tints.
    #[inline]
    pub fn tint(self) -> Color {
        tint_of_word(self.0[0])
    }

    /// A tile's flips.
    #[inline]
    pub fn flip(self) -> Flip {
        Flip::of_word(self.0[0] & MIRRORS)
    }

    /// A terrain's slots from the top down, and then zeros.
    #[inline]
    pub fn parts(self) -> [u32; 4] {
        let [upper, lower] = self.0;
        [upper & 0xffff, upper >> 16, lower & 0xffff, lower >> 16]
    }

    /// A terrain's stack with each part's frame, given the slot that each animation shows.
    #[inline]
    pub fn with_frames(self, frames: &[u32]) -> Self {
        let [a, b, c, d] = self.parts().map(|slot| frames[slot as usize]);
        Self([a | b << 16, c | d << 16])
    }

    /// How many of a terrain's [parts](Self::parts) there are.
    #[inline]
    pub fn part_count(self) -> usize {
        4 - (u64::from(self.0[1]) << 32 | u64::from(self.0[0])).leading_zeros() as usize / 16
    }
}

/// Which part of a layer's cells is shown: their values, one depth of their stacks, or their tints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slice {
    /// The cells' values, and for stacks the bottom tiles. A stack's ground must be filtered together with the plain cells
    /// around it, or a seam opens between them.
    Values,
    /// The tiles that lie this far over the bottom of their stacks, from 1.
    Above(usize),
    /// The cells' tints. Display tile x,y has that of cell x,y.
    Tints,
}

/// One slice of a layer as display tiles.
#[derive(Clone, Copy)]
pub struct DisplayLayer<'a> {
    pub(crate) planes: &'a CellPlanes,
    pub(crate) slice: Slice,
    pub(crate) atlas_data: &'a TileAtlasData,
    /// The cells that exist in the layer.
    cells: Area,
    pub(crate) geometry: &'a Geometry,
    kind: LayerKind,
}

impl<'a> DisplayLayer<'a> {
    /// The values of a layer whose cells are in `planes`.
    pub(crate) fn new(layer: &'a Layer, planes: &'a CellPlanes, atlas_data: &'a TileAtlasData) -> Self {
        let (slice, cells, geometry) = (Slice::Values, layer.cells, &layer.geometry);
        Self { planes, slice, atlas_data, cells, geometry, kind: layer.kind() }
    }

    /// From the bottom up, the slices that together show these display tiles.
    pub(crate) fn bottom_up(self, tiles: Area) -> impl Iterator<Item = Self> {
        let height = self.planes.stacks.chunks_in(tiles).map(|(_, chunk)| chunk.height()).max().unwrap_or(0);
        let slices = [Slice::Values].into_iter().chain((1..height).map(Slice::Above));
        slices.map(move |slice| Self { slice, ..self })
    }

    /// The layer's slice of tints, if any lie near these display tiles.
    pub fn tints_near(self, tiles: Area) -> Option<Self> {
        (self.planes.tints.signature(tiles.grown(0, 1)) != 0).then_some(Self { slice: Slice::Tints, ..self })
    }

    /// The stamp of the slice's content in the chunk numbered `x`, `y`.
    #[inline]
    pub(crate) fn chunk_stamp(&self, x: i64, y: i64) -> Stamp {
        let stacked =
            |depth| self.planes.stacks.tree.chunk(x, y).map_or(Stamp::EMPTY, |it| it.depth_stamp(depth));
        match self.slice {
            Slice::Values => self.planes.words.chunk(x, y).stamp.and(stacked(0)),
            Slice::Above(depth) => stacked(depth),
            Slice::Tints => self.planes.tints.chunk(x, y).stamp,
        }
    }

    /// The layer's nodes, if it is a colour layer.
    #[inline]
    pub(crate) fn nodes(&self) -> Option<Nodes<'a>> {
        (self.kind == LayerKind::Colors).then_some(Nodes { geometry: self.geometry, cells: self.cells })
    }

    /// The display tile for a cell whose neighbours all hold the same word.
    #[inline]
    pub(crate) fn uniform_tile(&self, word: u32) -> DisplayTile {
        if self.is_terrain() {
            DisplayTile::of_slot(self.atlas_data.pickers.terrains[word as usize].plain_slot())
        } else {
            self.tile(word)
        }
    }

    /// Whether its display tiles are stacks of terrain parts.
    #[inline]
    pub fn is_terrain(&self) -> bool {
        self.kind == LayerKind::Terrain && self.slice == Slice::Values
    }

    /// Whether its display tiles name slots of the tile atlas, and not colours.
    #[inline]
    pub fn names_slots(&self) -> bool {
        self.kind != LayerKind::Colors && self.slice != Slice::Tints
    }

    /// Which depth of the layer's stacks it shows, from 0 at the bottom.
    pub fn depth(&self) -> usize {
        if let Slice::Above(depth) = self.slice { depth } else { 0 }
    }

    /// The corners of what is drawn of it, in display tiles.
    pub(crate) fn clip(&self) -> [DVec2; 2] {
        let ([least, .., most], shift) = (self.cells.corners(), if self.is_terrain() { 0.5 } else { 0.0 });
        self.nodes().map_or([least - shift, most - shift], |nodes| nodes.clip())
    }

    /// The display tiles that overlap the map.
    pub fn tiles(&self) -> Area {
        Area::around(self.clip())
    }

    /// Replaces `out` with the display tiles of `area` in reading order. `scratch` is working space.
    pub fn resolve(&self, area: Area, out: &mut Vec<DisplayTile>, scratch: &mut Vec<u32>) {
        out.clear();
        out.resize(area.count() as usize, DisplayTile::default());
        if let Some(nodes) = self.nodes().filter(|_| !area.is_empty()) {
            return nodes.resolve(&self.planes.words, area, out, scratch);
        }
        let shown = area.intersection(self.tiles());
        if shown.is_empty() {
            return;
        }
        let needed = shown.grown(0, self.is_terrain().into());
        scratch.resize(needed.count() as usize, 0);
        match self.slice {
            Slice::Values => {
                self.read_clamped(needed, scratch);
                self.planes.stacks.overlay_depth(0, needed, scratch);
            }
            Slice::Above(depth) => self.planes.stacks.read_depth(depth, needed, scratch),
            Slice::Tints => self.planes.tints.read(needed, scratch, needed.width()),
        }
        let stride = needed.width();
        for (row, y) in (shown.y0..shown.y1).enumerate() {
            let out = &mut out[area.index(shown.x0, y)..][..shown.width()];
            let cells = &scratch[row * stride..];
            if self.is_terrain() {
                self.resolve_terrain(&cells[..stride], &cells[stride..2 * stride], shown.x0, y, out);
            } else if self.slice == Slice::Tints {
                out.iter_mut().zip(cells).for_each(|(out, &word)| *out = DisplayTile([word, 0]));
            } else {
                out.iter_mut().zip(cells).for_each(|(out, &word)| *out = self.tile(word));
                let phases = &self.atlas_data.phases;
                for (tile, x) in out.iter_mut().zip(shown.x0..).take_while(|_| !phases.is_empty()) {
                    if tile.is_animated() {
                        *tile = tile.renumbered(|_| ANIMATED | phases.number_at(tile.number(), x, y));
                    }
                }
            }
        }
    }

    /// Reads `area`, which reaches at most one cell past the map. There the nearest cell repeats.
    fn read_clamped(&self, area: Area, words: &mut [u32]) {
        let (inside, stride) = (area.intersection(self.cells), area.width());
        self.planes.words.read(inside, &mut words[area.index(inside.x0, inside.y0)..], stride);
        for row in words.chunks_exact_mut(stride) {
            if area.x0 < inside.x0 {
                row[0] = row[1];
            }
            if area.x1 > inside.x1 {
                row[stride - 1] = row[stride - 2];
            }
        }
        let last_row = words.len() - stride;
        if area.y0 < inside.y0 {
            words.copy_within(stride..2 * stride, 0);
        }
        if area.y1 > inside.y1 {
            words.copy_within(last_row - stride..last_row, last_row);
        }
    }

    #[inline]
    fn tile(&self, word: u32) -> DisplayTile {
        let slot = self.atlas_data.tiles[(word & TILE_NUMBER) as usize];
        DisplayTile([if slot == 0 { 0 } else { slot | word & MIRRORS }, 0])
    }

    fn resolve_terrain(&self, above: &[u32], below: &[u32], x0: i64, y: i64, out: &mut [DisplayTile]) {
        // Neighbours mostly have the same corners, and then the same parts unless those vary by position.
        let (pickers, mut last) = (&self.atlas_data.pickers, ([0; 4], DisplayTile::default()));
        for (((out, above), below), x) in out.iter_mut().zip(above.windows(2)).zip(below.windows(2)).zip(x0..)
        {
            let corners = [above[0], above[1], below[0], below[1]];
            let varies = || corners != [above[0]; 4] || pickers.terrains[above[0] as usize].varies_inside();
            if corners != last.0 || (pickers.vary && varies()) {
                last = (corners, self.junction(corners, x, y));
            }
            *out = last.1;
        }
    }

    /// One part for each terrain among the corners, in falling priority. If no corner is empty the lowest is
    /// drawn whole, so that no hole can show. A Wang tile stands for all the terrains of its set at once.
    #[inline]
    fn junction(&self, corners: [u32; 4], x: i64, y: i64) -> DisplayTile {
        let terrains = corners.map(|corner| &self.atlas_data.pickers.terrains[corner as usize]);
        let has_hole = corners.contains(&0);
        let mut ranks = terrains.map(|terrain| terrain.rank);
        let (mut stack, mut depth) = (0u64, 0);
        while let Some(top) = (0..4).filter(|&at| ranks[at] > 0).min_by_key(|&at| Reverse(ranks[at])) {
            let slot = self.wang_tile(terrains, top, &mut ranks, has_hole, (x, y)).unwrap_or_else(|| {
                let rank = ranks[top];
                let mask = (0..4).fold(0, |mask, at| mask | u32::from(ranks[at] == rank) << at);
                ranks = ranks.map(|other| if other == rank { 0 } else { other });
                terrains[top].slot(if ranks == [0; 4] && !has_hole { FULL } else { mask }, x, y)
            });
            let coverage = self.atlas_data.coverage(slot);
            if coverage != Coverage::Clear {
                stack |= u64::from(slot) << depth;
                depth += 16;
            }
            if coverage == Coverage::Opaque {
                break;
            }
        }
        DisplayTile([stack as u32, (stack >> 32) as u32])
    }

    /// The tile for the corners that are in the `top` one's Wang set, if there is one. Their `ranks` become 0, which
    /// marks them as drawn.
    #[inline]
    fn wang_tile(
        &self,
        terrains: [&Picker; 4],
        top: usize,
        ranks: &mut [u32; 4],
        has_hole: bool,
        (x, y): (i64, i64),
    ) -> Option<u32> {
        let (set, top_color) = terrains[top].wang?;
        let color =
            |at: usize| terrains[at].wang.filter(|&(other, _)| other == set && ranks[at] > 0).map(|it| it.1);
        let colors = [0, 1, 2, 3].map(color);
        let rest = std::array::from_fn(|at| if colors[at].is_some() { 0 } else { ranks[at] });
        let elsewhere = if rest == [0; 4] && !has_hole { top_color } else { 0 };
        let tiles =
            self.atlas_data.pickers.junctions.get(&(set, colors.map(|color| color.unwrap_or(elsewhere))))?;
        *ranks = rest;
        Some(tiles.pick(hash(x, y)))
    }
}
