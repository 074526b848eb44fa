//! A Tiled map as the elements of its XML, with typed values so that JSON can be written from it too.

use std::io;

use serde_json::Value;
use tilewright_core::{Color, LayerId};

pub(super) type TakeRow<'a> = &'a mut dyn FnMut(&mut [u32]) -> io::Result<()>;
/// Makes the global tile ids for one of the source's layers, row by row.
pub(super) type Rows = Box<dyn Fn(LayerId, TakeRow<'_>) -> io::Result<()> + Send + Sync>;

pub(super) struct Document {
    pub root: Element,
    pub rows: Rows,
    pub is_compressed: bool,
}

pub(super) struct Element {
    pub name: &'static str,
    pub attributes: Vec<(&'static str, Value)>,
    pub children: Vec<Element>,
    pub body: Body,
}

pub(super) enum Body {
    None,
    Text(String),
    Points(Vec<[f64; 2]>),
    /// Those of a layer of the source.
    Cells(LayerId),
}

impl Element {
    pub fn new(name: &'static str) -> Self {
        Self { name, attributes: Vec::new(), children: Vec::new(), body: Body::None }
    }

    pub fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.attributes.push((name, value.into()));
        self
    }

    pub fn with_if(self, is_needed: bool, name: &'static str, value: impl Into<Value>) -> Self {
        if is_needed { self.with(name, value) } else { self }
    }

    pub fn with_numbers(self, names: [&'static str; 2], values: [f64; 2]) -> Self {
        self.with(names[0], number(values[0])).with(names[1], number(values[1]))
    }

    pub fn with_numbers_unless(self, default: f64, names: [&'static str; 2], values: [f64; 2]) -> Self {
        if values == [default; 2] { self } else { self.with_numbers(names, values) }
    }

    pub fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn with_body(self, body: Body) -> Self {
        Self { body, ..self }
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.attributes.iter().find(|(other, _)| *other == name).map(|(_, value)| value)
    }

    /// Calls `change` on it and on all that is inside it.
    pub fn visit(&mut self, change: &mut impl FnMut(&mut Self)) {
        change(self);
        self.children.iter_mut().for_each(|child| child.visit(change));
    }
}

/// Rounded to six decimals, which hides the noise of `f32` and of radians. It is 0 if `value` is not finite.
pub(super) fn number(value: f64) -> Value {
    match value {
        _ if !value.is_finite() => 0.into(),
        _ if value.abs() > 1e15 => value.into(),
        _ => match value.trunc() + (value.fract() * 1e6).round() / 1e6 {
            whole if whole.fract() == 0.0 => (whole as i64).into(),
            _ => format!("{value:.6}").parse::<f64>().unwrap_or(value).into(),
        },
    }
}

pub(super) fn color(Color { r, g, b, a }: Color) -> String {
    let alpha = if a == u8::MAX { String::new() } else { format!("{a:02x}") };
    format!("#{alpha}{r:02x}{g:02x}{b:02x}")
}

/// Straight RGBA in reading order.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Pixels {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
}

impl Pixels {
    pub fn tinted(mut self, Color { r, g, b, a }: Color) -> Self {
        self.rgba.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = tinted(*pixel, [r, g, b, a]));
        self
    }
}

pub(super) fn tinted(pixel: [u8; 4], tint: [u8; 4]) -> [u8; 4] {
    std::array::from_fn(|at| ((u32::from(pixel[at]) * u32::from(tint[at]) + 127) / 255) as u8)
}

impl From<&tilewright_core::Image> for Pixels {
    fn from(image: &tilewright_core::Image) -> Self {
        Self { size: image.size(), rgba: image.rgba().into() }
    }
}
