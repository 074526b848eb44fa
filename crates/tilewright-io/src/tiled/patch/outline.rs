//! Where a map's layers and their cells lie in its text, and the changes that XML and JSON each spell their own way.
//!
//! The [markup](crate::tiled::markup) that a load reads forgets these places, to be small and the same for both.

use std::ops::Range;

use tilewright_core::area::Area;

use super::block::Format;
use crate::patch::{Document, Splice};
use crate::tiled::markup::whole;

pub(super) const LAYERS: [&str; 3] = ["layer", "objectgroup", "imagelayer"];

/// An element of XML, or an object of JSON under the name of its element.
#[derive(Default)]
pub(super) struct Node {
    pub name: String,
    pub span: Range<usize>,
    pub attributes: Vec<Attribute>,
    /// Where another attribute can go.
    pub attributes_end: usize,
    /// Between the tags of XML. In JSON, between the brackets or quotes of `data`.
    pub content: Option<Range<usize>>,
    pub children: Vec<Node>,
}

pub(super) struct Attribute {
    pub name: String,
    /// Empty for cells, lists and objects.
    pub value: String,
    /// Of the value, with any quotes.
    pub span: Range<usize>,
}

pub(super) enum Scalar {
    Text(String),
    Number(String),
    Flag(bool),
}

impl Scalar {
    pub fn number(number: impl ToString) -> Self {
        Self::Number(number.to_string())
    }
}

pub(super) type Attributes = Vec<(&'static str, Scalar)>;

impl Node {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|attribute| &*attribute.value).filter(|value| !value.is_empty())
    }

    /// Each is 0 if it is absent.
    pub fn ints(&self, names: [&str; 2]) -> [i64; 2] {
        names.map(|name| self.int(name).unwrap_or(0))
    }

    pub fn int(&self, name: &str) -> Option<i64> {
        self.get(name).and_then(whole)
    }

    /// The layers in it that are not groups, from the bottom, each as its parent and its position there.
    pub fn layers(&self) -> Vec<(&Self, usize)> {
        let each = self.children.iter().enumerate().flat_map(|(position, child)| match &*child.name {
            "group" => child.layers(),
            name if LAYERS.contains(&name) => vec![(self, position)],
            _ => Vec::new(),
        });
        each.collect()
    }

    /// The outermost parent, and the position there, at which a new layer has `below` layers under it.
    pub fn place_over(&self, mut below: usize) -> (&Self, usize) {
        for (position, child) in self.children.iter().enumerate() {
            let count = if child.name == "group" {
                child.layers().len()
            } else {
                LAYERS.contains(&&*child.name).into()
            };
            match below {
                _ if below >= count => below -= count,
                0 => return (self, position),
                _ => return child.place_over(below),
            }
        }
        (self, self.children.len())
    }
}

/// New text has `\n` between its lines and is indented from 0. It gets the document's own line ends and indent as it
/// goes in.
pub(super) trait Syntax {
    /// Whether a layer of an infinite map records the rectangle of its chunks.
    const RECORDS_BOUNDS: bool;

    fn outline(document: &Document) -> Result<Node, String>;

    /// The node that has a tile layer's encoding, and its cells or chunks.
    fn data(layer: &Node) -> Option<&Node>;

    fn format(data: &Node) -> Format;

    fn set(document: &Document, node: &Node, name: &str, value: &Scalar) -> Result<Splice, String>;

    /// Puts `children` before the one at `position`.
    fn insert(document: &Document, parent: &Node, position: usize, children: &[String]) -> Splice;

    fn remove(document: &Document, parent: &Node, position: usize) -> Splice;

    /// The text of a tile layer with no cells.
    fn layer(document: &Document, attributes: Attributes, format: Format) -> Result<String, String>;

    fn chunk(area: Area, format: Format, gids: &[u32]) -> String;

    /// Gives cells to a `data` that has none.
    fn fill(document: &Document, data: &Node, width: usize, gids: &[u32]) -> Splice;

    /// The cells in `content` after `edits`, which come with their indices.
    fn patch_cells(
        document: &Document,
        content: Range<usize>,
        format: Format,
        area: Area,
        edits: impl Iterator<Item = (usize, u32)>,
    ) -> Result<Splice, String>;

    /// Whether `node` has cells of its own, as against chunks or nothing.
    fn has_cells(document: &Document, node: &Node) -> bool;
}
