//! The words that stand for the values of enums in manifests and world files. None may ever change.

#![cfg_attr(not(feature = "save"), expect(dead_code, reason = "manifests need only some"))]

use tilewright_core::store::ObjectAction;
use tilewright_core::{Blend, Checker, DrawOrder, EdgeStyle, LayerKind, Layout, Stagger, WangKind};

use crate::Side;

pub(crate) struct Words<T: 'static>(&'static [(T, &'static str)]);

pub(crate) const LAYER_KINDS: Words<LayerKind> = Words(&[
    (LayerKind::Tiles, "tiles"),
    (LayerKind::Terrain, "terrain"),
    (LayerKind::Numbers, "numbers"),
    (LayerKind::Colors, "colors"),
    (LayerKind::Objects, "objects"),
    (LayerKind::Image, "image"),
]);
pub(crate) const LAYOUTS: Words<Layout> = Words(&[
    (Layout::Standard, "standard"),
    (Layout::Binary, "binary"),
    (Layout::Plain, "plain"),
    (Layout::Minimal, "minimal"),
    (Layout::RpgMaker, "rpgmaker"),
]);
pub(crate) const EDGE_STYLES: Words<EdgeStyle> = Words(&[
    (EdgeStyle::Square, "square"),
    (EdgeStyle::Rounded, "rounded"),
    (EdgeStyle::Noise, "noise"),
    (EdgeStyle::Voronoi, "voronoi"),
]);
pub(crate) const WANG_KINDS: Words<WangKind> =
    Words(&[(WangKind::Corner, "corner"), (WangKind::Edge, "edge"), (WangKind::Mixed, "mixed")]);
pub(crate) const STAGGERS: Words<Stagger> = Words(&[
    (Stagger::OddRows, "odd-rows"),
    (Stagger::EvenRows, "even-rows"),
    (Stagger::OddColumns, "odd-columns"),
    (Stagger::EvenColumns, "even-columns"),
]);
pub(crate) const ORDERS: Words<DrawOrder> = Words(&[
    (DrawOrder::RightDown, "right-down"),
    (DrawOrder::RightUp, "right-up"),
    (DrawOrder::LeftDown, "left-down"),
    (DrawOrder::LeftUp, "left-up"),
]);
pub(crate) const BLENDS: Words<Blend> = Words(&[
    (Blend::Normal, "normal"),
    (Blend::Add, "add"),
    (Blend::Multiply, "multiply"),
    (Blend::Screen, "screen"),
    (Blend::Overlay, "overlay"),
    (Blend::Darken, "darken"),
    (Blend::Lighten, "lighten"),
    (Blend::ColorDodge, "color-dodge"),
    (Blend::ColorBurn, "color-burn"),
    (Blend::HardLight, "hard-light"),
    (Blend::SoftLight, "soft-light"),
    (Blend::Difference, "difference"),
    (Blend::Exclusion, "exclusion"),
]);
pub(crate) const CHECKERS: Words<Checker> =
    Words(&[(Checker::None, "none"), (Checker::Horizontal, "horizontal"), (Checker::Vertical, "vertical")]);
pub(crate) const OBJECT_ACTIONS: Words<ObjectAction> = Words(&[
    (ObjectAction::Add, "add"),
    (ObjectAction::Change, "change"),
    (ObjectAction::Raise, "raise"),
    (ObjectAction::Remove, "remove"),
]);
pub(crate) const SIDES: Words<Side> = Words(&[
    (Side::North, "n"),
    (Side::NorthEast, "ne"),
    (Side::East, "e"),
    (Side::SouthEast, "se"),
    (Side::South, "s"),
    (Side::SouthWest, "sw"),
    (Side::West, "w"),
    (Side::NorthWest, "nw"),
    (Side::Above, "above"),
    (Side::Below, "below"),
    (Side::Overlapping, "overlapping"),
]);

impl<T: Copy + PartialEq> Words<T> {
    pub fn word(&self, value: T) -> Option<&'static str> {
        self.0.iter().find(|(other, _)| *other == value).map(|&(_, word)| word)
    }

    pub fn value(&self, word: &str) -> Option<T> {
        self.0.iter().find(|(_, other)| *other == word).map(|&(value, _)| value)
    }

    /// All of them in quotes, for a message.
    pub fn listed(&self) -> String {
        let quoted: Vec<String> = self.0.iter().map(|(_, word)| format!("\"{word}\"")).collect();
        quoted.split_last().map_or(String::new(), |(last, rest)| format!("{} or {last}", rest.join(", ")))
    }
}
