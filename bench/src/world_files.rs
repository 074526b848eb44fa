//! The benchmark world, read from the folder in which it is generated on first use.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tilewright::{
    CellRect, CellValue, Image, Layer, LayerKind, LayerMut, Map, Terrain, Tile, TilesetOptions, Value,
};

use crate::make_world;

pub struct WorldFiles {
    folder: PathBuf,
}

/// A layer as a flat array.
pub struct Cells {
    pub width: usize,
    pub height: usize,
    pub numbers: Vec<u32>,
}

impl Cells {
    pub fn at(&self, x: usize, y: usize) -> u32 {
        self.numbers[y * self.width + x]
    }

    pub fn rect(&self) -> CellRect {
        CellRect::new(0, 0, self.width as u32, self.height as u32)
    }
}

impl WorldFiles {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into() }
    }

    pub fn path(&self, name: &str) -> Result<PathBuf> {
        make_world::ensure_in(&self.folder)?;
        Ok(self.folder.join(name))
    }

    /// Terrain with shadows under a sparse layer of details.
    pub fn map(&self) -> Result<Map> {
        Ok(tilewright::load(self.path("world.toml")?)?)
    }

    fn open(&self, name: &str) -> Result<image::DynamicImage> {
        let path = self.path(&format!("{name}.png"))?;
        image::open(&path).with_context(|| path.display().to_string())
    }

    pub fn image(&self, name: &str) -> Result<Image> {
        let image = self.open(name)?.into_rgba8();
        Ok(Image::from_rgba(image.width(), image.height(), image.into_raw())?)
    }

    pub fn cells(&self, name: &str) -> Result<Cells> {
        let image = self.open(name)?.into_luma8();
        let numbers = image.iter().map(|&number| number.into()).collect();
        Ok(Cells { width: image.width() as usize, height: image.height() as usize, numbers })
    }

    /// The ground as one layer of plain tiles.
    pub fn tile_map(&self, ground: &Cells) -> Result<Map> {
        let mut map = Map::bounded([16, 16], ground.rect())?;
        let set = map.add_tileset("ground", &self.image("ground-tiles")?, &TilesetOptions::default())?;
        let tiles: Vec<_> = ground.numbers.iter().map(|number| set.tile(number - 1)).collect();
        let layer = map.add_layer("ground", LayerKind::Tiles);
        map.layer_mut(layer).write(ground.rect(), &tiles)?;
        Ok(map)
    }
}

/// Copies the cells of `rect` in a layer of terrain, numbers or plain tiles to each of `places`.
pub fn copy(from: &Layer, rect: CellRect, to: &mut LayerMut, places: &[CellRect]) -> Result<()> {
    fn copy_as<T: CellValue + Default>(
        from: &Layer,
        rect: CellRect,
        to: &mut LayerMut,
        places: &[CellRect],
    ) -> Result<()> {
        let mut cells = vec![T::default(); rect.width() as usize * rect.height() as usize];
        from.read(rect, &mut cells)?;
        Ok(places.iter().try_for_each(|&place| to.write(place, &cells))?)
    }
    match from.kind() {
        LayerKind::Terrain => copy_as::<Option<Terrain>>(from, rect, to, places),
        LayerKind::Numbers => copy_as::<u32>(from, rect, to, places),
        _ => copy_as::<Option<Tile>>(from, rect, to, places),
    }
}

/// `world` with only the cells of `rect`.
pub fn cropped(world: &Map, rect: CellRect) -> Result<Map> {
    let (mut map, everything) = (world.clone(), world.bounds().context("the world has bounds")?);
    for layer in world.layers() {
        map.layer_mut(layer.id()).fill(everything, Value::Empty)?;
        copy(layer, rect, &mut map.layer_mut(layer.id()), &[rect])?;
    }
    Ok(map)
}
