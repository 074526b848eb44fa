//! How far a layer's tiles reach past their cells. That decides how it is drawn, and which cells a view needs.

use super::Layer;
use crate::area::Area;
use crate::art::Art;
use crate::cells::Grid;
use crate::value::{DIAGONAL, TURNS};
use crate::{GridKind, LayerKind};

impl Layer {
    /// Whether it is drawn as quads, and not by looking each pixel up.
    pub(crate) fn needs_quads(&self) -> bool {
        match self.kind {
            LayerKind::Tiles => {
                self.has_held_loose_tile
                    || self.y_sorted
                    || !self.scatter.is_empty()
                    || !self.geometry.is_orthogonal()
            }
            LayerKind::Terrain => !self.geometry.is_orthogonal(),
            LayerKind::Objects | LayerKind::Image => true,
            LayerKind::Numbers | LayerKind::Colors => false,
        }
    }

    /// The same, with all of its land loaded.
    pub(crate) fn may_need_quads(&self) -> bool {
        self.needs_quads() || self.reach.is_some()
    }

    /// The pixels, from a cell's foot, that the cell's picture may cover or change.
    pub(crate) fn cell_reach(&self) -> Area {
        let (foot, size) = (self.geometry.foot(0, 0), self.geometry.size.as_i64vec2());
        let own_box = Area::new(0, -size.y, size.x, size.y);
        match self.kind {
            LayerKind::Tiles => own_box.union(self.reach.unwrap_or_default()),
            // These join up with their neighbours.
            _ => Area::around(self.geometry.extent(Area::new(-1, -1, 3, 3)).map(|corner| corner - foot)),
        }
    }

    /// Covers the cells that may show in `pixels`, whether or not it has them.
    pub(crate) fn cells_showing_in(&self, pixels: Area) -> Area {
        self.geometry.cells_under(pixels.spread(self.cell_reach().opposite()))
    }

    /// Widens the reach for these stored tiles.
    #[inline]
    pub(crate) fn make_room_for(&mut self, art: &Art, words: impl Iterator<Item = u32> + Clone) {
        let is_map_cell = self.geometry.size == art.geometry.size;
        if is_map_cell && art.all_are_snug(words.clone().fold(0, |all, word| all | word)) {
            return;
        }
        let mut seen = [0; 64];
        for word in words.filter(|&word| word != 0) {
            let is_new = std::mem::replace(&mut seen[word as usize % 64], word) != word;
            if is_new && !(is_map_cell && art.is_snug(word)) {
                self.has_held_loose_tile = true;
                self.reach =
                    Some(art.pose(word, self.geometry.size).pixels().union(self.reach.unwrap_or_default()));
            }
        }
    }

    /// Widens the reach for cells that come from a file.
    pub(crate) fn make_room_for_grid(&mut self, art: &Art, grid: &Grid) {
        if self.kind == LayerKind::Tiles {
            for (x, y) in grid.chunks_in(Area::ALL_CELLS) {
                self.make_room_for(art, grid.chunk(x, y).to_words().iter().copied());
            }
        }
    }

    /// Widens the reach for whatever a generator may write. Only on hexagons may it turn tiles by sixths.
    pub(crate) fn make_room_for_any_tile(&mut self, art: &Art) {
        let turns: &[u32] = match self.geometry.kind {
            GridKind::Hexagonal(..) => &[0, TURNS & TURNS >> 1],
            _ => &[0],
        };
        let numbers = art.tilesets.iter().flat_map(|tileset| tileset.one_of_each_size());
        let flipped = numbers.flat_map(|number| [number, number | DIAGONAL]);
        let words: Vec<u32> = flipped.flat_map(|word| turns.iter().map(move |turn| word | turn)).collect();
        if self.kind == LayerKind::Tiles {
            let had_held = self.has_held_loose_tile;
            self.make_room_for(art, words.into_iter());
            self.has_held_loose_tile = had_held;
        }
    }

    /// Looks through a chunk that has loaded, so that a layer whose own tiles all fit keeps to the grid pass.
    pub(crate) fn note_loaded(&mut self, art: &Art, x: i64, y: i64) {
        if self.reach.is_some() && !self.needs_quads() {
            self.make_room_for(art, self.grid.chunk(x, y).to_words().iter().copied());
        }
    }
}
