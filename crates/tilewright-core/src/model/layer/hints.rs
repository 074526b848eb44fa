//! A summary of the tiles that a layer has held. It decides how the layer is drawn, and which cells a view needs.
//!
//! Writes only ever widen the hints, so keeping them costs a write nothing but a look at its own tiles.

use glam::{DVec2, Vec2};

use super::Layer;
use crate::basics::area::Area;
use crate::model::art::Art;
use crate::model::cells::{CHUNK_SHIFT, CellPlanes, StackGrid};
use crate::model::value::{DIAGONAL, TILE_NUMBER, TURNS};
use crate::{Blend, GridKind, LayerKind, StackedTile};

/// The grid pass draws once for each depth of a stack, so taller stacks are drawn as quads.
const TALLEST_STACK_ON_GRID: usize = 8;
/// A [column](Layer::column_sorted) is followed down for this many cells.
pub(crate) const TALLEST_COLUMN: i64 = 64;

#[derive(Clone, Copy, Default)]
pub(crate) struct DrawHints {
    /// The pixels, from a cell's foot, that any tile may cover before its offset. None while every tile fits its cell.
    /// In a generated layer it also counts the tiles that may yet load.
    pub reach: Option<Area>,
    /// The least and greatest offsets of stacked tiles, in whole pixels.
    pub offsets: Area,
    /// Whether it has held a tile that the grid pass cannot draw.
    has_off_grid_tiles: bool,
    /// Whether it has held a stack that the grid pass cannot draw.
    pub has_off_grid_stacks: bool,
    /// Whether it has held, or may load, a tile that is not [pixel-aligned](Layer::is_pixel_aligned).
    pub has_unaligned_tiles: bool,
}

impl Layer {
    /// Whether it is drawn as quads, and not by looking each pixel up.
    pub(crate) fn needs_quads(&self) -> bool {
        match self.kind {
            LayerKind::Tiles => {
                self.hints.has_off_grid_tiles
                    || self.hints.has_off_grid_stacks
                    || self.y_sorted()
                    || !self.geometry.is_orthogonal()
            }
            LayerKind::Terrain => !self.geometry.is_orthogonal(),
            LayerKind::Objects | LayerKind::Image => true,
            LayerKind::Numbers | LayerKind::Colors => false,
        }
    }

    /// Whether it could [need quads](Self::needs_quads) once more of its generated cells have loaded.
    pub(crate) fn may_need_quads(&self) -> bool {
        self.needs_quads() || self.hints.reach.is_some()
    }

    /// Whether it can be composited with its neighbours at the art's resolution.
    pub(crate) fn can_fuse(&self, art: &Art) -> bool {
        self.blend() == Blend::Normal && self.is_pixel_aligned(art)
    }

    /// Whether every texel of its art covers whole layer pixels, so that its picture at 1:1 has all of its detail.
    pub(crate) fn is_pixel_aligned(&self, art: &Art) -> bool {
        let is_whole = |at: DVec2| at == at.round();
        let first_cells = Area::new(0, 0, 2, 2).corner_points();
        let (size, pixel_from_node) = (self.geometry.size, self.geometry.pixel_from_node());
        let fits = |&word: &u32| art.is_pixel_aligned(word & TILE_NUMBER, art.pose(word, size), DVec2::ZERO);
        let part_corner = |(x, y): (i64, i64)| {
            pixel_from_node.transform_point2(DVec2::new(x as f64, y as f64) + 0.5) - size.as_dvec2() / 2.0
        };
        !self.hints.has_unaligned_tiles
            && match self.kind {
                LayerKind::Tiles => first_cells.into_iter().all(|(x, y)| is_whole(self.geometry.foot(x, y))),
                LayerKind::Terrain if self.geometry.is_orthogonal() => true,
                LayerKind::Terrain => {
                    first_cells.map(part_corner).into_iter().all(is_whole)
                        && art.atlas_data().pickers.whole_tiles.values().all(fits)
                }
                LayerKind::Objects => !self.content.objects.has_held_unaligned(),
                LayerKind::Image | LayerKind::Numbers | LayerKind::Colors => false,
            }
    }

    /// A box around the layer pixels that its cells or objects may cover.
    pub(crate) fn pixel_extent(&self) -> Area {
        match self.kind {
            LayerKind::Objects => self.content.objects.extent(),
            _ => self.geometry.feet(self.cells).spread(self.cell_reach()).spread(self.hints.offsets),
        }
    }

    /// Changes whenever a cell or an object that may show in `pixels` does, and is all 0 if there is none near.
    pub(crate) fn signature_in(&self, pixels: Area) -> [u64; 2] {
        let cells = self.with_columns_below(self.stacks_showing_in(pixels)).intersection(self.cells);
        [self.content.planes.signature(cells.grown(0, 1)), self.content.objects.signature(pixels)]
    }

    /// The pixels, from a cell's foot, that the cell's image may cover or change, but for offsets.
    pub(crate) fn cell_reach(&self) -> Area {
        let (foot, size) = (self.geometry.foot(0, 0), self.geometry.size.as_i64vec2());
        let own_box = Area::new(0, -size.y, size.x, size.y);
        match self.kind {
            LayerKind::Tiles => own_box.union(self.hints.reach.unwrap_or_default()),
            // Terrain and colours join up with their neighbours.
            _ => Area::around(self.geometry.extent(Area::new(-1, -1, 3, 3)).map(|corner| corner - foot)),
        }
    }

    /// A box around the cells that may show in `pixels`, but for offsets. Some may lie outside the layer.
    pub(crate) fn cells_showing_in(&self, pixels: Area) -> Area {
        self.geometry.cells_under(pixels.spread(self.cell_reach().opposite()))
    }

    /// A box around the cells whose stacks may show in `pixels`. Offsets can make that vast, so visit only the stacks.
    pub(crate) fn stacks_showing_in(&self, pixels: Area) -> Area {
        self.cells_showing_in(pixels.spread(self.hints.offsets.opposite()))
    }

    /// `cells`, and those below them that decide how they sort.
    pub(crate) fn with_columns_below(&self, cells: Area) -> Area {
        let down =
            self.geometry.step_down() * TALLEST_COLUMN * i64::from(self.y_sorted() && self.column_sorted());
        cells.union(cells.moved(down.x, down.y))
    }

    /// Widens the hints for these stored tiles.
    #[inline]
    pub(crate) fn note_tiles(&mut self, art: &Art, words: impl Iterator<Item = u32> + Clone) {
        let is_map_cell = self.geometry.size == art.geometry.size;
        if is_map_cell && art.all_fit_cell(words.clone().fold(0, |all, word| all | word)) {
            return;
        }
        let mut seen = [0; 64];
        for word in words.filter(|&word| word != 0) {
            let is_new = std::mem::replace(&mut seen[word as usize % 64], word) != word;
            if is_new && !(is_map_cell && art.fits_cell(word)) {
                let (pose, hints) = (art.pose(word, self.geometry.size), &mut self.hints);
                (hints.has_off_grid_tiles, hints.reach) =
                    (true, Some(pose.pixels().union(hints.reach.unwrap_or_default())));
                hints.has_unaligned_tiles |= !art.is_pixel_aligned(word & TILE_NUMBER, pose, DVec2::ZERO);
            }
        }
    }

    /// Widens the hints for `tiles`, which lie in stacks of up to `height`.
    pub(crate) fn note_stacked(&mut self, art: &Art, tiles: &[StackedTile], height: usize) {
        self.note_tiles(art, tiles.iter().map(|stacked| stacked.tile().0.get()));
        let hints = &mut self.hints;
        hints.has_off_grid_stacks |= height > TALLEST_STACK_ON_GRID;
        for stacked in tiles.iter().filter(|stacked| !stacked.is_in_place()) {
            let [least, .., most] = hints.offsets.corners();
            hints.offsets = Area::around([least, most, Vec2::from(stacked.offset()).as_dvec2()]);
            hints.has_off_grid_stacks = true;
            hints.has_unaligned_tiles |= stacked.offset().iter().any(|offset| offset.fract() != 0.0);
        }
    }

    /// Widens the hints for the chunks of `stacks` that `area` touches.
    pub(crate) fn note_stacks(&mut self, art: &Art, stacks: &StackGrid, area: Area) {
        stacks.chunks_in(area).for_each(|(_, chunk)| self.note_stacked(art, chunk.palette(), chunk.height()));
    }

    /// Widens the hints for cells that come from a file.
    pub(crate) fn note_planes(&mut self, art: &Art, planes: &CellPlanes) {
        if self.kind == LayerKind::Tiles {
            for (x, y) in planes.words.chunks_in(Area::ALL_CELLS) {
                self.note_tiles(art, planes.words.chunk(x, y).to_words().iter().copied());
            }
            self.note_stacks(art, &planes.stacks, Area::ALL_CELLS);
        }
    }

    /// Widens the reach for whatever a generator may write. Only on hexagons may it turn tiles by sixths.
    pub(crate) fn note_any_tile(&mut self, art: &Art) {
        let turns: &[u32] = match self.geometry.kind {
            GridKind::Hexagonal(..) => &[0, TURNS & TURNS >> 1],
            _ => &[0],
        };
        let numbers = art.tilesets.iter().flat_map(|tileset| tileset.one_of_each_size());
        let flipped = numbers.flat_map(|number| [number, number | DIAGONAL]);
        let words: Vec<u32> = flipped.flat_map(|word| turns.iter().map(move |turn| word | turn)).collect();
        if self.kind == LayerKind::Tiles {
            let had_off_grid_tiles = self.hints.has_off_grid_tiles;
            self.note_tiles(art, words.into_iter());
            self.hints.has_off_grid_tiles = had_off_grid_tiles;
        }
    }

    /// Looks through the chunk numbered `x`, `y` as it loads, so that a generated layer keeps to the grid pass for as
    /// long as its own tiles fit.
    pub(crate) fn note_loaded(&mut self, art: &Art, planes: &CellPlanes, x: i64, y: i64) {
        if self.hints.reach.is_some() && !self.hints.has_off_grid_tiles {
            self.note_tiles(art, planes.words.chunk(x, y).to_words().iter().copied());
        }
        self.note_stacks(art, &planes.stacks, Area::block(x, y, CHUNK_SHIFT));
    }
}
