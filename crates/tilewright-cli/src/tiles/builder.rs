//! Making the tiles that a store lacks, depth first, so that memory holds one block and a few tiles of each level
//! above it.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::pixmap::Pixmap;
use super::pyramid::{Pyramid, TILE_SIZE, TileId};
use super::store::TileStore;
use super::survey::{Content, RepeatKey, Survey};
use crate::shared::args::{Backend, Filter, SceneArgs};
use crate::shared::draw::framing::Framing;
use crate::shared::draw::strips::StripRenderer;
use crate::shared::progress;
use crate::shared::scene::Scene;

/// This many tiles take 64 MB, and their files at most as much again.
const MOST_REPEATED: usize = 256;

/// Gives how many of the deepest tiles it drew.
pub fn build(scene: &Scene, scene_args: &SceneArgs, pyramid: &Pyramid, store: &TileStore) -> Result<u128> {
    let mut builder = Builder {
        scene,
        scene_args,
        pyramid,
        store,
        survey: Survey::new(scene, scene_args, pyramid),
        progress: progress::bar("Drawing", pyramid.count_under(TileId::TOP, pyramid.deepest) as u64),
        picture: None,
        block: Pixmap::default(),
        repeated: HashMap::new(),
        drawn: 0,
    };
    builder.make(TileId::TOP, &Vec::from_iter(0..scene.levels.len()))?;
    Ok(builder.drawn)
}

/// A tile that is not empty, and its file once that has been needed.
struct Tile {
    pixels: Pixmap,
    file: OnceCell<Arc<[u8]>>,
}

impl Tile {
    fn new(pixels: Pixmap) -> Rc<Self> {
        Rc::new(Self { pixels, file: OnceCell::new() })
    }
}

struct Builder<'a> {
    scene: &'a Scene,
    scene_args: &'a SceneArgs,
    pyramid: &'a Pyramid,
    store: &'a TileStore,
    survey: Survey<'a>,
    /// Counts the deepest tiles.
    progress: ProgressBar,
    picture: Option<StripRenderer>,
    block: Pixmap,
    /// The tiles of uniform land, each of which is drawn and encoded once.
    repeated: HashMap<RepeatKey, Option<Rc<Tile>>>,
    drawn: u128,
}

impl Builder<'_> {
    /// Sees to it that a tile and all under it are written, and gives the tile unless it is empty. Only the scene's
    /// `levels` show there.
    fn make(&mut self, id: TileId, levels: &[usize]) -> Result<Option<Rc<Tile>>> {
        let (key, levels) = match self.survey.look(id, levels) {
            (Content::Clear, _) => {
                self.count_as_done(id);
                return Ok(None);
            }
            (Content::Repeating(key), levels) => (Some(key), levels),
            (Content::Varied, levels) => (None, levels),
        };
        let (is_in_block, stored) = (id.z >= self.pyramid.block_level(), self.store.read(id));
        let is_written = stored.is_some() || (id.z > self.pyramid.block_level() && self.store.has(id));
        if let Some(stored) = stored.filter(|_| is_in_block && self.has_all_under(id, &levels)) {
            self.count_as_done(id);
            return Ok(Some(Tile::new(stored)));
        }

        let (known, is_deepest) =
            (key.as_ref().and_then(|key| self.repeated.get(key)).cloned(), id.z == self.pyramid.deepest);
        let tile = match known {
            Some(known) if is_deepest => {
                self.count_as_done(id);
                known
            }
            _ if is_deepest || (is_in_block && self.survey.is_mostly_varied(id, &levels)) => {
                self.draw_block(id)?;
                self.count_as_done(id);
                self.write_block(id)?.map(Tile::new)
            }
            _ => {
                let children =
                    id.children().map(|(position, child)| Ok((position, self.make(child, &levels)?)));
                let children: Vec<_> = children.collect::<Result<_>>()?;
                known.unwrap_or_else(|| parent_of(&children))
            }
        };
        if let Some(tile) = tile.as_ref().filter(|_| !is_written) {
            let file = tile.file.get().cloned().map_or_else(|| self.store.encode(tile.pixels.clone()), Ok)?;
            self.store.write(id, tile.file.get_or_init(|| file))?;
        }
        if let Some(key) = key {
            if self.repeated.len() >= MOST_REPEATED {
                self.repeated.clear();
            }
            self.repeated.insert(key, tile.clone());
        }
        Ok(tile)
    }

    fn count_as_done(&self, id: TileId) {
        self.progress.inc(self.pyramid.count_under(id, self.pyramid.deepest) as u64);
    }

    /// Where cells are near, only drawing tells a tile that is missing from one that is empty.
    fn has_all_under(&self, id: TileId, levels: &[usize]) -> bool {
        id.children().filter(|&(_, child)| self.pyramid.contains(child)).all(|(_, child)| {
            match self.store.has(child) {
                true => self.has_all_under(child, levels),
                false => matches!(self.survey.look(child, levels).0, Content::Clear),
            }
        })
    }

    /// Draws the deepest tiles under `id`, which is a block or a part of one.
    fn draw_block(&mut self, id: TileId) -> Result<()> {
        let under = |id| self.pyramid.region_under(id).context("a block lies outside the region");
        let (whole, region) = (under(self.pyramid.block_of(id))?, under(id)?);
        let framing = Framing::part_of(whole, self.scene, region, self.pyramid.scale(), Filter::Nearest)?;
        self.drawn += self.pyramid.count_under(id, self.pyramid.deepest);
        let picture = match &mut self.picture {
            Some(picture) => picture,
            None => {
                self.picture.insert(StripRenderer::new(self.scene, self.scene_args, &framing, Backend::Cpu)?)
            }
        };
        picture.reframe(&framing);
        self.block.size = framing.size.map(|side| side as usize);
        picture.draw_all(&mut self.block.rgba)
    }

    /// Writes the missing tiles under `id` from the block, and gives the tile `id` unless it is empty.
    fn write_block(&self, id: TileId) -> Result<Option<Pixmap>> {
        let (levels, mut mips) = (self.pyramid.deepest - id.z, Vec::<Pixmap>::new());
        for _ in 0..levels {
            mips.push(mips.last().unwrap_or(&self.block).downsampled());
        }
        let pixmaps = [&self.block].into_iter().chain(&mips).zip((1..=levels).rev());
        let tiles: Vec<_> = pixmaps
            .flat_map(|(pixmap, down)| {
                pixmap.tile_positions().map(move |at| (pixmap, at, id.below(down, at)))
            })
            .collect();
        let store = self.store;
        let missing = tiles.into_par_iter().with_max_len(1).filter(|&(.., id)| !store.has(id));
        missing.try_for_each(|(pixmap, at, id)| {
            pixmap.tile(at).map_or(Ok(()), |tile| store.write(id, &store.encode(tile)?))
        })?;
        Ok(mips.last().unwrap_or(&self.block).tile([0, 0]))
    }
}

fn parent_of(children: &[([usize; 2], Option<Rc<Tile>>)]) -> Option<Rc<Tile>> {
    let mut parent = Pixmap::clear([TILE_SIZE; 2]);
    for (position, child) in children {
        child.iter().for_each(|child| parent.put(*position, &child.pixels.downsampled()));
    }
    parent.tile([0, 0]).map(Tile::new)
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use tilewright::{CellRect, Color, Image, LayerKind, Map, TilesetOptions};

    use super::super::format::Format;
    use super::*;
    use crate::shared::region::Region;
    use crate::shared::scene::LoadedLevel;

    #[derive(Parser)]
    struct Arguments {
        #[command(flatten)]
        scene: SceneArgs,
    }

    /// A level of 16-pixel cells, which has one tile in these squares of cells.
    fn level(bounds: Region, squares: &[(i32, u32)]) -> LoadedLevel {
        let mut map = Map::new([16, 16]).unwrap();
        let image = Image::from_fn(16, 16, |x, _| Color::rgb(16 * x as u8, 0, 0));
        let tile = map.add_tileset("red", &image, &TilesetOptions::default()).unwrap().tile(0);
        let id = map.add_layer("land", LayerKind::Tiles);
        for &(at, side) in squares {
            map.layer_mut(id).fill(CellRect::new(at, at, side, side), tile).unwrap();
        }
        LoadedLevel { index: 0, map, bounds: Some(bounds), clipped: true, lighting: None }
    }

    fn square(at: i64, side: i64) -> Region {
        Region { x: at, y: at, width: side, height: side }
    }

    /// How many of the deepest tiles a first and a second run draw.
    fn drawn(levels: Vec<LoadedLevel>, canvas: Region, world_background: Option<Color>) -> [u128; 2] {
        let (scene, folder) =
            (Scene { levels, canvas, origin: [0, 0], world_background }, tempfile::tempdir().unwrap());
        let (args, pyramid) = (Arguments::parse_from(["tiles"]).scene, Pyramid::new(canvas, None).unwrap());
        let store = TileStore::new(folder.path().into(), Format::Png);
        [(); 2].map(|()| build(&scene, &args, &pyramid, &store).unwrap())
    }

    #[test]
    fn only_tiles_near_cells_are_drawn() {
        let canvas = square(0, 1 << 20);
        assert_eq!(drawn(vec![level(canvas, &[(4, 8), (60_004, 8)])], canvas, None), [2, 0]);
        let levels = [4, 60_004].map(|at| level(square(16 * i64::from(at), 128), &[(at, 8)]));
        assert_eq!(drawn(levels.into(), canvas, Some(Color::TRANSPARENT)), [2, 0]);
    }

    #[test]
    fn uniform_land_and_a_background_are_drawn_once() {
        let canvas = square(0, 4096);
        assert_eq!(drawn(vec![level(canvas, &[(-100, 500)])], canvas, None), [1, 0]);
        assert_eq!(drawn(vec![level(square(64, 128), &[(4, 8)])], canvas, Some(Color::WHITE)), [2, 0]);
    }
}
