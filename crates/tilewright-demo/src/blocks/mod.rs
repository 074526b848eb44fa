//! The demo's land as blocks: the same coasts, rivers, mountains, forests and hamlets in a stack of tile layers.

mod material;
mod props;
mod site;

use tilewright::voxel::{Block, Blocks, Camera, Point};
use tilewright::{
    Error, Generator, GeneratorId, LayerId, LayerKind, Map, MapPoint, Samples, Tile, TilesetOptions,
};

use self::material::Material;
use self::site::{HEIGHT, Site};
use crate::land::Geography;
use crate::{CELL, SEED, START};

/// An endless map with nothing loaded, and its layers as blocks. Drawn in 2D, it is the same land from above.
pub fn world() -> (Map, Blocks) {
    build().expect("the demo's blocks fit a new map")
}

/// A view over the land at the start.
pub fn camera(viewport: [u32; 2]) -> Camera {
    let eye = Point::new(f64::from(START.x) - 30.0, f64::from(START.y) + 60.0, 52.0);
    *Camera::new(viewport).set_position(eye).set_direction(25f64.to_radians(), -18f64.to_radians())
}

fn build() -> Result<(Map, Blocks), Error> {
    let mut map = Map::new([CELL as u32; 2])?;
    let sheet = map.add_tileset("blocks", &material::sheet(), &TilesetOptions::default())?;
    let layers: Vec<_> =
        (0..HEIGHT).map(|z| map.add_layer(&format!("height {z}"), LayerKind::Tiles)).collect();
    let mut blocks = Blocks::new(&map, &layers)?;
    let (faces, mut tiles): (Vec<Tile>, _) = (sheet.tiles().map(|(_, tile)| tile).collect(), Vec::new());
    for (material, &[top, side, bottom]) in Material::ALL.into_iter().zip(faces.as_chunks().0) {
        blocks.define(&map, top, Block::new(top).sides(side).bottom(bottom).opacity(material.opacity()))?;
        tiles.push(top);
    }
    let land = Land { geography: Geography::new(SEED), layers: layers.clone(), tiles };
    map.set_generator(GeneratorId::new("tilewright-demo-blocks", 1, SEED), &layers, land)?;
    map.set_start(MapPoint::new((START.x * CELL).into(), (START.y * CELL).into()));
    Ok((map, blocks))
}

struct Land {
    geography: Geography,
    layers: Vec<LayerId>,
    /// Each material's tile.
    tiles: Vec<Tile>,
}

impl Generator for Land {
    fn generate(&self, samples: &mut Samples) -> Result<(), Error> {
        let size = samples.size().map(|side| side as usize);
        let site = Site::build(&self.geography, samples.origin(), size, samples.step());
        for (&layer, slab) in self.layers.iter().zip(site.slabs()) {
            let tiles: Vec<_> = slab.iter().map(|block| block.map(|it| self.tiles[it as usize])).collect();
            samples.write(layer, &tiles)?;
        }
        Ok(())
    }
}
