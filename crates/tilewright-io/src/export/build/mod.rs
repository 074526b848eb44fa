//! A [`Map`] into a [`Document`] and its images.

mod animation;
mod bake;
mod cells;
mod ids;
mod images;
mod layers;
mod numbers;
mod objects;
mod properties;
mod sheets;
mod tiler;
mod tiles;
mod window;

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use tilewright_core::area::Area;
use tilewright_core::{Color, DrawOrder, GridKind, Map, Playback, Stagger, store};

use self::layers::Look;
use self::objects::KeptObjects;
use self::tiler::Tiler;
use self::tiles::Tiles;
use self::window::Window;
use super::ExportOptions;
use super::document::{self, Document, Element, Pixels, Rows};
use super::names::{Format, Names};
use super::warnings::Warnings;
use super::write::{Content, replace_forbidden_characters};
use crate::error::excerpt;
use crate::limits;
use crate::tiled::FLIP_SHIFT;
use crate::world::Fault;

/// A map of more cells than this has its layers compressed. Phaser reads only those that are not.
const MOST_PLAIN_CELLS: u64 = 1 << 20;

/// The bits of a global tile id that are not flips.
const ID_BITS: u32 = (1 << FLIP_SHIFT) - 1;

type Result<T> = std::result::Result<T, Fault>;

pub(super) struct Built {
    /// The images, and then the map.
    pub files: Vec<(PathBuf, Content)>,
    /// The pixels of the source's world that the map covers.
    pub rectangle: Area,
}

struct Builder<'a> {
    map: &'a Map,
    window: &'a Window,
    tiler: Tiler<'a>,
    names: &'a mut Names,
    /// The absolute paths of the source and of the export, if the first is known.
    paths: Option<[PathBuf; 2]>,
    objects: KeptObjects,
    images: &'a mut Vec<(PathBuf, Content)>,
}

pub(super) fn map(
    map: &Map,
    names: &mut Names,
    options: &ExportOptions,
    warnings: &mut Warnings,
) -> Result<Built> {
    let map = store::saved_part(map);
    let window = Window::new(&map, options.region)?;
    let map = window.generated(map)?;
    let paths = match &options.source {
        Some(source) => Some([std::path::absolute(source)?, std::path::absolute(names.path())?]),
        None => None,
    };
    let (objects, mut tiles, mut files) = (KeptObjects::new(&map, &window), Tiles::default(), Vec::new());
    let tiler = Tiler { map: &map, window: &window, tiles: &mut tiles, warnings };
    let (root, gids) =
        Builder { map: &map, window: &window, tiler, names, paths, objects, images: &mut files }.build()?;

    let (rectangle, is_compressed) = (window.rectangle, window.cells.count() > MOST_PLAIN_CELLS);
    let document = Document { root, is_compressed, rows: rows(map, window, tiles, gids) };
    files.push((names.path(), Content::Map(names.format, Box::new(document))));
    Ok(Built { files, rectangle })
}

/// `tiles` has all that the layers need, and `gids` the global id of each.
fn rows(map: Map, window: Window, tiles: Tiles, gids: Vec<u32>) -> Rows {
    let tiles = Mutex::new(tiles);
    Box::new(move |layer, take| {
        let (layer, tiles) = (map.layer(layer), &mut tiles.lock().unwrap_or_else(PoisonError::into_inner));
        let mut tiler = Tiler { map: &map, window: &window, tiles, warnings: &mut Warnings::default() };
        let done = tiler.rows(layer, &mut Look::of(layer), &mut |row| {
            row.iter_mut().for_each(|word| *word = gid(&gids, *word));
            take(row)
        });
        done.map_err(|fault| io::Error::other(fault.cause))
    })
}

/// The global id for a flipped index of the used tiles.
#[inline]
fn gid(gids: &[u32], word: u32) -> u32 {
    gids[(word & ID_BITS) as usize] | word & !ID_BITS
}

impl Builder<'_> {
    /// The map's element, and the global id for each index of a used tile.
    fn build(mut self) -> Result<(Element, Vec<u32>)> {
        let (layers, next_layer_id) = self.layers()?;
        let (tilesets, gids) = self.tilesets();
        let root =
            self.header().with("nextlayerid", next_layer_id).with("nextobjectid", self.objects.next_id());
        let mut root =
            self.described(root, self.map.metadata()).with_children(tilesets).with_children(layers);
        let mut cells = 0;
        root.visit(&mut |element| {
            cells += if element.name == "layer" { self.window.cells.count() } else { 0 };
            for (_, tile) in element.attributes.iter_mut().filter(|(name, _)| *name == "gid") {
                *tile = gid(&gids, tile.as_u64().unwrap_or(0) as u32).into();
            }
        });

        if self.names.format == Format::Xml
            && let Some(text) = replace_forbidden_characters(&mut root)
        {
            let text = excerpt(&text);
            self.tiler.warnings.add(format!(
                "XML cannot hold control characters, as in \"{text}\", so they are replaced: .tmj keeps them"
            ));
        }
        if self.map.playback() != Playback::default() {
            self.tiler.warnings.add("the map's playback is left out, so its animations loop from the start");
        }
        if cells > limits::TILED_CELLS {
            self.tiler.warnings.add(format!(
                "the layers have more than {} cells, which is too many to load again",
                limits::TILED_CELLS
            ));
        }
        Ok((root, gids))
    }

    fn header(&self) -> Element {
        let (map, window) = (self.map, self.window);
        let staggered = |root: Element, stagger| {
            let columns = matches!(stagger, Stagger::OddColumns | Stagger::EvenColumns);
            let odd = matches!(stagger, Stagger::OddRows | Stagger::OddColumns);
            root.with("staggeraxis", if columns { "x" } else { "y" })
                .with("staggerindex", if odd { "odd" } else { "even" })
        };
        let root = |orientation| Element::new("map").with("version", "1.10").with("orientation", orientation);
        let root = match window.grid {
            GridKind::Isometric => root("isometric"),
            GridKind::Staggered(stagger) => staggered(root("staggered"), stagger),
            GridKind::Hexagonal(stagger, side) => {
                staggered(root("hexagonal"), stagger).with("hexsidelength", side)
            }
            GridKind::Oblique([x, y]) => root("oblique").with("skewx", x).with("skewy", y),
            _ => root("orthogonal"),
        };
        let order = match map.draw_order() {
            DrawOrder::RightUp => "right-up",
            DrawOrder::LeftDown => "left-down",
            DrawOrder::LeftUp => "left-up",
            _ => "right-down",
        };
        let has_parallax = map.layers().iter().any(|layer| layer.parallax() != [1.0; 2]);
        let parallax_origin = if has_parallax { window.pixel(map.parallax_origin()) } else { [0.0; 2] };
        root.with("renderorder", order)
            .with("width", window.cells.width())
            .with("height", window.cells.height())
            .with("tilewidth", map.cell_size()[0])
            .with("tileheight", map.cell_size()[1])
            .with("infinite", false)
            .with_numbers_unless(0.0, ["parallaxoriginx", "parallaxoriginy"], parallax_origin)
            .with_if(
                map.background() != Color::TRANSPARENT,
                "backgroundcolor",
                document::color(map.background()),
            )
    }

    /// Adds a file, and gives the element that names it.
    fn image(&mut self, name: &str, pixels: Pixels) -> Element {
        let (name, [width, height]) = (self.names.image(name), pixels.size);
        self.images.push((self.names.beside(&name), Content::Image(pixels)));
        Element::new("image").with("source", name).with("width", width).with("height", height)
    }
}
