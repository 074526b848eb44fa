//! `--voxels`: a map's tile layers as blocks, for `render` and `view`.

mod args;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use tilewright::voxel::{Blocks, Camera, Point};
use tilewright::{Layer, LayerKind, Map};

pub use self::args::VoxelArgs;
use crate::shared::args::{LevelArgs, LoadArgs};
use crate::shared::internals;
use crate::shared::project::OpenProject;
use crate::shared::scene::Scene;

/// The MSAA sample count. Without multisampling, the edges of far blocks shimmer.
pub const SAMPLES: u32 = 4;

const WHAT_BLOCKS_ARE: &str = "a block is a tile of exactly the cell's size, in a visible tile layer";

pub struct BlockWorld {
    pub map: Map,
    pub blocks: Blocks,
    pub camera: Camera,
}

impl BlockWorld {
    /// `check` may refuse a file once it is loaded.
    pub fn open(
        path: &Path,
        levels: &LevelArgs,
        load: LoadArgs,
        args: &VoxelArgs,
        viewport: [u32; 2],
        check: impl FnOnce(&mut OpenProject) -> Result<()>,
    ) -> Result<Self> {
        let mut world = if path.as_os_str() == "demo" {
            if levels.level.is_some() || levels.world.is_some() {
                bail!("demo: its blocks have no levels or worlds to choose from");
            }
            let (map, blocks) = tilewright_demo::blocks::world();
            Self { map, blocks, camera: tilewright_demo::blocks::camera(viewport) }
        } else {
            let mut opened = OpenProject::open(path, load)?;
            let scene = Scene::load(&mut opened, levels)?;
            let world = Self::of_scene(path, &scene, viewport)?;
            if !world.may_have_blocks() {
                opened.hint(&format!("the map has no blocks, so only the sky shows; {WHAT_BLOCKS_ARE}"));
            }
            check(&mut opened)?;
            world
        };
        args.aim(&mut world.camera);
        Ok(world)
    }

    fn of_scene(path: &Path, scene: &Scene, viewport: [u32; 2]) -> Result<Self> {
        let [level] = &scene.levels[..] else {
            bail!("{}: --voxels shows one level, so choose one with --level", path.display());
        };
        let map = level.map.clone();
        let tiled = map.layers().iter().filter(|layer| layer.kind() == LayerKind::Tiles && layer.visible());
        let layers: Vec<_> = tiled.map(Layer::id).collect();
        ensure!(!layers.is_empty(), "{}: the map has no blocks to show; {WHAT_BLOCKS_ARE}", path.display());
        let blocks = Blocks::new(&map, &layers).with_context(|| path.display().to_string())?;
        // The camera looks from south of the start, far enough back to see a small map whole.
        let start = map.cell_at(map.start()).unwrap_or_default();
        let back = map.bounds().map_or(48, |it| it.width().max(it.height()) * 2 / 3).clamp(4, 96);
        let eye = Point::new(
            start.x.into(),
            f64::from(start.y) + f64::from(back),
            f64::from(back + layers.len() as u32),
        );
        let camera = *Camera::new(viewport).set_position(eye).set_direction(0.0, -50f64.to_radians());
        Ok(Self { map, blocks, camera })
    }

    /// Generated cells are not known yet, so a generated map may have any.
    fn may_have_blocks(&self) -> bool {
        let mut layers = self.blocks.layers().iter().map(|&id| self.map.layer(id));
        layers.any(|layer| internals::is_generated(layer) || internals::has_cell_sized_tile(&self.map, layer))
    }
}
