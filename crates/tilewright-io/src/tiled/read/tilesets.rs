//! Tilesets, their tiles and images.

use std::collections::BTreeMap;

use tilewright_core::Properties;

use super::{Reader, color, link};
use crate::tiled::gids::base64;
use crate::tiled::markup::{Element, Fault, whole};
use crate::tiled::model::{Image, ImageSource, Tile, Tileset, TilesetSource, TilesetUse, Transformations};

const ANCHORS: [(&str, Option<[f64; 2]>); 10] = [
    ("unspecified", None),
    ("topleft", Some([0.0, 0.0])),
    ("top", Some([0.5, 0.0])),
    ("topright", Some([1.0, 0.0])),
    ("left", Some([0.0, 0.5])),
    ("center", Some([0.5, 0.5])),
    ("right", Some([1.0, 0.5])),
    ("bottomleft", Some([0.0, 1.0])),
    ("bottom", Some([0.5, 1.0])),
    ("bottomright", Some([1.0, 1.0])),
];

impl Reader<'_> {
    pub(super) fn tileset_use(&mut self, tileset: &Element<'_>) -> Result<TilesetUse, Fault> {
        let source = match link(tileset, "source") {
            Some(link) => TilesetSource::File(link),
            None => TilesetSource::Embedded(Box::new(self.tileset(tileset)?)),
        };
        Ok(TilesetUse { first_gid: tileset.int("firstgid").unwrap_or(1), source })
    }

    pub fn tileset(&mut self, tileset: &Element<'_>) -> Result<Tileset, Fault> {
        if tileset.get("source").is_some() {
            return Err(
                tileset.fault("a tileset's file cannot name another, which could lead back to itself")
            );
        }
        tileset.ignore(&["firstgid", "backgroundcolor", "type"]);
        let mut tiles = BTreeMap::new();
        for tile in tileset.all(&["tile"]) {
            self.add_to_tile(tile, tiles.entry(tile.int("id").unwrap_or(0)).or_default())?;
        }
        let [margin, spacing] = tileset.ints(["margin", "spacing"]);
        let grid_sized = self.choice(tileset, "tilerendersize", &[("tile", false), ("grid", true)]);
        let keeps_aspect =
            self.choice(tileset, "fillmode", &[("stretch", false), ("preserve-aspect-fit", true)]);
        let grid =
            tileset.child("grid").map(|grid| (grid.get("orientation"), grid.ints(["width", "height"])));
        Ok(Tileset {
            line: tileset.line,
            name: tileset.string("name"),
            metadata: self.metadata(tileset),
            image: self.image(tileset)?,
            tile_size: tileset.ints(["tilewidth", "tileheight"]),
            margin,
            spacing,
            offset: tileset.child("tileoffset").map_or([0; 2], |offset| offset.ints(["x", "y"])),
            anchor: self.choice(tileset, "objectalignment", &ANCHORS).flatten(),
            grid_sized: grid_sized.unwrap_or(false),
            keeps_aspect: keeps_aspect.unwrap_or(false),
            isometric_cell: match grid {
                Some((Some("isometric"), size @ [(1..), (1..)])) => Some(size),
                _ => None,
            },
            tiles,
            wang_sets: self.wang_sets(tileset)?,
            transformations: tileset.child("transformations").map(transformations).unwrap_or_default(),
            has_classes: self.has_classes,
        })
    }

    /// Old JSON describes one tile in several places.
    fn add_to_tile(&mut self, element: &Element<'_>, tile: &mut Tile) -> Result<(), Fault> {
        let group = element.child("objectgroup");
        if let Some(group) = group {
            group.ignore(&[
                "id",
                "name",
                "type",
                "draworder",
                "opacity",
                "visible",
                "x",
                "y",
                "width",
                "height",
            ]);
            tile.collision = self.objects(group)?;
        }
        // Before Tiled 1.1 the group of collision shapes could have properties, which are now the tile's.
        for holder in group.into_iter().chain([element]) {
            for (name, value) in self.properties(holder).iter() {
                tile.properties.insert(name, value.clone());
            }
        }
        if let Some(class) = self.class(element) {
            tile.class = class;
        }
        if let [corner, size @ [(1..), (1..)]] = [element.ints(["x", "y"]), element.ints(["width", "height"])]
        {
            tile.part = Some([corner, size]);
        }
        // Tiled gives a collection's tiles no transparent colour.
        let image = self.image(element)?.map(|image| Image { transparent: None, ..image });
        tile.image = image.or(tile.image.take());
        tile.probability = element.float("probability")?.or(tile.probability);
        for frame in element.all(&["frame"]) {
            tile.frames.push((frame.int("tileid").unwrap_or(0), frame.int("duration").unwrap_or(0)));
        }
        if self.is_xml && tile.frames.is_empty() {
            tile.frames = frames_in(&tile.properties);
        }
        Ok(())
    }

    pub(super) fn image(&mut self, parent: &Element<'_>) -> Result<Option<Image>, Fault> {
        let Some(image) = parent.child("image") else { return Ok(None) };
        // The image itself knows better.
        image.ignore(&["width", "height"]);
        let transparent = self.lenient(image, "trans", "RRGGBB", |text| color(text.trim_start_matches('#')));
        let source = match (link(image, "source"), image.child("data")) {
            (Some(link), _) => ImageSource::File(link),
            (None, Some(data)) => {
                data.ignore(&["encoding"]);
                self.budget.spend(data.text.len() as u64, data.line)?;
                let bytes = base64(&data.text).map_err(|cause| data.fault(cause))?;
                ImageSource::Embedded { bytes, line: data.line }
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(Image { source, transparent }))
    }
}

/// Tiled still plays the properties in which The Mana World kept animations. Their delays are in hundredths.
fn frames_in(properties: &Properties) -> Vec<(u32, u32)> {
    let number = |what: &str, at: u32| {
        let value = properties.get(&format!("animation-{what}{at}"))?;
        Some(whole(&value.to_string()).and_then(|number| u32::try_from(number).ok()).unwrap_or(0))
    };
    (0..).map_while(|at| Some((number("frame", at)?, number("delay", at)?.saturating_mul(10)))).collect()
}

fn transformations(element: &Element<'_>) -> Transformations {
    let flag = |name| element.flag(name).unwrap_or_default();
    Transformations {
        flip_horizontally: flag("hflip"),
        flip_vertically: flag("vflip"),
        rotate: flag("rotate"),
        prefer_untransformed: flag("preferuntransformed"),
    }
}
