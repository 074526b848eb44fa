//! Apps, maps and comparisons for the tests.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy_tilewright::TilewrightPlugin;
use image::RgbaImage;
use tilewright::{CellRect, LayerId, LayerKind, Map, Sprites, Tile, TilesetOptions, cpu};

use crate::offscreen::{self, Offscreen};

pub const SIZE: [u32; 2] = [128, 96];
pub const BLACK: [u8; 3] = [0, 0, 0];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];
pub const WHITE: [u8; 3] = [255; 3];

impl Offscreen {
    pub fn empty() -> Self {
        Self::with_plugin(TilewrightPlugin::default())
    }

    pub fn with_plugin(plugin: TilewrightPlugin) -> Self {
        Self::with(
            AssetPlugin { watch_for_changes_override: Some(false), ..in_folder(&examples_assets()) },
            plugin,
        )
    }

    pub fn reading(folder: &Path) -> Self {
        let assets = AssetPlugin { watch_for_changes_override: Some(false), ..in_folder(folder) };
        Self::with(assets, TilewrightPlugin::default().live_objects(true))
    }

    pub fn watching(folder: &Path) -> Self {
        Self::with(in_folder(folder), TilewrightPlugin::default())
    }

    pub fn watching_live(folder: &Path) -> Self {
        Self::with(in_folder(folder), TilewrightPlugin::default().live_objects(true))
    }

    fn with(assets: AssetPlugin, plugin: TilewrightPlugin) -> Self {
        let mut app = App::new();
        let plugins = offscreen::plugins().set(assets).disable::<bevy::winit::WinitPlugin>();
        app.add_plugins((plugins, plugin));
        Self::new(app, SIZE)
    }

    /// Spawns a camera that has the world's origin in its top left corner.
    pub fn corner_camera(&mut self) -> Entity {
        let (camera, [width, height]) = (self.camera(), SIZE.map(|side| side as f32));
        self.spawn((camera, Transform::from_xyz(width / 2.0, -height / 2.0, 0.0)))
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    pub fn get_mut<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    pub fn all<F: bevy::ecs::query::QueryFilter>(&mut self) -> Vec<Entity> {
        let world = self.app.world_mut();
        world.query_filtered::<Entity, F>().iter(world).collect()
    }

    pub fn settled(&mut self) -> RgbaImage {
        self.settle();
        self.picture()
    }

    /// Draws one frame only.
    pub fn next(&mut self) -> RgbaImage {
        self.app.update();
        self.picture()
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while {
            self.app.update();
            !is_done(self)
        } {
            assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        }
    }
}

fn in_folder(folder: &Path) -> AssetPlugin {
    AssetPlugin { file_path: folder.to_str().unwrap().into(), ..default() }
}

/// The same folder for the packages of both versions of Bevy.
pub fn examples_assets() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../bevy/assets")
}

pub fn rgb(picture: &RgbaImage, x: u32, y: u32) -> [u8; 3] {
    let [r, g, b, _] = picture.get_pixel(x, y).0;
    [r, g, b]
}

pub fn bevy_color([r, g, b]: [u8; 3]) -> Color {
    Color::srgb_u8(r, g, b)
}

pub fn flat(size: [u32; 2], [r, g, b]: [u8; 3]) -> tilewright::Image {
    tilewright::Image::from_fn(size[0], size[1], |_, _| tilewright::Color::rgb(r, g, b))
}

pub fn flat_tile(map: &mut Map, size: [u32; 2], color: [u8; 3]) -> Tile {
    let options = TilesetOptions::default().tile_size(size);
    map.add_tileset("flat", &flat(size, color), &options).unwrap().tile(0).unwrap()
}

pub fn add_filled(map: &mut Map, cells: CellRect, color: [u8; 3]) -> LayerId {
    let (tile, layer) = (flat_tile(map, map.cell_size(), color), map.add_layer("filled", LayerKind::Tiles));
    map.layer_mut(layer).fill(cells, tile).unwrap();
    layer
}

/// 12x9 cells of 8 pixels, with no two neighbouring pixels alike and no symmetry.
pub fn patterned() -> (Map, LayerId) {
    let cells = CellRect::new(0, 0, 12, 9);
    let mut map = Map::bounded([8, 8], cells).unwrap();
    let color = |x: u32, y: u32| tilewright::Color::rgb((x * 37) as u8, (40 + y * 29) as u8, (x * 6) as u8);
    let set = map.add_tileset("set", &tilewright::Image::from_fn(40, 8, color), &default()).unwrap();
    let tiles: Vec<_> =
        cells.cells().map(|cell| set.tile((cell.x * cell.x + 3 * cell.y) as u32 % 5)).collect();
    let layer = map.add_layer("ground", LayerKind::Tiles);
    map.layer_mut(layer).write(cells, &tiles).unwrap();
    (map, layer)
}

pub fn on_cpu(map: &Map, sprites: &Sprites, camera: &tilewright::Camera) -> RgbaImage {
    let mut picture = RgbaImage::new(SIZE[0], SIZE[1]);
    let frame = cpu::Frame::default().background(tilewright::Color::rgb(0, 0, 0));
    cpu::Renderer::new().draw(map, sprites, camera, &frame, &mut picture).unwrap();
    picture
}

/// Allows 1 in each channel. A failure saves the two side by side.
#[track_caller]
pub fn assert_same(name: &str, expected: &RgbaImage, actual: &RgbaImage) {
    let differs = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| (0..4).any(|at| a[at].abs_diff(b[at]) > 1);
    let wrong = expected.pixels().zip(actual.pixels()).filter(differs).count();
    if wrong > 0 {
        let mut both = RgbaImage::new(2 * expected.width(), expected.height());
        image::imageops::replace(&mut both, expected, 0, 0);
        image::imageops::replace(&mut both, actual, expected.width().into(), 0);
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension("png");
        both.save(&path).unwrap();
        panic!(
            "{name}: {wrong} pixels differ; {} has the expected picture and then the actual",
            path.display()
        );
    }
}
