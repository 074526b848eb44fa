//! Layers and groups of them.

use tilewright_core::{Blend, CellRect, Color};

use super::{Reader, check_size};
use crate::error::excerpt;
use crate::limits;
use crate::tiled::markup::{Element, Fault};
use crate::tiled::model::{Block, Content, Encoding, Layer, Look};

pub(crate) const BLENDS: [(&str, Blend); 13] = [
    ("normal", Blend::Normal),
    ("add", Blend::Add),
    ("multiply", Blend::Multiply),
    ("screen", Blend::Screen),
    ("overlay", Blend::Overlay),
    ("darken", Blend::Darken),
    ("lighten", Blend::Lighten),
    ("color-dodge", Blend::ColorDodge),
    ("color-burn", Blend::ColorBurn),
    ("hard-light", Blend::HardLight),
    ("soft-light", Blend::SoftLight),
    ("difference", Blend::Difference),
    ("exclusion", Blend::Exclusion),
];

impl Reader<'_> {
    /// The layers in a map or a group.
    pub(super) fn layers<'a>(
        &mut self,
        parent: &Element<'a>,
        map_size: [u32; 2],
    ) -> Result<Vec<Layer<'a>>, Fault> {
        parent
            .all(&["layer", "objectgroup", "imagelayer", "group"])
            .map(|it| self.layer(it, map_size))
            .collect()
    }

    fn layer<'a>(&mut self, layer: &Element<'a>, map_size: [u32; 2]) -> Result<Layer<'a>, Fault> {
        self.layers += 1;
        if self.layers > limits::LAYERS {
            return Err(layer.fault(format!("too many layers: {} is the most", limits::LAYERS)));
        }
        let mut look = self.look(layer)?;
        let content = match &*layer.name {
            "layer" => Content::Tiles(self.blocks(layer, map_size)?),
            "objectgroup" => {
                let top_down = self.choice(layer, "draworder", &[("topdown", true), ("index", false)]);
                Content::Objects { objects: self.objects(layer)?, top_down: top_down.unwrap_or(true) }
            }
            "imagelayer" => {
                // Before Tiled 0.15 this was the offset.
                if self.is_xml && layer.verbatim("offsetx").is_none() {
                    look.offset = layer.floats(["x", "y"], 0.0)?;
                }
                let repeat = [layer.flag("repeatx"), layer.flag("repeaty")].map(Option::unwrap_or_default);
                Content::Image { image: self.image(layer)?, repeat }
            }
            _ => Content::Group(self.layers(layer, map_size)?),
        };
        layer.ignore(&["x", "y", "width", "height", "color"]);
        let metadata = match layer.int::<u32>("id").filter(|&id| id != 0) {
            Some(id) => self.metadata(layer).with_id(id),
            None => self.metadata(layer),
        };
        Ok(Layer { line: layer.line, name: layer.string("name"), metadata, look, content })
    }

    fn look(&mut self, layer: &Element<'_>) -> Result<Look, Fault> {
        Ok(Look {
            visible: layer.flag("visible").unwrap_or(true),
            opacity: layer.float("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0),
            tint: self.color(layer, "tintcolor").unwrap_or(Color::WHITE),
            offset: layer.floats(["offsetx", "offsety"], 0.0)?,
            parallax: layer.floats(["parallaxx", "parallaxy"], 1.0)?,
            blend: self.choice(layer, "mode", &BLENDS).unwrap_or(Blend::Normal),
        })
    }

    fn blocks<'a>(&self, layer: &Element<'a>, map_size: [u32; 2]) -> Result<Vec<Block<'a>>, Fault> {
        let Some(data) = layer.child("data") else { return Ok(Vec::new()) };
        let (encoding, layer_corner) = (encoding(data)?, layer.ints::<i32>(["x", "y"]));
        let block = |element: &Element<'a>, corner: [i32; 2], size: [u32; 2]| {
            check_size(if element.name == "chunk" { element } else { layer }, size)?;
            let start = |axis: usize| {
                let start = corner[axis].checked_add(layer_corner[axis])?;
                start.checked_add_unsigned(size[axis]).map(|_| start)
            };
            let (x, y) =
                start(0).zip(start(1)).ok_or_else(|| element.fault("these cells lie too far out"))?;
            let rect = CellRect::new(x, y, size[0], size[1]);
            Ok(Block { line: element.line, rect, layer_corner, encoding, text: element.text.clone() })
        };
        let mut blocks = Vec::new();
        if !data.text.trim_start().is_empty() {
            let size =
                [layer.int("width").unwrap_or(map_size[0]), layer.int("height").unwrap_or(map_size[1])];
            let corner = if self.is_xml { [0; 2] } else { layer.ints(["startx", "starty"]) };
            blocks.push(block(data, corner, size)?);
        }
        for chunk in data.all(&["chunk"]) {
            let (corner, size) = (chunk.ints(["x", "y"]), chunk.ints(["width", "height"]));
            if !chunk.text.trim_start().is_empty() {
                blocks.push(block(chunk, corner, size)?);
            }
        }
        Ok(blocks)
    }
}

fn encoding(data: &Element<'_>) -> Result<Encoding, Fault> {
    let unknown = |what: &str, value: &str, known: &str| {
        Err(data.fault(format!("the {what} \"{}\" is not known: it can be {known}", excerpt(value))))
    };
    match (data.get("encoding"), data.get("compression")) {
        (None, _) => Ok(Encoding::Elements),
        (Some("csv"), _) => Ok(Encoding::Csv),
        (Some("base64"), None) => Ok(Encoding::Base64),
        (Some("base64"), Some("zlib" | "gzip")) => Ok(Encoding::Deflate),
        (Some("base64"), Some("zstd")) => Ok(Encoding::Zstd),
        (Some("base64"), Some(other)) => unknown("compression", other, "zlib, gzip or zstd"),
        (Some(other), _) => unknown("encoding", other, "csv or base64"),
    }
}
