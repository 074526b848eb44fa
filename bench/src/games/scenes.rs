//! The maps that the suite draws.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use tilewright::{
    CellRect, Color, Image, LayerId, LayerKind, Layout, Map, MapPoint, Object, Project, Sprite, SpriteImage,
    Sprites, StackedTile, TerrainOptions, TilesetOptions,
};

use crate::corpus::{FLARE_PLAINS, LDTK_TOP_DOWN, MANA_WORLD_TOWN};
use crate::host::SCREEN;
use crate::make_world::{DETAIL_DENSITY, noise};
use crate::world_files::{WorldFiles, copy};

/// In map pixels. It has room for a whole pan at the least zoom.
const REPEATED_SIZE: [u32; 2] = [8192, 5632];

/// Three real maps and the benchmark world, each with its name.
pub fn maps(files: &WorldFiles) -> Result<[(&'static str, Map); 4]> {
    let level = Project::open_blocking(LDTK_TOP_DOWN.find()?)?.load_blocking(0)?;
    Ok([
        ("009-1", tilewright::load(MANA_WORLD_TOWN.find()?)?),
        ("frontier_plains", tilewright::load(FLARE_PLAINS.find()?)?),
        ("TopDown", repeated(&level)?),
        ("the world", files.map()?),
    ])
}

/// Copies of an LDtk level side by side in one map, with all of its layers.
fn repeated(level: &Map) -> Result<Map> {
    let (one, cell_size) = (level.layers()[0].bounds().context("the level has bounds")?, level.cell_size());
    let pixels = [one.width() * cell_size[0], one.height() * cell_size[1]];
    let [across, down] = [0, 1].map(|axis| REPEATED_SIZE[axis].div_ceil(pixels[axis]));
    let places: Vec<_> = CellRect::new(0, 0, across, down)
        .cells()
        .map(|at| {
            CellRect::new(at.x * one.width() as i32, at.y * one.height() as i32, one.width(), one.height())
        })
        .collect();
    let mut map = Map::bounded(cell_size, CellRect::new(0, 0, across * one.width(), down * one.height()))?;

    let mut tiles = std::collections::HashMap::new();
    for from in level.tilesets() {
        let sheet = from.image().context("the tileset is cut from a sheet")?;
        let to = map.add_tileset(from.name(), sheet, &TilesetOptions::default())?;
        let is_same = |(index, _)| from.tile_image(index) == to.tile_image(index);
        ensure!(from.tiles().all(is_same), "the tileset {} is not cut into plain cells", from.name());
        tiles.extend(from.tiles().zip(to.tiles()).map(|((_, from), (_, to))| (from, to)));
    }
    let in_map = |it: &StackedTile| {
        let tile = tiles[&it.tile().with_flip(Default::default())].with_flip(it.tile().flip());
        StackedTile::new(tile).with_offset(it.offset()).with_opacity(it.opacity()).with_order(it.order())
    };

    for from in level.layers() {
        ensure!(from.bounds() == Some(one), "the layer {} has a grid of its own", from.name());
        let id = map.add_layer(from.name(), from.kind());
        let mut to = map.layer_mut(id);
        to.set_visible(from.visible()).set_opacity(from.opacity()).set_offset(from.offset());
        match from.kind() {
            LayerKind::Tiles => {
                let stacks: Vec<Vec<_>> =
                    one.cells().map(|it| from.stack(it).iter().map(in_map).collect()).collect();
                places.iter().try_for_each(|&place| to.write_stacks(place, &stacks))?;
            }
            // An entity has no picture, so the first copy's are enough.
            LayerKind::Objects => to.set_objects(from.objects().iter().cloned())?,
            _ => copy(from, one, &mut to, &places)?,
        }
    }
    Ok(map)
}

/// The benchmark world's art, with water in 30% of the cells and in about as many of any screen's.
pub fn lakes(files: &WorldFiles, is_animated: bool) -> Result<Map> {
    const CELLS: CellRect = CellRect::new(0, 0, 640, 512);
    const WATER_FRAME: Duration = Duration::from_millis(150);
    let (mut map, mut rng) = (Map::bounded([16, 16], CELLS)?, Rng::with_seed(1));
    let heights = noise::fractal(&mut rng, [CELLS.width(), CELLS.height()], 16);
    let mut rising = heights.clone();
    rising.sort_by(f32::total_cmp);

    let mut bands = Vec::new();
    for (name, share_below_top) in [("water", 0.3), ("sand", 0.4), ("grass", 0.9), ("rock", 1.0)] {
        let (sheet, plain) = (files.image(name)?, TerrainOptions::default().layout(Layout::Binary));
        let options = match name {
            "water" if is_animated => plain.animation((0..4).map(|it| (rippled(&sheet, it), WATER_FRAME))),
            "grass" | "rock" => plain.shadow([0, 2], 0.3),
            _ => plain,
        };
        let top = rising[((rising.len() - 1) as f64 * share_below_top) as usize];
        bands.push((top, map.add_terrain(name, &sheet, &options)?));
    }
    let terrain = |&height: &f32| bands.iter().find(|(top, _)| height <= *top).map(|&(_, terrain)| terrain);
    let ground = map.add_layer("ground", LayerKind::Terrain);
    map.layer_mut(ground).write(CELLS, &Vec::from_iter(heights.iter().map(terrain)))?;

    let set = map.add_tileset("details", &files.image("detail-tiles")?, &TilesetOptions::default())?;
    let detail = |_| set.tile(rng.u32(..set.tile_count())).filter(|_| rng.f32() < DETAIL_DENSITY);
    let details = map.add_layer("details", LayerKind::Tiles);
    map.layer_mut(details).write(CELLS, &Vec::from_iter(CELLS.cells().map(detail)))?;
    Ok(map)
}

/// `sheet` with light diagonal stripes, which move with `phase`.
fn rippled(sheet: &Image, phase: u32) -> Image {
    let ([width, height], pixels) = (sheet.size(), sheet.rgba().as_chunks::<4>().0);
    Image::from_fn(width, height, |x, y| {
        let ([r, g, b, a], light) =
            (pixels[(y * width + x) as usize], if (x + y) / 2 % 4 == phase { 24 } else { 0 });
        Color::rgba(r.saturating_add(light), g.saturating_add(light), b.saturating_add(light), a)
    })
}

/// One screen of trees on a sorted layer of objects, and sprites among them.
pub struct Forest {
    pub map: Map,
    layer: LayerId,
    sprites: Sprites,
    images: Vec<SpriteImage>,
    rng: Rng,
}

impl Forest {
    pub fn new(trees: u32) -> Result<Self> {
        const KINDS: u32 = 8;
        const TREE: [u32; 2] = [32, 48];
        let (mut map, mut sprites, mut rng) = (Map::new([16, 16])?, Sprites::new(), Rng::with_seed(1));
        let mut speckled = |width, height| {
            Image::from_fn(width, height, |_, _| {
                Color::rgba(rng.u8(..), rng.u8(..), rng.u8(..), 255 * rng.u8(..2))
            })
        };
        let images = (0..KINDS).map(|_| sprites.add_image(&speckled(16, 24))).collect::<Result<_, _>>()?;
        let options = TilesetOptions::default().tile_size(TREE);
        let set = map.add_tileset("trees", &speckled(KINDS * TREE[0], TREE[1]), &options)?;
        let tree = |id: u32| {
            Object::new(id, on_screen(&mut rng))
                .with_tile(set.tile(id % KINDS))
                .with_size(TREE.map(f64::from))
        };
        let layer = map.add_layer("trees", LayerKind::Objects);
        map.layer_mut(layer).set_y_sorted(true).set_objects((0..trees).map(tree))?;
        Ok(Self { map, layer, sprites, images, rng })
    }

    /// Puts `count` sprites in new places.
    pub fn scatter(&mut self, count: usize) -> &Sprites {
        let images = self.images.iter().cycle().take(count);
        *self.sprites.layer_mut(self.layer) =
            images.map(|&it| Sprite::new(it, on_screen(&mut self.rng))).collect();
        &self.sprites
    }
}

fn on_screen(rng: &mut Rng) -> MapPoint {
    MapPoint::new(rng.u32(1..SCREEN[0]).into(), rng.u32(1..SCREEN[1]).into())
}
