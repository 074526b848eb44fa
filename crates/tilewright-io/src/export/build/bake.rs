//! Baking: a layer's picture is cut along the map's grid, and each different piece becomes a tile.
//!
//! Terrain could stay on its dual grid, as a layer that is half a cell off and one cell larger, and would then need fewer
//! tiles. On the map's own grid it needs no offset, which some loaders ignore, and each tile can name its cell's terrain.

use rustc_hash::FxHashMap;
use tilewright_core::area::Area;
use tilewright_core::plan::{DisplayTile, LayerPicture, Quad, cells_around, foot};
use tilewright_core::{
    Blend, Cell, Color, Flip, GridKind, Layer, LayerKind, MapPoint, Tile, Value, raw, store,
};

use super::Result;
use super::animation::{self, Frame};
use super::cells::read_tints;
use super::layers::Look;
use super::tiler::Tiler;
use crate::error::excerpt;
use crate::export::document::{Pixels, TakeRow, tinted};
use crate::limits;
use crate::world::Fault;

/// A cache of tiles starts again at this size, so that its memory does not follow the cells.
const MOST_CACHED: usize = 1 << 18;
/// A recipe with more quads than this is too large to keep, and unlikely to come again.
const MOST_CACHED_QUADS: usize = 32;

/// All that decides a baked tile.
#[derive(PartialEq, Eq, Hash)]
struct Recipe {
    /// The bits of each [`Quad`], from back to front and measured from the tile's top left corner.
    quads: Vec<[u32; 8]>,

    /// The pixels that show.
    clip: Area,
    /// The terrain or tile whose data it has.
    label: Value,
}

struct Baker<'a> {
    layer: &'a Layer,
    picture: &'a LayerPicture<'a>,
    /// The part of the layer's offset that is baked in.
    offset: [f64; 2],
    /// The part of the layer's opacity that is baked in.
    opacity: f32,
    is_flat_terrain: bool,
    size: [u32; 2],
    /// Whether each pixel of a tile lies in its cell.
    mask: &'a [bool],
    tiles: FxHashMap<Recipe, u32>,
    /// By the four display tiles around a cell, the cell's own word and its tint.
    terrain_tiles: FxHashMap<([DisplayTile; 4], u32, Color), u32>,
}

impl Tiler<'_> {
    pub(super) fn baked_rows(
        &mut self,
        layer: &Layer,
        picture: &LayerPicture<'_>,
        look: &mut Look,
        take: TakeRow<'_>,
    ) -> Result<()> {
        let (window, offset) = (self.window, self.window.folded_offset(layer));
        let is_orthogonal = self.window.grid == GridKind::Orthogonal;
        look.offset = [0, 1].map(|axis| look.offset[axis] - offset[axis]);
        let overlaps = match layer.kind() {
            LayerKind::Tiles => picture.overhangs() || picture.has_stacks(self.window.cells),
            kind => kind == LayerKind::Terrain && !is_orthogonal,
        };
        let mut opacity = 1.0;
        if overlaps {
            // Each tile fades alone, so that those under it show through.
            opacity = std::mem::replace(&mut look.opacity, 1.0) * f32::from(look.tint.a) / 255.0;
            look.tint.a = u8::MAX;
            if layer.blend() != Blend::Normal {
                self.warnings.add_of("layer", layer.name(), "its tiles that overlap now blend as one");
            }
            if layer.kind() == LayerKind::Tiles && !is_orthogonal {
                self.warnings.add_of(
                    "layer",
                    layer.name(),
                    "what its tiles show outside the map's cells is cut off",
                );
            }
        }

        let size = [window.cell_box.width() as u32, window.cell_box.height() as u32];
        let is_flat_terrain = layer.kind() == LayerKind::Terrain && is_orthogonal;
        let (tiles, terrain_tiles) = Default::default();
        let mut baker = Baker {
            layer,
            picture,
            offset,
            opacity,
            is_flat_terrain,
            size,
            mask: &window.cell_mask,
            tiles,
            terrain_tiles,
        };
        if is_flat_terrain && offset == [0.0; 2] && !self.window.cuts_cells() {
            self.by_blocks(take, |tiler, cells, words| baker.terrain_block(tiler, cells, words))
        } else {
            self.by_blocks(take, |tiler, cells, words| baker.quad_block(tiler, cells, words))
        }
    }
}

impl Baker<'_> {
    /// Bakes orthogonal terrain from its display tiles, which is many times faster than from quads.
    fn terrain_block(&mut self, tiler: &mut Tiler<'_>, cells: Area, words: &mut [u32]) -> Result<()> {
        if raw::signature(self.layer, cells.grown(1, 1)) == 0 {
            return Ok(());
        }
        let (around, mut display, mut tints) = (cells.grown(1, 0), Vec::new(), Vec::new());
        self.picture.display().resolve(around, &mut display, &mut Vec::new());
        raw::read_words(self.layer, cells, words);
        read_tints(self.layer, self.picture, cells, &mut tints)?;
        let (width, mut last) = (cells.width(), None);
        for (y, row) in words.chunks_exact_mut(width).enumerate() {
            let (above, below) = (&display[y * (width + 1)..], &display[(y + 1) * (width + 1)..]);
            for (x, word) in row.iter_mut().enumerate() {
                let tint = tints.get(y * width + x).copied().unwrap_or(Color::WHITE);
                let key = ([above[x], above[x + 1], below[x], below[x + 1]], *word, tint);
                *word = match last {
                    Some((same, tile)) if same == key => tile,
                    _ => last.insert((key, self.terrain_tile(tiler, key)?)).1,
                };
            }
        }
        Ok(())
    }

    fn terrain_tile(&mut self, tiler: &mut Tiler<'_>, key: ([DisplayTile; 4], u32, Color)) -> Result<u32> {
        if let Some(&tile) = self.terrain_tiles.get(&key) {
            return Ok(tile);
        }
        let ((corners, word, Color { r, g, b, a }), [width, height], mut quads) =
            (key, self.size.map(|it| it as f32), Vec::new());
        for (tile, center) in corners.iter().zip([[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]]) {
            for &slot in tile.parts()[..tile.part_count()].iter().rev() {
                let (half, image) = ([width / 2.0, height / 2.0], self.picture.part_image(slot));
                quads.push(bytemuck::cast(Quad {
                    center,
                    half,
                    turn: [1.0, 0.0],
                    image,
                    tint: [r, g, b, a],
                }));
            }
        }
        let label = store::value_of(LayerKind::Terrain, word);
        let tile = self.bake(tiler, &Recipe { quads, clip: self.whole_tile(), label })?;
        Ok(cache(&mut self.terrain_tiles, key, tile))
    }

    fn quad_block(&mut self, tiler: &mut Tiler<'_>, cells: Area, words: &mut [u32]) -> Result<()> {
        let (map, cell_box, cut) = (tiler.map, tiler.window.cell_box, tiler.window.cut);
        let bins = self.quads_by_cell(tiler, cells)?;
        for (((x, y), word), quads) in cells.points().zip(words).zip(bins).filter(|(_, it)| !it.is_empty()) {
            let [left, bottom] = foot(map, x, y).map(|it| it as i64);
            let clip = cut.map(|cut| cut.moved(-left - cell_box.x0, -bottom - cell_box.y0));
            let clip = self.whole_tile().intersection(clip.unwrap_or(self.whole_tile()));
            if let Some(tile) = self.lone_tile(tiler, &quads).filter(|_| clip == self.whole_tile()) {
                *word = tiler.source_tile(self.picture, tile, raw::tile_number(tile), Color::WHITE)?;
                continue;
            }
            let (center, [right, down]) =
                (map.cell_center(Cell::new(x as i32, y as i32)), self.layer.offset());
            let under = MapPoint::new(center.x + right - self.offset[0], center.y + down - self.offset[1]);
            let label = match self.layer.cell_at(under).map(|cell| self.layer.get(cell)) {
                Some(Value::Tile(tile)) if map.tile_metadata(tile).is_some() => tile.into(),
                Some(terrain @ Value::Terrain(_)) => terrain,
                _ => Value::Empty,
            };
            let quads = quads.into_iter().map(bytemuck::cast).collect();
            let recipe = Recipe { quads, clip, label };
            *word = match self.tiles.get(&recipe) {
                Some(&tile) => tile,
                None if recipe.quads.len() > MOST_CACHED_QUADS => self.bake(tiler, &recipe)?,
                None => {
                    let tile = self.bake(tiler, &recipe)?;
                    cache(&mut self.tiles, recipe, tile)
                }
            };
        }
        Ok(())
    }

    /// For each of `cells`, the quads that touch its tile, measured from that tile's top left corner.
    fn quads_by_cell(&self, tiler: &Tiler<'_>, cells: Area) -> Result<Vec<Vec<Quad>>> {
        let (map, cell_box, size) = (tiler.map, tiler.window.cell_box, self.size.map(f64::from));
        let tile_corner = |x, y| {
            let [left, bottom] = foot(map, x, y);
            [left + cell_box.x0 as f64, bottom + cell_box.y0 as f64]
        };
        // The slack is for the rows of a staggered grid that stick out between the corners.
        let (corners, slack) =
            (cells.corner_points().map(|(x, y)| tile_corner(x, y).into()), size[0].max(size[1]) as i64);
        let pixels = Area::around(corners).grown(slack, 2 * slack);
        let origin = [pixels.x0 as f64, pixels.y0 as f64];
        let in_layer = [0, 1].map(|axis| origin[axis] - self.offset[axis]);
        let stays_in_cell = self.layer.kind() == LayerKind::Colors
            && tiler.has_map_cells(self.layer)
            && self.offset == [0.0; 2];

        let mut bins = vec![Vec::new(); cells.count() as usize];
        for (mut quad, cell) in self.picture.quads(in_layer, [pixels.width() as f64, pixels.height() as f64])
        {
            quad.tint[3] = (f32::from(quad.tint[3]) * self.opacity).round() as u8;
            let ([across, down], [cos, sin]) = (quad.half.map(f32::abs), quad.turn.map(f32::abs));
            let reach = [across * cos + down * sin, across * sin + down * cos].map(f64::from);
            let center = [0, 1].map(|axis| origin[axis] + f64::from(quad.center[axis]));
            let ends = [-1.0, 1.0].map(|sign| [0, 1].map(|axis| center[axis] + sign * reach[axis]).into());
            let near = match cell.filter(|_| stays_in_cell) {
                Some(cell) => Area::new(cell.x.into(), cell.y.into(), 1, 1),
                None => cells_around(map, Area::around(ends)),
            };
            for (x, y) in near.intersection(cells).points() {
                let corner = tile_corner(x, y);
                let within = [0, 1].map(|axis| center[axis] - corner[axis]);
                if (0..2).all(|axis| -reach[axis] < within[axis] && within[axis] < size[axis] + reach[axis]) {
                    let bin = &mut bins[cells.index(x, y)];
                    if bin.len() == limits::BAKED_QUADS {
                        let (name, most) = (excerpt(self.layer.name()), limits::BAKED_QUADS);
                        return Err(Fault::invalid(format!(
                            "layer \"{name}\": more than {most} tiles overlap cell {x},{y}"
                        )));
                    }
                    bin.push(Quad { center: within.map(|it| it as f32), ..quad });
                }
            }
        }
        Ok(bins)
    }

    /// The source's own tile, if that is all that a cell shows.
    fn lone_tile(&self, tiler: &Tiler<'_>, quads: &[Quad]) -> Option<Tile> {
        let &[Quad { center, half, turn, image, tint: [255, 255, 255, 255] }] = quads else {
            return None;
        };
        let Value::Tile(tile) = store::value_of(LayerKind::Tiles, image) else { return None };
        let mirror = |is_mirrored: bool, flip| if is_mirrored { flip } else { Flip::NONE };
        let flip = match turn {
            [1.0, 0.0] => mirror(half[0] < 0.0, Flip::HORIZONTAL) | mirror(half[1] < 0.0, Flip::VERTICAL),
            [0.0, 1.0] if self.size[0] == self.size[1] => {
                Flip::DIAGONAL
                    | mirror(half[1] > 0.0, Flip::HORIZONTAL)
                    | mirror(half[0] < 0.0, Flip::VERTICAL)
            }
            _ => return None,
        };
        let middle = self.size.map(|side| side as f32 / 2.0);
        let fills_cell = raw::fills_cell(tiler.map, tile) && center == middle && half.map(f32::abs) == middle;
        fills_cell.then(|| tile.with_flip(flip))
    }

    fn bake(&self, tiler: &mut Tiler<'_>, recipe: &Recipe) -> Result<u32> {
        let quads: &[Quad] = bytemuck::cast_slice(&recipe.quads);
        if self.loses_data(tiler, quads, recipe.label) {
            let cause = "a baked tile has the class and properties of the top tile in its cell, and not of the others";
            tiler.warnings.add_of("layer", self.layer.name(), cause);
        }
        let loops =
            quads.iter().map(|quad| animation::in_milliseconds(quad.image, &self.picture.frames(quad.image)));
        let (steps, is_exact) = animation::combined(&Vec::from_iter(loops));
        if !is_exact {
            let cause =
                "animations that meet in a cell take too long to line up again, so they restart early there";
            tiler.warnings.add_of("layer", self.layer.name(), cause);
        }
        let mut frames: Vec<Frame<Pixels>> = Vec::new();
        for (images, milliseconds) in steps {
            let shown = Vec::from_iter(quads.iter().zip(images).map(|(&quad, image)| Quad { image, ..quad }));
            let pixels = self.paint(&shown, recipe);
            match frames.last_mut() {
                Some((same, longer)) if *same == pixels => *longer += milliseconds,
                _ => frames.push((pixels, milliseconds)),
            }
        }
        tiler.baked_tile(frames, recipe.label)
    }

    fn paint(&self, quads: &[Quad], recipe: &Recipe) -> Pixels {
        let mut pixels = if self.is_flat_terrain {
            self.paint_terrain(quads)
        } else {
            self.picture.paint(self.size, quads)
        };
        for ((pixel, is_inside), (x, y)) in pixels.iter_mut().zip(self.mask).zip(self.whole_tile().points()) {
            if !(*is_inside && recipe.clip.contains(x, y)) {
                *pixel = [0; 4];
            }
        }
        Pixels { size: self.size, rgba: pixels.into_flattened() }
    }

    /// On an orthogonal grid a cell's tint applies once the parts of a junction are flattened, and no two tints overlap.
    fn paint_terrain(&self, quads: &[Quad]) -> Vec<[u8; 4]> {
        let mut pixels = vec![[0; 4]; self.mask.len()];
        for run in quads.chunk_by(|a, b| a.tint == b.tint) {
            let untinted = Vec::from_iter(run.iter().map(|&quad| Quad { tint: [u8::MAX; 4], ..quad }));
            let painted = self.picture.paint(self.size, &untinted);
            for (pixel, own) in pixels.iter_mut().zip(painted).filter(|(_, own)| own[3] > 0) {
                *pixel = tinted(own, run[0].tint);
            }
        }
        pixels
    }

    /// Whether a tile that is centred in the cell has other data than the `label`.
    fn loses_data(&self, tiler: &Tiler<'_>, quads: &[Quad], label: Value) -> bool {
        let metadata =
            |value| if let Value::Tile(tile) = value { tiler.map.tile_metadata(tile) } else { None };
        let is_centered =
            |quad: &&Quad| (0..2).all(|axis| (0.0..self.size[axis] as f32).contains(&quad.center[axis]));
        let mut all = quads
            .iter()
            .filter(is_centered)
            .filter_map(|it| metadata(store::value_of(LayerKind::Tiles, it.image)));
        self.layer.kind() == LayerKind::Tiles && all.any(|own| Some(own) != metadata(label))
    }

    fn whole_tile(&self) -> Area {
        Area::new(0, 0, self.size[0].into(), self.size[1].into())
    }
}

fn cache<K: Eq + std::hash::Hash>(tiles: &mut FxHashMap<K, u32>, key: K, tile: u32) -> u32 {
    if tiles.len() == MOST_CACHED {
        tiles.clear();
    }
    tiles.insert(key, tile);
    tile
}
