//! Elements into the [model](super::model), with the defaults and the older spellings that Tiled accepts.

pub(super) mod layers;
mod objects;
mod properties;
mod tilesets;
mod wang;

use std::collections::HashSet;
use std::fmt::Display;

use tilewright_core::{Color, DrawOrder, GridKind, Stagger};

pub(super) use self::properties::scalar;
use super::markup::{self, Budget, Element, Fault};
use super::model::{Link, MapFile, Template};
use crate::error::excerpt;
use crate::limits;

const NEWEST_VERSION: [u32; 2] = [1, 12];
/// Of each file. A file of the wrong kind could give thousands.
const MOST_WARNINGS: usize = 100;

/// Reads one file.
pub(super) struct Reader<'b> {
    budget: &'b mut Budget,
    warnings: Vec<Fault>,
    said: HashSet<String>,
    layers: usize,
    /// Tiled reads a few things differently from JSON.
    is_xml: bool,
    /// Whether anything so far has a class, so that the project file matters.
    has_classes: bool,
}

/// Parses `text`, which should be a `kind`, and gives what `read` makes of it, with the warnings.
pub(super) fn file<'a, T>(
    text: &'a str,
    kind: &'static str,
    budget: &mut Budget,
    read: impl FnOnce(&mut Reader<'_>, &Element<'a>) -> Result<T, Fault>,
) -> Result<(T, Vec<Fault>), Fault> {
    let root = markup::parse(text, kind, budget)?;
    let (is_xml, (warnings, said)) = (text.trim_start().starts_with('<'), Default::default());
    let mut reader = Reader { budget, warnings, said, layers: 0, is_xml, has_classes: false };
    reader.check_version(&root);
    let content = read(&mut reader, &root)?;
    root.visit_unread(&mut |line, cause| reader.warn(line, format_args!("{cause}, and is left out")));
    Ok((content, reader.warnings))
}

impl Reader<'_> {
    pub fn map<'a>(&mut self, map: &Element<'a>) -> Result<MapFile<'a>, Fault> {
        let grid = self.grid(map)?;
        let orders = [
            ("right-down", DrawOrder::RightDown),
            ("right-up", DrawOrder::RightUp),
            ("left-down", DrawOrder::LeftDown),
            ("left-up", DrawOrder::LeftUp),
        ];
        let order = self.choice(map, "renderorder", &orders);
        // Tiled draws the other grids from the back, whatever the file says.
        let order = order.filter(|_| matches!(grid, GridKind::Orthogonal | GridKind::Oblique(_)));
        let (size, infinite) = (map.ints(["width", "height"]), map.flag("infinite").unwrap_or(false));
        if !infinite {
            // Tiled opens a map of no cells, which may hold objects and images.
            check_size(map, size.map(|side: u32| side.max(1)))?;
        }
        if map.all(&["tileset"]).count() > limits::TILESETS {
            return Err(map.fault(format!("too many tilesets: {} is the most", limits::TILESETS)));
        }
        Ok(MapFile {
            line: map.line,
            grid,
            draw_order: order.unwrap_or(DrawOrder::RightDown),
            size,
            infinite,
            cell_size: [map.required("tilewidth")?, map.required("tileheight")?],
            background: self.color(map, "backgroundcolor").unwrap_or(Color::TRANSPARENT),
            parallax_origin: map.floats(["parallaxoriginx", "parallaxoriginy"], 0.0)?,
            metadata: self.metadata(map),
            tilesets: map.all(&["tileset"]).map(|it| self.tileset_use(it)).collect::<Result<_, _>>()?,
            layers: self.layers(map, size)?,
            next_layer_id: map.int("nextlayerid").unwrap_or(1),
            next_object_id: map.int("nextobjectid").unwrap_or(1),
            has_classes: self.has_classes,
        })
    }

    pub fn template(&mut self, template: &Element<'_>) -> Result<Template, Fault> {
        let object = template.child("object").ok_or_else(|| template.fault("the template has no object"))?;
        if object.get("template").is_some() {
            return Err(object.fault("a template cannot use a template, which could lead back to itself"));
        }
        let tileset = template.child("tileset").map(|tileset| self.tileset_use(tileset)).transpose()?;
        Ok(Template { tileset, object: self.object(object)?, has_classes: self.has_classes })
    }

    fn grid(&mut self, map: &Element<'_>) -> Result<GridKind, Fault> {
        let columns = self.choice(map, "staggeraxis", &[("x", true), ("y", false)]);
        let even = self.choice(map, "staggerindex", &[("even", true), ("odd", false)]);
        let stagger = match (columns.unwrap_or(false), even.unwrap_or(false)) {
            (false, false) => Stagger::OddRows,
            (false, true) => Stagger::EvenRows,
            (true, false) => Stagger::OddColumns,
            (true, true) => Stagger::EvenColumns,
        };
        let (side, skew) = (map.int("hexsidelength").unwrap_or(0i32), map.ints(["skewx", "skewy"]));
        let known = "orthogonal, isometric, staggered, hexagonal or oblique";
        let grid = map.parsed("orientation", known, |orientation| match orientation {
            "orthogonal" => Some(GridKind::Orthogonal),
            "isometric" => Some(GridKind::Isometric),
            "staggered" => Some(GridKind::Staggered(stagger)),
            "hexagonal" => Some(GridKind::Hexagonal(stagger, side.try_into().unwrap_or(0))),
            "oblique" => Some(GridKind::Oblique(skew)),
            _ => None,
        });
        grid?.ok_or_else(|| map.fault("this is not a Tiled map: it has no `orientation`"))
    }

    fn check_version(&mut self, root: &Element<'_>) {
        let Some(version) = root.get("version") else { return };
        let numbers: Vec<u32> = version.split('.').take(2).map_while(|part| part.parse().ok()).collect();
        // Snapshots of 2017 wrote their date here.
        let is_date = numbers.first().is_some_and(|&year| year >= 2000);
        if numbers[..] > NEWEST_VERSION[..] && !is_date {
            let ([major, minor], version) = (NEWEST_VERSION, excerpt(version));
            self.warn(
                root.line,
                format!("the format is {version}, and only {major}.{minor} is known in full"),
            );
        }
    }

    /// The same words are said once.
    pub fn warn(&mut self, line: usize, cause: impl Display) {
        if self.warnings.len() < MOST_WARNINGS && self.said.insert(cause.to_string()) {
            self.warnings.push(Fault::new(line, cause));
        }
    }

    /// An attribute as `parse` reads it. Like Tiled it passes over a value that is not `what`, but it says so.
    fn lenient<T>(
        &mut self,
        element: &Element<'_>,
        name: &str,
        what: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        element.parsed(name, what, parse).unwrap_or_else(|Fault { line, cause }| {
            self.warn(line, format_args!("{cause}, and is left out"));
            None
        })
    }

    fn choice<T: Copy>(&mut self, element: &Element<'_>, name: &str, choices: &[(&str, T)]) -> Option<T> {
        let find = |text: &str| choices.iter().find(|choice| choice.0 == text).map(|choice| choice.1);
        self.lenient(element, name, "one of those known", find)
    }

    fn color(&mut self, element: &Element<'_>, name: &str) -> Option<Color> {
        self.lenient(element, name, "#RRGGBB or #AARRGGBB", |text| color(text.strip_prefix('#')?))
    }
}

/// Reads `RGB`, `RRGGBB` or `AARRGGBB`.
fn color(digits: &str) -> Option<Color> {
    if digits.len() == 3 {
        return digits.chars().flat_map(|digit| [digit; 2]).collect::<String>().parse().ok();
    }
    let Color { r, g, b, a } = digits.parse().ok()?;
    Some(if digits.len() == 8 { Color::rgba(g, b, a, r) } else { Color::rgb(r, g, b) })
}

pub(super) fn link(element: &Element<'_>, name: &str) -> Option<Link> {
    element.get(name).map(|name| Link { name: name.into(), line: element.line })
}

fn check_size(element: &Element<'_>, size: [u32; 2]) -> Result<(), Fault> {
    if size.iter().all(|side| (1..=limits::MAP_SIDE).contains(side)) {
        return Ok(());
    }
    let ([width, height], name, most) = (size, &element.name, limits::MAP_SIDE);
    Err(element.fault(format!("a {name} cannot be {width}x{height} cells: each side is from 1 to {most}")))
}
